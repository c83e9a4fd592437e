//! Draws the icons of a rule's states at one size, for both the window and pictures to copy from.

use itertools::iproduct;

use super::palette::{Colour, Palette, mix};
use crate::rule::icons::{IconPixel, Icons};

/// Smaller cells are plain squares. Larger cells than `MAX_SIDE` have that size's icons, magnified.
const MIN_SIDE: f64 = 7.0;
const MAX_SIDE: f64 = 64.0;
/// The atlas has this many icons in a row, as `ICONS_PER_ROW` in `shaders/screen.wgsl` says too.
const ICONS_PER_ROW: usize = 16;
/// Each pixel is the mean of this many points across and down, which smooths slanted edges.
const SAMPLES: usize = 3;

/// One picture that has a square for each state, in reading order. A square's top row and left column
/// are empty, since the grid's lines go there.
pub struct IconAtlas {
    /// The side of a square, in pixels.
    pub side: usize,
    pub pixels: Vec<Colour>,
}

impl IconAtlas {
    /// The side of the icons to draw at this zoom, or `None` to draw plain cells. Icons would hide the
    /// colours of a theme with heat.
    pub fn side_for(palette: &Palette, pixels_per_cell: f64) -> Option<usize> {
        let has_icons = palette.icons.is_some() && palette.heat.is_none();
        (has_icons && pixels_per_cell >= MIN_SIDE)
            .then(|| pixels_per_cell.min(MAX_SIDE).round() as usize)
    }

    pub fn new(palette: &Palette, side: usize) -> Self {
        let rows = palette.states.div_ceil(ICONS_PER_ROW);
        let mut atlas =
            Self { side, pixels: vec![palette.dead; rows * ICONS_PER_ROW * side * side] };
        let live_states = (1..=u8::MAX).take(palette.states - 1);
        for (icons, state, y, x) in iproduct!(palette.icons, live_states, 1..side, 1..side) {
            let index = atlas.index_of(state, [x, y]);
            atlas.pixels[index] = icon_pixel(icons, palette, state, side - 1, [x - 1, y - 1]);
        }
        atlas
    }

    /// The width and the height, in pixels.
    pub fn size(&self) -> [usize; 2] {
        let width = ICONS_PER_ROW * self.side;
        [width, self.pixels.len() / width]
    }

    /// Where in `pixels` a pixel of the square of `state` is.
    pub fn index_of(&self, state: u8, [x, y]: [usize; 2]) -> usize {
        let (column, row) =
            (usize::from(state) % ICONS_PER_ROW, usize::from(state) / ICONS_PER_ROW);
        ((row * self.side + y) * ICONS_PER_ROW + column) * self.side + x
    }
}

fn icon_pixel(
    icons: &Icons,
    palette: &Palette,
    state: u8,
    side: usize,
    [x, y]: [usize; 2],
) -> Colour {
    let along = |pixel: usize, sample: usize| {
        ((pixel * SAMPLES + sample) as f32 + 0.5) / (side * SAMPLES) as f32
    };
    let mut sums = [0; 3];
    for (across, down) in iproduct!(0..SAMPLES, 0..SAMPLES) {
        let colour = match icons.pixel(state, side, [along(x, across), along(y, down)]) {
            IconPixel::Shade(shade) => mix(palette.dead, palette.of_state(state), shade),
            IconPixel::Colour(colour) => colour,
        };
        sums = [0, 1, 2].map(|part| sums[part] + usize::from(colour[part]));
    }
    sums.map(|sum| (sum / (SAMPLES * SAMPLES)) as u8)
}
