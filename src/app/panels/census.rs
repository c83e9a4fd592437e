//! Lists the board's objects, commonest first. A click on a row moves the view to an example.

use egui::{ScrollArea, Ui};

use super::pattern_row;
use crate::app::action::{Actions, EditAction, RunAction, ViewAction};
use crate::platform::numbers;
use crate::render::palette::Palette;
use crate::{Cells, Census};

pub fn show(
    ui: &mut Ui,
    census: &Census,
    thumbnails: &[Cells],
    palette: Palette,
    actions: &mut Actions,
) {
    let objects = match census.objects.iter().map(|entry| entry.count).sum() {
        1 => "1 object".to_owned(),
        count => format!("{} objects", numbers::count(count)),
    };
    ui.label(format!("{objects} at generation {}", numbers::count(census.generation)));
    ui.horizontal_wrapped(|ui| {
        actions.offer(ui, "Count again", RunAction::Census { settles_first: false });
        if census.is_settled {
            ui.weak("It has settled");
        } else {
            actions.offer(ui, "Settle and count", RunAction::Census { settles_first: true });
        }
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.add_space(4.0);
    let list = ScrollArea::vertical().auto_shrink(false);
    list.show_rows(ui, pattern_row::HEIGHT, thumbnails.len(), |ui, rows| {
        for (entry, cells) in census.objects[rows.clone()].iter().zip(&thumbnails[rows]) {
            let name = entry.name.unwrap_or(&entry.apgcode);
            let title = format!("{} × {name}", numbers::count(entry.count));
            if pattern_row::show(ui, Some(cells), palette, &title, &entry.apgcode).clicked() {
                actions.push(EditAction::Select(Some(entry.example)));
                actions.push(ViewAction::FlyTo(entry.example));
            }
        }
    });
}
