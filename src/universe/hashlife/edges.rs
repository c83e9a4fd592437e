//! How far the cells are from the edges that HashLife cannot run.
//!
//! A quadtree can wrap round only a side that is a power of two. Any other board is held in the
//! corner of a larger torus. That gives the right cells for as long as none of them reaches an edge
//! of the board, and a pattern spreads by at most one cell a generation. So a step is never longer
//! than the *clearance*: the number of empty cells between the pattern and the nearest such edge.

use crate::{Edge, Rect, Size};

/// The clearance of the cells within `bounds`. It is `u64::MAX` if the tree runs every edge.
pub fn distance_to_unsupported_edge(size: Size, edge: Edge, bounds: Option<Rect>) -> u64 {
    let wraps = |side: u32| edge == Edge::Torus && side.is_power_of_two();
    let [across, down] = bounds.map_or([u64::MAX; 2], |cells| size.rect().margins_around(cells));
    let across = if wraps(size.width()) { u64::MAX } else { across };
    let down = if wraps(size.height()) { u64::MAX } else { down };
    across.min(down)
}
