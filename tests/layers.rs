//! The source keeps to the layers that `docs/architecture.md` draws.

use std::fs;
use std::path::Path;

/// From the bottom up. A module may name only those before it.
const LAYERS: [&str; 16] = [
    "platform",
    "geometry",
    "rule",
    "pattern",
    "backend",
    "objects",
    "universe",
    "board",
    "run",
    "batch",
    "render",
    "identify",
    "census",
    "search",
    "diagnostics",
    "app",
];

/// What a browser lacks, and so only `platform` may name.
const PLATFORM_ONLY: [&str; 7] = [
    "time::Instant",
    "thread::spawn",
    "thread::scope",
    "sysinfo::",
    "tempfile::",
    "fs4::",
    "current_num_threads",
];

/// Calls `visit` with each file's path and its code, without comments or tests.
fn for_each_file(folder: &Path, visit: &mut impl FnMut(&Path, &str)) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.file_stem().unwrap().to_string_lossy().ends_with("tests") {
            continue;
        } else if path.is_dir() {
            for_each_file(&path, visit);
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        visit(&path, &String::from_iter(lines.filter(|line| !line.trim().starts_with("//"))));
    }
}

#[test]
fn no_module_reaches_up_or_round_the_platform() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (height, layer) in LAYERS.into_iter().enumerate() {
        let above = LAYERS[height + 1..].iter().chain(&["cli"]).map(|it| format!("crate::{it}::"));
        let foreign = PLATFORM_ONLY.into_iter().filter(|_| layer != "platform").map(String::from);
        let forbidden = Vec::from_iter(above.chain(foreign));
        for_each_file(&source.join(layer), &mut |path, code| {
            for name in &forbidden {
                assert!(!code.contains(name), "{} names {name}", path.display());
            }
        });
    }
}
