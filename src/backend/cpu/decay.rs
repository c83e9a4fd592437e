//! Cells that fade through further states when they die. The twin of `shaders/common/decay.wgsl`.

use fearless_simd::{Level, dispatch, prelude::*, u32x16};

use super::plane::{BAND_ROWS, Plane, WORDS};

/// A tile's planes, with only the cells in state 1 in the first.
pub struct Fading<'a> {
    level: Level,
    pub alive: &'a mut Plane,
    /// The bits of how many generations ago each cell died, or 0.
    ages: &'a mut [Plane],
    oldest: u32,
}

impl<'a> Fading<'a> {
    pub fn new(level: Level, planes: &'a mut [Plane], states: u32) -> Self {
        let (alive, ages) = planes.split_first_mut().expect("a tile has a plane");
        ages.iter().for_each(|ages| alive.combine(ages, |cells, ages| cells & !ages));
        Self { level, alive, ages, oldest: states - 2 }
    }

    /// One generation. `lives` is what the rule would make of `alive` if no cell were fading.
    pub fn age(&mut self, lives: &Plane) {
        // Fixed lengths let the compiler unroll the commonest cases.
        match self.ages {
            [] => *self.alive = *lives,
            [_] => {
                dispatch!(self.level, simd => age(simd, lives, self.alive, &mut self.ages[..1], self.oldest))
            }
            [_, _] => {
                dispatch!(self.level, simd => age(simd, lives, self.alive, &mut self.ages[..2], self.oldest))
            }
            _ => {
                dispatch!(self.level, simd => age(simd, lives, self.alive, self.ages, self.oldest))
            }
        }
    }

    /// Puts the planes back as they are stored.
    pub fn finish(self) {
        self.ages.iter().for_each(|ages| self.alive.combine(ages, |cells, ages| cells | ages));
    }
}

#[inline(always)]
fn age<S: Simd>(simd: S, lives: &Plane, alive: &mut Plane, ages: &mut [Plane], oldest: u32) {
    for word in 0..WORDS {
        for row in 0..BAND_ROWS {
            let (mut fading, mut is_oldest) = (u32x16::splat(simd, 0), u32x16::splat(simd, !0));
            for (bit, plane) in ages.iter().enumerate() {
                let bits = plane.0[word].load(simd, row);
                fading |= bits;
                // No cell is older than the oldest, so the bits that it has are enough to tell.
                is_oldest &= bits | (oldest >> bit & 1).wrapping_sub(1);
            }
            let next_alive = lives.0[word].load(simd, row) & !fading;
            let mut carry = (alive.0[word].load(simd, row) | fading) & !next_alive;
            alive.0[word].store(row, next_alive);
            for plane in ages.iter_mut() {
                let bits = plane.0[word].load(simd, row);
                plane.0[word].store(row, (bits ^ carry) & !is_oldest);
                carry &= bits;
            }
        }
    }
}
