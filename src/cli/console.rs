//! Prints the command's results, notices and progress bars, and words the errors of its files.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;
use std::{env, panic};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use log::{Level, LevelFilter};

use crate::platform::atomic_file::AtomicFile;
use crate::platform::{escape, notices};

#[derive(Clone, Copy, clap::Args)]
pub struct JsonFlag {
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

impl JsonFlag {
    pub fn print(self, json: &impl serde::Serialize, text: impl Display) -> Result<()> {
        if self.json { print(serde_json::to_string(json)?) } else { print(text) }
    }
}

/// Sets up logging, the panic hook and the environment. Call it before any other thread starts.
pub fn set_up_logging_and_environment(headless: bool) {
    if headless && cfg!(target_os = "linux") && env::var_os("XDG_RUNTIME_DIR").is_none() {
        // Without this variable, Mesa prints an "error" about a Wayland socket that a headless
        // command does not need.
        unsafe { env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
    }

    env_logger::Builder::new()
        .filter_module("gpulife", LevelFilter::Warn)
        .parse_default_env()
        .format(|out, record| match record.level() {
            Level::Error => writeln!(out, "error: {}", escape::line(record.args())),
            Level::Warn if notices::try_collect(record.args()) => Ok(()),
            Level::Warn => writeln!(out, "note: {}", escape::line(record.args())),
            _ => writeln!(out, "{}: {}", record.target(), escape::lines(record.args())),
        })
        .init();

    // wgpu reports a lost device by panicking. The engine catches that panic and returns a clear
    // error, so do not print the panic too.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !panic.payload_as_str().is_some_and(|message| message.contains("Device::poll")) {
            report(panic);
        }
    }));
}

/// Prints a line on standard output. Line feeds and tabs are the only control characters that get
/// through, so pass users' text through `escape::line` first, unless it is in JSON.
pub fn print(line: impl Display) -> Result<()> {
    let line = escape::lines(line);
    ignore_broken_pipe(writeln!(io::stdout(), "{line}")).context("cannot write to standard output")
}

/// The start of the error message for a file that could not be written.
pub fn cannot_write_message(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Fails now if `path` cannot be written, so that long work does not find that out at its end.
pub fn check_can_write(path: &Path) -> Result<()> {
    AtomicFile::create(path).map(drop).with_context(|| cannot_write_message(path))
}

/// Replaces the file all at once, so that a kill or a full disk leaves the old one intact.
pub fn write_file(path: &Path, write: &dyn Fn(&mut AtomicFile) -> Result<()>) -> Result<()> {
    let replace = || {
        let mut file = AtomicFile::create(path)?;
        write(&mut file)?;
        anyhow::Ok(file.commit()?)
    };
    replace().with_context(|| cannot_write_message(path))
}

/// Treats a broken pipe as success. A reader that closes the pipe, as `head` does, has all the
/// output that it wants.
pub fn ignore_broken_pipe(result: io::Result<()>) -> io::Result<()> {
    result.or_else(
        |error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
    )
}

/// Formats `rows` as lines of a label and a value, with the values aligned.
pub fn format_table(rows: &[(&str, String)]) -> String {
    let width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    let lines =
        rows.iter().map(|(label, value)| format!("{label:width$}  {}", escape::line(value)));
    Vec::from_iter(lines).join("\n")
}

/// A progress bar that counts `things`. It shows only on a terminal, and is wiped when dropped.
pub fn progress_bar(things: &str, length: Option<u64>) -> ProgressBar {
    let template = match length {
        Some(_) => format!("{{bar:30}} {{human_pos}} of {{human_len}} {things}, {{eta}} left"),
        None => format!("{{spinner}} {{human_pos}} {things}"),
    };
    with_template(length, &template)
}

pub fn spinner(message: &'static str) -> ProgressBar {
    let spinner = with_template(None, "{spinner} {msg}").with_message(message);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

fn with_template(length: Option<u64>, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is well formed");
    length.map_or_else(ProgressBar::no_length, ProgressBar::new).with_style(style)
}

/// Prints every failure in `results` but the last, and returns the last for `main` to print.
pub fn report_all_failures(results: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let mut failures = Vec::from_iter(results.into_iter().filter_map(Result::err));
    let last = failures.pop();
    failures.iter().for_each(|failure| log::error!("{failure:#}"));
    last.map_or(Ok(()), Err)
}

/// Prints one row of CSV.
pub fn print_csv(fields: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<()> {
    let mut out = csv::Writer::from_writer(Vec::new());
    out.write_record(fields)?;
    print(String::from_utf8(out.into_inner()?)?.trim_end_matches('\n'))
}

/// Formats a JSON value as a CSV field of one line. Text that a spreadsheet would run as a formula
/// gets an apostrophe in front.
pub fn csv_field(value: &serde_json::Value) -> String {
    match value.as_str().map(escape::line) {
        Some(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{text}"),
        Some(text) => text,
        None if value.is_null() => String::new(),
        None => value.to_string(),
    }
}
