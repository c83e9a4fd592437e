//! Draws a contact sheet: many small pictures side by side, each directly above its label.

use crate::geometry::Point;
use crate::render::labels::Canvas;
use crate::{Image, Rect, Size, Theme, objects};

/// The width of each tile, and the greatest height of its picture, in pixels.
const TILE_SIDE_PIXELS: usize = 192;
const MARGIN_PIXELS: usize = 8;
/// The height of a line of text, and the room that a label has besides its lines.
const LINE_PIXELS: usize = 9;
const LABEL_PADDING_PIXELS: usize = 5;
/// As many letters as fit under a picture, at 8 pixels each.
const MAX_LINE_CHARACTERS: usize = TILE_SIDE_PIXELS / 8;
const MAX_LABEL_LINES: usize = 4;
/// A pattern is drawn with at most this many pixels for each cell's side.
const MAX_CELL_PIXELS: usize = 12;
/// Faint cells are left out if they are further than this from the pattern, as ships may be.
const MAX_FAINT_CELL_DISTANCE: i64 = 40;
/// From this size on, a pattern's cells are drawn with a gap between them.
const MIN_CELL_PIXELS_FOR_GAPS: usize = 5;

/// Each pixel is one of these indices into the sheet's colours.
const BACKGROUND: u8 = 0;
const DEAD: u8 = 1;
const ALIVE: u8 = 2;
const FAINT: u8 = 3;
const TEXT: u8 = 4;

/// One picture of a contact sheet, with its label.
pub struct SheetTile {
    width: usize,
    pixels: Vec<u8>,
    label_lines: Vec<String>,
}

impl SheetTile {
    /// A board, whose `cells` are each 0 or 1. If it is larger than a tile, only its top-left part is
    /// drawn.
    pub fn of_board(size: Size, cells: &[u8], label: String) -> Self {
        let (across, down) = (size.width() as usize, size.height() as usize);
        let scale = (TILE_SIDE_PIXELS / across.max(down)).max(1);
        let [width, height] = [across, down].map(|side| TILE_SIDE_PIXELS.min(side * scale));
        let pixel = |at: usize| DEAD + cells[at / width / scale * across + at % width / scale];
        Self {
            width,
            pixels: (0..width * height).map(pixel).collect(),
            label_lines: wrapped(&label),
        }
    }

    /// A pattern's `cells`, drawn over some `faint_cells` in another colour. The picture takes in
    /// those faint cells that are not far from the pattern.
    pub fn of_pattern(cells: &[Point], faint_cells: &[Point], label: &str) -> Self {
        let own = objects::bounds(cells);
        let near = own.grown(MAX_FAINT_CELL_DISTANCE);
        let shown =
            faint_cells.iter().map(|&cell| Rect::of_cell(cell)).filter(|&it| near.contains(it));
        let area = shown.fold(own, Rect::union).grown(1);
        let side = area.width.max(area.height) as usize;
        // A pattern that is larger than the tile has several cells to a pixel.
        let (scale, shrink) =
            ((TILE_SIDE_PIXELS / side).clamp(1, MAX_CELL_PIXELS), side.div_ceil(TILE_SIDE_PIXELS));
        let dot = scale - usize::from(scale >= MIN_CELL_PIXELS_FOR_GAPS);
        let pixel_of = |at: i64, start: i64, length: u64| {
            (TILE_SIDE_PIXELS - length as usize * scale / shrink) / 2
                + (at - start) as usize * scale / shrink
        };
        let mut pixels = vec![DEAD; TILE_SIDE_PIXELS * TILE_SIDE_PIXELS];
        for (cells, colour) in [(faint_cells, FAINT), (cells, ALIVE)] {
            for &(x, y) in
                cells.iter().filter(|&&cell| area.grown(-1).contains(Rect::of_cell(cell)))
            {
                let (left, top) =
                    (pixel_of(x, area.x, area.width), pixel_of(y, area.y, area.height));
                for row in pixels.chunks_mut(TILE_SIDE_PIXELS).skip(top).take(dot) {
                    row.iter_mut().skip(left).take(dot).for_each(|pixel| *pixel = colour);
                }
            }
        }
        Self { width: TILE_SIDE_PIXELS, pixels, label_lines: wrapped(label) }
    }

    fn height(&self) -> usize {
        self.pixels.len() / self.width
    }
}

