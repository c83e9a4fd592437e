//! A film that is drawn only when the run ends, since only then is it known which cells it should
//! show, and whether it loops. Until then, each frame's counts wait in a temporary file, the *spool*.

use std::path::Path;

use super::film_loop::FilmLoop;
use super::framing::FilmFraming;
use super::spool::Spool;
use super::writer::FilmWriter;
use super::{FilmPlan, max_side_pixels};
use crate::platform::atomic_file::AtomicFile;
use crate::platform::control::Control;
use crate::render::flight::Viewpoint;
use crate::render::frame::Frame;
use crate::render::raster::Rasteriser;
use crate::render::style::fitted;
use crate::render::view::Camera;
use crate::render::{PictureStyle, heat};
use crate::{Board, Rect, Result};

pub struct SpooledFilm {
    file: AtomicFile,
    view: FilmView,
    spool: Spool,
}

enum FilmView {
    /// The user chose the area, or it is the whole board.
    Known(Frame, Camera),
    Growing(FilmFraming),
}

impl SpooledFilm {
    pub fn new(
        file: AtomicFile,
        path: &Path,
        board: &Board,
        style: &PictureStyle,
        area: Option<Rect>,
    ) -> Result<Self> {
        let view = match area.map(|area| style.shot_of(area, board, max_side_pixels(style))) {
            Some((frame, camera)) => FilmView::Known(frame, camera),
            None => FilmView::Growing(FilmFraming::new(board, max_side_pixels(style))?),
        };
        Ok(Self { file, view, spool: Spool::in_folder_of(path)? })
    }

    pub fn add_frame(&mut self, board: &Board, style: &PictureStyle) -> Result<()> {
        let (dx, dy) = style.view_offset_at(board.generation());
        let frame = match &mut self.view {
            FilmView::Known(frame, _) => frame.moved(dx, dy),
            FilmView::Growing(framing) => framing.next_frame_to_store(board)?,
        };
        self.spool.add(frame, board)
    }

    /// Draws and writes the film. `board` must be as it was for the last frame.
    pub fn finish(self, plan: &FilmPlan, board: &Board, control: Control) -> Result<()> {
        let Self { file, view, mut spool } = self;
        let style = &plan.style;
        let is_scripted = style.view_offset_at(board.generation()) != (0, 0)
            || !style.script.flight.waypoints.is_empty();
        let film_loop = FilmLoop::detect(&spool.frames).filter(|_| !is_scripted);
        let ship_area = film_loop
            .filter(|film_loop| film_loop.is_spaceship())
            .map(|ship| ship.view_around_ship(&spool.frames))
            .filter(|area| area.width.max(area.height) <= u64::from(max_side_pixels(style)));
        let film_loop =
            film_loop.filter(|film_loop| !film_loop.is_spaceship() || ship_area.is_some());
        let (view, camera) = match view {
            _ if let Some(area) = ship_area => {
                shot_of_found(Frame::new(area, area, max_side_pixels(style)), board, style)
            }
            FilmView::Known(frame, camera) => (frame, camera),
            FilmView::Growing(framing) => shot_of_found(framing.final_frame(board)?, board, style),
        };

        let mut rasteriser = Rasteriser::new(style, board.rule(), true);
        // In a view that follows a spaceship, bold grid lines and the border would jump when the film
        // starts again.
        rasteriser.board = ship_area.is_none().then(|| (board.rect(), board.edge()));
        // The first frame of a loop must show the trails of the last frames. So start some frames
        // early, at negative indices, and use those frames only to build up the heat.
        let first =
            if film_loop.is_some() && rasteriser.shows_heat() { -heat::FRAMES_TO_FADE } else { 0 };
        let size = camera.size();
        let mut writer = FilmWriter::new(file, plan, size, rasteriser)?;
        for index in first..film_loop.map_or(spool.frames.len() as i64, |it| it.frames_to_write) {
            control.yield_and_check()?;
            let (spooled, later) = match film_loop {
                Some(film_loop) => (film_loop.frame_at(&spool.frames, index), 1),
                None => (spool.frames[index as usize], index as usize),
            };
            let generations =
                spool.frames[later].generation - spool.frames[later.saturating_sub(1)].generation;
            let (frame, offset) = match film_loop {
                Some(ship) if ship.is_spaceship() => following(ship, index, view, &camera),
                _ => {
                    let (dx, dy) = style.view_offset_at(spooled.generation);
                    (view.moved(dx, dy), [dx as f64, dy as f64])
                }
            };
            let counts = spool.read_counts(spooled)?;
            let counts = frame.merge_counts_from(spooled.frame, &counts, board.rule().planes());
            writer.update_heat(frame, &counts, generations);
            if index >= 0 {
                let viewpoint = camera.viewpoint().moved(offset);
                let camera = Camera::for_picture(viewpoint, size, camera.is_hexagonal);
                writer.add(&camera, frame, &counts, spooled.generation)?;
            }
        }
        writer.finish()
    }
}

/// The blocks and the camera for a film of `found`, the frame that turned out to hold the action. The
/// blocks are no smaller than those in the spool.
fn shot_of_found(found: Frame, board: &Board, style: &PictureStyle) -> (Frame, Camera) {
    let is_hexagonal = board.rule().is_hexagonal();
    let Some(size) = style.resolution else {
        let frame = found.with_cell_size(style.chosen_cell_size());
        return (frame, frame.camera(is_hexagonal));
    };
    let viewpoint = fitted(found.area, size, is_hexagonal);
    let zoom = viewpoint.zoom.min(PictureStyle::MAX_CELL_SIZE.into());
    let camera = Camera::for_picture(Viewpoint { zoom, ..viewpoint }, size, is_hexagonal);
    (Frame::seen_by(&camera, board.rect(), found.cells_per_pixel), camera)
}

/// For frame `index` of a `view` that follows a spaceship pixel by pixel, returns the blocks to draw,
/// and how many cells the camera has moved.
fn following(ship: FilmLoop, index: i64, view: Frame, camera: &Camera) -> (Frame, [f64; 2]) {
    let scale = camera.pixels_per_cell().ceil() as i64;
    let pixels = ship.view_offset_at(index, scale);
    let area = view.area.moved(pixels[0].div_euclid(scale), pixels[1].div_euclid(scale));
    let frame =
        view.blocks_covering(Rect { width: area.width + 1, height: area.height + 1, ..area });
    (frame, pixels.map(|pixels| pixels as f64 / scale as f64))
}
