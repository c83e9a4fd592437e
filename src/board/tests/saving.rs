//! Whatever is saved reads back, and saving takes little memory.

use proptest::prelude::*;
use proptest::sample::select;

use super::scenario::{any_edge, any_rule};
use crate::pattern::{BoardToSave, CellReader, Limits};
use crate::platform::control::Control;
use crate::testing::{all_cells, both_engines, rule, seeded, size, soup};
use crate::{
    Board, Cells, Edge, Engine, Format, Notes, Overrides, Pattern, Rect, Result, Rule, Size,
};

/// A board of this size with patches of soup anywhere on it, each at most `patch` in size.
fn any_board(size: Size, patch: Size, densities: &[f64]) -> impl Strategy<Value = Board> + use<> {
    let side = |longest: u32| longest.div_ceil(2)..=longest;
    let sides = (side(patch.width()), side(patch.height()));
    let patch = (sides, any::<(u32, u32)>(), select(densities.to_vec()));
    (any_edge(), any_rule(), any::<u64>(), prop::collection::vec(patch, 1..4)).prop_map(
        move |(edge, rule, seed, patches)| {
            let mut board = Board::new(&Engine::cpu(), size, edge, rule).unwrap();
            board.generation = seed;
            for ((width, height), (across, down), density) in patches {
                let dx = across % (size.width() - width + 1);
                let dy = down % (size.height() - height + 1);
                let area = Rect { width: width.into(), height: height.into(), ..size.rect() }
                    .moved(dx.into(), dy.into());
                board.fill_stored_soup(area, density, seed).unwrap();
            }
            board
        },
    )
}

