//! Chooses the kernel that steps the present jobs, estimates what it costs, and dispatches its
//! passes.

use std::sync::Arc;

use super::job_lists::UploadedGroup;
use super::lookups::Lookups;
use super::pace::TILE_ACCESS;
use super::records::Pass;
use super::shader::{Shader, StepVariant};
use super::stream::BoundKernel;
use super::sums::Sums;
use super::tuning::BoardKind;
use super::{Gpu, GpuBackend, KernelShape, MIN_TILES_OF_LARGE_BOARD, banks, trial};
use crate::backend::{Backend, Passes};
use crate::geometry::tile::HALO;
use crate::rule::states::{StateCircuit, TwoStateRule};
use crate::{Edge, Result, Rule};

/// Which kernels step the cells, and what those need.
pub enum Method {
    /// A circuit of gates. The number is the cost of a generation, as a multiple of Life's.
    Circuit(u32),
    /// Running sums, for a wide rule whose range is too large for a circuit.
    Sums(Box<Sums>),
    /// A lookup for each cell, for a rule file that is too large for a circuit.
    Lookups(Lookups),
}

impl Method {
    pub fn new(gpu: &Arc<Gpu>, rule: Rule) -> Result<Self> {
        Ok(match (StateCircuit::of(rule), rule.lookup()) {
            (Some(StateCircuit { two_state: TwoStateRule::RunningSums(wide), .. }), _) => {
                Method::Sums(Sums::new(gpu, rule, wide)?.into())
            }
            (Some(circuit), _) => Method::Circuit(circuit.cost()),
            (None, Some(lookup)) => Method::Lookups(Lookups::new(gpu, rule, lookup)?),
            (None, _) => Method::Circuit(1),
        })
    }
}

/// For each group of jobs, the kernels that copy in its *ghosts* (its neighbours from other banks),
/// and the kernel that steps it.
type PassKernels = Vec<(Vec<BoundKernel>, BoundKernel)>;

impl GpuBackend {
    pub(super) fn kind(&self) -> BoardKind {
        BoardKind::new(self.rule, self.jobs.count.into())
    }

    /// The simplest kernel of `shape` that can do these jobs.
    pub(super) fn variant(&self, shape: KernelShape) -> StepVariant {
        let has_deep_halo = self.rule.is_life_like() && self.jobs.max_halo >= 2 * HALO;
        let quarters = shape.quarters && has_deep_halo;
        StepVariant {
            rule: self.rule,
            edge: if self.jobs.has_walls || self.setup.handles_any_job {
                self.edge
            } else {
                Edge::Torus
            },
            shape: KernelShape { quarters, ..shape },
            ragged: self.jobs.ragged || self.setup.handles_any_job,
            has_only_low_states: self.has_only_low_states(),
            skips_branches: self.setup.profile.skips_branches,
            is_optimised: self.time_before_optimising.is_zero()
                || u64::from(self.jobs.count) >= MIN_TILES_OF_LARGE_BOARD,
        }
    }

    /// The preferred kernel for the present jobs. If it uses subgroup shuffles and fails its trial,
    /// `tried_step_shader` returns a different one.
    pub(super) fn step_shader(&self) -> Shader {
        match &self.method {
            Method::Circuit(_) => Shader::Step(self.variant(self.shape)),
            Method::Lookups(lookups) => lookups.shader,
            Method::Sums(_) => Shader::StepWide(self.rule),
        }
    }

    /// Whether a job may have a neighbour in another bank, which the kernel for ghosts must fetch.
    pub(super) fn has_ghosts(&self) -> bool {
        !matches!(self.method, Method::Sums(_))
            && (self.setup.handles_any_job
                || self.jobs.groups.iter().any(|group| !group.imports.is_empty()))
    }

