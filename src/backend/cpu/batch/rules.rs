//! Steps a group of boards by one generation, under a rule for each board or one rule for all.

use std::sync::Arc;

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch, prelude::*};

use super::PaddedGroup;
use crate::backend::batch::{GroupRules, RulePolynomial, polynomial_of_rules};
use crate::backend::circuits;
use crate::backend::cpu::compiled::{self, CompiledKernel, CompiledRule};
use crate::backend::cpu::executable::{self, RunnableCircuit};
use crate::backend::cpu::gate::{CacheLine, NineCellSum, Trio, gate};
use crate::backend::cpu::plane::{LANES, Plane};
use crate::rule::circuit::netlist::{Input, Netlist, Part};
use crate::rule::{Family, Rule};

/// Code that is made at run time steps this many words in each call.
const WORDS_PER_CALL: usize = 256;

pub enum RuleKernel {
    /// B/S rules as polynomials: one set of terms for each group, or a single set for all the groups.
    Polynomials(Arc<[RulePolynomial]>),
    /// A circuit that is compiled into the program.
    Compiled(CompiledGroupStep),
    /// Any other circuit. Each of its `inputs` is first gathered into a plane of its own.
    MadeAtRunTime { code: RunnableCircuit<1, WORDS_PER_CALL>, inputs: Vec<Input>, inversion: u32 },
}

pub struct CompiledGroupStep(fn(Level, &PaddedGroup, &mut PaddedGroup));

#[derive(Default)]
pub struct Scratch {
    planes: Vec<Plane<1, WORDS_PER_CALL>>,
    wires: Vec<CacheLine>,
}

impl RuleKernel {
    pub fn new(level: Level, rules: &GroupRules) -> Self {
        let (table, is_inverted) = match *rules {
            GroupRules::Each(ref terms) => return Self::Polynomials(terms.clone()),
            GroupRules::All { table, is_inverted } => (table, is_inverted),
        };
        if let Some(walk) = compiled::kernel_for_table(table).filter(|_| !is_inverted) {
            return Self::Compiled(walk);
        }
        if let Some(number) = Rule(Family::LifeLike(table.inverted_unless(!is_inverted))).number() {
            return Self::Polynomials([polynomial_of_rules(&[number; 32])].into());
        }
        let netlist =
            Netlist::from(circuits::optimised(table, executable::instruction_kind(level)));
        let own = |plane| Input { plane, row: 0, part: Part::Cell(0) };
        let on_planes =
            Netlist { inputs: (0..netlist.inputs.len()).map(own).collect(), ..netlist.clone() };
        let inversion = if is_inverted { u32::MAX } else { 0 };
        Self::MadeAtRunTime {
            code: RunnableCircuit::new(level, &on_planes),
            inputs: netlist.inputs,
            inversion,
        }
    }

    pub fn step_one_generation(
        &self,
        level: Level,
        group: usize,
        from: &PaddedGroup,
        to: &mut PaddedGroup,
        scratch: &mut Scratch,
    ) {
        match self {
            Self::Polynomials(all) => {
                let terms = &all[group % all.len()];
                dispatch!(level, simd => {
                    let rule = SimdPolynomial::of(simd, terms);
                    step_down_columns(simd, from, to, #[inline(always)] |rows| rule.next_cells(simd, rows))
                })
            }
            Self::Compiled(CompiledGroupStep(walk)) => walk(level, from, to),
            Self::MadeAtRunTime { code, inputs, inversion } => {
                let Scratch { planes, wires } = scratch;
                planes.resize(inputs.len() + 1, Plane::zeroed());
                // This computes the halo columns and the padding too, and `fill_halo` then puts the
                // halo right.
                let (origin, end) = (
                    from.index_of_first_cell(),
                    from.index_of_first_cell() + from.height * from.words_between_rows - LANES,
                );
                for start in (origin..end).step_by(WORDS_PER_CALL) {
                    let length = WORDS_PER_CALL.min(end - start);
                    for (input, plane) in inputs.iter().zip(planes.iter_mut()) {
                        dispatch!(level, simd => gather_circuit_input(simd, from, start, *input, &mut plane.0[0].0[..length]));
                    }
                    code.run(planes, [0, inputs.len()], wires);
                    let outputs = to.words_mut()[start..][..length]
                        .iter_mut()
                        .zip(planes[inputs.len()].0[0].0);
                    outputs.for_each(|(word, output)| *word = output ^ inversion);
                }
            }
        }
    }
}

/// A group's `RulePolynomial`, each repeated in every lane of a vector.
struct SimdPolynomial<S: Simd>([S::u32s; 20]);

impl<S: Simd> SimdPolynomial<S> {
    #[inline(always)]
    fn of(simd: S, terms: &RulePolynomial) -> Self {
        let mut vectors = [S::u32s::splat(simd, 0); 20];
        for (vector, &term) in vectors.iter_mut().zip(terms) {
            *vector = S::u32s::splat(simd, term);
        }
        Self(vectors)
    }

