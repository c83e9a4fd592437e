//! Chooses and labels the pictures of `gpulife search --output`.

use anyhow::Result;

use crate::cli::contact_sheet::SheetTile;
use crate::cli::sheet_file::MAX_FINDS_ON_SHEET;
use crate::platform::numbers;
use crate::{Pattern, Search, SearchEntry};

/// A picture of each of the rarest objects, with how often it was found, and the first soup that left
/// it. Still lifes far outnumber the rest, so they come last, and get only the room that is left.
pub fn of_rarest_objects(search: &Search) -> Result<Vec<SheetTile>> {
    let mut objects = search.objects();
    objects.sort_by_key(|it| (it.apgcode.starts_with("xs"), it.count));
    let tile = |SearchEntry { apgcode, name, count, samples, .. }: &SearchEntry| {
        let soup = samples.first().copied().unwrap_or_default();
        // The code of something that grows holds no cells, so its soup is drawn in its place.
        let cells = match apgcode.starts_with('x') {
            true => Vec::from_iter(apgcode.parse::<Pattern>()?.cells().iter()),
            false if search.soups.from.is_none() => search.soups.generated(soup).points(),
            false => Vec::new(),
        };
        let label =
            format!("{}\n{} ×, soup {soup}", name.unwrap_or(apgcode), numbers::count(*count));
        Ok(SheetTile::of_pattern(&cells, &[], &label))
    };
    objects.iter().take(MAX_FINDS_ON_SHEET).map(tile).collect()
}
