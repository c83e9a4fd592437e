//! An unbounded board made of chunks, for stepping a small pattern on one thread.
//!
//! As in the tile engines, only the parts near a change are stepped. But a chunk has a twentieth of a
//! tile's area, and nothing is planned ahead: a chunk is stepped only if some cell of its window
//! changed in the last pass.

use std::mem;
use std::ops::Range;

use bytemuck::Zeroable;
use rustc_hash::FxHashMap;

use super::{
    AwakeHalves, CHUNK_SIDE, Chunk, ChunkFootprint, ChunkStepper, ChunksToWake, PASS_GENERATIONS,
    WINDOW_SIDE, Window,
};
use crate::Rect;
use crate::geometry::Point;

pub type SlotId = usize;

/// This slot stays empty, and stands in for every chunk that does not exist.
const NO_SLOT: SlotId = 0;
const CENTRE_OF_THREE_BY_THREE: usize = 4;

#[derive(Clone)]
pub struct Slot {
    pub cells: Chunk,
    pub footprint: ChunkFootprint,
    /// The footprint of the cells that changed when the chunk was last stepped.
    changed_footprint: ChunkFootprint,
    /// The chunk's position on the board, counted in chunks.
    chunk_position: Point,
    /// This slot and its eight neighbours, in reading order.
    pub neighbour_slots: [SlotId; 9],
    /// The halves that the next pass will step.
    awake_halves: AwakeHalves,
}

impl Slot {
    fn new(chunk_position: Point, neighbour_slots: [SlotId; 9]) -> Self {
        let (footprint, changed_footprint, awake_halves) = Default::default();
        Self {
            cells: Chunk::zeroed(),
            footprint,
            changed_footprint,
            chunk_position,
            neighbour_slots,
            awake_halves,
        }
    }

    /// A rectangle round the cells that changed when the chunk was last stepped.
    pub fn changed_area(&self) -> Option<Rect> {
        let [across, down] = self.changed_footprint.bounds()?;
        let ((left, top), (right, bottom)) = (
            self.board_position(across.start, down.start),
            self.board_position(across.end, down.end),
        );
        Some(Rect::from_edges(left, top, right, bottom))
    }

    /// The columns and rows of the chunk's window that `area` covers. The two must overlap.
    fn window_ranges_of(&self, area: Rect) -> [Range<usize>; 2] {
        let (left, top) = self.board_position(0, 0);
        let within = |at: i64| at.clamp(0, WINDOW_SIDE as i64) as usize;
        [
            within(area.x - left)..within(area.right() - left),
            within(area.y - top)..within(area.bottom() - top),
        ]
    }

    pub fn area(&self) -> Rect {
        let (x, y) = self.chunk_position;
        Rect {
            x: x * CHUNK_SIDE as i64,
            y: y * CHUNK_SIDE as i64,
            width: CHUNK_SIDE as u64,
            height: CHUNK_SIDE as u64,
        }
    }

    /// Converts a position in the chunk's window to a position on the board.
    pub fn board_position(&self, x: usize, y: usize) -> Point {
        let area = self.area();
        (area.x + x as i64 - PASS_GENERATIONS as i64, area.y + y as i64 - PASS_GENERATIONS as i64)
    }
}

#[derive(Clone)]
pub struct ChunkGrid {
    pub stepper: ChunkStepper,
    slots: Vec<Slot>,
    slot_by_position: FxHashMap<Point, SlotId>,
    /// A rectangle round all the chunks.
    extent: Option<Rect>,
    awake_slots: Vec<SlotId>,
    /// The slots of the pass under way, and their windows.
    slots_being_stepped: Vec<SlotId>,
    windows: Vec<Window>,
}

