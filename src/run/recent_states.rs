//! Keeps copies of a running board from the last part of its run.

use std::collections::VecDeque;

use crate::board::Saved;
use crate::{Board, Result};

const MAX_STATES: usize = 4;
/// The states are an eighth of the run so far apart, but at least this many generations.
const MIN_GENERATIONS_BETWEEN_STATES: u64 = 240;
/// States are kept only while the engine's spare memory would hold this many copies of the board.
const MIN_SPARE_COPIES: u64 = 64;

pub struct RecentStates {
    first_generation: u64,
    /// The next state is kept when the run has lasted this many generations.
    next_age: u64,
    /// The oldest is first.
    states: VecDeque<Saved>,
}

impl RecentStates {
    pub fn starting_at(first_generation: u64) -> Self {
        Self { first_generation, next_age: MIN_GENERATIONS_BETWEEN_STATES, states: VecDeque::new() }
    }

    pub fn add_if_due(&mut self, board: &Board) -> Result<()> {
        let (age, engine) = (board.generation() - self.first_generation, board.engine());
        if age < self.next_age {
            return Ok(());
        }
        self.next_age = age.saturating_add(MIN_GENERATIONS_BETWEEN_STATES.max(age / 8));
        if self.states.len() == MAX_STATES {
            self.states.pop_front();
        }
        if engine.table_entry.has_tiles
            && board.memory_of_copy() <= engine.spare_memory() / MIN_SPARE_COPIES
        {
            self.states.extend(Saved::copy_if_room(board)?);
        } else {
            self.states.clear();
        }
        Ok(())
    }

    /// The latest state that is at least `generations` behind `board`.
    pub fn older_than(&self, board: &Board, generations: u64) -> Option<&Saved> {
        self.states.iter().rfind(|state| board.generation() - state.generation() >= generations)
    }
}
