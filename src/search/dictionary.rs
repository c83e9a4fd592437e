//! What the batch kernel is told about the rule's objects: the ships that it may lift, and the
//! commonest objects, which it counts by itself. It comes from what the host has seen so far.

use std::cmp::Reverse;

use crate::Rect;
use crate::backend::cpu::chunk::PASS;
use crate::backend::gpu::soups::{COMMON_OBJECTS, DICTIONARY_SLOTS, Entry, SHIP_SIDE};
use crate::objects::{Catalogue, CodeId, Orbit, Point, ShapeId, SmallShape, TOUCHING, bounds};

pub struct Dictionary {
    /// A hash table.
    pub entries: Vec<Entry>,
    /// What each of the kernel's counters counts.
    pub common: Vec<CodeId>,
    /// The shape in each slot.
    pub shapes: Vec<ShapeId>,
}

impl Dictionary {
    /// `totals` says how many of each object have been seen.
    pub fn new(catalogue: &Catalogue, totals: &[u64]) -> Self {
        let mut common = Vec::from_iter(
            (0..totals.len()).filter(|&code| !catalogue.code(code).starts_with("xq")),
        );
        common.sort_by_key(|&code| Reverse(totals[code]));
        common.truncate(COMMON_OBJECTS);
        let entries = catalogue.shapes().iter().enumerate().filter_map(|(id, shape)| {
            let entry = match &shape.parts[..] {
                _ if shape.orbit.is_ship() => ship(&shape.orbit),
                [whole] => at_rest(&shape.orbit, common.iter().position(|&it| it == whole.code)?),
                _ => None,
            };
            Some((id, entry?))
        });
        let (mut table, mut shapes) =
            (vec![Entry::default(); DICTIONARY_SLOTS], vec![0; DICTIONARY_SLOTS]);
        for (id, entry) in entries.take(DICTIONARY_SLOTS / 2) {
            let mut slots = (entry.first_slot()..).map(|slot| slot % DICTIONARY_SLOTS);
            let slot = slots.find(|&slot| table[slot].is_empty()).expect("half are empty");
            (table[slot], shapes[slot]) = (entry, id);
        }
        Self { entries: table, common, shapes }
    }
}

/// The kernel places such a cluster by its envelope.
fn at_rest(orbit: &Orbit, counter: usize) -> Option<Entry> {
    let envelope = orbit.envelope();
    (envelope.width.max(envelope.height) <= 16)
        .then(|| Entry::common(rows(&orbit.phases()[0], (envelope.x, envelope.y)), counter))
}

fn ship(orbit: &Orbit) -> Option<Entry> {
    let (cells, (dx, dy), period) = (&orbit.phases()[0], orbit.displacement(), orbit.period());
    // The kernel moves it at an even speed, rounding as this does. Each phase lies a little off that.
    let glides_from = |(age, phase): (i64, &Vec<Point>)| {
        bounds(phase).moved(-dx * age / period as i64, -dy * age / period as i64)
    };
    let body = (0..).zip(orbit.phases()).map(glides_from).reduce(Rect::union)?;
    let travel = (PASS as u64 * dx.unsigned_abs().max(dy.unsigned_abs())).div_ceil(period);
    let airspace = body.grown(PASS as i64 + TOUCHING + travel as i64);
    cells
        .iter()
        .all(|&(x, y)| x.max(y) < SHIP_SIDE)
        .then(|| Entry::ship(rows(cells, (0, 0)), (dx, dy), period, airspace))
}

fn rows(cells: &[Point], (left, top): Point) -> SmallShape {
    let mut rows = SmallShape::default();
    cells.iter().for_each(|(x, y)| rows[(y - top) as usize] |= 1 << (x - left));
    rows
}
