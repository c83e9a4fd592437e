//! Finds a small circuit for any truth table, in milliseconds.
//!
//! Each attempt first looks for a single gate that gives the table from the existing wires. If there
//! is none, it splits the neighbourhoods in two by the value of some wire, solves one half, solves
//! whatever is still undecided, and joins the two results with a gate. The splits are random with a
//! fixed seed, and the cheapest attempt wins.

use super::goal::Goal;
use super::{CENTRE_WIRE, Circuit, Gate, INPUTS, MAJORITY, ONES_WIRES, PARITY, TWOS_WIRES, Wire};
use super::{formula, input_tables};
use crate::rule::number;
use crate::rule::table::Table;

/// The search settles for the best circuit so far once it has tried this many pairs of wires.
const MAX_WIRE_PAIRS_TRIED: usize = 100_000;
pub const THOROUGH_SEARCH_ATTEMPTS: usize = 400;

/// Two full adders on the row sums, and then the twos and fours bits of the nine cells' sum.
const NEIGHBOUR_COUNT_GATES: [Gate; 6] = [
    Gate::new(PARITY, ONES_WIRES),
    Gate::new(MAJORITY, ONES_WIRES),
    Gate::new(PARITY, TWOS_WIRES),
    Gate::new(MAJORITY, TWOS_WIRES),
    Gate::new(0x66, [INPUTS + 1, INPUTS + 2, INPUTS + 2]),
    Gate::new(0x78, [INPUTS + 1, INPUTS + 2, INPUTS + 3]),
];

pub fn smallest_circuit(target: Table, max_attempts: usize) -> Circuit {
    let mut start =
        Draft { gates: Vec::new(), wires: input_tables(), reads_only_count_and_centre: true };
    for gate in NEIGHBOUR_COUNT_GATES {
        start.add_gate(gate);
    }
    let mut search =
        CircuitSearch { random: fastrand::Rng::with_seed(1), max_attempts, wire_pairs_tried: 0 };

    // Most other rules are a B/S rule with a few exceptions, so that rule is a useful wire.
    let by_count = nearest_totalistic(target);
    let (mut draft, mut output) = search.cheapest_of_attempts(&start, by_count);
    if by_count != target {
        draft.reads_only_count_and_centre = false;
        (draft, output) = search.cheapest_of_attempts(&draft, target);
    }
    draft.pruned(output)
}

/// The B/S rule that agrees with `target` on the most neighbourhoods.
pub fn nearest_totalistic(target: Table) -> Table {
    let mut votes = [0; 18];
    for cells in 0..512 {
        votes[number::rule_number_bit_for(cells)] += if target.get(cells) { 1 } else { -1 };
    }
    Table::from_fn(|cells| votes[number::rule_number_bit_for(cells)] > 0)
}

#[derive(Clone)]
struct Draft {
    gates: Vec<Gate>,
    wires: Vec<Table>,
    /// Whether to ignore every input but the centre, as a B/S rule needs only that and the count.
    reads_only_count_and_centre: bool,
}

impl Draft {
    fn add_gate(&mut self, gate: Gate) -> Wire {
        self.wires.push(gate.output_table(&self.wires));
        self.gates.push(gate);
        self.wires.len() - 1
    }

    /// The wires that a new gate may read: the first 32 and the latest 32.
    fn usable_wires(&self) -> Vec<Wire> {
        let useful = |&wire: &Wire| {
            let is_early_or_late = wire < 32 || wire + 32 >= self.wires.len();
            is_early_or_late
                && (!self.reads_only_count_and_centre || wire == CENTRE_WIRE || wire >= INPUTS)
        };
        (0..self.wires.len()).filter(useful).collect()
    }

    /// The cheapest gate on `inputs` that meets `goal`. The caller knows that there is one.
    fn gate_for_goal(&self, inputs: [Wire; 3], goal: Goal) -> Gate {
        let (on, off) = goal.required_outputs(inputs, &self.wires);
        let fits = |table: &u8| {
            [(on, off), (off, on)].contains(&(table & (on | off), !table & (on | off)))
        };
        let tables = (0..=254).step_by(2).filter(fits);
        let table =
            tables.min_by_key(|&table| formula::cost(table)).expect("the inputs decide the goal");
        Gate { inputs, table }.simplified()
    }

    fn pruned(&self, output: Wire) -> Circuit {
        Circuit { gates: self.gates.clone(), output }.pruned()
    }
}

struct CircuitSearch {
    random: fastrand::Rng,
    max_attempts: usize,
    wire_pairs_tried: usize,
}

