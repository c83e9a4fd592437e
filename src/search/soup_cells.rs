//! The cells of one soup on the unbounded board, as the CPU steps them.
//!
//! Most cells live on a grid: the arena, or small chunks. A ship in open space is *detached*: it is taken off
//! the grid, and its position is worked out from its velocity, so it costs nothing to step. If it
//! comes near other cells, it is *reattached*. The cells are therefore exact, however far a ship
//! flies.

use std::ops::RangeInclusive;
use std::{iter, mem};

use bytemuck::Zeroable;

use super::soup_grid::SoupGrid;
use crate::Rect;
use crate::backend::cpu::chunk::grid::ChunkGrid;
use crate::backend::cpu::chunk::{Chunk, PASS_GENERATIONS, WINDOW_SIDE};
use crate::objects::{Catalogue, Object, PlacedShape, Point, ShapeId, TOUCH_DISTANCE};
use crate::pattern::soup_start::{self, SoupStart};

/// Cells further than this from a ship's path cannot touch it within a pass.
const SHIP_CLEARANCE_CELLS: i64 = PASS_GENERATIONS as i64 + TOUCH_DISTANCE;
/// How often to look for ships that can be detached.
const DETACH_INTERVAL_GENERATIONS: u64 = 12 * PASS_GENERATIONS as u64;
/// A group of changed cells is tested for being a ship only if its sides are in this range.
const CHANGED_SIDES_OF_SHIP: RangeInclusive<u64> = 4..=12;
/// A group of this many cells is tested for being a glider even if its shape is new. Otherwise a
/// runner's first soups would have to step all their gliders.
const GLIDER_CELLS: usize = 5;
const GLIDER_PERIOD: u64 = 4;

/// A soup starts this far inside a chunk's window, so that a short-lived one needs no other chunk.
const SOUP_OFFSET_IN_WINDOW: usize = (WINDOW_SIDE - soup_start::SIDE) / 2;
/// The x and the y of the top-left corner of a soup's 32 by 32 cells.
pub const SOUP_TOP_LEFT: i64 = (SOUP_OFFSET_IN_WINDOW - PASS_GENERATIONS) as i64;
/// The x and the y at which a soup's origin is put.
pub const SOUP_MIDDLE: i64 = SOUP_TOP_LEFT + soup_start::SIDE as i64 / 2;

/// A ship that has been taken off the grid, and whose cells are worked out when they are needed.
#[derive(Clone)]
pub struct DetachedShip {
    pub shape: ShapeId,
    object: Object,
    /// The generation at which the ship was detached, which is the object's time 0.
    detached_at: u64,
    /// No other cell can come near the ship before this generation.
    next_proximity_check: u64,
}

impl DetachedShip {
    pub fn new(catalogue: &Catalogue, placed @ (shape, _): PlacedShape, detached_at: u64) -> Self {
        Self {
            shape,
            object: catalogue.object(placed),
            detached_at,
            next_proximity_check: detached_at,
        }
    }

    /// The first generation at which the two ships touch, once both have been detached.
    pub fn meeting_time(&self, other: &Self) -> Option<u64> {
        let now = self.detached_at.max(other.detached_at);
        let [one, other] = [self, other].map(|it| it.object.advanced_by(it.time_detached(now)));
        one.first_meeting_time(&other).map(|time| now + time)
    }

    /// Converts a generation of the soup to the object's time.
    fn time_detached(&self, generation: u64) -> i64 {
        (generation - self.detached_at) as i64
    }

    fn cells(&self, generation: u64) -> impl Iterator<Item = Point> {
        self.object.cells_at(self.time_detached(generation))
    }

    /// The area that must be empty for the ship to stay detached in the pass that starts at
    /// `generation`.
    fn clearance_area(&self, generation: u64) -> Rect {
        let time = self.time_detached(generation);
        self.object
            .bounds_between_times(time, time + PASS_GENERATIONS as i64)
            .grown(SHIP_CLEARANCE_CELLS)
    }
}

