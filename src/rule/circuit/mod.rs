//! Turns a rule into a *circuit*: a short list of three-input logic gates. Each gate is a bitwise
//! operation, so a circuit steps all the cells of a word or a vector at once.
//!
//! A circuit has 15 inputs, five from each of three rows: the west, centre and east cells, and the
//! two bits of their sum. The engines work out each row's sum once, and use it for three rows of
//! output.
//!
//! `search` finds some circuit quickly, and `anneal` and `totalistic` find cheaper ones. Rules with
//! more states or a longer range need the more general `netlist`, which `builder` makes.

mod anneal;
pub mod builder;
pub mod formula;
mod goal;
pub mod netlist;
mod search;
pub mod spelling;
mod totalistic;

use super::table::Table;

const ROW_NAMES: [&str; 3] = ["above", "middle", "below"];
const INPUT_NAMES: [&str; 5] = ["west", "centre", "east", "ones", "twos"];
pub const INPUTS: usize = ROW_NAMES.len() * INPUT_NAMES.len();

/// A wire's number. Those below `INPUTS` are inputs, and the rest are the outputs of gates.
pub type Wire = usize;

/// The wire of the cell itself, and those of the low and the high bits of the three rows' sums.
const CENTRE_WIRE: Wire = 6;
const ONES_WIRES: [Wire; 3] = [3, 8, 13];
const TWOS_WIRES: [Wire; 3] = [4, 9, 14];

/// The gates that give the low bit and the high bit of the sum of their three inputs.
pub const PARITY: u8 = 0x96;
pub const MAJORITY: u8 = 0xe8;

/// A function of three wires. Its output must be 0 when all three are 0, so that empty space stays
/// empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gate {
    pub inputs: [Wire; 3],
    /// Bit `a + 2b + 4c` is the output for inputs `a`, `b` and `c`.
    pub table: u8,
}

impl Gate {
    const fn new(table: u8, inputs: [Wire; 3]) -> Self {
        Self { inputs, table }
    }

    /// An equal gate whose input `i` is this gate's input `order[i]`.
    pub fn reordered(self, order: [usize; 3]) -> Self {
        let old_case = |case: u8| (0..3).map(|i| (case >> i & 1) << order[i]).sum::<u8>();
        let table = (0..8).map(|case| (self.table >> old_case(case) & 1) << case).sum();
        Self { inputs: order.map(|i| self.inputs[i]), table }
    }

    /// An equal gate that reads no wire twice. An input that the gate ignores becomes `CENTRE_WIRE`, so
    /// that `pruned` does not keep another gate for its sake.
    fn simplified(mut self) -> Self {
        for (first, second) in [(0, 1), (0, 2), (1, 2)] {
            if self.inputs[first] == self.inputs[second] {
                let as_if = |case: u8| case & !(1 << second) | (case >> first & 1) << second;
                self.table = (0..8).map(|case| (self.table >> as_if(case) & 1) << case).sum();
            }
        }
        for (position, input) in self.inputs.iter_mut().enumerate() {
            if !formula::reads_input(self.table, position) {
                *input = CENTRE_WIRE;
            }
        }
        self
    }

    fn output_table(self, wires: &[Table]) -> Table {
        let cases = (0..8).filter(|case| self.table >> case & 1 == 1);
        cases.fold(Table::default(), |on, case| on | cases_with_inputs(case, self.inputs, wires))
    }
}

/// B3/S23 in six gates, where `search.rs` needs seven. It comes from simulated annealing, and has the
/// fewest two-input operations of the six-gate circuits that were found.
const LIFE_GATES: [Gate; 6] = [
    Gate::new(PARITY, ONES_WIRES),
    Gate::new(0x7e, ONES_WIRES),
    Gate::new(0x28, [ONES_WIRES[2], TWOS_WIRES[0], TWOS_WIRES[2]]),
    Gate::new(0x34, [INPUTS + 2, TWOS_WIRES[1], INPUTS + 1]),
    Gate::new(0xd6, [INPUTS + 3, TWOS_WIRES[0], TWOS_WIRES[2]]),
    Gate::new(0x54, [INPUTS + 4, INPUTS, CENTRE_WIRE]),
];

/// The bitwise instructions that a processor has, which decide what a circuit costs on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instructions {
    /// Only and, or and exclusive-or: AVX2, NEON, and AMD's and Apple's GPUs.
    TwoInput,
    /// Any gate in one instruction: AVX-512, and NVIDIA's GPUs.
    ThreeInput,
}

impl Instructions {
    pub const ALL: [Self; 2] = [Self::TwoInput, Self::ThreeInput];
}

#[derive(Clone, Debug)]
pub struct Circuit {
    pub gates: Vec<Gate>,
    pub output: Wire,
}

impl Circuit {
    /// The first circuit that the search finds for `table`. Empty space must stay empty under that
    /// table.
    pub fn quick(table: Table) -> Self {
        Self::best_of_attempts(1, table)
    }

