//! The circuits for rules whose cells fade through further states when they die, as under
//! Generations rules.
//!
//! Working plane 0 has the cells in state 1. The other working planes are the same as the stored
//! ones. They hold each fading cell's *age*, which is how many generations ago it died, and 0 for
//! any other cell.

use super::{StateCircuit, TwoStateRule};
use crate::rule::Rule;
use crate::rule::circuit::builder::{Builder, Signal};
use crate::rule::circuit::netlist::Netlist;

pub fn circuit(rule: Rule, two_state: TwoStateRule) -> StateCircuit {
    let planes = rule.planes();
    let with_first_plane = |formula: fn(u8, u8, u8) -> u8| {
        let mut builder = Builder::default();
        let mut bits = builder.cell_bits(planes, 0, 0);
        let is_fading = builder.any(&bits[1..]);
        bits[0] = builder.gate([bits[0], is_fading, Signal::ZERO], formula);
        builder.finish(&bits)
    };
    StateCircuit {
        planes,
        two_state,
        encode: with_first_plane(|occupied, is_fading, _| occupied & !is_fading),
        update: ageing_netlist(planes, rule.states() - 2),
        decode: with_first_plane(|is_alive, is_fading, _| is_alive | is_fading),
    }
}

/// The circuit that starts a dying cell at age 1, adds 1 to every other age, and clears a cell
/// whose age is `oldest`.
fn ageing_netlist(planes: usize, oldest: u32) -> Netlist {
    let mut builder = Builder::default();
    let (bits, lives) = (builder.cell_bits(planes, 0, 0), builder.cell(planes, 0, 0));
    let (is_alive, age) = (bits[0], &bits[1..]);
    let is_fading = builder.any(age);
    let mut next = vec![builder.all(&[lives, !is_fading])];
    if let Some((&is_odd, higher_bits)) = age.split_first() {
        // No age exceeds `oldest`, so an age that has all the set bits of `oldest` equals it.
        let bits_of_oldest = (0..age.len()).filter(|bit| oldest >> bit & 1 == 1);
        let is_oldest = builder.all(&Vec::from_iter(bits_of_oldest.map(|bit| age[bit])));
        let turns_odd = builder.all(&[is_fading, !is_odd, !is_oldest]);
        next.push(builder.gate([is_alive, lives, turns_odd], |was, lives, odd| was & !lives | odd));
        let mut carry = is_odd;
        for &bit in higher_bits {
            let inputs = [bit, carry, is_oldest];
            next.push(builder.gate(inputs, |bit, carry, ends| (bit ^ carry) & !ends));
            carry = builder.all(&[carry, bit]);
        }
    }
    builder.finish(&next)
}
