//! Reads a macrocell file as the tree that it is.

use crate::Result;
use crate::pattern::lines::Lines;
use crate::pattern::preamble::Preamble;
use crate::pattern::quadtree::{LEAF_LEVEL, Quad};
use crate::pattern::{Anchor, Content, Header, Limits, Quadtree, Source};

const MOST_NODES: usize = Limits::STANDARD.nodes as usize;

pub fn read(lines: &mut Lines, mut preamble: Preamble) -> Result<Source<'static>> {
    let mut nodes = vec![Quad::default()];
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

    if nodes[nodes.len() - 1].is_empty() {
        preamble.header.warn(Header::EMPTY_NOTICE);
    }
    let half = 1 << nodes[nodes.len() - 1].level >> 1;
    let content = Content::Tree(Quadtree::new(nodes, (-half, 1 - half)));
    preamble.header.anchor = Anchor::Fixed;
    Ok(Source { header: preamble.finish()?, content })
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

fn leaf(lines: &Lines) -> Result<Quad> {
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
    Ok(Quad::small(LEAF_LEVEL, cells))
}

fn branch(text: &str, nodes: &[Quad], header: &mut Header) -> Result<Quad, String> {
    let numbers: Result<Vec<u32>, _> = text.split_whitespace().map(str::parse).collect();
    let Ok(&[level, nw, ne, sw, se]) = numbers.as_deref() else {
        return Err("expected a node: its level and four children".to_owned());
    };
    if level != 1 {
        return Quad::checked(level, [nw, ne, sw, se], nodes);
    }
    // Multi-state files go down to single cells.
    let [nw, ne, sw, se] = [nw, ne, sw, se].map(|state| header.flatten(state.into()));
    Ok(Quad::of_small_quarters(level, [nw?, ne?, sw?, se?].map(u64::from)))
}
