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
    file_offset: u64,
    /// How many counts the frame has.
    number_of_counts: usize,
}

impl Spool {
    /// Makes the spool in the same folder as the film, because the system's temporary folder may be
    /// in memory.
    pub fn in_folder_of(film: &Path) -> Result<Self> {
        let film = atomic_file::target(film)?;
        Ok(Self { file: files::tempfile_in(film.parent().unwrap_or(&film))?, frames: Vec::new() })
    }

    pub fn add(&mut self, frame: Frame, board: &Board) -> Result<()> {
        let (counts, file_offset) = (frame.count_cells(board)?, self.file.stream_position()?);
        let bytes: &[u8] = bytemuck::cast_slice(&counts);
        zstd::stream::copy_encode(bytes, &self.file, COMPRESSION_LEVEL)?;
        let hash = FxBuildHasher.hash_one((
            &counts,
            frame.blocks_across_and_down(),
            frame.cells_per_pixel,
        ));
        let (generation, number_of_counts) = (board.generation(), counts.len());
        self.frames.push(SpooledFrame { frame, generation, hash, file_offset, number_of_counts });
        Ok(())
    }

    pub fn read_counts(&mut self, spooled: SpooledFrame) -> Result<Vec<u32>> {
        self.file.seek(SeekFrom::Start(spooled.file_offset))?;
        let mut counts = vec![0u32; spooled.number_of_counts];
        zstd::Decoder::new(&self.file)?.read_exact(bytemuck::cast_slice_mut(&mut counts))?;
        Ok(counts)
    }
}
