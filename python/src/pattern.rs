//! The native half of Python's `Pattern`: cells on the open board that never change.

use gpulife::{Axis, Cells, Format, Result};
use pyo3::prelude::*;

use crate::area::{RectTuple, rect_to_tuple};
use crate::calls::{run_interruptibly, to_python_error, without_gil};
use crate::search::parse_open_board_rule;

/// A run whose cells times generations are below this ends too soon to need Ctrl+C, so it does not
/// pay for a thread that allows that.
const MIN_INTERRUPTIBLE_CELL_UPDATES: u64 = 1 << 16;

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

    fn with_cells(&self, cells: Vec<(i64, i64, u8)>) -> PyResult<Self> {
        self.with_changed_cells(|_| Cells::from_states(cells))
    }

    fn state_count(&self) -> u32 {
        self.0.rule().states()
    }

    /// Reads a pickle's snapshot. It needs no engine and no other thread, so it works in a fork.
    #[staticmethod]
    fn from_snapshot(snapshot: &[u8]) -> PyResult<Self> {
        Self(gpulife::Pattern::read(snapshot).map_err(to_python_error)?)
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
        let advance = |stop: &_| self.0.advanced(generations, stop).map(Self);
        match generations.saturating_mul(self.population().max(64)) {
            ..MIN_INTERRUPTIBLE_CELL_UPDATES => without_gil(py, || advance(&Default::default())),
            _ => run_interruptibly(py, advance),
        }
    }

    fn rle(&self, py: Python) -> PyResult<String> {
        let mut text = Vec::new();
        without_gil(py, || self.0.write(&mut text, Format::Rle))?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }
}
