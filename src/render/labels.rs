//! Writes text on a picture, in a bitmap font of 8 × 8 dots.

use font8x8::{BASIC_FONTS, GREEK_FONTS, LATIN_FONTS, UnicodeFonts};

const GLYPH_SIDE: i64 = 8;
/// For each this many pixels of requested text height, a dot of the font gets one pixel a side. It
/// is more than 8, because this font's letters are unusually wide.
const TEXT_HEIGHT_PER_DOT_PIXEL: f64 = 13.0;

/// Some rows of a picture.
pub struct Canvas<'a, P> {
    pub pixels: &'a mut [P],
    pub width: usize,
}

impl<P: Copy> Canvas<'_, P> {
    /// Writes `text`, centred on the pixel (x, y). The letters get an outline, so that they can be
    /// read over cells.
    pub fn draw_text(
        &mut self,
        text: &str,
        [x, y]: [f64; 2],
        height: f64,
        [outline, letters]: [P; 2],
    ) {
        let dot = ((height / TEXT_HEIGHT_PER_DOT_PIXEL).round() as i64).max(1);
        let top = y as i64 - text.lines().count() as i64 * (GLYPH_SIDE + 1) * dot / 2;
        for (colour, edge) in [(outline, 1), (letters, 0)] {
            for (row, line) in (0..).zip(text.lines()) {
                let left = x as i64 - line.chars().count() as i64 * GLYPH_SIDE * dot / 2;
                for (column, letter) in (0..).zip(line.chars()) {
                    for (across, down) in glyph_dots(letter) {
                        let (x, y) = (
                            left + (column * GLYPH_SIDE + across) * dot,
                            top + (row * (GLYPH_SIDE + 1) + down) * dot,
                        );
                        self.fill_square(x - edge, y - edge, dot + 2 * edge, colour);
                    }
                }
            }
        }
    }

    fn fill_square(&mut self, x: i64, y: i64, side: i64, colour: P) {
        let within = |start: i64, length: usize| {
            start.clamp(0, length as i64) as usize..(start + side).clamp(0, length as i64) as usize
        };
        for row in within(y, self.pixels.len() / self.width) {
            self.pixels[row * self.width..][within(x, self.width)].fill(colour);
        }
    }
}

/// The column and row of each dot in a letter. A letter that the font lacks is drawn as a question
/// mark.
fn glyph_dots(letter: char) -> impl Iterator<Item = (i64, i64)> {
    let known = BASIC_FONTS.get(letter).or(LATIN_FONTS.get(letter)).or(GREEK_FONTS.get(letter));
    let rows = known.or(BASIC_FONTS.get('?')).unwrap_or_default();
    (0..GLYPH_SIDE * GLYPH_SIDE)
        .map(|dot| (dot % GLYPH_SIDE, dot / GLYPH_SIDE))
        .filter(move |&(x, y)| rows[y as usize] >> x & 1 == 1)
}
