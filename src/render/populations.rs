//! The population through a run, for the window's graph and for plots.

use std::io::Write;
use std::path::Path;

use super::plot;
use crate::Result;
use crate::platform::atomic_file::AtomicFile;

pub const MAX_POINTS: usize = 2000;
/// Two neighbouring points may be this fraction of the graph's width apart, and still be joined.
const MAX_JOINED_DIVISOR: u64 = 100;

/// Pairs of a generation and its population, in order of generation.
#[derive(Clone, Default)]
pub struct Populations(pub Vec<(u64, u128)>);

impl Populations {
    /// Adds a point, unless there is already a point at this generation or a later one.
    pub fn add(&mut self, generation: u64, population: u128) {
        if self.0.last().is_some_and(|&(last, _)| last >= generation) {
            return;
        }
        if self.0.len() >= MAX_POINTS {
            // Thin the points evenly, so that the graph still covers the whole run. The spacing is
            // a power of two, so that it lines up with the last thinning. Other spacings would
            // leave ever wider gaps.
            let span = generation - self.0[0].0;
            let spacing = (span / (MAX_POINTS as u64 / 2) + 1).next_power_of_two();
            self.0.dedup_by_key(|(earlier, _)| *earlier / spacing);
        }
        self.0.push((generation, population));
    }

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

    /// Whether `path` names a plot, and not a table.
    pub fn is_plot(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"))
    }

    /// Writes an SVG plot to a draft of the file at `path`, for the caller to commit.
    pub fn draft_plot(&self, path: &Path, is_log_scale: bool) -> Result<AtomicFile> {
        let mut file = AtomicFile::create(path)?;
        plot::write_svg(self, is_log_scale, &mut file).map(|()| file)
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
