//! `gpulife shader`, a tool for working on the kernel. Its options follow the kernel's parameters.

use anyhow::{Result, ensure};

use super::console;
use crate::backend::gpu::Shape;
use crate::backend::gpu::shader::{Shader, StepVariant};
use crate::{Edge, Rule};

#[derive(clap::Args)]
pub struct Arguments {
    /// Rows to a lane: a power of two up to 32
    #[arg(long, default_value_t = 4)]
    rows: u32,
    /// Trade rows by subgroup shuffles
    #[arg(long)]
    shuffles: bool,
    #[arg(long, default_value_t)]
    rule: Rule,
    #[arg(long, default_value_t)]
    edge: Edge,
}

pub fn run(&Arguments { rows, shuffles, rule, edge }: &Arguments) -> Result<()> {
    let shape = Shape { rows, shuffles };
    ensure!(Shape::all().any(|known| known == shape), "--rows is a power of two up to 32");
    console::print(Shader::Step(StepVariant { rule, edge, shape, skips_branches: true }).source())
}
