//! Gives each value of a listing a register. When registers run out, the value that is needed
//! furthest ahead is evicted, which is the best choice for code without branches.

use super::listing::{Address, BasePointer, Op, ValueId};
use crate::backend::cpu::plane::LANES;

pub type Register = usize;

#[derive(Clone, Copy)]
pub struct Instruction {
    /// The register that is written. A store writes none, and names the register that it stores.
    pub result: Register,
    pub op: Op<Register>,
}

/// Returns the instructions, and the number of `CacheLine`s of memory that they need for spilled values.
pub fn allocate(listing: &[Op<ValueId>], registers: usize) -> (Vec<Instruction>, usize) {
    let mut pending_readers = vec![Vec::new(); listing.len()];
    for (index, op) in listing.iter().enumerate().rev() {
        op.operands().into_iter().for_each(|value| pending_readers[value].push(index));
    }
    let mut allocator = Allocator {
        program: Vec::new(),
        pending_readers,
        value_in_register: vec![None; registers],
        address_of_value: vec![None; listing.len()],
        spilled_values: Vec::new(),
    };
    for (value, &op) in listing.iter().enumerate() {
        allocator.emit_operation(value, op);
    }
    (allocator.program, allocator.spilled_values.len())
}

struct Allocator {
    program: Vec<Instruction>,
    /// For each value, the indices of the operations that have yet to read it. The next of them is
    /// last.
    pending_readers: Vec<Vec<usize>>,
    /// The value in each register.
    value_in_register: Vec<Option<ValueId>>,
    /// Where each value can be loaded from.
    address_of_value: Vec<Option<Address>>,
    /// The value in each line of spill memory.
    spilled_values: Vec<ValueId>,
}

impl Allocator {
    /// Emits the instructions that compute `value` by `op`.
    fn emit_operation(&mut self, value: ValueId, op: Op<ValueId>) {
        if let Op::Load(address) = op {
            // The load is put off until the value is needed, and repeated after an eviction.
            self.address_of_value[value] = Some(address);
            return;
        }
        // The operands are needed sooner than any other value, so loading one of them never evicts
        // another.
        let in_registers = op.map(|operand| self.ensure_in_register(operand));
        op.map(|operand| self.pending_readers[operand].pop());
        let result = match in_registers {
            Op::Store(_, stored) => stored,
            _ => self.allocate_register(value, &in_registers.operands()),
        };
        self.program.push(Instruction { result, op: in_registers });
    }

    /// The register that holds `value`, which is loaded first if no register does.
    fn ensure_in_register(&mut self, value: ValueId) -> Register {
        self.value_in_register.iter().position(|&held| held == Some(value)).unwrap_or_else(|| {
            let address = self.address_of_value[value].expect("a value that is needed is kept");
            let result = self.allocate_register(value, &[]);
            self.program.push(Instruction { result, op: Op::Load(address) });
            result
        })
    }

    /// Picks a register for `value`. Some x86 instructions overwrite an operand, so using one of the
    /// `preferred` registers, and best the first, saves a copy.
    fn allocate_register(&mut self, value: ValueId, preferred: &[Register]) -> Register {
        let next_use = |register: Register| {
            self.value_in_register[register]
                .and_then(|held| self.pending_readers[held].last().copied())
        };
        let merit = |&it: &Register| {
            let preference = preferred.iter().rev().position(|&other| other == it);
            (next_use(it).unwrap_or(usize::MAX), preference)
        };
        let register =
            (0..self.value_in_register.len()).max_by_key(merit).expect("there are registers");
        if let Some(old) = self.value_in_register[register].replace(value)
            && !self.pending_readers[old].is_empty()
            && self.address_of_value[old].is_none()
        {
            self.spill(old, register);
        }
        register
    }

    fn spill(&mut self, value: ValueId, register: Register) {
        let free_line =
            self.spilled_values.iter().position(|&old| self.pending_readers[old].is_empty());
        let line = free_line.unwrap_or_else(|| {
            self.spilled_values.push(value);
            self.spilled_values.len() - 1
        });
        self.spilled_values[line] = value;
        let address = Address { base: BasePointer::Spills, offset: (line * LANES) as isize };
        self.address_of_value[value] = Some(address);
        self.program.push(Instruction { result: register, op: Op::Store(address, register) });
    }
}
