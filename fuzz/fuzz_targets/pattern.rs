//! Checks that any bytes either open as a pattern or are refused, without a panic. A pattern that
//! opens must be the same after it is saved in each resumable format and opened again.

#![no_main]

use std::sync::LazyLock;

use gpulife::{Board, Engine, Format, Overrides};

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::cpu().with_memory_limit(1 << 20));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok((board, notes)) = Board::open(&ENGINE, bytes, Overrides::default()) else { return };
    let (summary, about) = (board.summary().unwrap(), format!("{board:?}"));
    let files = [Format::Rle, Format::Macrocell, Format::Snapshot].map(|format| {
        let mut file = Vec::new();
        board.write(&mut file, format, &notes).unwrap();
        file
    });
    drop(board);
    for file in files {
        let (again, _) = Board::open(&ENGINE, file.as_slice(), Overrides::default()).unwrap();
        assert_eq!((again.summary().unwrap(), &format!("{again:?}")), (summary, &about));
    }
});
