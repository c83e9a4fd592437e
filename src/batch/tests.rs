use std::sync::atomic::AtomicBool;

use super::{Batch, BatchRules, Packing, Updating};
use crate::backend::cpu::simd::SimdLevel;
use crate::platform::control::NEVER_STOP;
use crate::rule::Family;
use crate::testing::{both_engines, gpu_engine, rule, size};
use crate::{Board, Edge, Engine, Error, Rule, Size};

/// Steps `cells` by one generation, by looking each cell up in the rule's table.
fn stepped(cells: &[u8], size: Size, edge: Edge, rule: Rule) -> Vec<u8> {
    let (Family::LifeLike(table), width, height) =
        (rule.0, size.width() as i32, size.height() as i32)
    else {
        panic!("{rule} has no table")
    };
    let cell = |x: i32, y: i32| match (x.rem_euclid(width), y.rem_euclid(height)) {
        wrapped if wrapped != (x, y) && edge == Edge::Dead => 0,
        (x, y) => usize::from(cells[(y * width + x) as usize]),
    };
    let around = |x: i32, y: i32| {
        (0..9).fold(0, |bits, at| bits << 1 | cell(x + at % 3 - 1, y + at / 3 - 1))
    };
    (0..width * height).map(|at| u8::from(table.get(around(at % width, at / width)))).collect()
}

fn check_against_the_tables(engines: &[Engine]) {
    let mut random = fastrand::Rng::with_seed(1);
    let for_all = ["Life", "B0135/S24", "B37/S238", "B3/S2-i34q", "B02a8/S012ae4", "B2/S34H"]
        .map(|it| Some(rule(it)));
    let sizes = [(1, 1), (2, 3), (16, 5), (17, 33), (8, 8), (31, 70), (64, 2)];
    for (case, one_rule) in for_all.into_iter().chain([None; 8]).enumerate() {
        let ((width, height), count) = (sizes[(case + 3) % sizes.len()], random.usize(1..70));
        let (size, edge, area) =
            (size(width, height), [Edge::Torus, Edge::Dead][case % 2], (width * height) as usize);
        let numbers = Vec::from_iter((0..count).map(|_| random.u32(..Rule::BS_RULE_COUNT)));
        let start = Vec::from_iter((0..count * area).map(|_| random.u8(..2)));
        let frames_of = |(cells, &number): (&[u8], &u32)| {
            let rule = one_rule.or(Rule::from_number(number)).unwrap();
            std::iter::successors(Some(cells.to_vec()), move |cells| {
                Some(stepped(cells, size, edge, rule))
            })
            .take(6)
        };
        let expected = Vec::from_iter(start.chunks(area).zip(&numbers).flat_map(frames_of));
        let rules = one_rule.map_or(BatchRules::Each(numbers.clone()), BatchRules::All);
        for engine in engines {
            let new = || Batch::from_states(engine, size, edge, &rules, &start).unwrap();
            assert!(
                new().record(5, 1, Packing::Bytes, Updating::default(), &NEVER_STOP).unwrap()
                    == expected.concat(),
                "case {case} on {engine:?}"
            );
            let counts = new().record_counts(5, Updating::default(), &NEVER_STOP).unwrap();
            let population = |cells: &Vec<u8>| cells.iter().map(|&it| u32::from(it)).sum::<u32>();
            let changes = |pair: &[Vec<u8>]| {
                pair[0].iter().zip(&pair[1]).filter(|(a, b)| a != b).count() as u32
            };
            assert_eq!(counts.populations, Vec::from_iter(expected.iter().map(population)));
            assert_eq!(
                counts.changes,
                Vec::from_iter(expected.chunks(6).flat_map(|it| it.windows(2).map(changes)))
            );
        }
    }
}

#[test]
fn every_rule_size_and_edge_gives_the_true_cells_on_the_cpu() {
    check_against_the_tables(&Vec::from_iter(
        SimdLevel::all().into_iter().map(|it| Engine::on_cpu(it.level)),
    ));
}

