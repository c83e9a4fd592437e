//! The trial of the kernels that step cells.

use super::{backends, fill};
use crate::backend::gpu::GpuSetup;
use crate::backend::gpu::shader::Shader;
use crate::backend::{Backend, Job, NO_TILE, Passes, Placed, Region, Slot};
use crate::geometry::tile::TILE;
use crate::rule::states::FIRST_HIGH_STATE;
use crate::{Edge, Result, Rule};

/// The density of each test tile's soup. Few rules kill every cell of all three.
const DENSITIES: [f64; 3] = [0.15, 0.7, 0.4];

/// Whether `shader` and the CPU backend get the same cells from three tiles of soup.
pub fn agree(setup: &GpuSetup, shader: Shader, rule: Rule) -> Result<bool> {
    let (edge, is_ragged) = match shader {
        Shader::Step(variant) => (variant.edge, variant.ragged || variant.shape.quarters),
        _ => (Edge::Dead, true),
    };
    let (mut gpu, mut cpu) = backends(setup, rule, edge, DENSITIES.len())?;
    let states = match shader {
        Shader::Step(variant) if variant.has_only_low_states => FIRST_HIGH_STATE.into(),
        _ => rule.states(),
    };
    lay_out(&mut gpu, rule, states, edge, is_ragged)?;
    lay_out(&mut cpu, rule, states, edge, is_ragged)?;
    // Two generations run both circuits of a B0 rule, and are too few for a soup to die out.
    let batch = Passes {
        pass_count: 1,
        generations_per_pass: gpu.max_pass_length().min(2),
        first_generation: 0,
    };
    if let Shader::Step(_) = shader { gpu.run(shader, batch) } else { gpu.step(batch) }?;
    cpu.step(batch)?;
    let slots = Vec::from_iter(0..(DENSITIES.len() * rule.planes()) as Slot);
    Ok(gpu.read(&slots)? == cpu.read(&slots)?)
}

/// Sets up two full tiles, each the other's neighbour on all sides, and a lone tile with `edge`.
fn lay_out(
    backend: &mut dyn Backend,
    rule: Rule,
    states: u32,
    edge: Edge,
    is_ragged: bool,
) -> Result<()> {
    let [first, second, third] = [0, 1, 2].map(|tile| tile * rule.planes() as Slot);
    let all_walls = Job::WEST_WALL | Job::EAST_WALL | Job::NORTH_WALL | Job::SOUTH_WALL;
    let (beyond, walls) = if edge == Edge::Torus { (third, 0) } else { (NO_TILE, all_walls) };
    let third_side = if is_ragged { TILE - 3 } else { TILE - 8 };
    let tiles =
        [(first, second, TILE, 0), (second, first, TILE, 0), (third, beyond, third_side, walls)];

    let (mut jobs, mut regions, range) = (Vec::new(), Vec::new(), rule.range());
    for ((slot, neighbour, side, walls), density) in tiles.into_iter().zip(DENSITIES) {
        let tile = Placed { slot, x: range as i32, y: range as i32, width: side, height: side };
        for plane in 0..rule.planes() {
            fill(backend, tile, density, plane, states - 1)?;
        }
        let mut slots = [neighbour; 9];
        slots[4] = slot;
        let [width, height, west_width, north_height] = [side; 4];
        jobs.push(Job { slots, width, height, west_width, north_height, walls });
        let (width, height) = (side + 2 * range, side + 2 * range);
        regions.push(Region { width, height, sources: vec![tile], targets: vec![tile] });
    }
    backend.set_jobs(jobs)?;
    backend.set_regions(regions)
}
