//! Checks every shader's source and shared structs, and runs the engine on limited, full and lost
//! devices.

use std::hash::BuildHasher;
use std::path::Path;

use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::batch::{Counting, Stepping};
use super::batch_blocks::BlockLayout;
use super::density::{self, Texels};
use super::kernel_shape::MAX_QUICKLY_COMPILED_ROWS;
use super::records::{PaintSettings, Pass, TallySettings, TileEdit, Totals};
use super::seams::Crossing;
use super::shader::{BatchMethod, BatchVariant, Shader, StepVariant};
use super::soups::{Arena, Entry, SoupSettings, SoupVariant};
use super::sums::counting::{CountMethod, CountSettings, CountVariant, Strips};
use super::sums::{RegionTile, RowGroup, Summing};
use super::{Gpu, GpuBackend, GpuSetup, KernelShape, adapter, trial};
use crate::backend::{Activity, Backend, Brush, Job, Passes, Patch, Placed};
use crate::board::tests::scenario::Scenario;
use crate::geometry::key::{Seed, soup_threshold};
use crate::geometry::tile::{Extent, TILE, plane_mask_of_state};
use crate::rule::circuit::Instructions;
use crate::rule::tree::matcher::PAIRS;
use crate::testing::{GLIDER, board, gpu, one_in, rule, size, soup};
use crate::{Edge, Engine, Error};

const OTHER_SHADERS: [Shader; 5] =
    [Shader::Ghosts, Shader::Paint, Shader::ActivityScan, Shader::Tally, Shader::Receipt];

/// Checks `source`, and that it translates to the languages of Metal and DirectX 12.
pub fn validated(source: &str, capabilities: Capabilities) -> naga::Module {
    let (module, info) = translated(source, capabilities);
    // `scripts/test-ports` gives these to Microsoft's FXC, with which wgpu has no subgroups.
    if let Some(folder) = std::env::var_os("GPULIFE_KEEP_HLSL")
        && capabilities.is_empty()
    {
        write_for_fxc(&module, &info, &Path::new(&folder).join(file_stem(source)));
    }
    module
}

fn file_stem(source: &str) -> String {
    format!("{:016x}", rustc_hash::FxBuildHasher.hash_one(source))
}

/// Writes each entry point to `STEM.PROFILE.ENTRY.hlsl`, with the checks that its pipeline has.
fn write_for_fxc(module: &naga::Module, info: &ModuleInfo, stem: &Path) {
    for entry in &module.entry_points {
        let is_checked = entry.stage != naga::ShaderStage::Compute;
        let options = hlsl::Options {
            shader_model: hlsl::ShaderModel::V5_1,
            zero_initialize_workgroup_memory: false,
            restrict_indexing: is_checked,
            force_loop_bounding: is_checked,
            ..Default::default()
        };
        let only = hlsl::PipelineOptions { entry_point: Some((entry.stage, entry.name.clone())) };
        let mut text = String::new();
        let written = hlsl::Writer::new(&mut text, &options, &only).write(module, info, None);
        let name = written.unwrap().entry_point_names.remove(0).unwrap();
        let stage = match entry.stage {
            naga::ShaderStage::Vertex => "vs",
            naga::ShaderStage::Fragment => "ps",
            _ => "cs",
        };
        std::fs::write(stem.with_extension(format!("{stage}_5_1.{name}.hlsl")), text).unwrap();
    }
}

/// The checks of `validated`, for a shader that FXC is never given.
fn translated(source: &str, capabilities: Capabilities) -> (naga::Module, ModuleInfo) {
    // `scripts/test-web` gives these to Chromium's compiler too. wgpu has no subgroups in a browser.
    if let Some(folder) = std::env::var_os("GPULIFE_KEEP_SHADERS")
        && capabilities.is_empty()
    {
        std::fs::write(Path::new(&folder).join(file_stem(source) + ".wgsl"), source).unwrap();
    }
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), capabilities)
        .validate(&module)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));

    assert_fits_any_workgroup(&module);

    // The oldest versions with which wgpu offers these capabilities.
    let (lang_version, shader_model) = if capabilities.contains(Capabilities::SUBGROUP) {
        ((2, 1), hlsl::ShaderModel::V6_0)
    } else {
        ((2, 0), hlsl::ShaderModel::V5_1)
    };
    let options = msl::Options { lang_version, ..Default::default() };
    let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
    assert!(metal.entry_point_names.iter().all(Result::is_ok), "{:?}", metal.entry_point_names);

    let options = hlsl::Options { shader_model, ..Default::default() };
    let written = hlsl::Writer::new(String::new(), &options, &Default::default())
        .write(&module, &info, None)
        .unwrap();
    assert!(written.entry_point_names.iter().all(Result::is_ok), "{:?}", written.entry_point_names);
    (module, info)
}

