//! The CPU engine for a board that is long, but only a few cells high or wide.
//!
//! An ordinary tile takes the memory and the time of 240 rows, however few the board has. Here a
//! tile keeps only its *lines*: its rows, or on a narrow board its columns. To step them, many tiles
//! are stacked in one plane, so that the usual kernel does all of them at once:
//!
//! ```text
//!   guard line     what lies beyond the board's edge, set before each generation
//!   8 lines        the first tile, with a halo from the tiles before and after it
//!   guard line
//!   guard line
//!   8 lines        the second tile
//!   ...
//! ```

use std::array;
use std::ops::Range;

use bytemuck::Zeroable;
use fearless_simd::Level;
use rayon::prelude::*;

use super::kernel::Kernel;
use super::plane::{Plane, Rim, TILE_ROWS, Tile, WORDS_PER_ROW};
use super::{paint, tally};
use crate::backend::raw::RawPlanes;
use crate::backend::{
    Activity, ActivityScan, Backend, Brush, Job, NO_TILE, Passes, Patch, Pending, Placed, Slot,
    Tally,
};
use crate::geometry::tile::{self, Extent, HALO, Row, TILE, TileRows};
use crate::platform::threads;
use crate::rule::table::Table;
use crate::{Edge, Error, Rect, Result, Rule};

/// Four tiles of this many lines fit in a plane, with their guard lines.
const MAX_BOARD_THICKNESS: u32 = 62;
/// A shorter board has too few tiles to stack.
const MIN_BOARD_LENGTH: u32 = 4 * TILE;
const MIN_PLANES_PER_TASK: usize = 4;
const PLANE_PASSES_PER_THREAD_IN_BATCH: usize = 1024;

#[derive(Clone)]
pub struct ThinBackend {
    level: Level,
    edge: Edge,
    /// Whether the lines are the board's columns.
    is_transposed: bool,
    lines_per_tile: usize,
    /// The kernels for even and for odd generations.
    kernels: [Kernel<WORDS_PER_ROW, TILE_ROWS>; 2],
    /// The lines of each slot in turn, laid out as a tile's rows are.
    lines: Vec<Row>,
    activities: Vec<Activity>,
    segments: Vec<Segment>,
}

/// A job, as seen along the board's length. A neighbour of `None` is a wall.
#[derive(Clone, Copy)]
struct Segment {
    slot: Slot,
    length: u32,
    previous_tile: Option<Slot>,
    previous_length: u32,
    next_tile: Option<Slot>,
}

impl ThinBackend {
    /// `None` unless the board is thin and long, and the rule has two states and a range of 1.
    pub fn new(level: Level, rule: Rule, edge: Edge, board: Rect) -> Option<Self> {
        let (lines, length) = (board.width.min(board.height), board.width.max(board.height));
        let is_transposed = board.width < board.height;
        (rule.is_life_like()
            && lines <= u64::from(MAX_BOARD_THICKNESS)
            && length >= u64::from(MIN_BOARD_LENGTH))
        .then(|| Self {
            level,
            edge,
            is_transposed,
            lines_per_tile: lines as usize,
            kernels: kernels(level, rule, is_transposed),
            lines: Vec::new(),
            activities: Vec::new(),
            segments: Vec::new(),
        })
    }

    fn tiles_per_plane(&self) -> usize {
        TILE_ROWS / (self.lines_per_tile + 2)
    }

    fn line_range_of(&self, slot: Slot) -> Range<usize> {
        slot as usize * self.lines_per_tile..(slot as usize + 1) * self.lines_per_tile
    }

    /// The plane's row for each line of the tile that is at this `place` in the stack.
    fn rows_at_stack_position(&self, place: usize) -> Range<u32> {
        let first = (place * (self.lines_per_tile + 2) + 1) as u32;
        first..first + self.lines_per_tile as u32
    }

