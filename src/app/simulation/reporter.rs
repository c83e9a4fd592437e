//! Publishes the simulation's status to the window.
//!
//! Counting the population and drawing the density map both take time from a running board. So each
//! is timed, and the more it costs, the less often it is done. A paused board is reported at once.

use std::sync::Arc;

use parking_lot::Mutex;

use super::document::Document;
use super::messages::{Event, Mailbox, Status, ViewRequest};
use crate::app::aiming;
use crate::backend::gpu::Gpu;
use crate::platform::clock::{Duration, Instant};
use crate::render::populations::Populations;
use crate::render::view::{DensityMap, DensityPainter, VisibleRegion};
use crate::{Board, Cells, Error, Rect, Result};

/// A little under one frame at 60 Hz.
const MIN_REFRESH_INTERVAL: Duration = Duration::from_millis(14);
/// While the board runs, the interval between density maps is this many times what the last map
/// took to draw. The interval between counts uses twice this factor.
const WAIT_FACTOR: u32 = 3;
/// The longest wait between counts of the population, which keeps the title current.
const MAX_COUNT_INTERVAL: Duration = Duration::from_millis(250);
/// The speeds in the status line are averaged over at least this long.
const RATE_WINDOW: Duration = Duration::from_millis(600);

/// What the worker is doing, for the parts of the status that do not come from the document.
#[derive(Clone, Copy, Default)]
pub struct RunState {
    pub is_running: bool,
    pub is_filming: bool,
    pub target: Option<u64>,
    pub commands_done: u64,
}

impl RunState {
    /// Whether the board is running, jumping or replaying.
    pub fn is_busy(&self, document: &Document) -> bool {
        self.is_running || self.target.is_some() || document.is_replaying()
    }
}

/// The schedule of the density map, or of the population count: the earliest time for the next one,
/// and whether the cells have changed since the last one.
#[derive(Clone, Copy)]
struct Refresh {
    due: Instant,
    is_stale: bool,
}

pub struct Reporter {
    mailbox: Arc<Mutex<Mailbox>>,
    /// Asks the window to draw a frame.
    wake: Box<dyn Fn() + Send>,
    pub events: Vec<Event>,
    pub view: ViewRequest,
    /// The cell under the pointer when it was last read, and its state then.
    last_pointed_cell: Option<((i64, i64), u8)>,
    painter: DensityPainter,
    /// The generation, population and bounds when the cells were last counted.
    count: (u64, u128, Option<Rect>),
    /// The cells then, if the window wants them and they are few.
    cells: Option<Arc<Cells>>,
    map_refresh: Refresh,
    count_refresh: Refresh,
    /// If the board is part of the way through a step of many generations, when that step began.
    mid_step_since: Option<Instant>,
    /// The time, generation and total cell updates at the start of the present `RATE_WINDOW`.
    rate_start: Option<(Instant, u64, u128)>,
    /// Generations a second, and cell updates a second.
    rates: (f64, f64),
}

impl Reporter {
    pub fn new(gpu: Arc<Gpu>, mailbox: Arc<Mutex<Mailbox>>, wake: Box<dyn Fn() + Send>) -> Self {
        let due = Refresh { due: Instant::now(), is_stale: true };
        Self {
            mailbox,
            wake,
            events: Vec::new(),
            view: ViewRequest::default(),
            last_pointed_cell: None,
            painter: DensityPainter::new(gpu),
            count: (0, 0, None),
            cells: None,
            map_refresh: due,
            count_refresh: due,
            mid_step_since: None,
            rate_start: None,
            rates: (0.0, 0.0),
        }
    }

    pub fn set_view(&mut self, view: ViewRequest) {
        // A map of another zoom level shows little, so do not wait to replace it.
        if view.region.map(|it| it.level) != self.view.region.map(|it| it.level) {
            self.map_refresh.due = Instant::now();
        }
        self.count_refresh.is_stale |= view.wants_cells != self.view.wants_cells;
        (self.view, self.painter.wants_heat) = (view, view.wants_heat);
    }