/// Every Mac allows a workgroup 1,024 threads and 32 KiB. WebGPU promises only 256 threads.
fn assert_fits_any_workgroup(module: &naga::Module) {
    let shared =
        module.global_variables.iter().filter(|it| it.1.space == naga::AddressSpace::WorkGroup);
    let bytes =
        shared.map(|(_, it)| module.types[it.ty].inner.size(module.to_ctx()).next_multiple_of(16));
    let bytes: u32 = bytes.sum();
    assert!(bytes <= 32 << 10, "{bytes} bytes of workgroup memory");
    assert!(module.entry_points.iter().all(|it| it.workgroup_size.iter().product::<u32>() <= 256));
}

/// The size of a WGSL struct, and the name and offset of each member.
pub fn layout(source: &str, name: &str) -> (usize, Vec<(String, usize)>) {
    let module = validated(source, Capabilities::empty());
    let found = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name));
    let Some(naga::TypeInner::Struct { members, span }) = found.map(|(_, ty)| &ty.inner) else {
        panic!("the shader has no struct {name}");
    };
    let member =
        |member: &naga::StructMember| (member.name.clone().unwrap(), member.offset as usize);
    (*span as usize, members.iter().map(member).collect())
}

macro_rules! assert_same_layout {
    ($source:expr, $name:ident { $($field:ident),+ }) => {
        let fields = vec![$((stringify!($field).to_owned(), std::mem::offset_of!($name, $field))),+];
        assert_eq!(
            $crate::backend::gpu::tests::layout(&$source, stringify!($name)),
            (size_of::<$name>(), fields)
        );
    };
}
pub(crate) use assert_same_layout;

fn step_variant(rule_name: &str, edge: Edge, shape: KernelShape) -> StepVariant {
    StepVariant {
        rule: rule(rule_name),
        edge,
        shape,
        ragged: true,
        has_only_low_states: false,
        skips_branches: true,
        is_optimised: true,
    }
}

#[test]
fn every_shader_variant_is_valid_and_translates_to_metal_and_hlsl() {
    for shader in OTHER_SHADERS {
        validated(&shader.source(), Capabilities::empty());
    }
    for (arena, name) in Arena::ALL.into_iter().zip(["Life", "B036/S125", "B2n3/S23-q"]) {
        for (instructions, makes_collisions) in
            [(Instructions::TwoInput, false), (Instructions::ThreeInput, true)]
        {
            let variant = SoupVariant { rule: rule(name), arena, instructions, makes_collisions };
            validated(&Shader::Soups(variant).source(), Capabilities::empty());
        }
    }
    for shader in [
        Shader::StepTree(rule("JvN29")),
        Shader::StepLines(rule(PAIRS)),
        Shader::DrawRegions,
        Shader::Prefixes,
    ] {
        validated(&shader.source(), Capabilities::empty());
    }
    for wide in ["R20,C2,S9-90,B30", "R9,C256,S,B2,4-7"] {
        validated(&Shader::StepWide(rule(wide)).source(), Capabilities::empty());
    }
    for method in [CountMethod::Square, CountMethod::Diamond, CountMethod::Listed] {
        for (field_bits, uses_table) in [(16, false), (16, true), (32, false), (32, true)] {
            let variant = CountVariant { method, field_bits, uses_table };
            validated(&Shader::CountWide(variant).source(), Capabilities::empty());
        }
    }
    validated(&Shader::BatchCounts.source(), Capabilities::empty());
    for table in [None, Some(rule("tlife").stored_tables()[0])] {
        let strips = [false, true].map(|is_random| BatchMethod::Strips { is_random });
        let blocks = |max_words| {
            BlockLayout::all(size(61, 64), table.is_none(), max_words).map(BatchMethod::Blocks)
        };
        // Larger blocks are never chosen where FXC may compile them.
        let for_fxc = strips.len() + blocks(8 * MAX_QUICKLY_COMPILED_ROWS).count();
        let methods = strips.into_iter().chain(blocks(256)).enumerate();
        for ((index, method), instructions) in methods.zip(Instructions::ALL.into_iter().cycle()) {
            let source = Shader::Batch(BatchVariant { table, instructions, method }).source();
            match index < for_fxc {
                true => validated(&source, Capabilities::empty()),
                false => translated(&source, Capabilities::empty()).0,
            };
        }
    }
    let with_states = ["/2/3", "345/2/4", "2/13/256", "Bosco", "WireWorld", "LifeSuper"];
    for (name, edge) in with_states.into_iter().zip(Edge::HANDLED_BY_KERNELS.into_iter().cycle()) {
        let shape = KernelShape::default_for(&gpu().gpu).with_max_rows(MAX_QUICKLY_COMPILED_ROWS);
        let variant = step_variant(name, edge, shape);
        for skips_branches in [true, false] {
            let has_only_low_states = variant.rule.has_marks() && !skips_branches;
            let variant = StepVariant { skips_branches, has_only_low_states, ..variant };
            validated(&Shader::Step(variant).source(), Capabilities::empty());
        }
    }
    for shape in KernelShape::all().step_by(one_in(5)) {
        let needs = if shape.shuffles { Capabilities::SUBGROUP } else { Capabilities::empty() };
        let check = |variant| {
            let source = Shader::Step(variant).source();
            match shape.rows {
                ..=MAX_QUICKLY_COMPILED_ROWS => validated(&source, needs),
                _ => translated(&source, needs).0,
            }
        };
        for rule in ["tlife", "B036/S125", "B/S"] {
            check(step_variant(rule, Edge::Torus, shape));
        }
        for edge in Edge::HANDLED_BY_KERNELS {
            if shape.rows == shape.by_quarters().rows {
                check(step_variant("Life", edge, shape.by_quarters()));
            }
            for [ragged, skips_branches] in [[false; 2], [false, true], [true, false], [true; 2]] {
                check(StepVariant { ragged, skips_branches, ..step_variant("Life", edge, shape) });
            }
        }
    }
}

