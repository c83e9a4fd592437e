//! Takes a pattern on the unbounded board apart into objects: still lifes, oscillators and spaceships.
//!
//! Two live cells can affect the same cell only if they *touch*, which means that they are at most
//! two apart on both axes. So a set of cells that never touches another evolves as it would alone.
//! [`Separation`] finds such sets, and runs each alone until it repeats.
//!
//! The phases of a set that repeats are its [`Orbit`]. An orbit gives an object's cells at any time
//! without stepping, so it can be proved that two objects will never meet.

mod catalogue;
pub mod envelope;
pub mod grouping;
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

pub use catalogue::{ApgcodeId, Catalogue, PlacedShape, RepeatingShape, ShapeId, bitmap_16x16};
pub use grouping::clusters;
pub use meeting::ships_never_meet;
pub use object::Object;
pub use orbit::Orbit;
pub use separation::Separation;

use crate::Rect;
pub(crate) use crate::geometry::Point;

/// Cells at most this far apart have a neighbour in common.
pub const TOUCH_DISTANCE: i64 = 2;

/// The offsets from a cell to all the cells that touch it.
fn touching_offsets() -> impl Iterator<Item = Point> {
    (-TOUCH_DISTANCE..=TOUCH_DISTANCE)
        .flat_map(|dx| (-TOUCH_DISTANCE..=TOUCH_DISTANCE).map(move |dy| (dx, dy)))
}

/// The velocity, in cells per generation, of a move by (`dx`, `dy`) in each `period`. Equal fractions
/// round to the same `f64`, so two velocities can be compared with `==`.
pub fn velocity((dx, dy): Point, period: u64) -> [f64; 2] {
    [dx, dy].map(|distance| distance as f64 / period as f64)
}

/// The smallest rectangle that holds `cells`.
pub fn bounds(cells: &[Point]) -> Rect {
    cells.iter().copied().map(Rect::of_cell).reduce(Rect::union).unwrap_or_default()
}

/// The nine cells whose 3 by 3 neighbourhoods hold `cell`, each with the bit that `cell` has in its
/// neighbourhood. Bit 0 of a neighbourhood is its south-east cell, and bit 8 its north-west one.
pub fn neighbourhoods_of((x, y): Point) -> impl Iterator<Item = (Point, usize)> {
    (0..9).map(move |bit| ((x + bit % 3 - 1, y + bit / 3 - 1), 1 << bit))
}

pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items
}

pub fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// Returns `None` on overflow.
pub fn least_common_multiple(a: u64, b: u64) -> Option<u64> {
    (a / greatest_common_divisor(a, b)).checked_mul(b)
}
