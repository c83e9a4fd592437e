//! The census of many small soups, as Catagolue makes and counts them.

mod abandonment;
mod checkpoint;
pub(crate) mod claims;
mod dictionary;
mod feeder;
mod growth;
pub(crate) mod haul;
mod lifespan;
mod preparation;
mod reader;
mod replicator;
mod results;
mod runner;
mod soup_cells;
mod soups;
#[cfg(test)]
mod tests;
mod worker;
pub(crate) mod worker_pool;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use rayon::prelude::*;

use crate::objects::names;
use crate::pattern::soup_start::SoupStart;
use crate::platform::clock::{Duration, Instant};
use crate::platform::{cancel, threads};
use crate::{Cells, Engine, Error, Result, Rule, Symmetry, invalid};
use abandonment::Abandonment;
use claims::Round;
use haul::Haul;
pub use results::{Lifespan, SearchEntry};
use runner::{Fate, SoupRunner};
pub(crate) use soups::Soups;
use worker_pool::WorkerPool;

const LONGEST_ROOT: usize = 256;
const LONGEST_LIVED_KEPT: usize = 10;
/// An exact lifespan costs several runs of a soup, so candidates wait until there are this many.
const MOST_OLD_SOUPS: usize = 1 << 18;
/// A rule is refused if `MOST_FAILURES` of its first `TRIAL_SOUPS` soups never settle.
const TRIAL_SOUPS: u64 = 32;
const MOST_FAILURES: u64 = 8;
/// The user's own soups are read until they take this much memory, and are then run.
const MOST_GIVEN_BYTES: u64 = 128 << 20;
const ROUND_TIME: Duration = Duration::from_secs(2);

/// A soup search, and what it has found so far. That depends only on which soups it has run.
///
/// ```
/// use gpulife::{Engine, Rule, Search, Symmetry};
///
/// let mut search = Search::new("k_gpulife", Symmetry::default(), Rule::default(), 0)?;
/// search.run(&Engine::cpu(), 1000, &Default::default())?;
/// let commonest = &search.objects()[0];
/// assert_eq!((commonest.name, commonest.count), (Some("block"), 6698));
/// # Ok::<(), gpulife::Error>(())
/// ```
pub struct Search {
    pub(crate) soups: Soups,
    pub(crate) first: u64,
    pub(crate) haul: Haul,
    /// The longest exact lifespans so far. The candidates in `haul.old_soups` are not yet included.
    longest_lived: Vec<Lifespan>,
}

impl Search {
    /// A search that will start at soup number `first`. The rule must be isotropic, with two states.
    pub fn new(root: &str, symmetry: Symmetry, rule: Rule, first: u64) -> Result<Self> {
        let rule = rule.without_marks();
        if !rule.has_objects() || !rule.is_isotropic() {
            return Err(invalid!(
                "a search needs an isotropic two-state rule of range 1, not {rule}"
            ));
        }
        if root.len() > LONGEST_ROOT || root.contains(char::is_control) {
            return Err(invalid!("a root is one line of at most {LONGEST_ROOT} bytes"));
        }
        let soups = Soups { root: root.to_owned(), symmetry, rule, from: None, given: None };
        Ok(Self { soups, first, haul: Haul::default(), longest_lived: Vec::new() })
    }

    /// Runs the next `soups`, on all of a GPU, CPU or [sharded](Engine::sharded) engine's devices.
    /// Under [`Engine::auto`] the CPU searches too, and starts while the GPU's kernels compile.
    /// Setting `stop` ends it with [`Error::Cancelled`], and keeps what was found, less up to two
    /// seconds of work if a slow soup is under way. It fails if the
    /// rule's soups do not settle.
    pub fn run(&mut self, engine: &Engine, soups: u64, stop: &AtomicBool) -> Result<()> {
        let mut pool = WorkerPool::new(&self.soups, &engine.processors()?, stop);
        self.run_rounds(soups, stop, |round| pool.run(round), |_| Ok(()))
    }

