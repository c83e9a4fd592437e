//! Recognises the built-in parts for circuits, in any phase and orientation.

use std::sync::LazyLock;

use itertools::iproduct;
use rustc_hash::FxHashMap;

use super::MAX_CELLS;
use crate::objects::{Object, Orbit};
use crate::pattern::{Orientation, builtin};
use crate::{Cells, Result, Rule};

/// The buckaroo's period.
const MAX_PERIOD: u64 = 30;

/// If `cells`, whose bounds start at the origin, are a part for circuits under `rule`, returns the glider
/// or Herschel that the part takes, at a place from which it arrives at the right time.
pub fn input_of(cells: &Cells, rule: Rule) -> Option<&'static Cells> {
    static INPUTS: LazyLock<FxHashMap<Cells, Cells>> =
        LazyLock::new(|| all_inputs().expect("the parts are small"));
    let may_be_part = rule.without_marks() == Rule::default() && cells.population() <= MAX_CELLS;
    may_be_part.then(|| INPUTS.get(cells)).flatten()
}

fn all_inputs() -> Result<FxHashMap<Cells, Cells>> {
    let orbit =
        |cells: &Cells| Orbit::of_cells(cells.iter().collect(), Rule::default(), 0, MAX_PERIOD);
    let mut inputs = FxHashMap::default();
    for (_, part, input) in builtin::parts_and_inputs() {
        let glider = orbit(&input).map(|orbit| Object::new(orbit.into(), (0, 0)));
        let phases = orbit(&part).map(|orbit| orbit.phases).unwrap_or_default();
        for ((time, phase), orientation) in iproduct!((0..).zip(&phases), Orientation::all()) {
            let input = match &glider {
                Some(glider) => Cells::from_points(glider.cells_at(time))?,
                None => input.clone(),
            };
            let part = Cells::from_points(phase.iter().copied())?.oriented(orientation)?;
            let bounds = part.bounds().unwrap_or_default();
            inputs.insert(
                part.at_origin()?,
                input.oriented(orientation)?.moved(-bounds.x, -bounds.y)?,
            );
        }
    }
    Ok(inputs)
}
