//! The command `gpulife patterns`, which lists the built-in patterns.

use anyhow::Result;
use serde_json::json;

use super::console::{self, JsonFlag};
use crate::pattern::builtin;

pub fn run(style: JsonFlag) -> Result<()> {
    let rows =
        builtin::ALL.each_ref().map(|pattern| (pattern.name, pattern.description.to_owned()));
    let objects = rows.iter().map(|(name, text)| json!({"name": name, "description": text}));
    style.print(&json!({"patterns": Vec::from_iter(objects)}), console::format_table(&rows))
}
