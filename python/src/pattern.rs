//! The native half of Python's `Pattern`: cells on the unbounded board that never change.

use std::path::PathBuf;

use gpulife::{Axis, Cells, Format, Rect, Result};
use numpy::{PyReadonlyArray2, PyReadwriteArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::area::{RectTuple, rect_to_tuple};
use crate::board::{JsonAndSentence, json_and_sentence, setup_from_arguments};
use crate::calls::{run_interruptibly, to_python_error, without_gil};
use crate::search::parse_open_board_rule;

/// A pickle of at most this many cells holds RLE, which is far quicker to make than a snapshot.
const MAX_POPULATION_PICKLED_AS_RLE: u64 = 4096;

#[pyclass(frozen, eq, hash, module = "gpulife._native")]
#[derive(PartialEq, Hash)]
pub struct Pattern(pub gpulife::Pattern);

impl Pattern {
    /// A pattern with the same rule, and with the cells that `change` makes of this one's.
    fn with_changed_cells(&self, change: impl FnOnce(&Cells) -> Result<Cells>) -> PyResult<Self> {
        change(self.0.cells_with_marks())
            .and_then(|cells| self.0.with_cells(cells))
            .map(Self)
            .map_err(to_python_error)
    }
}

#[pymethods]
impl Pattern {
    #[new]
    fn new(rule: &str) -> PyResult<Self> {
        let new = || gpulife::Pattern::from_cells(Cells::default(), parse_open_board_rule(rule)?);
        new().map(Self).map_err(to_python_error)
    }

    #[staticmethod]
    fn open(py: Python, name: PathBuf, rule: Option<&str>) -> PyResult<Self> {
        run_interruptibly(py, |stop| {
            let mut pattern =
                setup_from_arguments(Some(name), None, None, rule)?.build_pattern(stop)?;
            *pattern.notes_mut() = Default::default();
            Ok(Self(pattern))
        })
    }

    fn with_array(&self, states: PyReadonlyArray2<u8>) -> PyResult<Self> {
        let area = Rect::new(0, 0, states.shape()[1] as u64, states.shape()[0] as u64);
        let states = states.as_slice()?;
        self.with_changed_cells(|_| Cells::from_array(area, states))
    }

    /// `states` has the shape of the bounds, and starts as zeros.
    fn fill_array(&self, mut states: PyReadwriteArray2<u8>) -> PyResult<()> {
        self.0.cells_with_marks().fill_array(states.as_slice_mut()?).map_err(to_python_error)
    }

    /// A file that `from_file` reads as this pattern.
    fn to_file(&self, py: Python) -> PyResult<Vec<u8>> {
        // RLE gives a rule by its name, and only a B/S rule is sure to be the same wherever that is read.
        let is_plain =
            self.0.rule().number().is_some() && self.cell_count() <= MAX_POPULATION_PICKLED_AS_RLE;
        let mut file = Vec::new();
        without_gil(py, || {
            self.0.write(&mut file, if is_plain { Format::Rle } else { Format::Snapshot })
        })?;
        Ok(file)
    }

    fn with_cells(&self, cells: Vec<(i64, i64, u8)>) -> PyResult<Self> {
        self.with_changed_cells(|_| Cells::from_states(cells))
    }

    fn state_count(&self) -> u32 {
        self.0.rule().states()
    }

    /// Reads a pickle's snapshot or RLE. It needs no engine and no other thread, so it works in a fork.
    #[staticmethod]
    fn from_file(file: &[u8]) -> PyResult<Self> {
        Self(gpulife::Pattern::read(file).map_err(to_python_error)?)
            .with_changed_cells(|cells| Ok(cells.clone()))
    }

    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    fn phase(&self) -> u64 {
        self.0.phase()
    }

    fn with_phase(&self, phase: u64) -> PyResult<Self> {
        self.0.with_phase(phase).map(Self).map_err(to_python_error)
    }

    fn population(&self) -> u64 {
        self.0.cells().population()
    }

    fn bounds(&self) -> Option<RectTuple> {
        self.0.cells_with_marks().bounds().map(rect_to_tuple)
    }

    fn states(&self) -> Vec<(i64, i64, u8)> {
        self.0.cells_with_marks().states().collect()
    }

    fn positions(&self) -> Vec<(i64, i64)> {
        self.0.cells_with_marks().iter().collect()
    }

    fn cell_count(&self) -> u64 {
        self.0.cells_with_marks().population()
    }

    fn state_at(&self, x: i64, y: i64) -> u8 {
        self.0.cells_with_marks().state_at(x, y)
    }

    fn canonical(&self) -> PyResult<Self> {
        self.0.canonical().map(Self).map_err(to_python_error)
    }

    fn shifted(&self, dx: i64, dy: i64) -> PyResult<Self> {
        self.with_changed_cells(|cells| cells.shifted(dx, dy))
    }

    fn rotated(&self, quarter_turns: i32) -> PyResult<Self> {
        self.with_changed_cells(|cells| cells.rotated(quarter_turns))
    }

    fn flipped(&self, negates_x: bool) -> PyResult<Self> {
        self.with_changed_cells(|cells| cells.flipped(if negates_x { Axis::X } else { Axis::Y }))
    }

    /// Combines the two patterns' cells as sets. `operator` is `|`, `&`, `^` or `-`.
    fn combined(&self, operator: char, other: &Self) -> PyResult<Self> {
        let (rule, others) = (self.0.rule(), other.0.rule());
        let combine = match operator {
            _ if rule != others => {
                return Err(to_python_error(gpulife::Error::Invalid(format!(
                    "the patterns have different rules, {rule} and {others}"
                ))));
            }
            '|' => Cells::or,
            '&' => Cells::and,
            '^' => Cells::xor,
            _ => Cells::without,
        };
        self.0.check_phase(others, other.0.phase()).map_err(to_python_error)?;
        self.with_changed_cells(|cells| combine(cells, other.0.cells_with_marks()))
    }

    fn find(&self, py: Python, part: &Self, is_apart: bool) -> PyResult<Vec<(i64, i64)>> {
        part.0.check_phase(self.0.rule(), self.0.phase()).map_err(to_python_error)?;
        without_gil(py, || Ok(self.0.cells().find(part.0.cells(), is_apart)))
    }

    fn advanced(&self, py: Python, generations: u64) -> PyResult<Self> {
        run_interruptibly(py, |stop| self.0.advanced(generations, stop).map(Self))
    }

    fn identify(&self, py: Python, limit: u64) -> PyResult<JsonAndSentence> {
        run_interruptibly(py, |stop| self.0.identify(limit, stop).map(json_and_sentence))
    }

    fn rle(&self, py: Python) -> PyResult<String> {
        let mut text = Vec::new();
        without_gil(py, || self.0.write(&mut text, Format::Rle))?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }
}
