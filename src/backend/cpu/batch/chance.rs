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
    chances: &RandomUpdateChances,
    generation: u64,
    group: usize,
    present: &PaddedGroup,
    next: &mut PaddedGroup,
) {
    let seeds = [0, 1].map(|purpose| chances.seed_for(generation, group, purpose));
    let digits = [0, 1].map(|purpose| chances.digits_for(group, purpose));
    dispatch!(level, simd => apply_with_simd(simd, digits, seeds, present, next));
}

#[inline(always)]
fn apply_with_simd<S: Simd>(
    simd: S,
    [of_keeping, of_flipping]: [&[u32]; 2],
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
            let kept = (old ^ new) & random_bit_masks(simd, for_keeping, cells, of_keeping);
            (new ^ kept ^ random_bit_masks(simd, for_flipping, cells, of_flipping))
                .store_slice(words);
        }
    }
}

/// Words in which each bit is set with its board's chance. `digits` is the start of a `ChanceDigits`.
#[inline(always)]
fn random_bit_masks<S: Simd>(
    simd: S,
    Seed([first, second]): Seed,
    cells: u32x16<S>,
    digits: &[u32],
) -> u32x16<S> {
    let Some((&certain, fraction)) = digits.split_first() else { return u32x16::splat(simd, 0) };
    let (keys, mut chosen) = (scramble_bits(cells ^ first), u32x16::splat(simd, certain));
    let (mut undecided, mut draw) = (!chosen, second);
    for &digit in fraction {
        let random = scramble_bits(keys ^ scramble_bits(draw));
        chosen |= undecided & digit & !random;
        undecided &= !(random ^ digit);
        if undecided.simd_eq(0).to_bitmask() == 0xffff {
            break;
        }
        draw = draw.wrapping_add(1);
    }
    chosen
}
