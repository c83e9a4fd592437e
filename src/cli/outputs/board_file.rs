//! A file that the board is saved in, by `-o` or `--checkpoint`.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};

use super::cannot_write;
use crate::pattern::{Header, Source};
use crate::{Board, Format, Notes, Size, atomic_file};

pub struct BoardFile<'a> {
    path: &'a Path,
    format: Format,
    gzipped: bool,
    backup: Backup,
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
    /// `-o` replaces its file, as with any command. But a later snapshot is a long run's work, and
    /// a slip of `-g` must not cost that.
    pub fn output(path: &'a Path) -> Self {
        let file = Self::new(path, Backup::Never);
        if file.format == Format::Snapshot {
            Self { backup: Backup::IfLater, ..file }
        } else {
            file
        }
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
        Self { path, format, gzipped, backup }
    }

    pub fn save(&mut self, board: &Board, notes: &Notes) -> Result<()> {
        self.replace(board, notes).with_context(|| cannot_write(self.path))
    }

    fn replace(&mut self, board: &Board, notes: &Notes) -> crate::Result<()> {
        let mut draft = board.draft(self.path, self.format, self.gzipped, notes)?;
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

fn header_of(path: &Path) -> Option<Header> {
    Some(Source::open(File::open(path).ok()?, false).ok()?.header)
}

fn has_same_settings(header: &Header, board: &Board) -> bool {
    header.rule.unwrap_or_default() == board.rule()
        && header.size.unwrap_or(Size::OPEN) == board.size()
        && header.edge.unwrap_or_default() == board.edge()
}
