//! `gpulife search`: runs many soups, and prints a count of the objects that they leave.

mod devices;
mod job;
#[cfg(feature = "mpi")]
mod ranks;
mod rare_finds;
mod report;
mod sheet;
mod soup_file;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::checkpoint_file::CheckpointFile;
use super::object_table::ObjectListFormat;
use super::{console, interrupt, sheet_file, usage_error};
use crate::pattern::rule_line::RuleLine;
use crate::platform::numbers;
use crate::search::SoupSource;
use crate::search::checkpoint::SearchCheckpoint;
use crate::{Rule, Search, Symmetry};
pub use devices::DeviceOptions;
pub use job::SearchJob;
pub use report::Performance;
use soup_file::{SoupFile, SoupIterator};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gpulife search --soups 100k -o rarest.png\n  gpulife search --soups 1e9 --symmetry D2_+1 --checkpoint night.json\n  gpulife search --soups 1000 --root k_gpulife --rule HighLife --json\n  my-soups | gpulife search --from -"
)]
pub struct SearchOptions {
    /// How many soups, counting those of a checkpoint [default with --from: all]
    #[arg(long, value_name = "N", value_parser = numbers::parse_count, required_unless_present = "from")]
    soups: Option<u64>,
    /// Take the soups from this file, or - for standard input: RLE one after another, or a 3-D .npy
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath, conflicts_with_all = ["root", "symmetry", "mpi"])]
    from: Option<PathBuf>,
    /// Soup n is made from this text followed by n [default: a random one]
    #[arg(long, value_name = "TEXT")]
    root: Option<String>,
    /// The first soup's number [default: 0]
    #[arg(long, value_name = "K", value_parser = numbers::parse_count)]
    first: Option<u64>,
    /// C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1, D8_4, 8x32, 4x64, 2x128 or 1x256, with i or ii in front to inflate it [default: C1]
    #[arg(long, value_name = "S")]
    symmetry: Option<Symmetry>,
    /// Any isotropic two-state rule [default: the first soup's with --from, else B3/S23]
    #[arg(long, value_parser = parse_rule_without_board)]
    rule: Option<Rule>,
    /// Keep the results in this file, and carry on from it if it exists
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    checkpoint: Option<PathBuf>,
    /// Draw the rarest objects on a contact sheet
    #[arg(short, long, value_name = "FILE.png", value_hint = clap::ValueHint::FilePath)]
    output: Option<PathBuf>,
    #[command(flatten)]
    output_format: ObjectListFormat,
    #[command(flatten)]
    devices: DeviceOptions,
}

/// Parses a rule, whose suffix may name no board but the unbounded one.
pub fn parse_rule_without_board(text: &str) -> Result<Rule> {
    let line: RuleLine = text.parse()?;
    if line.has_bounded_board() {
        bail!("a search has no bounded board, so leave out the colon and what follows it");
    }
    Ok(line.rule)
}

pub fn run(options: &SearchOptions) -> Result<()> {
    let devices = options.devices.open()?;
    if let Some(path) = &options.output {
        sheet_file::check_name(path)?;
        sheet_file::check_writable(path, &[&options.checkpoint, &options.from])?;
    }
    let own = options.from.as_deref().map(SoupFile::open).transpose()?;
    let (mut search, own) = options.resumed_or_new_search(own)?;
    let (file, total) = (options.checkpoint_file(), options.soups);
    let job = SearchJob { file, unit: "soups", total, own };
    let cpu_seconds = search.cpu_seconds(options.estimated_soup_count());
    job.run(devices, cpu_seconds, &mut search, &|search, performance| {
        let draw = |path: &PathBuf| sheet_file::save(path, &sheet::of_rarest_objects(search)?);
        let drawn = options.output.as_ref().map_or(Ok(()), draw);
        console::report_all_failures([
            drawn,
            report::print(search, performance, options.output_format),
        ])
    })
}

impl SearchOptions {
    fn max_soups(&self) -> u64 {
        self.soups.unwrap_or(u64::MAX)
    }

