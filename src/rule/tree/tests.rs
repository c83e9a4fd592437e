//! Tests of reading rule files, and of what their tables and trees do.

use super::matcher::{MAX_LINES, PAIRS};
use super::place::{CENTRE, E, N, NE, NW, S, SE, SW, W};
use super::{Lookup, TreeRule, file};
use crate::rule::icons::IconPixel;
use crate::rule::{Family, Rule};
use crate::{Board, Edge, Engine, Format, Size};

fn tree_rule(text: &str) -> &'static TreeRule {
    let Family::Tree(rule) = text.parse::<Rule>().unwrap().0 else { panic!("{text} is no tree") };
    rule
}

fn table(settings: &str, lines: &str) -> String {
    let [states, neighbourhood, symmetry] = settings.split(' ').collect::<Vec<_>>()[..] else {
        panic!()
    };
    format!(
        "@RULE Test\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n{lines}"
    )
}

/// Declares a variable of all the live states for each letter of `names`.
fn every_state(states: u32, names: &str) -> String {
    let values = String::from_iter((1..states).map(|state| format!("{state},")));
    names.chars().map(|name| format!("var {name}={{{values}}}\n")).collect()
}

fn with(cells: &[(usize, u8)]) -> [u8; 9] {
    std::array::from_fn(|place| cells.iter().find(|cell| cell.0 == place).map_or(0, |cell| cell.1))
}

#[test]
fn wireworld_is_built_in() {
    let wireworld = tree_rule("Wireworld");
    for number in 0..1 << 18 {
        let cells: [u8; 9] = std::array::from_fn(|place| (number >> (2 * place) & 3) as u8);
        let heads = cells.iter().filter(|&&state| state == 1).count();
        let expected = [0, 2, 3, if matches!(heads, 1 | 2) { 1 } else { 3 }];
        assert_eq!(wireworld.lookup.next_state(cells), expected[usize::from(cells[CENTRE])]);
    }
}

#[test]
fn each_symmetry_has_its_own_copies() {
    for (settings, line, copies, also) in [
        ("4 Moore none", "0,1,2,0,0,0,0,0,0,3", 1, [N, NE]),
        ("4 Moore reflect_horizontal", "0,1,2,0,0,0,0,0,0,3", 2, [N, NW]),
        ("4 Moore rotate4", "0120000003", 4, [E, SE]),
        ("4 Moore rotate4reflect", "0120000003", 8, [W, SW]),
        ("4 Moore rotate8", "0120000003", 8, [SW, W]),
        ("4 Moore rotate8reflect", "0120000003", 16, [SE, E]),
        ("4 Moore permute", "0120000003", 56, [NW, SE]),
        ("4 vonNeumann reflect_horizontal", "012003", 2, [N, W]),
        ("4 vonNeumann rotate4", "012003", 4, [W, N]),
        ("4 hexagonal rotate2", "01200003", 2, [S, W]),
        ("4 hexagonal rotate3", "01200003", 3, [SE, S]),
        ("4 hexagonal rotate6reflect", "01200003", 12, [N, NW]),
        ("4 oneDimensional reflect", "0123", 2, [E, W]),
    ] {
        let tree = &tree_rule(&table(settings, line)).lookup;
        let is_born = |[one, two]: [usize; 2]| tree.next_state(with(&[(one, 1), (two, 2)])) == 3;
        let pairs = (0..81).map(|pair| [pair / 9, pair % 9]);
        assert_eq!(pairs.filter(|&pair| is_born(pair)).count(), copies, "{settings}");
        assert!(is_born(also), "{settings}");
    }
}

#[test]
fn a_variable_is_bound_and_the_first_match_applies() {
    let lines = "var a={1,2}\nvar b = {a, 3}\n0,2,0,2,0,3\n0,a,0,a,0,a # alike\n0,a,b,0,0,b\n";
    let tree = &tree_rule(&table("4 vonNeumann none", lines)).lookup;
    for (cells, next) in [
        (&[(N, 1), (S, 1)][..], 1),
        (&[(N, 2), (S, 2)], 3),
        (&[(N, 1), (S, 2)], 0),
        (&[(N, 1), (E, 3)], 3),
        (&[(CENTRE, 2)], 2),
    ] {
        assert_eq!(tree.next_state(with(cells)), next, "{cells:?}");
    }
}

