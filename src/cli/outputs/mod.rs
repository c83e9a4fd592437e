//! The files that `gpulife run` writes: saved boards, pictures, films, statistics and checkpoints.
//!
//! The run calls `Outputs::write_whatever_is_due` between batches of generations, and
//! `Outputs::finish` at the end. A file that fails never stops the others from being written, so
//! that a long run's work is not lost.

mod board_file;
mod checkpoint;
mod films;
mod options;
mod picture_options;
mod statistics;

use std::io;
use std::num::NonZeroU64;
use std::path::Path;

use anyhow::{Context, Result};

use super::console::{self, cannot_write_message};
use crate::pattern::Header;
use crate::platform::clock::{Duration, Instant};
use crate::platform::control::Control;
use crate::render::populations::{MAX_POINTS, Populations};
use crate::render::{PictureStyle, image};
use crate::{Board, Error, Format, Notes};
use board_file::BoardFile;
use checkpoint::Checkpoint;
use films::Films;
use options::OutputKind;
pub use options::OutputOptions;
use statistics::StatisticsFile;

/// All the output files of one run.
pub struct Outputs<'a> {
    options: &'a OutputOptions,
    notes: Notes,
    picture_style: PictureStyle,
    checkpoint: Option<Checkpoint<'a>>,
    statistics: Option<StatisticsFile<'a>>,
    /// The file of `--stats FILE.svg`, and the points to plot in it.
    plot: Option<(&'a Path, Populations)>,
    films: Films<'a>,
    /// The number of generations between rows of statistics. With `--every`, the run stops there even
    /// if it has no statistics, since checkpoints are due at the same generations.
    generations_between_rows: Option<u64>,
    last_row_generation: Option<u64>,
    last_recorded_generation: Option<u64>,
    /// How long the run has spent on writing rows, frames and checkpoints.
    pub time_spent_writing: Duration,
    /// If several outputs fail at the same generation, the first error stops the run. The other errors
    /// are kept here, and reported at the end.
    other_failures: Vec<anyhow::Error>,
    last_checkpoint_failed: bool,
}

impl<'a> Outputs<'a> {
    /// Opens the outputs for a run of `board` up to the generation `target`. `input` is the path of
    /// the pattern that `board` was made from.
    pub fn start(
        options: &'a OutputOptions,
        input: Option<&Path>,
        board: &Board,
        notes: Notes,
        picture_style: PictureStyle,
        target: Option<u64>,
    ) -> Result<Self> {
        let films = Films::new(options, board, &picture_style, target)?;
        let given_every = options.every.map(NonZeroU64::get);
        let [table, plot] = options.table_and_plot();
        // A plot has room for only so many points, so alone it need not measure every generation.
        let plot_every = target.map_or(1, |target| {
            (target - board.generation()).div_ceil(MAX_POINTS as u64 - 2).max(1)
        });
        let usual_every = table.map(|_| 1).or(plot.map(|_| plot_every));
        let generations_between_rows = given_every.or(usual_every);
        let checkpoint = |path| {
            Checkpoint::new(BoardFile::for_checkpoint(path, board, input), given_every, board)
        };
        let statistics = |path| StatisticsFile::start(path, board, input);
        let checkpoint = options.checkpoint.as_deref().map(checkpoint);
        let statistics = table.map(statistics).transpose()?;
        let earlier = || statistics.as_ref().map(StatisticsFile::earlier_populations);
        let plot = plot.map(|path| (path, earlier().unwrap_or_default()));
        Ok(Self {
            checkpoint,
            statistics,
            plot,
            options,
            notes,
            picture_style,
            films,
            generations_between_rows,
            last_row_generation: None,
            last_recorded_generation: None,
            time_spent_writing: Duration::ZERO,
            other_failures: Vec::new(),
            last_checkpoint_failed: false,
        })
    }

    /// How many generations the board may advance before the next row or frame. Rows fall on multiples
    /// of `generations_between_rows`, so a resumed run writes the same ones.
    pub fn generations_until_next_sample(&self, board: &Board) -> u64 {
        let until_row =
            self.generations_between_rows.map(|every| every - board.generation() % every);
        until_row.unwrap_or(u64::MAX).min(self.films.generations_until_next_frame(board))
    }

