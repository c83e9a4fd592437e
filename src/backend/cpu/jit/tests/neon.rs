//! Runs NEON code on this processor.

use super::super::{WalkFunction, executable};
use super::Extension;

/// NEON with all of its registers, and with so few that the code must spill.
pub const TARGETS: [(Extension, usize); 2] = [(Extension, 24), (Extension, 3)];

/// Runs `code`. `arguments` are the indices in `memory` to which its three pointers point.
pub fn run(code: &[u8], _: Extension, memory: &mut [u32], arguments: [usize; 3]) {
    let (code, start) = (executable(code).unwrap(), memory.as_mut_ptr());
    let [from, to, spills] = arguments.map(|at| start.wrapping_add(at));
    // SAFETY: the code is a whole function, and `compile` has checked that it keeps to its planes.
    unsafe {
        std::mem::transmute::<*const u8, WalkFunction>(code.as_ptr())(from, to, spills.cast())
    };
}
