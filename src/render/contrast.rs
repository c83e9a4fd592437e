//! Turns the density of a block of cells into a shade, from 0 for dead to 1 for alive.
//! `shaders/screen.wgsl` does the same for the window.
//!
//! Zoomed far out, the blocks of a soup all have nearly the same density, and would look like one
//! flat colour. So if many of the blocks in view have live cells, the shades are stretched over
//! just the range of densities that occurs there.

/// In a mostly empty view, any block with a live cell gets at least this shade, so that a lone
/// glider shows however far out the view is.
pub const MIN_SHADE_WHEN_SPARSE: f32 = 0.35;
/// The minimum shade falls to this as the view fills up with blocks that have live cells.
const MIN_SHADE_WHEN_CROWDED: f32 = 0.12;
/// In a crowded view, the shades cover this many standard deviations on each side of the mean
/// density.
const STANDARD_DEVIATIONS_SHADED: f32 = 1.3;

#[derive(Clone, Copy)]
pub struct Contrast {
    /// Densities from `darkest_density` to `brightest_density` are mapped to shades from `min_shade` to 1.
    darkest_density: f32,
    brightest_density: f32,
    min_shade: f32,
    /// How much `damped_heat` reduces the heat of faint blocks. It goes from 0 in a mostly idle view to 1
    /// in a view where nearly every block is changing.
    heat_damping: f32,
}

impl Contrast {
    /// Chooses the contrast for a view. `samples` are the density and the heat of blocks from all
    /// over the view. `full_density` is the density that gets the full colour if the view is mostly
    /// empty.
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
        let spread = STANDARD_DEVIATIONS_SHADED * (square - mean * mean).max(0.0).sqrt() as f32;
        let coverage = (sums[0] / f64::max(blocks, 1.0)) as f32;
        let (crowding, high) =
            (fraction_between(0.05, 0.3, coverage), (mean as f32 + spread).min(1.0));
        Self {
            darkest_density: crowding * (mean as f32 - spread).clamp(0.0, 0.995 * high),
            brightest_density: full_density + crowding * (high - full_density),
            min_shade: MIN_SHADE_WHEN_SPARSE
                + coverage.powi(4) * (MIN_SHADE_WHEN_CROWDED - MIN_SHADE_WHEN_SPARSE),
            heat_damping: crowding * fraction_between(0.35, 0.8, heat as f32),
        }
    }

    /// A block's shade, from 0 for dead to 1 for alive.
    pub fn shade_of_density(self, density: f32) -> f32 {
        let share = ((density - self.darkest_density)
            / (self.brightest_density - self.darkest_density))
            .clamp(0.0, 1.0);
        if density > 0.0 { (share * share.sqrt()).max(self.min_shade) } else { 0.0 }
    }

    /// The heat to draw for a block. If every block is changing, heat would light up the whole view
    /// evenly, so then only the denser blocks keep their heat.
    pub fn damped_heat(self, heat: f32, shade: f32) -> f32 {
        heat * (1.0 + self.heat_damping * (shade * shade.sqrt() - 1.0))
    }
}

/// The density at which a block of `side` × `side` cells gets the full colour, in a view that is
/// mostly empty. `mean_density` is the density of the whole pattern.
pub fn density_for_full_colour(mean_density: f64, side: u64) -> f32 {
    let four_more_cells = 4.0 / (side as f64).powi(2);
    (1.5 * mean_density + four_more_cells).min(0.7) as f32
}

fn fraction_between(from: f32, to: f32, value: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}
