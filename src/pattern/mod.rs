//! Reads and writes pattern files, and holds cells as plain data that belongs to no engine.
//!
//! There are two main ideas:
//!
//! - `Cells` is a sparse set of cells, packed 64 to a word. A `Pattern` is `Cells` together with a
//!   `Header`, which holds everything else that a file says, such as the rule and the comments.
//! - `format.rs` has one table of all the file formats. To open a file, `open.rs` unpacks it and
//!   gives it to the first format in the table that recognises its content. To save one, the
//!   format's writer takes the board's cells a few megabytes at a time, through `BoardToSave`.

mod alphabet;
pub(crate) mod apgcode;
mod archive;
pub(crate) mod builtin;
pub(crate) mod cells;
mod contents;
pub(crate) mod format;
pub(crate) mod gzip;
mod header;
mod life106;
mod limits;
pub(crate) mod lines;
pub(crate) mod listing;
mod macrocell;
mod mcell;
pub(crate) mod named;
mod npy;
pub(crate) mod object_names;
mod open;
mod plaintext;
mod preamble;
mod preview;
mod printed_array;
pub(crate) mod quadtree;
mod read_options;
pub(crate) mod rle;
mod rule_finder;
pub(crate) mod rule_line;
mod script;
pub(crate) mod sequence;
mod size_line;
pub(crate) mod snapshot;
pub(crate) mod soup;
pub(crate) mod soup_start;
mod source;
mod surface;
mod surrounding_text;
#[cfg(test)]
mod tests;
pub(crate) mod true_cells;
mod xor_triangle;

use std::hash::{Hash, Hasher};
use std::io::Read;
use std::str::FromStr;

use crate::{Error, Result, Rule, invalid};
pub use cells::Cells;
pub(crate) use cells::{CellsBuilder, Orientation};
pub(crate) use contents::{BoardToSave, CellReader, Output, Parts};
pub use format::Format;
pub use header::Notes;
pub(crate) use header::{Anchor, Header};
pub(crate) use limits::Limits;
pub(crate) use quadtree::Quadtree;
pub(crate) use read_options::ReadOptions;
pub(crate) use rule_finder::RuleFinder;
pub(crate) use source::{Content, Source};

/// The contents of a pattern file.
///
/// ```
/// let glider: gpulife::Pattern = "bo$2bo$3o!".parse()?;
/// assert_eq!(glider.cells().population(), 5);
/// # Ok::<(), gpulife::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(crate) header: Header,
    pub(crate) cells: Cells,
    /// Under a History or Super rule, only the live cells, all in state 1. Otherwise `None`.
    live_cells: Option<Cells>,
}

impl Pattern {
    pub(crate) fn new(header: Header, cells: Cells) -> Self {
        Self { header, cells, live_cells: None }
    }

    /// Makes a pattern of `cells`, without moving them. Fails if a cell has a state that `rule`
    /// lacks.
    ///
    /// ```
    /// use gpulife::{Cells, Pattern, Rule};
    ///
    /// let cells = Cells::from_points([(0, 0), (1, 0), (2, 0)])?;
    /// let blinker = Pattern::from_cells(cells, Rule::default())?;
    /// assert_eq!(blinker.cells().population(), 3);
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn from_cells(cells: Cells, rule: Rule) -> Result<Self> {
        Self::in_phase_of(0, cells, rule)
    }

    /// Like `from_cells`, in the [`phase`](Self::phase) that `rule` has at `generation`.
    pub(crate) fn in_phase_of(generation: u64, cells: Cells, rule: Rule) -> Result<Self> {
        let (generation, has_boundary) = (rule.phase_at(generation), rule.has_marks());
        let header = Header { rule: Some(rule), generation, has_boundary, ..Header::default() };
        Source::from(Self::new(header, cells)).into_pattern()
    }

    /// Reads a file in any format that gpulife knows, gzipped or not. The format is recognised from
    /// the content. If the pattern names a rule file, that is looked for inside the pattern file,
    /// and then in the folders that `GPULIFE_RULES` lists.
    pub fn read(input: impl Read) -> Result<Self> {
        Source::open(input, ReadOptions::default())?.into_pattern()
    }

    /// The built-in pattern called `name`, if there is one. It may have a name that
    /// `gpulife patterns` lists, or one that a census prints. Case and punctuation are ignored.
    pub fn builtin(name: &str) -> Option<Self> {
        builtin::find(name).map(builtin::Builtin::pattern).or_else(|| object_names::find(name))
    }

    /// The live cells, at the positions that the file gives them on the unbounded board. They are the
    /// cells that [`Board::read`](crate::Board::read) would return after opening the file.
    pub fn cells(&self) -> &Cells {
        self.live_cells.as_ref().unwrap_or(&self.cells)
    }

