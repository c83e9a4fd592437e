//! The inspector's Objects tab, which lists the result of a census. Each click on a row moves the
//! view to the next occurrence of that object.

use egui::Ui;

use super::pattern_row;
use crate::app::action::{Actions, RunAction};
use crate::app::inspection::CensusList;
use crate::app::state::State;
use crate::objects::names;
use crate::platform::numbers;

pub fn show(ui: &mut Ui, list: &CensusList, state: &State, actions: &mut Actions) {
    let CensusList { census, thumbnails, visited } = list;
    let objects = match census.objects.iter().map(|entry| entry.count).sum() {
        1 => "1 object".to_owned(),
        count => format!("{} objects", numbers::count(count)),
    };
    ui.label(format!("{objects} at generation {}", numbers::count(census.generation)));
    ui.horizontal_wrapped(|ui| {
        actions.button(ui, "Count again", RunAction::Census { settles_first: false });
        if census.is_settled {
            ui.weak("It has settled");
        } else {
            actions.button(ui, "Settle and count", RunAction::Census { settles_first: true });
        }
    });
    let is_reversed = state.inspection.lists_rarest_first;
    actions.checkbox(ui, "Rarest first", is_reversed, RunAction::ToggleRarestFirst);
    ui.horizontal(|ui| {
        let Some((entry, example)) = *visited else {
            ui.weak("Click one to see it");
            return;
        };
        let examples = census.objects[entry].example_bounds.len();
        actions.button(
            ui,
            "Previous",
            RunAction::VisitExample { entry, example: example + examples - 1 },
        );
        actions.button(ui, "Next", RunAction::VisitExample { entry, example: example + 1 });
        ui.label(format!("{} of {examples}", example + 1));
    });
    ui.add_space(4.0);
    pattern_row::show_list(ui, thumbnails.len(), &mut |ui, row| {
        let entry = if is_reversed { thumbnails.len() - 1 - row } else { row };
        let object = &census.objects[entry];
        let (name, detail) = if object.apgcode == names::UNRESOLVED {
            ("still changing", format!("{} cells", numbers::count(object.cells)))
        } else {
            (object.name.unwrap_or(&object.apgcode), object.apgcode.clone())
        };
        let title = format!("{} × {name}", numbers::count(object.count));
        let pattern = Some((&thumbnails[entry], state.status.rule));
        let row = pattern_row::show(ui, pattern, &title, &detail, state);
        let example = visited.filter(|it| it.0 == entry).map_or(0, |(_, last)| last + 1);
        actions.on_click(row, RunAction::VisitExample { entry, example });
    });
}
