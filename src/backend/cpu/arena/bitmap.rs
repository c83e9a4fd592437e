//! The arena's cells, with a bit for each, in reading order.

/// The side of the arena, in cells.
pub const SIDE: i32 = 640;
const BYTES_PER_ROW: usize = SIDE as usize / 8;
const BYTES: usize = (BYTES_PER_ROW * SIDE as usize).next_power_of_two();
/// This many cells of a row can be read in one word, wherever they start.
pub const CELLS_PER_READ: i32 = 56;

/// The bytes from some place in one row to the same place in the next.
pub type Row = [u8; BYTES_PER_ROW];

#[inline(always)]
pub fn first_word(row: &Row) -> u64 {
    u64::from_le_bytes(*row.first_chunk().expect("a row is longer than a word"))
}

/// Bit 0 of a byte is its westmost cell. There are spare bytes at the end, so that a word can start
/// at any byte.
pub struct Bitmap(Box<[u8; BYTES + 8]>);

impl Bitmap {
    pub fn new() -> Self {
        Self(vec![0; BYTES + 8].try_into().expect("it has that length"))
    }

    /// The 64 cells of row `y` from `x` on, which is rounded down to a multiple of 8.
    #[inline(always)]
    pub fn word(&self, x: i32, y: i32) -> u64 {
        let bytes = self.0[index_of_byte(x, y)..].first_chunk();
        u64::from_le_bytes(*bytes.expect("there are spare bytes"))
    }

    #[inline(always)]
    pub fn set_word(&mut self, x: i32, y: i32, cells: u64) {
        self.0[index_of_byte(x, y)..][..8].copy_from_slice(&cells.to_le_bytes());
    }

    /// `count` rows from `top` down, each of which starts with the bytes of `word(x, y)`.
    #[inline(always)]
    pub fn rows_from(&mut self, x: i32, top: i32, count: usize) -> &mut [Row] {
        self.0[index_of_byte(x, top)..][..count * BYTES_PER_ROW].as_chunks_mut().0
    }

    /// The `CELLS_PER_READ` cells of row `y` from `x` on.
    #[inline(always)]
    pub fn cells_from(&self, x: i32, y: i32) -> u64 {
        self.word(x, y) >> (x & 7) & low_bits(CELLS_PER_READ)
    }

    /// Flips those of the `CELLS_PER_READ` cells from (`x`, `y`) on that are set in `cells`.
    #[inline(always)]
    pub fn flip(&mut self, x: i32, y: i32, cells: u64) {
        self.set_word(x, y, self.word(x, y) ^ cells << (x & 7));
    }

    pub fn clear_rows(&mut self, top: i32, bottom: i32) {
        self.0[index_of_byte(0, top)..index_of_byte(0, bottom)].fill(0);
    }
}

/// Every cell that is asked for lies in the arena. Taking the remainder only spares a bounds check.
#[inline(always)]
fn index_of_byte(x: i32, y: i32) -> usize {
    (y * BYTES_PER_ROW as i32 + (x >> 3)) as usize % BYTES
}

/// A word with its lowest `count` bits set, from 1 to 64.
#[inline(always)]
pub fn low_bits(count: i32) -> u64 {
    u64::MAX >> (64 - count)
}
