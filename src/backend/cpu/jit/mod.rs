//! Compiles any netlist to SSE2, AVX2, AVX-512 or NEON machine code, at run time.
//!
//! The code has the same form as the kernel in `compiled/mod.rs`. Each function makes a *walk* along
//! one column or one row of a plane, and keeps in registers the values that neighbouring cells share.
//!
//! The code has no branches, so compiling takes only four short steps. `walks` divides the plane into
//! walks, `listing` lists a walk's operations, `registers` allocates registers to their values, and
//! `x86` or `neon` encodes them. For a B/S rule, that takes well under a millisecond.

#[cfg_attr(target_arch = "x86_64", path = "x86.rs")]
#[cfg_attr(target_arch = "aarch64", path = "neon.rs")]
mod encoder;
mod listing;
mod registers;
#[cfg(test)]
mod tests;
mod walks;

use std::io;

use fearless_simd::Level;
use memmap2::{Mmap, MmapMut};

use super::gate::CacheLine;
use super::plane::{LANES, Plane};
use crate::rule::circuit::netlist::Netlist;
pub use encoder::SimdExtension;
use encoder::WalkFunction;
use listing::{Address, BasePointer, Op};
use walks::PlaneLayout;

/// A walk's function, and the offsets into the planes at which to call it.
struct CompiledWalk<Code> {
    code: Code,
    call_offsets: Vec<usize>,
    spilled_lines: usize,
}

pub struct MachineCode<const WIDTH: usize, const ROWS: usize> {
    routines: Vec<CompiledWalk<Mmap>>,
    input_planes: usize,
    output_planes: usize,
}

impl<const WIDTH: usize, const ROWS: usize> MachineCode<WIDTH, ROWS> {
    /// Compiles `netlist`. Gives `None` if the system forbids making memory executable.
    pub fn new(level: Level, netlist: &Netlist) -> Option<Self> {
        const { assert!(size_of::<Plane<WIDTH, ROWS>>() == WIDTH * ROWS * size_of::<u32>()) };
        let (extension, layout) =
            (SimdExtension::of(level), PlaneLayout { words_per_row: WIDTH, rows: ROWS });
        let load = |CompiledWalk { code, call_offsets, spilled_lines }: CompiledWalk<Vec<u8>>| {
            let code = map_as_executable(&code);
            let code = code.inspect_err(|error| log::info!("cannot compile the rule: {error}"));
            Some(CompiledWalk { code: code.ok()?, call_offsets, spilled_lines })
        };
        let routines = compile(netlist, layout, extension, extension.register_count());
        Some(Self {
            routines: routines.into_iter().map(load).collect::<Option<_>>()?,
            input_planes: netlist.input_planes(),
            output_planes: netlist.outputs.len(),
        })
    }

    pub fn run(
        &self,
        planes: &mut [Plane<WIDTH, ROWS>],
        [from, to]: [usize; 2],
        spills: &mut Vec<CacheLine>,
    ) {
        assert!(planes[from..].len() >= self.input_planes);
        assert!(planes[to..].len() >= self.output_planes);
        let start = planes.as_mut_ptr();
        let [from, to] = [from, to].map(|plane| start.wrapping_add(plane).cast::<u32>());
        for CompiledWalk { code, call_offsets, spilled_lines } in &self.routines {
            spills.resize(spills.len().max(*spilled_lines), CacheLine::default());
            // SAFETY: the map is executable, and holds a whole function with this signature.
            let walk = unsafe { std::mem::transmute::<*const u8, WalkFunction>(code.as_ptr()) };
            for &offset in call_offsets {
                // SAFETY: `level` proved that the processor has the extension. `compile` has asserted
                // that, from this offset, the code stays inside the planes and spill lines whose
                // presence is checked above.
                unsafe { walk(from.add(offset), to.add(offset), spills.as_mut_ptr()) };
            }
        }
    }
}

/// Compiles each walk. Panics if the code would reach outside its planes or its spilled lines.
fn compile(
    netlist: &Netlist,
    layout: PlaneLayout,
    extension: SimdExtension,
    registers: usize,
) -> Vec<CompiledWalk<Vec<u8>>> {
    let routine = |walk: walks::Walk| {
        let listing =
            listing::list_operations(netlist, layout, &walk.positions, extension.instructions());
        let (program, spilled_lines) = registers::allocate(&listing, registers);
        let last_call = walk.call_offsets.iter().copied().max().unwrap_or(0);
        for instruction in &program {
            if let Op::Load(Address { base, offset }) | Op::Store(Address { base, offset }, _) =
                instruction.op
            {
                let (moved, words) = match base {
                    BasePointer::Inputs => {
                        (last_call, netlist.input_planes() * layout.words_per_plane())
                    }
                    BasePointer::Outputs => {
                        (last_call, netlist.outputs.len() * layout.words_per_plane())
                    }
                    BasePointer::Spills => (0, spilled_lines * LANES),
                };
                let end = usize::try_from(offset).map(|start| start + moved + extension.lanes());
                assert!(end.is_ok_and(|end| end <= words), "offset {offset} is out of bounds");
            }
        }
        CompiledWalk {
            code: encoder::encode(&program, extension),
            call_offsets: walk.call_offsets,
            spilled_lines,
        }
    };
    layout.walks(netlist, extension.lanes()).into_iter().map(routine).collect()
}

/// Copies `code` into memory that the processor may execute.
fn map_as_executable(code: &[u8]) -> io::Result<Mmap> {
    let mut map = MmapMut::map_anon(code.len())?;
    map.copy_from_slice(code);
    let map = map.make_exec()?;
    // SAFETY: the range is that of the map. Unlike x86, ARM must be told that data have become code.
    #[cfg(target_arch = "aarch64")]
    if !unsafe { clear_cache::clear_cache(map.as_ptr(), map.as_ptr_range().end) } {
        return Err(io::Error::other("the instruction cache cannot be cleared"));
    }
    Ok(map)
}
