//! Finds a circuit of seven or eight three-input gates for a B/S rule.
//!
//! Two gates count the three rows' `ones` bits, and two their `twos` bits. The rule is then a
//! function of those four wires and the centre cell, whose whole truth table is one word. That is
//! small enough to try every way to finish in three gates, and many ways to finish in four.

use itertools::iproduct;

use super::{CENTRE_WIRE, Circuit, Gate, INPUTS, MAJORITY, ONES_WIRES, PARITY, TWOS_WIRES, Wire};
use super::{formula, input_tables};
use crate::rule::table::Table;

const NOT_ALL_EQUAL_GATE: u8 = 0x7e;
/// Each of these pairs of gates is enough to tell how many of three bits are set.
const BIT_COUNTING_GATE_PAIRS: [[u8; 2]; 3] =
    [[PARITY, MAJORITY], [PARITY, NOT_ALL_EQUAL_GATE], [MAJORITY, NOT_ALL_EQUAL_GATE]];
/// How many random pairs of gates to try, each time looking for two more that finish the circuit.
const RANDOM_GATE_PAIRS_TRIED: usize = 4000;

/// Returns `None` if no such circuit is found, as happens for a few rules.
pub fn smallest_circuit(target: Table) -> Option<Circuit> {
    let counters = iproduct!(BIT_COUNTING_GATE_PAIRS, BIT_COUNTING_GATE_PAIRS);
    let starts = Vec::from_iter(
        counters.map(|(ones, twos)| PartialCircuit::with_counting_gates(ones, twos, target)),
    );
    let tables: Vec<u8> =
        (0..=254).step_by(2).filter(|&table| formula::reads_all_inputs(table)).collect();

    let with_one_gate = starts.iter().flat_map(|start| {
        let gates = iproduct!(index_triples(start.truth_words.len()), &tables);
        gates.map(|(inputs, &table)| start.with_gate(table, inputs))
    });
    let mut random = fastrand::Rng::with_seed(1);
    let with_two_gates = (0..RANDOM_GATE_PAIRS_TRIED).map(|attempt| {
        (0..2).fold(starts[attempt % starts.len()].clone(), |draft, _| {
            let inputs = random.choice(index_triples(draft.truth_words.len()).collect::<Vec<_>>());
            draft.with_gate(tables[random.usize(..tables.len())], inputs.expect("there are wires"))
        })
    });
    let best = |drafts: &mut dyn Iterator<Item = PartialCircuit>| {
        let circuits = drafts.filter_map(PartialCircuit::finished_with_two_gates);
        circuits.take(32).min_by_key(Circuit::cost_on_nvidia)
    };
    best(&mut { with_one_gate }).or_else(|| best(&mut { with_two_gates }))
}

fn index_triples(count: usize) -> impl Iterator<Item = [usize; 3]> {
    (0..count).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])))
}

/// The first gates of a circuit. The truth tables here are `u32`s, with a bit for each of the 32
/// values of the centre cell and the four counting gates.
#[derive(Clone)]
struct PartialCircuit {
    gates: Vec<Gate>,
    /// The centre's truth table, and then each gate's.
    truth_words: Vec<u32>,
    /// The values for which the rule gives 1, and those for which it gives 0. Some values never
    /// occur, and are in neither.
    on_cases: u32,
    off_cases: u32,
}

impl PartialCircuit {
    fn with_counting_gates(ones: [u8; 2], twos: [u8; 2], target: Table) -> Self {
        let gates =
            [ones.map(|it| Gate::new(it, ONES_WIRES)), twos.map(|it| Gate::new(it, TWOS_WIRES))]
                .concat();
        let wires = Circuit { gates: gates.clone(), output: CENTRE_WIRE }
            .wire_truth_tables(&input_tables());
        let (mut on, mut off) = (0, 0);
        for cells in 0..512 {
            let bit = |word| u32::from(wires[wire_of_table_index(word)].get(cells)) << word;
            *(if target.get(cells) { &mut on } else { &mut off }) |=
                1 << (0..5).map(bit).sum::<u32>();
        }
        let truth_words = vec![0xaaaa_aaaa, 0xcccc_cccc, 0xf0f0_f0f0, 0xff00_ff00, 0xffff_0000];
        Self { gates, truth_words, on_cases: on, off_cases: off }
    }

    fn with_gate(&self, table: u8, inputs: [usize; 3]) -> Self {
        let cases = self.cases_by_input_values(inputs).into_iter().enumerate();
        let word = cases.filter(|(case, _)| table >> case & 1 == 1).map(|(_, part)| part).sum();
        let mut longer = self.clone();
        longer.truth_words.push(word);
        longer.gates.push(Gate::new(table, inputs.map(wire_of_table_index)).simplified());
        longer
    }

    /// For each of the eight combinations of three wires' values, a truth table of where the wires
    /// have that combination.
    fn cases_by_input_values(&self, inputs: [usize; 3]) -> [u32; 8] {
        let [a, b, c] = inputs.map(|input| [!self.truth_words[input], self.truth_words[input]]);
        std::array::from_fn(|case| a[case & 1] & b[case >> 1 & 1] & c[case >> 2])
    }

    /// The whole circuit, if two more gates can finish it. The last gate reads two existing wires and
    /// the other new gate, the *helper*.
    fn finished_with_two_gates(self) -> Option<Circuit> {
        let count = self.truth_words.len();
        let helpers: Vec<_> = index_triples(count)
            .map(|inputs| (inputs, self.cases_by_input_values(inputs)))
            .collect();
        for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let (x, y) = (self.truth_words[a], self.truth_words[b]);
            let mut undecided = vec![x & y, x & !y, !x & y, !x & !y];
            undecided.retain(|part| part & self.on_cases != 0 && part & self.off_cases != 0);
            for (inputs, cases) in &helpers {
                if let Some(table) = self.helper_gate_table(cases, &undecided, 0, 1) {
                    let draft = self.with_gate(table, *inputs);
                    let last =
                        occurring_cases(&draft.cases_by_input_values([a, b, count]), self.on_cases);
                    let gates = draft.with_gate(last, [a, b, count]).gates;
                    return Some(
                        Circuit { gates, output: wire_of_table_index(count + 1) }.pruned(),
                    );
                }
            }
        }
        None
    }

    /// The table of a gate that tells `on_cases` from `off_cases` within each of `parts`. In each
    /// part, the gate may be 1 for `on_cases` and 0 for `off_cases`, or the other way round. The
    /// table must have the bits `high` set and the bits `low` clear.
    fn helper_gate_table(&self, cases: &[u32; 8], parts: &[u32], high: u8, low: u8) -> Option<u8> {
        if high & low != 0 {
            return None;
        }
        let Some((part, rest)) = parts.split_first() else { return Some(high) };
        let [on, off] = [self.on_cases, self.off_cases].map(|it| occurring_cases(cases, part & it));
        if on & off != 0 {
            return None;
        }
        self.helper_gate_table(cases, rest, high | on, low | off)
            .or_else(|| self.helper_gate_table(cases, rest, high | off, low | on))
    }
}

/// A bit for each of `cases` that occurs in `part`.
fn occurring_cases(cases: &[u32; 8], part: u32) -> u8 {
    (0..8).map(|case| u8::from(cases[case] & part != 0) << case).sum()
}

fn wire_of_table_index(word: usize) -> Wire {
    if word == 0 { CENTRE_WIRE } else { INPUTS + word - 1 }
}
