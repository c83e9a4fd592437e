//! The circuits for History and Super rules. The working planes are simply the bits of the state.
//! Odd states are alive, so plane 0 has the live cells.
//!
//! The circuit follows the definition in `rule/marks.rs`. Most of that definition is about states
//! that only a Super rule has, so for a History rule most of the gates simplify away.

use super::{StateCircuit, TwoStateRule, planes_needed_for};
use crate::rule::circuit::builder::{Builder, Signal};
use crate::rule::marks::{
    BOUNDARY_STATE, DEAD_STATE_TRANSITIONS, LIVE_STATE_SET, Marks, NO_TRAIL_STATES,
    STATES_NOT_INHERITED, next_state,
};

struct HistoryCircuitBuilder {
    gates: Builder,
    marks: Marks,
    states: usize,
    planes: usize,
}

/// The circuit for cells whose states are all below `states`.
pub fn circuit(marks: Marks, states: u8) -> StateCircuit {
    let codes = Vec::from_iter(0..states.into());
    let (states, planes) = (codes.len(), planes_needed_for(&codes));
    let mut builder = HistoryCircuitBuilder { gates: Builder::default(), marks, states, planes };
    let next = builder.next_state();
    let update = builder.gates.finish(&next);
    StateCircuit::with_encoding(&codes, TwoStateRule::Table(marks.table), update)
}

impl HistoryCircuitBuilder {
    fn next_state(&mut self) -> Vec<Signal> {
        let planes = self.planes;
        let (lives, has_boundary) =
            (self.gates.cell(planes, 0, 0), self.has_neighbour_with_state_in(1 << BOUNDARY_STATE));
        let centre = self.gates.cell_bits(planes, 0, 0);

        // First work out what the cell would do if no mark but the boundary were beside it. Each
        // row of this truth table has the cell's state, whether it is beside the boundary, whether
        // it lives, and its next state.
        let rows = Vec::from_iter((0..4 * self.states).map(|case| {
            let (state, is_beside, lives) = (case / 4, case % 2, case / 2 % 2);
            let next = next_state(state as u8, lives == 1, (is_beside as u32) << BOUNDARY_STATE);
            [state, is_beside, lives, next.into()]
        }));
        let case = |state, is_beside, flag: usize| state | (is_beside | flag << 1) << planes;
        let cases =
            rows.iter().map(|&[state, by, lives, next]| (case(state, by, lives), next % 2 == 1));
        let inputs = [&centre[..], &[has_boundary, lives]].concat();
        let is_alive = self.gates.gates_for_table(&inputs, &Vec::from_iter(cases));

        // The state's other bits are simpler functions once bit 0, `is_alive`, is known.
        let cases = rows.iter().map(|&[state, by, _, next]| (case(state, by, next % 2), next / 2));
        let inputs = [&centre[..], &[has_boundary, is_alive]].concat();
        let mut next = self.gates.gates_for_outputs(&inputs, &Vec::from_iter(cases), planes - 1);
        next.insert(0, is_alive);

        let has_parents = self.has_state_in(!(LIVE_STATE_SET | 1 << 4 | 1 << 8), 0, 0);
        let is_born = self.gates.all(&[has_parents, is_alive]);
        let stays = self.gates.all(&[!is_alive, !has_boundary]);
        for (bit, inherited) in next[1..].iter_mut().zip(self.newborn_state()) {
            *bit = self.gates.gate([*bit, is_born, inherited], |bit, born, set| bit | born & set);
        }
        for (label, beside, changed) in DEAD_STATE_TRANSITIONS {
            // Two labels depend on state 18, so it is tested separately and they share the gates.
            let parts = [
                self.has_neighbour_with_state_in(beside & 1 << 18),
                self.has_neighbour_with_state_in(beside & !(1 << 18)),
            ];
            let conditions = [stays, self.has_state_in(1 << label, 0, 0), self.gates.any(&parts)];
            let changes = self.gates.all(&conditions);
            for (plane, bit) in next.iter_mut().enumerate() {
                let flip = if (label ^ changed) >> plane & 1 == 1 { changes } else { Signal::ZERO };
                *bit = self.gates.gate([*bit, flip, Signal::ZERO], |bit, flip, _| bit ^ flip);
            }
        }
        next
    }

    /// Bits 1 to 4 of a newborn cell's state.
    fn newborn_state(&mut self) -> [Signal; 4] {
        // A parent in one of `STATES_NOT_INHERITED` has the same effect as having parents in both
        // states 9 and 11.
        let [three, seven, nine, eleven] =
            [1 << 3, 1 << 7, STATES_NOT_INHERITED | 1 << 9, STATES_NOT_INHERITED | 1 << 11]
                .map(|states| self.has_neighbour_with_state_in(states));
        // The `NO_TRAIL_STATES` differ in bits 1 to 3. For each of those bits, find whether some
        // such parent has it set, and whether some has it clear.
        let sets = [1, 2, 3].map(|bit| {
            let with_bit =
                (0..32).filter(|state| state >> bit & 1 == 1).map(|it| 1 << it).sum::<u32>();
            [with_bit, !with_bit]
                .map(|states| self.has_neighbour_with_state_in(states & NO_TRAIL_STATES))
        });
        let gates = &mut self.gates;
        let no_trail = gates.any(&sets[0]);
        let disagreements = sets.map(|[set, clear]| gates.all(&[set, clear]));
        let disagree = gates.any(&disagreements);
        let has_others = gates.any(&[nine, eleven]);

        let is_copy = gates.all(&[no_trail, !has_others, !disagree, !seven]);
        let is_untraced = gates
            .gate([seven, no_trail, three], |seven, no_trail, three| (seven | no_trail) & !three);
        let is_thirteen = gates.all(&[is_untraced, !has_others, !is_copy]);
        let is_spoilt = gates.any(&[three, no_trail]);
        let has_own_trail = gates.gate([nine, eleven, is_spoilt], |a, b, spoilt| (a ^ b) & !spoilt);

        let [[two, _], [four, _], [eight, _]] = sets;
        let is_under_sixteen = gates.all(&[four, eight]);
        let [two, four, eight, sixteen] =
            [two, four, eight, !is_under_sixteen].map(|bit| gates.all(&[is_copy, bit]));
        [
            gates.gate([two, has_own_trail, eleven], |two, own, eleven| two | own & eleven),
            gates.any(&[four, is_thirteen]),
            gates.any(&[eight, is_thirteen, has_own_trail]),
            sixteen,
        ]
    }

    /// Whether the cell at the offset `x`, `y` from this one is in the set `states`.
    fn has_state_in(&mut self, states: u32, x: isize, y: isize) -> Signal {
        let cases = Vec::from_iter((0..self.states).map(|state| (state, states >> state & 1 == 1)));
        let bits = self.gates.cell_bits(self.planes, x, y);
        self.gates.gates_for_table(&bits, &cases)
    }

    /// Whether any neighbour is in the set `states`. The test includes the cell itself, so that
    /// three cells in a row can share each column's gates. That is safe, because no cell's next
    /// state depends on a set that contains its own state.
    fn has_neighbour_with_state_in(&mut self, states: u32) -> Signal {
        let marks = self.marks;
        let columns = [-1, 0, 1].map(|x| {
            let rows = (-1..=1).filter(|&y| (x, y) == (0, 0) || marks.is_neighbour_offset(x, y));
            let cells = Vec::from_iter(rows.map(|y| self.has_state_in(states, x, y)));
            self.gates.any(&cells)
        });
        self.gates.any(&columns)
    }
}
