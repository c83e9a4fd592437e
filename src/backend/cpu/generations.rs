//! One pass over one tile under a Generations rule. The twin of `shaders/generations.wgsl`.

use fearless_simd::Level;

use super::decay::Fading;
use super::kernel::Kernel;
use super::pass::{Scratch, Work, apply_walls};
use super::plane::{TILE_ROWS, WORDS};
use crate::Edge;

pub fn advance(
    level: Level,
    kernel: &Kernel<WORDS, TILE_ROWS>,
    edge: Edge,
    states: u32,
    work: &mut [Work],
    generations: usize,
    scratch: &mut Scratch,
) {
    let [lives, planes @ ..] = &mut *scratch.planes;
    let planes = &mut planes[..work.len()];
    work.iter().zip(&mut *planes).for_each(|(work, plane)| work.load(level, plane));
    let mut cells = Fading::new(level, planes, states);
    for _ in 0..generations {
        apply_walls(work[0].job, edge, cells.alive);
        kernel.generation(level, cells.alive, lives, &mut scratch.wires);
        cells.age(lives);
    }
    cells.finish();
    work.iter_mut().zip(planes).for_each(|(work, plane)| work.store(level, plane));
}
