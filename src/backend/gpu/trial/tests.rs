use crate::backend::gpu::{Gpu, GpuSetup};
use crate::rule::tree::matcher::PAIRS;
use crate::testing::{rule, size};
use crate::{Board, Cells, Edge, Engine, Result, Search, Symmetry};

/// An engine on a newly opened device, which replaces the WGSL text `right` with `wrong` in every
/// shader that it compiles.
fn with_faulty_driver(right: &'static str, wrong: &'static str) -> Engine {
    let gpu = Gpu::find(None).unwrap();
    gpu.kernels.miscompilation.set((right, wrong)).unwrap();
    let setup = GpuSetup::new(gpu);
    let small_kernels = setup.with_fixed_kernel(setup.shape.with_max_rows(2));
    Engine::on_gpu(GpuSetup { tiles_per_bank: 3, ..small_kernels })
}

fn use_a_board(engine: &Engine, rule_name: &str) -> Result<()> {
    let mut board = Board::new(engine, size(500, 300), Edge::Torus, rule(rule_name))?;
    board.fill_soup(size(300, 200).rect(), 0.4, 1)?;
    if rule_name == "LifeHistory" {
        // With a boundary cell, the board needs the rule's whole circuit.
        board.paste(&Cells::from_states([(0, 0, 6)])?, 0, 0)?;
    }
    board.step(2)?;
    board.summary().map(drop)
}

#[track_caller]
fn assert_blames_the_driver(outcome: Result<()>, fault: &str) {
    let message = outcome.expect_err(fault).to_string();
    assert!(message.contains("computes wrong cells"), "{fault}: {message}");
}

#[test]
fn a_kernel_that_is_compiled_wrongly_never_touches_a_board() {
    for (rule_name, right, wrong) in [
        ("Life", "return differing(old, given[", "return either(old, given["),
        ("Life", "live |= even | odd;", "live ^= even | odd;"),
        ("Life", "countOneBits(row.odd)", "countOneBits(row.even)"),
        ("Life", "if y % QUAD == 0u {\n        ghost", "if y % QUAD == 9u {\n        ghost"),
        ("Life", "row.odd.w << 1u", "row.odd.w << 2u"),
        ("LifeHistory", "below[2].odd.w << 1u", "below[2].odd.w"),
        ("LifeSuper", "= decode(rows[i]);", "= rows[i];"),
        ("Bosco", "LANES + i - RANGE", "LANES + min(i, 9u) - RANGE"),
        ("R9,C2,S100-170,B110-150", "total += countOneBits(word);", "total += word & 7u;"),
        ("R9,C2,S100-170,B110-150", "u32(x) % 32u;\n    add_words", "0u;\n    add_words"),
        ("R9,C2,S100-170,B110-150", "x = w + steps.w;", "x = w;"),
        ("R9,C2,S100-170,B110-150", "lives[first + 3u]", "lives[first + 2u]"),
        ("R9,C2,S50-85,B55-75,NN", "entering = old.x;", "entering = old.y;"),
        ("JvN29", "bytes_of(digits.y)", "bytes_of(digits.x)"),
        (PAIRS, "key & 0xffu", "key & 0x1fu"),
    ] {
        assert_blames_the_driver(use_a_board(&with_faulty_driver(right, wrong), rule_name), wrong);
    }
}

#[test]
fn a_search_kernel_that_is_compiled_wrongly_never_counts() {
    for (right, wrong) in
        [("role - 1u], 1u)", "role - 1u], 2u)"), ("= (*band)[word][row];", "= 0u;")]
    {
        let mut search = Search::new("k_test", Symmetry::default(), rule("Life"), 0).unwrap();
        let outcome = search.run(&with_faulty_driver(right, wrong), 100, &Default::default());
        assert_blames_the_driver(outcome, wrong);
        assert_eq!(search.soups(), 0);
    }
}
