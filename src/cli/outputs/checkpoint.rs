//! Decides when to save the file of `--checkpoint`.

use anyhow::Result;

use super::board_file::BoardFile;
use crate::Board;
use crate::pattern::Header;
use crate::platform::clock::{Duration, Instant};

const DEFAULT_INTERVAL: Duration = Duration::from_secs(60);
/// Between checkpoints, the board runs at least this many times as long as the last save took.
const MIN_RUN_TO_SAVE_RATIO: u32 = 10;

pub struct Checkpoint<'a> {
    file: BoardFile<'a>,
    /// The generations between checkpoints, from `--every`. If it is `None`, they are saved by the
    /// clock.
    generations_between_saves: Option<u64>,
    last_saved_generation: u64,
    next_save_time: Instant,
}

impl<'a> Checkpoint<'a> {
    pub fn new(file: BoardFile<'a>, generations_between_saves: Option<u64>, board: &Board) -> Self {
        let next_save_time = Instant::now() + DEFAULT_INTERVAL;
        Self {
            file,
            generations_between_saves,
            last_saved_generation: board.generation(),
            next_save_time,
        }
    }

    pub fn is_due(&self, board: &Board) -> bool {
        let is_time = match self.generations_between_saves {
            Some(every) => board.generation().is_multiple_of(every),
            None => Instant::now() >= self.next_save_time,
        };
        is_time && board.generation() > self.last_saved_generation
    }

    pub fn save(&mut self, board: &Board, header: &Header) -> Result<()> {
        let started = Instant::now();
        let result = self.file.save(board, header);
        self.last_saved_generation = board.generation();
        self.next_save_time =
            Instant::now() + DEFAULT_INTERVAL.max(started.elapsed() * MIN_RUN_TO_SAVE_RATIO);
        result
    }
}
