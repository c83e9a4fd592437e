use super::assert_refused;
use crate::testing::{all_cells, both_engines, points, rule, size, soup};
use crate::{Board, Edge, Engine, Format, Notes, Overrides, Pattern};

/// Every release must open this file. Never write it again.
const VERSION_1: &[u8] = include_bytes!("../../../tests/data/version-1.gpulife");

#[test]
fn a_version_1_snapshot_opens_whole() {
    for engine in both_engines() {
        let (board, notes) = Board::open(&engine, VERSION_1, Overrides::default()).unwrap();
        assert_eq!((board.size(), board.edge()), (size(301, 20), Edge::Mirror));
        assert_eq!((board.rule(), board.generation()), (rule("B36/S23"), 5_000_000_000));
        assert_eq!(all_cells(&board), points([(-150, -10), (-1, 0), (0, 0), (64, 0), (150, 9)]));
        assert_eq!(
            (notes.name.unwrap(), notes.author.unwrap()),
            ("Corners".into(), "gpulife".into())
        );
        assert_eq!(notes.comments, ["Format version 1"]);
    }
}

#[test]
fn every_truncation_is_called_that() {
    for length in 1..VERSION_1.len() {
        assert_refused(&VERSION_1[..length], "truncated");
    }
}

#[test]
fn no_flipped_bit_changes_the_board_unnoticed() {
    let whole = Pattern::read(VERSION_1).unwrap();
    for bit in 64..VERSION_1.len() * 8 {
        let mut bytes = VERSION_1.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        match Pattern::read(&*bytes) {
            // zstd's header has bits that only advise.
            Ok(read) => assert_eq!(format!("{read:?}"), format!("{whole:?}"), "bit {bit}"),
            Err(error) => {
                let message = error.to_string();
                assert!(message.contains("damaged") || message.contains("truncated"), "{message}");
            }
        }
    }
}

#[test]
fn a_newer_snapshot_is_called_that() {
    let mut bytes = VERSION_1.to_vec();
    bytes[8] = 2;
    let mut checksum = flate2::Crc::new();
    checksum.update(&bytes[..16]);
    bytes[16..20].copy_from_slice(&checksum.sum().to_le_bytes());
    assert_refused(bytes, "version 2, from a newer gpulife");
}

#[test]
fn a_snapshot_of_many_parts_moves_between_engines() {
    let [_, gpu] = both_engines();
    let (original, mut bytes) = (soup(&gpu, size(9001, 9000), 1), Vec::new());
    original.write(&mut bytes, Format::Snapshot, &Notes::default()).unwrap();
    let (read, _) = Board::open(&Engine::cpu(), &*bytes, Overrides::default()).unwrap();
    assert!(read.has_same_cells(&original).unwrap());
    assert_eq!(read.summary().unwrap(), original.summary().unwrap());
}
