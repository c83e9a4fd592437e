//! The CSV file of `--stats`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::board_file;
use crate::board::Overview;
use crate::cli::console::cannot_write;
use crate::platform::atomic_file::{self, AtomicFile};
use crate::platform::numbers;
use crate::{Board, Rect};

const HEADER: &str = "generation,population,x,y,width,height,hash";
/// Stands for a missing hash, since an empty last field would look like a row that was cut short.
const NO_HASH: &str = "null";
/// A snapshot holds this many of the last rows.
const MAX_RECENT_ROWS: usize = 8;

pub struct Statistics<'a> {
    path: &'a Path,
    file: AtomicFile,
    /// Whether the draft has replaced the old file. Later rows are then appended in place.
    is_published: bool,
    /// The file's length in bytes, to the end of the last whole row.
    length: u64,
    /// A snapshot holds these, so that a resumed run can tell its own file even if that ends early.
    pub recent_rows: Vec<String>,
}

impl<'a> Statistics<'a> {
    /// If the old file's rows lead up to `board`, the run is being resumed, and they are kept.
    /// `input` is the pattern that `board` was made from.
    pub fn start(path: &'a Path, board: &Board, input: Option<&Path>) -> Result<Self> {
        let start = || {
            let mut file = AtomicFile::create(path)?;
            writeln!(file, "{HEADER}")?;
            let kept = rows_leading_up_to(board, path, input)?;
            let mut recent_rows = Vec::new();
            for old in lines_of(path).skip(1).take(kept) {
                writeln!(file, "{old}")?;
                remember(&mut recent_rows, old);
            }
            file.flush()?;
            let length = file.as_file().metadata()?.len();
            anyhow::Ok(Self { path, file, is_published: false, length, recent_rows })
        };
        start().with_context(|| cannot_write(path))
    }

    /// Rows are not buffered, so a failure loses only this row, which a resumed run writes first.
    pub fn add_row(&mut self, board: &Board) -> Result<()> {
        let (row, mut file) = (row(board)? + "\n", self.file.as_file());
        if let Err(error) = file.write_all(row.as_bytes()) {
            // If even this fails, resuming drops the torn row.
            _ = file.set_len(self.length).and_then(|()| file.seek(SeekFrom::End(0)));
            return Err(error).with_context(|| cannot_write(self.path));
        }
        self.length += row.len() as u64;
        remember(&mut self.recent_rows, row.trim_end().to_owned());
        Ok(())
    }

    /// Syncs the rows and puts the file in place, so that later rows also survive if the run is
    /// killed.
    pub fn publish(&mut self) -> Result<()> {
        let done =
            if self.is_published { self.file.sync() } else { self.file.commit_with_backup() };
        self.is_published |= done.is_ok();
        done.with_context(|| cannot_write(self.path))
    }

    /// If the old file cannot be replaced, the rows go beside it.
    pub fn finish(&mut self) -> Result<()> {
        let Err(error) = self.publish() else { return Ok(()) };
        let rescue = atomic_file::unused_name(self.path, "rescue", ".csv");
        if !self.is_published && self.file.commit_as(&rescue).is_ok() {
            anyhow::bail!("{error:#}. The rows are saved in {} instead", rescue.display());
        }
        Err(error)
    }
}

fn remember(recent_rows: &mut Vec<String>, row: String) {
    recent_rows.push(row);
    recent_rows.drain(..recent_rows.len().saturating_sub(MAX_RECENT_ROWS));
}

fn row(board: &Board) -> crate::Result<String> {
    let Overview { population, bounds, hash } = board.overview()?;
    let bounds = match bounds {
        Some(Rect { x, y, width, height }) => format!("{x},{y},{width},{height}"),
        None => ",,,".to_owned(),
    };
    let hash = hash.map_or(NO_HASH.to_owned(), |hash| format!("{hash:016x}"));
    Ok(format!("{},{population},{bounds},{hash}", board.generation()))
}

/// A row's generation, or `None` if the row was cut short.
fn generation_of(row: &str) -> Option<u64> {
    let fields: Vec<&str> = row.split(',').collect();
    let &[generation, _, _, _, _, _, hash] = fields.as_slice() else { return None };
    generation.parse().ok().filter(|_| hash.len() == 16 || hash == NO_HASH)
}

/// How many of the file's rows are earlier states of the run that `board` is in.
fn rows_leading_up_to(board: &Board, path: &Path, input: Option<&Path>) -> crate::Result<usize> {
    let (now, mut count, mut last) = (board.generation(), 0, None);
    for old in lines_of(path).skip(1) {
        match generation_of(&old) {
            Some(generation) if generation < now => {
                (count, last) = (count + 1, Some((generation, old)))
            }
            Some(_) => return Ok(if old == row(board)? { count } else { 0 }),
            None => break,
        }
    }
    // No row is left to compare with the board, as when a failed write is what stopped the run.
    let Some((generation, last)) = last else { return Ok(0) };
    let header = input.filter(|input| input.is_file()).and_then(board_file::header_of);
    let recent_rows = header.map_or(Vec::new(), |header| header.recent_rows);
    let Some(at) = recent_rows.iter().position(|row| *row == last) else { return Ok(0) };
    if recent_rows.get(at + 1).and_then(|next| generation_of(next)).is_some_and(|next| next < now) {
        let [last, now] = [generation, now].map(numbers::count);
        log::warn!("{} was cut short, and has no rows between {last} and {now}", path.display());
    }
    Ok(count)
}

/// A missing file has no lines.
fn lines_of(path: &Path) -> impl Iterator<Item = String> {
    let lines = File::open(path).into_iter().flat_map(|file| BufReader::new(file).lines());
    lines.map_while(io::Result::ok)
}
