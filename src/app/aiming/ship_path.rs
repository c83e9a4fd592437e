//! Finds the lines along which a pattern's ships will fly, by running a copy of it.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::app::view::Cell;
use crate::objects::{self, Orbit};
use crate::platform::control::Control;
use crate::run::Runner;
use crate::{Board, Identity, Kind, Result, Rule, identify};

/// The copy is searched for ships this often. It is even, so a flashing background keeps its phase.
const GENERATIONS_PER_SAMPLE: u64 = 8;
const MAX_SAMPLES: usize = 256;
/// The run ends early once it has looked at this many cells in all, which takes about 0.1 s.
const MAX_CELLS_EXAMINED: usize = 1 << 20;
/// Among other cells, only ships within these two limits are noticed.
const MAX_SHIP_CELLS: usize = 64;
const MAX_SHIP_PERIOD: u64 = 16;
/// A pattern that is one ship as a whole is noticed up to this period.
const MAX_LONE_SHIP_PERIOD: u64 = 128;
/// A ship that is seen fewer times than this is taken for a passing stage of some reaction.
const MIN_SIGHTINGS: usize = 3;
/// A part may be lined up with a stream that starts or ends this many steps from the part's input.
const MAX_STEPS_TO_STREAM: f64 = 16.0;
/// Lanes are numbered in this many parts of a cell, so that they can be compared exactly.
const LANE_SCALE: i128 = 64;

/// A straight line that the middle of a ship, or of each ship in a stream, moves along.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShipPath {
    /// The line starts at `offset` from the top-left corner of `cell`.
    pub cell: Cell,
    pub offset: [f64; 2],
    /// The smallest whole step along the line, such as (1, -1).
    pub direction: Cell,
    /// The number of such steps. It is infinite if nothing was seen to stop the ships.
    pub length: f64,
}

impl ShipPath {
    /// The endless path of `cells`, if they are a ship.
    pub fn of_ship(cells: Vec<Cell>, rule: Rule, generation: u64) -> Option<Self> {
        let orbit =
            Orbit::of_cells(cells, rule, generation, MAX_SHIP_PERIOD).filter(Orbit::is_ship)?;
        // The mean of all the phases is on the same line whichever phase comes first.
        let all = orbit.phases.concat();
        let mean = |along: fn(&Cell) -> i64| {
            all.iter().map(|it| (along(it) - along(&all[0])) as f64).sum::<f64>() / all.len() as f64
        };
        Some(Self::endless(
            all[0],
            [mean(|it| it.0) + 0.5, mean(|it| it.1) + 0.5],
            orbit.displacement,
        ))
    }

    fn endless(cell: Cell, offset: [f64; 2], (dx, dy): Cell) -> Self {
        let divisor = objects::greatest_common_divisor(dx.unsigned_abs(), dy.unsigned_abs()) as i64;
        Self { cell, offset, direction: (dx / divisor, dy / divisor), length: f64::INFINITY }
    }

    pub fn moved(self, (dx, dy): Cell) -> Self {
        Self { cell: (self.cell.0 + dx, self.cell.1 + dy), ..self }
    }

    /// How far to move this glider's path sideways to put it on `stream`. `None` unless the stream
    /// has the same direction, and passes the start of this path.
    pub fn shift_onto(&self, stream: &Self) -> Option<Cell> {
        let across = stream.lane() - self.lane();
        let is_beside = stream.direction == self.direction
            && across % LANE_SCALE == 0
            && (-MAX_STEPS_TO_STREAM..=stream.length + MAX_STEPS_TO_STREAM)
                .contains(&stream.steps_to(self));
        let lanes = i64::try_from(across / LANE_SCALE).ok().filter(|_| is_beside)?;
        Some(((lanes - lanes / 2) * self.direction.1, -(lanes / 2) * self.direction.0))
    }

    /// A number that is the same for two paths with one direction only if they are on one line.
    fn lane(&self) -> i128 {
        let (dx, dy) = self.direction;
        self.scaled_dot_product((dy, -dx))
    }

