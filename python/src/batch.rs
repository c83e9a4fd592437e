//! The native half of Python's `Batch`. It returns flat arrays, which the Python code reshapes.

use std::sync::{Mutex, MutexGuard};

use gpulife::{BatchRules, Error, Packing, Updating};
use numpy::{PyArray1, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::board::{checked_size, guard_or_busy_error, setup_from_arguments};
use crate::calls::{run_interruptibly, to_python_error, without_gil};
use crate::engine::Engine;

type Array<'py, T> = Bound<'py, PyArray1<T>>;
/// The update probability, the noise and the seed.
type UpdatingTuple = (f64, f64, u64);

#[pyclass(frozen, module = "gpulife._native")]
pub struct Batch(Mutex<gpulife::Batch>);

/// The rule of all the boards, as text or as a number, or else a rule's number for each board.
#[derive(FromPyObject)]
pub enum Rules {
    Text(String),
    Number(u32),
    Each(Vec<u32>),
}

impl Rules {
    fn into_batch_rules(self) -> gpulife::Result<BatchRules> {
        let unnumbered = || Error::Invalid("a rule's number is under 2^18".to_owned());
        Ok(match self {
            Self::Text(text) => BatchRules::All(parse_rule_without_suffix(&text)?),
            Self::Number(number) => {
                BatchRules::All(gpulife::Rule::from_number(number).ok_or_else(unnumbered)?)
            }
            Self::Each(numbers) => BatchRules::Each(numbers),
        })
    }
}

/// Parses a rule without its suffix, which `edge_from_rule_suffix` deals with.
fn parse_rule_without_suffix(text: &str) -> gpulife::Result<gpulife::Rule> {
    Ok(setup_from_arguments(None, None, None, Some(text))?.overrides.rule.unwrap_or_default())
}

/// The edge that is given, or else the one in the rule's suffix. It fails if the suffix contradicts
/// `size` or `edge`.
#[pyfunction]
pub fn edge_from_rule_suffix(
    rule: &str,
    size: (u64, u64),
    edge: Option<&str>,
) -> PyResult<Option<String>> {
    let setup =
        setup_from_arguments(None, Some(size), edge, Some(rule)).map_err(to_python_error)?;
    Ok(setup.overrides.edge.map(|edge| edge.to_string()))
}

/// The number of the rule `text`, or `None` if that is not a B/S rule.
#[pyfunction]
pub fn rule_number(text: &str) -> PyResult<Option<u32>> {
    Ok(parse_rule_without_suffix(text).map_err(to_python_error)?.number())
}

#[pyfunction]
pub fn soup_seed(seed: u64, board: u64) -> u64 {
    gpulife::Batch::soup_seed(seed, board)
}

fn updating_from_tuple((probability, noise, seed): UpdatingTuple) -> Updating {
    Updating::default().with_probability(probability).with_noise(noise).with_seed(seed)
}

impl Batch {
    fn lock(&self) -> PyResult<MutexGuard<'_, gpulife::Batch>> {
        guard_or_busy_error(self.0.try_lock())
    }
}

#[pymethods]
impl Batch {
    /// The array is read in place without the GIL, since it may be too large to copy. As with
    /// NumPy's own functions, no other thread may change it meanwhile.
    #[staticmethod]
    fn from_states(
        py: Python,
        engine: &Engine,
        states: PyReadonlyArray3<u8>,
        edge: &str,
        rules: Rules,
    ) -> PyResult<Self> {
        let (size, states) =
            ((states.shape()[2] as u64, states.shape()[1] as u64), states.as_slice()?);
        without_gil(py, || {
            let (size, edge, rules) =
                (checked_size(size)?, edge.parse()?, rules.into_batch_rules()?);
            Ok(Self(gpulife::Batch::from_states(&engine.0, size, edge, &rules, states)?.into()))
        })
    }

    #[staticmethod]
    fn soups(
        py: Python,
        engine: &Engine,
        count: usize,
        size: (u64, u64),
        soup: (f64, u64),
        edge: &str,
        rules: Rules,
    ) -> PyResult<Self> {
        without_gil(py, || {
            let (size, edge, rules) =
                (checked_size(size)?, edge.parse()?, rules.into_batch_rules()?);
            let batch =
                gpulife::Batch::soups(&engine.0, count, size, edge, &rules, soup.0, soup.1)?;
            Ok(Self(batch.into()))
        })
    }

    fn copy(&self, py: Python) -> PyResult<Self> {
        let batch = &mut *self.lock()?;
        without_gil(py, || Ok(Self(batch.try_clone()?.into())))
    }

    fn shape(&self) -> PyResult<(usize, u32, u32)> {
        let batch = self.lock()?;
        Ok((batch.count(), batch.size().height(), batch.size().width()))
    }

    fn generation(&self) -> PyResult<u64> {
        Ok(self.lock()?.generation())
    }

    fn backend(&self) -> PyResult<&'static str> {
        Ok(self.lock()?.engine_name())
    }

    fn populations<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, u32>> {
        let batch = &mut *self.lock()?;
        Ok(PyArray1::from_vec(py, without_gil(py, || batch.populations())?))
    }

    fn step(&self, py: Python, generations: u64, chances: UpdatingTuple) -> PyResult<()> {
        let batch = &mut *self.lock()?;
        run_interruptibly(py, |stop| batch.step(generations, updating_from_tuple(chances), stop))
    }

    fn record<'py>(
        &self,
        py: Python<'py>,
        generations: u64,
        every: u64,
        is_packed: bool,
        chances: UpdatingTuple,
    ) -> PyResult<Array<'py, u8>> {
        let (batch, packing) =
            (&mut *self.lock()?, if is_packed { Packing::Bits } else { Packing::Bytes });
        let frames = run_interruptibly(py, |stop| {
            batch.record(generations, every, packing, updating_from_tuple(chances), stop)
        })?;
        Ok(PyArray1::from_vec(py, frames))
    }

    fn record_counts<'py>(
        &self,
        py: Python<'py>,
        generations: u64,
        chances: UpdatingTuple,
    ) -> PyResult<(Array<'py, u32>, Array<'py, u32>)> {
        let batch = &mut *self.lock()?;
        let counts = run_interruptibly(py, |stop| {
            batch.record_counts(generations, updating_from_tuple(chances), stop)
        })?;
        Ok((PyArray1::from_vec(py, counts.populations), PyArray1::from_vec(py, counts.changes)))
    }
}
