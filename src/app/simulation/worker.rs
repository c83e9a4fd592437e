//! The simulation thread's loop: execute commands, step a little, report, and sleep when idle.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError};

use super::Resumption;
use super::analyses::Analyses;
use super::as_text::parse_paste;
use super::clock::{Clock, Speed, StepSize};
use super::cycle_detector::DetectionMode;
use super::document::Document;
use super::edits::UserEdit;
use super::export::Export;
use super::graph_filler::GraphFiller;
use super::long_work::LongWork;
use super::messages::{Command, Event};
use super::open_save::{cannot_write, with_default_extension};
use super::recovery::{self, AbandonedCopy, LockedFolder, Recovery};
use super::reporter::{Reporter, RunState};
use super::selection::SelectionEdit;
use crate::app::link::Link;
use crate::platform::clock::{Duration, Instant};
use crate::platform::control::Control;
use crate::platform::threads::{self, Task};
use crate::platform::wording;
use crate::render::image;
use crate::{Engine, Result, invalid};

/// How often the loop checks whether a background task, such as a census or a film, has finished.
const TASK_POLL_INTERVAL: Duration = Duration::from_millis(30);
/// When this many generations are due at once, speed matters more than noticing a cycle early, so
/// the cycle detector only samples the board.
const MIN_BATCH_FOR_SAMPLING: u64 = 256;

pub struct SimulationWorker {
    document: Document,
    reporter: Reporter,
    run_state: RunState,
    clock: Clock,
    pauses_when_periodic: bool,
    analyses: Analyses,
    /// The thread that is recording a GIF, if any.
    film: Option<Task<Event>>,
    graph_filler: GraphFiller,
    recovery: Recovery,
    recoverable: Vec<AbandonedCopy>,
    /// Commands that have arrived, and are waiting for a replay to end.
    waiting: VecDeque<Command>,
    pub long_work: LongWork,
    /// Whether a board stays paused when it opens, whatever its script says.
    opens_paused: bool,
}

impl SimulationWorker {
    /// `folder` has the document's recovery copy, if there is one already.
    pub fn new(
        mut document: Document,
        folder: Option<LockedFolder>,
        mut reporter: Reporter,
        is_running: bool,
    ) -> Result<Self> {
        let mut recovery = Recovery::default();
        recovery.folder = folder;
        let run_state = RunState { is_running, ..RunState::default() };
        reporter.report(&mut document, run_state, true)?;
        let clock = Clock::new(Speed::default(), StepSize::default(), Instant::now());
        Ok(Self {
            document,
            reporter,
            run_state,
            clock,
            pauses_when_periodic: false,
            analyses: Analyses::default(),
            film: None,
            graph_filler: GraphFiller::default(),
            recovery,
            recoverable: Vec::new(),
            waiting: VecDeque::new(),
            long_work: LongWork::default(),
            opens_paused: false,
        })
    }

    /// Runs the loop until the window drops its end of the channel.
    pub fn run(mut self, inbox: &Receiver<Command>) -> Resumption {
        loop {
            let time_until = |time: Instant| time.saturating_duration_since(Instant::now());
            let wait = self.next_due().map_or(Duration::MAX, time_until);
            let first = match threads::receive(inbox, wait) {
                Err(RecvTimeoutError::Disconnected) => break,
                received => received.ok(),
            };
            self.waiting.extend(first.into_iter().chain(inbox.try_iter()));
            let mut has_changed = self.execute_waiting_commands();
            // Store an edit before anything else, since a step or a picture may take seconds.
            self.update_recovery();
            let progress = |it: &Self| {
                (it.run_state.is_running, it.run_state.target, it.document.is_replaying())
            };
            let run_before = progress(&self);
            if let Err(error) = self.step() {
                self.document.history.stop_replay();
                self.pause();
                let generation = self.document.board.generation();
                let text = format!("stopped at generation {generation}: {error}");
                self.reporter.events.push(Event::Failed(text));
            }
            has_changed |= self.document.detector.poll() || run_before != progress(&self);
            let fills_graph =
                self.reporter.wants_graph() && !self.run_state.is_busy(&self.document);
            has_changed |= self.graph_filler.update(&mut self.document, fills_graph);
            for event in self.analyses.take_events() {
                // The census ran a copy of the board until it settled. Advance the real board to
                // the same generation, so that it matches the list of objects.
                if let Event::Counted(Ok(census)) = &event
                    && !self.run_state.is_running
                    && census.generation > self.document.board.generation()
                {
                    self.run_state.target = Some(census.generation);
                }
                self.reporter.events.push(event);
            }
            self.update_recovery();
            self.reporter.events.extend(Task::take_result_if_finished(&mut self.film));
            let notices = self.document.notices.drain(..);
            self.reporter.events.extend(notices.map(|text| Event::Notice(text.to_owned())));
            self.run_state.is_filming = self.film.is_some();
            if let Err(error) =
                self.reporter.report(&mut self.document, self.run_state, has_changed)
            {
                self.pause();
                self.reporter.report_failure(&error, &self.document, self.run_state);
            }
        }
        // A save must still be made, even if it has to wait for a replay.
        while self.waiting.iter().any(|it| matches!(it, Command::Save(..))) && self.step().is_ok() {
            self.execute_waiting_commands();
        }
        if self.waiting.contains(&Command::KeepRecoveryCopy(None)) {
            self.recovery.stop();
        }
        _ = self.document.end_stroke();
        if let Err(error) = self.recovery.finish(&self.document) {
            log::warn!("cannot keep a copy of the unsaved work: {error}");
        }
        let recovery_folder = self.recovery.folder.as_ref().map(|folder| folder.path.clone());
        Resumption { document: self.document.stored(), recovery_folder }
    }

