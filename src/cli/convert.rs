//! `gpulife convert`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;

use super::console::cannot_write;
use super::interrupt;
use crate::board::setup::Setup;
use crate::pattern::{RuleFinder, listing};
use crate::platform::{atomic_file, numbers};
use crate::{Engine, Error, Format};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gpulife convert *.lif --to rle -o converted\n  gpulife convert patterns/ --to mc.gz -o packed"
)]
pub struct ConvertOptions {
    /// Files in any format. A folder stands for the pattern files in it and below it
    #[arg(required = true, value_hint = clap::ValueHint::AnyPath)]
    files: Vec<PathBuf>,
    /// The new extension: rle, cells, mc, gpulife or npy, with .gz to compress it
    #[arg(long, value_name = "EXT", value_parser = extension)]
    to: String,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    output: PathBuf,
    /// Where to look for .rule files, after a pattern's own folder and before GPULIFE_RULES
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    rules: Vec<PathBuf>,
}

pub fn run(ConvertOptions { files, to, output, rules }: &ConvertOptions) -> Result<()> {
    interrupt::listen()?;
    let (inputs, stop) = (listing::expanded(files), interrupt::stop_flag());
    ensure!(!inputs.is_empty(), "there are no pattern files in {}", files[0].display());
    fs::create_dir_all(output).with_context(|| cannot_write(output))?;
    let mut taken =
        FxHashMap::from_iter(inputs.iter().map(|it| (place_of(it), "is an input".to_owned())));
    let (engine, rules) =
        (Engine::auto(), RuleFinder { folders: rules.clone(), ..RuleFinder::default() });
    let mut failures = 0;
    for input in &inputs {
        let mut convert = || {
            let path = output.join(stem(input)).with_added_extension(to);
            if let Some(reason) = taken.get(&place_of(&path)) {
                bail!("{} is not converted, since {} {reason}", input.display(), path.display());
            }
            let setup =
                Setup { pattern: Some(input.clone()), rules: rules.clone(), ..Setup::default() };
            let (board, notes) = setup.build(&engine, stop)?;
            board.save_cancellable(&path, &notes, stop).with_context(|| cannot_write(&path))?;
            taken.insert(place_of(&path), format!("was made from {}", input.display()));
            Ok(())
        };
        match convert() {
            Err(error) if matches!(error.downcast_ref(), Some(Error::Cancelled)) => {
                return Err(error);
            }
            Err(error) => {
                log::error!("{error:#}");
                failures += 1;
            }
            Ok(()) => {}
        }
    }
    let [failed, all] = [failures, inputs.len() as u64].map(numbers::count);
    ensure!(failures == 0, "{failed} of {all} files were not converted");
    Ok(())
}

/// It is the same for all paths to one file.
fn place_of(path: &Path) -> PathBuf {
    atomic_file::target(path).unwrap_or_else(|_| path.to_owned())
}

/// The file's name without its extension, or without both of `a.rle.gz`.
fn stem(path: &Path) -> &Path {
    let is_gzipped = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("gz"));
    let stem = Path::new(path.file_stem().unwrap_or_default());
    if is_gzipped { Path::new(stem.file_stem().unwrap_or_default()) } else { stem }
}

fn extension(text: &str) -> crate::Result<String> {
    let text = text.trim_start_matches('.').replace(['/', '\\'], " ");
    Format::of_path(&Path::new("pattern").with_added_extension(&text)).map(|_| text)
}
