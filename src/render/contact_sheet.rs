//! Draws a contact sheet: many small boards side by side in one picture, each above its label.

use super::labels::Canvas;
use super::{Image, Theme};
use crate::Size;

/// The side of each board's square, in pixels.
const BOARD_SIDE_PIXELS: usize = 192;
const MARGIN_PIXELS: usize = 8;
const LABEL_HEIGHT: usize = 14;
/// As many letters as fit under a board, at 8 pixels each.
const MAX_LABEL_CHARACTERS: usize = BOARD_SIDE_PIXELS / 8;

/// Draws one board for each label. `boards` holds them one after another, with a 0 or 1 for each
/// cell. If a board is larger than its square, only its top-left part is drawn.
pub fn draw(size: Size, boards: &[u8], labels: &[String]) -> Image {
    let (across, down) = (size.width() as usize, size.height() as usize);
    let (scale, columns) = (
        (BOARD_SIDE_PIXELS / across.max(down)).max(1),
        (labels.len() as f64).sqrt().ceil() as usize,
    );
    let (pitch_x, pitch_y) =
        (BOARD_SIDE_PIXELS + MARGIN_PIXELS, BOARD_SIDE_PIXELS + LABEL_HEIGHT + MARGIN_PIXELS);
    let (width, height) = (
        MARGIN_PIXELS + columns * pitch_x,
        MARGIN_PIXELS + labels.len().div_ceil(columns) * pitch_y,
    );
    // Each pixel is an index into `colours` below: 0 for the background, 1 and 2 for dead and live
    // cells, and 3 for text.
    let mut pixels = vec![0; width * height];
    for (index, (cells, label)) in boards.chunks(across * down).zip(labels).enumerate() {
        let (left, top) =
            (MARGIN_PIXELS + index % columns * pitch_x, MARGIN_PIXELS + index / columns * pitch_y);
        for y in 0..BOARD_SIDE_PIXELS.min(down * scale) {
            let row =
                &mut pixels[(top + y) * width + left..][..BOARD_SIDE_PIXELS.min(across * scale)];
            row.iter_mut()
                .enumerate()
                .for_each(|(x, pixel)| *pixel = 1 + cells[y / scale * across + x / scale]);
        }
        let middle = [left + BOARD_SIDE_PIXELS / 2, top + BOARD_SIDE_PIXELS + LABEL_HEIGHT / 2 + 1]
            .map(|it| it as f64);
        Canvas { pixels: &mut pixels, width }.draw_text(
            &format!("{label:.MAX_LABEL_CHARACTERS$}"),
            middle,
            13.0,
            3,
        );
    }
    let palette = Theme::default().palette();
    let colours = [[40; 3], palette.dead, palette.alive, [230; 3]];
    Image {
        width: width as u32,
        height: height as u32,
        pixels: pixels.into_iter().map(|it| colours[usize::from(it)]).collect(),
    }
}
