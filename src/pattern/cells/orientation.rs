//! Turns and flips cells, a word at a time.

use std::collections::BTreeMap;

use super::{Cells, CellsBuilder};
use crate::{Rect, Result};

/// So few cells are turned more quickly one by one than in squares of 64 by 64.
const MAX_CELLS_TURNED_SINGLY: usize = 32;

/// One of the eight rotations and reflections of a square. The axes swap first, and then flip.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Orientation {
    pub swaps_axes: bool,
    pub flips_x: bool,
    pub flips_y: bool,
}

impl Orientation {
    pub const fn flipping(flips_x: bool, flips_y: bool) -> Self {
        Self { swaps_axes: false, flips_x, flips_y }
    }

    pub const CLOCKWISE: Self = Self { swaps_axes: true, flips_x: true, flips_y: false };
    pub const ANTICLOCKWISE: Self = Self { swaps_axes: true, flips_x: false, flips_y: true };

    /// All eight orientations. The first is the identity.
    pub fn all() -> [Self; 8] {
        std::array::from_fn(|bits| Self {
            swaps_axes: bits & 4 != 0,
            flips_x: bits & 1 != 0,
            flips_y: bits & 2 != 0,
        })
    }

    pub fn inverse(self) -> Self {
        let swapped = Self { flips_x: self.flips_y, flips_y: self.flips_x, ..self };
        if self.swaps_axes { swapped } else { self }
    }

    /// The cell that `cell` becomes, as [`of`](Self::of) moves it.
    pub fn of_cell(self, cell: (i64, i64)) -> (i64, i64) {
        let Rect { x, y, .. } = self.of(Rect::of_cell(cell));
        (x, y)
    }

    /// The rectangle that `area` becomes when it is turned or flipped about the origin. The origin
    /// is the top-left corner of cell (0, 0).
    pub fn of(self, area: Rect) -> Rect {
        let Rect { x, y, width, height } = area;
        let area =
            if self.swaps_axes { Rect { x: y, y: x, width: height, height: width } } else { area };
        Rect {
            x: if self.flips_x { -area.right() } else { area.x },
            y: if self.flips_y { -area.bottom() } else { area.y },
            ..area
        }
    }
}

impl Cells {
    /// The cells turned or flipped about the origin.
    pub(crate) fn oriented(&self, orientation: Orientation) -> Result<Self> {
        if self.words.len() <= MAX_CELLS_TURNED_SINGLY
            && self.population() <= MAX_CELLS_TURNED_SINGLY as u64
        {
            let turned = |(x, y, state)| {
                let (x, y) = orientation.of_cell((x, y));
                (x, y, state)
            };
            let mut cells = Vec::from_iter(self.states().map(turned));
            cells.sort_unstable_by_key(|&(x, y, _)| (y, x));
            return Self::from_states(cells);
        }
        let mut cells = CellsBuilder::default();
        for plane in 0..self.planes() {
            add_oriented(cells.plane(plane), self.plane_words(plane), orientation)?;
        }
        cells.finish()
    }
}

fn add_oriented(
    to: &mut CellsBuilder,
    mut words: impl Iterator<Item = (i64, i64, u64)>,
    Orientation { swaps_axes, flips_x, flips_y }: Orientation,
) -> Result<()> {
    let mut add = |(x, y, word): (i64, i64, u64)| {
        let (x, word) = if flips_x { (-x - 64, word.reverse_bits()) } else { (x, word) };
        to.add_word(x, if flips_y { -y - 1 } else { y }, word)
    };
    if !swaps_axes {
        return words.try_for_each(add);
    }
    // The cells are transposed in squares of 64 by 64, one row of squares at a time.
    let mut words = words.peekable();
    while let Some(top) = words.peek().map(|&(_, y, _)| y & !63) {
        let mut squares = BTreeMap::new();
        while let Some((x, y, word)) = words.next_if(|&(_, y, _)| y < top + 64) {
            squares.entry(x).or_insert([0; 64])[(y - top) as usize] = word;
        }
        for (left, square) in squares {
            (left..).zip(transposed(square)).try_for_each(|(y, word)| add((top, y, word)))?;
        }
    }
    Ok(())
}

/// Transposes a 64 by 64 bit matrix, by swapping ever smaller blocks across the diagonal.
fn transposed(mut rows: [u64; 64]) -> [u64; 64] {
    for side in [32, 16, 8, 4, 2, 1] {
        let left_blocks = u64::MAX / ((1 << side) + 1);
        for upper in (0..64).filter(|row| row & side == 0) {
            let differing = (rows[upper] >> side ^ rows[upper + side]) & left_blocks;
            rows[upper] ^= differing << side;
            rows[upper + side] ^= differing;
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_go_where_their_rectangles_do_and_come_back() {
        let mut random = fastrand::Rng::with_seed(1);
        let points = (0..900).map(|_| (random.i64(-150..70), random.i64(-20..140)));
        let cells = Cells::from_points(points).unwrap();
        for orientation in Orientation::all() {
            let one_by_one = cells.iter().map(|cell| orientation.of(Rect::of_cell(cell)));
            let oriented = cells.oriented(orientation).unwrap();
            assert_eq!(oriented, Cells::from_points(one_by_one.map(|it| (it.x, it.y))).unwrap());
            assert_eq!(oriented.oriented(orientation.inverse()).unwrap(), cells);
        }
    }
}
