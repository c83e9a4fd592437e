//! Tests each kernel before its first use on a board. Such a *trial* runs the kernel on a few
//! tiles, and compares the result with the CPU backend's.
//!
//! That catches a driver that compiles a kernel wrongly. It also catches a kernel that uses
//! subgroup shuffles when its workgroup is not exactly one subgroup. DirectX 12 can misreport the
//! size of a subgroup, and a compiler may choose a different size for each shader, so the only sure
//! test is to run that very kernel.

mod others;
mod steps;
#[cfg(test)]
mod tests;

use fearless_simd::Level;

use super::shader::{Shader, StepVariant};
use super::{GpuBackend, GpuSetup, KernelShape};
use crate::backend::cpu::CpuBackend;
use crate::backend::{Backend, Brush, Patch, Placed};
use crate::geometry::key::{Seed, soup_threshold};
use crate::{Edge, Error, Result, Rule};

/// Returns `variant` if it passes its trial, or else the same variant without shuffles.
pub fn working(setup: &GpuSetup, variant: StepVariant) -> Result<StepVariant> {
    let (shader, rule) = (Shader::Step(variant), variant.rule);
    let trial = || {
        let agrees = steps::agree(setup, shader, rule)?;
        if !agrees && variant.shape.shuffles {
            log::warn!("subgroup shuffles fail with this driver, so workgroup memory is used");
        }
        Ok(agrees)
    };
    if !variant.shape.shuffles {
        require(setup, shader, rule, trial).map(|()| variant)
    } else if setup.gpu.trials.passes((shader, rule), trial)? {
        Ok(variant)
    } else {
        let shape = KernelShape { shuffles: false, ..variant.shape };
        working(setup, StepVariant { shape, ..variant })
    }
}

/// Returns an error unless `trial` says that `shader` works. The trial runs only the first time.
pub fn require(
    setup: &GpuSetup,
    shader: Shader,
    rule: Rule,
    trial: impl FnOnce() -> Result<bool>,
) -> Result<()> {
    if setup.gpu.trials.passes((shader, rule), trial)? {
        return Ok(());
    }
    log::info!("{shader:?} failed its trial");
    Err(Error::Gpu(format!(
        "the driver of {} computes wrong cells; update it, or use the CPU engine",
        setup.gpu.info.name
    )))
}

impl GpuBackend {
    /// Returns an error unless `shader` passes its trial. The search's kernels are tried in
    /// `search`, and the receipt kernel is checked by every read-back.
    pub(super) fn try_first(&self, shader: Shader) -> Result<()> {
        if self.is_on_trial {
            return Ok(());
        }
        let setup = &self.setup;
        let trial = match shader {
            Shader::Paint => others::paint_agrees,
            Shader::ActivityScan => others::scan_agrees,
            Shader::Ghosts => others::copy_agrees,
            Shader::Tally => others::tally_agrees,
            _ => {
                let trial = || steps::agree(setup, shader, self.rule);
                return require(setup, shader, self.rule, trial);
            }
        };
        require(setup, shader, Rule::default(), || trial(setup))
    }
}

/// A GPU backend and a CPU backend, each with `tiles` empty tiles.
fn backends(
    setup: &GpuSetup,
    rule: Rule,
    edge: Edge,
    tiles: usize,
) -> Result<(GpuBackend, CpuBackend)> {
    let mut gpu = GpuBackend { is_on_trial: true, ..GpuBackend::new(setup.clone(), rule, edge)? };
    let mut cpu = CpuBackend::new(Level::new(), rule, edge);
    let slots = (tiles * rule.planes()) as u32;
    gpu.resize(slots)?;
    cpu.resize(slots)?;
    Ok((gpu, cpu))
}

/// Fills one plane of `tile` with its part of a soup, whose live cells are in states 1 to `states`.
fn fill(
    backend: &mut dyn Backend,
    tile: Placed,
    density: f64,
    plane: usize,
    states: u32,
) -> Result<()> {
    let (seed, threshold) = (Seed::new(0), soup_threshold(density));
    let (tile, cells) = (tile.in_plane(plane), Vec::new());
    let patch = Patch { tile, columns: 0..tile.width, rows: 0..tile.height, cells };
    backend.paint(&[patch], Brush::SoupStates { seed, threshold, states, plane: plane as u32 })
}
