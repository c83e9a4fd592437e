//! Prints one row for each pattern that is identified: in a table, as CSV, or as a line of JSON.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use crate::cli::console;
use crate::cli::object_table::json_fields_of;
use crate::identify::facts::shortened_apgcode;
use crate::identify::record::{EmitterRecord, IdentityRecord};
use crate::platform::{escape, numbers};
use crate::{Identified, Identity, Notes};

/// The keys of one pattern's JSON. A pattern that has an error has all the same keys, with nulls.
#[derive(Default, Serialize)]
pub struct Row {
    file: String,
    title: Option<String>,
    #[serde(flatten)]
    identity: IdentityRecord,
    error: Option<String>,
    notices: Vec<String>,
}

impl Row {
    pub fn new(
        file: &str,
        notes: &Notes,
        notices: Vec<String>,
        identity: Result<Identity, String>,
    ) -> Self {
        let error = identity.as_ref().err().cloned();
        let identity = identity.map(IdentityRecord::from).unwrap_or_default();
        Self { file: file.to_owned(), title: notes.name.clone(), identity, error, notices }
    }

    /// The row's CSV headings and values. CSV cannot nest, so each key of `source` gets a column at
    /// the end, such as `source_period`. The list `source_emits` is given as the text `emits`. The
    /// notices come last, as one text.
    fn csv_columns(&self, emits: Option<String>) -> serde_json::Map<String, Value> {
        let mut columns = json_fields_of(self);
        let source = columns.shift_remove("source").unwrap_or_default();
        columns.shift_remove("notices");
        for key in json_fields_of(EmitterRecord::default()).keys() {
            columns.insert(format!("source_{key}"), source[key].clone());
        }
        columns["source_emits"] = json!(emits);
        columns.insert("notices".to_owned(), json!(self.notices.join("; ")));
        columns
    }
}

#[derive(Clone, Copy)]
pub enum RowFormat {
    Table { file_width: usize },
    Csv,
    Json,
}

impl RowFormat {
    pub fn print_heading(self) -> Result<()> {
        let headings = ["kind", "period", "speed", "population", "details"].map(String::from);
        match self {
            Self::Table { file_width } => print_table_line("file", file_width, headings),
            Self::Csv => console::print_csv(Row::default().csv_columns(None).keys()),
            Self::Json => Ok(()),
        }
    }

    pub fn print(self, Identified { file, notes, notices, identity }: Identified) -> Result<()> {
        let file = file.to_string_lossy();
        // The row names the file already, so its error need not.
        let identity = identity.map_err(|error| {
            let message = error.to_string();
            message.strip_prefix(&format!("{file}: ")).unwrap_or(&message).to_owned()
        });
        match self {
            Self::Table { file_width } => {
                let mut cells = table_cells(identity);
                cells[4].extend(notices.iter().map(|notice| format!(" (note: {notice})")));
                print_table_line(&file, file_width, cells)
            }
            Self::Json => console::print(json!(Row::new(&file, &notes, notices, identity))),
            Self::Csv => {
                let source = identity.as_ref().ok().and_then(|it| it.source.as_ref());
                let emits = source.map(|it| it.emissions_in_words(str::to_owned));
                let columns = Row::new(&file, &notes, notices, identity).csv_columns(emits);
                console::print_csv(columns.values().map(console::csv_field))
            }
        }
    }
}

/// The table's columns after the file: kind, period, speed, population and details.
fn table_cells(identity: Result<Identity, String>) -> [String; 5] {
    match identity {
        Err(error) => ["error", "", "", "", &error].map(String::from),
        Ok(it) => [
            it.kind_or_emitter_kind(),
            it.period_of_cells().map(numbers::count).unwrap_or_default(),
            it.speed().or_else(|| it.source.as_ref()?.speed()).unwrap_or_default(),
            numbers::count(it.population),
            details_column(&it),
        ],
    }
}

fn details_column(identity: &Identity) -> String {
    match (&identity.source, identity.growth, &identity.figures) {
        (Some(source), ..) => source.emissions_in_words(shortened_apgcode),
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

fn print_table_line(file: &str, width: usize, cells: [String; 5]) -> Result<()> {
    let (file, [kind, period, speed, population, details]) =
        (escape::line(file), cells.map(escape::line));
    console::print(format!(
        "{file:width$}  {kind:10}  {period:>6}  {speed:17}  {population:>10}  {details}"
    ))
}