    /// Advances every job by `generations`, of which only the length and the parity matter.
    fn run_pass(&mut self, generations: Range<u32>) {
        let (count, stack) = (self.lines_per_tile, self.tiles_per_plane());
        let mut stepped = vec![Row::default(); self.segments.len() * count];
        let stacks = self.segments.par_chunks(stack).zip(stepped.par_chunks_mut(stack * count));
        stacks.with_min_len(MIN_PLANES_PER_TASK).for_each_init(
            || ([Plane::zeroed(); 2], Vec::new()),
            |(planes, wires), (segments, stepped)| {
                threads::allow_frames();
                self.stack_tiles_in_plane(segments, &mut planes[0]);
                let mut current = 0;
                for generation in generations.clone() {
                    self.apply_edges(segments, &mut planes[current]);
                    let kernel = &self.kernels[generation as usize % 2];
                    kernel.step_one_generation(self.level, planes, [current, 1 - current], wires);
                    current = 1 - current;
                }
                for (place, lines) in stepped.chunks_mut(count).enumerate() {
                    let inside = tile::column_mask(0..segments[place].length);
                    for (line, row) in lines.iter_mut().zip(self.rows_at_stack_position(place)) {
                        let row = planes[current].row(row);
                        *line = array::from_fn(|word| row[word] & inside[word]);
                    }
                }
            },
        );
        for (index, lines) in stepped.chunks(count).enumerate() {
            self.store_lines(self.segments[index].slot, lines);
        }
    }

    fn store_edited(&mut self, slot: Slot, lines: &[Row]) {
        // What the last pass changed must still be reported, along with the edit.
        let changed = self.activities[slot as usize].changed;
        self.store_lines(slot, lines);
        self.activities[slot as usize].changed = changed;
    }

    /// Stacks some tiles in `plane`, each with a halo at both ends.
    fn stack_tiles_in_plane(&self, segments: &[Segment], plane: &mut Plane) {
        for (place, segment) in segments.iter().enumerate() {
            for (index, row) in self.rows_at_stack_position(place).enumerate() {
                let line_of = |slot: Option<Slot>| match slot {
                    None | Some(NO_TILE) => Row::default(),
                    Some(slot) => self.lines[self.line_range_of(slot).start + index],
                };
                let (before, after) = (line_of(segment.previous_tile), line_of(segment.next_tile));
                let mut line = line_of(Some(segment.slot));
                for offset in 0..HALO {
                    or_cell_into(
                        &mut line,
                        offset,
                        cell_at(&before, segment.previous_length + offset),
                    );
                    or_cell_into(
                        &mut line,
                        HALO + segment.length + offset,
                        cell_at(&after, HALO + offset),
                    );
                }
                plane.set_row(row, line);
            }
        }
    }

    /// Sets the cells just beyond the board: those at a wall at either end, and the guard lines.
    fn apply_edges(&self, segments: &[Segment], plane: &mut Plane) {
        let reflected = u32::from(self.edge == Edge::Mirror);
        for (place, segment) in segments.iter().enumerate() {
            let (rows, end) = (self.rows_at_stack_position(place), HALO + segment.length);
            let ends = [(segment.previous_tile, HALO - 1, HALO), (segment.next_tile, end, end - 1)];
            for (_, outside, inside) in
                ends.into_iter().filter(|(neighbour, ..)| neighbour.is_none())
            {
                for row in rows.clone() {
                    let mut line = plane.row(row);
                    let beyond = cell_at(&line, inside) & reflected;
                    line[outside as usize % WORDS_PER_ROW] &= !(1 << (outside / 8));
                    or_cell_into(&mut line, outside, beyond);
                    plane.set_row(row, line);
                }
            }
            let (first, last) = (plane.row(rows.start), plane.row(rows.end - 1));
            let (above, below) = match self.edge {
                Edge::Torus => (last, first),
                Edge::Mirror => (first, last),
                _ => Default::default(),
            };
            plane.set_row(rows.start - 1, above);
            plane.set_row(rows.end, below);
        }
    }

