//! One generation of a cluster under a wide rule, by running sums. `rule/wide/shape.rs` explains them.
//!
//! It goes down the cluster a row at a time, and keeps only the rows of prefixes that are in range.

use std::ops::{Range, RangeInclusive};

use fearless_simd::{Level, dispatch, prelude::*, u16x32, u32x16};

use super::plane::{Plane, Tile};
use super::slab::Slab;
use crate::backend::{Cluster, Placed, Slot};
use crate::rule::wide::shape::{Term, Terms};
use crate::rule::wide::{Counts, WideRule};
use crate::tile::{self, HALO, PlainRow, Row};

/// A tile's row with its halo.
const POSITIONS: usize = 256;
/// Rows of bits start this far left of the cluster, so that any tile which touches it fits.
const MARGIN: usize = POSITIONS;

/// How many of a byte's bits lie below each of them.
static BITS_BELOW: [[u8; 8]; 256] = {
    let (mut table, mut index) = ([[0; 8]; 256], 0);
    while index < 256 * 8 {
        table[index / 8][index % 8] = (index / 8 % (1 << (index % 8))).count_ones() as u8;
        index += 1;
    }
    table
};

pub struct Sums {
    level: Level,
    rule: &'static WideRule,
    planes: usize,
    pub terms: Terms,
}

impl Sums {
    pub fn new(level: Level, rule: &'static WideRule, planes: usize) -> Self {
        Self { level, rule, planes, terms: Terms::of(rule) }
    }

    /// For each target, the cells that would be alive next if none were fading.
    pub fn lives(&self, cluster: &Cluster, tiles: &Slab<Tile>) -> Vec<(Slot, Box<Plane>)> {
        // Narrower numbers are twice as many to a vector.
        if (2 * self.rule.range + 1).pow(2) <= u16::MAX.into() {
            dispatch!(self.level, simd => self.lives_by::<_, u16>(simd, cluster, tiles))
        } else {
            dispatch!(self.level, simd => self.lives_by::<_, u32>(simd, cluster, tiles))
        }
    }

    #[inline(always)]
    fn lives_by<S: Simd, T: Count>(
        &self,
        simd: S,
        cluster: &Cluster,
        tiles: &Slab<Tile>,
    ) -> Vec<(Slot, Box<Plane>)> {
        let range = self.rule.range as i32;
        let mut prefixes = Prefixes::<T>::new(cluster.width as usize, self.rule.range as usize);
        let (mut results, mut above) = (Vec::new(), Vec::<(Placed, [T; POSITIONS])>::new());
        for band in cluster.targets.chunk_by(|a, b| a.y == b.y) {
            let top = band[0].y;
            let mut planes = Vec::from_iter(band.iter().map(|_| bytemuck::zeroed_box::<Plane>()));
            // The sums run on from the tile above, if that was stepped too.
            let carried = |tile: &Placed| {
                let is_above =
                    |(it, _): &&(Placed, _)| (it.x, it.y + it.height as i32) == (tile.x, top);
                above.iter().find(is_above).map(|&(_, counts)| counts)
            };
            let mut counts = Vec::from_iter(band.iter().map(carried));
            for y in 0..band[0].height {
                let row = top + y as i32;
                for missing in prefixes.rows_up_to(row + range) {
                    self.draw_row(&mut prefixes.bits, cluster, tiles, missing);
                    prefixes.count_bits(missing);
                }
                for ((tile, counts), plane) in band.iter().zip(&mut counts).zip(&mut planes) {
                    counts.take_if(|_| self.terms.change.is_empty());
                    let terms =
                        if counts.is_some() { &self.terms.change } else { &self.terms.whole };
                    let counts = counts.get_or_insert([T::default(); _]);
                    prefixes.add(terms, (tile.x, row), counts);
                    let alive = tile::gather(self.alive(tiles, tile.slot, y));
                    let (born, survives) = (
                        among(simd, counts, &self.rule.births),
                        among(simd, counts, &self.rule.survivals),
                    );
                    let lives =
                        [0, 1, 2, 3].map(|at| born[at] & !alive[at] | survives[at] & alive[at]);
                    plane.set_row(HALO + y, tile::deal(lives));
                }
            }
            above = band.iter().copied().zip(counts.into_iter().flatten()).collect();
            results.extend(band.iter().map(|tile| tile.slot).zip(planes));
        }
        results
    }

