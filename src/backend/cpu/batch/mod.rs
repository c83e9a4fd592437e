//! Steps a batch of small boards on the CPU, in groups of 32 boards. The twin of `shaders/batch/`.
//!
//! A thread copies one group into a `PaddedGroup`, which has a halo and fits in the thread's cache,
//! and runs all the generations there. The lanes of a vector hold neighbouring cells of a row.

mod chance;
pub mod counts;
mod rules;
pub mod slices;

use fearless_simd::Level;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::gate::CacheLine;
use super::plane::LANES;
use crate::Result;
use crate::backend::batch::{BatchShape, BatchStep, GroupCounts, try_zeroed_vec};
use crate::platform::threads;
use rules::{RuleKernel, Scratch};

pub struct BatchKernel {
    level: Level,
    shape: BatchShape,
    rule_kernel: RuleKernel,
    /// One for each thread, or for each group if those are fewer. They are allocated at the start, so
    /// that no step runs out of memory with only some of its groups done.
    workspaces: Vec<Mutex<Workspace>>,
}

/// A thread's working memory. It is aligned so that two threads share no cache line.
#[repr(align(128))]
struct Workspace {
    current: PaddedGroup,
    next: PaddedGroup,
    scratch: Scratch,
}

/// One group's cells with a halo of one cell round them. Each row starts at the start of a `CacheLine`, so
/// its western halo cell is the last word of the previous `CacheLine`. The words between the eastern halo
/// cell and that word are padding.
struct PaddedGroup {
    cache_lines: Vec<CacheLine>,
    width: usize,
    height: usize,
    /// The distance from one row to the next, in words.
    words_between_rows: usize,
}

impl BatchKernel {
    /// A kernel for a batch of this many `groups`.
    pub fn new(level: Level, shape: BatchShape, groups: usize) -> Result<Self> {
        let workspace = |_| {
            let (current, next) = (PaddedGroup::new(&shape)?, PaddedGroup::new(&shape)?);
            Ok(Mutex::new(Workspace { current, next, scratch: Scratch::default() }))
        };
        let workspaces = (0..threads::count().min(groups)).map(workspace).collect::<Result<_>>()?;
        Ok(Self { level, rule_kernel: RuleKernel::new(level, &shape.rules), shape, workspaces })
    }

    /// The size of each thread's working memory.
    pub fn bytes_per_thread(shape: &BatchShape) -> u64 {
        8 * (u64::from(shape.size.width()) + 2 * LANES as u64)
            * (u64::from(shape.size.height()) + 3)
    }

    /// Steps all the groups of a batch. If `is_counted`, it returns each group's counts after each generation.
    pub fn step(&self, groups: &mut [u32], step: &BatchStep, is_counted: bool) -> Vec<GroupCounts> {
        let (level, wraps) = (self.level, self.shape.is_torus);
        let has_one_each = groups.len() / self.shape.words_per_group() <= self.workspaces.len();
        let step_group = |(group, cells): (usize, &mut [u32])| {
            let index = rayon::current_thread_index().filter(|_| !has_one_each).unwrap_or(group);
            let mut workspace = self.workspaces[index % self.workspaces.len()].lock();
            let Workspace { current, next, scratch } = &mut *workspace;
            let mut counts = Vec::new();
            current.copy_in(cells);
            for generation in step.generations.clone() {
                current.fill_halo(wraps);
                self.rule_kernel.step_one_generation(level, group, current, next, scratch);
                if step.chances.is_random() {
                    chance::apply_random_updates(
                        level,
                        &step.chances,
                        generation,
                        group,
                        current,
                        next,
                    );
                }
                std::mem::swap(current, next);
                if is_counted {
                    current.xor_into(cells);
                    let changes = counts::live_cells_per_board(level, cells);
                    current.copy_out(cells);
                    counts.push([counts::live_cells_per_board(level, cells), changes]);
                }
            }
            current.copy_out(cells);
            counts
        };
        groups
            .par_chunks_mut(self.shape.words_per_group())
            .enumerate()
            .flat_map_iter(step_group)
            .collect()
    }
}

impl PaddedGroup {
    fn new(shape: &BatchShape) -> Result<Self> {
        let (width, height) = (shape.size.width() as usize, shape.size.height() as usize);
        let words_between_rows = width.next_multiple_of(LANES) + LANES;
        Ok(Self {
            cache_lines: try_zeroed_vec((height + 2) * words_between_rows / LANES + 1)?,
            width,
            height,
            words_between_rows,
        })
    }

    #[inline(always)]
    fn words(&self) -> &[u32] {
        bytemuck::cast_slice(&self.cache_lines)
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u32] {
        bytemuck::cast_slice_mut(&mut self.cache_lines)
    }

    /// The index in `words` of the top-left cell.
    #[inline(always)]
    fn index_of_first_cell(&self) -> usize {
        self.words_between_rows + LANES
    }

    fn rows(&self) -> impl Iterator<Item = &[u32]> {
        self.words()[self.index_of_first_cell()..]
            .chunks(self.words_between_rows)
            .take(self.height)
            .map(|row| &row[..self.width])
    }

    fn copy_in(&mut self, cells: &[u32]) {
        let (origin, stride, width) =
            (self.index_of_first_cell(), self.words_between_rows, self.width);
        let rows = self.words_mut()[origin..].chunks_mut(stride).zip(cells.chunks(width));
        rows.for_each(|(row, cells)| row[..width].copy_from_slice(cells));
    }

    fn copy_out(&self, cells: &mut [u32]) {
        cells
            .chunks_mut(self.width)
            .zip(self.rows())
            .for_each(|(cells, row)| cells.copy_from_slice(row));
    }

    /// Turns `cells`, which hold an earlier generation, into a mask of the cells that differ from
    /// this one.
    fn xor_into(&self, cells: &mut [u32]) {
        for (cells, row) in cells.chunks_mut(self.width).zip(self.rows()) {
            cells.iter_mut().zip(row).for_each(|(cell, word)| *cell ^= word);
        }
    }

    /// Copies the opposite edges into the halo if the board `wraps`, and otherwise clears it. The
    /// rows above and below need no clearing, because no step writes to them.
    fn fill_halo(&mut self, wraps: bool) {
        let Self { width, height, words_between_rows, .. } = *self;
        let (west, kept) = (self.index_of_first_cell() - 1, if wraps { u32::MAX } else { 0 });
        let words = self.words_mut();
        for row in words[west..].chunks_exact_mut(words_between_rows).take(height) {
            (row[0], row[width + 1]) = (row[width] & kept, row[1] & kept);
        }
        if wraps {
            let row =
                |y: usize| west + y * words_between_rows..west + y * words_between_rows + width + 2;
            words.copy_within(row(height - 1), west - words_between_rows);
            words.copy_within(row(0), row(height).start);
        }
    }
}
