//! The trials of the kernels that do not step cells: painting, copying, the activity scan and the
//! tally.

use std::ops::Range;

use super::{backends, fill};
use crate::backend::gpu::GpuSetup;
use crate::backend::{Backend, Brush, Patch, Placed};
use crate::geometry::key::{Seed, soup_threshold};
use crate::geometry::tile::{self, Extent, Row, TILE};
use crate::{Edge, Result, Rule};

/// A tile whose sides are not multiples of eight, with negative and positive coordinates.
const RAGGED: Placed = Placed { slot: 0, x: -100, y: -7, width: TILE - 3, height: TILE - 5 };

/// A patch of `RAGGED`, with random cells for the brushes that use them.
fn patch(columns: Range<u32>, rows: Range<u32>) -> Patch {
    let (mut random, mask) = (fastrand::Rng::with_seed(1), tile::column_mask(columns.clone()));
    let cells = rows.clone().map(|_| mask.map(|word| word & random.u32(..))).collect();
    Patch { tile: RAGGED, columns, rows, cells }
}

pub fn paint_agrees(setup: &GpuSetup) -> Result<bool> {
    let (mut gpu, mut cpu) = backends(setup, Rule::default(), Edge::Torus, 1)?;
    let (seed, threshold) = (Seed::new(1), soup_threshold(0.4));
    let states = Brush::SoupStates { seed, threshold, states: 7, plane: 2 };
    let brushes = [Brush::Soup { seed, threshold }, states, Brush::Set, Brush::Flip, Brush::Clear];
    // Each brush covers a smaller area than the one before, so that some of every brush's cells
    // remain to be compared.
    for (brush, inset) in brushes.into_iter().zip((0..).step_by(19)) {
        let patch = [patch(inset..RAGGED.width - inset, inset..RAGGED.height - inset)];
        gpu.paint(&patch, brush)?;
        cpu.paint(&patch, brush)?;
    }
    Ok(gpu.read(&[0])? == cpu.read(&[0])?)
}

pub fn copy_agrees(setup: &GpuSetup) -> Result<bool> {
    let (mut gpu, mut cpu) = backends(setup, Rule::default(), Edge::Torus, 2)?;
    let full = Placed { width: TILE, height: TILE, ..RAGGED };
    let planes = [0, 1].map(|plane| full.in_plane(plane));
    (0..2).try_for_each(|plane| fill(&mut cpu, full, 0.5, plane, 2))?;
    let (raw, swapped) =
        (cpu.read_raw(&planes, Default::default())?()?, [(1, planes[0]), (0, planes[1])]);
    gpu.write_raw(&raw, &swapped)?;
    cpu.write_raw(&raw, &swapped)?;
    let has_same_words = gpu.read_raw(&planes, Default::default())?()?
        == cpu.read_raw(&planes, Default::default())?()?;
    Ok(has_same_words && gpu.read(&[0, 1])? == cpu.read(&[0, 1])?)
}

pub fn scan_agrees(setup: &GpuSetup) -> Result<bool> {
    let (mut gpu, _) = backends(setup, Rule::default(), Edge::Torus, 1)?;
    // The cells lie far apart, alone or one above another, so that the result is wrong if the scan
    // misses any of them.
    let singles = (0..13).map(|index| (17 * index + 2, 230 - 19 * index));
    let cells = Vec::from_iter(singles.chain([(230, 41), (230, 42)]));
    let (live, changed) = (&cells[..], &cells[6..]);
    let set = |gpu: &mut dyn Backend, cells: &[(u32, u32)]| {
        let mut rows = vec![Row::default(); RAGGED.height as usize];
        cells.iter().for_each(|&(x, y)| rows[y as usize] = tile::column_mask(x..x + 1));
        gpu.paint(&[Patch { cells: rows, ..patch(0..RAGGED.width, 0..RAGGED.height) }], Brush::Set)
    };
    set(&mut gpu, &cells[..6])?;
    gpu.banks.swap();
    set(&mut gpu, live)?;

    let extent = |cells: &[(u32, u32)]| {
        let extents = cells.iter().map(|&(x, y)| Extent::covering(&(x..x + 1), &(y..y + 1)));
        extents.fold(Extent::default(), Extent::union)
    };
    let activity = gpu.scan_activity(&[0])?()?[0];
    Ok([activity.live, activity.changed] == [live, changed].map(extent))
}

pub fn tally_agrees(setup: &GpuSetup) -> Result<bool> {
    // A tally of odd states looks at the next slot too, so that must be in the same bank.
    let setup = GpuSetup { tiles_per_bank: 2, ..setup.clone() };
    let (mut gpu, mut cpu) = backends(&setup, Rule::default(), Edge::Torus, 2)?;
    for plane in 0..2 {
        fill(&mut gpu, RAGGED, 0.3, plane, 2)?;
        fill(&mut cpu, RAGGED, 0.3, plane, 2)?;
    }
    let tallies = |backend: &dyn Backend| -> Result<_> {
        let both = [RAGGED, Placed { x: 5000, y: -9000, ..RAGGED.in_plane(1) }];
        Ok([backend.tally(&both, true, false)?, backend.tally(&[RAGGED], false, true)?])
    };
    Ok(tallies(&gpu)? == tallies(&cpu)?)
}
