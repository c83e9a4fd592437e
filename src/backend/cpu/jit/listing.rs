//! The operations of one walk down a column, on values that have no registers yet.

use rustc_hash::FxHashMap;

use crate::backend::cpu::gate::{BELOW_LAST_ROW, above_first_row};
use crate::backend::cpu::plane::LANES;
use crate::rule::circuit::formula::{self, Operation};
use crate::rule::circuit::{Circuit, INPUTS, Instructions, MAJORITY, PARITY, Wire};

/// The result of the operation with this index.
pub type Value = usize;

/// What each of the function's pointers leads to, in the order of its arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Base {
    West,
    Centre,
    East,
    Output,
    Spills,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Base,
    /// In 32-bit words.
    pub offset: usize,
}

/// `T` is how operands are named: as values, or later as registers.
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

/// Which neighbour, if any, is a bit further along in its word.
#[derive(Clone, Copy, PartialEq)]
pub enum Shift {
    West,
    None,
    East,
}

pub fn walk(
    circuit: &Circuit,
    rows: usize,
    shift: Shift,
    instructions: Instructions,
) -> Vec<Op<Value>> {
    let mut listing = Listing { ops: Vec::new(), known: FxHashMap::default(), shift, instructions };
    let band_rows = rows / LANES;
    for row in 0..band_rows {
        let offsets = [
            if row == 0 { above_first_row(rows) } else { (row - 1) * LANES },
            row * LANES,
            if row == band_rows - 1 { BELOW_LAST_ROW } else { (row + 1) * LANES },
        ];
        let mut gates = Vec::new();
        let value_of =
            |listing: &mut Listing, gates: &[Value], wire: Wire| match wire.checked_sub(INPUTS) {
                Some(gate) => gates[gate],
                None => listing.input(offsets[wire / PARTS], wire % PARTS),
            };
        for gate in &circuit.gates {
            let inputs = gate.inputs.map(|wire| value_of(&mut listing, &gates, wire));
            gates.push(listing.gate(gate.table, inputs));
        }
        let output = value_of(&mut listing, &gates, circuit.output);
        listing.add(Op::Store(Address { base: Base::Output, offset: offsets[1] }, output));
    }
    listing.ops
}

/// A row's west, centre and east cells, and the ones and twos bits of their sum.
const PARTS: usize = INPUTS / 3;

struct Listing {
    ops: Vec<Op<Value>>,
    known: FxHashMap<Op<Value>, Value>,
    shift: Shift,
    instructions: Instructions,
}

impl Listing {
    /// Asking twice gives the same value. That is how three rows come to share each row's sums.
    fn add(&mut self, op: Op<Value>) -> Value {
        *self.known.entry(op).or_insert_with(|| {
            self.ops.push(op);
            self.ops.len() - 1
        })
    }

    fn input(&mut self, offset: usize, part: usize) -> Value {
        let Some(&base) = [Base::West, Base::Centre, Base::East].get(part) else {
            let cells = [0, 1, 2].map(|part| self.input(offset, part));
            return self.sum_bit(cells, part == PARTS - 1);
        };
        let loaded = self.add(Op::Load(Address { base, offset }));
        match (base, self.shift) {
            (Base::West, Shift::West) => self.add(Op::ShiftLeft(loaded)),
            (Base::East, Shift::East) => self.add(Op::ShiftRight(loaded)),
            _ => loaded,
        }
    }

    /// Both bits are worked out together, so that the cells' registers are soon free.
    fn sum_bit(&mut self, cells @ [a, b, c]: [Value; 3], is_twos: bool) -> Value {
        let bits = match self.instructions {
            Instructions::ThreeInput => [PARITY, MAJORITY].map(|table| self.gate(table, cells)),
            Instructions::TwoInput => {
                let (one, two) =
                    (self.binary(Operation::Xor, a, b), self.binary(Operation::And, a, b));
                let carry = self.binary(Operation::And, one, c);
                [self.binary(Operation::Xor, one, c), self.binary(Operation::Or, two, carry)]
            }
        };
        bits[usize::from(is_twos)]
    }

    fn gate(&mut self, table: u8, inputs: [Value; 3]) -> Value {
        match self.instructions {
            Instructions::ThreeInput => self.add(Op::Gate(table, inputs)),
            Instructions::TwoInput => formula::evaluate(table, &inputs, &mut |operation, a, b| {
                self.binary(operation, a, b)
            }),
        }
    }

    /// Each operation has one form, so that equal ones are found.
    fn binary(&mut self, operation: Operation, a: Value, b: Value) -> Value {
        self.add(match operation {
            Operation::AndNot => Op::Binary(Operation::NotAnd, b, a),
            Operation::NotAnd => Op::Binary(operation, a, b),
            _ => Op::Binary(operation, a.min(b), a.max(b)),
        })
    }
}
