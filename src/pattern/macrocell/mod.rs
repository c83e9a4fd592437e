//! Golly's macrocell format: a quadtree in which equal squares are written once.
//!
//! Each line is a node, numbered from 1, and 0 is an empty square. A leaf is 8 by 8 cells. The
//! last node is the root, and the top-left of its south-east quarter is (0, 1).

mod read;
mod write;

use std::io;

use super::{Contents, Output};
use crate::Result;
pub(super) use read::read;

/// A tile touches at most 31² leaves, 16² + 9² + 5² + 3² nodes just above them, and four nodes of
/// each higher level.
const MAX_NODES_PER_TILE: u64 = 1500;

/// Counting the nodes may take a trial write. `save` skips this check, and counts as it writes.
pub(super) fn check(contents: &Contents) -> Result<()> {
    // With leaves of 2 by 2 cells, an 8 by 8 square is 21 nodes.
    let max_nodes = MAX_NODES_PER_TILE * if contents.rule.is_life_like() { 1 } else { 21 };
    let surely_fits = contents.tiles * max_nodes <= contents.limits.nodes;
    if surely_fits { Ok(()) } else { write::write(&mut Output::new(&mut io::sink()), contents) }
}

pub(super) fn save(out: &mut Output, contents: &Contents) -> Result<()> {
    if contents.rule.range() > 1 {
        log::warn!("Golly cannot open a .mc file with a Larger than Life rule; use .rle");
    } else if contents.rule.alternates() {
        log::warn!("Golly cannot open a .mc file whose rule has B0 but not S8; use .rle");
    } else {
        contents.warn_of_differences_in_golly();
    }
    write::write(out, contents)
}
