use std::collections::BTreeSet;

use itertools::iproduct;

use super::aiming::Target;
use super::glider::Glider;
use super::*;
use crate::backend::cpu::chunk::ChunkStepper;
use crate::backend::cpu::chunk::grid::ChunkGrid;
use crate::objects::Separation;
use crate::platform::control::NEVER_STOP;
use crate::testing::{gpu_engine, rule};
use crate::{Board, Cells, Census, Outcome, Overrides, Pattern, Rule, census_each};

fn cells_of(name: &str) -> Cells {
    Pattern::builtin(name).unwrap().cells().clone()
}

fn settings(gliders: u32, targets: &[&str]) -> CollisionSettings {
    let mut settings = CollisionSettings::new(gliders, Rule::default());
    targets.iter().for_each(|name| settings.add_target(&cells_of(name)).unwrap());
    settings
}

fn after(settings: CollisionSettings, engine: &Engine, count: u64) -> Collider {
    let mut collider = Collider::new(settings, &NEVER_STOP).unwrap();
    collider.run(engine, count, &NEVER_STOP).unwrap();
    collider
}

fn json(collider: &Collider) -> String {
    serde_json::to_string(&collider.results()).unwrap()
}

fn touch(one: impl IntoIterator<Item = Point>, other: &[Point]) -> bool {
    iproduct!(one, other).any(|(a, b)| (a.0 - b.0).abs().max((a.1 - b.1).abs()) <= 2)
}

/// The outcome that a board's own census gives, which shares little code with a search.
fn census_of(pattern: Pattern) -> Outcome {
    let mut board = Board::with_pattern(&Engine::cpu(), pattern, Overrides::default()).unwrap();
    let objects = board.census(Census::DEFAULT_LIMIT, &NEVER_STOP).unwrap().objects;
    Outcome::of_apgcodes(objects.iter().flat_map(|it| vec![&*it.apgcode; it.count as usize]))
}

#[test]
fn two_gliders_collide_in_the_71_known_ways_and_one_hits_a_block_in_6() {
    let all = |gliders, targets| {
        after(
            CollisionSettings { all: true, ..settings(gliders, targets) },
            &Engine::cpu(),
            u64::MAX,
        )
    };
    let pairs = all(2, &[]);
    let count =
        |words| pairs.outcomes().iter().find(|it| it.objects.to_string() == words).unwrap().count;
    assert_eq!(pairs.collisions(), 71);
    assert_eq!(["nothing", "block", "glider", "eater 1"].map(count), [28, 6, 2, 1]);
    for outcome in pairs.outcomes() {
        assert_eq!(census_of(outcome.rle.parse().unwrap()), outcome.objects);
    }
    assert_eq!(all(1, &["block"]).collisions(), 6);
}

#[test]
fn whether_two_gliders_have_touched_is_what_winding_them_back_shows() {
    let (mut random, mut touched) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..1000 {
        let [one, other] = [0; 2].map(|_| Glider {
            direction: random.usize(..4),
            lane: random.i64(-8..8),
            progress: random.i64(-20..40),
        });
        let expected =
            (-100..=0).any(|time| touch(one.advanced(time).cells(), &other.advanced(time).cells()));
        assert_eq!(one.has_touched(other), expected, "{one:?} and {other:?}");
        touched += u32::from(expected);
    }
    assert!((200..800).contains(&touched));
}

#[test]
fn a_targets_hits_are_all_the_gliders_that_first_touch_it_in_time() {
    let mut grid =
        ChunkGrid::new(ChunkStepper::new(fearless_simd::Level::new(), Rule::default(), 0));
    let target = Target::new(&[(0, 0), (1, 0), (2, 0)], Rule::default(), Control::NONE).unwrap();
    let phases = [[(-1, 0), (0, 0), (1, 0)], [(0, -1), (0, 0), (0, 1)]];
    let near = iproduct!(0..4, -9..10, -36..16).map(|(direction, lane, progress)| Glider {
        direction,
        lane,
        progress,
    });
    let expected = near.filter(|glider| {
        let first = (-30..=5)
            .find(|&time| touch(glider.advanced(time).cells(), &phases[time as usize % 2]));
        first.is_some_and(|time| time > 0)
    });
    let runs = target.hits(5, false, &mut grid, Control::NONE).unwrap();
    let hits = runs.iter().flat_map(|run| (0..run.length).map(|it| run.first.advanced(it.into())));
    assert_eq!(Vec::from_iter(hits), Vec::from_iter(expected));
}