    /// The cells in state 1 in a row of a tile.
    #[inline(always)]
    fn alive(&self, tiles: &Slab<Tile>, slot: Slot, y: u32) -> Row {
        let mut alive = tiles[slot].cells.row(HALO + y);
        for plane in 1..self.planes as Slot {
            alive
                .iter_mut()
                .zip(tiles[slot + plane].cells.row(HALO + y))
                .for_each(|(alive, ages)| *alive &= !ages);
        }
        alive
    }

    #[inline(always)]
    fn draw_row(&self, bits: &mut [u64], cluster: &Cluster, tiles: &Slab<Tile>, y: i32) {
        bits.fill(0);
        let first = cluster.sources.partition_point(|tile| tile.y + tile.height as i32 <= y);
        for tile in cluster.sources[first..].iter().take_while(|tile| tile.y <= y) {
            let alive = self.alive(tiles, tile.slot, (y - tile.y) as u32);
            if alive != Row::default() {
                let left = (MARGIN as i32 + tile.x) as u32 - HALO;
                (left..)
                    .step_by(64)
                    .zip(tile::gather(alive))
                    .for_each(|(x, word)| tile::draw(bits, x, word));
            }
        }
    }
}

/// The last rows' prefixes, in a ring. They wrap round, which leaves their differences right.
struct Prefixes<T> {
    /// The newest row's cells.
    bits: Vec<u64>,
    values: Vec<T>,
    row_length: usize,
    rows: usize,
    next_row: i32,
}

impl<T: Count> Prefixes<T> {
    fn new(width: usize, range: usize) -> Self {
        let (words, rows) = ((MARGIN + width + POSITIONS).div_ceil(64), 2 * range + 2);
        let row_length = words * 64;
        Self {
            bits: vec![0; words],
            values: vec![T::default(); rows * row_length],
            row_length,
            rows,
            next_row: 0,
        }
    }

    /// The rows that must be counted before `last` is in the ring.
    #[inline(always)]
    fn rows_up_to(&mut self, last: i32) -> Range<i32> {
        std::mem::replace(&mut self.next_row, last + 1).max(last + 1 - self.rows as i32)..last + 1
    }

    #[inline(always)]
    fn count_bits(&mut self, y: i32) {
        let row = &mut self.values[y as usize % self.rows * self.row_length..][..self.row_length];
        // No cell of a target looks at the margins.
        let words = MARGIN / 64..self.bits.len() - POSITIONS / 64 + 1;
        let mut total = T::default();
        for (word, row) in self.bits[words].iter().zip(row[MARGIN..].as_chunks_mut::<64>().0) {
            for (byte, eight) in word.to_le_bytes().into_iter().zip(row.as_chunks_mut::<8>().0) {
                for (prefix, below) in eight.iter_mut().zip(BITS_BELOW[usize::from(byte)]) {
                    *prefix = total.plus(below.into());
                }
                total = total.plus((byte.count_ones() as u8).into());
            }
        }
    }

    /// Adds `terms` to the counts of a tile's row, whose first cell is at `x` and `y`.
    #[inline(always)]
    fn add(&self, terms: &[Term], (x, y): (i32, i32), counts: &mut [T; POSITIONS]) {
        for term in terms {
            let row = (y + term.y) as u32 % self.rows as u32;
            let start =
                row as usize * self.row_length + MARGIN + (x + term.x) as usize - HALO as usize;
            let pairs = counts.iter_mut().zip(&self.values[start..][..POSITIONS]);
            if term.sign > 0 {
                pairs.for_each(|(count, &prefix)| *count = count.plus(prefix));
            } else {
                pairs.for_each(|(count, &prefix)| *count = count.minus(prefix));
            }
        }
    }
}

/// The positions whose count is one of `wanted`.
#[inline(always)]
fn among<S: Simd, T: Count>(simd: S, counts: &[T; POSITIONS], wanted: &Counts) -> PlainRow {
    let mut row = PlainRow::default();
    for wanted in wanted {
        for (word, counts) in row.iter_mut().zip(counts.as_chunks().0) {
            *word |= T::within(simd, counts, wanted);
        }
    }
    row
}

trait Count: Copy + Default + From<u8> {
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn within<S: Simd>(simd: S, counts: &[Self; 64], wanted: &RangeInclusive<u32>) -> u64;
}

macro_rules! count {
    ($number:ty, $vector:ident, $lanes:literal) => {
        impl Count for $number {
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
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
