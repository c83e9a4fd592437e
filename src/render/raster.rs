//! Turns the counts of blocks of cells into pixels, on the CPU. It is the twin of
//! `shaders/screen.wgsl`, and draws every picture, film and thumbnail.
//!
//! Each block first gets a colour. Each pixel then gets the mean colour of the blocks that it
//! covers, so that a camera can move by less than a pixel. The grid, the board's border and the
//! labels go on top.

use std::ops::Range;

use rayon::prelude::*;

use super::contrast::Contrast;
use super::frame::Frame;
use super::icon_atlas::IconAtlas;
use super::labels::Canvas;
use super::palette::{BOLD_LINE_SPACING, BORDER_WIDTH, Border, Colour, Palette};
use super::script::Label;
use super::view::Camera;
use super::{PictureStyle, hexagons};
use crate::geometry::Blocks;
use crate::platform::threads;
use crate::{Edge, Rect, Rule};

/// Cells of at least this size have a gap between them even with no grid, so that they can be
/// counted.
const MIN_CELL_PIXELS_FOR_GAP: f64 = 6.0;
const MIN_CELL_PIXELS_FOR_GRID: f64 = 3.0;
/// A block's shade and its heat are each rounded to one of this many levels.
const LEVELS: usize = 256;
const LIVE_BLOCK_BOOST: u32 = 3;
const ROWS_PER_TASK: usize = 32;
const MIN_BLOCKS_PER_TASK: usize = 1 << 14;

/// A colour in one word, with red in the lowest byte, and then green and blue.
pub type PackedColour = u32;

pub fn pack([red, green, blue]: Colour) -> PackedColour {
    u32::from_le_bytes([red, green, blue, 0])
}

pub fn unpack(colour: PackedColour) -> Colour {
    let [rgb @ .., _] = colour.to_le_bytes();
    rgb
}

/// The blocks to draw, at one generation.
#[derive(Clone, Copy)]
pub struct CountedBlocks<'a> {
    pub frame: Frame,
    /// The result of `Frame::count_cells`.
    pub counts: &'a [u32],
    /// Each block's heat. It is empty for a still picture.
    pub heat: &'a [f32],
    pub contrast: Contrast,
    pub generation: u64,
}

/// Everything that stays the same in all the frames of one picture or film.
pub struct Rasteriser {
    pub palette: Palette,
    /// The colour for each level of heat and of shade: first for a block, and then for a single cell.
    colours_by_level: [Vec<PackedColour>; 2],
    has_grid: bool,
    /// Whether a zoomed-out pixel takes the colour of just one block. A GIF is then a third smaller.
    pub has_crisp_blocks: bool,
    pub labels: Vec<Label>,
    /// How many times larger the picture is than the viewer that its labels were made for.
    pub label_scale: f64,
    /// The board's cells and its edge, or `None` to draw no border and no bold grid lines.
    pub board: Option<(Rect, Edge)>,
}

impl Rasteriser {
    /// Only a film has heat, so `is_film` saves a still picture from working out its colours.
    pub fn new(style: &PictureStyle, rule: Rule, is_film: bool) -> Self {
        let palette = style.palette(rule);
        let heats = if is_film && palette.heat.is_some() { LEVELS } else { 1 };
        let colours_by_level = [false, true].map(|is_single_cell| {
            let share = |level: usize| level as f32 / (LEVELS - 1) as f32;
            let colour =
                |at| palette.colour(share(at % LEVELS), share(at / LEVELS), is_single_cell);
            (0..heats * LEVELS).map(colour).map(pack).collect()
        });
        Self {
            palette,
            colours_by_level,
            has_grid: style.has_grid,
            has_crisp_blocks: false,
            labels: style.script.labels.clone(),
            label_scale: 1.0,
            board: None,
        }
    }

    pub fn shows_heat(&self) -> bool {
        self.colours_by_level[0].len() > LEVELS
    }

    /// Draws some `rows` of the pixels that `camera` sees. Cells that are not in `blocks` look dead.
    pub fn draw(
        &self,
        camera: &Camera,
        blocks: CountedBlocks,
        rows: Range<u32>,
    ) -> Vec<PackedColour> {
        let width = camera.viewport[0] as usize;
        let (colours, frame) = (self.block_colours(blocks), blocks.frame);
        let icon_side = IconAtlas::side_for(&self.palette, camera.pixels_per_cell());
        let atlas = icon_side.map(|side| IconAtlas::new(&self.palette, side));
        let mut pixels = vec![0; width * rows.len()];
        pixels.par_chunks_mut(width * ROWS_PER_TASK).enumerate().for_each(|(task, pixels)| {
            threads::allow_frames();
            let top = rows.start as usize + task * ROWS_PER_TASK;
            let mut band = Band { camera, frame, pixels, width, top };
            if camera.shows_hexagons() {
                self.draw_hexagons(&mut band, &colours);
            } else {
                match &atlas {
                    Some(atlas) => draw_icons(&mut band, blocks.counts, atlas),
                    None => self.draw_squares(&mut band, &colours),
                }
                self.draw_lines(&mut band);
                self.draw_surroundings(&mut band);
            }
        });
        self.draw_labels(
            Canvas { pixels: &mut pixels, width },
            camera,
            rows.start,
            blocks.generation,
        );
        pixels
    }

