//! Gives each value of a listing a register. When registers run out, the value that is needed
//! furthest ahead is evicted, which is the best choice for code without branches.

use super::listing::{Address, Base, Op, Value};
use crate::backend::cpu::plane::LANES;

pub type Register = usize;

#[derive(Clone, Copy)]
pub struct Instruction {
    /// The register that is written. A store writes none, and names the register that it stores.
    pub result: Register,
    pub op: Op<Register>,
}

/// Returns the instructions, and the number of `Line`s of memory that they need for spilled values.
pub fn allocate(listing: &[Op<Value>], registers: usize) -> (Vec<Instruction>, usize) {
    let mut readers = vec![Vec::new(); listing.len()];
    for (index, op) in listing.iter().enumerate().rev() {
        op.operands().into_iter().for_each(|value| readers[value].push(index));
    }
    let mut allocator = Allocator {
        program: Vec::new(),
        readers,
        held: vec![None; registers],
        in_memory: vec![None; listing.len()],
        spilled: Vec::new(),
    };
    for (value, &op) in listing.iter().enumerate() {
        allocator.place(value, op);
    }
    (allocator.program, allocator.spilled.len())
}

struct Allocator {
    program: Vec<Instruction>,
    /// For each value, the indices of the operations that have yet to read it. The next of them is
    /// last.
    readers: Vec<Vec<usize>>,
    /// The value in each register.
    held: Vec<Option<Value>>,
    /// Where each value can be loaded from.
    in_memory: Vec<Option<Address>>,
    /// The value in each line of spill memory.
    spilled: Vec<Value>,
}

impl Allocator {
    /// Emits the instructions that compute `value` by `op`.
    fn place(&mut self, value: Value, op: Op<Value>) {
        if let Op::Load(address) = op {
            // The load is put off until the value is needed, and repeated after an eviction.
            self.in_memory[value] = Some(address);
            return;
        }
        // The operands are needed sooner than any other value, so loading one of them never evicts
        // another.
        let in_registers = op.map(|operand| self.fetch(operand));
        op.map(|operand| self.readers[operand].pop());
        let result = match in_registers {
            Op::Store(_, stored) => stored,
            _ => self.claim(value, &in_registers.operands()),
        };
        self.program.push(Instruction { result, op: in_registers });
    }

    /// The register that holds `value`, which is loaded first if no register does.
    fn fetch(&mut self, value: Value) -> Register {
        self.held.iter().position(|&held| held == Some(value)).unwrap_or_else(|| {
            let address = self.in_memory[value].expect("a value that is needed is kept");
            let result = self.claim(value, &[]);
            self.program.push(Instruction { result, op: Op::Load(address) });
            result
        })
    }

    /// Picks a register for `value`. Some x86 instructions overwrite an operand, so using one of the
    /// `preferred` registers, and best the first, saves a copy.
    fn claim(&mut self, value: Value, preferred: &[Register]) -> Register {
        let next_use = |register: Register| {
            self.held[register].and_then(|held| self.readers[held].last().copied())
        };
        let merit = |&it: &Register| {
            let preference = preferred.iter().rev().position(|&other| other == it);
            (next_use(it).unwrap_or(usize::MAX), preference)
        };
        let register = (0..self.held.len()).max_by_key(merit).expect("there are registers");
        if let Some(old) = self.held[register].replace(value)
            && !self.readers[old].is_empty()
            && self.in_memory[old].is_none()
        {
            self.spill(old, register);
        }
        register
    }

    fn spill(&mut self, value: Value, register: Register) {
        let free_line = self.spilled.iter().position(|&old| self.readers[old].is_empty());
        let line = free_line.unwrap_or_else(|| {
            self.spilled.push(value);
            self.spilled.len() - 1
        });
        self.spilled[line] = value;
        let address = Address { base: Base::Spills, offset: (line * LANES) as isize };
        self.in_memory[value] = Some(address);
        self.program.push(Instruction { result: register, op: Op::Store(address, register) });
    }
}
