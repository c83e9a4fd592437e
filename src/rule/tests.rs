//! Tests of the rules' spellings, and of the circuits of two-state rules.

use super::circuit::{Circuit, Instructions, formula};
use super::table::{CENTRE, E, MOORE, N, NE, NW, S, SE, SW, Table, W};
use super::{Family, Rule, hensel, names};
use crate::testing::one_in;

const LIFE_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

fn table(text: &str) -> Table {
    rule(text).stored_tables()[0]
}

fn random_table(random: &mut fastrand::Rng) -> Table {
    Table::from_fn(|_| random.bool())
}

#[test]
fn every_spelling_of_life_is_life() {
    let padded = format!("{LIFE_MAP}==");
    let spellings = [
        "B3/S23",
        "b3s23",
        "S23/B3",
        "s23b3",
        "23/3",
        " b3 / s32 ",
        "B3_S23",
        "B3/23",
        "Conway's Life",
    ];
    for text in spellings.into_iter().chain(["LIFE", "B3aceijknqry/S23", LIFE_MAP, &padded]) {
        assert_eq!(rule(text), Rule::default(), "{text}");
    }
}

#[test]
fn rules_are_spelled_canonically() {
    for (text, canonical) in [
        ("/2", "B2/S"),
        ("B3", "B3/S"),
        ("S8", "B/S8"),
        ("day and night", "B3678/S34678"),
        ("b3s2acekn34q", "B3/S2-i34q"),
        ("B2-ace/S1-c", "B2ikn/S1e"),
        ("b13/s012v", "B13/S012V"),
        ("34/2h", "B2/S34H"),
        ("b08s08", "B08/S08"),
        ("w110", "W110"),
        ("b2os2-op34h", "B2o/S2m34H"),
        ("B2omp/S3pm4pH", "B2/S3mp4pH"),
    ] {
        assert_eq!(rule(text).to_string(), canonical);
    }
    for &(name, spelling) in names::NAMED_RULES
        .iter()
        .chain(&names::NAMED_RULES_OF_OTHER_FAMILIES)
        .chain(names::LESSER_KNOWN_RULE_NAMES)
    {
        assert_eq!(rule(name).to_string(), spelling);
    }
}

#[test]
fn generations_rules_are_read_in_every_spelling() {
    for text in ["B2/S345/C4", "b2/s345/4", "g4b2s345", "C4/B2/S345", "345_2_4", "StarWars"] {
        assert_eq!(rule(text).to_string(), "345/2/4", "{text}");
    }
    for canonical in ["/2/3", "1e2-a/2ce/256", "12/2/5V", "2m34/2o/7H", "W110/3"] {
        assert_eq!(rule(canonical).to_string(), canonical);
        assert_eq!(rule(&rule(canonical).golly_spelling()), rule(canonical));
    }
    assert_eq!((rule(&format!("{LIFE_MAP}/3")), rule("23/3/2")), (rule("23/3/3"), Rule::default()));
    assert_eq!(rule("MAPAAAA/3").states(), 2);
    assert_eq!(
        [2, 3, 4, 5, 6, 256].map(|states| rule(&format!("/2/{states}")).planes()),
        [1, 2, 3, 3, 4, 9]
    );
}

#[test]
fn wide_rules_are_read_in_every_spelling() {
    for text in [
        "5,34,45,34,58",
        "R5,C2,S33-57,B34-45",
        "r5, c1, m0, s33..57, b34..45, nm",
        "R5,C2,S40-57,33-39,B34-45,36",
    ] {
        assert_eq!(rule(text), rule("Bosco's rule"), "{text}");
    }
    for canonical in ["R3,C2,S0,7-12,27,B8,12,20-27,N2", "R2,C9,S,B3", "R500,C3,M1,S1..9,B2..2,NN"]
    {
        assert_eq!(rule(canonical).to_string(), canonical);
    }
    assert_eq!([rule("1,3,3,3,4"), rule("R1,C4,S1,B1,NN")], [Rule::default(), rule("1/1/4V")]);
}

#[test]
fn any_table_survives_being_spelled() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let original = Rule(Family::LifeLike(random_table(&mut random)));
        assert_eq!(rule(&original.to_string()), original);
    }
}

#[test]
fn letters_name_every_shape_and_its_rotations() {
    for cells in (0..512usize).filter(|cells| cells & CENTRE == 0) {
        assert_eq!(hensel::letter_of_shape(cells, MOORE).is_none(), cells.count_ones() % 8 == 0);
    }
    let tlife = table("tlife");
    assert!(!tlife.get(CENTRE | W | E));
    assert!(tlife.get(CENTRE | N | E));
    assert!(tlife.get(CENTRE | N | NE | E | SW));
}

