//! A rectangle of cells with one bit for each, laid out as NumPy's `packbits` and PBM files have it.
//!
//! Arrays go to and from the tile engines in this form. A row of a tile is then one copy of 32 bytes.

use std::array;
use std::ops::Range;

use super::Rect;
use super::tile::{HALO, ReadingOrderRow, TILE};

/// The pieces of [`pieces_of_whole_tiles`] have at most this many tiles, so that their bitmaps stay in the cache.
const MAX_TILES_PER_PIECE: u64 = 72;
const ROW_BYTES: usize = size_of::<ReadingOrderRow>();

/// For each byte of a bitmap, its eight cells as eight bytes that are 0 or 1.
static CELLS_OF_BYTE: [u64; 256] = {
    let (mut all, mut byte) = ([0; 256], 0);
    while byte < 256 {
        let lowest_bits = (byte as u64).wrapping_mul(0x8040_2010_0804_0201) >> 7;
        all[byte] = (lowest_bits & 0x0101_0101_0101_0101).to_le();
        byte += 1;
    }
    all
};

/// Each row fills whole bytes, and a byte's highest bit is its westmost cell. `area` is not empty.
#[derive(Clone, Copy)]
pub struct Bitmap<Bytes> {
    pub area: Rect,
    pub bytes: Bytes,
}

/// The bytes in a bitmap of `area`.
pub fn byte_count(area: Rect) -> usize {
    area.width.div_ceil(8) as usize * area.height as usize
}

/// The bitmaps of `area` that lie one after another in `bytes`. They are the planes of its cells.
pub fn planes_in(area: Rect, bytes: &mut [u8]) -> impl Iterator<Item = Bitmap<&mut [u8]>> {
    bytes.chunks_mut(byte_count(area)).map(move |bytes| Bitmap { area, bytes })
}

/// Cuts `area` into pieces whose sides are multiples of a tile's, except at the right and the bottom.
pub fn pieces_of_whole_tiles(area: Rect) -> impl Iterator<Item = Rect> {
    let side = u64::from(TILE);
    let across = area.width.div_ceil(side).clamp(1, MAX_TILES_PER_PIECE);
    area.cut_into_pieces(across * side, MAX_TILES_PER_PIECE / across * side)
}

/// Adds each cell of a bitmap's `row` to the byte at its place in `sums`, after a shift left by
/// `shift` bits. No sum may pass 255.
pub fn add_row_to_sums(row: &[u8], shift: usize, sums: &mut [u64]) {
    for (sums, &cells) in sums.iter_mut().zip(row) {
        *sums += CELLS_OF_BYTE[usize::from(cells)] << shift;
    }
}

impl<Bytes> Bitmap<Bytes> {
    /// Where the cell at `x` and `y` is: the index of its byte, and how many cells come before it in
    /// that byte. `x` may be a little outside the area, and the byte is then in another row, or nowhere.
    #[inline(always)]
    fn position_of(&self, x: i64, y: i64) -> (isize, u32) {
        let (column, row_bytes) = (x - self.area.x, self.area.width.div_ceil(8) as i64);
        (((y - self.area.y) * row_bytes + (column >> 3)) as isize, (column & 7) as u32)
    }

    /// The bytes that hold the cells of `part` in row `y`.
    fn bytes_of_row(&self, part: Rect, y: i64) -> Range<usize> {
        self.position_of(part.x, y).0 as usize..self.position_of(part.right() - 1, y).0 as usize + 1
    }
}

impl Bitmap<&[u8]> {
    pub fn row(&self, y: i64) -> &[u8] {
        &self.bytes[self.bytes_of_row(self.area, y)]
    }

    /// Whether a cell of `part` is alive. Cells up to seven to its left or right may count too.
    pub fn has_cells_near(&self, part: Rect) -> bool {
        let has_cells = |part, y| self.bytes[self.bytes_of_row(part, y)].iter().any(|&it| it != 0);
        part.intersection(self.area)
            .is_some_and(|part| (part.y..part.bottom()).any(|y| has_cells(part, y)))
    }

    /// Copies the cells of `part` into `rows`, one for each of its rows. They are rows of the tile
    /// whose first column is `tile_x`, and `part` lies in both that tile and the bitmap.
    #[inline(always)]
    pub fn copy_to_tile_rows(&self, part: Rect, tile_x: i64, rows: &mut [ReadingOrderRow]) {
        let left = tile_x - i64::from(HALO);
        for (y, row) in (part.y..).zip(&mut *rows) {
            let start = self.position_of(left, y).0;
            let whole = self.bytes.get(start as usize..).and_then(<[u8]>::first_chunk::<ROW_BYTES>);
            *row = match whole {
                Some(&bytes) => bytemuck::cast(bytes),
                None => bytemuck::cast::<[u8; ROW_BYTES], _>(array::from_fn(|at| {
                    self.bytes.get(at.wrapping_add_signed(start)).copied().unwrap_or(0)
                })),
            };
        }
        for word in rows.as_flattened_mut() {
            *word = with_each_byte_reversed(u64::from_le(*word));
        }
        if let (_, shift @ 1..) = self.position_of(left, part.y) {
            for row in &mut *rows {
                let [a, b, c, d] = *row;
                let joined = |low: u64, high: u64| low >> shift | high << (64 - shift);
                *row = [joined(a, b), joined(b, c), joined(c, d), d >> shift];
            }
        }
        keep_columns_of(part, left, rows);
    }
}

