//! The thread that owns the board. The window sends it commands, and reads its latest status.

mod analyses;
mod as_text;
mod clock;
mod cycle_detector;
mod document;
mod edits;
mod export;
mod history;
mod messages;
#[cfg(test)]
mod model_test;
mod open_save;
mod paste;
mod populations;
pub mod recovery;
mod reporter;
mod selection;
#[cfg(test)]
mod tests;
mod timeline;
mod transform;
mod undo_record;
mod worker;

use std::sync::{Arc, Mutex, PoisonError, mpsc};

use crate::backend::gpu::Gpu;
use crate::board::setup::Setup;
use crate::platform::threads::{self, Task};
use crate::{Engine, Result};
pub use clock::{Speed, StepSize};
pub use cycle_detector::Periodicity;
use document::Document;
pub use edits::UserEdit;
pub use export::{Export, FilmLength};
use messages::Mailbox;
pub use messages::{Command, Event, SavedPart, Status, ViewRequest};
pub use paste::{PasteMode, landing_places};
use reporter::Reporter;
pub use selection::SelectionEdit;
pub use transform::{Turn, advanced};
use worker::SimulationWorker;

pub struct Simulation {
    commands: mpsc::Sender<Command>,
    commands_sent: u64,
    /// The number of the last command that may change cells.
    last_edit: u64,
    /// The number of the last command after which a new status is sure to come.
    last_status_change: u64,
    mailbox: Arc<Mutex<Mailbox>>,
    /// Dropping `commands` stops the thread, and this then waits for it, so a save can finish.
    _thread: Task<()>,
}

impl Simulation {
    /// `gpu` draws the pictures. `wake` is called whenever there is news.
    pub fn start(
        gpu: &Arc<Gpu>,
        engine: &Engine,
        setup: &Setup,
        paused: bool,
        wake: impl Fn() + Send + 'static,
    ) -> Result<Self> {
        let (mailbox, (commands, inbox)) = (Arc::<Mutex<Mailbox>>::default(), mpsc::channel());
        let reporter = Reporter::new(gpu.clone(), mailbox.clone(), Box::new(wake));
        let worker = SimulationWorker::new(Document::open(engine, setup)?, reporter, !paused)?;
        let _thread = Task::start(move |_| worker.run(&inbox));
        Ok(Self {
            commands,
            commands_sent: 0,
            last_edit: 0,
            last_status_change: 0,
            mailbox,
            _thread,
        })
    }

    pub fn send(&mut self, command: Command) {
        self.commands_sent += 1;
        use Command::{Copy, Draw, Edit, EditSelection, EndStroke, SetNotes, SetView};
        if matches!(
            command,
            Draw(..) | EndStroke | Edit(_) | EditSelection(_) | SetNotes(_) | Copy { cut: true }
        ) {
            self.last_edit = self.commands_sent;
        }
        if !matches!(command, SetView(_)) {
            self.last_status_change = self.commands_sent;
        }
        // Sending cannot fail, because the thread runs until this `Simulation` is dropped.
        _ = threads::send(&self.commands, command);
    }

    /// Whether some edit is too recent for `status` to know of it.
    pub fn has_unprocessed_edits(&self, status: &Status) -> bool {
        self.last_edit > status.commands_done
    }

    /// Whether `status` knows of every command that could change it.
    pub fn is_up_to_date(&self, status: &Status) -> bool {
        self.last_status_change <= status.commands_done
    }

    pub fn status(&self) -> Status {
        let mailbox = self.mailbox.lock().unwrap_or_else(PoisonError::into_inner);
        mailbox.status.clone().expect("the worker reports before it starts")
    }

    pub fn events(&self) -> Vec<Event> {
        std::mem::take(&mut self.mailbox.lock().unwrap_or_else(PoisonError::into_inner).events)
    }
}
