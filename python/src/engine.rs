//! Engines, by the names that `--backend` gives them.

use std::path::PathBuf;

use gpulife::{Error, Result, internal};
use pyo3::prelude::*;

use crate::calls::released;

#[pyclass(frozen, module = "gpulife._native")]
pub struct Engine(pub gpulife::Engine);

#[pymethods]
impl Engine {
    #[new]
    fn new(
        py: Python,
        backend: &str,
        adapter: Option<&str>,
        max_memory: Option<u64>,
        shards: Option<u16>,
        spill: Option<PathBuf>,
    ) -> PyResult<Self> {
        released(py, || {
            let mut engine = named(backend, adapter)?;
            if let Some(shards) = shards {
                engine = gpulife::Engine::sharded(&vec![engine; shards.into()])?;
            }
            if let Some(folder) = spill {
                std::fs::create_dir_all(&folder)?;
                engine = engine.spilling_to(folder)?;
            }
            Ok(Self(max_memory.into_iter().fold(engine, gpulife::Engine::with_memory_limit)))
        })
    }
}

fn named(backend: &str, adapter: Option<&str>) -> Result<gpulife::Engine> {
    match (backend, adapter) {
        ("auto", None) => Ok(internal::lazy_auto()),
        ("auto" | "gpu", _) => gpulife::Engine::gpu(adapter),
        (_, Some(_)) => Err(Error::Invalid("an adapter needs the backend gpu or auto".to_owned())),
        ("cpu", _) => Ok(gpulife::Engine::cpu()),
        ("hashlife", _) => Ok(gpulife::Engine::hashlife()),
        ("reference", _) => Ok(gpulife::Engine::reference()),
        _ => Err(Error::Invalid(format!(
            "a backend is auto, gpu, cpu, hashlife or reference, not {backend:?}"
        ))),
    }
}
