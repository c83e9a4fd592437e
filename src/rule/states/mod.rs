//! Turns a rule with more than two states, or with a wider range, into circuits over bit planes.
//!
//! The planes that a tile stores are convenient for reading and counting cells, but not for
//! stepping them. So a kernel first *encodes* them into working planes that suit the rule, runs its
//! generations on those, and then *decodes* them again. Working plane 0 always has the cells that
//! count as live neighbours.
//!
//! A generation has two parts. First a two-state rule reads working plane 0, and decides for each
//! cell whether it *lives*. Then the circuit `update` computes the next working planes from that
//! answer and the present planes.

mod fading;
mod marks;
#[cfg(test)]
mod tests;
mod tree;

use super::circuit::builder::Builder;
use super::circuit::netlist::Netlist;
use super::marks::BOUNDARY_STATE;
use super::table::Table;
use super::tree::Lookup;
use super::wide::WideRule;
use super::wide::adders::Adders;
use super::{Family, Rule};

/// The first planes of a tile, which are all that the states below `FIRST_HIGH_STATE` use.
pub const LOW_STATE_PLANES: u32 = 3;
pub const FIRST_HIGH_STATE: u8 = (1 << (LOW_STATE_PLANES - 1)) + 1;

/// All the circuits that a kernel needs to run one rule.
pub struct StateCircuit {
    /// How many working planes there are. `update` reads which cells live from one extra plane.
    pub planes: usize,
    pub two_state: TwoStateRule,
    /// Converts the stored planes to the working planes.
    pub encode: Netlist,
    /// Computes the next generation's working planes.
    pub update: Netlist,
    /// Converts the working planes back to the stored planes.
    pub decode: Netlist,
}

/// The first part of a generation, which decides which cells live.
pub enum TwoStateRule {
    /// There is no two-state rule, and `update` reads the neighbours itself.
    Unused,
    /// A rule on the three by three neighbourhood.
    Table(Table),
    /// A wide rule whose neighbours are counted by a circuit of adders.
    Adders(Adders),
    /// The neighbourhood is too large for adders, so an engine counts it with kernels of its own.
    RunningSums(&'static WideRule),
}

impl StateCircuit {
    /// Builds the circuits for `rule`. Returns `None` for a Life-like rule, which needs only its
    /// table, and for a rule file whose circuit would be too large.
    pub fn of(rule: Rule) -> Option<Self> {
        match rule.0 {
            Family::LifeLike(_) => None,
            Family::Generations { table, .. } => {
                Some(fading::circuit(rule, TwoStateRule::Table(table)))
            }
            Family::Wide(wide) => {
                let running_sums = TwoStateRule::RunningSums(wide);
                let two_state = Adders::of(wide).map_or(running_sums, TwoStateRule::Adders);
                Some(fading::circuit(rule, two_state))
            }
            Family::Marks(marks) => Some(marks::circuit(marks, marks.states)),
            Family::Tree(looked_up) => match &looked_up.lookup {
                Lookup::Tree(tree) => tree::circuit(rule, tree),
                Lookup::Lines(_) => None,
            },
        }
    }

    /// A far smaller circuit for a History or Super rule, on a board that has only the states below
    /// `FIRST_HIGH_STATE`. It is what `LowStatesCircuit` has, less the one state that needs a
    /// fourth plane.
    pub fn for_low_states(rule: Rule) -> Option<Self> {
        Some(marks::circuit(rule.marks()?, FIRST_HIGH_STATE))
    }

    /// Makes a circuit whose working planes hold each state as the bits of `codes[state]`.
    fn with_encoding(codes: &[usize], two_state: TwoStateRule, update: Netlist) -> Self {
        let stored = Vec::from_iter((0..codes.len()).map(stored_plane_bits));
        let translation = |from: &[usize], to: &[usize]| {
            let mut builder = Builder::default();
            let inputs = builder.cell_bits(planes_needed_for(from), 0, 0);
            let rows = Vec::from_iter(from.iter().copied().zip(to.iter().copied()));
            let outputs = builder.gates_for_outputs(&inputs, &rows, planes_needed_for(to));
            builder.finish(&outputs)
        };
        let (encode, decode) = (translation(&stored, codes), translation(codes, &stored));
        Self { planes: planes_needed_for(codes), two_state, encode, update, decode }
    }

