//! What the window's population graph needs of `Populations`: joining runs, and finding and filling
//! the gaps that jumps leave.

use std::io::Write;
use std::path::Path;

use crate::Result;
use crate::platform::atomic_file::AtomicFile;
use crate::render::populations::{MAX_POINTS, Populations};

/// Two neighbouring points may be this fraction of the graph's width apart, and still be joined.
const MAX_JOINED_DIVISOR: u64 = 100;

impl Populations {
    /// Whether too much could have happened between two generations for a line to join them, in a
    /// graph that spans `span` generations.
    pub fn is_gap(from: u64, to: u64, span: u64) -> bool {
        to.saturating_sub(from) > (span / MAX_JOINED_DIVISOR).max(1)
    }

    /// Whether there is a gap anywhere from generation `first` to `last`.
    pub fn has_gap(&self, first: u64, last: u64, span: u64) -> bool {
        let counted = self.up_to(last).iter().map(|point| point.0);
        let mut pairs = [first].into_iter().chain(counted.clone()).zip(counted.chain([last]));
        pairs.any(|(from, to)| Self::is_gap(from, to, span))
    }

    /// Replaces the points with those of `start`, as far as they go.
    pub fn fill_in(&mut self, start: Self) {
        let replaced = start.0.last().map_or(0, |&(last, _)| self.up_to(last).len());
        self.0.splice(..replaced, start.0);
    }

    pub fn up_to(&self, generation: u64) -> &[(u64, u128)] {
        &self.0[..self.0.partition_point(|&(own, _)| own <= generation)]
    }

    /// The points of several runs in a row, thinned if there are many.
    pub fn joined<'a>(runs: impl Iterator<Item = &'a [(u64, u128)]> + Clone) -> Self {
        let spacing = runs.clone().map(<[_]>::len).sum::<usize>().div_ceil(MAX_POINTS).max(1);
        Self(runs.flat_map(|points| points.iter().copied().step_by(spacing)).collect())
    }

    pub fn nearest(&self, generation: f64) -> Option<(u64, u128)> {
        let distance = |point: &(u64, u128)| (point.0 as f64 - generation).abs();
        self.0.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    pub fn save_csv(&self, path: &Path) -> Result<()> {
        let mut file = AtomicFile::create(path)?;
        writeln!(file, "generation,population")?;
        self.0
            .iter()
            .try_for_each(|(generation, population)| writeln!(file, "{generation},{population}"))?;
        Ok(file.commit()?)
    }
}
