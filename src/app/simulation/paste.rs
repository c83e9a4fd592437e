//! Puts pasted cells on the board. On a torus or another joined surface, a paste that crosses the
//! edge continues on the other side.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::universe::folded::copies;
use crate::{Board, Cells, Edge, Rect, Result, Size};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PasteMode {
    /// The paste's live cells are added to those on the board.
    #[default]
    Or,
    /// The paste replaces everything in its rectangle, so its dead cells erase.
    Copy,
    /// Like `Or`, but a pasted cell that lands on a cell of the same state erases that cell.
    Xor,
}

impl PasteMode {
    pub const ALL: [Self; 3] = [Self::Or, Self::Copy, Self::Xor];

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    /// Pastes `cells`, which must lie within `areas`. The areas must lie on the board.
    pub(super) fn paste(self, board: &mut Board, cells: &Cells, areas: &[Rect]) -> Result<()> {
        match self {
            Self::Or => board.paste(cells, 0, 0),
            Self::Copy => {
                areas.iter().try_for_each(|&area| board.erase(area))?;
                board.paste(cells, 0, 0)
            }
            Self::Xor if board.rule().states() == 2 && cells.highest_state() < 2 => {
                board.flip(cells)
            }
            Self::Xor => {
                let mut present = FxHashSet::default();
                for &area in areas {
                    present.extend(board.read_with_marks(area)?.states());
                }
                let result =
                    |cell @ (x, y, _)| if present.contains(&cell) { (x, y, 0) } else { cell };
                board.set_states(&Vec::from_iter(cells.states().map(result)))
            }
        }
    }
}

/// The rectangles of the board that a paste at `area` covers: first the part that is on the board,
/// and then any parts that wrap round an edge. `None` if the paste would cross a dead or mirrored
/// edge, or is so large that it would wrap onto itself.
pub fn landing_places(area: Rect, size: Size, edge: Edge) -> Option<Vec<Rect>> {
    let board = size.rect_with(edge);
    let wraps = !matches!(edge, Edge::Dead | Edge::Mirror)
        && area.width <= board.width
        && area.height <= board.height;
    let on_board = area.intersection(board).filter(|&part| part == area || wraps)?;
    let copies = copies::around(size, edge).into_iter();
    let wrapped = copies.filter_map(|copy| Some(copy.source(board, copy.area.intersection(area)?)));
    Some([on_board].into_iter().chain(wrapped).collect())
}

/// Wraps the cells that lie beyond a joined edge back onto the board.
pub(super) fn wrapped(cells: Cells, size: Size, edge: Edge) -> Result<Cells> {
    let (board, copies) = (size.rect_with(edge), copies::around(size, edge));
    if cells.bounds().is_none_or(|bounds| board.contains(bounds)) {
        return Ok(cells);
    }
    Cells::from_states(cells.states().map(|(x, y, state)| {
        let cell = Rect::of_cell((x, y));
        let copy = copies.iter().find(|copy| copy.area.contains(cell));
        let Rect { x, y, .. } = copy.map_or(cell, |copy| copy.source(board, cell));
        (x, y, state)
    }))
}
