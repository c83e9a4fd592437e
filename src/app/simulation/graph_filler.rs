//! Fills the gaps in the population graph.
//!
//! The window counts the population only at the generations that it shows, so a jump leaves a gap.
//! While the graph is open and the board is paused, another thread replays a copy of each run that
//! has a gap, and counts it at even intervals.

use super::document::Document;
use crate::board::Saved;
use crate::platform::control::Control;
use crate::platform::threads::Task;
use crate::render::populations::{MAX_POINTS, Populations};
use crate::run::Runner;
use crate::{Board, Engine, Result};

#[derive(Default)]
pub struct GraphFiller {
    /// The result is a step of the record, and the populations of its run.
    task: Option<Task<(usize, Result<Populations>)>>,
    /// The steps whose runs could not be replayed, as when memory was short.
    failed_steps: Vec<usize>,
}

impl GraphFiller {
    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    /// Starts, stops or collects the replay of a run. Returns whether the graph has new points.
    pub fn update(&mut self, document: &mut Document, is_wanted: bool) -> bool {
        let finished = Task::take_result_if_finished(&mut self.task);
        let has_finished = finished.is_some();
        match finished {
            Some((step, Ok(it))) => document.history.timeline_of(step).populations.fill_in(it),
            Some((step, Err(_))) => self.failed_steps.push(step),
            None => {}
        }
        if !is_wanted {
            self.task = None;
        } else if self.task.is_none() {
            self.task = self.replay_a_gap(document);
        }
        has_finished
    }

    fn replay_a_gap(&self, document: &mut Document) -> Option<Task<(usize, Result<Populations>)>> {
        let (place, engine) = (document.place(), document.board.engine().clone());
        let history = &mut document.history;
        let range = history.range(place)?;
        let span = range.end() - range.start();
        let (end, start) = history.record.runs(place).into_iter().find_map(|end| {
            let first = history.record[end.step].first;
            let timeline = history.timeline_of(end.step);
            let has_gap = timeline.populations.has_gap(first, end.generation, span);
            let start = timeline.latest_up_to(first).filter(|_| has_gap)?;
            (!self.failed_steps.contains(&end.step)).then(|| (end, start.clone()))
        })?;
        let spacing = span.div_ceil(MAX_POINTS as u64 - 2);
        Some(Task::start(move |control| {
            (end.step, count_run(&start, end.generation, spacing, &engine, control))
        }))
    }
}

fn count_run(
    start: &Saved,
    end: u64,
    spacing: u64,
    engine: &Engine,
    control: Control,
) -> Result<Populations> {
    let mut board = start.with_board(engine, Board::try_clone)?;
    let mut points = vec![(board.generation(), board.stored_population()?)];
    while board.generation() < end {
        let next = board.generation().saturating_add(spacing).min(end);
        Runner::new(&mut board, control).run_to(next)?;
        points.push((next, board.stored_population()?));
    }
    Ok(Populations(points))
}
