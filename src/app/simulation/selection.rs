//! What can be done to the selected cells where they are.

use super::edits::does_not_fit;
use super::turn::Turn;
use crate::pattern::Header;
use crate::{Board, Cells, Engine, Overrides, Pattern, Rect, Result, Rule, invalid};

#[derive(Clone, Copy, PartialEq)]
pub enum SelectionEdit {
    /// Rotates or flips the selection about its middle.
    Turn(Turn),
    Move(i64, i64),
    Advance,
    Shrink,
}

impl SelectionEdit {
    /// The new selection, and the cells that replace the old one's if they change.
    pub fn outcome(self, board: &Board, area: Rect) -> Result<(Rect, Option<Cells>)> {
        let cells = board.read_with_marks(area)?;
        let (selection, cells) = match self {
            Self::Turn(turn) => {
                let (cells, turned) = turn.apply(&cells, area, area.middle(), board.rule())?;
                (turned, cells)
            }
            Self::Move(dx, dy) => (area.moved(dx, dy), cells.moved(dx, dy)?),
            Self::Advance => {
                let next = advanced(cells, board.rule(), board.generation())?;
                (next.bounds().map_or(area, |bounds| bounds.union(area)), next)
            }
            Self::Shrink => {
                let empty = || invalid!("the selection has no live cells");
                return Ok((cells.bounds().ok_or_else(empty)?, None));
            }
        };
        let whole = board.size().rect();
        let fits = cells.bounds().is_none_or(|bounds| whole.contains(bounds));
        let on_board = selection.intersection(whole).filter(|_| fits);
        Ok((on_board.ok_or_else(|| does_not_fit("selection", selection))?, Some(cells)))
    }
}

/// Runs `cells` alone for one generation. Under a rule whose background flashes it runs two, so
/// that the result still suits the background at `generation`.
pub fn advanced(cells: Cells, rule: Rule, generation: u64) -> Result<Cells> {
    let header = Header { rule: Some(rule), generation: generation % 2, ..Header::default() };
    let mut alone =
        Board::with_pattern(&Engine::cpu(), Pattern::new(header, cells), Overrides::default())?;
    alone.step(rule.background_period())?;
    alone.read_with_marks(alone.size().rect())
}
