//! Keeps a copy of unsaved work on the disk. If the window ends without asking the user to save, as
//! in a crash, the next window offers to recover that copy.
//!
//! Each window has a folder of its own, and holds a lock on a file in that folder. So a folder
//! whose lock is free has been abandoned. The folder has a snapshot of the starting pattern. If the
//! board was edited after it started running, the folder has a snapshot of the present board too.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::Document;
use crate::board::Saved;
use crate::board::setup::Setup;
use crate::platform::clock::{Duration, Instant};
use crate::platform::control::Control;
use crate::platform::files::{self, Lock};
use crate::{Engine, Notes, Result};

const START_FILE: &str = "start.gpulife";
const PRESENT_FILE: &str = "present.gpulife";
const LOCK_FILE: &str = "lock";

/// The copy is written this long after the first edit that it lacks, so that quick edits share a
/// write.
const WRITE_DELAY: Duration = Duration::from_secs(2);
/// A larger board gets no recovery copy, because writing it after each edit would hold up the
/// editing.
const MAX_BOARD_BYTES: u64 = 64 << 20;

/// This window's recovery copy.
pub struct Recovery {
    folder: PathBuf,
    lock: Option<Lock>,
    /// The document's revision and notes when the copy was last written.
    copied: Option<(u64, Arc<Notes>)>,
    /// When the copy is next to be written, if it is out of date.
    pub due: Option<Instant>,
}

impl Recovery {
    /// Chooses a random name for a folder in `parent`. The folder is made when the first copy is
    /// written.
    pub fn new(parent: &Path) -> Self {
        let folder = parent.join(format!("{:016x}", fastrand::u64(..)));
        Self { folder, lock: None, copied: None, due: None }
    }

    /// Writes the copy if it is due, or deletes it if nothing is unsaved. With `ignores_delay`, a
    /// copy that is out of date is written at once.
    pub fn update(&mut self, document: &Document, ignores_delay: bool) -> Result<()> {
        let present = Some((document.history.state.revision, document.notes.clone()));
        if !document.has_unsaved_edits() {
            self.delete();
        } else if self.copied == present || document.history.has_rewound_edits() && self.has_copy()
        {
            self.due = None;
        } else if *self.due.get_or_insert(Instant::now() + WRITE_DELAY) <= Instant::now()
            || ignores_delay
        {
            (self.copied, self.due) = (present, None);
            self.write(document)?;
        }
        Ok(())
    }

    pub fn delete(&mut self) {
        (self.copied, self.due) = (None, None);
        if self.lock.take().is_some() {
            _ = files::remove_dir_all(&self.folder);
        }
    }

    pub fn has_copy(&self) -> bool {
        self.lock.is_some()
    }

    fn write(&mut self, document: &Document) -> Result<()> {
        let Document { board, notes, history, .. } = document;
        if board.memory_of_copy() > MAX_BOARD_BYTES {
            return Ok(());
        }
        if self.lock.is_none() {
            files::create_dir_all(&self.folder)?;
            self.lock = Some(files::lock(&self.folder.join(LOCK_FILE))?);
        }
        let [start_path, present_path] =
            [START_FILE, PRESENT_FILE].map(|name| self.folder.join(name));
        match document.start() {
            Some((start, revision)) => {
                start.with_board(board.engine(), |start| start.save(start_path, notes))?;
                if *revision != history.state.revision {
                    return board.save(present_path, notes);
                }
            }
            None => board.save(start_path, notes)?,
        }
        _ = files::remove_file(present_path);
        Ok(())
    }
}

/// The most recently written recovery folder in `parent` that no open window has locked.
pub fn latest_abandoned_copy(parent: &Path) -> Option<PathBuf> {
    let dated = |folder: PathBuf| Some((files::modified(&folder.join(START_FILE)).ok()?, folder));
    let copies = files::entries(parent).ok()?.into_iter().filter_map(dated);
    copies
        .filter(|(_, folder)| files::lock(&folder.join(LOCK_FILE)).is_ok())
        .max()
        .map(|(_, folder)| folder)
}

/// Opens the recovery copy in `folder` as a document with unsaved edits.
pub fn recover(engine: &Engine, folder: &Path) -> Result<Document> {
    let read = |name| {
        Setup { pattern: Some(folder.join(name)), ..Setup::default() }
            .build_with_control(engine, Control::NONE)
    };
    let (board, notes) = read(START_FILE)?;
    let mut document = Document::new(board, "recovered".to_owned(), notes)?;
    document.record_edit(None, document.board.generation());
    if files::is_file(&folder.join(PRESENT_FILE)) {
        let state = &mut document.history.state;
        state.start = Some((Saved::of(&document.board)?.into(), state.revision));
        document.board = read(PRESENT_FILE)?.0;
        document.record_edit(None, document.board.generation());
    }
    Ok(document)
}