    /// How many steps further along this path's direction `other` starts.
    fn steps_to(&self, other: &Self) -> f64 {
        let direction @ (dx, dy) = self.direction;
        let distance = other.scaled_dot_product(direction) - self.scaled_dot_product(direction);
        distance as f64 / (LANE_SCALE as f64 * (dx * dx + dy * dy) as f64)
    }

    /// The dot product of the path's start and a vector, times `LANE_SCALE`.
    fn scaled_dot_product(&self, (dx, dy): Cell) -> i128 {
        let whole =
            i128::from(self.cell.0) * i128::from(dx) + i128::from(self.cell.1) * i128::from(dy);
        let rest = self.offset[0] * dx as f64 + self.offset[1] * dy as f64;
        whole * LANE_SCALE + (rest * LANE_SCALE as f64).round() as i128
    }
}

/// The paths of the small ships that are on `board`, or that it soon makes. It finds none unless the
/// rule's patterns can be taken apart into objects.
pub fn of_small_ships(mut board: Board, control: Control) -> Result<Vec<ShipPath>> {
    let (rule, generation) = (board.rule().without_marks(), board.generation());
    let mut shapes = FxHashMap::<Vec<Cell>, Option<ShipPath>>::default();
    // For each direction and lane, the ships that were seen on it, and in which sample.
    let mut lanes = FxHashMap::<(Cell, i128), Vec<(ShipPath, usize)>>::default();
    let (mut samples, mut examined) = (0, 0);
    while rule.has_separable_objects() && samples < MAX_SAMPLES && examined < MAX_CELLS_EXAMINED {
        samples += 1;
        for cluster in objects::clusters(board.read(board.rect())?.iter()) {
            examined += cluster.len();
            if cluster.len() > MAX_SHIP_CELLS {
                continue;
            }
            let first @ (left, top) = cluster[0];
            let shape = cluster.into_iter().map(|(x, y)| (x - left, y - top)).collect();
            let ship = shapes.entry(shape).or_insert_with_key(|shape| {
                examined += shape.len() * MAX_SHIP_PERIOD as usize;
                ShipPath::of_ship(shape.clone(), rule, generation)
            });
            if let Some(ship) = ship.map(|it| it.moved(first)) {
                lanes.entry((ship.direction, ship.lane())).or_default().push((ship, samples));
            }
        }
        Runner::new(&mut board, control).run_for(GENERATIONS_PER_SAMPLE)?;
    }
    Ok(lanes.into_values().flat_map(|sightings| joined(sightings, samples)).collect())
}

/// Joins the sightings of ships on one lane into paths.
fn joined(mut sightings: Vec<(ShipPath, usize)>, last_sample: usize) -> Vec<ShipPath> {
    sightings.sort_by_key(|(it, sample)| (it.scaled_dot_product(it.direction), Reverse(*sample)));
    let stretches = sightings.chunk_by(|a, b| a.0.steps_to(&b.0) <= GENERATIONS_PER_SAMPLE as f64);
    let path = |stretch: &[(ShipPath, usize)]| {
        let ((first, _), (foremost, sample)) = (stretch[0], stretch[stretch.len() - 1]);
        // If no ship had come so far until the last sample, the way ahead is clear as far as is known.
        if sample == last_sample {
            first
        } else {
            ShipPath { length: first.steps_to(&foremost), ..first }
        }
    };
    // The gliders inside a gun are seen again and again, but get nowhere.
    let paths = stretches.filter(|it| it.len() >= MIN_SIGHTINGS).map(path);
    paths.filter(|it| it.length >= MIN_SIGHTINGS as f64).collect()
}

/// The path of a board that holds one ship, of any size and under any rule.
pub fn of_lone_ship(board: Board, control: Control) -> Result<Option<ShipPath>> {
    let bounds = board.extent()?.unwrap_or_default();
    let Identity { kind, displacement, .. } =
        identify::identify(board, MAX_LONE_SHIP_PERIOD, control)?;
    let middle = [bounds.width, bounds.height].map(|side| side as f64 / 2.0);
    let path = |displacement| ShipPath::endless((bounds.x, bounds.y), middle, displacement);
    Ok(displacement.filter(|_| kind == Kind::Spaceship).map(path))
}
