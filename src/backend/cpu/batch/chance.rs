//! Asynchronous updates and noise. The twin of `shaders/batch/chance.wgsl`, which explains the method.

use fearless_simd::{Level, dispatch, prelude::*, u32x16};

use super::PaddedGroup;
use crate::backend::batch::Chances;
use crate::backend::cpu::plane::LANES;
use crate::geometry::key::{Seed, mix};

/// Chooses cells at random that keep their state in `present`, and then cells that are flipped, and
/// changes `next` to match.
pub fn apply(
    level: Level,
    chances: Chances,
    generation: u64,
    group: usize,
    present: &PaddedGroup,
    next: &mut PaddedGroup,
) {
    let seeds = [0, 1].map(|purpose| chances.seed_for(generation, group, purpose));
    dispatch!(level, simd => apply_with(simd, chances, seeds, present, next));
}

#[inline(always)]
fn apply_with<S: Simd>(
    simd: S,
    chances: Chances,
    [for_keeping, for_flipping]: [Seed; 2],
    present: &PaddedGroup,
    next: &mut PaddedGroup,
) {
    let lanes = u32x16::from_slice(simd, &std::array::from_fn::<u32, LANES, _>(|lane| lane as u32));
    for y in 0..present.height {
        for x in (0..present.width).step_by(LANES) {
            let (at, cells) =
                (present.origin() + y * present.stride + x, lanes + (y * present.width + x) as u32);
            let old = u32x16::from_slice(simd, &present.words()[at..][..LANES]);
            let words = &mut next.words_mut()[at..][..LANES];
            let new = u32x16::from_slice(simd, words);
            let kept = (old ^ new) & chosen(simd, for_keeping, cells, chances.keeps);
            (new ^ kept ^ chosen(simd, for_flipping, cells, chances.flips)).store_slice(words);
        }
    }
}

/// Words in which each bit is set with a chance of `threshold` in 2^31.
#[inline(always)]
fn chosen<S: Simd>(
    simd: S,
    Seed([first, second]): Seed,
    cells: u32x16<S>,
    threshold: u32,
) -> u32x16<S> {
    let (none, all) = (u32x16::splat(simd, 0), u32x16::splat(simd, u32::MAX));
    if threshold >> 31 == 1 {
        return all;
    }
    let (keys, mut chosen, mut undecided) = (mix(cells ^ first), none, all);
    let (mut digits, mut draw) = (threshold << 1, second);
    while digits != 0 && undecided.simd_eq(0).to_bitmask() != 0xffff {
        let random = mix(keys ^ mix(draw));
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
