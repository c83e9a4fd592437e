//! `gpulife patterns`

use anyhow::Result;
use serde_json::json;

use super::console::{self, Style};
use crate::pattern::builtin;

pub fn run(style: Style) -> Result<()> {
    let rows =
        builtin::ALL.each_ref().map(|pattern| (pattern.name, pattern.description.to_owned()));
    let objects: Vec<_> = rows
        .iter()
        .map(|(name, description)| json!({"name": name, "description": description}))
        .collect();
    style.print(&json!({"patterns": objects}), console::table(&rows))
}
