//! `gpulife convert`: writes pattern files in another format.

mod layout;
mod record;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;

use super::console::cannot_write_message;
use super::interrupt;
use crate::board::setup::Setup;
use crate::pattern::RuleFinder;
use crate::platform::{atomic_file, notices, numbers};
use crate::{Engine, Error, Format};
use layout::Conversion;
use record::WrittenFiles;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gpulife convert *.lif --to rle -o converted\n  gpulife convert patterns/ --to mc.gz -o packed"
)]
pub struct ConvertOptions {
    /// Files in any format. A folder stands for the pattern files in it and below it
    #[arg(required = true, value_hint = clap::ValueHint::AnyPath)]
    files: Vec<PathBuf>,
    /// The new extension: rle, cells, mc, gpulife or npy, with .gz to compress it
    #[arg(long, value_name = "EXT", value_parser = parse_extension)]
    to: String,
    /// The folder to write into. Subfolders are kept
    #[arg(short, long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    output: PathBuf,
    /// Replace files that convert did not make from the same input. An input is never replaced
    #[arg(long)]
    force: bool,
    /// Where to look for .rule files, after a pattern's own folder and before GPULIFE_RULES
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath, value_parser = super::board_options::existing_folder())]
    rules: Vec<PathBuf>,
}

pub fn run(options: &ConvertOptions) -> Result<()> {
    let ConvertOptions { files, to, output, .. } = options;
    let conversions = layout::plan_conversions(files, output, to);
    ensure!(!conversions.is_empty(), "there are no pattern files in {}", files[0].display());
    fs::create_dir_all(output).with_context(|| cannot_write_message(output))?;
    let inputs = conversions.iter().map(|it| (canonical_path(&it.input), "is an input".to_owned()));
    let mut converter = Converter {
        options,
        engine: Engine::auto(),
        protected_files: inputs.collect(),
        earlier_outputs: WrittenFiles::of_output_folder(&canonical_path(output)),
    };
    let mut failures = 0;
    let outcome = conversions.iter().try_for_each(|conversion| {
        let (outcome, notices) = notices::collect(|| converter.convert(conversion));
        notices::log_with_file_name(&conversion.input, &notices);
        interrupt::signal_control().check().map_err(Error::from)?;
        if let Err(error) = outcome {
            let (name, message) =
                (format!("{}: ", conversion.input.display()), format!("{error:#}"));
            log::error!("{name}{}", message.strip_prefix(&name).unwrap_or(&message));
            failures += 1;
        }
        Ok::<_, Error>(())
    });
    converter.earlier_outputs.save_to_cache();
    outcome?;
    let [failed, all] = [failures, conversions.len() as u64].map(numbers::count);
    ensure!(failures == 0, "{failed} of {all} files were not converted");
    Ok(())
}

struct Converter<'a> {
    options: &'a ConvertOptions,
    engine: Engine,
    /// The files that not even `--force` replaces, each with the reason.
    protected_files: FxHashMap<PathBuf, String>,
    earlier_outputs: WrittenFiles,
}

impl Converter<'_> {
    fn convert(&mut self, Conversion { input, output }: &Conversion) -> Result<()> {
        if let Some(reason) = self.protected_files.get(&canonical_path(output)) {
            bail!("it is not converted, since {} {reason}", output.display());
        }
        let rule_finder =
            RuleFinder { folders: self.options.rules.clone(), ..RuleFinder::default() };
        let setup = Setup { pattern: Some(input.clone()), rule_finder, ..Setup::default() };
        let control = interrupt::signal_control();
        let (board, notes) = setup.build_with_control(&self.engine, control)?;

        let (format, gzipped) = Format::of_path(output)?;
        let write = || {
            output.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut draft = board.write_draft_file(
                output,
                format,
                gzipped,
                board.file_header(&notes),
                control,
            )?;
            Ok::<_, Error>((record::digest_of_draft(&mut draft, control)?, draft))
        };
        let (digest, mut draft) = write().with_context(|| cannot_write_message(output))?;
        let (input_place, place) = (canonical_path(input), canonical_path(output));
        if !self.options.force && fs::symlink_metadata(output).is_ok() {
            let is_own = |old| {
                old == digest || self.earlier_outputs.is_unchanged_output(&input_place, &place, old)
            };
            ensure!(
                record::digest_of_file(output, control).is_ok_and(is_own),
                "it is not converted, since {} exists already; --force replaces it",
                output.display()
            );
        }
        draft.commit().with_context(|| cannot_write_message(output))?;
        self.earlier_outputs.add(&input_place, &place, digest);
        self.protected_files.insert(place, format!("was made from {}", input.display()));
        Ok(())
    }
}

/// It is the same for all paths to one file.
fn canonical_path(path: &Path) -> PathBuf {
    atomic_file::target(path).unwrap_or_else(|_| path.to_owned())
}

fn parse_extension(text: &str) -> crate::Result<String> {
    let text = text.trim_start_matches('.').replace(['/', '\\'], " ");
    Format::of_path(&Path::new("pattern").with_added_extension(&text)).map(|_| text)
}
