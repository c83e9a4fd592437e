//! The settings that depend on the kind of adapter, such as the shape of the step kernel.

use std::sync::Arc;

use super::banks::Banks;
use super::kernel_shape::MAX_QUICKLY_COMPILED_ROWS;
use super::tuning::{self, BoardKind};
use super::{Gpu, KernelShape, adapter};
use crate::Rule;
use crate::platform::clock::Duration;

/// With at least this many awake tiles, even a short run repays a slow compile. Such a board starts
/// with the adapter's default shape and with optimised circuits.
pub const MIN_TILES_OF_LARGE_BOARD: u64 = 512;

/// An open GPU, and the settings with which boards run on it.
#[derive(Clone)]
pub struct GpuSetup {
    pub gpu: Arc<Gpu>,
    /// The shape that is likely to be fastest on a large board, or else the fixed one.
    pub shape: KernelShape,
    pub shape_choice: ShapeChoice,
    pub profile: Profile,
    /// The number of tiles in one pair of storage buffers. `banks.rs` explains banks.
    pub tiles_per_bank: u32,
    /// Whether a small board may start with the first circuits found for its rule, and optimise
    /// them only if the run goes on.
    pub defers_optimising: bool,
    /// Whether the step kernel always has the code for walls and for odd sizes, whatever the jobs.
    /// With a fixed kernel, a board then needs only one, which can be compiled before it has cells.
    pub handles_any_job: bool,
}

/// How a board gets the shape of its step kernel.
#[derive(Clone, Copy)]
pub enum ShapeChoice {
    /// It always has `GpuSetup::shape`.
    Fixed,
    /// It has the fastest shape that has been found for its kind, or else `GpuSetup::shape`.
    #[cfg(feature = "cli")]
    BestKnown,
    /// As `BestKnown`, but a small board would rather start with a shape that compiles quickly.
    /// Other shapes are tried once boards of its kind have been stepped for the time `after`.
    Tuned { after: Duration },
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
}

impl Profile {
    pub const HARDWARE: Self = Self { skips_branches: true, reach: 192, plans_ahead: true };
    pub const SOFTWARE: Self = Self { skips_branches: false, reach: 64, plans_ahead: false };
}

impl GpuSetup {
    pub fn new(gpu: Arc<Gpu>) -> Self {
        let is_software = adapter::is_software(&gpu.info);
        let tuned = tuning::record(&gpu).default_shape(&gpu);
        Self {
            shape: tuned.unwrap_or_else(|| KernelShape::default_for(&gpu)),
            shape_choice: ShapeChoice::Tuned { after: Duration::from_secs(1) },
            profile: if is_software { Profile::SOFTWARE } else { Profile::HARDWARE },
            tiles_per_bank: Banks::largest(&gpu, 1),
            defers_optimising: true,
            handles_any_job: false,
            gpu,
        }
    }

    /// A setup whose kernels always have `shape`, and use optimised circuits.
    pub fn with_fixed_kernel(&self, shape: KernelShape) -> Self {
        Self { shape, shape_choice: ShapeChoice::Fixed, defers_optimising: false, ..self.clone() }
    }

    /// A setup for measuring. Each board has the best kernel that is known from the start, and no
    /// others are tried meanwhile.
    #[cfg(feature = "cli")]
    pub fn with_best_known_kernels(&self) -> Self {
        Self { shape_choice: ShapeChoice::BestKnown, defers_optimising: false, ..self.clone() }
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

    /// The shape with which a board of so many awake `tiles` starts.
    pub fn first_shape(&self, rule: Rule, tiles: u64) -> KernelShape {
        let unmeasured = match self.shape_choice {
            ShapeChoice::Fixed => return self.shape,
            ShapeChoice::Tuned { .. } if tiles < MIN_TILES_OF_LARGE_BOARD => {
                self.shape.with_max_rows(MAX_QUICKLY_COMPILED_ROWS)
            }
            _ => self.shape,
        };
        let kind = BoardKind::new(rule, tiles);
        tuning::record(&self.gpu).fastest(&self.gpu, kind).unwrap_or(unmeasured)
    }
}