    /// Every cell that is not in state 0. It differs from [`cells`](Self::cells) only under a History or
    /// Super rule.
    pub fn cells_with_marks(&self) -> &Cells {
        &self.cells
    }

    /// Makes a new pattern of `cells` on the unbounded board, with this pattern's rule. If empty space
    /// flashes under that rule, the new pattern also starts in the same phase of the flashing.
    pub fn with_cells(&self, cells: Cells) -> Result<Self> {
        Self::in_phase_of(self.header.generation, cells, self.rule())
    }

    /// The same shape in a standard place and orientation. Two patterns give the same result exactly
    /// if one is the other moved, turned or flipped. If the rule is not isotropic, turning would change
    /// what the pattern does, so it is only moved.
    ///
    /// The result has the top-left of its bounds at (0, 0), and is no taller than it is wide. Of such
    /// orientations, it is the one whose cells come earliest in reading order.
    ///
    /// ```
    /// let (row, column) = ("3o!".parse::<gpulife::Pattern>()?, "bo$bo$bo!".parse::<gpulife::Pattern>()?);
    /// assert_eq!(column.canonical()?, row);
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn canonical(&self) -> Result<Self> {
        fn in_reading_order(cells: &Cells) -> impl Iterator<Item = (i64, i64, u8)> {
            cells.states().map(|(x, y, state)| (y, x, state))
        }
        let (bounds, may_turn) =
            (self.cells.bounds().unwrap_or_default(), self.rule().is_isotropic());
        let is_allowed = |orientation: &Orientation| match orientation.of(bounds) {
            turned if may_turn => turned.height <= turned.width,
            _ => *orientation == Orientation::default(),
        };
        let allowed = Orientation::all().into_iter().filter(is_allowed);
        let shapes =
            allowed.map(|it| self.cells.oriented(it)?.at_origin()).collect::<Result<Vec<_>>>()?;
        let earliest =
            shapes.into_iter().min_by(|a, b| in_reading_order(a).cmp(in_reading_order(b)));
        self.with_cells(earliest.unwrap_or_default())
    }

    /// 1 at an odd generation of a rule under which empty space flashes, and otherwise 0.
    pub fn phase(&self) -> u64 {
        self.rule().phase_at(self.header.generation)
    }

    /// The same cells on the unbounded board, in this [`phase`](Self::phase). Fails if the rule has no
    /// such phase.
    pub fn with_phase(&self, phase: u64) -> Result<Self> {
        let rule = self.rule();
        if phase >= rule.background_period() {
            return Err(invalid!(
                "{rule} has no phase {phase}; only a rule with B0 and without S8 has a phase 1"
            ));
        }
        Self::in_phase_of(phase, self.cells.clone(), rule)
    }

    /// Fails if the cells cannot be mixed with those of `rule` at `generation`, because empty space
    /// flashes in both, and is alive in only one.
    pub fn check_phase(&self, rule: Rule, generation: u64) -> Result<()> {
        let (own, other) = (self.phase(), rule.phase_at(generation));
        if own == other || !self.rule().alternates() || !rule.alternates() {
            return Ok(());
        }
        Err(invalid!(
            "empty space flashes under {rule}, so cells in phase {own} cannot be mixed with cells in phase {other}; advance either by one generation"
        ))
    }

    /// The rule that the file names, or Life if it names none.
    ///
    /// ```
    /// let pattern: gpulife::Pattern = "x = 3, y = 1, rule = HighLife\n3o!".parse()?;
    /// assert_eq!(pattern.rule().to_string(), "B36/S23");
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn rule(&self) -> Rule {
        self.header.rule.unwrap_or_default()
    }

    /// The name, author and comments.
    pub fn notes(&self) -> &Notes {
        &self.header.notes
    }

    /// The name, author and comments, for editing.
    ///
    /// ```
    /// let mut pattern: gpulife::Pattern = "3o!".parse()?;
    /// pattern.notes_mut().name = Some("Blinker".to_owned());
    /// assert!(pattern.notes().name.is_some());
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn notes_mut(&mut self) -> &mut Notes {
        &mut self.header.notes
    }
}

/// Two patterns are equal if they have the same cells in the same places, and the same rule. Their
/// notes and board sizes are ignored. So are their generations, unless empty space flashes under
/// the rule: then both generations must be even, or both odd.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        (&self.cells, self.rule(), self.phase()) == (&other.cells, other.rule(), other.phase())
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.cells.hash(state)
    }
}

/// Reads a [built-in name](Pattern::builtin), an apgcode, or the text of a file. It opens no pattern file.
impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::builtin(text).map_or_else(|| Self::read(text.as_bytes()), Ok)
    }
}
