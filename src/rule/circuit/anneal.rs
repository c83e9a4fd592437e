//! Makes a correct circuit cheaper, by simulated annealing.
//!
//! A gate's value matters only for the neighbourhoods in which flipping it would change the
//! circuit's output. Each step rebuilds one gate from other wires that give the same value there,
//! so every circuit on the way is correct. A gate that loses its last reader is dropped.

use super::goal::Goal;
use super::{CENTRE_WIRE, Circuit, Gate, INPUTS, Instructions, ONES_WIRES, TWOS_WIRES, Wire};
use super::{formula, input_tables};
use crate::platform::threads;
use crate::rule::table::Table;

/// How many pairs of wires to try in all. This many take about a twentieth of a second.
const MAX_WIRE_PAIRS_TRIED: usize = 400_000;
/// How many wires one step chooses among, so that a large circuit gets many quick steps.
const MAX_CANDIDATE_WIRES: usize = 24;
/// How many random new gates each step may use as inputs. Using one makes the circuit grow for a
/// while, which lets it escape a local minimum.
const RANDOM_GATES_PER_STEP: usize = 2;

/// Returns the cheapest circuit that it meets. With `counts_only`, new gates read no inputs but the
/// centre cell and the row sums, which are all that a B/S rule needs.
pub fn anneal(start: Circuit, instructions: Instructions, counts_only: bool) -> Circuit {
    let is_count = |wire: &Wire| {
        *wire == CENTRE_WIRE || ONES_WIRES.contains(wire) || TWOS_WIRES.contains(wire)
    };
    let mut annealer = Annealer {
        instructions,
        input_truth_tables: input_tables(),
        usable_inputs: (0..INPUTS).filter(|wire| !counts_only || is_count(wire)).collect(),
        random: fastrand::Rng::with_seed(1),
        wire_pairs_tried: 0,
    };
    let start_temperature = match instructions {
        Instructions::TwoInput => 4.0,
        Instructions::ThreeInput => 1.5,
    };
    let cost = |circuit: &Circuit| f64::from(circuit.cost(instructions));
    // `cost_on_nvidia` only picks the best circuit. It does not guide the steps, because the way to
    // a good circuit leads through some that fuse badly.
    let score = |circuit: &Circuit| match instructions {
        Instructions::TwoInput => circuit.cost(instructions),
        Instructions::ThreeInput => circuit.cost_on_nvidia(),
    };
    let (mut best, mut current) = (start.clone(), start);
    while annealer.wire_pairs_tried < MAX_WIRE_PAIRS_TRIED && !current.gates.is_empty() {
        threads::allow_frames();
        let temperature = start_temperature
            * (1.0 - 0.7 * annealer.wire_pairs_tried as f64 / MAX_WIRE_PAIRS_TRIED as f64);
        let next = annealer.with_one_gate_rebuilt(current.clone());
        if annealer.random.f64() < ((cost(&current) - cost(&next)) / temperature).exp() {
            current = next;
        }
        if score(&current) < score(&best) {
            best = current.clone();
        }
    }
    best
}

struct Annealer {
    instructions: Instructions,
    input_truth_tables: Vec<Table>,
    usable_inputs: Vec<Wire>,
    random: fastrand::Rng,
    wire_pairs_tried: usize,
}

impl Annealer {
    fn with_one_gate_rebuilt(&mut self, mut circuit: Circuit) -> Circuit {
        let mut wires = circuit.wire_truth_tables(&self.input_truth_tables);
        let chosen = self.random.usize(..circuit.gates.len());
        let old_inputs = circuit.gates[chosen].inputs;
        let (goal, is_downstream) = goal_for_wire(&circuit, &wires, INPUTS + chosen);

        let mut candidates = self.usable_inputs.clone();
        candidates.extend((INPUTS..wires.len()).filter(|&wire| !is_downstream[wire]));
        self.random.shuffle(&mut candidates);
        candidates.sort_by_key(|wire| !old_inputs.contains(wire));
        candidates.truncate(MAX_CANDIDATE_WIRES);
        for _ in 0..RANDOM_GATES_PER_STEP {
            let inputs = [(); 3].map(|()| {
                let pool = if self.random.bool() { &old_inputs[..] } else { &candidates };
                pool[self.random.usize(..pool.len())]
            });
            let spare = Gate::new(self.random.u8(1..128) * 2, inputs).simplified();
            candidates.push(wires.len());
            wires.push(spare.output_table(&wires));
            circuit.gates.push(spare);
        }
        self.random.shuffle(&mut candidates);

        let inputs = self
            .find_other_gate_inputs(&candidates, &wires, goal, old_inputs)
            .unwrap_or(old_inputs);
        circuit.gates[chosen] = self.gate_for_goal(inputs, &wires, goal);
        circuit.pruned()
    }

    /// Three candidates, not all among `old`, whose values are enough to meet `goal`.
    fn find_other_gate_inputs(
        &mut self,
        candidates: &[Wire],
        wires: &[Table],
        goal: Goal,
        old: [Wire; 3],
    ) -> Option<[Wire; 3]> {
        let mut thirds = Vec::new();
        for (first, &a) in candidates.iter().enumerate() {
            for (second, &b) in candidates.iter().enumerate().skip(first + 1) {
                self.wire_pairs_tried += 1;
                thirds.clear();
                thirds.extend_from_slice(&candidates[second + 1..]);
                let (x, y) = (wires[a], wires[b]);
                for part in [x & y, x & !y, !x & y, !x & !y] {
                    let rest = goal.restricted_to(part);
                    if !thirds.is_empty() && !rest.is_constant() {
                        thirds.retain(|&third| rest.is_met_by(wires[third]));
                    }
                }
                let mut found = thirds.iter().map(|&third| [a, b, third]);
                if let Some(new) = found.find(|new| new.iter().any(|wire| !old.contains(wire))) {
                    return Some(new);
                }
            }
        }
        None
    }

    /// A gate on `inputs` that meets `goal`. The outputs that the goal leaves free are random, so
    /// that later steps have new wires to choose from.
    fn gate_for_goal(&mut self, inputs: [Wire; 3], wires: &[Table], goal: Goal) -> Gate {
        let (on, off) = goal.required_outputs(inputs, wires);
        let tries = if self.instructions == Instructions::TwoInput { 3 } else { 1 };
        let tables = (0..tries).map(|_| on | self.random.u8(..) & !off);
        let table = tables.min_by_key(|&table| formula::cost(table)).expect("there is one try");
        Gate::new(table, inputs).simplified()
    }
}

/// The values that `wire` must have for the output to stay the same, and which wires depend on it.
fn goal_for_wire(circuit: &Circuit, wires: &[Table], wire: Wire) -> (Goal, Vec<bool>) {
    let (mut flipped, mut is_downstream) = (wires.to_vec(), vec![false; wires.len()]);
    (flipped[wire], is_downstream[wire]) = (!wires[wire], true);
    for (gate, output) in circuit.gates.iter().zip(INPUTS..) {
        if gate.inputs.iter().any(|&input| is_downstream[input]) {
            (flipped[output], is_downstream[output]) = (gate.output_table(&flipped), true);
        }
    }
    // Every gate must also leave empty space empty.
    let empty_space = Table([1, 0, 0, 0, 0, 0, 0, 0]);
    let matters = (flipped[circuit.output] ^ wires[circuit.output]) | empty_space;
    (Goal { target: wires[wire], care_mask: matters }, is_downstream)
}
