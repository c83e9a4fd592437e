//! The CSV file of `--stats`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use crate::atomic_file::AtomicFile;
use crate::{Board, Rect, Result, Summary};

pub struct Statistics {
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    Draft(AtomicFile),
    /// It has replaced the old file, and grows by whole rows.
    Published(File),
}

impl Statistics {
    /// If the old file has a row for this very state, the run is being resumed, and the rows
    /// before that one are kept.
    pub fn start(path: &Path, board: &Board) -> Result<Self> {
        let mut draft = AtomicFile::create(path)?;
        let old_rows = || {
            let old = File::open(path).into_iter().flat_map(|file| BufReader::new(file).lines());
            old.map_while(io::Result::ok).skip(1)
        };
        let first = row(board)?;
        let kept = old_rows().position(|old| old == first).unwrap_or(0);
        writeln!(draft, "generation,population,x,y,width,height,hash")?;
        old_rows().take(kept).try_for_each(|old| writeln!(draft, "{old}"))?;
        Ok(Self { path: path.to_owned(), sink: Sink::Draft(draft) })
    }

    pub fn add_row(&mut self, board: &Board) -> Result<()> {
        let out: &mut dyn Write = match &mut self.sink {
            Sink::Draft(draft) => draft,
            Sink::Published(file) => file,
        };
        Ok(out.write_all((row(board)? + "\n").as_bytes())?)
    }

    /// Makes the rows so far, and those to come, outlast a kill.
    pub fn publish(mut self) -> Result<Self> {
        if let Sink::Draft(mut draft) = self.sink {
            draft.commit_with_backup()?;
            self.sink = Sink::Published(File::options().append(true).open(&self.path)?);
        }
        Ok(self)
    }
}

fn row(board: &Board) -> Result<String> {
    let Summary { population, bounds, hash } = board.summary()?;
    let bounds = match bounds {
        Some(Rect { x, y, width, height }) => format!("{x},{y},{width},{height}"),
        None => ",,,".to_owned(),
    };
    Ok(format!("{},{population},{bounds},{hash:016x}", board.generation()))
}
