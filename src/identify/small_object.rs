//! Identifies a small still life, oscillator or spaceship from its list of cells. That gives the same
//! answer as running a board, in a tenth of the time.

use super::past_generations::Repeat;
use super::{Figures, Identity, MAX_SIDE_FOR_APGCODE};
use crate::objects::{Object, Orbit, names};
use crate::{Cells, Result, Rule, Size};

/// These limits bound the time that is lost on a pattern that turns out to be no such object.
pub const MAX_POPULATION: u64 = 256;
const MAX_PERIOD: u64 = 32;

/// The identity of `cells` on the unbounded board, if they repeat from this `generation` on with a short period.
pub fn identify(
    cells: &Cells,
    rule: Rule,
    generation: u64,
    limit: u64,
) -> Result<Option<Identity>> {
    let reach = cells.bounds().unwrap_or_default().grown(2 * MAX_PERIOD as i64);
    let is_small = cells.population() <= MAX_POPULATION
        && reach.width.max(reach.height) <= MAX_SIDE_FOR_APGCODE;
    if !is_small || !rule.has_separable_objects() || !Size::OPEN.rect().contains(reach) {
        return Ok(None);
    }
    let max_period = MAX_PERIOD.min(limit).min(u64::MAX - generation);
    let Some(orbit) = Orbit::of_cells(cells.iter().collect(), rule, generation, max_period) else {
        return Ok(None);
    };
    let (repeat, apgcode) =
        (Repeat { period: orbit.period(), displacement: orbit.displacement }, orbit.apgcode());
    let object = Object::new(orbit.into(), (0, 0));
    let (whole, cells_at) =
        (Size::OPEN.rect(), &mut |age| Cells::from_points(object.cells_at(age as i64)));
    Ok(Some(Identity {
        kind: repeat.kind(),
        period: Some(repeat.period),
        onset: Some(generation),
        population: cells.population(),
        displacement: Some(repeat.displacement),
        name: apgcode.as_ref().and_then(|code| names::common_name(code, rule)),
        apgcode,
        examined: generation + repeat.period,
        figures: Figures::of_phases(cells.clone(), repeat, rule, whole, u64::MAX, cells_at)?,
        ..Identity::default()
    }))
}
