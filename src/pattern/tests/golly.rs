//! Files with states, rule files, MCell files and zip archives.

use std::io::{Cursor, Write};

use super::assert_refused;
use crate::testing::{all_cells, board, cells, pattern, rule, size};
use crate::{Board, Cells, Edge, Engine, Format, Notes, Overrides, Pattern, Setup, Size};

/// A rule file under which every cell moves one place to the right.
const DRIFT: &str = "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none
var a={0,1,2}\nvar b={a}\nvar c={a}\na,b,c,b\n";

fn after(text: &str, generations: u64) -> Board {
    let mut board = board(&Engine::cpu(), text);
    board.step(generations).unwrap();
    board
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn small_patterns_of_each_family_do_as_in_golly() {
    let brain = all_cells(&after("x = 2, y = 1, rule = /2/3\n2A!", 1));
    assert_eq!(brain.at_origin().unwrap(), cells("x = 2, y = 3, rule = /2/3\n2A$2B$2A!"));
    let wire = |body| format!("x = 5, y = 1, rule = WireWorld\n{body}");
    assert_eq!(all_cells(&after(&wire("BA3C!"), 2)), cells(&wire("2CBAC!")));
    for (text, generations, population) in [
        ("x = 3, y = 2, rule = B2o/S2m34H\n2o$b2o!", 1, 6),
        ("x = 3, y = 3, rule = R2,C0,M1,S3..6,B3..4,NM:T20,20\n3o$bo!", 3, 90),
        (
            &format!(
                "x = 7, y = 14, rule = LifeHistory\n6.F$6.F$.A4.F$2.A3.F$3A3.F{}!",
                "$6.F".repeat(9)
            ),
            40,
            0,
        ),
    ] {
        assert_eq!(after(text, generations).population().unwrap(), population, "{text}");
    }
}

#[test]
fn von_neumanns_arrows_build_a_cell_and_nobilis_signals_cross() {
    let with = |rule, body| format!("x = 0, y = 0, rule = {rule}\n{body}");
    // The signal 1111 makes a confluent cell.
    assert_eq!(all_cells(&after(&with("JvN29", "4M!"), 4)), cells(&with("JvN29", "4IpA!")));
    let crossed = all_cells(&after(&with("Nobili32", ".L$MpAI$.L!"), 2));
    assert_eq!(crossed, cells(&with("Nobili32", ".L$IpAM$.L!")));
}

#[test]
fn every_format_that_has_states_keeps_them_and_the_rule() {
    for (rule, edge) in [
        ("2/13/256", "klein-x"),
        ("LifeSuper", "torus-y-3"),
        (DRIFT, "mirror"),
        ("R3,C5,S2,B4,7", "dead"),
    ] {
        let rule = self::rule(rule);
        let mut board =
            Board::new(&Engine::cpu(), size(150, 70), edge.parse().unwrap(), rule).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let places = (-30..9).flat_map(|y| (-70..70).map(move |x| (x, y)));
        let scattered =
            places.map(|(x, y)| (x, y, (random.u32(..rule.states()) * random.u32(..2)) as u8));
        board.paste(&Cells::from_states(scattered).unwrap(), 0, 0).unwrap();
        for format in [Format::Rle, Format::Macrocell, Format::Snapshot] {
            let mut bytes = Vec::new();
            board.write(&mut bytes, format, &Notes::default()).unwrap();
            let (read, notes) = Board::open(&Engine::cpu(), &*bytes, Overrides::default()).unwrap();
            assert_eq!(
                (read.rule(), read.edge(), notes),
                (rule, board.edge(), Notes::default()),
                "{format:?}"
            );
            assert_eq!(all_cells(&read), all_cells(&board), "{format:?}");
        }
        let plaintext = board.write(Vec::new(), Format::Plaintext, &Notes::default());
        assert_eq!(plaintext.is_ok(), rule.has_marks());
    }
}

#[test]
fn only_a_board_with_states_needs_snapshot_version_3() {
    for (rule, version) in [("Bosco", 1), ("B3/S23:K9", 1), ("/2/3", 3)] {
        let mut bytes = Vec::new();
        let board = after(&format!("x = 1, y = 1, rule = {rule}\no!"), 0);
        board.write(&mut bytes, Format::Snapshot, &Notes::default()).unwrap();
        assert_eq!(bytes[8], version);
    }
}

#[test]
fn marks_stay_on_the_board_but_change_no_result() {
    let glider = |rule: &str| format!("x = 3, y = 3, rule = {rule}:T9,9\n.A$2BC$AEA!");
    let (history, life) =
        (after(&glider("LifeHistory"), 7), after("x = 3, y = 3, rule = Life:T9,9\nbo$2bo$3o!", 7));
    assert_eq!(history.summary().unwrap(), life.summary().unwrap());
    assert_eq!(history.read(Size::OPEN.rect()).unwrap(), all_cells(&life));
    assert!(all_cells(&history).population() > 10);
    let never = Default::default();
    assert_eq!(history.identify(100, &never).unwrap(), life.identify(100, &never).unwrap());

    let as_life = Overrides { rule: Some(rule("Life")), ..Overrides::default() };
    for text in [&*glider("LifeSuper"), "[M2]\n#R LifeHistory\n1 1 3 2 5\n1 0 4 1 1\n2 1 0 0 2\n"] {
        for engine in [Engine::cpu(), Engine::hashlife()] {
            let overrides = Overrides { size: Some(Size::OPEN), ..as_life };
            let (flat, _) = Board::open(&engine, text.as_bytes(), overrides).unwrap();
            assert_eq!((flat.rule(), all_cells(&flat).population()), (rule("Life"), 5));
        }
    }
}

#[test]
fn a_rule_file_may_follow_the_pattern() {
    let drifted = after(&format!("x = 2, y = 1, rule = Drift\nAB! A comment\n\n{DRIFT}"), 3);
    assert_eq!(all_cells(&drifted), Cells::from_states([(3, 0, 1), (4, 0, 2)]).unwrap());
    // An embedded rule file even replaces a built-in rule of the same name.
    let maze =
        pattern(&format!("x = 1, y = 1, rule = Maze\nB!\n{}", DRIFT.replace("Drift", "Maze")));
    assert_eq!(maze.header.rule.unwrap().states(), 3);
    assert_refused(format!("x = 1, y = 1, rule = Drift\nC!\n{DRIFT}"), "state 3");
    assert_refused(format!("x = 1, y = 1, rule = Other\nA!\n{DRIFT}"), "no Other.rule");
    assert_refused("x = 1, y = 1, rule = ../Drift\nA!", "expected a rule");
}

#[test]
fn mcell_files_are_read() {
    assert_eq!(cells("#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .AA$AA$.A"), cells("b2o$2o$bo!"));
    let text = "#MCell 2.20\r\n#GAME Generations\r\n#RULE /2/30\r\n#BOARD 10x8\r\n#WRAP 0\r\n#D A note\r\n#L 2A2$.1\r\n#L .aB";
    let read = pattern(text);
    assert_eq!((read.header.size, read.header.edge), (Some(size(10, 8)), Some(Edge::Dead)));
    assert_eq!(read.cells, Cells::from_states([(-1, -1, 1), (0, -1, 1), (1, 1, 26)]).unwrap());
    assert_eq!(read.notes().comments, ["A note"]);
    let table = "#RULE 1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,\n#RULE 0,3,1,1,3,3,3,3,3,3";
    let wire = pattern(&format!("#MCell 4.20\n#GAME Rules table\n{table}\n#L BA3C"));
    assert_eq!(wire.header.rule, Some(rule("WireWorld")));
    assert_refused("#MCell 4.20\n#GAME Margolus\n#RULE MS,D0;8\n#L A", "Margolus");
    assert_refused("#MCell 4.20\n#L A?", "line 2, column 5");
}

#[test]
fn a_zip_archive_gives_its_one_pattern() {
    let drift = b"x = 1, y = 1, rule = Drift\nB!";
    let files = [
        ("../up/Drift.rule", DRIFT.as_bytes()),
        ("a.rle", drift),
        ("run.lua", b"?"),
        ("__MACOSX/._a.rle", b"?"),
    ];
    let read =
        Pattern::read(&*zipped(&[&files[1..], &[("rules/Drift.rule", DRIFT.as_bytes())]].concat()))
            .unwrap();
    assert_eq!((read.header.rule, read.cells.highest_state()), (Some(rule(DRIFT)), 2));
    assert!(read.header.warnings[0].contains("script was not run"));

    assert_refused(zipped(&files), "no Drift.rule");
    assert_refused(zipped(&files[2..]), "only a script");
    assert_refused(zipped(&[("a.rle", drift), ("b.mc", drift)]), "2 patterns");
    assert_refused(zipped(&[("a.rle", &zipped(&files))]), "inside another");
    assert_refused(&zipped(&files)[..200], "cannot read the zip archive");
}

#[test]
fn a_zip_archive_of_several_patterns_lists_them_and_opens_one_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let files: [(&str, &[u8]); 4] = [
        ("a.rle", b"3o!"),
        ("b.rle", b"x = 1, y = 1, rule = Drift\nB!"),
        ("more/c.rle", b"2o!"),
        ("Drift.rule", DRIFT.as_bytes()),
    ];
    std::fs::write(folder.path().join("x.zip"), zipped(&files)).unwrap();
    let population = |name: &str| {
        let setup = Setup { pattern: Some(folder.path().join(name)), ..Setup::default() };
        let built = setup.build(&Engine::cpu(), &Default::default());
        built.and_then(|(board, _)| board.population()).map_err(|error| error.to_string())
    };
    let names = ["x.zip/a.rle", "x.zip/b.rle", "x.zip/more/c.rle", "x.zip/c.rle"];
    assert_eq!(names.map(population), [3, 1, 2, 2].map(Ok));
    for (name, problem) in [("x.zip", "3 patterns"), ("x.zip/d.rle", "no file of that name")] {
        let message = population(name).unwrap_err();
        assert!(message.contains(problem), "{message}");
        assert!(message.ends_with(": a.rle, b.rle, more/c.rle"), "{message}");
    }
    let top_one = Pattern::read(&*zipped(&[files[0], files[2]])).unwrap();
    assert!(top_one.header.warnings[0].contains("more patterns"));
}

#[test]
fn rules_are_found_beside_an_enclosing_folder_of_patterns() {
    let folder = tempfile::tempdir().unwrap();
    let [rule_file, pattern] =
        ["Rules/Drift.rule", "Patterns/Ships/a.rle"].map(|it| folder.path().join(it));
    for (path, text) in [(&rule_file, DRIFT), (&pattern, "x = 1, y = 1, rule = Drift\nB!")] {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let setup = Setup { pattern: Some(pattern), ..Setup::default() };
    assert_eq!(setup.build(&Engine::cpu(), &Default::default()).unwrap().0.rule(), rule(DRIFT));
}