    /// Carries out commands in order, until one has to wait for a replay. Returns whether the status
    /// may have changed.
    fn execute_waiting_commands(&mut self) -> bool {
        let mut has_changed = false;
        loop {
            let stops = |it: &Command| matches!(it, Command::Pause | Command::RunOrPause);
            if self.document.history.is_in_long_replay()
                && let Some(stop) = self.waiting.iter_mut().find(|it| stops(it))
            {
                *stop = Command::Pause;
                self.document.history.stop_replay();
            }
            let can_start = |it: &mut Command| !self.document.is_replaying() || !it.needs_board();
            let Some(command) = self.waiting.pop_front_if(can_start) else { break };
            has_changed |= !matches!(command, Command::SetView(_));
            self.run_state.commands_done += 1;
            // Dragging the timeline sends `GoTo` commands faster than a large board can be
            // restored, so skip all but the last.
            if let (Command::GoTo(_), Some(Command::GoTo(_))) = (&command, self.waiting.front()) {
                continue;
            }
            let failure = match command {
                Command::Open { .. }
                | Command::Save(..)
                | Command::Export(..)
                | Command::ExportGraph(_) => Event::FileFailed,
                _ => Event::Failed,
            };
            if let Err(error) = self.execute(command) {
                self.reporter.events.push(failure(error.to_string()));
            }
        }
        // The user can still look around while other commands wait.
        if let Some(&Command::SetView(view)) =
            self.waiting.iter().rfind(|it| matches!(it, Command::SetView(_)))
        {
            self.reporter.set_view(view);
        }
        has_changed
    }

    fn update_recovery(&mut self) {
        let (is_running, had_failed) =
            (self.run_state.is_busy(&self.document), self.recovery.has_failed);
        let events = &mut self.reporter.events;
        match self.recovery.update(&self.document, is_running) {
            Err(error) if !had_failed => events.push(Event::Failed(format!(
                "Your work is not being kept for recovery ({error}). Save it to a file to be safe"
            ))),
            Ok(()) if had_failed && !self.recovery.has_failed && self.recovery.folder.is_some() => {
                events.push(Event::Notice("Your work is being kept for recovery again".to_owned()))
            }
            _ => {}
        }
    }

    /// Stops offering the recovery copy in `folder`.
    fn withdraw_offer(&mut self, folder: &Path) {
        self.recoverable.retain(|copy| copy.folder != folder);
        self.reporter.events.push(Event::Recoverable(self.recoverable.clone()));
    }

    /// When the loop next has work to do, if no command arrives first.
    fn next_due(&self) -> Option<Instant> {
        let stepping = match self.run_state {
            _ if self.document.is_replaying() || !self.waiting.is_empty() => Some(Instant::now()),
            _ if self.document.is_drawing() => None,
            RunState { target: Some(_), .. } => Some(Instant::now()),
            RunState { is_running, .. } => is_running.then(|| self.clock.next_due()),
        };
        let has_task = self.analyses.is_busy()
            || self.film.is_some()
            || self.document.detector.is_busy()
            || self.graph_filler.is_busy();
        let polling = has_task.then(|| Instant::now() + TASK_POLL_INTERVAL);
        [stepping, self.reporter.next_due(), polling, self.recovery.due].into_iter().flatten().min()
    }