#[derive(Clone)]
pub struct SoupCells<Grid = ChunkGrid> {
    pub grid: Grid,
    pub ships: Vec<DetachedShip>,
    pub generation: u64,
    /// The generation at the end of the last pass in which the grid was awake.
    pub last_activity: u64,
    /// Two buffers that the detaching of ships reuses, to save allocations.
    scratch: Vec<Point>,
    possible_ships: Vec<Rect>,
}

impl SoupCells<ChunkGrid> {
    pub fn start(&mut self, soup: &SoupStart) {
        self.clear();
        let SoupStart::Small(rows) = soup else {
            let cells = soup.points().into_iter().map(|(x, y)| (SOUP_MIDDLE + x, SOUP_MIDDLE + y));
            return self.grid.flip(cells);
        };
        let mut chunk = Chunk::zeroed();
        for (y, &row) in rows.iter().enumerate().filter(|(_, row)| **row != 0) {
            chunk.set_row(y + SOUP_OFFSET_IN_WINDOW, u64::from(row) << SOUP_OFFSET_IN_WINDOW);
        }
        self.grid.set_chunk_at_origin(chunk);
    }

    /// Loads a soup at `generation`, from its `cells` and the `ships` that a GPU has detached. The
    /// GPU has checked that no other cells came near those ships, but not whether the ships met
    /// each other. Returns `None` if two of them have already met. A ship that will meet another
    /// later is reattached.
    pub fn restore_soup(
        &mut self,
        generation: u64,
        cells: impl Iterator<Item = Point>,
        ships: impl Iterator<Item = DetachedShip>,
    ) -> Option<()> {
        self.clear();
        (self.generation, self.last_activity) = (generation, generation);
        self.grid.flip(cells);
        let mut to_reattach = Vec::new();
        for ship in ships {
            match self.ships.iter().chain(&to_reattach).filter_map(|it| ship.meeting_time(it)).min()
            {
                None => self.ships.push(ship),
                Some(meeting) if meeting > generation => to_reattach.push(ship),
                Some(_) => return None,
            }
        }
        to_reattach.iter().for_each(|ship| self.grid.flip(ship.cells(generation)));
        Some(())
    }

    pub fn population(&self) -> u64 {
        let detached =
            self.ships.iter().map(|it| it.object.population_at(it.time_detached(self.generation)));
        self.grid.population() + detached.sum::<u64>()
    }

    /// The population after each later generation. The soup advances as the iterator is read.
    pub fn later_populations(&mut self, catalogue: &mut Catalogue) -> impl Iterator<Item = u64> {
        // A sleeping slot repeats its last pass, so this keeps each slot's populations in that pass,
        // and their totals.
        let (mut by_slot, mut totals) = (Vec::new(), [0; PASS_GENERATIONS]);
        self.grid.wake_all();
        let next_pass = move || {
            let start = self.generation;
            self.pass_with(catalogue, |grid| {
                grid.run_pass_with_callback(|grid, age, slot, window| {
                    let mut cells = Chunk::zeroed();
                    grid.stepper.accumulate_cells(window, age, &mut cells);
                    by_slot.resize(grid.slots().len(), [0; PASS_GENERATIONS]);
                    let population = u64::from(grid.stepper.population(&cells));
                    totals[age - 1] += population;
                    totals[age - 1] -= mem::replace(&mut by_slot[slot][age - 1], population);
                })
            });
            let mut populations = totals;
            for ship in self.ships.iter().filter(|it| it.detached_at <= start) {
                for (generation, population) in (start + 1..).zip(&mut populations) {
                    *population += ship.object.population_at(ship.time_detached(generation));
                }
            }
            populations
        };
        iter::repeat_with(next_pass).flatten()
    }

    pub fn cells(&self) -> impl Iterator<Item = Point> {
        self.grid.cells().chain(self.ships.iter().flat_map(|it| it.cells(self.generation)))
    }

    pub fn reattach_all_ships(&mut self) {
        self.ships.drain(..).for_each(|ship| self.grid.flip(ship.cells(self.generation)));
    }
}

