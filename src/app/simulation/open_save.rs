//! Opens a document from a file or a soup, and saves a document to a file.

use std::path::{Path, PathBuf};

use super::change::Origin;
use super::document::Document;
use super::messages::SavedPart;
use crate::board::setup::Setup;
use crate::platform::control::Control;
use crate::platform::file_names::file_name;
use crate::platform::{files, wording};
use crate::{Engine, Error, Notes, Result, invalid};

impl Document {
    pub fn open(engine: &Engine, setup: &Setup, control: Control) -> Result<Self> {
        // The window shows the stored cells, and the links that it has made name soups of those.
        let setup = Setup { has_stored_soup: true, ..setup.clone() };
        let (board, notes) = setup.build_with_control(engine, control)?;
        let unnamed = if setup.soup.is_some() { "soup" } else { "new board" };
        let name = setup.pattern.as_deref().map_or(unnamed.to_owned(), file_name);
        let name = setup.notes.as_ref().and_then(|notes| notes.name.clone()).unwrap_or(name);
        let file = setup.pattern.clone().filter(|path| files::is_file(path));
        let origin = Origin::of(&board, setup.soup.filter(|_| setup.pattern.is_none()))?;
        let mut document = Self::new(board, origin, name, notes)?;
        document.file = file;
        Ok(document)
    }

    /// Saving only the selection leaves the document's own name and unsaved edits as they are.
    pub fn save(&mut self, path: &Path, part: SavedPart) -> Result<()> {
        self.history.check_board()?;
        match (part, self.start()) {
            (SavedPart::Selection, _) => {
                return self.selection_alone()?.save(path, &Notes::default());
            }
            (SavedPart::Start, Some(start)) => {
                self.history.board_at(start, self.board.engine())?.save(path, &self.notes)?;
                self.mark_saved(start);
            }
            _ => {
                self.board.save(path, &self.notes)?;
                self.mark_saved(self.place());
            }
        }
        (self.name, self.file) = (file_name(path), Some(path.to_owned()));
        Ok(())
    }

    /// Saves the selection as one of the user's own parts, and returns the part's name.
    pub fn keep_part(&self, path: &Path) -> Result<String> {
        self.history.check_board()?;
        let (part, name) = (self.selection_alone()?, file_name(&path.with_extension("")));
        if part.extent()?.is_none() {
            return Err(invalid!("the selection has no live cells"));
        }
        path.parent().map_or(Ok(()), files::create_dir_all)?;
        part.save(path, &Notes { name: Some(name.clone()), ..Notes::default() })?;
        Ok(name)
    }
}

/// Adds `extension` to a path that has none. It is an error if that file exists, because the file
/// dialog asked only about replacing the name as it was typed.
pub fn with_default_extension(path: PathBuf, extension: &str) -> Result<PathBuf> {
    if path.extension().is_some() {
        return Ok(path);
    }
    let path = path.with_extension(extension);
    if files::is_file(&path) {
        Err(invalid!("{} exists; type its whole name to replace it", wording::file(&path)))
    } else {
        Ok(path)
    }
}

pub fn cannot_write(path: &Path, error: Error) -> Error {
    error.context(format!("cannot write {}", wording::file(path)))
}
