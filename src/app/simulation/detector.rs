//! Watches the running board for a cycle, and works out its period on the side.

use std::sync::Arc;

use super::task::Task;
use crate::board::Saved;
use crate::period::{Watch, confirm};
use crate::{Board, Cycle, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Periodicity {
    #[default]
    Unknown,
    /// A hash has come again. It stays at this if there is no room to work out the period.
    Suspected,
    Found(Cycle),
}

#[derive(Default)]
pub struct Detector {
    pub periodicity: Periodicity,
    watch: Option<Watch>,
    confirmation: Option<Task<Result<Option<Cycle>>>>,
}

impl Detector {
    /// Advances by a batch of at most `most`, and says whether the board was just seen to repeat.
    /// `start` is an earlier state of the same unbroken run.
    pub fn advance(
        &mut self,
        board: &mut Board,
        most: u64,
        start: Option<&Arc<Saved>>,
    ) -> Result<bool> {
        if self.periodicity != Periodicity::Unknown {
            return board.advance_briefly(most).map(|_| false);
        }
        let watch = match &mut self.watch {
            Some(watch) => watch,
            none => none.insert(Watch::new(board)?),
        };
        let Some(distance) = watch.advance(board, most)? else { return Ok(false) };
        self.periodicity = Periodicity::Suspected;
        if let (Some(start), Ok(mut copy)) = (start.cloned(), board.try_clone()) {
            self.confirmation =
                Some(Task::start(move |stop| confirm(&mut copy, distance, &start, stop)));
        }
        Ok(true)
    }

    pub fn is_busy(&self) -> bool {
        self.confirmation.is_some()
    }

    /// Returns whether there is news.
    pub fn poll(&mut self) -> bool {
        let Some(Ok(cycle)) = Task::collect(&mut self.confirmation) else { return false };
        self.periodicity = cycle.map_or(Periodicity::Unknown, Periodicity::Found);
        true
    }
}
