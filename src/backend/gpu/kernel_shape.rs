//! How the kernel that steps tiles divides its work among lanes, and a good default for each kind of
//! adapter.

use std::fmt;

use super::Gpu;
use super::adapter::{self, INTEL, NVIDIA};
use crate::geometry::tile::{HALO, TILE};
use crate::rule::circuit::Instructions;
use crate::rule::states::{StateCircuit, TwoStateRule};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KernelShape {
    /// Rows of the tile that each lane keeps in registers, at eight registers a row.
    pub rows: u32,
    /// Whether lanes trade rows by subgroup shuffles, rather than through workgroup memory.
    pub shuffles: bool,
    /// The kind of instruction that circuits are optimised and written for.
    pub instructions: Instructions,
}

impl KernelShape {
    pub fn all() -> impl Iterator<Item = Self> {
        let both_ways = |rows| [false, true].map(|shuffles| (rows, shuffles));
        let both_spellings = |(rows, shuffles)| {
            Instructions::ALL.map(|instructions| Self { rows, shuffles, instructions })
        };
        [1, 2, 4, 8, 16, 32].into_iter().flat_map(both_ways).flat_map(both_spellings)
    }

    /// Every shape that `device` can run.
    pub fn candidates(device: &wgpu::Device) -> Vec<Self> {
        Self::all().filter(|shape| shape.runs_on(device)).collect()
    }

    pub fn default_for(Gpu { device, info, .. }: &Gpu) -> Self {
        let rows = match info.vendor {
            // In software, workgroup memory is very slow, and eight lanes fill a vector.
            _ if adapter::is_software(info) => 32,
            // One warp holds the whole tile.
            NVIDIA => 8,
            // A lane has only 64 to 128 registers.
            INTEL => 2,
            // 64 lanes fill one of AMD's waves, and two of Apple's.
            _ => 4,
        };
        // On OpenGL, all other threads wait while a shader compiles, so the kernel is kept small.
        let rows = if info.backend == wgpu::Backend::Gl { rows.min(4) } else { rows };
        let instructions = match info.vendor {
            NVIDIA => Instructions::ThreeInput,
            _ => Instructions::TwoInput,
        };
        let shuffling = Self { rows, shuffles: true, instructions };
        Self { shuffles: shuffling.runs_on(device), ..shuffling }
    }

    /// The shape to use with a circuit of so many gates. The kernel holds a copy of the circuit for
    /// each word of each row, so with a large circuit and many rows it would take minutes to compile.
    pub fn for_circuit(self, gates: usize) -> Self {
        match gates {
            0..=12 => self,
            13..=32 => self.with_max_rows(8),
            _ => self.with_max_rows(1),
        }
    }

    /// The shape to use for a rule with more states. More planes and larger circuits both need more
    /// registers, so they get fewer rows.
    pub fn for_states(self, circuit: &StateCircuit) -> Self {
        match (circuit.planes, circuit.cost()) {
            _ if matches!(circuit.two_state, TwoStateRule::Adders(_)) => {
                Self { rows: 1, shuffles: false, ..self }
            }
            (..=3, ..=2) => self.with_max_rows(4),
            (..=4, ..=4) => self.with_max_rows(2),
            _ => self.with_max_rows(1),
        }
    }

    /// The shape to use for a board of few tiles. Fewer rows to a lane means more lanes to a tile,
    /// which finish sooner, and the kernel also compiles sooner.
    pub fn for_few_tiles(self) -> Self {
        self.with_max_rows(4)
    }

    /// The shape to use for quarters of tiles. Tiles are split only when there are too few to fill
    /// the GPU, so each quarter gets many lanes.
    pub fn for_quarters(self) -> Self {
        self.with_max_rows(2)
    }

    /// This shape, with at most `rows` rows to a lane. Fewer rows need more lanes than one subgroup
    /// has, so they rule out shuffles.
    pub fn with_max_rows(self, rows: u32) -> Self {
        if rows >= self.rows { self } else { Self { rows, shuffles: false, ..self } }
    }

    fn lanes(self) -> u32 {
        (TILE + 2 * HALO) / self.rows
    }

    fn runs_on(self, device: &wgpu::Device) -> bool {
        let info = device.adapter_info();
        let is_one_subgroup = [info.subgroup_min_size, info.subgroup_max_size] == [self.lanes(); 2];
        !self.shuffles || is_one_subgroup && device.features().contains(wgpu::Features::SUBGROUP)
    }
}

impl fmt::Display for KernelShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exchange = if self.shuffles { "subgroup shuffles" } else { "workgroup memory" };
        let gates = match self.instructions {
            Instructions::TwoInput => "",
            Instructions::ThreeInput => ", three-input gates",
        };
        f.pad(&format!("{} lanes x {} rows, {exchange}{gates}", self.lanes(), self.rows))
    }
}
