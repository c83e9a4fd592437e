//! Turns a rule file's decision tree into a circuit, if the circuit is small enough to be faster
//! than looking each cell up in the tree.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{StateCircuit, TwoStateRule, planes_needed_for};
use crate::rule::Rule;
use crate::rule::circuit::builder::{Builder, Signal};
use crate::rule::table::{self, Table};
use crate::rule::tree::decision::DecisionTree;
use crate::rule::tree::place::CENTRE;

/// With more gates than this, a GPU runs out of registers, and on the CPU the lookups are just as
/// fast for a pattern with little activity.
const MAX_GATES: usize = 256;
/// A tree beyond these limits would never fit in `MAX_GATES`, so no circuit is tried for it.
const MAX_STATES: u32 = 32;
const MAX_TREE_ENTRIES: usize = 1 << 14;

pub fn circuit(rule: Rule, tree: &DecisionTree) -> Option<StateCircuit> {
    if rule.states() > MAX_STATES || tree.entries.len() > MAX_TREE_ENTRIES {
        return None;
    }
    let states = rule.states() as usize;
    let circuit = circuit_counting_one_state_class(tree, states)
        .or_else(|| multiplexer_circuit(tree, states))?;
    Some(circuit).filter(|circuit| circuit.update.gates.len() <= MAX_GATES)
}

/// Builds the circuit for a rule such as WireWorld, whose states fall into two classes: those that
/// neighbours count, and those that they ignore. Each state must have at most two next states,
/// chosen by which neighbours are counted. Working plane 0 has the counted cells, and the other
/// planes number the states within each class. Returns `None` for any other rule.
fn circuit_counting_one_state_class(tree: &DecisionTree, states: usize) -> Option<StateCircuit> {
    let classes = neighbour_equivalence_classes(tree, states);
    let counted = *classes.iter().max().filter(|&&class| class > 0)?;
    if classes.iter().any(|&class| class != 0 && class != counted) {
        return None;
    }
    let earlier =
        |state: usize| classes[..state].iter().filter(|&&it| it == classes[state]).count();
    let code = |state: usize| earlier(state) << 1 | usize::from(classes[state] == counted);
    let codes = Vec::from_iter((0..states).map(code));
    let planes = planes_needed_for(&codes);

    // For each class, `tables` has the neighbourhoods in which a cell's next state is not what it
    // would be with no counted neighbours.
    let (mut tables, mut rows) = ([None; 2], Vec::new());
    for (state, &code) in codes.iter().enumerate() {
        let next = |neighbours: usize| {
            let mut cells = std::array::from_fn(|place| (neighbours >> (8 - place) & 1) * counted);
            cells[CENTRE] = state;
            codes[usize::from(tree.next_state(cells.map(|state| state as u8)))]
        };
        let differs = Table::from_fn(|neighbours| next(neighbours) != next(0));
        let others = FxHashSet::from_iter((0..512).filter(|&it| differs.get(it)).map(next));
        if others.len() > 1
            || others.len() == 1 && *tables[code % 2].get_or_insert(differs) != differs
        {
            return None;
        }
        rows.push((code, next(0)));
        rows.push((code | 1 << planes, others.into_iter().next().unwrap_or(next(0))));
    }
    let table = Table::from_fn(|cells| {
        tables[usize::from(cells & table::CENTRE != 0)].is_some_and(|table| table.get(cells))
    });
    let mut builder = Builder::default();
    let inputs = builder.cell_bits(planes + 1, 0, 0);
    let next = builder.gates_for_outputs(&inputs, &rows, planes);
    Some(StateCircuit::with_encoding(&codes, TwoStateRule::Table(table), builder.finish(&next)))
}

/// Groups the states by their effect as neighbours. For each state, it gives the lowest state that
/// has exactly the same effect.
fn neighbour_equivalence_classes(tree: &DecisionTree, states: usize) -> Vec<usize> {
    let (mut level, mut about_neighbours) = (FxHashSet::from_iter([tree.root]), Vec::new());
    for &place in &tree.inputs {
        let branches = level.iter().map(|&node| &tree.entries[node as usize..][..states]);
        about_neighbours.extend(branches.clone().filter(|_| place != CENTRE));
        level = branches.flatten().copied().collect();
    }
    let are_alike = |a: usize, b: usize| about_neighbours.iter().all(|node| node[a] == node[b]);
    (0..states).map(|state| (0..state).find(|&it| are_alike(it, state)).unwrap_or(state)).collect()
}

/// Builds the circuit for any decision tree, unless it takes too many gates. The working planes are
/// the bits of the state, and each node of the tree becomes a multiplexer.
fn multiplexer_circuit(tree: &DecisionTree, states: usize) -> Option<StateCircuit> {
    let codes = Vec::from_iter(0..states);
    let (gates, node_signals) = Default::default();
    let mut builder =
        MultiplexerBuilder { gates, tree, states, planes: planes_needed_for(&codes), node_signals };
    let next = builder.output_signals(tree.root, 0)?;
    Some(StateCircuit::with_encoding(&codes, TwoStateRule::Unused, builder.gates.finish(&next)))
}

struct MultiplexerBuilder<'a> {
    gates: Builder,
    tree: &'a DecisionTree,
    states: usize,
    planes: usize,
    /// The result of `output_signals` for each node that has been built.
    node_signals: FxHashMap<u32, Vec<Signal>>,
}

impl MultiplexerBuilder<'_> {
    /// The bits of the state that `node` leads to. `None` once there are too many gates.
    fn output_signals(&mut self, node: u32, depth: usize) -> Option<Vec<Signal>> {
        let Some(&place) = self.tree.inputs.get(depth) else {
            let constant = |bit| Signal::constant(node >> bit & 1 == 1);
            return Some((0..self.planes).map(constant).collect());
        };
        if let Some(node_signals) = self.node_signals.get(&node) {
            return Some(node_signals.clone());
        }
        let branches = &self.tree.entries[node as usize..][..self.states];
        let mut choices: Vec<Vec<Signal>> =
            branches.iter().map(|&it| self.output_signals(it, depth + 1)).collect::<Option<_>>()?;
        for bit in self.gates.cell_bits(self.planes, place as isize % 3 - 1, place as isize / 3 - 1)
        {
            let select = |pair: &[Vec<Signal>]| {
                let both = pair[pair.len() - 1].iter().zip(&pair[0]);
                both.map(|(&high, &low)| self.gates.select(bit, high, low)).collect()
            };
            choices = choices.chunks(2).map(select).collect();
        }
        self.node_signals.insert(node, choices[0].clone());
        choices.pop().filter(|_| self.gates.node_count() < 2 * MAX_GATES)
    }
}
