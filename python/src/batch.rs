//! The native half of Python's `Batch`. It returns flat arrays, which the Python code reshapes.

use std::sync::{Mutex, MutexGuard};

use gpulife::{BatchRules, Chances, Error, Packing, Theme, Updating};
use numpy::{
    PyArray1, PyArray3, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray3, PyUntypedArrayMethods,
};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::board::{array_of_image, checked_size, guard_or_busy_error, setup_from_arguments};
use crate::calls::{run_interruptibly, to_python_error, without_gil};
use crate::engine::Engine;
use crate::rules::{parse_rule_without_suffix, rule_of_number};

type Array<'py, T> = Bound<'py, PyArray1<T>>;
/// One chance for all the boards, or one for each.
type ChanceArray<'py> = PyReadonlyArray1<'py, f64>;
/// The update probability, the noise and the seed.
type UpdatingTuple<'py> = (ChanceArray<'py>, ChanceArray<'py>, u64);

#[pyclass(frozen, module = "gpulife._native")]
pub struct Batch(Mutex<gpulife::Batch>);

/// The rule of all the boards, as text or as a number, or else a rule's number for each board.
#[derive(FromPyObject)]
pub enum Rules<'py> {
    Each(PyReadonlyArray1<'py, u32>),
    Text(String),
    Number(u32),
}

impl Rules<'_> {
    fn into_batch_rules(self) -> PyResult<BatchRules> {
        let rule = match self {
            Self::Each(numbers) => return Ok(BatchRules::Each(numbers.as_slice()?.to_vec())),
            Self::Text(text) => parse_rule_without_suffix(&text),
            Self::Number(number) => rule_of_number(number.into()),
        };
        rule.map(BatchRules::All).map_err(to_python_error)
    }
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

#[pyfunction]
pub fn soup_seed(seed: u64, board: u64) -> u64 {
    gpulife::Batch::soup_seed(seed, board)
}

fn chances_in<'a>(array: &'a ChanceArray) -> PyResult<Chances<'a>> {
    Ok(match array.as_slice()? {
        &[for_all] => for_all.into(),
        each => each.into(),
    })
}

fn updating_from_tuple<'a>(
    (probability, noise, seed): &'a UpdatingTuple,
) -> PyResult<Updating<'a>> {
    let (probability, noise) = (chances_in(probability)?, chances_in(noise)?);
    Ok(Updating::default().with_probability(probability).with_noise(noise).with_seed(*seed))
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
        let rules = rules.into_batch_rules()?;
        without_gil(py, || {
            let (size, edge) = (checked_size(size)?, edge.parse()?);
            Ok(Self(gpulife::Batch::from_states(&engine.0, size, edge, &rules, states)?.into()))
        })
    }

    #[staticmethod]
    fn from_bits(
        py: Python,
        engine: &Engine,
        bits: PyReadonlyArray3<u8>,
        width: u64,
        edge: &str,
        rules: Rules,
        generation: u64,
    ) -> PyResult<Self> {
        let (size, bits, rules) =
            ((width, bits.shape()[1] as u64), bits.as_slice()?, rules.into_batch_rules()?);
        without_gil(py, || {
            let mut batch = gpulife::Batch::from_bits(
                &engine.0,
                checked_size(size)?,
                edge.parse()?,
                &rules,
                bits,
            )?;
            batch.set_generation(generation);
            Ok(Self(batch.into()))
        })
    }

    #[staticmethod]
    fn soups(
        py: Python,
        engine: &Engine,
        count: usize,
        size: (u64, u64),
        soup: (ChanceArray, u64),
        edge: &str,
        rules: Rules,
    ) -> PyResult<Self> {
        let (density, seed, rules) = (chances_in(&soup.0)?, soup.1, rules.into_batch_rules()?);
        without_gil(py, || {
            let (size, edge) = (checked_size(size)?, edge.parse()?);
            Ok(Self(
                gpulife::Batch::soups(&engine.0, count, size, edge, &rules, density, seed)?.into(),
            ))
        })
    }

    fn edge(&self) -> PyResult<String> {
        Ok(self.lock()?.edge().to_string())
    }

    /// The text of the one rule, or an array of each board's rule number.
    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match self.lock()?.rules() {
            BatchRules::All(rule) => rule.to_string().into_bound_py_any(py),
            BatchRules::Each(numbers) => Ok(PyArray1::from_slice(py, numbers).into_any()),
            _ => Err(to_python_error(Error::Invalid("Python cannot show these rules".to_owned()))),
        }
    }

    fn read_boards<'py>(
        &self,
        py: Python<'py>,
        boards: PyReadonlyArray1<usize>,
    ) -> PyResult<Array<'py, u8>> {
        let (batch, boards) = (&mut *self.lock()?, boards.as_slice()?);
        Ok(PyArray1::from_vec(py, without_gil(py, || batch.read_boards(boards))?))
    }

    fn write_boards(
        &self,
        py: Python,
        boards: PyReadonlyArray1<usize>,
        states: PyReadonlyArray3<u8>,
    ) -> PyResult<()> {
        let (batch, boards, states) = (&mut *self.lock()?, boards.as_slice()?, states.as_slice()?);
        without_gil(py, || batch.write_boards(boards, states))
    }

    fn distances<'py>(&self, py: Python<'py>, other: &Self) -> PyResult<Array<'py, u32>> {
        let (batch, other) = (&mut *self.lock()?, &mut *other.lock()?);
        Ok(PyArray1::from_vec(py, without_gil(py, || batch.distances(other))?))
    }

    fn image<'py>(
        &self,
        py: Python<'py>,
        longest_side: u32,
        theme: &str,
    ) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let batch = &mut *self.lock()?;
        array_of_image(py, without_gil(py, || batch.image(longest_side, theme.parse()?))?)
    }

    fn png(&self, py: Python, longest_side: u32) -> PyResult<Vec<u8>> {
        let (batch, mut file) = (&mut *self.lock()?, Vec::new());
        without_gil(py, || batch.image(longest_side, Theme::Dark)?.write_png(&mut file))?;
        Ok(file)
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
        let updating = updating_from_tuple(&chances)?;
        run_interruptibly(py, |stop| batch.step(generations, updating, stop))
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
        let updating = updating_from_tuple(&chances)?;
        let length = batch.bytes_to_record(generations, every, packing).map_err(to_python_error)?;
        // NumPy asks the system for huge pages, which are several times quicker to fill.
        let frames: Array<u8> =
            py.import("numpy")?.call_method1("empty", (length, "uint8"))?.cast_into()?;
        let mut borrowed = frames.readwrite();
        let bytes = borrowed.as_slice_mut()?;
        run_interruptibly(py, |stop| {
            batch.record_into(generations, every, packing, updating, bytes, stop)
        })?;
        drop(borrowed);
        Ok(frames)
    }

    fn record_counts<'py>(
        &self,
        py: Python<'py>,
        generations: u64,
        chances: UpdatingTuple,
    ) -> PyResult<(Array<'py, u32>, Array<'py, u32>)> {
        let batch = &mut *self.lock()?;
        let updating = updating_from_tuple(&chances)?;
        let counts =
            run_interruptibly(py, |stop| batch.record_counts(generations, updating, stop))?;
        Ok((PyArray1::from_vec(py, counts.populations), PyArray1::from_vec(py, counts.changes)))
    }
}