    /// Notes that the board has advanced. The window is shown the middle of a long step only if the
    /// step takes longer than `MAX_COUNT_INTERVAL`.
    pub fn note_step(&mut self, is_mid_step: bool) {
        let since = self.mid_step_since.unwrap_or_else(Instant::now);
        self.mid_step_since = is_mid_step.then_some(since);
        (self.map_refresh.is_stale, self.count_refresh.is_stale) = (true, true);
    }

    /// Makes a density map due now, so that an edit shows at once.
    pub fn note_edit(&mut self) {
        self.map_refresh = Refresh { due: Instant::now(), is_stale: true };
        self.count_refresh.is_stale = true;
    }

    /// Delays the next density map and count. Going back restores an older copy and replays from
    /// there, and a short replay should not flash past on screen.
    pub fn note_rewind(&mut self) {
        let later = Refresh { due: Instant::now() + MAX_COUNT_INTERVAL, is_stale: true };
        (self.map_refresh, self.count_refresh) = (later, later);
    }

    pub fn note_new_board(&mut self) {
        (self.painter.density_map, self.rate_start, self.mid_step_since) = (None, None, None);
        self.map_refresh.is_stale = true;
        self.count_refresh = Refresh { due: Instant::now(), is_stale: true };
    }

    /// When the next density map or count is due, or `None` if both are up to date.
    pub fn next_due(&self) -> Option<Instant> {
        let map = Refresh { is_stale: self.needs_map(), ..self.map_refresh };
        [map, self.count_refresh].into_iter().filter(|it| it.is_stale).map(|it| it.due).min()
    }

    /// Updates the count and the density map if they are due. Publishes a new status if either was
    /// updated, if there are events, or if the caller says that something else `has_changed`.
    pub fn report(
        &mut self,
        document: &mut Document,
        run_state: RunState,
        has_changed: bool,
    ) -> Result<()> {
        let is_busy = run_state.is_busy(document);
        let is_held = self.mid_step_since.is_some_and(|since| since.elapsed() < MAX_COUNT_INTERVAL);
        let is_due = |time| !is_busy || !is_held && time <= Instant::now();
        let is_count_due = self.count_refresh.is_stale && is_due(self.count_refresh.due);
        let is_map_due = self.needs_map() && is_due(self.map_refresh.due);
        // A view that follows the pattern moves to the counted bounds, so the count and the map
        // must be of the same generation.
        let are_both_due = self.view.follows && (is_count_due || is_map_due);
        let counts = is_count_due || are_both_due && self.count_refresh.is_stale;
        let draws = is_map_due || are_both_due && self.needs_map();
        if counts || draws {
            // Wait for queued steps first, so that they are not timed as part of the report.
            document.board.finish()?;
        }
        let counted = if counts { self.count(document) } else { Ok(()) };
        let drawn = if draws { self.draw(&document.board, is_busy) } else { Ok(()) };
        let has_moved = self.view.pointer != self.last_pointed_cell.map(|(cell, _)| cell);
        if has_moved || draws {
            self.last_pointed_cell =
                self.view.pointer.and_then(|cell| Some((cell, document.state_at(cell).ok()?)));
        }
        if counts || draws || has_changed || has_moved || !self.events.is_empty() {
            self.measure_rates(&document.board, is_busy);
            self.publish(document, run_state);
        }
        counted.and(drawn)
    }

    /// Tells the window of `error`, and makes no more counts or density maps until the board
    /// changes.
    pub fn report_failure(&mut self, error: &Error, document: &Document, run_state: RunState) {
        (self.map_refresh.is_stale, self.count_refresh.is_stale, self.view.region) =
            (false, false, None);
        self.events.push(Event::Failed(error.to_string()));
        self.publish(document, run_state);
    }

    /// The points for the graph. They include the latest count, so even a board that has not run
    /// has a point.
    pub fn populations(&self, document: &Document) -> Populations {
        let (mut populations, (generation, population, _)) =
            (document.history.populations(document.place()), self.count);
        populations.add(generation, population);
        populations
    }

    fn needs_map(&self) -> bool {
        self.view
            .region
            .is_some_and(|region| self.map_refresh.is_stale || !self.painter.covers(region))
    }