#[test]
fn bound_variables_are_taken_by_name_with_their_values_as_declared() {
    for (lines, next) in [
        ("var a={2,1}\nvar b={1,2}\n0,a,b,0,0,a", 2),
        ("var a={1,2}\nvar b={1,2}\n0,a,b,0,0,a", 1),
        // The first name changes fastest, so b has its first value and a the other.
        ("var a={1,2}\nvar b={1,2}\n0,a,a,b,b,a", 2),
        ("var c={1,2}\nvar b={1,2}\n0,c,c,b,b,c", 1),
    ] {
        let rule = tree_rule(&table("3 vonNeumann permute", lines));
        let count = if lines.contains("b,b") { 4 } else { 2 };
        let cells = with(&[(W, 1), (E, 2), (N, 1), (S, 2)][..count]);
        assert_eq!(rule.lookup.next_state(cells), next, "{lines}");
    }
}

#[test]
fn a_short_table_whose_tree_is_too_large_is_matched_line_by_line() {
    let free = String::from_iter("abcdef".chars().map(|name| format!("var {name}={{0,s}}\n")));
    let lines =
        "0,s,a,b,c,s,d,e,f,s\n0,a,s,b,c,d,s,e,f,s\n0,a,b,s,c,d,e,s,f,s\n0,a,b,c,s,d,e,f,s,s";
    let bridge = tree_rule(&table("40 Moore none", &(every_state(40, "s") + &free + lines)));
    for (cells, next) in [
        (&[(W, 3), (E, 3)][..], 3),
        (&[(W, 3), (E, 4)], 0),
        (&[(W, 3), (E, 3), (NE, 39), (SW, 39)], 39),
        (&[(W, 3), (E, 3), (CENTRE, 7)], 7),
    ] {
        assert_eq!(bridge.lookup.next_state(with(cells)), next, "{cells:?}");
    }
    assert!([bridge, tree_rule(PAIRS)].iter().all(|rule| matches!(rule.lookup, Lookup::Lines(_))));
}

#[test]
fn a_line_that_is_passed_over_gets_a_notice_unless_it_is_harmless() {
    let birth = with(&[(N, 1), (S, 2)]);
    for (lines, notice) in [
        ("0,1,0,2,0,1 note: birth", ""),
        ("VAR a={1}\n0,a,0,2,0,1\n@ICONS\ncircles\n@NAMES\n1 one\n", ""),
        ("0,1,0,2,0,1: birth", "line 6: 1: is read as 1"),
        ("0,1,0,2,0,1,2", "line 6: only its first 6 states are read"),
        ("0102012", "line 6: only its first 6 states are read"),
        ("010201\nauthor: me", "line 7: \"author: me\" is ignored"),
        ("010201\nn_states:4", "line 3: \"n_states:3\" is ignored"),
        ("010201\n@TABLE\n010202", "line 7: \"@TABLE\" is ignored"),
        ("010201\n@COLOURS\n1 2 3 4", "line 7: \"@COLOURS\" is ignored"),
        ("010201\n@COLORS\n1 red", "line 8: \"1 red\" is ignored"),
        ("010201\n@COLORS\n3 0 0 0", ""),
        ("010201\n@TREE\nnum_states=3", ""),
    ] {
        let mut notices = Vec::new();
        let rule = file::read(&table("3 vonNeumann none", lines), &mut notices).unwrap();
        assert_eq!(rule.lookup.next_state(birth), 1, "{lines}");
        assert_eq!(notices.len(), usize::from(!notice.is_empty()), "{lines}: {notices:?}");
        assert!(notices.concat().contains(notice), "{lines}: {notices:?}");
    }
}

const DRIFT: &str = "@RULE Drift\nCells move south.\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=9
1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 4\n4 5 5\n5 6 7\n@COLORS\n1 9 8 7 a colour\n@ICONS\ncircles\n";

#[test]
fn a_tree_and_its_colours_are_read_however_it_was_saved() {
    let drift = tree_rule(DRIFT);
    assert_eq!([N, S].map(|place| drift.lookup.next_state(with(&[(place, 1)]))), [1, 0]);
    assert_eq!((&*drift.name, drift.colours[1]), ("Drift", [9, 8, 7]));
    let kept = drift.file.as_ref().unwrap();
    for text in [
        kept.clone(),
        DRIFT.replace('\n', "\r"),
        DRIFT.replace("@ICONS\ncircles\n", "\u{1a}"),
        format!("\u{feff}\n{}", DRIFT.replace('\n', " \r\n  ")),
    ] {
        assert!(tree_rule(&text) == drift, "{text}");
    }
    let gradient =
        tree_rule(&table("4 Moore none", "@COLORS\n0 0 0 90 0 255 blue\n2 1 2 3\n9 1 1 1"));
    assert_eq!(gradient.colours[1..], [[0, 0, 0], [1, 2, 3], [90, 0, 255]]);
}

