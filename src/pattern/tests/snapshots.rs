//! Snapshots of each version still open, and a damaged one is refused.

use super::assert_refused;
use crate::platform::checksum::crc32;
use crate::testing::{all_cells, board, both_engines, pattern, points, rule, size, soup};
use crate::{Board, Edge, Engine, Format, Notes, Overrides, Pattern, Rect};

/// A snapshot of format version 1. Every release must open this very file, so never regenerate it.
const VERSION_1: &[u8] = include_bytes!("../../../tests/data/version-1.gpulife");
/// A snapshot of version 2, which is also never regenerated: the Gosper gun at generation
/// 30,000,000.
const VERSION_2: &[u8] = include_bytes!("../../../tests/data/version-2.gpulife");

/// A snapshot of version 3, which is also never regenerated. It embeds its rule file.
const VERSION_3: &[u8] = include_bytes!("../../../tests/data/version-3.gpulife");
/// A snapshot of version 4, which is also never regenerated: the Gosper gun under LifeHistory, at
/// generation 30,000,000.
const VERSION_4: &[u8] = include_bytes!("../../../tests/data/version-4.gpulife");
/// A snapshot of version 5, which is also never regenerated: the Gosper gun at generation 2^40.
const VERSION_5: &[u8] = include_bytes!("../../../tests/data/version-5.gpulife");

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
fn a_version_2_snapshot_opens_whole() {
    let (read, notes) = Board::open(&Engine::hashlife(), VERSION_2, Overrides::default()).unwrap();
    let mut gun = board(&Engine::hashlife(), "gosper-gun");
    gun.step(30_000_000).unwrap();
    assert_eq!((read.generation(), read.population().unwrap()), (30_000_000, 5_000_036));
    assert!(read.has_same_cells(&gun).unwrap());
    assert_eq!(&notes, pattern("gosper-gun").notes());
}

#[test]
fn a_version_3_snapshot_opens_whole() {
    let (board, notes) = Board::open(&Engine::cpu(), VERSION_3, Overrides::default()).unwrap();
    assert_eq!(format!("{board:?}"), "Board(301x20 klein-x, Drift, generation 5000000000)");
    let cells = [(-150, -10, 1), (-87, -10, 2), (-86, -10, 3), (149, -9, 255), (150, -9, 25)];
    assert_eq!(Vec::from_iter(all_cells(&board).states()), cells);
    assert_eq!((board.rule().colours()[1], notes.name.unwrap()), ([9, 8, 7], "States".into()));
}

#[test]
fn a_version_4_snapshot_opens_whole() {
    assert_eq!(VERSION_4[8..12], 4u32.to_le_bytes());
    let (read, notes) = Board::open(&Engine::hashlife(), VERSION_4, Overrides::default()).unwrap();
    let mut gun = board(&Engine::hashlife(), "gosper-gun");
    gun.set_rule(rule("LifeHistory")).unwrap();
    gun.step(30_000_000).unwrap();
    assert_eq!((read.rule(), read.generation()), (rule("LifeHistory"), 30_000_000));
    assert_eq!(read.population().unwrap(), 5_000_036);
    assert!(read.has_same_cells(&gun).unwrap());
    let near_gun = read.read_with_marks(Rect::new(0, 0, 100, 100)).unwrap();
    assert_eq!(near_gun.highest_state(), 2, "the trail is kept");
    assert_eq!(notes.name.unwrap(), "Gun with a trail");
}

#[test]
fn a_version_5_snapshot_opens_whole() {
    assert_eq!(VERSION_5[8..12], 5u32.to_le_bytes());
    let read = Board::open(&Engine::hashlife(), VERSION_5, Overrides::default()).unwrap().0;
    let mut gun = board(&Engine::hashlife(), "gosper-gun");
    gun.step(1 << 40).unwrap();
    assert_eq!((read.generation(), read.population().unwrap()), (1 << 40, 183_251_938_004));
    assert!(read.has_same_cells(&gun).unwrap());
}

#[test]
fn every_truncation_is_called_that() {
    for file in [VERSION_1, VERSION_2, VERSION_3, VERSION_4] {
        (1..file.len()).for_each(|length| assert_refused(&file[..length], "truncated"));
    }
}

#[test]
fn no_flipped_bit_changes_the_board_unnoticed() {
    let whole = Pattern::read(VERSION_1).unwrap();
    for bit in 64..VERSION_1.len() * 8 {
        let mut bytes = VERSION_1.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        match Pattern::read(&*bytes) {
            // Some bits of zstd's header are only hints, so flipping one may leave the board
            // unchanged.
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
    bytes[8] = 6;
    let checksum = crc32(&bytes[..16]);
    bytes[16..20].copy_from_slice(&checksum.to_le_bytes());
    assert_refused(bytes, "version 6, from a newer gpulife");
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
