//! The population through a run, for the window's graph and for plots.

pub const MAX_POINTS: usize = 2000;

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
}
