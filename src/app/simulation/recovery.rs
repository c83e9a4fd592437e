//! Keeps a copy of unsaved work on the disk, or in the browser's storage. If the window ends without
//! asking the user to save, as in a crash, the next window offers to recover that copy.
//!
//! Each window has a folder of its own, and holds a lock on a file in that folder. So a folder
//! whose lock is free has been abandoned. The folder has the document's record, and the pattern
//! that was opened. If replaying the record would take long, it also has a snapshot of the board at
//! a recent place. `docs/formats.md` lists the files.

use std::cmp::Reverse;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::change::{Change, Origin, PatternFile};
use super::document::{Document, SavedVersion, StoredDocument};
use super::record::Place;
use crate::board::Saved;
use crate::platform::atomic_file::AtomicFile;
use crate::platform::clock::{Duration, Instant, SystemTime};
use crate::platform::control::Control;
use crate::platform::files::{self, File, Lock};
use crate::platform::threads::Task;
use crate::{Board, Engine, Format, Notes, Overrides, Result, invalid};

const VERSION: u32 = 1;
const RECORD_FILE: &str = "record.json";
const LOCK_FILE: &str = "lock";
/// Earlier releases stored no record, but snapshots of the starting pattern and, if it was edited
/// after it had run, of the present board.
const OLD_FILES: [&str; 2] = ["start.gpulife", "present.gpulife"];

/// A new edit is written at once. Any other write first waits for this many times as long as the
/// last write took.
const WAIT_FACTOR: u32 = 3;
/// While the board runs and is not edited, or after a write has failed, writes are this far apart.
const SLOW_WRITE_INTERVAL: Duration = Duration::from_secs(2);
/// A paused board gets a new snapshot once it has run for this long since the last, and for a
/// further second for each `BYTES_PER_SECOND_OF_REPLAY` that it takes.
const MIN_REPLAY_FOR_SNAPSHOT: Duration = Duration::from_secs(5);
const BYTES_PER_SECOND_OF_REPLAY: u64 = 8 << 20;
/// A running board waits this many times as long, since its snapshot is soon out of date.
const RUNNING_FACTOR: u32 = 10;

/// The contents of `RECORD_FILE`. Listing the copies reads only the document's name.
#[derive(Serialize, Deserialize)]
struct RecordFile<Document> {
    gpulife_recovery: u32,
    /// When it was written, in milliseconds since 1970.
    written: u64,
    edits: usize,
    document: Document,
}

#[derive(Deserialize)]
struct DocumentName {
    name: String,
}

/// Unsaved work that an earlier window left behind.
#[derive(Clone)]
pub struct AbandonedCopy {
    pub folder: PathBuf,
    /// `None` for a copy from an earlier release.
    pub summary: Option<CopySummary>,
}

#[derive(Clone)]
pub struct CopySummary {
    pub name: String,
    pub edits: usize,
    pub written: SystemTime,
}

/// A recovery folder that this window has locked.
pub struct LockedFolder {
    pub path: PathBuf,
    _lock: Lock,
}

impl LockedFolder {
    pub fn lock(path: PathBuf) -> io::Result<Self> {
        Ok(Self { _lock: files::lock(&path.join(LOCK_FILE))?, path })
    }

    pub fn delete(self) {
        let Self { path, _lock } = self;
        drop(_lock);
        _ = files::remove_dir_all(path);
    }
}

/// What decides whether the stored record is out of date, besides the generation.
#[derive(PartialEq)]
struct Version {
    step_count: usize,
    step: usize,
    notes: Arc<Notes>,
    saved: SavedVersion,
}

/// This window's recovery copy.
#[derive(Default)]
pub struct Recovery {
    /// The folder of all the windows' folders, or `None` if no copy is to be kept.
    pub parent: Option<PathBuf>,
    /// It is made when the first copy is written, unless the document was recovered from it.
    pub folder: Option<LockedFolder>,
    /// The document and its generation when the record was last written.
    written: Option<(Version, u64)>,
    /// When the last write ended, and how long it took.
    last_write: Option<(Instant, Duration)>,
    pub has_failed: bool,
    /// When the record is next to be written, if it is out of date.
    pub due: Option<Instant>,
    /// The place of the latest snapshot, and the history's `running_time` then.
    snapshot: Option<(Place, Duration)>,
    snapshot_writer: Option<Task<()>>,
}

impl Recovery {
    pub fn delete(&mut self) {
        self.snapshot_writer = None;
        self.folder.take().into_iter().for_each(LockedFolder::delete);
        *self = Self { parent: self.parent.take(), ..Self::default() };
    }

    /// Deletes the copy, and makes no more.
    pub fn stop(&mut self) {
        self.parent = None;
        self.delete();
    }

