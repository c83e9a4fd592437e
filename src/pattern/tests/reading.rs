//! Every text format is read however it was saved, and what is not a pattern is refused.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{assert_refused, gzipped};
use crate::pattern::{Anchor, rule_finder, sequence};
use crate::testing::{GLIDER, cells, pattern, points, rule, seeded};
use crate::{Cells, Pattern};

const GLIDERS: [&str; 8] = [
    "#N Glider\n#C A comment\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "!Name: Glider\n!A comment\n.O\n..O\nOOO\n",
    "#Life 1.05\n#D A comment\n#N\n#P 0 0\n.*\n..*\n#P 0 2\n***\n",
    "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "[M2] (golly 3.3)\n#R B3/S23\n#C A comment\n.*$..*$***$\n4 0 0 0 1\n",
    "x = 3, y = 3, rule = LifeHistory\n.A$2BC$AEA!\n",
    "xq4_456\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#D A comment\n#L .A$..A$\n#L 3A\n",
];

fn shape(bytes: &[u8]) -> Cells {
    let read = Pattern::read(bytes);
    let shown = String::from_utf8_lossy(bytes);
    read.unwrap_or_else(|error| panic!("{shown:?}: {error}")).cells().at_origin().unwrap()
}

fn glider() -> Cells {
    points([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
}

/// The ways in which editors, operating systems and web pages change a file.
fn variants(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let lines = |change: fn(&str) -> String| text.lines().map(change).collect::<String>().into();
    let latin_1 = text
        .replace("comment", "comm\0nt")
        .bytes()
        .map(|b| if b == 0 { 0xe9 } else { b })
        .collect();
    vec![
        text.into(),
        text.trim_end().into(),
        format!("\n \n{text}\n\n").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
        latin_1,
        lines(|line| format!("{line}\r\n")),
        lines(|line| format!("{line}\r")),
        lines(|line| format!("    {line} \t\n")),
        lines(|line| format!("\u{a0}\u{a0}{line}\n")),
    ]
}

#[test]
fn every_format_gives_the_same_cells_however_it_was_saved() {
    for bytes in GLIDERS.into_iter().flat_map(variants) {
        assert_eq!(shape(&bytes), glider());
        assert_eq!(shape(&gzipped(&bytes)), glider());
    }
}

#[test]
fn a_rule_file_gives_the_same_rule_however_it_was_saved() {
    let text = "@RULE Births\n# A comment\n@TABLE\nn_states:2\nneighborhood:vonNeumann\n\
                symmetries:none\n010001\n";
    for bytes in variants(text).into_iter().chain([format!("{text}\x1a").into()]) {
        assert_eq!(rule(&rule_finder::read_text(&*bytes).unwrap()), rule(text));
    }
}

#[test]
fn joined_files_are_a_sequence_even_with_their_byte_order_marks() {
    let joined = format!("\u{feff}{}", GLIDERS[0]).repeat(3);
    let patterns = sequence::open(std::io::Cursor::new(joined)).unwrap();
    assert_eq!(Vec::from_iter(patterns.map(|read| read.unwrap().0)), vec![glider(); 3]);
}

#[test]
fn wild_rle_is_read() {
    for text in [
        "x=3,y=3\nbo$2bo$3o",
        "bo$2bo$3o!",
        "X = 3, Y = 3, Rule = b3/s23\nbob$2bo$3o!",
        "x = 0, y = 0\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3, rule = Day & Night\nbo$2bo$3o!",
        "x = 3, y = 3\n\nb o $ 2\nb o\n#C between the rows\n$ 3 o !",
        "x = 3, y = 3\nbx$2by$3z!",
        "x = 3, y = 3\n.A$2.A$3A!",
        "x = 3, y = 3, rule = LifeSuper\n.G$2DM$3A!",
        "x = 3, y = 3\nbo$2bo$3o! Found by Richard Guy in 1970\n2o$2o!",
    ] {
        assert_eq!(shape(text.as_bytes()), glider(), "{text}");
    }
}

#[test]
fn a_count_before_a_dollar_skips_rows() {
    assert_eq!(cells("x = 2, y = 4\n2o3$2o!"), points([(0, 0), (1, 0), (0, 3), (1, 3)]));
}

#[test]
fn blank_lines_of_a_picture_are_empty_rows() {
    assert_eq!(cells("!\nO\n\n\n.O\n"), points([(0, 0), (1, 3)]));
}

#[test]
fn positions_are_kept() {
    assert_eq!(cells("#Life 1.06\n0 0\n5 -3"), points([(0, 0), (5, -3)]));
    assert_eq!(cells("#Life 1.05\n#P -1 -2\n*.*"), points([(-1, -2), (1, -2)]));
    assert_eq!(cells("[M2]\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1"), glider().moved(0, 1).unwrap());

    let extended = pattern(&format!("#CXRLE Pos=-7,90 Gen=12\nx = 3, y = 3\n{GLIDER}"));
    assert_eq!((extended.cells, extended.header.generation), (glider().moved(-7, 90).unwrap(), 12));
}

#[test]
fn a_cxrle_line_counts_wherever_it_stands_among_the_comments() {
    let (line, header) = ("#CXRLE Pos=25,26 Gen=101", "x = 3, y = 3");
    for text in [
        format!("#C my note\n{line}\n{header}\n{GLIDER}"),
        format!("#N Glider\n\n#CXRLE Pos=25,26\n#CXRLE gen=101\n#C my note\n{GLIDER}"),
        format!("{header}\n#C my note\n{line}\n{GLIDER}"),
        format!("Look at this\n#C my note\n{line}\n{header}\n{GLIDER}"),
        format!("#C my note\n{line}\n.O\n..O\nOOO"),
        format!("{line}\n#C my note\n#CXRLE Pos=1,2 Gen=3\n{header}\n{GLIDER}"),
    ] {
        let Pattern { cells, header, .. } = pattern(&text);
        assert_eq!((cells, header.generation), (glider().moved(25, 26).unwrap(), 101), "{text}");
        assert_eq!(header.anchor, Anchor::Fixed, "{text}");
        assert_eq!(header.notes.comments, ["my note"], "{text}");
    }
}

#[test]
fn a_bare_block_line_keeps_the_position() {
    assert_eq!(cells("#Life 1.05\n#P\n.**\n**\n.*"), cells("b2o$2o$bo!"));
    assert_eq!(cells("#life1.05\n#P-4 7\n*\n#P\n.*"), points([(-4, 7), (-3, 8)]));
    assert_eq!(cells("#P is for pattern\nx = 1, y = 1\no!"), points([(0, 0)]));
    assert_refused("#Life 1.05\n#P 3\n*", "expected #P x y");
}

#[test]
fn notes_and_rules_are_read() {
    let read = pattern("#N Pair\n#O Nobody\n#C one\n#C two\nx = 2, y = 1, rule = 23/36\n2o!");
    let notes = read.notes();
    assert_eq!((notes.name.as_deref(), notes.author.as_deref()), (Some("Pair"), Some("Nobody")));
    assert_eq!(notes.comments, ["one", "two"]);
    assert_eq!(read.header.rule, Some(rule("HighLife")));
    assert_eq!(pattern("#Life 1.05\n#R 23/36\n**").header.rule, Some(rule("HighLife")));
}

#[test]
fn what_is_not_a_pattern_is_an_error_with_its_place() {
    for (text, cause) in [
        ("x = 3, y = 1\n2o?o!", "line 2, column 3"),
        ("x = 3, y = 1\r\n\r\n2o?o!", "line 3, column 3"),
        ("x = three, y = 1\n3o!", "line 1, column 1"),
        ("x = 3, y = 3", "ends before its cells"),
        ("x = 3, y = 3\nbo$2", "middle of a run"),
        ("x = 3, y = 1\n0o!", "a count is from 1"),
        ("x = 2, y = 1\nAB!", "state 2"),
        (".O\n.X\n", "line 2, column 2"),
        (" O\nO\n", "indented unevenly"),
        ("#Life 1.06\n1 2\n3", "line 3, column 1"),
        ("xq4_15!", "column 7"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "only xs, xp and xq"),
        ("", "no pattern here"),
        ("#C only a comment\n\n", "no pattern here"),
        ("Dear Bob, look at this!", "line 1, column 1"),
        ("<!DOCTYPE html>\n<html>", "line 1, column 1"),
        ("{\"cells\": []}", "line 1, column 1"),
        ("12345", "line 1"),
        ("100$", "no cells here"),
        ("PK\x03\x04", "zip archive"),
    ] {
        assert_refused(text, cause);
    }
    assert_refused(b"\x89PNG\r\n\x1a\n", "line 1");
}

#[test]
fn a_doubtful_file_is_read_with_a_warning() {
    for (text, cause) in [
        ("x = 3, y = 3\nbo$2bo", "cut short"),
        ("x = 3, y = 2\no$2o", "cut short"),
        ("[M2]\n**$\n***$\n4 0 0 0 1\n4 0 2 0 0", "cut short"),
        ("..O\n  O\nOOO", "unevenly"),
    ] {
        assert!(pattern(text).header.warnings[0].contains(cause), "{text}");
    }
    assert!(pattern("#CXRLE Pos=0,-9\nx = 3, y = 3\nbo$2bo$3o").header.warnings.is_empty());
}

#[test]
fn what_gpulife_cannot_run_is_refused_by_name() {
    for (rule, name) in [
        ("R10,C0,S230-392,B200-398,NL", "NL is not supported"),
        ("Codd", "no Codd.rule"),
        ("B3/S23Investigator", "Investigator"),
        ("B3/S23:K10*,10*", "expected a grid"),
        ("B3/S23:C10,0", "endless side"),
        ("B3/S23:S10,12", "expected a grid"),
        ("B3/S23:T10+1,10+1", "expected a grid"),
    ] {
        assert_refused(format!("x = 2, y = 1, rule = {rule}\n2A!"), name);
        assert_refused(format!("[M2]\n#R {rule}\n**$\n4 0 0 0 1"), name);
    }
}

#[test]
fn damaged_gzip_is_noticed_even_after_the_last_cell() {
    let mut bytes = gzipped(GLIDERS[0].as_bytes());
    assert_refused(&bytes[..bytes.len() - 3], "gzip");
    *bytes.iter_mut().nth_back(5).unwrap() ^= 1;
    assert_refused(bytes, "gzip");
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_mangled_file_is_read_or_refused_in_one_line(
        text in select(GLIDERS.to_vec()),
        changes in prop::collection::vec((any::<Index>(), "[ -~\n\ré]{0,3}"), 1..4),
    ) {
        let mut bytes = text.as_bytes().to_vec();
        for (place, replacement) in changes {
            let at = place.index(bytes.len());
            bytes.splice(at..=at, replacement.bytes());
        }
        match Pattern::read(&*bytes) {
            Ok(read) => prop_assert_eq!(read.cells.bounds().is_some(), read.cells.population() > 0),
            Err(error) => prop_assert_eq!(error.to_string().lines().count(), 1),
        }
    }
}

#[test]
fn text_is_told_from_a_mistyped_path() {
    let glider = crate::Pattern::open("glider").unwrap();
    for text in
        ["bo$2bo$3o!", "bo$2bo$3o", "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!", ".O\n..O\nOOO"]
    {
        assert_eq!(crate::Pattern::open(text).unwrap(), glider, "{text}");
    }
    for path in ["$HOME/glider", "bo$2bo.rle", "no such thing"] {
        let error = crate::Pattern::open(path).unwrap_err().to_string();
        assert!(error.starts_with(&format!("{path}: no such file")), "{error}");
    }
    assert!(crate::Pattern::open("classic").unwrap_err().to_string().contains("80x60"));
}
