//! The dialog that lists the keys and mouse gestures.

use egui::{Grid, ScrollArea, Ui};

use crate::app::keys::{self, Binding};
use crate::app::state::Host;

/// The width that two columns need, in points. A narrower window gets one column.
const TWO_COLUMN_WIDTH: f32 = 800.0;

const GESTURES: [(&str, &str); 10] = [
    ("Click", "Flip a cell"),
    ("Drag", "Paint or erase a line"),
    ("0 to 9", "The state to draw in"),
    ("Shift+drag", "Select"),
    (if cfg!(target_os = "macos") { "Wheel, pinch" } else { "Wheel" }, "Zoom about the pointer"),
    ("Right or middle drag", "Pan"),
    ("Two fingers", "Pan and zoom"),
    ("Arrows", "Pan"),
    ("Alt+arrows", "Nudge the selection"),
    ("Drag with the Select tool", "Select, or move the selection"),
];

/// Shows the help, and returns whether the user closed it.
pub fn show(ui: &mut Ui, host: Host) -> bool {
    let room = ui.ctx().content_rect().size() - egui::vec2(60.0, 150.0);
    ui.set_max_width(room.x.min(TWO_COLUMN_WIDTH));
    ui.heading("Keys and mouse");
    let row = |binding: &Binding| (binding.hints(ui.ctx()).join("  or  "), binding.label);
    let [file, edit, selection, control, view] = keys::menus(host)
        .map(|(title, groups)| (title, Vec::from_iter(groups.iter().flatten().map(row))));
    let mouse = ("Mouse", GESTURES.map(|(gesture, effect)| (gesture.to_owned(), effect)).to_vec());
    let mut columns = vec![vec![mouse, control, view], vec![edit, selection, file]];
    if room.x < TWO_COLUMN_WIDTH {
        columns = vec![columns.concat()];
    }
    ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 28.0;
            for (index, column) in columns.into_iter().enumerate() {
                let grid = Grid::new(index).spacing([16.0, 1.0]).min_row_height(17.0);
                grid.max_col_width((room.x - 16.0) / 2.0).show(ui, |ui| {
                    column.into_iter().for_each(|(title, rows)| section(ui, title, rows))
                });
            }
        });
    });
    ui.button("Close").clicked() || super::widgets::is_enter_pressed(ui)
}

fn section(ui: &mut Ui, title: &str, rows: Vec<(String, &str)>) {
    ui.colored_label(crate::app::theme::accent(ui.ctx().theme()), title);
    ui.end_row();
    for (keys, effect) in rows {
        ui.strong(keys);
        ui.label(effect.trim_end_matches('…'));
        ui.end_row();
    }
    ui.end_row();
}