impl CircuitSearch {
    fn cheapest_of_attempts(&mut self, start: &Draft, target: Table) -> (Draft, Wire) {
        self.wire_pairs_tried = 0;
        let attempts = (0..self.max_attempts).map_while(|_| {
            (self.wire_pairs_tried < MAX_WIRE_PAIRS_TRIED).then(|| {
                let mut draft = start.clone();
                let output =
                    self.wire_for_goal(&mut draft, Goal { target, care_mask: !Table::default() });
                (draft, output)
            })
        });
        let cost = |(draft, output): &(Draft, Wire)| -> u32 {
            draft.pruned(*output).gates.iter().map(|gate| 12 + formula::cost(gate.table)).sum()
        };
        attempts.min_by_key(cost).expect("there is always one attempt")
    }

    /// Adds gates to `draft` until a wire meets `goal`, and returns that wire.
    fn wire_for_goal(&mut self, draft: &mut Draft, goal: Goal) -> Wire {
        let usable = draft.usable_wires();
        if let Some(&wire) = usable.iter().find(|&&wire| goal.is_met_by(draft.wires[wire])) {
            return wire;
        }
        if let Some(gate) = self.one_gate_for(draft, &usable, goal) {
            return draft.add_gate(gate);
        }

        let selector = self.best_splitting_wire(draft, &usable, goal);
        let selected = draft.wires[selector];
        let halves = [goal.restricted_to(selected), goal.restricted_to(!selected)];
        let helper = if halves.iter().any(|half| half.is_constant()) {
            let left = |&wire: &Wire| {
                goal.cases_undecided_by(selected, draft.wires[wire]).count() + self.random.u32(..4)
            };
            usable.iter().copied().min_by_key(left).expect("there are wires")
        } else {
            let half = halves[self.random.usize(..2)];
            self.wire_for_goal(draft, half)
        };

        // The joining gate can undo an exclusive-or with the helper, so the rest may aim for either
        // target.
        let flip = if self.random.u8(..4) == 0 { draft.wires[helper] } else { Table::default() };
        let rest = Goal {
            target: goal.target ^ flip,
            care_mask: goal.cases_undecided_by(selected, draft.wires[helper]),
        };
        let rest = self.wire_for_goal(draft, rest);
        let gate = draft.gate_for_goal([selector, helper, rest], goal);
        draft.add_gate(gate)
    }

    /// A wire that splits the goal into two simpler ones.
    fn best_splitting_wire(&mut self, draft: &Draft, usable: &[Wire], goal: Goal) -> Wire {
        let noise = self.random.f64().powi(2);
        let scored = usable.iter().filter_map(|&wire| {
            let halves =
                [goal.restricted_to(draft.wires[wire]), goal.restricted_to(!draft.wires[wire])];
            let impurity = halves[0].gini_impurity() + halves[1].gini_impurity();
            let splits = halves.iter().all(|half| !half.care_mask.is_empty());
            splits.then(|| (wire, impurity * (1.0 + noise * self.random.f64())))
        });
        scored.min_by(|a, b| a.1.total_cmp(&b.1)).expect("some input tells two cases apart").0
    }

    /// The cheapest single gate that meets `goal`. For each pair of inputs, all the possible third
    /// inputs are tried at once, as the bits of a `u64`.
    fn one_gate_for(&mut self, draft: &Draft, usable: &[Wire], goal: Goal) -> Option<Gate> {
        let values = |cells| {
            usable.iter().rev().fold(0, |bits, &w| bits << 1 | u64::from(draft.wires[w].get(cells)))
        };
        let cared_for = (0..512).filter(|&cells| goal.care_mask.get(cells));
        let mut cases: Vec<(u64, bool)> =
            cared_for.map(|cells| (values(cells), goal.target.get(cells))).collect();
        cases.sort_unstable();
        cases.dedup();
        self.random.shuffle(&mut cases);

        let pairs = (0..usable.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let gates = pairs.filter_map(|(a, b)| {
            self.wire_pairs_tried += 1;
            let mut thirds = u64::MAX >> (64 - usable.len());
            // A third input must separate the on and off cases in which `a` and `b` are the same.
            let mut always = [[u64::MAX; 2]; 4];
            let mut never = always;
            for &(values, on) in &cases {
                let class = (values >> a & 1 | (values >> b & 1) << 1) as usize;
                let (always, never) = (&mut always[class], &mut never[class]);
                always[usize::from(on)] &= values;
                never[usize::from(on)] &= !values;
                let one_sided = always[0] & never[0] | always[1] & never[1];
                thirds &= always[0] & never[1] | always[1] & never[0] | one_sided;
                if thirds == 0 {
                    return None;
                }
            }
            let inputs = [a, b, thirds.trailing_zeros() as usize].map(|at| usable[at]);
            Some(draft.gate_for_goal(inputs, goal))
        });
        gates.take(8).min_by_key(|gate| formula::cost(gate.table))
    }
}
