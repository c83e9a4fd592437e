//! One pass over one tile: fills its halo from its neighbours, runs up to eight generations, and
//! stores the cells inside the halo.

use std::array;
use std::ops::Range;

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch, prelude::*, u32x16};

use super::gate::CacheLine;
use super::kernel::Kernel;
use super::plane::{
    BAND_ROWS, ExtentFinder, Plane, Rim, TILE_ROWS, Tile, WORDS_PER_ROW, index_among_eight_cells,
    move_bit,
};
use super::prefetch;
use crate::Edge;
use crate::backend::{Activity, Job};
use crate::geometry::tile::{self, HALO};

/// A thread's working memory.
#[derive(Default)]
pub struct Scratch {
    planes: Vec<Plane>,
    circuit_scratch: Vec<CacheLine>,
}

impl Scratch {
    /// Returns `count` planes, and room for a circuit's wires.
    pub fn with_planes(&mut self, count: usize) -> (&mut [Plane], &mut Vec<CacheLine>) {
        self.planes.resize_with(count.max(self.planes.len()), Plane::zeroed);
        (&mut self.planes[..count], &mut self.circuit_scratch)
    }
}

/// All that a pass over one plane of a tile reads and writes.
pub struct TilePass<'a> {
    pub job: &'a Job,
    pub tile: &'a mut Tile,
    pub neighbour_rims: [&'a Rim; 9],
    pub new_rim: &'a mut Rim,
    /// Whether to fill in the tile's `populations`.
    pub is_counted: bool,
}

impl TilePass<'_> {
    pub fn load_with_halo(&self, level: Level, to: &mut Plane) {
        dispatch!(level, simd => load_with_halo(simd, self.job, &self.tile.cells, self.neighbour_rims, to));
    }

    pub fn store_result(&mut self, level: Level, stepped: &Plane) {
        dispatch!(level, simd => store_interior(simd, self.job, stepped, self.tile, self.new_rim));
    }

    /// Records the population of `stepped`, which has the tile after generation `index` of the pass.
    pub fn count_cells(&mut self, level: Level, index: usize, stepped: &Plane) {
        self.tile.populations[index] =
            dispatch!(level, simd => count_interior(simd, self.job, stepped));
    }

    /// Takes the place of a pass for a tile that is empty, and has no life near it.
    pub fn skip_as_empty(&mut self) {
        (self.tile.activity, *self.new_rim) = (Activity::default(), Rim::EMPTY);
        self.tile.populations = Default::default();
    }

    /// Prefetches part number `part` of the memory that this work will touch, out of `parts` equal
    /// parts. The other neighbours' rims are left out, because the previous tile has just read them.
    pub fn prefetch(&self, part: usize, parts: usize) {
        let [_, _, north_east, _, _, east, _, _, south_east] = self.neighbour_rims;
        prefetch::part_of(self.tile, part, parts);
        prefetch::part_of(self.new_rim, part, parts);
        prefetch::part_of(east, part, parts);
        prefetch::part_of(&north_east.bottom, part, parts);
        prefetch::part_of(&south_east.top, part, parts);
    }
}

/// Steps tiles under a two-state rule. `kernels` are for even and for odd generations, so only the
/// length of `generations` and whether it starts on an odd one matter.
pub fn step_two_state_tiles<'a>(
    level: Level,
    kernels: &[Kernel<WORDS_PER_ROW, TILE_ROWS>; 2],
    edge: Edge,
    work: impl Iterator<Item = TilePass<'a>>,
    generations: Range<u32>,
    scratch: &mut Scratch,
) {
    let (mut work, (planes, wires)) = (work.peekable(), scratch.with_planes(2));
    while let Some(mut this) = work.next() {
        let mut current = 0;
        this.load_with_halo(level, &mut planes[current]);
        for (index, generation) in generations.clone().enumerate() {
            if let Some(upcoming) = work.peek() {
                upcoming.prefetch(index, generations.len());
            }
            apply_walls(this.job, edge, &mut planes[current]);
            let kernel = &kernels[generation as usize % 2];
            kernel.step_one_generation(level, planes, [current, 1 - current], wires);
            current = 1 - current;
            if this.is_counted {
                this.count_cells(level, index, &planes[current]);
            }
        }
        this.store_result(level, &planes[current]);
    }
}

