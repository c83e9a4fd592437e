//! Converts between `Cells` and dense arrays, which have one byte or one bit for every cell.

use std::array;

use super::{Cells, CellsBuilder};
use crate::geometry::bitmap::Bitmap;
use crate::geometry::tile::MAX_PLANES;
use crate::{Rect, Result, invalid};

/// The lowest bit of each of eight bytes.
const LOWEST_BIT_OF_EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const MAX_CELLS_PER_PIECE: u64 = 1 << 22;

impl Cells {
    /// Reads a byte for each cell of `area`, in reading order. It fails if `states` has another length.
    ///
    /// ```
    /// use gpulife::{Cells, Rect};
    ///
    /// let cells = Cells::from_array(Rect::new(0, 0, 2, 2), &[0, 1, 3, 0])?;
    /// assert_eq!(Vec::from_iter(cells.states()), [(1, 0, 1), (0, 1, 3)]);
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn from_array(area: Rect, states: &[u8]) -> Result<Self> {
        check_buffer_length(area, area.width, states)?;
        if states.is_empty() {
            return Ok(Self::default());
        }
        let rows = Vec::from_iter((area.y..).zip(states.chunks(area.width as usize)));
        Self::from_row_bands(&rows, area.area(), |builder, &(y, row)| {
            for (x, chunk) in (area.x..).step_by(64).zip(row.chunks(64)) {
                let planes = planes_of_word(zero_padded(chunk));
                for (plane, &word) in planes.iter().enumerate().filter(|(_, word)| **word != 0) {
                    builder.plane(plane).add_word(x, y, word)?;
                }
            }
            Ok(())
        })
    }

    /// Adds the cells to `states`, which has a byte for each cell of their [`bounds`](Self::bounds) in
    /// reading order, and starts as zeros. It fails if `states` has another length.
    pub fn fill_array(&self, states: &mut [u8]) -> Result<()> {
        let area = self.bounds().unwrap_or_default();
        check_buffer_length(area, area.width, states).map(|()| self.draw_bytes(area, states))
    }

    pub(crate) fn from_bitmap(Bitmap { area, bytes: bits }: Bitmap<&[u8]>) -> Result<Self> {
        let mut builder = CellsBuilder::default();
        for (y, row) in (area.y..).zip(bits.chunks(area.width.div_ceil(8) as usize)) {
            for (x, chunk) in (area.x..).step_by(64).zip(row.chunks(8)) {
                let padding = u64::MAX.unbounded_shl((area.right() - x) as u32);
                let word = u64::from_be_bytes(zero_padded(chunk)).reverse_bits();
                builder.add_word(x, y, word & !padding)?;
            }
        }
        builder.finish()
    }

    /// Draws the cells, which must all lie in `area`, in the layout that `from_array` reads.
    pub(crate) fn draw_bytes(&self, area: Rect, states: &mut [u8]) {
        let width = area.width as usize;
        for (index, (x, y, word)) in self.words().enumerate() {
            let outside = (area.x - x).max(0);
            let mut groups = (word >> outside).to_le_bytes().map(spread_to_low_bits);
            for (bits, weight) in self.state_bits.iter().zip(0..) {
                for (group, byte) in groups.iter_mut().zip((bits[index] >> outside).to_le_bytes()) {
                    *group += spread_to_low_bits(byte) << weight;
                }
            }
            let row = &mut states[(y - area.y) as usize * width..][..width];
            let start = (x + outside - area.x) as usize;
            or_into(&mut row[start..], bytemuck::cast::<_, [u8; 64]>(groups.map(u64::to_le)));
        }
    }

    /// Draws one plane of the cells, which must all lie in the bitmap's area.
    pub(crate) fn draw_bits(&self, plane: usize, Bitmap { area, bytes: bits }: Bitmap<&mut [u8]>) {
        let width = area.width.div_ceil(8) as usize;
        for (x, y, word) in self.plane_words(plane) {
            let outside = (area.x - x).max(0);
            let start = (x + outside - area.x) as usize;
            let shifted = u128::from(word >> outside) << (start % 8);
            let row = &mut bits[(y - area.y) as usize * width..][..width];
            or_into(&mut row[start / 8..], shifted.reverse_bits().to_be_bytes());
        }
    }
}

/// Fails unless `bytes` has `bytes_per_row` for each row of `area`.
pub fn check_buffer_length(area: Rect, bytes_per_row: u64, bytes: &[u8]) -> Result<()> {
    let (Rect { width, height, .. }, given) = (area, bytes.len() as u128);
    match u128::from(bytes_per_row) * u128::from(height) {
        needed if needed == given => Ok(()),
        needed => Err(invalid!("an area of {width}x{height} needs {needed} bytes, not {given}")),
    }
}

/// Splits `area` into pieces in reading order: several rows each, or parts of a very long row.
pub fn split_into_pieces(area: Rect) -> impl Iterator<Item = Rect> {
    let width = area.width.clamp(1, MAX_CELLS_PER_PIECE);
    area.cut_into_pieces(width, MAX_CELLS_PER_PIECE / width)
}

/// Copies `bytes` into an array, and fills the rest with zeros.
#[inline]
fn zero_padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    bytes.try_into().unwrap_or_else(|_| array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)))
}

/// ORs `bytes` into the start of `row`. Any that do not fit are dropped.
#[inline]
fn or_into<const N: usize>(row: &mut [u8], bytes: [u8; N]) {
    match row.first_chunk_mut::<N>() {
        // With a length known at compile time, this becomes a few vector instructions.
        Some(whole) => *whole = array::from_fn(|at| whole[at] | bytes[at]),
        None => row.iter_mut().zip(bytes).for_each(|(old, new)| *old |= new),
    }
}

/// Splits the states of 64 cells into one word for each plane. `src/geometry/tile.rs` explains the
/// planes.
#[inline]
fn planes_of_word(states: [u8; 64]) -> [u64; MAX_PLANES] {
    let word = |bytes: &[u8; 64], bit: usize| {
        let groups = bytes.as_chunks().0;
        u64::from_le_bytes(array::from_fn(|at| {
            gather_low_bits(u64::from_le_bytes(groups[at]) >> bit)
        }))
    };
    let mut planes = [0; MAX_PLANES];
    if states.iter().fold(0, |any, state| any | state) <= 1 {
        planes[0] = word(&states, 0);
    } else {
        let less_one = states.map(|state| state.saturating_sub(1));
        planes = array::from_fn(|plane| match plane {
            0 => word(&states.map(|state| state.min(1)), 0),
            _ => word(&less_one, plane - 1),
        });
    }
    planes
}

/// Packs the lowest bit of each of eight bytes into one byte. The multiplication moves the bit of
/// byte n to bit 56 + n.
#[inline]
fn gather_low_bits(bytes: u64) -> u8 {
    ((bytes & LOWEST_BIT_OF_EACH_BYTE).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// The inverse of `gather_low_bits`. The mask leaves bit n in byte n, and adding 0x7f carries it to bit 7.
#[inline]
fn spread_to_low_bits(bits: u8) -> u64 {
    let kept = (u64::from(bits) * LOWEST_BIT_OF_EACH_BYTE) & 0x8040_2010_0804_0201;
    (kept + 0x7f * LOWEST_BIT_OF_EACH_BYTE) >> 7 & LOWEST_BIT_OF_EACH_BYTE
}
