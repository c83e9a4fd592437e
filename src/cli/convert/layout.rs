//! Decides where in the output folder each converted file goes.

use std::path::{Path, PathBuf};
use std::slice;

use rustc_hash::{FxHashMap, FxHashSet};

use super::place_of;
use crate::pattern::listing;

pub struct Conversion {
    pub input: PathBuf,
    pub output: PathBuf,
}

/// A file to convert, and how the user named it.
struct Input {
    path: PathBuf,
    /// The canonical path of the folder that was named, or of the folder of a file that was named.
    root: PathBuf,
    /// The path from `root` to the file.
    below_root: PathBuf,
}

/// Lists the files that `arguments` stand for. Each goes into `folder` with the subfolders that it
/// has below its argument. If files of different folders would then get the same name, all keep
/// their paths from the deepest folder that holds every argument.
pub fn plan(arguments: &[PathBuf], folder: &Path, extension: &str) -> Vec<Conversion> {
    let mut inputs = Vec::from_iter(arguments.iter().flat_map(|it| inputs_of(it, folder)));
    let mut seen = FxHashSet::default();
    inputs.retain(|input| seen.insert(input.root.join(&input.below_root)));

    let mut roots = FxHashMap::default();
    let has_clash = inputs.iter().any(|Input { root, below_root, .. }| {
        *roots.entry(without_extension(below_root)).or_insert(root) != root
    });
    let holds_all = |top: &&Path| inputs.iter().all(|input| input.root.starts_with(top));
    let top =
        inputs.first().filter(|_| has_clash).and_then(|it| it.root.ancestors().find(holds_all));
    let conversion = |Input { path, root, below_root }: &Input| {
        let subfolder = top.and_then(|top| root.strip_prefix(top).ok()).unwrap_or(Path::new(""));
        let output = folder.join(subfolder).join(without_extension(below_root));
        Conversion { input: path.clone(), output: output.with_added_extension(extension) }
    };
    inputs.iter().map(conversion).collect()
}

fn inputs_of(argument: &PathBuf, output_folder: &Path) -> Vec<Input> {
    let files = listing::expanded(slice::from_ref(argument));
    if files == slice::from_ref(argument) {
        let root = place_of(&Path::new(".").join(argument.parent().unwrap_or(argument)));
        let below_root = argument.file_name().unwrap_or_default().into();
        return vec![Input { path: argument.clone(), root, below_root }];
    }
    let (root, output_folder) = (place_of(argument), place_of(output_folder));
    // If the output folder is inside this one, its files are the results of an earlier run.
    let earlier_results = output_folder.strip_prefix(&root).ok().filter(|_| output_folder != root);
    let input = |path: PathBuf| {
        let below_root = path.strip_prefix(argument).ok()?.to_owned();
        let is_result = earlier_results.is_some_and(|folder| below_root.starts_with(folder));
        (!is_result).then(|| Input { path, root: root.clone(), below_root })
    };
    files.into_iter().filter_map(input).collect()
}

/// The path without its extension, or without both of `a.rle.gz`.
fn without_extension(path: &Path) -> PathBuf {
    let is_gzipped = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("gz"));
    let stem = path.with_extension("");
    if is_gzipped { stem.with_extension("") } else { stem }
}
