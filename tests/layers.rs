//! The source keeps to the layers that `docs/architecture.md` draws.

use std::collections::HashMap;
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

/// The words of a piece of code.
fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

/// For each name that `lib.rs` exports, the layer that it comes from.
fn layers_of_exports(root: &str) -> HashMap<&str, &str> {
    let exports =
        root.split("\npub use ").skip(1).filter_map(|it| it.split(';').next()?.split_once("::"));
    exports
        .flat_map(|(layer, names)| {
            words(names)
                .filter(|it| it.starts_with(char::is_uppercase))
                .map(move |name| (name, layer))
        })
        .collect()
}

/// The first name of each path that starts at the crate's root, as in `crate::board::Saved` and
/// `crate::{Board, run}`.
fn names_from_root(code: &str) -> impl Iterator<Item = &str> {
    code.split("crate::").skip(1).flat_map(|path| {
        let names = path.strip_prefix('{').map_or(path, |list| list.split('}').next().unwrap());
        let count = if path.starts_with('{') { usize::MAX } else { 1 };
        names.split(',').take(count).filter_map(|name| words(name).next())
    })
}

#[test]
fn no_module_reaches_up_or_round_the_platform() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    let (exports, mut faults) = (layers_of_exports(&root), Vec::new());
    assert_eq!(exports["Board"], "board");
    for (height, layer) in LAYERS.into_iter().enumerate() {
        let is_above = |name: &&str| {
            let owner = exports.get(name).unwrap_or(name);
            *owner == "cli" || LAYERS[height + 1..].contains(owner)
        };
        for_each_file(&source.join(layer), &mut |path, code| {
            let foreign =
                PLATFORM_ONLY.into_iter().filter(|it| layer != "platform" && code.contains(it));
            for name in names_from_root(code).filter(is_above).chain(foreign) {
                faults.push(format!("{} names {name}", path.display()));
            }
        });
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
