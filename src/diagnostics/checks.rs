//! The checks of `gpulife selftest`. Each does the same work on the GPU and on the CPU, and compares
//! the results.

use anyhow::{Result, ensure};

use crate::backend::gpu::{GpuSetup, KernelShape, Profile};
use crate::platform::control::NEVER_STOP;
use crate::rule::tree::matcher::PAIRS;
use crate::{
    Batch, BatchRules, Board, Cells, Edge, Engine, Packing, Pattern, Rect, Rule, Size, Updating,
};

/// One rule of each kind that takes a different path through the circuits or the kernel.
const RULES: [(&str, &str); 7] = [
    ("birth and survival", "B3678/S34678"),
    ("Hensel", "B3/S2-i34q"),
    ("hexagonal", "B2/S34H"),
    ("von Neumann", "B13/S012V"),
    ("B0, flashing", "B036/S125"),
    ("B0, with S8", "B0123478/S34678"),
    (
        "MAP",
        "MAPBzB3qN9K1oU8wYf0c2Lx5eTgHs7mZjA4uRvD6bXyQpIkM+nWlC/tEaOhGdS1Vi8Fr3Jz9NoKw0YfPcUxT5q2LA",
    ),
];

/// A rule for each other kernel, and for each variant of `states.wgsl` by its planes and gates.
const FAMILIES: [(&str, &str); 13] = [
    ("Generations, 3 states", "/2/3"),
    ("Generations, 4 states", "345/2/4"),
    ("Generations, 21 states", "2/13/21"),
    ("Larger than Life", "R5,C0,M1,S34..58,B34..45,NM"),
    ("HROT, in a circle", "R3,C4,S7-12,20,B8-11,NC"),
    ("HROT, by running sums", "R9,C3,S100-170,B110-150"),
    ("HROT, in a wide diamond", "R9,C2,S50-85,B55-75,NN"),
    ("HROT, with many counts", "R9,C2,S20,22,24,26,28,30,32,B21,23,25,27,29,31,33,N*"),
    ("rule table", "WireWorld"),
    ("rule table, by lookups", "JvN29"),
    ("rule table, line by line", PAIRS),
    ("History", "LifeHistory"),
    ("Super", "LifeSuper"),
];

pub struct Check {
    pub name: String,
    setup: GpuSetup,
    sizes: Vec<Size>,
    edge: Edge,
    rule: Rule,
    script: &'static [ScriptLine],
    /// For a check of batches or of the search, the function that makes it. Such a check has no
    /// `sizes`.
    custom_check: Option<fn(&GpuSetup) -> Result<()>>,
}

/// One thing that a check does to both boards, before it compares them.
type ScriptLine = fn(&mut Board) -> crate::Result<()>;

/// A script for a full board. Its steps make whole passes of eight generations, shorter ones, and the
/// long passes that small boards get.
const SOUP: &[ScriptLine] = &[fill_board, |board| board.step(11), edit, |board| board.step(88)];

/// A script for a rule with more states. A History or Super rule gets another kernel at the paste.
const STATES: &[ScriptLine] = &[
    fill_board,
    |board| board.step(11),
    edit,
    |board| board.step(44),
    draw_a_line_in_each_state,
    |board| board.step(44),
];

/// A script for a nearly empty board. The tiles of the still life and the oscillators fall asleep.
/// The ship wakes new tiles, leaves old ones to be freed, and hits the blinker.
const SPARSE: &[ScriptLine] = &[
    |board| paste(board, "lwss", 0, 0),
    |board| paste(board, "blinker", -400, 1),
    |board| paste(board, "pulsar", 2000, 2000),
    |board| paste(board, "block", -3000, 700),
    |board| board.step(640),
    |board| board.try_clone().map(|copy| *board = copy),
    |board| board.step(403),
    edit,
    |board| board.step(200),
];

pub const ALL_PASSED: &str = "Every cell agrees with the CPU engine.";

pub fn verdict(outcome: &Result<()>) -> String {
    outcome.as_ref().err().map_or("ok".to_owned(), |fault| format!("FAILED: {fault:#}"))
}

#[cfg(feature = "cli")]
pub fn all(setup: &GpuSetup) -> Result<Vec<Check>> {
    let mut checks = of_boards(setup)?;
    checks.push(Check {
        custom_check: Some(compare_searches),
        ..check("soup search".to_owned(), setup.clone(), &[])
    });
    Ok(checks)
}

