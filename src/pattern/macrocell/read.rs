//! Reads a macrocell file into a `Quadtree`, without expanding it into cells.

use std::array;

use rustc_hash::FxHashMap;

use crate::geometry::tile::plane_mask_of_state;
use crate::pattern::lines::Lines;
use crate::pattern::preamble::Preamble;
use crate::pattern::quadtree::{LEAF_LEVEL, QuadNode, StateBits};
use crate::pattern::{Anchor, Content, Header, Limits, Quadtree, Source};
use crate::{Error, Result};

const MAX_NODES: usize = Limits::STANDARD.max_macrocell_nodes as usize;

pub fn read(lines: &mut Lines, mut preamble: Preamble) -> Result<Source<'static>> {
    let (mut nodes, mut state_bits) = (vec![QuadNode::default()], FxHashMap::default());
    let mut has_frames = false;
    while lines.next_line()? {
        let needed =
            size_of_val(&*nodes) as u64 + (state_bits.len() * size_of::<StateBits>()) as u64;
        match lines.first_symbol() {
            _ if preamble.max_bytes.is_some_and(|max| needed > max) => {
                return Err(Error::OutOfMemory { needed, limit: preamble.max_bytes });
            }
            None => {}
            Some(b'#') if lines.text().starts_with("#FRAME") => has_frames = true,
            Some(b'#') => read_directive(lines, &mut preamble)?,
            _ if nodes.len() > MAX_NODES => {
                return Err(lines.error(format!("the limit is {MAX_NODES} nodes")));
            }
            Some(b'.' | b'*' | b'$') => nodes.push(parse_leaf(lines)?),
            Some(_) => nodes.push(
                parse_branch(lines.text(), &nodes, &mut state_bits, &mut preamble.header)
                    .map_err(|reason| lines.error(reason))?,
            ),
        }
    }

    if nodes[nodes.len() - 1].is_empty() {
        preamble.header.warn(Header::EMPTY_NOTICE);
    }
    // A timeline has a root for each of its frames.
    if !has_frames && has_unreferenced_nodes(&nodes) {
        preamble
            .header
            .warn("the file seems cut short: its last node does not hold all the others");
    }
    let half = (1u64 << nodes[nodes.len() - 1].level >> 1) as i64;
    let content = Content::Tree(Quadtree { nodes, corner: (-half, 1 - half), state_bits });
    preamble.header.anchor = Anchor::Fixed;
    Ok(Source { header: preamble.finish()?, content })
}

/// Whether any node of a leaf's size or more, but for the last, has cells and no parent.
fn has_unreferenced_nodes(nodes: &[QuadNode]) -> bool {
    let mut is_loose =
        Vec::from_iter(nodes.iter().map(|it| it.level >= LEAF_LEVEL && !it.is_empty()));
    nodes.iter().flat_map(|node| node.children).for_each(|child| is_loose[child as usize] = false);
    is_loose[..nodes.len() - 1].contains(&true)
}

/// Reads a line that starts with `#`, such as `#R` for the rule or `#G` for the generation.
fn read_directive(lines: &Lines, preamble: &mut Preamble) -> Result<()> {
    let header = &mut preamble.header;
    match lines.text().split_once([' ', '\t']).map(|(tag, value)| (tag, value.trim())) {
        Some(("#G", value)) => {
            header.generation =
                value.parse().map_err(|_| lines.error("expected #G and a generation"))?
        }
        Some(("#R", value)) => header.set_rule_line(value).map_err(|error| lines.error(error))?,
        Some(("#Edge", value)) => {
            header.edge = Some(value.parse().map_err(|error| lines.error(error))?)
        }
        Some(("#File", line)) => header.add_to_rule_file(&format!("{line}\n")),
        _ => preamble.read(lines)?,
    }
    Ok(())
}

/// Parses a leaf of 8 by 8 cells, such as `.*$..*$***$`.
fn parse_leaf(lines: &Lines) -> Result<QuadNode> {
    let (mut x, mut y, mut cells) = (0, 0, 0);
    for (index, symbol) in lines.untrimmed_text().bytes().enumerate() {
        match symbol {
            b'.' | b'*' if x >= 8 || y >= 8 => {
                return Err(lines.error_at(index, "a leaf is only 8 cells a side"));
            }
            b'.' | b'*' => {
                cells |= u64::from(symbol == b'*') << (y * 8 + x);
                x += 1;
            }
            b'$' => (x, y) = (0, y + 1),
            b' ' | b'\t' => {}
            _ => return Err(lines.unexpected(index, "'.', '*' or '$'")),
        }
    }
    Ok(QuadNode::of_bitmap(LEAF_LEVEL, cells))
}

/// Parses a node such as `4 0 0 0 1`, which is its level and four children. If the node is no
/// larger than a leaf and has states above 1, those are added to `state_bits`.
fn parse_branch(
    text: &str,
    nodes: &[QuadNode],
    state_bits: &mut FxHashMap<u32, StateBits>,
    header: &mut Header,
) -> Result<QuadNode, String> {
    let numbers: Result<Vec<u32>, _> = text.split_whitespace().map(str::parse).collect();
    let Ok(&[level, nw, ne, sw, se]) = numbers.as_deref() else {
        return Err("expected a node: its level and four children".to_owned());
    };
    let children = [nw, ne, sw, se];
    let (node, quarters): (QuadNode, [StateBits; 4]) = if level == 1 {
        // In a file with more than two states, the children of a level 1 node are the states of
        // four cells.
        let [nw, ne, sw, se] =
            children.map(|state| header.checked_state(state).map(plane_mask_of_state));
        let cells = [nw?, ne?, sw?, se?].map(u64::from);
        let bits = cells.map(|planes| array::from_fn(|bit| planes >> (bit + 1) & 1));
        (QuadNode::of_quarter_bitmaps(level, cells.map(|planes| planes & 1)), bits)
    } else {
        let node = QuadNode::checked_branch(level, children, nodes)?;
        if level > LEAF_LEVEL {
            return Ok(node);
        }
        (node, children.map(|child| state_bits.get(&child).copied().unwrap_or_default()))
    };
    let bits = array::from_fn(|bit| {
        QuadNode::of_quarter_bitmaps(level, quarters.map(|bits| bits[bit])).cells
    });
    if bits != StateBits::default() {
        state_bits.insert(nodes.len() as u32, bits);
    }
    Ok(node)
}
