//! Tells the window how the board looks, as often as that can be afforded.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::document::Document;
use super::{Event, Mailbox, Status};
use crate::backend::gpu::{Gpu, adapter};
use crate::render::view::{Picture, Sight};
use crate::{Board, Engine, Error, Rect, Result};

const FRAME: Duration = Duration::from_millis(14);
/// While running, a picture or a count waits this many times as long as the last one took...
const PATIENCE: u32 = 3;
/// ...but a count no longer than this, to keep the title current.
const STALEST_COUNT: Duration = Duration::from_millis(250);
const RATE_WINDOW: Duration = Duration::from_millis(600);
const MOST_GRAPH_POINTS: usize = 600;

/// What the worker is doing, beyond what the document says.
#[derive(Clone, Copy)]
pub struct Doing {
    pub is_running: bool,
    pub target: Option<u64>,
    pub commands_done: u64,
}

pub struct Reporter {
    mailbox: Arc<Mutex<Mailbox>>,
    wake: Box<dyn Fn() + Send>,
    pub events: Vec<Event>,
    pub sight: Option<Sight>,
    gpu: Arc<Gpu>,
    picture: Option<Picture>,
    count: (u64, u64, Option<Rect>),
    populations: Vec<(u64, u64)>,
    /// When each may next be renewed, and whether the cells have changed since the last.
    picture_due: (Instant, bool),
    count_due: (Instant, bool),
    /// The time, generation and cell updates at the start of the window that rates are taken over.
    rate_start: Option<(Instant, u64, u128)>,
    rates: (f64, f64),
}

impl Reporter {
    pub fn new(
        engine: &Engine,
        mailbox: Arc<Mutex<Mailbox>>,
        wake: Box<dyn Fn() + Send>,
    ) -> Result<Self> {
        let gpu = engine.gpu_setup().ok_or_else(adapter::none_found)?.gpu.clone();
        let (events, sight, picture, count, populations, rate_start, rates) = Default::default();
        let due = (Instant::now(), true);
        Ok(Self {
            mailbox,
            wake,
            events,
            sight,
            gpu,
            picture,
            count,
            populations,
            picture_due: due,
            count_due: due,
            rate_start,
            rates,
        })
    }

    pub fn note_step(&mut self) {
        (self.picture_due.1, self.count_due.1) = (true, true);
    }

    /// Edits show at once.
    pub fn note_edit(&mut self) {
        self.picture_due = (Instant::now(), true);
        self.count_due.1 = true;
    }

    /// A short replay should not flash past on screen.
    pub fn note_rewind(&mut self) {
        let later = (Instant::now() + STALEST_COUNT, true);
        (self.picture_due, self.count_due) = (later, later);
    }

    pub fn note_new_board(&mut self) {
        (self.picture, self.sight, self.rate_start) = (None, None, None);
        self.populations.clear();
        self.count_due = (Instant::now(), true);
    }

    /// When there will be something to report.
    pub fn next_due(&self) -> Option<Instant> {
        let picture = (self.picture_due.0, self.needs_picture());
        [picture, self.count_due]
            .into_iter()
            .filter_map(|(time, is_needed)| is_needed.then_some(time))
            .min()
    }

    /// Renews what is due, and reports if that or `has_news` gives cause to.
    pub fn report(&mut self, document: &Document, doing: Doing, has_news: bool) -> Result<()> {
        let is_busy = doing.is_running || doing.target.is_some();
        let is_due = |time| !is_busy || time <= Instant::now();
        let counts = self.count_due.1 && is_due(self.count_due.0);
        let draws = self.needs_picture() && is_due(self.picture_due.0);
        if counts || draws {
            // Steps still in flight are not part of what a report costs.
            document.board.finish()?;
        }
        let counted = if counts { self.count(&document.board) } else { Ok(()) };
        let drawn = if draws { self.draw(&document.board, is_busy) } else { Ok(()) };
        if counts || draws || has_news || !self.events.is_empty() {
            self.measure_rates(&document.board, is_busy);
            self.publish(document, doing);
        }
        counted.and(drawn)
    }

