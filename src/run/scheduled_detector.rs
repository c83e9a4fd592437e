//! A `RepeatDetector` that is sure to notice a cycle soon after the board has been round it once. It ends
//! batches at the generations that [`SampleSchedule`] chooses, and hashes the board there. `HashSampler`
//! is the cheaper detector, which never shortens a batch but promises less.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::sampling::{SampleRate, SampleSchedule};
use crate::board::Overview;
use crate::board::repeats::{RepeatDetector, SeenStates};
use crate::platform::clock::Duration;
use crate::{Board, Result};

/// A pattern of at most this many tiles and this many cells is sampled densely, so that its run ends
/// soon after it repeats. That takes several times as long as the stepping, but little time in all.
const MAX_TILES_SAMPLED_DENSELY: u64 = 16;
const MAX_POPULATION_SAMPLED_DENSELY: u128 = 256;
/// A board of more tiles than this is not hashed while its population is falling. A hash costs as
/// much as about 25 generations, and more on a fresh soup.
const MAX_TILES_ALWAYS_HASHED: u64 = 400;

pub struct ScheduledRepeatDetector {
    first_generation: u64,
    pub(super) schedule: SampleSchedule,
    /// It turns sparse for good as soon as the board is too large to sample densely.
    rate: SampleRate,
    /// The next generation at which to look at the board, either for a sample or within a burst.
    next_check_generation: u64,
    sampled_hashes: SeenStates,
    /// The samples' populations. Counting is quicker than hashing, so during a burst the board is
    /// hashed only if its population is one of these.
    sampled_populations: FxHashSet<u128>,
    lowest_population: Option<u128>,
    /// Whether the last sample's population was well under every earlier one, as a young soup's is.
    /// Such a board is unlikely to be in a cycle yet.
    is_population_falling: bool,
    /// Tests use this mask to weaken the hash, and so cause collisions.
    pub(super) hash_mask: u64,
}

impl ScheduledRepeatDetector {
    pub fn new(board: &Board) -> Result<Self> {
        let rate = sample_rate_for(board, board.stored_population()?);
        let mut detector = Self {
            first_generation: board.generation(),
            schedule: SampleSchedule::new(rate),
            rate,
            next_check_generation: 0,
            sampled_hashes: SeenStates::default(),
            sampled_populations: FxHashSet::default(),
            lowest_population: None,
            is_population_falling: false,
            hash_mask: u64::MAX,
        };
        detector.take_sample(board)?;
        Ok(detector)
    }

    /// Whether hashing is suspended, because the board is large and its population is still
    /// falling.
    pub fn is_hashing_suspended(&self, board: &Board) -> bool {
        board.tile_count() > MAX_TILES_ALWAYS_HASHED && self.is_population_falling
    }

    /// Takes an extra sample now, because a short cycle may have begun since the last one.
    pub fn add_extra_sample(&mut self, board: &Board) -> Result<()> {
        self.sampled_populations.insert(board.stored_population()?);
        let hash = self.hash(board)?;
        if self.sampled_hashes.generations_since_seen(hash, board).is_none() {
            self.sampled_hashes.insert(hash, board);
        }
        Ok(())
    }

    /// Records the board's hash. If an earlier sample had the same hash, returns how many
    /// generations ago that was.
    fn take_sample(&mut self, board: &Board) -> Result<Option<u64>> {
        let population = board.stored_population()?;
        if self.rate == SampleRate::Dense {
            self.rate = sample_rate_for(board, population);
        }
        let lowest = self.lowest_population.unwrap_or(population);
        self.is_population_falling = population < lowest - lowest / 128;
        let is_first = self.lowest_population.replace(lowest.min(population)).is_none();
        // Whether the board will die down is not known at the first sample.
        if board.tile_count() > MAX_TILES_ALWAYS_HASHED && (is_first || self.is_population_falling)
        {
            return Ok(None);
        }
        self.sampled_populations.insert(population);
        Ok(self.sampled_hashes.insert(self.hash(board)?, board))
    }

    /// If a sample had the board's present hash, returns how many generations ago that was.
    pub fn generations_since_match(&self, board: &Board) -> Result<Option<u64>> {
        if !self.sampled_populations.contains(&board.stored_population()?) {
            return Ok(None);
        }
        Ok(self.sampled_hashes.generations_since_seen(self.hash(board)?, board))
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

    fn generations_run(&self, board: &Board) -> u64 {
        board.generation() - self.first_generation
    }
}

impl RepeatDetector for ScheduledRepeatDetector {
    fn max_batch(&mut self, board: &Board) -> u64 {
        let until_look = self.schedule.generations_to_next_check(self.generations_run(board));
        self.next_check_generation = board.generation().saturating_add(until_look);
        until_look
    }

    fn after_batch(&mut self, board: &Board, _: Duration) -> Result<Option<u64>> {
        let elapsed = self.generations_run(board);
        if board.generation() < self.next_check_generation {
            return Ok(None);
        } else if !self.schedule.is_sample_due(elapsed) {
            return self.generations_since_match(board);
        }
        let (distance, rate) = (self.take_sample(board)?, self.rate);
        self.schedule.update_after_sample(
            elapsed,
            rate,
            rate == SampleRate::Dense || !self.is_population_falling,
        );
        Ok(distance)
    }
}

fn sample_rate_for(board: &Board, population: u128) -> SampleRate {
    if board.tile_count() <= MAX_TILES_SAMPLED_DENSELY
        && population <= MAX_POPULATION_SAMPLED_DENSELY
    {
        SampleRate::Dense
    } else {
        SampleRate::Sparse
    }
}
