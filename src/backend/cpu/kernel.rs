//! Steps a plane by one generation under a two-state rule, with code that is either compiled in or
//! made at run time.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use fearless_simd::Level;

use super::compiled;
use super::executable::{self, RunnableCircuit};
use super::gate::CacheLine;
use super::plane::Plane;
use crate::Rule;
use crate::backend::circuits;
use crate::rule::circuit::Circuit;
use crate::rule::table::Table;

/// The quick circuit is replaced by an optimised one after this much work, counted as gates times
/// cells. That work takes a core about as long as optimising does, so a short run never waits for the
/// optimiser, and a long run loses little.
const GATE_EVALUATIONS_BEFORE_OPTIMISING: u64 = 1 << 36;

#[derive(Clone)]
pub enum Kernel<const WIDTH: usize, const ROWS: usize> {
    Compiled(compiled::PlaneKernel<WIDTH, ROWS>),
    MadeAtRunTime(Arc<TieredCode<WIDTH, ROWS>>),
}

/// Code that starts on a quick circuit, and moves to an optimised one if it runs for long enough.
pub struct TieredCode<const WIDTH: usize, const ROWS: usize> {
    level: Level,
    table: Table,
    /// The code for the quick circuit, and the work (gates times cells) that it does on one plane.
    unoptimised: OnceLock<(RunnableCircuit<WIDTH, ROWS>, u64)>,
    optimised: OnceLock<RunnableCircuit<WIDTH, ROWS>>,
    gate_evaluations: AtomicU64,
}

impl<const WIDTH: usize, const ROWS: usize> Kernel<WIDTH, ROWS> {
    /// The kernels for even and for odd generations.
    pub fn for_even_and_odd_generations(level: Level, rule: Rule) -> [Self; 2] {
        let [even, odd] = rule.stored_tables();
        let first = Self::new(level, even);
        let second = if odd == even { first.clone() } else { Self::new(level, odd) };
        [first, second]
    }

    pub fn new(level: Level, table: Table) -> Self {
        compiled::kernel_for_table(table).map(Self::Compiled).unwrap_or_else(|| {
            let known = circuits::cached(table, executable::instruction_kind(level));
            let optimised = known.map(|circuit| RunnableCircuit::new(level, &circuit.into()));
            let optimised = optimised.map_or_else(OnceLock::new, OnceLock::from);
            let (unoptimised, gate_evaluations) = Default::default();
            Self::MadeAtRunTime(
                TieredCode { level, table, unoptimised, optimised, gate_evaluations }.into(),
            )
        })
    }

    /// Writes into plane number `to` the generation after that in `from`.
    pub fn step_one_generation(
        &self,
        level: Level,
        planes: &mut [Plane<WIDTH, ROWS>],
        [from, to]: [usize; 2],
        scratch: &mut Vec<CacheLine>,
    ) {
        match self {
            Self::Compiled(generation) => {
                let [from, to] = planes.get_disjoint_mut([from, to]).expect("they are two planes");
                generation(level, from, to);
            }
            Self::MadeAtRunTime(code) => {
                code.code_for_next_plane().run(planes, [from, to], scratch)
            }
        }
    }
}

impl<const WIDTH: usize, const ROWS: usize> TieredCode<WIDTH, ROWS> {
    /// The code to run on the next plane. The thread whose call passes `GATE_EVALUATIONS_BEFORE_OPTIMISING`
    /// optimises the circuit, while other threads carry on with the quick one.
    fn code_for_next_plane(&self) -> &RunnableCircuit<WIDTH, ROWS> {
        if let Some(optimised) = self.optimised.get() {
            return optimised;
        }
        let (quick, work) = self.unoptimised.get_or_init(|| {
            let circuit = Circuit::quick(self.table);
            let work = circuit.gates.len() * WIDTH * ROWS * u32::BITS as usize;
            (RunnableCircuit::new(self.level, &circuit.into()), work as u64)
        });
        let before = self.gate_evaluations.fetch_add(*work, Ordering::Relaxed);
        if !(before..before + work).contains(&GATE_EVALUATIONS_BEFORE_OPTIMISING) {
            return quick;
        }
        self.optimised.get_or_init(|| {
            let circuit = circuits::optimised(self.table, executable::instruction_kind(self.level));
            RunnableCircuit::new(self.level, &circuit.into())
        })
    }
}

#[cfg(test)]
mod tests {
    use std::array;

    use super::super::plane::Column;
    use super::*;
    use crate::testing::rule;

    #[test]
    fn a_circuit_is_optimised_only_after_enough_work_and_gives_the_same_cells() {
        let (level, [table, _]) = (Level::new(), rule("B2ce3-q5k/S1e23-ar7c").stored_tables());
        let (unoptimised, optimised, gate_evaluations) = Default::default();
        let code = Arc::new(TieredCode { level, table, unoptimised, optimised, gate_evaluations });
        let kernel: Kernel<2, 64> = Kernel::MadeAtRunTime(code.clone());
        let mut random = fastrand::Rng::with_seed(1);
        let mut planes = [Plane([0; 2].map(|_| Column(array::from_fn(|_| random.u32(..))))); 3];

        kernel.step_one_generation(level, &mut planes, [0, 1], &mut Vec::new());
        assert!(code.optimised.get().is_none());
        code.gate_evaluations.store(GATE_EVALUATIONS_BEFORE_OPTIMISING - 1, Ordering::Relaxed);
        kernel.step_one_generation(level, &mut planes, [0, 2], &mut Vec::new());
        assert!(code.optimised.get().is_some());
        assert_eq!(planes[1].0.map(|column| column.0), planes[2].0.map(|column| column.0));
    }
}
