//! Runs the engine on devices that are limited, full or lost.

use super::source_tests::step_variant;
use super::{Gpu, GpuBackend, GpuSetup, KernelShape, adapter, trial};
use crate::backend::{Activity, Backend, Brush, Job, Passes, Patch, Placed};
use crate::board::tests::scenario::Scenario;
use crate::geometry::key::{Seed, soup_threshold};
use crate::geometry::tile::{TILE, plane_mask_of_state};
use crate::testing::{GLIDER, board, gpu, rule, size, soup};
use crate::{Edge, Engine, Error};

/// A device of its own on the best adapter of `backends`, with no optional features.
fn plain_device(backends: wgpu::Backends, limits: wgpu::Limits) -> GpuSetup {
    let descriptor = wgpu::InstanceDescriptor { backends, ..adapter::instance_descriptor() };
    let found = adapter::matching(&adapter::all(&wgpu::Instance::new(descriptor)), None)
        .map(|mut all| all.remove(0));
    let adapter =
        found.unwrap_or_else(|error| panic!("{error}; GL needs libegl1 and libgl1-mesa-dri"));
    GpuSetup::new(Gpu::open_with(&adapter, wgpu::Features::empty(), limits).unwrap())
}

fn check_against_reference(setup: &GpuSetup) {
    let engines =
        [setup.clone(), GpuSetup { tiles_per_bank: 2, ..setup.clone() }].map(Engine::on_gpu);
    for (edge, name) in [(Edge::Torus, "Life"), (Edge::Dead, "B036/S125"), (Edge::Mirror, "tlife")]
    {
        Scenario::of_soup(size(483, 250), edge, rule(name)).check(&engines);
    }
}

#[test]
fn the_default_limits_and_no_features_are_enough() {
    check_against_reference(&plain_device(wgpu::Backends::all(), wgpu::Limits::default()));
}

#[test]
#[cfg(target_os = "linux")]
fn the_gl_backend_gives_the_same_cells() {
    let setup = plain_device(wgpu::Backends::GL, wgpu::Limits::default());
    assert_eq!(setup.gpu.info.backend, wgpu::Backend::Gl);
    check_against_reference(&setup);
}

#[test]
fn shuffles_give_way_if_the_subgroup_is_not_what_was_reported() {
    let setup = gpu();
    // No subgroup has 256 lanes.
    let shuffles = setup.gpu.device.features().contains(wgpu::Features::SUBGROUP);
    let shape = KernelShape { rows: 1, shuffles, ..setup.shape };
    let working = trial::working(&setup, step_variant("Life", Edge::Torus, shape));
    assert_eq!(working.unwrap().shape, KernelShape { shuffles: false, ..shape });
    Scenario::of_soup(size(250, 30), Edge::Torus, rule("Life"))
        .check(&[Engine::on_gpu(setup.with_fixed_kernel(shape))]);

    let sound = step_variant("Life", Edge::Torus, KernelShape::default_for(&setup.gpu));
    assert_eq!(trial::working(&setup, sound).unwrap(), sound);
}

#[test]
fn lookups_take_a_state_that_the_rule_lacks_for_its_last() {
    let rule = rule("JvN29");
    let stepped = |state: u8| {
        let mut backend = GpuBackend::new(gpu(), rule, Edge::Torus).unwrap();
        let slots = Vec::from_iter(0..rule.planes() as u32);
        backend.resize(slots.len() as u32).unwrap();
        for &slot in slots.iter().filter(|&slot| plane_mask_of_state(state) >> slot & 1 == 1) {
            let tile = Placed { slot, x: 0, y: 0, width: TILE, height: TILE };
            let patch = Patch { tile, columns: 0..TILE, rows: 0..TILE, cells: Vec::new() };
            let soup = Brush::Soup { seed: Seed::new(1), threshold: soup_threshold(0.5) };
            backend.paint(&[patch], soup).unwrap();
        }
        let [width, height, west_width, north_height] = [TILE; 4];
        let job = Job { slots: [0; 9], width, height, west_width, north_height, walls: 0 };
        backend.set_jobs(vec![job]).unwrap();
        backend
            .step(Passes { pass_count: 1, generations_per_pass: 1, first_generation: 0 })
            .unwrap();
        backend.read(&slots).unwrap()
    };
    assert!(stepped(32) == stepped(28) && stepped(28) != stepped(1));
}

#[test]
fn work_is_split_to_fit_the_limits_on_workgroups_and_bindings() {
    let limits = wgpu::Limits {
        max_compute_workgroups_per_dimension: 5,
        max_storage_buffer_binding_size: 256 << 10,
        ..wgpu::Limits::default()
    };
    let cramped = Engine::on_gpu(plain_device(wgpu::Backends::all(), limits));
    let [on_gpu, on_cpu] = [cramped, Engine::cpu()].map(|engine| {
        let mut board = soup(&engine, size(2400, 2000), 5);
        board.step(30).unwrap();
        board.summary().unwrap()
    });
    assert_eq!(on_gpu, on_cpu);
}

