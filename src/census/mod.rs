//! Runs a board until it has settled, and then names and counts its objects.
//!
//! Counting is costly, so it is tried only when the population repeats. The board is read one block
//! at a time, and cut into *clusters*: groups of cells that keep apart from all others. A catalogue
//! remembers which objects each shape of cluster is, so most clusters cost only one lookup.
//! If that leaves cells unexplained, they may belong to a *large object*, such as a gun with a distant
//! eater. So large objects are looked for, and the board is counted again.

mod blocks;
mod count;
#[cfg(test)]
mod tests;

use serde::Serialize;

use crate::identify::large_objects::{LargeObject, LargeObjectFinder};
use crate::identify::{has_memory_for_analysis, identify};
use crate::objects::populations::PopulationSampler;
use crate::objects::{names, torus};
use crate::platform::control::Control;
use crate::run::{Runner, SeenStates};
use crate::{Board, Edge, Error, Identity, Kind, Rect, Result, Size, invalid};

/// The search for large objects tries periods up to the board's age, clamped to this range.
const LARGE_OBJECT_PERIOD_LIMIT_RANGE: (u64, u64) = (256, 1 << 16);
/// A larger population is searched for large objects only if it is level, and on the unbounded board.
/// Otherwise it is most likely a soup, which has none.
const MAX_CELLS_TO_SEEK_LARGE_OBJECTS: u64 = 1 << 16;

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
    /// Catagolue's code for the object. The code of a gun or a puffer starts with `yl`, and that
    /// of an object too large to spell out with `ov`. Other groups of cells that were not seen to repeat are `PATHOLOGICAL`.
    pub apgcode: String,
    /// The object's name, if it is a common one.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
    /// The total population of all these objects.
    pub cells: u64,
    /// The bounding box of one of these objects.
    pub example: Rect,
    /// The bounding boxes of the first few hundred of these objects, for the window to visit.
    #[serde(skip)]
    pub(crate) example_bounds: Vec<Rect>,
}

impl Census {
    /// A limit for [`Board::census`] that is enough for a soup of billions of cells.
    pub const DEFAULT_LIMIT: u64 = 250_000;

    /// Whether some cells were not seen to repeat.
    fn has_unexplained_cells(&self) -> bool {
        self.objects.iter().any(CensusEntry::is_unexplained)
    }
}

impl CensusEntry {
    /// Whether the entry's cells were not seen to repeat.
    fn is_unexplained(&self) -> bool {
        self.apgcode == names::UNRESOLVED || names::is_of_growth(&self.apgcode)
    }
}

/// Implements [`Board::census`]. Its progress is the number of generations run so far.
pub fn run_and_count(board: &mut Board, limit: u64, control: Control) -> Result<Census> {
    let rule = board.rule();
    if !rule.without_marks().has_separable_objects() {
        return Err(invalid!("a census needs a two-state rule of range 1, not {rule}"));
    }
    let (first, last) = (board.generation(), board.generation_after(limit)?);
    let (mut sampler, mut seen, mut next_attempt) =
        (PopulationSampler::starting_at_age(0), SeenStates::default(), 0);
    let (is_open, mut next_large_search) = (board.size() == Size::OPEN, 0);
    loop {
        let (age, population) = (board.generation() - first, countable_population(board)?);
        sampler.push(population);
        let is_steady = population == 0 || sampler.last_samples_have_repeated(3);
        let hash = if is_steady { board.overview()?.hash } else { None };
        let repeats_after = hash.and_then(|hash| seen.insert(hash, board));
        let is_last = age == limit || repeats_after.is_some();
        if is_last || (is_steady && age >= next_attempt) {
            let mut census = count::count_objects(board, is_steady, &[], control)?;
            let is_level = is_steady || sampler.has_no_long_term_trend();
            let is_due = is_open && age >= next_large_search && census.has_unexplained_cells();
            if !census.is_settled
                && (is_last || is_due)
                && (population <= MAX_CELLS_TO_SEEK_LARGE_OBJECTS || is_open && is_level)
            {
                let (shortest, longest) = LARGE_OBJECT_PERIOD_LIMIT_RANGE;
                let max_period =
                    repeats_after.unwrap_or(if is_level { age.min(longest) } else { 0 });
                let large_objects = find_large_objects(board, max_period.max(shortest), control)?;
                if !large_objects.is_empty() {
                    census = count::count_objects(board, is_steady, &large_objects, control)?;
                }
                next_large_search = age.saturating_mul(4);
            }
            if let Some(distance) = repeats_after {
                census.is_settled = true;
                count_whole_board_as_one_object(&mut census, board, distance, control)?;
            }
            if census.is_settled || is_last {
                return Ok(census);
            }
            next_attempt = age + age / 4;
        }
        let due = first.saturating_add(sampler.next_sample_age()).min(last);
        Runner::new(board, control).ending_at(due).run(due, |board| {
            control.report_progress(board.generation() - first);
            Ok::<_, Error>(u64::MAX)
        })?;
    }
}

/// The board's large objects. On a torus their coordinates may continue past the border.
fn find_large_objects(
    board: &Board,
    max_period: u64,
    control: Control,
) -> Result<Vec<LargeObject>> {
    if !has_memory_for_analysis(board)? {
        return Ok(Vec::new());
    }
    let mut cells = Vec::from_iter(board.read(board.rect())?.iter());
    if board.edge() == Edge::Torus {
        torus::unwrap_at_widest_gaps(&mut cells, board.size());
    }
    let (rule, generation) = (board.rule().without_marks(), board.generation());
    LargeObjectFinder { rule, generation, max_period, control }.find_in(&cells)
}

/// An agar that wraps round a torus, or a pattern that leans on a wall, would not repeat on the
/// plane, and so is left unresolved. If it is all that there is, and the board has repeated within
/// `distance` generations, it is one object with the board's own period.
fn count_whole_board_as_one_object(
    census: &mut Census,
    board: &Board,
    distance: u64,
    control: Control,
) -> Result<()> {
    if let [only] = &mut census.objects[..]
        && only.apgcode == names::UNRESOLVED
        && let Identity { period: Some(period), kind, .. } =
            identify(board.try_clone()?, 2 * distance, control)?
    {
        let example = board.extent()?.unwrap_or(only.example);
        let apgcode = names::oversized_code(period, kind == Kind::Spaceship, only.cells);
        *only = CensusEntry {
            apgcode,
            name: None,
            count: 1,
            cells: only.cells,
            example,
            example_bounds: vec![example],
        };
    }
    Ok(())
}

/// The board's population. It refuses a HashLife board that is too large, since a census visits
/// every live cell, and HashLife can hold far more cells than there is time to visit.
fn countable_population(board: &Board) -> Result<u64> {
    const MAX_CELLS: u128 = 1 << 36;
    const BYTES_PER_BLOCK: u64 = 64;
    let population = board.stored_population()?;
    if board.engine().table_entry.has_tiles {
        return Ok(population as u64);
    } else if population > MAX_CELLS {
        return Err(invalid!(
            "a census on HashLife counts at most 2^36 cells, and there are {population}"
        ));
    }
    // The count of tiles is an upper bound for the count of blocks that have live cells.
    board.engine().check_cell_list_bytes(board.tile_count().saturating_mul(BYTES_PER_BLOCK))?;
    Ok(population as u64)
}
