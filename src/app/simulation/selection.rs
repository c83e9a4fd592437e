//! The selected rectangle of the board, and the edits that apply to it.
//!
//! Once a selection has been moved or turned, it *floats*. Its cells are written on the board like
//! any others, but the selection remembers the cells that they cover, and restores those when it
//! moves on. *Putting down* a selection only discards that memory, and does not change the board.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::edits::{self, UserEdit, does_not_fit};
use super::stored_form;
use super::transform::{Turn, advanced};
use super::undo_record::UndoRecord;
use crate::board::setup::Soup;
use crate::{Board, Cells, Rect, Result, invalid};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SelectionEdit {
    Turn(Turn),
    Move(
        #[serde(deserialize_with = "stored_form::distance")] i64,
        #[serde(deserialize_with = "stored_form::distance")] i64,
    ),
    Advance,
    Erase,
    EraseOutside,
    Fill(Soup),
}

#[derive(Clone)]
pub struct Selection {
    /// The rectangle may reach past the board's border, but the live cells in it may not.
    pub area: Rect,
    floating: Option<Arc<Floating>>,
}

struct Floating {
    cells: Cells,
    /// The cells that the board would have in the area if the floating cells were taken away.
    beneath: Cells,
    /// Under a hexagonal rule, the cell that the selection rotates about.
    pivot: (i64, i64),
}

impl Selection {
    pub fn of(area: Rect) -> Self {
        Self { area, floating: None }
    }

    pub fn is_floating(&self) -> bool {
        self.floating.is_some()
    }

    pub fn floating_cells(&self) -> Option<&Cells> {
        self.floating.as_ref().map(|it| &it.cells)
    }

    /// The same floating cells, if there are any, in another rectangle.
    pub fn with_area(&self, area: Rect) -> Self {
        Self { area, ..self.clone() }
    }

    pub fn bytes(&self) -> u64 {
        self.floating.as_ref().map_or(0, |it| it.cells.bytes() + it.beneath.bytes())
    }

    pub fn put_down_in(slot: &mut Option<Self>) {
        *slot = slot.as_ref().map(|it| Self::of(it.area));
    }

    /// The selected cells. For a floating selection, the cells that it covers are left out.
    pub fn cells(&self, board: &Board) -> Result<Cells> {
        self.floating_cells().cloned().map_or_else(|| board.read_with_marks(self.area), Ok)
    }

    /// The selection, shrunk to the bounding box of its live cells.
    pub fn shrunk(&self, board: &Board) -> Result<Self> {
        let area = self.cells(board)?.bounds();
        Ok(self.with_area(area.ok_or_else(|| invalid!("the selection has no live cells"))?))
    }

    /// Makes the edit. Returns the selection afterwards, and the record that undoes the edit.
    pub fn edit(
        &self,
        edit: SelectionEdit,
        board: &mut Board,
    ) -> Result<(Self, Option<UndoRecord>)> {
        let Self { area, .. } = *self;
        let (x, y) = self.floating.as_ref().map_or(area.middle(), |it| it.pivot);
        let in_place = |edit: UserEdit, board: &mut Board| Ok((Self::of(area), edit.apply(board)?));
        match edit {
            SelectionEdit::Turn(turn) => {
                let (cells, area) = turn.apply(&self.cells(board)?, area, (x, y), board.rule())?;
                self.float(cells, area, (x, y), board)
            }
            SelectionEdit::Move(dx, dy) => {
                let cells = self.cells(board)?.moved(dx, dy)?;
                self.float(cells, area.moved(dx, dy), (x + dx, y + dy), board)
            }
            SelectionEdit::Advance => {
                let next = advanced(self.cells(board)?, board.rule(), board.generation())?;
                let area = next.bounds().map_or(area, |bounds| bounds.union(area));
                self.float(next, area, (x, y), board)
            }
            SelectionEdit::Erase if self.is_floating() => {
                Ok((Self::of(area), self.float(Cells::default(), area, (x, y), board)?.1))
            }
            SelectionEdit::Erase => in_place(UserEdit::Erase(area), board),
            SelectionEdit::EraseOutside => in_place(UserEdit::EraseOutside(area), board),
            SelectionEdit::Fill(soup) => in_place(UserEdit::Fill(area, soup), board),
        }
    }

    /// Takes the selected cells off the board, restoring what they covered, and writes `cells` in
    /// `area` as the new floating selection.
    fn float(
        &self,
        cells: Cells,
        area: Rect,
        pivot: (i64, i64),
        board: &mut Board,
    ) -> Result<(Self, Option<UndoRecord>)> {
        let whole = board.rect();
        if whole.intersection(area).is_none()
            || cells.bounds().is_some_and(|it| !whole.contains(it))
        {
            return Err(does_not_fit("selection", area));
        }
        let mut beneath = Cells::default();
        let undo_record = edits::edit_areas(board, &[self.area, area], |board| {
            board.erase(self.area)?;
            self.floating.iter().try_for_each(|old| board.paste(&old.beneath, 0, 0))?;
            beneath = board.read_with_marks(area)?;
            board.paste(&cells, 0, 0)
        })?;
        Ok((Self { area, floating: Some(Floating { cells, beneath, pivot }.into()) }, undo_record))
    }
}
