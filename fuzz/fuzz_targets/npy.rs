//! Checks that a `.npy` file with any header and data either opens or is refused, without a panic.
//! A board that opens must be the same after it is saved and opened again.

#![no_main]

use std::sync::LazyLock;

use gpulife::{Board, Engine, Format, Overrides};

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::cpu().with_memory_limit(1 << 20));

const TYPES: [&str; 8] = ["|b1", "|u1", "|i1", "<u2", ">i4", "<i8", "<f4", ">f8"];

/// A header and the array's data. The header is either arbitrary text, or is made from an index
/// into `TYPES`, whether the order is Fortran's, a height and a width.
type Input<'a> = (Result<&'a str, (u8, bool, u8, u8)>, &'a [u8]);

libfuzzer_sys::fuzz_target!(|input: Input| {
    let sound = |(kind, by_columns, height, width): (u8, bool, u8, u8)| {
        let (kind, order) =
            (TYPES[usize::from(kind) % 8], if by_columns { "True" } else { "False" });
        format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': ({height}, {width})}}\n")
    };
    let header = input.0.map_or_else(sound, str::to_owned);
    let length = (header.len() as u16).to_le_bytes();
    let file = [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes(), input.1].concat();
    let Ok((board, notes)) = Board::open(&ENGINE, &*file, Overrides::default()) else { return };
    let mut saved = Vec::new();
    board.write(&mut saved, Format::Npy, &notes).unwrap();
    let (again, _) = Board::open(&Engine::cpu(), &*saved, Overrides::default()).unwrap();
    assert_eq!(again.summary().unwrap(), board.summary().unwrap());
});
