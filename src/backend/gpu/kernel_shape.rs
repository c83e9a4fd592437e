//! How the kernel that steps tiles divides its work among lanes, and the shape to try first on each
//! kind of adapter.

use std::fmt;

use itertools::iproduct;

use super::Gpu;
use super::adapter::{self, INTEL, NVIDIA};
use crate::geometry::tile::{HALO, TILE};
use crate::rule::circuit::Instructions;
use crate::rule::states::{StateCircuit, TwoStateRule};

/// `shaders/transfer/quarter.wgsl` loads at most this many rows for a lane.
const MAX_ROWS_BY_QUARTERS: u32 = 2;
/// A kernel with at most this many rows to a lane compiles quickly everywhere. With twice as many,
/// Microsoft's FXC takes five times as long.
pub const MAX_QUICKLY_COMPILED_ROWS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KernelShape {
    /// Rows of the tile that each lane keeps in registers, at eight registers a row.
    pub rows: u32,
    /// Whether lanes trade rows by subgroup shuffles, rather than through workgroup memory.
    pub shuffles: bool,
    /// The kind of instruction that circuits are optimised and written for.
    pub instructions: Instructions,
    /// Whether a workgroup takes a quarter of a tile with a deep halo, rather than a whole tile.
    /// `shaders/transfer/quarter.wgsl` says why that can suit a small board.
    pub quarters: bool,
}

impl KernelShape {
    /// Every shape that steps whole tiles.
    pub fn all() -> impl Iterator<Item = Self> {
        let choices = iproduct!([1, 2, 4, 8, 16, 32], [false, true], Instructions::ALL);
        choices.map(|(rows, shuffles, instructions)| Self {
            rows,
            shuffles,
            instructions,
            quarters: false,
        })
    }

    /// Every shape that steps whole tiles, and that `device` can run.
    #[cfg(any(test, feature = "front-end"))]
    pub fn candidates(device: &wgpu::Device) -> Vec<Self> {
        Self::all().filter(|shape| shape.runs_on(device)).collect()
    }

    pub fn default_for(Gpu { device, info, .. }: &Gpu) -> Self {
        let rows = match info.vendor {
            // It does as well with 32 rows, but takes much longer to compile them.
            _ if info.name.to_lowercase().contains("swiftshader") => 16,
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
        let is_kept_small = info.backend == wgpu::Backend::Gl || may_use_fxc(device);
        let rows = if is_kept_small { rows.min(MAX_QUICKLY_COMPILED_ROWS) } else { rows };
        let instructions = match info.vendor {
            NVIDIA => Instructions::ThreeInput,
            _ => Instructions::TwoInput,
        };
        Self { rows, shuffles: false, instructions, quarters: false }.shuffling_on(device)
    }

    /// The shapes that differ from this one in one way, and that `device` can run. Quarters give a
    /// tile more lanes, so they are only worth trying where few rows to a lane are best.
    pub fn similar(self, device: &wgpu::Device) -> Vec<Self> {
        let instructions = match self.instructions {
            Instructions::TwoInput => Instructions::ThreeInput,
            Instructions::ThreeInput => Instructions::TwoInput,
        };
        let other_windows = match self.quarters {
            true => Some(Self { quarters: false, ..self }),
            false => (self.rows <= 2 * MAX_ROWS_BY_QUARTERS).then(|| self.by_quarters()),
        };
        let other_rows = [self.rows * 2, self.rows / 2].map(|rows| Self { rows, ..self });
        let all =
            other_windows.into_iter().chain(other_rows).chain([Self { instructions, ..self }]);
        all.map(|shape| shape.shuffling_on(device)).filter(|shape| shape.runs_on(device)).collect()
    }

    /// This shape, with shuffles if `device` can run it so.
    fn shuffling_on(self, device: &wgpu::Device) -> Self {
        Self { shuffles: Self { shuffles: true, ..self }.runs_on(device), ..self }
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

    /// The shape to use for a rule with more states or a wider range. On a GPU, more planes and larger
    /// circuits both need more registers, so they get fewer rows. A software adapter loses more by
    /// trading rows than by spilling registers, so only the time to compile limits its rows.
    pub fn for_states(self, circuit: &StateCircuit, is_software: bool) -> Self {
        if matches!(circuit.two_state, TwoStateRule::Adders(_)) {
            // `shaders/adder_strips.wgsl` needs at least a quad of rows.
            let rows = if is_software && self.rows >= 4 { self.rows } else { 1 };
            return Self { rows, shuffles: false, ..self };
        }
        self.with_max_rows(match (circuit.planes, circuit.cost()) {
            (..=3, ..=4) if is_software => 8,
            (_, ..=6) if is_software => 4,
            (..=3, ..=2) => 4,
            (..=4, ..=4) => 2,
            _ => 1,
        })
    }

    /// The nearest shape that steps a quarter of a tile at a time.
    pub fn by_quarters(self) -> Self {
        Self { quarters: true, ..self.with_max_rows(MAX_ROWS_BY_QUARTERS) }
    }

    /// This shape, with at most `rows` rows to a lane. Fewer rows need more lanes than one subgroup
    /// has, so they rule out shuffles.
    pub fn with_max_rows(self, rows: u32) -> Self {
        if rows >= self.rows { self } else { Self { rows, shuffles: false, ..self } }
    }

    fn lanes(self) -> u32 {
        (TILE + 2 * HALO) / self.rows
    }

    pub fn runs_on(self, device: &wgpu::Device) -> bool {
        let info = device.adapter_info();
        let is_one_subgroup = || {
            device.features().contains(wgpu::Features::SUBGROUP)
                && [info.subgroup_min_size, info.subgroup_max_size] == [self.lanes(); 2]
        };
        Self::all().any(|known| Self { quarters: self.quarters, ..known } == self)
            && (!self.quarters || self.rows <= MAX_ROWS_BY_QUARTERS)
            && (!may_use_fxc(device) || self.rows <= MAX_QUICKLY_COMPILED_ROWS)
            && (!self.shuffles || is_one_subgroup())
    }
}

/// On DirectX 12, wgpu compiles with FXC unless it finds DXC's `dxcompiler.dll`. It does not say which
/// it uses, but it has subgroups only with DXC. The Windows packages leave out wgpu's static DXC,
/// because its build downloads a third party's binary, and Vulkan is used wherever it has a driver.
fn may_use_fxc(device: &wgpu::Device) -> bool {
    device.adapter_info().backend == wgpu::Backend::Dx12
        && !device.features().contains(wgpu::Features::SUBGROUP)
}

impl fmt::Display for KernelShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exchange = if self.shuffles { "subgroup shuffles" } else { "workgroup memory" };
        let gates = match self.instructions {
            Instructions::TwoInput => "",
            Instructions::ThreeInput => ", three-input gates",
        };
        let windows = if self.quarters { ", a quarter of a tile at a time" } else { "" };
        f.pad(&format!("{} lanes x {} rows, {exchange}{gates}{windows}", self.lanes(), self.rows))
    }
}
