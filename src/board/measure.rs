//! Measures a board without unpacking its cells.

use fearless_simd::{Level, dispatch};

use super::Board;
use crate::geometry::tile::TILE;
use crate::geometry::{Blocks, bitmap};
use crate::{Cells, Rect, Result, invalid};

/// Up to this side, no count can overflow.
const MAX_BLOCK_SIDE: u32 = 65_535;
const MAX_BLOCKS: u64 = 1 << 28;
/// Two boards are compared as bitmaps if that takes at most this many times the area of their tiles.
const MAX_AREA_PER_TILE_AREA: u64 = 8;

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
    pub fn distance(&self, other: &Self) -> Result<u128> {
        if self.size != other.size {
            return Err(invalid!(
                "the boards have different sizes, {} and {}",
                self.size,
                other.size
            ));
        }
        match (self.stores_inverted_cells(), other.stores_inverted_cells()) {
            (true, false) => return other.distance_to_inverted(self),
            (false, true) => return self.distance_to_inverted(other),
            _ => {}
        }
        let tile_area =
            self.tile_count().max(other.tile_count()).saturating_mul((TILE * TILE).into());
        let is_dense = |area: &Rect| area.area() / MAX_AREA_PER_TILE_AREA <= tile_area;
        if [self, other].iter().all(|board| board.engine.table_entry.has_tiles) {
            let area = match self.size.rect() {
                whole if is_dense(&whole) => Some(whole),
                _ => Rect::union_of_options(self.extent()?, other.extent()?).filter(is_dense),
            };
            if let Some(area) = area {
                return bitmap::pieces_of_whole_tiles(area)
                    .map(|it| self.distance_in(other, it))
                    .sum();
            }
        }
        // The sum of the populations counts a cell that is alive on both boards twice. So 1 is taken off
        // for each such cell, and 1 more if it has the same state on both.
        let mut distance = self.stored_population()? + other.stored_population()?;
        for part in self.parts(self.rect()) {
            let own = part?.live_cells_under_rule(self.rule)?;
            let [shared, equal] = own.overlap(&other.read(own.bounds().unwrap_or_default())?);
            distance -= u128::from(shared + equal);
        }
        Ok(distance)
    }

    /// How many of the stored cells in `area` differ, found by comparing bitmaps.
    fn distance_in(&self, other: &Self, area: Rect) -> Result<u128> {
        let (mut longer, mut shorter) =
            (self.planes_of_live_cells(area)?, other.planes_of_live_cells(area)?);
        if longer.len() < shorter.len() {
            std::mem::swap(&mut longer, &mut shorter);
        }
        longer.iter_mut().zip(shorter).for_each(|(own, others)| *own ^= others);
        let (differing, higher_planes) = longer.split_at_mut(bitmap::byte_count(area));
        for plane in higher_planes.chunks(differing.len()) {
            differing.iter_mut().zip(plane).for_each(|(any, bits)| *any |= bits);
        }
        Ok(dispatch!(Level::new(), _ => bitmap::population(differing)).into())
    }

    /// The distance from a board whose true cells are its stored ones, to one where they are not.
    fn distance_to_inverted(&self, other: &Self) -> Result<u128> {
        // This starts as the distance from a dead board, and each live cell then corrects it.
        let mut distance = u128::from(self.rect().area()) - other.stored_population()?;
        for part in self.parts(self.rect()) {
            let own = part?.live_cells_under_rule(self.rule)?;
            let dead = other.read(own.bounds().unwrap_or_default())?;
            let on_live = own.without(&dead)?;
            let [_, equal] = on_live.overlap(&on_live.cap_states(1)?);
            distance =
                distance + u128::from(own.population() - on_live.population()) - u128::from(equal);
        }
        Ok(distance)
    }

    /// Whether the boards have the same size, and each cell is in the same state on both, with any
    /// marks. Their rules, edges and generations may differ.
    ///
    /// ```
    /// # use gpulife::*;
    /// let one = Board::with_pattern(&Engine::cpu(), "3o!".parse()?, Overrides::default())?;
    /// let mut other = one.try_clone()?;
    /// other.step(2)?;
    /// assert!(one.has_same_states(&other)?);
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn has_same_states(&self, other: &Self) -> Result<bool> {
        let [own_background, other_background] =
            [self, other].map(|board| board.rule.is_background_alive(board.generation));
        if self.size != other.size {
            Ok(false)
        } else if own_background != other_background {
            let plain = if own_background { other } else { self };
            Ok(!self.size.has_endless_side()
                && self.distance(other)? == 0
                && plain.holds_for_all_parts(|part| Ok(part.highest_state() <= 1))?)
        } else if (self.rule, self.edge) == (other.rule, other.edge) {
            self.has_same_cells(other)
        } else {
            let is_on = |board: &Self, part: Cells| {
                Ok(board.read_with_marks(part.bounds().unwrap_or_default())? == part)
            };
            Ok(self.holds_for_all_parts(|part| is_on(other, part))?
                && other.holds_for_all_parts(|part| is_on(self, part))?)
        }
    }

    /// Whether `test` is true of all the cells, which it is given a few megabytes at a time.
    pub(crate) fn holds_for_all_parts(&self, test: impl Fn(Cells) -> Result<bool>) -> Result<bool> {
        let mut results = self.parts(self.rect()).map(|part| test(part?));
        results.find(|result| !matches!(result, Ok(true))).unwrap_or(Ok(true))
    }

    /// The smallest rectangle round the cells that are not in state 0, or `None` if there are none.
    /// It differs from [`extent`](Self::extent) only [under B0](Board).
    pub fn bounding_box(&self) -> Result<Option<Rect>> {
        if !self.try_stores_inverted_cells()? {
            return self.extent();
        } else if self.population()? == 0 {
            return Ok(None);
        }
        let all @ Rect { x, y, width, height } = self.rect();
        let (right, bottom) = (all.right(), all.bottom());
        let rows = |top, count| Rect::new(x, top, width, count);
        let columns = |left, count| Rect::new(left, y, count, height);
        Ok(Some(Rect::from_edges(
            x + self.count_full_lines_from_edge(|skipped, count| columns(x + skipped, count))?,
            y + self.count_full_lines_from_edge(|skipped, count| rows(y + skipped, count))?,
            right
                - self.count_full_lines_from_edge(|skipped, n| {
                    columns(right - skipped - n as i64, n)
                })?,
            bottom
                - self.count_full_lines_from_edge(|skipped, n| {
                    rows(bottom - skipped - n as i64, n)
                })?,
        )))
    }

    /// How many rows or columns, from one side of the board inwards, are full of stored cells.
    /// `lines` gives the area of some that follow the first `skipped`.
    fn count_full_lines_from_edge(&self, lines: impl Fn(i64, u64) -> Rect) -> Result<i64> {
        let (mut full, mut count) = (0, 1);
        while count > 0 {
            let area = lines(full, count);
            let stored = self.parts(area).map(|part| part.map(|part| part.population()));
            if stored.sum::<Result<u64>>()? == area.area() {
                (full, count) = (full + count as i64, count * 2);
            } else {
                count /= 2;
            }
        }
        Ok(full)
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
        let (blocks, is_inverted) =
            (Blocks::new(area, side.into(), 1), self.try_stores_inverted_cells()?);
        let [across, down] = blocks.across_and_down().map(u64::from);
        let mut counts = match across * down {
            0 => Vec::new(),
            count if count > MAX_BLOCKS => {
                return Err(invalid!("{across}x{down} blocks are more than the limit of 2^28"));
            }
            _ if self.rule.has_marks() => self.count_odd_states(area, side)?,
            _ => self.count_in_blocks(blocks)?,
        };
        // A block of one cell gets that cell's state.
        if side == 1 {
            counts.iter_mut().for_each(|state| *state = u32::from(*state > 0));
        }
        if is_inverted {
            let starts = |first, end| (first..end).step_by(side as usize);
            let squares = starts(area.y, area.bottom()).flat_map(|y| {
                starts(area.x, area.right()).map(move |x| Rect::new(x, y, blocks.side, blocks.side))
            });
            for (count, square) in counts.iter_mut().zip(squares) {
                let cells =
                    square.intersection(area).and_then(|square| self.clipped_to_board(square));
                *count = cells.map_or(0, |cells| cells.area() as u32) - *count;
            }
        }
        Ok(counts)
    }

    /// How many cells of each block are in odd states. Plane 1 has the cells in even states above 0.
    fn count_odd_states(&self, area: Rect, side: u32) -> Result<Vec<u32>> {
        let counts = self.count_in_blocks(Blocks::new(area, side.into(), 2))?;
        let (any_state, even_states) = counts.split_at(counts.len() / 2);
        Ok(match side {
            1 => counts.iter().map(|state| state % 2).collect(),
            _ => any_state.iter().zip(even_states).map(|(any, even)| any - even).collect(),
        })
    }
}
