//! Whole tiles as the words that a GPU stores, which `shaders/common/tile.wgsl` explains.
//!
//! The shards of a split board send each other tiles in this form. A GPU then only has to copy the
//! words, and the CPU only has to reorder them.

use std::array;

use crate::geometry::tile::{Row, TILE, TileRows};

/// One plane of a tile: the even words of all its rows, and then the odd words.
pub type RawCells = [[u32; 4]; 2 * TILE as usize];
/// For each four rows of a plane, a word with the first eight cells of each row, and a word with the
/// last eight.
pub type RawSides = [[u32; 2]; TILE as usize / 4];

const CELL_WORDS: usize = size_of::<RawCells>() / size_of::<u32>();
const PLANE_WORDS: usize = CELL_WORDS + size_of::<RawSides>() / size_of::<u32>();

/// Some planes of tiles. The cells of all the planes come first, and then their sides.
#[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct RawPlanes(#[serde(with = "super::wire::words")] pub(super) Vec<u32>);

impl RawPlanes {
    /// Changes the number of planes. Their words are left as they were.
    pub(super) fn resize(&mut self, planes: usize) {
        self.0.resize(planes * PLANE_WORDS, 0);
    }

    pub fn cells(&self) -> &[RawCells] {
        bytemuck::cast_slice(&self.0[..self.start_of_sides()])
    }

    pub(super) fn sides(&self) -> &[RawSides] {
        bytemuck::cast_slice(&self.0[self.start_of_sides()..])
    }

    pub(super) fn cells_and_sides_mut(&mut self) -> (&mut [RawCells], &mut [RawSides]) {
        let start_of_sides = self.start_of_sides();
        let (cells, sides) = self.0.split_at_mut(start_of_sides);
        (bytemuck::cast_slice_mut(cells), bytemuck::cast_slice_mut(sides))
    }

    fn start_of_sides(&self) -> usize {
        self.0.len() / PLANE_WORDS * CELL_WORDS
    }
}

/// Where the even and the odd words of row `y` are in `RawCells`.
#[inline(always)]
fn indices_of_row(y: usize) -> [usize; 2] {
    let even = y % 8 * (TILE as usize / 8) + y / 8;
    [even, even + TILE as usize]
}

#[inline(always)]
pub(super) fn row(cells: &RawCells, y: usize) -> Row {
    let [even, odd] = indices_of_row(y);
    let (even, odd) = (cells[even], cells[odd]);
    [even[0], odd[0], even[1], odd[1], even[2], odd[2], even[3], odd[3]]
}

#[inline(always)]
pub(super) fn set_row(cells: &mut RawCells, y: usize, row: Row) {
    let [even, odd] = indices_of_row(y);
    cells[even] = [row[0], row[2], row[4], row[6]];
    cells[odd] = [row[1], row[3], row[5], row[7]];
}

pub(super) fn rows_in_order(cells: &RawCells) -> TileRows {
    array::from_fn(|y| row(cells, y))
}
