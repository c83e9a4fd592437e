mod devices;

use std::collections::BTreeMap;

use super::runner::SoupFate;
use super::*;
use crate::pattern::soup_start::SoupStart;
use crate::pattern::{Orientation, soup};
use crate::platform::control::{Control, NEVER_STOP};
use crate::testing::{gpu, gpu_engine, rule};
use crate::{Board, Census, Identity, Overrides};

fn new(root: &str, symmetry: &str, rule_name: &str, first: u64) -> Search {
    Search::new(root, symmetry.parse().unwrap(), rule(rule_name), first).unwrap()
}

fn after(mut search: Search, engine: &Engine, soups: u64) -> Search {
    search.run(engine, soups, &NEVER_STOP).unwrap();
    search
}

/// All that the search has found, as the JSON of its checkpoint.
fn written(search: &mut Search) -> String {
    serde_json::to_string(&search.checkpoint()).unwrap()
}

fn counts(search: &Search) -> BTreeMap<String, u64> {
    search.objects().into_iter().map(|entry| (entry.apgcode, entry.count)).collect()
}

fn board_of(soups: &SoupSource, number: u64) -> Board {
    let pattern =
        soup::from_name(&soups.pattern_name(number)[soup::SOUP_NAME_PREFIX.len()..]).unwrap();
    let overrides = Overrides { rule: Some(soups.rule), ..Overrides::default() };
    Board::with_pattern(&Engine::cpu(), pattern, overrides).unwrap()
}

/// The counts of a census of each soup that the search has run, added up.
fn census_counts(search: &Search, limit: u64) -> BTreeMap<String, u64> {
    let mut counts = BTreeMap::new();
    for number in search.first..search.first + search.soups() {
        for entry in board_of(&search.soups, number).census(limit, &NEVER_STOP).unwrap().objects {
            *counts.entry(entry.apgcode).or_default() += entry.count;
        }
    }
    counts
}

#[test]
fn a_soup_is_catagolues() {
    let SoupStart::Small(rows) = Symmetry::default().soup("k_gpulife0") else {
        panic!("it is 16 by 16")
    };
    let text =
        |row: u32| String::from_iter((8..24).map(|x| if row >> x & 1 == 1 { 'o' } else { 'b' }));
    assert_eq!([text(rows[8]), text(rows[9])], ["oobobbbobbooobbb", "obbbbooobobboooo"]);
    let search = after(new("k_gpulife", "C1", "Life", 0), &Engine::cpu(), 1);
    assert_eq!(counts(&search), [("xp2_7".into(), 1), ("xs6_696".into(), 4)].into());
}

#[test]
fn each_symmetry_has_as_many_ways_to_lie_as_its_name_says() {
    for symmetry in Symmetry::all() {
        let cells =
            soup::from_name(&format!("{symmetry}:k_test7")).unwrap().cells.at_origin().unwrap();
        let is_alike =
            |&way: &Orientation| cells.oriented(way).unwrap().at_origin().unwrap() == cells;
        let ways = Orientation::all().into_iter().filter(is_alike).count();
        assert_eq!(ways.to_string(), symmetry.to_string()[1..2], "{symmetry}");
    }
}

#[test]
fn a_thousand_soups_give_the_known_table_on_both_engines() {
    let [mut on_cpu, mut on_gpu] =
        [Engine::cpu(), gpu_engine()].map(|it| after(new("k_gpulife", "C1", "Life", 0), &it, 1000));
    // These are apgluxe's counts, except for four boats beside blinkers, which apgluxe counts as
    // gliders.
    let expected = [
        6698, 6321, 3579, 1804, 990, 951, 653, 199, 197, 72, 41, 38, 15, 15, 8, 5, 5, 3, 2, 2, 2,
        2, 1, 1, 1, 1, 1, 1, 1, 1,
    ];
    assert_eq!(Vec::from_iter(on_cpu.objects().iter().map(|entry| entry.count)), expected);
    assert!(on_gpu.findings.finished_on_gpu > 950);
    assert_eq!(written(&mut on_gpu), written(&mut on_cpu));
}

#[test]
#[ignore = "long: scripts/test --full runs it"]
fn the_kernel_agrees_with_the_host_under_other_rules_and_symmetries() {
    let mut as_for_nvidia = gpu();
    as_for_nvidia.shape.instructions = crate::rule::circuit::Instructions::ThreeInput;
    for (symmetry, rule_name, engine) in [
        ("D2_+1", "Life", Engine::on_gpu(as_for_nvidia)),
        ("C1", "B2n3/S23-q", gpu_engine()),
        ("C2_4", "B01245/S0125", gpu_engine()),
    ] {
        let [mut on_cpu, mut on_gpu] =
            [Engine::cpu(), engine].map(|it| after(new("k_test", symmetry, rule_name, 0), &it, 48));
        assert!(on_gpu.findings.finished_on_gpu > 0, "{rule_name}");
        assert_eq!(written(&mut on_gpu), written(&mut on_cpu), "{rule_name}");
    }
}

