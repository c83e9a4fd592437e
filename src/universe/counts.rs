//! Cuts an area into square blocks, and counts the live cells in each. Every picture is made from
//! such counts.
//!
//! If a block is a single cell, its value is that cell's state instead. Under a two-state rule,
//! that is the same as its count.

use fearless_simd::{Level, dispatch};

use crate::geometry::Blocks;
use crate::geometry::bitmap::{self, Bitmap};
use crate::platform::threads;
use crate::{Cells, Rect, Result};

pub struct BlockCounts {
    pub blocks: Blocks,
    columns: usize,
    blocks_per_plane: usize,
    /// The count of each block in reading order, first for plane 0 and then for each further plane.
    /// Counts saturate at `u32::MAX`.
    pub values: Vec<u32>,
}

impl BlockCounts {
    pub fn new(blocks: Blocks) -> Self {
        let [columns, rows] = blocks.across_and_down().map(|count| count as usize);
        let blocks_per_plane = columns * rows;
        Self {
            blocks,
            columns,
            blocks_per_plane,
            values: vec![0; blocks_per_plane * blocks.planes],
        }
    }

    /// Counts the cells of `parts`, which must all lie within the area of `blocks`.
    pub fn of(blocks: Blocks, parts: impl Iterator<Item = Result<Cells>>) -> Result<Self> {
        let mut counts = Self::new(blocks);
        for cells in parts {
            counts.add_cells(&cells?);
        }
        Ok(counts.in_units_of_blocks())
    }

    /// Counts `cells`, which must all lie within the area.
    pub fn add_cells(&mut self, cells: &Cells) {
        for plane in 0..self.planes_to_add(cells.planes()) {
            cells.plane_words(plane).enumerate().for_each(|(index, (x, y, word))| {
                threads::allow_frames_at(index);
                self.add_word(x, y, word, plane)
            });
        }
    }

    /// Turns numbers of cells into the counts that [`Blocks::count_of`] gives.
    pub fn in_units_of_blocks(mut self) -> Self {
        let side = self.blocks.side;
        if Blocks::cells_per_count(side) > 1 {
            self.values.iter_mut().for_each(|it| *it = Blocks::count_of((*it).into(), side));
        }
        self
    }

    /// How many of the cells' `planes` must be added. Blocks of one cell need all of them, since
    /// the planes together give the state.
    pub fn planes_to_add(&self, planes: usize) -> usize {
        if self.blocks.side == 1 { planes } else { planes.min(self.blocks.planes) }
    }

    /// If `part` lies within a single block, returns that block's count in `plane`. In a block too
    /// large to be counted exactly, so does a small part that only starts there.
    pub fn count_of_enclosing_block(&mut self, part: Rect, plane: usize) -> Option<&mut u32> {
        let Blocks { area, side, .. } = self.blocks;
        let part = match part.width <= side / 16 && Blocks::cells_per_count(side) > 1 {
            true => part.intersection(area).map(|part| Rect::of_cell((part.x, part.y)))?,
            false => part,
        };
        if part.width > side || !area.contains(part) {
            return None;
        }
        let block = |offset: i64, length: u64| {
            (offset as u64 % side + length <= side).then_some((offset as u64 / side) as usize)
        };
        let (column, row) =
            (block(part.x - area.x, part.width)?, block(part.y - area.y, part.height)?);
        Some(&mut self.values[plane * self.blocks_per_plane + row * self.columns + column])
    }

    /// Adds `counts`, in reading order, to the blocks that `part` covers.
    pub fn add_counts(&mut self, part: Blocks, counts: &[u32]) {
        let Blocks { area, side, .. } = self.blocks;
        let [left, top] = [part.area.x - area.x, part.area.y - area.y]
            .map(|cells| (cells / side as i64) as usize);
        let [columns, rows] = part.across_and_down().map(|count| count as usize);
        for (index, counts) in counts.chunks(columns).enumerate() {
            let first =
                index / rows * self.blocks_per_plane + (top + index % rows) * self.columns + left;
            for (total, &count) in self.values[first..].iter_mut().zip(counts) {
                *total = total.saturating_add(count);
            }
        }
    }

