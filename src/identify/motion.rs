//! Works out from the motion of a pattern's parts that none is closing on another. This serves the
//! rules of range 2 or more, which HashLife cannot run ahead.
//!
//! Each cluster that repeats alone is an object with a known velocity. The other clusters together
//! are the *source*, which must be as it was a period ago. Seen from the source, each object moves
//! along a ray, and so will the later objects of its stream. An object that stands where another
//! stood a period ago will do as that one did. The ray of any other must cross no ray at all.

use rustc_hash::FxHashSet;

use super::large_objects::LargeObjectFinder;
use crate::objects::{Point, grouping, velocity};
use crate::platform::control::Control;
use crate::run::Runner;
use crate::{Board, Cells, Rect, Result};

/// The cells' period may be longer than the population's, so this many multiples of that are tried.
const MAX_PERIOD_MULTIPLES_TRIED: u64 = 4;

/// A cell's position and state.
type CellWithState = (i64, i64, u8);

/// An object, or the source.
struct MovingPart {
    cells: Vec<CellWithState>,
    /// A rectangle that holds all that the part can affect, if it slides along at `velocity`.
    affected_area: Rect,
    velocity: [f64; 2],
}

/// Whether `board`, whose population grows with `period`, is one source with objects that never
/// meet it or each other.
pub fn no_parts_will_collide(board: &Board, period: u64, control: Control) -> Result<bool> {
    let earlier = FxHashSet::from_iter(board.read(board.rect())?.states());
    let was_there = |cells: &[CellWithState], (dx, dy): Point| {
        cells.iter().all(|&(x, y, state)| earlier.contains(&(x - dx, y - dy, state)))
    };
    let (mut later, range) = (board.try_clone()?, i64::from(board.rule().range()));
    for time in (1..=MAX_PERIOD_MULTIPLES_TRIED).map(|multiple| multiple * period) {
        Runner::new(&mut later, control).run_for(period)?;
        let (mut parts, source) =
            objects_and_emitter_cells(&later, MAX_PERIOD_MULTIPLES_TRIED * period, control)?;
        let Some(&(x, y, _)) = source.first() else { continue };
        let moves = earlier.iter().map(|cell| (x - cell.0, y - cell.1));
        let Some(step) =
            moves.filter(|&it| was_there(&source, it)).min_by_key(|it| (longer_axis(*it), *it))
        else {
            continue;
        };
        let bounds = source.iter().map(rect_of_cell).reduce(Rect::union).unwrap_or_default();
        let own = velocity(step, time);
        parts.push(MovingPart {
            cells: source,
            affected_area: bounds.grown(range + longer_axis(step)),
            velocity: own,
        });
        let mut new = parts.iter().filter(|part| !was_there(&part.cells, step));
        let is_clear = |part: &MovingPart| {
            part.velocity != own && parts.iter().all(|other| !part.path_crosses(other, own))
        };
        if new.all(is_clear) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The clusters of `board` that repeat alone within `max_period`, and the cells of all the others.
fn objects_and_emitter_cells(
    board: &Board,
    max_period: u64,
    control: Control,
) -> Result<(Vec<MovingPart>, Vec<CellWithState>)> {
    let (rule, generation) = (board.rule(), board.generation());
    let finder = LargeObjectFinder { rule, generation, max_period, control };
    let (cells, range) = (board.read(board.rect())?, i64::from(rule.range()));
    let (mut objects, mut source) = (Vec::new(), Vec::new());
    for cells in
        grouping::group_nearby_items(cells.states().collect(), 2 * range, rect_of_cell, |_, _| true)
    {
        match finder.repeat_when_run_alone(&Cells::from_states(cells.iter().copied())?)? {
            Some(object) => objects.push(MovingPart {
                cells,
                affected_area: object.envelope.grown(range + longer_axis(object.displacement)),
                velocity: velocity(object.displacement, object.period),
            }),
            None => source.extend(cells),
        }
    }
    Ok((objects, source))
}

impl MovingPart {
    /// Whether the two parts' rays cross, as seen from something that moves at `frame`. Parts of
    /// one velocity never meet, whatever their rays.
    fn path_crosses(&self, other: &Self, frame: [f64; 2]) -> bool {
        let [mine, theirs] = [self, other].map(|it| [0, 1].map(|at| it.velocity[at] - frame[at]));
        let dot = |a: [f64; 2], b: [f64; 2]| a[0] * b[0] + a[1] * b[1];
        let corners = |area: Rect, direction| {
            let (xs, ys) = ([area.x, area.right()], [area.y, area.bottom()]);
            xs.into_iter().flat_map(move |x| ys.map(|y| dot([x as f64, y as f64], direction)))
        };
        // Two rays are apart if one lies beyond the other in some direction, and they do not close
        // that gap. It is enough to try the axes, and the directions across each ray.
        let separates = |direction: [f64; 2]| {
            dot(mine, direction) <= 0.0
                && dot(theirs, direction) >= 0.0
                && corners(self.affected_area, direction).fold(f64::MIN, f64::max)
                    < corners(other.affected_area, direction).fold(f64::MAX, f64::min)
        };
        let across = [[1.0, 0.0], [0.0, 1.0], mine, theirs].map(|[x, y]| [[-y, x], [y, -x]]);
        mine != theirs && !across.into_iter().flatten().any(separates)
    }
}

fn rect_of_cell(&(x, y, _): &CellWithState) -> Rect {
    Rect::of_cell((x, y))
}

fn longer_axis((dx, dy): Point) -> i64 {
    dx.abs().max(dy.abs())
}
