//! A soup on the open board. A ship in open space is *lifted* off the chunks, and costs nothing until
//! it comes near other cells and *lands* again. So the cells are exact, however long it flies.

use bytemuck::Zeroable;

use crate::Rect;
use crate::backend::cpu::chunk::grid::{ChunkGrid, SlotId};
use crate::backend::cpu::chunk::{Chunk, ChunkStepper, PASS, WINDOW};
use crate::objects::{Catalogue, Object, PlacedShape, Point, ShapeId, TOUCHING};
use crate::pattern::soup_start::{self, SoupStart};

/// Cells further than this from a ship's path cannot touch it within a pass.
const CLEARANCE: i64 = PASS as i64 + TOUCHING;
const GENERATIONS_BETWEEN_LIFTS: u64 = 8 * PASS as u64;
/// A chunk may have a ship to lift if all that changed in it lies in a square of this side.
const SHIP_TRAIL: u32 = 12;
/// A ship is lifted only if it has this much extra room, so that it does not land again at once.
const SPARE_ROOM: i64 = 3;

/// A soup starts this far inside a chunk's window, so that a short-lived one needs no other chunk.
const INSET: usize = (WINDOW - soup_start::SIDE) / 2;
/// Both coordinates of the top-left of a soup's 32 by 32 cells.
pub const SOUP_CORNER: i64 = (INSET - PASS) as i64;

pub struct Flight {
    pub shape: ShapeId,
    object: Object,
    /// The generation that is the object's time 0.
    since: u64,
    /// No other cell can come near the ship before this generation.
    is_safe_until: u64,
}

impl Flight {
    pub fn new(catalogue: &Catalogue, placed @ (shape, _): PlacedShape, since: u64) -> Self {
        Self { shape, object: catalogue.object(placed), since, is_safe_until: since }
    }

    /// Whether the two ships will touch at any time after both have been lifted.
    pub fn meets(&self, other: &Self) -> bool {
        self.meeting(other).is_some()
    }

    /// The first generation at which the two ships touch.
    fn meeting(&self, other: &Self) -> Option<u64> {
        let now = self.since.max(other.since);
        let [one, other] = [self, other].map(|it| it.object.after(it.time(now)));
        one.first_meeting(&other).map(|time| now + time)
    }

    fn time(&self, generation: u64) -> i64 {
        (generation - self.since) as i64
    }

    fn cells(&self, generation: u64) -> impl Iterator<Item = Point> {
        self.object.cells_at(self.time(generation))
    }

    /// The area that must be empty for the ship to stay lifted in the pass from `generation`.
    fn airspace(&self, generation: u64) -> Rect {
        let time = self.time(generation);
        self.object.path(time, time + PASS as i64).grown(CLEARANCE)
    }
}

pub struct SoupCells {
    pub chunks: ChunkGrid,
    pub flights: Vec<Flight>,
    pub generation: u64,
    /// The end of the last pass that had anything to step.
    pub last_activity: u64,
    cells: Vec<Point>,
}

