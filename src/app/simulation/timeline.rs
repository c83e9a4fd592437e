//! One run of the board between two edits.
//!
//! Life cannot run backwards. To return to an earlier generation, the document restores a copy of
//! the board and runs on from there. A timeline saves such copies as the board runs, and thins them
//! out when there are too many.

use std::sync::Arc;

use super::populations::Populations;
use crate::board::Saved;
use crate::platform::clock::{Duration, Instant};
use crate::{Board, Result};

/// The board is stepped for at least this long between one copy and the next.
const MIN_WORK_BETWEEN_COPIES: Duration = Duration::from_millis(50);
/// The board is also stepped for at least this many times as long as the last copy took to make.
const MIN_WORK_TO_COPY_RATIO: u32 = 16;
const MAX_COPIES: usize = 128;
const MAX_BYTES_OF_COPIES: u64 = 2 << 30;

#[derive(Default)]
pub struct Timeline {
    /// The board at the first generation, or `None` if there was no memory to keep it.
    pub start: Option<Arc<Saved>>,
    pub first: u64,
    /// The furthest generation that has been reached.
    pub last: u64,
    pub populations: Populations,
    /// Later copies of the board, in order of generation.
    copies: Vec<Saved>,
    work_since_copy: Duration,
    time_to_copy: Duration,
}

impl Timeline {
    pub fn new(generation: u64, start: Option<Arc<Saved>>) -> Self {
        Self { start, first: generation, last: generation, ..Self::default() }
    }

    /// The generation of the oldest saved state, which is as far back as the board can go in this
    /// run.
    pub fn earliest(&self) -> Option<u64> {
        self.saved_states().next().map(Saved::generation)
    }

    pub fn latest_up_to(&self, generation: u64) -> Option<&Saved> {
        self.saved_states().take_while(|saved| saved.generation() <= generation).last()
    }

    /// Notes that stepping the board has just taken `work`, and keeps a copy if one is due.
    pub fn note_step(&mut self, board: &Board, work: Duration) -> Result<()> {
        self.last = self.last.max(board.generation());
        self.work_since_copy += work;
        if self.work_since_copy
            < MIN_WORK_BETWEEN_COPIES.max(self.time_to_copy * MIN_WORK_TO_COPY_RATIO)
        {
            Ok(())
        } else {
            self.keep_copy(board)
        }
    }

    pub fn keep_copy(&mut self, board: &Board) -> Result<()> {
        let (started, now) = (Instant::now(), board.generation());
        self.work_since_copy = Duration::ZERO;
        if self.saved_states().any(|saved| saved.generation() == now) {
            return Ok(());
        }
        let needed = board.memory_of_copy();
        while !self.copies.is_empty() && !self.has_room(board, needed) {
            self.copies.remove(self.least_useful(now));
        }
        if self.has_room(board, needed)
            && let Some(copy) = Saved::copy_if_room(board)?
        {
            self.copies.insert(self.copies.partition_point(|it| it.generation() < now), copy);
        }
        self.time_to_copy = started.elapsed();
        Ok(())
    }

    /// Frees the copies, and returns whether there were any.
    pub fn forget_copies(&mut self) -> bool {
        !std::mem::take(&mut self.copies).is_empty()
    }

    fn saved_states(&self) -> impl Iterator<Item = &Saved> {
        self.start.as_deref().into_iter().chain(&self.copies)
    }

    /// Whether another copy of `needed` bytes is allowed. All the copies together may take a third
    /// of the memory that the engine would have spare without them.
    fn has_room(&self, board: &Board, needed: u64) -> bool {
        let held: u64 = self.copies.iter().map(Saved::memory).sum();
        let share = board.engine().spare_memory().saturating_add(held) / 3;
        self.copies.len() < MAX_COPIES && held + needed <= share.min(MAX_BYTES_OF_COPIES)
    }

    /// The index of the copy to drop: the copy whose loss leaves the smallest gap, relative to its
    /// distance from generation `now`. So the copies stay closest together near `now`.
    fn least_useful(&self, now: u64) -> usize {
        let generations = self.copies.iter().map(Saved::generation);
        let marks = Vec::from_iter([self.first].into_iter().chain(generations).chain([self.last]));
        let nearby = (self.last - self.first) as f64 / 16.0 + 1.0;
        let worth = |i: usize| {
            (marks[i + 2] - marks[i]) as f64 / (marks[i + 1].abs_diff(now) as f64 + nearby)
        };
        (0..self.copies.len()).min_by(|&a, &b| worth(a).total_cmp(&worth(b))).unwrap_or(0)
    }
}
