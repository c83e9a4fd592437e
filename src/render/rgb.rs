//! Draws a board into an RGB image in memory, with no GPU and no display.

use std::io::{self, Write};

use super::frame::{Frame, MAX_SIDE_PIXELS};
use super::raster::Rasteriser;
use super::{PictureStyle, Theme};
use crate::{Board, Rect, Result, invalid};

/// The result of [`Board::image`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// The width, in pixels.
    pub width: u32,
    /// The height, in pixels.
    pub height: u32,
    /// The red, green and blue of each pixel, row by row from the top left.
    pub pixels: Vec<[u8; 3]>,
}

/// Implements [`Board::image`].
pub fn image_of(
    board: &Board,
    area: Option<Rect>,
    longest_side: u32,
    theme: Theme,
) -> Result<Image> {
    if !(1..=MAX_SIDE_PIXELS).contains(&longest_side) {
        return Err(invalid!("a picture is from 1 to {MAX_SIDE_PIXELS} pixels a side"));
    }
    let (whole, (population, live)) = (board.rect(), board.population_and_extent()?);
    let all = Frame::area_to_show(whole, live);
    let style = PictureStyle { theme, view: area, ..PictureStyle::default() };
    let area = style.view_clipped_to(whole)?.unwrap_or(all);
    let frame = Frame::new(area, whole, longest_side).enlarged_within(longest_side);
    let mut raster = Rasteriser::new(frame, &style, board.rule());
    // Hexagons would reach beyond `longest_side`.
    raster.has_hexagons = false;
    let counts = frame.count_cells(board)?;
    let contrast = frame.contrast(frame.live_counts(&counts), &[], all.density(population));
    let indices = raster.colour_indices(frame, &counts, &[], contrast);
    let (colours, (width, height)) = (raster.colour_table(), frame.size_in_pixels());
    let colour = |&index: &u8| colours.as_chunks().0[usize::from(index)];
    Ok(Image { width, height, pixels: indices.iter().map(colour).collect() })
}

impl Image {
    /// Writes the image as a PNG file.
    ///
    /// ```
    /// # use gpulife::*;
    /// # let glider = Pattern::builtin("glider").unwrap();
    /// # let mut board = Board::with_pattern(&Engine::cpu(), glider, Overrides::default())?;
    /// let mut file = Vec::new();
    /// board.image(None, 800, Theme::Dark)?.write_png(&mut file)?;
    /// assert!(file.starts_with(b"\x89PNG"));
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn write_png(&self, out: impl Write) -> Result<()> {
        let mut encoder = png::Encoder::new(out, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().map_err(io::Error::from)?;
        writer.write_image_data(self.pixels.as_flattened()).map_err(io::Error::from)?;
        Ok(writer.finish().map_err(io::Error::from)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{GLIDER, board, both_engines, rule, size, soup};
    use crate::{Edge, Engine, Size};

    #[test]
    fn a_pixel_has_its_cells_colour() {
        for engine in both_engines() {
            let mut board =
                Board::new(&engine, size(300, 200), Edge::Dead, rule("WireWorld")).unwrap();
            board.fill_soup(board.size().rect(), 0.5, 1).unwrap();
            let (area, mut states) = (Rect::new(-70, 3, 100, 40), [0; 4000]);
            board.read_states(area, &mut states).unwrap();
            let (image, colours) =
                (board.image(Some(area), 100, Theme::Dark).unwrap(), board.rule().colours());
            assert_eq!(image.pixels, states.map(|state| colours[usize::from(state)]));
        }
    }

    #[test]
    fn an_image_keeps_within_its_longest_side() {
        let (soup, glider) = (soup(&Engine::cpu(), size(300, 7), 1), board(&Engine::cpu(), GLIDER));
        for side in [1, 2, 100, 299, 300, 1000] {
            for (board, area) in
                [(&soup, None), (&glider, None), (&glider, Some(Size::OPEN.rect()))]
            {
                let image = board.image(area, side, Theme::Dark).unwrap();
                assert!(image.width.max(image.height) <= side, "{board:?} in {side}");
                assert_eq!(image.pixels.len() as u32, image.width * image.height);
                assert!(image.pixels.iter().any(|&pixel| pixel != [0; 3]));
            }
        }
        assert!(soup.image(None, 0, Theme::Dark).is_err());
        assert!(soup.image(Some(Rect::new(500, 0, 5, 5)), 100, Theme::Dark).is_err());
    }
}
