//! Picks the kernel for a rule's family, and hands it tiles.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::Level;

use super::generations;
use super::kernel::Kernel;
use super::pass::{self, Scratch, Work};
use super::plane::{TILE_ROWS, WORDS};
use crate::rule::Family;
use crate::{Edge, Rule};

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

#[derive(Clone)]
pub struct Stepper {
    level: Level,
    rule: Rule,
    edge: Edge,
    /// For even and for odd generations.
    kernels: [Kernel<WORDS, TILE_ROWS>; 2],
}

impl Stepper {
    pub fn new(level: Level, rule: Rule, edge: Edge) -> Self {
        Self { level, rule, edge, kernels: Kernel::pair(level, rule) }
    }

    /// `work` has every plane of each tile in turn.
    pub fn advance<'a>(&self, work: impl Iterator<Item = Work<'a>>, generations: Range<u32>) {
        let Self { level, rule, edge, ref kernels } = *self;
        SCRATCH.with_borrow_mut(|scratch| match rule.0 {
            Family::LifeLike(_) => pass::advance(level, kernels, edge, work, generations, scratch),
            Family::Generations { states, .. } => {
                for planes in Vec::from_iter(work).chunks_mut(rule.planes()) {
                    generations::advance(
                        level,
                        &kernels[0],
                        edge,
                        states,
                        planes,
                        generations.len(),
                        scratch,
                    );
                }
            }
        });
    }
}
