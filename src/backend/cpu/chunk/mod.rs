//! *Chunks* are tiles of 52 by 52 cells, small enough for the few hundred cells of a soup in a
//! search. They are stepped by the same kernels as the engine's tiles.
//!
//! A chunk with its halo of 6 cells is a *window*, which is 64 cells a side and fills eight vectors.
//! Each row is two words, one for its even cells and one for its odd cells, and each lane holds four
//! rows.

mod footprint;
pub mod grid;
mod whole_pass;
mod window;

use std::array;

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch, prelude::*, u32x16};

use super::compiled;
use super::gate::CacheLine;
use super::kernel::Kernel;
use super::plane::{LANES, Plane};
use crate::Rule;
pub use footprint::{ChunkFootprint, ChunksToWake};
use whole_pass::WholePassKernel;
pub use window::{AwakeHalves, CHUNK_SIDE, PASS_GENERATIONS, WINDOW_SIDE, Window};
use window::{BITS_PER_CHUNK_WIDTH, INTERIOR_MASK, LANES_PER_CHUNK_HEIGHT, index_of_row};

/// A chunk's cells, laid out as a window with a dead halo. They start at (`PASS_GENERATIONS`, `PASS_GENERATIONS`).
#[derive(Clone, Copy, Zeroable)]
pub struct Chunk(Plane<2, WINDOW_SIDE>);

impl Chunk {
    pub fn get(&self, x: usize, y: usize) -> bool {
        self.0.0[x % 2].0[index_of_row(y)] >> (x / 2) & 1 == 1
    }

    pub fn flip(&mut self, x: usize, y: usize) {
        self.0.0[x % 2].0[index_of_row(y)] ^= 1 << (x / 2);
    }

    /// Row `y` in reading order. Bit 0 is the window's first column.
    #[inline(always)]
    pub fn row(&self, y: usize) -> u64 {
        spread_to_even_bits(self.0.0[0].0[index_of_row(y)])
            | spread_to_even_bits(self.0.0[1].0[index_of_row(y)]) << 1
    }

    /// Bit 0 of `cells` is the window's first column.
    pub fn set_row(&mut self, y: usize, cells: u64) {
        for (word, column) in self.0.0.iter_mut().enumerate() {
            column.0[index_of_row(y)] =
                pack_even_bits(cells >> word) & INTERIOR_MASK[index_of_row(y)];
        }
    }
}

/// Packs bits 0, 2, 4 and so on side by side.
#[inline(always)]
fn pack_even_bits(bits: u64) -> u32 {
    let masks =
        [0x3333_3333_3333_3333, 0x0f0f_0f0f_0f0f_0f0f, 0x00ff_00ff_00ff_00ff, 0xffff_0000_ffff, !0];
    let squeeze = |bits: u64, (step, mask): (usize, u64)| (bits | bits >> (1 << step)) & mask;
    masks.into_iter().enumerate().fold(bits & 0x5555_5555_5555_5555, squeeze) as u32
}

/// The inverse of `pack_even_bits`.
#[inline(always)]
fn spread_to_even_bits(bits: u32) -> u64 {
    let masks = [
        0xffff_0000_ffff,
        0x00ff_00ff_00ff_00ff,
        0x0f0f_0f0f_0f0f_0f0f,
        0x3333_3333_3333_3333,
        0x5555_5555_5555_5555,
    ];
    let part = |bits: u64, (step, mask): (usize, u64)| (bits | bits << (16 >> step)) & mask;
    masks.into_iter().enumerate().fold(bits.into(), part)
}

#[derive(Clone)]
pub struct ChunkStepper {
    level: Level,
    /// The kernels for a pass's even and odd generations.
    kernels: [Kernel<2, WINDOW_SIDE>; 2],
    whole_pass_kernel: Option<WholePassKernel>,
    circuit_scratch: Vec<CacheLine>,
}

impl ChunkStepper {
    /// A stepper for passes that start at `generation`, or an even number of generations from it.
    pub fn new(level: Level, rule: Rule, generation: u64) -> Self {
        let mut kernels = Kernel::for_even_and_odd_generations(level, rule);
        kernels.rotate_left((generation % 2) as usize);
        let whole_pass_kernel =
            compiled::kernel_for_table(rule.stored_tables()[0]).filter(|_| !rule.alternates());
        Self { level, kernels, whole_pass_kernel, circuit_scratch: Vec::new() }
    }

    /// Fills `window` from a chunk and its eight neighbours, which `around` has in reading order.
    #[inline(always)]
    pub fn load_window(&self, window: &mut Window, around: &[&Chunk; 9], halves: AwakeHalves) {
        window.halves = halves;
        dispatch!(self.level, simd => load_with_halo(simd, &mut window.planes[0], around));
    }

    pub fn run_pass(&mut self, windows: &mut [Window]) {
        match self.whole_pass_kernel {
            Some(WholePassKernel(run)) => run(self.level, windows),
            // Each generation steps all the windows in turn, so that the processor never has to wait
            // for a result that it has only just stored.
            None => (0..PASS_GENERATIONS).for_each(|age| self.step(windows, age)),
        }
    }