#[test]
fn a_search_counts_what_a_census_of_each_soup_does() {
    for (symmetry, rule_name) in
        [("C1", "Life"), ("D8_1", "Life"), ("C4_4", "tlife"), ("C1", "B36/S125")]
    {
        let search = after(new("k_test", symmetry, rule_name, 100), &Engine::cpu(), 40);
        assert_eq!(search.soups(), 40);
        let expected = census_counts(&search, Census::DEFAULT_LIMIT);
        assert_eq!(counts(&search), expected, "{symmetry} in {rule_name}");
    }
}

#[test]
fn a_soup_leaves_the_same_objects_whether_it_starts_in_the_arena_or_on_chunks() {
    // Among these, soup 21 outgrows the arena, and soup 19,256 leaves a pentadecathlon.
    let cases = [("C1", 0..40), ("C1", 19_256..19_257), ("D8_1", 0..10), ("2x128", 0..3)];
    for (symmetry, numbers) in cases {
        let soups = new("k_gpulife", symmetry, "Life", 0).soups;
        let [mut usual, mut on_chunks] = [0; 2].map(|_| soups.runner_factory(Default::default())());
        assert!(on_chunks.arena.take().is_some());
        for soup in numbers.map(|number| soups.get(number)) {
            assert!(
                usual.run(&soup) != SoupFate::NeverSettles
                    && on_chunks.run(&soup) != SoupFate::NeverSettles
            );
            assert_eq!(usual.outcome(), on_chunks.outcome());
        }
    }
}

#[test]
fn ships_that_crash_after_the_rest_has_settled_are_not_counted() {
    // In each of these, a glider is still on its way to something when the population first steadies.
    for number in [11_469, 56_048, 84_014, 99_580] {
        let search = after(new("k_gpulife", "C1", "Life", number), &Engine::cpu(), 1);
        assert_eq!(search.soups(), 1);
        assert_eq!(counts(&search), census_counts(&search, Census::DEFAULT_LIMIT));
    }
}

#[test]
fn the_longest_lived_soups_have_identifys_lifespans() {
    let mut search = after(new("k_test", "C1", "Life", 0), &Engine::cpu(), 24);
    let onset = |number| {
        board_of(&search.soups, number)
            .identify(Identity::DEFAULT_LIMIT, &NEVER_STOP)
            .unwrap()
            .onset
            .unwrap()
    };
    let mut expected =
        Vec::from_iter((0..24).map(|soup| Lifespan { soup, generations: onset(soup) }));
    expected.sort_by_key(|it| Reverse(it.generations));
    assert_eq!(search.longest_lived(), &expected[..MAX_LONGEST_LIVED_SOUPS]);
}

#[test]
fn switch_engines_get_catagolues_codes() {
    for (root, number, name) in
        [("k_gpulife", 94_401, "glider-producing"), ("k_third", 44_537, "block-laying")]
    {
        let search = after(new(root, "C1", "Life", number), &Engine::cpu(), 1);
        let [(soup, code)] = Vec::from_iter(search.growing())[..] else {
            panic!("{name} is missing")
        };
        assert_eq!(
            (soup, names::common_name(code, Rule::default())),
            (number, Some(&*format!("{name} switch engine")))
        );
    }
}

#[test]
fn a_result_is_the_same_in_parts_and_through_a_checkpoint() {
    let engine = Engine::cpu();
    let mut whole = after(new("a \"quoted\" root", "C2_2", "Life", 7), &engine, 600);
    let file = written(&mut after(new("a \"quoted\" root", "C2_2", "Life", 7), &engine, 233));
    let sharded = Engine::sharded(&[Engine::cpu(), Engine::cpu(), Engine::cpu()]).unwrap();
    let stored = serde_json::from_str(&file).unwrap();
    let mut resumed = after(Search::from_checkpoint(stored).unwrap(), &sharded, 367);
    assert_eq!(written(&mut resumed), written(&mut whole));
}

