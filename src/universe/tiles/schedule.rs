//! Decides which tiles are awake, and for how long.
//!
//! After a pass, an *activity scan* reads back roughly where each awake tile has live cells, and
//! where the pass changed it. Changes spread by at most one cell a generation. So a cell that is
//! more than r cells from every change will be left as it is by each such pass, for the next r
//! generations. A *plan* therefore wakes the tiles within r cells of a change, and the backend can
//! then run r generations without another scan. The backend chooses r, its *reach*. Under a rule of
//! range n, changes spread n times as fast, so a plan lasts r/n generations.
//!
//! A GPU would stand idle while the host waits for a scan and makes a plan. So the scan is started
//! before the last batch of a plan, and the next plan is made while that batch runs. The new plan's
//! r generations count from the scan.
//!
//! An empty tile that is asleep is not stored. Waking such a tile allocates it, and an empty tile
//! that falls asleep is freed.

use std::mem;

use rustc_hash::FxHashSet;

use super::grid::Key;
use super::regions;
use super::store::Tiles;
use crate::backend::{ActivityScan, Job, Passes, Placed, Slot};
use crate::geometry::tile::Extent;
use crate::{Error, Result};

/// How many generations a plan lasts if every tile of the board is awake. There is then no tile to
/// wake, so a scan is needed only to find tiles that can sleep.
const FULL_BOARD_PLAN_LENGTH: u64 = 2048;

#[derive(Clone, Default)]
pub struct Schedule {
    /// For each slot, where its tile had live cells at the last scan.
    live: Vec<Extent>,
    /// The parts of tiles that have been edited since the plan was made.
    edits: Vec<(Slot, Extent)>,
    /// The awake tiles' slots, sorted. Only these tiles and edited ones can differ between the
    /// backend's two buffers. The backend's jobs are in the same order.
    pub awake: Vec<Slot>,
    /// The cells that each generation really computes, apart from a shard's rim.
    pub awake_cells: u64,
    /// Scratch flags by slot for `within_reach`, kept so that a plan need not visit sleeping tiles.
    is_listed: Vec<bool>,
    /// The value of `Tiles::version` when the backend was last given jobs. If the version has
    /// changed, those jobs are stale.
    jobs_version: Option<u64>,
    /// The plan is valid for this many more generations.
    generations_left: u64,
    /// The plan is valid only for passes whose length is a multiple of this, since a sleeping tile
    /// may hold an oscillator.
    pass_multiple: u32,
    /// The number of generations in the last pass. `None` if that pass says nothing about the next,
    /// as after a change of rule.
    last_pass: Option<u32>,
    /// Whether the plan found changes near every tile that the grid can hold, after a real pass.
    is_all_active: bool,
    /// A pass of this plan that a shard started before its new rim arrived, and the jobs that it must
    /// repeat because they read the rim.
    early_pass: Option<(Passes, Vec<Job>)>,
    /// Keeps all tiles awake for ever, to measure what the bookkeeping costs.
    pub never_sleeps: bool,
}

/// An activity scan that has been started, and the tiles that it covers.
pub struct PendingScan {
    slots: Vec<Slot>,
    /// `None` if there are no slots.
    result: Option<ActivityScan>,
}

impl Schedule {
    pub fn note_edit(&mut self, slot: Slot, part: Extent) {
        self.edits.push((slot, part));
        self.generations_left = 0;
    }

    /// A shard's rim is replaced often, and planning visits every awake tile. So the plan is kept if
    /// it leaves no tile to wake.
    pub fn note_new_rim_tile(&mut self, tile: Placed) {
        self.edits.push((tile.slot, Extent::covering(&(0..tile.width), &(0..tile.height))));
        if !self.is_all_active {
            self.generations_left = 0;
        }
    }

    /// Makes the next plan wake every tile with life in or near it, as a new rule requires.
    pub fn wake_all_life(&mut self) {
        self.last_pass = None;
        self.generations_left = 0;
    }

    /// Records that `passes` passes of `length` generations have run. `repeatable` is false if the
    /// next such pass would apply different circuits, as it would after an odd length under some B0
    /// rules.
    pub fn note_passes(&mut self, length: u32, passes: u64, repeatable: bool) {
        self.generations_left = self.generations_left.saturating_sub(u64::from(length) * passes);
        self.last_pass = repeatable.then_some(length);
    }

    /// Whether a pass of `length` generations can follow a new rim with no new plan.
    pub fn allows_early_pass(&self, tiles: &Tiles, length: u32) -> bool {
        self.is_all_active && self.holds(tiles, length)
    }