    /// Runs one batch, if any generations are due. The board does not run while the user draws a
    /// stroke, so that the start of the line does not evolve before its end is drawn.
    fn step(&mut self) -> Result<()> {
        if self.document.is_replaying() {
            self.reporter.note_step(false);
            self.document.advance(u64::MAX, DetectionMode::Sampled)?;
            let now = self.document.board.generation();
            self.run_state.target.take_if(|&mut it| it == now && !self.document.is_replaying());
            return Ok(());
        }
        let is_playing = self.run_state.is_running && self.run_state.target.is_none();
        let (loop_end, control) = (self.document.loop_end(), self.document.script.stop_generation);
        let before = self.document.board.generation();
        let next_stop = loop_end.into_iter().chain(control).filter(|&at| at > before).min();
        let max_generations = match self.run_state.target {
            _ if self.document.is_drawing() => 0,
            Some(target) => target.saturating_sub(before),
            None if is_playing => {
                self.clock.due(Instant::now()).min(next_stop.unwrap_or(u64::MAX) - before)
            }
            None => 0,
        };
        if max_generations > 0 {
            let has_time = max_generations < MIN_BATCH_FOR_SAMPLING || self.pauses_when_periodic;
            let mode = if has_time { DetectionMode::Eager } else { DetectionMode::Sampled };
            let advanced = self.document.advance(max_generations, mode);
            let generations = self.document.board.generation() - before;
            self.clock.note_done(generations);
            if generations > 0 {
                self.reporter.note_step(self.run_state.is_running && self.clock.is_mid_step());
            }
            let has_repeated = advanced?;
            self.run_state.is_running &= !(has_repeated && self.pauses_when_periodic);
            let reached = Some(before + generations).filter(|_| is_playing && generations > 0);
            if reached.is_some() && reached == control {
                self.pause();
            } else if reached.is_some() && reached == loop_end {
                let start = self.document.start().map(|start| start.generation);
                start.map(|start| self.document.seek(start)).transpose()?;
            }
        }
        self.run_state.target.take_if(|target| *target <= self.document.board.generation());
        Ok(())
    }

    fn execute(&mut self, command: Command) -> Result<()> {
        if self.document.is_drawing()
            && !matches!(command, Command::Draw(..) | Command::SetView(_) | Command::SetPace(..))
        {
            self.reporter.note_edit();
            self.document.end_stroke()?;
        }
        let pauses = matches!(
            command,
            Command::Undo
                | Command::Redo
                | Command::VisitChange { .. }
                | Command::Reset
                | Command::Edit(UserEdit::Clear)
        );
        if pauses {
            self.pause();
        }
        if pauses || command.is_edit() {
            self.reporter.note_edit();
        }
        let latest = self.run_state.target.unwrap_or(self.document.place().generation);
        let (step, document, events) =
            (self.clock.step_size.generations(), &mut self.document, &mut self.reporter.events);
        match command {
            Command::Open { setup, run } => {
                self.open(run, |engine, control| Document::open(engine, &setup, control))?;
            }
            Command::OpenText(text, finder) => {
                _ = self
                    .open(false, |engine, _| Document::of_clipboard(engine, &text, finder))
                    .map_err(|error| error.context("cannot open the clipboard"))?
            }
            Command::KeepRecoveryCopy(None) => self.recovery.stop(),
            Command::KeepRecoveryCopy(Some(parent)) => {
                self.recoverable = recovery::abandoned_copies(&parent);
                events.push(Event::Recoverable(self.recoverable.clone()));
                self.recovery.parent = Some(parent);
            }
            Command::Recover(path) => {
                let folder = lock_abandoned(&path).inspect_err(|_| self.withdraw_offer(&path))?;
                if self
                    .open(false, |engine, _| recovery::recover(engine, &path))
                    .map_err(|error| error.context("cannot recover the work"))?
                {
                    self.recovery.folder = Some(folder);
                    self.pause();
                    self.withdraw_offer(&path);
                }
            }
            Command::DeleteRecoveryCopy(path) => {
                self.withdraw_offer(&path);
                lock_abandoned(&path)?.delete();
            }
            Command::Save(path, part) => {
                let path = with_default_extension(path, "rle")?;
                document.save(&path, part).map_err(|error| cannot_write(&path, error))?;
                events.push(Event::Saved(path));
            }
            Command::ExportGraph(path) => {
                let path = with_default_extension(path, "csv")?;
                let saved = self.reporter.populations(document).save_csv(&path);
                self.reporter.events.push(export_notice(&path, saved)?);
            }
            Command::Export(path, export) => self.export(path, export)?,
            Command::Share => {
                let is_running = Some(self.run_state.is_running);
                events.push(Event::Shared(Link { is_running, ..document.link()? }.into()))
            }
            Command::StopFilming => self.film = None,

            Command::Draw(cells, state) => document.draw(cells, state)?,
            Command::EndStroke => {}
            Command::Pick(cell) => events.push(Event::Picked(document.state_at(cell)?)),
            Command::Edit(edit) => document.edit(edit)?,
            Command::Select(area) => document.select(area),
            Command::ShrinkSelection => document.shrink_selection()?,
            Command::EditSelection(edit) => document.edit_selection(edit)?,
            Command::Copy { cut } => {
                events.push(Event::Copied(document.copy()?));
                if cut {
                    document.edit_selection(SelectionEdit::Erase)?;
                }
            }
            Command::ParsePaste(text, finder) => {
                events.extend(parse_paste(&text, finder).map_err(|it| it.context("cannot paste"))?)
            }
            Command::SetNotes(notes) => document.set_notes(notes)?,
            Command::Undo => document.undo()?,
            Command::Redo => document.redo()?,
            Command::VisitChange { is_later } => document.visit_change(is_later)?,

            Command::RunOrPause => {
                self.run_state.is_running =
                    self.run_state.target.take().is_none() && !self.run_state.is_running;
                self.clock = Clock::new(self.clock.speed, self.clock.step_size, Instant::now());
            }
            Command::Pause => self.pause(),
            Command::SetPace(speed, size) => self.clock = Clock::new(speed, size, Instant::now()),
            Command::Step => self.go_to(latest.saturating_add(step))?,
            Command::StepBack => self.go_to(latest.saturating_sub(step))?,
            Command::GoTo(generation) => self.go_to(generation)?,
            Command::Reset => document.reset()?,
            Command::StartHere => document.start_here()?,

            Command::PauseWhenPeriodic(pauses) => self.pauses_when_periodic = pauses,
            Command::OpenBoardsPaused => self.opens_paused = true,
            Command::Identify => self.analyses.identify(document),
            Command::Census(limit) => {
                self.pause();
                self.analyses.count(&self.document.board, limit);
            }
            Command::StopInspecting => self.analyses = Analyses::default(),
            Command::SetView(view_request) => self.reporter.set_view(view_request),
        }
        if pauses && self.document.is_replaying() {
            self.reporter.note_rewind();
        }
        Ok(())
    }

