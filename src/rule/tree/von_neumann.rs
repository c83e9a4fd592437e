//! John von Neumann's 29 states, in which he showed that a machine can build a copy of itself, and
//! Renato Nobili's 32, which let signals cross. The states are numbered as in Golly:
//!
//! | States | Meaning |
//! |---|---|
//! | 1 to 8 | Sensitised: the bits of a signal so far, which will pick one of the other states |
//! | 9 to 12, 13 to 16 | Ordinary arrows to the east, north, west and south: quiet, and excited |
//! | 17 to 20, 21 to 24 | Special arrows, likewise |
//! | 25 to 28 | Confluent: empty, with a signal just in, with one going out, and with both |
//! | 29 to 31 | A crossing with a signal going across, up or down, and both ways |

use super::decision::DecisionTree;
use super::place::{CENTRE, E, N, S, W};
use super::{Lookup, TreeRule};
use crate::rule::colours::Colour;
use crate::rule::icons::Icons;

const NAMES_AND_STATE_COUNTS: [(&str, u8); 2] = [("JvN29", 29), ("Nobili32", 32)];

const FIRST_ORDINARY_ARROW: u8 = 9;
const FIRST_SPECIAL_ARROW: u8 = 17;
const EXCITED_STATE_OFFSET: u8 = 4;
const FIRST_CONFLUENT_STATE: u8 = 25;
const LAST_CONFLUENT_STATE: u8 = 28;

/// The next state of each of the states 0 to 8: first if no signal arrives, and then if one does.
const SENSITISED_NEXT_STATES: [[u8; 2]; 9] =
    [[0, 1], [2, 3], [4, 5], [6, 7], [8, 11], [12, 17], [18, 19], [20, 25], [9, 10]];

/// All that matters about a cell's four neighbours. In each pair of flags, the first is for the
/// horizontal axis and the second for the vertical.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct NeighbourSummary {
    /// Whether an ordinary arrow points at the cell, excited or not.
    has_inward_arrow: [bool; 2],
    /// Whether an excited ordinary arrow points at the cell.
    has_signal_by_axis: [bool; 2],
    has_unexcited_inward_arrow: bool,
    has_special_signal: bool,
    /// Whether a neighbour is an arrow that does not point at the cell.
    has_outward_arrow: [bool; 2],
    /// Whether the cell is an arrow, and a signal arrives from a side that it does not point to.
    arrow_gets_signal: bool,
}

/// Decodes an arrow's state into its direction (0 is east, 1 north), whether it is special, and
/// whether it is excited. Returns `None` if `state` is not an arrow.
fn decode_arrow_state(state: u8) -> Option<(u8, bool, bool)> {
    let number = (FIRST_ORDINARY_ARROW..FIRST_CONFLUENT_STATE)
        .contains(&state)
        .then(|| state - FIRST_ORDINARY_ARROW)?;
    Some((number % 4, state >= FIRST_SPECIAL_ARROW, number & EXCITED_STATE_OFFSET != 0))
}

impl NeighbourSummary {
    /// Adds a neighbour, which lies in the direction `side` from the cell.
    fn with_neighbour(mut self, centre: u8, side: u8, neighbour: u8) -> Self {
        let axis = usize::from(side % 2);
        let sends = match decode_arrow_state(neighbour) {
            Some((direction, is_special, is_excited)) if direction == side ^ 2 => {
                self.has_inward_arrow[axis] |= !is_special;
                self.has_signal_by_axis[axis] |= !is_special && is_excited;
                self.has_unexcited_inward_arrow |= !is_special && !is_excited;
                self.has_special_signal |= is_special && is_excited;
                is_excited
            }
            Some(_) => {
                self.has_outward_arrow[axis] = true;
                false
            }
            None => matches!((neighbour, axis), (27 | 28 | 31, _) | (29, 0) | (30, 1)),
        };
        self.arrow_gets_signal |=
            sends && decode_arrow_state(centre).is_some_and(|(direction, ..)| direction != side);
        self
    }

