//! Runs every kernel with its bounds checks on, under Vulkan's validation layers.

use parking_lot::Mutex;

use super::shader::Shader;
use super::soups::Arena;
use super::{Gpu, GpuSetup, Profile, adapter};
use crate::board::tests::scenario::Scenario;
use crate::rule::tree::matcher::PAIRS;
use crate::testing::{rule, size};
use crate::{Batch, BatchRules, Edge, Engine, Search, Symmetry, Updating};

/// A logger that collects the validation layers' messages, which wgpu passes on to the log.
struct LayerMessages(Mutex<Vec<(log::Level, String)>>);

static MESSAGES: LayerMessages = LayerMessages(Mutex::new(Vec::new()));

impl log::Log for LayerMessages {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target() == "wgpu_hal::vulkan::instance"
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            self.0.lock().push((record.level(), record.args().to_string()));
        }
    }

    fn flush(&self) {}
}

fn validated_gpu() -> GpuSetup {
    log::set_logger(&MESSAGES).unwrap();
    log::set_max_level(log::LevelFilter::Debug);
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::VULKAN,
        flags: wgpu::InstanceFlags::debugging(),
        ..adapter::instance_descriptor()
    });
    let found = adapter::matching(&adapter::all(&instance), None).unwrap().remove(0);
    let gpu = Gpu::open(&found).unwrap();
    gpu.kernels.keeps_checks.store(true, std::sync::atomic::Ordering::Relaxed);
    GpuSetup::new(gpu)
}

#[test]
fn every_kernel_gives_the_right_cells_with_bounds_checks_on_and_breaks_no_rule_of_vulkan() {
    let setup = validated_gpu();
    let banked =
        GpuSetup { tiles_per_bank: 2, ..setup.with_fixed_kernel(setup.shape.with_max_rows(4)) };
    let by_quarters = GpuSetup {
        profile: Profile::HARDWARE,
        ..setup.with_fixed_kernel(setup.shape.by_quarters())
    };
    for (setup, name, edge) in [
        (&banked, "Life", Edge::Mirror),
        (&by_quarters, "Life", Edge::Dead),
        (&banked, "LifeHistory", Edge::Dead),
        (&banked, "R3,C3,S9-20,B12-17", Edge::Torus),
        (&banked, "R9,C3,S100-170,B110-150", Edge::Torus),
        (&banked, "JvN29", Edge::Torus),
        (&banked, PAIRS, Edge::Torus),
    ] {
        Scenario::of_soup(size(305, 43), edge, rule(name)).check(&[Engine::on_gpu(setup.clone())]);
    }
    let [on_gpu, on_cpu] = [Engine::on_gpu(setup.clone()), Engine::cpu()].map(|engine| {
        let mut search = Search::new("k_test", Symmetry::default(), rule("Life"), 0).unwrap();
        search.run(&engine, 40, &Default::default()).unwrap();
        search.objects()
    });
    assert_eq!(on_gpu, on_cpu);

    let rules = BatchRules::Each((6152..6222).collect());
    let [on_gpu, on_cpu] = [Engine::on_gpu(setup.clone()), Engine::cpu()].map(|engine| {
        let mut batch =
            Batch::soups(&engine, 70, size(21, 37), Edge::Dead, &rules, 0.5, 0).unwrap();
        batch.step(3, Updating::default(), &Default::default()).unwrap();
        batch.record_counts(3, Updating::default().with_noise(0.1), &Default::default()).unwrap()
    });
    assert_eq!(on_gpu, on_cpu);

    // A new kernel has to be given a number here, and then has to be run above.
    let number = |shader: Shader| match shader {
        Shader::Step(variant) if variant.shape.quarters => 0,
        Shader::Step(variant) if variant.rule.is_life_like() => 1,
        Shader::Step(variant) if variant.rule.range() == 1 => 2,
        Shader::Step(_) => 3,
        Shader::DrawRegions => 4,
        Shader::Prefixes => 5,
        Shader::CountWide(_) | Shader::StepWide(_) => 6,
        Shader::StepTree(_) => 7,
        Shader::Ghosts => 8,
        Shader::Paint => 9,
        Shader::ActivityScan => 10,
        Shader::Tally => 11,
        Shader::Receipt => 12,
        Shader::StepLines(_) => 13,
        Shader::Batch(_) => 14,
        Shader::BatchCounts => 15,
        Shader::Soups(it) => 16 + Arena::ALL.iter().position(|&arena| arena == it.arena).unwrap(),
    };
    let mut run = Vec::from_iter(setup.gpu.kernels.shaders().into_iter().map(number));
    run.sort_unstable();
    run.dedup();
    assert_eq!(run, Vec::from_iter(0..16 + Arena::ALL.len()));

    let messages = MESSAGES.0.lock().clone();
    assert!(
        messages.iter().any(|(_, text)| text.contains("SYNCHRONIZATION_VALIDATION")),
        "the layers did not start; install vulkan-validationlayers: {messages:#?}"
    );
    // Older layers do not know WGSL, which a debugging build names as the source of each shader. An
    // indented message only adds details to the one before.
    let is_fault = |(level, text): &&(log::Level, String)| {
        *level == log::Level::Error
            && !text.starts_with('\t')
            && !text.contains("Invalid source language operand")
    };
    let errors = Vec::from_iter(messages.iter().filter(is_fault));
    assert!(errors.is_empty(), "{errors:#?}");
}
