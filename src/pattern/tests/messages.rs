//! Patterns inside posts, mails and pastes.

use super::assert_refused;
use crate::testing::{cells, pattern, rule};

const R_PENTOMINOES: [&str; 8] = [
    "x = 3, y = 3\nb2o$2o$bo!",
    "#N R\n#C A comment\nx = 3, y = 3\nb2o$\n2o$bo!",
    "b2o$2o$bo!",
    ".OO\nOO.\n.O.",
    ".##\n##.\n.#.",
    "#Life 1.05\n#P 0 0\n.**\n**\n.*",
    "#Life 1.06\n1 0\n2 0\n0 1\n1 1\n1 2",
    "[M2]\n.**$**$.*$\n4 0 0 0 1",
];

#[test]
fn a_pattern_is_found_inside_a_message() {
    for text in R_PENTOMINOES {
        for message in [
            format!("Here is my find, enjoy\n{text}"),
            format!(
                "Hello all,\n\n-----\nCode: Select all\n\n{text}\n\nIt lasts a while.\n--\nA friend"
            ),
            format!("Try this:\n```rle\n{text}\n```\nThanks!"),
            format!("Look:\n[code]\n{text}[/code]"),
            format!("Somebody wrote:\n> > {}\n\nVery nice.", text.replace('\n', "\n> > ")),
        ] {
            let read = pattern(&message);
            assert_eq!(read.cells.at_origin().unwrap(), cells("b2o$2o$bo!"), "{message}");
            assert!(read.header.warnings[0].contains("skipped"), "{message}");
        }
    }
}

#[test]
fn line_breaks_may_be_lost() {
    for text in [
        "#N Sample #C some text x = 3, y = 3, rule = B36/S23 b2o$2o$bo!",
        "#N Sample #C some text x = 3, y = 3, rule = B36/S23\nb2o$2o$bo!",
        "See this: #N Sample x=3,y=3,rule=B36/S23 b2o$2 o$bo! #C [[ ZOOM 4 ]]",
    ] {
        let read = pattern(text);
        assert_eq!(read.cells, cells("b2o$2o$bo!"), "{text}");
        assert_eq!(read.header.rule, Some(rule("HighLife")), "{text}");
        assert_eq!(read.notes().name.as_deref(), Some("Sample"), "{text}");
    }
    assert_eq!(pattern("#CXRLE Pos=4,5 Gen=6 x = 1, y = 1 o!").header.generation, 6);
}

#[test]
fn a_pattern_in_a_comment_or_an_afterword_is_not_the_pattern() {
    for text in [
        "#C From x = 3, y = 1 3o!\nx = 2, y = 1\n2o!",
        "!From x = 3, y = 1 3o!\n**",
        "2o!\nx = 3, y = 1\n3o!",
    ] {
        assert_eq!(cells(text), cells("2o!"), "{text}");
    }
    let two = pattern("x = 2, y = 1\n2o!\nOr else:\nx = 3, y = 1\n3o!");
    assert!(two.header.warnings[0].contains("more than one pattern"));
}

#[test]
fn prose_alone_and_damage_are_still_errors() {
    for (text, cause) in [
        ("Here is my find, enjoy\n***\nOh, I forgot it...", "line 1, column 1"),
        ("Here it is\n\n> x = 3, y = 1\n> 2o?o!", "line 4, column 5"),
        ("Here it is\n.?O\nOO.", "line 2, column 2"),
        (".OO\nand then\nOO.", "line 2, column 1"),
        ("x 3, y = 3, rule = B36/S23\nb2o$2o$bo!", "line 1"),
        ("#Life 1.06\n0 0\nand then\n1 1", "line 3"),
    ] {
        assert_refused(text, cause);
    }
}

#[test]
fn a_script_is_refused_even_if_it_holds_cells() {
    for text in [
        "-- Makes a gun.\n\nlocal g = golly()\nx = 3\ng.new(\"gun\")",
        "--[[\nA gun.\nx = 3, y = 1\n3o!\n--]]\nlocal g = golly()",
        "--no space\nlocal function build()\nend",
        "g = golly()\ng.putcells(g.parse([[\nb2o$2o$bo!\n]]))",
        "# A gun\nimport golly as g\nrle = '''\nx = 3, y = 1\n3o!\n'''",
        "\"\"\"A gun.\"\"\"\nfrom glife import *\nblock = pattern(\"\"\"\n**.\n**.\n\"\"\")",
        "x = 5\ndef build():\n    pass",
        "#!/usr/bin/env python3\npass",
        "print('hello')",
    ] {
        assert_refused(text, "scripts are not run");
    }
    for text in [
        "I made it with this:\nimport golly as g\ng.run(5)\n\nx = 3, y = 1\n3o!",
        "x = 3, y = 1\n3o!\nlocal g = golly()",
        "#C import golly\nBlinker(s)\n3o!",
    ] {
        assert_eq!(cells(text), cells("3o!"), "{text}");
    }
}

#[test]
fn the_first_of_two_patterns_has_only_its_own_script() {
    let first = "#C [[ GRID ]]\nx = 3, y = 1\n3o!\n#C [[ ZOOM 4 ]]";
    let second = "#N Two\n#C [[ ZOOM 9 ]]\nx = 2, y = 1\n2o!\n[[ AUTOSTART ]]";
    for between in ["\n\n", "\n[/code]\nAnd this:\n[code]\n"] {
        let comments = pattern(&format!("{first}{between}{second}")).header.notes.comments;
        let scripts = Vec::from_iter(comments.iter().filter(|line| line.contains("[[")));
        assert_eq!(scripts, ["[[ GRID ]]", "[[ ZOOM 4 ]]"]);
        assert!(comments.iter().any(|line| line == "2o!"));
    }
}
