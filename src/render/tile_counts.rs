//! Counts the live cells in blocks straight from a tile engine's tiles. That is many times quicker
//! than unpacking the cells first, and a film of a large soup spends most of its time here.

use std::ops::Range;

use rayon::prelude::*;

use crate::backend::Placed;
use crate::geometry::Blocks;
use crate::geometry::tile::{HALO, Row, TileRows};
use crate::platform::threads;
use crate::universe::counts::BlockCounts;
use crate::{Board, Result};

const TILES_READ_AT_ONCE: usize = 256;
const MIN_TILES_PER_TASK: usize = 8;

/// Gives the same result as `Board::count_in_blocks`.
pub fn count_in_blocks(board: &Board, blocks: Blocks) -> Result<Vec<u32>> {
    let (Some(universe), Some(area)) = (board.as_tiles(), blocks.area.intersection(board.rect()))
    else {
        return board.count_in_blocks(blocks);
    };
    let mut totals = BlockCounts::new(blocks);
    for tiles in universe.in_reading_order(area).chunks(TILES_READ_AT_ONCE) {
        threads::allow_frames();
        let contents = universe.read_tiles(tiles)?;
        let work = (tiles, contents.par_chunks(contents.len() / tiles.len())).into_par_iter();
        let work = work.with_min_len(MIN_TILES_PER_TASK);
        let counted: Vec<_> = work.map(|(tile, planes)| count_tile(tile, planes, blocks)).collect();
        counted.iter().flatten().for_each(|(part, counts)| totals.add_counts(*part, counts));
    }
    Ok(totals.in_units_of_blocks().values)
}

/// The blocks that a tile touches, and how many of their cells are live cells of this tile.
fn count_tile(tile: &Placed, planes: &[TileRows], blocks: Blocks) -> Option<(Blocks, Vec<u32>)> {
    let part = blocks.covering(tile.rect())?;
    let [columns, rows] = tile.columns_and_rows_in(blocks.area);
    let columns = cut_at_blocks(columns, tile.rect().x - part.area.x, blocks.side);
    let rows = cut_at_blocks(rows, tile.rect().y - part.area.y, blocks.side);
    let blocks_per_plane = columns.len() * rows.len();
    let mut counts = vec![0; blocks_per_plane * blocks.planes];
    // A block of one cell gets the cell's state, to which every plane adds.
    let is_state = blocks.side == 1;
    for (plane, cells) in
        planes.iter().enumerate().take_while(|&(plane, _)| is_state || plane < blocks.planes)
    {
        let (weight, first) = if is_state {
            (1 << plane.saturating_sub(1), 0)
        } else {
            (1, plane * blocks_per_plane)
        };
        for (rows, counts) in rows.iter().zip(counts[first..].chunks_mut(columns.len())) {
            let Some(totals) = running_totals(&cells[rows.clone()]) else { continue };
            let before = |column: usize| u32::from(totals[HALO as usize + column]);
            for (count, columns) in counts.iter_mut().zip(&columns) {
                *count += weight * (before(columns.end) - before(columns.start));
            }
        }
    }
    Some((part, counts))
}

/// Cuts some of a tile's columns or rows into the parts that lie in each block. The tile's first
/// column or row is `offset` cells after the start of a block.
fn cut_at_blocks(cells: Range<u32>, offset: i64, side: u64) -> Vec<Range<usize>> {
    let (mut parts, mut start, end) = (Vec::new(), u64::from(cells.start), u64::from(cells.end));
    let mut length = side - (offset + start as i64) as u64 % side;
    while start < end {
        parts.push(start as usize..end.min(start + length) as usize);
        (start, length) = (start + length, side);
    }
    parts
}

/// For each position of a tile's row, how many cells of `rows` are alive to the left of it. It is
/// `None` if no cell is alive.
fn running_totals(rows: &[Row]) -> Option<[u16; 257]> {
    // Each byte counts one column, which has at most 240 cells. Byte `b` of `sums[shift][word]` is for
    // bit 8 × `b` + `shift` of that word, so four columns are counted by one addition.
    let mut sums = [Row::default(); 8];
    for row in rows {
        for (shift, sums) in sums.iter_mut().enumerate() {
            for (sum, word) in sums.iter_mut().zip(row) {
                *sum += word >> shift & 0x0101_0101;
            }
        }
    }
    if sums == [Row::default(); 8] {
        return None;
    }
    let (mut totals, mut total) = ([0; 257], 0);
    for (byte, totals) in totals[1..].as_chunks_mut::<64>().0.iter_mut().enumerate() {
        for (after, sum) in totals.iter_mut().zip(sums.as_flattened()) {
            total += (sum >> (8 * byte) & 0xff) as u16;
            *after = total;
        }
    }
    Some(totals)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{rule, seeded, size};
    use crate::{Edge, Engine, Rect};

    proptest! {
        #![proptest_config(seeded(30))]

        #[test]
        fn the_counts_are_those_of_the_unpacked_cells(
            (x, y, width, height) in (-300..200i64, -200..100i64, 1..600u64, 1..400u64),
            side in prop_oneof![Just(1), 2..20u64, 20..700u64],
            name in prop_oneof![Just("Life"), Just("B/S012345678"), Just("345/2/6")],
            density in prop_oneof![Just(1.0), 0.0..0.6],
        ) {
            let mut board = Board::new(&Engine::cpu(), size(501, 290), Edge::Torus, rule(name)).unwrap();
            board.fill_soup(board.rect(), density, 1).unwrap();
            board.step(3).unwrap();
            let blocks = Blocks::new(Rect::new(x, y, width, height), side, board.rule().planes());
            prop_assert!(count_in_blocks(&board, blocks).unwrap() == board.count_in_blocks(blocks).unwrap());
        }
    }
}
