//! An unbounded board made of chunks, for stepping a small pattern on one thread.
//!
//! As in the tile engines, only the parts near a change are stepped. But a chunk has a twentieth of a
//! tile's area, and nothing is planned ahead: a chunk is stepped only if some cell of its window
//! changed in the last pass.

use std::mem;
use std::ops::Range;

use bytemuck::Zeroable;
use rustc_hash::FxHashMap;

use super::{Chunk, ChunkStepper, ChunksToWake, Footprint, Halves, PASS, SIDE, WINDOW, Window};
use crate::Rect;
use crate::geometry::Point;

pub type SlotId = usize;

/// This slot stays empty, and stands in for every chunk that does not exist.
const NO_SLOT: SlotId = 0;
const MIDDLE: usize = 4;

pub struct Slot {
    pub cells: Chunk,
    pub footprint: Footprint,
    /// The footprint of the cells that changed when the chunk was last stepped.
    changes: Footprint,
    /// The chunk's position on the board, counted in chunks.
    place: Point,
    /// This slot and its eight neighbours, in reading order.
    pub around: [SlotId; 9],
    /// The halves that the next pass will step.
    awake: Halves,
}

impl Slot {
    fn new(place: Point, around: [SlotId; 9]) -> Self {
        let (footprint, changes, awake) = Default::default();
        Self { cells: Chunk::zeroed(), footprint, changes, place, around, awake }
    }

    /// A rectangle round the cells that changed when the chunk was last stepped.
    pub fn changed_area(&self) -> Option<Rect> {
        let [across, down] = self.changes.bounds()?;
        let ((left, top), (right, bottom)) =
            (self.point(across.start, down.start), self.point(across.end, down.end));
        Some(Rect::from_edges(left, top, right, bottom))
    }

    /// The columns and rows of the chunk's window that `area` covers. The two must overlap.
    fn part(&self, area: Rect) -> [Range<usize>; 2] {
        let (left, top) = self.point(0, 0);
        let within = |at: i64| at.clamp(0, WINDOW as i64) as usize;
        [
            within(area.x - left)..within(area.right() - left),
            within(area.y - top)..within(area.bottom() - top),
        ]
    }

    pub fn area(&self) -> Rect {
        let (x, y) = self.place;
        Rect { x: x * SIDE as i64, y: y * SIDE as i64, width: SIDE as u32, height: SIDE as u32 }
    }

    /// Converts a position in the chunk's window to a position on the board.
    pub fn point(&self, x: usize, y: usize) -> Point {
        let area = self.area();
        (area.x + x as i64 - PASS as i64, area.y + y as i64 - PASS as i64)
    }
}

pub struct ChunkGrid {
    pub stepper: ChunkStepper,
    slots: Vec<Slot>,
    ids: FxHashMap<Point, SlotId>,
    /// A rectangle round all the chunks.
    extent: Option<Rect>,
    awake: Vec<SlotId>,
    /// The slots of the pass under way, and their windows.
    stepping: Vec<SlotId>,
    windows: Vec<Window>,
}

impl ChunkGrid {
    pub fn new(stepper: ChunkStepper) -> Self {
        Self {
            stepper,
            slots: vec![Slot::new((0, 0), [NO_SLOT; 9])],
            ids: FxHashMap::default(),
            extent: None,
            awake: Vec::new(),
            stepping: Vec::new(),
            windows: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.slots.truncate(1);
        // Clearing a map takes time in proportion to its capacity, so one huge pattern must not leave
        // it large.
        self.ids.clear();
        self.ids.shrink_to(64);
        self.awake.clear();
        self.extent = None;
    }

    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    pub fn awake(&self) -> &[SlotId] {
        &self.awake
    }

    /// A rectangle that holds every cell.
    pub fn extent(&self) -> Option<Rect> {
        self.extent
    }

    /// Replaces the chunk that has the origin at its top-left.
    pub fn set_first_chunk(&mut self, cells: Chunk) {
        let id = self.slot_at((0, 0));
        self.slots[id].cells = cells;
        self.note_edit(id);
    }

    /// Brings dead cells to life, and kills live ones.
    pub fn flip(&mut self, cells: impl IntoIterator<Item = Point>) {
        let mut changed = vec![NO_SLOT];
        for (x, y) in cells {
            let place = place_of((x, y));
            let mut id = changed[changed.len() - 1];
            if id == NO_SLOT || self.slots[id].place != place {
                id = self.slot_at(place);
                changed.push(id);
            }
            let [x, y] = [x, y].map(|at| at.rem_euclid(SIDE as i64) as usize + PASS);
            self.slots[id].cells.flip(x, y);
        }
        changed.sort_unstable();
        changed.dedup();
        changed[1..].iter().for_each(|&id| self.note_edit(id));
    }

    /// Updates an edited chunk's footprint, and wakes the chunks near its old or its new cells.
    fn note_edit(&mut self, id: SlotId) {
        self.wake_neighbours(id);
        self.slots[id].footprint = self.stepper.footprint(&self.slots[id].cells);
        self.wake_neighbours(id);
    }

    pub fn population(&self) -> u64 {
        self.slots.iter().map(|slot| u64::from(self.stepper.population(&slot.cells))).sum()
    }

    /// Whether there are live cells in `area`. Cells up to three outside it may count too.
    pub fn has_cells_near(&self, area: Rect) -> bool {
        self.slots_in(area).any(|slot| slot.footprint.overlaps(&slot.part(area)))
    }

    /// Adds the cells in `area` to a list.
    pub fn collect(&self, area: Rect, cells: &mut Vec<Point>) {
        for slot in self.slots_in(area) {
            let [across, down] = slot.part(area);
            let columns = u64::MAX << across.start & u64::MAX >> (WINDOW - across.end);
            for y in down.filter(|&y| slot.footprint.overlaps(&[across.clone(), y..y + 1])) {
                cells.extend(set_bits(slot.cells.row(y) & columns).map(|x| slot.point(x, y)));
            }
        }
    }

    fn slots_in(&self, area: Rect) -> impl Iterator<Item = &Slot> {
        let (first, last) =
            (place_of((area.x, area.y)), place_of((area.right() - 1, area.bottom() - 1)));
        let places =
            (first.1..last.1 + 1).flat_map(move |y| (first.0..last.0 + 1).map(move |x| (x, y)));
        places.filter_map(|place| self.ids.get(&place)).map(|&id| &self.slots[id])
    }

    /// The positions on the board that the live `cells` would have if they were in slot `id`.
    pub fn points(&self, id: SlotId, cells: &Chunk) -> impl Iterator<Item = Point> + use<'_> {
        let (slot, rows) = (&self.slots[id], self.stepper.rows(cells));
        (0..WINDOW).flat_map(move |y| set_bits(rows[y]).map(move |x| slot.point(x, y)))
    }

