//! The native module `gpulife._native`, which calls the Rust library's public API.
//!
//! It is kept thin: it passes tuples, flat arrays and JSON. The Python code in `python/gpulife`
//! checks the arguments and builds the documented classes. `_native.pyi` declares this module's
//! types.

mod area;
mod batch;
mod board;
mod calls;
mod engine;
mod identify;
mod outcomes;
mod pattern;
mod rules;
mod search;

use log::LevelFilter;
use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    // If the module is loaded a second time, the first logger stays.
    _ = pyo3_log::Logger::new(module.py(), pyo3_log::Caching::Loggers)?
        .filter(LevelFilter::Off)
        .filter_target("gpulife".to_owned(), LevelFilter::Info)
        .install();
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("OPEN_SIDE", gpulife::Size::OPEN.width())?;
    module.add("IDENTIFY_LIMIT", gpulife::Identity::DEFAULT_LIMIT)?;
    module.add("CENSUS_LIMIT", gpulife::Census::DEFAULT_LIMIT)?;
    module.add("COLLIDE_WITHIN", gpulife::CollisionSettings::DEFAULT_WITHIN)?;
    module.add_class::<batch::Batch>()?;
    module.add_function(wrap_pyfunction!(rules::rule_numbers, module)?)?;
    module.add_function(wrap_pyfunction!(rules::rule_string, module)?)?;
    module.add_function(wrap_pyfunction!(batch::soup_seed, module)?)?;
    module.add_function(wrap_pyfunction!(batch::edge_from_rule_suffix, module)?)?;
    module.add_class::<board::Board>()?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<pattern::Pattern>()?;
    module.add_function(wrap_pyfunction!(identify::identify_each, module)?)?;
    module.add_function(wrap_pyfunction!(outcomes::census_of_boards, module)?)?;
    module.add_function(wrap_pyfunction!(outcomes::census_of_patterns, module)?)?;
    module.add_function(wrap_pyfunction!(outcomes::collide, module)?)?;
    module.add_function(wrap_pyfunction!(outcomes::object_names, module)?)?;
    module.add_function(wrap_pyfunction!(outcomes::read_targets, module)?)?;
    module.add_function(wrap_pyfunction!(search::search_own, module)?)?;
    module.add_function(wrap_pyfunction!(search::search, module)?)
}