#[test]
fn every_rule_size_and_edge_gives_the_true_cells_on_the_gpu() {
    check_against_the_tables(&[gpu_engine()]);
}

#[test]
fn long_steps_in_a_gpus_registers_give_the_cpus_cells() {
    let each = |count: u32| {
        BatchRules::Each((0..count).map(|it| it * 6151 % Rule::BS_RULE_COUNT).collect())
    };
    let all = |name| BatchRules::All(rule(name));
    // The sizes call for blocks of every size, with and without short ones, and then for none.
    for (width, height, edge, count, rules) in [
        (1, 1, Edge::Torus, 70, each(70)),
        (5, 9, Edge::Dead, 400, each(400)),
        (13, 2, Edge::Torus, 33, all("B02a8/S012ae4")),
        (64, 64, Edge::Torus, 40, each(40)),
        (62, 101, Edge::Dead, 40, all("Life")),
        (128, 121, Edge::Torus, 3, all("Life")),
        (29, 32, Edge::Torus, 4600, all("Life")),
        (300, 290, Edge::Dead, 2, each(2)),
    ] {
        let [on_cpu, on_gpu] = both_engines().map(|engine| {
            let mut batch =
                Batch::soups(&engine, count, size(width, height), edge, &rules, 0.4, 1).unwrap();
            // A round of more generations than one dispatch runs must leave the cells in the right buffer.
            for generations in [2, 67, 131] {
                batch.next_round_length = 200;
                batch.step(generations, Updating::default(), &NEVER_STOP).unwrap();
            }
            batch.cells(Packing::Bits).unwrap()
        });
        assert!(on_cpu == on_gpu, "{width}x{height}");
    }
}

#[test]
fn a_soup_and_its_bits_are_those_of_a_board() {
    let size = size(21, 10);
    let mut batch = Batch::soups(
        &Engine::cpu(),
        40,
        size,
        Edge::Torus,
        &BatchRules::All(Rule::default()),
        0.3,
        5,
    )
    .unwrap();
    let frames = batch.record(7, 4, Packing::Bits, Updating::default(), &NEVER_STOP).unwrap();
    let (mut board, mut expected) =
        (Board::new(&Engine::cpu(), size, Edge::Torus, Rule::default()).unwrap(), [0; 30]);
    board
        .fill_soup(size.rect(), 0.3, Batch::soup_seed(5, 39))
        .and_then(|()| board.step(4))
        .unwrap();
    board.read_bitmap(size.rect(), &mut expected).unwrap();
    assert_eq!((frames.len(), &frames[79 * 30..], batch.generation()), (80 * 30, &expected[..], 7));
}

#[test]
fn random_updates_are_the_same_on_every_engine_in_any_parts_and_steps() {
    let (rules, updating) = (
        BatchRules::Each((6000..6300).collect()),
        Updating::default().with_probability(0.7).with_noise(0.01).with_seed(9),
    );
    // The last engine has memory for only three of the ten groups, and keeps the others on the
    // host.
    let [cpu, gpu] = both_engines();
    let runs = [
        (cpu.clone(), &[41][..]),
        (cpu, &[1, 23, 17]),
        (gpu.clone(), &[20, 21]),
        (gpu.with_memory_limit(5 * 4 * 19 * 33), &[3, 38]),
    ];
    let results = runs.map(|(engine, steps)| {
        let mut batch =
            Batch::soups(&engine, 300, size(19, 33), Edge::Torus, &rules, 0.5, 0).unwrap();
        steps.iter().for_each(|&step| batch.step(step, updating, &NEVER_STOP).unwrap());
        (
            batch.record_counts(2, updating, &NEVER_STOP).unwrap(),
            batch.cells(Packing::Bytes).unwrap(),
        )
    });
    assert!(results.iter().all(|it| *it == results[0]));
}