#[test]
fn rules_that_cannot_be_searched_are_refused() {
    let mut explosive = new("k_test", "C1", "Seeds", 0);
    assert!(
        explosive.soups.runner_factory(Default::default())().run(&explosive.soups.get(0))
            == SoupFate::NeverSettles
    );
    assert!(
        explosive
            .run(&Engine::cpu(), 1 << 40, &NEVER_STOP)
            .unwrap_err()
            .to_string()
            .contains("explosive")
    );
    for name in ["/2/3", "B2/S34H"] {
        assert!(Search::new("k", Symmetry::default(), rule(name), 0).is_err());
    }
}

#[test]
fn a_stop_aborts_a_slow_soup_and_counts_none_of_its_round() {
    let (abort_flag, stop) =
        (super::AbortFlag::default(), std::sync::atomic::AtomicBool::new(true));
    let search = Search::new("a", Symmetry::default(), rule("Life"), 0).unwrap();
    let mut runner = search.soups.runner_factory(abort_flag.clone())();
    let watched = abort_flag.run_abortable(Control::from(&stop), || {
        crate::testing::wait_until(|| runner.run(&search.soups.get(0)) == SoupFate::NeverSettles);
    });
    assert!(watched.is_err());
    assert_eq!(runner.soup_cells.generation, 0);
    assert!(abort_flag.run_abortable(Control::from(&stop), || ()).is_ok(), "quick work is kept");
}

#[test]
fn a_replicator_is_recognised_early() {
    let search = Search::new("k_gpulife", Symmetry::default(), rule("HighLife"), 0).unwrap();
    let mut runner = search.soups.runner_factory(Default::default())();
    assert!(runner.run(&search.soups.get(134)) == SoupFate::NeverSettles);
    assert!(runner.objects.iter().any(|&code| runner.catalogue.apgcode(code) == "zz_REPLICATOR"));
    assert!(runner.soup_cells.generation < 10_000);
}

#[test]
fn a_trial_gives_up_early_on_a_soup_that_explodes_slowly_but_not_on_one_of_life() {
    for (name, explodes) in [("DryLife", true), ("Life", false)] {
        let search = new("a", "C1", name, 0);
        let mut runner = search.soups.runner_factory(Default::default())();
        runner.is_explosion_test = true;
        assert_eq!(runner.run(&search.soups.get(0)) == SoupFate::NeverSettles, explodes);
        assert!(runner.soup_cells.population() < 20_000);
    }
}

#[test]
fn long_and_inflated_soups_are_catagolues() {
    let cells = |name: &str| {
        soup::from_name(&format!("{name}:k_gpulife0")).unwrap().cells.at_origin().unwrap()
    };
    let (square, line) = (cells("C1"), cells("1x256"));
    assert!(square.iter().map(|(x, y)| (16 * y + x, 0)).eq(line.iter()));
    assert!(line.iter().map(|(x, _)| (x % 64, x / 64)).eq(cells("4x64").iter()));
    let inflated = cells("iiC1");
    assert_eq!(inflated.population(), 16 * square.population());
    assert_eq!(
        crate::Cells::from_points(inflated.iter().map(|(x, y)| (x / 4, y / 4))).unwrap(),
        square
    );
    assert!("iiiC1".parse::<Symmetry>().is_err());
}

#[test]
fn large_soups_give_the_census_of_each_on_both_engines() {
    // Between them, these shapes start in every size of arena, and the last is too large for any.
    for symmetry in ["8x32", "iD2_+2", "2x128", "1x256", "i1x256"] {
        let [mut on_cpu, mut on_gpu] = [Engine::cpu(), gpu_engine()]
            .map(|it| after(new("k_test", symmetry, "Life", 0), &it, 6));
        assert_eq!(written(&mut on_gpu), written(&mut on_cpu), "{symmetry}");
        assert_eq!(
            (on_cpu.soups(), counts(&on_cpu)),
            (6, census_counts(&on_cpu, 100_000)),
            "{symmetry}"
        );
    }
}

#[test]
fn a_soups_later_populations_count_its_sleeping_chunks_and_detached_ships() {
    let soups = new("populations", "C1", "Life", 0).soups;
    let (mut runner, mut detached) = (soups.runner_factory(AbortFlag::default())(), 0);
    for number in 0..8 {
        let expected = board_of(&soups, number).record_populations(1500, 1, &NEVER_STOP).unwrap();
        runner.soup_cells.start(&soups.get(number));
        let populations = runner.soup_cells.later_populations(&mut runner.catalogue).take(1500);
        assert_eq!(Vec::from_iter(populations.map(u128::from)), expected[1..]);
        detached += runner.soup_cells.ships.len();
    }
    assert!(detached > 0);
}
