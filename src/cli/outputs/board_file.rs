//! Saves the board in a file that `-o` or `--checkpoint` names. It backs up an old file that may be
//! valuable, and saves a rescue snapshot if the file cannot be written.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use crate::cli::console::cannot_write_message;
use crate::cli::interrupt;
use crate::pattern::{Header, RuleFinder, Source};
use crate::platform::atomic_file;
use crate::platform::control::Control;
use crate::{Board, Error, Format, Size};

pub struct BoardFile<'a> {
    path: &'a Path,
    format: Format,
    gzipped: bool,
    backup: BackupPolicy,
    /// If the last save failed, the path of the rescue snapshot that was written instead.
    rescue_snapshot_path: Option<PathBuf>,
}

/// When to keep the existing file under another name, rather than overwrite it.
#[derive(Clone, Copy)]
enum BackupPolicy {
    Never,
    Always,
    /// Only if the file is a snapshot, and is at a later generation than the board.
    IfLaterSnapshot,
}

impl<'a> BoardFile<'a> {
    /// The file of `-o`, which is normally overwritten. But a snapshot of a later generation may be
    /// a long run's work, so that is backed up in case `-g` was mistyped.
    pub fn for_output(path: &'a Path) -> Self {
        Self::new(path, BackupPolicy::IfLaterSnapshot)
    }

    /// The file of `--checkpoint`. An existing file is backed up, unless this run was resumed from
    /// that very file. `input` is the path that `board` was loaded from.
    pub fn for_checkpoint(path: &'a Path, board: &Board, input: Option<&Path>) -> Self {
        let target = |path| atomic_file::target(path).ok();
        let resumes = board.generation() > 0
            && input.is_some_and(|input| target(input) == target(path))
            && header_of(path).is_some_and(|old| has_same_settings(&old, board));
        Self::new(path, if resumes { BackupPolicy::Never } else { BackupPolicy::Always })
    }

    fn new(path: &'a Path, backup: BackupPolicy) -> Self {
        let (format, gzipped) = Format::of_path(path).unwrap_or((Format::Snapshot, false));
        Self { path, format, gzipped, backup, rescue_snapshot_path: None }
    }

    /// Saves the board. If that fails, it tries to save a rescue snapshot instead, and the error
    /// gives the snapshot's path.
    pub fn save(&mut self, board: &Board, header: &Header) -> Result<()> {
        match self.replace_file(board, header) {
            Ok(()) => {
                // Any rescue snapshot is out of date now. It is harmless if it cannot be removed.
                _ = self.rescue_snapshot_path.take().map(fs::remove_file);
                Ok(())
            }
            Err(error) => Err(self.save_rescue_snapshot(board, header, &error)),
        }
    }

    /// Tries to save a snapshot beside the file, and returns the error to show for `failure`.
    pub fn save_rescue_snapshot(
        &mut self,
        board: &Board,
        header: &Header,
        failure: &Error,
    ) -> anyhow::Error {
        let unused = || atomic_file::unused_name(self.path, "rescue", ".gpulife");
        let path = self.rescue_snapshot_path.clone().unwrap_or_else(unused);
        let (failure, shown) =
            (format!("{}: {failure}", cannot_write_message(self.path)), path.display());
        let draft =
            board.write_draft_file(&path, Format::Snapshot, false, header.clone(), Control::NONE);
        if let Err(error) = draft.and_then(|mut draft| Ok(draft.commit()?)) {
            return anyhow!("{failure}. The board could not be saved in {shown} either: {error}");
        }
        let error = anyhow!("{failure}. The board is saved in {shown} instead");
        self.rescue_snapshot_path = Some(path);
        error
    }

    fn replace_file(&mut self, board: &Board, header: &Header) -> crate::Result<()> {
        // Listing all the cells of a HashLife tree can take very long, but a snapshot of the tree
        // is quick. So let Ctrl+C stop such a save, and the caller then writes a rescue snapshot.
        let is_quicker_as_snapshot = !matches!(self.format, Format::Snapshot | Format::Macrocell)
            && board.is_tree_too_large_to_list()?;
        let control =
            if is_quicker_as_snapshot { interrupt::signal_control() } else { Control::NONE };
        let mut draft = board.write_draft_file(
            self.path,
            self.format,
            self.gzipped,
            header.clone(),
            control,
        )?;
        let is_later = |old: Header| old.generation > board.generation();
        let needs_backup = match self.backup {
            BackupPolicy::Never => false,
            BackupPolicy::Always => true,
            BackupPolicy::IfLaterSnapshot => {
                self.format == Format::Snapshot && header_of(self.path).is_some_and(is_later)
            }
        };
        if needs_backup { draft.commit_with_backup() } else { draft.commit() }?;
        self.backup = BackupPolicy::Never;
        Ok(())
    }
}

/// The header of the pattern file at `path`, or `None` if the file cannot be read.
pub fn header_of(path: &Path) -> Option<Header> {
    let source =
        Source::open(File::open(path).ok()?, RuleFinder::default().with_folder_of(path).into());
    Some(source.ok()?.header)
}

fn has_same_settings(header: &Header, board: &Board) -> bool {
    header.rule.unwrap_or_default() == board.rule()
        && header.size.unwrap_or(Size::OPEN) == board.size()
        && header.edge.unwrap_or_default() == board.edge()
}
