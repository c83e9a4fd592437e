//! Writes the CSV file of `--stats`, with one row for each sampled generation. A resumed run keeps
//! the earlier rows, and continues after them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::board_file;
use crate::board::Overview;
use crate::cli::console::cannot_write_message;
use crate::platform::atomic_file::{self, AtomicFile};
use crate::platform::numbers;
use crate::render::populations::Populations;
use crate::{Board, Rect};

const HEADER: &str = "generation,population,x,y,width,height,hash";
/// Stands for a missing hash, since an empty last field would look like a row that was cut short.
const MISSING_HASH_TEXT: &str = "null";
/// How many of the last rows are stored in a snapshot.
const MAX_RECENT_ROWS: usize = 8;

pub struct StatisticsFile<'a> {
    path: &'a Path,
    file: AtomicFile,
    /// Whether the temporary file has replaced the old file yet. After that, rows are appended to
    /// the real file.
    has_replaced_old_file: bool,
    /// The file's length in bytes, to the end of the last whole row.
    bytes_in_whole_rows: u64,
    /// How many rows were kept from the old file.
    kept_rows: usize,
    /// The last few rows, which are stored in snapshots. A resumed run compares them with the CSV
    /// file, to be sure that the file is its own even if the file's final rows were lost.
    pub recent_rows: Vec<String>,
}

impl<'a> StatisticsFile<'a> {
    /// Starts a new file. If the rows of the existing file lead up to `board`, the run is being
    /// resumed, and those rows are copied into the new file. `input` is the path of the pattern
    /// that `board` was made from.
    pub fn start(path: &'a Path, board: &Board, input: Option<&Path>) -> Result<Self> {
        let start = || {
            let mut file = AtomicFile::create(path)?;
            writeln!(file, "{HEADER}")?;
            let kept = rows_leading_up_to(board, path, input)?;
            let mut recent_rows = Vec::new();
            for old in lines_of(path).skip(1).take(kept) {
                writeln!(file, "{old}")?;
                push_recent_row(&mut recent_rows, old);
            }
            file.flush()?;
            let bytes_in_whole_rows = file.as_file().metadata()?.len();
            anyhow::Ok(Self {
                path,
                file,
                has_replaced_old_file: false,
                bytes_in_whole_rows,
                kept_rows: kept,
                recent_rows,
            })
        };
        start().with_context(|| cannot_write_message(path))
    }

    /// The generation and population in each row that a resumed run has kept.
    pub fn earlier_populations(&self) -> Populations {
        let points = lines_of(self.path).skip(1).take(self.kept_rows).filter_map(|row| {
            let mut fields = row.split(',');
            Some((fields.next()?.parse().ok()?, fields.next()?.parse().ok()?))
        });
        let mut populations = Populations::default();
        points.for_each(|(generation, population)| populations.add(generation, population));
        populations
    }

    /// Appends the row for the board's generation. Rows are not buffered, so a failure loses only
    /// this row, and a resumed run writes it again.
    pub fn add_row(&mut self, board: &Board) -> Result<()> {
        let (row, mut file) = (csv_row(board)? + "\n", self.file.as_file());
        if let Err(error) = file.write_all(row.as_bytes()) {
            // Cut off the partly written row. If even that fails, a resumed run will drop the row.
            _ = file.set_len(self.bytes_in_whole_rows).and_then(|()| file.seek(SeekFrom::End(0)));
            return Err(error).with_context(|| cannot_write_message(self.path));
        }
        self.bytes_in_whole_rows += row.len() as u64;
        push_recent_row(&mut self.recent_rows, row.trim_end().to_owned());
        Ok(())
    }

    /// Flushes the rows to disk. The first time, it also renames the temporary file into place, so
    /// that later rows survive too if the run is killed.
    pub fn flush_and_replace_old_file(&mut self) -> Result<()> {
        let done = if self.has_replaced_old_file {
            self.file.sync()
        } else {
            self.file.commit_with_backup()
        };
        self.has_replaced_old_file |= done.is_ok();
        done.with_context(|| cannot_write_message(self.path))
    }

    /// Publishes the file at the end of the run. If the old file cannot be replaced, the rows are
    /// saved beside it under another name.
    pub fn finish(&mut self) -> Result<()> {
        let Err(error) = self.flush_and_replace_old_file() else { return Ok(()) };
        let rescue = atomic_file::unused_name(self.path, "rescue", ".csv");
        if !self.has_replaced_old_file && self.file.commit_as(&rescue).is_ok() {
            anyhow::bail!("{error:#}. The rows are saved in {} instead", rescue.display());
        }
        Err(error)
    }
}

fn push_recent_row(recent_rows: &mut Vec<String>, row: String) {
    recent_rows.push(row);
    recent_rows.drain(..recent_rows.len().saturating_sub(MAX_RECENT_ROWS));
}

fn csv_row(board: &Board) -> crate::Result<String> {
    let Overview { population, bounds, hash } = board.overview()?;
    let bounds = match bounds {
        Some(Rect { x, y, width, height }) => format!("{x},{y},{width},{height}"),
        None => ",,,".to_owned(),
    };
    let hash = hash.map_or(MISSING_HASH_TEXT.to_owned(), |hash| format!("{hash:016x}"));
    Ok(format!("{},{population},{bounds},{hash}", board.generation()))
}

/// A row's generation, or `None` if the row was cut short.
fn generation_of(row: &str) -> Option<u64> {
    let fields: Vec<&str> = row.split(',').collect();
    let &[generation, _, _, _, _, _, hash] = fields.as_slice() else { return None };
    generation.parse().ok().filter(|_| hash.len() == 16 || hash == MISSING_HASH_TEXT)
}

/// How many rows of the existing file at `path` are earlier generations of the run that `board`
/// continues. It is 0 if the file is from another run.
fn rows_leading_up_to(board: &Board, path: &Path, input: Option<&Path>) -> crate::Result<usize> {
    let (now, mut count, mut last) = (board.generation(), 0, None);
    for old in lines_of(path).skip(1) {
        match generation_of(&old) {
            Some(generation) if generation < now => {
                (count, last) = (count + 1, Some((generation, old)))
            }
            Some(_) => return Ok(if old == csv_row(board)? { count } else { 0 }),
            None => break,
        }
    }
    // The file ends before the board's generation, as it does if a failed write stopped the run. So
    // compare its last row with the rows that are stored in the snapshot.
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

/// The lines of the file at `path`, or none if it cannot be opened.
fn lines_of(path: &Path) -> impl Iterator<Item = String> {
    let lines = File::open(path).into_iter().flat_map(|file| BufReader::new(file).lines());
    lines.map_while(io::Result::ok)
}
