//! `cargo bench`, or `cargo bench -- step/cpu/avx2` for a part. `docs/performance.md` has the results.

mod common;
#[cfg(feature = "app")]
mod drawing;
mod files;
mod overheads;
mod stepping;

use criterion::Criterion;
use gpulife::Engine;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let gpu = common::gpu();
    for (simd, engine) in gpulife::internal::cpu_engines() {
        stepping::measure(&mut criterion, &format!("cpu/{simd}"), &engine);
    }
    stepping::measure(&mut criterion, "gpu", &gpu);
    for engine in [&Engine::cpu(), &gpu] {
        overheads::on_a_dense_soup(&mut criterion, engine);
        overheads::of_exchanging_rims(&mut criterion, engine);
        overheads::on_small_patterns(&mut criterion, engine.name(), engine);
    }
    overheads::on_small_patterns(&mut criterion, "hashlife", &Engine::hashlife());
    overheads::on_small_patterns(&mut criterion, "auto", &Engine::auto());
    files::measure(&mut criterion);
    #[cfg(feature = "app")]
    drawing::measure(&mut criterion, &gpu);
    criterion.final_summary();
}
