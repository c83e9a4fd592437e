//! Splits a pattern into the smallest groups of cells that repeat on their own.

use std::sync::Arc;

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::orbit::relative_to_first_cell;
use super::{Object, Orbit, Point, TOUCH_DISTANCE, bounds, grouping, ships_never_meet};
use crate::platform::control::Control;
use crate::{Cells, Rect, Result, Rule};

/// Cells that do not repeat alone may be part of something larger, as a queen bee shuttle needs its
/// blocks. So they are run again together with whatever lies within each of these distances.
const GROUP_MERGE_DISTANCES: [i64; 4] = [4, 8, 16, 32];

/// A pattern split into objects. Every live cell is in exactly one object or one unresolved group.
pub struct Separation {
    /// No two objects with the same velocity ever touch. Parts that are close enough to touch, such
    /// as the halves of a bi-block, are one object here.
    pub objects: Vec<Object>,
    /// Groups of cells that were not seen to repeat, with the objects close to them.
    pub unresolved: Vec<Vec<Point>>,
}

impl Separation {
    /// Splits `cells`, which are those of `generation`, into objects with periods up to
    /// `max_period`.
    pub fn of(
        cells: &Cells,
        rule: Rule,
        generation: u64,
        max_period: u64,
        control: Control,
    ) -> Result<Self> {
        let mut separator =
            Separator { rule, generation, max_period, orbits: FxHashMap::default(), control };
        let clusters = grouping::clusters(cells.iter()).into_iter();
        let mut groups =
            clusters.map(|cells| separator.run_as_group(cells)).collect::<Result<_>>()?;
        for gap in GROUP_MERGE_DISTANCES {
            // Unresolved groups are joined to each other first, so that an object which merely
            // stands near them stays separate if it can.
            groups = separator.merge_touching_objects(groups)?;
            groups = separator
                .merge_nearby_groups(groups, gap, |a, b| a.is_unresolved() && b.is_unresolved())?;
            groups = separator
                .merge_nearby_groups(groups, gap, |a, b| a.is_unresolved() || b.is_unresolved())?;
        }
        let groups = separator.merge_touching_objects(groups)?.into_iter();
        let (objects, unresolved) = groups.map(|it| it.object.ok_or(it.cells)).partition_result();
        Ok(Self { objects, unresolved })
    }

    /// Whether the pattern is nothing but objects that will never meet.
    pub fn is_settled(&self) -> bool {
        let (ships, rest): (Vec<_>, Vec<_>) =
            self.objects.iter().partition(|it| it.orbit.is_ship());
        self.unresolved.is_empty()
            && iproduct!(&ships, &rest)
                .all(|(ship, other)| ship.first_meeting_time(other).is_none())
            && ships_never_meet(&ships)
    }
}

/// Cells that are run together, to see whether they repeat.
struct CellGroup {
    cells: Vec<Point>,
    /// The object that the cells form on their own, if they repeat.
    object: Option<Object>,
}

impl CellGroup {
    fn is_unresolved(&self) -> bool {
        self.object.is_none()
    }

    fn extent(&self) -> Rect {
        self.object.as_ref().map_or_else(|| bounds(&self.cells), Object::extent)
    }
}

/// Runs and joins groups of cells, while a [`Separation`] is being worked out.
struct Separator<'a> {
    rule: Rule,
    generation: u64,
    max_period: u64,
    /// The orbit of each shape tried so far, or `None` if the shape did not repeat. A pattern
    /// mostly has a few shapes many times over, so this saves most of the runs.
    orbits: FxHashMap<Vec<Point>, Option<Arc<Orbit>>>,
    control: Control<'a>,
}

impl Separator<'_> {
    fn run_as_group(&mut self, mut cells: Vec<Point>) -> Result<CellGroup> {
        self.control.check()?;
        cells.sort_unstable();
        let orbit = self.orbits.entry(relative_to_first_cell(&cells)).or_insert_with_key(|shape| {
            Orbit::of_cells(shape.clone(), self.rule, self.generation, self.max_period)
                .map(Arc::new)
        });
        let object = orbit.clone().map(|orbit| Object::new(orbit, cells[0]));
        Ok(CellGroup { cells, object })
    }

    /// Merges the groups that are within `gap` cells and `belong_together`, and runs each merger.
    fn merge_nearby_groups(
        &mut self,
        groups: Vec<CellGroup>,
        gap: i64,
        belong_together: fn(&CellGroup, &CellGroup) -> bool,
    ) -> Result<Vec<CellGroup>> {
        let sets = grouping::group_nearby_items(groups, gap, CellGroup::extent, belong_together);
        let joined = |set: Vec<CellGroup>| match <[CellGroup; 1]>::try_from(set) {
            Ok([alone]) => Ok(alone),
            Err(set) => self.run_as_group(set.into_iter().flat_map(|group| group.cells).collect()),
        };
        sets.into_iter().map(joined).collect()
    }

    /// Joins objects that have the same velocity and touch in some phase, until no such pair is
    /// left.
    fn merge_touching_objects(&mut self, mut groups: Vec<CellGroup>) -> Result<Vec<CellGroup>> {
        loop {
            let before = groups.len();
            groups = self.merge_nearby_groups(groups, TOUCH_DISTANCE, |a, b| {
                let objects = a.object.as_ref().zip(b.object.as_ref());
                objects.is_some_and(|(a, b)| {
                    a.velocity() == b.velocity() && a.first_meeting_time(b).is_some()
                })
            })?;
            if groups.len() == before {
                return Ok(groups);
            }
        }
    }
}