    /// Steps the windows by one generation. `age` is how many generations of this pass they have
    /// already run.
    pub fn step(&mut self, windows: &mut [Window], age: usize) {
        let (parity, kernel) = (age % 2, &self.kernels[age % 2]);
        for Window { planes, .. } in windows {
            kernel.step_one_generation(
                self.level,
                planes,
                [parity, 1 - parity],
                &mut self.circuit_scratch,
            );
        }
    }

    /// Replaces `chunk` by the window's cells at the end of a pass. Sets `alive` and `changes` to the
    /// footprints of its live cells and of its changed cells, and returns which chunks the changes
    /// wake.
    #[inline(always)]
    pub fn store_window(
        &self,
        window: &Window,
        chunk: &mut Chunk,
        [alive, changes]: [&mut ChunkFootprint; 2],
    ) -> ChunksToWake {
        dispatch!(self.level, simd => {
            [*alive, *changes] = store_masked(simd, &window.planes[0], window.halves.mask_of_stepped_cells(), chunk);
            changes.chunks_to_wake()
        })
    }

    /// Adds to `chunk` the window's cells after `age` generations.
    pub fn accumulate_cells(&self, window: &Window, age: usize, chunk: &mut Chunk) {
        dispatch!(self.level, _ => {
            for (to, from) in chunk.0.0.iter_mut().zip(&window.planes[age % 2].0) {
                for ((to, from), own) in to.0.iter_mut().zip(&from.0).zip(&INTERIOR_MASK) {
                    *to |= from & own;
                }
            }
        });
    }

    pub fn footprint(&self, chunk: &Chunk) -> ChunkFootprint {
        dispatch!(self.level, simd => store_masked(simd, &chunk.0, &INTERIOR_MASK, &mut Chunk::zeroed())[0])
    }

    pub fn population(&self, chunk: &Chunk) -> u32 {
        // An iterator's `sum` may be left out of line, where it cannot use the processor's `popcnt`.
        dispatch!(self.level, _ => {
            let ([even, odd], mut population) = (&chunk.0.0, 0);
            for at in 0..WINDOW_SIDE {
                population += even.0[at].count_ones() + odd.0[at].count_ones();
            }
            population
        })
    }

    /// All the chunk's rows in reading order. Bit 0 of a row is the window's first column.
    pub fn rows(&self, chunk: &Chunk) -> [u64; WINDOW_SIDE] {
        let [even, odd] = &chunk.0.0;
        let interleaved: [u64; WINDOW_SIDE] = dispatch!(self.level, _ => array::from_fn(
            #[inline(always)]
            |at| spread_to_even_bits(even.0[at]) | spread_to_even_bits(odd.0[at]) << 1
        ));
        array::from_fn(|y| interleaved[index_of_row(y)])
    }
}

#[inline(always)]
fn load_with_halo<S: Simd>(simd: S, window: &mut Plane<2, WINDOW_SIDE>, around: &[&Chunk; 9]) {
    let none = u32x16::splat(simd, 0);
    for word in 0..2 {
        for at in (0..WINDOW_SIDE).step_by(LANES) {
            let above = with_side_halos(simd, &around[..3], word, at);
            let middle = with_side_halos(simd, &around[3..6], word, at);
            let below = with_side_halos(simd, &around[6..], word, at);
            let cells = above.slide::<LANES_PER_CHUNK_HEIGHT>(none)
                | middle
                | none.slide::<{ LANES - LANES_PER_CHUNK_HEIGHT }>(below);
            cells.store_slice(&mut window.0[word].0[at..][..LANES]);
        }
    }
}

/// Takes three chunks that lie side by side, and gives one vector of the middle chunk with its west
/// and east halo filled from the other two.
#[inline(always)]
fn with_side_halos<S: Simd>(simd: S, chunks: &[&Chunk], word: usize, at: usize) -> u32x16<S> {
    let west = u32x16::from_slice(simd, &chunks[0].0.0[word].0[at..][..LANES]);
    let middle = u32x16::from_slice(simd, &chunks[1].0.0[word].0[at..][..LANES]);
    let east = u32x16::from_slice(simd, &chunks[2].0.0[word].0[at..][..LANES]);
    west >> BITS_PER_CHUNK_WIDTH | middle | east << BITS_PER_CHUNK_WIDTH
}

/// Copies the cells in `mask`. Returns the footprints of the chunk's cells, and of those that changed.
#[inline(always)]
fn store_masked<S: Simd>(
    simd: S,
    window: &Plane<2, WINDOW_SIDE>,
    mask: &[u32; WINDOW_SIDE],
    chunk: &mut Chunk,
) -> [ChunkFootprint; 2] {
    let [mut alive, mut changes] = [u32x16::splat(simd, 0); 2];
    for (to, from) in chunk.0.0.iter_mut().zip(&window.0) {
        for at in (0..WINDOW_SIDE).step_by(LANES) {
            let vector = |words: &[u32]| u32x16::from_slice(simd, &words[at..][..LANES]);
            let changed = (vector(&from.0) ^ vector(&to.0)) & vector(mask);
            let cells = vector(&to.0) ^ changed;
            alive |= cells;
            changes |= changed;
            cells.store_slice(&mut to.0[at..][..LANES]);
        }
    }
    [ChunkFootprint(alive.to_array()), ChunkFootprint(changes.to_array())]
}
