//! The three ways to run a rule's circuit over a plane, and the choice between them.

use std::sync::Arc;

use fearless_simd::Level;

use super::compiled;
use super::gate::Line;
use super::interpreter::Program;
#[cfg(target_arch = "x86_64")]
use super::jit::MachineCode;
use super::plane::Plane;
use crate::Rule;
use crate::backend::circuits;
use crate::rule::circuit::Instructions;
use crate::rule::table::Table;

#[derive(Clone)]
pub enum Kernel<const WIDTH: usize, const ROWS: usize> {
    /// By the build script, for the named rules.
    Compiled(compiled::Generation<WIDTH, ROWS>),
    #[cfg(target_arch = "x86_64")]
    CompiledAtRunTime(Arc<MachineCode<ROWS>>),
    Interpreted(Arc<Program<ROWS>>),
}

impl<const WIDTH: usize, const ROWS: usize> Kernel<WIDTH, ROWS> {
    /// For even and for odd generations.
    pub fn pair(level: Level, rule: Rule) -> [Self; 2] {
        let [even, odd] = rule.stored_tables();
        let first = Self::new(level, even);
        let second = if odd == even { first.clone() } else { Self::new(level, odd) };
        [first, second]
    }

    fn new(level: Level, table: Table) -> Self {
        if let Some(generation) = compiled::find(table) {
            return Self::Compiled(generation);
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(code) = MachineCode::new(level, table) {
            return Self::CompiledAtRunTime(code.into());
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = level;
        // The interpreter's time goes by the gate, whatever the processor.
        Self::Interpreted(
            Program::new(&circuits::optimised(table, Instructions::ThreeInput)).into(),
        )
    }

    pub fn generation(
        &self,
        level: Level,
        from: &Plane<WIDTH, ROWS>,
        to: &mut Plane<WIDTH, ROWS>,
        scratch: &mut Vec<Line>,
    ) {
        match self {
            Self::Compiled(generation) => generation(level, from, to),
            #[cfg(target_arch = "x86_64")]
            Self::CompiledAtRunTime(code) => code.generation(from, to, scratch),
            Self::Interpreted(program) => program.generation(level, from, to, scratch),
        }
    }
}