impl ChunkGrid {
    pub fn new(stepper: ChunkStepper) -> Self {
        Self {
            stepper,
            slots: vec![Slot::new((0, 0), [NO_SLOT; 9])],
            slot_by_position: FxHashMap::default(),
            extent: None,
            awake_slots: Vec::new(),
            slots_being_stepped: Vec::new(),
            windows: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.slots.truncate(1);
        // Clearing a map takes time in proportion to its capacity, so one huge pattern must not leave
        // it large.
        self.slot_by_position.clear();
        self.slot_by_position.shrink_to(64);
        self.awake_slots.clear();
        self.extent = None;
    }

    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    pub fn awake_slots(&self) -> &[SlotId] {
        &self.awake_slots
    }

    /// A rectangle that holds every cell.
    pub fn extent(&self) -> Option<Rect> {
        self.extent
    }

    /// Replaces the chunk that has the origin at its top-left.
    pub fn set_chunk_at_origin(&mut self, cells: Chunk) {
        let id = self.find_or_add_slot((0, 0));
        self.slots[id].cells = cells;
        self.refresh_after_edit(id);
    }

    /// Brings dead cells to life, and kills live ones.
    pub fn flip(&mut self, cells: impl IntoIterator<Item = Point>) {
        let mut changed = vec![NO_SLOT];
        for (x, y) in cells {
            let place = chunk_position_of((x, y));
            let mut id = changed[changed.len() - 1];
            if id == NO_SLOT || self.slots[id].chunk_position != place {
                id = self.find_or_add_slot(place);
                changed.push(id);
            }
            let [x, y] =
                [x, y].map(|at| at.rem_euclid(CHUNK_SIDE as i64) as usize + PASS_GENERATIONS);
            self.slots[id].cells.flip(x, y);
        }
        changed.sort_unstable();
        changed.dedup();
        changed[1..].iter().for_each(|&id| self.refresh_after_edit(id));
    }

    /// Updates an edited chunk's footprint, and wakes the chunks near its old or its new cells.
    fn refresh_after_edit(&mut self, id: SlotId) {
        self.wake_neighbours(id);
        self.slots[id].footprint = self.stepper.footprint(&self.slots[id].cells);
        self.wake_neighbours(id);
    }

    pub fn population(&self) -> u64 {
        self.slots.iter().map(|slot| u64::from(self.stepper.population(&slot.cells))).sum()
    }

    /// Whether there are live cells in `area`. Cells up to three outside it may count too.
    pub fn has_cells_near(&self, area: Rect) -> bool {
        self.slots_in(area).any(|slot| slot.footprint.overlaps(&slot.window_ranges_of(area)))
    }

    /// Adds the cells in `area` to a list.
    pub fn append_cells_in(&self, area: Rect, cells: &mut Vec<Point>) {
        for slot in self.slots_in(area) {
            let [across, down] = slot.window_ranges_of(area);
            let columns = u64::MAX << across.start & u64::MAX >> (WINDOW_SIDE - across.end);
            for y in down.filter(|&y| slot.footprint.overlaps(&[across.clone(), y..y + 1])) {
                cells.extend(
                    indices_of_set_bits(slot.cells.row(y) & columns)
                        .map(|x| slot.board_position(x, y)),
                );
            }
        }
    }

    fn slots_in(&self, area: Rect) -> impl Iterator<Item = &Slot> {
        let (first, last) = (
            chunk_position_of((area.x, area.y)),
            chunk_position_of((area.right() - 1, area.bottom() - 1)),
        );
        let places =
            (first.1..last.1 + 1).flat_map(move |y| (first.0..last.0 + 1).map(move |x| (x, y)));
        places.filter_map(|place| self.slot_by_position.get(&place)).map(|&id| &self.slots[id])
    }

    /// The positions on the board that the live `cells` would have if they were in slot `id`.
    pub fn board_positions(
        &self,
        id: SlotId,
        cells: &Chunk,
    ) -> impl Iterator<Item = Point> + use<'_> {
        let (slot, rows) = (&self.slots[id], self.stepper.rows(cells));
        (0..WINDOW_SIDE)
            .flat_map(move |y| indices_of_set_bits(rows[y]).map(move |x| slot.board_position(x, y)))
    }

    pub fn cells(&self) -> impl Iterator<Item = Point> {
        self.slots.iter().enumerate().flat_map(|(id, slot)| self.board_positions(id, &slot.cells))
    }

    /// Advances by `PASS_GENERATIONS` generations.
    pub fn run_pass(&mut self) {
        self.load_windows();
        self.stepper.run_pass(&mut self.windows[..self.slots_being_stepped.len()]);
        self.store_windows();
    }

    /// Makes the next pass step every chunk that may have cells during it.
    pub fn wake_all(&mut self) {
        (1..self.slots.len()).for_each(|id| self.wake_neighbours(id));
    }

