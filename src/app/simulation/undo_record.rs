//! The data that the history stores to undo one edit without a replay.

use std::sync::Arc;

use crate::board::Saved;
use crate::{Board, Cells, Rect, Result, Rule};

/// The history keeps at most this many bytes for older steps, and replays to undo any others.
pub const MAX_UNDO_BYTES: u64 = 512 << 20;

/// A stored change to the board that reverses one edit.
pub enum UndoRecord {
    /// Reverses a pencil stroke, by giving each cell at (x, y) its old state.
    Drawn(Vec<(i64, i64, u8)>),
    /// Replaces the contents of each rectangle with the stored cells.
    Areas(Vec<(Rect, Cells)>),
    Rule(Rule),
    Generation(u64),
    /// Replaces the whole board with a stored copy.
    WholeBoard(Arc<Saved>),
}

impl UndoRecord {
    /// A record that restores the whole board to how it is now, or `None` if there is no memory for
    /// it.
    pub fn of_whole_board(board: &Board) -> Result<Option<Self>> {
        let copy = if board.memory_of_copy() <= MAX_UNDO_BYTES {
            Saved::copy_if_room(board)?
        } else {
            None
        };
        Ok(copy.map(|copy| Self::WholeBoard(copy.into())))
    }

    /// A record that restores `areas` to how they are now, or `None` if there is no memory for it.
    /// If the areas hold very many cells, it copies the whole board instead.
    pub fn of_areas(board: &Board, areas: &[Rect]) -> Result<Option<Self>> {
        if areas.iter().map(|&area| board.max_bytes_to_read(area)).sum::<Result<u64>>()?
            > MAX_UNDO_BYTES / 16
        {
            return Self::of_whole_board(board);
        }
        let parts = areas.iter().map(|&area| Ok((area, board.read_with_marks(area)?)));
        Ok(Some(Self::Areas(parts.collect::<Result<_>>()?)))
    }

    pub fn bytes(&self) -> u64 {
        match self {
            Self::Drawn(cells) => size_of_val(&**cells) as u64,
            Self::Areas(parts) => parts.iter().map(|(_, cells)| cells.bytes()).sum(),
            Self::Rule(_) | Self::Generation(_) => 0,
            Self::WholeBoard(saved) => saved.memory(),
        }
    }

    pub fn apply(&self, board: &mut Board) -> Result<()> {
        match self {
            Self::Drawn(cells) => board.set_states(cells),
            Self::Areas(parts) => parts.iter().try_for_each(|(area, cells)| {
                board.erase(*area).and_then(|()| board.paste(cells, 0, 0))
            }),
            Self::Rule(rule) => board.set_rule_keeping_stored_cells(*rule),
            Self::Generation(number) => board.set_generation(*number),
            Self::WholeBoard(saved) => saved.restore(board),
        }
    }
}