    /// Writes whatever is due at this generation.
    pub fn write_whatever_is_due(&mut self, board: &Board) -> Result<()> {
        // If the generation has not changed, the engine is in the middle of a long step, and
        // writing now could throw away its progress.
        if self.last_recorded_generation.replace(board.generation()) == Some(board.generation()) {
            return Ok(());
        }
        let wants_row = self.generations_between_rows.is_some_and(|every| {
            board.generation().is_multiple_of(every) || self.last_row_generation.is_none()
        });
        let wants_frame = self.films.generations_until_next_frame(board) == 0;
        let wants_checkpoint = self.checkpoint.as_ref().is_some_and(|it| it.is_due(board));
        if !wants_row && !wants_frame && !wants_checkpoint {
            return Ok(());
        }
        board.finish()?;
        let started = Instant::now();
        let row = if wants_row { self.add_row(board) } else { Ok(()) };
        let mut failures = row.err().into_iter().chain(self.films.add_due_frames(board));
        let result = failures.next().map_or(Ok(()), Err);
        self.other_failures.extend(failures);
        if wants_checkpoint {
            self.save_rows_and_checkpoint(board);
        }
        self.time_spent_writing += started.elapsed();
        result
    }

    /// Writes every file at the end of the run, even if some of them fail. Returns the result for
    /// each.
    pub fn finish(mut self, board: &Board) -> Vec<Result<()>> {
        let _spinner = (!self.options.uses_standard_output()).then(|| console::spinner("saving"));
        // Write the statistics first, so that the checkpoint is never at a later generation than
        // their last row.
        let mut results = vec![self.add_row(board)];
        results.extend(self.other_failures.drain(..).map(Err));
        results.extend(self.statistics.as_mut().map(StatisticsFile::finish));
        results.push(self.save_plot());
        results.push(self.save_checkpoint(board));
        let header = self.header(board);
        for path in &self.options.output {
            results.push(match OutputKind::of(path) {
                Some(OutputKind::Pattern(_)) => BoardFile::for_output(path).save(board, &header),
                Some(OutputKind::Png) => {
                    image::save_png(board, path, &self.picture_style, Control::NONE)
                        .with_context(|| cannot_write_message(path))
                }
                Some(OutputKind::StandardOutput) => self.print_as_rle(board),
                Some(OutputKind::Film(_)) | None => continue,
            });
        }
        results.extend(self.films.finish(board));
        results
    }

    /// Saves the statistics so far. This takes the place of `finish` when the board has been lost.
    pub fn finish_without_board(mut self) -> Result<()> {
        let table = self.statistics.as_mut().map_or(Ok(()), StatisticsFile::finish);
        table.and(self.save_plot())
    }

    /// Prints the board as RLE. If that fails, it saves a rescue snapshot in the current folder.
    fn print_as_rle(&self, board: &Board) -> Result<()> {
        let printed = match board.write(io::stdout(), Format::Rle, &self.notes) {
            Err(Error::Io(error)) => console::ignore_broken_pipe(Err(error)).map_err(Error::from),
            other => other,
        };
        let mut stand_in = BoardFile::for_output(Path::new("stdout"));
        printed.map_err(|error| stand_in.save_rescue_snapshot(board, &self.header(board), &error))
    }

    /// Adds a row to the statistics, unless this generation has one already.
    fn add_row(&mut self, board: &Board) -> Result<()> {
        if self.last_row_generation.replace(board.generation()) == Some(board.generation()) {
            return Ok(());
        }
        if let Some((_, points)) = &mut self.plot {
            points.add(board.generation(), board.overview_without_hash()?.population);
        }
        self.statistics.as_mut().map_or(Ok(()), |statistics| statistics.add_row(board))
    }

    /// Saves the statistics and the checkpoint during the run. A failure may be temporary, so it is
    /// logged, and the run goes on.
    fn save_rows_and_checkpoint(&mut self, board: &Board) {
        let published =
            self.statistics.as_mut().map_or(Ok(()), StatisticsFile::flush_and_replace_old_file);
        let failures =
            Vec::from_iter(self.save_checkpoint(board).err().into_iter().chain(published.err()));
        if !self.last_checkpoint_failed {
            for error in &failures {
                log::warn!("{error:#}. The run goes on, and tries again at each checkpoint");
            }
        } else if failures.is_empty() {
            log::warn!("checkpoints are saved again");
        }
        self.last_checkpoint_failed = !failures.is_empty();
    }

    fn save_plot(&self) -> Result<()> {
        let Some((path, points)) = &self.plot else { return Ok(()) };
        // If this plot lacks the start of the run, the old file may be the only record of it.
        let lacks_start = points.0.first().is_none_or(|&(generation, _)| generation > 0);
        let saved = points.draft_plot(path, false).and_then(|mut draft| {
            Ok(if lacks_start { draft.commit_with_backup() } else { draft.commit() }?)
        });
        saved.with_context(|| cannot_write_message(path))
    }

    fn save_checkpoint(&mut self, board: &Board) -> Result<()> {
        let header = self.header(board);
        self.checkpoint.as_mut().map_or(Ok(()), |checkpoint| checkpoint.save(board, &header))
    }

    fn header(&self, board: &Board) -> Header {
        let recent_rows = self.statistics.as_ref().map_or(Vec::new(), |it| it.recent_rows.clone());
        Header { recent_rows, ..board.file_header(&self.notes) }
    }
}
