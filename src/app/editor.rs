//! The mouse tools. Turns presses and drags on the board's cells into commands for the simulation.

use super::paste::Paste;
use super::simulation::{Command, PasteMode, SelectionEdit};
use super::view::Cell;
use crate::Rect;
use crate::render::view::Camera;

/// What the left button does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Draw,
    Select,
    Pan,
    /// The eyedropper: a click makes the pencil draw in the clicked cell's state.
    Pick,
}

pub struct Editor {
    pub tool: Tool,
    /// The cell state that the Draw tool draws in.
    pub state: u8,
    /// The window's copy of the selection, which changes at once during a drag. The simulation's
    /// selection replaces it whenever that thread has caught up with the window's commands.
    pub selection: Option<Rect>,
    pub paste: Option<Paste>,
    pub paste_mode: PasteMode,
    drag: Option<Drag>,
}

impl Default for Editor {
    fn default() -> Self {
        Self {
            tool: Tool::Draw,
            state: 1,
            selection: None,
            paste: None,
            paste_mode: PasteMode::Or,
            drag: None,
        }
    }
}

#[derive(Clone, Copy)]
enum Drag {
    Drawing { last: Cell },
    Selecting { from: Cell },
    Moving { from: Cell, to: Cell },
}

/// A click was refused, because cells are smaller than a pixel and the edit could not be seen.
#[derive(Debug, PartialEq)]
pub struct ZoomedOutTooFar;

impl Editor {
    pub fn press(
        &mut self,
        cell: Cell,
        shift: bool,
        camera: &Camera,
        board: Rect,
    ) -> Result<Option<Command>, ZoomedOutTooFar> {
        if !shift && self.would_move(cell) {
            self.drag = Some(Drag::Moving { from: cell, to: cell });
            return Ok(None);
        }
        if shift || self.tool == Tool::Select {
            self.drag = Some(Drag::Selecting { from: cell });
            return Ok(self.drag_to(cell, board));
        }
        if self.tool == Tool::Pan {
            return Ok(None);
        }
        if !camera.shows_single_cells() {
            return Err(ZoomedOutTooFar);
        }
        if self.tool == Tool::Pick {
            return Ok(Some(Command::Pick(cell)));
        }
        self.drag = Some(Drag::Drawing { last: cell });
        Ok(Some(Command::Draw(vec![cell], self.state)))
    }

    pub fn drag_to(&mut self, cell: Cell, board: Rect) -> Option<Command> {
        match self.drag.as_mut()? {
            Drag::Selecting { from } => {
                self.selection =
                    Rect::of_cell(*from).union(Rect::of_cell(cell)).intersection(board);
                Some(Command::Select(self.selection))
            }
            Drag::Moving { to, .. } => {
                *to = cell;
                None
            }
            Drag::Drawing { last } if *last == cell => None,
            Drag::Drawing { last } => {
                Some(Command::Draw(line(std::mem::replace(last, cell), cell), self.state))
            }
        }
    }

    pub fn release(&mut self) -> Option<Command> {
        match self.drag.take()? {
            Drag::Drawing { .. } => Some(Command::EndStroke),
            Drag::Moving { from, to } if from != to => {
                Some(Command::EditSelection(SelectionEdit::Move(to.0 - from.0, to.1 - from.1)))
            }
            Drag::Moving { .. } | Drag::Selecting { .. } => None,
        }
    }

    /// Whether a drag that starts at `cell` would move the selection.
    pub fn would_move(&self, cell: Cell) -> bool {
        self.tool == Tool::Select
            && self.selection.is_some_and(|it| it.contains(Rect::of_cell(cell)))
    }

    /// Where the selection is being dragged to.
    pub fn destination(&self) -> Option<Rect> {
        let Drag::Moving { from, to } = self.drag? else { return None };
        Some(self.selection?.moved(to.0 - from.0, to.1 - from.1))
    }

    pub fn is_drawing(&self) -> bool {
        matches!(self.drag, Some(Drag::Drawing { .. }))
    }

    /// Whether a drag with the left button pans the view.
    pub fn pans(&self) -> bool {
        self.tool == Tool::Pan && self.drag.is_none()
    }
}

/// No screen shows this many single cells. So if the pointer moves further, the view has jumped.
const MAX_LINE_CELLS: i64 = 1 << 16;

/// A line of cells with no gaps, from just after `from` up to and including `to`. After a jump of
/// the view, it is only `to`.
pub fn line(from: Cell, to: Cell) -> Vec<Cell> {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let steps = dx.abs().max(dy.abs());
    if steps > MAX_LINE_CELLS {
        return vec![to];
    }
    let along = |distance: i64, step: i64| (2 * distance * step + steps).div_euclid(2 * steps);
    (1..=steps).map(|step| (from.0 + along(dx, step), from.1 + along(dy, step))).collect()
}
