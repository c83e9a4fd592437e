//! Compiles a GPU's search kernels on a background thread, and checks each one against the CPU.

use std::sync::Arc;

use super::dictionary::ShapeDictionary;
use super::report_reader::ReportReader;
use super::runner::SoupRunner;
use super::soups::SoupSource;
use crate::backend::gpu::soups::{Arena, Report, SoupBatch, SoupDevice, SoupKernel};
use crate::backend::gpu::{GpuSetup, trial};
use crate::objects::sorted;
use crate::pattern::soup_start::SoupStart;
use crate::platform::threads::Task;
use crate::{Result, Symmetry};

/// Each kernel is checked on this many soups.
const SOUPS_PER_KERNEL_CHECK: u64 = 12;
/// Each kernel is also run for only this many generations. Few soups settle so soon, so that checks
/// how the kernel sends unfinished cells back.
const SHORT_CHECK_GENERATIONS: u32 = 240;

/// Starts compiling and checking the kernel of each arena. Dropping the task waits for the kernel
/// that is being compiled, and skips the others.
pub fn start_compiling(
    setup: GpuSetup,
    soups: SoupSource,
    dictionary: Arc<ShapeDictionary>,
) -> Task<Result<SoupKernel>> {
    Task::start(move |control| {
        let table = soups.collisions.as_ref().map(|it| it.table_for_gpu());
        let mut kernel = SoupKernel::new(&setup, soups.rule, table.as_deref())?;
        let mut runner = soups.runner_factory(Default::default())();
        let mut reader = ReportReader::new(&mut runner, &dictionary);
        for arena in kernel.arenas() {
            control.check()?;
            if soups.collisions.as_ref().is_some_and(|it| !arena.has_room_for_collisions(it.side)) {
                continue;
            }
            let soups_on_trial = Vec::from_iter((0..SOUPS_PER_KERNEL_CHECK).map(|number| {
                Some(soups.generated(number))
                    .filter(|it| table.is_some() || arena.has_room_for(it.side()))
                    .unwrap_or_else(|| Symmetry::default().soup(&number.to_string()))
            }));
            trial::require(&setup, kernel.shader(arena), soups.rule, || {
                kernel_is_correct(&mut kernel, arena, &soups_on_trial, &dictionary, &mut reader)
            })?;
        }
        Ok(kernel)
    })
}

/// Whether the kernel of `arena` reports correctly on `soups`, which are numbered from 0, in a short
/// run and in a full one.
fn kernel_is_correct(
    kernel: &mut SoupKernel,
    arena: Arena,
    soups: &[SoupStart],
    dictionary: &ShapeDictionary,
    reader: &mut ReportReader,
) -> Result<bool> {
    for max_generations in [SHORT_CHECK_GENERATIONS, arena.max_generations()] {
        let (reports, _) = kernel.start(SoupBatch {
            arena,
            numbers: &Vec::from_iter(0..soups.len() as u64),
            soups,
            dictionary: &dictionary.entries,
            max_generations,
            keeps_outgrown: true,
            max_leftovers: soups.len(),
        })?()?;
        if !(0..soups.len()).all(|at| report_is_correct(&reports.get(at), &soups[at], reader)) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether the objects or the cells in `report` are those that the CPU gets by running `soup`
/// itself. A report that a search would not use counts as correct.
fn report_is_correct(report: &Report, soup: &SoupStart, reader: &mut ReportReader) -> bool {
    if reader.count_objects(report).is_some() {
        let reported = sorted(reader.runner.objects.clone());
        reader.runner.run(soup);
        reported == sorted(reader.runner.objects.clone())
    } else if reader.restore_soup(report).is_some() {
        let SoupRunner { soup_cells, catalogue, .. } = &mut *reader.runner;
        let reported = sorted(soup_cells.cells());
        soup_cells.start(soup);
        while soup_cells.generation < report.generation() {
            soup_cells.pass(catalogue);
        }
        reported == sorted(soup_cells.cells())
    } else {
        true
    }
}