/// Two icons of seven pixels a side: a red left half, and then a blue top row. A space is black.
fn with_bitmaps() -> String {
    let rows = "\"rrr    \"\n".repeat(7) + "\"#######\", the top\n" + &"\"       \"\n".repeat(6);
    let head =
        "XPM\n/* sizes */\n\"7 14 3 1\"\n\"  c None\"\n\"r c #FF0000\"\n\"# c #00000000FFFF\"";
    table("4 vonNeumann none", &format!("@ICONS\n{head}\n{rows}"))
}

#[test]
fn icons_are_read_and_saved_and_do_not_make_another_rule() {
    let plain: Rule = table("4 vonNeumann none", "").parse().unwrap();
    let rule: Rule = with_bitmaps().parse().unwrap();
    assert!(rule == plain && plain.icons().is_none());
    for format in [Format::Rle, Format::Macrocell, Format::Snapshot] {
        let (mut board, mut file) =
            (Board::new(&Engine::cpu(), Size::OPEN, Edge::Torus, rule).unwrap(), Vec::new());
        board.toggle(0, 0).unwrap();
        board.write(&mut file, format, &Default::default()).unwrap();
        let (board, _) = Board::open(&Engine::cpu(), &file[..], Default::default()).unwrap();
        let colour = |state, point| match board.rule().icons().unwrap().pixel(state, 20, point) {
            IconPixel::Colour(colour) => Some(colour),
            IconPixel::Shade(_) => None,
        };
        assert_eq!([[0.1, 0.5], [0.9, 0.5]].map(|it| colour(1, it)), [Some([255, 0, 0]), None]);
        assert_eq!([[0.9, 0.0], [0.1, 0.5]].map(|it| colour(3, it)), [Some([0, 0, 255]), None]);
    }
}

#[test]
fn faulty_icons_get_a_notice_and_the_rule_still_runs() {
    for (right, wrong, notice) in [
        ("7 14 3 1", "7 0 3 1", "does not start with"),
        ("7 14 3 1", "7 15 3 1", "not a multiple"),
        ("7 14 3 1", "7 70000000000 3 1", "too few lines"),
        ("7 14 3 1", "7 14 99 1", "too few lines"),
        ("#FF0000", "#Fé000", "not like"),
        ("rrr ", "rré ", "wrong length"),
        ("rrr ", "rrg ", "not listed"),
    ] {
        let mut notices = Vec::new();
        let rule = file::read(&with_bitmaps().replace(right, wrong), &mut notices).unwrap();
        assert!(rule.icons.is_none() && notices.concat().contains(notice), "{wrong}: {notices:?}");
    }
}

#[test]
fn a_bad_file_is_refused_with_the_cause() {
    let long = format!("{}1,a,a,b,b,c,c,0,0,1\n", every_state(256, "abc"))
        + &"1,1,0,0,0,0,0,0,0,2\n".repeat(MAX_LINES);
    for (text, cause) in [
        (table("3 Moore none", "0,1,0"), "line 6: a transition has 10"),
        (table("3 vonNeumann none", "0,1,0,0,0,3"), "line 6: there is no state 3"),
        (table("3 vonNeumann none", "0,1,0,x,0,1"), "x is neither"),
        (table("3 vonNeumann none", "var a={1,2}\n0,1,0,0,0,a"), "line 7: the next state"),
        (table("3 vonNeumann none", "000001"), "empty space"),
        (table("3 vonNeumann rotate8", ""), "no symmetry called rotate8"),
        (table("3 Margolus none", ""), "Margolus is not supported"),
        (table("257 Moore none", ""), "from 2 to 256"),
        (table("256 Moore none", &long), "more than the 16384 lines"),
        (DRIFT.replace("5 6 7", "5 6 5"), "line 15: 5 is not an earlier node of level 4"),
        (DRIFT.replace("\n5 6 7", ""), "num_nodes is 9"),
        (DRIFT.replace("1 1 1", "1 1 2"), "no state 2"),
        (DRIFT.replace("@TREE", "@TRE"), "no @TABLE or @TREE"),
        (DRIFT.replace("Drift", "../Drift"), "a name of letters"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
