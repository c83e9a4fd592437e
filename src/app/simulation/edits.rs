//! The changes that a user makes to a board, other than by drawing.

use serde::{Deserialize, Serialize};

use super::paste::{self, PasteMode};
use super::stored_form;
use super::undo_record::UndoRecord;
use crate::backend::wire;
use crate::board::setup::Soup;
use crate::pattern::rule_line::{RuleLine, Surface};
use crate::pattern::{Anchor, Header};
use crate::{Board, Cells, Edge, Error, Overrides, Pattern, Rect, Result, Rule, Size, invalid};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UserEdit {
    /// Pastes `cells`, whose coordinates are relative to the top-left corner of `area`.
    Paste {
        #[serde(with = "stored_form::cells")]
        cells: Cells,
        #[serde(with = "stored_form::area")]
        area: Rect,
        mode: PasteMode,
    },
    Erase(#[serde(with = "stored_form::area")] Rect),
    EraseOutside(#[serde(with = "stored_form::area")] Rect),
    Fill(#[serde(with = "stored_form::area")] Rect, Soup),
    /// Changes the rule. A suffix such as `:T80,60` changes the board's size and edge too.
    Rule(#[serde(with = "stored_form::rule_line")] RuleLine),
    Grid(#[serde(with = "wire::text")] Size, #[serde(with = "wire::text")] Edge),
    /// Gives the present generation this number.
    Generation(u64),
    Clear,
}

impl UserEdit {
    /// Makes the edit, and returns the record that undoes it, or `None` if there is no memory for
    /// that.
    pub fn apply(&self, board: &mut Board) -> Result<Option<UndoRecord>> {
        match *self {
            Self::Paste { ref cells, area, mode } => {
                let (size, edge) = (board.size(), board.edge());
                let areas = paste::landing_places(area, size, edge)
                    .ok_or_else(|| does_not_fit("paste", area))?;
                let cells = paste::wrapped(cells.moved(area.x, area.y)?, size, edge)?;
                edit_areas(board, &areas, |board| mode.paste(board, &cells, &areas))
            }
            Self::EraseOutside(area) => {
                let outside = board.rect().without(area);
                edit_areas(board, &outside, |board| {
                    outside.iter().try_for_each(|&it| board.erase(it))
                })
            }
            Self::Erase(area) => edit_areas(board, &[area], |board| board.erase(area)),
            Self::Fill(area, Soup { density, seed }) => {
                edit_areas(board, &[area], |board| board.fill_stored_soup(area, density, seed))
            }
            Self::Rule(RuleLine { rule, grid }) => {
                let own_grid = (board.size(), board.edge());
                change_board(board, grid.map_or(own_grid, Surface::size_and_edge), rule)
            }
            Self::Grid(size, edge) => change_board(board, (size, edge), board.rule()),
            Self::Generation(number) => {
                let old = board.generation();
                board.set_generation(number).map(|()| Some(UndoRecord::Generation(old)))
            }
            Self::Clear => edit_whole_board(board, Board::clear),
        }
    }
}

/// Makes an `edit` that touches only `areas`, and returns the record that undoes it. An edit that
/// fails part of the way through is rolled back. If it cannot be, the error is `BoardLost`.
pub fn edit_areas(
    board: &mut Board,
    areas: &[Rect],
    edit: impl FnOnce(&mut Board) -> Result<()>,
) -> Result<Option<UndoRecord>> {
    let before = UndoRecord::of_areas(board, areas)?;
    let Err(error) = edit(board) else { return Ok(before) };
    let is_rolled_back = before.is_some_and(|before| before.apply(board).is_ok());
    let generation = board.generation();
    Err(if is_rolled_back { error } else { Error::BoardLost { generation, cause: error.into() } })
}

fn edit_whole_board(
    board: &mut Board,
    edit: impl FnOnce(&mut Board) -> Result<()>,
) -> Result<Option<UndoRecord>> {
    let before = UndoRecord::of_whole_board(board)?;
    edit(board).map(|()| before)
}

fn change_board(
    board: &mut Board,
    (size, edge): (Size, Edge),
    rule: Rule,
) -> Result<Option<UndoRecord>> {
    let old_rule = board.rule();
    if (size, edge) != (board.size(), board.edge()) {
        edit_whole_board(board, |board| {
            on_new_grid(board, size, edge, rule).map(|new| *board = new)
        })
    } else if rule.stores_cells_like(old_rule) {
        board.set_rule_keeping_stored_cells(rule).map(|()| Some(UndoRecord::Rule(old_rule)))
    } else {
        // This change of rule may alter cells' states, so undoing it needs a copy of the board.
        edit_whole_board(board, |board| board.set_rule_keeping_stored_cells(rule))
    }
}

pub fn does_not_fit(what: &str, Rect { width, height, .. }: Rect) -> Error {
    invalid!("the {what} is {width} x {height}, and does not fit on the board there")
}

/// A new board of the given size, edge and rule, with the cells of `board`. The cells keep their
/// positions if they fit there, and are centred otherwise.
fn on_new_grid(board: &Board, size: Size, edge: Edge, rule: Rule) -> Result<Board> {
    let header =
        Header { generation: board.generation(), anchor: Anchor::Loose, ..Header::default() };
    let cells = board.read_with_marks(board.rect())?.after_rule_change(board.rule(), rule)?;
    let overrides = Overrides { size: Some(size), edge: Some(edge), rule: Some(rule) };
    Board::with_pattern(board.engine(), Pattern::new(header, cells), overrides)
}
