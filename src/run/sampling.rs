//! Chooses the generations at which to hash a board, so that few hashes find a cycle of any period.
//!
//! A *sample* is a hash that is kept. Samples are taken every `sample_spacing` generations. Two of them
//! soon match if the period divides the spacing, but otherwise that could take `spacing × period`
//! generations. So now and then there is a *burst*, in which `sample_spacing` consecutive generations are
//! each compared with all the samples. If the board has been round its cycle, one of those
//! generations is a whole period after a sample.
//!
//! This is the baby-step giant-step method. The spacing grows as the square root of the run's
//! length, so n generations need on the order of √n hashes.

/// The spacings of samples. Each is a multiple of the one before, and after the last they double.
/// From 8 on they are whole passes, which let tiles sleep. The common periods divide 120.
const GENERATIONS_BETWEEN_SAMPLES: [u64; 6] = [1, 2, 4, 8, 24, 120];

/// How often a board can be hashed without slowing it much.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleRate {
    /// The board is so small that thousands of hashes go unnoticed.
    Dense,
    /// The board is large enough that hashing takes a noticeable part of the run's time.
    Sparse,
}

/// The schedule of samples and bursts. Generations are counted from when the detector began.
pub struct SampleSchedule {
    /// No two samples so far are further apart than this, so a cycle may be noticed this much too late.
    pub sample_spacing: u64,
    burst_end_generation: u64,
    last_burst_generation: u64,
}

impl SampleSchedule {
    pub fn new(rate: SampleRate) -> Self {
        Self {
            sample_spacing: spacing_at(0, rate),
            burst_end_generation: 0,
            last_burst_generation: 0,
        }
    }

    /// The number of generations until the board must next be looked at. During a burst, that is 1.
    pub fn generations_to_next_check(&self, elapsed: u64) -> u64 {
        if elapsed < self.burst_end_generation {
            1
        } else {
            self.sample_spacing - elapsed % self.sample_spacing
        }
    }

    pub fn is_sample_due(&self, elapsed: u64) -> bool {
        elapsed.is_multiple_of(self.sample_spacing)
    }

    /// After the sample at `elapsed`, updates the spacing, and starts a burst if one is due and
    /// `may_burst` is true.
    pub fn update_after_sample(&mut self, elapsed: u64, rate: SampleRate, may_burst: bool) {
        self.sample_spacing = self.sample_spacing.max(spacing_at(elapsed, rate));
        let between_bursts = match rate {
            SampleRate::Dense => self.last_burst_generation / 8,
            SampleRate::Sparse => self.last_burst_generation,
        };
        if may_burst
            && elapsed - self.last_burst_generation >= between_bursts.max(2 * self.sample_spacing)
        {
            (self.last_burst_generation, self.burst_end_generation) =
                (elapsed, elapsed.saturating_add(self.sample_spacing));
        }
    }
}

fn spacing_at(elapsed: u64, rate: SampleRate) -> u64 {
    let limit = match rate {
        SampleRate::Dense => (2 * elapsed.isqrt()).min(elapsed / 512),
        SampleRate::Sparse if elapsed < 240 => 24,
        SampleRate::Sparse => (2 * elapsed.isqrt()).max(120),
    };
    let doubled = (1..).map(|doublings| {
        GENERATIONS_BETWEEN_SAMPLES[GENERATIONS_BETWEEN_SAMPLES.len() - 1] << doublings
    });
    GENERATIONS_BETWEEN_SAMPLES
        .into_iter()
        .chain(doubled)
        .take_while(|&spacing| spacing <= limit)
        .last()
        .unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;

    use super::{SampleRate, SampleSchedule};

    /// The generation at which a cycle is noticed, and how many hashes that takes.
    fn notice(onset: u64, period: u64, rate: SampleRate) -> (u64, u64) {
        let state = |elapsed: u64| elapsed.min(onset) + elapsed.saturating_sub(onset) % period;
        let (mut sampling, mut samples) = (SampleSchedule::new(rate), FxHashSet::from_iter([0]));
        let (mut elapsed, mut hashes) = (0, 0);
        loop {
            elapsed += sampling.generations_to_next_check(elapsed);
            hashes += 1;
            if samples.contains(&state(elapsed)) {
                return (elapsed, hashes);
            }
            if sampling.is_sample_due(elapsed) {
                samples.insert(state(elapsed));
                sampling.update_after_sample(elapsed, rate, true);
            }
        }
    }

    #[test]
    fn every_period_is_noticed_soon_after_it_closes() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut number = |bits| {
            let bits = random.u32(0..=bits);
            random.u64(..1 << bits)
        };
        let long: Vec<_> = (0..400).map(|_| (number(22), 1 + number(22))).collect();
        for (onset, period) in (1..2100).map(|period| (0, period)).chain(long) {
            let closed = onset + period;
            let (noticed, _) = notice(onset, period, SampleRate::Dense);
            assert!(noticed <= closed + closed / 7, "{period} from {onset}: {noticed}");
            let (noticed, _) = notice(onset, period, SampleRate::Sparse);
            assert!(noticed <= 2 * closed + closed / 8 + 360, "{period} from {onset}: {noticed}");
        }
    }

    #[test]
    fn hashes_become_a_small_part_of_a_long_run() {
        for (rate, limit) in [(SampleRate::Dense, 1_000_000), (SampleRate::Sparse, 200_000)] {
            let (_, hashes) = notice(100_000_000, 1, rate);
            assert!(hashes < limit, "{rate:?}: {hashes}");
        }
    }
}
