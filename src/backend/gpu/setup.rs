//! How to use a GPU: every setting that depends on the kind of adapter.

use std::sync::Arc;

use super::banks::Banks;
use super::{Gpu, KernelShape, tuning};
use crate::Rule;

pub const FEW_TILES: u64 = 512;

#[derive(Clone)]
pub struct GpuSetup {
    pub gpu: Arc<Gpu>,
    pub shape: KernelShape,
    pub shape_for_few_tiles: KernelShape,
    pub profile: Profile,
    pub tiles_per_bank: u32,
    /// Whether shaders keep wgpu's run-time checks, which cost most of their speed.
    pub checked: bool,
    /// Whether a small board may start on quick circuits, and leave optimising them until later.
    pub starts_quickly: bool,
}

/// What differs between a real GPU and a software adapter. Any adapter can run either profile.
#[derive(Clone, Copy, Debug)]
pub struct Profile {
    /// Software adapters run both sides of every branch, so testing first only adds work.
    pub skips_branches: bool,
    /// How many generations ahead to wake tiles. Real GPUs have lanes to spare, and lose more to
    /// each scan.
    pub reach: u32,
    /// Whether the host plans while the adapter steps. That takes twice the scans, and gains
    /// nothing if host and adapter share the same cores.
    pub plans_ahead: bool,
    /// Up to this many awake tiles are stepped by quarters. `transfer/quarter.wgsl` says why.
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
            starts_quickly: true,
            gpu,
        }
    }

    /// Uses `shape`, on whole tiles and with optimised circuits, however many tiles are awake.
    pub fn with_only(&self, shape: KernelShape) -> Self {
        let profile = Profile { max_quartered_tiles: 0, ..self.profile };
        Self { shape, shape_for_few_tiles: shape, profile, starts_quickly: false, ..self.clone() }
    }

    /// A setup that steps any board of up to `tiles` tiles with the kernel for exactly that many.
    pub fn with_kernel_for(&self, tiles: u64) -> Self {
        if tiles <= u64::from(self.profile.max_quartered_tiles) {
            Self { profile: self.profile, ..self.with_only(self.shape_for(tiles).for_quarters()) }
        } else {
            self.with_only(self.shape_for(tiles))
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
        if tiles < FEW_TILES { self.shape_for_few_tiles } else { self.shape }
    }
}