#[test]
fn every_glider_can_have_come_from_far_away_without_touching_anything() {
    for (gliders, targets) in [(3, &[][..]), (12, &[]), (3, &["beehive", "lwss", "pentadecathlon"])]
    {
        let source = CollisionSource::new(settings(gliders, targets), Control::NONE).unwrap();
        for number in 0..12 {
            let cells = Cells::from_points(source.cells_before_contact(number)).unwrap();
            let objects =
                Separation::of(&cells, Rule::default(), 0, 15, Control::NONE).unwrap().objects;
            assert_eq!(objects.len() as u32, gliders + u32::from(!targets.is_empty()));
            for time in -150..=0 {
                let mut earlier = Vec::new();
                for object in &objects {
                    assert!(!touch(object.cells_at(time), &earlier), "{cells:?} at {time}");
                    earlier.extend(object.cells_at(time));
                }
            }
        }
    }
}

#[test]
fn both_engines_make_the_same_collisions_and_find_the_same_ones() {
    // The last gliders have so little room that they take many draws, and several attempts.
    for (gliders, targets, within) in [(3, &[][..], 96), (4, &["block", "toad"], 96), (6, &[], 12)]
    {
        let mut settings =
            CollisionSettings { seed: 7 << 40, within, ..settings(gliders, targets) };
        settings.find(&cells_of("blinker")).unwrap();
        let [on_cpu, on_gpu] =
            [Engine::cpu(), gpu_engine()].map(|it| after(settings.clone(), &it, 100));
        assert!(on_gpu.search.findings.finished_on_gpu > 90);
        assert_eq!(json(&on_gpu), json(&on_cpu));
    }
}

#[test]
fn finds_are_distinct_with_the_cleanest_and_then_the_smallest_first() {
    let mut settings = CollisionSettings { within: 20, ..settings(1, &["beehive"]) };
    settings.find(&cells_of("block")).unwrap();
    let found = after(settings, &Engine::cpu(), 300).found();
    let (mut ranks, mut shapes) = (Vec::new(), BTreeSet::new());
    for FoundCollision { rle, objects, generations, .. } in found {
        let pattern: Pattern = rle.parse().unwrap();
        assert!(shapes.insert(shape_hash(&Vec::from_iter(pattern.cells().iter()))));
        ranks.push((
            objects.objects().map(|it| it.1).sum::<u64>(),
            pattern.cells().bounds().unwrap().area(),
        ));
        let board =
            Board::with_pattern(&Engine::cpu(), pattern.clone(), Overrides::default()).unwrap();
        assert_eq!(board.identify(10_000, &NEVER_STOP).unwrap().onset, generations);
        assert!(objects.count("xs4_33") > 0 && census_of(pattern) == objects);
    }
    // A glider hits a beehive in fewer than 20 ways, however often each is drawn.
    assert!((2..20).contains(&ranks.len()) && ranks.is_sorted(), "{ranks:?}");
}

#[test]
fn census_each_gives_each_patterns_census_in_order_on_both_engines() {
    let source = CollisionSource::new(settings(2, &["loaf"]), Control::NONE).unwrap();
    let mut patterns =
        Vec::from_iter((0..16).map(|it| Cells::from_points(source.cells(it)).unwrap()));
    patterns.extend([Cells::default(), cells_of("pentadecathlon"), cells_of("pulsar")]);
    let census =
        |cells: &Cells| census_of(Pattern::from_cells(cells.clone(), Rule::default()).unwrap());
    let expected = Vec::from_iter(patterns.iter().map(census));
    for engine in [Engine::cpu(), gpu_engine()] {
        let each = patterns.iter().cloned().map(Ok);
        assert_eq!(census_each(&engine, Rule::default(), each, &NEVER_STOP).unwrap(), expected);
    }
}

#[test]
fn collisions_that_cannot_be_made_are_refused() {
    let all = |settings| CollisionSettings { all: true, ..settings };
    for (settings, words) in [
        (settings(1, &[]), "from 2 to 12"),
        (settings(13, &["block"]), "from 2 to 12"),
        (all(settings(3, &[])), "cannot all be listed"),
        (all(settings(1, &["block", "r-pentomino"])), "target 1 does not repeat"),
        (CollisionSettings { within: 1, ..settings(12, &["block"]) }, "no room"),
        (CollisionSettings::new(2, rule("B36/S125")), "does not fly"),
    ] {
        let error = Collider::new(settings, &NEVER_STOP).err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
}