    /// Replaces a tile's lines, and notes where they are alive and where they changed.
    fn store_lines(&mut self, slot: Slot, lines: &[Row]) {
        let range = self.line_range_of(slot);
        let words = self.lines[range.clone()].as_flattened().iter().zip(lines.as_flattened());
        let (live, changed) =
            words.fold((0, 0), |(live, changed), (old, new)| (live | new, changed | old ^ new));
        let [live, changed] = [live, changed].map(|bits: u32| {
            let across = if bits == 0 { 0 } else { 1 | 1 << ((self.lines_per_tile - 1) / 8) };
            let (columns, rows) =
                if self.is_transposed { (across, bits >> 1) } else { (bits >> 1, across) };
            Extent { columns, rows }
        });
        self.activities[slot as usize] = Activity { live, changed };
        self.lines[range].copy_from_slice(lines);
    }

    /// A slot's cells as an ordinary tile, for the code that paints, reads and counts those.
    fn as_full_tile(&self, slot: Slot) -> Tile {
        let mut tile = Tile { activity: self.activities[slot as usize], ..Tile::zeroed() };
        let lines = &self.lines[self.line_range_of(slot)];
        let rows = if self.is_transposed { &transposed(lines, TILE as usize) } else { lines };
        (HALO..).zip(rows).for_each(|(y, &row)| tile.cells.set_row(y, row));
        tile
    }

    /// The inverse of `as_full_tile`.
    fn lines_of(&self, tile: &Tile) -> Vec<Row> {
        match self.is_transposed {
            true => transposed(&tile.cells.tile_rows(), self.lines_per_tile),
            false => (HALO..).take(self.lines_per_tile).map(|y| tile.cells.row(y)).collect(),
        }
    }
}

/// The cell at a position of a line, as 0 or 1. Positions count from the start of the halo.
fn cell_at(line: &Row, position: u32) -> u32 {
    line[position as usize % WORDS_PER_ROW] >> (position / 8) & 1
}

fn or_cell_into(line: &mut Row, position: u32, cell: u32) {
    line[position as usize % WORDS_PER_ROW] |= cell << (position / 8);
}

/// The first `count` columns of `rows`, each as a row.
fn transposed(rows: &[Row], count: usize) -> Vec<Row> {
    let mut columns = vec![Row::default(); count];
    for (position, row) in (HALO..).zip(rows) {
        for (word, mut bits) in row.iter().copied().enumerate() {
            while bits != 0 {
                let column = 8 * bits.trailing_zeros() as usize + word - HALO as usize;
                or_cell_into(&mut columns[column], position, 1);
                bits &= bits - 1;
            }
        }
    }
    columns
}

/// On a narrow board the lines are columns, so the rule's rows and columns change places too.
fn kernels(level: Level, rule: Rule, is_narrow: bool) -> [Kernel<WORDS_PER_ROW, TILE_ROWS>; 2] {
    if !is_narrow {
        return Kernel::for_even_and_odd_generations(level, rule);
    }
    let swapped = |cells: usize| (0..9).map(|at| (cells >> at & 1) << (at % 3 * 3 + at / 3)).sum();
    rule.stored_tables()
        .map(|table| Kernel::new(level, Table::from_fn(|it| table.get(swapped(it)))))
}

impl Backend for ThinBackend {
    fn memory_for(&self, tiles: u64) -> u64 {
        // During a pass, each line is there twice.
        let bytes = 2 * self.lines_per_tile * size_of::<Row>() + size_of::<(Activity, Segment)>();
        tiles.saturating_mul(bytes as u64)
    }

    fn resize(&mut self, slots: u32) -> Result<()> {
        let (length, needed) = (self.line_range_of(slots).start, self.memory_for(slots.into()));
        let reserved = self.lines.try_reserve_exact(length.saturating_sub(self.lines.len()));
        reserved.map_err(|_| Error::OutOfMemory { needed, limit: None })?;
        self.lines.resize(length, Row::default());
        self.lines.shrink_to_fit();
        self.activities.resize(slots as usize, Activity::default());
        Ok(())
    }

