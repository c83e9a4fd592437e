//! One run of the board between two edits.
//!
//! Life cannot run backwards. To return to an earlier generation, the document restores a copy of
//! the board and runs on from there. A timeline saves such copies as the board runs, and thins them
//! out when there are too many.

use std::sync::Arc;

use crate::board::Saved;
use crate::platform::clock::{Duration, Instant};
use crate::render::populations::Populations;
use crate::{Board, Result};

/// The board is stepped for at least this long between one copy and the next.
const MIN_WORK_BETWEEN_COPIES: Duration = Duration::from_millis(50);
/// The board is also stepped for at least this many times as long as the last copy took to make.
const MIN_WORK_TO_COPY_RATIO: u32 = 16;
const MAX_COPIES: usize = 128;
const MAX_BYTES_OF_COPIES: u64 = 2 << 30;

#[derive(Default)]
pub struct Timeline {
    pub populations: Populations,
    /// Copies of the board, in order of generation.
    copies: Vec<Arc<Saved>>,
    has_started: bool,
    work_since_copy: Duration,
    time_to_copy: Duration,
}

impl Timeline {
    /// Notes that `board` is at the first generation of the run, and is about to be stepped. This
    /// makes a copy only the first time, since a copy that was freed to make room must stay free.
    pub fn start(&mut self, board: &Board) -> Result<()> {
        if std::mem::replace(&mut self.has_started, true) {
            return Ok(());
        }
        self.populations.add(board.generation(), board.stored_population()?);
        self.keep_copy(board)
    }

    /// Frees the copies of a run that the board has left. They are made again if it comes back.
    pub fn leave(&mut self) {
        (self.copies, self.has_started) = Default::default();
    }

    pub fn latest_up_to(&self, generation: u64) -> Option<&Arc<Saved>> {
        self.copies.iter().take_while(|saved| saved.generation() <= generation).last()
    }

    pub fn has_copies(&self) -> bool {
        !self.copies.is_empty()
    }

    pub fn bytes(&self) -> u64 {
        self.copies.iter().map(|copy| copy.memory()).sum()
    }

    /// Notes that stepping the board has just taken `work`, and keeps a copy if one is due.
    pub fn note_step(&mut self, board: &Board, work: Duration) -> Result<()> {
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
        if self.copies.iter().any(|saved| saved.generation() == now) {
            return Ok(());
        }
        let needed = board.memory_of_copy();
        while self.copies.len() > 1 && !self.has_room(board, needed) {
            self.copies.remove(self.least_useful(now));
        }
        if (self.copies.is_empty() || self.has_room(board, needed))
            && let Some(copy) = Saved::copy_if_room(board)?
        {
            self.copies
                .insert(self.copies.partition_point(|it| it.generation() < now), copy.into());
        }
        self.time_to_copy = started.elapsed();
        Ok(())
    }

    /// Frees the copies, and returns whether there were any.
    pub fn forget_copies(&mut self) -> bool {
        !std::mem::take(&mut self.copies).is_empty()
    }

    /// Whether another copy of `needed` bytes is allowed. All the copies together may take a third
    /// of the memory that the engine would have spare without them.
    fn has_room(&self, board: &Board, needed: u64) -> bool {
        let held = self.bytes();
        let share = board.engine().spare_memory().saturating_add(held) / 3;
        self.copies.len() < MAX_COPIES && held + needed <= share.min(MAX_BYTES_OF_COPIES)
    }

    /// The index of the copy to drop: the copy whose loss leaves the smallest gap, relative to its
    /// distance from generation `now`. So the copies stay closest together near `now`.
    /// The first copy is never dropped.
    fn least_useful(&self, now: u64) -> usize {
        let mut marks = Vec::from_iter(self.copies.iter().map(|copy| copy.generation()));
        let last = marks.last().map_or(now, |&last| last.max(now));
        marks.push(last);
        let nearby = (last - marks[0]) as f64 / 16.0 + 1.0;
        let worth = |i: usize| {
            (marks[i + 1] - marks[i - 1]) as f64 / (marks[i].abs_diff(now) as f64 + nearby)
        };
        (1..self.copies.len()).min_by(|&a, &b| worth(a).total_cmp(&worth(b))).unwrap_or(0)
    }
}
