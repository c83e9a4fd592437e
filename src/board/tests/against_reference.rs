use fearless_simd::Level;
use proptest::prelude::*;
use proptest::sample::select;

use super::scenario::{Scenario, any_rule, any_scenario};
use crate::backend::cpu::simd::SimdLevel;
use crate::backend::gpu::{GpuSetup, KernelShape};
use crate::rule::circuit::Instructions;
use crate::testing::{both_engines, gpu, gpu_engine, one_in, rule, seeded, size};
use crate::{Edge, Engine};

/// Each instruction set that this machine has.
pub fn simd_levels() -> impl Iterator<Item = Level> {
    SimdLevel::all().into_iter().map(|it| it.level)
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn the_cpu_engine_matches_under_any_rule(scenario in any_scenario(any_rule().boxed())) {
        scenario.check(&Vec::from_iter(simd_levels().map(Engine::on_cpu)));
    }

    /// Few rules, because each is a shader to compile.
    #[test]
    fn the_gpu_engine_matches_at_any_size_and_across_buffers(
        scenario in any_scenario(select(vec![rule("Life"), rule("B036/S125")]).boxed()),
        tiles_per_bank in 1..5u32,
    ) {
        scenario.check(&[gpu_engine(), Engine::on_gpu(GpuSetup { tiles_per_bank, ..gpu() })]);
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn the_gpu_engine_matches_under_any_rule_in_either_spelling(
        scenario in any_scenario(any_rule().boxed()),
    ) {
        let spelled_for = |instructions| {
            Engine::on_gpu(gpu().with_fixed_kernel(KernelShape { rows: 2, shuffles: false, instructions, quarters: false }))
        };
        scenario.check(&Instructions::ALL.map(spelled_for));
    }
}

#[test]
fn every_tiny_board_matches() {
    for edge in Edge::HANDLED_BY_KERNELS {
        for (width, height) in (1..=9).flat_map(|width| [1, 2, 3, 8].map(|height| (width, height)))
        {
            Scenario::of_soup(size(width, height), edge, rule("Life")).check(&both_engines());
        }
    }
}

#[test]
fn every_kernel_shape_matches() {
    let setup = gpu();
    let shaped = |shape| Engine::on_gpu(setup.with_fixed_kernel(shape));
    // How circuits are spelled has no bearing on the rest, and has a test of its own.
    let shapes = KernelShape::candidates(&setup.gpu.device).into_iter();
    let shapes = shapes.filter(|shape| shape.instructions == setup.shape.instructions);
    let engines: Vec<Engine> = shapes.step_by(one_in(3)).map(shaped).collect();
    for edge in Edge::HANDLED_BY_KERNELS {
        Scenario::of_soup(size(483, 271), edge, rule("Life")).check(&engines);
    }
    // With sides that are multiples of eight, the kernel loads and stores in another way.
    Scenario::of_soup(size(496, 264), Edge::Torus, rule("Life")).check(&engines);
    // The halo beside a tile is stored four rows to a word, which these heights cut at every row.
    for height in (1..=8).chain(249..=252) {
        Scenario::of_soup(size(20, height), Edge::Torus, rule("Life")).check(&engines);
    }
}

#[test]
fn the_reference_engine_is_the_reference() {
    Scenario::of_soup(size(250, 9), Edge::Mirror, rule("B03/S23")).check(&[Engine::reference()]);
}