#[test]
fn hexagonal_letters_turn_by_sixths() {
    let callahan = rule("B2o/S2m34H");
    for (cells, lives) in [
        (NW | N, true),
        (E | SE | NE, true),
        (W | N, false),
        (CENTRE | W | N, true),
        (CENTRE | NW | SE, false),
    ] {
        assert_eq!(table("B2o/S2m34H").get(cells), lives, "{cells:09b}");
    }
    assert!(table("B3p/SH").get(NW | E | S) && table("B3m/SH").get(S | W | N));
    assert!(callahan.golly_spelling().starts_with("MAP"));
    assert_eq!(rule(&callahan.golly_spelling()), callahan);
}

#[test]
fn other_families_and_mistakes_are_refused_with_the_cause() {
    for (text, cause) in [
        ("/2/257", "from 2 to 256"),
        ("/02/3", "cannot have B0"),
        ("R501,C0,M1,S34..58,B34..45,NM", "from 1 to 500"),
        ("R2,C0,S25,B3", "only 24 cells"),
        ("R2,C0,S2,B3,NW0810", "NW is not supported"),
        ("R2,C0,S2,B0-3", "B0"),
        ("R2,C0,S5-2,B3", "end before"),
        ("R2,C257,S2,B3", "256 states"),
        ("R2,C0,S2", "expected a rule"),
        ("1,2,3", "expected a rule"),
        ("Banks-I", "expected a rule"),
        ("/2/3History", "two-state"),
        ("W111", "is even"),
        ("StateInvestigator", "Investigator"),
        ("Hutton32", "Hutton32 rules are not"),
        ("B4/S34XL", "triangular"),
        ("12/2/4LE", "triangular"),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", "Margolus"),
        ("2PCA4,0,2,4,12,8,5,9,7,1,6,10,11,3,13,14,15", "partitioned"),
        ("B3/S23|B36/S23", "alternating"),
        ("B9/S23", "at most 8"),
        ("B5/S2V", "at most 4"),
        ("B2z/S", "'z' is not a shape of 2"),
        ("B2-/S", "followed by letters"),
        ("B3/B3", "expected a rule"),
        ("MAPabc", "86, 22 or 6"),
        ("", "expected a rule"),
        ("23", "expected a rule"),
        ("Conway++", "expected a rule"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn b0_rules_are_stored_as_golly_stores_them() {
    assert_eq!(rule("AntiLife").stored_tables(), [Table::life(); 2]);
    assert_eq!(rule("B03/S23").stored_tables(), [table("B1245678/S0145678"), table("B56/S58")]);
}

#[test]
fn circuits_compute_their_tables() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut digits = || -> String { ('0'..='8').filter(|_| random.bool()).collect() };
    let mut rules: Vec<Rule> =
        (0..12).map(|_| rule(&format!("B{}/S{}", digits(), digits()))).collect();
    rules.extend(names::NAMED_RULES.map(|(name, _)| rule(name)));
    rules.extend(["B/S", "B/S012345678", "B2/S34H", "B1/S1V", "B2-a/S12"].map(rule));
    rules.extend((0..3).map(|_| Rule(Family::LifeLike(random_table(&mut random)))));
    for table in rules.iter().step_by(one_in(4)).flat_map(Rule::stored_tables) {
        assert!(
            Circuit::quick(table).computes(table) && Circuit::smallest_found(table).computes(table)
        );
        for instructions in Instructions::ALL {
            assert!(Circuit::optimised(table, instructions).computes(table));
        }
    }
}

#[test]
fn common_circuits_are_small() {
    for (name, max_gates) in [("Life", 6), ("HighLife", 8), ("Day & Night", 7), ("tlife", 15)] {
        let gates = Circuit::optimised(table(name), Instructions::ThreeInput).gates.len();
        assert!(gates <= max_gates, "{name} has {gates} gates");
    }
}

#[test]
fn formulas_are_short() {
    let names = ["a", "b", "c"].map(String::from);
    assert_eq!(formula::expression(0x22, &names), "(a & ~b)");
    assert!((0..=254).step_by(2).all(|table| formula::cost(table) < 20));
}

#[test]
fn the_spellings_of_lifeviewer_and_catagolue_are_read() {
    for (theirs, ours) in [
        ("History", "LifeHistory"),
        ("super", "LifeSuper"),
        ("r5b34t45s34t58", "Bosco"),
        ("g4r2b7t10s7t11", "R2,C4,M1,S7..11,B7..10,NM"),
        ("r2b000008s03ff00", "r2b4t4s10t19"),
        ("r1b04s3az", "B3/S02456"),
        ("g3r2b800001s000000", "R2,C3,S,B1,24"),
    ] {
        assert_eq!(rule(theirs), rule(ours), "{theirs}");
    }
}
