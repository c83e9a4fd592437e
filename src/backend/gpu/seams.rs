//! Lets a tile read neighbours that are stored in other banks.
//!
//! A dispatch can bind only one bank. Before it runs, the neighbours that its tiles have in other
//! banks are copied into the bank's *ghost* slots. The jobs are split into groups, each of which
//! needs no more ghost slots than the bank has.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::banks::Banks;
use super::stream::Stream;
use crate::Result;
use crate::backend::{Job, NO_TILE, Slot};

/// One plane of a tile to copy, from the slot `source` of another bank into the slot `ghost`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Crossing {
    pub source: Slot,
    pub ghost: Slot,
}

/// Some jobs of one bank, on the GPU.
pub struct UploadedGroup {
    pub bank: usize,
    pub count: u32,
    /// The jobs, with their slots renumbered within the bank.
    pub jobs: wgpu::Buffer,
    pub crossings: wgpu::Buffer,
    /// The bank that each range of crossings copies from.
    pub imports: Vec<(usize, Range<u32>)>,
}

/// Splits `jobs` into groups, and uploads each group's lists. Those are much smaller than the group's
/// bank, so they fit a binding.
pub fn upload_in_groups(
    jobs: &mut [Job],
    banks: &Banks,
    stream: &mut Stream,
) -> Result<Vec<UploadedGroup>> {
    let mut groups = Vec::new();
    let mut start = 0;
    while let Some(first) = jobs.get(start) {
        let bank = banks.locate(first.slot()).0;
        let ghost_slots = banks.banks[bank].ghost_slots();
        let is_foreign = |slot: &Slot| *slot != NO_TILE && banks.locate(*slot).0 != bank;

        let mut ghosts = std::collections::BTreeMap::new();
        let mut end = start;
        for job in &mut jobs[start..] {
            let arriving =
                job.slots.iter().filter(|slot| is_foreign(slot) && !ghosts.contains_key(*slot));
            if is_foreign(&job.slot())
                || ghosts.len() + arriving.count() > ghost_slots.len() / banks.planes as usize
            {
                break;
            }
            for slot in &mut job.slots {
                let next_ghost = ghost_slots.start + ghosts.len() as Slot * banks.planes;
                *slot = match *slot {
                    NO_TILE => 0,
                    foreign if is_foreign(&foreign) => *ghosts.entry(foreign).or_insert(next_ghost),
                    own => banks.locate(own).1,
                };
            }
            end += 1;
        }

        let planes =
            |(slot, ghost)| (0..banks.planes).map(move |plane| (slot + plane, ghost + plane));
        let ghosts: Vec<(Slot, Slot)> = ghosts.into_iter().flat_map(planes).collect();
        let imports = banks.split(&ghosts, |&(slot, _)| slot);
        let crossing = |(slot, ghost)| Crossing { source: banks.locate(slot).1, ghost };
        let crossings = Vec::from_iter(ghosts.into_iter().map(crossing));
        let (jobs, crossings) =
            (stream.upload("jobs", &jobs[start..end])?, stream.upload("crossings", &crossings)?);
        groups.push(UploadedGroup { bank, count: (end - start) as u32, jobs, crossings, imports });
        start = end;
    }
    Ok(groups)
}
