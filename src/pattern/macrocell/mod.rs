//! Reads and writes Golly's macrocell format (`.mc`), a quadtree in which equal squares are written
//! only once.
//!
//! Each line is one node. Nodes are numbered from 1, and the number 0 stands for an empty square. A
//! leaf is 8 by 8 cells, and any other node lists its level and its four children. The last node is
//! the root, and the top-left cell of its south-east quarter is (0, 1).

mod read;
mod write;

use std::io;

use super::{BoardToSave, Output};
use crate::Result;
pub(super) use read::read;

/// An upper bound on the nodes that one tile adds to a file. A tile touches at most 31² leaves, 16²
/// + 9² + 5² + 3² nodes on the four levels above them, and four nodes on each higher level.
const MAX_NODES_PER_TILE: u64 = 1500;

/// Fails if the file would have too many nodes. For a large board, it counts them by writing the
/// file to nowhere. `save` does not call this, since it counts the nodes as it writes.
pub(super) fn check_can_save(contents: &BoardToSave) -> Result<()> {
    // A rule that is not Life-like is written with leaves of 2 by 2 cells, so each 8 by 8 square
    // takes up to 21 nodes.
    let max_nodes = MAX_NODES_PER_TILE * if contents.rule.is_life_like() { 1 } else { 21 };
    let surely_fits =
        contents.occupied_tile_count * max_nodes <= contents.limits.max_macrocell_nodes;
    if surely_fits { Ok(()) } else { write::write(&mut Output::new(&mut io::sink()), contents) }
}

pub(super) fn save(out: &mut Output, contents: &BoardToSave) -> Result<()> {
    if contents.rule.range() > 1 {
        log::warn!("Golly cannot open a .mc file with a Larger than Life rule; use .rle");
    } else if contents.rule.alternates() {
        log::warn!("Golly cannot open a .mc file whose rule has B0 but not S8; use .rle");
    } else {
        contents.warn_of_differences_in_golly();
    }
    write::write(out, contents)
}
