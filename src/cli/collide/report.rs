//! Prints and saves what `gpulife collide` has found.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use crate::cli::console;
use crate::cli::contact_sheet::SheetTile;
use crate::cli::search::Performance;
use crate::cli::sheet_file::{self, MAX_FINDS_ON_SHEET};
use crate::platform::control::NEVER_STOP;
use crate::platform::file_names::has_extension;
use crate::platform::numbers;
use crate::search::collisions::CollisionResults;
use crate::{Board, Engine, FoundCollision, Identity, Overrides, Pattern};

/// The table has at most this many of the commonest outcomes.
const MAX_OUTCOMES_IN_TABLE: usize = 40;
/// At most this many of the collisions that were found are printed.
const MAX_FINDS_PRINTED: usize = 3;
/// A picture shows what a collision has left by this generation, if it has not settled before.
const MAX_GENERATIONS_FOR_PICTURE: u64 = 10_000;

#[derive(Clone, Copy, clap::Args)]
pub struct Style {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print as CSV the collisions that were found, or else the outcomes
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    results: &'a CollisionResults,
    backend: &'static str,
    adapter: &'a Option<String>,
    seconds: f64,
    collisions_per_second: f64,
    share_finished_on_gpu: Option<f64>,
    host_seconds_per_collision: f64,
}

pub fn print(results: &CollisionResults, performance: &Performance, style: Style) -> Result<()> {
    if style.json {
        let json = Json {
            results,
            backend: performance.backend,
            adapter: &performance.adapter,
            seconds: performance.seconds,
            collisions_per_second: performance.soups_per_second,
            share_finished_on_gpu: performance.share_finished_on_gpu,
            host_seconds_per_collision: performance.host_seconds_per_soup,
        };
        console::print(serde_json::to_string(&json)?)
    } else if style.csv {
        print_csv(results)
    } else {
        let list: String = match &results.found {
            Some(_) => examples(results)
                .take(MAX_FINDS_PRINTED)
                .map(|it| it.with_comments() + "\n")
                .collect(),
            None => outcome_table(results) + "\n",
        };
        console::print(list + &summary(results, performance))
    }
}

fn print_csv(results: &CollisionResults) -> Result<()> {
    let heading = if results.found.is_some() { "generations" } else { "count" };
    console::print_csv(["objects", heading, "rle"])?;
    examples(results).try_for_each(|it| {
        console::print_csv([it.outcome, it.number.iter().join(""), rle_body(it.rle)])
    })
}

/// RLE without its header, on one line.
fn rle_body(rle: &str) -> String {
    rle.lines().skip(1).collect()
}

fn outcome_table(results: &CollisionResults) -> String {
    let shown = &results.outcomes[..results.outcomes.len().min(MAX_OUTCOMES_IN_TABLE)];
    let rows = shown
        .iter()
        .map(|it| [numbers::count(it.count), it.objects.describe(results.rule), rle_body(&it.rle)]);
    let rows = Vec::from_iter(
        [["count", "outcome", "example"].map(str::to_owned)].into_iter().chain(rows),
    );
    // One messy outcome must not push every example far to the right.
    let [a, b] = [0, 1].map(|column| {
        rows.iter().map(|it| it[column].chars().count()).filter(|&it| it <= 40).max().unwrap_or(0)
    });
    rows.iter()
        .map(|[count, outcome, example]| format!("{count:>a$}  {outcome:b$}  {example}\n"))
        .collect()
}

fn summary(results: &CollisionResults, performance: &Performance) -> String {
    let CollisionResults { gliders, targets, rule, collisions, unlisted, .. } = *results;
    let count = |number: usize| numbers::count(number as u64);
    let targets = match targets {
        0 => String::new(),
        1 => " and a target".to_owned(),
        _ => format!(" and one of {} targets", count(targets)),
    };
    let gliders = if gliders == 1 { "1 glider".to_owned() } else { format!("{gliders} gliders") };
    let mut outcomes = count(results.outcomes.len());
    if unlisted > 0 {
        outcomes +=
            &format!(", without those of the {} messiest collisions", numbers::count(unlisted));
    }
    if results.found.is_none() && results.outcomes.len() > MAX_OUTCOMES_IN_TABLE {
        outcomes += "; --csv, --json and --output list them all";
    }
    let mut lines = vec![
        ("collisions", format!("{} of {gliders}{targets} in {rule}", numbers::count(collisions))),
        ("outcomes", outcomes),
    ];
    lines.extend(results.found.as_ref().zip(results.found_count).map(|(kept, all)| {
        let kept = format!(
            "{} collisions, of which {} distinct ones were kept",
            numbers::count(all),
            count(kept.len())
        );
        ("found", if all == 0 { "none".to_owned() } else { kept })
    }));
    lines.push(("rate", performance.describe_rate("collisions")));
    console::format_table(&lines)
}

/// A collision that is shown to the user.
struct Example<'a> {
    rle: &'a str,
    outcome: String,
    /// When the collision settles, or how many have its outcome.
    number: Option<u64>,
    /// The same in words.
    remark: String,
}

/// The collisions that were found, or else one for each outcome.
fn examples(results: &CollisionResults) -> Box<dyn Iterator<Item = Example<'_>> + '_> {
    let Some(found) = &results.found else {
        return Box::new(results.outcomes.iter().map(|it| Example {
            rle: &it.rle,
            outcome: it.objects.describe(results.rule),
            number: Some(it.count),
            remark: format!(
                "{} of {}",
                numbers::count(it.count),
                numbers::count(results.collisions)
            ),
        }));
    };
    Box::new(found.iter().map(|FoundCollision { rle, objects, generations, .. }| Example {
        rle,
        outcome: objects.describe(results.rule),
        number: *generations,
        remark: generations.map_or("never settles".to_owned(), |it| format!("at generation {it}")),
    }))
}

impl Example<'_> {
    /// The RLE below a comment on what it leaves. The comment is plain ASCII, which every reader of
    /// RLE takes.
    fn with_comments(&self) -> String {
        format!("#C {}; {}\n{}\n", self.outcome.replace('×', "x"), self.remark, self.rle)
    }

    /// The collision at its start, drawn over what it leaves.
    fn picture(&self) -> Result<SheetTile> {
        let start: Pattern = self.rle.parse()?;
        let board = Board::with_pattern(&Engine::cpu(), start.clone(), Overrides::default())?;
        // The picture is drawn after Ctrl+C too, so this does not look at the stop flag.
        let Identity { onset, .. } = board.identify(MAX_GENERATIONS_FOR_PICTURE, &NEVER_STOP)?;
        let end = start.advanced(onset.unwrap_or(MAX_GENERATIONS_FOR_PICTURE), &NEVER_STOP)?;
        let [start, end] = [start, end].map(|it| Vec::from_iter(it.cells().iter()));
        Ok(SheetTile::of_pattern(&start, &end, &format!("{}\n{}", self.outcome, self.remark)))
    }
}

/// Writes the examples as a contact sheet, or as RLE patterns one after another.
pub fn save(path: &Path, results: &CollisionResults) -> Result<()> {
    if examples(results).next().is_none() {
        log::warn!("nothing was found, so {} was not written", path.display());
        Ok(())
    } else if has_extension(path, "png") {
        let tiles = examples(results).take(MAX_FINDS_ON_SHEET).map(|it| it.picture());
        sheet_file::save(path, &tiles.collect::<Result<Vec<_>>>()?)
    } else {
        console::write_file(path, &|file| {
            Ok(examples(results).try_for_each(|it| writeln!(file, "{}", it.with_comments()))?)
        })
    }
}
