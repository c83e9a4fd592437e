//! Chooses the CPU kernel for a rule's family, and runs that kernel on tiles.

use std::cell::RefCell;
use std::mem::{Discriminant, discriminant};
use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::kernel::Kernel;
use super::lookups::{LookupTask, Lookups, NextStates};
use super::pass::{self, Scratch, TilePass};
use super::plane::{Plane, TILE_ROWS, Tile, WORDS_PER_ROW};
use super::slab::Slab;
use super::states::StateKernel;
use super::tree::{ByteTile, ROW_BYTES};
use crate::backend::{Job, Region, Slot};
use crate::platform::threads;
use crate::rule::states::StateCircuit;
use crate::{Edge, Rule};

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
    static BYTES: RefCell<ByteTile> = RefCell::default();
    /// The circuits that were compiled last. Compiling takes far longer than making a small board.
    static LAST_COMPILED: RefCell<Option<(Discriminant<Level>, Rule, Method)>> = RefCell::default();
}

/// Under a wide rule, a map from each tile's slot to the cells whose neighbour count gives a birth
/// or a survival. Tiles are stepped in place, so this is computed for all of them before any
/// changes. A tile that is not in the map is empty, and stays empty.
pub type Lives = FxHashMap<Slot, Box<Plane>>;

/// A circuit of adders counts a whole tile in about the time that running sums take for this many
/// rows. So adders are used if the average tile has more active rows than this.
const MAX_ROWS_FOR_SUMS: usize = 64;

#[derive(Clone)]
pub struct Stepper {
    level: Level,
    planes: usize,
    edge: Edge,
    method: Method,
}

#[derive(Clone)]
enum Method {
    /// The kernels for even and for odd generations.
    TwoStates([Kernel<WORDS_PER_ROW, TILE_ROWS>; 2]),
    /// Circuits over several planes, for a rule with more states or a wider range.
    States(Arc<StateKernel>),
    /// A lookup for each cell, for a rule file that is too large for a circuit.
    Lookups(Arc<Lookups<ROW_BYTES>>),
}

impl Stepper {
    pub fn new(level: Level, rule: Rule, edge: Edge) -> Self {
        let last =
            LAST_COMPILED.take().filter(|last| (last.0, last.1) == (discriminant(&level), rule));
        let method = last.map_or_else(|| Self::method_for(level, rule), |(.., method)| method);
        // Lookups are not kept, since their caches may be large.
        if !matches!(method, Method::Lookups(_)) {
            LAST_COMPILED.set(Some((discriminant(&level), rule, method.clone())));
        }
        Self { level, planes: rule.planes(), edge, method }
    }

    fn method_for(level: Level, rule: Rule) -> Method {
        match (StateCircuit::of(rule), rule.lookup()) {
            (Some(circuit), _) => Method::States(StateKernel::new(level, rule, circuit).into()),
            (_, Some(_)) => Method::Lookups(Lookups::new(rule).into()),
            _ => Method::TwoStates(Kernel::for_even_and_odd_generations(level, rule)),
        }
    }

    /// The rough cost of a pass, as a multiple of Life's.
    pub fn cost(&self) -> usize {
        match &self.method {
            Method::TwoStates(_) => 1,
            Method::States(kernel) => kernel.cost_relative_to_life(),
            Method::Lookups(lookups) => lookups.cost(),
        }
    }

    /// Whether its passes heed `TilePass::is_counted`.
    pub fn can_count(&self) -> bool {
        !matches!(self.method, Method::Lookups(_))
    }

    /// Under a wide rule, finds by running sums which cells are born or survive in the next
    /// generation. Returns `None` under any other rule, or if the circuit of adders would be
    /// quicker.
    pub fn lives_by_sums(&self, regions: &[Region], tiles: &Slab<Tile>) -> Option<Lives> {
        let Method::States(kernel) = &self.method else { return None };
        let sums = kernel.running_sums.as_ref()?;
        let targets: usize = regions.iter().map(|region| region.targets.len()).sum();
        let (mut active, mut rows) = (Vec::new(), 0);
        for region in regions {
            let Some(area) = sums.active_area(region, tiles) else { continue };
            let parts = region.targets.iter().filter_map(|tile| tile.rect().intersection(area));
            rows += parts.map(|part| part.height as usize).sum::<usize>();
            if kernel.has_adders() && rows > targets * MAX_ROWS_FOR_SUMS {
                return None;
            }
            active.push((region, area));
        }
        let lives = |&(region, area): &(&Region, _)| {
            threads::allow_frames();
            sums.births_and_survivals(region, area, tiles)
        };
        if rows <= TILE_ROWS {
            Some(active.iter().flat_map(lives).collect())
        } else {
            Some(active.par_iter().flat_map_iter(lives).collect())
        }
    }

    /// Runs a pass over some tiles. `work` has every plane of each tile in turn.
    pub fn advance<'a>(
        &self,
        work: impl Iterator<Item = TilePass<'a>>,
        generations: Range<u32>,
        lives: Option<&Lives>,
    ) {
        let Self { level, planes, edge, .. } = *self;
        SCRATCH.with_borrow_mut(|scratch| match &self.method {
            Method::TwoStates(kernels) => {
                pass::step_two_state_tiles(level, kernels, edge, work, generations, scratch)
            }
            Method::States(kernel) => {
                let mut work = Vec::from_iter(work);
                let mut tiles = work.chunks_mut(planes).peekable();
                while let Some(tile) = tiles.next() {
                    let upcoming = tiles.peek().map_or(&[][..], |tile| tile);
                    match lives.map(|lives| lives.get(&tile[0].job.slot()).map(Box::as_ref)) {
                        Some(None) => tile.iter_mut().for_each(TilePass::skip_as_empty),
                        lives => kernel.run_pass(
                            tile,
                            upcoming,
                            edge,
                            generations.len(),
                            lives.flatten(),
                            scratch,
                        ),
                    }
                }
            }
            Method::Lookups(lookups) => {
                self.look_up(lookups, work, generations.len() as u32, scratch)
            }
        });
    }

    fn look_up<'a>(
        &self,
        lookups: &Lookups<ROW_BYTES>,
        work: impl Iterator<Item = TilePass<'a>>,
        generations: u32,
        scratch: &mut Scratch,
    ) {
        let (level, (planes, _)) = (self.level, scratch.with_planes(self.planes));
        BYTES.with_borrow_mut(|bytes| {
            for tile in Vec::from_iter(work).chunks_mut(planes.len()) {
                tile.iter()
                    .zip(&mut *planes)
                    .for_each(|(work, plane)| work.load_with_halo(level, plane));
                lookups.run(TileTask { bytes, level, job: tile[0].job, planes, generations });
                tile.iter_mut()
                    .zip(&*planes)
                    .for_each(|(work, plane)| work.store_result(level, plane));
            }
        });
    }
}

/// A pass over one tile, whose cells are looked up.
struct TileTask<'a> {
    bytes: &'a mut ByteTile,
    level: Level,
    job: &'a Job,
    planes: &'a mut [Plane],
    generations: u32,
}

impl LookupTask for TileTask<'_> {
    fn run(self, lookups: &impl NextStates) {
        self.bytes.advance(self.level, lookups, self.job, self.planes, self.generations);
    }
}
