//! `Cells`, a set of cells in main memory that belongs to no board or engine.
//!
//! The cells are packed 64 to a word, and only words with a live cell are stored, in reading order.
//! So a dense area takes about one bit a cell, and empty space takes nothing. Under a rule with
//! more states, each further *plane* is a parallel list of words that holds one bit of each cell's
//! state.

mod builder;
mod combining;
pub mod dense;
mod operations;
mod orientation;
mod states;

use std::{fmt, iter};

use bytesize::ByteSize;
use rayon::prelude::*;

pub(super) use crate::geometry::MAX_COORDINATE;
use crate::{Error, Rect, Result, invalid};
pub use builder::CellsBuilder;
pub use orientation::Orientation;

/// The most that one `Cells` may take when packed. It is enough for a dense pattern 90,000 cells a
/// side.
pub const MAX_BYTES: u64 = 1 << 30;

/// Fewer cells than this are not worth handing to another core.
const MIN_CELLS_PER_TASK: u64 = 1 << 20;

/// A set of live cells. Under a rule with more than two states, each cell also has a state from 1
/// to 255.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Cells {
    /// The positions of `words`, as runs of adjacent words in reading order.
    strips: Vec<Strip>,
    /// The cells, 64 to a word. No word is zero, so equal sets are equal field by field.
    words: Vec<u64>,
    /// Planes 1 and up, where `words` is plane 0. They hold the bits of each cell's state minus 1,
    /// lowest bit first, and each is laid out like `words`. The last plane is never all zero.
    state_bits: Vec<Vec<u64>>,
}

/// A run of `length` adjacent words in one row. Bit 0 of a word is its westmost cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Strip {
    position: WordPosition,
    length: u32,
}

/// The position of a word. Positions sort in reading order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct WordPosition {
    y: i64,
    /// The x coordinate, counted in words of 64 cells.
    column: i64,
}

impl Cells {
    /// The cells at `points`, in any order. Fails if one is more than 2^61 from the origin.
    pub fn from_points(points: impl IntoIterator<Item = (i64, i64)>) -> Result<Self> {
        let mut builder = CellsBuilder::default();
        for (x, y) in points {
            builder.add_run(x, y, 1)?;
        }
        builder.finish()
    }

    /// How many cells there are.
    pub fn population(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The smallest rectangle that holds all the cells, or `None` if there are none.
    pub fn bounds(&self) -> Option<Rect> {
        self.strip_bounds().reduce(Rect::union)
    }

    /// Each cell's x and y, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (i64, i64)> + '_ {
        self.runs().flat_map(|(x, y, length)| (x..x + length).map(move |x| (x, y)))
    }

    /// Joins `parts` into one set. This is quickest if the parts come in reading order.
    pub(crate) fn union(parts: impl Iterator<Item = Result<Self>>) -> Result<Self> {
        let mut builder = CellsBuilder::default();
        for (index, part) in parts.enumerate() {
            match part? {
                // The first part may be the only one, so it is not copied.
                part if index == 0 && part.planes() == 1 => builder.cells_in_reading_order = part,
                part => builder.add_moved(&part, 0, 0)?,
            }
        }
        builder.finish()
    }

    /// Builds a set by calling `add` for each of `bands`, which are bands of rows from the top
    /// down. `area` is roughly how many cells the bands cover. If it is large, the work is split
    /// among the cores.
    pub(crate) fn from_row_bands<T: Sync>(
        bands: &[T],
        area: u64,
        add: impl Fn(&mut CellsBuilder, &T) -> Result<()> + Sync,
    ) -> Result<Self> {
        let build = |bands: &[T]| {
            let mut builder = CellsBuilder::default();
            bands.iter().try_for_each(|band| add(&mut builder, band))?;
            builder.finish()
        };
        match (area / MIN_CELLS_PER_TASK) as usize {
            0 | 1 => build(bands),
            tasks => {
                let parts: Vec<_> =
                    bands.par_chunks(bands.len().div_ceil(tasks)).map(build).collect();
                Self::union(parts.into_iter())
            }
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The bytes that the cells take in a snapshot before it is compressed, which is what the limit on
    /// a pattern's size counts. Very sparse cells take up to 1.6 times as much memory.
    pub(crate) fn packed_bytes(&self) -> u64 {
        12 * self.strips.len() as u64 + 8 * self.words.len() as u64 * self.planes() as u64
    }

    pub(crate) fn bytes(&self) -> u64 {
        (size_of_val(&*self.strips) + size_of_val(&*self.words) * self.planes()) as u64
    }

    /// Each run of adjacent non-empty words, as the x and y of its first bit, and its words.
    pub(crate) fn strips(&self) -> impl Iterator<Item = (i64, i64, &[u64])> {
        let mut rest = self.words.as_slice();
        self.strips.iter().map(move |strip| {
            let words;
            (words, rest) = rest.split_at(strip.length as usize);
            (strip.position.column * 64, strip.position.y, words)
        })
    }

    /// For each strip, the rectangle from its first live cell to its last.
    pub(crate) fn strip_bounds(&self) -> impl Iterator<Item = Rect> {
        self.strips().map(|(x, y, words)| {
            let left = x + i64::from(words[0].trailing_zeros());
            let right =
                x + words.len() as i64 * 64 - i64::from(words[words.len() - 1].leading_zeros());
            Rect::from_edges(left, y, right, y + 1)
        })
    }

    /// Each non-empty word, as the x and y of its bit 0, and the word itself.
    pub(crate) fn words(&self) -> impl Iterator<Item = (i64, i64, u64)> {
        self.strips().flat_map(|(x, y, words)| {
            iter::zip((x..).step_by(64), words).map(move |(x, &word)| (x, y, word))
        })
    }

    /// The x, y and length of each horizontal run of live cells. A run that crosses from one word
    /// into the next comes as two runs.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (i64, i64, i64)> {
        self.words().flat_map(|(x, y, mut word)| {
            iter::from_fn(move || {
                (word != 0).then(|| {
                    let start = word.trailing_zeros();
                    let length = (word >> start).trailing_ones();
                    word &= word.wrapping_add(1 << start);
                    (x + i64::from(start), y, i64::from(length))
                })
            })
        })
    }

    pub(crate) fn moved(&self, dx: i64, dy: i64) -> Result<Self> {
        let mut builder = CellsBuilder::default();
        builder.add_moved(self, dx, dy)?;
        builder.finish()
    }

    /// The same shape, with the top-left of its bounds at the origin.
    pub(crate) fn at_origin(&self) -> Result<Self> {
        let bounds = self.bounds().unwrap_or_default();
        self.moved(-bounds.x, -bounds.y)
    }

    fn last_position(&self) -> Option<WordPosition> {
        let Strip { position, length } = self.strips.last()?;
        Some(WordPosition { y: position.y, column: position.column + i64::from(*length) - 1 })
    }
}

impl fmt::Debug for Cells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cells, from ", self.population())?;
        f.debug_list().entries(self.states().take(20)).finish()
    }
}

/// The error for a cell that lies beyond `MAX_COORDINATE`.
pub fn too_far_error() -> Error {
    invalid!("the pattern reaches more than 2^61 cells from the origin, which is the limit")
}

/// The error for cells that would take `needed` bytes, which is more than one `Cells` may.
pub fn too_many_cells_error(needed: u64) -> Error {
    invalid!(
        "the pattern's cells need {} or more, and the limit for a pattern is {}",
        ByteSize(needed),
        ByteSize(MAX_BYTES)
    )
}