    /// A soup takes about a hundred bytes of a file, and a pipe may never end.
    fn estimated_soup_count(&self) -> u64 {
        let file =
            self.from.as_ref().and_then(|path| path.metadata().ok()).filter(|it| it.is_file());
        self.max_soups().min(file.map_or(u64::MAX, |file| file.len() / 100))
    }

    /// The search in the checkpoint file, if that exists, or else a new one. With it come the user's
    /// own soups that are still to be done.
    fn resumed_or_new_search(
        &self,
        mut own: Option<SoupFile>,
    ) -> Result<(Search, Option<SoupIterator>)> {
        let resumed = self.checkpoint_file().load(|mut stored: SearchCheckpoint| {
            Ok((stored.from_digest.take(), Search::from_checkpoint(stored)?))
        })?;
        let (digest, mut search) = match resumed {
            Some(resumed) => resumed,
            None => (None, self.new_search(own.as_mut())?),
        };
        let from = own.as_ref().map(|own| own.name.clone());
        let rule = self.rule.is_none().then_some(search.soups.rule);
        let mut soups = own.map(|own| own.soups_from(search.first, rule, search.soups()));
        if let Some(path) = &self.checkpoint {
            let mut difference =
                self.conflict_with_checkpoint(&search, from.as_deref(), digest.is_some());
            if let (None, Some(soups), Some(from)) = (&difference, &mut soups, &from) {
                let replayed =
                    search.verify_user_soups(soups, digest.as_deref(), interrupt::signal_control());
                let is_same =
                    replayed.with_context(|| format!("cannot resume {}", path.display()))?;
                difference = (!is_same).then(|| format!("other soups than {from} has now"));
            }
            if let Some(difference) = difference {
                let name = path.display();
                bail!(
                    "{name} is of another search, with {difference}; name another file to start afresh"
                );
            }
        }
        search.soups.from = from;
        Ok((search, soups))
    }

    fn new_search(&self, own: Option<&mut SoupFile>) -> Result<Search> {
        let from = own.as_ref().map(|own| own.name.clone());
        let root = if own.is_some() {
            String::new()
        } else {
            self.root.clone().unwrap_or_else(random_root)
        };
        let rule = self.rule.or_else(|| own?.rule_of_first_soup()).unwrap_or_default();
        let search =
            Search::new(&root, self.symmetry.unwrap_or_default(), rule, self.first.unwrap_or(0));
        let mut search = search.map_err(usage_error)?;
        search.soups.from = from;
        Ok(search)
    }

    fn checkpoint_file(&self) -> CheckpointFile<'_> {
        CheckpointFile::new(self.checkpoint.as_deref(), "search")
    }

    /// Describes the first setting of a resumed `search` that the options contradict, if any. If
    /// its checkpoint `has_digest`, the soups may come from a file of any name.
    fn conflict_with_checkpoint(
        &self,
        search: &Search,
        given_from: Option<&str>,
        has_digest: bool,
    ) -> Option<String> {
        let SoupSource { root, symmetry, rule, from, .. } = &search.soups;
        Some(if given_from != from.as_deref() && !(has_digest && given_from.is_some()) {
            from.as_ref().map_or("no --from".to_owned(), |from| format!("soups from {from}"))
        } else if self.root.as_ref().is_some_and(|it| it != root) {
            format!("--root {root}")
        } else if self.symmetry.is_some_and(|it| it != *symmetry) {
            format!("--symmetry {symmetry}")
        } else if self.rule.is_some_and(|it| it.without_marks() != *rule) {
            format!("--rule {rule}")
        } else if self.first.is_some_and(|it| it != search.first) {
            format!("--first {}", search.first)
        } else if self.max_soups() < search.soups() {
            format!("{} soups already", search.soups())
        } else {
            return None;
        })
    }
}

/// A random root. It ends in a letter, so that the soup's number after it is unambiguous.
fn random_root() -> String {
    "k_".chars().chain((0..12).map(|_| fastrand::alphabetic())).collect()
}
