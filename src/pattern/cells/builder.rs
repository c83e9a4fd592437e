//! Builds `Cells`, which are stored in reading order, from cells that arrive in any order.

use std::mem;

use super::{
    Cells, MAX_BYTES, MAX_COORDINATE, Strip, WordPosition, too_far_error, too_many_cells_error,
};
use crate::geometry::tile::{ReadingOrderRow, plane_mask_of_state};
use crate::{Error, Result};

/// What a word that is not yet in a strip counts towards `MAX_BYTES`, with its position.
const PACKED_BYTES_PER_UNSORTED_WORD: u64 = 16;

/// Collects cells in any order, and fastest in reading order.
#[derive(Default)]
pub struct CellsBuilder {
    /// The words that arrived in reading order.
    pub(super) cells_in_reading_order: Cells,
    /// The words that arrived out of order. `finish` sorts them, and merges them with the others.
    out_of_order_words: Vec<(WordPosition, u64)>,
    /// The builders of planes 1 and up. Bits that have no cell in plane 0 are dropped.
    state_bits: Vec<CellsBuilder>,
    /// The caller's limit on this builder's memory. The limit for any `Cells` applies too.
    max_bytes: Option<u64>,
}

impl CellsBuilder {
    /// Makes a builder that fails with `OutOfMemory` once its cells take more than `max_bytes`.
    pub fn with_memory_limit(max_bytes: Option<u64>) -> Self {
        Self { max_bytes, ..Self::default() }
    }

    /// The builder for one bit plane. Plane 0 is this builder itself.
    pub fn plane(&mut self, plane: usize) -> &mut Self {
        if self.state_bits.len() < plane {
            self.state_bits.resize_with(plane, Self::default);
        }
        match plane {
            0 => self,
            _ => &mut self.state_bits[plane - 1],
        }
    }

    /// Adds `cells`, moved by `dx` and `dy`. Where cells overlap, their state bits are ORed.
    pub fn add_moved(&mut self, cells: &Cells, dx: i64, dy: i64) -> Result<()> {
        // Two-state rows that lie below all the earlier ones are in order, so they are only copied.
        let last_row = self.cells_in_reading_order.last_position().map(|last| last.y);
        let first_row = cells.strips.first().map(|strip| strip.position.y);
        if (dx, dy) == (0, 0) && cells.planes() == 1 && first_row > last_row {
            self.cells_in_reading_order.strips.extend(&cells.strips);
            self.cells_in_reading_order.words.extend(&cells.words);
            return self.check_memory_of_all_planes();
        }
        (0..cells.planes()).try_for_each(|plane| {
            let builder = self.plane(plane);
            cells
                .plane_words(plane)
                .try_for_each(|(x, y, word)| builder.add_word(x + dx, y + dy, word))
        })
    }

    /// Adds `length` cells in `state`, from `x` eastwards.
    pub fn add_run_in_state(&mut self, state: u8, x: i64, y: i64, length: i64) -> Result<()> {
        let mut planes = plane_mask_of_state(state);
        while planes != 0 {
            self.plane(planes.trailing_zeros() as usize).add_run(x, y, length)?;
            self.check_memory_of_all_planes()?;
            planes &= planes - 1;
        }
        Ok(())
    }

    /// Adds `length` cells in state 1, from `x` eastwards.
    pub fn add_run(&mut self, x: i64, y: i64, length: i64) -> Result<()> {
        let end = x.saturating_add(length);
        if x < -MAX_COORDINATE || end > MAX_COORDINATE {
            return Err(too_far_error());
        }
        if length as u64 / 8 >= MAX_BYTES {
            return Err(too_many_cells_error(length as u64 / 8));
        }
        (x..end)
            .step_by(64)
            .try_for_each(|x| self.add_word(x, y, u64::MAX >> (64 - (end - x).min(64))))
    }

    /// Adds the live cells of `word`, whose bit 0 is at `x`.
    #[inline]
    pub fn add_word(&mut self, x: i64, y: i64, word: u64) -> Result<()> {
        let shifted = u128::from(word) << (x & 63);
        self.add_aligned_word(x >> 6, y, shifted as u64)?;
        self.add_aligned_word((x >> 6) + 1, y, (shifted >> 64) as u64)
    }

