//! Writes a circuit in WGSL in such a way that a compiler for a GPU with three-input gates makes one
//! instruction of each gate.
//!
//! WGSL has only two-input operators, so the compiler has to fuse them back into gates. NVIDIA's
//! does so on three conditions, found by reading its output:
//!
//! - The formula is a chain, in which each right-hand operand reads at most two of the inputs.
//! - No part of the formula is also part of another gate's, for this cell or one near it. The
//!   compiler keeps a term with two readers as an instruction of its own.
//! - No exclusive-or undoes part of another. The compiler would simplify across the two gates.

use std::array;
use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::LazyLock;

use itertools::iproduct;

use super::formula::{self, Operation};
use super::{Circuit, Gate, INPUTS, input_tables};
use crate::rule::table::{CENTRE, E, N, NE, NW, S, SE, SW, Table, W};

/// A formula of the form `(first OP term) OP term`. Each term is given by its truth table over the
/// gate's inputs.
#[derive(Clone)]
struct OperatorChain {
    first_term: u8,
    later_terms: Vec<(Operation, u8)>,
}

/// One operation of a chain. Its operands and its result are tables over the gate's inputs.
struct ChainStep {
    operation: Operation,
    left: u8,
    right: u8,
    result: u8,
}

impl OperatorChain {
    fn steps(&self) -> Vec<ChainStep> {
        let mut steps = Vec::new();
        let mut operate = |operation: Operation, left, right| {
            let result = operation.apply(left, right);
            steps.push(ChainStep { operation, left, right, result });
            result
        };
        let mut so_far = formula::evaluate(self.first_term, &formula::INPUT_TABLES, &mut operate);
        for &(operation, term) in &self.later_terms {
            let term = formula::evaluate(term, &formula::INPUT_TABLES, &mut operate);
            so_far = operate(operation, so_far, term);
        }
        steps
    }

    fn cost(&self) -> u32 {
        let later_terms =
            self.later_terms.iter().map(|&(link, term)| link.cost() + formula::cost(term));
        formula::cost(self.first_term) + later_terms.sum::<u32>()
    }

    fn expression(&self, inputs: &[String; 3]) -> String {
        let spelled = |term| formula::expression(term, inputs);
        let linked = |so_far: String, &(operation, term): &(Operation, u8)| {
            operation.expression(&so_far, &spelled(term))
        };
        self.later_terms.iter().fold(spelled(self.first_term), linked)
    }
}

/// For each gate's table, the chains of up to two links that compute it, shortest first.
static CHAINS_BY_GATE_TABLE: LazyLock<Vec<Vec<OperatorChain>>> = LazyLock::new(|| {
    let is_term = |&table: &u8| !formula::reads_all_inputs(table);
    let terms: Vec<u8> = (2..=254).step_by(2).filter(is_term).collect();
    let mut by_table = vec![Vec::new(); 256];
    let mut longest: Vec<(u8, OperatorChain)> = terms
        .iter()
        .map(|&first| (first, OperatorChain { first_term: first, later_terms: Vec::new() }))
        .collect();
    for links_left in (0..=2).rev() {
        let mut longer = Vec::new();
        for (table, chain) in longest {
            for (operation, &term) in
                iproduct!(Operation::ALL, &terms).take_while(|_| links_left > 0)
            {
                let later_terms = [&chain.later_terms[..], &[(operation, term)]].concat();
                longer.push((operation.apply(table, term), OperatorChain { later_terms, ..chain }));
            }
            by_table[usize::from(table)].push(chain);
        }
        longest = longer;
    }
    by_table.iter_mut().for_each(|chains| {
        chains.sort_by_cached_key(OperatorChain::cost);
        // The compiler would only shorten a much longer chain, in some way of its own.
        let least = chains.first().map_or(0, OperatorChain::cost);
        chains.retain(|chain| chain.cost() <= least + 6);
    });
    by_table
});

/// Writes the gates of one circuit in turn. It remembers the terms that earlier gates have used, so
/// that later gates can avoid them.
pub struct FusableGateWriter {
    wires: Vec<Table>,
    /// The values of all wires and terms so far, each normalised by `term_shifted_to_north_west`.
    terms_already_used: HashSet<Table>,
    /// The result and the two operands of every exclusive-or so far.
    xors_already_used: Vec<[Table; 3]>,
}

