//! What the user asks a new board to hold: a pattern from somewhere, a soup, or both.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::pattern::rule_line::{RuleLine, Surface};
use crate::pattern::{ReadOptions, RuleFinder, Source, named};
use crate::platform::control::{Control, NEVER_STOP};
use crate::platform::wording;
use crate::{Board, Engine, Error, Notes, Overrides, Pattern, Result, RuleError, Size, invalid};

const DEFAULT_SOUP_SIDE: u32 = 4096;

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Soup {
    pub density: f64,
    pub seed: u64,
}

#[cfg(feature = "workbench")]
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
    /// A file, `-` for standard input, a built-in name, an apgcode, a search's soup, or the text of
    /// a file.
    pub pattern: Option<PathBuf>,
    pub(crate) soup: Option<Soup>,
    /// Whether the soup gives the stored cells, and not the true ones. They differ only under B0.
    pub(crate) has_stored_soup: bool,
    /// Settings that take the place of the pattern's own size, edge and rule.
    pub overrides: Overrides,
    pub(crate) rule_finder: RuleFinder,
    /// Notes that take the place of the pattern's own.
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
        let mut source = self.open_source(Some(engine.max_bytes_for_cell_lists()), control)?;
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

    /// Reads the pattern without making a board, so any soup is left out. It fails if the pattern or
    /// the overrides ask for a bounded board.
    pub fn build_pattern(&self, stop: &AtomicBool) -> Result<Pattern> {
        let source = self.open_source(None, stop.into())?;
        // An array has a size of its own, but it does not ask for a board.
        let own_size = source.header.size.filter(|_| !source.header.has_true_cells);
        if let Some(size) = self.overrides.size.or(own_size).filter(|&size| size != Size::OPEN) {
            let edge = self.overrides.edge.or(source.header.edge).unwrap_or_default();
            return Err(self.name_pattern_in_error(invalid!(
                "a pattern lies on the unbounded board, and this is for a {size} board with {edge} edges; open it as a board"
            )));
        }
        source.into_pattern_under(self.overrides.rule).map_err(|it| self.name_pattern_in_error(it))
    }

    fn open_source<'a>(&self, max_bytes: Option<u64>, control: Control<'a>) -> Result<Source<'a>> {
        let Some(name) = &self.pattern else {
            return Ok(Pattern::new(Default::default(), Default::default()).into());
        };
        let options =
            ReadOptions { rule: self.overrides.rule, max_bytes, ..self.rule_finder.clone().into() };
        named::open(name, options, control).map_err(|error| self.name_pattern_in_error(error))
    }

    /// Puts the pattern's name in front of an error.
    fn name_pattern_in_error(&self, error: Error) -> Error {
        let Some(path) = self.pattern.as_ref().filter(|it| !named::is_text_of_file(it)) else {
            return error;
        };
        let name = if path == "-" { "standard input".into() } else { wording::file(path) };
        match error {
            Error::Gpu(_) | Error::OutOfMemory { .. } => error,
            Error::Io(error) => io::Error::new(error.kind(), format!("{name}: {error}")).into(),
            _ => error.context(name),
        }
    }
}

impl Pattern {
    /// The pattern that a user means by `name`: a file, a [built-in name](Self::builtin), an apgcode,
    /// a search's soup, or the text of a file. It fails if that is for a bounded board.
    /// [`Setup::build_pattern`] does the same under another rule.
    ///
    /// ```
    /// use gpulife::Pattern;
    ///
    /// assert_eq!(Pattern::open("long boat")?, Pattern::open("xs7_25ac")?);
    /// assert_eq!(Pattern::open("blinker")?, Pattern::open("3o!")?);
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn open(name: impl Into<PathBuf>) -> Result<Self> {
        Setup { pattern: Some(name.into()), ..Setup::default() }.build_pattern(&NEVER_STOP)
    }
}
