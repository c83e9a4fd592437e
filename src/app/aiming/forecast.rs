//! Runs a small board ahead on another thread, to see what would become of it.

use std::ops::Range;
use std::sync::Arc;

use super::part_input;
use super::ship_path::{self, ShipPath};
use crate::app::simulation::UserEdit;
use crate::pattern::Header;
use crate::platform::control::Control;
use crate::platform::threads::Task;
use crate::run::Runner;
use crate::{Board, Cells, Edge, Engine, Overrides, Pattern, Result, Rule, Size};

const MAX_MEMORY: u64 = 256 << 20;
/// A part has survived if it is whole in one of these generations.
const GENERATIONS_TO_FIND_PART_WHOLE: Range<u64> = 1920..2048;

/// A small board to run ahead, and a paste to make on it first.
#[derive(Clone, PartialEq)]
pub struct Scene {
    pub size: Size,
    pub edge: Edge,
    pub rule: Rule,
    pub generation: u64,
    pub cells: Arc<Cells>,
    pub edit: Option<UserEdit>,
}

impl Scene {
    fn board(&self) -> Result<Board> {
        let header = Header { generation: self.generation, ..Header::default() };
        let overrides =
            Overrides { size: Some(self.size), edge: Some(self.edge), rule: Some(self.rule) };
        let engine = Engine::auto_with_gpu(None).with_memory_limit(MAX_MEMORY);
        let mut board = Board::with_pattern(
            &engine,
            Pattern::new(header, Cells::clone(&self.cells)),
            overrides,
        )?;
        self.edit.as_ref().map(|edit| edit.apply(&mut board)).transpose()?;
        Ok(board)
    }
}

/// What running a scene showed.
#[derive(Default)]
pub struct Forecast {
    pub paths: Vec<ShipPath>,
    /// Whether the scene's paste is a part for circuits, and does not survive.
    pub destroys_part: bool,
}

pub fn run_on_board(scene: &Scene, control: Control) -> Result<Forecast> {
    let paths = ship_path::of_small_ships(scene.board()?, control)?;
    Ok(Forecast { paths, destroys_part: destroys_part(scene, control)? })
}

pub fn run_alone(scene: &Scene, control: Control) -> Result<Forecast> {
    let mut forecast = run_on_board(scene, control)?;
    if forecast.paths.is_empty() {
        forecast.paths.extend(ship_path::of_lone_ship(scene.board()?, control)?);
    }
    Ok(forecast)
}

fn destroys_part(scene: &Scene, control: Control) -> Result<bool> {
    let Some(UserEdit::Paste { cells, area, .. }) = &scene.edit else { return Ok(false) };
    let (mut board, part) = (scene.board()?, cells.moved(area.x, area.y)?);
    if part_input::input_of(cells, scene.rule).is_none() || !board.rect().contains(*area) {
        return Ok(false);
    }
    // A part that works is out of shape for a while after each glider.
    for generation in GENERATIONS_TO_FIND_PART_WHOLE {
        Runner::new(&mut board, control).run_to(generation)?;
        if part.without(&board.read(*area)?)?.is_empty() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Runs one scene after another, on another thread.
#[derive(Default)]
pub struct Forecaster {
    wanted: Option<Scene>,
    /// The scene that was run last, and the result.
    latest: Option<(Scene, Forecast)>,
    task: Option<Task<(Scene, Forecast)>>,
}

impl Forecaster {
    pub fn update(&mut self, wanted: Option<Scene>, run: fn(&Scene, Control) -> Result<Forecast>) {
        let Some(wanted) = wanted else { return *self = Self::default() };
        self.latest = Task::take_result_if_finished(&mut self.task).or(self.latest.take());
        if self.task.is_none() && self.latest.as_ref().is_none_or(|(scene, _)| *scene != wanted) {
            let scene = wanted.clone();
            self.task = Some(Task::start(move |control| {
                // A scene that cannot be run, such as a paste that lies off the board, has no lines.
                let forecast = run(&scene, control).unwrap_or_default();
                (scene, forecast)
            }));
        }
        self.wanted = Some(wanted);
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub fn latest(&self) -> Option<&Forecast> {
        self.latest.as_ref().map(|(_, forecast)| forecast)
    }

    pub fn paths(&self) -> &[ShipPath] {
        self.latest().map_or(&[], |forecast| &forecast.paths)
    }

    /// The latest forecast, if its scene has the same `detail` as the one that is wanted now.
    pub fn with_same<T: PartialEq>(&self, detail: fn(&Scene) -> &T) -> Option<&Forecast> {
        let ((scene, forecast), wanted) = self.latest.as_ref().zip(self.wanted.as_ref())?;
        (detail(scene) == detail(wanted)).then_some(forecast)
    }
}