    /// Writes the copy if it is out of date and a write is due, or deletes it if nothing would be
    /// lost. A write that fails is tried again later.
    pub fn update(&mut self, document: &Document, is_running: bool) -> Result<()> {
        if self.parent.is_none() {
            return Ok(());
        } else if !document.has_work_to_recover() {
            self.delete();
            return Ok(());
        }
        let place = document.place();
        let version = Version {
            step_count: document.history.record.step_count(),
            step: place.step,
            notes: document.notes.clone(),
            saved: document.saved.clone(),
        };
        let written = self.written.as_ref().filter(|it| it.0 == version).map(|it| it.1);
        let can_wait = self.has_failed || written.is_some();
        let is_slow = self.has_failed || is_running;
        let min_wait = if is_slow { SLOW_WRITE_INTERVAL } else { Duration::ZERO };
        let last_write = self.last_write.filter(|_| can_wait);
        let due = last_write.map(|(end, took)| end + min_wait.max(took * WAIT_FACTOR));
        self.due = None;
        if written != Some(place.generation) {
            self.due = due.filter(|&due| due > Instant::now());
            if self.due.is_some() {
                return Ok(());
            }
            let started = Instant::now();
            let outcome = self.write_record(document);
            self.last_write = Some((Instant::now(), started.elapsed()));
            self.has_failed = outcome.is_err();
            if self.has_failed {
                self.due = Some(Instant::now() + SLOW_WRITE_INTERVAL);
                return outcome;
            }
            self.written = Some((version, place.generation));
        }
        if self.needs_snapshot(document, is_running) {
            self.write_snapshot(document);
        }
        Ok(())
    }

    /// Writes the record at once, as the window ends.
    pub fn finish(&mut self, document: &Document) -> Result<()> {
        if !document.has_work_to_recover() {
            self.delete();
        } else if self.parent.is_some() {
            self.write_record(document)?;
        }
        Ok(())
    }

    fn write_record(&mut self, document: &Document) -> Result<()> {
        let folder = match (&self.folder, &self.parent) {
            (Some(folder), _) => folder.path.clone(),
            (None, Some(parent)) => parent.join(format!("{:016x}", fastrand::u64(..))),
            (None, None) => return Ok(()),
        };
        files::create_dir_all(&folder)?;
        if self.folder.is_none() {
            self.folder = Some(LockedFolder::lock(folder.clone())?);
        }
        let mut document = document.stored();
        for (step, origin) in document.record.origins() {
            let path = origin_path(&folder, step);
            if !files::is_file(&path) {
                let mut file = AtomicFile::create(&path)?;
                origin.file.copy_to(&mut file)?;
                file.commit()?;
            }
        }
        let since_1970 = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH);
        let (written, edits) =
            (since_1970.unwrap_or_default().as_millis() as u64, document.record.edits().count());
        let contents = RecordFile { gpulife_recovery: VERSION, written, edits, document };
        let json = serde_json::to_vec(&contents).map_err(io::Error::from)?;
        let write = || {
            let mut file = AtomicFile::create(&folder.join(RECORD_FILE))?;
            file.write_all(&json).and_then(|()| file.commit())
        };
        // If the disk is full, the record matters more than a snapshot, which only saves time.
        write().or_else(|_| {
            self.snapshot_writer = None;
            snapshots_in(&folder).for_each(|(path, _)| _ = files::remove_file(path));
            write()
        })?;
        let old_files = OLD_FILES.iter().map(|name| folder.join(name));
        old_files.filter(|path| files::is_file(path)).for_each(|it| _ = files::remove_file(it));
        Ok(())
    }

    fn needs_snapshot(&mut self, document: &Document, is_running: bool) -> bool {
        let (history, record, place) =
            (&document.history, &document.history.record, document.place());
        Task::take_result_if_finished(&mut self.snapshot_writer);
        let useful = self.snapshot.filter(|it| record.passes(it.0, place));
        let replay = history.running_time - useful.map_or(Duration::ZERO, |it| it.1);
        let factor = if is_running { RUNNING_FACTOR } else { 1 };
        let for_size =
            || Duration::from_secs(document.board.memory_of_copy() / BYTES_PER_SECOND_OF_REPLAY);
        replay > MIN_REPLAY_FOR_SNAPSHOT * factor
            && self.snapshot_writer.is_none()
            && !history.is_replaying()
            && history.check_board().is_ok()
            && !document.is_drawing()
            && record.path_back_from(place).any(|it| it != record.beginning(it.step))
            && replay > (MIN_REPLAY_FOR_SNAPSHOT + for_size()) * factor
    }

    /// Writes a snapshot of the board in place of any others. If there is room for a copy of the
    /// board, another thread does so. A failure loses nothing, and only makes recovery slower.
    pub(super) fn write_snapshot(&mut self, document: &Document) {
        let (Some(folder), board, place) = (&self.folder, &document.board, document.place()) else {
            return;
        };
        self.snapshot = Some((place, document.history.running_time));
        let folder = folder.path.clone();
        let write = move |board: &Board, control: Control| {
            let path = folder.join(format!("cells-{}-{}.gpulife", place.step, place.generation));
            let header = board.file_header(&Notes::default());
            let draft = board.write_draft_file(&path, Format::Snapshot, false, header, control);
            match draft.and_then(|mut draft| Ok(draft.commit()?)) {
                Ok(()) => snapshots_in(&folder)
                    .filter(|other| other.1 != place)
                    .for_each(|other| _ = files::remove_file(other.0)),
                Err(error) => log::info!("cannot write {}: {error}", path.display()),
            }
        };
        match Saved::has_room_to_copy(board).then(|| board.try_clone()) {
            Some(Ok(copy)) => self.snapshot_writer = Some(Task::start(move |it| write(&copy, it))),
            _ => write(board, Control::NONE),
        }
    }
}

