//! Records a run as an animated GIF.
//!
//! Every frame shows the same area. Unless that is the whole board from the start, it is known only
//! at the end, because the pattern may grow or move. Until then each frame waits in a temporary
//! file, as counts of cells in blocks that add up exactly to those of the final scale.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::frame::Frame;
use super::palette::{DARK, Palette};
use crate::atomic_file::{self, AtomicFile};
use crate::{Board, Rect, Result};

pub const MOST_FRAMES: u64 = 10_000;
const LONGEST_SIDE: u32 = 1024;
const HUNDREDTHS_PER_FRAME: u16 = 6;
/// Each takes up to 10 MB while it is being compressed.
const FRAMES_AT_ONCE: usize = 4;
const SPOOL_COMPRESSION_LEVEL: i32 = 1;

pub struct Animation(Recording);

enum Recording {
    WholeBoard(Film),
    LivePart(Spool),
}

impl Animation {
    pub fn new(path: &Path, board: &Board) -> Result<Self> {
        let (whole, palette) = (board.size().rect(), DARK.under(board.rule()));
        Ok(Self(if Frame::area_to_show(whole, board.population_and_extent()?.1) == whole {
            Recording::WholeBoard(Film::new(path, Frame::new(whole, LONGEST_SIDE), palette)?)
        } else {
            Recording::LivePart(Spool::new(path, whole, palette)?)
        }))
    }

    pub fn add_frame(&mut self, board: &Board) -> Result<()> {
        match &mut self.0 {
            Recording::WholeBoard(film) => film.add(&film.compressed(&film.frame.count(board)?)),
            Recording::LivePart(spool) => spool.add(board),
        }
    }

    pub fn finish(self) -> Result<()> {
        let film = match self.0 {
            Recording::WholeBoard(film) => film,
            Recording::LivePart(spool) => spool.into_film()?,
        };
        Ok(film.encoder.into_inner().map_err(io::Error::other)?.commit()?)
    }
}

/// Frames that wait for the film's area to be known.
struct Spool {
    film_path: PathBuf,
    board: Rect,
    palette: Palette,
    /// All that has been alive so far.
    live: Option<Rect>,
    frames: Vec<Frame>,
    /// Those of every frame, end to end.
    counts: zstd::Encoder<'static, File>,
}

impl Spool {
    fn new(film_path: &Path, board: Rect, palette: Palette) -> Result<Self> {
        // It goes beside the film, because the system's temporary folder may be in memory.
        let film_path = atomic_file::target(film_path)?;
        let file = tempfile::tempfile_in(film_path.parent().unwrap_or(&film_path))?;
        let counts = zstd::Encoder::new(file, SPOOL_COMPRESSION_LEVEL)?;
        Ok(Self { film_path, board, palette, live: None, frames: Vec::new(), counts })
    }

    fn add(&mut self, board: &Board) -> Result<()> {
        let live_now = board.population_and_extent()?.1;
        self.live = self.live.into_iter().chain(live_now).reduce(Rect::union);
        let so_far = self.frame_so_far();
        let frame = so_far.part(live_now.unwrap_or(Rect::of_cell((so_far.area.x, so_far.area.y))));
        self.counts.write_all(bytemuck::cast_slice(&frame.count(board)?))?;
        self.frames.push(frame);
        Ok(())
    }

    fn frame_so_far(&self) -> Frame {
        Frame::aligned(Frame::area_to_show(self.board, self.live), self.board, LONGEST_SIDE)
    }

    fn into_film(self) -> Result<Film> {
        let mut film = Film::new(&self.film_path, self.frame_so_far(), self.palette)?;
        let mut file = self.counts.finish()?;
        file.rewind()?;
        let mut spooled = zstd::Decoder::new(file)?;
        let mut read = |frame: &Frame| {
            let mut counts = vec![0u32; frame.blocks().iter().product()];
            spooled.read_exact(bytemuck::cast_slice_mut(&mut counts)).map(|()| (*frame, counts))
        };
        for frames in self.frames.chunks(FRAMES_AT_ONCE) {
            let frames: Vec<_> = frames.iter().map(&mut read).collect::<io::Result<_>>()?;
            let compressed: Vec<_> = frames
                .into_par_iter()
                .map(|(frame, counts)| film.compressed(&film.frame.recount(frame, &counts)))
                .collect();
            compressed.iter().try_for_each(|frame| film.add(frame))?;
        }
        Ok(film)
    }
}

struct Film {
    frame: Frame,
    palette: Palette,
    encoder: gif::Encoder<AtomicFile>,
}

impl Film {
    fn new(path: &Path, frame: Frame, palette: Palette) -> Result<Self> {
        let (file, (width, height)) = (AtomicFile::create(path)?, frame.size());
        let mut encoder =
            gif::Encoder::new(file, width as u16, height as u16, &frame.colours(&palette))
                .map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { frame, palette, encoder })
    }

    fn compressed(&self, counts: &[u32]) -> gif::Frame<'static> {
        let population = counts.iter().map(|&count| u64::from(count)).sum();
        let pixels = self.frame.pixels(counts, &self.palette, self.frame.area.density(population));
        let (width, height) = self.frame.size();
        let mut frame = gif::Frame::from_indexed_pixels(width as u16, height as u16, pixels, None);
        frame.delay = HUNDREDTHS_PER_FRAME;
        frame.make_lzw_pre_encoded();
        frame
    }

    fn add(&mut self, compressed: &gif::Frame) -> Result<()> {
        Ok(self.encoder.write_lzw_pre_encoded_frame(compressed).map_err(io::Error::other)?)
    }
}
