//! Records a run as an animated GIF or a video.
//!
//! A `Film` says at which generations it wants frames. If its camera flies, or it is a video of a
//! known area, each frame is drawn at once (`streamed`). Any other film waits until the run has shown
//! where the action is, and whether it repeats (`spooled`).

mod film_loop;
mod framing;
mod gif_writer;
mod spool;
mod spooled;
mod streamed;
mod writer;

use std::iter;
use std::path::Path;

use super::PictureStyle;
use super::frame::{Frame, MAX_SIDE_PIXELS};
use crate::platform::atomic_file::AtomicFile;
use crate::platform::control::Control;
use crate::run::Runner;
use crate::{Board, Result, invalid};
use spooled::SpooledFilm;
use streamed::StreamedFilm;
pub use writer::FilmFormat;

const MAX_GIF_FRAMES: u64 = 10_000;
/// A GIF is at most this many pixels a side, unless the user chooses its size or that of a cell.
const DEFAULT_MAX_SIDE_PIXELS: u32 = 1024;
pub const DEFAULT_GIF_FRAME_DELAY_MS: u32 = 60;
pub const DEFAULT_VIDEO_RESOLUTION: [u32; 2] = [1920, 1080];

/// Everything about a film that is known before the run: its format, its look, and the generations
/// of its frames.
#[derive(Clone, PartialEq)]
pub struct FilmPlan {
    pub format: FilmFormat,
    pub style: PictureStyle,
    pub first_generation: u64,
    /// The generation at which the run ends, if that is known.
    pub last_generation: Option<u64>,
    /// Whether frames fall on multiples of their interval, so that a resumed run takes the same ones.
    /// Otherwise the intervals are counted from the first generation.
    pub is_aligned: bool,
}

impl FilmPlan {
    /// Fails if the film is too long for its format.
    pub fn check_length(&self) -> Result<()> {
        let generations = iter::successors(Some(self.first_generation), |&generation| {
            self.generation_after(generation)
                .filter(|&next| self.end().is_none_or(|end| next <= end))
        });
        let mut totals = generations.scan(0, |total, generation| {
            *total += 1 + self.frames_of_pause_at(generation);
            Some(*total)
        });
        if !self.format.is_video() && totals.any(|frames| frames > MAX_GIF_FRAMES + 1) {
            return Err(invalid!("a GIF has at most {MAX_GIF_FRAMES} frames"));
        }
        Ok(())
    }

    /// Runs `board` to the last generation, and writes the film to `path`.
    pub fn record(self, board: &mut Board, path: &Path, control: Control) -> Result<()> {
        self.check_length()?;
        let end = self.last_generation.unwrap_or(u64::MAX);
        let mut film = Film::start(self, path, board)?;
        Runner::new(board, control).run(end, |board| {
            film.add_due_frames(board, control)?;
            Ok::<_, crate::Error>(film.generations_until_next_frame(board))
        })?;
        film.finish(board, control)
    }

    /// The generation of the last frame, if it is known. A script may end the film before the run.
    fn end(&self) -> Option<u64> {
        let scripted = self.style.script.last_generation();
        self.last_generation.into_iter().chain(scripted).min()
    }

    /// The generation of the next frame after one at `generation`, unless the script ends before it.
    fn generation_after(&self, generation: u64) -> Option<u64> {
        let (script, flight) = (&self.style.script, &self.style.script.flight);
        let scripted = flight.step_from(generation).or(script.generations_per_step);
        let interval = self.style.generations_per_frame.or(scripted).unwrap_or(1).max(1);
        let is_aligned = self.is_aligned && flight.waypoints.is_empty();
        let next = generation
            .checked_add(interval - if is_aligned { generation % interval } else { 0 })?;
        let next =
            flight.next_after(generation).map_or(next, |waypoint| next.min(waypoint.generation));
        script.last_generation().is_none_or(|last| next <= last).then_some(next)
    }

    /// How many more frames show `generation`, while the script pauses there.
    fn frames_of_pause_at(&self, generation: u64) -> u64 {
        let seconds = self.style.script.flight.pause_at(generation);
        (seconds / self.format.seconds_per_frame(&self.style)).round() as u64
    }
}

