//! Splits a pseudo-object, such as a bi-block, into the parts that Catagolue counts.
//!
//! An *island* is a set of cells joined by being neighbours, in one phase or from one to the next.
//! Islands affect each other only by crowding a dead cell where some of them alone would give birth.
//! An object splits if its islands can be sorted into groups none of which would give such a birth.

use rustc_hash::FxHashMap;

use super::grouping::DisjointSets;
use super::{Orbit, Point, neighbourhoods_of};
use crate::rule::table::Table;

/// Still lifes are known that split only into four groups.
const MOST_GROUPS: u8 = 4;
/// After this many steps of the search for a grouping, the search gives up on that many groups.
const MOST_STEPS: u32 = 1 << 20;

/// A dead cell that has neighbours in several islands, and stays dead.
struct Crowding {
    table: Table,
    /// Each island beside the cell, in order, with the neighbourhood bits that it supplies.
    islands: Vec<(usize, usize)>,
}

impl Orbit {
    /// The smallest parts that each behave the same alone, placed as they are in the first phase.
    pub fn parts(self) -> Vec<Self> {
        let (island_of, count) = self.islands();
        let grouping = || grouping(count, &self.crowdings(&island_of));
        let Some(group_of) = (count > 1).then(grouping).flatten() else {
            return vec![self];
        };
        let group = |group: u8| {
            let cells = self.phases()[0].iter().copied();
            self.of_part(cells.filter(|&cell| group_of[island_of[&(0, cell)]] == group).collect())
        };
        (0..MOST_GROUPS).filter_map(group).flat_map(Self::parts).collect()
    }

    /// The island of each cell of each phase, and how many islands there are.
    fn islands(&self) -> (FxHashMap<(usize, Point), usize>, usize) {
        let cells: Vec<(usize, Point)> = (self.phases().iter().enumerate())
            .flat_map(|(phase, cells)| cells.iter().map(move |&cell| (phase, cell)))
            .collect();
        let indices: FxHashMap<(usize, Point), usize> = cells.iter().copied().zip(0..).collect();
        let mut sets = DisjointSets::new(cells.len());
        for (index, &(phase, (x, y))) in cells.iter().enumerate() {
            let next = (phase + 1) % self.phases().len();
            let (dx, dy) = if next == 0 { self.displacement() } else { (0, 0) };
            for ((x, y), _) in neighbourhoods_of((x, y)) {
                for other in [(phase, (x, y)), (next, (x - dx, y - dy))] {
                    indices.get(&other).inspect(|&&other| sets.join(index, other));
                }
            }
        }
        let islands = sets.partition(cells);
        let numbered = islands.iter().zip(0..);
        let island_of =
            numbered.flat_map(|(cells, island)| cells.iter().map(move |&it| (it, island)));
        (island_of.collect(), islands.len())
    }

    fn crowdings(&self, island_of: &FxHashMap<(usize, Point), usize>) -> Vec<Crowding> {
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
        let crowding = |((phase, _), mut islands): (_, Vec<(usize, usize)>)| {
            islands.sort_unstable();
            Crowding { table: self.table_for(phase), islands }
        };
        shared.map(crowding).collect()
    }
}

impl Crowding {
    fn last_island(&self) -> usize {
        self.islands[self.islands.len() - 1].0
    }

    fn allows(&self, group_of: &[u8]) -> bool {
        let mut neighbourhoods = [0; MOST_GROUPS as usize];
        for &(island, bits) in &self.islands {
            neighbourhoods[usize::from(group_of[island])] |= bits;
        }
        !neighbourhoods.into_iter().any(|neighbourhood| self.table.get(neighbourhood))
    }
}

/// A group for each island, using as few groups as will do, but at least two.
fn grouping(islands: usize, crowdings: &[Crowding]) -> Option<Vec<u8>> {
    // A crowding is checked as soon as its last island has a group.
    let mut checks: Vec<Vec<&Crowding>> = vec![Vec::new(); islands];
    crowdings.iter().for_each(|crowding| checks[crowding.last_island()].push(crowding));
    (2..=MOST_GROUPS).find_map(|groups| {
        let (mut group_of, mut candidate) = (vec![0], 0);
        for _ in 0..MOST_STEPS {
            let used = group_of.iter().max()? + 1;
            if group_of.len() == islands && used == groups {
                return Some(group_of);
            }
            // Groups are numbered in order of first use, so that each way is tried once.
            if group_of.len() == islands || candidate > used.min(groups - 1) {
                candidate = group_of.pop()? + 1;
                continue;
            }
            group_of.push(candidate);
            let is_allowed = checks[group_of.len() - 1].iter().all(|it| it.allows(&group_of));
            candidate = if is_allowed { 0 } else { group_of.pop()? + 1 };
        }
        None
    })
}