#[test]
fn lists_of_tiles_may_be_longer_than_a_binding() {
    let binding = 256 << 10;
    let limits = wgpu::Limits { max_storage_buffer_binding_size: binding, ..Default::default() };
    let cramped = Engine::on_gpu(plain_device(wgpu::Backends::all(), limits));
    // An `Activity` is the smallest record that is kept for each tile, so with this many tiles
    // every list is longer than a binding.
    let tiles = binding as u32 / size_of::<Activity>() as u32 + 1;
    let [on_gpu, on_cpu] = [cramped, Engine::cpu()].map(|engine| {
        let mut board = soup(&engine, size(8, tiles * TILE), 5);
        board.step(1).unwrap();
        board.summary().unwrap()
    });
    assert_eq!(on_gpu, on_cpu);
}

#[test]
fn a_buffer_that_the_device_refuses_leaves_the_board_whole() {
    let limits = wgpu::Limits { max_buffer_size: 1 << 20, ..wgpu::Limits::default() };
    let setup = GpuSetup { tiles_per_bank: 10_000, ..plain_device(wgpu::Backends::all(), limits) };
    let mut board = board(&Engine::on_gpu(setup), GLIDER);
    let refusal = board.fill_soup(size(5000, 5000).rect(), 0.5, 1).unwrap_err();
    assert!(matches!(refusal, Error::OutOfMemory { limit: None, .. }), "{refusal}");
    board.step(400).unwrap();
    assert_eq!(board.summary().unwrap().bounds.map(|at| (at.x, at.y)), Some((100, 100)));
}

#[test]
#[cfg(target_os = "linux")]
fn a_board_that_fills_the_card_can_still_be_stepped_and_saved() {
    use crate::{Board, Format, Notes, Overrides, Rect, Size};

    let setup =
        GpuSetup { tiles_per_bank: 16, ..plain_device(wgpu::Backends::VULKAN, Default::default()) };
    setup.gpu.capacity.set(setup.gpu.bytes_in_use() + (12 << 20)).unwrap();
    let empty = |engine| Board::new(&engine, Size::OPEN, Edge::Torus, rule("Life")).unwrap();
    let (mut board, mut on_cpu) = (empty(Engine::on_gpu(setup)), empty(Engine::cpu()));
    let refusal = (0..).find_map(|patch| {
        let area = Rect { x: patch % 10 * 1000, y: patch / 10 * 1000, width: 500, height: 500 };
        let filled = board.fill_soup(area, 0.1, 1);
        filled.and_then(|()| on_cpu.fill_soup(area, 0.1, 1)).err()
    });
    assert!(matches!(refusal, Some(Error::OutOfMemory { limit: None, .. })), "{refusal:?}");
    assert!(matches!(board.step(1), Ok(()) | Err(Error::OutOfMemory { .. })));
    on_cpu.step(board.generation()).unwrap();

    let mut checkpoint = Vec::new();
    board.write(&mut checkpoint, Format::Snapshot, &Notes::default()).unwrap();
    let (resumed, _) = Board::open(&Engine::cpu(), &checkpoint[..], Overrides::default()).unwrap();
    assert_eq!(resumed.summary().unwrap(), on_cpu.summary().unwrap());
}

#[test]
fn an_invalid_call_is_a_lasting_fault_unless_it_is_made_recoverably() {
    let gpu = plain_device(wgpu::Backends::all(), wgpu::Limits::default()).gpu;
    let unwritable = gpu.buffer("unwritable", 4, wgpu::BufferUsages::STORAGE).unwrap();
    let invalid = || gpu.queue.write_buffer(&unwritable, 0, &[0; 4]);
    assert_eq!((gpu.recoverably(invalid), gpu.recoverably(|| 1)), (None, Some(1)));
    assert!(gpu.check().is_ok());
    invalid();
    assert!(gpu.check().is_err());
}

#[test]
fn a_lost_device_gives_an_error_and_never_an_answer() {
    let setup = plain_device(wgpu::Backends::all(), wgpu::Limits::default());
    let mut board = soup(&Engine::on_gpu(setup.clone()), size(1000, 1000), 1);
    board.advance(64).unwrap();
    setup.gpu.device.destroy();
    let failures = [
        board.step(100).err(),
        board.summary().err(),
        board.read(board.size().rect()).err(),
        board.toggle(0, 0).err(),
        board.try_clone().err(),
    ];
    for failure in failures {
        assert!(matches!(failure, Some(Error::Gpu(_))), "{failure:?}");
    }
}
