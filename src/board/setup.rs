//! What the user asks a new board to hold: a pattern from somewhere, a soup, or both.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::pattern::rule_line::{RuleLine, Surface};
use crate::pattern::{ReadOptions, RuleFinder, Source, apgcode, listing, soup};
use crate::platform::control::CancellableStream;
use crate::platform::control::Control;
use crate::platform::files::{self, File};
use crate::platform::wording;
use crate::{Board, Engine, Error, Notes, Overrides, Pattern, Result, RuleError, Size};

const DEFAULT_SOUP_SIDE: u32 = 4096;

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Soup {
    pub density: f64,
    pub seed: u64,
}

impl Soup {
    /// Half full, with a new seed.
    pub fn random() -> Self {
        Self { density: 0.5, seed: fastrand::u64(..) }
    }
}

/// What a new board is to hold, as a user would name it to the command.
///
/// ```
/// let mut setup = gpulife::Setup::default();
/// setup.pattern = Some("glider".into());
/// let setup = setup.with_rule("HighLife:T80,60")?;
/// let (board, _notes) = setup.build(&gpulife::Engine::cpu(), &Default::default())?;
/// assert_eq!((board.size().width(), board.population()?), (80, 5));
/// # Ok::<(), gpulife::Error>(())
/// ```
#[derive(Clone, Default, PartialEq)]
pub struct Setup {
    /// A file, `-` for standard input, a built-in name, an apgcode or a search's soup.
    pub pattern: Option<PathBuf>,
    pub(crate) soup: Option<Soup>,
    /// Whether the soup gives the stored cells, and not the true ones. They differ only under B0.
    pub(crate) has_stored_soup: bool,
    /// They take the place of the pattern's own size, edge and rule.
    pub overrides: Overrides,
    pub(crate) rule_finder: RuleFinder,
    /// They take the place of the pattern's own.
    pub(crate) notes: Option<Arc<Notes>>,
    /// Whether nothing will show or save the marks of a History or Super rule.
    pub(crate) needs_no_marks: bool,
    /// How many generations the board will run, if that is known. Under `auto`, a soup that will
    /// take long is made on the GPU.
    pub(crate) planned_generations: Option<u64>,
}

impl Setup {
    /// The same, on a soup that fills the board. Without a size, that is 4096 cells a side.
    pub fn with_soup(self, density: f64, seed: u64) -> Self {
        Self { soup: Some(Soup { density, seed }), ..self }
    }

    /// The same, under a rule as a user has typed it, which may name a rule file. A suffix such as
    /// `:T80,60` gives any size or edge not yet set.
    pub fn with_rule(self, text: &str) -> Result<Self, RuleError> {
        let finder = self
            .pattern
            .as_ref()
            .map_or(self.rule_finder.clone(), |path| self.rule_finder.with_folder_of(path));
        let line = RuleLine::parse_user_input(text, &finder)?;
        let (size, edge) = line.grid.map(Surface::size_and_edge).unzip();
        let overrides = Overrides {
            size: self.overrides.size.or(size),
            edge: self.overrides.edge.or(edge),
            rule: Some(line.rule),
        };
        Ok(Self { overrides, ..self })
    }

    /// Makes the board, and gives the pattern's notes. Setting `stop` makes the reading of a file,
    /// or the making of a large soup, fail.
    pub fn build(&self, engine: &Engine, stop: &AtomicBool) -> Result<(Board, Notes)> {
        self.build_with_control(engine, stop.into())
    }

    pub(crate) fn build_with_control(
        &self,
        engine: &Engine,
        control: Control,
    ) -> Result<(Board, Notes)> {
        let options = ReadOptions {
            rule: self.overrides.rule,
            max_bytes: Some(engine.max_bytes_for_cell_lists()),
            ..self.rule_finder.clone().into()
        };
        let mut source = match &self.pattern {
            Some(name) => open_named_pattern(name, options, control)
                .map_err(|error| self.name_pattern_in_error(error))?,
            None => Pattern::new(Default::default(), Default::default()).into(),
        };
        source.header.needs_no_marks = self.needs_no_marks;
        let mut overrides = self.overrides;
        if self.soup.is_some() && overrides.size.or(source.header.size).is_none() {
            overrides.size = Some(Size::new(DEFAULT_SOUP_SIDE, DEFAULT_SOUP_SIDE)?);
        }
        let mut board = Board::empty_for_source(engine, &source, overrides)?;
        if let Some(Soup { density, seed }) = self.soup {
            if board.generation() > 0 {
                let reason = "--soup would add cells to a run under way; leave it out to resume";
                return Err(self.name_pattern_in_error(Error::Invalid(reason.to_owned())));
            }
            board.with_chooser(|chooser, _| chooser.planned_generations = self.planned_generations);
            let is_inverted = board.stores_inverted_cells() && !self.has_stored_soup;
            board.paint_soup(board.size().rect(), density, seed, is_inverted, control)?;
        }
        let notes = self.notes.as_deref().unwrap_or(&source.header.notes).clone();
        board.add_cells_of(source).map_err(|error| self.name_pattern_in_error(error))?;
        Ok((board, notes))
    }

    /// Puts the pattern's name in front of an error.
    fn name_pattern_in_error(&self, error: Error) -> Error {
        let Some(path) = &self.pattern else { return error };
        let name = if path == "-" { "standard input".into() } else { wording::file(path) };
        match error {
            Error::Gpu(_) | Error::OutOfMemory { .. } => error,
            Error::Io(error) => io::Error::new(error.kind(), format!("{name}: {error}")).into(),
            _ => error.context(name),
        }
    }
}

/// Opens the pattern that `name` stands for. A file wins over a built-in pattern of that name.
fn open_named_pattern<'a>(
    name: &Path,
    options: ReadOptions,
    control: Control<'a>,
) -> Result<Source<'a>> {
    let text = name.to_string_lossy();
    if text == "-" {
        Source::open(io::stdin(), options)
    } else if let Some(pattern) = Pattern::builtin(&text).filter(|_| !files::is_file(name)) {
        Ok(pattern.into())
    } else if let Some(soup) =
        text.strip_prefix(soup::SOUP_NAME_PREFIX).filter(|_| !files::is_file(name))
    {
        Ok(soup::from_name(soup)?.into())
    } else if apgcode::is_apgcode(&text) && !files::is_file(name) && name.extension().is_none() {
        Ok(text.parse::<Pattern>()?.into())
    } else if listing::files_below(name).is_empty() {
        Err(Error::Invalid("there are no pattern files in this folder".to_owned()))
    } else {
        // A path that leads through a file names a pattern in a zip archive.
        let path = name.ancestors().find(|path| files::is_file(path)).unwrap_or(name);
        let inside = name.strip_prefix(path).ok().filter(|_| path != name);
        let zip_member = inside.map(|inside| inside.to_string_lossy().replace('\\', "/"));
        let stream = File::open(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => io::Error::new(error.kind(), wording::NO_SUCH_PATTERN),
            _ => error,
        })?;
        let finder = options.finder.with_folder_of(path);
        Source::open(
            CancellableStream { stream, control },
            ReadOptions { finder, zip_member, ..options },
        )
    }
}
