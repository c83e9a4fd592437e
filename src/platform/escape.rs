//! Makes users' text safe to print. A file's name or title may hold characters that a terminal
//! would obey, or that would start a new row of a table.

use std::fmt::{Display, Write};

/// Spells out every control character, so that the result is one line of plain text.
pub fn line(text: impl Display) -> String {
    escape_all_but(&text.to_string(), &[])
}

/// Like `line`, but keeps line feeds and tabs.
#[cfg(feature = "cli")]
pub fn lines(text: impl Display) -> String {
    escape_all_but(&text.to_string(), &['\n', '\t'])
}

/// The escapes are those of JSON, so JSON text keeps its value.
fn escape_all_but(text: &str, kept: &[char]) -> String {
    let mut result = String::with_capacity(text.len());
    for symbol in text.chars() {
        // These are Unicode's line breaks, and the marks that reorder the text after them.
        let is_layout = matches!(symbol, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match symbol {
            _ if kept.contains(&symbol) || !symbol.is_control() && !is_layout => {
                result.push(symbol)
            }
            '\n' | '\r' | '\t' => result.extend(symbol.escape_default()),
            _ => _ = write!(result, "\\u{:04x}", u32::from(symbol)),
        }
    }
    result
}
