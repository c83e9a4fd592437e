//! Records a run as an animated GIF.
//!
//! Which cells the film should show, and whether it loops, is known only when the run ends. Until
//! then, each frame's cell counts wait in a temporary file, the *spool*.

mod film_loop;
mod framing;
mod gif_writer;
mod spool;

use std::path::Path;

use super::frame::{Frame, MAX_SIDE_PIXELS};
use super::raster::Rasteriser;
use super::{PictureStyle, heat};
use crate::platform::atomic_file::AtomicFile;
use crate::{Board, Rect, Result};
use film_loop::FilmLoop;
use framing::FilmFraming;
use gif_writer::GifWriter;
use spool::Spool;

pub const MAX_FRAMES: u64 = 10_000;
/// A film is at most this many pixels a side, unless the user chooses the size of a cell.
const DEFAULT_MAX_SIDE_PIXELS: u32 = 1024;

pub struct Animation {
    file: AtomicFile,
    style: PictureStyle,
    framing: FilmFraming,
    spool: Spool,
}

impl Animation {
    pub fn new(path: &Path, board: &Board, style: PictureStyle) -> Result<Self> {
        let framing =
            FilmFraming::new(board, style.view_clipped_to(board.rect())?, max_side_pixels(&style))?;
        Ok(Self {
            file: AtomicFile::create(path)?,
            style,
            framing,
            spool: Spool::in_folder_of(path)?,
        })
    }

    pub fn add_frame(&mut self, board: &Board) -> Result<()> {
        let has_ended =
            self.style.script.last_generation().is_some_and(|last| board.generation() > last);
        if has_ended && !self.spool.frames.is_empty() {
            return Ok(());
        }
        let (dx, dy) = self.style.view_offset_at(board.generation());
        self.spool.add(self.framing.next_frame_to_store(board)?.moved(dx, dy), board)
    }

    /// Writes the GIF. `board` must be as it was for the last frame.
    pub fn finish(self, board: &Board) -> Result<()> {
        let Self { file, style, framing, mut spool } = self;
        let film_loop =
            FilmLoop::detect(&spool.frames).filter(|_| style.script.view_velocity.is_none());
        let followed = |ship: &FilmLoop| {
            let view = ship.view_around_ship(&spool.frames);
            let fits = view.width.max(view.height) <= max_side_pixels(&style).into();
            (ship.is_spaceship() && fits).then(|| Frame::new(view, view, max_side_pixels(&style)))
        };
        let moving_view = film_loop.as_ref().and_then(followed);
        let film_loop =
            film_loop.filter(|film_loop| !film_loop.is_spaceship() || moving_view.is_some());
        let view = moving_view
            .map_or_else(|| framing.final_frame(board), Ok)?
            .with_cell_size(style.cell_size);

        let raster = Rasteriser::new(view, &style, board.rule());
        // In a view that follows a spaceship, bold grid lines would jump when the film starts
        // again.
        let raster = if moving_view.is_some() { raster.without_bold_lines() } else { raster };
        // The first frame of a loop must show the trails of the last frames. So start some frames
        // early, at negative indices, and use those frames only to build up the heat.
        let first =
            if film_loop.is_some() && raster.shows_heat() { -heat::FRAMES_TO_FADE } else { 0 };
        let mut film = GifWriter::new(file, view, raster, style.frame_delay_ms)?;
        for index in first..film_loop.map_or(spool.frames.len() as i64, |it| it.frames_to_write) {
            let spooled = match film_loop {
                Some(film_loop) => film_loop.frame_at(&spool.frames, index),
                None => spool.frames[index as usize],
            };
            let (frame, corner) = match film_loop {
                Some(ship) if ship.is_spaceship() => frame_following_ship(view, ship, index),
                _ => {
                    let (dx, dy) = style.view_offset_at(spooled.generation);
                    (view.moved(dx, dy), [(view.area.x + dx) as f64, (view.area.y + dy) as f64])
                }
            };
            let counts = frame.merge_counts_from(
                spooled.frame,
                &spool.read_counts(spooled)?,
                board.rule().planes(),
            );
            if index < 0 {
                film.update_heat(frame, &counts);
            } else {
                film.add(frame, counts, corner, spooled.generation)?;
            }
        }
        film.finish()
    }
}

fn max_side_pixels(style: &PictureStyle) -> u32 {
    if style.cell_size.is_some() { MAX_SIDE_PIXELS } else { DEFAULT_MAX_SIDE_PIXELS }
}

/// For frame `index` of a view that follows a spaceship pixel by pixel, returns the whole cells
/// that the view touches, and the point of the board at the view's top-left corner.
fn frame_following_ship(view: Frame, ship: FilmLoop, index: i64) -> (Frame, [f64; 2]) {
    let scale = i64::from(view.pixels_per_cell);
    let pixels = ship.view_offset_at(index, scale);
    let area = view.area.moved(pixels[0].div_euclid(scale), pixels[1].div_euclid(scale));
    let frame =
        view.blocks_covering(Rect { width: area.width + 1, height: area.height + 1, ..area });
    let along = |start: i64, pixels: i64| start as f64 + pixels as f64 / scale as f64;
    (frame, [along(view.area.x, pixels[0]), along(view.area.y, pixels[1])])
}
