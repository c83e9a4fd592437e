//! Compiles a GPU's search kernels in a thread of their own, and tries each against the host.

use std::sync::Arc;

use super::dictionary::Dictionary;
use super::reader::ReportReader;
use super::runner::SoupRunner;
use super::soups::Soups;
use crate::backend::gpu::soups::{Arena, Report, SoupBatch, SoupDevice, SoupKernel};
use crate::backend::gpu::{GpuSetup, trial};
use crate::objects::sorted;
use crate::pattern::soup_start::SoupStart;
use crate::platform::cancel;
use crate::platform::threads::Task;
use crate::{Result, Symmetry};

const TRIAL_SOUPS: u64 = 12;
/// Few soups settle this soon, so a trial this short tests handing cells back to the host.
const SHORT_TRIAL_GENERATIONS: u32 = 240;

/// Dropping the task waits for the kernel that is being compiled, but not for the rest.
pub fn start(
    setup: GpuSetup,
    soups: Soups,
    dictionary: Arc<Dictionary>,
) -> Task<Result<SoupKernel>> {
    Task::start(move |stop| {
        let (mut kernel, mut runner) =
            (SoupKernel::new(&setup, soups.rule)?, soups.runners(Default::default())());
        let mut reader = ReportReader::new(&mut runner, &dictionary);
        for arena in kernel.arenas() {
            cancel::check(stop)?;
            let soups_on_trial = Vec::from_iter((0..TRIAL_SOUPS).map(|number| {
                Some(soups.hashed(number))
                    .filter(|it| arena.has_room_for(it.side()))
                    .unwrap_or_else(|| Symmetry::default().soup(&number.to_string()))
            }));
            trial::require(&setup, kernel.shader(arena), soups.rule, || {
                agrees(&mut kernel, arena, &soups_on_trial, &dictionary, &mut reader)
            })?;
        }
        Ok(kernel)
    })
}

fn agrees(
    kernel: &mut SoupKernel,
    arena: Arena,
    soups: &[SoupStart],
    dictionary: &Dictionary,
    reader: &mut ReportReader,
) -> Result<bool> {
    for most_generations in [SHORT_TRIAL_GENERATIONS, arena.most_generations()] {
        let (reports, _) = kernel.start(SoupBatch {
            arena,
            soups,
            dictionary: &dictionary.entries,
            most_generations,
            keeps_outgrown: true,
            most_leftovers: soups.len(),
        })?()?;
        if !soups.iter().zip(0..).all(|(soup, index)| is_true(&reports.get(index), soup, reader)) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether all that a search would take from `report` is what the host finds by itself.
fn is_true(report: &Report, soup: &SoupStart, reader: &mut ReportReader) -> bool {
    if reader.count(report).is_some() {
        let reported = sorted(reader.runner.objects.clone());
        reader.runner.run(soup);
        reported == sorted(reader.runner.objects.clone())
    } else if reader.restore(report).is_some() {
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
