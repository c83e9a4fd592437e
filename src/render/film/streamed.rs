//! A film whose camera is known from the start, so that each frame goes straight to the encoder.

use super::writer::FilmWriter;
use super::{FilmPlan, max_side_pixels};
use crate::platform::atomic_file::AtomicFile;
use crate::render::PictureStyle;
use crate::render::flight::{Flight, Waypoint};
use crate::render::frame::Frame;
use crate::render::raster::Rasteriser;
use crate::render::style::fitted;
use crate::render::view::Camera;
use crate::{Board, Rect, Result, invalid};

/// With no resolution or cell size, a flight's GIF has the shape of its first view, and its sides lie
/// in this range.
const MAX_FLIGHT_SIDE_PIXELS: f64 = 800.0;
const MIN_FLIGHT_SIDE_PIXELS: f64 = 200.0;

pub struct StreamedFilm {
    flight: Flight,
    size: [u32; 2],
    writer: FilmWriter,
    /// The generation of the last frame.
    generation: u64,
}

impl StreamedFilm {
    pub fn new(file: AtomicFile, plan: &FilmPlan, board: &Board, flight: Flight) -> Result<Self> {
        let size = plan.style.size_for_flight(&flight);
        let mut rasteriser = Rasteriser::new(&plan.style, board.rule(), true);
        rasteriser.board = Some((board.rect(), board.edge()));
        rasteriser.label_scale = flight.scale_for(size);
        let writer = FilmWriter::new(file, plan, size, rasteriser)?;
        Ok(Self { flight, size, writer, generation: board.generation() })
    }

    /// Adds a frame of `board`, which has waited at this generation for `seconds`.
    pub fn add_frame(&mut self, board: &Board, style: &PictureStyle, seconds: f64) -> Result<()> {
        let (camera, frame, counts) = self.update_heat(board, style, seconds)?;
        self.writer.add(&camera, frame, &counts, board.generation())
    }

    /// Does what `add_frame` does, short of drawing. Returns the camera, its blocks and their counts.
    pub fn update_heat(
        &mut self,
        board: &Board,
        style: &PictureStyle,
        seconds: f64,
    ) -> Result<(Camera, Frame, Vec<u32>)> {
        let generation = board.generation();
        let mut camera = self.flight.camera_at(board, seconds, self.size);
        if !self.flight.moves_camera() {
            let (dx, dy) = style.view_offset_at(generation);
            camera.go_to(camera.viewpoint().moved([dx as f64, dy as f64]));
        }
        let frame = Frame::seen_by(&camera, board.rect(), 1);
        let counts = frame.count_cells(board)?;
        let generations = generation - std::mem::replace(&mut self.generation, generation);
        self.writer.update_heat(frame, &counts, generations);
        Ok((camera, frame, counts))
    }

    pub fn finish(self) -> Result<()> {
        self.writer.finish()
    }
}

/// The flight from `start` to the plan's end view. With no end view, the camera stays at `start`.
pub fn flight_from(start: Rect, board: &Board, plan: &FilmPlan) -> Result<Flight> {
    let (style, first_generation) = (&plan.style, plan.first_generation);
    let size = style.resolution.unwrap_or_else(|| {
        if style.cell_size.is_some() {
            return style.shot_of(start, board, max_side_pixels(style)).1.size();
        }
        let scale = MAX_FLIGHT_SIDE_PIXELS / start.width.max(start.height) as f64;
        [start.width, start.height]
            .map(|cells| (cells as f64 * scale).round().max(MIN_FLIGHT_SIDE_PIXELS) as u32)
    });
    let waypoint = |area, generation| {
        Waypoint::at(fitted(area, size, board.rule().is_hexagonal()), generation)
    };
    let mut waypoints = vec![waypoint(start, first_generation)];
    if let Some(end) = style.end_view {
        let arrival = style.arrival_generation.or(plan.end());
        let arrival = arrival.ok_or_else(|| invalid!("a flight needs a last generation"))?;
        waypoints.push(waypoint(end, arrival.max(first_generation)));
    }
    Ok(Flight { waypoints, viewer_size: size.map(f64::from) })
}
