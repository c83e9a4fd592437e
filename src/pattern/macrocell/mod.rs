//! Golly's macrocell format: a quadtree in which equal squares are written once.
//!
//! Each line is a node, numbered from 1, and 0 is an empty square. A leaf is 8 by 8 cells. The
//! last node is the root, and the top-left of its south-east quarter is (0, 1).

mod read;
mod write;

pub(super) use read::read;
pub use write::{write, write_tree};