#[test]
fn shared_structs_have_the_same_layout_in_rust_and_wgsl() {
    let shape = KernelShape::all().next().unwrap();
    let step = Shader::Step(step_variant("Life", Edge::Torus, shape)).source();
    let [ghosts, paint, scan, tally, _] = OTHER_SHADERS.map(Shader::source);
    assert_same_layout!(step, Job { slots, width, height, west_width, north_height, walls });
    assert_same_layout!(step, Pass { first_window, generations, parity });
    let batch = Shader::Batch(BatchVariant {
        table: None,
        instructions: shape.instructions,
        method: BatchMethod::Strips { is_random: true },
    });
    assert_same_layout!(
        batch.source(),
        Stepping {
            seed,
            generation,
            first_workgroup,
            first_group,
            groups,
            width,
            height,
            beyond_edges,
            keep_digits,
            flip_digits,
            generations,
            chance_stride
        }
    );
    assert_same_layout!(
        Shader::BatchCounts.source(),
        Counting { first_workgroup, groups, words, generations, place }
    );
    let prefixes = Shader::Prefixes.source();
    assert_same_layout!(prefixes, RegionTile { tile, first_word, row_words, rows });
    assert_same_layout!(prefixes, RowGroup { first_word, row_words, rows });
    assert_same_layout!(prefixes, Summing { first_item, planes });
    let count = Shader::CountWide(CountVariant::of(rule("Bosco").wide().unwrap())).source();
    assert_same_layout!(count, Strips { first_word, row_words, columns, margin, strip_rows, rows });
    assert_same_layout!(
        count,
        CountSettings {
            intervals,
            interval_count,
            first_item,
            range,
            whole_stretches,
            change_stretches
        }
    );
    let instructions = Instructions::TwoInput;
    let soups = Shader::Soups(SoupVariant {
        rule: rule("Life"),
        arena: Arena::ALL[0],
        instructions,
        makes_collisions: false,
    })
    .source();
    assert_same_layout!(soups, Entry { shape, airspace, displacement, period, role });
    assert_same_layout!(
        soups,
        SoupSettings {
            first_soup,
            pass_length,
            max_generations,
            keeps_outgrown,
            max_leftovers,
            soup_side
        }
    );
    assert_same_layout!(ghosts, Crossing { source, ghost });
    assert_same_layout!(paint, Placed { slot, x, y, width, height });
    assert_same_layout!(paint, TileEdit { tile, left, right, top, bottom, first_row });
    assert_same_layout!(paint, PaintSettings { first_edit, brush, seed, threshold, states, plane });
    assert_same_layout!(scan, Extent { columns, rows });
    assert_same_layout!(scan, Activity { live, changed });
    assert_same_layout!(density::source(), Texels { origin, count, level, planes });
    assert_same_layout!(tally, TallySettings { first_tile, with_hash, only_odd });
    assert_same_layout!(
        tally,
        Totals { population_low, population_high, hash_low, hash_high, left, top, right, bottom }
    );
}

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
