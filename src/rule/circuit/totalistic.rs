//! Finds a circuit of seven or eight three-input gates for a B/S rule.
//!
//! Two gates count the three rows' `ones` bits, and two their `twos` bits. The rule is then a
//! function of those four wires and the centre cell, whose whole truth table is one word. That is
//! small enough to try every way to finish in three gates, and many ways to finish in four.

use itertools::iproduct;

use super::{CENTRE, Circuit, Gate, INPUTS, MAJORITY, ONES, PARITY, TWOS, Wire};
use super::{formula, input_tables};
use crate::rule::table::Table;

const NOT_ALL_EQUAL: u8 = 0x7e;
/// Each of these pairs of gates is enough to tell how many of three bits are set.
const COUNTERS: [[u8; 2]; 3] =
    [[PARITY, MAJORITY], [PARITY, NOT_ALL_EQUAL], [MAJORITY, NOT_ALL_EQUAL]];
/// How many random pairs of gates to try, each time looking for two more that finish the circuit.
const ATTEMPTS: usize = 4000;

/// Returns `None` if no such circuit is found, as happens for a few rules.
pub fn smallest(target: Table) -> Option<Circuit> {
    let counters = iproduct!(COUNTERS, COUNTERS);
    let starts = Vec::from_iter(counters.map(|(ones, twos)| Prefix::counting(ones, twos, target)));
    let tables: Vec<u8> = (0..=254).step_by(2).filter(|&table| formula::reads_all(table)).collect();

    let with_one_gate = starts.iter().flat_map(|start| {
        let gates = iproduct!(triples(start.words.len()), &tables);
        gates.map(|(inputs, &table)| start.with_gate(table, inputs))
    });
    let mut random = fastrand::Rng::with_seed(1);
    let with_two_gates = (0..ATTEMPTS).map(|attempt| {
        (0..2).fold(starts[attempt % starts.len()].clone(), |draft, _| {
            let inputs = random.choice(triples(draft.words.len()).collect::<Vec<_>>());
            draft.with_gate(tables[random.usize(..tables.len())], inputs.expect("there are wires"))
        })
    });
    let best = |drafts: &mut dyn Iterator<Item = Prefix>| {
        drafts.filter_map(Prefix::finished).take(32).min_by_key(Circuit::cost_when_fused)
    };
    best(&mut { with_one_gate }).or_else(|| best(&mut { with_two_gates }))
}

fn triples(count: usize) -> impl Iterator<Item = [usize; 3]> {
    (0..count).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])))
}

/// The first gates of a circuit. The truth tables here are `u32`s, with a bit for each of the 32
/// values of the centre cell and the four counting gates.
#[derive(Clone)]
struct Prefix {
    gates: Vec<Gate>,
    /// The centre's truth table, and then each gate's.
    words: Vec<u32>,
    /// The values for which the rule gives 1, and those for which it gives 0. Some values never
    /// occur, and are in neither.
    on: u32,
    off: u32,
}

impl Prefix {
    fn counting(ones: [u8; 2], twos: [u8; 2], target: Table) -> Self {
        let gates =
            [ones.map(|it| Gate::new(it, ONES)), twos.map(|it| Gate::new(it, TWOS))].concat();
        let wires = Circuit { gates: gates.clone(), output: CENTRE }.wires(&input_tables());
        let (mut on, mut off) = (0, 0);
        for cells in 0..512 {
            let bit = |word| u32::from(wires[wire_of(word)].get(cells)) << word;
            *(if target.get(cells) { &mut on } else { &mut off }) |=
                1 << (0..5).map(bit).sum::<u32>();
        }
        let words = vec![0xaaaa_aaaa, 0xcccc_cccc, 0xf0f0_f0f0, 0xff00_ff00, 0xffff_0000];
        Self { gates, words, on, off }
    }

    fn with_gate(&self, table: u8, inputs: [usize; 3]) -> Self {
        let cases = self.cases(inputs).into_iter().enumerate();
        let word = cases.filter(|(case, _)| table >> case & 1 == 1).map(|(_, part)| part).sum();
        let mut longer = self.clone();
        longer.words.push(word);
        longer.gates.push(Gate::new(table, inputs.map(wire_of)).simplified());
        longer
    }

    /// For each of the eight combinations of three wires' values, a truth table of where the wires
    /// have that combination.
    fn cases(&self, inputs: [usize; 3]) -> [u32; 8] {
        let [a, b, c] = inputs.map(|input| [!self.words[input], self.words[input]]);
        std::array::from_fn(|case| a[case & 1] & b[case >> 1 & 1] & c[case >> 2])
    }

    /// The whole circuit, if two more gates can finish it. The last gate reads two existing wires and
    /// the other new gate, the *helper*.
    fn finished(self) -> Option<Circuit> {
        let count = self.words.len();
        let helpers: Vec<_> = triples(count).map(|inputs| (inputs, self.cases(inputs))).collect();
        for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let (x, y) = (self.words[a], self.words[b]);
            let mut undecided = vec![x & y, x & !y, !x & y, !x & !y];
            undecided.retain(|part| part & self.on != 0 && part & self.off != 0);
            for (inputs, cases) in &helpers {
                if let Some(table) = self.helper(cases, &undecided, 0, 1) {
                    let draft = self.with_gate(table, *inputs);
                    let last = cases_within(&draft.cases([a, b, count]), self.on);
                    let gates = draft.with_gate(last, [a, b, count]).gates;
                    return Some(Circuit { gates, output: wire_of(count + 1) }.pruned());
                }
            }
        }
        None
    }

    /// The table of a gate that tells `on` from `off` within each of `parts`. In each part, the gate
    /// may be 1 for `on` and 0 for `off`, or the other way round. The table must have the bits `high`
    /// set and the bits `low` clear.
    fn helper(&self, cases: &[u32; 8], parts: &[u32], high: u8, low: u8) -> Option<u8> {
        if high & low != 0 {
            return None;
        }
        let Some((part, rest)) = parts.split_first() else { return Some(high) };
        let (on, off) = (cases_within(cases, part & self.on), cases_within(cases, part & self.off));
        if on & off != 0 {
            return None;
        }
        self.helper(cases, rest, high | on, low | off)
            .or_else(|| self.helper(cases, rest, high | off, low | on))
    }
}

/// A bit for each of `cases` that occurs in `part`.
fn cases_within(cases: &[u32; 8], part: u32) -> u8 {
    (0..8).map(|case| u8::from(cases[case] & part != 0) << case).sum()
}

fn wire_of(word: usize) -> Wire {
    if word == 0 { CENTRE } else { INPUTS + word - 1 }
}
