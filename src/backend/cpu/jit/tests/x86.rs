//! Runs SSE2, AVX2 and AVX-512 code on any processor, by decoding it and doing what the manual says each
//! instruction does.

use std::array;

use iced_x86::{Decoder, Mnemonic::*, OpKind, Register};

use super::SimdExtension::{self, Avx2, Avx512, Sse2};
use super::{LANES, gate};

/// Each extension, with all of its registers and with very few.
pub const TARGETS: [(SimdExtension, usize); 6] =
    [(Sse2, 16), (Sse2, 3), (Avx2, 16), (Avx2, 3), (Avx512, 32), (Avx512, 4)];

/// Emulates `code`. `arguments` are the indices in `memory` to which its three pointers point. An
/// access outside `memory` panics.
pub fn run(code: &[u8], extension: SimdExtension, memory: &mut [u32], arguments: [usize; 3]) {
    let (lanes, first_register) = (extension.lanes(), extension.first_register());
    // An SSE instruction names no register for its result, which replaces its first input.
    let input = u32::from(extension != Sse2);
    let mut registers = vec![[0u32; LANES]; extension.register_count()];
    for instruction in Decoder::new(64, code, 0) {
        let register =
            |operand| instruction.op_register(operand) as usize - first_register as usize;
        let argument = [Register::RDI, Register::RSI, Register::RDX]
            .iter()
            .position(|&base| base == instruction.memory_base());
        let offset = instruction.memory_displacement64() as usize / 4;
        let words = argument.map(|argument| &mut memory[arguments[argument] + offset..][..lanes]);
        let constant = instruction.immediate8();
        let binary = |operation: fn(u32, u32) -> u32| {
            array::from_fn(|lane| {
                operation(registers[register(input)][lane], registers[register(input + 1)][lane])
            })
        };
        let moves = [Movdqu, Vmovdqu, Vmovdqu32][extension as usize];
        let result = match (instruction.mnemonic(), words) {
            (mnemonic, Some(words)) if mnemonic == moves => {
                if instruction.op0_kind() == OpKind::Memory {
                    words.copy_from_slice(&registers[register(1)][..lanes]);
                    continue;
                }
                array::from_fn(|lane| words[lane % lanes])
            }
            (mnemonic, None) if mnemonic == moves => registers[register(1)],
            (Pslld | Vpslld, None) => registers[register(input)].map(|word| word << constant),
            (Psrld | Vpsrld, None) => registers[register(input)].map(|word| word >> constant),
            (Pxor | Vpxor, None) => binary(|a, b| a ^ b),
            (Pand | Vpand, None) => binary(|a, b| a & b),
            (Por | Vpor, None) => binary(|a, b| a | b),
            (Pandn | Vpandn, None) => binary(|a, b| !a & b),
            (Vpternlogd, None) if extension == Avx512 => array::from_fn(|lane| {
                gate(constant, [2, 1, 0].map(|operand| registers[register(operand)][lane]))
            }),
            (Vzeroupper, None) if extension != Sse2 => continue,
            (Ret, None) => return,
            (other, _) => panic!("unexpected {other:?}"),
        };
        registers[register(0)] = result;
    }
    panic!("the code does not return");
}