/// A film that is being recorded. If it is dropped, any old file stays as it was.
pub struct Film {
    plan: FilmPlan,
    recording: Recording,
    last_frame_generation: Option<u64>,
    /// The generation of the next frame, or `None` once the script has ended the film.
    next_frame_generation: Option<u64>,
}

enum Recording {
    Streamed(Box<StreamedFilm>),
    Spooled(Box<SpooledFilm>),
}

impl Film {
    /// `board` must not be past the plan's first generation. Frames before that only build up the heat.
    pub fn start(mut plan: FilmPlan, path: &Path, board: &Board) -> Result<Self> {
        plan.style.check(board.rect())?;
        plan.format.check_encoder()?;
        if plan.format.is_video() && plan.style.cell_size.is_none() {
            plan.style.resolution.get_or_insert(DEFAULT_VIDEO_RESOLUTION);
        }
        let (style, whole, file) = (&plan.style, board.rect(), AtomicFile::create(path)?);
        let in_use = Frame::area_to_show(whole, board.extent()?);
        let known_area = style.chosen_view(whole).or(Some(in_use).filter(|&area| area == whole));
        let flight = match style.scripted_flight() {
            Some(flight) => Some(flight.clone()),
            None if style.end_view.is_some() || plan.format.is_video() && known_area.is_some() => {
                Some(streamed::flight_from(known_area.unwrap_or(in_use), board, &plan)?)
            }
            None => None,
        };
        let recording = match flight {
            Some(flight) => {
                Recording::Streamed(StreamedFilm::new(file, &plan, board, flight)?.into())
            }
            None => {
                Recording::Spooled(SpooledFilm::new(file, path, board, style, known_area)?.into())
            }
        };
        let next_frame_generation = Some(board.generation());
        Ok(Self { plan, recording, last_frame_generation: None, next_frame_generation })
    }

    pub fn generations_until_next_frame(&self, board: &Board) -> u64 {
        self.next_frame_generation.map_or(u64::MAX, |next| next.saturating_sub(board.generation()))
    }

    /// Adds the frames for the board's generation, if it has any.
    pub fn add_due_frames(&mut self, board: &Board, control: Control) -> Result<()> {
        let (generation, first) = (board.generation(), self.plan.first_generation);
        match &mut self.recording {
            _ if self.next_frame_generation.is_none_or(|next| next > generation) => Ok(()),
            Recording::Streamed(film) if generation < first => {
                self.next_frame_generation = Some(
                    self.plan.generation_after(generation).map_or(first, |next| next.min(first)),
                );
                film.update_heat(board, &self.plan.style, 0.0).map(drop)
            }
            _ => self.add_frames(board, control),
        }
    }

    /// Adds a last frame wherever the run has ended, and completes the file.
    pub fn finish(mut self, board: &Board, control: Control) -> Result<()> {
        let is_in_film = self.plan.end().is_none_or(|end| board.generation() <= end);
        if self.last_frame_generation.is_none_or(|last| last != board.generation() && is_in_film) {
            self.add_frames(board, control)?;
        }
        match self.recording {
            Recording::Streamed(film) => film.finish(),
            Recording::Spooled(film) => film.finish(&self.plan, board, control),
        }
    }

    fn add_frames(&mut self, board: &Board, control: Control) -> Result<()> {
        let (style, generation) = (&self.plan.style, board.generation());
        let (extra, pause) =
            (self.plan.frames_of_pause_at(generation), style.script.flight.pause_at(generation));
        for frame in 0..=extra {
            control.yield_and_check()?;
            match &mut self.recording {
                Recording::Streamed(film) => {
                    film.add_frame(board, style, pause * frame as f64 / extra.max(1) as f64)?
                }
                Recording::Spooled(film) => film.add_frame(board, style)?,
            }
        }
        self.last_frame_generation = Some(generation);
        self.next_frame_generation = self.plan.generation_after(generation);
        Ok(())
    }
}

/// The most blocks that a film with a still camera has along a side.
fn max_side_pixels(style: &PictureStyle) -> u32 {
    match style.resolution {
        Some([width, height]) => width.max(height).max(2),
        None if style.chosen_cell_size().is_some() => MAX_SIDE_PIXELS,
        None => DEFAULT_MAX_SIDE_PIXELS,
    }
}
