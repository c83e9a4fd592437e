//! Turns instructions into x86-64 machine code, for the System V calling convention.

use fearless_simd::Level;
use iced_x86::{Code, Encoder, IcedError, Instruction as X86, MemoryOperand, Register as Name};

use super::listing::{Address, Op};
use super::registers::{Instruction, Register};
use crate::backend::cpu::gate::Line;
use crate::rule::circuit::Instructions;
use crate::rule::circuit::formula::Operation;

/// Takes the planes to read, the planes to write, and room for spilled registers.
pub type WalkFunction = unsafe extern "sysv64" fn(*const u32, *mut u32, *mut Line);

#[derive(Clone, Copy, PartialEq)]
pub enum Extension {
    Avx2,
    Avx512,
}

impl Extension {
    pub fn of(level: Level) -> Option<Self> {
        level.as_avx512().map(|_| Self::Avx512).or(level.as_avx2().map(|_| Self::Avx2))
    }

    pub fn instructions(self) -> Instructions {
        if self == Self::Avx512 { Instructions::ThreeInput } else { Instructions::TwoInput }
    }

    pub fn lanes(self) -> usize {
        if self == Self::Avx512 { 16 } else { 8 }
    }

    pub fn registers(self) -> usize {
        if self == Self::Avx512 { 32 } else { 16 }
    }
}

/// The registers in which the arguments arrive. The function may overwrite every vector register.
const ARGUMENTS: [Name; 3] = [Name::RDI, Name::RSI, Name::RDX];

pub fn encode(program: &[Instruction], extension: Extension) -> Vec<u8> {
    let mut encoder = Encoder::new(64);
    let body = program.iter().flat_map(|&instruction| select(instruction, extension));
    for instruction in body.chain([Code::VEX_Vzeroupper, Code::Retnq].map(X86::with).map(Ok)) {
        instruction
            .and_then(|it| encoder.encode(&it, 0))
            .expect("the operands fit the instruction");
    }
    encoder.take_buffer()
}

fn select(
    Instruction { result, op }: Instruction,
    extension: Extension,
) -> Vec<Result<X86, IcedError>> {
    let (first_register, load, store, shift_left, shift_right) = match extension {
        Extension::Avx2 => (
            Name::YMM0,
            Code::VEX_Vmovdqu_ymm_ymmm256,
            Code::VEX_Vmovdqu_ymmm256_ymm,
            Code::VEX_Vpslld_ymm_ymm_imm8,
            Code::VEX_Vpsrld_ymm_ymm_imm8,
        ),
        Extension::Avx512 => (
            Name::ZMM0,
            Code::EVEX_Vmovdqu32_zmm_k1z_zmmm512,
            Code::EVEX_Vmovdqu32_zmmm512_k1z_zmm,
            Code::EVEX_Vpslld_zmm_k1z_zmmm512b32_imm8,
            Code::EVEX_Vpsrld_zmm_k1z_zmmm512b32_imm8,
        ),
    };
    let name = |register: Register| first_register + register as u32;
    let memory = |Address { base, offset }| {
        MemoryOperand::with_base_displ(
            ARGUMENTS[base as usize],
            offset as i64 * size_of::<u32>() as i64,
        )
    };
    let binary = |code, a, b| X86::with3(code, name(result), name(a), name(b));
    vec![match op {
        Op::Load(address) => X86::with2(load, name(result), memory(address)),
        Op::Store(address, from) => X86::with2(store, memory(address), name(from)),
        Op::ShiftLeft(from) => X86::with3(shift_left, name(result), name(from), 1),
        Op::ShiftRight(from) => X86::with3(shift_right, name(result), name(from), 1),
        Op::Binary(Operation::Xor, a, b) => binary(Code::VEX_Vpxor_ymm_ymm_ymmm256, a, b),
        Op::Binary(Operation::And, a, b) => binary(Code::VEX_Vpand_ymm_ymm_ymmm256, a, b),
        Op::Binary(Operation::Or, a, b) => binary(Code::VEX_Vpor_ymm_ymm_ymmm256, a, b),
        Op::Binary(Operation::NotAnd, a, b) | Op::Binary(Operation::AndNot, b, a) => {
            binary(Code::VEX_Vpandn_ymm_ymm_ymmm256, a, b)
        }
        Op::Gate(table, inputs) => {
            let (table, [a, b, c]) = with_last_input(result, table, inputs);
            let copy = (c != result).then(|| X86::with2(load, name(result), name(c)));
            // `vpternlogd` takes the top bit of its table index from the register it overwrites.
            let code = Code::EVEX_Vpternlogd_zmm_k1z_zmm_zmmm512b32_imm8;
            let gate = X86::with4(code, name(result), name(b), name(a), u32::from(table));
            return copy.into_iter().chain([gate]).collect();
        }
    }]
}

/// The same gate, with its inputs reordered so that `wanted` is the last, if it is one of them.
fn with_last_input(wanted: Register, table: u8, mut inputs: [Register; 3]) -> (u8, [Register; 3]) {
    let Some(position) = inputs.iter().position(|&input| input == wanted) else {
        return (table, inputs);
    };
    inputs.swap(position, 2);
    let swapped = |case: u8| {
        let differ = (case >> position ^ case >> 2) & 1;
        case ^ (differ << position | differ << 2)
    };
    ((0..8).map(|case| (table >> swapped(case) & 1) << case).sum(), inputs)
}
