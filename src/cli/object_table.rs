//! Prints the list of objects that `census` or `search` has found: as a table, as CSV or as JSON.

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::console;
use crate::platform::numbers;

#[derive(Clone, Copy, clap::Args)]
pub struct ObjectListFormat {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print the objects as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl ObjectListFormat {
    /// Prints the whole `result` as JSON, or else lists its `objects`. The list has each object's
    /// name, apgcode and count, and the value of one more key, `extra_key`. In the table that column
    /// is headed `extra_heading`, and `summary` follows.
    pub fn print(
        self,
        result: &Value,
        extra_key: &str,
        extra_heading: &str,
        summary: &str,
    ) -> Result<()> {
        let objects = result["objects"].as_array().expect("a result lists its objects");
        if self.json {
            return console::print(result);
        } else if !self.csv {
            return console::print(format!(
                "{}\n{summary}",
                format_object_table(objects, extra_key, extra_heading)
            ));
        }
        let keys = ["name", "apgcode", "count", extra_key];
        let field = |value: &Value| match value.as_array() {
            Some(list) => Vec::from_iter(list.iter().map(Value::to_string)).join(" "),
            None => console::csv_field(value),
        };
        console::print_csv(keys)?;
        objects
            .iter()
            .try_for_each(|object| console::print_csv(keys.map(|key| field(&object[key]))))
    }
}

/// The apgcode is the last column, since a code may be very long. Of a list, the table shows only
/// the first item.
fn format_object_table(objects: &[Value], extra_key: &str, extra_heading: &str) -> String {
    let cell = |value: &Value| match value.as_u64() {
        Some(count) => numbers::count(count),
        None if value.is_array() => console::csv_field(&value[0]),
        None => console::csv_field(value),
    };
    let cells =
        |object: &Value| ["count", "name", extra_key, "apgcode"].map(|key| cell(&object[key]));
    let heading = ["count", "name", extra_heading, "apgcode"].map(str::to_owned);
    let lines = Vec::from_iter([heading].into_iter().chain(objects.iter().map(cells)));
    let [a, b, c] =
        [0, 1, 2].map(|column| lines.iter().map(|it| it[column].len()).max().unwrap_or(0));
    let line = |[count, name, extra, code]: &[String; 4]| {
        format!("{count:>a$}  {name:b$}  {extra:>c$}  {code}\n")
    };
    if objects.is_empty() { "no objects\n".to_owned() } else { lines.iter().map(line).collect() }
}

/// The keys and values that a struct serialises as, in order. They are its CSV headings and fields.
pub fn json_fields_of(row: impl serde::Serialize) -> Map<String, Value> {
    let Value::Object(fields) = json!(row) else { unreachable!("a row is a struct") };
    fields
}