impl SoupCells {
    pub fn new(stepper: ChunkStepper) -> Self {
        let chunks = ChunkGrid::new(stepper);
        Self { chunks, flights: Vec::new(), generation: 0, last_activity: 0, cells: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.chunks.clear();
        self.flights.clear();
        (self.generation, self.last_activity) = (0, 0);
    }

    pub fn start(&mut self, soup: &SoupStart) {
        self.clear();
        let SoupStart::Small(rows) = soup else {
            let middle = SOUP_CORNER + soup_start::SIDE as i64 / 2;
            return self
                .chunks
                .flip(soup.points().into_iter().map(|(x, y)| (middle + x, middle + y)));
        };
        let mut chunk = Chunk::zeroed();
        for (y, &row) in rows.iter().enumerate().filter(|(_, row)| **row != 0) {
            chunk.set_row(y + INSET, u64::from(row) << INSET);
        }
        self.chunks.set_first_chunk(chunk);
    }

    /// Resumes a soup at `generation`. No other cells have come near `flights` before then, but two
    /// of those ships may have met each other, in which case it returns `None`.
    pub fn restore(
        &mut self,
        generation: u64,
        cells: impl Iterator<Item = Point>,
        flights: impl Iterator<Item = Flight>,
    ) -> Option<()> {
        self.clear();
        (self.generation, self.last_activity) = (generation, generation);
        self.chunks.flip(cells);
        let mut landing = Vec::new();
        for flight in flights {
            match self.flights.iter().chain(&landing).filter_map(|it| flight.meeting(it)).min() {
                None => self.flights.push(flight),
                Some(meeting) if meeting > generation => landing.push(flight),
                Some(_) => return None,
            }
        }
        landing.iter().for_each(|flight| self.chunks.flip(flight.cells(generation)));
        Some(())
    }

    /// Advances by one pass. Only the ships that `catalogue` knows are lifted.
    pub fn pass(&mut self, catalogue: &Catalogue) {
        self.land_those_near_cells();
        self.generation += PASS as u64;
        if self.chunks.awake().is_empty() {
            return;
        }
        self.chunks.pass();
        self.last_activity = self.generation;
        if self.generation.is_multiple_of(GENERATIONS_BETWEEN_LIFTS) {
            for index in 0..self.chunks.awake().len() {
                self.lift_if_alone(self.chunks.awake()[index], catalogue);
            }
        }
    }

    /// Whether the chunks repeat with each pass, and every ship has left them for good.
    pub fn is_at_rest(&self) -> bool {
        if !self.chunks.awake().is_empty() {
            return false;
        }
        let occupied = self.chunks.slots().iter().filter(|slot| !slot.footprint.is_empty());
        occupied.map(|slot| slot.area().grown(CLEARANCE)).all(|area| {
            self.flights.iter().all(|it| it.object.has_left(area, it.time(self.generation)))
        })
    }

    pub fn population(&self) -> u64 {
        let in_flight =
            self.flights.iter().map(|it| it.object.population_at(it.time(self.generation)));
        self.chunks.population() + in_flight.sum::<u64>()
    }

    pub fn cells(&self) -> impl Iterator<Item = Point> {
        self.chunks.cells().chain(self.flights.iter().flat_map(|it| it.cells(self.generation)))
    }

    pub fn land_all(&mut self) {
        self.flights.drain(..).for_each(|flight| self.chunks.flip(flight.cells(self.generation)));
    }

    fn land_those_near_cells(&mut self) {
        let Self { chunks, flights, generation, .. } = self;
        flights.retain_mut(|flight| {
            if flight.is_safe_until > *generation {
                return true;
            }
            let airspace = flight.airspace(*generation);
            let gap = chunks.extent().map_or(0, |extent| gap(airspace, extent));
            // Neither the ship nor anything else goes faster than a cell a generation.
            flight.is_safe_until = *generation + gap / 2;
            let must_land = gap == 0 && chunks.has_cells_near(airspace);
            if must_land {
                chunks.flip(flight.cells(*generation));
            }
            !must_land
        });
    }

    fn lift_if_alone(&mut self, id: SlotId, catalogue: &Catalogue) {
        let changed = self.chunks.slots()[id].changed_area();
        let Some(changed) = changed.filter(|it| it.width.max(it.height) <= SHIP_TRAIL) else {
            return;
        };
        self.cells.clear();
        self.chunks.collect(changed.grown(TOUCHING), &mut self.cells);
        let ship = catalogue.recall(&self.cells).filter(|it| catalogue[it.0].orbit.is_ship());
        let Some(flight) = ship.map(|ship| Flight::new(catalogue, ship, self.generation)) else {
            return;
        };
        let population = self.cells.len();
        self.cells.clear();
        self.chunks.collect(flight.airspace(self.generation).grown(SPARE_ROOM), &mut self.cells);
        if self.cells.len() == population && !self.flights.iter().any(|other| flight.meets(other)) {
            self.chunks.flip(self.cells.iter().copied());
            self.flights.push(flight);
        }
    }
}

/// How many cells lie between two rectangles, along the axis on which they are further apart.
fn gap(a: Rect, b: Rect) -> u64 {
    [a.x - b.right(), b.x - a.right(), a.y - b.bottom(), b.y - a.bottom(), 0]
        .into_iter()
        .fold(0, i64::max) as u64
}
