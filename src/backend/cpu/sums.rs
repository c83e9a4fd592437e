//! Counts neighbours under a wide rule by running sums, to find which cells of a region are born or
//! survive. `rule/wide/stretches.rs` explains the method.
//!
//! The region's live cells are first drawn into one bitmap. The count then goes down the bitmap a
//! row at a time, and keeps prefix sums only for the rows that are within the rule's range.

use std::ops::RangeInclusive;
use std::{array, mem};

use fearless_simd::{Level, dispatch, prelude::*, u16x8, u16x32, u32x16};

use super::plane::{Plane, Tile};
use super::reading_order::{self, ReadingOrderRows};
use super::slab::Slab;
use crate::Rect;
use crate::backend::{Placed, Region, Slot};
use crate::geometry::tile::{self, HALO, ReadingOrderRow};
use crate::rule::wide::stretches::{Stretch, Stretches};
use crate::rule::wide::{Counts, WideRule};

/// The number of cells in a tile's row, including the halo.
const CELLS_PER_PADDED_ROW: usize = 256;
/// Each row of the bitmap starts this many cells left of the region, so that any tile which touches
/// the region fits in it.
const LEFT_MARGIN_CELLS: usize = CELLS_PER_PADDED_ROW;

/// For each value of a byte, two vectors with a lane for each bit: the number of set bits below
/// that bit, and the number in the whole byte.
static BYTE_PREFIX_POPCOUNTS: [[[u16; 8]; 2]; 256] = {
    let (mut table, mut index) = ([[[0; 8]; 2]; 256], 0usize);
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        table[byte][0][bit] = (byte % (1 << bit)).count_ones() as u16;
        table[byte][1][bit] = byte.count_ones() as u16;
        index += 1;
    }
    table
};

pub struct RunningSums {
    level: Level,
    rule: &'static WideRule,
    planes: usize,
    pub stretches: Stretches,
}

impl RunningSums {
    pub fn new(level: Level, rule: &'static WideRule, planes: usize) -> Self {
        Self { level, rule, planes, stretches: Stretches::of(rule) }
    }

    /// The part of a region that is within range of a cell that is not in state 0, to the nearest
    /// eight cells. Nothing can happen outside it.
    pub fn active_area(&self, region: &Region, tiles: &Slab<Tile>) -> Option<Rect> {
        let occupied = |source: &Placed| {
            let live = tiles[source.slot].activity.live;
            let [columns, rows] = (!live.is_empty()).then(|| live.ranges())?;
            let [left, top, right, bottom] =
                [columns.start, rows.start, columns.end, rows.end].map(i64::from);
            let near =
                Rect::from_edges(left, top, right, bottom).moved(source.x.into(), source.y.into());
            near.intersection(Rect::new(0, 0, region.width.into(), region.height.into()))
        };
        let occupied = region.sources.iter().filter_map(occupied).reduce(Rect::union)?;
        Some(occupied.grown(self.rule.range.into()))
    }

    /// For each target tile that touches the `active` area, the cells whose neighbour count gives a
    /// birth or a survival. The caller deals with the cells that are fading.
    pub fn births_and_survivals(
        &self,
        region: &Region,
        active: Rect,
        tiles: &Slab<Tile>,
    ) -> Vec<(Slot, Box<Plane>)> {
        // The work is done on a smaller region: the targets that matter, and the range around them.
        let parts = region.targets.iter().filter_map(|tile| {
            let part = tile.rect().intersection(active)?;
            Some(Rect { y: part.y, height: part.height, ..tile.rect() })
        });
        let Some(stepped) = parts.reduce(Rect::union) else { return Vec::new() };
        let area = stepped.grown(self.rule.range.into());
        let within = |tiles: &[Placed], part: Rect| -> Vec<Placed> {
            let touching = tiles.iter().filter(|tile| tile.rect().intersection(part).is_some());
            touching
                .map(|&it| Placed { x: it.x - area.x as i32, y: it.y - area.y as i32, ..it })
                .collect()
        };
        let (sources, targets) = (within(&region.sources, area), within(&region.targets, stepped));
        let bitmap = self.live_cell_bitmap(&sources, area.moved(-area.x, -area.y), tiles);
        let stepped = stepped.moved(-area.x, -area.y);
        // 16-bit counts are used if they are large enough, since twice as many fit in a vector.
        if (2 * self.rule.range + 1).pow(2) <= u16::MAX.into() {
            dispatch!(self.level, simd => self.births_and_survivals_with_simd::<_, u16>(simd, &targets, stepped, &bitmap))
        } else {
            dispatch!(self.level, simd => self.births_and_survivals_with_simd::<_, u32>(simd, &targets, stepped, &bitmap))
        }
    }