    fn block_colours(&self, blocks: CountedBlocks) -> Vec<PackedColour> {
        let CountedBlocks { frame, counts, heat, contrast, .. } = blocks;
        let density_of_one = Blocks::full_count(frame.cells_per_pixel).recip();
        let shade = |count: u32| contrast.shade_of_density(count as f32 * density_of_one);
        let live = frame.live_counts(counts);
        if self.palette.states > 2 {
            let colour = |(&count, state)| {
                let colour = pack(self.palette.of_state(state));
                blend(pack(self.palette.dead), colour, weight(shade(count).sqrt().into()))
            };
            return live.iter().zip(frame.commonest_states(counts)).map(colour).collect();
        }
        let colours = &self.colours_by_level[usize::from(frame.cells_per_pixel == 1)];
        let level = |share: f32| usize::from((share * (LEVELS - 1) as f32 + 0.5) as u8);
        let colour = |(index, &count): (usize, &u32)| {
            let shade = shade(count);
            let heat = heat.get(index).map_or(0, |&heat| level(contrast.damped_heat(heat, shade)));
            colours[heat * LEVELS + level(shade)]
        };
        live.par_iter().with_min_len(MIN_BLOCKS_PER_TASK).enumerate().map(colour).collect()
    }

    /// Scales each row of blocks to the picture's width, and then mixes the rows that each row of
    /// pixels covers. Under a hexagonal rule, each row lies half a block to the left of the one above.
    fn draw_squares(&self, band: &mut Band, colours: &[PackedColour]) {
        let (dead, columns) = (pack(self.palette.dead), band.frame.blocks_across_and_down()[0]);
        let (camera, width, [left, top]) = (band.camera, band.width, band.corner());
        let block_width = camera.pixels_per_cell() * band.frame.cells_per_pixel as f64;
        let [slant, block_height] = camera.screen_position_of([0.0, block_width]);
        let is_far_out = band.frame.cells_per_pixel > 1;
        let coverage = |offset: f64, size: f64| match coverage(offset, size) {
            // The rows of hexagons are less than a pixel high, so some would be lost.
            (block, next) if is_far_out && self.has_crisp_blocks && !camera.is_hexagonal => {
                (block + i64::from(next > 128), 0)
            }
            both => both,
        };
        // Zoomed out, a live block outweighs an empty one, so that a lone block does not fade.
        let boost = if is_far_out { LIVE_BLOCK_BOOST } else { 1 };
        let mix = |first: PackedColour, second: PackedColour, weight: u32| {
            let weight = if first == dead { (boost * weight).min(256) } else { weight };
            let weight =
                if second == dead { 256 - (boost * (256 - weight)).min(256) } else { weight };
            blend(first, second, weight)
        };
        let coverage_of_row = |row: i64| {
            let left = left + slant * (row as f64 + 0.5);
            Vec::from_iter((0..width).map(|x| coverage(x as f64 - left, block_width)))
        };
        let upright = coverage_of_row(0);
        let scale_row = |row: i64| {
            let blocks = usize::try_from(row).ok().and_then(|row| colours.chunks(columns).nth(row));
            let blocks = blocks.unwrap_or_default();
            let colour = |column: i64| blocks.get(column as usize).copied().unwrap_or(dead);
            let slanted = camera.is_hexagonal.then(|| coverage_of_row(row));
            let pixels = slanted.as_ref().unwrap_or(&upright).iter();
            (row, Vec::from_iter(pixels.map(|&(x, next)| mix(colour(x), colour(x + 1), next))))
        };
        // The last two rows that were scaled, with their numbers.
        let mut scaled = [(i64::MIN, Vec::new()), (i64::MIN, Vec::new())];
        for (y, pixels) in band.rows() {
            let (row, next) = coverage(y - top, block_height);
            if scaled[1].0 == row {
                scaled.swap(0, 1);
            } else if scaled[0].0 != row {
                scaled[0] = scale_row(row);
            }
            pixels.copy_from_slice(&scaled[0].1);
            if next > 0 {
                scaled[1] = scale_row(row + 1);
                for (pixel, &below) in pixels.iter_mut().zip(&scaled[1].1) {
                    *pixel = mix(*pixel, below, next);
                }
            }
        }
    }

