//! Arrays as programs print them.

use super::assert_refused;
use crate::pattern::{ReadOptions, Source};
use crate::testing::{GLIDER, cells, pattern, rule};

#[test]
fn an_array_is_read_in_the_style_of_any_language() {
    let rows = [[0, 1, 0], [0, 0, 1], [1, 1, 1]];
    for values in [
        ["0", "1"],
        ["0.", "1."],
        ["0.0", "1.0"],
        ["0.000e+00", "1.000e+00"],
        ["False", " True"],
        ["false", "true"],
        ["  0", "255"],
        ["'.'", "'#'"],
    ] {
        for (start, between_cells, between_rows, end) in [
            ("[[", ",", "],[", "]]"),
            ("[[", " ", "]\n [", "]]\n"),
            ("[\n  [\n    ", ",\n    ", "\n  ],\n  [\n    ", "\n  ]\n]"),
            ("array([[", ", ", "],\n       [", "]],\n      dtype=uint8)"),
            ("x = np.array([[", ", ", "],  # a row\n[", "]])"),
            ("board = [\n    [", ", ", "],\n    [", "],\n]"),
            ("((", ", ", "), (", "))"),
            ("{{", ",", "},{", "}};"),
            ("[", ", ", "]\n[", "]"),
            ("[", " ", "; ", "]"),
            ("[[[", ",", "],[", "]]]"),
            (">>> print(board)\n[[", " ", "]\n [", "]]\n>>> exit()"),
            ("Here it is:\n```\n[[", ",", "],\n[", "]]\n```\nEnjoy"),
        ] {
            let rows = rows.map(|row| row.map(|cell| values[cell]).join(between_cells));
            let text = format!("{start}{}{end}", rows.join(between_rows));
            assert_eq!(cells(&text), cells(GLIDER), "{text}");
        }
    }
    for text in [
        "[\".O.\", \"..O\", \"OOO\"]",
        "0.0e+00 1.0e+00 0.0e+00\n0.0e+00 0.0e+00 1.0e+00\n1.0e+00 1.0e+00 1.0e+00\n",
        "False,True,False\nFalse,False,True\nTrue,True,True",
    ] {
        let read = pattern(text);
        assert_eq!((read.cells, read.header.warnings), (cells(GLIDER), vec![]), "{text}");
    }
    assert_eq!(cells("[[1, 1], [1, 1]]"), cells("2o$2o!"));
}

#[test]
fn an_array_may_have_more_states_or_a_very_long_line() {
    let options = ReadOptions { rule: Some(rule("BriansBrain")), ..ReadOptions::default() };
    let mut source = Source::open(&b"[[1, 0, 2]]"[..], options).unwrap();
    source.header.rule = Some(rule("BriansBrain"));
    assert_eq!(source.into_pattern().unwrap().cells, cells("x = 3, y = 1, rule = /2/3\nA.B!"));

    let row = format!("[{}true]", "false,".repeat(999));
    let long = cells(&format!("[{}]", vec![row; 200].join(",")));
    assert_eq!((long.population(), long.bounds().unwrap().width), (200, 1));
}

#[test]
fn a_doubtful_array_gets_a_word() {
    for (text, cause) in [
        ("[[0 1 ... 0]\n [1 1 ... 0]]", "left out"),
        ("[[0,1,0],\n[1,1]]", "line 2, column 5: this row has 2 cells"),
        ("[[0,1,0],[1,1,1]", "last bracket"),
        ("[0,1,0,1]", "one dimension"),
        ("[[[0,1,0]],[[1,1,1]]]", "two dimensions"),
        ("[[0,1,0],1,1,1]", "two dimensions"),
        ("[(0,0),(0,1),(1,0),(1,1)]", "coordinates"),
        ("[[0,2,0]]", "state 2"),
        ("[[0,0.5,1]]", "whole number"),
        ("[[0,255,1]]", "both 255 and 1"),
        ("[[0,null,1]]", "column 5"),
        ("[[O,1,1],\n[1,1,1]]", "line 1, column 3"),
        ("[0,0,0]\n[1,1,1]\n# A note\n[x,1,1]", "line 4, column 2"),
        ("[[]]", "no cells"),
    ] {
        assert_refused(text, cause);
    }
    for text in ["[[1,1,1]]\n[[1,0,1]]", "[0,0,0]\n[1,1,1]\n\n[0,1,0]\n[0,1,0]"] {
        let read = pattern(text);
        assert_eq!(read.cells.population(), 3);
        assert!(read.header.warnings[0].contains("more than one"), "{text}");
    }
    for text in ["[1] See below\n3o!", "[[ THEME Blues ]]\n3o!", "[1, 2, 3]\nx = 3, y = 1\n3o!"] {
        assert_eq!(cells(text), cells("3o!"), "{text}");
    }
}
