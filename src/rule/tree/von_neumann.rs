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
use super::{Lookup, Origin, TreeRule};
use crate::rule::colours::Colour;

const RULES: [(&str, u8); 2] = [("JvN29", 29), ("Nobili32", 32)];

const ORDINARY: u8 = 9;
const SPECIAL: u8 = 17;
const EXCITED: u8 = 4;
const CONFLUENT: u8 = 25;
const LAST_CONFLUENT: u8 = 28;

/// The next state of each of the states 0 to 8: first if no signal arrives, and then if one does.
const SENSITISED: [[u8; 2]; 9] =
    [[0, 1], [2, 3], [4, 5], [6, 7], [8, 11], [12, 17], [18, 19], [20, 25], [9, 10]];

/// All that matters about a cell's four neighbours. In each pair of flags, the first is for the
/// horizontal axis and the second for the vertical.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Surroundings {
    /// Whether an ordinary arrow points at the cell, excited or not.
    inputs: [bool; 2],
    /// Whether an excited ordinary arrow points at the cell.
    signals: [bool; 2],
    has_quiet_input: bool,
    has_special_signal: bool,
    /// Whether a neighbour is an arrow that does not point at the cell.
    outputs: [bool; 2],
    /// Whether the cell is an arrow, and a signal arrives from a side that it does not point to.
    is_fed: bool,
}

/// Decodes an arrow's state into its direction (0 is east, 1 north), whether it is special, and
/// whether it is excited. Returns `None` if `state` is not an arrow.
fn arrow(state: u8) -> Option<(u8, bool, bool)> {
    let number = (ORDINARY..CONFLUENT).contains(&state).then(|| state - ORDINARY)?;
    Some((number % 4, state >= SPECIAL, number & EXCITED != 0))
}

impl Surroundings {
    /// Adds a neighbour, which lies in the direction `side` from the cell.
    fn with(mut self, centre: u8, side: u8, neighbour: u8) -> Self {
        let axis = usize::from(side % 2);
        let sends = match arrow(neighbour) {
            Some((direction, is_special, is_excited)) if direction == side ^ 2 => {
                self.inputs[axis] |= !is_special;
                self.signals[axis] |= !is_special && is_excited;
                self.has_quiet_input |= !is_special && !is_excited;
                self.has_special_signal |= is_special && is_excited;
                is_excited
            }
            Some(_) => {
                self.outputs[axis] = true;
                false
            }
            None => matches!((neighbour, axis), (27 | 28 | 31, _) | (29, 0) | (30, 1)),
        };
        self.is_fed |= sends && arrow(centre).is_some_and(|(direction, ..)| direction != side);
        self
    }

    fn next_state(self, centre: u8, has_crossings: bool) -> u8 {
        let has_signal = self.signals != [false; 2];
        if let Some(next) = SENSITISED.get(usize::from(centre)) {
            return next[usize::from(has_signal || self.has_special_signal)];
        }
        if let Some((direction, is_special, _)) = arrow(centre) {
            let is_destroyed = if is_special { has_signal } else { self.has_special_signal };
            let quiet = direction + if is_special { SPECIAL } else { ORDINARY };
            return if is_destroyed { 0 } else { quiet + EXCITED * u8::from(self.is_fed) };
        }
        let centre = if centre > LAST_CONFLUENT { CONFLUENT } else { centre };
        let takes_signal = has_signal && !self.has_quiet_input;
        if self.has_special_signal {
            0
        } else if has_crossings && self.inputs == [true; 2] && self.outputs == [true; 2] {
            let signals = u8::from(self.signals[0]) + 2 * u8::from(self.signals[1]);
            if has_signal { LAST_CONFLUENT + signals } else { CONFLUENT }
        } else if has_crossings && !takes_signal && self.outputs == [false; 2] {
            // A confluent cell with no outputs keeps its state, and so acts as a memory.
            centre
        } else {
            CONFLUENT + u8::from(takes_signal) + 2 * ((centre - CONFLUENT) % 2)
        }
    }
}

/// Builds the rule called `name`, or returns `None` if that is not in `RULES`.
pub fn rule(name: &str) -> Option<&'static TreeRule> {
    let (name, states) =
        RULES.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(&name.replace('-', "")))?;
    let branches = |&(centre, around): &(u8, Surroundings), depth: usize| {
        let branch = |state| match depth {
            0 => (state, around),
            _ => (centre, around.with(centre, depth as u8 - 1, state)),
        };
        Ok((0..states).map(branch).collect())
    };
    let outcome = |&(centre, around): &(u8, Surroundings)| around.next_state(centre, states > 29);
    let tree = DecisionTree::build(vec![CENTRE, E, N, W, S], Default::default(), branches, outcome);
    let rule = TreeRule {
        name: name.to_owned(),
        origin: Origin::VonNeumann { states },
        lookup: Lookup::Tree(tree.expect("both trees are within the limit")),
        colours: (0..states).map(colour).collect(),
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
