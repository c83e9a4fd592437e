//! Puts a netlist together from formulas and truth tables.
//!
//! Constants and inversions are folded into the gates that read them, and equal gates are made once.
//! So a caller can describe the general case, and a special case comes out small by itself.

use std::ops::Not;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::formula::{self, INPUT_TABLES};
use super::netlist::{Input, Netlist, Part};
use super::{Gate, Wire};

/// A wire or its inverse. Every node is 0 in empty space, so a signal that is 1 there has to be an
/// inverted one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Signal {
    node: usize,
    is_inverted: bool,
}

impl Signal {
    pub const ZERO: Self = Self { node: 0, is_inverted: false };

    pub fn constant(value: bool) -> Self {
        Self { is_inverted: value, ..Self::ZERO }
    }
}

impl Not for Signal {
    type Output = Self;

    fn not(self) -> Self {
        Self { is_inverted: !self.is_inverted, ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum NetlistNode {
    Zero,
    Input(Input),
    Gate(u8, [usize; 3]),
}

/// A row of a truth table: the inputs as the bits of a number, and the output.
pub type TruthTableRow = (usize, bool);

pub struct Builder {
    nodes: IndexSet<NetlistNode, FxBuildHasher>,
}

impl Default for Builder {
    fn default() -> Self {
        Self { nodes: IndexSet::from_iter([NetlistNode::Zero]) }
    }
}

impl Builder {
    /// A bit of the cell that is `x` columns further east and `y` rows further south.
    pub fn cell(&mut self, plane: usize, x: isize, y: isize) -> Signal {
        let input = Input { plane, row: y, part: Part::Cell(x) };
        Signal { node: self.nodes.insert_full(NetlistNode::Input(input)).0, is_inverted: false }
    }

    /// Like `cell`, for each of the first `planes` planes.
    pub fn cell_bits(&mut self, planes: usize, x: isize, y: isize) -> Vec<Signal> {
        (0..planes).map(|plane| self.cell(plane, x, y)).collect()
    }

    /// A gate that computes `formula` of `inputs`. The formula may use only bitwise operators.
    pub fn gate(&mut self, inputs: [Signal; 3], formula: impl Fn(u8, u8, u8) -> u8) -> Signal {
        let [a, b, c] = INPUT_TABLES;
        self.gate_with_table(inputs, formula(a, b, c))
    }

    /// A gate whose output for the inputs `a`, `b` and `c` is bit `a + 2b + 4c` of `outputs`.
    fn gate_with_table(&mut self, inputs: [Signal; 3], outputs: u8) -> Signal {
        let mut nodes = Vec::from_iter(inputs.iter().map(|it| it.node).filter(|&node| node != 0));
        nodes.sort_unstable();
        nodes.dedup();
        let [a, b, c] = inputs.map(|Signal { node, is_inverted }| {
            let table = nodes.iter().position(|&it| it == node).map_or(0, |at| INPUT_TABLES[at]);
            if is_inverted { !table } else { table }
        });
        // The same function, as a table over the distinct `nodes`.
        let case = |bit: u8| (a >> bit & 1) | (b >> bit & 1) << 1 | (c >> bit & 1) << 2;
        let table: u8 = (0..8).map(|bit| (outputs >> case(bit) & 1) << bit).sum();
        if let Some(unread) = (0..nodes.len()).find(|&at| !formula::reads_input(table, at)) {
            let cleared =
                |it: Signal| if it.node == nodes[unread] { Signal { node: 0, ..it } } else { it };
            return self.gate_with_table(inputs.map(cleared), outputs);
        }
        let node = match nodes[..] {
            [] => 0,
            [only] => only,
            [a, b, ..] => {
                let gate =
                    NetlistNode::Gate(with_bit_0_clear(table), [a, b, nodes[nodes.len() - 1]]);
                self.nodes.insert_full(gate).0
            }
        };
        Signal { node, is_inverted: table & 1 == 1 }
    }

    /// `high` where `condition` is set, and `low` elsewhere.
    pub fn select(&mut self, condition: Signal, high: Signal, low: Signal) -> Signal {
        self.gate([condition, high, low], |is_set, high, low| is_set & high | !is_set & low)
    }

    pub fn any(&mut self, signals: &[Signal]) -> Signal {
        let Some((&first, rest)) = signals.split_first() else { return Signal::ZERO };
        rest.chunks(2).fold(first, |so_far, more| {
            self.gate([so_far, more[0], more[more.len() - 1]], |a, b, c| a | b | c)
        })
    }

    pub fn all(&mut self, signals: &[Signal]) -> Signal {
        !self.any(&Vec::from_iter(signals.iter().map(|&signal| !signal)))
    }

    /// A signal that agrees with all of `cases`. It may be anything for the other values of `inputs`.
    pub fn gates_for_table(&mut self, inputs: &[Signal], cases: &[TruthTableRow]) -> Signal {
        let needed = needed_inputs(inputs.len(), cases);
        if needed.len() <= 3 {
            let table = cheapest_gate_table(&needed, cases);
            let inputs = [0, 1, 2].map(|at| needed.get(at).map_or(Signal::ZERO, |&it| inputs[it]));
            return self.gate_with_table(inputs, table);
        }
        // A larger function is split on the input that leaves the simplest two halves.
        let halves = |input: usize| -> [Vec<TruthTableRow>; 2] {
            [1, 0].map(|bit| cases.iter().copied().filter(|it| it.0 >> input & 1 == bit).collect())
        };
        let inputs_left = |&input: &usize| -> usize {
            halves(input).iter().map(|half| needed_inputs(inputs.len(), half).len().pow(2)).sum()
        };
        let split = needed.into_iter().min_by_key(inputs_left).expect("there are over three");
        let [high, low] = halves(split).map(|half| self.gates_for_table(inputs, &half));
        self.select(inputs[split], high, low)
    }

    /// Like `gates_for_table`, for `bits` outputs. Each row has the inputs and the outputs as numbers.
    pub fn gates_for_outputs(
        &mut self,
        inputs: &[Signal],
        rows: &[(usize, usize)],
        bits: usize,
    ) -> Vec<Signal> {
        let cases = |bit| Vec::from_iter(rows.iter().map(|&(case, to)| (case, to >> bit & 1 == 1)));
        (0..bits).map(|bit| self.gates_for_table(inputs, &cases(bit))).collect()
    }

    /// How many inputs and gates have been made, whether or not an output will need them.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Makes a netlist of the gates that `outputs` need. Every output must be 0 in empty space.
    pub fn finish(mut self, outputs: &[Signal]) -> Netlist {
        assert!(outputs.iter().all(|it| !it.is_inverted), "empty space must stay empty");
        // A netlist has no constants, but a gate can ignore its inputs.
        let any_cell = self.cell(0, 0, 0).node;
        let mut nodes = Vec::from_iter(self.nodes);
        nodes[0] = NetlistNode::Gate(0, [any_cell; 3]);

        let mut is_needed = vec![false; nodes.len()];
        outputs.iter().map(|it| it.node).chain([any_cell]).for_each(|node| is_needed[node] = true);
        for (node, &kind) in nodes.iter().enumerate().rev() {
            if let (NetlistNode::Gate(_, inputs), true) = (kind, is_needed[node]) {
                inputs.into_iter().for_each(|input| is_needed[input] = true);
            }
        }
        let mut order = Vec::from_iter((0..nodes.len()).filter(|&node| is_needed[node]));
        order.sort_by_key(|&node| matches!(nodes[node], NetlistNode::Gate(..)));
        let wires: FxHashMap<usize, Wire> = order.iter().copied().zip(0..).collect();
        let outputs = outputs.iter().map(|output| wires[&output.node]).collect();
        let mut netlist = Netlist { inputs: Vec::new(), gates: Vec::new(), outputs };
        for node in order {
            match nodes[node] {
                NetlistNode::Input(input) => netlist.inputs.push(input),
                NetlistNode::Gate(table, inputs) => {
                    netlist.gates.push(Gate { table, inputs: inputs.map(|node| wires[&node]) })
                }
                NetlistNode::Zero => unreachable!("it has become a gate"),
            }
        }
        netlist
    }
}

/// `table` or its inverse, whichever is 0 in empty space.
fn with_bit_0_clear(table: u8) -> u8 {
    if table & 1 == 1 { !table } else { table }
}

/// A subset of the first `count` inputs that decides the output in all of `cases`, and from which no
/// input can be left out.
fn needed_inputs(count: usize, cases: &[TruthTableRow]) -> Vec<usize> {
    let is_enough = |mask: usize| {
        let mut outputs = vec![None; 1 << count];
        cases.iter().all(|&(case, output)| *outputs[case & mask].get_or_insert(output) == output)
    };
    let mut mask = (1 << count) - 1;
    for input in 0..count {
        if is_enough(mask ^ 1 << input) {
            mask ^= 1 << input;
        }
    }
    (0..count).filter(|input| mask >> input & 1 == 1).collect()
}

/// The table of the cheapest gate on `inputs` that agrees with `cases`. There must be at most three
/// inputs, and they must decide the output.
fn cheapest_gate_table(inputs: &[usize], cases: &[TruthTableRow]) -> u8 {
    let (mut known, mut on) = (0u8, 0u8);
    for &(case, output) in cases {
        let index = inputs.iter().rev().fold(0, |index, input| index << 1 | case >> input & 1);
        (known, on) = (known | 1 << index, on | u8::from(output) << index);
    }
    let fitting = (0..=255).filter(|table| table & known == on);
    fitting.min_by_key(|&table| formula::cost(with_bit_0_clear(table))).expect("`on` fits")
}
