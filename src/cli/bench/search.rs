//! Times a soup search on one engine.

use anyhow::Result;

use crate::cli::interrupt;
use crate::diagnostics::measure::double_until;
use crate::platform::clock::Duration;
use crate::search::worker_pool::WorkerPool;
use crate::{Engine, Rule, Search, SearchEntry, Symmetry};

const ROOT: &str = "k_gpulife";
/// Engines are compared on this many soups, which are also the warm-up.
const CHECKED_SOUPS: u64 = 1000;
/// Long enough for a GPU's batches to have grown to their full size.
const MIN_RUN_TIME: Duration = Duration::from_secs(2);

/// The speed of a search of Life's soups with no symmetry.
#[derive(serde::Serialize)]
pub struct SearchRate {
    pub soups_per_second: f64,
    /// The processor time for each soup, summed over all the host's threads.
    pub host_seconds_per_soup: f64,
    /// The objects that the first `CHECKED_SOUPS` soups left, by which the engines are compared.
    #[serde(skip)]
    pub checked_objects: Vec<SearchEntry>,
}

impl SearchRate {
    /// Runs twice as many soups each time, until a run is long enough to time well.
    pub fn measure(engine: &Engine) -> Result<Self> {
        let mut search = Search::new(ROOT, Symmetry::default(), Rule::default(), 0)?;
        let mut pool = WorkerPool::new(
            &search.soups,
            &engine.search_processors(0.0)?,
            interrupt::signal_control(),
        );
        let mut run = |search: &mut Search, soups: u64| {
            let control = interrupt::signal_control();
            search.run_rounds(soups, control, &mut |round| pool.run(round), &mut |_| ())
        };
        run(&mut search, CHECKED_SOUPS)?;
        let checked_objects = search.objects();
        let (soups, seconds, host_seconds) =
            double_until(MIN_RUN_TIME, CHECKED_SOUPS, &mut |soups| {
                let before = search.findings.host_seconds;
                run(&mut search, soups)?;
                Ok(search.findings.host_seconds - before)
            })?;
        Ok(Self {
            soups_per_second: soups as f64 / seconds,
            host_seconds_per_soup: host_seconds / soups as f64,
            checked_objects,
        })
    }
}