    /// The smallest circuit that many attempts find for `table`.
    pub fn smallest_found(table: Table) -> Self {
        Self::best_of_attempts(search::THOROUGH_SEARCH_ATTEMPTS, table)
    }

    fn best_of_attempts(attempts: usize, table: Table) -> Self {
        assert!(!table.get(0), "B0 rules are stored relative to their background");
        if table == Table::life() {
            Self { gates: LIFE_GATES.to_vec(), output: INPUTS + LIFE_GATES.len() - 1 }
        } else {
            search::smallest_circuit(table, attempts)
        }
    }

    /// The cheapest circuit for a processor with these `instructions` that can be found in about a
    /// tenth of a second.
    pub fn optimised(table: Table, instructions: Instructions) -> Self {
        if table == Table::life() {
            return Self::quick(table);
        }
        let is_totalistic = search::nearest_totalistic(table) == table;
        let has_exact_search = is_totalistic && instructions == Instructions::ThreeInput;
        (has_exact_search.then(|| totalistic::smallest_circuit(table)).flatten()).unwrap_or_else(
            || anneal::anneal(Self::smallest_found(table), instructions, is_totalistic),
        )
    }

    /// Whether the circuit is well formed, and gives `table` for every neighbourhood.
    pub fn computes(&self, table: Table) -> bool {
        let is_sound = |(gate, wire): (&Gate, Wire)| {
            gate.table & 1 == 0 && gate.inputs.iter().all(|&input| input < wire)
        };
        self.gates.iter().zip(INPUTS..).all(is_sound)
            && self.wire_truth_tables(&input_tables()).get(self.output) == Some(&table)
    }

    /// The truth table of every wire over all 512 neighbourhoods, given those of the inputs.
    fn wire_truth_tables(&self, inputs: &[Table]) -> Vec<Table> {
        let mut wires = inputs.to_vec();
        for gate in &self.gates {
            wires.push(gate.output_table(&wires));
        }
        wires
    }

    /// The circuit's cost, at about four for each instruction.
    pub fn cost(&self, instructions: Instructions) -> u32 {
        let cost = |gate: &Gate| match instructions {
            Instructions::TwoInput => formula::cost(gate.table),
            Instructions::ThreeInput => 4,
        };
        self.gates.iter().map(cost).sum()
    }

    /// The circuit's cost on NVIDIA's GPUs. Their compiler merges a two-input gate into the gates
    /// that read it, and those then often need two instructions each. So such a gate costs more than
    /// one with three inputs.
    fn cost_on_nvidia(&self) -> u32 {
        let cost = |gate: &Gate| if formula::reads_all_inputs(gate.table) { 4 } else { 7 };
        self.gates.iter().map(cost).sum()
    }

    /// The circuit without the gates that its output does not need. Each gate comes after the gates
    /// that it reads.
    fn pruned(&self) -> Self {
        let mut kept = Vec::new();
        let output =
            self.copy_gates_needed_for(self.output, &mut vec![None; self.gates.len()], &mut kept);
        Self { gates: kept, output }
    }

    /// Adds the gates that `wire` depends on to `kept`, and returns the wire's number there.
    fn copy_gates_needed_for(
        &self,
        wire: Wire,
        new_wires: &mut [Option<Wire>],
        kept: &mut Vec<Gate>,
    ) -> Wire {
        let Some(index) = wire.checked_sub(INPUTS) else { return wire };
        if let Some(known) = new_wires[index] {
            return known;
        }
        let Gate { inputs, table } = self.gates[index];
        let inputs = inputs.map(|input| self.copy_gates_needed_for(input, new_wires, kept));
        let copied = formula::INPUT_TABLES.iter().position(|&copy| copy == table);
        let new_wire = copied.map(|position| inputs[position]).unwrap_or_else(|| {
            kept.push(Gate { inputs, table });
            INPUTS + kept.len() - 1
        });
        *new_wires[index].insert(new_wire)
    }
}

/// The name of a wire in WGSL, such as `above.west` or `gate3`.
pub fn wire_name(wire: Wire) -> String {
    let (row, part) = (wire / INPUT_NAMES.len(), wire % INPUT_NAMES.len());
    match wire.checked_sub(INPUTS) {
        Some(gate) => format!("gate{gate}"),
        None => format!("{}.{}", ROW_NAMES[row], INPUT_NAMES[part]),
    }
}

fn input_tables() -> Vec<Table> {
    let input = |wire: Wire| {
        Table::from_fn(|cells| {
            let row = (cells >> (6 - wire / INPUT_NAMES.len() * 3) & 7) as u32;
            let parts = [row >> 2, row >> 1, row, row.count_ones(), row.count_ones() >> 1];
            parts[wire % INPUT_NAMES.len()] & 1 == 1
        })
    };
    (0..INPUTS).map(input).collect()
}

/// The neighbourhoods in which `inputs` have the values of the bits of `case`.
fn cases_with_inputs(case: u8, inputs: [Wire; 3], wires: &[Table]) -> Table {
    let [a, b, c] = [0, 1, 2].map(|i| wires[inputs[i]].inverted_unless(case >> i & 1 == 1));
    a & b & c
}
