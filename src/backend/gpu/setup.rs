//! The settings that depend on the kind of adapter, such as the shape of the step kernel.

use std::sync::Arc;

use super::banks::Banks;
use super::{Gpu, KernelShape, tuning};
use crate::Rule;

/// With at least this many awake tiles, a board counts as large. It then uses the kernel shape for
/// large boards, and optimised circuits from the start.
pub const MIN_TILES_OF_LARGE_BOARD: u64 = 512;

/// An open GPU, and the settings with which boards run on it.
#[derive(Clone)]
pub struct GpuSetup {
    pub gpu: Arc<Gpu>,
    pub shape: KernelShape,
    pub shape_for_few_tiles: KernelShape,
    pub profile: Profile,
    /// The number of tiles in one pair of storage buffers. `banks.rs` explains banks.
    pub tiles_per_bank: u32,
    /// Whether shaders keep wgpu's run-time checks, which cost most of their speed.
    pub checked: bool,
    /// Whether a small board may start with the first circuits found for its rule, and optimise
    /// them only if the run goes on.
    pub defers_optimising: bool,
    /// Whether the step kernel always has the code for walls and for odd sizes, whatever the jobs.
    /// With a fixed kernel, a board then needs only one, which can be compiled before it has cells.
    pub handles_any_job: bool,
}

/// What differs between a real GPU and a software adapter. Any adapter can run either profile.
#[derive(Clone, Copy, Debug)]
pub struct Profile {
    /// Whether kernels branch round work that is usually not needed. A software adapter runs both
    /// sides of every branch, so there the test only adds work.
    pub skips_branches: bool,
    /// Tiles within this many cells of a change are woken. A real GPU has a longer reach, because
    /// it can step extra tiles cheaply, but loses much time waiting for each activity scan.
    pub reach: u32,
    /// Whether the host decides which tiles to wake while the adapter is still stepping. That needs
    /// twice as many activity scans, and gains nothing if the adapter runs on the host's own cores.
    pub plans_ahead: bool,
    /// If at most this many tiles are awake, each is stepped by four workgroups.
    /// `shaders/transfer/quarter.wgsl` says why.
    pub max_quartered_tiles: u32,
}

impl Profile {
    pub const HARDWARE: Self =
        Self { skips_branches: true, reach: 192, plans_ahead: true, max_quartered_tiles: 36 };
    pub const SOFTWARE: Self =
        Self { skips_branches: false, reach: 64, plans_ahead: false, max_quartered_tiles: 0 };

    fn default_for(gpu: &Gpu) -> Self {
        match gpu.info.device_type {
            wgpu::DeviceType::Cpu => Self::SOFTWARE,
            wgpu::DeviceType::DiscreteGpu => Self::HARDWARE,
            // An integrated GPU has fewer idle cores for the extra work of stepping by quarters.
            _ => Self { max_quartered_tiles: 4, ..Self::HARDWARE },
        }
    }
}

impl GpuSetup {
    pub fn new(gpu: Arc<Gpu>) -> Self {
        let shape = tuning::recall(&gpu).unwrap_or_else(|| KernelShape::default_for(&gpu));
        Self {
            shape,
            shape_for_few_tiles: shape.for_few_tiles(),
            profile: Profile::default_for(&gpu),
            tiles_per_bank: Banks::largest(&gpu, 1),
            checked: false,
            defers_optimising: true,
            handles_any_job: false,
            gpu,
        }
    }

    /// A setup that always uses one kernel, however many tiles are awake. That kernel has `shape`,
    /// steps whole tiles, and uses optimised circuits.
    pub fn with_fixed_kernel(&self, shape: KernelShape) -> Self {
        let profile = Profile { max_quartered_tiles: 0, ..self.profile };
        Self {
            shape,
            shape_for_few_tiles: shape,
            profile,
            defers_optimising: false,
            ..self.clone()
        }
    }

    /// A setup that uses the kernel which a board of `tiles` awake tiles would get, even when fewer
    /// are awake.
    pub fn with_kernel_for(&self, tiles: u64) -> Self {
        if tiles <= u64::from(self.profile.max_quartered_tiles) {
            Self {
                profile: self.profile,
                ..self.with_fixed_kernel(self.shape_for(tiles).for_quarters())
            }
        } else {
            self.with_fixed_kernel(self.shape_for(tiles))
        }
    }

    pub fn bytes_for(&self, tiles: u64, rule: Rule) -> u64 {
        self.banks_for(rule).bytes_for(tiles * rule.planes() as u64)
    }

    pub(super) fn banks_for(&self, rule: Rule) -> Banks {
        match rule.planes() {
            1 => Banks::new(self.tiles_per_bank, 1),
            // More planes need more room for ghosts.
            planes => {
                Banks::new(self.tiles_per_bank.min(Banks::largest(&self.gpu, planes)), planes)
            }
        }
    }

    pub fn shape_for(&self, tiles: u64) -> KernelShape {
        if tiles < MIN_TILES_OF_LARGE_BOARD { self.shape_for_few_tiles } else { self.shape }
    }
}
