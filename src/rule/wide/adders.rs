//! Builds a circuit of full adders for a wide rule of short range. It counts the neighbours of 32
//! cells or more at a time.
//!
//! The count has two stages. First each cell sums the column above and below it, once for each
//! shape of column that the neighbourhood has. Then it adds up the column sums of the cells to its
//! west and east.

use std::collections::VecDeque;

use super::{Counts, WideRule};
use crate::rule::circuit::builder::{Builder, Signal};
use crate::rule::circuit::netlist::Netlist;

/// The longest range that gets a circuit. A longer one would reach beyond a tile's halo.
const MAX_RANGE: u32 = 8;
/// The limit on planes of column sums. A GPU needs eight registers for each plane.
const MAX_PLANES: usize = 16;
/// With more gates than this, the running sums of `stretches.rs` are just as fast.
const MAX_GATES: usize = 400;

/// The two stages of the circuit.
pub struct Adders {
    /// Reads the live cells, and outputs a copy of them followed by the bits of the columns' sums.
    pub columns: Netlist,
    /// Reads the planes that `columns` outputs, and says which cells live.
    pub lives: Netlist,
}

impl Adders {
    /// Builds the circuit for `rule`, or returns `None` if it would be too large.
    pub fn of(rule: &WideRule) -> Option<Self> {
        let range = Some(rule.range).filter(|&range| range <= MAX_RANGE)? as i32;
        let (mut first, mut second) = (Builder::default(), Builder::default());
        let (mut planes, mut terms) = (vec![first.cell(0, 0, 0)], Vec::new());
        for x in -range..=range {
            // Rows go from the middle outwards, so columns of different heights share adders.
            let mut rows =
                Vec::from_iter((-range..=range).filter(|&y| rule.shape.contains(range, x, y)));
            rows.sort_by_key(|y| y.abs());
            let cells = Vec::from_iter(rows.into_iter().map(|y| (0, first.cell(0, 0, y as isize))));
            for (weight, bit) in add_up_bits(&mut first, &cells).into_iter().enumerate() {
                let plane = planes.iter().position(|&known| known == bit).unwrap_or_else(|| {
                    planes.push(bit);
                    planes.len() - 1
                });
                terms.push((weight, second.cell(plane, x as isize, 0)));
            }
        }
        let count = add_up_bits(&mut second, &terms);
        let [is_born, survives] = [&rule.births, &rule.survivals]
            .map(|counts| is_in_count_ranges(&mut second, &count, counts));
        let is_alive = second.cell(0, 0, 0);
        let lives = second.select(is_alive, survives, is_born);

        let adders = Self { columns: first.finish(&planes), lives: second.finish(&[lives]) };
        (planes.len() <= MAX_PLANES && adders.gates() <= MAX_GATES).then_some(adders)
    }

    pub fn gates(&self) -> usize {
        self.columns.gates.len() + self.lives.gates.len()
    }
}

/// Adds up `terms`, and returns the bits of the sum from the lowest up. A term `(n, bit)` is worth
/// 2^n if `bit` is set.
fn add_up_bits(builder: &mut Builder, terms: &[(usize, Signal)]) -> Vec<Signal> {
    let max_sum: usize = terms.iter().map(|(weight, _)| 1 << weight).sum();
    let mut carries = Vec::new();
    let bit = |weight: usize| {
        let own = terms.iter().filter(|term| term.0 == weight).map(|term| term.1);
        let mut bits = VecDeque::from_iter(own.chain(carries.drain(..)));
        while bits.len() > 1 {
            let three = [(); 3].map(|()| bits.pop_front().unwrap_or(Signal::ZERO));
            bits.push_front(builder.gate(three, |a, b, c| a ^ b ^ c));
            carries.push(builder.gate(three, |a, b, c| a & b | c & (a | b)));
        }
        bits.pop_front().unwrap_or(Signal::ZERO)
    };
    (0..max_sum.checked_ilog2().map_or(0, |top| top as usize + 1)).map(bit).collect()
}

/// Whether `number`, given as bits from the lowest up, is one of `counts`.
fn is_in_count_ranges(builder: &mut Builder, number: &[Signal], counts: &Counts) -> Signal {
    let within = Vec::from_iter(counts.iter().map(|counts| {
        let [is_enough, is_too_many] = [*counts.start(), counts.end() + 1]
            .map(|minimum| is_at_least(builder, number, minimum));
        builder.all(&[is_enough, !is_too_many])
    }));
    builder.any(&within)
}

/// Whether `number` is at least `minimum`. It compares from the lowest bits up, two bits to a gate.
fn is_at_least(builder: &mut Builder, number: &[Signal], minimum: u32) -> Signal {
    if minimum >> number.len() != 0 {
        return Signal::ZERO;
    }
    let step = |so_far: u8, bit: u8, needed: u32| {
        if needed & 1 == 1 { bit & so_far } else { bit | so_far }
    };
    let lowest = (minimum.trailing_zeros() as usize).min(number.len());
    let pairs = number[lowest..].chunks(2).zip((lowest..).step_by(2));
    pairs.fold(!Signal::ZERO, |so_far, (bits, at)| {
        let inputs = [so_far, bits[0], bits.get(1).copied().unwrap_or(Signal::ZERO)];
        builder.gate(inputs, |so_far, low, high| {
            step(step(so_far, low, minimum >> at), high, minimum >> (at + 1))
        })
    })
}
