//! Finds repeats in a list of populations, taken at equal intervals.
//!
//! A population that repeats does not prove that the cells do, but it is cheap to check. So
//! `identify`, the census and the search all wait for it before they try a costly proof.

use md5::{Digest, Md5};

/// The generations between a [`PopulationSampler`]'s first samples. The common periods divide it.
const FIRST_SAMPLE_GENERATIONS: u64 = 120;
/// At this many samples, a [`PopulationSampler`] drops every other one and doubles its interval.
const MAX_SAMPLES: usize = 128;

/// Whether, for some period, the last `count(period)` populations equal those one period earlier.
pub fn ends_in_repeat(populations: &[u64], count: impl Fn(usize) -> usize) -> bool {
    (1..populations.len()).any(|period| {
        let pairs = populations[..populations.len() - period].iter().zip(&populations[period..]);
        pairs.len() >= count(period) && pairs.rev().take(count(period)).all(|(old, new)| old == new)
    })
}

/// How much the population rises in the `span` generations that follow index `at`.
pub fn gain(populations: &[u64], at: usize, span: usize) -> i64 {
    populations[at + span] as i64 - populations[at] as i64
}

/// Keeps samples of a run's population. They get further apart as the run goes on, so that they
/// take little memory and can still show a long period.
pub struct PopulationSampler {
    samples: Vec<u64>,
    /// The generations from one sample to the next.
    generations_per_sample: u64,
}

impl PopulationSampler {
    /// A sampler for a run that is already `age` generations old. Its samples fall due at the same
    /// generations as if it had watched from the start.
    pub fn starting_at_age(age: u64) -> Self {
        let mut sampler =
            Self { samples: Vec::new(), generations_per_sample: FIRST_SAMPLE_GENERATIONS };
        while sampler.next_sample_age() < age {
            // Each missed sample gets a placeholder that equals no other sample.
            sampler.push(u64::MAX - sampler.next_sample_age());
        }
        sampler
    }

    /// How many generations after the start of the run the next sample is due.
    pub fn next_sample_age(&self) -> u64 {
        self.samples.len() as u64 * self.generations_per_sample
    }

    pub fn push(&mut self, population: u64) {
        self.samples.push(population);
        if self.samples.len() == MAX_SAMPLES {
            self.samples = self.samples.iter().copied().step_by(2).collect();
            self.generations_per_sample *= 2;
        }
    }

    /// Whether the population neither rises nor falls in the long run: its range in the last quarter
    /// of the run overlaps its range in the second.
    pub fn has_no_long_term_trend(&self) -> bool {
        let quarter = self.samples.len() / 4;
        let earlier = &self.samples[quarter..2 * quarter];
        let later = &self.samples[self.samples.len() - quarter..];
        quarter > 1
            && later.iter().min() <= earlier.iter().max()
            && earlier.iter().min() <= later.iter().max()
    }

    /// Whether the last `count` samples have occurred before, in the same order.
    pub fn last_samples_have_repeated(&self, count: usize) -> bool {
        ends_in_repeat(&self.samples, |_| count)
    }
}

/// How a population changes from one period to the next.
pub enum PopulationTrend {
    /// The population comes back to the same value.
    Bounded,
    /// The population rises by a fixed amount. Catagolue's code for that starts with `yl`.
    Linear { apgcode: String },
}

/// Classifies the populations of consecutive generations, as apgsearch does. Returns `None` if
/// their gains have no period within a third of the list's length.
pub fn trend_of(populations: &[u64]) -> Option<PopulationTrend> {
    let third = populations.len() / 3;
    let gain = |at, span| gain(populations, at, span);
    let do_gains_repeat =
        |span: usize, period: usize| (0..third).all(|at| gain(at, span) == gain(at + period, span));
    let period = (1..third).find(|&period| do_gains_repeat(period, period))?;
    let debris_period = (1..=period).find(|&shorter| do_gains_repeat(period, shorter))?;
    let moment = |power: u32| {
        (0..period).map(|at| i128::from(gain(at, debris_period)).pow(power)).sum::<i128>()
    };
    if moment(1) == 0 {
        return Some(PopulationTrend::Bounded);
    }
    let digest = u128::from_be_bytes(Md5::digest(format!("{}#{}", moment(2), moment(3))).into());
    Some(PopulationTrend::Linear {
        apgcode: format!("yl{period}_{debris_period}_{}_{digest:032x}", moment(1)),
    })
}
