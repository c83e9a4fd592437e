//! Many patterns, identified in one call.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use gpulife::Error;
use pyo3::prelude::*;

use crate::board::setup;
use crate::calls::interruptible;
use crate::engine::Engine;
use crate::results::Identity;

/// The file, its title, and its identity or else an error.
type Row = (OsString, Option<String>, Option<Identity>, Option<String>);

#[pyfunction]
pub fn identify_each(
    py: Python,
    engine: &Engine,
    patterns: Vec<PathBuf>,
    limit: u64,
    seconds: Option<f64>,
    rule: Option<&str>,
) -> PyResult<Vec<Row>> {
    interruptible(py, |stop| {
        let time_limit = seconds.map(Duration::try_from_secs_f64).transpose();
        let time_limit =
            time_limit.map_err(|error| Error::Invalid(format!("time_limit: {error}")))?;
        let mut rows = Vec::new();
        setup(None, None, None, rule)?.identify_each(
            &engine.0,
            &patterns,
            limit,
            time_limit,
            stop,
            |found| {
                let error = found.identity.as_ref().err().map(ToString::to_string);
                rows.push((
                    found.file.into(),
                    found.notes.name,
                    found.identity.ok().map(Identity::from),
                    error,
                ));
                Ok::<_, Error>(())
            },
        )?;
        Ok(rows)
    })
}
