//! Decides where in the output folder each converted file goes.

use std::path::{Path, PathBuf};
use std::slice;

use rustc_hash::{FxHashMap, FxHashSet};

use super::canonical_path;
use crate::pattern::listing;
use crate::platform::file_names::has_extension;

pub struct Conversion {
    pub input: PathBuf,
    pub output: PathBuf,
}

/// A file to convert, and how the user named it.
struct InputFile {
    path: PathBuf,
    /// The canonical path of the folder that was named, or of the folder of a file that was named.
    named_folder: PathBuf,
    /// The path from `named_folder` to the file.
    relative_path: PathBuf,
}

/// Lists the files that `arguments` stand for. Each goes into `folder` with the subfolders that it
/// has below its argument. If files of different folders would then get the same name, all keep
/// their paths from the deepest folder that holds every argument.
pub fn plan_conversions(arguments: &[PathBuf], folder: &Path, extension: &str) -> Vec<Conversion> {
    let mut inputs = Vec::from_iter(arguments.iter().flat_map(|it| input_files_of(it, folder)));
    let mut seen = FxHashSet::default();
    inputs.retain(|input| seen.insert(input.named_folder.join(&input.relative_path)));

    let mut roots = FxHashMap::default();
    let has_clash = inputs.iter().any(|InputFile { named_folder, relative_path, .. }| {
        *roots.entry(without_extension(relative_path)).or_insert(named_folder) != named_folder
    });
    let holds_all = |top: &&Path| inputs.iter().all(|input| input.named_folder.starts_with(top));
    let top = inputs
        .first()
        .filter(|_| has_clash)
        .and_then(|it| it.named_folder.ancestors().find(holds_all));
    let conversion = |InputFile { path, named_folder, relative_path }: &InputFile| {
        let subfolder =
            top.and_then(|top| named_folder.strip_prefix(top).ok()).unwrap_or(Path::new(""));
        let output = folder.join(subfolder).join(without_extension(relative_path));
        Conversion { input: path.clone(), output: output.with_added_extension(extension) }
    };
    inputs.iter().map(conversion).collect()
}

fn input_files_of(argument: &PathBuf, output_folder: &Path) -> Vec<InputFile> {
    let files = listing::with_folders_expanded(slice::from_ref(argument));
    if files == slice::from_ref(argument) {
        let named_folder =
            canonical_path(&Path::new(".").join(argument.parent().unwrap_or(argument)));
        let relative_path = argument.file_name().unwrap_or_default().into();
        return vec![InputFile { path: argument.clone(), named_folder, relative_path }];
    }
    let (named_folder, output_folder) = (canonical_path(argument), canonical_path(output_folder));
    // If the output folder is inside this one, its files are the results of an earlier run.
    let earlier_results =
        output_folder.strip_prefix(&named_folder).ok().filter(|_| output_folder != named_folder);
    let input = |path: PathBuf| {
        let relative_path = path.strip_prefix(argument).ok()?.to_owned();
        let is_result = earlier_results.is_some_and(|folder| relative_path.starts_with(folder));
        (!is_result).then(|| InputFile { path, named_folder: named_folder.clone(), relative_path })
    };
    files.into_iter().filter_map(input).collect()
}

/// The path without its extension, or without both of `a.rle.gz`.
fn without_extension(path: &Path) -> PathBuf {
    let stem = path.with_extension("");
    if has_extension(path, "gz") { stem.with_extension("") } else { stem }
}