#[test]
fn each_cell_changes_with_the_chance_that_was_asked_for() {
    let share_alive = |rule_name, updating| {
        let mut batch = Batch::soups(
            &Engine::cpu(),
            256,
            size(64, 64),
            Edge::Torus,
            &BatchRules::All(rule(rule_name)),
            0.0,
            0,
        )
        .unwrap();
        batch.step(1, updating, &NEVER_STOP).unwrap();
        f64::from(batch.populations().unwrap().iter().sum::<u32>()) / f64::from(1 << 20)
    };
    for chance in [0.0, 1e-4, 0.25, 0.91, 1.0f64] {
        let within = 4.0 * (chance * (1.0 - chance)).sqrt() / 1024.0;
        assert!(
            (share_alive("B/S", Updating::default().with_noise(chance)) - chance).abs() <= within
        );
        assert!(
            (share_alive("B0/S", Updating::default().with_probability(chance)) - chance).abs()
                <= within
        );
    }
}

#[test]
fn what_cannot_be_done_is_refused_before_it_starts() {
    let life = BatchRules::All(Rule::default());
    let soups = |count, edge, rules: &BatchRules| {
        Batch::soups(&Engine::cpu(), count, size(8, 8), edge, rules, 0.5, 0)
    };
    let mut batch = soups(1000, Edge::Torus, &life).unwrap();
    assert!(matches!(
        batch.record(u64::MAX, 1, Packing::Bytes, Updating::default(), &NEVER_STOP),
        Err(Error::OutOfMemory { .. })
    ));
    assert!(matches!(
        batch.record_counts(1 << 40, Updating::default(), &NEVER_STOP),
        Err(Error::OutOfMemory { .. })
    ));
    assert!(matches!(
        batch.step(9, Updating::default(), &AtomicBool::new(true)),
        Err(Error::Cancelled)
    ));
    assert!(batch.step(9, Updating::default().with_noise(f64::NAN), &NEVER_STOP).is_err());
    assert_eq!(batch.generation(), 0);
    assert!(matches!(soups(1 << 50, Edge::Torus, &life), Err(Error::OutOfMemory { .. })));
    for rules in [
        BatchRules::All(rule("WireWorld")),
        BatchRules::Each(vec![1, 2]),
        BatchRules::Each(vec![1 << 18]),
    ] {
        assert!(soups(1, Edge::Torus, &rules).is_err());
    }
    assert!(soups(0, Edge::Torus, &life).is_err() && soups(1, Edge::Mirror, &life).is_err());
}

#[test]
fn a_board_with_chances_of_its_own_runs_as_if_all_had_them() {
    let (size, life) = (Size::new(9, 5).unwrap(), BatchRules::All(Rule::default()));
    let kinds = [[0.5, 1.0, 0.0], [0.2, 0.5, 0.01], [1.0, 0.0, 0.3], [0.7, 0.9, 1.0]];
    let each = [0, 1, 2].map(|at| Vec::from_iter((0..70).map(|board| kinds[board % 5 % 4][at])));
    let after = |engine: &Engine, [density, update, noise]: [super::Chances; 3]| {
        let mut batch = Batch::soups(engine, 70, size, Edge::Torus, &life, density, 3).unwrap();
        let updating = Updating::default().with_probability(update).with_noise(noise).with_seed(5);
        batch.step(4, updating, &NEVER_STOP).map(|()| batch).unwrap()
    };
    for engine in crate::testing::both_engines() {
        let mut mixed = after(&engine, each.each_ref().map(|it| it[..].into()));
        for (kind, chances) in kinds.into_iter().enumerate() {
            let distances =
                mixed.distances(&mut after(&Engine::cpu(), chances.map(Into::into))).unwrap();
            assert!(
                (0..70).all(|board| (distances[board] == 0) == (board % 5 % 4 == kind)),
                "{distances:?}"
            );
        }
        assert!(mixed.step(1, Updating::default().with_noise(&each[2][1..]), &NEVER_STOP).is_err());
    }
}
