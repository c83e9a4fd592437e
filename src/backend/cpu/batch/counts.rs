//! Counts the live cells of each board of a group. The twin of `shaders/batch/counts.wgsl`.

use fearless_simd::{Level, dispatch, prelude::*, u32x16};

use crate::backend::batch::BOARDS_PER_GROUP;
use crate::backend::cpu::plane::LANES;

/// For each of the 32 bits, how many of `words` have that bit set.
pub fn live_cells_per_board(level: Level, words: &[u32]) -> [u32; BOARDS_PER_GROUP] {
    dispatch!(level, simd => count_with_simd(simd, words))
}

/// The small counters have this many binary digits.
const DIGITS: usize = 4;
/// The vectors are added in blocks of this many, each of which carries once out of the top digit.
const VECTORS_PER_BLOCK: usize = 1 << DIGITS;

/// This is Harley and Seal's method. Full adders keep a small counter for every bit of a vector, and
/// only what those carry needs the slower work of being spread out into bytes.
#[inline(always)]
fn count_with_simd<S: Simd>(simd: S, words: &[u32]) -> [u32; BOARDS_PER_GROUP] {
    let (vectors, last_words) = words.as_chunks::<LANES>();
    let (blocks, last_vectors) = vectors.as_chunks::<VECTORS_PER_BLOCK>();
    let (zero, mut counts) = (u32x16::splat(simd, 0), [0; BOARDS_PER_GROUP]);
    let mut digits = [zero; DIGITS];
    for some in blocks.chunks(u8::MAX.into()) {
        let mut carried = ByteCounters([zero; 8]);
        for block in some {
            let mut carries = [zero; VECTORS_PER_BLOCK];
            for (carry, vector) in carries.iter_mut().zip(block) {
                *carry = u32x16::from_slice(simd, vector);
            }
            for (place, digit) in digits.iter_mut().enumerate() {
                for pair in 0..VECTORS_PER_BLOCK >> (place + 1) {
                    let (one, other) = (carries[2 * pair], carries[2 * pair + 1]);
                    carries[pair] = one & other | (one ^ other) & *digit;
                    *digit ^= one ^ other;
                }
            }
            carried.add(carries[0], 0);
        }
        carried.add_to(&mut counts, DIGITS as u32);
    }
    let mut rest = ByteCounters([zero; 8]);
    for (place, digit) in (0..).zip(digits) {
        rest.add(digit, place);
    }
    for vector in last_vectors {
        rest.add(u32x16::from_slice(simd, vector), 0);
    }
    rest.add_to(&mut counts, 0);
    for word in last_words {
        (0..BOARDS_PER_GROUP).for_each(|board| counts[board] += word >> board & 1);
    }
    counts
}

/// A byte that counts to 255 for every bit of a vector. Bit 8i + j of a lane has byte i of vector j.
struct ByteCounters<S: Simd>([u32x16<S>; 8]);

impl<S: Simd> ByteCounters<S> {
    /// Adds 2^`place` for each bit that is set in `vector`.
    #[inline(always)]
    fn add(&mut self, vector: u32x16<S>, place: u32) {
        for (bit, sum) in (0u32..).zip(&mut self.0) {
            *sum += (vector >> bit & 0x0101_0101) << place;
        }
    }

    /// Adds up the lanes, and adds 2^`place` times each total to `counts`.
    #[inline(always)]
    fn add_to(&self, counts: &mut [u32; BOARDS_PER_GROUP], place: u32) {
        for (bit, &sum) in self.0.iter().enumerate() {
            for byte in 0..2 {
                // Two bytes are added up at once, in the two halves of a word.
                let halves: u32 = (sum >> (8 * byte as u32) & 0x00ff_00ff).as_slice().iter().sum();
                counts[8 * byte + bit] += (halves & 0xffff) << place;
                counts[8 * (byte + 2) + bit] += halves >> 16 << place;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::cpu::simd::SimdLevel;

    #[test]
    fn every_bit_is_counted_whatever_the_number_of_words() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in [0, 1, 255, 256, 4096, 4096 + 255, 2 * 256 * 255 + 300] {
            // The lowest bit is always set, so that its counters fill up.
            let words = Vec::from_iter((0..length).map(|_| random.u32(..) | 1));
            let expected: [u32; BOARDS_PER_GROUP] =
                std::array::from_fn(|bit| words.iter().map(|it| it >> bit & 1).sum());
            for SimdLevel { name, level } in SimdLevel::all() {
                assert_eq!(live_cells_per_board(level, &words), expected, "{length} on {name}");
            }
        }
    }
}
