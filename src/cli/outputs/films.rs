//! The GIFs and videos that one run records.

use std::path::Path;

use anyhow::{Context, Result};

use super::OutputOptions;
use crate::cli::console::cannot_write_message;
use crate::cli::usage_error;
use crate::platform::control::Control;
use crate::platform::numbers;
use crate::render::film::{Film, FilmPlan};
use crate::{Board, PictureStyle};

const WARM_UP_FRAMES: u64 = 8;

pub struct Films<'a> {
    /// The films that have not reached their first generation.
    planned: Vec<(&'a Path, FilmPlan)>,
    /// A film that fails is removed from this list, so that a partial file never replaces the old one.
    recording: Vec<(&'a Path, Film)>,
}

impl<'a> Films<'a> {
    /// Plans the films for a run of `board` up to the generation `target`.
    pub fn new(
        options: &'a OutputOptions,
        board: &Board,
        style: &PictureStyle,
        target: Option<u64>,
    ) -> Result<Self> {
        let first_generation = options.pictures.film_from.unwrap_or(0).max(board.generation());
        let arrival = style.arrival_generation;
        if target.is_some_and(|target| target < first_generation) {
            return Err(usage_error("the run ends before --film-from"));
        } else if arrival.is_some_and(|arrival| arrival <= first_generation) {
            let first = numbers::count(first_generation);
            return Err(usage_error(format!(
                "--arrive-at must be after the film's start, at generation {first}"
            )));
        } else if style.end_view.is_some() && arrival.or(target).is_none() {
            return Err(usage_error("--end-view needs -g, --to or --arrive-at"));
        }
        let plan = |(path, format)| {
            let plan = FilmPlan {
                format,
                style: style.clone(),
                first_generation,
                last_generation: target,
                is_aligned: true,
            };
            plan.check_length().map_err(|error| {
                usage_error(format!(
                    "{error}, so shorten the run with -g, or raise --every. A video has no limit"
                ))
            })?;
            Ok((path, plan))
        };
        Ok(Self {
            planned: options.films().map(plan).collect::<Result<_>>()?,
            recording: Vec::new(),
        })
    }

    pub fn generations_until_next_frame(&self, board: &Board) -> u64 {
        let starts = self
            .planned
            .iter()
            .map(|(_, plan)| warm_up_generation(plan).saturating_sub(board.generation()));
        let frames =
            self.recording.iter().map(|(_, film)| film.generations_until_next_frame(board));
        starts.chain(frames).min().unwrap_or(u64::MAX)
    }

    /// Starts the films and adds the frames that are due at this generation. Returns any failures.
    pub fn add_due_frames(&mut self, board: &Board) -> Vec<anyhow::Error> {
        let mut failures = Vec::new();
        let mut fail = |path, error| {
            failures.push(anyhow::Error::from(error).context(cannot_write_message(path)))
        };
        for (path, plan) in
            self.planned.extract_if(.., |(_, plan)| warm_up_generation(plan) <= board.generation())
        {
            match Film::start(plan, path, board) {
                Ok(film) => self.recording.push((path, film)),
                Err(error) => fail(path, error),
            }
        }
        self.recording.retain_mut(|(path, film)| {
            film.add_due_frames(board, Control::NONE).map_err(|error| fail(path, error)).is_ok()
        });
        failures
    }

    /// Completes each film, and returns the results.
    pub fn finish(mut self, board: &Board) -> Vec<Result<()>> {
        let mut results = Vec::from_iter(self.add_due_frames(board).into_iter().map(Err));
        for (path, _) in self.planned {
            log::warn!("{} is not written, since the run ended before --film-from", path.display());
        }
        for (path, film) in self.recording {
            results.push(
                film.finish(board, Control::NONE).with_context(|| cannot_write_message(path)),
            );
        }
        results
    }
}

/// The generation at which to start the film, if the board is not past it yet. A flight starts a few
/// frames early and discards them, so that its first real frame already has heat and trails.
fn warm_up_generation(FilmPlan { style, first_generation, .. }: &FilmPlan) -> u64 {
    let frames = if style.end_view.is_some() { WARM_UP_FRAMES } else { 0 };
    first_generation.saturating_sub(style.generations_per_frame.unwrap_or(1).saturating_mul(frames))
}