    /// Draws the part of `sources` that lies in `area`, whose corner is the origin.
    fn live_cell_bitmap(&self, sources: &[Placed], area: Rect, tiles: &Slab<Tile>) -> Bitmap {
        let words_per_row =
            (LEFT_MARGIN_CELLS + area.width as usize + CELLS_PER_PADDED_ROW).div_ceil(64);
        let mut bitmap =
            Bitmap { words: vec![0; words_per_row * area.height as usize], words_per_row };
        let mut rows = [ReadingOrderRow::default(); _];
        for source in sources.iter().filter(|it| !tiles[it.slot].activity.live.is_empty()) {
            let cells = &tiles[source.slot].cells;
            let alive = (self.planes > 1).then(|| {
                let ages = (1..self.planes).map(|plane| &tiles[source.in_plane(plane).slot]);
                ages.fold(tiles[source.slot], Tile::without).cells
            });
            reading_order::deinterleave(self.level, alive.as_ref().unwrap_or(cells), &mut rows);
            let [_, lines] = source.columns_and_rows_in(area);
            for y in lines.filter(|&y| rows[(HALO + y) as usize] != ReadingOrderRow::default()) {
                let line = &mut bitmap.words[(source.y + y as i32) as usize * words_per_row..];
                for (word, x) in rows[(HALO + y) as usize]
                    .into_iter()
                    .zip((first_bitmap_column(source)..).step_by(64))
                {
                    tile::or_bits_into_row(line, x as u32, word);
                }
            }
        }
        bitmap
    }

    /// Steps the rows of `targets` that lie in the area `stepped`.
    #[inline(always)]
    fn births_and_survivals_with_simd<S: Simd, T: Count>(
        &self,
        simd: S,
        targets: &[Placed],
        stepped: Rect,
        bitmap: &Bitmap,
    ) -> Vec<(Slot, Box<Plane>)> {
        let mut prefixes = PrefixSumRing::new(bitmap.words_per_row, self.rule.range as usize);
        let (mut results, mut above) = (Vec::new(), Vec::<RunningCounts<T>>::new());
        for band in targets.chunk_by(|a, b| a.y == b.y) {
            let mut columns = Vec::from_iter(
                band.iter().map(|&tile| RunningCounts::continued_from_above(&above, tile)),
            );
            let [_, lines] = band[0].columns_and_rows_in(stepped);
            for y in lines {
                let row = (band[0].y + y as i32) as usize;
                prefixes.sum_rows_up_to(simd, row + self.rule.range as usize, bitmap);
                for column in &mut columns {
                    let is_running = mem::replace(&mut column.has_counts, true)
                        && !self.stretches.change.is_empty();
                    let counts = &mut column.counts;
                    if !is_running {
                        counts.fill(T::default());
                    }
                    let stretches =
                        if is_running { &self.stretches.change } else { &self.stretches.whole };
                    prefixes.add_to_counts(
                        stretches,
                        first_bitmap_column(&column.tile),
                        row,
                        counts,
                    );
                    let alive = bitmap.read_row(first_bitmap_column(&column.tile), row);
                    let (born, survives) = (
                        positions_with_count(simd, counts, &self.rule.births),
                        positions_with_count(simd, counts, &self.rule.survivals),
                    );
                    column.born_or_surviving[(HALO + y) as usize] =
                        array::from_fn(|at| born[at] & !alive[at] | survives[at] & alive[at]);
                }
            }
            for column in &columns {
                let mut plane = bytemuck::zeroed_box();
                reading_order::interleave(self.level, &column.born_or_surviving, &mut plane);
                results.push((column.tile.slot, plane));
            }
            above = columns;
        }
        results
    }
}

/// Where a tile's row starts in a row of the bitmap, with its halo.
fn first_bitmap_column(tile: &Placed) -> usize {
    (LEFT_MARGIN_CELLS as i32 + tile.x) as usize - HALO as usize
}

/// A region's cells in state 1, in reading order.
struct Bitmap {
    words: Vec<u64>,
    words_per_row: usize,
}

impl Bitmap {
    #[inline(always)]
    fn read_row(&self, x: usize, y: usize) -> ReadingOrderRow {
        let words = &self.words[y * self.words_per_row + x / 64..][..5];
        array::from_fn(|at| {
            ((u128::from(words[at + 1]) << 64 | u128::from(words[at])) >> (x % 64)) as u64
        })
    }
}

/// The running counts of one tile, and the rows of its result so far.
#[repr(C, align(64))]
struct RunningCounts<T> {
    /// The count of live neighbours at each position of the row that was stepped last.
    counts: [T; CELLS_PER_PADDED_ROW],
    has_counts: bool,
    born_or_surviving: ReadingOrderRows,
    tile: Placed,
}

