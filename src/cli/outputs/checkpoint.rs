//! When the file of `--checkpoint` is saved.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::board_file::BoardFile;
use crate::{Board, Notes};

const USUAL_INTERVAL: Duration = Duration::from_secs(60);

pub struct Checkpoint<'a> {
    pub file: BoardFile<'a>,
    every: Option<u64>,
    last_generation: u64,
    last_time: Instant,
}

impl<'a> Checkpoint<'a> {
    pub fn new(file: BoardFile<'a>, every: Option<u64>, board: &Board) -> Self {
        Self { file, every, last_generation: board.generation(), last_time: Instant::now() }
    }

    pub fn is_due(&self, board: &Board) -> bool {
        let is_time = match self.every {
            Some(every) => board.generation().is_multiple_of(every),
            None => self.last_time.elapsed() >= USUAL_INTERVAL,
        };
        is_time && board.generation() > self.last_generation
    }

    pub fn save(&mut self, board: &Board, notes: &Notes) -> Result<()> {
        let result = self.file.save(board, notes);
        (self.last_generation, self.last_time) = (board.generation(), Instant::now());
        result
    }
}
