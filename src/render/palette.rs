//! Colours, and how the density of a block of cells becomes a shade.

use crate::Rule;
pub use crate::rule::colours::Colour;

#[derive(Clone, Copy, PartialEq)]
pub struct Palette {
    pub alive: Colour,
    pub dead: Colour,
    pub grid: Colour,
    pub border: Colour,
    /// Beyond the border.
    pub outside: Colour,
    /// Single cells get the colours of this rule, if it has more than two states.
    pub states_of: Option<Rule>,
}

pub const DARK: Palette = Palette {
    alive: [0, 255, 0],
    dead: [0, 0, 0],
    grid: [28, 34, 30],
    border: [96, 128, 108],
    outside: [18, 20, 22],
    states_of: None,
};

#[cfg(feature = "app")]
pub const LIGHT: Palette = Palette {
    alive: [0, 0, 0],
    dead: [255, 255, 255],
    grid: [208, 208, 208],
    border: [110, 110, 110],
    outside: [228, 229, 232],
    states_of: None,
};

/// The shade of a block with one live cell, however large the block: a lone glider must show.
pub const FAINTEST: f32 = 0.35;

/// The density at which a block of `side` cells a side gets the full colour.
///
/// It follows the pattern's mean density, or else a soup would be one flat shade from afar.
pub fn full_density(mean_density: f64, side: u32) -> f32 {
    let four_more_cells = 4.0 / f64::from(side).powi(2);
    (1.5 * mean_density + four_more_cells).min(0.7) as f32
}

/// From 0 for `dead` to 1 for `alive`. `shaders/screen.wgsl` does the same.
pub fn shade(density: f32, full_density: f32) -> f32 {
    if density > 0.0 { (density / full_density).powf(1.5).clamp(FAINTEST, 1.0) } else { 0.0 }
}

impl Palette {
    /// A rule's colours go with its own background. From afar, all its cells have state 1's.
    pub fn under(self, rule: Rule) -> Self {
        let [dead, alive, _, ..] = rule.colours()[..] else { return self };
        let grid = dead.map(|part| if part < 128 { part + 30 } else { part - 40 });
        Self { dead, alive, grid, states_of: Some(rule), ..self }
    }

    /// 256 colours end to end, for blocks of `side` cells a side: the states', or else shades from
    /// `dead` to `alive`.
    pub fn indexed(&self, side: u32) -> Vec<u8> {
        if let Some(rule) = self.states_of.filter(|_| side == 1) {
            return rule
                .colours()
                .into_iter()
                .flatten()
                .chain(std::iter::repeat(0))
                .take(3 * 256)
                .collect();
        }
        let mix = |level: i32, dead: u8, alive: u8| {
            (i32::from(dead) + (i32::from(alive) - i32::from(dead)) * level / 255) as u8
        };
        (0..=255)
            .flat_map(|level| [0, 1, 2].map(|i| mix(level, self.dead[i], self.alive[i])))
            .collect()
    }
}