fn assert_every_format_reads_back(board: &Board) {
    let (folder, cells) = (tempfile::tempdir().unwrap(), all_cells(board));
    let saved = |name: &str| {
        let path = folder.path().join(name);
        board.save(&path, &Notes::default()).map(|()| std::fs::File::open(path).unwrap())
    };
    for gzip in ["", ".gz"] {
        for name in ["a.rle", "a.mc", "a.gpulife"].map(|name| format!("{name}{gzip}")) {
            let file = saved(&name).unwrap();
            let (read, _) = Board::open(board.engine(), file, Overrides::default()).unwrap();
            assert_eq!(format!("{read:?}"), format!("{board:?}"), "{name}");
            assert!(read.has_same_cells(board).unwrap(), "{name}");
        }
        let plaintext = saved(&format!("a.cells{gzip}"));
        if cells.bounds().unwrap_or_default().area() > 4 << 30 {
            assert!(plaintext.unwrap_err().to_string().contains("the limit is 4.0 GiB"));
        } else {
            let read = Pattern::read(plaintext.unwrap()).unwrap();
            assert_eq!(read.cells, cells.at_origin().unwrap(), "a.cells{gzip}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn a_sparse_board_reads_back(
        open in any_board(Size::OPEN, size(300, 300), &[0.001, 0.02]),
        bounded in any_board(size(3001, 2000), size(1000, 1000), &[0.00001, 0.001]),
    ) {
        assert_every_format_reads_back(&open);
        assert_every_format_reads_back(&bounded);
    }

    #[test]
    fn a_dense_board_reads_back(board in any_board(size(701, 500), size(701, 500), &[0.5, 1.0])) {
        assert_every_format_reads_back(&board);
    }
}

/// A rule file whose name may be that of a built-in rule, or look like a rule or a part of a file.
fn any_rule_file() -> impl Strategy<Value = Rule> {
    let known = "Life life HighLife LifeHistory History WireWorld wireworld JvN29 Bosco b3s23 B2 23_3
        W110 W1 MAPAAAAAA r5b34t45s34t58 Hutton32 3D LifeInvestigator B4S34L x o 3o 12 -1 a.rule Ölé";
    let known = select(Vec::from_iter(known.split_whitespace().map(str::to_owned)));
    let name = prop_oneof![3 => known, 1 => "[a-zA-Z0-9_+()-][a-zA-Z0-9_+().-]{0,12}"];
    let variable = select(vec!["a", ">a", "`a`", "[code]", "!", "x$"]);
    (name, 2..30u32, variable, any::<[u32; 4]>()).prop_map(|(name, states, a, numbers)| {
        let [b, c, d, e] = numbers.map(|number| number % states);
        let b = b.max(1);
        rule(&format!(
            "@RULE {name}\nx = 1, y = 1\n@TABLE\nn_states:{states}\nneighborhood:vonNeumann
            symmetries:rotate4\nvar\t{a} =\u{a0}{{1, {b}}}\n{a},{c},{d},0,{a},{e}  note # more
            @COLORS\n1 {b} {c} {d}"
        ))
    })
}

proptest! {
    #![proptest_config(seeded(320))]

    #[test]
    fn a_rule_file_reads_back_whatever_it_is_called(rule in any_rule_file(), seed in any::<u64>()) {
        let mut board = Board::new(&Engine::cpu(), size(20, 9), Edge::Torus, rule).unwrap();
        board.fill_soup(board.size().rect(), 0.5, seed).unwrap();
        for format in [Format::Rle, Format::Macrocell, Format::Snapshot] {
            let file = written(&board, format);
            let (read, _) = Board::open(board.engine(), &*file, Overrides::default()).unwrap();
            prop_assert_eq!(read.rule(), rule, "{:?}", format);
            prop_assert!(read.has_same_cells(&board).unwrap(), "{:?}", format);
        }
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    /// Its rows have more tiles than are read at once.
    #[test]
    fn a_very_wide_board_reads_back(
        board in any_board(size(400_001, 5), size(300_000, 5), &[0.001, 0.5, 1.0]),
    ) {
        assert_every_format_reads_back(&board);
    }

    #[test]
    fn a_very_tall_board_reads_back(
        board in any_board(size(3, 200_001), size(3, 200_001), &[0.001, 0.5, 1.0]),
    ) {
        assert_every_format_reads_back(&board);
    }
}

#[test]
fn a_very_wide_board_is_read_in_small_parts() {
    for engine in both_engines() {
        let board = soup(&engine, size(500_000, 49), 1);
        let (area, summary) = (board.size().rect(), board.summary().unwrap());
        let bands: Vec<Cells> = board.bands(area).collect::<Result<_>>().unwrap();
        let blocks: Vec<Cells> = board.parts(area).collect::<Result<_>>().unwrap();
        assert!(bands.iter().flat_map(Cells::words).is_sorted_by_key(|(x, y, _)| (y, x)));
        for parts in [bands, blocks] {
            assert!(parts.iter().all(|part| part.bytes() < area.area() / 8 / 4));
            let mut rebuilt =
                Board::new(&engine, board.size(), board.edge(), board.rule()).unwrap();
            parts.iter().for_each(|part| rebuilt.flip(part).unwrap());
            assert_eq!(rebuilt.summary().unwrap(), summary);
        }
    }
}

#[test]
fn a_file_that_compresses_very_well_is_not_taken_for_a_gzip_bomb() {
    let cells = Cells::from_points((0..17_001).map(|y| (if y == 0 { 0 } else { 17_000 }, y)));
    let (cells, folder) = (cells.unwrap(), tempfile::tempdir().unwrap());
    let mut board = crate::testing::board(&Engine::cpu(), "o!");
    board.paste(&cells, 0, 0).unwrap();
    let path = folder.path().join("sparse.cells.gz");
    board.save(&path, &Notes::default()).unwrap();
    assert!(path.metadata().unwrap().len() < 17_001 * 17_001 / 100);
    assert_eq!(Pattern::read(std::fs::File::open(path).unwrap()).unwrap().cells, cells);
}

/// Whether the board is written, which the check before a run must foresee.
fn is_written(board: &Board, format: Format, limits: Limits) -> bool {
    let header = board.file_header(&Notes::default());
    let contents = BoardToSave { limits, ..board.contents_to_save(header, Control::NONE).unwrap() };
    let written = format.save(&mut std::io::sink(), &contents);
    assert_eq!(format.writer().check.is_none_or(|check| check(&contents).is_ok()), written.is_ok());
    written.inspect_err(|error| assert!(error.to_string().contains(".gpulife"), "{error}")).is_ok()
}

fn written(board: &Board, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    board.write(&mut bytes, format, &Notes::default()).unwrap();
    bytes
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn a_writer_refuses_exactly_the_cells_that_a_reader_would(
        board in any_board(size(1001, 700), size(600, 300), &[0.01, 0.5, 1.0]),
    ) {
        let within = |max_cell_bytes| Limits { max_cell_bytes, ..Limits::STANDARD };
        for format in [Format::Rle, Format::Plaintext] {
            let needed = Pattern::read(&*written(&board, format)).unwrap().cells.packed_bytes();
            prop_assert!(is_written(&board, format, within(needed + 1)), "{:?}", format);
            prop_assert!(!is_written(&board, format, within(needed)), "{:?}", format);
        }
        prop_assert!(is_written(&board, Format::Snapshot, within(1)));
    }

    #[test]
    fn a_macrocell_file_is_refused_exactly_when_its_tree_is_too_large(
        board in any_board(size(1001, 700), size(600, 300), &[0.01, 0.5, 1.0]),
    ) {
        let text = String::from_utf8(written(&board, Format::Macrocell)).unwrap();
        let nodes = text.lines().filter(|line| !line.starts_with(['[', '#'])).count() as u64;
        let enough = Limits { max_macrocell_nodes: nodes, ..Limits::STANDARD };
        prop_assert!(is_written(&board, Format::Macrocell, enough));
        let few_nodes = Limits { max_macrocell_nodes: nodes - 1, ..enough };
        prop_assert!(!is_written(&board, Format::Macrocell, few_nodes));
    }
}

#[test]
fn notes_too_long_for_a_snapshot_are_refused() {
    let notes = Notes { comments: vec!["a".repeat(64 << 20)], ..Notes::default() };
    let written = soup(&Engine::cpu(), size(9, 9), 1).write(Vec::new(), Format::Snapshot, &notes);
    assert!(written.unwrap_err().to_string().contains("at most 64.0 MiB"));
}
