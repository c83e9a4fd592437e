//! Turns the counts of a frame's blocks into pixels. Each pixel is an index into a table of 256
//! colours, as GIF and indexed PNG files need.
//!
//! The meaning of an index depends on the rule and the theme. With two states, it is the block's
//! shade from 0 to 255, or under a theme with heat, 16 × shade + heat with each from 0 to 15. With
//! more states, each state has a range of indices for its shades, which is a single index when a
//! block is one cell. A few indices that cells never use are kept for the grid and the labels.

use super::contrast::Contrast;
use super::frame::Frame;
use super::labels::Canvas;
use super::palette::{BOLD_LINE_SPACING, Colour, Palette, mix};
use super::script::Label;
use super::{PictureStyle, hexagons};
use crate::Rule;

/// Cells of at least this size have a gap between them even with no grid, so that they can be
/// counted.
const MIN_CELL_PIXELS_FOR_GAP: usize = 6;
const MIN_CELL_PIXELS_FOR_GRID: usize = 3;
/// The colour indices of the grid's thin and bold lines. With two states these would be very faint
/// shades, which no live block gets.
const GRID_INDICES_TWO_STATES: [u8; 2] = [16, 17];
const GRID_INDICES_MULTI_STATE: [u8; 2] = [254, 255];
/// The labels' colours have `MAX_LABEL_COLOURS` indices from here on, which cells do not use
/// either.
const FIRST_LABEL_INDEX_TWO_STATES: u8 = 18;
const FIRST_LABEL_INDEX_MULTI_STATE: u8 = 250;
const MAX_LABEL_COLOURS: usize = 4;

/// The colours, grid and labels for drawing the frames of one picture or film.
pub struct Rasteriser {
    palette: Palette,
    is_one_cell_per_block: bool,
    pub has_hexagons: bool,
    /// The colour indices of the grid's thin and bold lines, if there is a grid.
    grid_colour_indices: Option<[u8; 2]>,
    labels: Vec<Label>,
    /// The distinct colours of the labels. A label whose colour did not fit in this list uses the
    /// first.
    label_colours: Vec<Colour>,
}

impl Rasteriser {
    pub fn new(frame: Frame, style: &PictureStyle, rule: Rule) -> Self {
        let (palette, labels) = (style.palette(rule), style.script.labels.clone());
        let is_one_cell_per_block = frame.cells_per_pixel == 1;
        let grid_colour_indices = match palette.states {
            _ if !style.has_grid || (frame.pixels_per_cell as usize) < MIN_CELL_PIXELS_FOR_GRID => {
                None
            }
            2 => Some(GRID_INDICES_TWO_STATES),
            states => Some(GRID_INDICES_MULTI_STATE).filter(|free| states <= free[0].into()),
        };
        let mut label_colours = Vec::new();
        for colour in labels.iter().map(|label| label.colour_against(&palette)) {
            let has_room = label_colours.len() < MAX_LABEL_COLOURS
                && palette.states <= FIRST_LABEL_INDEX_MULTI_STATE.into();
            label_colours.extend((has_room && !label_colours.contains(&colour)).then_some(colour));
        }
        let has_hexagons = rule.is_hexagonal()
            && f64::from(frame.pixels_per_cell) >= hexagons::MIN_PIXELS_PER_CELL;
        Self {
            palette,
            is_one_cell_per_block,
            has_hexagons,
            grid_colour_indices,
            labels,
            label_colours,
        }
    }

    /// Writes the labels of `generation` on the `pixels` of `frame`.
    pub fn add_labels(&self, pixels: &mut [u8], frame: Frame, generation: u64) {
        let zoom = f64::from(frame.pixels_per_cell) / frame.cells_per_pixel as f64;
        let mut canvas = Canvas { pixels, width: self.size(frame).0 as usize };
        for label in &self.labels {
            let Some(height) = label.visible_height_at(zoom, generation) else { continue };
            let label_colour = self
                .label_colours
                .iter()
                .position(|&label_colour| label_colour == label.colour_against(&self.palette));
            let label_colour = label_colour.map_or(self.first_label_index(), |label_colour| {
                self.first_label_index() + label_colour as u8
            });
            canvas.draw_text(&label.text, self.pixel_of(frame, label.point), height, label_colour);
        }
    }

    fn first_label_index(&self) -> u8 {
        if self.palette.states > 2 {
            FIRST_LABEL_INDEX_MULTI_STATE
        } else {
            FIRST_LABEL_INDEX_TWO_STATES
        }
    }

    /// The picture's width and height.
    pub fn size(&self, frame: Frame) -> (u32, u32) {
        if !self.has_hexagons {
            return frame.size_in_pixels();
        }
        let [width, top] = self.pixel_of(frame, [frame.area.right() as f64, frame.area.y as f64]);
        let [_, bottom] = self.pixel_of(frame, [0.0, frame.area.bottom() as f64]);
        // The margin above the first row is repeated below the last.
        (width as u32, (top + bottom) as u32)
    }

    /// Where a point of the board is in the picture. The middle of cell (0, 0) is (0.5, 0.5).
    pub fn pixel_of(&self, frame: Frame, [x, y]: [f64; 2]) -> [f64; 2] {
        let point = [x - frame.area.x as f64, y - frame.area.y as f64];
        let [across, down] =
            if self.has_hexagons { hexagons::screen_position_of(point) } else { point };
        let (left, top) = self.corner_offset(frame);
        let scale = f64::from(frame.pixels_per_cell) / frame.cells_per_pixel as f64;
        [(across + left) * scale, (down + top) * scale]
    }

