//! Splits an object whose parts only stand close together, such as a bi-block, into the parts that
//! Catagolue counts.
//!
//! An *island* is a set of cells that are connected as neighbours, in one phase or from one phase
//! to the next. Islands can affect each other in only one way: together they overcrowd a dead cell
//! that some of them alone would bring to life. So an object splits if its islands can be sorted
//! into groups, none of which would cause such a birth by itself.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::grouping::DisjointSets;
use super::{Orbit, Point, neighbourhoods_of};
use crate::rule::table::Table;

/// Islands are sorted into at most this many groups. Some still lifes split into four groups, but
/// into no fewer.
const MAX_ISLAND_GROUPS: u8 = 4;
/// The backtracking search for a grouping takes at most this many steps for each number of groups.
const MAX_BACKTRACKING_STEPS: u32 = 1 << 20;

/// A dead cell that has neighbours in several islands, and stays dead.
struct CellBetweenIslands {
    /// The rule table that applies in the cell's phase.
    rule_table: Table,
    /// Pairs of an island beside the cell and the bits of the cell's neighbourhood that the island
    /// sets, sorted by island.
    island_bits: Vec<(usize, usize)>,
}

impl Orbit {
    /// Splits the object into the smallest parts that each behave the same when alone. The parts
    /// keep the positions that they have in the object's first phase.
    pub fn parts(self) -> Vec<Self> {
        let (island_of, count) = self.number_the_islands();
        let grouping = || independent_island_groups(count, &self.cells_between_islands(&island_of));
        let Some(group_of) = (count > 1).then(grouping).flatten() else {
            return vec![self];
        };
        let group = |group: u8| {
            let cells = self.phases[0].iter().copied();
            self.orbit_of_subset(
                cells.filter(|&cell| group_of[island_of[&(0, cell)]] == group).collect(),
            )
        };
        (0..MAX_ISLAND_GROUPS).filter_map(group).flat_map(Self::parts).collect()
    }

    /// The island of each cell of each phase, and how many islands there are.
    fn number_the_islands(&self) -> (FxHashMap<(usize, Point), usize>, usize) {
        let phases = self.phases.iter().enumerate();
        let cells: IndexSet<(usize, Point), FxBuildHasher> = phases
            .flat_map(|(phase, cells)| cells.iter().map(move |&cell| (phase, cell)))
            .collect();
        let mut sets = DisjointSets::new(cells.len());
        for (index, &(phase, (x, y))) in cells.iter().enumerate() {
            let next = (phase + 1) % self.phases.len();
            let (dx, dy) = if next == 0 { self.displacement } else { (0, 0) };
            for ((x, y), _) in neighbourhoods_of((x, y)) {
                for other in [(phase, (x, y)), (next, (x - dx, y - dy))] {
                    cells.get_index_of(&other).inspect(|&other| sets.join(index, other));
                }
            }
        }
        let islands = sets.split_into_sets(Vec::from_iter(cells));
        let numbered = islands.iter().zip(0..);
        let island_of =
            numbered.flat_map(|(cells, island)| cells.iter().map(move |&it| (it, island)));
        (island_of.collect(), islands.len())
    }

    fn cells_between_islands(
        &self,
        island_of: &FxHashMap<(usize, Point), usize>,
    ) -> Vec<CellBetweenIslands> {
        let mut seen_from = FxHashMap::<(usize, Point), Vec<(usize, usize)>>::default();
        for (&(phase, cell), &island) in island_of {
            for (neighbour, bit) in neighbourhoods_of(cell) {
                let islands = seen_from.entry((phase, neighbour)).or_default();
                match islands.iter_mut().find(|(other, _)| *other == island) {
                    Some((_, bits)) => *bits |= bit,
                    None => islands.push((island, bit)),
                }
            }
        }
        let shared = seen_from.into_iter().filter(|(_, islands)| islands.len() > 1);
        let neighbour = |((phase, _), mut islands): (_, Vec<(usize, usize)>)| {
            islands.sort_unstable();
            CellBetweenIslands { rule_table: self.table_for_phase(phase), island_bits: islands }
        };
        shared.map(neighbour).collect()
    }
}

impl CellBetweenIslands {
    /// Whether the cell stays dead beside each group alone. `group_of` gives each island's group.
    fn stays_dead_with_groups(&self, group_of: &[u8]) -> bool {
        let mut neighbourhoods = [0; MAX_ISLAND_GROUPS as usize];
        for &(island, bits) in &self.island_bits {
            neighbourhoods[usize::from(group_of[island])] |= bits;
        }
        !neighbourhoods.into_iter().any(|neighbourhood| self.rule_table.get(neighbourhood))
    }
}

/// Assigns each island to a group, so that every shared neighbour stays dead. It uses as few groups
/// as it can, but at least two. Returns `None` if the object does not split.
fn independent_island_groups(islands: usize, cells: &[CellBetweenIslands]) -> Option<Vec<u8>> {
    // A shared neighbour is checked as soon as the last of its islands has been given a group.
    let mut checks: Vec<Vec<&CellBetweenIslands>> = vec![Vec::new(); islands];
    cells.iter().for_each(|it| checks[it.island_bits[it.island_bits.len() - 1].0].push(it));
    (2..=MAX_ISLAND_GROUPS).find_map(|groups| {
        let (mut group_of, mut candidate) = (vec![0], 0);
        for _ in 0..MAX_BACKTRACKING_STEPS {
            let used = group_of.iter().max()? + 1;
            if group_of.len() == islands && used == groups {
                return Some(group_of);
            }
            // Groups are numbered in order of first use, so that no grouping is tried twice.
            if group_of.len() == islands || candidate > used.min(groups - 1) {
                candidate = group_of.pop()? + 1;
                continue;
            }
            group_of.push(candidate);
            let is_allowed =
                checks[group_of.len() - 1].iter().all(|it| it.stays_dead_with_groups(&group_of));
            candidate = if is_allowed { 0 } else { group_of.pop()? + 1 };
        }
        None
    })
}
