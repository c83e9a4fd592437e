//! Text pictures, in all the characters that people draw cells with.

use super::assert_refused;
use crate::testing::{cells, pattern, points};

#[test]
fn a_picture_may_be_in_other_characters() {
    let symbols =
        [(".", "#"), (".", "x"), (".", "X"), ("_", "@"), ("-", "#"), ("0", "1"), ("□", "■")];
    for (dead, alive) in symbols {
        for separator in ["", " ", ",", ", ", "\t", ";"] {
            let draw = |row: [usize; 3]| row.map(|cell| [dead, alive][cell]).join(separator);
            let text = [[0, 1, 1], [1, 1, 0], [0, 1, 0]].map(draw).join("\n");
            let read = pattern(&text);
            assert_eq!((read.cells, read.header.warnings), (cells("b2o$2o$bo!"), vec![]), "{text}");
        }
    }
}

#[test]
fn rows_that_start_with_a_hash_are_not_comments() {
    let expected = points([(0, 0), (2, 0), (0, 2), (1, 2), (0, 3), (1, 3)]);
    assert_eq!(cells("#.#..\n.....\n##...\n##..."), expected);
    assert_eq!(cells("##\n##"), cells("2o$2o!"));
    assert_eq!(cells("!Name: blinker\n###"), cells("3o!"));
}

#[test]
fn rulers_of_hashes_are_still_comments() {
    for cells_text in ["OO", "2o!", "x = 2, y = 1\n2o!", "#Life 1.06\n0 0\n1 0", "xs2_11"] {
        let read = pattern(&format!("#####\n# A domino\n#\n#----\n{cells_text}"));
        assert_eq!((read.cells, read.header.warnings), (cells("2o!"), vec![]), "{cells_text}");
    }
    assert_refused("#C only comments\n#\n", "no pattern here");
}

#[test]
fn a_doubtful_picture_gets_a_word() {
    for (text, cause) in [
        ("# A glider\n.#.\n..#\n###", "read as rows"),
        ("#.#\n.O.", "read as a comment"),
        ("...\n...", "no live cells"),
        ("#Life 1.06\n", "no live cells"),
        ("x = 3, y = 3\n!", "no live cells"),
    ] {
        assert!(pattern(text).header.warnings.concat().contains(cause), "{text}");
    }
    for (text, cause) in [
        (".#.\n#?#", "line 2, column 2"),
        ("..0\n000", "line 1, column 3"),
        (" #\n  #\n###", "indented unevenly"),
        ("O O\nO O", "draw dead cells"),
        ("1,0,1\n1,,1", "line 2, column 3"),
        ("0 1\n1 1", "line 1"),
    ] {
        assert_refused(text, cause);
    }
}

#[test]
fn a_size_line_above_a_picture_is_no_row() {
    let blinker = points([(1, 1), (2, 1), (3, 1)]);
    for size in ["3 5", "5 3", "3,5", "5x3", "5 x 3", "3\t5\n", "3", "3\n5", "! Blinker\n3 5"] {
        for picture in [
            ".....\n.***.\n.....",
            ".....\n.###.\n.....",
            "00000\n01110\n00000",
            "0 0 0 0 0\n0 1 1 1 0\n0 0 0 0 0",
        ] {
            let read = pattern(&format!("{size}\n{picture}"));
            assert_eq!(
                (&read.cells, read.header.warnings),
                (&blinker, vec![]),
                "{size}\n{picture}"
            );
        }
    }
    for size in ["10", "10 10", "10x10", "10\n10"] {
        let text = format!("{size}\n{}", "0000000001\n".repeat(10));
        assert_eq!(cells(&text), cells(&format!("{}!", "9bo$".repeat(10))), "{size}");
    }
    for (text, population) in [("11\n11", 4), ("1\n1", 2), ("1\n101", 3), ("10\n111\n1", 5)] {
        assert_eq!(cells(text).population(), population, "{text}");
    }
    assert!(pattern("4 5\n.....\n.***.").header.warnings[0].contains("size"));
}

#[test]
fn a_table_is_read_as_a_spreadsheet_saves_it() {
    for text in [
        "0,1,1\r\r\n1,1,0\r\r\n0,1,0\r\r\n",
        "0;1;1;\n1;1;0;\n0;1;0;",
        "\"0\",\"1\",\"1\"\n\"1\",\"1\",\"0\"\n\"0\",\"1\",\"0\"",
        "My pattern,,\n0,1,1\n1,1,0\n0,1,0",
    ] {
        assert_eq!(cells(text), cells("b2o$2o$bo!"), "{text}");
    }
    assert_refused("NaN,1,1\n1,1,0\n0,1,0", "line 1");
    assert!(pattern("#N/A,1,1\n1,1,0").header.warnings[0].contains("looks like a row"));
}