    fn next_state(self, centre: u8, has_crossings: bool) -> u8 {
        let has_signal = self.has_signal_by_axis != [false; 2];
        if let Some(next) = SENSITISED_NEXT_STATES.get(usize::from(centre)) {
            return next[usize::from(has_signal || self.has_special_signal)];
        }
        if let Some((direction, is_special, _)) = decode_arrow_state(centre) {
            let is_destroyed = if is_special { has_signal } else { self.has_special_signal };
            let quiet =
                direction + if is_special { FIRST_SPECIAL_ARROW } else { FIRST_ORDINARY_ARROW };
            return if is_destroyed {
                0
            } else {
                quiet + EXCITED_STATE_OFFSET * u8::from(self.arrow_gets_signal)
            };
        }
        let centre = if centre > LAST_CONFLUENT_STATE { FIRST_CONFLUENT_STATE } else { centre };
        let takes_signal = has_signal && !self.has_unexcited_inward_arrow;
        if self.has_special_signal {
            0
        } else if has_crossings
            && self.has_inward_arrow == [true; 2]
            && self.has_outward_arrow == [true; 2]
        {
            let signals =
                u8::from(self.has_signal_by_axis[0]) + 2 * u8::from(self.has_signal_by_axis[1]);
            if has_signal { LAST_CONFLUENT_STATE + signals } else { FIRST_CONFLUENT_STATE }
        } else if has_crossings && !takes_signal && self.has_outward_arrow == [false; 2] {
            // A confluent cell with no outputs keeps its state, and so acts as a memory.
            centre
        } else {
            FIRST_CONFLUENT_STATE
                + u8::from(takes_signal)
                + 2 * ((centre - FIRST_CONFLUENT_STATE) % 2)
        }
    }
}

/// Builds the rule called `name`, or returns `None` if that is not in `NAMES_AND_STATE_COUNTS`.
pub fn rule_named(name: &str) -> Option<&'static TreeRule> {
    let (name, states) = NAMES_AND_STATE_COUNTS
        .into_iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(&name.replace('-', "")))?;
    let branches = |&(centre, around): &(u8, NeighbourSummary), depth: usize| {
        let branch = |state| match depth {
            0 => (state, around),
            _ => (centre, around.with_neighbour(centre, depth as u8 - 1, state)),
        };
        Ok((0..states).map(branch).collect())
    };
    let outcome =
        |&(centre, around): &(u8, NeighbourSummary)| around.next_state(centre, states > 29);
    let tree = DecisionTree::build(vec![CENTRE, E, N, W, S], Default::default(), branches, outcome);
    let rule = TreeRule {
        name: name.to_owned(),
        file: None,
        lookup: Lookup::Tree(tree.expect("both trees are within the limit")),
        colours: (0..states).map(colour).collect(),
        icons: Some(Icons::Shapes(icon_covers)),
        state_names: Default::default(),
        is_isotropic: false,
        is_hexagonal: false,
    };
    Some(rule.interned())
}

/// The colour of `state`. Each kind of state has its own hue, and higher states of a kind are
/// lighter.
fn colour(state: u8) -> Colour {
    let (first, hue): (u8, Colour) = match state {
        0 => return [0; 3],
        1..9 => (1, [255, 130, 0]),
        9..13 => (9, [70, 70, 230]),
        13..17 => (13, [40, 220, 40]),
        17..21 => (17, [220, 30, 30]),
        21..25 => (21, [190, 60, 255]),
        _ => (25, [0, 150, 150]),
    };
    hue.map(|part| part.saturating_add(16 * (state - first)))
}

/// Whether the icon of `state` covers a point. An ordinary arrow has one shaft, and a special arrow two.
/// A sensitised cell is a dot, a confluent cell is a diamond, and a crossing has a bar for each signal.
fn icon_covers(state: u8, [x, y]: [f32; 2]) -> bool {
    if let Some((direction, is_special, _)) = decode_arrow_state(state) {
        let (ahead, aside) = [(x, y), (-y, x), (-x, y), (y, x)][usize::from(direction)];
        let shaft = if is_special { 0.14..0.43 } else { 0.0..0.2 };
        return if ahead < 0.0 { shaft.contains(&aside.abs()) } else { ahead + aside.abs() < 1.0 };
    }
    let (x, y) = (x.abs(), y.abs());
    match state {
        ..FIRST_ORDINARY_ARROW => x.hypot(y) < 0.65,
        FIRST_CONFLUENT_STATE => (0.55..1.0).contains(&(x + y)),
        _ if state <= LAST_CONFLUENT_STATE => x + y < 1.0,
        _ => {
            let signals = state - LAST_CONFLUENT_STATE;
            signals & 1 != 0 && y < 0.3 || signals & 2 != 0 && x < 0.3
        }
    }
}
