//! What a search prints at its end.

use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use crate::cli::console;
use crate::cli::object_table::{ListStyle, ObjectRow};
use crate::platform::numbers;
use crate::{Engine, Lifespan, Search, SearchEntry};

const SOUPS_NAMED: usize = 3;

/// This run's part of a search.
pub struct Effort<'a> {
    pub soups: u64,
    pub time: Duration,
    pub engine: &'a Engine,
}

pub fn print(search: &mut Search, effort: &Effort, style: ListStyle) -> Result<()> {
    let (longest_lived, objects) = (search.longest_lived().to_vec(), search.objects());
    let (soups, haul) = (&search.soups, &search.haul);
    let rate = effort.soups as f64 / effort.time.as_secs_f64();
    let per_soup = |total: f64| total / effort.soups.max(1) as f64;
    let share_on_gpu = effort.engine.adapter().map(|_| per_soup(haul.finished_on_gpu as f64));

    let entry = |SearchEntry { apgcode, name, count, samples }: &SearchEntry| json!({ "apgcode": apgcode, "name": name, "count": count, "samples": samples });
    let lifespan = |it: &Lifespan| json!({ "soup": it.soup, "lifespan": it.generations });
    let growing =
        search.growing().map(|(soup, apgcode)| json!({ "soup": soup, "apgcode": apgcode }));
    let json = json!({
        "objects": Vec::from_iter(objects.iter().map(entry)),
        "root": soups.root,
        "from": soups.from,
        "symmetry": soups.symmetry.to_string(),
        "rule": soups.rule.to_string(),
        "first": search.first,
        "soups": search.soups(),
        "longest_lived": Vec::from_iter(longest_lived.iter().map(lifespan)),
        "growing": Vec::from_iter(growing),
        "backend": effort.engine.name(),
        "adapter": effort.engine.adapter(),
        "seconds": effort.time.as_secs_f64(),
        "soups_per_second": rate,
        "share_finished_on_gpu": share_on_gpu,
        "host_seconds_per_soup": per_soup(haul.host_seconds),
    });

    let place = match share_on_gpu.unwrap_or(0.0) {
        0.0 => "cpu".to_owned(),
        share => format!("gpu, which finished {:.1}% of them", 100.0 * share),
    };
    let count = numbers::count(search.soups());
    let mut summary = vec![
        (
            "soups",
            format!(
                "{count} of {} in {}",
                soups.from.clone().unwrap_or(soups.symmetry.to_string()),
                soups.rule
            ),
        ),
        ("rate", format!("{} soups a second on the {}", numbers::count(rate as u64), place)),
    ];
    if soups.from.is_none() {
        summary.insert(1, ("root", soups.root.clone()));
    }
    let labelled = |label, (place, text)| (if place == 0 { label } else { "" }, text);
    let old = longest_lived.iter().map(|it| {
        format!("{}, {} generations", soups.pattern_name(it.soup), numbers::count(it.generations))
    });
    summary.extend(old.take(SOUPS_NAMED).enumerate().map(|it| labelled("longest lived", it)));
    let growing = search.growing().map(|(soup, _)| soups.pattern_name(soup));
    summary.extend(growing.take(SOUPS_NAMED).enumerate().map(|it| labelled("grow for ever", it)));

    let row = |SearchEntry { apgcode, name, count, samples }| {
        let samples = Vec::from_iter(samples.iter().map(u64::to_string));
        let detail = [samples.first().cloned().unwrap_or_default(), samples.join(" ")];
        ObjectRow { name, apgcode, count, detail }
    };
    let rows = Vec::from_iter(objects.into_iter().map(row));
    style.print(&json, ["first soup", "samples"], &rows, &console::table(&summary))
}