    /// Returns false if the user stopped it.
    fn open(
        &mut self,
        run: bool,
        open: impl FnOnce(&Engine, Control) -> Result<Document>,
    ) -> Result<bool> {
        // The old board must stay until the new one has opened, but its history's copies can be
        // freed now to make room.
        self.graph_filler = GraphFiller::default();
        self.document.history.forget_copies();
        let opened =
            self.long_work.run("Opening", |control| open(self.document.board.engine(), control))?;
        let Some(document) = opened else { return Ok(false) };
        self.document = document;
        self.recovery.delete();
        self.pause();
        (self.run_state.is_running, self.analyses) = (
            (run || self.document.script.starts_running) && !self.opens_paused,
            Analyses::default(),
        );
        self.reporter.note_new_board();
        self.reporter.events.push(Event::Opened);
        Ok(true)
    }

    fn export(&mut self, path: PathBuf, export: Export) -> Result<()> {
        let (board, extension) = (&self.document.board, export.extension());
        let path = with_default_extension(path, extension)?;
        if !path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)) {
            return Err(invalid!("{}: the name must end in .{extension}", wording::file(&path)));
        }
        match export.film {
            Some(_) if self.film.is_some() => {
                return Err(invalid!("another film is still being made"));
            }
            Some(length) => {
                let copy = board.try_clone()?;
                self.film = Some(Task::start(move |control| {
                    let recorded =
                        export_notice(&path, length.record(copy, &path, export.style, control));
                    recorded.unwrap_or_else(|error| Event::Failed(error.to_string()))
                }));
            }
            None => {
                let save = |control: Control| {
                    export_notice(&path, image::save_png(board, &path, &export.style, control))
                };
                self.reporter.events.extend(self.long_work.run("Making the picture", save)?);
            }
        }
        Ok(())
    }

    fn pause(&mut self) {
        (self.run_state.is_running, self.run_state.target) = (false, None);
    }

    fn go_to(&mut self, generation: u64) -> Result<()> {
        self.pause();
        // A seek that fails may have gone part of the way, so the window must be redrawn then too.
        if self.document.seek(generation).inspect_err(|_| self.reporter.note_edit())? {
            self.reporter.note_rewind();
        }
        self.run_state.target = Some(generation);
        Ok(())
    }
}

fn lock_abandoned(folder: &Path) -> Result<LockedFolder> {
    LockedFolder::lock(folder.to_owned())
        .map_err(|_| invalid!("another window has recovered or deleted that work"))
}

/// Turns the outcome of an export into a notice for the user, or an error that names the file.
fn export_notice(path: &Path, outcome: Result<()>) -> Result<Event> {
    outcome.map_err(|error| cannot_write(path, error))?;
    Ok(Event::Notice(format!("Exported {}", wording::file(path))))
}
