//! Three-input gates on vectors, and the sums of neighbouring cells that circuits start from.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use super::plane::LANES;

/// Sixteen words, aligned to a cache line. In a plane, they are the same word of the same row of
/// every band.
#[repr(C, align(64))]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct CacheLine(pub [u32; LANES]);

/// The truth table of a formula of three inputs: bit `a + 2b + 4c` is its value for `a`, `b` and `c`.
macro_rules! truth_table {
    ($a:ident, $b:ident, $c:ident => $formula:expr) => {{
        #[allow(unused_variables, reason = "a formula may ignore an input")]
        let [$a, $b, $c] = $crate::rule::circuit::formula::INPUT_TABLES;
        $formula
    }};
}

/// Computes a bitwise formula of three variables that hold vectors, such as
/// `gate!(simd, a, b, c => a ^ (b & c))`. With AVX-512, that takes one instruction.
macro_rules! gate {
    ($simd:ident, $a:ident, $b:ident, $c:ident => $formula:expr) => {{
    const TABLE: i32 = $crate::backend::cpu::gate::truth_table!($a, $b, $c => $formula) as i32;
        match $crate::backend::cpu::gate::ternary_logic::<_, TABLE>($simd, [$a, $b, $c]) {
            Some(result) => result,
            None => $formula,
        }
    }};
}
pub(crate) use {gate, truth_table};

/// Applies the truth table `TABLE` with AVX-512's `vpternlogd`, or gives `None` without AVX-512. Left
/// to fuse formulas into that instruction by itself, the compiler uses about twice as many.
#[inline(always)]
pub fn ternary_logic<S: Simd, const TABLE: i32>(simd: S, inputs: [S::u32s; 3]) -> Option<S::u32s> {
    // The condition is a constant, so that the block is not even compiled for the other levels.
    #[cfg(target_arch = "x86_64")]
    if const { S::u32s::LEN == 16 } {
        use fearless_simd::u32x16;
        let (avx512, [a, b, c]) = (simd.level().as_avx512()?, inputs);
        let load = |words: S::u32s| u32x16::from_slice(avx512, words.as_slice()).into();
        // SAFETY: holding an `Avx512` token proves that this CPU has the instruction.
        let result = unsafe {
            std::arch::x86_64::_mm512_ternarylogic_epi32::<TABLE>(load(c), load(b), load(a))
        };
        return Some(S::u32s::from_slice(simd, u32x16::simd_from(avx512, result).as_slice()));
    }
    let _ = (simd, inputs);
    None
}

/// The low bit and the high bit of the sum of three bits.
#[inline(always)]
pub fn full_adder<S: Simd>(simd: S, a: S::u32s, b: S::u32s, c: S::u32s) -> [S::u32s; 2] {
    [gate!(simd, a, b, c => (b ^ c) ^ a), gate!(simd, a, b, c => ((b ^ c) & (a ^ c)) ^ c)]
}

/// A vector of cells, their west and east neighbours, and the two bits of the sum of those three.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "only tlife's circuit reads `west` and `east`")]
pub struct Trio<S: Simd> {
    pub west: S::u32s,
    pub centre: S::u32s,
    pub east: S::u32s,
    pub ones: S::u32s,
    pub twos: S::u32s,
}

impl<S: Simd> Trio<S> {
    #[inline(always)]
    pub fn new(simd: S, west: S::u32s, centre: S::u32s, east: S::u32s) -> Self {
        let [ones, twos] = full_adder(simd, west, centre, east);
        Self { west, centre, east, ones, twos }
    }
}

/// The sum of a cell and its eight neighbours, with the partial sums on the way to it.
pub struct NineCellSum<S: Simd> {
    /// The high bit of the sum of the three rows' `ones`. Its low bit is the total's `ones`.
    pub ones_carry: S::u32s,
    /// The low bit and the high bit of the sum of the three rows' `twos`.
    pub twos_sum_low_bit: S::u32s,
    pub twos_sum_high_bit: S::u32s,
    /// The lowest three bits of the total.
    pub ones: S::u32s,
    pub twos: S::u32s,
    pub fours: S::u32s,
}

impl<S: Simd> NineCellSum<S> {
    #[inline(always)]
    pub fn of(simd: S, [above, middle, below]: [Trio<S>; 3]) -> Self {
        let [ones, ones_carry] = full_adder(simd, above.ones, middle.ones, below.ones);
        let [twos_sum_low_bit, twos_sum_high_bit] =
            full_adder(simd, above.twos, middle.twos, below.twos);
        let fours = gate!(simd, twos_sum_high_bit, ones_carry, twos_sum_low_bit => twos_sum_high_bit ^ (ones_carry & twos_sum_low_bit));
        Self {
            ones_carry,
            twos_sum_low_bit,
            twos_sum_high_bit,
            ones,
            twos: ones_carry ^ twos_sum_low_bit,
            fours,
        }
    }
}
