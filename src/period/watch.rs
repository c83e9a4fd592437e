//! Notices that a running board has been here before, from a bounded number of hashes.
//!
//! The hash is sampled at even spacing, and the samples are kept. When too many have piled up,
//! every other one is dropped and the spacing doubles. Even spacing alone could take
//! `spacing × period` generations to meet an odd period, so now and then a *sweep* looks up every
//! generation for one spacing, which is sure to meet a kept sample of any cycle.

use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashMap;

use super::cycle::{Cycle, confirm};
use crate::board::Saved;
use crate::{Board, Error, Result};

const MOST_SAMPLES: usize = 1024;

/// A hash costs as much as some 25 generations, so a large board can afford few.
const FEW_TILES: u64 = 4;
const MANY_TILES: u64 = 400;
/// These are multiples of the common periods, which therefore need no sweep.
const SPACING_FOR_SOME_TILES: u64 = 120;
const SPACING_FOR_MANY_TILES: u64 = 480;

pub struct Watch {
    first_generation: u64,
    /// The generation of each kept hash.
    samples: FxHashMap<u64, u64>,
    spacing: u64,
    /// Counted from the first generation, as is `sweep_end`.
    next_sweep: u64,
    sweep_end: u64,
    /// From when on a sweep is cheap enough, next to the run so far.
    affordable_from: u64,
    /// Tests weaken the hash with it.
    pub(super) hash_mask: u64,
}

impl Watch {
    pub fn new(board: &Board) -> Result<Self> {
        let is_large = board.tile_count() > MANY_TILES;
        let spacing = match board.tile_count() {
            ..=FEW_TILES => 1,
            _ if is_large => SPACING_FOR_MANY_TILES,
            _ => SPACING_FOR_SOME_TILES,
        };
        let affordable_from = if is_large { spacing * MOST_SAMPLES as u64 } else { 0 };
        let mut watch = Self {
            first_generation: board.generation(),
            samples: FxHashMap::default(),
            spacing,
            next_sweep: affordable_from.max(64 * spacing),
            sweep_end: 0,
            affordable_from,
            hash_mask: u64::MAX,
        };
        // A fresh soup has ten times the cells to hash that it soon will have.
        if !is_large {
            watch.sample(board, true)?;
        }
        Ok(watch)
    }

    /// Advances by a batch of at most `most` generations. If the hash then is one seen before, it
    /// returns how many generations before. That is only a suspicion until [`confirm`] agrees.
    pub fn advance(&mut self, board: &mut Board, most: u64) -> Result<Option<u64>> {
        let before = self.elapsed(board);
        let until_sample =
            if before < self.sweep_end { 1 } else { self.spacing - before % self.spacing };
        if board.advance(most.min(until_sample))? < until_sample {
            return Ok(None);
        }
        let elapsed = self.elapsed(board);
        if elapsed >= self.next_sweep {
            (self.sweep_end, self.next_sweep) =
                (elapsed.saturating_add(self.spacing), elapsed.saturating_mul(2));
        }
        self.sample(board, elapsed.is_multiple_of(self.spacing))
    }

    /// At the limit of a run, looks for a cycle that closed between the samples.
    pub fn finish(
        &mut self,
        board: &mut Board,
        start: &Saved,
        stop: &AtomicBool,
    ) -> Result<Option<Cycle>> {
        let limit = board.generation();
        if self.spacing == 1 || board.generation_after(self.spacing).is_err() {
            return Ok(None);
        }
        let found = if self.elapsed(board) >= self.affordable_from {
            let end = Saved::of(board)?;
            let found = self.sweep(board, start, stop);
            end.restore(board)?;
            found
        } else {
            board.idle_generations()?.map_or(Ok(None), |idle| confirm(board, idle, start, stop))
        };
        Ok(found?.filter(|cycle| cycle.onset + cycle.period <= limit))
    }

    fn sweep(
        &mut self,
        board: &mut Board,
        start: &Saved,
        stop: &AtomicBool,
    ) -> Result<Option<Cycle>> {
        let hash = self.hash(board)?;
        self.samples.entry(hash).or_insert(board.generation());
        for _ in 0..self.spacing {
            if stop.load(Ordering::Relaxed) {
                return Err(Error::Cancelled);
            }
            board.advance(1)?;
            if let Some(distance) = self.sample(board, false)?
                && let Some(cycle) = confirm(board, distance, start, stop)?
            {
                return Ok(Some(cycle));
            }
        }
        Ok(None)
    }

    fn elapsed(&self, board: &Board) -> u64 {
        board.generation() - self.first_generation
    }

    fn hash(&self, board: &Board) -> Result<u64> {
        // Under a flashing background, the same stored cells at the other parity are another state.
        let parity = u64::from(board.rule().alternates()) & board.generation();
        Ok(board.summary()?.hash & self.hash_mask ^ parity)
    }

    fn sample(&mut self, board: &Board, keep: bool) -> Result<Option<u64>> {
        let (hash, generation) = (self.hash(board)?, board.generation());
        let earlier = if keep {
            self.samples.insert(hash, generation)
        } else {
            self.samples.get(&hash).copied()
        };
        if self.samples.len() > MOST_SAMPLES && keep {
            self.spacing *= 2;
            self.samples
                .retain(|_, kept| (*kept - self.first_generation).is_multiple_of(self.spacing));
        }
        Ok(earlier.map(|earlier| generation - earlier))
    }
}