impl FusableGateWriter {
    pub fn new(circuit: &Circuit) -> Self {
        let wires = circuit.wire_truth_tables(&input_tables());
        // The row sums in `shaders/gates/three_input.wgsl` already use these terms.
        let [west, centre, east] = [wires[0], wires[1], wires[2]];
        let in_sums = [west ^ east, west & east, west | east, centre | (west & east)];
        let xors = wires[..INPUTS]
            .chunks(INPUTS / 3)
            .flat_map(|row| [[row[0] ^ row[2], row[0], row[2]], [row[3], row[1], row[0] ^ row[2]]]);
        let terms_already_used =
            wires.iter().copied().chain(in_sums).map(term_shifted_to_north_west).collect();
        Self { terms_already_used, xors_already_used: xors.collect(), wires }
    }

    /// `gate` as a WGSL expression, where its inputs are called `names`.
    pub fn expression(&mut self, gate: Gate, names: &[String; 3]) -> String {
        if !formula::reads_all_inputs(gate.table) {
            return formula::expression(gate.table, names);
        }
        let values: [LazyCell<_, _>; 256] = array::from_fn(|part| {
            let wires = &self.wires;
            LazyCell::new(move || {
                let value = Gate::new(part as u8, gate.inputs).output_table(wires);
                (value, term_shifted_to_north_west(value))
            })
        });
        let terms = |chain: &OperatorChain| -> Vec<Table> {
            let results = chain.steps().into_iter().map(|step| step.result);
            let parts = results.filter(|&part| part != gate.table);
            parts.map(|part| values[usize::from(part)].1).collect()
        };
        let xors = |chain: &OperatorChain| -> Vec<[Table; 3]> {
            let xors = chain.steps().into_iter().filter(|step| step.operation == Operation::Xor);
            let parts = xors.map(|step| [step.result, step.left, step.right]);
            parts.map(|parts| parts.map(|part| values[usize::from(part)].0)).collect()
        };
        let faults = |chain: &OperatorChain| {
            let terms = terms(chain);
            let is_shared = |&i: &usize| {
                self.terms_already_used.contains(&terms[i]) || terms[..i].contains(&terms[i])
            };
            let cancelling =
                xors(chain).into_iter().filter(|&[_, a, b]| self.has_common_xor_operand(a, b));
            // A last exclusive-or may merge with one in the gate that reads this one.
            let ends_in_xor = chain.later_terms.last().is_some_and(|link| link.0 == Operation::Xor);
            2 * ((0..terms.len()).filter(is_shared).count() + cancelling.count())
                + usize::from(ends_in_xor)
        };
        let chains = &CHAINS_BY_GATE_TABLE[usize::from(gate.table)];
        let chain =
            chains.iter().min_by_key(|chain| faults(chain)).expect("every gate has a chain");
        let (terms, xors) = (terms(chain), xors(chain));
        self.terms_already_used.extend(terms);
        self.xors_already_used.extend(xors);
        chain.expression(names)
    }

    /// Whether `a` and `b` have an exclusive-or operand in common, which would cancel in `a ^ b`.
    fn has_common_xor_operand(&self, a: Table, b: Table) -> bool {
        let in_b = self.xor_operands(b);
        self.xor_operands(a).iter().any(|part| in_b.contains(part))
    }

    /// `value`, and every operand from which it was made by exclusive-ors alone.
    fn xor_operands(&self, value: Table) -> Vec<Table> {
        let mut parts = vec![value];
        for [result, a, b] in self.xors_already_used.iter().rev() {
            if parts.contains(result) {
                parts.extend([a, b]);
            }
        }
        parts
    }
}

/// Moves a term as far north and west as the cells that it reads allow. If two terms are equal after
/// that, then one is the other as computed for a nearby cell, and the compiler would share it.
fn term_shifted_to_north_west(mut term: Table) -> Table {
    let ignores = |term: Table, cells: [usize; 3]| !cells.iter().any(|&it| term.depends_on(it));
    for _ in 0..2 {
        if ignores(term, [NW, N, NE]) {
            term = Table::from_fn(|cells| term.get(cells >> 3));
        }
        if ignores(term, [NW, W, SW]) {
            term = Table::from_fn(|cells| term.get(cells >> 1 & (N | NE | CENTRE | E | S | SE)));
        }
    }
    term
}