    /// Like `run_pass`, but after each generation it calls `watch` for every awake slot. `watch` gets
    /// the grid, the generation's number in the pass (from 1), the slot and its window. A sleeping slot
    /// goes through the same generations as in the pass before.
    pub fn run_pass_with_callback(&mut self, mut watch: impl FnMut(&Self, usize, SlotId, &Window)) {
        for &id in &self.awake_slots {
            self.slots[id].awake_halves = AwakeHalves { upper: true, lower: true };
        }
        self.load_windows();
        for age in 0..PASS_GENERATIONS {
            self.stepper.step(&mut self.windows[..self.slots_being_stepped.len()], age);
            for (&id, window) in self.slots_being_stepped.iter().zip(&self.windows) {
                watch(self, age + 1, id, window);
            }
        }
        self.store_windows();
    }

    /// Like `run_pass`, and returns the live cells after each of the pass's generations.
    pub fn run_pass_listing_cells(&mut self) -> [Vec<Point>; PASS_GENERATIONS] {
        let mut generations: [Vec<Point>; PASS_GENERATIONS] = Default::default();
        self.wake_all();
        self.run_pass_with_callback(|grid, age, id, window| {
            let mut cells = Chunk::zeroed();
            grid.stepper.accumulate_cells(window, age, &mut cells);
            generations[age - 1].extend(grid.board_positions(id, &cells));
        });
        generations
    }

    fn load_windows(&mut self) {
        mem::swap(&mut self.awake_slots, &mut self.slots_being_stepped);
        self.awake_slots.clear();
        let count = self.slots_being_stepped.len();
        self.windows.resize(count.max(self.windows.len()), Window::zeroed());
        for (&id, window) in self.slots_being_stepped.iter().zip(&mut self.windows) {
            let halves = mem::take(&mut self.slots[id].awake_halves);
            let mut around = [&self.slots[NO_SLOT].cells; 9];
            for (cells, &other) in around.iter_mut().zip(&self.slots[id].neighbour_slots) {
                *cells = &self.slots[other].cells;
            }
            self.stepper.load_window(window, &around, halves);
        }
    }

    fn store_windows(&mut self) {
        for index in 0..self.slots_being_stepped.len() {
            let id = self.slots_being_stepped[index];
            let slot = &mut self.slots[id];
            let chunks_to_wake = self.stepper.store_window(
                &self.windows[index],
                &mut slot.cells,
                [&mut slot.footprint, &mut slot.changed_footprint],
            );
            self.wake(id, chunks_to_wake);
        }
    }

    /// Wakes the chunks whose windows hold any live cell of slot `id`.
    fn wake_neighbours(&mut self, id: SlotId) {
        self.wake(id, self.slots[id].footprint.chunks_to_wake());
    }

    fn wake(&mut self, id: SlotId, ChunksToWake { upper_halves, lower_halves }: ChunksToWake) {
        for direction in indices_of_set_bits((upper_halves | lower_halves).into()) {
            let mut other = self.slots[id].neighbour_slots[direction];
            if other == NO_SLOT {
                other = self
                    .find_or_add_slot(neighbour_position(self.slots[id].chunk_position, direction));
            }
            let awake = &mut self.slots[other].awake_halves;
            if *awake == AwakeHalves::default() {
                self.awake_slots.push(other);
            }
            awake.upper |= upper_halves >> direction & 1 == 1;
            awake.lower |= lower_halves >> direction & 1 == 1;
        }
    }

    /// The slot of the chunk at `place`, which is made if there is none.
    fn find_or_add_slot(&mut self, place: Point) -> SlotId {
        let id = *self.slot_by_position.entry(place).or_insert(self.slots.len());
        if id == self.slots.len() {
            let around = std::array::from_fn(|direction| {
                self.slot_by_position
                    .get(&neighbour_position(place, direction))
                    .copied()
                    .unwrap_or(NO_SLOT)
            });
            self.slots.push(Slot::new(place, around));
            for (direction, other) in around.into_iter().enumerate().filter(|it| it.1 != NO_SLOT) {
                self.slots[other].neighbour_slots[2 * CENTRE_OF_THREE_BY_THREE - direction] = id;
            }
            let area = self.slots[id].area();
            self.extent = Some(self.extent.map_or(area, |extent| extent.union(area)));
        }
        id
    }
}

fn chunk_position_of((x, y): Point) -> Point {
    (x.div_euclid(CHUNK_SIDE as i64), y.div_euclid(CHUNK_SIDE as i64))
}

/// A neighbouring place. `direction` numbers the three by three places in reading order.
fn neighbour_position((x, y): Point, direction: usize) -> Point {
    (x + direction as i64 % 3 - 1, y + direction as i64 / 3 - 1)
}

#[inline(always)]
pub fn indices_of_set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