#[inline(always)]
fn load_with_halo<S: Simd>(simd: S, job: &Job, cells: &Plane, rims: [&Rim; 9], to: &mut Plane) {
    let [north_west, north, north_east, west, _, east, south_west, south, south_east] = rims;
    let east_halo = HALO + job.width;
    for (word, (to, cells)) in to.0.iter_mut().zip(&cells.0).enumerate() {
        let (from_bit, to_bit) = (
            index_among_eight_cells(word, east_halo),
            tile::first_bit_at_or_after(word, east_halo),
        );
        for row in 0..BAND_ROWS {
            let from_west = move_bit(west.side_columns.load(simd, row), 8 + word as u32, 0);
            let from_east = move_bit(east.side_columns.load(simd, row), from_bit, to_bit);
            to.store(row, cells.load(simd, row) | from_west | from_east);
        }
    }
    for i in 0..HALO as usize {
        let above = [&north_west.bottom[i], &north.bottom[i], &north_east.bottom[i]];
        let below = [&south_west.top[i], &south.top[i], &south_east.top[i]];
        for (row, [west, middle, east]) in
            [(i as u32, above), (HALO + job.height + i as u32, below)]
        {
            let with_corners = array::from_fn(|word| {
                let from_east = (east.side_cells >> index_among_eight_cells(word, east_halo) & 1)
                    << tile::first_bit_at_or_after(word, east_halo);
                middle.cells[word] | west.side_cells >> (8 + word) & 1 | from_east
            });
            to.set_row(row, with_corners);
        }
    }
}

/// Sets the ring of cells just beyond the walls. Cells further out then cannot affect the board.
#[inline]
pub fn apply_walls(job: &Job, edge: Edge, plane: &mut Plane) {
    if job.walls == 0 {
        return;
    }
    let reflected = u32::from(edge == Edge::Mirror);
    let columns = [
        (Job::WEST_WALL, HALO - 1, HALO),
        (Job::EAST_WALL, HALO + job.width, HALO + job.width - 1),
    ];
    for (_, outside, inside) in columns.into_iter().filter(|(wall, ..)| job.walls & wall != 0) {
        let [to, from] = plane
            .0
            .get_disjoint_mut([outside as usize % WORDS_PER_ROW, inside as usize % WORDS_PER_ROW])
            .expect("neighbours are in different words");
        for (to, from) in to.0.iter_mut().zip(&from.0) {
            *to = *to & !(1 << (outside / 8)) | (from >> (inside / 8) & reflected) << (outside / 8);
        }
    }
    let rows = [
        (Job::NORTH_WALL, HALO - 1, HALO),
        (Job::SOUTH_WALL, HALO + job.height, HALO + job.height - 1),
    ];
    for (_, outside, inside) in rows.into_iter().filter(|(wall, ..)| job.walls & wall != 0) {
        plane.set_row(outside, plane.row(inside).map(|word| word * reflected));
    }
}

/// Copies the cells inside the halo from `stepped` to `tile`, and updates the tile's activity and its
/// rim.
#[inline(always)]
fn store_interior<S: Simd>(simd: S, job: &Job, stepped: &Plane, tile: &mut Tile, rim: &mut Rim) {
    let (mut live, mut changed) = (ExtentFinder::new(simd), ExtentFinder::new(simd));
    let columns = tile::column_mask(0..job.width);
    for row in 0..BAND_ROWS {
        let rows = mask_of_interior_rows(simd, job, row);
        let (mut any_live, mut any_changed) = (u32x16::splat(simd, 0), u32x16::splat(simd, 0));
        for (word, &columns) in columns.iter().enumerate() {
            let cells = stepped.0[word].load(simd, row) & rows & columns;
            any_live |= cells;
            any_changed |= cells ^ tile.cells.0[word].load(simd, row);
            tile.cells.0[word].store(row, cells);
        }
        live.add(row, any_live);
        changed.add(row, any_changed);
    }
    tile.activity = Activity { live: live.extent(), changed: changed.extent() };
    rim.copy_from_tile(simd, &tile.cells, job.width, job.height);
}

/// How many cells of `stepped` are alive inside the halo.
#[inline(always)]
fn count_interior<S: Simd>(simd: S, job: &Job, stepped: &Plane) -> u32 {
    let (columns, mut total) = (tile::column_mask(0..job.width), u32x16::splat(simd, 0));
    for row in 0..BAND_ROWS {
        let mut in_row = u32x16::splat(simd, 0);
        for (word, &columns) in columns.iter().enumerate() {
            in_row += (stepped.0[word].load(simd, row) & columns).count_ones();
        }
        total += in_row & mask_of_interior_rows(simd, job, row);
    }
    total.to_array().into_iter().sum()
}

/// All ones in each lane whose band has its row number `band_row` inside the halo.
#[inline(always)]
fn mask_of_interior_rows<S: Simd>(simd: S, job: &Job, band_row: usize) -> u32x16<S> {
    let band_tops = u32x16::from_fn(simd, |lane| ((lane * BAND_ROWS) as u32).wrapping_sub(HALO));
    let is_inside = (band_tops + band_row as u32).simd_lt(job.height);
    is_inside.select(u32x16::splat(simd, !0), u32x16::splat(simd, 0))
}
