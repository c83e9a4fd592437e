//! Disassembles the program, to check that the compiler has inlined every vector operation.
//!
//! A function or closure that is not inlined into its `dispatch!` is compiled for the oldest
//! processor. Each vector instruction in it then becomes a call, at a tenth of the speed.

use std::collections::BTreeSet;
use std::process::Command;

/// A debug build does not optimise these dependencies, so their own code does call vector operations.
const UNOPTIMISED_DEPENDENCIES: [&str; 4] = ["vello", "memchr::", "simdutf8::", "simd_adler32::"];

/// Every direct call or jump, as a caller and a callee. Each is given as `ADDRESS <NAME>`, because
/// the instances of a generic function share one name.
fn calls(listing: &str) -> impl Iterator<Item = (&str, &str)> {
    listing.split("\n\n").flat_map(|function| {
        let heading = function.lines().next().unwrap_or_default();
        let caller = heading.trim_start_matches('0').trim_end_matches(':');
        function.lines().filter_map(move |line| {
            let (mnemonic, callee) = line.split_once('\t')?.1.split_once(' ')?;
            (mnemonic == "call" || mnemonic.starts_with('j')).then_some((caller, callee.trim()))
        })
    })
}

/// Whether this function is one operation of the SIMD library, or an AVX intrinsic.
fn is_vector_operation(name: &str) -> bool {
    ["__fearless_simd_kernel", "::_mm256_", "::_mm512_"].iter().any(|part| name.contains(part))
}

/// `dispatch!` inlines its code into a function with such a name, whichever crate the code is from.
fn is_dispatched(name: &str) -> bool {
    name.contains("::vectorize_")
}

#[test]
#[ignore = "long: scripts/test --full runs it"]
fn no_vector_instruction_is_a_call() {
    let mut objdump = Command::new("objdump");
    objdump.args(["-dC", "--no-show-raw-insn", env!("CARGO_BIN_EXE_gpulife")]);
    let output = objdump.output().expect("objdump is missing; install binutils");
    let listing = String::from_utf8_lossy(&output.stdout);
    let calls =
        Vec::from_iter(calls(&listing).filter(|(caller, _)| {
            !UNOPTIMISED_DEPENDENCIES.iter().any(|name| caller.contains(name))
        }));

    // A dispatched function is this crate's if any code but those dependencies' calls it.
    let callees = calls.iter().map(|&(_, callee)| callee);
    let our_dispatched = BTreeSet::from_iter(callees.filter(|callee| is_dispatched(callee)));
    assert!(
        calls.iter().any(|(caller, _)| caller.contains("_avx2") && our_dispatched.contains(caller)),
        "the program has no symbols, or they have been renamed"
    );

    let is_fault = |(caller, callee): &&(&str, &str)| {
        if caller.contains("gpulife::") || our_dispatched.contains(caller) {
            // SSE intrinsics count only here, since many dependencies call them when unoptimised.
            is_vector_operation(callee) || callee.contains("::_mm_")
        } else {
            // The caller may be an iterator or the like, into which our closure was inlined.
            is_vector_operation(callee) && !is_vector_operation(caller) && !is_dispatched(caller)
        }
    };
    let callers = BTreeSet::from_iter(calls.iter().filter(is_fault).map(|(caller, _)| caller));
    assert!(callers.is_empty(), "make each of these an #[inline(always)] fn: {callers:#?}");
}
