//! The built-in patterns, to search and stamp.

use egui::{
    Align2, FontId, Rect, Response, Role, ScrollArea, Sense, TextEdit, Ui, WidgetInfo, vec2,
};

use crate::app::action::Action;
use crate::app::theme;
use crate::app::workbench::Workbench;
use crate::pattern::builtin::{self, Builtin};
use crate::setup::Setup;
use crate::{Cells, Edge, Pattern, Rule};

const ROW_HEIGHT: f32 = 44.0;
const THUMBNAIL: f32 = 36.0;

pub struct Library {
    search: String,
    entries: Vec<Entry>,
}

struct Entry {
    builtin: &'static Builtin,
    /// With the top-left of their bounds at the origin.
    cells: Cells,
    rule: Rule,
    edge: Option<Edge>,
}

impl Default for Library {
    fn default() -> Self {
        let entry = |builtin: &'static Builtin| {
            let Pattern { header, cells, .. } = builtin.pattern();
            Some(Entry {
                builtin,
                cells: cells.at_origin().ok()?,
                rule: header.rule.unwrap_or_default(),
                edge: header.edge,
            })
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
            search.split_whitespace().all(|word| {
                builtin.name.contains(word) || builtin.description.to_lowercase().contains(word)
            })
        };
        let mut chosen = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let mut found = entries.iter().filter(|entry| matches(entry.builtin)).peekable();
            if found.peek().is_none() {
                ui.weak("No pattern matches");
            }
            chosen = found.filter(|entry| row(ui, entry).clicked()).last();
        });
        let Some(Entry { builtin, cells, rule, edge }) = chosen else { return };
        // Life's patterns are stamped on any board. The others mean nothing without their own.
        let is_at_home = *rule == self.status.rule || *rule == Rule::default();
        if is_at_home && edge.is_none_or(|edge| edge == self.status.edge) {
            self.editor.floating = Some(cells.clone());
        } else {
            let setup = Setup { pattern: Some(builtin.name.into()), ..Setup::default() };
            self.act(Action::Replace(setup));
        }
    }
}

fn row(ui: &mut Ui, Entry { builtin, cells, rule, .. }: &Entry) -> Response {
    let (area, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, builtin.name));
    let (painter, visuals, palette) =
        (ui.painter(), ui.visuals(), theme::palette(ui.ctx().theme()).under(*rule));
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
