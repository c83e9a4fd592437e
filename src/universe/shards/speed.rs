//! How fast each worker's device is, which decides its share of a board.

use crate::backend::gpu::adapter;
use crate::geometry::key::{Seed, soup_threshold};
use crate::platform::clock::{Duration, Instant};
use crate::universe::tiles::{Device, Grid, Processor};
use crate::universe::{Budget, Edit, Step, Universe};
use crate::{Edge, Result, Rule, Size};

const TRIAL_TIME: Duration = Duration::from_millis(100);
/// Timings are noisy, so a device with at least this fraction of the best speed counts as equal to
/// the best.
const MIN_SHARE_TO_COUNT_AS_FASTEST: f64 = 0.75;
const MAX_TRIALS: usize = 8;
const FASTEST_SPEED: u32 = 1000;

/// Cell updates a second, on a soup that is large enough to keep the device busy.
pub fn measure(processor: &Processor) -> Result<u64> {
    let side = match processor {
        Processor::Gpu(setup) if !adapter::is_software(&setup.gpu.info) => 16_384,
        _ => 4096,
    };
    let size = Size::new(side, side)?;
    let device = Device { processor: processor.clone(), budget: Budget::new(u64::MAX) };
    let mut soup = device.universe(Grid::new(size, Edge::Torus), Edge::Torus, Rule::default())?;
    let threshold = soup_threshold(0.5);
    soup.edit(Edit::Soup { area: size.rect(), seed: Seed::new(0), threshold })?;
    let step = Step::new(0, 64);
    // The first batch compiles the kernel.
    soup.advance(step)?;
    soup.finish()?;
    let (started, mut updates) = (Instant::now(), 0);
    while started.elapsed() < TRIAL_TIME {
        updates += soup.advance(step)?.cell_updates;
    }
    soup.finish()?;
    Ok((updates as f64 / started.elapsed().as_secs_f64()) as u64)
}

/// Each worker's speed in thousandths of the fastest. `trial` measures every worker's rate once.
///
/// Other work on the machine can slow a worker during a trial, and a wrong share would then slow the
/// whole run. So while the speeds differ, the trial is repeated, and each worker's best rate counts.
pub fn compare(mut trial: impl FnMut() -> Result<Vec<u64>>) -> Result<Vec<u32>> {
    let mut best = trial()?;
    for _ in 1..MAX_TRIALS {
        if relative(&best).iter().all(|&speed| speed == FASTEST_SPEED) {
            break;
        }
        best = best.into_iter().zip(trial()?).map(|(best, rate)| best.max(rate)).collect();
    }
    Ok(relative(&best))
}

fn relative(rates: &[u64]) -> Vec<u32> {
    let fastest = rates.iter().copied().fold(1, u64::max) as f64;
    let shares = rates.iter().map(|&rate| rate as f64 / fastest);
    let evened =
        shares.map(|share| if share >= MIN_SHARE_TO_COUNT_AS_FASTEST { 1.0 } else { share });
    evened.map(|share| ((share * f64::from(FASTEST_SPEED)) as u32).max(1)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn near_equals_get_equal_shares_and_none_gets_nothing() {
        assert_eq!(super::relative(&[900, 1000, 250, 0]), [1000, 1000, 250, 1]);
    }

    #[test]
    fn a_disturbed_trial_is_repeated_and_a_lasting_difference_is_believed() {
        let mut disturbed = [vec![80, 40], vec![50, 78]].into_iter();
        assert_eq!(super::compare(|| Ok(disturbed.next().unwrap())).unwrap(), [1000, 1000]);
        assert_eq!(super::compare(|| Ok(vec![80, 40])).unwrap(), [1000, 500]);
    }
}
