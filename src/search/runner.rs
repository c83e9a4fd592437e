//! Runs one soup on the CPU until it is proved to have settled, and lists the objects that it left.
//!
//! A runner's catalogue learns shapes from one soup to the next. That makes the runner faster, but
//! never changes its results.

use fearless_simd::Level;
use itertools::Itertools;

use super::abort_flag::AbortFlag;
use super::replicator;
use super::soup_cells::SoupCells;
use crate::backend::cpu::arena::Arena;
use crate::backend::cpu::chunk::grid::ChunkGrid;
use crate::backend::cpu::chunk::{ChunkStepper, PASS_GENERATIONS};
use crate::objects::envelope::ClusterFinder;
use crate::objects::populations::PopulationSampler;
use crate::objects::{ApgcodeId, Catalogue, Point, Separation, ShapeId, names, sorted};
use crate::pattern::soup_start::SoupStart;
use crate::{Cells, Outcome, Rule};

/// Cells that do not repeat within this many generations are not recognised as an object.
pub(super) const MAX_OBJECT_PERIOD: u64 = 4096;
/// A soup that has not settled is checked for growth at these generations. At the second, the
/// search gives up on it.
const GROWTH_CHECK_GENERATIONS: [u64; 2] = [48_000, 96_000];
/// The costly proof that a soup has settled is tried once this many samples of its population have
/// repeated. With fewer, an escaping glider that is not yet detached would often set it off.
const REPEATED_SAMPLES_BEFORE_PROOF: usize = 4;

/// A soup with more cells than this has exploded. Even eight switch engines stay under the limit.
fn max_population(generation: u64) -> u64 {
    20_000 + 2 * generation
}

/// While the rule is being tested for explosiveness, a soup with more awake chunks than this counts
/// as exploded. Life's longest-lived soups have a few dozen, and a puffer's trail falls asleep.
const MAX_AWAKE_CHUNKS_IN_EXPLOSION_TEST: usize = 100;

/// How a soup ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SoupFate {
    /// The soup settled, at this generation or earlier.
    Settles(u64),
    /// The soup grows for ever, by the same amount in each period.
    Grows,
    /// The soup exploded, or the search gave up on it.
    NeverSettles,
}

/// Runs soups on the CPU, one after another. Each thread has its own runner.
pub struct SoupRunner {
    pub catalogue: Catalogue,
    /// The objects that the last soup left.
    pub objects: Vec<ApgcodeId>,
    pub(super) soup_cells: SoupCells,
    /// Where a soup starts, if the rule has an arena.
    pub(super) arena: Option<SoupCells<Arena>>,
    pub(super) finder: ClusterFinder,
    pub(super) abort_flag: AbortFlag,
    /// Whether the soups only test the rule for explosiveness. If so, a slow explosion is given up
    /// early.
    pub is_explosion_test: bool,
}

impl SoupRunner {
    /// Returns a function that makes runners. They all share one compiled rule, and `abort_flag`.
    pub fn factory(level: Level, rule: Rule, abort_flag: AbortFlag) -> impl Fn() -> Self {
        let stepper = ChunkStepper::new(level, rule, 0);
        move || Self {
            abort_flag: abort_flag.clone(),
            is_explosion_test: false,
            catalogue: Catalogue::new(rule, 0),
            objects: Vec::new(),
            soup_cells: SoupCells::new(ChunkGrid::new(stepper.clone())),
            arena: Arena::new(level, rule).map(SoupCells::new),
            finder: ClusterFinder::new(rule),
        }
    }

    /// Runs `soup` from its start, and leaves its objects in `self.objects`.
    pub fn run(&mut self, soup: &SoupStart) -> SoupFate {
        let may_use_arena = !self.is_explosion_test && !self.abort_flag.is_set();
        if let Some(fate) = may_use_arena.then(|| self.run_from_arena(soup)).flatten() {
            return fate;
        }
        self.soup_cells.start(soup);
        self.resume().expect("it has been watched from the start")
    }

