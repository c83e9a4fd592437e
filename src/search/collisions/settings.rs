//! What the user asks of a search of collisions.

use serde::{Deserialize, Serialize};

use super::glider;
use crate::backend::wire;
use crate::objects::{Point, names};
use crate::pattern::soup_start::SoupStart;
use crate::search::SoupSource;
use crate::search::abort_flag::AbortFlag;
use crate::{Cells, Outcome, Result, Rule, Search, Symmetry, invalid};

/// A collision adds at most this many gliders to its target.
pub(super) const MAX_ADDED_GLIDERS: u32 = 12;
const MAX_TARGETS: usize = 16_384;
const MAX_TARGET_SIDE: u32 = 256;
const MAX_TARGET_CELLS: usize = 4096;
const MAX_CELLS_OF_ALL_TARGETS: usize = 1 << 19;
const MAX_WITHIN: u64 = 512;

/// Which collisions a [`Collider`](crate::Collider) makes, and what it looks for.
// Checkpoints store these fields, so their names must not change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CollisionSettings {
    /// How many gliders each collision has, up to 12.
    pub gliders: u32,
    /// An isotropic two-state rule in which Life's glider flies.
    #[serde(with = "wire::text")]
    pub rule: Rule,
    /// Selects one series of random collisions.
    pub seed: u64,
    /// Every glider arrives within this many generations, from 1 to 512.
    pub within: u64,
    /// Whether to run each distinct collision once, in place of random ones. That is possible for
    /// two gliders, or for one glider with targets that repeat.
    pub all: bool,
    pub(super) targets: Vec<Vec<Point>>,
    /// The objects that a collision must leave to be kept, each as an apgcode and a count.
    pub(super) wanted: Vec<(String, u64)>,
}

impl CollisionSettings {
    /// The default for [`within`](Self::within).
    pub const DEFAULT_WITHIN: u64 = 96;

    /// Random collisions of `gliders` with each other, under `rule`.
    pub fn new(gliders: u32, rule: Rule) -> Self {
        let (rule, within) = (rule.without_marks(), Self::DEFAULT_WITHIN);
        Self { gliders, rule, seed: 0, within, all: false, targets: Vec::new(), wanted: Vec::new() }
    }

    /// Adds a pattern for the gliders to hit. The collisions take the targets in turn. There may be
    /// 16,384 targets, each with up to 4,096 live cells and 256 cells a side.
    pub fn add_target(&mut self, cells: &Cells) -> Result<()> {
        if cells.planes() > 1 || cells.population() > MAX_TARGET_CELLS as u64 {
            return Err(target_limits_error());
        }
        let target = Vec::from_iter(cells.at_origin()?.iter());
        check_target(&target)?;
        if self.targets.len() == MAX_TARGETS {
            return Err(invalid!("there may be at most {MAX_TARGETS} targets"));
        }
        self.targets.push(target);
        Ok(())
    }

    /// Keeps the collisions that leave the objects that `cells` are, or that they turn into, in any
    /// arrangement. Returns those objects.
    pub fn find(&mut self, cells: &Cells) -> Result<Outcome> {
        let mut runner = self.soup_source()?.runner_factory(AbortFlag::default())();
        runner.run(&SoupStart::centred(cells)?);
        let mut codes =
            Vec::from_iter(runner.objects.iter().map(|&id| runner.catalogue.apgcode(id)));
        // How much of its trail a growing pattern leaves depends on how it began.
        if codes.iter().any(|code| names::is_of_growth(code)) {
            codes.retain(|code| names::is_of_growth(code));
        }
        if codes.is_empty() {
            return Err(invalid!("the pattern leaves no object to look for"));
        }
        let outcome = Outcome::of_apgcodes(codes);
        self.wanted = outcome.objects().map(|(code, count)| (code.to_owned(), count)).collect();
        Ok(outcome)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn has_wanted_objects(&self) -> bool {
        !self.wanted.is_empty()
    }

    /// How many objects `outcome` has besides the wanted ones, if some are wanted and it has them all.
    pub(crate) fn objects_besides_wanted(&self, outcome: &Outcome) -> Option<u64> {
        let mut others = outcome.objects().map(|(_, count)| count).sum::<u64>();
        for (code, count) in &self.wanted {
            others = others.checked_sub(*count).filter(|_| outcome.count(code) >= *count)?;
        }
        (!self.wanted.is_empty()).then_some(others)
    }

    fn soup_source(&self) -> Result<SoupSource> {
        Ok(Search::new("", Symmetry::default(), self.rule, 0)?.soups)
    }

    /// Fails if no collisions can be made with these settings.
    pub(crate) fn check(&self) -> Result<()> {
        let Self { gliders, rule, within, all, ref targets, .. } = *self;
        self.soup_source()?;
        let fewest = if targets.is_empty() { 2 } else { 1 };
        targets.iter().try_for_each(|target| check_target(target))?;
        Err(if !glider::flies_under(rule) {
            invalid!("Life's glider does not fly under {rule}")
        } else if !(fewest..=MAX_ADDED_GLIDERS).contains(&gliders) {
            invalid!(
                "a collision has from 2 to {MAX_ADDED_GLIDERS} gliders, or from 1 with a target"
            )
        } else if all && gliders > fewest {
            invalid!(
                "the collisions of {gliders} gliders cannot all be listed, since the last glider may come at any time; ask for a count of random ones"
            )
        } else if !(1..=MAX_WITHIN).contains(&within) {
            invalid!("the gliders must arrive within 1 to {MAX_WITHIN} generations")
        } else if targets.iter().map(Vec::len).sum::<usize>() > MAX_CELLS_OF_ALL_TARGETS {
            invalid!("the targets may have at most {MAX_CELLS_OF_ALL_TARGETS} live cells in all")
        } else {
            return Ok(());
        })
    }

    /// Describes the first of these settings that `other` contradicts, as the command names it.
    #[cfg(any(test, feature = "cli"))]
    pub(crate) fn difference_from(&self, other: &Self) -> Option<String> {
        Some(if self.gliders != other.gliders {
            format!("--gliders {}", self.gliders)
        } else if self.rule != other.rule {
            format!("--rule {}", self.rule)
        } else if self.all != other.all {
            if self.all { "--all" } else { "--count" }.to_owned()
        } else if self.seed != other.seed {
            format!("--seed {}", self.seed)
        } else if self.within != other.within {
            format!("--within {}", self.within)
        } else if self.targets != other.targets {
            if self.targets.is_empty() { "no target" } else { "other targets" }.to_owned()
        } else if self.wanted != other.wanted {
            self.wanted.first().map_or("no --find".to_owned(), |(code, _)| format!("--find {code}"))
        } else {
            return None;
        })
    }
}

/// Fails unless `cells`, whose bounds start at the origin, are within a target's limits.
fn check_target(cells: &[Point]) -> Result<()> {
    let is_near =
        |&(x, y): &Point| [x, y].iter().all(|it| (0..MAX_TARGET_SIDE.into()).contains(it));
    let fits = (1..=MAX_TARGET_CELLS).contains(&cells.len()) && cells.iter().all(is_near);
    if fits { Ok(()) } else { Err(target_limits_error()) }
}

fn target_limits_error() -> crate::Error {
    invalid!(
        "a target has two states, from 1 to {MAX_TARGET_CELLS} live cells, and sides of at most {MAX_TARGET_SIDE}"
    )
}
