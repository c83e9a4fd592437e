//! The body of a snapshot of version 2, 4 or 5, which lists the nodes of a quadtree. It is used for a
//! board that is too large to list cell by cell, but is very repetitive, and for cells too far away for strips.

use std::io::{BufRead, Write};

use rustc_hash::FxHashMap;

use super::{check_on_board, damaged, next_record_number, read_bytes};
use crate::pattern::quadtree::{LEAF_LEVEL, QuadNode, Quadtree, StateBits};
use crate::{Error, Rect, Result, invalid};

const MAX_NODES: u32 = 1 << 28;

/// Writes the nodes of `tree`. The file does not record the root's position, so that must be the
/// one that `read` or `read_centred` gives it.
pub fn write(body: &mut impl Write, planes: usize, tree: &Quadtree) -> Result<()> {
    if tree.root() > MAX_NODES {
        return Err(too_many_nodes_error());
    }
    for (number, node) in (1..).zip(&tree.nodes[1..]) {
        body.write_all(&node.level.to_le_bytes())?;
        match node.level {
            LEAF_LEVEL => {
                body.write_all(tree.planes(number).map(u64::to_le_bytes)[..planes].as_flattened())?
            }
            _ => body.write_all(node.children.map(u32::to_le_bytes).as_flattened())?,
        }
    }
    Ok(())
}

/// Reads a tree whose root starts at the top-left cell of `board`.
pub fn read(body: impl BufRead, board: Rect, planes: usize) -> Result<Quadtree> {
    let tree = Quadtree { corner: (board.x, board.y), ..read_nodes(body, planes)? };
    check_on_board(tree.bounds().map_err(damaged)?, board)?;
    Ok(tree)
}

/// Reads a tree whose root has the origin in its middle.
pub fn read_centred(body: impl BufRead, planes: usize) -> Result<Quadtree> {
    let tree = read_nodes(body, planes)?;
    let start = -1 << (tree.level() - 1);
    Ok(Quadtree { corner: (start, start), ..tree })
}

fn read_nodes(mut body: impl BufRead, planes: usize) -> Result<Quadtree> {
    let (mut nodes, mut state_bits) = (vec![QuadNode::default()], FxHashMap::default());
    while let Some(level) = next_record_number(&mut body)? {
        nodes.push(match level {
            _ if nodes.len() > MAX_NODES as usize => return Err(too_many_nodes_error()),
            ..LEAF_LEVEL => return Err(damaged("a node is smaller than a leaf")),
            LEAF_LEVEL => {
                let (cells, mut bits) =
                    (u64::from_le_bytes(read_bytes(&mut body)?), StateBits::default());
                for plane in &mut bits[..planes - 1] {
                    *plane = u64::from_le_bytes(read_bytes(&mut body)?) & cells;
                }
                state_bits
                    .extend((bits != StateBits::default()).then_some((nodes.len() as u32, bits)));
                QuadNode::of_bitmap(level, cells)
            }
            _ => {
                let children: [[u8; 4]; 4] = bytemuck::cast(read_bytes::<16>(&mut body)?);
                QuadNode::checked_branch(level, children.map(u32::from_le_bytes), &nodes)
                    .map_err(damaged)?
            }
        });
    }
    Ok(Quadtree { nodes, corner: (0, 0), state_bits })
}

fn too_many_nodes_error() -> Error {
    invalid!("a snapshot's tree has at most {MAX_NODES} nodes")
}