impl<Grid: SoupGrid> SoupCells<Grid> {
    pub fn new(grid: Grid) -> Self {
        let (ships, scratch, possible_ships) = Default::default();
        Self { grid, ships, generation: 0, last_activity: 0, scratch, possible_ships }
    }

    pub fn clear(&mut self) {
        self.grid.clear();
        self.ships.clear();
        (self.generation, self.last_activity) = (0, 0);
    }

    /// Advances by one pass. Of the ships that `catalogue` does not know, only gliders can be detached.
    pub fn pass(&mut self, catalogue: &mut Catalogue) {
        self.pass_with(catalogue, Grid::run_pass);
    }

    /// Like `pass`, but calls `run_pass` to step the grid, if that is awake.
    #[inline(always)]
    fn pass_with(&mut self, catalogue: &mut Catalogue, run_pass: impl FnOnce(&mut Grid)) {
        self.reattach_ships_near_cells();
        self.generation += PASS_GENERATIONS as u64;
        if !self.grid.is_awake() {
            return;
        }
        run_pass(&mut self.grid);
        self.last_activity = self.generation;
        if self.generation.is_multiple_of(DETACH_INTERVAL_GENERATIONS) {
            self.grid.visit_changed_areas(|area| {
                let may_be_ship =
                    [area.width, area.height].iter().all(|it| CHANGED_SIDES_OF_SHIP.contains(it));
                self.possible_ships.extend(may_be_ship.then_some(area));
            });
            while let Some(changed) = self.possible_ships.pop() {
                self.detach_if_ship(changed, catalogue);
            }
        }
    }

    /// Whether the grid is the same after each pass, and every ship has left its cells for
    /// good.
    pub fn is_at_rest(&self) -> bool {
        if self.grid.is_awake() {
            return false;
        }
        self.grid.occupied_areas().map(|area| area.grown(SHIP_CLEARANCE_CELLS)).all(|area| {
            self.ships
                .iter()
                .all(|it| it.object.has_left_for_good(area, it.time_detached(self.generation)))
        })
    }

    fn reattach_ships_near_cells(&mut self) {
        let Self { grid, ships, generation, .. } = self;
        ships.retain_mut(|ship| {
            if ship.next_proximity_check > *generation {
                return true;
            }
            let clear_area = ship.clearance_area(*generation);
            let gap = grid.extent().map_or(0, |extent| cells_between(clear_area, extent));
            // The gap closes by at most two cells per generation, one from each side.
            ship.next_proximity_check = *generation + gap / 2;
            let must_reattach = gap == 0 && grid.has_cells_near(clear_area);
            if must_reattach {
                grid.flip(ship.cells(*generation));
            }
            !must_reattach
        });
    }

    /// Detaches the cells that have just `changed`, if they are one known ship. If other cells are near
    /// its path, it is reattached before the next pass. Ships that fly side by side are all detached
    /// by then, so they do not hold each other back.
    fn detach_if_ship(&mut self, changed: Rect, catalogue: &mut Catalogue) {
        self.scratch.clear();
        self.grid.append_cells_in(changed.grown(TOUCH_DISTANCE), &mut self.scratch);
        let shape = match self.scratch.len() {
            GLIDER_CELLS => catalogue.find_or_add(&self.scratch, GLIDER_PERIOD),
            _ => catalogue.find_known(&self.scratch),
        };
        let ship = shape.filter(|it| catalogue.shapes[it.0].orbit.is_ship());
        let Some(ship) = ship.map(|ship| DetachedShip::new(catalogue, ship, self.generation))
        else {
            return;
        };
        if self.ships.iter().all(|it| ship.meeting_time(it).is_none()) {
            self.grid.flip(self.scratch.iter().copied());
            self.ships.push(ship);
        }
    }
}

/// How many cells lie between two rectangles, along the axis on which they are further apart.
fn cells_between(a: Rect, b: Rect) -> u64 {
    (a.x - b.right()).max(b.x - a.right()).max(a.y - b.bottom()).max(b.y - a.bottom()).max(0) as u64
}