    /// Returns the kernel that steps the present jobs, once it has passed its trial.
    pub(super) fn tried_step_shader(&mut self) -> Result<Shader> {
        self.scan_for_high_states()?;
        let shader = match self.step_shader() {
            Shader::Step(variant) => Shader::Step(trial::working(&self.setup, variant)?),
            shader => self.try_first(shader).map(|()| shader)?,
        };
        if self.has_ghosts() {
            self.try_first(Shader::Ghosts)?;
        }
        Ok(shader)
    }

    /// The estimated cost of one workgroup's pass, in the same units as `TILE_ACCESS`.
    fn work_per_window(&self, generations: u32) -> u32 {
        match &self.method {
            Method::Circuit(cost) => TILE_ACCESS * self.rule.planes() as u32 + cost * generations,
            Method::Sums(sums) => sums.work_per_tile(),
            Method::Lookups(lookups) => lookups.work_per_window(generations),
        }
    }

    /// The estimated cost of a full pass over one job.
    pub(super) fn work_per_job(&self) -> u32 {
        match &self.method {
            Method::Circuit(_) if self.variant(self.shape).shape.quarters => {
                4 * (TILE_ACCESS / 8 + HALO)
            }
            Method::Lookups(lookups) => {
                lookups.windows_per_job * lookups.work_per_window(lookups.max_pass_length)
            }
            _ => self.work_per_window(self.max_pass_length()),
        }
    }

    /// Runs `batch` with `shader`, which must be one that steps a tile from its eight neighbours.
    pub(super) fn run(&mut self, shader: Shader, batch: Passes) -> Result<()> {
        let mut kernels_by_direction: [Option<PassKernels>; 2] = [None, None];
        let (windows_per_job, max_length) = match (shader, &self.method) {
            (Shader::Step(variant), _) if variant.shape.quarters => (4, self.jobs.max_halo),
            (_, Method::Lookups(lookups)) => {
                lookups.clear_cache(&mut self.stream())?;
                (lookups.windows_per_job, lookups.max_pass_length)
            }
            _ => (1, HALO),
        };
        for (pass, range) in batch.generation_ranges(max_length).enumerate() {
            let (parity, generations) = (range.start, range.len() as u32);
            let kernels =
                kernels_by_direction[pass % 2].get_or_insert_with(|| self.bind_pass(shader));
            let mut stream = self.stream();
            for (group, (imports, step)) in self.jobs.groups.iter().zip(kernels) {
                for ((_, crossings), import) in group.imports.iter().zip(imports) {
                    stream.dispatch(import, crossings.clone(), TILE_ACCESS, |first| first)?;
                }
                let pass = |first_window| Pass { first_window, generations, parity };
                let windows = 0..group.count * windows_per_job;
                stream.dispatch(step, windows, self.work_per_window(generations), pass)?;
            }
            drop(stream);
            self.banks.swap();
        }
        self.stream().flush()
    }

    fn bind_pass(&self, shader: Shader) -> PassKernels {
        let stream = self.stream();
        let bind = |shader, list: &wgpu::Buffer, from: &banks::Buffers, to: &banks::Buffers| {
            stream.bind(shader, &[list, &from.cells, &from.sides, &to.cells, &to.sides])
        };
        let banks = &self.banks.banks;
        let bind_group = |UploadedGroup { bank, jobs, crossings, imports, .. }: &UploadedGroup| {
            let (from, to) = (&banks[*bank].current, &banks[*bank].other);
            let step = match &self.method {
                Method::Lookups(Lookups { buffer, cache, .. }) => {
                    let buffers = [jobs, &from.cells, &from.sides, buffer, &to.cells];
                    stream.bind(shader, &Vec::from_iter(buffers.into_iter().chain(cache)))
                }
                _ => bind(shader, jobs, from, to),
            };
            let sources = imports.iter().map(|(source, _)| &banks[*source].current);
            (sources.map(|source| bind(Shader::Ghosts, crossings, source, from)).collect(), step)
        };
        self.jobs.groups.iter().map(bind_group).collect()
    }
}