    /// Adds a row of a tile, whose first bit is at `x`. Tiles are never near `MAX_COORDINATE`.
    pub fn add_tile_row(&mut self, x: i64, y: i64, [a, b, c, d]: ReadingOrderRow) -> Result<()> {
        let joined = |low: u64, high: u64| {
            ((u128::from(high) << 64 | u128::from(low)) << (x & 63) >> 64) as u64
        };
        let aligned = [joined(0, a), joined(a, b), joined(b, c), joined(c, d), joined(d, 0)];
        for (column, word) in (x >> 6..).zip(aligned) {
            if word != 0 {
                self.insert_word(WordPosition { y, column }, word);
            }
        }
        self.check_memory_limit(0)
    }

    #[inline]
    fn add_aligned_word(&mut self, column: i64, y: i64, word: u64) -> Result<()> {
        if word == 0 {
            return Ok(());
        }
        if !(-MAX_COORDINATE / 64..MAX_COORDINATE / 64).contains(&column)
            || !(-MAX_COORDINATE..MAX_COORDINATE).contains(&y)
        {
            return Err(too_far_error());
        }
        self.add_word_at_position(WordPosition { y, column }, word)
    }

    fn add_word_at_position(&mut self, position: WordPosition, word: u64) -> Result<()> {
        self.insert_word(position, word);
        self.check_memory_limit(0)
    }

    #[inline(always)]
    fn insert_word(&mut self, position: WordPosition, word: u64) {
        let cells = &mut self.cells_in_reading_order;
        let last = cells.last_position();
        match (cells.strips.last_mut(), cells.words.last_mut()) {
            (_, Some(last_word)) if last == Some(position) => *last_word |= word,
            _ if last > Some(position) => self.out_of_order_words.push((position, word)),
            (Some(strip), _)
                if last == Some(WordPosition { column: position.column - 1, ..position }) =>
            {
                strip.length += 1;
                cells.words.push(word);
            }
            _ => {
                cells.strips.push(Strip { position, length: 1 });
                cells.words.push(word);
            }
        }
    }

    /// Fails if the cells are too large, with `more_planes` of the same size as their own.
    #[inline]
    fn check_memory_limit(&self, more_planes: u64) -> Result<()> {
        let (cells, unsorted) =
            (&self.cells_in_reading_order, self.out_of_order_words.len() as u64);
        let rest = |bytes_per_unsorted_word: u64| {
            unsorted * bytes_per_unsorted_word * (1 + more_planes)
                + size_of_val(&*cells.words) as u64 * more_planes
        };
        let needed = cells.bytes() + rest(size_of::<(WordPosition, u64)>() as u64);
        let packed = cells.packed_bytes() + rest(PACKED_BYTES_PER_UNSORTED_WORD);
        match self.max_bytes {
            limit @ Some(max) if needed > max => Err(Error::OutOfMemory { needed, limit }),
            _ if packed >= MAX_BYTES => Err(too_many_cells_error(packed)),
            _ => Ok(()),
        }
    }

    fn check_memory_of_all_planes(&self) -> Result<()> {
        self.check_memory_limit(self.state_bits.len() as u64)
    }

    pub fn finish(mut self) -> Result<Cells> {
        self.check_memory_of_all_planes()?;
        let planes = mem::take(&mut self.state_bits);
        let mut cells = self.into_sorted_cells()?;
        for plane in planes {
            let plane = plane.into_sorted_cells()?;
            let mut bits = plane.words().peekable();
            let bits_of = |(x, y, word): (i64, i64, u64)| {
                while bits.next_if(|it| (it.1, it.0) < (y, x)).is_some() {}
                bits.next_if(|it| (it.1, it.0) == (y, x)).map_or(0, |it| it.2 & word)
            };
            let aligned = cells.words().map(bits_of).collect();
            cells.state_bits.push(aligned);
        }
        while cells.state_bits.pop_if(|bits| bits.iter().all(|&word| word == 0)).is_some() {}
        Ok(cells)
    }

    fn into_sorted_cells(mut self) -> Result<Cells> {
        let mut unsorted = mem::take(&mut self.out_of_order_words);
        if unsorted.is_empty() {
            return Ok(self.cells_in_reading_order);
        }
        unsorted.sort_unstable_by_key(|&(position, _)| position);
        let mut unsorted = unsorted.into_iter().peekable();
        let mut merged = Self::default();
        // Every out-of-order word comes before the last in-order one, so none is left at the end.
        for (x, y, word) in self.cells_in_reading_order.words() {
            let position = WordPosition { y, column: x / 64 };
            while let Some((position, word)) = unsorted.next_if(|&(other, _)| other <= position) {
                merged.add_word_at_position(position, word)?;
            }
            merged.add_word_at_position(position, word)?;
        }
        Ok(merged.cells_in_reading_order)
    }
}
