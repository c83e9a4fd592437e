//! Identifies many patterns in one call, for Python's `identify_each`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use gpulife::{Error, Identified};
use pyo3::prelude::*;

use crate::board::{JsonAndSentence, json_and_sentence, setup_from_arguments};
use crate::calls::run_interruptibly_on_thread;
use crate::engine::Engine;

/// The file, its title, its identity or else an error, and its notices.
type Row = (OsString, Option<String>, Option<JsonAndSentence>, Option<String>, Vec<String>);

#[pyfunction]
pub fn identify_each(
    py: Python,
    engine: &Engine,
    patterns: Vec<PathBuf>,
    limit: u64,
    seconds: Option<f64>,
    rule: Option<&str>,
) -> PyResult<Vec<Row>> {
    run_interruptibly_on_thread(py, |stop| {
        let time_limit = seconds.map(Duration::try_from_secs_f64).transpose();
        let time_limit =
            time_limit.map_err(|error| Error::Invalid(format!("time_limit: {error}")))?;
        let mut rows = Vec::new();
        let add_row = |Identified { file, notes, notices, identity, .. }| {
            let error = identity.as_ref().err().map(ToString::to_string);
            rows.push((
                file.into(),
                notes.name,
                identity.ok().map(json_and_sentence),
                error,
                notices,
            ));
            Ok::<_, Error>(())
        };
        let setup = setup_from_arguments(None, None, None, rule)?;
        setup.identify_each(&engine.0, &patterns, limit, time_limit, stop, add_row)?;
        Ok(rows)
    })
}
