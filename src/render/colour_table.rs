//! The table of at most 256 colours that a GIF or an indexed PNG file needs.

use std::sync::atomic::{AtomicU32, Ordering};

use itertools::{Itertools, iproduct};

use super::palette::{Colour, mix};
use super::raster::{PackedColour, Rasteriser, pack, unpack};
use crate::rule::icons::Icons;

const MAX_COLOURS: usize = 256;
const MAX_LABEL_COLOURS: usize = 16;
const MAX_ICON_COLOURS: usize = 64;
/// Under a theme with heat, the table has this many shades and heats for a block, and then for a
/// single cell. Fewer shades make a GIF of a soup far smaller.
const LEVELS_WITH_HEAT: [(usize, usize); 2] = [(7, 12), (4, 16)];
const CACHE_INDEX_BITS: u32 = 17;

pub struct ColourTable {
    /// The first is the colour of dead cells.
    pub colours: Vec<Colour>,
    /// Colours that were looked up lately. Each entry is a colour, above the byte of its index.
    cache: Vec<AtomicU32>,
}

impl ColourTable {
    /// A table with each of the plain colours that `rasteriser` draws in, and then as many of the
    /// shades between them as there is room for.
    pub fn new(rasteriser: &Rasteriser) -> Self {
        let palette = &rasteriser.palette;
        let states = Vec::from_iter((0..palette.states).map(|state| palette.of_state(state as u8)));
        let labels = rasteriser.labels.iter().map(|label| label.colour_against(palette));
        let mut colours = states.clone();
        colours.extend([palette.grid, palette.bold_grid(), palette.border, palette.outside]);
        colours.extend(labels.unique().take(MAX_LABEL_COLOURS));
        colours.extend(
            palette.icons.into_iter().flat_map(Icons::own_colours).unique().take(MAX_ICON_COLOURS),
        );
        let shares = |count: usize| (0..count).map(move |level| level as f32 / (count - 1) as f32);
        if rasteriser.shows_heat() {
            for ((shades, heats), is_cell) in LEVELS_WITH_HEAT.into_iter().zip([false, true]) {
                // A block's colour changes fastest at low heat, so its levels are closer there.
                let power = if is_cell { 1 } else { 2 };
                let levels = iproduct!(shares(shades), shares(heats));
                colours.extend(
                    levels.map(|(shade, heat)| palette.colour(shade, heat.powi(power), is_cell)),
                );
            }
        } else {
            let shades = 2 + MAX_COLOURS.saturating_sub(colours.len()) / (states.len() - 1);
            let levels = iproduct!(&states[1..], shares(shades));
            colours.extend(levels.map(|(&state, shade)| mix(palette.dead, state, shade)));
        }
        let cache = (0..1 << CACHE_INDEX_BITS).map(|_| (pack(palette.dead) << 8).into()).collect();
        Self { colours: colours.into_iter().unique().take(MAX_COLOURS).collect(), cache }
    }

    /// For each pixel, the index of the nearest colour in the table.
    pub fn indices(&self, pixels: &[PackedColour]) -> Vec<u8> {
        let index = |&colour: &PackedColour| {
            let slot =
                &self.cache[(colour.wrapping_mul(0x9e37_79b1) >> (32 - CACHE_INDEX_BITS)) as usize];
            let mut entry = slot.load(Ordering::Relaxed);
            if entry >> 8 != colour {
                entry = colour << 8 | self.nearest(unpack(colour));
                slot.store(entry, Ordering::Relaxed);
            }
            entry as u8
        };
        pixels.iter().map(index).collect()
    }

    fn nearest(&self, colour: Colour) -> u32 {
        let distance = |other: &Colour| -> u32 {
            (0..3).map(|part| u32::from(colour[part].abs_diff(other[part])).pow(2)).sum()
        };
        self.colours.iter().map(distance).position_min().unwrap_or(0) as u32
    }
}
