//! Asynchronous updates and noise. The twin of `shaders/batch/chance.wgsl`, which explains the method.

use fearless_simd::{Level, dispatch, prelude::*, u32x16};

use super::PaddedGroup;
use crate::backend::batch::RandomUpdateChances;
use crate::backend::cpu::plane::LANES;
use crate::geometry::key::{Seed, scramble_bits};

/// Chooses cells at random that keep their state in `present`, and then cells that are flipped, and
/// changes `next` to match.
pub fn apply_random_updates(
    level: Level,
    chances: RandomUpdateChances,
    generation: u64,
    group: usize,
    present: &PaddedGroup,
    next: &mut PaddedGroup,
) {
    let seeds = [0, 1].map(|purpose| chances.seed_for(generation, group, purpose));
    dispatch!(level, simd => apply_with_simd(simd, chances, seeds, present, next));
}

#[inline(always)]
fn apply_with_simd<S: Simd>(
    simd: S,
    chances: RandomUpdateChances,
    [for_keeping, for_flipping]: [Seed; 2],
    present: &PaddedGroup,
    next: &mut PaddedGroup,
) {
    let lanes = u32x16::from_slice(simd, &std::array::from_fn::<u32, LANES, _>(|lane| lane as u32));
    for y in 0..present.height {
        for x in (0..present.width).step_by(LANES) {
            let (at, cells) = (
                present.index_of_first_cell() + y * present.words_between_rows + x,
                lanes + (y * present.width + x) as u32,
            );
            let old = u32x16::from_slice(simd, &present.words()[at..][..LANES]);
            let words = &mut next.words_mut()[at..][..LANES];
            let new = u32x16::from_slice(simd, words);
            let kept = (old ^ new)
                & random_bit_masks(simd, for_keeping, cells, chances.keep_state_threshold);
            (new ^ kept ^ random_bit_masks(simd, for_flipping, cells, chances.flip_threshold))
                .store_slice(words);
        }
    }
}

/// Words in which each bit is set with a chance of `threshold` in 2^31.
#[inline(always)]
fn random_bit_masks<S: Simd>(
    simd: S,
    Seed([first, second]): Seed,
    cells: u32x16<S>,
    threshold: u32,
) -> u32x16<S> {
    let (none, all) = (u32x16::splat(simd, 0), u32x16::splat(simd, u32::MAX));
    if threshold >> 31 == 1 {
        return all;
    }
    let (keys, mut chosen, mut undecided) = (scramble_bits(cells ^ first), none, all);
    let (mut digits, mut draw) = (threshold << 1, second);
    while digits != 0 && undecided.simd_eq(0).to_bitmask() != 0xffff {
        let random = scramble_bits(keys ^ scramble_bits(draw));
        if digits >> 31 == 1 {
            chosen |= undecided & !random;
            undecided &= random;
        } else {
            undecided &= !random;
        }
        (digits, draw) = (digits << 1, draw.wrapping_add(1));
    }
    chosen
}
