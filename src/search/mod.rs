//! Runs many small random soups, and adds up the objects that they leave, as apgsearch does for
//! Catagolue.
//!
//! Soups are numbered, and a soup's objects depend only on its number. So any thread, GPU or MPI
//! rank can run any soup, and their findings can be merged in any order. The work goes in *rounds*
//! of about two seconds, between which the caller can print results or save a checkpoint.
//!
//! A GPU finishes nearly all of its soups by itself, but reports only what it has proved. The CPU
//! carries on with the rest, so every engine gives the same counts.

mod abort_flag;
mod arena_run;
#[cfg(any(test, feature = "cli"))]
pub(crate) mod checkpoint;
pub(crate) mod collisions;
mod dictionary;
pub(crate) mod findings;
mod gpu_dispatcher;
mod growth;
mod kernel_setup;
mod lifespan;
mod outcome;
mod outcome_counter;
mod replicator;
mod report_reader;
mod results;
pub(crate) mod round;
mod runner;
mod soup_cells;
mod soup_digest;
mod soup_grid;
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
use crate::platform::control::Control;
use crate::platform::threads;
use crate::{Cells, Engine, Error, Result, Rule, Symmetry, invalid};
use abort_flag::AbortFlag;
pub use collisions::{Collider, CollisionOutcome, CollisionSettings, FoundCollision};
use findings::Findings;
pub use outcome::{Outcome, census_each};
pub use results::{Lifespan, SearchEntry};
use round::Round;
use runner::{SoupFate, SoupRunner};
pub(crate) use soups::SoupSource;
use worker_pool::WorkerPool;

const MAX_SEED_PREFIX_BYTES: usize = 256;
/// A search keeps a list of this many of its longest-lived soups.
const MAX_LONGEST_LIVED_SOUPS: usize = 10;
/// Finding a soup's exact lifespan costs several runs of it. So the candidates for the longest
/// lived are measured only when this many are waiting, or when the list is asked for.
const MAX_UNMEASURED_LIFESPANS: usize = 1 << 18;
/// Before a search starts, this many soups are run to test whether the rule is explosive.
const EXPLOSION_TEST_SOUPS: u64 = 32;
/// A rule is refused as explosive if at least this many of its test soups never settle.
const MIN_UNSETTLED_IF_EXPLOSIVE: u64 = 8;
/// The user's own soups are read until they take this much memory, and are run before more are
/// read.
const MAX_USER_SOUP_BYTES: u64 = 128 << 20;
/// A round starts no more soups after this long.
const ROUND_TIME: Duration = Duration::from_secs(2);

/// A soup search, and what it has found so far. The findings depend only on which soups it has run,
/// and not on the engine.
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
    pub(crate) soups: SoupSource,
    /// The number of the first soup.
    pub(crate) first: u64,
    pub(crate) findings: Findings,
    /// The longest lifespans that have been measured so far. The candidates that are still waiting
    /// to be measured are not included.
    longest_lived: Vec<Lifespan>,
}

impl Search {
    /// A search that will start at soup number `first`. The rule must be isotropic, with two states.
    pub fn new(root: &str, symmetry: Symmetry, rule: Rule, first: u64) -> Result<Self> {
        let rule = rule.without_marks();
        if !rule.has_separable_objects() || !rule.is_isotropic() {
            return Err(invalid!(
                "a search needs an isotropic two-state rule of range 1 on a square grid, not {rule}"
            ));
        }
        if root.len() > MAX_SEED_PREFIX_BYTES || root.contains(char::is_control) {
            return Err(invalid!("a root is one line of at most {MAX_SEED_PREFIX_BYTES} bytes"));
        }
        let soups = SoupSource { root: root.to_owned(), symmetry, rule, ..SoupSource::default() };
        Ok(Self { soups, first, findings: Findings::default(), longest_lived: Vec::new() })
    }

    /// Runs the next `soups` soups, on all the devices of a GPU, CPU or [sharded](Engine::sharded)
    /// engine. Under [`Engine::auto`] the CPU searches, and in a long search each hardware GPU
    /// joins it. It fails if the rule's soups do not settle.
    ///
    /// Setting `stop` ends it with [`Error::Cancelled`]. The findings so far are kept, but up to
    /// two seconds of work are lost if a slow soup is running at that moment.
    pub fn run(&mut self, engine: &Engine, soups: u64, stop: &AtomicBool) -> Result<()> {
        let processors = engine.search_processors(self.cpu_seconds(soups))?;
        let mut pool = WorkerPool::new(&self.soups, &processors, stop.into());
        self.run_rounds(soups, stop.into(), &mut |round| pool.run(round), &mut |_| ())
    }

