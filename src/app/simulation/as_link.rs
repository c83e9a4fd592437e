//! Turns a document into a link, and a link into a document.
//!
//! A link holds either the present cells, or the opened pattern and the changes that lead from it
//! to the present. The cells open at once, and show nothing that the user has erased. The changes
//! fit in a link whatever the size of the board, but have to be replayed.

use super::change::{Change, Origin, PatternFile};
use super::document::Document;
use super::record::{Place, Record};
use crate::app::link::{self, Link};
use crate::board::setup::Soup;
use crate::platform::clock::Duration;
use crate::platform::notices;
use crate::{Board, Engine, Format, Result, invalid};

/// A soup that has run for less than this is shared by its seed, even if its cells would fit.
const MAX_UNNOTICED_REPLAY: Duration = Duration::from_secs(1);
/// More bytes of packed cells than this never fit in a link.
const MAX_CELL_BYTES: u64 = link::MAX_RLE_BYTES / 16;

impl Document {
    /// A link to the present board, without the view and the speed.
    pub fn link(&self) -> Result<Link> {
        self.history.check_board()?;
        let record = &self.history.record;
        let latest_edit = &record[record[self.place().step].revision].change;
        let is_fresh_soup = matches!(latest_edit, Change::Open(Origin { soup: Some(_), .. }))
            && self.history.running_time < MAX_UNNOTICED_REPLAY;
        let mut forms: [fn(&Self) -> _; 2] = [Self::link_of_cells, Self::link_of_changes];
        // A script's `LOOP` needs the starting pattern to go back to.
        if is_fresh_soup || self.script.loop_generation.is_some() {
            forms.reverse();
        }
        for form in forms {
            let Some(link) = form(self)? else { continue };
            let link = Link {
                name: Some(self.name.clone()),
                generation: Some(self.board.generation()),
                script_origin: Some(self.script_origin),
                ..link
            };
            if link.fits() {
                return Ok(link);
            }
        }
        Err(link::too_large())
    }

    fn link_of_cells(&self) -> Result<Option<Link>> {
        self.link_with_rle_of(&self.board)
    }

    fn link_of_changes(&self) -> Result<Option<Link>> {
        let record = &self.history.record;
        let mut changes = Vec::new();
        for Place { step, .. } in record.path_back_from(self.place()) {
            match &record[step].change {
                Change::Open(Origin { file, soup, .. }) if file.length()? <= MAX_CELL_BYTES => {
                    let (board, _) = file.open(self.board.engine(), None)?;
                    let soup = soup.map(|soup| (soup.density, soup.seed));
                    changes.reverse();
                    return Ok(self.link_with_rle_of(&board)?.map(|it| Link {
                        soup,
                        changes,
                        ..it
                    }));
                }
                Change::Open(_) | Change::Reset => {}
                change => changes.push((record[step].made_at.generation, change.clone())),
            }
        }
        Ok(None)
    }

    fn link_with_rle_of(&self, board: &Board) -> Result<Option<Link>> {
        let format = if board.max_bytes_to_read(board.rect())? <= MAX_CELL_BYTES {
            Format::Rle
        } else if board.is_tree_too_large_to_list()? && board.memory_of_copy() <= MAX_CELL_BYTES {
            Format::Macrocell
        } else {
            return Ok(None);
        };
        let mut rle = Vec::new();
        notices::collect(|| board.write(&mut rle, format, &self.notes)).0?;
        Ok(Some(Link { rle: String::from_utf8_lossy(&rle).into_owned(), ..Link::default() }))
    }

    /// Opens the board of `link`. The document may still have to replay the link's changes.
    pub fn of_link(engine: &Engine, link: &Link) -> Result<Self> {
        let file = PatternFile::written_by(0, |out| Ok(out.write_all(link.rle.as_bytes())?))?;
        let soup = link.soup.map(|(density, seed)| Soup { density, seed });
        let (board, notes) = file.open(engine, soup)?;
        let origin = Origin { file, soup, generation: board.generation() };
        let mut record = Record::new(origin.clone());
        let mut place = record.beginning(0);
        for (generation, change) in &link.changes {
            place.generation = *generation;
            record.check(place)?;
            if matches!(change, Change::Open(_)) {
                return Err(invalid!("a link can open only one pattern"));
            }
            place = record.add(place, change.clone());
        }
        place.generation = link.generation.unwrap_or(place.generation);
        record.check(place)?;

        let name = link.name.clone().or(notes.name.clone()).unwrap_or("link".to_owned());
        let mut document = Self::new(board, origin, name, notes)?;
        document.script_origin = link.script_origin.unwrap_or(document.script_origin);
        document.parse_script();
        document.take_record(record, 0, place)?;
        document.mark_saved(place);
        Ok(document)
    }
}
