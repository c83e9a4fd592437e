//! A soup search, from start to end.

use gpulife::{Cells, Rule, Search, SearchEntry, Setup, Symmetry};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::calls::interruptible;
use crate::engine::Engine;

#[derive(IntoPyObject)]
pub struct Haul {
    objects: Vec<(String, Option<&'static str>, u64, Vec<u64>)>,
    longest_lived: Vec<(u64, u64)>,
    growing: Vec<(u64, String)>,
}

#[pyfunction]
pub fn search(
    py: Python,
    engine: &Engine,
    soups: u64,
    root: &str,
    first: u64,
    symmetry: &str,
    rule: &str,
) -> PyResult<Haul> {
    interruptible(py, |stop| {
        let mut search = Search::new(root, symmetry.parse()?, rule_of(rule)?, first)?;
        search.run(&engine.0, soups, stop)?;
        Ok(search.into())
    })
}

/// Each soup is a width, and a byte for each cell.
#[pyfunction]
pub fn search_own(
    py: Python,
    engine: &Engine,
    soups: Vec<(usize, PyBackedBytes)>,
    rule: &str,
) -> PyResult<Haul> {
    interruptible(py, |stop| {
        let mut search = Search::new("", Symmetry::default(), rule_of(rule)?, 0)?;
        let cells = |(width, states): &(usize, PyBackedBytes)| {
            let live = states.iter().enumerate().filter(|(_, state)| **state != 0);
            Cells::from_states(
                live.map(|(at, &state)| ((at % width) as i64, (at / width) as i64, state)),
            )
        };
        search.run_own(&engine.0, soups.iter().map(cells), stop)?;
        Ok(search.into())
    })
}

pub fn rule_of(text: &str) -> gpulife::Result<Rule> {
    Ok(Setup::default().with_rule(text)?.overrides.rule.unwrap_or_default())
}

impl From<Search> for Haul {
    fn from(mut search: Search) -> Self {
        let entry = |it: SearchEntry| (it.apgcode, it.name, it.count, it.samples);
        let objects = search.objects().into_iter().map(entry).collect();
        let longest_lived =
            search.longest_lived().iter().map(|it| (it.soup, it.generations)).collect();
        let growing = search.growing().map(|(soup, code)| (soup, code.to_owned())).collect();
        Self { objects, longest_lived, growing }
    }
}
