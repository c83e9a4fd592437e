//! Turns instructions into AArch64 machine code, with NEON's vectors of four words.

use fearless_simd::Level;

use super::listing::{Address, Op};
use super::registers::{Instruction, Register};
use crate::backend::cpu::gate::CacheLine;
use crate::rule::circuit::Instructions;
use crate::rule::circuit::formula::Operation;

/// The generated function. Its arguments, which arrive in x0 to x2, point to the input planes, the
/// output planes, and memory for spilled registers.
pub type WalkFunction = unsafe extern "C" fn(*const u32, *mut u32, *mut CacheLine);

/// Every AArch64 processor has NEON.
#[derive(Clone, Copy)]
pub struct SimdExtension;

impl SimdExtension {
    pub fn of(_: Level) -> Self {
        Self
    }

    pub fn instructions(self) -> Instructions {
        Instructions::TwoInput
    }

    pub fn lanes(self) -> usize {
        4
    }

    /// A function must preserve v8 to v15, so the code does without them.
    pub fn register_count(self) -> usize {
        24
    }
}

// Each instruction, with zeros for its registers and its offset. The register that it writes or stores
// goes at bit 0, and those that it reads at bits 5 and 16.
const AND: u32 = 0x4e20_1c00;
const AND_NOT: u32 = 0x4e60_1c00;
const OR: u32 = 0x4ea0_1c00;
const XOR: u32 = 0x6e20_1c00;
const SHIFT_LEFT_BY_ONE: u32 = 0x4f21_5400;
const SHIFT_RIGHT_BY_ONE: u32 = 0x6f3f_0400;
/// Its offset is a number of whole vectors, in 12 bits from bit 10.
const STORE_AT_OFFSET: u32 = 0x3d80_0000;
/// Its offset is in a register, in bytes.
const STORE_AT_REGISTER: u32 = 0x3ca0_6800;
/// This bit turns either store into a load.
const LOAD: u32 = 1 << 22;
/// These two set a 32-bit register to 16 bits from bit 5, and then set its upper half likewise.
const SET_LOW_HALF: u32 = 0x5280_0000;
const SET_HIGH_HALF: u32 = 0x72a0_0000;
const RETURN: u32 = 0xd65f_03c0;

/// x9, which a function may overwrite.
const OFFSET_REGISTER: u32 = 9;
const VECTOR_BYTES: u32 = 16;

pub fn encode(program: &[Instruction], _: SimdExtension) -> Vec<u8> {
    let body = program.iter().flat_map(|&instruction| encode_instruction(instruction));
    body.chain([RETURN]).flat_map(u32::to_le_bytes).collect()
}

fn encode_instruction(Instruction { result, op }: Instruction) -> Vec<u32> {
    let name = |register: Register| (if register < 8 { register } else { register + 8 }) as u32;
    let unary = |code: u32, from| code | name(from) << 5 | name(result);
    let binary = |code, a, b| unary(code, a) | name(b) << 16;
    vec![match op {
        Op::Load(address) => return encode_load_or_store(LOAD | name(result), address),
        Op::Store(address, from) => return encode_load_or_store(name(from), address),
        Op::ShiftLeft(from) => unary(SHIFT_LEFT_BY_ONE, from),
        Op::ShiftRight(from) => unary(SHIFT_RIGHT_BY_ONE, from),
        Op::Binary(Operation::Xor, a, b) => binary(XOR, a, b),
        Op::Binary(Operation::And, a, b) => binary(AND, a, b),
        Op::Binary(Operation::Or, a, b) => binary(OR, a, b),
        Op::Binary(Operation::AndNot, a, b) | Op::Binary(Operation::NotAnd, b, a) => {
            binary(AND_NOT, a, b)
        }
        Op::Gate(..) => unreachable!("a listing for two-input instructions has no gates"),
    }]
}

/// A load or a store, whose `fields` name its direction and its vector register.
fn encode_load_or_store(fields: u32, Address { base, offset }: Address) -> Vec<u32> {
    let bytes = u32::try_from(offset * 4).expect("`compile` has checked the offset");
    let (fields, vectors) = (fields | (base as u32) << 5, bytes / VECTOR_BYTES);
    if bytes.is_multiple_of(VECTOR_BYTES) && vectors < 1 << 12 {
        return vec![STORE_AT_OFFSET | vectors << 10 | fields];
    }
    let mut code = vec![SET_LOW_HALF | (bytes & 0xffff) << 5 | OFFSET_REGISTER];
    code.extend((bytes > 0xffff).then_some(SET_HIGH_HALF | bytes >> 16 << 5 | OFFSET_REGISTER));
    code.push(STORE_AT_REGISTER | OFFSET_REGISTER << 16 | fields);
    code
}
