//! The circuits of the named rules other than Life, for platforms that have no JIT.
//!
//! The interpreter would run these rules several times more slowly. Each formula is a circuit that
//! `Circuit::small` found, written out in two-input operations.

use std::sync::LazyLock;

use fearless_simd::prelude::*;

use super::{CompiledKernel, CompiledRule};
use crate::Rule;
use crate::backend::cpu::gate::{NineCellSum, Trio};
use crate::rule::table::Table;

/// Defines `find`, from each rule's name and its formula for the next cells. The formulas may use the
/// variables that the patterns at the start bind.
macro_rules! named_rules {
    (|$rows:pat_param, $cell:ident, $total:pat_param| $($name:literal => $formula:expr,)*) => {
        pub fn find<K: CompiledKernel>(table: Table) -> Option<K> {
            $({
                struct Named;
                impl CompiledRule for Named {
                    #[inline(always)]
                    #[allow(unused_variables, reason = "no formula needs them all")]
                    fn next_cells<S: Simd>(simd: S, rows: [Trio<S>; 3]) -> S::u32s {
                        let ($rows, $cell, $total) = (rows, rows[1].centre, NineCellSum::of(simd, rows));
                        $formula
                    }
                }
                static TABLE: LazyLock<Table> = LazyLock::new(|| table_of($name));
                if table == *TABLE {
                    return Some(K::for_rule::<Named>());
                }
            })*
            None
        }
    };
}

fn table_of(name: &str) -> Table {
    name.parse::<Rule>().expect("named rules parse").stored_tables()[0]
}

named_rules! {
    |[above, middle, below], cell, NineCellSum { ones, twos, fours, ones_carry, twos_sum_low_bit, twos_sum_high_bit }|
    "HighLife" => (twos & (ones ^ twos_sum_high_bit)) ^ (!ones & cell & fours),
    "Day & Night" => {
        let a = ((cell ^ twos_sum_high_bit) & (ones ^ twos_sum_high_bit)) ^ ones;
        let b = ((cell ^ ones_carry) & fours) ^ ones_carry;
        ((a ^ b) & twos) ^ b
    },
    "Seeds" => twos & !(twos_sum_high_bit | (ones | cell)),
    "Life without Death" => (!fours & (ones & twos)) | cell,
    "Diamoeba" => {
        let (a, b) = (ones & !cell, ones_carry | twos_sum_low_bit);
        (twos_sum_high_bit & (a ^ b)) ^ (a & b)
    },
    "Replicator" => ones ^ cell,
    "Morley" => {
        let a = !(twos_sum_low_bit & (ones ^ cell)) & (ones ^ twos_sum_high_bit);
        let b = !(twos_sum_low_bit ^ (ones ^ twos_sum_high_bit)) & (twos_sum_low_bit | cell);
        ((a ^ b) & ones_carry) ^ b
    },
    "3-4 Life" => (fours ^ twos) & (fours ^ (ones & !cell)),
    "LongLife" => !(cell ^ (twos_sum_high_bit & !ones & twos)) & ((twos & ones) ^ fours),
    "Maze" => ((twos & !ones) | (twos ^ fours)) & (cell | (ones & twos)),
    "tlife" => {
        let a = (twos_sum_high_bit ^ (ones | ones_carry)) & (!(ones ^ twos) & (ones | cell));
        let b = (above.west ^ below.east) | (above.centre ^ below.east);
        let c = (above.centre ^ below.west) | (above.east ^ below.west);
        let d = !middle.ones & (!twos & cell & ((b ^ c) & (middle.west ^ b)));
        (a | d) & ((cell ^ twos) | ((below.centre ^ c) | (b ^ c)))
    },
}

#[cfg(all(test, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod tests {
    use std::array;

    use fearless_simd::Level;

    use super::super::step_plane;
    use super::*;
    use crate::backend::cpu::interpreter::Program;
    use crate::backend::cpu::plane::{Column, Plane};
    use crate::rule::circuit::Circuit;
    use crate::rule::names::NAMED_RULES;

    /// `PlaneKernel` for vectors of 128 bits alone, as in a browser. That is quick to compile.
    struct NarrowKernel(fn(&Plane<2, 64>, &mut Plane<2, 64>));

    impl CompiledKernel for NarrowKernel {
        fn for_rule<R: CompiledRule>() -> Self {
            Self(|from, to| {
                let simd = cfg_select! {
                    target_arch = "x86_64" => Level::new().as_sse2(),
                    target_arch = "aarch64" => Level::new().as_neon(),
                };
                step_plane::<_, R, 2, 64>(simd.unwrap(), from, to)
            })
        }
    }

    #[test]
    fn each_named_rule_has_a_kernel_that_follows_its_table() {
        let mut random = fastrand::Rng::with_seed(1);
        for (name, _) in NAMED_RULES.into_iter().filter(|it| table_of(it.0) != Table::life()) {
            let NarrowKernel(kernel) = find(table_of(name)).expect(name);
            let program = Program::new(&Circuit::quick(table_of(name)).into());
            // That is enough cells to show each of the 512 neighbourhoods about 50 times.
            for _ in 0..8 {
                let column = |_| Column(array::from_fn(|_| random.u32(..)));
                let mut planes = [Plane(array::from_fn(column)); 3];
                program.run(&mut planes, [0, 1], &mut Vec::new());
                let [start, expected, actual] = &mut planes;
                kernel(start, actual);
                assert_eq!(actual.0.map(|it| it.0), expected.0.map(|it| it.0), "{name}");
            }
        }
    }
}
