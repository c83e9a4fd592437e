//! A row for each of many patterns: in a table, as CSV, or as a line of JSON.

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::keys;
use crate::cli::console;
use crate::platform::numbers;
use crate::{Identified, Identity};

#[derive(Clone, Copy)]
pub enum RowStyle {
    /// Its first column is this wide.
    Table(usize),
    Csv,
    Json,
}

/// In CSV, each of these keys of `source` has a column.
const SOURCE_KEYS: [&str; 5] = ["kind", "period", "dx", "dy", "speed"];

impl RowStyle {
    pub fn print_heading(self) -> Result<()> {
        match self {
            Self::Table(width) => print_line(
                width,
                ["file", "kind", "period", "speed", "population", "details"].map(String::from),
            ),
            Self::Csv => console::print_csv(columns(object("", None, Err("")), None).keys()),
            Self::Json => Ok(()),
        }
    }

    pub fn print(self, Identified { file, notes, identity }: &Identified) -> Result<()> {
        let (file, error) = (
            file.to_string_lossy(),
            identity.as_ref().err().map(ToString::to_string).unwrap_or_default(),
        );
        let error = error.strip_prefix(&format!("{file}: ")).unwrap_or(&error);
        let identity = identity.as_ref().map_err(|_| error);
        let object = object(&file, notes.name.as_deref(), identity);
        match (self, identity) {
            (Self::Json, _) => console::print(Value::Object(object)),
            (Self::Csv, _) => {
                console::print_csv(columns(object, identity.ok()).values().map(console::csv_field))
            }
            (Self::Table(width), Err(error)) => {
                print_line(width, [&file, "error", "", "", "", error].map(String::from))
            }
            (Self::Table(width), Ok(it)) => {
                let speed =
                    it.speed().or(it.source.as_ref().and_then(|it| it.speed())).unwrap_or_default();
                let period = it.true_period().map(numbers::count).unwrap_or_default();
                print_line(
                    width,
                    [
                        file.into(),
                        it.plainest_kind(),
                        period,
                        speed,
                        numbers::count(it.population),
                        details(it),
                    ],
                )
            }
        }
    }
}

/// A pattern that has no identity has all the same keys, with nulls.
pub fn object(
    file: &str,
    title: Option<&str>,
    identity: Result<&Identity, &str>,
) -> Map<String, Value> {
    let Value::Object(mut object) = keys::of(identity.unwrap_or(&Identity::unknown(0, 0))) else {
        unreachable!("it is an object")
    };
    if identity.is_err() {
        object.values_mut().for_each(|value| *value = Value::Null);
    }
    let first = [("file", json!(file)), ("title", json!(title))]
        .map(|(key, value)| (key.to_owned(), value));
    first.into_iter().chain(object).chain([("error".to_owned(), json!(identity.err()))]).collect()
}

fn columns(mut object: Map<String, Value>, identity: Option<&Identity>) -> Map<String, Value> {
    let source = object.shift_remove("source").unwrap_or_default();
    object.extend(SOURCE_KEYS.map(|key| (format!("source_{key}"), source[key].clone())));
    let emits = identity.and_then(|it| Some(it.source.as_ref()?.output_in_words()));
    object.insert("source_emits".to_owned(), json!(emits));
    object
}

fn details(identity: &Identity) -> String {
    match (&identity.source, identity.growth, &identity.figures) {
        (Some(source), ..) => source.output_in_words(),
        (_, Some(growth), _) => format!("{growth}, judged from the population"),
        (.., Some(figures)) => {
            let parts = [
                identity.name.map(str::to_owned),
                (identity.period > Some(1)).then(|| format!("heat {:.1}", figures.heat())),
                figures.symmetry.map(|it| it.to_string()),
                identity.onset.filter(|&it| it > 0).map(|it| format!("from generation {it}")),
            ];
            Vec::from_iter(parts.into_iter().flatten()).join(", ")
        }
        _ => identity.to_string(),
    }
}

fn print_line(
    width: usize,
    [file, kind, period, speed, population, details]: [String; 6],
) -> Result<()> {
    console::print(format!(
        "{file:width$}  {kind:10}  {period:>6}  {speed:17}  {population:>10}  {details}"
    ))
}
