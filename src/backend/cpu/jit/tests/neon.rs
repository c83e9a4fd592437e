//! Runs NEON code on this processor.

use super::super::{WalkFunction, map_as_executable};
use super::SimdExtension;

/// NEON with all of its registers, and with so few that the code must spill.
pub const TARGETS: [(SimdExtension, usize); 2] = [(SimdExtension, 24), (SimdExtension, 3)];

/// Runs `code`. `arguments` are the indices in `memory` to which its three pointers point.
pub fn run(code: &[u8], _: SimdExtension, memory: &mut [u32], arguments: [usize; 3]) {
    let (code, start) = (map_as_executable(code).unwrap(), memory.as_mut_ptr());
    let [from, to, spills] = arguments.map(|at| start.wrapping_add(at));
    // SAFETY: the code is a whole function, and `compile` has checked that it keeps to its planes.
    unsafe {
        std::mem::transmute::<*const u8, WalkFunction>(code.as_ptr())(from, to, spills.cast())
    };
}
