//! How the density of a block of cells becomes a shade. `shaders/screen.wgsl` does the same.
//!
//! From afar, the blocks of a soup all have nearly the same density, and all are changing. So where
//! most blocks in view have cells, the shades are spread over just the densities that are there.

/// The shade of a lone block with one live cell, however large the block: a glider must show.
pub const MIN_SHADE_WHEN_SPARSE: f32 = 0.35;
/// The faintest shade where every block has cells.
const MIN_SHADE_WHEN_CROWDED: f32 = 0.12;
/// The shades reach this many standard deviations to each side of the mean density.
const DEVIATIONS: f32 = 1.3;

#[derive(Clone, Copy)]
pub struct Contrast {
    /// The densities that get no colour and the full colour.
    low: f32,
    high: f32,
    min_shade: f32,
    /// From 0 to 1, as the blocks in view go from mostly cold to nearly all hot.
    heat_damping: f32,
}

impl Contrast {
    /// `samples` are the density and the heat of blocks from all over the view. `full_density` is for a
    /// view that is mostly empty.
    pub fn of(samples: impl Iterator<Item = (f32, f32)>, full_density: f32) -> Self {
        let (mut blocks, mut sums) = (0.0, [0.0f64; 4]);
        for (density, heat) in samples {
            blocks += 1.0;
            if density > 0.0 {
                let terms = [1.0, density, density * density, heat];
                sums = [0, 1, 2, 3].map(|index| sums[index] + f64::from(terms[index]));
            }
        }
        let [_, mean, square, heat] = sums.map(|sum| sum / sums[0].max(1.0));
        let spread = DEVIATIONS * (square - mean * mean).max(0.0).sqrt() as f32;
        let coverage = (sums[0] / f64::max(blocks, 1.0)) as f32;
        let (crowding, high) = (ramp(0.05, 0.3, coverage), (mean as f32 + spread).min(1.0));
        Self {
            low: crowding * (mean as f32 - spread).clamp(0.0, 0.995 * high),
            high: full_density + crowding * (high - full_density),
            min_shade: MIN_SHADE_WHEN_SPARSE
                + coverage.powi(4) * (MIN_SHADE_WHEN_CROWDED - MIN_SHADE_WHEN_SPARSE),
            heat_damping: crowding * ramp(0.35, 0.8, heat as f32),
        }
    }

    /// A block's shade, from 0 for dead to 1 for alive.
    pub fn shade(self, density: f32) -> f32 {
        let share = ((density - self.low) / (self.high - self.low)).clamp(0.0, 1.0);
        if density > 0.0 { (share * share.sqrt()).max(self.min_shade) } else { 0.0 }
    }

    /// Where everything is hot, heat tells nothing, so only the denser blocks keep theirs.
    pub fn heat(self, heat: f32, shade: f32) -> f32 {
        heat * (1.0 + self.heat_damping * (shade * shade.sqrt() - 1.0))
    }
}

/// The density at which a block of `side` cells a side gets the full colour, in a view that is mostly
/// empty. `mean_density` is that of the whole pattern.
pub fn full_density(mean_density: f64, side: u32) -> f32 {
    let four_more_cells = 4.0 / f64::from(side).powi(2);
    (1.5 * mean_density + four_more_cells).min(0.7) as f32
}

fn ramp(from: f32, to: f32, value: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}
