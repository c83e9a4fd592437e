//! Collides gliders, with each other or with a target, to find how to make an object.
//!
//! This is a [`Search`] whose soups are collisions, and which also counts each soup's whole outcome.
//! Every collision is *valid*: each glider can have come from far away without touching anything.

mod aiming;
mod glider;
mod results;
mod settings;
pub(crate) mod source;
mod target_file;
#[cfg(test)]
mod tests;

use std::sync::atomic::AtomicBool;

use crate::geometry::key::HASH_SEED;
use crate::objects::{self, Point};
use crate::pattern::Orientation;
use crate::platform::control::Control;
use crate::{Engine, Result, Search, Symmetry};
#[cfg(feature = "cli")]
pub(crate) use results::CollisionResults;
pub use results::{CollisionOutcome, FoundCollision};
pub use settings::CollisionSettings;
use source::CollisionSource;

/// A search of glider collisions, and what it has found so far. The findings depend only on the
/// settings and on how many collisions it has run, and not on the engine.
///
/// ```
/// use gpulife::{Collider, CollisionSettings, Engine, Pattern, Rule};
///
/// let mut settings = CollisionSettings::new(2, Rule::default());
/// settings.all = true;
/// settings.find(Pattern::builtin("pond").unwrap().cells())?;
/// let mut collider = Collider::new(settings, &Default::default())?;
/// collider.run(&Engine::cpu(), u64::MAX, &Default::default())?;
/// assert_eq!((collider.collisions(), collider.outcomes()[0].count), (71, 28));
/// assert_eq!(collider.found()[0].objects.to_string(), "pond");
/// # Ok::<(), gpulife::Error>(())
/// ```
pub struct Collider {
    pub(crate) search: Search,
}

impl Collider {
    /// Works out which gliders can hit each target. That takes about a millisecond for each small
    /// target, and fails if `stop` is set.
    pub fn new(settings: CollisionSettings, stop: &AtomicBool) -> Result<Self> {
        let search = Search::new("", Symmetry::default(), settings.rule, 0)?;
        Self::continuing(search, settings, stop.into())
    }

    /// A collider with the findings of `search`, which were made with the same `settings`.
    pub(crate) fn continuing(
        mut search: Search,
        settings: CollisionSettings,
        control: Control,
    ) -> Result<Self> {
        (search.first, search.soups.rule) = (0, settings.rule);
        search.soups.collisions = Some(CollisionSource::new(settings, control)?.into());
        Ok(Self { search })
    }

    /// Runs the next `count` collisions, as [`Search::run`] runs soups. If the settings ask for
    /// [`all`](CollisionSettings::all), it stops after the last one.
    pub fn run(&mut self, engine: &Engine, count: u64, stop: &AtomicBool) -> Result<()> {
        let left = self.total().map_or(count, |total| total.saturating_sub(self.collisions()));
        self.search.run(engine, count.min(left), stop)
    }

    /// How many collisions have been run.
    pub fn collisions(&self) -> u64 {
        self.search.soups()
    }

    /// How many distinct collisions there are, if the settings ask for all of them.
    pub fn total(&self) -> Option<u64> {
        source_of(&self.search).total()
    }
}

fn source_of(search: &Search) -> &CollisionSource {
    search.soups.collisions.as_ref().expect("a collider's soups are collisions")
}

/// A hash of `cells` that does not change when they are moved, turned or flipped. Checkpoints store
/// it.
pub(super) fn shape_hash(cells: &[Point]) -> u64 {
    let bounds = objects::bounds(cells);
    let hash_in = |orientation: Orientation| {
        let corner = orientation.of(bounds);
        let turned = cells.iter().map(|&cell| orientation.of_cell(cell));
        turned.fold(0, |hash, (x, y)| hash ^ HASH_SEED.key((x - corner.x, y - corner.y)))
    };
    Orientation::all().into_iter().map(hash_in).fold(u64::MAX, u64::min)
}
