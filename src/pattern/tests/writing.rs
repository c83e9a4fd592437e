//! What each format writes, and that it reads back as the same board.

use proptest::prelude::*;
use proptest::sample::select;

use crate::board::tests::scenario::{any_edge, any_rule};
use crate::pattern::apgcode;
use crate::testing::{GLIDER, all_cells, board, cells, pattern, seeded, size, soup};
use crate::{Board, Cells, Engine, Format, Notes, Overrides, Pattern, Size};

const TEXT_FORMATS: [Format; 3] = [Format::Rle, Format::Plaintext, Format::Macrocell];

fn written(board: &Board, format: Format, notes: &Notes) -> Vec<u8> {
    let mut bytes = Vec::new();
    board.write(&mut bytes, format, notes).unwrap();
    bytes
}

/// A few patches of soup, anywhere on a board of any kind.
fn any_board(sizes: Vec<Size>) -> impl Strategy<Value = Board> {
    let patch = (0.0..1.0, 0.0..1.0, 1..300u32, 1..40u32, select(vec![0.02, 0.5, 1.0]));
    let patches = prop::collection::vec(patch, 0..4);
    (select(sizes), any_edge(), any_rule(), any::<u64>(), patches).prop_map(
        |(size, edge, rule, generation, patches)| {
            let mut empty = pattern("x = 0, y = 0\n!");
            empty.header.generation = generation;
            let overrides = Overrides { size: Some(size), edge: Some(edge), rule: Some(rule) };
            let mut board = Board::with_pattern(&Engine::cpu(), empty, overrides).unwrap();
            for (across, down, width, height, density) in patches {
                let part = |share: f64, length: u32| (share * f64::from(length)) as i64;
                let area =
                    crate::Rect { width: width.into(), height: height.into(), ..size.rect() }
                        .moved(part(across, size.width()), part(down, size.height()));
                board.fill_soup(area, density, generation).unwrap();
            }
            board
        },
    )
}

fn small_sizes() -> Vec<Size> {
    vec![size(1, 1), size(7, 5), size(64, 64), size(501, 300)]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_saved_board_carries_on_with_the_same_run(
        board in any_board([small_sizes(), vec![Size::OPEN, size(1 << 30, 9)]].concat()),
    ) {
        for format in [Format::Rle, Format::Macrocell, Format::Snapshot] {
            let bytes = written(&board, format, &Notes::default());
            let (read, _) = Board::open(board.engine(), &*bytes, Overrides::default()).unwrap();
            prop_assert_eq!(format!("{read:?}"), format!("{board:?}"), "{:?}", format);
            prop_assert_eq!(all_cells(&read), all_cells(&board), "{:?}", format);
        }
    }

    #[test]
    fn plaintext_keeps_the_shape(board in any_board(small_sizes())) {
        let read = Pattern::read(&*written(&board, Format::Plaintext, &Notes::default())).unwrap();
        prop_assert_eq!(read.cells, all_cells(&board).at_origin().unwrap());
    }

    #[test]
    fn an_apgcode_keeps_the_shape(points in prop::collection::vec((0..90i64, 0..30i64), 1..20)) {
        let code = apgcode::shortest_encoding(&[&Vec::from_iter(points.clone())], true);
        let read = cells(&format!("xp2_{code}"));
        prop_assert_eq!(read.population(), Cells::from_points(points).unwrap().population());
        prop_assert_eq!(apgcode::shortest_encoding(&[&Vec::from_iter(read.iter())], true), code);
    }
}

#[test]
fn rle_is_written_as_golly_writes_it() {
    let mut board = board(&Engine::cpu(), &format!("x = 3, y = 3, rule = 23/3:T80,60\n{GLIDER}"));
    board.step(4).unwrap();
    let expected = "#CXRLE Pos=0,0 Gen=4\nx = 3, y = 3, rule = B3/S23:T80,60\nbo$2bo$3o!\n";
    assert_eq!(written(&board, Format::Rle, &Notes::default()), expected.as_bytes());

    board.fill_soup(board.size().rect(), 0.5, 1).unwrap();
    let soup = written(&board, Format::Rle, &Notes::default());
    assert!(soup.split(|&byte| byte == b'\n').all(|line| line.len() <= 70));
}

#[test]
fn a_macrocell_file_has_each_square_once_and_the_root_last() {
    let twins = board(&Engine::cpu(), "#CXRLE Pos=0,1\nx = 19, y = 3\nbo15bo$2bo15bo$3o13b3o!");
    let expected = "[M2] (gpulife)\n#R B3/S23\n.*$..*$***$\n4 1 0 0 0\n5 2 2 0 0\n6 0 0 0 3\n";
    assert_eq!(written(&twins, Format::Macrocell, &Notes::default()), expected.as_bytes());
}

#[test]
fn a_macrocell_file_with_more_squares_than_are_remembered_reads_back() {
    let board = soup(&Engine::cpu(), size(5200, 5200), 1);
    let read = Pattern::read(&*written(&board, Format::Macrocell, &Notes::default())).unwrap();
    assert_eq!(read.cells, all_cells(&board));
}

#[test]
fn notes_survive_every_format() {
    let notes = Notes {
        name: Some("Planeur".to_owned()),
        author: Some("Zoë, 1970".to_owned()),
        comments: ["first", "", "  indented", "Name: not the name"].map(String::from).to_vec(),
    };
    let board = board(&Engine::cpu(), GLIDER);
    for format in TEXT_FORMATS.into_iter().chain([Format::Snapshot]) {
        let read = Pattern::read(&*written(&board, format, &notes)).unwrap();
        assert_eq!(read.notes(), &notes, "{format:?}");
    }
}

#[test]
fn a_note_never_becomes_cells_or_a_header() {
    let board = board(&Engine::cpu(), GLIDER);
    for text in [
        "one\nx = 9, y = 1, rule = B2/S\n9o!",
        "one\rOOOO\r\n4 1 1 1 1",
        "XRLE Pos=5,5 Gen=9",
        "\n#R B2/S\n#G 9\n#P 4 4\n#Life 1.06",
        "\0\u{1a}\u{c}OO",
        &"o".repeat(50_000),
    ] {
        let text = Some(text.to_owned());
        let notes =
            Notes { name: text.clone(), author: text.clone(), comments: Vec::from_iter(text) };
        for format in TEXT_FORMATS {
            let bytes = written(&board, format, &notes);
            assert!(bytes.split(|&byte| byte == b'\n').all(|line| line.len() < 20_000));
            let (read, _) = Board::open(board.engine(), &*bytes, Overrides::default()).unwrap();
            assert_eq!(format!("{read:?}"), format!("{board:?}"));
            assert_eq!(all_cells(&read), cells(GLIDER));
        }
    }
}

#[test]
fn a_failed_save_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wide.cells");
    std::fs::write(&path, "old").unwrap();
    let too_wide = board(&Engine::cpu(), "o1000000$1000000bo!");
    assert!(too_wide.save(&path, &Notes::default()).unwrap_err().to_string().contains("use .rle"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
