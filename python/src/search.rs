//! Runs a whole soup search in one call, and returns its results as JSON.

use gpulife::{Cells, Error, Overrides, Rect, Rule, Search, Setup, Size, Symmetry};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde_json::json;

use crate::calls::run_interruptibly_on_thread;
use crate::engine::Engine;

#[pyfunction]
pub fn search(
    py: Python,
    engine: &Engine,
    soups: u64,
    root: &str,
    first: u64,
    symmetry: &str,
    rule: &str,
) -> PyResult<String> {
    run_interruptibly_on_thread(py, |stop| {
        let mut search = Search::new(root, symmetry.parse()?, parse_open_board_rule(rule)?, first)?;
        search.run(&engine.0, soups, stop)?;
        Ok(json!(search.results()).to_string())
    })
}

/// Searches the user's own soups. Each is given as its width, and a byte for each cell in reading
/// order.
#[pyfunction]
pub fn search_own(
    py: Python,
    engine: &Engine,
    soups: Vec<(usize, PyBackedBytes)>,
    rule: &str,
) -> PyResult<String> {
    run_interruptibly_on_thread(py, |stop| {
        let mut search = Search::new("", Symmetry::default(), parse_open_board_rule(rule)?, 0)?;
        let cells = |(width, states): &(usize, PyBackedBytes)| {
            let height = states.len().checked_div(*width).unwrap_or(0);
            Cells::from_array(Rect::new(0, 0, *width as u64, height as u64), states)
        };
        search.run_own(&engine.0, soups.iter().map(cells), stop)?;
        Ok(json!(search.results()).to_string())
    })
}

/// Parses a rule as `--rule` does, so `text` may also name a rule file. The rule is for the unbounded
/// board, so it fails if a suffix names another.
pub fn parse_open_board_rule(text: &str) -> gpulife::Result<Rule> {
    let Overrides { rule, size, .. } = Setup::default().with_rule(text)?.overrides;
    if size.is_some_and(|size| size != Size::OPEN) {
        return Err(Error::Invalid(format!(
            "patterns and searches run on the unbounded board, but the suffix of {text} asks for another; use a Board"
        )));
    }
    Ok(rule.unwrap_or_default())
}
