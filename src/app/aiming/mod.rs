//! The lines that help the user to aim floating cells.
//!
//! While cells float, other threads run them alone, and together with the board, to see where ships
//! will fly. A floating part for circuits also shows the glider that it takes, and snaps to a nearby
//! stream that has that glider's direction.

mod part_input;
mod ship_path;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::paste::Paste;
use super::simulation::{PasteMode, Status, UserEdit};
use super::view::Cell;
use crate::pattern::Header;
use crate::platform::control::Control;
use crate::platform::threads::Task;
use crate::{Board, Cells, Edge, Engine, Overrides, Pattern, Result, Rule, Size};
pub use ship_path::ShipPath;

/// A board, or a floating pattern, of more cells than this is not run ahead.
pub const MAX_CELLS: u64 = 20_000;
const MAX_MEMORY: u64 = 256 << 20;
/// A part snaps to a stream if that moves it by at most this many cells on each axis.
const MAX_SNAP_CELLS: f64 = 3.0;
/// When the view is zoomed out, it may move by this many pixels instead.
const MAX_SNAP_PIXELS: f64 = 12.0;

#[derive(Default)]
pub struct Aiming {
    /// The floating cells alone, with the top-left of their bounds at the origin.
    alone: Tracer,
    board: Tracer,
    /// The board, as it would be if the paste were placed now.
    together: Tracer,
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
        self.input = input_under_rule(&floating, status.rule);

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
        self.alone
            .update(Some(Scene { size: Size::OPEN, edge: Edge::Torus, ..alone }), paths_alone);
        let board = status.cells.clone().map(scene);
        let edit = paste.map(|_| UserEdit::Paste { cells: floating, area, mode });
        let together = board.clone().filter(|_| edit.is_some()).map(|it| Scene { edit, ..it });
        self.board.update(board, paths_on_board);
        self.together.update(together, paths_on_board);
    }

    pub fn is_busy(&self) -> bool {
        [&self.alone, &self.board, &self.together].iter().any(|it| it.task.is_some())
    }

    /// The paths of the ships that the floating cells would send out if they were alone. For a part
    /// for circuits, those are the paths of a glider into it and out of it.
    pub fn own_paths(&self) -> impl Iterator<Item = ShipPath> {
        let paths = self.alone.paths_if(|traced, wanted| traced.cells == wanted.cells);
        paths.unwrap_or_default().iter().map(|path| path.moved(self.corner))
    }

    /// The paths of ships on the board. They allow for the paste, once it has been run where it is.
    pub fn board_paths(&self) -> &[ShipPath] {
        let together = self.together.paths_if(|traced, wanted| traced.edit == wanted.edit);
        together.unwrap_or(&self.board.paths)
    }

    /// The cells of the glider or Herschel that the floating part takes.
    pub fn input_cells(&self) -> impl Iterator<Item = Cell> {
        let (left, top) = self.corner;
        self.input.into_iter().flat_map(Cells::iter).map(move |(x, y)| (left + x, top + y))
    }

    /// If `paste` is a part that takes gliders, moves it onto the nearest stream that is close enough.
    pub fn snap(&self, paste: &mut Paste, rule: Rule, pixels_per_cell: f64) {
        let input = input_under_rule(&paste.cells, rule);
        let path = input.and_then(|it| ShipPath::of_ship(it.iter().collect(), Rule::default(), 0));
        let area = paste.area_at_pointer();
        let shift_onto = |stream| path?.moved((area.x, area.y)).shift_onto(stream);
        let distance = |&(dx, dy): &Cell| dx.unsigned_abs().max(dy.unsigned_abs());
        let nearest = self.board.paths.iter().filter_map(shift_onto).min_by_key(distance);
        let reach = MAX_SNAP_CELLS.max(MAX_SNAP_PIXELS / pixels_per_cell);
        paste.snap = nearest.filter(|it| distance(it) as f64 <= reach).unwrap_or_default();
    }
}

fn input_under_rule(cells: &Cells, rule: Rule) -> Option<&'static Cells> {
    let may_be_part = rule.without_marks() == Rule::default() && cells.population() <= MAX_CELLS;
    may_be_part.then(|| part_input::input_of(cells)).flatten()
}

/// A small board to run ahead, and a paste to make on it first.
#[derive(Clone, PartialEq)]
struct Scene {
    size: Size,
    edge: Edge,
    rule: Rule,
    generation: u64,
    cells: Arc<Cells>,
    edit: Option<UserEdit>,
}

impl Scene {
    fn board(&self) -> Result<Board> {
        let header = Header { generation: self.generation, ..Header::default() };
        let overrides =
            Overrides { size: Some(self.size), edge: Some(self.edge), rule: Some(self.rule) };
        let engine = Engine::cpu().with_memory_limit(MAX_MEMORY);
        let mut board = Board::with_pattern(
            &engine,
            Pattern::new(header, Cells::clone(&self.cells)),
            overrides,
        )?;
        self.edit.as_ref().map(|edit| edit.apply(&mut board)).transpose()?;
        Ok(board)
    }
}

fn paths_on_board(scene: &Scene, control: Control) -> Result<Vec<ShipPath>> {
    ship_path::of_small_ships(scene.board()?, control)
}

fn paths_alone(scene: &Scene, control: Control) -> Result<Vec<ShipPath>> {
    let mut paths = paths_on_board(scene, control)?;
    if paths.is_empty() {
        paths.extend(ship_path::of_lone_ship(scene.board()?, control)?);
    }
    Ok(paths)
}

/// Finds the paths of one scene after another, on another thread.
#[derive(Default)]
struct Tracer {
    wanted: Option<Scene>,
    /// The scene that `paths` are of.
    traced: Option<Scene>,
    paths: Vec<ShipPath>,
    task: Option<Task<(Scene, Vec<ShipPath>)>>,
}

impl Tracer {
    fn update(
        &mut self,
        wanted: Option<Scene>,
        trace: fn(&Scene, Control) -> Result<Vec<ShipPath>>,
    ) {
        let Some(wanted) = wanted else { return *self = Self::default() };
        if let Some((scene, paths)) = Task::take_result_if_finished(&mut self.task) {
            (self.traced, self.paths) = (Some(scene), paths);
        }
        if self.task.is_none() && self.traced.as_ref() != Some(&wanted) {
            let scene = wanted.clone();
            self.task = Some(Task::start(move |control| {
                // A scene that cannot be run, such as a paste that lies off the board, has no lines.
                let paths = trace(&scene, control).unwrap_or_default();
                (scene, paths)
            }));
        }
        self.wanted = Some(wanted);
    }

    /// The paths, if the scene that they are of `is_like` the one that is wanted now.
    fn paths_if(&self, is_like: fn(&Scene, &Scene) -> bool) -> Option<&[ShipPath]> {
        is_like(self.traced.as_ref()?, self.wanted.as_ref()?).then_some(&self.paths)
    }
}
