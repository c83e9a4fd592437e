//! `gpulife shader`: prints a kernel's WGSL source, for developers. Its options are the kernel's
//! parameters.

use anyhow::{Context, Result, ensure};

use super::console;
use crate::backend::gpu::KernelShape;
use crate::backend::gpu::batch_blocks::BlockLayout;
use crate::backend::gpu::shader::{BatchMethod, BatchVariant, Shader, StepVariant};
use crate::backend::gpu::soups::{Arena, SoupVariant};
use crate::backend::gpu::sums::counting::CountVariant;
use crate::rule::circuit::Instructions;
use crate::rule::states::{StateCircuit, TwoStateRule};
use crate::rule::tree::Lookup;
use crate::{Edge, Rule, Size};

#[derive(clap::Args)]
pub struct ShaderOptions {
    /// Rows to a lane: a power of two up to 32
    #[arg(long, default_value_t = 4)]
    rows: u32,
    /// Trade rows by subgroup shuffles
    #[arg(long)]
    shuffles: bool,
    /// Spell circuits for gates of 2 or 3 inputs [default: 3 in NVIDIA's shape, --rows 8 --shuffles]
    #[arg(long, value_parser = clap::value_parser!(u8).range(2..=3))]
    gate_inputs: Option<u8>,
    #[arg(long, default_value_t)]
    rule: Rule,
    #[arg(long, default_value_t)]
    edge: Edge,
    /// For a board with a side that is not a multiple of eight
    #[arg(long)]
    ragged: bool,
    /// For a board under a History or Super rule that has only states 0 to 4
    #[arg(long)]
    low_states: bool,
    /// For a small board: a quarter of a tile to a workgroup, and at most 2 rows to a lane
    #[arg(long)]
    quarters: bool,
    /// The soup search's kernel instead, for the arena with this side
    #[arg(long, value_name = "SIDE")]
    arena: Option<u32>,
    /// With --arena, the kernel that makes collisions of gliders
    #[arg(long, requires = "arena")]
    collisions: bool,
    /// A kernel for batches instead
    #[arg(long, value_parser = ["each", "all", "random", "counts"])]
    batch: Option<String>,
    /// With --batch each or all, the kernel that holds boards of this size in registers
    #[arg(long, requires = "batch")]
    size: Option<Size>,
}

pub fn run(options: &ShaderOptions) -> Result<()> {
    let ShaderOptions { rows, shuffles, rule, edge, ragged, .. } = *options;
    let instructions = match (options.gate_inputs, rows, shuffles) {
        (Some(3), ..) | (None, 8, true) => Instructions::ThreeInput,
        _ => Instructions::TwoInput,
    };
    if let Some(kind) = &options.batch {
        let table = rule.two_state_tables().filter(|_| kind == "all").map(|[table, _]| table);
        let method = match options.size {
            Some(size) => {
                let layout = BlockLayout::all(size, edge == Edge::Torus, rows).next();
                BatchMethod::Blocks(
                    layout.context("a workgroup cannot hold a board of this --size")?,
                )
            }
            None => BatchMethod::Strips { is_random: kind == "random" },
        };
        let stepping = Shader::Batch(BatchVariant { table, instructions, method });
        return console::print(
            if kind == "counts" { Shader::BatchCounts } else { stepping }.source(),
        );
    }
    if let Some(side) = options.arena {
        let arena = Arena::ALL.into_iter().find(|arena| arena.side == side);
        let arena = arena
            .with_context(|| format!("--arena is one of {:?}", Arena::ALL.map(|it| it.side)))?;
        ensure!(rule.has_separable_objects(), "a search needs a two-state rule of range 1");
        let variant =
            SoupVariant { rule, arena, instructions, makes_collisions: options.collisions };
        return console::print(Shader::Soups(variant).source());
    }
    let shape = KernelShape { rows, shuffles, instructions, quarters: false };
    ensure!(KernelShape::all().any(|known| known == shape), "--rows is a power of two up to 32");
    let edge = if Edge::HANDLED_BY_KERNELS.contains(&edge) { edge } else { Edge::Torus };
    let by_tiles = StepVariant {
        rule,
        edge,
        shape,
        ragged,
        has_only_low_states: options.low_states && rule.has_marks(),
        skips_branches: true,
        is_optimised: true,
    };
    let shader = match StateCircuit::of(rule).map(|circuit| circuit.two_state) {
        Some(TwoStateRule::RunningSums(wide)) => Shader::CountWide(CountVariant::of(wide)),
        None if let Some(Lookup::Lines(_)) = rule.lookup() => Shader::StepLines(rule),
        None if !rule.is_life_like() => Shader::StepTree(rule),
        None if options.quarters => {
            Shader::Step(StepVariant { shape: shape.by_quarters(), ..by_tiles })
        }
        _ => Shader::Step(by_tiles),
    };
    console::print(shader.source())
}