/// A check that runs the `SOUP` script under Life on a torus of each of `sizes`.
fn check(name: String, setup: GpuSetup, sizes: &[Size]) -> Check {
    let (sizes, rule) = (sizes.to_vec(), Rule::default());
    Check { name, setup, sizes, edge: Edge::Torus, rule, script: SOUP, custom_check: None }
}

/// Every check but that of the soup search. The window runs these, since it has no search.
pub fn of_boards(setup: &GpuSetup) -> Result<Vec<Check>> {
    // The first size has full tiles, tiles whose sides are multiples of eight, and tiles whose sides
    // are not. The second has none of the last kind, so it gets the simpler kernel.
    let (ragged, aligned) = (Size::new(731, 509)?, Size::new(720, 488)?);
    // No real GPU's default shape has more than 8 rows. A software adapter's has 32, which takes too
    // long to compile for so many checks.
    let usual = setup.shape.with_max_rows(8);
    let for_large_boards = setup.with_fixed_kernel(usual);
    let for_few_tiles = setup.with_fixed_kernel(setup.shape.with_max_rows(4));
    let by_quarters = GpuSetup {
        profile: Profile::HARDWARE,
        ..setup.with_fixed_kernel(setup.shape.by_quarters())
    };
    let tiny = [Size::new(1, 1)?, Size::new(7, 5)?, Size::new(20, 250)?];
    // This is just short of the unbounded board, on which the edit in the corner would print a notice.
    let vast = Size::new(Size::MAX_SIDE - 8, Size::MAX_SIDE - 1)?;
    let small = [ragged, Size::new(100, 23)?];

    let shaped = |shape: KernelShape| {
        check(format!("shape: {shape}"), setup.with_fixed_kernel(shape), &[ragged])
    };
    let mut shapes = KernelShape::candidates(&setup.gpu.device);
    // The choice of instructions is independent of the rest, so only one shape tries the other.
    shapes.retain(|&shape| {
        shape.instructions == usual.instructions
            || KernelShape { instructions: usual.instructions, ..shape } == usual
    });
    let mut checks: Vec<Check> = shapes.into_iter().map(shaped).collect();
    for edge in Edge::HANDLED_BY_KERNELS {
        let kinds = [
            ("large boards' kernel", &for_large_boards, &[ragged, aligned][..]),
            ("small boards, by quarters", &by_quarters, &small),
            ("tiny boards", &for_few_tiles, &tiny),
        ];
        checks.extend(kinds.map(|(kind, setup, sizes)| Check {
            edge,
            ..check(format!("edge: {edge}, {kind}"), setup.clone(), sizes)
        }));
    }
    for (kind, rule) in RULES {
        let life = check(format!("rule: {kind}"), for_large_boards.clone(), &[aligned]);
        checks.push(Check { rule: rule.parse()?, ..life });
    }
    for (kind, rule) in FAMILIES {
        let banked = GpuSetup { tiles_per_bank: 12, ..for_large_boards.clone() };
        let life = check(format!("rule: {kind}"), banked, &[Size::new(491, 269)?]);
        checks.push(Check { rule: rule.parse()?, script: STATES, ..life });
    }
    for (kind, setup) in [("whole tiles", for_few_tiles), ("by quarters", by_quarters)] {
        let split = GpuSetup { tiles_per_bank: 3, ..setup.clone() };
        checks.push(check(format!("seams between banks: {kind}"), split.clone(), &[ragged]));
        for (banks, setup) in [("one bank", setup), ("several banks", split)] {
            let soup = check(format!("sleeping: {kind}, {banks}"), setup, &[vast]);
            checks.push(Check { script: SPARSE, ..soup });
        }
    }
    let large = Size::new(12_000, 12_000)?;
    checks.push(check("thousands of tiles".to_owned(), setup.clone(), &[large]));
    checks.push(Check {
        custom_check: Some(compare_batches),
        ..check("batches of small boards".to_owned(), setup.clone(), &[])
    });
    Ok(checks)
}

