//! The engine's tests run the code on whatever the processor has. These run AVX-512 code on any
//! processor, by decoding it and doing what the manual says each instruction does.

use std::array;

use iced_x86::{Decoder, Mnemonic, OpKind, Register};

use super::listing::{self, Shift};
use super::{Extension, registers, x86};
use crate::backend::cpu::gate::{BELOW_LAST_ROW, above_first_row};
use crate::backend::cpu::plane::{BAND_ROWS, LANES, TILE_ROWS};
use crate::rule::circuit::{Circuit, Instructions};
use crate::rule::table::Table;
use crate::testing::rule;

/// `memory` is what the five arguments point to. Going outside it panics.
fn emulate(code: &[u8], memory: &mut [Vec<u32>; 5]) {
    let mut registers = [[0u32; LANES]; 32];
    for instruction in Decoder::new(64, code, 0) {
        let register = |operand| {
            let number = instruction.op_register(operand) as usize;
            number.checked_sub(Register::ZMM0 as usize).expect("a 512-bit register")
        };
        let argument = [Register::RDI, Register::RSI, Register::RDX, Register::RCX, Register::R8]
            .iter()
            .position(|&base| base == instruction.memory_base());
        let start = instruction.memory_displacement64() as usize / 4;
        let words = argument.map(|argument| &mut memory[argument][start..][..LANES]);
        let constant = instruction.immediate8();
        let result = match (instruction.mnemonic(), words) {
            (Mnemonic::Vmovdqu32, Some(words)) if instruction.op0_kind() == OpKind::Memory => {
                words.copy_from_slice(&registers[register(1)]);
                continue;
            }
            (Mnemonic::Vmovdqu32, Some(words)) => words.try_into().unwrap(),
            (Mnemonic::Vmovdqu32, None) => registers[register(1)],
            (Mnemonic::Vpslld, None) => registers[register(1)].map(|word| word << constant),
            (Mnemonic::Vpsrld, None) => registers[register(1)].map(|word| word >> constant),
            (Mnemonic::Vpternlogd, None) => array::from_fn(|lane| {
                let words = [0, 1, 2].map(|operand| registers[register(operand)][lane]);
                looked_up(&words, |index| constant >> index & 1 == 1)
            }),
            (Mnemonic::Vzeroupper, None) => continue,
            (Mnemonic::Ret, None) => return,
            (other, _) => panic!("unexpected {other:?}"),
        };
        registers[register(0)] = result;
    }
    panic!("the code does not return");
}

/// For each bit, the entry whose index is that bit of `words`, the first being the highest.
fn looked_up(words: &[u32], entry: impl Fn(usize) -> bool) -> u32 {
    let index =
        |bit: u32| words.iter().fold(0, |index, word| index << 1 | (word >> bit & 1) as usize);
    (0..32).map(|bit| u32::from(entry(index(bit))) << bit).sum()
}

#[test]
fn avx512_code_computes_its_rule_however_few_registers_it_has() {
    let mut random = fastrand::Rng::with_seed(3);
    let named = ["Life", "B37/S238", "tlife", "B/S", "B/S012345678"];
    let mut tables = named.map(|name| rule(name).stored_tables()[0]).to_vec();
    tables.push(Table::from_fn(|cells| cells > 0 && random.bool()));
    for (table, circuit) in tables.into_iter().map(|table| (table, Circuit::quick(table))) {
        for (shift, count) in [(Shift::West, 32), (Shift::None, 4), (Shift::East, 9)] {
            let listing = listing::walk(&circuit, TILE_ROWS, shift, Instructions::ThreeInput);
            let (program, spills) = registers::allocate(&listing, count);
            let lengths = [BAND_ROWS, BAND_ROWS, BAND_ROWS, BAND_ROWS, spills];
            let mut memory =
                lengths.map(|lines| (0..lines * LANES).map(|_| random.u32(..)).collect::<Vec<_>>());
            let [west, centre, east, ..] = memory.clone();
            emulate(&x86::encode(&program, Extension::Avx512), &mut memory);

            for (at, &actual) in memory[3].iter().enumerate() {
                let above = at.checked_sub(LANES).unwrap_or(above_first_row(TILE_ROWS) + at);
                let is_last = at / LANES == BAND_ROWS - 1;
                let below = if is_last { BELOW_LAST_ROW + at % LANES } else { at + LANES };
                let neighbourhood = [above, at, below].map(|at| {
                    let west = west[at] << u32::from(shift == Shift::West);
                    [west, centre[at], east[at] >> u32::from(shift == Shift::East)]
                });
                assert_eq!(
                    actual,
                    looked_up(neighbourhood.as_flattened(), |cells| table.get(cells))
                );
            }
        }
    }
}
