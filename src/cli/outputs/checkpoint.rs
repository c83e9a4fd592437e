//! The file of `--checkpoint`.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::pattern::Source;
use crate::{Board, Format, Notes, Result, words};

const USUAL_INTERVAL: Duration = Duration::from_secs(60);

pub struct Checkpoint<'a> {
    pub path: &'a Path,
    every: Option<u64>,
    last_generation: u64,
    last_time: Instant,
}

impl<'a> Checkpoint<'a> {
    /// Repeating the command that began a run is an easy slip, so a later state is put aside.
    pub fn start(path: &'a Path, every: Option<u64>, board: &Board) -> Result<Self> {
        let old = File::open(path).ok().and_then(|file| Source::open(file, true).ok());
        let reached = old.map_or(0, |old| old.header.generation);
        if reached > board.generation() {
            let aside = path.with_added_extension("old");
            fs::copy(path, &aside)?;
            log::warn!(
                "{} was already at generation {}; to resume that run, give {} as the pattern",
                path.display(),
                words::count(reached),
                aside.display()
            );
        }
        Ok(Self { path, every, last_generation: board.generation(), last_time: Instant::now() })
    }

    pub fn is_due(&self, board: &Board) -> bool {
        let is_time = match self.every {
            Some(every) => board.generation().is_multiple_of(every),
            None => self.last_time.elapsed() >= USUAL_INTERVAL,
        };
        is_time && board.generation() > self.last_generation
    }

    pub fn save(&mut self, board: &Board, notes: &Notes) -> Result<()> {
        let (format, gzipped) = Format::of_path(self.path).unwrap_or((Format::Snapshot, false));
        board.save_as(self.path, format, gzipped, notes)?;
        (self.last_generation, self.last_time) = (board.generation(), Instant::now());
        Ok(())
    }
}
