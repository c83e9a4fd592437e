//! What the user asks for in the Export dialog, and the recording of a GIF.

use std::path::Path;

use crate::platform::control::Control;
use crate::render::PictureStyle;
use crate::render::animation::Animation;
use crate::run::Runner;
use crate::{Board, Result};

#[derive(Clone, Default, PartialEq)]
pub struct Export {
    pub style: PictureStyle,
    /// The length of an animated GIF, or `None` for a still PNG.
    pub film: Option<FilmLength>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct FilmLength {
    pub generations: u64,
    /// Generations from one frame to the next.
    pub every: u64,
}

impl Export {
    pub fn extension(&self) -> &'static str {
        if self.film.is_some() { "gif" } else { "png" }
    }
}

impl FilmLength {
    /// Runs `board` on from its present generation, and writes the frames to `path` as a GIF.
    pub fn record(
        self,
        mut board: Board,
        path: &Path,
        style: PictureStyle,
        control: Control,
    ) -> Result<()> {
        let (mut animation, end) =
            (Animation::new(path, &board, style)?, board.generation_after(self.generations)?);
        animation.add_frame(&board)?;
        while board.generation() < end {
            let next_frame = board.generation().saturating_add(self.every).min(end);
            Runner::new(&mut board, control).run_to(next_frame)?;
            animation.add_frame(&board)?;
        }
        animation.finish(&board)
    }
}
