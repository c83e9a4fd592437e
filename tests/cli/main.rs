//! The headless commands, through the real binary.

mod backups;
mod collide;
mod commands;
#[path = "../deadline/mod.rs"]
mod deadline;
#[cfg(target_os = "linux")]
mod failing_cards;
mod faults;
mod hashlife;
mod many;
#[cfg(feature = "mpi")]
mod mpi;
mod outputs;
mod pictures;
mod reading;
mod rules;
mod search;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod simd;
mod split;
mod statistics;
mod survey;
mod video;

use std::path::PathBuf;
use std::process::Command;

use assert_cmd::assert::{Assert, OutputAssertExt};
use serde_json::Value;
use tempfile::TempDir;

use deadline::Deadline;

/// An empty folder to run the program in.
struct Folder(TempDir, #[expect(dead_code, reason = "it acts until it is dropped")] Deadline);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap(), Deadline::start())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: &str) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Those of its files, in order.
    fn names(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().display().to_string()).collect();
        names.retain(|name| name != "cache");
        names.sort();
        names
    }

    fn command(&self, arguments: &str) -> Command {
        self.prepared(Command::new(env!("CARGO_BIN_EXE_gpulife")), arguments)
    }

    /// The program, after the shell has run `first`.
    #[cfg(unix)]
    fn command_after(&self, first: &str, arguments: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{first}; exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_gpulife")]);
        self.prepared(shell, arguments)
    }

    fn prepared(&self, mut command: Command, arguments: &str) -> Command {
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env("GPULIFE_CACHE_DIR", self.path("cache"));
        command
    }

    fn run(&self, arguments: &str) -> Assert {
        self.command(arguments).assert()
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        json_of(&self.run(&format!("{arguments} --json")).success())
    }
}

/// A long test tries one in this many of its cases, except under `scripts/test --full`.
fn one_in(cases: usize) -> usize {
    if std::env::var_os("GPULIFE_FULL_TESTS").is_some() { 1 } else { cases }
}

fn json_of(done: &Assert) -> Value {
    serde_json::from_slice(&done.get_output().stdout).unwrap()
}

fn stdout_of(done: &Assert) -> String {
    String::from_utf8_lossy(&done.get_output().stdout).into_owned()
}

#[track_caller]
fn assert_says(done: &Assert, words: &str) {
    let said = String::from_utf8_lossy(&done.get_output().stderr);
    assert!(said.contains(words) && !said.contains("panicked"), "expected {words:?} in: {said}");
}

#[track_caller]
fn assert_has(actual: &Value, expected: &Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(actual.get(key), Some(value), "{key} in {actual}");
    }
}

/// As on a machine with no graphics driver and no display.
fn without_graphics(command: &mut Command) -> &mut Command {
    command.env("WGPU_BACKEND", "noop").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY")
}
