//! The structs that the host passes to shaders or reads back. Each has the same name and layout as a
//! struct in WGSL, where its fields are explained.

use bytemuck::{Pod, Zeroable};

use super::shader::BrushCode;
use crate::Rect;
use crate::backend::{Brush, Placed, Tally};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Pass {
    pub first_window: u32,
    pub generations: u32,
    pub parity: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct TileEdit {
    pub tile: Placed,
    pub left: u32,
    pub right: u32,
    pub top: u32,
    pub bottom: u32,
    pub first_row: u32,
}

#[repr(C, align(8))]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PaintSettings {
    pub first_edit: u32,
    pub brush: u32,
    pub seed: [u32; 2],
    pub threshold: u32,
    pub states: u32,
    pub plane: u32,
    pub padding: u32,
}

impl PaintSettings {
    pub fn new(first_edit: u32, brush: Brush) -> Self {
        let plain = |code: BrushCode| Self { first_edit, brush: code as u32, ..Self::zeroed() };
        match brush {
            Brush::Set => plain(BrushCode::Set),
            Brush::Flip => plain(BrushCode::Flip),
            Brush::Clear => plain(BrushCode::Clear),
            Brush::Soup { seed, threshold } => {
                Self { seed: seed.0, threshold, ..plain(BrushCode::Soup) }
            }
            Brush::SoupStates { seed, threshold, states, plane } => {
                Self { seed: seed.0, threshold, states, plane, ..plain(BrushCode::Soup) }
            }
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct TallySettings {
    pub first_tile: u32,
    pub with_hash: u32,
    pub only_odd: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Totals {
    pub population_low: u32,
    pub population_high: u32,
    pub hash_low: u32,
    pub hash_high: u32,
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Totals {
    pub fn empty() -> Self {
        Self { left: i32::MAX, top: i32::MAX, right: i32::MIN, bottom: i32::MIN, ..Self::zeroed() }
    }

    pub fn tally(self) -> Tally {
        let join = |low, high| u64::from(high) << 32 | u64::from(low);
        let population = join(self.population_low, self.population_high);
        let [left, top, right, bottom] = [self.left, self.top, self.right, self.bottom];
        let bounds = Rect::from_edges(left.into(), top.into(), right.into(), bottom.into());
        Tally {
            population: population.into(),
            bounds: (population > 0).then_some(bounds),
            hash: join(self.hash_low, self.hash_high),
            ..Tally::default()
        }
    }
}