    fn draw_hexagons(&self, band: &mut Band, colours: &[PackedColour]) {
        let (frame, [left, top], zoom) = (band.frame, band.corner(), band.camera.pixels_per_cell());
        let ([line, _], strength) = self.line_style(zoom);
        for (y, pixels) in band.rows() {
            for (x, pixel) in pixels.iter_mut().enumerate() {
                let place = [x as f64 - left, y - top].map(|pixels| (pixels + 0.5) / zoom);
                let ((column, row), from_edge) = hexagons::cell_at(hexagons::point_at(place));
                let cell = (frame.area.x + column, frame.area.y + row);
                let is_beyond = |(board, _): (Rect, _)| !board.contains(Rect::of_cell(cell));
                *pixel = match frame.block_index_of(cell) {
                    _ if self.board.is_some_and(is_beyond) => pack(self.palette.outside),
                    Some(at) => {
                        blend(colours[at], line, weight(strength * (1.0 - from_edge * zoom)))
                    }
                    None => pack(self.palette.dead),
                };
            }
        }
    }

    /// The colours of the thin and the bold lines between cells, and their strength from 0 to 1.
    /// They fade in as a camera zooms in.
    fn line_style(&self, zoom: f64) -> ([PackedColour; 2], f64) {
        let Palette { dead, grid, .. } = self.palette;
        let (colours, min_zoom) = match (self.has_grid, self.board.is_some()) {
            (true, true) => ([grid, self.palette.bold_grid()], MIN_CELL_PIXELS_FOR_GRID),
            (true, false) => ([grid; 2], MIN_CELL_PIXELS_FOR_GRID),
            (false, _) => ([dead; 2], MIN_CELL_PIXELS_FOR_GAP),
        };
        (colours.map(pack), (zoom + 1.0 - min_zoom).clamp(0.0, 1.0))
    }

    /// Draws a line one pixel wide along the left and the top of each cell.
    fn draw_lines(&self, band: &mut Band) {
        let (zoom, area, corner) = (band.camera.pixels_per_cell(), band.frame.area, band.corner());
        let (colours, strength) = self.line_style(zoom);
        if strength == 0.0 || band.camera.is_hexagonal {
            return;
        }
        // How much of the pixel that starts at `at` a line covers, and whether that line is bold.
        let line_in = |at: f64, axis: usize| {
            let nearest = ((at - corner[axis]) / zoom).round();
            let cover = 1.0 - (corner[axis] + nearest * zoom - at).abs();
            let cell = [area.x, area.y][axis].saturating_add(nearest as i64);
            (weight(strength * cover), cell % BOLD_LINE_SPACING == 0)
        };
        let columns = (0..band.width).map(|x| (x, line_in(x as f64, 0)));
        let columns = Vec::from_iter(columns.filter(|(_, (cover, _))| *cover > 0));
        for (y, pixels) in band.rows() {
            let row = line_in(y, 1);
            // The bold lines go on top.
            for (colour, is_bold) in colours.into_iter().zip([false, true]) {
                if row.0 > 0 && row.1 == is_bold {
                    pixels.iter_mut().for_each(|pixel| *pixel = blend(*pixel, colour, row.0));
                }
                for &(x, (cover, _)) in columns.iter().filter(|(_, line)| line.1 == is_bold) {
                    pixels[x] = blend(pixels[x], colour, cover);
                }
            }
        }
    }

    /// Draws the border and the background in the pixels that lie wholly outside the board.
    fn draw_surroundings(&self, band: &mut Band) {
        let Some((board, edge)) = self.board else { return };
        let (camera, Border { dashes: [dash, spacing], is_double }) = (band.camera, edge.into());
        let [start, end] = [(board.x, board.y), (board.right(), board.bottom())]
            .map(|cell| camera.point_at(camera.pixel_of(cell)));
        let [border, outside] = [self.palette.border, self.palette.outside].map(pack);
        for (y, pixels) in band.rows() {
            // The middle of the row's first pixel, along the board's own axes.
            let first = camera.point_at([0.5, y + 0.5]);
            let beyond = |at: f64, axis: usize| {
                let [before, after] = [start[axis] - at, at - end[axis]];
                if before > after { before } else { after }
            };
            let is_outside = |distance: f64| distance > 0.499;
            let down = beyond(first[1], 1);
            let paint = |(x, pixel): (usize, &mut PackedColour)| {
                let across = beyond(first[0] + x as f64, 0);
                let distance = across.max(down);
                if distance >= 3.0 * BORDER_WIDTH {
                    *pixel = outside;
                } else if is_outside(distance) {
                    let along = if across > down {
                        first[1] - start[1]
                    } else {
                        first[0] + x as f64 - start[0]
                    };
                    let line = (distance / BORDER_WIDTH) as u32;
                    let is_line = line == 0 || is_double && line == 2;
                    let is_dash = is_line && along.abs() % f64::from(spacing) < f64::from(dash);
                    *pixel = if is_dash { border } else { outside };
                }
            };
            let ends = [0, pixels.len() - 1].map(|x| beyond(first[0] + x as f64, 0));
            if ends.into_iter().chain([down]).any(is_outside) {
                pixels.iter_mut().enumerate().for_each(paint);
            }
        }
    }

