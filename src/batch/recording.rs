//! Reads a batch's cells and populations, now or at each step of a run. A *frame* is one board's
//! cells at one generation.

use std::sync::atomic::AtomicBool;

use fearless_simd::Level;
use rayon::prelude::*;

use super::{Batch, Updating};
use crate::backend::batch::{BOARDS_PER_GROUP, GroupCounts, try_zeroed_vec};
use crate::backend::cpu::batch::{counts, slices};
use crate::platform::control::NEVER_STOP;
use crate::platform::machine;
use crate::{Error, Result, invalid};

/// An allocation of up to this size is not checked against the free memory, since asking the system
/// would take longer than filling it.
const MAX_BYTES_WITHOUT_MEMORY_CHECK: u64 = 16 << 20;

/// How the cells of a frame are stored. They are always in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Packing {
    /// A byte for each cell, which is 0 or 1.
    Bytes,
    /// A bit for each cell, as [`Board::read_bitmap`](crate::Board::read_bitmap) gives them.
    Bits,
}

/// The result of [`Batch::record_counts`]. Each list has all the first board's numbers, then all
/// the second board's, and so on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BatchCounts {
    /// The population at the start, and after each generation.
    pub populations: Vec<u32>,
    /// How many cells changed in each generation.
    pub changes: Vec<u32>,
}

impl Batch {
    /// Each board's cells, one board after another.
    pub fn cells(&mut self, packing: Packing) -> Result<Vec<u8>> {
        self.record(0, 1, packing, Updating::default(), &NEVER_STOP)
    }

    /// How many cells of each board are alive.
    pub fn populations(&mut self) -> Result<Vec<u32>> {
        let (mut populations, words) = (Vec::new(), self.size().rect().area() as usize);
        self.usable_store()?.visit_cell_words(|_, groups| {
            populations.par_extend(
                groups
                    .par_chunks(words)
                    .flat_map_iter(|group| counts::live_cells_per_board(Level::new(), group)),
            )
        })?;
        populations.truncate(self.board_count);
        Ok(populations)
    }

    /// Advances by `generations`, and returns each board's cells now and after each `every`
    /// generations. All of one board's frames come before those of the next board. If the frames
    /// would not fit in memory, this fails before it starts.
    pub fn record(
        &mut self,
        generations: u64,
        every: u64,
        packing: Packing,
        updating: Updating,
        stop: &AtomicBool,
    ) -> Result<Vec<u8>> {
        let mut frames = try_zeroed_vec(self.bytes_to_record(generations, every, packing)?)?;
        self.record_into(generations, every, packing, updating, &mut frames, stop).map(|()| frames)
    }

    /// How many bytes [`record`](Self::record) would return. It fails if they would not fit in memory.
    pub fn bytes_to_record(&self, generations: u64, every: u64, packing: Packing) -> Result<usize> {
        let board_bytes = self.recorded_bytes_per_board(generations, every, packing)?;
        self.check_free_memory::<u8>(board_bytes).map(|()| self.board_count * board_bytes as usize)
    }

    /// Like [`record`](Self::record), into `frames`, which must have the length that
    /// [`bytes_to_record`](Self::bytes_to_record) gives.
    pub fn record_into(
        &mut self,
        generations: u64,
        every: u64,
        packing: Packing,
        updating: Updating,
        frames: &mut [u8],
        stop: &AtomicBool,
    ) -> Result<()> {
        let board_bytes = self.recorded_bytes_per_board(generations, every, packing)?;
        if board_bytes.checked_mul(self.board_count as u64) != Some(frames.len() as u64) {
            return Err(invalid!("each board's frames need {board_bytes} bytes"));
        }
        let (width, height) = (self.size().width() as usize, self.size().height() as usize);
        let (board_bytes, frame_bytes) = (board_bytes as usize, self.bytes_per_frame(packing));
        for start in (0..board_bytes).step_by(frame_bytes) {
            self.step(if start == 0 { 0 } else { every }, updating, stop)?;
            self.usable_store()?.visit_cell_words(|first, groups| {
                let outputs = frames[first * BOARDS_PER_GROUP * board_bytes..]
                    .par_chunks_mut(BOARDS_PER_GROUP * board_bytes);
                groups.par_chunks(width * height).zip(outputs).for_each(|(words, boards)| {
                    let frames = boards
                        .chunks_mut(board_bytes)
                        .map(|board| &mut board[start..][..frame_bytes]);
                    match packing {
                        Packing::Bytes => slices::unpack(words, frames),
                        Packing::Bits => slices::unpack_to_bits(words, width, frames),
                    }
                })
            })?;
        }
        self.step(generations % every, updating, stop)
    }

    fn bytes_per_frame(&self, packing: Packing) -> usize {
        let (width, height) = (self.size().width() as usize, self.size().height() as usize);
        height * if packing == Packing::Bits { width.div_ceil(8) } else { width }
    }

    fn recorded_bytes_per_board(
        &self,
        generations: u64,
        every: u64,
        packing: Packing,
    ) -> Result<u64> {
        let later_frames = generations
            .checked_div(every)
            .ok_or_else(|| invalid!("frames are at least 1 generation apart"))?;
        Ok(later_frames.saturating_add(1).saturating_mul(self.bytes_per_frame(packing) as u64))
    }

    /// Advances by `generations`, and counts each board's live cells and changed cells in every
    /// generation. This is cheaper than recording frames.
    pub fn record_counts(
        &mut self,
        generations: u64,
        updating: Updating,
        stop: &AtomicBool,
    ) -> Result<BatchCounts> {
        self.check_free_memory::<[u32; 2]>(generations.saturating_add(1))?;
        let (length, groups, mut done) = (generations as usize, self.group_count(), 0);
        let mut populations = try_zeroed_vec::<u32>(self.board_count * (length + 1))?;
        let mut changes = try_zeroed_vec::<u32>(self.board_count * length)?;
        populations
            .iter_mut()
            .step_by(length + 1)
            .zip(self.populations()?)
            .for_each(|(first, population)| *first = population);
        let mut note = |counts: &[GroupCounts]| {
            let round = counts.len() / groups;
            let boards = populations.par_chunks_mut(length + 1).zip(changes.par_chunks_mut(length));
            boards.enumerate().for_each(|(board, (populations, changes))| {
                for (at, [alive, changed]) in
                    (done..).zip(&counts[board / BOARDS_PER_GROUP * round..][..round])
                {
                    (populations[at + 1], changes[at]) =
                        (alive[board % BOARDS_PER_GROUP], changed[board % BOARDS_PER_GROUP]);
                }
            });
            done += round;
        };
        self.run_in_rounds(generations, updating, stop.into(), Some(&mut note))?;
        Ok(BatchCounts { populations, changes })
    }

    /// Fails if `length` items for each board are more than the free memory. Just allocating them
    /// is no test, since the system may grant memory that it lacks, and kill the process when that
    /// is used.
    fn check_free_memory<T>(&self, length: u64) -> Result<()> {
        let needed = length.saturating_mul((self.board_count * size_of::<T>()) as u64);
        match (needed > MAX_BYTES_WITHOUT_MEMORY_CHECK).then(machine::free_memory) {
            Some(free) if needed > free => Err(Error::OutOfMemory { needed, limit: Some(free) }),
            _ => Ok(()),
        }
    }
}
