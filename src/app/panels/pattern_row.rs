//! A row of a list of patterns: a thumbnail and two lines of text.

use egui::{Align2, FontId, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};

use crate::Cells;
use crate::app::theme;
use crate::render::palette::Palette;

pub const HEIGHT: f32 = 44.0;
const THUMBNAIL: f32 = 36.0;

/// The top-left of the bounds of `cells` must be the origin.
pub fn show(ui: &mut Ui, cells: &Cells, palette: Palette, title: &str, detail: &str) -> Response {
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, title));
    let (painter, visuals) = (ui.painter(), ui.visuals());
    let colours =
        palette.states_of.map_or(vec![palette.dead, palette.alive], |rule| rule.colours());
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
    for (x, y, state) in cells.states() {
        let cell = Rect::from_min_size(
            corner + vec2(x as f32, y as f32) * scale,
            egui::Vec2::splat(scale.max(1.0)),
        );
        painter.rect_filled(cell, 0, theme::colour(colours[usize::from(state)]));
    }
    let text = thumbnail.right_center() + vec2(8.0, 0.0);
    painter.text(
        text,
        Align2::LEFT_BOTTOM,
        title,
        FontId::proportional(13.5),
        visuals.text_color(),
    );
    painter.text(
        text + vec2(0.0, 1.0),
        Align2::LEFT_TOP,
        detail,
        FontId::proportional(11.0),
        visuals.weak_text_color(),
    );
    response.on_hover_cursor(egui::CursorIcon::PointingHand)
}