    /// Runs the soup on from its present generation. Returns `None` if it is still unsettled at the
    /// last check for growth, and was resumed from an arena. That check needs the soup's whole
    /// history, so the caller must run the soup again from generation 0.
    pub fn resume(&mut self) -> Option<SoupFate> {
        self.objects.clear();
        let start = self.soup_cells.generation;
        let (mut sampler, mut next_attempt) = (PopulationSampler::starting_at_age(start), 0);
        // The highest population before the first check for growth, and the highest after it.
        let mut peaks = [0; 2];
        while !self.soup_cells.is_at_rest() {
            if self.abort_flag.is_set() {
                return Some(SoupFate::NeverSettles);
            }
            let generation = self.soup_cells.generation;
            let is_checked = GROWTH_CHECK_GENERATIONS.contains(&generation);
            if generation == sampler.next_sample_age() {
                let population = self.soup_cells.population();
                let awake = self.soup_cells.grid.awake_slots().len();
                if population > max_population(generation)
                    || self.is_explosion_test && awake > MAX_AWAKE_CHUNKS_IN_EXPLOSION_TEST
                {
                    self.objects.push(self.catalogue.apgcode_id(names::EXPLOSIVE));
                    return Some(SoupFate::NeverSettles);
                }
                let peak = &mut peaks[usize::from(generation > GROWTH_CHECK_GENERATIONS[0])];
                *peak = population.max(*peak);
                sampler.push(population);
                if generation >= next_attempt
                    && sampler.last_samples_have_repeated(REPEATED_SAMPLES_BEFORE_PROOF)
                {
                    let max_period = generation.min(MAX_OBJECT_PERIOD);
                    let separation = self.to_objects(self.soup_cells.cells(), max_period);
                    if self.count_if_settled(&separation) {
                        return Some(SoupFate::Settles(generation));
                    }
                    next_attempt = generation + generation / 4;
                }
            }
            if replicator::is_check_due(generation) && self.has_replicator() {
                return self
                    .count_objects_and_growth(SoupFate::NeverSettles, Some(names::REPLICATOR));
            }
            if generation == GROWTH_CHECK_GENERATIONS[1] && start > 0 {
                return None;
            }
            if is_checked {
                let has_grown = peaks[1] > peaks[0] + peaks[0] / 4;
                let fallback_code =
                    if has_grown { names::IRREGULAR_GROWTH } else { names::UNRESOLVED };
                let fallback_code =
                    (generation == GROWTH_CHECK_GENERATIONS[1]).then_some(fallback_code);
                if let Some(fate) =
                    self.count_objects_and_growth(SoupFate::Settles(generation), fallback_code)
                {
                    return Some(fate);
                }
            }
            self.soup_cells.pass(&mut self.catalogue);
        }
        self.count_settled_objects();
        Some(SoupFate::Settles(self.soup_cells.last_activity))
    }

    /// The objects that the last soup left.
    pub fn outcome(&self) -> Outcome {
        let counted = sorted(self.objects.iter().copied()).into_iter().dedup_with_count();
        Outcome::of_counts(counted.map(|(count, code)| (self.catalogue.apgcode(code), count)))
    }

    /// Adds the objects that `shape` consists of to the soup's list.
    pub fn count_shape(&mut self, shape: ShapeId) {
        self.objects.extend(self.catalogue.apgcodes_of(shape));
    }

    /// Counts a soup whose chunks have all stopped changing, and whose ships have all escaped.
    fn count_settled_objects(&mut self) {
        let Self { catalogue, objects, soup_cells, finder, .. } = self;
        soup_cells.ships.iter().for_each(|ship| objects.extend(catalogue.apgcodes_of(ship.shape)));
        finder.find_clusters(&mut soup_cells.grid, 0..1, |cluster| {
            let (shape, _) = catalogue
                .find_or_add(&cluster.cells, PASS_GENERATIONS as u64)
                .expect("it is at rest");
            objects.extend(catalogue.apgcodes_of(shape));
        });
    }

    /// If `separation` has only objects that will never meet, counts them and returns true.
    pub(super) fn count_if_settled(&mut self, separation: &Separation) -> bool {
        let is_settled = separation.is_settled();
        for object in separation.objects.iter().filter(|_| is_settled) {
            let (shape, _) = self.catalogue.add_object(object);
            self.count_shape(shape);
        }
        is_settled
    }

    /// Splits `cells` into objects. If the search is aborted meanwhile, the result is unresolved.
    pub fn to_objects(&self, cells: impl Iterator<Item = Point>, max_period: u64) -> Separation {
        let rule = self.catalogue.rule;
        let cells = Cells::from_points(cells).expect("a soup stays small");
        let aborted = |_| Separation { objects: Vec::new(), unresolved: vec![Vec::new()] };
        Separation::of(&cells, rule, 0, max_period, self.abort_flag.control())
            .unwrap_or_else(aborted)
    }
}
