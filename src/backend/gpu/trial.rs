//! Tries each step kernel on one tile, against the CPU engine, before it touches a board.
//!
//! A kernel that shuffles needs its workgroup to be exactly one subgroup. DirectX 12 can misreport
//! the number of lanes, and compilers may choose it shader by shader, so only running the very
//! kernel tells. The same trial catches a driver that compiles a kernel wrongly.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};

use fearless_simd::Level;

use super::shader::{Shader, StepVariant};
use super::{GpuBackend, GpuSetup, Shape};
use crate::backend::cpu::CpuBackend;
use crate::backend::{Backend, Batch, Brush, Job, NO_TILE, Patch, Placed};
use crate::key::{Seed, soup_threshold};
use crate::tile::TILE;
use crate::{Edge, Error, Result};

/// Enough for both circuits of a B0 rule, and too few for a soup to die out.
const BATCH: Batch = Batch { passes: 1, generations: 2, first_generation: 0 };

#[derive(Default)]
pub struct Trials {
    passed: Mutex<HashMap<(StepVariant, bool), bool>>,
    /// A trial is also when its kernel is compiled, even by drivers that wait for the first use.
    under_way: Mutex<()>,
}

impl Trials {
    /// `None` during a trial. Otherwise none starts until the guard is dropped.
    pub fn hold_off(&self) -> Option<MutexGuard<'_, ()>> {
        match self.under_way.try_lock() {
            Err(TryLockError::WouldBlock) => None,
            Err(TryLockError::Poisoned(guard)) => Some(guard.into_inner()),
            Ok(guard) => Some(guard),
        }
    }

    /// `variant` if it works, or else the same without shuffles.
    pub fn working(&self, setup: &GpuSetup, variant: StepVariant) -> Result<StepVariant> {
        if self.passes(setup, variant)? {
            return Ok(variant);
        }
        if !variant.shape.shuffles {
            return Err(Error::Gpu(format!(
                "the driver of {} computes wrong cells; update it, or use the CPU engine",
                setup.gpu.info.name
            )));
        }
        let shape = Shape { shuffles: false, ..variant.shape };
        self.working(setup, StepVariant { shape, ..variant })
    }

    fn passes(&self, setup: &GpuSetup, variant: StepVariant) -> Result<bool> {
        let mut passed = self.passed.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&known) = passed.get(&(variant, setup.checked)) {
            return Ok(known);
        }
        let _turn = self.under_way.lock().unwrap_or_else(PoisonError::into_inner);
        let agrees = agrees_with_cpu(setup, variant)?;
        if !agrees && variant.shape.shuffles {
            log::warn!("subgroup shuffles fail with this driver, so workgroup memory is used");
        }
        passed.insert((variant, setup.checked), agrees);
        Ok(agrees)
    }
}

fn agrees_with_cpu(setup: &GpuSetup, variant: StepVariant) -> Result<bool> {
    let mut gpu = GpuBackend::new(setup.clone(), variant.rule, variant.edge)?;
    let mut cpu = CpuBackend::new(Level::new(), variant.rule, variant.edge);
    lay_out_soup(&mut gpu, variant)?;
    lay_out_soup(&mut cpu, variant)?;
    gpu.run(Shader::Step(variant), BATCH)?;
    cpu.step(BATCH)?;
    let slots = Vec::from_iter(0..variant.rule.planes() as u32);
    Ok(gpu.read(&slots)? == cpu.read(&slots)?)
}

/// A board of one tile, of the kind that `variant` is for.
fn lay_out_soup(backend: &mut dyn Backend, variant: StepVariant) -> Result<()> {
    let side = if variant.ragged { TILE - 3 } else { TILE };
    let (neighbour, walls) = match variant.edge {
        Edge::Torus => (0, 0),
        _ => (NO_TILE, Job::WEST_WALL | Job::EAST_WALL | Job::NORTH_WALL | Job::SOUTH_WALL),
    };
    let mut slots = [neighbour; 9];
    slots[4] = 0;
    let tile = Placed { slot: 0, x: 0, y: 0, width: side, height: side };
    let patch = Patch { tile, columns: 0..side, rows: 0..side, cells: Vec::new() };
    backend.resize(variant.rule.planes() as u32)?;
    backend.paint(&[patch], Brush::Soup { seed: Seed::new(0), threshold: soup_threshold(0.4) })?;
    let job = Job { slots, width: side, height: side, west_width: side, north_height: side, walls };
    backend.set_jobs(vec![job])
}
