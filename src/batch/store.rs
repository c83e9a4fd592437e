//! Holds a batch's cells in main memory or on a GPU, and gives both the same methods.

use std::borrow::Cow;
use std::ops::Range;

use crate::backend::batch::{BatchShape, BatchStep, GroupCounts};
use crate::backend::cpu::batch::BatchKernel;
use crate::backend::gpu::batch::GpuBatch;
use crate::board::engine::table;
use crate::platform::{machine, threads};
use crate::universe::Lease;
use crate::universe::tiles::{Device, Processor};
use crate::{Engine, Error, Result};

/// About how many cells of a batch the CPU takes through a typical run of 1,000 generations in a second.
const CPU_CELLS_RUN_PER_SECOND: f64 = 70e6;

pub struct BatchStore {
    storage: CellStorage,
    _lease: Lease,
}

enum CellStorage {
    Cpu(Box<BatchKernel>, Vec<u32>),
    Gpu(Box<GpuBatch>),
}

impl BatchStore {
    /// Makes room for `count` groups, and fills them. `cells` gives the words of a range of groups.
    pub fn new(
        engine: &Engine,
        shape: BatchShape,
        count: usize,
        cells: &dyn Fn(Range<usize>) -> Result<Vec<u32>>,
    ) -> Result<Self> {
        let bytes = shape.size.rect().area().saturating_mul(4).saturating_mul(count as u64);
        let cpu_seconds = 8.0 * bytes as f64 / CPU_CELLS_RUN_PER_SECOND;
        engine.on_first_working_device(cpu_seconds, |Device { processor, budget }| {
            let mut lease = Lease::new(budget);
            let storage = match processor {
                Processor::Cpu(level) => {
                    let working = BatchKernel::bytes_per_thread(&shape)
                        .saturating_mul(threads::count().min(count) as u64);
                    lease.resize(bytes.saturating_add(working))?;
                    CellStorage::Cpu(
                        BatchKernel::new(level, shape.clone(), count)?.into(),
                        cells(0..count)?,
                    )
                }
                Processor::Gpu(setup) => {
                    // What the device has no room for stays on the host.
                    let limit = lease.spare_bytes().saturating_add(machine::free_memory());
                    if bytes > limit {
                        return Err(Error::OutOfMemory { needed: bytes, limit: Some(limit) });
                    }
                    let batch =
                        GpuBatch::new(&setup, shape.clone(), count, lease.spare_bytes(), cells)?;
                    batch.compile_kernels()?;
                    lease.resize(batch.bytes())?;
                    CellStorage::Gpu(batch.into())
                }
            };
            Ok(Self { storage, _lease: lease })
        })
    }

    pub fn engine_name(&self) -> &'static str {
        if let CellStorage::Gpu(_) = self.storage { table::GPU.name } else { table::CPU.name }
    }

    /// Advances every board. If `is_counted`, it returns each group's counts after each generation.
    pub fn step(&mut self, step: &BatchStep, is_counted: bool) -> Result<Vec<GroupCounts>> {
        match &mut self.storage {
            CellStorage::Cpu(kernel, words) => Ok(kernel.step(words, step, is_counted)),
            CellStorage::Gpu(batch) => batch.step(step, is_counted),
        }
    }

    /// Calls `visit` with the words of all the groups, some at a time, and the number of the first.
    pub fn visit_cell_words(&mut self, mut visit: impl FnMut(usize, &[u32])) -> Result<()> {
        match &mut self.storage {
            CellStorage::Cpu(_, words) => visit(0, words),
            CellStorage::Gpu(batch) => batch.read(visit)?,
        }
        Ok(())
    }

    /// The `length` words of one group.
    pub fn read_group(&mut self, group: usize, length: usize) -> Result<Cow<'_, [u32]>> {
        Ok(match &mut self.storage {
            CellStorage::Cpu(_, words) => words[group * length..][..length].into(),
            CellStorage::Gpu(batch) => batch.read_group(group)?.into(),
        })
    }

    /// Lets `change` edit the `length` words of one group.
    pub fn change_group(
        &mut self,
        group: usize,
        length: usize,
        change: impl FnOnce(&mut [u32]),
    ) -> Result<()> {
        match &mut self.storage {
            CellStorage::Cpu(_, words) => change(&mut words[group * length..][..length]),
            CellStorage::Gpu(batch) => {
                let mut words = batch.read_group(group)?;
                change(&mut words);
                batch.write_group(group, &words)?;
            }
        }
        Ok(())
    }
}