    /// The part of the polynomial that has the four coefficients from `first` on. They multiply 1,
    /// `cell`, `ones`, and both of those.
    #[inline(always)]
    fn sum_of_four_terms(&self, simd: S, first: usize, cell: S::u32s, ones: S::u32s) -> S::u32s {
        let even = add_product(simd, self.0[first], self.0[first + 1], cell);
        add_product(simd, even, add_product(simd, self.0[first + 2], self.0[first + 3], cell), ones)
    }

    #[inline(always)]
    fn next_cells(&self, simd: S, rows: [Trio<S>; 3]) -> S::u32s {
        let NineCellSum { ones, twos, fours, ones_carry, twos_sum_low_bit, twos_sum_high_bit } =
            NineCellSum::of(simd, rows);
        let (terms, cell, eights) =
            (&self.0, rows[1].centre, twos_sum_high_bit & ones_carry & twos_sum_low_bit);
        let from_0 = add_product(simd, terms[0], add_product(simd, terms[2], terms[3], cell), ones);
        let from_8 =
            add_product(simd, terms[16], add_product(simd, terms[17], terms[19], ones), cell);
        let under_4 = add_product(simd, from_0, self.sum_of_four_terms(simd, 4, cell, ones), twos);
        let from_4 = add_product(
            simd,
            self.sum_of_four_terms(simd, 8, cell, ones),
            self.sum_of_four_terms(simd, 12, cell, ones),
            twos,
        );
        add_product(simd, add_product(simd, under_4, from_4, fours), from_8, eights)
    }
}

#[inline(always)]
fn add_product<S: Simd>(simd: S, sum: S::u32s, one: S::u32s, other: S::u32s) -> S::u32s {
    gate!(simd, sum, one, other => sum ^ (one & other))
}

impl CompiledKernel for CompiledGroupStep {
    fn for_rule<R: CompiledRule>() -> Self {
        Self(
            |level, from, to| dispatch!(level, simd => step_down_columns(simd, from, to, #[inline(always)] |rows| R::next_cells(simd, rows))),
        )
    }
}

/// Goes down each column of vectors, so that each row's sums serve three rows of output from registers.
#[inline(always)]
fn step_down_columns<S: Simd>(
    simd: S,
    from: &PaddedGroup,
    to: &mut PaddedGroup,
    next_cells: impl Fn([Trio<S>; 3]) -> S::u32s,
) {
    let (origin, stride, words) =
        (from.index_of_first_cell(), from.words_between_rows, from.words());
    let outputs = to.words_mut();
    for top in (origin..origin + from.width).step_by(S::u32s::LEN) {
        let (mut above, mut middle) =
            (load_trio(simd, words, top - stride), load_trio(simd, words, top));
        for y in 0..from.height {
            let at = top + y * stride;
            let below = load_trio(simd, words, at + stride);
            next_cells([above, middle, below]).store_slice(&mut outputs[at..][..S::u32s::LEN]);
            (above, middle) = (middle, below);
        }
    }
}

#[inline(always)]
fn load_trio<S: Simd>(simd: S, words: &[u32], at: usize) -> Trio<S> {
    let (length, words) = (S::u32s::LEN, &words[at - 1..at + S::u32s::LEN + 1]);
    let west = S::u32s::from_slice(simd, &words[..length]);
    let centre = S::u32s::from_slice(simd, &words[1..][..length]);
    Trio::new(simd, west, centre, S::u32s::from_slice(simd, &words[2..]))
}

/// Fills `words` with one of a circuit's inputs, for the cells from `start` on.
#[inline(always)]
fn gather_circuit_input<S: Simd>(
    simd: S,
    from: &PaddedGroup,
    start: usize,
    input: Input,
    words: &mut [u32],
) {
    let start =
        start.strict_add_signed(input.row * from.words_between_rows as isize + input.column());
    if let Part::Cell(_) = input.part {
        return words.copy_from_slice(&from.words()[start..][..words.len()]);
    }
    for (index, vector) in words.chunks_exact_mut(S::u32s::LEN).enumerate() {
        let sums = load_trio(simd, from.words(), start + index * S::u32s::LEN);
        (if input.part == Part::Ones { sums.ones } else { sums.twos }).store_slice(vector);
    }
}
