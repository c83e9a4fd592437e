//! The options of `gpulife run` that name output files, and the checks on them before the run
//! starts.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;

use super::picture_options::PictureOptions;
use crate::cli::board_options::parse_positive_count;
use crate::cli::console::{self, JsonFlag, cannot_write_message};
use crate::cli::usage_error;
use crate::pattern::format;
use crate::platform::atomic_file;
use crate::platform::file_names::has_extension;
use crate::render::film::FilmFormat;
use crate::{Board, Format, Notes, PictureStyle};

fn output_help() -> String {
    format!(
        "Save the result as {} (with .gz to compress), as a .png, or as a film in .gif, .mp4 or .webm; - prints RLE. May be given more than once",
        format::written_extensions_in_words()
    )
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output options")]
pub struct OutputOptions {
    #[arg(short, long, value_name = "FILE", help = output_help())]
    pub(super) output: Vec<PathBuf>,

    /// Record generation, population, bounds and hash as CSV, or plot the population in FILE.svg. Give it twice for both
    #[arg(long, value_name = "FILE")]
    pub(super) stats: Vec<PathBuf>,

    /// Keep a snapshot up to date, to resume from
    #[arg(long, value_name = "FILE")]
    pub(super) checkpoint: Option<PathBuf>,

    /// Generations between frames, statistics and checkpoints [default: 1; a minute for checkpoints]
    #[arg(long, value_name = "K", value_parser = parse_positive_count)]
    pub(super) every: Option<NonZeroU64>,

    #[command(flatten)]
    pub(super) pictures: PictureOptions,
}

/// What an `-o` option asks for, judged by its file's name.
#[derive(Clone, Copy, PartialEq)]
pub enum OutputKind {
    StandardOutput,
    Pattern(Format),
    Png,
    Film(FilmFormat),
}

impl OutputKind {
    pub fn of(path: &Path) -> Option<Self> {
        match FilmFormat::of(path) {
            Some(format) => Some(Self::Film(format)),
            None if path == "-" => Some(Self::StandardOutput),
            None if has_extension(path, "png") => Some(Self::Png),
            None => Format::of_path(path).ok().map(|(format, _)| Self::Pattern(format)),
        }
    }
}

impl OutputOptions {
    pub fn has_any_output(&self) -> bool {
        self.writes_cells() || !self.stats.is_empty()
    }

    /// Warns of each file whose format cannot hold the board. That is not an error yet, since the
    /// board may shrink before it is saved.
    pub fn warn_of_formats_too_small_for(&self, board: &Board) {
        for path in self.checkpoint.iter().chain(&self.output) {
            if let Some(OutputKind::Pattern(format)) = OutputKind::of(path)
                && let Err(error) = board.check_fits_in(format)
            {
                log::warn!(
                    "{} cannot hold the board as it is now ({error}); unless that changes, a snapshot will be saved instead",
                    path.display()
                );
            }
        }
    }

    /// How the pictures of `board` look. It must not have run yet.
    pub fn picture_style(&self, notes: &Notes, board: &Board) -> Result<PictureStyle> {
        let mut style = self.pictures.picture_style(notes, board)?;
        style.generations_per_frame = self.every.map(NonZeroU64::get);
        style.check(board.rect()).map_err(usage_error)?;
        if let Some(notice) = style.script.notice().filter(|_| self.has_picture()) {
            log::warn!("{notice}");
        }
        Ok(style)
    }

    /// The generation to stop at if the user gives none. A picture shows the pattern as it is, and a
    /// film goes on to the end of the pattern's script. Anything else needs to be told.
    pub fn default_target(&self, style: &PictureStyle, board: &Board) -> Option<u64> {
        match self.films().next() {
            Some(_) => style.script.end(),
            None => self.has_picture().then(|| board.generation()),
        }
    }

    pub fn uses_standard_output(&self) -> bool {
        self.has_output(OutputKind::StandardOutput)
    }

    /// Whether any output saves or shows the cells themselves.
    pub fn writes_cells(&self) -> bool {
        !self.output.is_empty() || self.checkpoint.is_some()
    }

    /// Checks before the run that the options make sense together, that no output would overwrite a
    /// file in use for something else, and that each file can be created.
    pub fn check_before_run(&self, style: JsonFlag, input: Option<&Path>) -> Result<()> {
        if let Some(mistake) = self.usage_mistake(style, input) {
            return Err(usage_error(mistake));
        }
        for (path, format) in self.films() {
            format.check_encoder().with_context(|| cannot_write_message(path))?;
        }
        let files = self.output.iter().chain(&self.stats).chain(&self.checkpoint);
        files.filter(|path| *path != "-").try_for_each(|path| console::check_can_write(path))
    }

    /// The CSV file of `--stats`, and its plot.
    pub(super) fn table_and_plot(&self) -> [Option<&Path>; 2] {
        let paths = || self.stats.iter().map(PathBuf::as_path);
        [false, true].map(|is_plot| paths().find(|path| has_extension(path, "svg") == is_plot))
    }

    pub(super) fn films(&self) -> impl Iterator<Item = (&Path, FilmFormat)> {
        self.output.iter().filter_map(|path| Some((path.as_path(), FilmFormat::of(path)?)))
    }

    pub fn has_picture(&self) -> bool {
        self.has_output(OutputKind::Png) || self.films().next().is_some()
    }

    fn has_output(&self, kind: OutputKind) -> bool {
        self.output.iter().any(|path| OutputKind::of(path) == Some(kind))
    }

    /// Describes the first mistake in how the options are combined, if there is one.
    fn usage_mistake(&self, style: JsonFlag, input: Option<&Path>) -> Option<String> {
        let checkpoint = self.checkpoint.as_deref();
        let has_other_use = |path| {
            let target = |path| atomic_file::target(path).ok();
            OutputKind::of(path).is_some()
                || input.into_iter().chain(checkpoint).any(|other| target(other) == target(path))
        };
        let can_resume =
            |kind| matches!(kind, OutputKind::Pattern(format) if format.writer().can_resume);
        let has_film = self.films().next().is_some();
        let uses_every = !self.stats.is_empty() || checkpoint.is_some() || has_film;

        if let Some(path) = self.output.iter().find(|path| OutputKind::of(path).is_none()) {
            let formats = format::written_extensions_in_words()
                + " (each with or without .gz), .png, .gif, .mp4 or .webm";
            Some(format!("{}: the name must end in {formats}", path.display()))
        } else if style.json && self.uses_standard_output() {
            Some("--json and -o - both need standard output".to_owned())
        } else if self.every.is_some() && !uses_every {
            Some("--every needs --stats, --checkpoint or -o FILE.gif".to_owned())
        } else if self.pictures.has_any_non_default() && !self.has_picture() {
            Some("picture options need -o FILE.png or -o FILE.gif".to_owned())
        } else if self.pictures.has_any_for_films() && !has_film {
            Some("--end-view and --film-from need -o FILE.gif, .mp4 or .webm".to_owned())
        } else if !self.stats.iter().map(|path| has_extension(path, "svg")).all_unique() {
            Some("--stats takes at most one CSV file and one .svg file".to_owned())
        } else if self.stats.iter().map(PathBuf::as_path).any(has_other_use) {
            Some("--stats needs a file of its own, such as growth.csv".to_owned())
        } else if !checkpoint.and_then(OutputKind::of).is_none_or(can_resume) {
            Some("--checkpoint needs a file to resume from, such as night.gpulife".to_owned())
        } else {
            None
        }
    }
}
