//! Steps a batch of small boards on the CPU, in groups of 32 boards. The twin of `shaders/batch/`.
//!
//! A thread copies one group into a `PaddedGroup`, which has a halo and fits in the thread's cache,
//! and runs all the generations there. The lanes of a vector hold neighbouring cells of a row.

mod chance;
pub mod counts;
mod rules;
pub mod slices;

use std::sync::{Mutex, PoisonError};

use fearless_simd::Level;
use rayon::prelude::*;

use super::gate::Line;
use super::plane::LANES;
use crate::Result;
use crate::backend::batch::{BatchShape, BatchStep, GroupCounts, zeroed};
use crate::platform::threads;
use rules::{RuleKernel, Scratch};

pub struct BatchKernel {
    level: Level,
    shape: BatchShape,
    rule: RuleKernel,
    /// One for each thread, or for each group if those are fewer. They are allocated at the start, so
    /// that no step runs out of memory with only some of its groups done.
    workspaces: Vec<Mutex<Workspace>>,
}

/// A thread's working memory. It is aligned so that two threads share no cache line.
#[repr(align(128))]
struct Workspace {
    present: PaddedGroup,
    next: PaddedGroup,
    scratch: Scratch,
}

/// One group's cells with a halo of one cell round them. Each row starts at the start of a `Line`, so
/// its western halo cell is the last word of the previous `Line`. The words between the eastern halo
/// cell and that word are padding.
struct PaddedGroup {
    lines: Vec<Line>,
    width: usize,
    height: usize,
    /// The distance from one row to the next, in words.
    stride: usize,
}

impl BatchKernel {
    /// A kernel for a batch of this many `groups`.
    pub fn new(level: Level, shape: BatchShape, groups: usize) -> Result<Self> {
        let workspace = |_| {
            let (present, next) = (PaddedGroup::new(&shape)?, PaddedGroup::new(&shape)?);
            Ok(Mutex::new(Workspace { present, next, scratch: Scratch::default() }))
        };
        let workspaces = (0..threads::count().min(groups)).map(workspace).collect::<Result<_>>()?;
        Ok(Self { level, rule: RuleKernel::new(level, &shape.rules), shape, workspaces })
    }

    /// The size of each thread's working memory.
    pub fn working_bytes(shape: &BatchShape) -> u64 {
        8 * (u64::from(shape.size.width()) + 2 * LANES as u64)
            * (u64::from(shape.size.height()) + 3)
    }

    /// Steps all the groups of a batch. If `is_counted`, it returns each group's counts after each generation.
    pub fn step(&self, groups: &mut [u32], step: &BatchStep, is_counted: bool) -> Vec<GroupCounts> {
        let (level, wraps) = (self.level, self.shape.wraps);
        let has_one_each = groups.len() / self.shape.words() <= self.workspaces.len();
        let step_group = |(group, cells): (usize, &mut [u32])| {
            let index = rayon::current_thread_index().filter(|_| !has_one_each).unwrap_or(group);
            let workspace = self.workspaces[index % self.workspaces.len()].lock();
            let Workspace { present, next, scratch } =
                &mut *workspace.unwrap_or_else(PoisonError::into_inner);
            let mut counts = Vec::new();
            present.load(cells);
            for generation in step.generations.clone() {
                present.fill_halo(wraps);
                self.rule.generation(level, group, present, next, scratch);
                if step.chances.is_random() {
                    chance::apply(level, step.chances, generation, group, present, next);
                }
                std::mem::swap(present, next);
                if is_counted {
                    present.xor_into(cells);
                    let changes = counts::of(level, cells);
                    present.store(cells);
                    counts.push([counts::of(level, cells), changes]);
                }
            }
            present.store(cells);
            counts
        };
        groups.par_chunks_mut(self.shape.words()).enumerate().flat_map_iter(step_group).collect()
    }
}

impl PaddedGroup {
    fn new(shape: &BatchShape) -> Result<Self> {
        let (width, height) = (shape.size.width() as usize, shape.size.height() as usize);
        let stride = width.next_multiple_of(LANES) + LANES;
        Ok(Self { lines: zeroed((height + 2) * stride / LANES + 1)?, width, height, stride })
    }

    #[inline(always)]
    fn words(&self) -> &[u32] {
        bytemuck::cast_slice(&self.lines)
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u32] {
        bytemuck::cast_slice_mut(&mut self.lines)
    }

    /// The index in `words` of the top-left cell.
    #[inline(always)]
    fn origin(&self) -> usize {
        self.stride + LANES
    }

    fn rows(&self) -> impl Iterator<Item = &[u32]> {
        self.words()[self.origin()..]
            .chunks(self.stride)
            .take(self.height)
            .map(|row| &row[..self.width])
    }

    fn load(&mut self, cells: &[u32]) {
        let (origin, stride, width) = (self.origin(), self.stride, self.width);
        let rows = self.words_mut()[origin..].chunks_mut(stride).zip(cells.chunks(width));
        rows.for_each(|(row, cells)| row[..width].copy_from_slice(cells));
    }

    fn store(&self, cells: &mut [u32]) {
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
        let Self { width, height, stride, .. } = *self;
        let (west, kept) = (self.origin() - 1, if wraps { u32::MAX } else { 0 });
        let words = self.words_mut();
        for row in words[west..].chunks_exact_mut(stride).take(height) {
            (row[0], row[width + 1]) = (row[width] & kept, row[1] & kept);
        }
        if wraps {
            let row = |y: usize| west + y * stride..west + y * stride + width + 2;
            words.copy_within(row(height - 1), west - stride);
            words.copy_within(row(0), row(height).start);
        }
    }
}
