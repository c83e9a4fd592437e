//! A netlist that is ready to run over planes: as machine code where that can be made, and otherwise
//! through the interpreter.

#![cfg_attr(
    not(any(target_arch = "x86_64", target_arch = "aarch64")),
    allow(unused_variables, reason = "only the JIT needs a `Level`")
)]

use fearless_simd::Level;

use super::gate::CacheLine;
use super::interpreter::Program;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use super::jit::{MachineCode, SimdExtension};
use super::plane::{Plane, TILE_ROWS, WORDS_PER_ROW};
use crate::rule::circuit::Instructions;
use crate::rule::circuit::netlist::Netlist;

pub enum RunnableCircuit<const WIDTH: usize = WORDS_PER_ROW, const ROWS: usize = TILE_ROWS> {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    MachineCode(MachineCode<WIDTH, ROWS>),
    Interpreted(Program<ROWS>),
}

/// The kind of instruction for which to optimise a circuit that will run at `level`.
pub fn instruction_kind(level: Level) -> Instructions {
    cfg_select! {
        any(target_arch = "x86_64", target_arch = "aarch64") => SimdExtension::of(level).instructions(),
        // The interpreter's time depends on the number of gates, whatever the processor.
        _ => Instructions::ThreeInput,
    }
}

impl<const WIDTH: usize, const ROWS: usize> RunnableCircuit<WIDTH, ROWS> {
    pub fn new(level: Level, netlist: &Netlist) -> Self {
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if let Some(code) = MachineCode::new(level, netlist) {
            return Self::MachineCode(code);
        }
        Self::Interpreted(Program::new(netlist))
    }

    /// Runs the netlist, reading planes from number `from` on and writing from `to` on. An output
    /// may overwrite an input plane only if no cell reads its neighbours in that plane.
    pub fn run(
        &self,
        planes: &mut [Plane<WIDTH, ROWS>],
        [from, to]: [usize; 2],
        scratch: &mut Vec<CacheLine>,
    ) {
        match self {
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Self::MachineCode(code) => code.run(planes, [from, to], scratch),
            Self::Interpreted(program) => program.run(planes, [from, to], scratch),
        }
    }
}
