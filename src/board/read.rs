//! Asking a board what is on it.

use super::Board;
use crate::geometry::Blocks;
use crate::geometry::tile::TILE;
use crate::pattern::cells::{MAX_BYTES, too_many_cells_error};
use crate::universe::{self, Shading, Tally};
use crate::{Cells, Error, Rect, Result};

/// The bytes that a full tile takes in `Cells`.
const BYTES_PER_FULL_TILE: u64 = (TILE * TILE / 8) as u64;
const BYTES_PER_ISOLATED_CELL: u64 = 32;

/// A whole board in a few numbers, worked out where the cells are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// How many cells are alive: those not in state 0, or under a History or Super rule those in
    /// odd states. Under B0 it counts the [stored cells](Board), as Golly and the command do.
    pub population: u128,
    /// The smallest rectangle round them, or `None` if there are none.
    pub bounds: Option<Rect>,
    /// A fingerprint of the cells that [`Board::read`] gives, and of nothing else. It is 0 for an empty
    /// board.
    pub hash: u64,
}

/// Like a `Summary`, but even a board with too many cells to hash has one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Overview {
    pub population: u128,
    pub bounds: Option<Rect>,
    /// `None` if there are too many cells to hash.
    pub hash: Option<u64>,
}

impl Board {
    /// The population, bounds and hash. See [`Error::TooManyToHash`] for the one board that has none.
    pub fn summary(&self) -> Result<Summary> {
        let Tally { population, bounds, hash, .. } = self.universe.tally(true)?;
        Ok(Summary { population, bounds, hash })
    }

    /// How many cells are alive. It is several times quicker than [`summary`](Self::summary), from
    /// which it differs only [under B0](Board).
    pub fn population(&self) -> Result<u128> {
        let (is_inverted, stored) = (self.try_stores_inverted_cells()?, self.stored_population()?);
        Ok(if is_inverted { u128::from(self.rect().area()) - stored } else { stored })
    }

    /// The population of a [`summary`](Self::summary), without the cost of the hash.
    pub(crate) fn stored_population(&self) -> Result<u128> {
        Ok(self.universe.tally(false)?.population)
    }

    /// The smallest rectangle round the cells that are not in state 0, or `None` if there are none.
    /// Unlike a [`summary`](Self::summary)'s bounds, it takes in dead marks, and costs no hash.
    pub fn extent(&self) -> Result<Option<Rect>> {
        Ok(self.universe.tally(false)?.extent())
    }

    /// The live cells in `area`, with their states. Under a History or Super rule, they are the cells
    /// in odd states, and all come in state 1.
    pub fn read(&self, area: Rect) -> Result<Cells> {
        self.read_with_marks(area)?.live_cells_under_rule(self.rule)
    }

    /// Every cell in `area` that is not in state 0, with its state. It differs from
    /// [`read`](Self::read) only under a History or Super rule.
    pub fn read_with_marks(&self, area: Rect) -> Result<Cells> {
        if area.area() / 8 > MAX_BYTES && self.tile_count() * BYTES_PER_FULL_TILE > MAX_BYTES {
            let (population, bounds) = self.population_and_bounds()?;
            let bytes = (population / 8).try_into().unwrap_or(u64::MAX);
            if bytes > MAX_BYTES && bounds.is_some_and(|bounds| area.contains(bounds)) {
                return Err(too_many_cells_error(bytes));
            }
        }
        self.clipped_to_board(area)
            .map_or(Ok(Cells::default()), |area| universe::read_all_cells(&*self.universe, area))
    }

    pub(crate) fn overview(&self) -> Result<Overview> {
        match self.summary() {
            Ok(Summary { population, bounds, hash }) => {
                Ok(Overview { population, bounds, hash: Some(hash) })
            }
            Err(Error::TooManyToHash { .. }) => self.overview_without_hash(),
            Err(error) => Err(error),
        }
    }

    pub(crate) fn overview_without_hash(&self) -> Result<Overview> {
        let (population, bounds) = self.population_and_bounds()?;
        Ok(Overview { population, bounds, hash: None })
    }

    /// About the most bytes that the cells in `area` would take, if they were read.
    pub(crate) fn max_bytes_to_read(&self, area: Rect) -> Result<u64> {
        let if_dense = (area.area() / 8).min(self.tile_count() * BYTES_PER_FULL_TILE);
        let tally = self.universe.tally(false)?;
        let cells = u64::try_from(tally.population + tally.marks).unwrap_or(u64::MAX);
        let if_sparse = cells.saturating_mul(BYTES_PER_ISOLATED_CELL);
        Ok(if_dense.min(if_sparse).saturating_mul(self.rule.planes() as u64))
    }

    /// The population and bounds, without the cost of the hash.
    pub(crate) fn population_and_bounds(&self) -> Result<(u128, Option<Rect>)> {
        self.universe.tally(false).map(|tally| (tally.population, tally.bounds))
    }

    /// The population, and bounds that take in any marks too.
    pub(crate) fn population_and_extent(&self) -> Result<(u128, Option<Rect>)> {
        self.universe.tally(false).map(|tally| (tally.population, tally.extent()))
    }

    /// The live cells in `area`, a few megabytes at a time. On a very wide board this is quicker
    /// than `CellReader::bands`, but the cells do not come in reading order.
    pub(crate) fn parts(&self, area: Rect) -> impl Iterator<Item = Result<Cells>> {
        self.clipped_to_board(area).into_iter().flat_map(|area| self.universe.parts(area))
    }

    /// Compares cell for cell with a board of the same size.
    pub(crate) fn has_same_cells(&self, other: &Self) -> Result<bool> {
        self.universe.has_same_cells(&*other.universe, self.held_rect())
    }

    /// Like `has_same_cells`, but it ignores the marks of a History or Super rule.
    pub(crate) fn has_same_live_cells(&self, other: &Self) -> Result<bool> {
        if self.population_and_bounds()? != other.population_and_bounds()? {
            return Ok(false);
        }
        if !self.rule.has_marks() {
            return self.has_same_cells(other);
        }
        self.holds_for_all_parts(|part| {
            let live = part.odd_states()?;
            Ok(other.read(live.bounds().unwrap_or_default())? == live)
        })
    }

    /// How many cells are not in state 0 in each block, or the states if a block is one cell.
    pub(crate) fn count_in_blocks(&self, blocks: Blocks) -> Result<Vec<u32>> {
        self.universe.count_in_blocks(blocks, self.held_rect())
    }

    /// Each block's count or density, for the window to draw. A block's side is a power of two.
    pub(crate) fn block_densities(&self, blocks: Blocks) -> Result<Shading> {
        self.universe.block_densities(blocks, self.held_rect())
    }

    /// The part of `area` in which the board's engine can hold cells.
    pub(super) fn clipped_to_board(&self, area: Rect) -> Option<Rect> {
        area.intersection(self.held_rect())
    }
}