    fn duplicate(&self) -> Result<Box<dyn Backend>> {
        Ok(Box::new(self.clone()))
    }

    fn set_rule(&mut self, rule: Rule) {
        self.kernels = kernels(self.level, rule, self.is_transposed);
    }

    fn set_jobs(&mut self, jobs: Vec<Job>) -> Result<()> {
        let segment = |job: Job| {
            let neighbour =
                |index: usize, wall| (job.walls & wall == 0).then_some(job.slots[index]);
            let (length, previous_length, previous_tile, next_tile) = match self.is_transposed {
                true => (
                    job.height,
                    job.north_height,
                    neighbour(1, Job::NORTH_WALL),
                    neighbour(7, Job::SOUTH_WALL),
                ),
                false => (
                    job.width,
                    job.west_width,
                    neighbour(3, Job::WEST_WALL),
                    neighbour(5, Job::EAST_WALL),
                ),
            };
            Segment { slot: job.slot(), length, previous_tile, previous_length, next_tile }
        };
        self.segments = jobs.into_iter().map(segment).collect();
        Ok(())
    }

    fn passes_per_batch(&self) -> u32 {
        let planes = self.segments.len().div_ceil(self.tiles_per_plane()).max(1);
        (PLANE_PASSES_PER_THREAD_IN_BATCH * threads::count()).div_ceil(planes) as u32
    }

    fn step(&mut self, batch: Passes) -> Result<()> {
        batch.generation_ranges(HALO).for_each(|generations| self.run_pass(generations));
        Ok(())
    }

    fn scan_activity(&self, slots: &[Slot]) -> Result<ActivityScan> {
        let activities = slots.iter().map(|&slot| self.activities[slot as usize]).collect();
        Ok(Box::new(|| Ok(activities)))
    }

    fn paint(&mut self, patches: &[Patch], brush: Brush) -> Result<()> {
        let painted = |patch: &Patch| {
            threads::allow_frames();
            let mut tile = self.as_full_tile(patch.tile.slot);
            paint::paint(self.level, patch, brush, &mut tile, &mut Rim::zeroed());
            self.lines_of(&tile)
        };
        let all: Vec<Vec<Row>> = patches.par_iter().map(painted).collect();
        for (patch, lines) in patches.iter().zip(all) {
            self.store_edited(patch.tile.slot, &lines);
        }
        Ok(())
    }

    fn read(&self, slots: &[Slot]) -> Result<Vec<TileRows>> {
        Ok(slots.iter().map(|&slot| self.as_full_tile(slot).cells.tile_rows()).collect())
    }

    fn read_raw(&self, planes: &[Placed], spare: RawPlanes) -> Result<Pending<RawPlanes>> {
        let raw =
            super::raw::read(self.level, planes, spare, |plane| self.as_full_tile(plane.slot));
        Ok(Box::new(|| Ok(raw)))
    }

    fn write_raw(&mut self, raw: &RawPlanes, places: &[(usize, Placed)]) -> Result<()> {
        let (mut tile, mut rim) = (Tile::zeroed(), Rim::EMPTY);
        for &(index, plane) in places {
            super::raw::write(self.level, plane, &raw.cells()[index], &mut tile, &mut rim);
            self.store_edited(plane.slot, &self.lines_of(&tile));
        }
        Ok(())
    }

    fn tally(&self, tiles: &[Placed], with_hash: bool, _: bool) -> Result<Tally> {
        let of_tile =
            |it: &Placed| tally::tally(self.level, it, &self.as_full_tile(it.slot), with_hash);
        Ok(tiles.par_iter().with_min_len(64).map(of_tile).reduce(Tally::default, Tally::merged))
    }
}
