//! A copy of unsaved work on the disk, which a later window offers if this one never got to ask.
//!
//! Each window has a folder of its own, and holds a lock on a file in it. A folder whose lock is free
//! was left behind. It has a snapshot of the starting pattern, and one of the present if that has
//! later edits.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::Document;
use crate::board::Saved;
use crate::board::setup::Setup;
use crate::platform::cancel::NEVER;
use crate::platform::clock::{Duration, Instant};
use crate::platform::files::{self, Lock};
use crate::{Engine, Notes, Result};

const START_FILE: &str = "start.gpulife";
const PRESENT_FILE: &str = "present.gpulife";
const LOCK_FILE: &str = "lock";

/// A copy is made this long after the first edit that it lacks.
const WRITE_DELAY: Duration = Duration::from_secs(2);
/// Writing a larger board after each edit would hold up the editing.
const MAX_BOARD_BYTES: u64 = 64 << 20;

pub struct Recovery {
    folder: PathBuf,
    lock: Option<Lock>,
    /// The revision and notes that the copy has.
    copied: Option<(u64, Arc<Notes>)>,
    pub due: Option<Instant>,
}

impl Recovery {
    /// Its folder will be in `parent`.
    pub fn new(parent: &Path) -> Self {
        let folder = parent.join(format!("{:016x}", fastrand::u64(..)));
        Self { folder, lock: None, copied: None, due: None }
    }

    /// Writes the copy if it is due, or deletes it if nothing is unsaved.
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

/// The latest folder in `parent` that has been left behind.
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
    let read =
        |name| Setup { pattern: Some(folder.join(name)), ..Setup::default() }.build(engine, &NEVER);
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
