//! Checks that a zip archive of any files, with any damage, either opens or is refused, without a
//! panic.

#![no_main]

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use gpulife::{Board, Engine, Overrides};
use zip::write::SimpleFileOptions;

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::cpu().with_memory_limit(1 << 20));

/// The archive's files, and then the damage. A file is a name, an index into the list of
/// extensions, and contents. A damage is an offset, and the byte to put there.
type Input<'a> = (Vec<(&'a str, u8, &'a [u8])>, Vec<(u16, u8)>);

libfuzzer_sys::fuzz_target!(|input: Input| {
    let (files, damage) = input;
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, extension, contents) in files {
        let extension = ["rle", "rule", "mc", "gz", "lua", ""][usize::from(extension) % 6];
        if archive.start_file(format!("{name}.{extension}"), SimpleFileOptions::default()).is_ok() {
            archive.write_all(contents).unwrap();
        }
    }
    let mut bytes = archive.finish().unwrap().into_inner();
    for (place, byte) in damage {
        let place = usize::from(place) % bytes.len();
        bytes[place] = byte;
    }
    if let Ok((board, _)) = Board::open(&ENGINE, &*bytes, Overrides::default()) {
        board.summary().unwrap();
    }
});
