//! One row of a list of patterns, with a thumbnail and two lines of text, and the search that
//! orders such rows.

use std::sync::OnceLock;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, FontId, Layout, Rect, Response, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2,
};
use itertools::Itertools;

use crate::app::folder::Preview;
use crate::app::state::State;
use crate::app::theme;
use crate::render;
use crate::render::Theme;
use crate::{Cells, Rule};

const HEIGHT: f32 = 44.0;
const THUMBNAIL_SIDE: f32 = 36.0;
const MAX_THUMBNAIL_CELL_SIDE: f32 = 6.0;

/// Shows a row. Its thumbnail has the cells of a `pattern` in its rule, or for `None` a folder icon.
pub fn show(
    ui: &mut Ui,
    pattern: Option<(&Cells, Rule)>,
    title: &str,
    detail: &str,
    state: &State,
) -> Response {
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, title));
    let (painter, visuals) = (ui.painter(), ui.visuals());
    if response.hovered() {
        painter.rect_filled(area, 4, visuals.widgets.hovered.weak_bg_fill);
    }
    let thumbnail =
        Rect::from_min_size(area.min + vec2(4.0, 4.0), vec2(THUMBNAIL_SIDE, THUMBNAIL_SIDE));
    match pattern {
        _ if !ui.is_rect_visible(thumbnail) => {}
        Some((cells, rule)) => {
            paint_thumbnail(painter, thumbnail, cells, rule, state.appearance.theme)
        }
        None => paint_folder(painter, thumbnail),
    }
    let text = thumbnail.right_center() + vec2(8.0, 0.0);
    let mut is_cut = false;
    for (line, size, colour, align) in [
        (title, 13.5, visuals.text_color(), Align2::LEFT_BOTTOM),
        (detail, 11.0, visuals.weak_text_color(), Align2::LEFT_TOP),
    ] {
        let mut job =
            LayoutJob::simple_singleline(line.to_owned(), FontId::proportional(size), colour);
        job.wrap = TextWrapping::truncate_at_width(area.right() - text.x);
        let galley = painter.layout_job(job);
        is_cut |= galley.elided;
        painter.galley(align.anchor_size(text, galley.size()).min, galley, colour);
    }
    let response =
        if is_cut { response.on_hover_text(format!("{title}\n{detail}")) } else { response };
    response.on_hover_cursor(egui::CursorIcon::PointingHand)
}

/// Shows the row of a file that is in `subfolder`, with a small button at its right. Returns the
/// responses of the row and of the button.
pub fn show_file(
    ui: &mut Ui,
    title: &str,
    subfolder: &str,
    preview: &OnceLock<Preview>,
    button: &str,
    state: &State,
) -> [Response; 2] {
    let blank = Preview::default();
    let Preview { cells, rule, detail } = preview.get().unwrap_or(&blank);
    let detail = if subfolder.is_empty() { detail } else { &format!("{subfolder}: {detail}") };
    let size = vec2(ui.available_width(), HEIGHT);
    let contents = |ui: &mut Ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 4.0);
        // The scroll bar lies over this space.
        ui.add_space(ui.spacing().scroll.bar_width);
        let button = ui.small_button(button);
        [show(ui, Some((cells, *rule)), title, detail, state), button]
    };
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), contents).inner
}

/// Shows a list of `length` rows that scrolls. It calls `show_row` with the index of each row in sight.
pub fn show_list(ui: &mut Ui, length: usize, show_row: &mut dyn FnMut(&mut Ui, usize)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let list = ScrollArea::vertical().auto_shrink(false);
    list.show_rows(ui, HEIGHT, length, |ui, visible| visible.for_each(|index| show_row(ui, index)));
}

/// Draws a folder icon, because the fonts have no such symbol.
fn paint_folder(painter: &egui::Painter, thumbnail: Rect) {
    let body = Rect::from_center_size(thumbnail.center() + vec2(0.0, 2.0), vec2(24.0, 16.0));
    let tab = Rect::from_min_size(body.min - vec2(0.0, 3.0), vec2(10.0, 6.0));
    for part in [body, tab] {
        painter.rect_filled(part, 2, egui::Color32::GRAY);
    }
}

fn paint_thumbnail(
    painter: &egui::Painter,
    thumbnail: Rect,
    cells: &Cells,
    rule: Rule,
    theme: Theme,
) {
    let (background, scale) = (theme.palette().for_rule(rule).dead, painter.pixels_per_point());
    painter.rect_filled(thumbnail, 3, theme::colour(background));
    let [side, cell_side] = [THUMBNAIL_SIDE - 4.0, MAX_THUMBNAIL_CELL_SIDE]
        .map(|points| (points * scale).max(1.0) as u32);
    let Ok(image) = render::thumbnail::draw(cells, rule, theme, side, cell_side) else { return };
    let corner =
        (thumbnail.center() * scale - vec2(image.width as f32, image.height as f32) / 2.0).round();
    // A mesh of pixels needs no texture to be kept from frame to frame.
    let mut mesh = egui::Mesh::default();
    for (index, &colour) in (0..).zip(&image.pixels).filter(|(_, colour)| **colour != background) {
        let pixel = corner + vec2((index % image.width) as f32, (index / image.width) as f32);
        mesh.add_colored_rect(
            Rect::from_min_size(pixel, egui::Vec2::ONE) / scale,
            theme::colour(colour),
        );
    }
    painter.add(mesh);
}

/// Returns the items that match `search`, best first. `words` gives an item's name and description.
pub fn search_results<T>(
    all: impl Iterator<Item = T>,
    search: &str,
    words: impl Fn(&T) -> (String, &'static str),
) -> Vec<T> {
    let ranked = |item| {
        let (name, description) = words(&item);
        Some((rank(search, &name, description)?, item))
    };
    all.filter_map(ranked).sorted_by_key(|&(rank, _)| rank).map(|(_, item)| item).collect()
}

/// How well a pattern matches the search, where 0 is best. `None` if some word of the search is in
/// neither the name nor the description.
pub fn rank(search: &str, name: &str, description: &str) -> Option<usize> {
    let (search, name, description) =
        (search.to_lowercase(), name.to_lowercase(), description.to_lowercase());
    let words = Vec::from_iter(search.split([' ', '-']).filter(|word| !word.is_empty()));
    let whole = words.join("-");
    let from_best_to_worst = [
        name == whole || words.is_empty(),
        name.starts_with(&whole),
        words.iter().all(|word| name.contains(word)),
        words.iter().all(|word| name.contains(word) || description.contains(word)),
    ];
    from_best_to_worst.iter().position(|&is_met| is_met)
}