fn origin_path(folder: &Path, step: usize) -> PathBuf {
    folder.join(format!("opened-{step}"))
}

/// The path and the place of each snapshot in `folder`.
fn snapshots_in(folder: &Path) -> impl Iterator<Item = (PathBuf, Place)> + use<> {
    files::entries(folder).into_iter().flatten().filter_map(|path| {
        let name = path.file_name()?.to_str()?.strip_prefix("cells-")?.strip_suffix(".gpulife")?;
        let (step, generation) = name.split_once('-')?;
        let place = Place { step: step.parse().ok()?, generation: generation.parse().ok()? };
        Some((path, place))
    })
}

fn read_record<D: DeserializeOwned>(folder: &Path) -> Result<RecordFile<D>> {
    let file = BufReader::new(File::open(folder.join(RECORD_FILE))?);
    serde_json::from_reader(file).map_err(|error| invalid!("its record is damaged: {error}"))
}

/// The copies in `parent` that no open window has locked, the newest first.
pub fn abandoned_copies(parent: &Path) -> Vec<AbandonedCopy> {
    let has_copy = |it: &PathBuf| {
        [RECORD_FILE, OLD_FILES[0]].iter().any(|name| files::is_file(&it.join(name)))
    };
    let folders = files::entries(parent).into_iter().flatten().filter(has_copy);
    let mut copies = Vec::from_iter(folders.flat_map(LockedFolder::lock).map(|folder| {
        let summary = read_record::<DocumentName>(&folder.path).ok().map(|file| CopySummary {
            name: file.document.name,
            edits: file.edits,
            written: SystemTime::UNIX_EPOCH + Duration::from_millis(file.written.min(1 << 47)),
        });
        AbandonedCopy { folder: folder.path, summary }
    }));
    copies.sort_by_key(|copy| Reverse(copy.summary.as_ref().map(|it| it.written)));
    copies
}

/// Opens the recovery copy in `folder`. The document may still have to replay its record.
pub fn recover(engine: &Engine, folder: &Path) -> Result<Document> {
    if !files::is_file(&folder.join(RECORD_FILE)) {
        return recover_old_copy(engine, folder);
    }
    if read_record::<DocumentName>(folder)?.gpulife_recovery != VERSION {
        return Err(invalid!("it is from a newer gpulife"));
    }
    let mut stored: StoredDocument = read_record(folder)?.document;
    for (step, origin) in stored.record.origins() {
        origin.file = read_pattern_file(&origin_path(folder, step))?;
    }
    resume(engine, stored, Some(folder))
}

/// Opens a stored document. It starts from a snapshot in `folder`, if a usable one is there.
pub fn resume(engine: &Engine, stored: StoredDocument, folder: Option<&Path>) -> Result<Document> {
    stored.record.check(stored.place)?;
    let snapshot = folder.into_iter().flat_map(snapshots_in).find_map(|(path, place)| {
        stored.record.passes(place, stored.place).then_some(())?;
        stored.record.check(place).ok()?;
        let (board, _) = Board::open(engine, File::open(path).ok()?, Overrides::default()).ok()?;
        (board.generation() == place.generation).then_some((board, place.step))
    });
    Document::of_stored(engine, stored, snapshot)
}

fn read_pattern_file(path: &Path) -> Result<PatternFile> {
    let mut file = File::open(path)?;
    PatternFile::written_by(files::length(&file)?, |out| Ok(io::copy(&mut file, out).map(drop)?))
}

/// Opens a copy that has only the `OLD_FILES`.
fn recover_old_copy(engine: &Engine, folder: &Path) -> Result<Document> {
    let open = |name| -> Result<_> {
        let file = read_pattern_file(&folder.join(name))?;
        let (board, notes) = file.open(engine, None)?;
        Ok((Origin { file, soup: None, generation: board.generation() }, board, notes))
    };
    let (origin, board, notes) = open(OLD_FILES[0])?;
    let mut document = Document::new(board, origin, "recovered".to_owned(), notes)?;
    document.saved.revision = None;
    if files::is_file(&folder.join(OLD_FILES[1])) {
        let (place, (origin, board, _)) = (document.place(), open(OLD_FILES[1])?);
        document.history.add(place, Change::Open(origin), None);
        document.board = board;
    }
    Ok(document)
}
