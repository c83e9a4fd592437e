//! A `Watch` that is sure to notice a cycle soon after the board has been round it once. It ends
//! batches at the generations that [`Sampling`] chooses, and hashes the board there. `HashSampler`
//! is the cheaper watch, which never shortens a batch but promises less.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::sampling::{SampleRate, Sampling};
use crate::board::Overview;
use crate::board::repeats::{SeenStates, Watch};
use crate::platform::clock::Duration;
use crate::{Board, Result};

/// A board of at most this many tiles is cheap to hash, so it is sampled densely.
const MAX_TILES_SAMPLED_DENSELY: u64 = 16;
/// A board of more tiles than this is not hashed while its population is falling. A hash costs as
/// much as about 25 generations, and more on a fresh soup.
const MAX_TILES_ALWAYS_HASHED: u64 = 400;

pub struct CloseWatch {
    first_generation: u64,
    sampling: Sampling,
    /// The next generation at which to look at the board, either for a sample or within a burst.
    next_look: u64,
    samples: SeenStates,
    /// The samples' populations. Counting is quicker than hashing, so during a burst the board is
    /// hashed only if its population is one of these.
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
            sampling: Sampling::new(rate_for(board)),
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

    /// Whether hashing is suspended, because the board is large and its population is still
    /// falling.
    pub fn is_skipping(&self, board: &Board) -> bool {
        board.tile_count() > MAX_TILES_ALWAYS_HASHED && self.is_dying_down
    }

    /// Takes an extra sample now, because a short cycle may have begun since the last one.
    pub fn add_sample(&mut self, board: &Board) -> Result<()> {
        self.populations.insert(board.population()?);
        let hash = self.hash(board)?;
        if self.samples.age_of(hash, board).is_none() {
            self.samples.insert(hash, board);
        }
        Ok(())
    }

    /// Records the board's hash. If an earlier sample had the same hash, returns how many
    /// generations ago that was.
    fn take_sample(&mut self, board: &Board) -> Result<Option<u64>> {
        let population = board.population()?;
        let lowest = self.lowest_population.unwrap_or(population);
        self.is_dying_down = population < lowest - lowest / 128;
        let is_first = self.lowest_population.replace(lowest.min(population)).is_none();
        // Whether the board will die down is not known at the first sample.
        if board.tile_count() > MAX_TILES_ALWAYS_HASHED && (is_first || self.is_dying_down) {
            return Ok(None);
        }
        self.populations.insert(population);
        Ok(self.samples.insert(self.hash(board)?, board))
    }

    /// If a sample had the board's present hash, returns how many generations ago that was.
    pub fn look_up(&self, board: &Board) -> Result<Option<u64>> {
        if !self.populations.contains(&board.population()?) {
            return Ok(None);
        }
        Ok(self.samples.age_of(self.hash(board)?, board))
    }

    fn hash(&self, board: &Board) -> Result<u64> {
        let Overview { population, bounds, hash } = board.overview()?;
        // HashLife may have too many cells to hash, and then the population and bounds are used
        // instead. That causes more false matches, but each match is checked anyway.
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
        let (distance, rate) = (self.take_sample(board)?, rate_for(board));
        self.sampling.plan(elapsed, rate, rate == SampleRate::Dense || !self.is_dying_down);
        Ok(distance)
    }
}

fn rate_for(board: &Board) -> SampleRate {
    if board.tile_count() <= MAX_TILES_SAMPLED_DENSELY {
        SampleRate::Dense
    } else {
        SampleRate::Sparse
    }
}