    /// Counts a bitmap of `plane`, which lies within the area. For each row of blocks, it first sums
    /// each column of cells in a byte, eight columns at a time.
    pub fn add_bitmap(&mut self, bitmap: Bitmap<&[u8]>, plane: usize) {
        let (area, side, part) = (self.blocks.area, self.blocks.side, bitmap.area);
        let (shift, first) = match side {
            1 => (plane.saturating_sub(1), 0),
            _ => (0, plane * self.blocks_per_plane),
        };
        let (left, mut top) = ((part.x - area.x) as u64, part.y);
        let [columns_in_first_block, columns_per_block] =
            [side - left % side, side].map(|columns| columns.min(part.width) as usize);
        let mut sums = vec![0; part.width.div_ceil(8) as usize];
        while top < part.bottom() {
            let row = (top - area.y) / side as i64;
            let end_of_block = area.y + (row + 1) * side as i64;
            let bottom = end_of_block.min(top + i64::from(u8::MAX)).min(part.bottom());
            sums.fill(0);
            (top..bottom).for_each(|y| bitmap::add_row_to_sums(bitmap.row(y), shift, &mut sums));
            let sums = &bytemuck::cast_slice(&sums)[..part.width as usize];
            let counts =
                &mut self.values[first + row as usize * self.columns + (left / side) as usize..];
            let (in_first_block, rest) = sums.split_at(columns_in_first_block);
            add_sums_of_groups(in_first_block, columns_per_block, counts);
            // With a side that it knows, the compiler sums many small blocks at once.
            dispatch!(Level::new(), _ => match columns_per_block {
                1 => add_sums_of_groups(rest, 1, &mut counts[1..]),
                2 => add_sums_of_groups(rest, 2, &mut counts[1..]),
                3 => add_sums_of_groups(rest, 3, &mut counts[1..]),
                4 => add_sums_of_groups(rest, 4, &mut counts[1..]),
                8 => add_sums_of_groups(rest, 8, &mut counts[1..]),
                _ => add_sums_of_groups(rest, columns_per_block, &mut counts[1..]),
            });
            top = bottom;
        }
    }

    /// Counts a word of 64 cells from `plane`, whose bit 0 is the cell at (`x`, `y`). Every set bit
    /// must lie within the area.
    pub fn add_word(&mut self, x: i64, y: i64, mut word: u64, plane: usize) {
        let (area, side) = (self.blocks.area, self.blocks.side as i64);
        let (x, row) = (x - area.x, ((y - area.y) / side) as usize);
        let (weight, first) = if side == 1 {
            (1 << plane.saturating_sub(1), 0)
        } else {
            (1, plane * self.blocks_per_plane)
        };
        while word != 0 {
            let column = (x + i64::from(word.trailing_zeros())) / side;
            let beyond = word & u64::MAX.unbounded_shl(((column + 1) * side - x).min(64) as u32);
            let count = &mut self.values[first + row * self.columns + column as usize];
            *count = count.saturating_add((word ^ beyond).count_ones() * weight);
            word = beyond;
        }
    }
}

/// Adds the sum of each `length` of `values` to the next of `counts`. The last group may be shorter.
#[inline(always)]
fn add_sums_of_groups(values: &[u8], length: usize, counts: &mut [u32]) {
    let whole_groups = values.len() / length;
    for (count, group) in counts.iter_mut().zip(values.chunks_exact(length)) {
        *count = count.saturating_add(sum_of_bytes(group));
    }
    if let rest @ [_, ..] = &values[whole_groups * length..] {
        counts[whole_groups] = counts[whole_groups].saturating_add(sum_of_bytes(rest));
    }
}

#[inline(always)]
fn sum_of_bytes(bytes: &[u8]) -> u32 {
    let mut sum = 0u32;
    for &byte in bytes {
        sum = sum.wrapping_add(byte.into());
    }
    sum
}