    pub fn note_early_pass(&mut self, pass: Passes, outdated: Vec<Job>) {
        self.early_pass = Some((pass, outdated));
        // That pass has overwritten the cells with which a scan would compare the present ones.
        self.last_pass = None;
    }

    /// If `pass` was started early, returns the jobs that it must repeat.
    pub fn take_early_pass(&mut self, pass: Passes) -> Option<Vec<Job>> {
        self.early_pass.take().filter(|(early, _)| *early == pass).map(|(_, outdated)| outdated)
    }

    /// Whether the present plan found nothing that changes.
    pub fn is_all_asleep(&self) -> bool {
        self.awake.is_empty() && self.generations_left > 0
    }

    pub fn idle_generations(&mut self, tiles: &Tiles) -> Result<Option<u64>> {
        let is_idle = self.finish_scan(tiles, self.start_scan(tiles)?)?.is_empty();
        Ok(self.last_pass.filter(|_| is_idle).map(u64::from))
    }

    /// Makes a new plan if one is needed. Returns how many passes of `length` generations may run
    /// next, within `max_generations`.
    pub fn prepare(&mut self, tiles: &mut Tiles, length: u32, max_generations: u64) -> Result<u64> {
        if !self.holds(tiles, length) {
            self.generations_left = 0;
            self.plan(tiles, self.start_scan(tiles)?, length)?;
        }
        // Stop short of the plan's last few passes, so that the next scan can start before them.
        let (length, lookahead) = (u64::from(length), lookahead(tiles));
        let passes = self.generations_left / length;
        let passes = if passes > lookahead / length { passes - lookahead / length } else { passes };
        Ok(passes.min(max_generations / length))
    }

    /// Starts the next plan's scan, if these passes are the last of this plan and are as long as
    /// the pass before them. Passes of another length would make the scan useless.
    pub fn scan_ahead(
        &self,
        tiles: &Tiles,
        length: u32,
        passes: u64,
    ) -> Result<Option<PendingScan>> {
        let is_last_batch = self.generations_left / u64::from(length) == passes
            && self.generations_left <= lookahead(tiles);
        let is_due = is_last_batch && self.last_pass == Some(length);
        is_due.then(|| self.start_scan(tiles)).transpose()
    }

