//! Checks that a snapshot with any JSON header and any body either opens or is refused, without a
//! panic. The target computes correct checksums, or the fuzzer would never get past them.

#![no_main]

use std::sync::LazyLock;

use gpulife::{Board, Engine, Overrides};

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::cpu().with_memory_limit(1 << 20));

const USUAL: &[u8] =
    br#"{"width":1073741824,"height":999,"edge":"dead","rule":"Life","generation":1,"comments":[]}"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let split = bytes.iter().position(|&byte| byte == b'}').filter(|_| bytes[0] == b'{');
    let (description, strips) = split.map_or((USUAL, bytes), |end| bytes.split_at(end + 1));
    let length = description.len() as u32;
    let version = 1 + bytes.len() as u32 % 5;
    let opening =
        [b"\x89GPULIFE".as_slice(), &version.to_le_bytes(), &length.to_le_bytes()].concat();
    let mut file = Vec::new();
    for block in [&opening, description] {
        file.extend(block);
        file.extend(crc32fast::hash(block).to_le_bytes());
    }
    file.extend(zstd::encode_all(strips, 1).unwrap());

    if let Ok((board, _)) = Board::open(&ENGINE, file.as_slice(), Overrides::default()) {
        let cells = board.read(board.rect()).unwrap();
        assert_eq!(u128::from(cells.population()), board.population().unwrap());
    }
});