impl Check {
    pub fn run(&self) -> Result<()> {
        self.custom_check.iter().try_for_each(|check| check(&self.setup))?;
        for &size in &self.sizes {
            let new = |engine| Board::new(&engine, size, self.edge, self.rule);
            let (mut on_gpu, mut on_cpu) =
                (new(Engine::on_gpu(self.setup.clone()))?, new(Engine::cpu())?);
            for action in self.script {
                action(&mut on_gpu)?;
                action(&mut on_cpu)?;
                compare(&on_gpu, &on_cpu)?;
            }
        }
        Ok(())
    }
}

fn fill_board(board: &mut Board) -> crate::Result<()> {
    board.fill_soup(board.rect(), 0.4, 1)
}

fn paste(board: &mut Board, name: &str, x: i64, y: i64) -> crate::Result<()> {
    board.paste(&Pattern::builtin(name).expect("it is built in").cells, x, y)
}

/// Toggles the bottom-right cell, and erases one rectangle and fills another across the middle of the
/// board.
fn edit(board: &mut Board) -> crate::Result<()> {
    board.toggle(board.rect().right() - 1, board.rect().bottom() - 1)?;
    board.erase(Rect { x: -150, y: -20, width: 300, height: 9 })?;
    board.fill_soup(Rect { x: -5, y: -130, width: 21, height: 260 }, 0.3, 2)
}

fn draw_a_line_in_each_state(board: &mut Board) -> crate::Result<()> {
    let line = |state: u32| (-30..30).map(move |x| (x, 3 * i64::from(state), state as u8));
    board.paste(&Cells::from_states((1..board.rule().states()).flat_map(line))?, 0, 0)
}

fn compare_batches(setup: &GpuSetup) -> Result<()> {
    let each = BatchRules::Each((0..Rule::BS_RULE_COUNT).step_by(2621).collect());
    let cases = [(each, Edge::Torus), (BatchRules::All("B0123478/S34678".parse()?), Edge::Dead)];
    for (rules, edge) in cases {
        let run = |engine: Engine| -> Result<_> {
            let mut batch = Batch::soups(&engine, 101, Size::new(45, 67)?, edge, &rules, 0.4, 1)?;
            batch.step(20, Updating::default(), &NEVER_STOP)?;
            let random = Updating::default().with_probability(0.9).with_noise(0.001);
            Ok((batch.record_counts(5, random, &NEVER_STOP)?, batch.cells(Packing::Bits)?))
        };
        ensure!(
            run(Engine::on_gpu(setup.clone()))? == run(Engine::cpu())?,
            "the cells or the counts differ"
        );
    }
    Ok(())
}

#[cfg(feature = "cli")]
fn compare_searches(setup: &GpuSetup) -> Result<()> {
    let (rule, soups) = (Rule::default(), 200);
    let search = |engine: Engine| {
        let mut search = crate::Search::new("k_selftest", crate::Symmetry::default(), rule, 0)?;
        search.run(&engine, soups, &Default::default()).map(|()| search)
    };
    let (on_gpu, on_cpu) = (search(Engine::on_gpu(setup.clone()))?, search(Engine::cpu())?);
    ensure!(on_gpu.objects() == on_cpu.objects(), "the objects differ");
    ensure!(on_gpu.findings.finished_on_gpu > soups / 2, "the kernel gave up most soups");
    Ok(())
}

fn compare(on_gpu: &Board, on_cpu: &Board) -> Result<()> {
    let place = format!("on {} at generation {}", on_gpu.size(), on_gpu.generation());
    ensure!(on_gpu.has_same_cells(on_cpu)?, "the cells differ {place}");
    let do_summaries_agree = on_gpu.summary()? == on_cpu.summary()?;
    ensure!(do_summaries_agree, "the population, bounds or hash differ {place}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{both_engines, size, soup};

    #[test]
    fn the_first_check_passes_on_this_adapter() {
        all(&crate::testing::gpu()).unwrap()[0].run().unwrap();
    }

    #[test]
    fn one_wrong_cell_fails_a_check() {
        let [on_cpu, mut on_gpu] = both_engines().map(|engine| soup(&engine, size(500, 300), 1));
        assert!(compare(&on_gpu, &on_cpu).is_ok());
        on_gpu.toggle(249, 149).unwrap();
        let message = compare(&on_gpu, &on_cpu).unwrap_err().to_string();
        assert_eq!(message, "the cells differ on 500x300 at generation 0");
    }
}
