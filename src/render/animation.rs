//! Records a run as an animated GIF.

use std::io;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use rayon::prelude::*;

use super::frame::Frame;
use super::palette::DARK;
use crate::atomic_file::AtomicFile;
use crate::{Board, Cells, Error, Rect, Result};

pub const MOST_FRAMES: u64 = 10_000;
const LONGEST_SIDE: u32 = 1024;
const HUNDREDTHS_PER_FRAME: u16 = 6;
const FRAMES_AT_ONCE: usize = 64;
const MOST_HELD_BYTES: u64 = 1 << 30;

pub struct Animation {
    path: PathBuf,
    board: Rect,
    /// Every frame shows the same area. Until that is known to be the whole board, frames wait
    /// here, because the pattern may yet grow or move.
    held: Vec<Cells>,
    held_bytes: u64,
    live: Option<Rect>,
    film: Option<Film>,
}

impl Animation {
    pub fn new(path: &Path, board: &Board) -> Self {
        Self {
            path: path.to_owned(),
            board: board.size().rect(),
            held: Vec::new(),
            held_bytes: 0,
            live: None,
            film: None,
        }
    }

    pub fn add_frame(&mut self, board: &Board) -> Result<()> {
        if self.film.is_none() {
            self.live = self.live.into_iter().chain(board.census()?.1).reduce(Rect::union);
            if Frame::area_to_show(self.board, self.live) == self.board {
                self.film = Some(self.start_film()?);
            }
        }
        if let Some(film) = &mut self.film {
            return film.add(&film.compressed(board.bands(self.board))?);
        }
        let cells = board.read(self.board)?;
        self.held_bytes += cells.bytes();
        if self.held_bytes > MOST_HELD_BYTES {
            return Err(Error::Invalid(format!(
                "the frames need more than {}; take fewer",
                ByteSize(MOST_HELD_BYTES)
            )));
        }
        self.held.push(cells);
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        let film = self.film.take().map_or_else(|| self.start_film(), Ok)?;
        Ok(film.encoder.into_inner().map_err(io::Error::other)?.commit()?)
    }

    fn start_film(&mut self) -> Result<Film> {
        let frame = Frame::new(Frame::area_to_show(self.board, self.live), LONGEST_SIDE);
        let (width, height) = frame.size();
        let file = AtomicFile::create(&self.path)?;
        let mut encoder = gif::Encoder::new(file, width as u16, height as u16, &DARK.ramp())
            .map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        let mut film = Film { frame, encoder };
        for some in std::mem::take(&mut self.held).chunks(FRAMES_AT_ONCE) {
            let compress = |cells: &Cells| film.compressed([Ok(cells.clone())].into_iter());
            let frames: Vec<_> = some.par_iter().map(compress).collect::<Result<_>>()?;
            frames.iter().try_for_each(|frame| film.add(frame))?;
        }
        Ok(film)
    }
}

struct Film {
    frame: Frame,
    encoder: gif::Encoder<AtomicFile>,
}

impl Film {
    fn compressed(
        &self,
        bands: impl Iterator<Item = Result<Cells>>,
    ) -> Result<gif::Frame<'static>> {
        let (width, height) = self.frame.size();
        let mut frame = gif::Frame::from_indexed_pixels(
            width as u16,
            height as u16,
            self.frame.draw(bands)?,
            None,
        );
        frame.delay = HUNDREDTHS_PER_FRAME;
        frame.make_lzw_pre_encoded();
        Ok(frame)
    }

    fn add(&mut self, compressed: &gif::Frame) -> Result<()> {
        Ok(self.encoder.write_lzw_pre_encoded_frame(compressed).map_err(io::Error::other)?)
    }
}
