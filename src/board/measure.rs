//! Measures a board without unpacking its cells.

use super::Board;
use crate::geometry::Blocks;
use crate::universe::counts::Counts;
use crate::{Rect, Result, invalid};

/// Up to this side, no count can overflow.
const MAX_BLOCK_SIDE: u32 = 65_535;
const MAX_BLOCKS: u64 = 1 << 28;

impl Board {
    /// How many cells are in different states on the two boards, which have the same size. The marks of a
    /// History or Super rule do not count.
    ///
    /// ```
    /// # use gpulife::*;
    /// let one = Board::with_pattern(&Engine::cpu(), "3o!".parse()?, Overrides::default())?;
    /// let mut other = one.try_clone()?;
    /// other.step(1)?;
    /// assert_eq!(one.distance(&other)?, 4);
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn distance(&self, other: &Self) -> Result<u64> {
        if self.size != other.size {
            return Err(invalid!(
                "the boards have different sizes, {} and {}",
                self.size,
                other.size
            ));
        }
        // A cell that both have is in both populations, and counts once if it differs, or else not at all.
        let mut distance =
            u128::from(self.stored_population()?) + u128::from(other.stored_population()?);
        for part in self.parts(self.size.rect()) {
            let own = part?.live_under(self.rule)?;
            let [shared, equal] = own.overlap(&other.read(own.bounds().unwrap_or_default())?);
            distance -= u128::from(shared + equal);
        }
        Ok(distance.try_into().unwrap_or(u64::MAX))
    }

    /// How many cells are alive in each square of `side` cells, in reading order. The squares start at the
    /// top left of `area`, and those at its far sides may be cut. `side` is at most 65,535.
    ///
    /// ```
    /// # use gpulife::*;
    /// let board = Board::with_pattern(&Engine::cpu(), "3o$o!".parse()?, Overrides::default())?;
    /// assert_eq!(board.block_counts(Rect::new(0, 0, 3, 3), 2)?, [3, 1, 0, 0]);
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn block_counts(&self, area: Rect, side: u32) -> Result<Vec<u32>> {
        if !(1..=MAX_BLOCK_SIDE).contains(&side) {
            return Err(invalid!("a block's side is from 1 to {MAX_BLOCK_SIDE}"));
        }
        let blocks = Blocks::new(area, side, 1);
        let [across, down] = blocks.count().map(u64::from);
        let mut counts = match across * down {
            0 => Vec::new(),
            count if count > MAX_BLOCKS => {
                return Err(invalid!("{across}x{down} blocks are more than the limit of 2^28"));
            }
            _ if self.rule.has_marks() => {
                Counts::of(blocks, self.parts(area).map(|part| part?.odd_states()))?.values
            }
            _ => self.count(blocks)?,
        };
        // A block of one cell gets that cell's state.
        if side == 1 {
            counts.iter_mut().for_each(|state| *state = u32::from(*state > 0));
        }
        Ok(counts)
    }
}
