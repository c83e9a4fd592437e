//! Notices that a running board has been here before, by hashing it when [`Sampling`] says to.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::sampling::{Effort, Sampling};
use crate::board::Overview;
use crate::board::repeats::{SeenStates, Watch};
use crate::platform::clock::Duration;
use crate::{Board, Result};

/// A board of up to this many tiles is watched closely.
const FEW_TILES: u64 = 16;
/// A hash costs as much as some 25 generations, and more on a fresh soup. A board of over this many
/// tiles is therefore not hashed while it is dying down.
const MANY_TILES: u64 = 400;

pub struct CloseWatch {
    first_generation: u64,
    sampling: Sampling,
    /// The generation of the next sample, or of the next step of a scan.
    next_look: u64,
    samples: SeenStates,
    /// The samples' populations. Counting is quicker than hashing, and rules out most of a scan.
    populations: FxHashSet<u64>,
    lowest_population: Option<u64>,
    /// Whether the last sample's population was well under every earlier one, as a young soup's is.
    /// Such a board is unlikely to be in a cycle yet.
    is_dying_down: bool,
    /// Tests use this mask to weaken the hash, and so cause collisions.
    pub(super) hash_mask: u64,
}

impl CloseWatch {
    pub fn new(board: &Board) -> Result<Self> {
        let mut watch = Self {
            first_generation: board.generation(),
            sampling: Sampling::new(effort_for(board)),
            next_look: 0,
            samples: SeenStates::default(),
            populations: FxHashSet::default(),
            lowest_population: None,
            is_dying_down: false,
            hash_mask: u64::MAX,
        };
        watch.take_sample(board)?;
        Ok(watch)
    }

    /// No two samples are further apart than this, so a cycle may be noticed this much too late.
    pub fn spacing(&self) -> u64 {
        self.sampling.spacing()
    }

    /// Whether the board is too large to be worth hashing while its population falls.
    pub fn is_skipping(&self, board: &Board) -> bool {
        board.tile_count() > MANY_TILES && self.is_dying_down
    }

    /// Adds a sample out of turn, since a short cycle may have begun after the last one.
    pub fn add_sample(&mut self, board: &Board) -> Result<()> {
        self.populations.insert(board.stored_population()?);
        let hash = self.hash(board)?;
        if self.samples.age_of(hash, board).is_none() {
            self.samples.insert(hash, board);
        }
        Ok(())
    }

    /// Keeps the board's hash, and says how long ago a sample had the same one.
    fn take_sample(&mut self, board: &Board) -> Result<Option<u64>> {
        let population = board.stored_population()?;
        let lowest = self.lowest_population.unwrap_or(population);
        self.is_dying_down = population < lowest - lowest / 128;
        let is_first = self.lowest_population.replace(lowest.min(population)).is_none();
        // Whether the board will die down is not known at the first sample.
        if board.tile_count() > MANY_TILES && (is_first || self.is_dying_down) {
            return Ok(None);
        }
        self.populations.insert(population);
        Ok(self.samples.insert(self.hash(board)?, board))
    }

    /// How long ago a sample had the board's hash.
    pub fn look_up(&self, board: &Board) -> Result<Option<u64>> {
        if !self.populations.contains(&board.stored_population()?) {
            return Ok(None);
        }
        Ok(self.samples.age_of(self.hash(board)?, board))
    }

    fn hash(&self, board: &Board) -> Result<u64> {
        let Overview { population, bounds, hash } = board.overview()?;
        // Without a hash, the population and bounds stand in. That only adds suspicions to check.
        let hash = hash.unwrap_or_else(|| {
            FxBuildHasher.hash_one((population, bounds.map(|it| (it.x, it.y, it.width, it.height))))
        });
        Ok(hash & self.hash_mask)
    }

    fn elapsed(&self, board: &Board) -> u64 {
        board.generation() - self.first_generation
    }
}

impl Watch for CloseWatch {
    fn max_batch(&mut self, board: &Board) -> u64 {
        let until_look = self.sampling.until_next_look(self.elapsed(board));
        self.next_look = board.generation().saturating_add(until_look);
        until_look
    }

    fn after_batch(&mut self, board: &Board, _: Duration) -> Result<Option<u64>> {
        let elapsed = self.elapsed(board);
        if board.generation() < self.next_look {
            return Ok(None);
        } else if !self.sampling.is_sample(elapsed) {
            return self.look_up(board);
        }
        let (distance, effort) = (self.take_sample(board)?, effort_for(board));
        self.sampling.plan(elapsed, effort, effort == Effort::Generous || !self.is_dying_down);
        Ok(distance)
    }
}

fn effort_for(board: &Board) -> Effort {
    if board.tile_count() <= FEW_TILES { Effort::Generous } else { Effort::Thrifty }
}