    /// Makes the next plan from a scan that was started `passes` passes ago.
    pub fn plan_ahead(
        &mut self,
        tiles: &mut Tiles,
        scan: PendingScan,
        length: u32,
        passes: u64,
    ) -> Result<()> {
        self.generations_left = 0;
        match self.plan(tiles, scan, length) {
            Ok(()) => self.generations_left -= u64::from(length) * passes,
            // The run may end here, and so not need the new tiles. If it goes on, `prepare` tries
            // again and reports the error.
            Err(Error::OutOfMemory { .. }) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Whether the plan is valid for another pass of `length` generations.
    fn holds(&self, tiles: &Tiles, length: u32) -> bool {
        self.generations_left >= u64::from(length)
            && length.is_multiple_of(self.pass_multiple)
            && self.jobs_version == Some(tiles.version)
    }

    /// Decides which tiles are awake, and for how long. If it fails, it can be tried again.
    fn plan(&mut self, tiles: &mut Tiles, scan: PendingScan, length: u32) -> Result<()> {
        self.early_pass = None;
        let mut changed_regions = self.finish_scan(tiles, scan)?;
        let keeps_sleeping = self.last_pass.is_some_and(|last| length.is_multiple_of(last));
        if !keeps_sleeping {
            let alive = tiles.all().map(|tile| (tile.slot, self.live[tile.slot as usize]));
            changed_regions.extend(alive.filter(|(_, live)| !live.is_empty()));
        }

        let generations = plan_length(tiles);
        let (mut awake, missing) =
            self.within_reach(tiles, &changed_regions, generations * tiles.range);
        if self.never_sleeps {
            awake = tiles.all().map(|tile| tile.slot).collect();
        }
        self.awake.retain(|&slot| {
            let is_unneeded =
                self.live[slot as usize].is_empty() && awake.binary_search(&slot).is_err();
            if is_unneeded {
                tiles.remove(slot);
            }
            !is_unneeded
        });
        tiles.add(&missing)?;
        tiles.trim()?;
        awake.extend(missing.iter().filter_map(|&key| tiles.slot(key)));
        awake.sort();
        self.assign_jobs(tiles, awake)?;

        self.edits.clear();
        self.is_all_active = keeps_sleeping && self.awake.len() as u64 == tiles.grid.tile_count();
        (self.generations_left, self.pass_multiple) = match self.awake.len() as u64 {
            all if all == tiles.grid.tile_count() => {
                (if self.never_sleeps { u64::MAX } else { FULL_BOARD_PLAN_LENGTH }, 1)
            }
            0 if keeps_sleeping => (u64::MAX, length),
            0 => (u64::MAX, 1),
            _ => (generations.into(), if keeps_sleeping { length } else { 1 }),
        };
        Ok(())
    }

    fn start_scan(&self, tiles: &Tiles) -> Result<PendingScan> {
        let mut slots: Vec<Slot> =
            self.awake.iter().copied().chain(self.edits.iter().map(|&(slot, _)| slot)).collect();
        slots.sort_unstable();
        slots.dedup();
        let result =
            (!slots.is_empty()).then(|| tiles.backend.scan_activity(&tiles.with_planes(&slots)));
        Ok(PendingScan { slots, result: result.transpose()? })
    }

    /// Waits for the scan and updates `live`. Returns the parts of tiles that the last pass or an
    /// edit changed.
    fn finish_scan(&mut self, tiles: &Tiles, scan: PendingScan) -> Result<Vec<(Slot, Extent)>> {
        let PendingScan { slots, result } = scan;
        self.live.resize(tiles.slot_limit(), Extent::default());
        let activities = result.map_or(Ok(Vec::new()), |wait| wait())?;
        let mut changes = self.edits.clone();
        for (slot, planes) in slots.into_iter().zip(activities.chunks(tiles.planes)) {
            self.live[slot as usize] = planes[0].live;
            let changed =
                planes.iter().fold(Extent::default(), |all, plane| all.union(plane.changed));
            if !changed.is_empty() {
                changes.push((slot, changed));
            }
        }
        Ok(changes)
    }

    fn assign_jobs(&mut self, tiles: &mut Tiles, awake: Vec<Slot>) -> Result<()> {
        let is_unchanged = self.jobs_version.take() == Some(tiles.version) && awake == self.awake;
        self.awake = awake;
        if !is_unchanged {
            let jobs = Vec::from_iter(self.awake.iter().map(|&slot| tiles.job(slot)));
            self.awake_cells = 0;
            for job in jobs.iter().filter(|job| tiles.grid.owns(tiles.key(job.slot()))) {
                self.awake_cells += u64::from(job.width * job.height);
            }
            tiles.backend.set_jobs(jobs)?;
            if tiles.range > 1 {
                tiles.backend.set_regions(regions::of(tiles, &self.awake))?;
            }
        }
        self.jobs_version = Some(tiles.version);
        Ok(())
    }

    /// The tiles within `reach` cells of `parts`, as two sorted lists: the slots of the tiles that
    /// exist, and the keys of those that must be allocated.
    fn within_reach(
        &mut self,
        tiles: &Tiles,
        parts: &[(Slot, Extent)],
        reach: u32,
    ) -> (Vec<Slot>, Vec<Key>) {
        self.is_listed.resize(tiles.slot_limit(), false);
        let (mut near, mut missing) = (Vec::new(), FxHashSet::default());
        let mut list = |near: &mut Vec<Slot>, slot: Slot| {
            if !mem::replace(&mut self.is_listed[slot as usize], true) {
                near.push(slot);
            }
        };
        parts.iter().for_each(|&(slot, _)| list(&mut near, slot));
        if (near.len() as u64) < tiles.grid.tile_count() {
            for &(slot, part) in parts {
                for key in tiles.grid.keys_near(tiles.key(slot), part, reach) {
                    match tiles.slot(key) {
                        Some(slot) => list(&mut near, slot),
                        None => _ = missing.insert(key),
                    }
                }
            }
        }
        near.iter().for_each(|&slot| self.is_listed[slot as usize] = false);
        near.sort();
        let mut missing: Vec<Key> = missing.into_iter().collect();
        missing.sort_unstable();
        (near, missing)
    }
}

/// How many generations a plan lasts while some tiles sleep.
fn plan_length(tiles: &Tiles) -> u32 {
    (tiles.backend.wake_distance() / tiles.range).max(1)
}

/// How many generations the backend steps while the host makes the next plan.
fn lookahead(tiles: &Tiles) -> u64 {
    if tiles.backend.plans_ahead() { (plan_length(tiles) / 2).into() } else { 0 }
}
