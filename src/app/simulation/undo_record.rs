//! What it takes to reverse one edit.

use std::sync::Arc;

use crate::board::Saved;
use crate::{Board, Cells, Rect, Result, Rule};

/// The undo history drops its oldest steps to stay within this many bytes.
pub const MAX_UNDO_BYTES: u64 = 512 << 20;

/// Applying a change returns the change that reverses it.
pub enum UndoRecord {
    /// Cells with the states to give them, and the states that they have.
    Drawn {
        wanted: Vec<(i64, i64, u8)>,
        present: Vec<(i64, i64, u8)>,
    },
    Areas(Vec<(Rect, Cells)>),
    Rule(Rule),
    WholeBoard(Arc<Saved>),
    /// The step leaves the board as it is.
    Nothing,
}

impl UndoRecord {
    /// The whole board as it is now, if there is room to keep it.
    pub fn of_whole_board(board: &Board) -> Result<Option<Self>> {
        let copy =
            if board.memory_of_copy() <= MAX_UNDO_BYTES { Saved::copy_of(board)? } else { None };
        Ok(copy.map(|copy| Self::WholeBoard(copy.into())))
    }

    /// The cells in `areas` as they are now, if there is room to keep them.
    pub fn of_areas(board: &Board, areas: &[Rect]) -> Result<Option<Self>> {
        if areas.iter().map(|&area| board.most_bytes_in(area)).sum::<Result<u64>>()?
            > MAX_UNDO_BYTES / 16
        {
            return Self::of_whole_board(board);
        }
        let parts = areas.iter().map(|&area| Ok((area, board.read_with_marks(area)?)));
        Ok(Some(Self::Areas(parts.collect::<Result<_>>()?)))
    }

    pub fn bytes(&self) -> u64 {
        match self {
            Self::Drawn { wanted, .. } => 2 * size_of_val(&**wanted) as u64,
            Self::Areas(parts) => parts.iter().map(|(_, cells)| cells.bytes()).sum(),
            Self::Rule(_) | Self::Nothing => 0,
            Self::WholeBoard(saved) => saved.memory(),
        }
    }

    pub fn apply(&self, board: &mut Board) -> Result<Option<Self>> {
        let inverse = match self {
            Self::Drawn { wanted, present } => {
                Some(Self::Drawn { wanted: present.clone(), present: wanted.clone() })
            }
            Self::Areas(parts) => {
                Self::of_areas(board, &Vec::from_iter(parts.iter().map(|part| part.0)))?
            }
            Self::Rule(_) => Some(Self::Rule(board.rule())),
            Self::WholeBoard(_) => Self::of_whole_board(board)?,
            Self::Nothing => Some(Self::Nothing),
        };
        match self {
            Self::Drawn { wanted, .. } => board.set_states(wanted)?,
            Self::Areas(parts) => {
                for (area, cells) in parts {
                    board.erase(*area).and_then(|()| board.paste(cells, 0, 0))?;
                }
            }
            Self::Rule(rule) => board.try_set_rule(*rule)?,
            Self::WholeBoard(saved) => saved.restore(board)?,
            Self::Nothing => {}
        }
        Ok(inverse)
    }
}