    /// Like [`run`](Self::run), but on your own soups. It goes on until `soups` ends or yields an
    /// error. Each soup may have at most 16,384 live cells, and sides of at most 4,096. It is moved
    /// to the origin.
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
        let soups = soups.into_iter();
        let processors = engine.search_processors(self.cpu_seconds(soups.size_hint().0 as u64))?;
        let mut pool = WorkerPool::new(&self.soups, &processors, stop.into());
        let soups = &mut soups.map(|cells| SoupStart::centred(&cells?));
        self.run_user_soup_rounds(soups, stop.into(), &mut |round| pool.run(round), &mut |_| ())
    }

    /// Like `run_rounds`, for the user's own soups. It reads as many as fit in memory and in one
    /// round's time, runs those, and then reads more.
    pub(crate) fn run_user_soup_rounds(
        &mut self,
        soups: &mut dyn Iterator<Item = Result<SoupStart>>,
        control: Control,
        run: &mut dyn FnMut(&Round) -> Result<Findings>,
        after_round: &mut dyn FnMut(&mut Self),
    ) -> Result<()> {
        let (mut soups, mut outcome) = (soups.fuse(), Ok(()));
        while outcome.is_ok() {
            let (first, started, mut some) =
                (self.first + self.soups(), Instant::now(), Vec::new());
            let mut bytes = 0;
            while bytes < MAX_USER_SOUP_BYTES
                && started.elapsed() < ROUND_TIME
                && !control.is_stopped()
            {
                match soups.next() {
                    Some(Ok(soup)) => bytes += some.push_mut(soup).bytes(),
                    Some(Err(error)) => {
                        let noun = if self.soups.lists_each_outcome { "pattern" } else { "soup" };
                        outcome =
                            Err(error.context(format!("{noun} {}", first + some.len() as u64)));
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
            self.soups.user_soups = Some((first, some.into()));
            outcome = self.run_rounds(count, control, run, after_round).and(outcome);
            // Measuring a lifespan runs the soup again, so it must be done before these soups are
            // dropped.
            self.longest_lived();
            self.soups.user_soups = None;
        }
        outcome.and(control.check().map_err(Error::from))
    }

    /// Like [`Self::run`], but calls `run` to do each round's work, and `after_round` once the
    /// round's findings have been merged.
    pub(crate) fn run_rounds(
        &mut self,
        soups: u64,
        control: Control,
        run: &mut dyn FnMut(&Round) -> Result<Findings>,
        after_round: &mut dyn FnMut(&mut Self),
    ) -> Result<()> {
        let total =
            self.soups().checked_add(soups).filter(|&total| soup_numbers_fit(self.first, total));
        let total = total.ok_or_else(|| invalid!("a soup's number must be under 2^64"))?;
        if self.findings.soups == 0 && self.soups.user_soups.is_none() {
            self.refuse_explosive_rule(control)?;
        }
        while self.soups() < total {
            control.check()?;
            let (first, count) = (self.first + self.soups(), total - self.soups());
            let (min_lifespan, user_soups) = (self.min_lifespan(), self.soups.user_soups.clone());
            let round =
                Round { first, count, min_lifespan, time_limit: ROUND_TIME, control, user_soups };
            // An MPI rank that was interrupted sends its error as text. Report that as a
            // cancellation.
            let findings = run(&round)
                .or_else(|error| control.check().map_err(Error::from).and(Err(error)))?;
            self.soups.add_to_digest(first, findings.soups);
            self.findings.merge(findings);
            self.findings.outcomes.limit_size(outcome_counter::MAX_OUTCOMES);
            if self.findings.lifespan_upper_bounds.len() > MAX_UNMEASURED_LIFESPANS {
                self.longest_lived();
            }
            after_round(self);
        }
        Ok(())
    }

    /// About how many seconds a desktop's CPU takes to run this many of the soups.
    pub(crate) fn cpu_seconds(&self, soups: u64) -> f64 {
        soups as f64 / if self.soups.collisions.is_some() { 500_000.0 } else { 100_000.0 }
    }

    /// How many soups the search has run.
    pub fn soups(&self) -> u64 {
        self.findings.soups
    }

    /// Every kind of object found so far, with the commonest first.
    pub fn objects(&self) -> Vec<SearchEntry> {
        let entry = |(apgcode, found): (&String, &findings::Occurrences)| SearchEntry {
            apgcode: apgcode.clone(),
            name: names::common_name(apgcode, self.soups.rule),
            count: found.count,
            samples: found.samples.clone(),
        };
        let mut objects = Vec::from_iter(self.findings.objects.iter().map(entry));
        objects.sort_by_key(|entry| Reverse(entry.count));
        objects
    }

    /// The ten soups that took longest to settle, with the longest first. This runs some soups
    /// again, to measure them exactly.
    pub fn longest_lived(&mut self) -> &[Lifespan] {
        let mut candidates = std::mem::take(&mut self.findings.lifespan_upper_bounds);
        candidates.sort_unstable_by_key(|&(_, generation)| Reverse(generation));
        let (mut rest, new_runner) =
            (&candidates[..], self.soups.runner_factory(AbortFlag::default()));
        let mut runners = Vec::from_iter((0..threads::count()).map(|_| new_runner()));
        // Each candidate has an upper bound for its lifespan. They are measured from the highest
        // bound down, until no bound that is left could reach the top ten.
        while rest.first().is_some_and(|&(_, generation)| generation >= self.min_lifespan()) {
            let (next, later) = rest.split_at(runners.len().min(rest.len()));
            let found = runners.par_iter_mut().zip(next).filter_map(|(runner, &(soup, _))| {
                Some(Lifespan { soup, generations: runner.lifespan(&self.soups.get(soup))? })
            });
            self.longest_lived.par_extend(found);
            self.longest_lived.sort_unstable_by_key(|it| (Reverse(it.generations), it.soup));
            self.longest_lived.truncate(MAX_LONGEST_LIVED_SOUPS);
            rest = later;
        }
        &self.longest_lived
    }

    /// The numbers of the first thousand soups that grow for ever, each with the apgcode of the
    /// part that grows.
    pub fn growing(&self) -> impl Iterator<Item = (u64, &str)> {
        self.findings.growing.iter().map(|(soup, apgcode)| (*soup, apgcode.as_str()))
    }

    /// The lifespan that a soup needs in order to enter the list of the longest lived.
    fn min_lifespan(&self) -> u64 {
        self.longest_lived.get(MAX_LONGEST_LIVED_SOUPS - 1).map_or(0, |last| last.generations)
    }

    /// Runs a few soups, and fails if too many of them never settle. Each such soup costs as much
    /// as thousands that do settle, so the search would be useless.
    fn refuse_explosive_rule(&self, control: Control) -> Result<()> {
        let (failures, example) = (AtomicU64::new(0), AtomicU64::new(u64::MAX));
        let has_failed = || failures.load(Ordering::Relaxed) >= MIN_UNSETTLED_IF_EXPLOSIVE;
        let abort_flag = AbortFlag::default();
        let try_soup = |runner: &mut SoupRunner, number| {
            runner.is_explosion_test = true;
            let is_over = has_failed() || control.is_stopped();
            if !is_over && runner.run(&self.soups.get(number)) == SoupFate::NeverSettles {
                failures.fetch_add(1, Ordering::Relaxed);
                example.fetch_min(number, Ordering::Relaxed);
            }
        };
        let runners = self.soups.runner_factory(abort_flag.clone());
        abort_flag.run_abortable(control, || {
            (0..EXPLOSION_TEST_SOUPS).into_par_iter().for_each_init(runners, try_soup)
        })?;
        if !has_failed() {
            return Ok(());
        }
        if self.soups.collisions.is_some() {
            // Collisions may also fail to settle because their target is a gun, so soups decide.
            return Self::new("", Symmetry::default(), self.soups.rule, 0)?
                .refuse_explosive_rule(control);
        }
        Err(invalid!(
            "{} is explosive: at least {MIN_UNSETTLED_IF_EXPLOSIVE} of the first {EXPLOSION_TEST_SOUPS} soups, such as {}, never settle, so there is nothing to count",
            self.soups.rule,
            self.soups.pattern_name(example.into_inner()),
        ))
    }
}

/// Whether `count` soups from number `first` on all have numbers under 2^64.
fn soup_numbers_fit(first: u64, count: u64) -> bool {
    first.checked_add(count.saturating_sub(1)).is_some()
}
