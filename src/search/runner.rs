//! Runs one soup on the host until it is proved to have settled, and says what it left.
//!
//! What a runner has learnt makes it quicker, but never changes what it finds.

use fearless_simd::Level;

use super::abandonment::Abandonment;
use super::replicator;
use super::soup_cells::SoupCells;
use crate::backend::cpu::chunk::{ChunkStepper, PASS};
use crate::census::clusters::ClusterFinder;
use crate::objects::populations::PopulationSampler;
use crate::objects::{Catalogue, CodeId, Point, Separation, ShapeId, names};
use crate::pattern::soup_start::SoupStart;
use crate::{Cells, Rule};

pub(super) const LONGEST_PERIOD: u64 = 4096;
/// An unsettled soup is checked for growth at both these generations, and given up at the second.
const GROWTH_CHECKS: [u64; 2] = [48_000, 96_000];
/// A glider may keep the population steady for this many samples before it is lifted.
const STEADY_SAMPLES: usize = 4;

/// A soup with more cells than this has exploded. Even eight switch engines stay under the limit.
fn most_cells(generation: u64) -> u64 {
    20_000 + 2 * generation
}

/// While a rule is on trial, a soup with more chunks awake than this has exploded too. Life's longest-lived
/// soups have a few dozen, and the trail of a puffer falls asleep.
const MOST_AWAKE_ON_TRIAL: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// It had settled by this generation.
    Settles(u64),
    /// It grows for ever, by the same amount in each period.
    Grows,
    /// It exploded, or was given up.
    NeverSettles,
}

pub struct SoupRunner {
    pub catalogue: Catalogue,
    /// The objects that the last soup left.
    pub objects: Vec<CodeId>,
    pub(super) soup_cells: SoupCells,
    pub(super) finder: ClusterFinder,
    pub(super) abandonment: Abandonment,
    /// Whether the soups only test the rule, so that slow explosions need not be run to the end.
    pub is_on_trial: bool,
}

impl SoupRunner {
    /// Returns a function that makes runners. They all share one compiled rule, and `abandonment`.
    pub fn factory(level: Level, rule: Rule, abandonment: Abandonment) -> impl Fn() -> Self {
        let stepper = ChunkStepper::new(level, rule, 0);
        move || Self {
            abandonment: abandonment.clone(),
            is_on_trial: false,
            catalogue: Catalogue::new(rule, 0),
            objects: Vec::new(),
            soup_cells: SoupCells::new(stepper.clone()),
            finder: ClusterFinder::new(rule),
        }
    }

    pub fn run(&mut self, soup: &SoupStart) -> Fate {
        self.soup_cells.start(soup);
        self.carry_on().expect("it has been watched from the start")
    }

    /// Runs the soup on from its present state. `None` if it must be rerun from generation 0.
    pub fn carry_on(&mut self) -> Option<Fate> {
        self.objects.clear();
        let start = self.soup_cells.generation;
        let (mut sampler, mut next_attempt) = (PopulationSampler::starting_at(start), 0);
        let mut peaks = [0; 2];
        while !self.soup_cells.is_at_rest() {
            if self.abandonment.is_set() {
                return Some(Fate::NeverSettles);
            }
            let generation = self.soup_cells.generation;
            let is_checked = GROWTH_CHECKS.contains(&generation);
            if generation == sampler.next_sample_age() {
                let population = self.soup_cells.population();
                let awake = self.soup_cells.chunks.awake().len();
                if population > most_cells(generation)
                    || self.is_on_trial && awake > MOST_AWAKE_ON_TRIAL
                {
                    self.objects.push(self.catalogue.number(names::EXPLOSIVE));
                    return Some(Fate::NeverSettles);
                }
                let peak = &mut peaks[usize::from(generation > GROWTH_CHECKS[0])];
                *peak = population.max(*peak);
                sampler.push(population);
                if generation >= next_attempt && sampler.has_repeated(STEADY_SAMPLES) {
                    let longest_period = generation.min(LONGEST_PERIOD);
                    let separation = self.separated(self.soup_cells.cells(), longest_period);
                    if self.count_separated(&separation) {
                        return Some(Fate::Settles(generation));
                    }
                    next_attempt = generation + generation / 4;
                }
            }
            if replicator::is_check_due(generation) && self.has_replicator() {
                return self.count_with_growth(Fate::NeverSettles, Some(names::REPLICATOR));
            }
            if generation == GROWTH_CHECKS[1] && start > 0 {
                return None;
            }
            if is_checked {
                let has_grown = peaks[1] > peaks[0] + peaks[0] / 4;
                let otherwise = if has_grown { names::IRREGULAR_GROWTH } else { names::UNRESOLVED };
                let otherwise = (generation == GROWTH_CHECKS[1]).then_some(otherwise);
                if let Some(fate) = self.count_with_growth(Fate::Settles(generation), otherwise) {
                    return Some(fate);
                }
            }
            self.soup_cells.pass(&self.catalogue);
        }
        self.count_at_rest();
        Some(Fate::Settles(self.soup_cells.last_activity))
    }

    pub fn count(&mut self, shape: ShapeId) {
        self.objects.extend(self.catalogue[shape].parts.iter().map(|part| part.code));
    }

    fn count_at_rest(&mut self) {
        let Self { catalogue, objects, soup_cells, finder, .. } = self;
        let mut count = |catalogue: &Catalogue, shape: ShapeId| {
            objects.extend(catalogue[shape].parts.iter().map(|part| part.code));
        };
        soup_cells.flights.iter().for_each(|flight| count(catalogue, flight.shape));
        finder.run(&mut soup_cells.chunks, 1, |cluster| {
            let (shape, _) = catalogue.find(&cluster.cells, PASS as u64).expect("it is at rest");
            count(catalogue, shape);
        });
    }

    /// Counts the objects and returns true, but only if all are resolved and none will ever meet.
    pub(super) fn count_separated(&mut self, separation: &Separation) -> bool {
        let is_final = separation.is_final();
        for object in separation.objects.iter().filter(|_| is_final) {
            let (shape, _) = self.catalogue.file(object);
            self.count(shape);
        }
        is_final
    }

    pub fn separated(&self, cells: impl Iterator<Item = Point>, longest_period: u64) -> Separation {
        let rule = self.catalogue.rule();
        let cells = Cells::from_points(cells).expect("a soup stays small");
        let abandoned = |_| Separation { objects: Vec::new(), unresolved: vec![Vec::new()] };
        Separation::of(&cells, rule, 0, longest_period, self.abandonment.flag())
            .unwrap_or_else(abandoned)
    }
}
