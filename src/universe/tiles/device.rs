//! A `Device` is a GPU or the CPU, together with the memory budget for the boards on it.

use std::sync::Arc;

use fearless_simd::Level;

use super::{Grid, TileUniverse};
use crate::backend::Backend;
use crate::backend::cpu::CpuBackend;
use crate::backend::cpu::thin::ThinBackend;
use crate::backend::gpu::{GpuBackend, GpuSetup};
use crate::universe::{Budget, Lease};
use crate::{Edge, Result, Rule};

#[derive(Clone)]
pub enum Processor {
    Gpu(GpuSetup),
    /// The CPU, with the set of vector instructions to use.
    Cpu(Level),
}

#[derive(Clone)]
pub struct Device {
    pub processor: Processor,
    pub budget: Arc<Budget>,
}

impl Processor {
    pub fn memory_for(&self, tiles: u64, rule: Rule) -> u64 {
        match self {
            Self::Gpu(setup) => setup.bytes_for(tiles, rule),
            Self::Cpu(_) => CpuBackend::bytes_for(tiles, rule),
        }
    }
}

impl Device {
    pub fn cpu(level: Level) -> Self {
        Self { processor: Processor::Cpu(level), budget: Budget::for_main_memory() }
    }

    pub fn gpu(setup: GpuSetup) -> Self {
        let has_own_memory = setup.gpu.info.device_type == wgpu::DeviceType::DiscreteGpu;
        let budget = if has_own_memory { Budget::for_gpu() } else { Budget::for_main_memory() };
        Self { processor: Processor::Gpu(setup), budget }
    }

    pub fn with_memory_limit(self, bytes: u64) -> Self {
        Self { budget: Budget::new(bytes), ..self }
    }

    /// Whether the two are clones of one device, and so share a budget.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.budget, &other.budget)
    }

    /// Makes an empty universe on this device.
    pub fn universe(&self, grid: Grid, edge: Edge, rule: Rule) -> Result<TileUniverse> {
        let backend: Box<dyn Backend> = match &self.processor {
            Processor::Gpu(setup) => Box::new(GpuBackend::new(setup.clone(), rule, edge)?),
            &Processor::Cpu(level) => match ThinBackend::new(level, rule, edge, grid.board()) {
                Some(thin) => Box::new(thin),
                None => Box::new(CpuBackend::new(level, rule, edge)),
            },
        };
        Ok(TileUniverse::new(backend, Lease::new(self.budget.clone()), grid, rule))
    }
}
