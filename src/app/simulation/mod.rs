//! The simulation thread, which owns the board so that a slow step never blocks the window.
//!
//! The window sends `Command`s over a channel. The thread answers through a mailbox, which holds
//! its latest `Status` and any `Event`s that the window has not read yet. On the thread, `worker`
//! runs the loop, `document` holds the board and its `record`, and `reporter` fills the mailbox.

mod analyses;
mod as_link;
mod as_text;
mod change;
mod clock;
mod cycle_detector;
mod document;
mod edits;
mod export;
mod graph_filler;
mod history;
#[cfg(test)]
mod link_tests;
mod long_work;
mod messages;
#[cfg(test)]
mod model_tests;
mod open_save;
mod paste;
mod record;
mod recovery;
#[cfg(test)]
mod recovery_tests;
mod reporter;
mod selection;
mod stored_form;
#[cfg(test)]
mod tests;
mod timeline;
mod transform;
mod undo_record;
mod worker;

use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use parking_lot::Mutex;

use super::link::Link;
use crate::backend::gpu::Gpu;
use crate::board::setup::Setup;
use crate::platform::control::Control;
use crate::platform::threads::{self, Task};
use crate::{Engine, Result};
pub use change::Change;
pub use clock::{MAX_STEP_SIZE, Speed};
pub use cycle_detector::Periodicity;
pub use document::ScriptOrigin;
use document::{Document, StoredDocument};
pub use edits::UserEdit;
pub use export::Export;
use long_work::LongWork;
pub use long_work::WorkProgress;
use messages::Mailbox;
pub use messages::{Command, Event, RuleChoice, SavedPart, Status, ViewRequest};
pub use paste::{PasteMode, landing_places};
use recovery::LockedFolder;
pub use recovery::{AbandonedCopy, CopySummary};
use reporter::Reporter;
pub use selection::SelectionEdit;
pub use transform::{Turn, advanced};
use worker::SimulationWorker;

/// What a window opens with.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "only the page opens links, and only the desktop resumes")]
pub enum Opening<'a> {
    Setup(&'a Setup),
    Link(&'a Link),
    Resumption(&'a Resumption),
}

/// The document of a window that has ended, from which another window can go on. It needs no GPU.
pub struct Resumption {
    document: StoredDocument,
    recovery_folder: Option<PathBuf>,
}

/// The window's handle on the simulation thread.
pub struct Simulation {
    commands: mpsc::Sender<Command>,
    commands_sent: u64,
    /// Commands are numbered from 1 as they are sent. This is the number of the last command that
    /// may edit the document.
    last_edit: u64,
    /// The number of the last command to which the thread is sure to answer with a new status.
    last_status_change: u64,
    mailbox: Arc<Mutex<Mailbox>>,
    pub long_work: LongWork,
    /// Fields are dropped in order. Dropping `commands` ends the thread's loop, and dropping this
    /// field then waits for the thread, so that a save in progress can finish.
    thread: Task<Resumption>,
}

impl Simulation {
    /// Opens the board of `opening` on `engine`, and starts the thread. `gpu` is the
    /// device that draws the window. The thread calls `wake` whenever it has published a new
    /// status.
    pub fn start(
        gpu: &Arc<Gpu>,
        engine: &Engine,
        opening: Opening,
        paused: bool,
        wake: impl Fn() + Send + 'static,
    ) -> Result<Self> {
        let (mailbox, (commands, inbox)) = (Arc::<Mutex<Mailbox>>::default(), mpsc::channel());
        let reporter = Reporter::new(gpu.clone(), mailbox.clone(), Box::new(wake));
        let (document, folder) = match opening {
            Opening::Setup(setup) => (Document::open(engine, setup, Control::NONE)?, None),
            Opening::Link(link) => (Document::of_link(engine, link)?, None),
            Opening::Resumption(Resumption { document, recovery_folder }) => (
                recovery::resume(engine, document.clone(), recovery_folder.as_deref())?,
                recovery_folder.clone().and_then(|folder| LockedFolder::lock(folder).ok()),
            ),
        };
        let worker = SimulationWorker::new(document, folder, reporter, !paused)?;
        let long_work = worker.long_work.clone();
        let thread = Task::start(move |_| worker.run(&inbox));
        Ok(Self {
            commands,
            commands_sent: 0,
            last_edit: 0,
            last_status_change: 0,
            mailbox,
            long_work,
            thread,
        })
    }

    /// Ends the thread, and returns its document.
    #[cfg_attr(not(feature = "app"), allow(dead_code, reason = "a page reloads instead"))]
    pub fn finish(self) -> Resumption {
        drop(self.commands);
        self.thread.join()
    }

    pub fn send(&mut self, command: Command) {
        self.commands_sent += 1;
        if command.is_edit() {
            self.last_edit = self.commands_sent;
        }
        if !matches!(command, Command::SetView(_)) {
            self.last_status_change = self.commands_sent;
        }
        // Sending cannot fail, because the thread runs until this `Simulation` is dropped.
        _ = threads::send(&self.commands, command);
    }

    /// Whether the window has sent an edit that the thread had not yet carried out when it made
    /// `status`.
    pub fn has_unprocessed_edits(&self, status: &Status) -> bool {
        self.last_edit > status.commands_done
    }

    /// Whether `status` was made after every command that could change it.
    pub fn is_up_to_date(&self, status: &Status) -> bool {
        self.last_status_change <= status.commands_done
    }

    pub fn status(&self) -> Status {
        let mailbox = self.mailbox.lock();
        mailbox.status.clone().expect("the worker reports before it starts")
    }

    /// Takes the events that have arrived since the last call.
    pub fn events(&self) -> Vec<Event> {
        std::mem::take(&mut self.mailbox.lock().events)
    }
}
