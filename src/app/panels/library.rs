//! The built-in patterns, to search and stamp.

use egui::{
    Align2, FontId, Rect, Response, Role, ScrollArea, Sense, TextEdit, Ui, WidgetInfo, vec2,
};

use crate::Cells;
use crate::app::theme;
use crate::app::workbench::Workbench;
use crate::pattern::builtin::{self, Builtin};

const ROW_HEIGHT: f32 = 44.0;
const THUMBNAIL: f32 = 36.0;

pub struct Library {
    search: String,
    entries: Vec<(&'static Builtin, Cells)>,
}

impl Default for Library {
    fn default() -> Self {
        let entry = |builtin: &'static Builtin| {
            Some((builtin, builtin.pattern().cells().at_origin().ok()?))
        };
        Self { search: String::new(), entries: builtin::ALL.iter().filter_map(entry).collect() }
    }
}

impl Workbench {
    pub(in crate::app) fn show_library(&mut self, ui: &mut Ui) {
        let Some(Library { search, entries }) = &mut self.library else { return };
        ui.add_space(6.0);
        ui.add(
            TextEdit::singleline(search).hint_text("Search patterns").desired_width(f32::INFINITY),
        );
        let search = search.to_lowercase();
        let matches = |builtin: &Builtin| {
            search
                .split_whitespace()
                .all(|word| builtin.name.contains(word) || builtin.description.contains(word))
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let mut found = entries.iter().filter(|(builtin, _)| matches(builtin)).peekable();
            if found.peek().is_none() {
                ui.weak("No pattern matches");
            }
            for (builtin, cells) in found {
                if row(ui, builtin, cells).clicked() {
                    self.editor.floating = Some(cells.clone());
                }
            }
        });
    }
}

fn row(ui: &mut Ui, builtin: &Builtin, cells: &Cells) -> Response {
    let (area, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, builtin.name));
    let (painter, visuals, palette) =
        (ui.painter(), ui.visuals(), theme::palette(ui.ctx().theme()));
    if response.hovered() {
        painter.rect_filled(area, 4, visuals.widgets.hovered.weak_bg_fill);
    }
    let thumbnail = Rect::from_min_size(area.min + vec2(4.0, 4.0), vec2(THUMBNAIL, THUMBNAIL));
    painter.rect_filled(thumbnail, 3, theme::colour(palette.dead));
    let bounds = cells.bounds().unwrap_or_default();
    let scale = ((THUMBNAIL - 4.0) / bounds.width.max(bounds.height) as f32).min(6.0);
    let scale = if scale >= 1.0 { scale.floor() } else { scale };
    let corner = (thumbnail.center()
        - vec2(bounds.width as f32, bounds.height as f32) * scale / 2.0)
        .round();
    for (x, y) in cells.iter() {
        let cell = Rect::from_min_size(
            corner + vec2(x as f32, y as f32) * scale,
            egui::Vec2::splat(scale.max(1.0)),
        );
        painter.rect_filled(cell, 0, theme::colour(palette.alive));
    }
    let text = thumbnail.right_center() + vec2(8.0, 0.0);
    painter.text(
        text,
        Align2::LEFT_BOTTOM,
        builtin.name,
        FontId::proportional(13.5),
        visuals.text_color(),
    );
    painter.text(
        text + vec2(0.0, 1.0),
        Align2::LEFT_TOP,
        builtin.description,
        FontId::proportional(11.0),
        visuals.weak_text_color(),
    );
    response.on_hover_cursor(egui::CursorIcon::PointingHand)
}
