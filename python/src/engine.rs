//! Engines, by the names that `--backend` gives them.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::calls::without_gil;

#[pyclass(frozen, module = "gpulife._native")]
pub struct Engine(pub gpulife::Engine);

#[pymethods]
impl Engine {
    #[new]
    fn new(
        py: Python,
        backend: String,
        adapter: Option<String>,
        max_memory: Option<u64>,
        shards: Option<u16>,
        spill: Option<PathBuf>,
    ) -> PyResult<Self> {
        let mut request = gpulife::EngineRequest::default();
        (request.backend, request.adapters) = (Some(backend), Vec::from_iter(adapter));
        (request.max_memory, request.shards, request.spill) = (max_memory, shards, spill);
        without_gil(py, || request.open().map(Self))
    }
}
