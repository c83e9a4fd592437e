//! The native half of `census_each` and `collide`.

use std::collections::HashMap;
use std::path::PathBuf;

use gpulife::{Cells, Collider, CollisionSettings, Error, Outcome, Result, Rule};
use numpy::{PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::prelude::*;
use serde_json::json;

use crate::calls::{run_interruptibly, run_interruptibly_on_thread, to_python_error};
use crate::engine::Engine;
use crate::pattern::Pattern;
use crate::search::parse_open_board_rule;

/// The distinct outcomes, each as apgcodes with counts, and the index of each input's outcome.
/// Python then makes an object only for each distinct outcome.
type IndexedOutcomes = (Vec<Vec<(String, u64)>>, Vec<usize>);

fn indexed(outcomes: &[Outcome]) -> IndexedOutcomes {
    let (mut distinct, mut index_by_outcome) = (Vec::new(), HashMap::new());
    let index = |outcome| {
        *index_by_outcome.entry(outcome).or_insert_with_key(|outcome: &&Outcome| {
            distinct
                .push(outcome.objects().map(|(code, count)| (code.to_owned(), count)).collect());
            distinct.len() - 1
        })
    };
    let indices = outcomes.iter().map(index).collect();
    (distinct, indices)
}

/// The cells of `pattern`, to be run under `rule`. Unless the user has named that rule, it must be
/// the pattern's own.
fn cells_under(pattern: &Pattern, rule: Rule, is_named: bool) -> Result<&Cells> {
    let own = pattern.0.rule();
    if own != rule && !is_named {
        return Err(Error::Invalid(format!(
            "its rule is {own}, and not {rule}; pass rule= to run all under one"
        )));
    }
    pattern.0.check_phase(rule, 0)?;
    Ok(pattern.0.cells())
}

#[pyfunction]
pub fn census_of_patterns(
    py: Python,
    engine: &Engine,
    patterns: Vec<Py<Pattern>>,
    rule: &str,
    is_rule_named: bool,
) -> PyResult<IndexedOutcomes> {
    run_interruptibly_on_thread(py, |stop| {
        let rule = parse_open_board_rule(rule)?;
        let cells = patterns.iter().map(|it| cells_under(it.get(), rule, is_rule_named).cloned());
        Ok(indexed(&gpulife::census_each(&engine.0, rule, cells, stop)?))
    })
}

/// `states` is indexed `[board, y, x]`, and is in C order.
#[pyfunction]
pub fn census_of_boards(
    py: Python,
    engine: &Engine,
    states: PyReadonlyArray3<u8>,
    rule: &str,
) -> PyResult<IndexedOutcomes> {
    let ([count, height, width], states) =
        ([0, 1, 2].map(|it| states.shape()[it]), states.as_slice()?);
    let cells = |board: usize| {
        // Most of a board is empty, so it is skipped a piece at a time.
        let pieces =
            (0..).step_by(16).zip(states[board * height * width..][..height * width].chunks(16));
        let occupied = pieces.filter(|(_, piece)| **piece != [0; 16]);
        let live = occupied.flat_map(|(start, piece)| (start..).zip(piece)).filter(|it| *it.1 != 0);
        Cells::from_states(live.map(|(at, &state)| (at % width as i64, at / width as i64, state)))
    };
    run_interruptibly_on_thread(py, |stop| {
        let rule = parse_open_board_rule(rule)?;
        Ok(indexed(&gpulife::census_each(&engine.0, rule, (0..count).map(cells), stop)?))
    })
}

/// What people call each of `apgcodes` under `rule`.
#[pyfunction]
pub fn object_names(apgcodes: Vec<String>, rule: &str) -> PyResult<Vec<Option<&'static str>>> {
    let rule = parse_open_board_rule(rule).map_err(to_python_error)?;
    Ok(apgcodes.iter().map(|code| Outcome::name_of(code, rule)).collect())
}

/// The targets in a file, which may hold many.
#[pyfunction]
pub fn read_targets(py: Python, path: PathBuf, rule: Option<&str>) -> PyResult<Vec<Pattern>> {
    run_interruptibly(py, |stop| {
        let rule = rule.map(parse_open_board_rule).transpose()?;
        Ok(CollisionSettings::read_targets(&path, rule, stop)?.into_iter().map(Pattern).collect())
    })
}

/// Runs a whole search of collisions, and returns its results as JSON. The `numbers` are those of
/// the gliders and the collisions, the seed, and `within`. With `rule` comes whether the user named it.
#[pyfunction]
pub fn collide(
    py: Python,
    engine: &Engine,
    numbers: (u32, Option<u64>, u64, u64),
    targets: Vec<Py<Pattern>>,
    wanted: Option<Py<Pattern>>,
    rule: (String, bool),
) -> PyResult<String> {
    let ((gliders, count, seed, within), (rule, is_rule_named)) = (numbers, rule);
    run_interruptibly_on_thread(py, |stop| {
        let rule = parse_open_board_rule(&rule)?;
        let mut settings = CollisionSettings::new(gliders, rule);
        (settings.all, settings.seed, settings.within) = (count.is_none(), seed, within);
        for (index, target) in targets.iter().enumerate() {
            cells_under(target.get(), rule, is_rule_named)
                .and_then(|cells| settings.add_target(cells))
                .map_err(|error| Error::Invalid(format!("target {index}: {error}")))?;
        }
        if let Some(wanted) = &wanted {
            settings.find(wanted.get().0.cells())?;
        }
        let mut collider = Collider::new(settings, stop)?;
        collider.run(&engine.0, count.unwrap_or(u64::MAX), stop)?;
        Ok(json!(collider.results()).to_string())
    })
}
