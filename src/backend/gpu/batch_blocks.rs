//! How `shaders/batch/blocks.wgsl` divides a batch's boards among the lanes of a workgroup.

use super::shader::declared;
use super::unroll::unrolled;
use super::{GpuSetup, KernelShape, adapter};
use crate::Size;
use crate::backend::batch::{BatchShape, GroupRules};
use crate::backend::circuits;
use crate::geometry::tile::Row;

/// The most columns and rows that a lane may hold, from the smallest block to the largest.
const BLOCK_LIMITS: [[u32; 2]; 4] = [[4, 4], [4, 8], [8, 8], [16, 16]];

/// What WebGPU promises a workgroup.
const MAX_LANES: u32 = 256;
const MAX_WORKGROUP_WORDS: u32 = 4096;
/// A workgroup takes as many groups as fit in this many lanes, or else one.
const PREFERRED_LANES: u32 = 64;

/// A batch of fewer words does not repay the seconds that a software adapter takes to compile large blocks.
const MIN_WORDS_FOR_LARGE_BLOCKS: usize = 1 << 17;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockLayout {
    pub size: Size,
    pub is_torus: bool,
    /// The columns and rows of the block that each lane holds.
    block: [u32; 2],
}

impl BlockLayout {
    /// The layout for a batch of this many `groups`, or `None` if no workgroup can hold a group.
    pub fn choose(setup: &GpuSetup, batch: &BatchShape, groups: usize) -> Option<Self> {
        let gates = match batch.rules {
            GroupRules::Each(_) => 0,
            GroupRules::All { table, .. } => {
                circuits::optimised(table, setup.shape.instructions).gates.len()
            }
        };
        let shape = KernelShape::default_for(&setup.gpu).for_circuit(gates);
        let mut fitting = Self::all(batch.size, batch.is_torus, shape.rows);
        // Small blocks keep more of a GPU's lanes busy. Large ones trade fewer cells through workgroup
        // memory, which is very slow in software.
        let is_large = groups * batch.words_per_group() >= MIN_WORDS_FOR_LARGE_BLOCKS;
        if is_large && adapter::is_software(&setup.gpu.info) {
            fitting.last()
        } else {
            fitting.next()
        }
    }

    /// The layouts that fit a workgroup, from the smallest block up. A lane may hold as many words as
    /// one that steps this many `tile_rows`.
    pub fn all(size: Size, is_torus: bool, tile_rows: u32) -> impl Iterator<Item = Self> {
        let max_words = tile_rows.saturating_mul(Row::default().len() as u32);
        let evened = |side: u32, limit: u32| side.div_ceil(side.div_ceil(limit));
        let layout = move |[columns, rows]: [u32; 2]| Self {
            size,
            is_torus,
            block: [evened(size.width(), columns), evened(size.height(), rows)],
        };
        BLOCK_LIMITS.into_iter().map(layout).filter(move |layout| {
            let ([columns, rows], lanes) = (layout.block, layout.lanes_per_group());
            let edge_words = rows.max(columns + 2).next_multiple_of(4);
            columns * rows <= max_words && lanes <= MAX_LANES.min(MAX_WORKGROUP_WORDS / edge_words)
        })
    }

    fn lanes_per_group(self) -> u32 {
        self.size.width().div_ceil(self.block[0]) * self.size.height().div_ceil(self.block[1])
    }

    pub fn groups_per_workgroup(self) -> u32 {
        (PREFERRED_LANES / self.lanes_per_group()).max(1)
    }

    /// `kernel`, which is `blocks.wgsl`, with this layout's constants and with its loops unrolled.
    pub fn source(self, kernel: &str) -> String {
        let [columns, rows] = self.block;
        let constants = declared(&[
            ("WIDTH", self.size.width()),
            ("HEIGHT", self.size.height()),
            ("COLUMNS", columns),
            ("ROWS", rows),
            ("GROUPS_PER_WORKGROUP", self.groups_per_workgroup()),
        ]);
        let kernel = unrolled(kernel, &[("CELLS", columns * rows)]);
        format!("{constants}const IS_TORUS = {};\n{kernel}", self.is_torus)
    }
}