impl<T: Count> RunningCounts<T> {
    /// Starts counting `tile`. If the tile directly above it is in `above`, the counts continue
    /// from that tile's last row.
    fn continued_from_above(above: &[Self], tile: Placed) -> Self {
        let is_above =
            |it: &&Self| (it.tile.x, it.tile.y + it.tile.height as i32) == (tile.x, tile.y);
        let counts = above.iter().find(is_above).map(|it| it.counts);
        let born_or_surviving = [ReadingOrderRow::default(); _];
        let has_counts = counts.is_some();
        Self { counts: counts.unwrap_or([T::default(); _]), has_counts, born_or_surviving, tile }
    }
}

/// A ring buffer of the latest rows' prefix sums. They may overflow, as only differences are used.
struct PrefixSumRing {
    values: Vec<u16>,
    row_length: usize,
    rows: usize,
    next_row: usize,
}

impl PrefixSumRing {
    fn new(row_words: usize, range: usize) -> Self {
        let (row_length, rows) = (row_words * 64, 2 * range + 2);
        Self { values: vec![0; rows * row_length], row_length, rows, next_row: 0 }
    }

    #[inline(always)]
    fn sum_rows_up_to<S: Simd>(&mut self, simd: S, last: usize, bitmap: &Bitmap) {
        for y in self.next_row.max((last + 1).saturating_sub(self.rows))..=last {
            let row = &mut self.values[y % self.rows * self.row_length..][..self.row_length];
            // No target cell has a neighbour in the margins, so those are skipped.
            let words = &bitmap.words[y * bitmap.words_per_row..]
                [LEFT_MARGIN_CELLS / 64..bitmap.words_per_row - CELLS_PER_PADDED_ROW / 64 + 1];
            let mut total = u16x8::splat(simd, 0);
            for (word, row) in words.iter().zip(row[LEFT_MARGIN_CELLS..].as_chunks_mut::<64>().0) {
                if *word == 0 {
                    *row = [total[0]; 64];
                    continue;
                }
                for (byte, eight) in word.to_le_bytes().into_iter().zip(row.as_chunks_mut::<8>().0)
                {
                    let [below, all] = &BYTE_PREFIX_POPCOUNTS[usize::from(byte)];
                    (total + u16x8::from_slice(simd, below)).store_slice(eight);
                    total += u16x8::from_slice(simd, all);
                }
            }
        }
        self.next_row = last + 1;
    }

    /// Adds `stretches` to the counts of a tile's row.
    #[inline(always)]
    fn add_to_counts<T: Count>(
        &self,
        stretches: &[Stretch],
        left: usize,
        y: usize,
        counts: &mut [T; CELLS_PER_PADDED_ROW],
    ) {
        for stretch in stretches {
            let row = (y as i32 + stretch.y) as u32 % self.rows as u32;
            let at = |x: i32| {
                &self.values
                    [(row as usize * self.row_length + left).wrapping_add_signed(x as isize)..]
                    [..CELLS_PER_PADDED_ROW]
            };
            for ((count, end), start) in
                counts.iter_mut().zip(at(stretch.end)).zip(at(stretch.start))
            {
                *count = count.plus(end.wrapping_sub(*start) as i16);
            }
        }
    }
}

/// A row with a bit set at each position whose count is one of `wanted`.
#[inline(always)]
fn positions_with_count<S: Simd, T: Count>(
    simd: S,
    counts: &[T; CELLS_PER_PADDED_ROW],
    wanted: &Counts,
) -> ReadingOrderRow {
    let mut row = ReadingOrderRow::default();
    for wanted in wanted {
        for (word, counts) in row.iter_mut().zip(counts.as_chunks().0) {
            *word |= T::within(simd, counts, wanted);
        }
    }
    row
}

/// The integer type of a neighbour count, `u16` or `u32`.
trait Count: Copy + Default {
    fn plus(self, change: i16) -> Self;
    fn within<S: Simd>(simd: S, counts: &[Self; 64], wanted: &RangeInclusive<u32>) -> u64;
}

macro_rules! count {
    ($number:ty, $vector:ident, $lanes:literal) => {
        impl Count for $number {
            #[inline(always)]
            fn plus(self, change: i16) -> Self {
                self.wrapping_add_signed(change.into())
            }

            #[inline(always)]
            fn within<S: Simd>(simd: S, counts: &[Self; 64], wanted: &RangeInclusive<u32>) -> u64 {
                let (first, last) = (*wanted.start() as Self, *wanted.end() as Self);
                let mut bits = 0;
                for lane in (0..64).step_by($lanes) {
                    let counts = $vector::from_slice(simd, &counts[lane..][..$lanes]);
                    bits |= (counts - first).simd_le(last - first).to_bitmask() << lane;
                }
                bits
            }
        }
    };
}
count!(u16, u16x32, 32);
count!(u32, u32x16, 16);