/// Breaks `label` into lines that fit under a picture, at spaces if it can. The last line of `label`
/// is always kept, and the text before it is cut short if need be.
fn wrapped(label: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in label.lines() {
        if lines.len() >= MAX_LABEL_LINES {
            lines.truncate(MAX_LABEL_LINES - 1);
            lines[MAX_LABEL_LINES - 2] =
                format!("{:.1$}...", lines[MAX_LABEL_LINES - 2], MAX_LINE_CHARACTERS - 3);
        }
        let mut rest = paragraph;
        while let Some((limit, next)) = rest.char_indices().nth(MAX_LINE_CHARACTERS) {
            let end =
                rest[..limit + next.len_utf8()].rfind(' ').filter(|&at| at > 0).unwrap_or(limit);
            lines.push(rest[..end].to_owned());
            rest = rest[end..].trim_start();
        }
        lines.push(rest.to_owned());
    }
    lines.truncate(MAX_LABEL_LINES);
    lines
}

pub fn draw(tiles: &[SheetTile]) -> Image {
    let columns = ((tiles.len() as f64).sqrt().ceil() as usize).max(1);
    let picture_height = tiles.iter().map(SheetTile::height).max().unwrap_or(0);
    let lines = tiles.iter().map(|tile| tile.label_lines.len()).max().unwrap_or(0);
    let pitch_x = TILE_SIDE_PIXELS + MARGIN_PIXELS;
    // The gap below a label is wider than that above it, so that it is plain whose label it is.
    let pitch_y = picture_height + LABEL_PADDING_PIXELS + lines * LINE_PIXELS + 2 * MARGIN_PIXELS;
    let (width, height) = (
        MARGIN_PIXELS + columns * pitch_x,
        MARGIN_PIXELS + tiles.len().div_ceil(columns) * pitch_y,
    );
    let mut pixels = vec![BACKGROUND; width * height];
    for (index, tile) in tiles.iter().enumerate() {
        let middle = MARGIN_PIXELS + index % columns * pitch_x + TILE_SIDE_PIXELS / 2;
        let top = MARGIN_PIXELS + index / columns * pitch_y;
        for (y, row) in (top..).zip(tile.pixels.chunks(tile.width)) {
            pixels[y * width + middle - tile.width / 2..][..tile.width].copy_from_slice(row);
        }
        let label_top = top + tile.height() + LABEL_PADDING_PIXELS;
        let label_middle = [middle, label_top + tile.label_lines.len() * LINE_PIXELS / 2];
        let (mut canvas, label) =
            (Canvas { pixels: &mut pixels, width }, tile.label_lines.join("\n"));
        canvas.draw_text(&label, label_middle.map(|it| it as f64), 13.0, [BACKGROUND, TEXT]);
    }
    let palette = Theme::default().palette();
    let colours = [[40; 3], palette.dead, palette.alive, [70, 100, 190], [230; 3]];
    Image {
        width: width as u32,
        height: height as u32,
        pixels: pixels.into_iter().map(|it| colours[usize::from(it)]).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::size;

    #[test]
    fn a_label_is_centred_under_its_own_picture_and_nearer_to_it_than_to_the_next() {
        for (across, down) in [(64, 64), (128, 128), (100, 20), (7, 150), (300, 300)] {
            let cells = vec![1; (across * down) as usize];
            let tile = || SheetTile::of_board(size(across, down), &cells, "HH".to_owned());
            let Image { width, pixels, .. } = draw(&[tile(), tile(), tile()]);
            let first_column = |colour: [u8; 3]| {
                let found = (0..).zip(&pixels).filter(|it| *it.1 == colour);
                Vec::from_iter(
                    found
                        .map(|(at, _)| (at % i64::from(width), at / i64::from(width)))
                        .filter(|it| it.0 < 204),
                )
            };
            let (board, text) =
                (first_column(Theme::default().palette().alive), first_column([230; 3]));
            let (above, below): (Vec<_>, Vec<_>) =
                board.into_iter().partition(|it| it.1 < text[0].1);
            let label = Vec::from_iter(text.into_iter().filter(|it| it.1 < below[0].1));
            let [above, label, below] = [above, label, below].map(|it| objects::bounds(&it));
            assert!(above.middle().0.abs_diff(label.middle().0) <= 1, "{across} by {down}");
            assert!(
                2 * (label.y - above.bottom()) < below.y - label.bottom(),
                "{across} by {down}"
            );
        }
    }

    #[test]
    fn a_long_label_is_wrapped_and_keeps_its_last_line() {
        assert_eq!(
            wrapped("glider-producing switch engine\nsoup 7"),
            ["glider-producing switch", "engine", "soup 7"]
        );
        let lines = wrapped(&format!("{}\nsoup 7", "×".repeat(500)));
        assert_eq!(lines[2..], [format!("{}...", "×".repeat(21)), "soup 7".to_owned()]);
    }
}
