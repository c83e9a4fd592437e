//! Runs AVX2 and AVX-512 code on any processor, by decoding it and doing what the manual says each
//! instruction does.

use std::array;

use iced_x86::{Decoder, Mnemonic, OpKind, Register};

use super::{Extension, LANES, gate};

/// Each extension, with all of its registers and with very few.
pub const TARGETS: [(Extension, usize); 4] =
    [(Extension::Avx2, 16), (Extension::Avx2, 3), (Extension::Avx512, 32), (Extension::Avx512, 4)];

/// `arguments` are where the three pointers lead in `memory`. Going outside that panics.
pub fn run(code: &[u8], extension: Extension, memory: &mut [u32], arguments: [usize; 3]) {
    let (lanes, is_avx2) = (extension.lanes(), extension == Extension::Avx2);
    let first_register = if is_avx2 { Register::YMM0 } else { Register::ZMM0 };
    let mut registers = vec![[0u32; LANES]; extension.registers()];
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
                operation(registers[register(1)][lane], registers[register(2)][lane])
            })
        };
        let moves = if is_avx2 { Mnemonic::Vmovdqu } else { Mnemonic::Vmovdqu32 };
        let result = match (instruction.mnemonic(), words) {
            (mnemonic, Some(words)) if mnemonic == moves => {
                if instruction.op0_kind() == OpKind::Memory {
                    words.copy_from_slice(&registers[register(1)][..lanes]);
                    continue;
                }
                array::from_fn(|lane| words[lane % lanes])
            }
            (mnemonic, None) if mnemonic == moves => registers[register(1)],
            (Mnemonic::Vpslld, None) => registers[register(1)].map(|word| word << constant),
            (Mnemonic::Vpsrld, None) => registers[register(1)].map(|word| word >> constant),
            (Mnemonic::Vpxor, None) => binary(|a, b| a ^ b),
            (Mnemonic::Vpand, None) => binary(|a, b| a & b),
            (Mnemonic::Vpor, None) => binary(|a, b| a | b),
            (Mnemonic::Vpandn, None) => binary(|a, b| !a & b),
            (Mnemonic::Vpternlogd, None) if !is_avx2 => array::from_fn(|lane| {
                gate(constant, [2, 1, 0].map(|operand| registers[register(operand)][lane]))
            }),
            (Mnemonic::Vzeroupper, None) => continue,
            (Mnemonic::Ret, None) => return,
            (other, _) => panic!("unexpected {other:?}"),
        };
        registers[register(0)] = result;
    }
    panic!("the code does not return");
}
