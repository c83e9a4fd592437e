//! A file that the board is saved in, by `-o` or `--checkpoint`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use crate::cli::console::cannot_write;
use crate::cli::interrupt;
use crate::pattern::{Header, Limits, RuleFinder, Source};
use crate::platform::atomic_file;
use crate::platform::cancel::NEVER;
use crate::{Board, Error, Format, Size};

pub struct BoardFile<'a> {
    path: &'a Path,
    format: Format,
    gzipped: bool,
    backup: Backup,
    /// The snapshot that holds the board because the last save failed.
    rescue: Option<PathBuf>,
}

/// Whether the file that is there now is kept when it is replaced.
#[derive(Clone, Copy)]
enum Backup {
    Never,
    Always,
    /// Only if it is of a later generation than the board.
    IfLater,
}

impl<'a> BoardFile<'a> {
    /// `-o` replaces its file, as with any command. But a snapshot of a later generation may be a
    /// long run's work, so it is backed up in case `-g` was mistyped.
    pub fn output(path: &'a Path) -> Self {
        let file = Self::new(path, Backup::Never);
        let backup = if file.format == Format::Snapshot { Backup::IfLater } else { Backup::Never };
        Self { backup, ..file }
    }

    /// Only the run that is resumed from a checkpoint may replace it with no backup. `input` is
    /// where `board` has just come from.
    pub fn checkpoint(path: &'a Path, board: &Board, input: Option<&Path>) -> Self {
        let target = |path| atomic_file::target(path).ok();
        let resumes = board.generation() > 0
            && input.is_some_and(|input| target(input) == target(path))
            && header_of(path).is_some_and(|old| has_same_settings(&old, board));
        Self::new(path, if resumes { Backup::Never } else { Backup::Always })
    }

    fn new(path: &'a Path, backup: Backup) -> Self {
        let (format, gzipped) = Format::of_path(path).unwrap_or((Format::Snapshot, false));
        Self { path, format, gzipped, backup, rescue: None }
    }

    /// Warns if the format cannot hold the board. This is no error yet, since the board may shrink.
    pub fn warn_if_format_cannot_hold(&self, board: &Board) {
        if let Err(error) = board.check_fits_in(self.format, Limits::STANDARD) {
            log::warn!(
                "{} cannot hold the board as it is now ({error}); unless that changes, a snapshot will be saved instead",
                self.path.display()
            );
        }
    }

    /// Saves the board. On failure it tries to save a snapshot instead, and the error says where.
    pub fn save(&mut self, board: &Board, header: &Header) -> Result<()> {
        match self.replace(board, header) {
            Ok(()) => {
                // Any rescue snapshot is out of date now. It is harmless if it cannot be removed.
                _ = self.rescue.take().map(fs::remove_file);
                Ok(())
            }
            Err(error) => Err(self.rescue(board, header, &error)),
        }
    }

    /// Tries to save a snapshot beside the file, and returns the error to show for `failure`.
    pub fn rescue(&mut self, board: &Board, header: &Header, failure: &Error) -> anyhow::Error {
        let unused = || atomic_file::unused_name(self.path, "rescue", ".gpulife");
        let path = self.rescue.clone().unwrap_or_else(unused);
        let (failure, shown) = (format!("{}: {failure}", cannot_write(self.path)), path.display());
        let draft = board.draft(&path, Format::Snapshot, false, header.clone(), &NEVER);
        if let Err(error) = draft.and_then(|mut draft| Ok(draft.commit()?)) {
            return anyhow!("{failure}. The board could not be saved in {shown} either: {error}");
        }
        let error = anyhow!("{failure}. The board is saved in {shown} instead");
        self.rescue = Some(path);
        error
    }

    fn replace(&mut self, board: &Board, header: &Header) -> crate::Result<()> {
        // A tree is saved as a snapshot in no time, so Ctrl+C need not wait for all its cells.
        let is_quicker_as_snapshot = !matches!(self.format, Format::Snapshot | Format::Macrocell)
            && board.is_compact_tree()?;
        let stop = if is_quicker_as_snapshot { interrupt::stop_flag() } else { &NEVER };
        let mut draft = board.draft(self.path, self.format, self.gzipped, header.clone(), stop)?;
        let is_later = |old: Header| old.generation > board.generation();
        match self.backup {
            Backup::Always => draft.commit_with_backup()?,
            Backup::IfLater if header_of(self.path).is_some_and(is_later) => {
                draft.commit_with_backup()?
            }
            Backup::IfLater | Backup::Never => draft.commit()?,
        }
        self.backup = Backup::Never;
        Ok(())
    }
}

pub fn header_of(path: &Path) -> Option<Header> {
    let source = Source::open(File::open(path).ok()?, RuleFinder::default().beside(path).into());
    Some(source.ok()?.header)
}

fn has_same_settings(header: &Header, board: &Board) -> bool {
    header.rule.unwrap_or_default() == board.rule()
        && header.size.unwrap_or(Size::OPEN) == board.size()
        && header.edge.unwrap_or_default() == board.edge()
}
