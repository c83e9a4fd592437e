//! Carries out the window's commands on the simulation thread.

use std::path::{Path, PathBuf};

use super::SimulationWorker;
use crate::app::link::Link;
use crate::app::simulation::analyses::Analyses;
use crate::app::simulation::as_text::{parse_paste, read_paste};
use crate::app::simulation::clock::Clock;
use crate::app::simulation::document::Document;
use crate::app::simulation::graph_filler::GraphFiller;
use crate::app::simulation::open_save::{cannot_write, with_default_extension};
use crate::app::simulation::recovery::{self, LockedFolder};
use crate::app::simulation::{Command, Event, Export, RuleChoice, SelectionEdit, UserEdit};
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::platform::file_names::has_extension;
use crate::platform::threads::Task;
use crate::platform::wording;
use crate::render::image;
use crate::{Engine, Result, invalid};

impl SimulationWorker {
    /// Carries out commands in order, until one has to wait for a replay. Returns whether the status
    /// may have changed.
    pub(super) fn execute_waiting_commands(&mut self) -> bool {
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
                | Command::ExportGraph { .. } => Event::FileFailed,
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
                | Command::Edit(UserEdit::Clear | UserEdit::Generation(_))
        );
        if pauses {
            self.pause();
        }
        if pauses || command.is_edit() {
            self.reporter.note_edit();
        }
        let latest = self.run_state.target.unwrap_or(self.document.place().generation);
        let (step, document, events) =
            (self.clock.step_size, &mut self.document, &mut self.reporter.events);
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
            Command::KeepPart(path) => {
                let name =
                    document.keep_part(&path).map_err(|it| it.context("cannot keep the part"))?;
                events.push(Event::PartKept(name));
            }
            Command::ExportGraph { path, is_log_scale } => {
                let path = with_default_extension(path, "csv")?;
                let populations = self.reporter.populations(document);
                let saved = match has_extension(&path, "svg") {
                    true => populations
                        .draft_plot(&path, is_log_scale)
                        .and_then(|mut it| Ok(it.commit()?)),
                    false => populations.save_csv(&path),
                };
                self.reporter.events.push(export_notice(&path, saved)?);
            }
            Command::Export(path, export) => self.export(path, *export)?,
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
            Command::ReadPaste(path, finder) => {
                let read =
                    self.long_work.run("Reading", |control| read_paste(&path, &finder, control));
                let read =
                    read.map_err(|it| it.context(format!("cannot stamp {}", wording::file(&path))));
                events.extend(read?.into_iter().flatten());
            }
            Command::SetNotes(notes) => document.set_notes(notes)?,
            Command::TryRule(choice) => self.try_rule(choice)?,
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

    fn try_rule(&mut self, choice: RuleChoice) -> Result<()> {
        let (old, random) = (self.document.board.rule(), &mut fastrand::Rng::new());
        let rule = match choice {
            RuleChoice::Random => old.random_like(random),
            RuleChoice::Mutation => old.mutated(random),
        };
        let rule =
            rule.ok_or_else(|| invalid!("{old} has no counts of births or survivals to change"))?;
        let restart = |control: Control| self.document.restart_soup(rule, control);
        if self.long_work.run("Making the soup", restart)?.is_some() {
            self.pause();
            self.run_state.is_running = !self.opens_paused;
            self.reporter.note_new_board();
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
        (self.document, self.scripted_pause) = (document, None);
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
        if !has_extension(&path, extension) {
            return Err(invalid!("{}: the name must end in .{extension}", wording::file(&path)));
        }
        match export.film_plan(board.generation()) {
            Some(_) if self.film.is_some() => {
                return Err(invalid!("another film is still being made"));
            }
            Some(plan) => {
                let mut copy = board.try_clone()?;
                self.film = Some(Task::start(move |control| {
                    let recorded = export_notice(&path, plan.record(&mut copy, &path, control));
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

    /// Stops offering the recovery copy in `folder`.
    fn withdraw_offer(&mut self, folder: &Path) {
        self.recoverable.retain(|copy| copy.folder != folder);
        self.reporter.events.push(Event::Recoverable(self.recoverable.clone()));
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