    /// Gives up on renewing anything until the next change, and says why.
    pub fn report_failure(&mut self, error: &Error, document: &Document, doing: Doing) {
        (self.picture_due.1, self.count_due.1, self.sight) = (false, false, None);
        self.events.push(Event::Failed(error.to_string()));
        self.publish(document, doing);
    }

    fn needs_picture(&self) -> bool {
        let is_covered = |sight| self.picture.as_ref().is_some_and(|picture| picture.covers(sight));
        self.sight.is_some_and(|sight| self.picture_due.1 || !is_covered(sight))
    }

    fn draw(&mut self, board: &Board, is_busy: bool) -> Result<()> {
        let started = Instant::now();
        // The window may still be looking at the board that this one replaced.
        self.sight = self.sight.and_then(|sight| {
            Some(Sight { area: sight.area.intersection(board.size().rect())?, ..sight })
        });
        let margin =
            if is_busy { Picture::MARGIN_WHEN_RUNNING } else { Picture::MARGIN_WHEN_STILL };
        self.picture =
            self.sight.map(|sight| Picture::draw(&self.gpu, board, sight, margin)).transpose()?;
        self.picture_due = (started + (started.elapsed() * PATIENCE).max(FRAME), false);
        Ok(())
    }

    fn count(&mut self, board: &Board) -> Result<()> {
        let (started, generation) = (Instant::now(), board.generation());
        let (population, bounds) = board.census()?;
        self.count = (generation, population, bounds);
        self.count_due = (
            Instant::now() + (started.elapsed() * 2 * PATIENCE).clamp(FRAME, STALEST_COUNT),
            false,
        );

        self.populations.retain(|&(earlier, _)| earlier < generation);
        self.populations.push((generation, population));
        self.populations.drain(..self.populations.len().saturating_sub(MOST_GRAPH_POINTS));
        Ok(())
    }

    fn measure_rates(&mut self, board: &Board, is_busy: bool) {
        let now = (Instant::now(), board.generation(), board.cell_updates());
        let Some((time, generation, cell_updates)) =
            self.rate_start.filter(|start| is_busy && start.1 <= now.1)
        else {
            (self.rate_start, self.rates) = (is_busy.then_some(now), (0.0, 0.0));
            return;
        };
        let seconds = (now.0 - time).as_secs_f64();
        if now.1 > generation && now.0 - time >= RATE_WINDOW {
            self.rates = (
                (now.1 - generation) as f64 / seconds,
                now.2.saturating_sub(cell_updates) as f64 / seconds,
            );
            self.rate_start = Some(now);
        }
    }

    fn publish(&mut self, document: &Document, doing: Doing) {
        let (board, (generation, population, bounds)) = (&document.board, self.count);
        let status = Status {
            name: document.name.clone(),
            file: document.file.clone(),
            size: board.size(),
            edge: board.edge(),
            rule: board.rule(),
            generation,
            population,
            bounds,
            populations: self.populations.clone(),
            picture: self.picture.clone(),
            is_running: doing.is_running || doing.target.is_some(),
            target: doing.target,
            generations_per_second: self.rates.0,
            cell_updates_per_second: self.rates.1,
            periodicity: document.detector.periodicity,
            can_undo: !document.history.undo.is_empty(),
            can_redo: !document.history.redo.is_empty(),
            can_undo_everything: document.can_undo_everything(),
            has_unsaved_edits: document.has_unsaved_edits,
            commands_done: doing.commands_done,
        };
        let mut mailbox = self.mailbox.lock().unwrap_or_else(PoisonError::into_inner);
        mailbox.status = Some(status);
        mailbox.events.append(&mut self.events);
        drop(mailbox);
        (self.wake)();
    }
}
