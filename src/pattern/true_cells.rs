//! How the *true* cells of a bounded board, which arrays hold, relate to its *stored* cells.
//!
//! Under a B0 rule, empty space comes alive. So the engines, Golly's formats, snapshots and hashes
//! have each cell's difference from that background. While the background is alive, the stored cells
//! are *inverted*. A board with an endless side then has endlessly many live cells, so its arrays hold
//! the stored cells too.

use crate::{Edge, Result, Rule, Size, invalid};

/// Whether the true cells of such a board are the opposite of its stored cells.
pub fn is_inverted(size: Size, rule: Rule, generation: u64) -> bool {
    !size.has_endless_side() && rule.is_background_alive(generation)
}

/// Fails if such a board has no true cells. As in Golly, the cells beyond a dead edge follow the
/// background. Under a B0 rule they are therefore not dead, and the run is not that of the real
/// automaton with dead edges.
pub fn check_edge(size: Size, edge: Edge, rule: Rule) -> Result<()> {
    if edge != Edge::Dead || size.has_endless_side() || !rule.is_background_alive(1) {
        return Ok(());
    }
    Err(invalid!(
        "{rule} has B0, so the cells beyond a board's dead edges come alive, as in Golly, and its arrays and counts would not be those of the real automaton; use another edge, or a Batch, whose dead edges stay dead"
    ))
}
