use crate::pattern::builtin;
use crate::platform::control::NEVER_STOP;
use crate::testing::{GLIDER, board, both_engines, cells};
use crate::{Engine, Identity, Kind};

fn identify(text: &str) -> Identity {
    board(&Engine::cpu(), text).identify(Identity::DEFAULT_LIMIT, &NEVER_STOP).unwrap()
}

#[test]
fn a_glider_is_the_same_spaceship_on_both_engines() {
    for engine in both_engines() {
        let found = board(&engine, GLIDER).identify(100, &NEVER_STOP).unwrap();
        assert_eq!((found.kind, found.period, found.onset), (Kind::Spaceship, Some(4), Some(0)));
        assert_eq!((found.displacement, found.apgcode.as_deref()), (Some((1, 1)), Some("xq4_153")));
    }
}

#[test]
fn apgcodes_are_canonical() {
    for (text, code) in [
        ("2o$2o!", "xs4_33"),
        ("2o$obo$2bo$2b2o!", "xs7_178c"),
        ("3o!", "xp2_7"),
        ("lwss", "xq4_6frc"),
        ("pentadecathlon", "xp15_4r4z4r4"),
        ("loafer", "xq7_3nw17862z6952"),
        ("2o$o!", "xs4_33"),
    ] {
        assert_eq!(identify(text).apgcode.as_deref(), Some(code), "{text}");
    }
}

#[test]
fn a_rule_that_is_not_isotropic_gives_no_apgcode() {
    let code = |rule| identify(&format!("x = 3, y = 3, rule = {rule}\n3o$o$bo!")).apgcode;
    assert_eq!(code("B/S123456H"), None);
    assert_eq!(code("B/S01234V").as_deref(), Some("xs5_153"));
}

#[test]
fn speeds_are_written_as_life_users_write_them() {
    let glider = identify(GLIDER);
    for (displacement, period, speed) in [
        ((-1, 1), 4, "c/4 diagonal"),
        ((0, -2), 4, "c/2 orthogonal"),
        ((2, 0), 5, "2c/5 orthogonal"),
        ((-1, -2), 6, "(2,1)c/6"),
        ((1, 0), 1, "c orthogonal"),
    ] {
        let ship =
            Identity { displacement: Some(displacement), period: Some(period), ..glider.clone() };
        assert_eq!(ship.speed().as_deref(), Some(speed));
    }
}

#[test]
fn the_breeder_has_over_three_times_the_cells_after_twice_the_time() {
    let mut board = crate::testing::board(&crate::Engine::hashlife(), "breeder");
    let [early, late] =
        [(); 2].map(|()| board.step(1 << 15).and_then(|()| board.population()).unwrap());
    assert!(late > 3 * early, "{early}, then {late}");
}

#[test]
fn every_built_in_pattern_is_what_its_description_says() {
    // These have tests of their own.
    let is_scene = |name| ["classic", "breeder", "xor-triangle"].contains(&name);
    for builtin in builtin::ALL.iter().filter(|builtin| !is_scene(builtin.name)) {
        let found = identify(builtin.name);
        let (period, onset) = (found.period.unwrap_or(0), found.onset.unwrap_or(0));
        let expected = match found.kind {
            Kind::StillLife if onset == 0 => "still life".to_owned(),
            Kind::Oscillator if onset == 0 => format!("oscillator, period {period}"),
            Kind::Spaceship if onset == 0 => format!("spaceship, {}", found.speed().unwrap()),
            Kind::Oscillator | Kind::Settles => format!("methuselah, settles at {onset}"),
            Kind::Dies => format!("methuselah, dies at {onset}"),
            Kind::Grows if builtin.name == "switch-engine" => "ten cells".to_owned(),
            Kind::Grows => format!("glider gun, period {period}"),
            _ => panic!("{}: {found}", builtin.name),
        };
        assert!(builtin.description.starts_with(&expected), "{}: {found}", builtin.name);
    }
}

#[test]
fn evidence_from_the_population_is_labelled_and_the_limit_is_reported() {
    assert!(identify("gosper-gun").to_string().contains("proved from the cells"));
    assert!(identify("breeder").to_string().contains("judged from the population"));

    let cut_short = board(&Engine::cpu(), "r-pentomino").identify(500, &NEVER_STOP).unwrap();
    assert_eq!((cut_short.kind, cut_short.period, cut_short.examined), (Kind::Unknown, None, 500));
}

#[test]
fn a_glider_on_its_way_to_a_crash_has_not_settled() {
    let mut board = board(&Engine::cpu(), GLIDER);
    board.paste(&cells("block"), 400, 401).unwrap();
    let found = board.identify(Identity::DEFAULT_LIMIT, &NEVER_STOP).unwrap();
    assert!(found.onset > Some(1500), "{found}");
}

#[test]
fn the_table_starts_with_the_answer_and_shortens_a_long_code() {
    let apgcode = Some(format!("xq4_{}", "1".repeat(32_996)));
    let facts = Identity { apgcode, ..identify(GLIDER) }.labelled_values();
    let answer = Vec::from_iter(facts[..3].iter().map(|(_, value)| value.as_str()));
    assert_eq!(answer, ["spaceship", "4", "c/4 diagonal"]);
    let (_, code) = facts.last().unwrap();
    assert!(code.len() < 80 && code.ends_with("1… (33,000 characters)"), "{code}");
}

#[test]
fn a_small_object_gets_the_same_identity_without_a_board() {
    let flashing = "x = 0, y = 0, rule = B0/S\no!";
    let objects =
        ["block", "toad", "pulsar", "glider", "lwss", "queen-bee-shuttle", "hex-ship", flashing];
    for name in objects {
        let pattern = crate::Pattern::open(name).unwrap();
        let board =
            crate::Board::with_pattern(&crate::Engine::cpu(), pattern.clone(), Default::default());
        let by_running = crate::identify::identify_by_running(
            board.unwrap(),
            100,
            crate::platform::control::Control::NONE,
        )
        .unwrap();
        let quick =
            crate::identify::small_object::identify(pattern.cells(), pattern.rule(), 0, 100)
                .unwrap();
        assert_eq!(quick, Some(by_running), "{name}");
    }
}
