//! Turns instructions into x86-64 machine code, for the System V calling convention.

use fearless_simd::Level;
use iced_x86::{Code, Encoder, IcedError, Instruction as X86, MemoryOperand, Register as Name};

use super::listing::{Address, Op};
use super::registers::{Instruction, Register};
use crate::backend::cpu::gate::CacheLine;
use crate::rule::circuit::formula::Operation::{self, And, AndNot, NotAnd, Or, Xor};
use crate::rule::circuit::{Gate, Instructions};

/// The generated function. Its arguments point to the input planes, the output planes, and memory for
/// spilled registers.
pub type WalkFunction = unsafe extern "sysv64" fn(*const u32, *mut u32, *mut CacheLine);

/// The set of vector instructions that the code may use.
#[derive(Clone, Copy, PartialEq)]
pub enum SimdExtension {
    Sse2,
    Avx2,
    Avx512,
}

impl SimdExtension {
    pub fn of(level: Level) -> Self {
        match (level.as_avx512(), level.as_avx2()) {
            (Some(_), _) => Self::Avx512,
            (_, Some(_)) => Self::Avx2,
            _ => Self::Sse2,
        }
    }

    pub fn instructions(self) -> Instructions {
        if self == Self::Avx512 { Instructions::ThreeInput } else { Instructions::TwoInput }
    }

    /// The number of 32-bit words in a vector.
    pub fn lanes(self) -> usize {
        4 << self as usize
    }

    pub fn register_count(self) -> usize {
        if self == Self::Avx512 { 32 } else { 16 }
    }

    pub fn first_register(self) -> Name {
        [Name::XMM0, Name::YMM0, Name::ZMM0][self as usize]
    }
}

/// The registers in which the arguments arrive. The function may overwrite every vector register.
const ARGUMENT_REGISTERS: [Name; 3] = [Name::RDI, Name::RSI, Name::RDX];

pub fn encode(program: &[Instruction], extension: SimdExtension) -> Vec<u8> {
    let mut encoder = Encoder::new(64);
    let body = program.iter().flat_map(|&instruction| select_instructions(instruction, extension));
    // SSE code that runs after AVX code is slow, unless the registers' upper halves were cleared.
    let clear = (extension != SimdExtension::Sse2).then_some(Code::VEX_Vzeroupper);
    for instruction in body.chain(clear.into_iter().chain([Code::Retnq]).map(X86::with).map(Ok)) {
        instruction
            .and_then(|it| encoder.encode(&it, 0))
            .expect("the operands fit the instruction");
    }
    encoder.take_buffer()
}

/// The x86 instructions that carry out one `Instruction`.
fn select_instructions(
    Instruction { result, op }: Instruction,
    extension: SimdExtension,
) -> Vec<Result<X86, IcedError>> {
    let (load, store, shift_left, shift_right) = match extension {
        SimdExtension::Sse2 => (
            Code::Movdqu_xmm_xmmm128,
            Code::Movdqu_xmmm128_xmm,
            Code::Pslld_xmm_imm8,
            Code::Psrld_xmm_imm8,
        ),
        SimdExtension::Avx2 => (
            Code::VEX_Vmovdqu_ymm_ymmm256,
            Code::VEX_Vmovdqu_ymmm256_ymm,
            Code::VEX_Vpslld_ymm_ymm_imm8,
            Code::VEX_Vpsrld_ymm_ymm_imm8,
        ),
        SimdExtension::Avx512 => (
            Code::EVEX_Vmovdqu32_zmm_k1z_zmmm512,
            Code::EVEX_Vmovdqu32_zmmm512_k1z_zmm,
            Code::EVEX_Vpslld_zmm_k1z_zmmm512b32_imm8,
            Code::EVEX_Vpsrld_zmm_k1z_zmmm512b32_imm8,
        ),
    };
    let name = |register: Register| extension.first_register() + register as u32;
    let memory = |Address { base, offset }| {
        MemoryOperand::with_base_displ(
            ARGUMENT_REGISTERS[base as usize],
            offset as i64 * size_of::<u32>() as i64,
        )
    };
    // SSE's instructions and `vpternlogd` overwrite an operand, which must first be put in `result`.
    let overwriting = |operand: Register, instruction| {
        let copy = (operand != result).then(|| X86::with2(load, name(result), name(operand)));
        Vec::from_iter(copy.into_iter().chain([instruction]))
    };
    let is_sse = extension == SimdExtension::Sse2;
    let shift = |code, from| match is_sse {
        true => overwriting(from, X86::with2(code, name(result), 1)),
        false => vec![X86::with3(code, name(result), name(from), 1)],
    };
    let sse = |operation, b| X86::with2(opcodes(operation).0, name(result), name(b));
    match op {
        Op::Load(address) => vec![X86::with2(load, name(result), memory(address))],
        Op::Store(address, from) => vec![X86::with2(store, memory(address), name(from))],
        Op::ShiftLeft(from) => shift(shift_left, from),
        Op::ShiftRight(from) => shift(shift_right, from),
        Op::Binary(operation, a, b) if !is_sse => {
            vec![X86::with3(opcodes(operation).1, name(result), name(a), name(b))]
        }
        Op::Binary(operation, a, b) if b != result || a == b => overwriting(a, sse(operation, b)),
        // `b` is in `result`, so `a` cannot be copied there. `!a & b` equals `(b | a) ^ a`.
        Op::Binary(NotAnd, a, _) => vec![sse(Or, a), sse(Xor, a)],
        Op::Binary(commutative, a, _) => vec![sse(commutative, a)],
        Op::Gate(table, inputs) => {
            // If an input is in `result` already, it must be the one that is overwritten.
            let last = inputs.iter().position(|&input| input == result).unwrap_or(2);
            let order = [(last + 1) % 3, (last + 2) % 3, last];
            let Gate { table, inputs: [a, b, c] } = Gate { table, inputs }.reordered(order);
            // `vpternlogd` takes the top bit of its table index from the register it overwrites.
            let code = Code::EVEX_Vpternlogd_zmm_k1z_zmm_zmmm512b32_imm8;
            overwriting(c, X86::with4(code, name(result), name(b), name(a), u32::from(table)))
        }
    }
}

/// The operation's instruction in SSE2, and in AVX2.
fn opcodes(operation: Operation) -> (Code, Code) {
    match operation {
        Xor => (Code::Pxor_xmm_xmmm128, Code::VEX_Vpxor_ymm_ymm_ymmm256),
        And => (Code::Pand_xmm_xmmm128, Code::VEX_Vpand_ymm_ymm_ymmm256),
        Or => (Code::Por_xmm_xmmm128, Code::VEX_Vpor_ymm_ymm_ymmm256),
        NotAnd => (Code::Pandn_xmm_xmmm128, Code::VEX_Vpandn_ymm_ymm_ymmm256),
        AndNot => unreachable!("a listing has `NotAnd` instead, with the operands swapped"),
    }
}
