//! Draws a still picture of a board, in memory or into a PNG file, with no GPU and no display.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use super::PictureStyle;
use super::colour_table::ColourTable;
use super::contrast::Contrast;
use super::frame::{Frame, MAX_SIDE_PIXELS};
use super::raster::{CountedBlocks, PackedColour, Rasteriser, unpack};
use super::view::Camera;
use crate::platform::atomic_file::AtomicFile;
use crate::platform::control::Control;
use crate::{Board, Rect, Result, Theme};

/// A picture is counted and drawn this many rows at a time, which keeps a PNG file's memory to a few
/// megabytes.
const ROWS_AT_ONCE: u32 = 256;
/// The contrast must be known before the first row is drawn, so it is chosen from this many rows of
/// blocks, spread evenly over the picture.
const ROWS_SAMPLED_FOR_CONTRAST: usize = 8;

/// The result of [`Board::image`] and [`Board::picture`].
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

/// Implements [`Board::image`].
pub fn image_of(
    board: &Board,
    view: Option<Rect>,
    longest_side: u32,
    theme: Theme,
) -> Result<Image> {
    let (theme, longest_side) = (Some(theme), Some(longest_side));
    picture_of(board, &PictureStyle { theme, view, longest_side, ..Default::default() })
}

/// Implements [`Board::picture`].
pub fn picture_of(board: &Board, style: &PictureStyle) -> Result<Image> {
    let still = Still::new(board, style)?;
    let ([width, height], mut pixels) = (still.camera.size(), Vec::new());
    for rows in still.bands() {
        pixels.extend(still.draw(rows)?.into_iter().map(unpack));
    }
    Ok(Image { width, height, pixels })
}

/// Reports the percentage that is done to `control`.
pub fn save_png(board: &Board, path: &Path, style: &PictureStyle, control: Control) -> Result<()> {
    let still = Still::new(board, style)?;
    let (table, [width, height]) = (ColourTable::new(&still.rasteriser), still.camera.size());
    let mut file = AtomicFile::create(path)?;
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(table.colours.as_flattened());
    let mut writer = encoder.write_header().map_err(io::Error::from)?;
    let mut stream = writer.stream_writer().map_err(io::Error::from)?;
    for rows in still.bands() {
        control.report_progress((100 * rows.start / height).into());
        control.yield_and_check()?;
        stream.write_all(&table.indices(&still.draw(rows)?))?;
    }
    stream.finish().map_err(io::Error::from)?;
    writer.finish().map_err(io::Error::from)?;
    Ok(file.commit()?)
}

/// A picture that is ready to be drawn, some rows at a time.
struct Still<'a> {
    board: &'a Board,
    frame: Frame,
    camera: Camera,
    contrast: Contrast,
    rasteriser: Rasteriser,
}

impl<'a> Still<'a> {
    fn new(board: &'a Board, style: &PictureStyle) -> Result<Self> {
        let (whole, (population, live)) = (board.rect(), board.population_and_extent()?);
        style.check(whole)?;
        let (all, is_hexagonal) = (Frame::area_to_show(whole, live), board.rule().is_hexagonal());
        let mut rasteriser = Rasteriser::new(style, board.rule(), false);
        rasteriser.board = Some((whole, board.edge()));

        let area = style.view_at(board.generation()).unwrap_or(all);
        let on_board = area.intersection(whole).unwrap_or(area);
        let (frame, camera) = if let Some(flight) = style.scripted_flight() {
            let size = style.size_for_flight(flight);
            let scale = style
                .longest_side
                .map_or(1.0, |side| f64::from(side) / f64::from(size[0].max(size[1])));
            let size = size.map(|side| (f64::from(side) * scale).round().max(1.0) as u32);
            rasteriser.label_scale = flight.scale_for(size);
            let camera = flight.camera_at(board, 0.0, size);
            (Frame::seen_by(&camera, whole, 1), camera)
        } else if let Some(longest_side) = style.longest_side {
            Frame::shot_within(on_board, whole, longest_side, is_hexagonal)
        } else {
            style.shot_of(
                if style.resolution.is_some() { area } else { on_board },
                board,
                MAX_SIDE_PIXELS,
            )
        };

        let spacing = frame.blocks_across_and_down()[1].div_ceil(ROWS_SAMPLED_FOR_CONTRAST);
        let rows = frame.horizontal_slices(1).skip(spacing / 2).step_by(spacing);
        let rows = rows.take_while(|_| frame.cells_per_pixel > 1);
        let sample = rows.map(|row| Ok(row.live_counts(&row.count_cells(board)?).to_vec()));
        let sample = sample.collect::<Result<Vec<_>>>()?.concat();
        let contrast = frame.contrast(&sample, &[], all.density(population));
        Ok(Self { board, frame, camera, contrast, rasteriser })
    }

    fn bands(&self) -> impl Iterator<Item = Range<u32>> {
        let height = self.camera.size()[1];
        (0..height)
            .step_by(ROWS_AT_ONCE as usize)
            .map(move |top| top..height.min(top + ROWS_AT_ONCE))
    }

    fn draw(&self, rows: Range<u32>) -> Result<Vec<PackedColour>> {
        let Self { board, camera, contrast, frame: Frame { area, .. }, .. } = *self;
        // A pixel may cover a part of a block beyond the one at its middle.
        let top = camera.cell_at([0.0, f64::from(rows.start) - 1.0]).1.saturating_sub(1);
        let bottom = camera.cell_at([0.0, f64::from(rows.end) + 2.0]).1.saturating_add(2);
        let cells = Rect::from_edges(area.x, top, area.right(), bottom).intersection(area);
        let frame = self.frame.blocks_covering(cells.unwrap_or(Rect { height: 1, ..area }));
        let (counts, generation) = (&frame.count_cells(board)?, board.generation());
        let blocks = CountedBlocks { frame, counts, heat: &[], contrast, generation };
        Ok(self.rasteriser.draw(&camera, blocks, rows))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::thumbnail;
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
    fn a_thumbnail_is_the_image_of_its_cells() {
        for name in ["Life", "B2/S34H", "WireWorld"] {
            let board =
                board(&Engine::cpu(), &format!("x = 4, y = 3, rule = {name}\nb3o$2o$bobo!"));
            let image = board.image(board.extent().unwrap(), 32, Theme::Light).unwrap();
            let cells = board.read(board.rect()).unwrap();
            assert!(thumbnail::draw(&cells, board.rule(), Theme::Light, 32, 16).unwrap() == image);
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
