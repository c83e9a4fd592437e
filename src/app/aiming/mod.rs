//! The lines that help the user to aim floating cells.
//!
//! While cells float, other threads run them alone, and together with the board, to see where ships
//! will fly. A floating part for circuits also shows the glider that it takes, and snaps to a nearby
//! stream that has that glider's direction.

mod forecast;
mod part_input;
mod ship_path;
#[cfg(test)]
mod tests;

use super::paste::Paste;
use super::simulation::{PasteMode, Status, UserEdit};
use super::view::Cell;
use crate::{Cells, Edge, Rule, Size};
use forecast::{Forecaster, Scene, run_alone, run_on_board};
pub use ship_path::ShipPath;

/// A board, or a floating pattern, of more cells than this is not run ahead.
pub const MAX_CELLS: u64 = 20_000;
/// A part snaps to a stream if that moves it by at most this many cells on each axis.
const MAX_SNAP_CELLS: f64 = 3.0;
/// When the view is zoomed out, it may move by this many pixels instead.
const MAX_SNAP_PIXELS: f64 = 12.0;

/// How a floating part would fare in a stream of gliders.
pub enum Verdict {
    NotLinedUp,
    Works,
    /// The part is lined up, but the gliders come too often or at the wrong time.
    Destroyed,
}

#[derive(Default)]
pub struct Aiming {
    /// The floating cells alone, with the top-left of their bounds at the origin.
    alone: Forecaster,
    board: Forecaster,
    /// The board, as it would be if the paste were placed now.
    together: Forecaster,
    /// Where on the board the top-left of the floating cells is.
    corner: Cell,
    /// If the floating cells are a part for circuits, the cells that it takes, measured from `corner`.
    input: Option<&'static Cells>,
}

impl Aiming {
    /// Keeps the lines up to date with the board, and with the paste or the floating selection.
    pub fn update(&mut self, status: &Status, paste: Option<&Paste>, mode: PasteMode) {
        let (area, floating) = match (paste, &status.floating_cells) {
            (Some(paste), _) => {
                let is_small = paste.cells.population() <= MAX_CELLS;
                (
                    Some(paste.area()),
                    is_small.then(|| paste.cells_for_rule(status.rule).ok()).flatten(),
                )
            }
            (None, Some(cells)) => (cells.bounds(), cells.at_origin().ok()),
            (None, None) => (None, None),
        };
        let (Some(area), Some(floating)) = (area, floating) else { return *self = Self::default() };
        self.corner = (area.x, area.y);
        self.input = part_input::input_of(&floating, status.rule);

        let scene = |cells| Scene {
            size: status.size,
            edge: status.edge,
            rule: status.rule,
            generation: status.rule.phase_at(status.generation),
            cells,
            edit: None,
        };
        let fed = self.input.and_then(|input| floating.or(input).ok());
        let alone = scene(fed.unwrap_or_else(|| floating.clone()).into());
        self.alone.update(Some(Scene { size: Size::OPEN, edge: Edge::Torus, ..alone }), run_alone);
        let board = status.cells.clone().map(scene);
        let edit = paste.map(|_| UserEdit::Paste { cells: floating, area, mode });
        let together = board.clone().filter(|_| edit.is_some()).map(|it| Scene { edit, ..it });
        self.board.update(board, run_on_board);
        self.together.update(together, run_on_board);
    }

    pub fn is_busy(&self) -> bool {
        [&self.alone, &self.board, &self.together].iter().any(|it| it.is_busy())
    }

    /// The paths of the ships that the floating cells would send out if they were alone. For a part
    /// for circuits, those are the paths of a glider into it and out of it.
    pub fn own_paths(&self) -> impl Iterator<Item = ShipPath> {
        let paths = self.alone.with_same(|it| &it.cells).into_iter().flat_map(|it| &it.paths);
        paths.map(|path| path.moved(self.corner))
    }

    /// The paths of ships on the board. They allow for the paste, once it has been run where it is.
    pub fn board_paths(&self) -> &[ShipPath] {
        self.together.with_same(|it| &it.edit).map_or(self.board.paths(), |it| &it.paths)
    }

    /// If the paste is a part that takes gliders, and the board has ships, says how the part would fare.
    pub fn verdict(&self, paste: &Paste) -> Option<Verdict> {
        self.input.and_then(glider_path).filter(|_| !self.board.paths().is_empty())?;
        let is_lined_up = paste.snap.is_some() && paste.nudge == (0, 0);
        // As the paste slides along a stream, the last forecast stands in for the next.
        Some(match (is_lined_up, self.together.latest().is_some_and(|it| it.destroys_part)) {
            (false, _) => Verdict::NotLinedUp,
            (true, false) => Verdict::Works,
            (true, true) => Verdict::Destroyed,
        })
    }

    /// The cells of the glider or Herschel that the floating part takes.
    pub fn input_cells(&self) -> impl Iterator<Item = Cell> {
        let (left, top) = self.corner;
        self.input.into_iter().flat_map(Cells::iter).map(move |(x, y)| (left + x, top + y))
    }

    /// If `paste` is a part that takes gliders, moves it onto the nearest stream that is close enough.
    pub fn snap(&self, paste: &mut Paste, rule: Rule, pixels_per_cell: f64) {
        let path = part_input::input_of(&paste.cells, rule).and_then(glider_path);
        let area = paste.area_at_pointer();
        let shift_onto = |stream| path?.moved((area.x, area.y)).shift_onto(stream);
        let distance = |&(dx, dy): &Cell| dx.unsigned_abs().max(dy.unsigned_abs());
        let nearest = self.board.paths().iter().filter_map(shift_onto).min_by_key(distance);
        let reach = MAX_SNAP_CELLS.max(MAX_SNAP_PIXELS / pixels_per_cell);
        paste.snap = nearest.filter(|it| distance(it) as f64 <= reach);
    }
}

fn glider_path(input: &Cells) -> Option<ShipPath> {
    ShipPath::of_ship(input.iter().collect(), Rule::default(), 0)
}