    pub fn cells(&self) -> impl Iterator<Item = Point> {
        self.slots.iter().enumerate().flat_map(|(id, slot)| self.points(id, &slot.cells))
    }

    /// Advances by `PASS` generations.
    pub fn pass(&mut self) {
        self.load_windows();
        self.stepper.pass(&mut self.windows[..self.stepping.len()]);
        self.store_windows();
    }

    /// Like `pass`, but after each generation it calls `watch` for every slot that may have cells.
    /// `watch` gets the grid, the generation's number in the pass (from 1), the slot and its window.
    pub fn watched_pass(&mut self, mut watch: impl FnMut(&Self, usize, SlotId, &Window)) {
        (1..self.slots.len()).for_each(|id| self.wake_neighbours(id));
        self.load_windows();
        for age in 0..PASS {
            self.stepper.step(&mut self.windows[..self.stepping.len()], age);
            for (&id, window) in self.stepping.iter().zip(&self.windows) {
                watch(self, age + 1, id, window);
            }
        }
        self.store_windows();
    }

    fn load_windows(&mut self) {
        mem::swap(&mut self.awake, &mut self.stepping);
        self.awake.clear();
        let count = self.stepping.len();
        self.windows.resize(count.max(self.windows.len()), Window::zeroed());
        for (&id, window) in self.stepping.iter().zip(&mut self.windows) {
            let halves = mem::take(&mut self.slots[id].awake);
            let mut around = [&self.slots[NO_SLOT].cells; 9];
            for (cells, &other) in around.iter_mut().zip(&self.slots[id].around) {
                *cells = &self.slots[other].cells;
            }
            self.stepper.load(window, &around, halves);
        }
    }

    fn store_windows(&mut self) {
        for index in 0..self.stepping.len() {
            let id = self.stepping[index];
            let slot = &mut self.slots[id];
            let chunks_to_wake = self.stepper.store(
                &self.windows[index],
                &mut slot.cells,
                [&mut slot.footprint, &mut slot.changes],
            );
            self.wake(id, chunks_to_wake);
        }
    }

    /// Wakes the chunks whose windows hold any live cell of slot `id`.
    fn wake_neighbours(&mut self, id: SlotId) {
        self.wake(id, self.slots[id].footprint.chunks_to_wake());
    }

    fn wake(&mut self, id: SlotId, ChunksToWake { upper, lower }: ChunksToWake) {
        for direction in set_bits((upper | lower).into()) {
            let mut other = self.slots[id].around[direction];
            if other == NO_SLOT {
                other = self.slot_at(beside(self.slots[id].place, direction));
            }
            let awake = &mut self.slots[other].awake;
            if *awake == Halves::default() {
                self.awake.push(other);
            }
            awake.upper |= upper >> direction & 1 == 1;
            awake.lower |= lower >> direction & 1 == 1;
        }
    }

    /// The slot of the chunk at `place`, which is made if there is none.
    fn slot_at(&mut self, place: Point) -> SlotId {
        let id = *self.ids.entry(place).or_insert(self.slots.len());
        if id == self.slots.len() {
            let around = std::array::from_fn(|direction| {
                self.ids.get(&beside(place, direction)).copied().unwrap_or(NO_SLOT)
            });
            self.slots.push(Slot::new(place, around));
            for (direction, other) in around.into_iter().enumerate().filter(|it| it.1 != NO_SLOT) {
                self.slots[other].around[2 * MIDDLE - direction] = id;
            }
            let area = self.slots[id].area();
            self.extent = Some(self.extent.map_or(area, |extent| extent.union(area)));
        }
        id
    }
}

fn place_of((x, y): Point) -> Point {
    (x.div_euclid(SIDE as i64), y.div_euclid(SIDE as i64))
}

/// A neighbouring place. `direction` numbers the three by three places in reading order.
fn beside((x, y): Point, direction: usize) -> Point {
    (x + direction as i64 % 3 - 1, y + direction as i64 / 3 - 1)
}

pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
