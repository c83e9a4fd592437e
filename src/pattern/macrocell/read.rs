//! Reads a macrocell tree, and sizes it up before expanding it.

use super::LEAF_LEVEL;
use crate::Result;
use crate::pattern::cells::too_many;
use crate::pattern::lines::Lines;
use crate::pattern::preamble::Preamble;
use crate::pattern::{Anchor, CellsBuilder, Header, Limits, Pattern};

const HIGHEST_LEVEL: u32 = 62;
const MOST_NODES: usize = Limits::STANDARD.nodes as usize;

#[derive(Clone, Copy, Default)]
struct Node {
    level: u32,
    /// Up to `LEAF_LEVEL`: the cells, a byte to a row.
    cells: u64,
    /// Above it: north-west, north-east, south-west, south-east.
    children: [u32; 4],
    /// How many non-empty leaves it expands to.
    leaves: u64,
}

impl Node {
    fn small(level: u32, cells: u64) -> Self {
        Self { level, cells, leaves: (cells != 0).into(), ..Self::default() }
    }
}

pub fn read(lines: &mut Lines, mut preamble: Preamble) -> Result<Pattern> {
    let mut nodes = vec![Node::default()];
    while lines.next_line()? {
        match lines.first_symbol() {
            None => {}
            Some(b'#') => read_directive(lines, &mut preamble)?,
            _ if nodes.len() > MOST_NODES => {
                return Err(lines.error(format!("the limit is {MOST_NODES} nodes")));
            }
            Some(b'.' | b'*' | b'$') => nodes.push(leaf(lines)?),
            Some(_) => nodes.push(
                branch(&lines.text(), &nodes, &mut preamble.header)
                    .map_err(|reason| lines.error(reason))?,
            ),
        }
    }

    let root = nodes[nodes.len() - 1];
    if root.leaves > Limits::STANDARD.leaves {
        return Err(too_many(root.leaves.saturating_mul(size_of::<u64>() as u64)));
    }
    let mut cells = CellsBuilder::default();
    if root.leaves > 0 {
        let half = 1 << (root.level - 1);
        expand(&nodes, &[(-half, nodes.len() as u32 - 1)], root.level, 1 - half, &mut cells)?;
    }
    preamble.header.anchor = Anchor::Fixed;
    Ok(Pattern { header: preamble.finish()?, cells: cells.finish()? })
}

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
        Some(("#FRAMES" | "#FRAME", _)) => {}
        _ => preamble.read(lines)?,
    }
    Ok(())
}

fn leaf(lines: &Lines) -> Result<Node> {
    let (mut x, mut y, mut cells) = (0, 0, 0);
    for (index, symbol) in lines.bytes().iter().enumerate() {
        match symbol {
            b'.' | b'*' if x >= 8 || y >= 8 => {
                return Err(lines.error_at(index, "a leaf is only 8 cells a side"));
            }
            b'.' | b'*' => {
                cells |= u64::from(*symbol == b'*') << (y * 8 + x);
                x += 1;
            }
            b'$' => (x, y) = (0, y + 1),
            b' ' | b'\t' => {}
            _ => return Err(lines.unexpected(index, "'.', '*' or '$'")),
        }
    }
    Ok(Node::small(LEAF_LEVEL, cells))
}

fn branch(text: &str, nodes: &[Node], header: &mut Header) -> Result<Node, String> {
    let numbers: Result<Vec<u32>, _> = text.split_whitespace().map(str::parse).collect();
    let Ok(&[level, nw, ne, sw, se]) = numbers.as_deref() else {
        return Err("expected a node: its level and four children".to_owned());
    };
    if !(1..=HIGHEST_LEVEL).contains(&level) {
        return Err(format!("a node's level is from 1 to {HIGHEST_LEVEL}"));
    }
    let mut node = Node { level, children: [nw, ne, sw, se], ..Node::default() };
    for (quarter, number) in node.children.into_iter().enumerate() {
        let child = match nodes.get(number as usize) {
            // Multi-state files go down to single cells.
            _ if level == 1 => Node::small(0, header.flatten(number.into())?.into()),
            None => {
                return Err(format!(
                    "node {} refers to node {number}, which does not come before it",
                    nodes.len()
                ));
            }
            Some(child) if number != 0 && child.level != level - 1 => {
                return Err(format!("node {number} has level {}, not {}", child.level, level - 1));
            }
            Some(child) => *child,
        };
        node.leaves = node.leaves.saturating_add(child.leaves);
        if level <= LEAF_LEVEL {
            node.cells |= child.cells << ((quarter / 2 * 8 + quarter % 2) << (level - 1));
        }
    }
    Ok(if level <= LEAF_LEVEL { Node::small(level, node.cells) } else { node })
}

/// Expands a whole row of squares at once, each with its x, so that cells come in reading order.
fn expand(
    nodes: &[Node],
    row: &[(i64, u32)],
    level: u32,
    top: i64,
    cells: &mut CellsBuilder,
) -> Result<()> {
    if level <= LEAF_LEVEL {
        for y in 0..8 {
            for &(x, leaf) in row {
                cells.add_word(x, top + y, nodes[leaf as usize].cells >> (8 * y) & 0xff)?;
            }
        }
        return Ok(());
    }
    let half = 1 << (level - 1);
    for (first_child, top) in [(0, top), (2, top + half)] {
        let children = row.iter().flat_map(|&(x, node)| {
            let children = nodes[node as usize].children;
            [(x, children[first_child]), (x + half, children[first_child + 1])]
        });
        let children: Vec<_> =
            children.filter(|&(_, child)| nodes[child as usize].leaves > 0).collect();
        if !children.is_empty() {
            expand(nodes, &children, level - 1, top, cells)?;
        }
    }
    Ok(())
}