    /// Like [`run`](Self::run), but the next soups are your own, until they end or one is an error. Each
    /// has at most 16,384 live cells and 4,096 a side, and is moved to the origin.
    ///
    /// ```
    /// use gpulife::{Engine, Pattern, Rule, Search, Symmetry};
    ///
    /// let soups = ["3o!", "4o!"].map(|text| Ok(text.parse::<Pattern>()?.cells().clone()));
    /// let mut search = Search::new("", Symmetry::default(), Rule::default(), 0)?;
    /// search.run_own(&Engine::cpu(), soups, &Default::default())?;
    /// assert_eq!((search.objects()[1].name, &search.objects()[1].samples[..]), (Some("beehive"), &[1][..]));
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn run_own(
        &mut self,
        engine: &Engine,
        soups: impl IntoIterator<Item = Result<Cells>>,
        stop: &AtomicBool,
    ) -> Result<()> {
        let mut pool = WorkerPool::new(&self.soups, &engine.processors()?, stop);
        let soups = soups.into_iter().map(|cells| SoupStart::centred(&cells?));
        self.run_own_rounds(soups, stop, |round| pool.run(round), |_| Ok(()))
    }

    /// Like `run_rounds`, for the user's own soups. They are read and run some at a time.
    pub(crate) fn run_own_rounds(
        &mut self,
        soups: impl Iterator<Item = Result<SoupStart>>,
        stop: &AtomicBool,
        mut run: impl FnMut(&Round) -> Result<Haul>,
        mut after_round: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (mut soups, mut outcome) = (soups.fuse(), Ok(()));
        while outcome.is_ok() {
            let (first, started, mut some) =
                (self.first + self.soups(), Instant::now(), Vec::new());
            let mut bytes = 0;
            while bytes < MOST_GIVEN_BYTES
                && started.elapsed() < ROUND_TIME
                && !stop.load(Ordering::Relaxed)
            {
                match soups.next() {
                    Some(Ok(soup)) => bytes += some.push_mut(soup).bytes(),
                    Some(Err(error)) => {
                        outcome = Err(error.context(format!("soup {}", first + some.len() as u64)));
                        break;
                    }
                    None => break,
                }
            }
            if some.is_empty() {
                break;
            }
            let count = some.len() as u64;
            self.longest_lived();
            self.soups.given = Some((first, some.into()));
            outcome = self.run_rounds(count, stop, &mut run, &mut after_round).and(outcome);
            // The oldest soups must be measured while they are still here.
            self.longest_lived();
            self.soups.given = None;
        }
        outcome.and(cancel::check(stop).map_err(Error::from))
    }

