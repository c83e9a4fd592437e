//! Runs Identify and the census in the background, each on its own copy of the board.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::document::Document;
use super::messages::Event;
use crate::platform::threads::Task;
use crate::{Board, Census, Identity, Result, census, identify};

/// The analyses in progress. Starting an analysis cancels an earlier one of the same kind only.
#[derive(Default)]
pub struct Analyses {
    identification: Option<Task<Result<Identity>>>,
    census: Option<Task<Result<Census>>>,
    /// How many generations the census has run.
    progress: Arc<AtomicU64>,
}

impl Analyses {
    pub fn identify(&mut self, document: &Document) {
        self.identification = None;
        let has_selection = document.selection().is_ok();
        let board =
            if has_selection { document.selection_alone() } else { document.board.try_clone() };
        let has_run = document.board.generation() > 0;
        self.identification = Some(Task::start(move |control| {
            let board = board?;
            let first = board.generation();
            let mut identity = identify::identify(board, Identity::DEFAULT_LIMIT, control)?;
            // If the pattern behaved so from the first generation that was examined, it may have
            // begun to at any earlier one.
            identity.onset.take_if(|&mut onset| has_run && onset == first);
            Ok(identity)
        }));
    }

    pub fn count(&mut self, board: &Board, limit: u64) {
        (self.census, self.progress) = Default::default();
        let (board, progress) = (board.try_clone(), self.progress.clone());
        self.census = Some(Task::start(move |control| {
            census::run_and_count(
                &mut board?,
                limit,
                control.with_progress(&|done| progress.store(done, Relaxed)),
            )
        }));
    }

    pub fn is_busy(&self) -> bool {
        self.identification.is_some() || self.census.is_some()
    }

    /// Returns an event for each analysis that has finished, and one for the progress of a running
    /// census.
    pub fn take_events(&mut self) -> Vec<Event> {
        let identity = Task::take_result_if_finished(&mut self.identification)
            .map(|it| Event::Identified(it.map(Box::new)));
        let census = Task::take_result_if_finished(&mut self.census).map(Event::Counted);
        let progress = self.census.as_ref().map(|_| Event::Counting(self.progress.load(Relaxed)));
        [identity, census, progress].into_iter().flatten().collect()
    }
}
