//! The native half of Python's `Batch`. It returns flat arrays, which the Python code reshapes.

use std::sync::{Mutex, MutexGuard};

use gpulife::{BatchRules, Error, Packing, Updating};
use numpy::{PyArray1, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::board::{checked_size, setup, unless_busy};
use crate::calls::{exception, interruptible, released};
use crate::engine::Engine;

type Array<'py, T> = Bound<'py, PyArray1<T>>;
/// The update probability, the noise and the seed.
type Chances = (f64, f64, u64);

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
    fn read(self) -> gpulife::Result<BatchRules> {
        let unnumbered = || Error::Invalid("a rule's number is under 2^18".to_owned());
        Ok(match self {
            Self::Text(text) => BatchRules::All(rule_of(&text)?),
            Self::Number(number) => {
                BatchRules::All(gpulife::Rule::from_number(number).ok_or_else(unnumbered)?)
            }
            Self::Each(numbers) => BatchRules::Each(numbers),
        })
    }
}

/// Parses a rule without its suffix, which `edge_under` deals with.
fn rule_of(text: &str) -> gpulife::Result<gpulife::Rule> {
    Ok(setup(None, None, None, Some(text))?.overrides.rule.unwrap_or_default())
}

/// The edge that is given, or else the one in the rule's suffix. It fails if the suffix contradicts
/// `size` or `edge`.
#[pyfunction]
pub fn edge_under(rule: &str, size: (u64, u64), edge: Option<&str>) -> PyResult<Option<String>> {
    let setup = setup(None, Some(size), edge, Some(rule)).map_err(exception)?;
    Ok(setup.overrides.edge.map(|edge| edge.to_string()))
}

/// The number of the rule `text`, or `None` if that is not a B/S rule.
#[pyfunction]
pub fn rule_number(text: &str) -> PyResult<Option<u32>> {
    Ok(rule_of(text).map_err(exception)?.number())
}

#[pyfunction]
pub fn soup_seed(seed: u64, board: u64) -> u64 {
    gpulife::Batch::soup_seed(seed, board)
}

fn updating((probability, noise, seed): Chances) -> Updating {
    Updating::default().with_probability(probability).with_noise(noise).with_seed(seed)
}

impl Batch {
    fn exclusive(&self) -> PyResult<MutexGuard<'_, gpulife::Batch>> {
        unless_busy(self.0.try_lock())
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
        released(py, || {
            let (size, edge, rules) = (checked_size(size)?, edge.parse()?, rules.read()?);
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
        released(py, || {
            let (size, edge, rules) = (checked_size(size)?, edge.parse()?, rules.read()?);
            let batch =
                gpulife::Batch::soups(&engine.0, count, size, edge, &rules, soup.0, soup.1)?;
            Ok(Self(batch.into()))
        })
    }

    fn copy(&self, py: Python) -> PyResult<Self> {
        let batch = &mut *self.exclusive()?;
        released(py, || Ok(Self(batch.try_clone()?.into())))
    }

    fn shape(&self) -> PyResult<(usize, u32, u32)> {
        let batch = self.exclusive()?;
        Ok((batch.count(), batch.size().height(), batch.size().width()))
    }

    fn generation(&self) -> PyResult<u64> {
        Ok(self.exclusive()?.generation())
    }

    fn backend(&self) -> PyResult<&'static str> {
        Ok(self.exclusive()?.engine_name())
    }

    fn populations<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, u32>> {
        let batch = &mut *self.exclusive()?;
        Ok(PyArray1::from_vec(py, released(py, || batch.populations())?))
    }

    fn step(&self, py: Python, generations: u64, chances: Chances) -> PyResult<()> {
        let batch = &mut *self.exclusive()?;
        interruptible(py, |stop| batch.step(generations, updating(chances), stop))
    }

    fn record<'py>(
        &self,
        py: Python<'py>,
        generations: u64,
        every: u64,
        is_packed: bool,
        chances: Chances,
    ) -> PyResult<Array<'py, u8>> {
        let (batch, packing) =
            (&mut *self.exclusive()?, if is_packed { Packing::Bits } else { Packing::Bytes });
        let frames = interruptible(py, |stop| {
            batch.record(generations, every, packing, updating(chances), stop)
        })?;
        Ok(PyArray1::from_vec(py, frames))
    }

    fn record_counts<'py>(
        &self,
        py: Python<'py>,
        generations: u64,
        chances: Chances,
    ) -> PyResult<(Array<'py, u32>, Array<'py, u32>)> {
        let batch = &mut *self.exclusive()?;
        let counts =
            interruptible(py, |stop| batch.record_counts(generations, updating(chances), stop))?;
        Ok((PyArray1::from_vec(py, counts.populations), PyArray1::from_vec(py, counts.changes)))
    }
}