    /// Draws the density map. If the view follows a pattern that has left the requested region,
    /// this first centres the region on the pattern, since the view is about to move there.
    fn draw(&mut self, board: &Board, is_busy: bool) -> Result<()> {
        let started = Instant::now();
        if let (true, Some(VisibleRegion { area, .. }), Some(live)) =
            (self.view.follows, &mut self.view.region, self.count.2)
            && !area.contains(live)
            && live.width <= area.width
            && live.height <= area.height
        {
            let spare = |outer: u64, inner: u64| (outer as i64 - inner as i64) / 2;
            (area.x, area.y) =
                (live.x - spare(area.width, live.width), live.y - spare(area.height, live.height));
        }
        // Clip the region to the board, because the window may have asked for it while another
        // board was open.
        self.view.region = self.view.region.and_then(|region| {
            Some(VisibleRegion { area: region.area.intersection(board.rect())?, ..region })
        });
        let margin =
            if is_busy { DensityMap::MARGIN_WHEN_RUNNING } else { DensityMap::MARGIN_WHEN_PAUSED };
        self.view.region.map(|region| self.painter.draw(board, region, margin)).transpose()?;
        let wait = (started.elapsed() * WAIT_FACTOR).max(MIN_REFRESH_INTERVAL);
        self.map_refresh = Refresh { due: started + wait, is_stale: false };
        Ok(())
    }

    fn count(&mut self, document: &mut Document) -> Result<()> {
        let board = &document.board;
        let (started, generation) = (Instant::now(), board.generation());
        let (population, bounds) = board.population_and_extent()?;
        self.count = (generation, population, bounds);
        let lists_cells = self.view.wants_cells && population <= u128::from(aiming::MAX_CELLS);
        self.cells = lists_cells
            .then(|| board.read(bounds.unwrap_or_default()).ok())
            .flatten()
            .map(Arc::new);
        let wait =
            (started.elapsed() * 2 * WAIT_FACTOR).clamp(MIN_REFRESH_INTERVAL, MAX_COUNT_INTERVAL);
        self.count_refresh = Refresh { due: Instant::now() + wait, is_stale: false };
        if document.history.check_board().is_ok() && !document.is_drawing() {
            document.history.timeline().populations.add(generation, population);
        }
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
            let updates = now.2.saturating_sub(cell_updates);
            self.rates = ((now.1 - generation) as f64 / seconds, updates as f64 / seconds);
            self.rate_start = Some(now);
        }
    }

    fn publish(&mut self, document: &Document, run_state: RunState) {
        let (board, (generation, population, bounds)) = (&document.board, self.count);
        let (start, selection) = (document.start(), document.history.selection.as_ref());
        let replay_goal = document.is_replaying().then(|| document.place().generation);
        let status = Status {
            name: document.name.clone(),
            file: document.file.clone(),
            notes: document.notes.clone(),
            script: document.script.clone(),
            size: board.size(),
            edge: board.edge(),
            rule: board.rule(),
            engine: board.engine().clone(),
            generation,
            population,
            bounds,
            cells: self.cells.clone(),
            state_under_pointer: self.last_pointed_cell.map(|(_, state)| state),
            populations: self.populations(document),
            density_map: self.painter.density_map.clone(),
            is_running: run_state.is_busy(document),
            is_filming: run_state.is_filming,
            target: run_state.target.or(replay_goal),
            is_replaying: document.is_replaying(),
            is_in_long_replay: document.history.is_in_long_replay(),
            start: start.map(|start| start.generation),
            has_later_edits: document.has_edits_after_start(),
            has_rewound_edits: document.has_rewound_edits(),
            timeline: document.history.range(document.place()),
            generations_per_second: self.rates.0,
            cell_updates_per_second: self.rates.1,
            periodicity: document.detector.periodicity,
            selection: selection.and_then(|it| it.area.intersection(board.rect())),
            is_selection_floating: selection.is_some_and(|it| it.is_floating()),
            floating_cells: selection
                .and_then(|it| it.floating_cells())
                .filter(|it| it.population() <= aiming::MAX_CELLS)
                .cloned(),
            can_undo: document.can_undo(),
            can_redo: document.can_redo(),
            has_unsaved_edits: document.has_unsaved_edits(),
            commands_done: run_state.commands_done,
        };
        let mut mailbox = self.mailbox.lock();
        mailbox.status = Some(status);
        mailbox.events.append(&mut self.events);
        drop(mailbox);
        (self.wake)();
    }
}
