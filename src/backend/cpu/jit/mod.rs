//! Compiles any rule's circuit to AVX2 or AVX-512 machine code, at run time.
//!
//! The code is what the Rust compiler makes of `compiled.rs`: a walk down one column of a plane,
//! with the row sums in registers. It has no branches, so compiling it is only three short steps.
//! `listing` writes out the operations, `registers` gives their values places, and `x86` encodes
//! them. That takes well under a millisecond for a B/S rule.

mod listing;
mod registers;
#[cfg(test)]
mod tests;
mod x86;

use std::io;

use fearless_simd::Level;
use memmap2::{Mmap, MmapMut};

use super::gate::Line;
use super::plane::{LANES, Plane};
use crate::backend::circuits;
use crate::rule::circuit::Instructions;
use crate::rule::table::Table;
use listing::Shift;

/// Takes the west, centre and east columns, the column to write, and room for spilled registers.
type Walk = unsafe extern "sysv64" fn(*const u32, *const u32, *const u32, *mut u32, *mut Line);

#[derive(Clone, Copy, PartialEq)]
enum Extension {
    Avx2,
    Avx512,
}

impl Extension {
    fn lanes(self) -> usize {
        if self == Self::Avx512 { 16 } else { 8 }
    }

    fn registers(self) -> usize {
        if self == Self::Avx512 { 32 } else { 16 }
    }

    fn instructions(self) -> Instructions {
        if self == Self::Avx512 { Instructions::ThreeInput } else { Instructions::TwoInput }
    }
}

pub struct MachineCode<const ROWS: usize> {
    extension: Extension,
    /// For the first word of a row, for those in the middle, and for the last.
    walks: [Mmap; 3],
    spilled_lines: usize,
}

impl<const ROWS: usize> MachineCode<ROWS> {
    /// `None` if the processor is too old, or the system forbids new code.
    pub fn new(level: Level, table: Table) -> Option<Self> {
        let extension = (level.as_avx512().map(|_| Extension::Avx512))
            .or(level.as_avx2().map(|_| Extension::Avx2))?;
        let circuit = circuits::optimised(table, extension.instructions());
        let mut spilled_lines = 0;
        let [first, middle, last] = [Shift::West, Shift::None, Shift::East].map(|shift| {
            let listing = listing::walk(&circuit, ROWS, shift, extension.instructions());
            let (program, spills) = registers::allocate(&listing, extension.registers());
            spilled_lines = spills.max(spilled_lines);
            let walk = executable(&x86::encode(&program, extension));
            walk.inspect_err(|error| log::info!("cannot compile the rule: {error}")).ok()
        });
        Some(Self { extension, walks: [first?, middle?, last?], spilled_lines })
    }

    pub fn generation<const WIDTH: usize>(
        &self,
        from: &Plane<WIDTH, ROWS>,
        to: &mut Plane<WIDTH, ROWS>,
        spills: &mut Vec<Line>,
    ) {
        spills.resize(self.spilled_lines, Line::default());
        for (word, to) in to.0.iter_mut().enumerate() {
            let code = &self.walks[usize::from(word > 0) + usize::from(word == WIDTH - 1)];
            // SAFETY: the map is executable, and holds a whole function with this signature.
            let walk = unsafe { std::mem::transmute::<*const u8, Walk>(code.as_ptr()) };
            for lane in (0..LANES).step_by(self.extension.lanes()) {
                let [west, centre, east] = [WIDTH - 1, 0, 1]
                    .map(|offset| from.0[(word + offset) % WIDTH].0[lane..].as_ptr());
                // SAFETY: `level` proved that the processor has the extension. The code touches only
                // the first `spilled_lines` of `spills`, and one vector at each of the offsets in
                // `listing`, which end inside a column from any of these lanes.
                unsafe { walk(west, centre, east, to.0[lane..].as_mut_ptr(), spills.as_mut_ptr()) };
            }
        }
    }
}

fn executable(code: &[u8]) -> io::Result<Mmap> {
    let mut map = MmapMut::map_anon(code.len())?;
    map.copy_from_slice(code);
    map.make_exec()
}
