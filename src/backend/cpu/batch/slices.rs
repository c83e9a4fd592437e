//! Converts between boards with a byte for each cell, and a group, which has a bit of each word for
//! each board.
//!
//! Eight boards are first combined into one byte for each cell. So most of the work is on bytes, and
//! a vector holds four times as many bytes as words.

use crate::Result;
use crate::backend::batch::{BOARDS_PER_GROUP, try_zeroed_vec};

/// Unpacking goes in pieces of this many cells, so that it needs no memory that grows with a board.
const CELLS_PER_PIECE: usize = 4096;

/// Fills a group's `words`, which must start as zeros. It calls `fill` with each board's number in
/// the group, to write that board's cells as 0 and 1.
pub fn pack(
    boards: usize,
    words: &mut [u32],
    mut fill: impl FnMut(usize, &mut [u8]),
) -> Result<()> {
    let mut cells = try_zeroed_vec(words.len())?;
    for first in (0..boards).step_by(8) {
        let mut eight = try_zeroed_vec::<u8>(words.len())?;
        for board in first..boards.min(first + 8) {
            fill(board, &mut cells);
            eight.iter_mut().zip(&cells).for_each(|(bits, cell)| *bits |= cell << (board % 8));
        }
        words.iter_mut().zip(eight).for_each(|(word, bits)| *word |= u32::from(bits) << first);
    }
    Ok(())
}

/// Writes each board's cells as 0 and 1 into the next of `boards`.
pub fn unpack<'a>(words: &[u32], boards: impl Iterator<Item = &'a mut [u8]>) {
    let (mut boards, mut eight) =
        (Vec::from_iter(boards), vec![0; words.len().min(CELLS_PER_PIECE)]);
    for (start, words) in (0..).step_by(CELLS_PER_PIECE).zip(words.chunks(CELLS_PER_PIECE)) {
        for (board, cells) in (0..BOARDS_PER_GROUP).zip(&mut boards) {
            if board % 8 == 0 {
                eight.iter_mut().zip(words).for_each(|(bits, word)| *bits = (word >> board) as u8);
            }
            let cells = cells[start..].iter_mut().zip(&eight);
            cells.for_each(|(cell, bits)| *cell = bits >> (board % 8) & 1);
        }
    }
}

/// Like `unpack`, with a bit for each cell. Each row fills whole bytes, whose highest bit is westmost.
pub fn unpack_to_bits<'a>(words: &[u32], width: usize, boards: impl Iterator<Item = &'a mut [u8]>) {
    let mut boards = Vec::from_iter(boards);
    for (at, cells) in words.chunks(width).flat_map(|row| row.chunks(8)).enumerate() {
        // Byte k of each of these words gathers the eight cells of board `8 * k + bit`.
        let gathered = |bit: usize| {
            (0..)
                .zip(cells)
                .fold(0, |bytes, (x, word)| bytes | (word >> bit & 0x0101_0101) << (7 - x))
        };
        let bytes: [u32; 8] = std::array::from_fn(gathered);
        boards
            .iter_mut()
            .enumerate()
            .for_each(|(board, bits)| bits[at] = (bytes[board % 8] >> (board / 8 * 8)) as u8);
    }
}
