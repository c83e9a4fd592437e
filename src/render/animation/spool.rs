//! A temporary file that holds each frame of a film, as compressed cell counts, until the run ends.

use std::hash::BuildHasher;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use rustc_hash::FxBuildHasher;

use crate::platform::files::File;
use crate::platform::{atomic_file, files};
use crate::render::frame::Frame;
use crate::{Board, Result};

const COMPRESSION_LEVEL: i32 = 1;

pub struct Spool {
    file: File,
    pub frames: Vec<SpooledFrame>,
}

/// Describes one frame in the spool.
#[derive(Clone, Copy)]
pub struct SpooledFrame {
    pub frame: Frame,
    pub generation: u64,
    /// A hash of the frame's counts and size, which does not depend on its position.
    pub hash: u64,
    /// Where the frame's counts start in the file, in bytes.
    offset: u64,
    /// How many counts the frame has.
    length: usize,
}

impl Spool {
    /// Makes the spool in the same folder as the film, because the system's temporary folder may be
    /// in memory.
    pub fn beside(film: &Path) -> Result<Self> {
        let film = atomic_file::target(film)?;
        Ok(Self { file: files::tempfile_in(film.parent().unwrap_or(&film))?, frames: Vec::new() })
    }

    pub fn add(&mut self, frame: Frame, board: &Board) -> Result<()> {
        let (counts, offset) = (frame.count(board)?, self.file.stream_position()?);
        let bytes: &[u8] = bytemuck::cast_slice(&counts);
        zstd::stream::copy_encode(bytes, &self.file, COMPRESSION_LEVEL)?;
        let hash = FxBuildHasher.hash_one((&counts, frame.blocks(), frame.cells_per_pixel));
        let (generation, length) = (board.generation(), counts.len());
        self.frames.push(SpooledFrame { frame, generation, hash, offset, length });
        Ok(())
    }

    pub fn counts(&mut self, spooled: SpooledFrame) -> Result<Vec<u32>> {
        self.file.seek(SeekFrom::Start(spooled.offset))?;
        let mut counts = vec![0u32; spooled.length];
        zstd::Decoder::new(&self.file)?.read_exact(bytemuck::cast_slice_mut(&mut counts))?;
        Ok(counts)
    }
}