    /// Roughly how many times as many gates as Life this rule takes for one generation.
    pub fn cost(&self) -> u32 {
        const LIFE_GATES: usize = 8;
        let two_state = match &self.two_state {
            TwoStateRule::Adders(adders) => adders.gates(),
            _ => LIFE_GATES,
        };
        (two_state + self.update.gates.len()).div_ceil(LIFE_GATES) as u32
    }

    /// A mask of the working planes that `update` reads at a cell's neighbours, and not only at the
    /// cell itself.
    fn planes_read_at_neighbours(&self) -> u32 {
        let nearby = self.update.inputs.iter().filter(|input| !input.is_own());
        nearby.fold(0, |planes, input| planes | 1 << input.plane)
    }

    /// Whether `update` may overwrite the planes that it reads.
    pub fn updates_in_place(&self) -> bool {
        self.planes_read_at_neighbours() == 0
    }

    /// A mask of the working planes that either part of a generation reads at a cell's eight
    /// neighbours. At a dead or mirrored edge, only these planes need the cells beyond the edge to
    /// be filled in.
    pub fn shared_planes(&self) -> u32 {
        self.planes_read_at_neighbours()
            | u32::from(matches!(self.two_state, TwoStateRule::Table(_)))
    }
}

impl Rule {
    /// Whether the rule has range 1, and runs as a circuit.
    pub(crate) fn has_circuit(&self) -> bool {
        match self.0 {
            Family::Wide(_) => false,
            Family::Tree(_) => StateCircuit::of(*self).is_some(),
            _ => true,
        }
    }

    /// The two-state tables that the rule's circuit runs at even and at odd generations, if any.
    pub(crate) fn two_state_tables(&self) -> Option<[Table; 2]> {
        match StateCircuit::of(*self).map(|circuit| circuit.two_state) {
            Some(TwoStateRule::Table(table)) => Some([table; 2]),
            _ => self.is_life_like().then(|| self.stored_tables()),
        }
    }
}

/// A far smaller circuit for a History or Super rule, which the CPU uses on a tile that has only
/// states 0 to 5.
///
/// Those states only ever turn into each other. A cell's next mark then does not depend on its
/// neighbours' marks, so the circuit can update the planes in place.
pub struct LowStatesCircuit {
    /// Reads the stored planes, and finds the cells in states that `circuit` does not handle.
    pub has_other_state: Netlist,
    pub circuit: StateCircuit,
}

impl LowStatesCircuit {
    pub fn of(rule: Rule) -> Option<Self> {
        let (marks, mut builder) = (rule.marks()?, Builder::default());
        let case = |state: u8| (stored_plane_bits(state.into()), state >= BOUNDARY_STATE);
        let stored = builder.cell_bits(rule.planes(), 0, 0);
        let is_other =
            builder.gates_for_table(&stored, &Vec::from_iter((0..marks.states).map(case)));
        let circuit = marks::circuit(marks, BOUNDARY_STATE);
        Some(Self { has_other_state: builder.finish(&[is_other]), circuit })
    }
}

/// The bits that a cell in `state` has in the stored planes. `src/geometry/tile.rs` explains them.
fn stored_plane_bits(state: usize) -> usize {
    crate::geometry::tile::plane_mask_of_state(state as u8) as usize
}

/// How many bit planes are needed to hold any of `codes`.
fn planes_needed_for(codes: &[usize]) -> usize {
    codes.iter().fold(1, |all, code| all | code).ilog2() as usize + 1
}