    /// How far the top-left corner of the frame's area is from the picture's corner, in widths of a
    /// cell. It is zero for squares, but hexagons reach to the left of that corner and above it.
    fn corner_offset(&self, frame: Frame) -> (f64, f64) {
        if self.has_hexagons { (frame.area.height as f64 / 2.0, 0.15) } else { (0.0, 0.0) }
    }

    pub fn without_bold_lines(self) -> Self {
        Self { grid_colour_indices: self.grid_colour_indices.map(|[thin, _]| [thin; 2]), ..self }
    }

    pub fn shows_heat(&self) -> bool {
        self.palette.heat.is_some()
    }

    /// Under a rule of more than two states, how many colour indices each state other than 0 has.
    fn shades_per_state(&self) -> u8 {
        if self.is_one_cell_per_block { 1 } else { (249 / (self.palette.states - 1)).max(1) as u8 }
    }

    /// The colour table, as red, green and blue bytes for each index in turn.
    pub fn colour_table(&self) -> Vec<u8> {
        let Self { palette, is_one_cell_per_block, .. } = self;
        let colour = |colour_index: u8| match self.grid_colour_indices {
            Some([thin, _]) if colour_index == thin => palette.grid,
            Some([_, bold]) if colour_index == bold => palette.bold_grid(),
            _ if let Some(&label_colour) = self
                .label_colours
                .get(usize::from(colour_index.wrapping_sub(self.first_label_index()))) =>
            {
                label_colour
            }
            _ if palette.states > 2 && colour_index > 0 => {
                let (shades, step) = (self.shades_per_state(), colour_index - 1);
                let shade = f32::from(step % shades + 1) / f32::from(shades);
                mix(palette.dead, palette.of_state(step / shades + 1), shade)
            }
            _ if self.shows_heat() => {
                let [shade, heat] =
                    [colour_index / 16, colour_index % 16].map(|level| f32::from(level) / 15.0);
                palette.colour(shade, heat, *is_one_cell_per_block)
            }
            _ => palette.colour(f32::from(colour_index) / 255.0, 0.0, *is_one_cell_per_block),
        };
        (0..=u8::MAX).flat_map(colour).collect()
    }

    /// The colour index of each pixel of `frame`, row by row. `heat` has each block's heat, or is
    /// empty.
    pub fn colour_indices(
        &self,
        frame: Frame,
        counts: &[u32],
        heat: &[f32],
        contrast: Contrast,
    ) -> Vec<u8> {
        let cells = (frame.cells_per_pixel as f32).powi(2);
        let level = |share: f32, highest: f32| (share * highest + 0.5) as u8;
        let colour_index = |(index, (&count, state)): (usize, (&u32, u8))| {
            let shade = || contrast.shade_of_density(count as f32 / cells);
            if self.palette.states > 2 && count > 0 {
                let (shades, state) = (
                    self.shades_per_state(),
                    usize::from(state).min(self.palette.states - 1) as u8,
                );
                (state - 1) * shades + level(shade().sqrt(), shades.into()).max(1)
            } else if self.shows_heat() {
                let heat = heat.get(index).map_or(0.0, |&heat| contrast.damped_heat(heat, shade()));
                16 * level(shade(), 15.0) + level(heat, 15.0)
            } else {
                level(shade(), 255.0)
            }
        };
        let blocks = counts
            .iter()
            .zip(frame.commonest_states(counts))
            .enumerate()
            .map(colour_index)
            .collect();
        if self.has_hexagons {
            self.as_hexagons(frame, blocks)
        } else {
            self.as_enlarged_squares(frame, blocks)
        }
    }

    fn as_hexagons(&self, frame: Frame, cells: Vec<u8>) -> Vec<u8> {
        let ((width, height), (left, top)) = (self.size(frame), self.corner_offset(frame));
        let scale = f64::from(frame.pixels_per_cell);
        let gap = (frame.pixels_per_cell as usize >= MIN_CELL_PIXELS_FOR_GAP).then_some(0);
        let line = self.grid_colour_indices.map(|[thin, _]| thin).or(gap);
        let pixel = |index: u32| {
            let [across, down] =
                [index % width, index / width].map(|at| (f64::from(at) + 0.5) / scale);
            let ((x, y), from_edge) =
                hexagons::cell_at(hexagons::point_at([across - left, down - top]));
            let cell = frame.block_index_of((frame.area.x + x, frame.area.y + y));
            cell.map_or(0, |cell| line.filter(|_| from_edge * scale < 0.5).unwrap_or(cells[cell]))
        };
        (0..width * height).map(pixel).collect()
    }

    /// Draws each block as a square of `pixels_per_cell`, with any grid line or gap on its right
    /// and bottom.
    fn as_enlarged_squares(&self, frame: Frame, blocks: Vec<u8>) -> Vec<u8> {
        let (scale, columns) = (frame.pixels_per_cell as usize, frame.blocks_across_and_down()[0]);
        if scale == 1 {
            return blocks;
        }
        // The colour index of any line or gap after a row or column. A bold line has the highest
        // index, so `max` draws it on top where two lines cross.
        let line_after = |cell: i64| match self.grid_colour_indices {
            Some(lines) => Some(lines[usize::from((cell + 1) % BOLD_LINE_SPACING == 0)]),
            None => (scale >= MIN_CELL_PIXELS_FOR_GAP).then_some(0),
        };
        let mut pixels = Vec::with_capacity(blocks.len() * scale * scale);
        for (y, row) in (frame.area.y..).zip(blocks.chunks(columns)) {
            for below in (1..=scale).map(|down| line_after(y).filter(|_| down == scale)) {
                for (x, &block) in (frame.area.x..).zip(row) {
                    pixels.extend(std::iter::repeat_n(below.unwrap_or(block), scale - 1));
                    pixels.push(below.max(line_after(x)).unwrap_or(block));
                }
            }
        }
        pixels
    }
}
