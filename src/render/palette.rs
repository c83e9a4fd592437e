//! Colours, and how the density of a block of cells becomes a shade.

/// In sRGB.
pub type Colour = [u8; 3];

#[derive(Clone, Copy, PartialEq)]
pub struct Palette {
    pub alive: Colour,
    pub dead: Colour,
    pub grid: Colour,
    pub border: Colour,
    /// Beyond the border.
    pub outside: Colour,
}

pub const DARK: Palette = Palette {
    alive: [0, 255, 0],
    dead: [0, 0, 0],
    grid: [28, 34, 30],
    border: [96, 128, 108],
    outside: [18, 20, 22],
};

#[cfg(feature = "app")]
pub const LIGHT: Palette = Palette {
    alive: [0, 0, 0],
    dead: [255, 255, 255],
    grid: [208, 208, 208],
    border: [110, 110, 110],
    outside: [228, 229, 232],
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
    /// 256 colours from `dead` to `alive`, end to end.
    pub fn ramp(&self) -> Vec<u8> {
        let mix = |level: i32, dead: u8, alive: u8| {
            (i32::from(dead) + (i32::from(alive) - i32::from(dead)) * level / 255) as u8
        };
        (0..=255)
            .flat_map(|level| [0, 1, 2].map(|i| mix(level, self.dead[i], self.alive[i])))
            .collect()
    }
}
