//! Takes a pattern on the open board apart into objects: still lifes, oscillators and spaceships.
//!
//! Two live cells can affect the same cell only if they *touch*: if they are at most two apart on
//! both axes. So sets of cells that never touch each evolve as they would alone. [`Separation`]
//! finds such sets, runs each alone until it repeats, and says whether any will ever touch another.

mod catalogue;
mod grouping;
mod meeting;
pub mod names;
mod object;
mod orbit;
mod parts;
pub mod populations;
mod separation;
#[cfg(test)]
mod tests;
pub mod torus;

pub use catalogue::{Catalogue, CodeId, Shape, ShapeId, SmallShape};
pub use grouping::clusters;
pub use meeting::ships_escape;
pub use object::Object;
pub use orbit::Orbit;
pub use separation::Separation;

use crate::Rect;
pub(crate) use crate::geometry::Point;

/// Cells at most this far apart have a neighbour in common.
pub const TOUCHING: i64 = 2;

pub fn bounds(cells: &[Point]) -> Rect {
    cells.iter().copied().map(Rect::of_cell).reduce(Rect::union).unwrap_or_default()
}

pub fn least_common_multiple(a: u64, b: u64) -> Option<u64> {
    let (mut divisor, mut rest) = (a, b);
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (a / divisor).checked_mul(b)
}
