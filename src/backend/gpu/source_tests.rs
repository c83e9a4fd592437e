//! Checks every shader's source, its translations for other APIs, and the structs that it shares.

use std::hash::BuildHasher;
use std::path::Path;

use itertools::Itertools;
use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::KernelShape;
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
use crate::Edge;
use crate::backend::{Activity, Job, Placed};
use crate::geometry::tile::Extent;
use crate::rule::circuit::Instructions;
use crate::rule::tree::matcher::PAIRS;
use crate::testing::{gpu, one_in, rule, size};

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
            $crate::backend::gpu::source_tests::layout(&$source, stringify!($name)),
            (size_of::<$name>(), fields)
        );
    };
}
pub(crate) use assert_same_layout;

pub fn step_variant(rule_name: &str, edge: Edge, shape: KernelShape) -> StepVariant {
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
        let layouts = |rows| BlockLayout::all(size(61, 64), table.is_none(), rows);
        let methods = strips.into_iter().chain(layouts(u32::MAX).map(BatchMethod::Blocks));
        for (method, instructions) in methods.zip(Instructions::ALL.into_iter().cycle()) {
            let source = Shader::Batch(BatchVariant { table, instructions, method }).source();
            // Larger blocks are never chosen where FXC may compile them.
            let is_for_fxc = match method {
                BatchMethod::Blocks(it) => layouts(MAX_QUICKLY_COMPILED_ROWS).contains(&it),
                BatchMethod::Strips { .. } => true,
            };
            match is_for_fxc {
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
