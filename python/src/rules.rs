//! Converts between the text of a rule and its number.

use gpulife::{Error, Result, Rule};
use pyo3::prelude::*;

use crate::board::setup_from_arguments;
use crate::calls::to_python_error;

/// Parses a rule, and ignores any suffix that names a board.
pub fn parse_rule_without_suffix(text: &str) -> Result<Rule> {
    Ok(setup_from_arguments(None, None, None, Some(text))?.overrides.rule.unwrap_or_default())
}

pub fn rule_of_number(number: u64) -> Result<Rule> {
    let rule = number.try_into().ok().and_then(Rule::from_number);
    rule.ok_or_else(|| {
        Error::Invalid(format!("a rule's number is under 2^18, and {number} is not"))
    })
}

#[pyfunction]
pub fn rule_numbers(texts: Vec<String>) -> PyResult<Vec<u32>> {
    let number = |text: String| {
        let number = parse_rule_without_suffix(&text)?.number();
        number.ok_or_else(|| Error::Invalid(format!(
            "{text} is not a B/S rule, so it has no number, and a batch can have it only as the rule of all its boards"
        )))
    };
    texts.into_iter().map(number).collect::<Result<_>>().map_err(to_python_error)
}

#[pyfunction]
pub fn rule_string(number: u64) -> PyResult<String> {
    rule_of_number(number).map(|rule| rule.to_string()).map_err(to_python_error)
}
