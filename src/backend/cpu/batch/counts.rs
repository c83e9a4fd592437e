//! Counts the live cells of each board of a group. The twin of `shaders/batch/counts.wgsl`.

use fearless_simd::{Level, dispatch, prelude::*, u32x16};

use crate::backend::batch::BOARDS_PER_GROUP;
use crate::backend::cpu::plane::LANES;

/// For each of the 32 bits, how many of `words` have that bit set.
pub fn live_cells_per_board(level: Level, words: &[u32]) -> [u32; BOARDS_PER_GROUP] {
    dispatch!(level, simd => count_with_simd(simd, words))
}

#[inline(always)]
fn count_with_simd<S: Simd>(simd: S, words: &[u32]) -> [u32; BOARDS_PER_GROUP] {
    let ((vectors, rest), mut counts) = (words.as_chunks::<LANES>(), [0; BOARDS_PER_GROUP]);
    // Each byte of a sum is the counter for one bit, so a sum can take 255 words before it overflows.
    for some in vectors.chunks(255) {
        let mut sums = [u32x16::splat(simd, 0); 8];
        for vector in some {
            let vector = u32x16::from_slice(simd, vector);
            for (bit, sum) in (0u32..).zip(&mut sums) {
                *sum += vector >> bit & 0x0101_0101;
            }
        }
        for (bit, sum) in sums.into_iter().enumerate() {
            for byte in 0..4 {
                counts[8 * byte + bit] +=
                    (sum >> (8 * byte as u32) & 0xff).as_slice().iter().sum::<u32>();
            }
        }
    }
    for word in rest {
        (0..BOARDS_PER_GROUP).for_each(|board| counts[board] += word >> board & 1);
    }
    counts
}
