//! The figures of patterns that repeat.

use crate::pattern::soup::Symmetry;
use crate::platform::control::NEVER_STOP;
use crate::rule::Family;
use crate::rule::table::Table;
use crate::testing::{all_cells, board, size, torus};
use crate::{Board, Cells, Engine, Figures, Overrides, Pattern, Rule, Size};

const QUEEN_BEE_SHUTTLE: &str = "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!";

fn figures(board: Board) -> Figures {
    board.identify(1000, &NEVER_STOP).unwrap().figures.unwrap()
}

#[test]
fn figures_are_those_of_lifewiki() {
    let line = |name| {
        let it = figures(board(&Engine::cpu(), name));
        let shares =
            [it.volatility(), it.strict_volatility()].map(|it| it.map(|it| format!("{it:.2}")));
        let (modulus, (width, height)) = (it.modulus.unwrap(), it.bounding_box.unwrap());
        let (least, most, symmetry) = (it.min_population, it.max_population, it.symmetry.unwrap());
        let shares = shares.map(|it| it.unwrap_or("-".to_owned())).join(" ");
        format!(
            "mod {modulus}, {least}..{most}, {width}x{height}, {symmetry}, heat {:.1}, {shares}",
            it.heat()
        )
    };
    assert_eq!(line("pulsar"), "mod 3, 48..72, 15x15, D8_1, heat 42.7, 0.73 0.73");
    assert_eq!(line("blinker"), "mod 1, 3..3, 3x3, D4_+1, heat 4.0, 0.80 0.80");
    assert_eq!(line("block"), "mod 1, 4..4, 2x2, D8_4, heat 0.0, 0.00 0.00");
    assert_eq!(line("glider"), "mod 2, 5..5, 3x3, C1, heat 4.0, - -");
    assert!(line(QUEEN_BEE_SHUTTLE).starts_with("mod 15, 20.."));
    // Together these have period 6, but each cell changes only with the pulsar's period or the
    // blinker's.
    let mut pair = board(&Engine::cpu(), "pulsar");
    pair.paste(&crate::testing::cells("blinker"), 30, 0).unwrap();
    assert_eq!(figures(pair).strict_volatility(), Some(0.0));
}

#[test]
fn a_pattern_that_reaches_round_a_torus_has_heat_but_no_shape() {
    let found = figures(torus(&Engine::cpu(), "5o$5o!", size(5, 4)));
    assert_eq!((found.heat(), found.bounding_box, found.rules), (20.0, None, None));
}

#[test]
fn every_soup_has_the_symmetry_that_it_was_made_with() {
    for symmetry in Symmetry::all() {
        let soup = crate::pattern::soup::from_name(&format!("{symmetry}:k_test7")).unwrap();
        assert_eq!(Symmetry::of(&soup.cells).unwrap(), symmetry);
    }
}

#[test]
fn a_pattern_works_in_its_least_and_greatest_rules_and_fails_one_transition_beyond_each() {
    let mut random = fastrand::Rng::with_seed(1);
    for name in ["beehive", "blinker", "glider", "lwss", "pulsar", "loafer", QUEEN_BEE_SHUTTLE] {
        let start = board(&Engine::cpu(), name);
        let found = start.try_clone().unwrap().identify(1000, &NEVER_STOP).unwrap();
        let phases = |table| -> Vec<Cells> {
            let pattern =
                Pattern::from_cells(all_cells(&start), Rule(Family::LifeLike(table))).unwrap();
            let overrides =
                Overrides { size: Some(Size::new(64, 64).unwrap()), ..Overrides::default() };
            let mut board = Board::with_pattern(&Engine::reference(), pattern, overrides).unwrap();
            (0..found.period.unwrap())
                .map(|_| board.step(1).map(|()| all_cells(&board)).unwrap())
                .collect()
        };
        let rules = found.figures.as_ref().unwrap().rules.unwrap();
        let [least, greatest] = [rules.0, rules.1].map(|rule| rule.stored_tables()[0]);
        let expected = phases(Table::life());
        assert!(phases(least) == expected && phases(greatest) == expected, "{name}");
        for _ in 0..40 {
            let cells = random.usize(1..512);
            let transition = Table::from_fn(|it| it == cells).in_every_orientation();
            assert!(!least.get(cells) || phases(least ^ transition) != expected, "{name}");
            assert!(greatest.get(cells) || phases(greatest ^ transition) != expected, "{name}");
        }
    }
}
