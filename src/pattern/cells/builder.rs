//! Puts cells in order.

use std::mem;

use super::{Cells, FARTHEST, MOST_BYTES, Strip, WordPosition, too_far, too_many};
use crate::Result;

/// Collects cells in any order, and fastest in reading order.
#[derive(Default)]
pub struct CellsBuilder {
    in_order: Cells,
    strays: Vec<(WordPosition, u64)>,
}

impl From<Cells> for CellsBuilder {
    fn from(in_order: Cells) -> Self {
        Self { in_order, strays: Vec::new() }
    }
}

impl CellsBuilder {
    pub fn add_run(&mut self, x: i64, y: i64, length: i64) -> Result<()> {
        let end = x.saturating_add(length);
        if x < -FARTHEST || end > FARTHEST {
            return Err(too_far());
        }
        (x..end)
            .step_by(64)
            .try_for_each(|x| self.add_word(x, y, u64::MAX >> (64 - (end - x).min(64))))
    }

    /// Adds 64 cells, of which bit 0 is at `x`.
    #[inline]
    pub fn add_word(&mut self, x: i64, y: i64, word: u64) -> Result<()> {
        let shifted = u128::from(word) << (x & 63);
        self.add_aligned(x >> 6, y, shifted as u64)?;
        self.add_aligned((x >> 6) + 1, y, (shifted >> 64) as u64)
    }

    #[inline]
    fn add_aligned(&mut self, column: i64, y: i64, word: u64) -> Result<()> {
        if word == 0 {
            return Ok(());
        }
        if !(-FARTHEST / 64..FARTHEST / 64).contains(&column) || !(-FARTHEST..FARTHEST).contains(&y)
        {
            return Err(too_far());
        }
        self.add(WordPosition { y: y as i32, column: column as i32 }, word)
    }

    fn add(&mut self, position: WordPosition, word: u64) -> Result<()> {
        let cells = &mut self.in_order;
        let last = cells.last_position();
        match (cells.strips.last_mut(), cells.words.last_mut()) {
            (_, Some(last_word)) if last == Some(position) => *last_word |= word,
            _ if last > Some(position) => self.strays.push((position, word)),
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
        if self.in_order.bytes() + size_of_val(&*self.strays) as u64 >= MOST_BYTES {
            return Err(too_many(MOST_BYTES));
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Cells> {
        let mut strays = mem::take(&mut self.strays);
        if strays.is_empty() {
            return Ok(self.in_order);
        }
        strays.sort_unstable_by_key(|&(position, _)| position);
        let mut strays = strays.into_iter().peekable();
        let mut merged = Self::default();
        // Every stray comes before the last word that was in order.
        for (x, y, word) in self.in_order.words() {
            let position = WordPosition { y: y as i32, column: (x / 64) as i32 };
            while let Some((position, word)) = strays.next_if(|&(stray, _)| stray <= position) {
                merged.add(position, word)?;
            }
            merged.add(position, word)?;
        }
        Ok(merged.in_order)
    }
}
