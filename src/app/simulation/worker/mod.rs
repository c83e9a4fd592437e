//! The simulation thread's loop: execute commands, step a little, report, and sleep when idle.

mod commands;

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError};

use super::Resumption;
use super::analyses::Analyses;
use super::clock::{Clock, Speed};
use super::cycle_detector::DetectionMode;
use super::document::Document;
use super::graph_filler::GraphFiller;
use super::long_work::LongWork;
use super::messages::{Command, Event};
use super::recovery::{AbandonedCopy, LockedFolder, Recovery};
use super::reporter::{Reporter, RunState};
use crate::Result;
use crate::platform::clock::{Duration, Instant};
use crate::platform::threads::{self, Task};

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
    /// The thread that is recording a film, if any.
    film: Option<Task<Event>>,
    graph_filler: GraphFiller,
    recovery: Recovery,
    recoverable: Vec<AbandonedCopy>,
    /// Commands that have arrived, and are waiting for a replay to end.
    waiting: VecDeque<Command>,
    pub long_work: LongWork,
    /// Whether a board stays paused when it opens, whatever its script says.
    opens_paused: bool,
    /// The generation at which the script's `PAUSE` holds the board, and when that pause ends.
    scripted_pause: Option<(u64, Instant)>,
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
        let clock = Clock::new(Speed::default(), 1, Instant::now());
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
            scripted_pause: None,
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
                self.reporter.view.wants_graph && !self.run_state.is_busy(&self.document);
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
        while self.waiting.iter().any(|it| matches!(it, Command::Save(..) | Command::KeepPart(_)))
            && self.step().is_ok()
        {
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

    /// Starts the script's pause at this generation, if it has one. Returns whether it is still going on.
    fn waits_for_scripted_pause(&mut self) -> bool {
        let (generation, now) = (self.document.board.generation(), Instant::now());
        let length = Duration::from_secs_f64(self.document.script.flight.pause_at(generation));
        self.scripted_pause.take_if(|(at, _)| *at != generation);
        let (_, end) = *self.scripted_pause.get_or_insert((generation, now + length));
        if end > now {
            self.clock = Clock::new(self.clock.speed, self.clock.step_size, end);
        }
        end > now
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
        let (loop_end, stop) = (self.document.loop_end(), self.document.script.stop_generation);
        let before = self.document.board.generation();
        let waypoint = self.document.script.flight.next_after(before).map(|it| it.generation);
        let is_playing = is_playing && !self.waits_for_scripted_pause();
        let next_stop =
            loop_end.into_iter().chain(stop).chain(waypoint).filter(|&at| at > before).min();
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
            if waypoint == Some(before + generations) {
                // A waypoint ends the step, so that its generation is shown.
                self.clock = Clock::new(self.clock.speed, self.clock.step_size, Instant::now());
            }
            if generations > 0 {
                self.scripted_pause = None;
                self.reporter.note_step(self.run_state.is_running && self.clock.is_mid_step());
            }
            let has_repeated = advanced?;
            self.run_state.is_running &= !(has_repeated && self.pauses_when_periodic);
            let reached = Some(before + generations).filter(|_| is_playing && generations > 0);
            if reached.is_some() && reached == stop {
                self.pause();
            } else if reached.is_some() && reached == loop_end {
                let start = self.document.start().map(|start| start.generation);
                start.map(|start| self.document.seek(start)).transpose()?;
            }
        }
        self.run_state.target.take_if(|target| *target <= self.document.board.generation());
        Ok(())
    }

    fn pause(&mut self) {
        (self.run_state.is_running, self.run_state.target) = (false, None);
    }
}
