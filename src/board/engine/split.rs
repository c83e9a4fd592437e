//! How an engine splits each board: among devices, among MPI ranks, or between memory and a disk.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::universe::shards::{self, ShardedUniverse, Team, ThreadTeam};
use crate::universe::spill::SpilledUniverse;
use crate::universe::tiles::{Device, Grid};
use crate::universe::{Budget, Universe};
use crate::{Edge, Result, Rule, Size};

pub struct BoardSplit {
    /// One for each of this process's shards. Those that share a budget are the same device.
    pub devices: Vec<Device>,
    pub team: Arc<dyn Team>,
    /// The workers' relative speeds, which are measured when the first board is made.
    relative_speeds: OnceLock<Vec<u32>>,
    /// If this is set, shards are kept on disk and take turns in memory, and `team` is not used.
    pub spill_folder: Option<PathBuf>,
}

impl BoardSplit {
    pub fn in_threads(devices: Vec<Device>, spill_folder: Option<PathBuf>) -> Self {
        let team = Arc::new(ThreadTeam::new(&devices));
        let split = Self { devices, team, relative_speeds: OnceLock::new(), spill_folder };
        if split.distinct_devices().count() == 1 {
            split.relative_speeds.get_or_init(|| vec![1; split.devices.len()]);
        }
        split
    }

    /// The team's other workers are in other processes. `device` is this one's.
    #[cfg(feature = "mpi")]
    pub fn led_by_this_rank(team: Arc<dyn Team>, device: Device) -> Self {
        Self { devices: vec![device], team, relative_speeds: OnceLock::new(), spill_folder: None }
    }

    pub fn with_memory_limit(&self, bytes: u64) -> Self {
        let mut devices = self.devices.clone();
        for old in self.distinct_devices() {
            let budget = Budget::new(bytes);
            devices.iter_mut().filter(|it| it.is(old)).for_each(|it| it.budget = budget.clone());
        }
        Self::in_threads(devices, self.spill_folder.clone())
    }

    /// The bytes left on all devices. Each other MPI rank is assumed to have as many as this one.
    pub fn spare_memory(&self) -> u64 {
        let here = self.distinct_devices().map(|device| device.budget.spare_bytes());
        here.fold(0, u64::saturating_add)
            .saturating_mul((self.team.size() / self.devices.len()) as u64)
    }

    pub fn new_universe(&self, size: Size, edge: Edge, rule: Rule) -> Result<Box<dyn Universe>> {
        let Some(folder) = &self.spill_folder else {
            if self.relative_speeds.get().is_none() {
                _ = self.relative_speeds.set(shards::measure_speeds(&*self.team)?);
            }
            let universe = ShardedUniverse::new(
                self.team.clone(),
                self.relative_speeds.wait(),
                size,
                edge,
                rule,
            )?;
            return Ok(Box::new(universe));
        };
        let grid = Grid::new(size, edge);
        if let [only] = &self.devices[..]
            && only.budget.surely_fits(only.processor.memory_for(grid.tile_count(), rule))
        {
            return Ok(Box::new(only.universe(grid, edge, rule)?));
        }
        let (devices, shards) =
            (self.distinct_devices().cloned().collect(), self.devices.len() as u32);
        Ok(Box::new(SpilledUniverse::new(devices, shards, folder, size, edge, rule)?))
    }

    pub fn distinct_devices(&self) -> impl Iterator<Item = &Device> {
        let is_first = |&(index, device): &(usize, &Device)| {
            !self.devices[..index].iter().any(|it| it.is(device))
        };
        self.devices.iter().enumerate().filter(is_first).map(|(_, device)| device)
    }
}
