//! Lists the vector operations of one walk in SSA form: each operation makes a new value, and no
//! value has a register yet.

use rustc_hash::FxHashMap;

use super::walks::PlaneLayout;
use crate::backend::cpu::plane::start_of_band_row;
use crate::rule::circuit::formula::{self, Operation};
use crate::rule::circuit::netlist::{Input, Netlist, Part};
use crate::rule::circuit::{Instructions, MAJORITY, PARITY, Wire};

/// The result of the operation with this index.
pub type ValueId = usize;

/// The pointer arguments of the generated function, in order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum BasePointer {
    Inputs,
    Outputs,
    Spills,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: BasePointer,
    /// The distance from the base pointer, in 32-bit words.
    pub offset: isize,
}

/// One vector operation. Its operands `T` are values at first, and later registers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Op<T> {
    Load(Address),
    Store(Address, T),
    ShiftLeft(T),
    ShiftRight(T),
    Binary(Operation, T, T),
    Gate(u8, [T; 3]),
}

impl<T: Copy> Op<T> {
    pub fn map<U>(self, mut rename: impl FnMut(T) -> U) -> Op<U> {
        match self {
            Self::Load(address) => Op::Load(address),
            Self::Store(address, value) => Op::Store(address, rename(value)),
            Self::ShiftLeft(value) => Op::ShiftLeft(rename(value)),
            Self::ShiftRight(value) => Op::ShiftRight(rename(value)),
            Self::Binary(operation, a, b) => Op::Binary(operation, rename(a), rename(b)),
            Self::Gate(table, inputs) => Op::Gate(table, inputs.map(rename)),
        }
    }

    pub fn operands(self) -> Vec<T> {
        let mut operands = Vec::new();
        self.map(|operand| operands.push(operand));
        operands
    }
}

/// Lists the operations that compute `netlist` at each (word, row) of `positions`.
pub fn list_operations(
    netlist: &Netlist,
    layout: PlaneLayout,
    positions: &[(isize, isize)],
    instructions: Instructions,
) -> Vec<Op<ValueId>> {
    let mut listing =
        Listing { ops: Vec::new(), value_of_op: FxHashMap::default(), layout, instructions };
    for &(word, row) in positions {
        let mut gates = Vec::new();
        let value_of =
            |listing: &mut Listing, gates: &[ValueId], wire: Wire| match netlist.inputs.get(wire) {
                Some(&input) => listing.add_input(input, word, row),
                None => gates[wire - netlist.inputs.len()],
            };
        for gate in &netlist.gates {
            let inputs = gate.inputs.map(|wire| value_of(&mut listing, &gates, wire));
            gates.push(listing.add_gate(gate.table, inputs));
        }
        // An output may overwrite an input, so all outputs are computed before any is stored.
        let outputs = Vec::from_iter(netlist.outputs.iter().map(|&wire| {
            let value = value_of(&mut listing, &gates, wire);
            listing.copied_if_loaded(value)
        }));
        for (plane, output) in outputs.into_iter().enumerate() {
            listing.add_or_reuse(Op::Store(
                listing.address(BasePointer::Outputs, plane, word, row),
                output,
            ));
        }
    }
    listing.ops
}

struct Listing {
    ops: Vec<Op<ValueId>>,
    value_of_op: FxHashMap<Op<ValueId>, ValueId>,
    layout: PlaneLayout,
    instructions: Instructions,
}

impl Listing {
    /// Adds `op`, or reuses an equal one. That is how three rows come to share each row's sums.
    fn add_or_reuse(&mut self, op: Op<ValueId>) -> ValueId {
        *self.value_of_op.entry(op).or_insert_with(|| {
            self.ops.push(op);
            self.ops.len() - 1
        })
    }

    fn address(&self, base: BasePointer, plane: usize, word: isize, row: isize) -> Address {
        let column = plane * self.layout.words_per_plane() + word as usize * self.layout.rows;
        Address { base, offset: column as isize + start_of_band_row(self.layout.rows, row) }
    }

    fn add_input(&mut self, input: Input, word: isize, row: isize) -> ValueId {
        let Part::Cell(column) = input.part else {
            let cells = [-1, 0, 1]
                .map(|x| self.add_input(Input { part: Part::Cell(x), ..input }, word, row));
            // Both bits are worked out together, so that the cells' registers are soon free.
            let bits = [PARITY, MAJORITY].map(|table| self.add_gate(table, cells));
            return bits[usize::from(input.part == Part::Twos)];
        };
        // A word beyond either end of the row is one from the other end, shifted.
        let (word, width) = (word + column, self.layout.words_per_row as isize);
        let address =
            self.address(BasePointer::Inputs, input.plane, word.rem_euclid(width), row + input.row);
        let loaded = self.add_or_reuse(Op::Load(address));
        match word.div_euclid(width) {
            ..0 => self.add_or_reuse(Op::ShiftLeft(loaded)),
            0 => loaded,
            1.. => self.add_or_reuse(Op::ShiftRight(loaded)),
        }
    }

    /// Returns `value`, or a copy if it comes straight from a load. The allocator may repeat a load
    /// later, and by then an output may have overwritten that memory.
    fn copied_if_loaded(&mut self, value: ValueId) -> ValueId {
        match (self.ops[value], self.instructions) {
            (Op::Load(_), Instructions::TwoInput) => {
                self.add_binary_op(Operation::Or, value, value)
            }
            (Op::Load(_), Instructions::ThreeInput) => self.add_gate(MAJORITY, [value; 3]),
            _ => value,
        }
    }

    fn add_gate(&mut self, table: u8, inputs @ [a, b, c]: [ValueId; 3]) -> ValueId {
        match (self.instructions, table) {
            (Instructions::ThreeInput, _) => self.add_or_reuse(Op::Gate(table, inputs)),
            // The two halves of a full adder share a term.
            (_, PARITY) => {
                let one = self.add_binary_op(Operation::Xor, a, b);
                self.add_binary_op(Operation::Xor, one, c)
            }
            (_, MAJORITY) => {
                let (one, two) = (
                    self.add_binary_op(Operation::Xor, a, b),
                    self.add_binary_op(Operation::And, a, b),
                );
                let carry = self.add_binary_op(Operation::And, one, c);
                self.add_binary_op(Operation::Or, two, carry)
            }
            _ => formula::evaluate(table, &inputs, &mut |operation, a, b| {
                self.add_binary_op(operation, a, b)
            }),
        }
    }

    /// Adds the operation in a canonical form, so that `add_or_reuse` recognises equal ones.
    fn add_binary_op(&mut self, operation: Operation, a: ValueId, b: ValueId) -> ValueId {
        self.add_or_reuse(match operation {
            Operation::AndNot => Op::Binary(Operation::NotAnd, b, a),
            Operation::NotAnd => Op::Binary(operation, a, b),
            _ => Op::Binary(operation, a.min(b), a.max(b)),
        })
    }
}
