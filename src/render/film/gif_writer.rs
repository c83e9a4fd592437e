//! Compresses the frames of a film in parallel, and writes them to a GIF file.

use std::io;

use rayon::prelude::*;

use crate::Result;
use crate::platform::atomic_file::AtomicFile;
use crate::platform::threads;
use crate::render::colour_table::ColourTable;
use crate::render::raster::PackedColour;

/// How many frames are compressed in parallel. Each takes a byte of memory for each pixel.
const FRAMES_COMPRESSED_AT_ONCE: usize = 4;
const PIXELS_PER_TASK: usize = 1 << 16;

pub struct GifWriter {
    size: [u16; 2],
    table: ColourTable,
    /// How long each frame shows, in hundredths of a second.
    delay_centiseconds: u16,
    pending_frames: Vec<gif::Frame<'static>>,
    encoder: gif::Encoder<AtomicFile>,
}

impl GifWriter {
    pub fn new(
        file: AtomicFile,
        size: [u32; 2],
        table: ColourTable,
        seconds_per_frame: f64,
    ) -> Result<Self> {
        let size = size.map(|pixels| pixels as u16);
        let mut encoder = gif::Encoder::new(file, size[0], size[1], table.colours.as_flattened())
            .map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        let delay_centiseconds = (seconds_per_frame * 100.0).round() as u16;
        Ok(Self { size, table, delay_centiseconds, pending_frames: Vec::new(), encoder })
    }

    pub fn add(&mut self, pixels: &[PackedColour]) -> Result<()> {
        let parts = pixels.par_chunks(PIXELS_PER_TASK).map(|part| self.table.indices(part));
        let indices = parts.collect::<Vec<_>>().concat();
        let frame = gif::Frame::from_indexed_pixels(self.size[0], self.size[1], indices, None);
        self.pending_frames.push(gif::Frame { delay: self.delay_centiseconds, ..frame });
        if self.pending_frames.len() == FRAMES_COMPRESSED_AT_ONCE {
            self.write_pending_frames()?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.write_pending_frames()?;
        Ok(self.encoder.into_inner().map_err(io::Error::other)?.commit()?)
    }

    fn write_pending_frames(&mut self) -> Result<()> {
        self.pending_frames.par_iter_mut().for_each(|frame| {
            threads::allow_frames();
            frame.make_lzw_pre_encoded();
        });
        for frame in self.pending_frames.drain(..) {
            self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(io::Error::other)?;
        }
        Ok(())
    }
}