impl Bitmap<&mut [u8]> {
    /// The inverse of `copy_to_tile_rows`. It adds the cells to those in the bitmap, and spoils `rows`.
    #[inline(always)]
    pub fn add_tile_rows(&mut self, part: Rect, tile_x: i64, rows: &mut [ReadingOrderRow]) {
        let left = tile_x - i64::from(HALO);
        keep_columns_of(part, left, rows);
        if let (_, shift @ 1..) = self.position_of(left, part.y) {
            for row in &mut *rows {
                let [a, b, c, d] = *row;
                let joined = |low: u64, high: u64| low >> (64 - shift) | high << shift;
                *row = [a << shift, joined(a, b), joined(b, c), joined(c, d)];
            }
        }
        for word in rows.as_flattened_mut() {
            *word = with_each_byte_reversed(*word).to_le();
        }
        // Some of a row's bytes may fall in the bitmap's other rows. They are 0, so they do no harm.
        for (y, &row) in (part.y..).zip(&*rows) {
            let (start, new) =
                (self.position_of(left, y).0, bytemuck::cast::<_, [u8; ROW_BYTES]>(row));
            match self
                .bytes
                .get_mut(start as usize..)
                .and_then(<[u8]>::first_chunk_mut::<ROW_BYTES>)
            {
                Some(old) => {
                    for at in 0..ROW_BYTES {
                        old[at] |= new[at];
                    }
                }
                None => {
                    for (at, byte) in new.into_iter().enumerate().filter(|&(_, byte)| byte != 0) {
                        self.bytes[at.wrapping_add_signed(start)] |= byte;
                    }
                }
            }
        }
    }

    /// Flips every cell of `part`, which lies in the bitmap.
    pub fn invert(&mut self, part: Rect) {
        let [before, last] = [part.x, part.right() - 1].map(|x| self.position_of(x, part.y).1);
        for y in part.y..part.bottom() {
            let range = self.bytes_of_row(part, y);
            let bytes = &mut self.bytes[range];
            bytes.iter_mut().for_each(|byte| *byte = !*byte);
            bytes[0] ^= !(0xff >> before);
            bytes[bytes.len() - 1] ^= 0x7f >> last;
        }
    }
}

/// Clears the cells outside the columns of `part`, in rows that start at the column `left`.
#[inline(always)]
fn keep_columns_of(part: Rect, left: i64, rows: &mut [ReadingOrderRow]) {
    let from =
        |x: i64, word: usize| u64::MAX.unbounded_shl((x - left - 64 * word as i64).max(0) as u32);
    let mask: ReadingOrderRow =
        array::from_fn(|word| from(part.x, word) & !from(part.right(), word));
    for row in rows {
        *row = [row[0] & mask[0], row[1] & mask[1], row[2] & mask[2], row[3] & mask[3]];
    }
}

#[inline(always)]
fn with_each_byte_reversed(word: u64) -> u64 {
    word.reverse_bits().swap_bytes()
}

/// Packs a row of `states` into a row of a bitmap, if all are 0 or 1. Returns whether they are.
#[inline(always)]
pub fn try_pack_row(states: &[u8], row: &mut [u8]) -> bool {
    let ((eights, rest), mut any) = (states.as_chunks::<8>(), 0);
    // The multiplication moves the lowest bit of byte n to bit 63 - n.
    let mut pack = |eight: [u8; 8]| {
        any |= u64::from_le_bytes(eight);
        (u64::from_le_bytes(eight).wrapping_mul(0x8040_2010_0804_0201) >> 56) as u8
    };
    for (byte, &eight) in row.iter_mut().zip(eights) {
        *byte = pack(eight);
    }
    if let Some(last) = row.get_mut(eights.len()) {
        *last = pack(array::from_fn(|at| rest.get(at).copied().unwrap_or(0)));
    }
    any & !0x0101_0101_0101_0101 == 0
}

/// How many bits of `bytes` are set.
#[inline(always)]
pub fn population(bytes: &[u8]) -> u64 {
    let ((words, rest), mut population) = (bytes.as_chunks::<8>(), 0);
    for &word in words {
        population += u64::from(u64::from_ne_bytes(word).count_ones());
    }
    population + rest.iter().map(|byte| u64::from(byte.count_ones())).sum::<u64>()
}