    /// `canvas` has the rows of the picture from `top` on.
    pub fn draw_labels(
        &self,
        mut canvas: Canvas<PackedColour>,
        camera: &Camera,
        top: u32,
        generation: u64,
    ) {
        for label in &self.labels {
            let zoom = camera.pixels_per_cell() / self.label_scale;
            let Some(height) = label.visible_height_at(zoom, generation) else { continue };
            let [x, y] = camera.pixel_of_point(label.point).map(|at| at.clamp(-1e9, 1e9).round());
            let colours = [self.palette.dead, label.colour_against(&self.palette)].map(pack);
            let middle = [x, y - f64::from(top)];
            canvas.draw_text(&label.text, middle, height * self.label_scale, colours);
        }
    }
}

/// Some whole rows of a picture, which one thread draws.
struct Band<'a> {
    camera: &'a Camera,
    frame: Frame,
    pixels: &'a mut [PackedColour],
    width: usize,
    /// The number of the band's first row in the picture.
    top: usize,
}

impl Band<'_> {
    /// Where the top-left corner of the frame's first block is in the picture.
    fn corner(&self) -> [f64; 2] {
        self.camera.pixel_of((self.frame.area.x, self.frame.area.y))
    }

    /// Each row's number in the picture, and its pixels.
    fn rows(&mut self) -> impl Iterator<Item = (f64, &mut [PackedColour])> {
        (self.top..).map(|y| y as f64).zip(self.pixels.chunks_mut(self.width))
    }
}

/// Draws each cell as the icon of its state. The blocks must be single cells, whose counts are `states`.
fn draw_icons(band: &mut Band, states: &[u32], atlas: &IconAtlas) {
    let (frame, [left, top], zoom) = (band.frame, band.corner(), band.camera.pixels_per_cell());
    // For a pixel that is `offset` into the frame: its cell in the frame, and its place in the icon.
    let locate = |offset: f64| {
        let cells = (offset + 0.5) / zoom;
        (
            cells.floor() as i64,
            ((cells.rem_euclid(1.0) * atlas.side as f64) as usize).min(atlas.side - 1),
        )
    };
    let columns = Vec::from_iter((0..band.width).map(|x| locate(x as f64 - left)));
    for (y, pixels) in band.rows() {
        let (row, down) = locate(y - top);
        for (pixel, &(column, across)) in pixels.iter_mut().zip(&columns) {
            let block = frame.block_index_of((frame.area.x + column, frame.area.y + row));
            let state = block.map_or(0, |at| states[at] as u8);
            *pixel = pack(atlas.pixels[atlas.index_of(state, [across, down])]);
        }
    }
}

/// For a pixel that starts `offset` pixels into a row of blocks that are `block_size` pixels each:
/// the first block that it covers, and the weight of the next block.
fn coverage(offset: f64, block_size: f64) -> (i64, u32) {
    let block = (offset / block_size + 1e-4).floor().clamp(-1e9, 1e9);
    (block as i64, weight(offset + 1.0 - (block + 1.0) * block_size))
}

/// Turns a share from 0 to 1 into a weight for `blend`.
fn weight(share: f64) -> u32 {
    ((share * 256.0 + 0.5) as u32).min(256)
}

/// The colour that is `weight` / 256 of the way from `from` to `to`. Red and blue are mixed by one
/// multiplication, since the green byte between them leaves room for the product.
#[inline]
fn blend(from: PackedColour, to: PackedColour, weight: u32) -> PackedColour {
    let mix = |mask: u32| {
        ((from & mask) * (256 - weight) + (to & mask) * weight + (mask & 0x80_8080)) >> 8 & mask
    };
    mix(0xff_00ff) | mix(0x00_ff00)
}
