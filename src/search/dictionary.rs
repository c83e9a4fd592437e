//! Builds the table of shapes that the GPU's search kernel recognises.
//!
//! The table has the ships that the kernel may take out of its arena, and the commonest still lifes
//! and oscillators, which the kernel counts by itself. It is made from the objects that the CPU has
//! seen so far, so it works for any rule.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::Rect;
use crate::backend::cpu::chunk::PASS_GENERATIONS;
use crate::backend::gpu::soups::{COMMON_OBJECTS, DICTIONARY_SLOTS, Entry, SHIP_SIDE};
use crate::objects::{
    Catalogue, Orbit, Point, RepeatingShape, TOUCH_DISTANCE, bitmap_16x16, bounds,
};
use crate::pattern::Orientation;

#[derive(Default)]
pub struct ShapeDictionary {
    /// A hash table of shapes, with linear probing, as the kernel reads it.
    pub entries: Vec<Entry>,
    /// The apgcode of the object that each of the kernel's counters counts.
    pub counted_apgcodes: Vec<String>,
}

impl ShapeDictionary {
    /// Builds the dictionary from the shapes in `catalogue`. `totals` says how often each apgcode
    /// has been seen. Every phase and orientation of the chosen objects is first added to
    /// `catalogue`.
    pub fn new(catalogue: &mut Catalogue, totals: &BTreeMap<String, u64>) -> Self {
        let is_at_rest = |code: &&String| code.starts_with("xs") || code.starts_with("xp");
        let mut common = Vec::from_iter(totals.keys().filter(is_at_rest).cloned());
        common.sort_by_key(|code| Reverse(totals[code]));
        common.truncate(COMMON_OBJECTS);
        let entry = |catalogue: &Catalogue, shape: &RepeatingShape| match &shape.parts[..] {
            _ if shape.orbit.is_ship() => ship_entry(&shape.orbit),
            [whole] => stationary_entry(
                &shape.orbit,
                common.iter().position(|it| it == catalogue.apgcode(whole.apgcode_id))?,
            ),
            _ => None,
        };

        let wanted = catalogue.shapes.iter().filter(|shape| entry(catalogue, shape).is_some());
        let orbits = Vec::from_iter(wanted.take(DICTIONARY_SLOTS / 2).map(|it| it.orbit.clone()));
        orbits.iter().for_each(|orbit| add_phases_in_every_orientation(catalogue, orbit));

        let mut table = vec![Entry::default(); DICTIONARY_SLOTS];
        let entries = catalogue.shapes.iter().filter_map(|shape| entry(catalogue, shape));
        for entry in entries.take(DICTIONARY_SLOTS / 2) {
            let mut slots = (entry.first_slot()..).map(|slot| slot % DICTIONARY_SLOTS);
            let slot = slots.find(|&slot| table[slot].is_empty()).expect("half are empty");
            table[slot] = entry;
        }
        Self { entries: table, counted_apgcodes: common }
    }
}

/// Adds an object's phases to the catalogue, in all eight orientations. Under a B0 rule whose
/// background alternates, the kernel sees only every other phase, so only those are added.
fn add_phases_in_every_orientation(catalogue: &mut Catalogue, orbit: &Orbit) {
    let step = catalogue.rule.background_period() as usize;
    for phase in orbit.phases.iter().step_by(step) {
        for orientation in Orientation::all() {
            let turned = Vec::from_iter(phase.iter().map(|&cell| orientation.of_cell(cell)));
            catalogue.find_or_add(&turned, orbit.period());
        }
    }
}

/// The entry for a still life or an oscillator that the kernel's `counter` counts, if it fits 16 by
/// 16 cells. Its bitmap starts at the corner of the box round all its phases.
fn stationary_entry(orbit: &Orbit, counter: usize) -> Option<Entry> {
    let envelope = orbit.envelope;
    (envelope.width.max(envelope.height) <= 16)
        .then(|| Entry::common(bitmap_16x16(&orbit.phases[0], (envelope.x, envelope.y)), counter))
}

/// The entry for a ship, if it is small enough. The entry includes the area round the ship that
/// must stay empty while the kernel leaves the ship out of its arena.
fn ship_entry(orbit: &Orbit) -> Option<Entry> {
    let (cells, (dx, dy), period) = (&orbit.phases[0], orbit.displacement, orbit.period());
    // The kernel moves a ship at a constant speed, rounded as here. Each phase lies a little off
    // that course, so `body` is a box round all the phases, relative to the course.
    let glides_from = |(age, phase): (i64, &Vec<Point>)| {
        bounds(phase).moved(-dx * age / period as i64, -dy * age / period as i64)
    };
    let body = (0..).zip(&orbit.phases).map(glides_from).reduce(Rect::union)?;
    let travel =
        (PASS_GENERATIONS as u64 * dx.unsigned_abs().max(dy.unsigned_abs())).div_ceil(period);
    let clear_area = body.grown(PASS_GENERATIONS as i64 + TOUCH_DISTANCE + travel as i64);
    let fits = cells.iter().all(|&(x, y)| x.max(y) < SHIP_SIDE);
    fits.then(|| Entry::ship(bitmap_16x16(cells, (0, 0)), (dx, dy), period, clear_area))
}
