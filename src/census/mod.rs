//! Runs a board until it has settled, and then names and counts its objects.
//!
//! Counting is costly, so it is tried only when the population repeats. The board is read one block
//! at a time, and cut into *clusters*: groups of cells that keep apart from all others. A catalogue
//! remembers which objects each shape of cluster is, so most clusters cost only one lookup.

mod blocks;
mod count;
#[cfg(test)]
mod tests;

use serde::Serialize;

use crate::geometry::RectFields;
use crate::objects::populations::PopulationSampler;
use crate::platform::control::Control;
use crate::run::{Runner, SeenStates};
use crate::{Board, Error, Rect, Result, invalid};

/// The result of [`Board::census`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Census {
    /// An entry for each kind of object, with the commonest first. Every live cell is counted in
    /// exactly one entry.
    pub objects: Vec<CensusEntry>,
    /// The generation at which the objects were counted.
    pub generation: u64,
    /// The population at that generation.
    pub population: u64,
    /// Whether the counts are final, because the board repeats or its objects will never meet.
    #[serde(rename = "settled")]
    pub is_settled: bool,
}

/// All the objects of one kind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CensusEntry {
    /// Catagolue's code for the object. The code of a gun or a puffer starts with `yl`. Other
    /// groups of cells that were not seen to repeat are `PATHOLOGICAL`.
    pub apgcode: String,
    /// The object's name, if it is a common one.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
    /// The total population of all these objects.
    pub cells: u64,
    /// The bounding box of one of these objects.
    #[serde(with = "RectFields")]
    pub example: Rect,
    /// The bounding boxes of the first few hundred of these objects, for the window to visit.
    #[serde(skip)]
    pub(crate) examples: Vec<Rect>,
}

impl Census {
    /// A limit for [`Board::census`] that is enough for a soup of billions of cells.
    pub const DEFAULT_LIMIT: u64 = 250_000;
}

/// Implements [`Board::census`]. Its progress is the number of generations run so far.
pub fn take(board: &mut Board, limit: u64, control: Control) -> Result<Census> {
    let rule = board.rule();
    if !rule.without_marks().has_objects() {
        return Err(invalid!("a census needs a two-state rule of range 1, not {rule}"));
    }
    let (first, last) = (board.generation(), board.generation_after(limit)?);
    let (mut sampler, mut seen, mut next_attempt) =
        (PopulationSampler::starting_at(0), SeenStates::default(), 0);
    loop {
        let (age, population) = (board.generation() - first, board.population()?);
        check_size(board, population)?;
        sampler.push(population);
        let is_steady = population == 0 || sampler.has_repeated(3);
        let repeats =
            is_steady && board.overview()?.hash.and_then(|hash| seen.insert(hash, board)).is_some();
        if age == limit || repeats || (is_steady && age >= next_attempt) {
            let mut census = count::count_objects(board, is_steady, control)?;
            census.is_settled |= repeats;
            if census.is_settled || age == limit {
                return Ok(census);
            }
            next_attempt = age + age / 4;
        }
        let due = first.saturating_add(sampler.next_sample_age()).min(last);
        Runner::new(board, control).ending_at(due).run(due, |board| {
            control.report(board.generation() - first);
            Ok::<_, Error>(u64::MAX)
        })?;
    }
}

/// Refuses a HashLife board that is too large. A census visits every live cell, and HashLife can
/// hold far more cells than there is time to visit.
fn check_size(board: &Board, population: u64) -> Result<()> {
    const MAX_CELLS: u64 = 1 << 36;
    const BYTES_PER_BLOCK: u64 = 64;
    if board.engine().entry.has_tiles {
        return Ok(());
    } else if population > MAX_CELLS {
        return Err(invalid!(
            "a census on HashLife counts at most 2^36 cells, and there are {population}"
        ));
    }
    // The count of tiles is an upper bound for the count of blocks that have live cells.
    board.engine().check_working_memory(board.tile_count().saturating_mul(BYTES_PER_BLOCK))
}