    /// Like [`Self::run`], but `run` does each round's work, and `after_round` sees the results.
    pub(crate) fn run_rounds<E: From<Error>>(
        &mut self,
        soups: u64,
        stop: &AtomicBool,
        mut run: impl FnMut(&Round) -> Result<Haul>,
        mut after_round: impl FnMut(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let total =
            self.soups().checked_add(soups).filter(|&total| are_numbered(self.first, total));
        let total = total.ok_or_else(|| invalid!("a soup's number must be under 2^64"))?;
        if self.haul.soups == 0 && self.soups.given.is_none() {
            self.try_the_rule(stop)?;
        }
        while self.soups() < total {
            cancel::check(stop).map_err(Error::from)?;
            let (first, count) = (self.first + self.soups(), total - self.soups());
            let (old_age, given) = (self.old_age(), self.soups.given.clone());
            let round = Round { first, count, old_age, time: ROUND_TIME, stop, given };
            // Another rank that has been stopped reports it in words only.
            let haul = run(&round)
                .or_else(|error| cancel::check(stop).map_err(Error::from).and(Err(error)));
            self.haul.merge(haul?);
            if self.haul.old_soups.len() > MOST_OLD_SOUPS {
                self.longest_lived();
            }
            after_round(self)?;
        }
        Ok(())
    }

    /// How many soups it has run.
    pub fn soups(&self) -> u64 {
        self.haul.soups
    }

    /// Every kind of object found so far, with the commonest first.
    pub fn objects(&self) -> Vec<SearchEntry> {
        let entry = |(apgcode, found): (&String, &haul::Occurrences)| SearchEntry {
            apgcode: apgcode.clone(),
            name: names::of(apgcode, self.soups.rule),
            count: found.count,
            samples: found.samples.clone(),
        };
        let mut objects = Vec::from_iter(self.haul.objects.iter().map(entry));
        objects.sort_by_key(|entry| Reverse(entry.count));
        objects
    }

    /// The ten soups that took longest to settle, from the longest down. It runs some of them again.
    pub fn longest_lived(&mut self) -> &[Lifespan] {
        let mut old_soups = std::mem::take(&mut self.haul.old_soups);
        old_soups.sort_unstable_by_key(|&(_, generation)| Reverse(generation));
        let (mut rest, new_runner) = (&old_soups[..], self.soups.runners(Abandonment::default()));
        let mut runners = Vec::from_iter((0..threads::count()).map(|_| new_runner()));
        // Candidates are measured from the oldest down, until none of the rest can reach the top
        // ten.
        while rest.first().is_some_and(|&(_, generation)| generation >= self.old_age()) {
            let (next, later) = rest.split_at(runners.len().min(rest.len()));
            let found = runners.par_iter_mut().zip(next).filter_map(|(runner, &(soup, _))| {
                Some(Lifespan { soup, generations: runner.lifespan(&self.soups.get(soup))? })
            });
            self.longest_lived.par_extend(found);
            self.longest_lived.sort_unstable_by_key(|it| (Reverse(it.generations), it.soup));
            self.longest_lived.truncate(LONGEST_LIVED_KEPT);
            rest = later;
        }
        &self.longest_lived
    }

    /// The numbers of the first thousand soups that grow for ever, each with the code of what grows.
    pub fn growing(&self) -> impl Iterator<Item = (u64, &str)> {
        self.haul.growing.iter().map(|(soup, apgcode)| (*soup, apgcode.as_str()))
    }

    fn old_age(&self) -> u64 {
        self.longest_lived.get(LONGEST_LIVED_KEPT - 1).map_or(0, |last| last.generations)
    }

    /// Refuses an explosive rule, since a soup that never settles costs as much as thousands that
    /// do.
    fn try_the_rule(&self, stop: &AtomicBool) -> Result<()> {
        let (failures, example) = (AtomicU64::new(0), AtomicU64::new(u64::MAX));
        let has_failed = || failures.load(Ordering::Relaxed) >= MOST_FAILURES;
        let abandonment = Abandonment::default();
        let try_soup = |runner: &mut SoupRunner, number| {
            runner.is_on_trial = true;
            let is_over = has_failed() || stop.load(Ordering::Relaxed);
            if !is_over && runner.run(&self.soups.get(number)) == Fate::NeverSettles {
                failures.fetch_add(1, Ordering::Relaxed);
                example.fetch_min(number, Ordering::Relaxed);
            }
        };
        let runners = self.soups.runners(abandonment.clone());
        abandonment
            .watch(stop, || (0..TRIAL_SOUPS).into_par_iter().for_each_init(runners, try_soup))?;
        if !has_failed() {
            return Ok(());
        }
        Err(invalid!(
            "{} is explosive: at least {MOST_FAILURES} of the first {TRIAL_SOUPS} soups, such as {}, never settle, so there is nothing to count",
            self.soups.rule,
            self.soups.pattern_name(example.into_inner()),
        ))
    }
}

/// Whether `count` soups from number `first` on all have numbers under 2^64.
fn are_numbered(first: u64, count: u64) -> bool {
    first.checked_add(count.saturating_sub(1)).is_some()
}
