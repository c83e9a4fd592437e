//! What is drawn over the cells: a script's labels, the selection, a floating paste and the pointer's cell.

use egui::{Align2, Color32, FontId, Mesh, Painter, Shape, Stroke};

use crate::Rect;
use crate::app::editor::{self, Tool};
use crate::app::paste::Paste;
use crate::app::simulation::landing_places;
use crate::app::state::State;
use crate::app::theme;
use crate::render::view::Pixel;

/// A floating paste with more cells than this is drawn only as an outline.
const MAX_PREVIEW_CELLS: u64 = 50_000;
/// The origin and the cell under the pointer are marked only when cells are at least this large.
const MIN_CELL_PIXELS_FOR_MARKERS: f64 = 4.0;
const ORIGIN_CROSS_RADIUS: f32 = 10.0;

pub fn show(painter: &Painter, state: &State) {
    let State { view, editor, status, .. } = state;
    let outline = |cells, colour| outline(painter, state, cells, colour);
    mark_origin(painter, state);
    show_labels(painter, state);
    super::aiming_lines::show(painter, state);
    if let Some(selection) = editor.selection {
        outline(
            selection,
            if status.is_selection_floating { theme::FLOATING } else { theme::SELECTION },
        );
    }
    editor.destination().into_iter().for_each(|area| outline(area, theme::FLOATING));
    if let Some(paste) = &editor.paste {
        let wrapped =
            landing_places(paste.area(), status.size, status.edge).into_iter().flatten().skip(1);
        wrapped.chain([paste.area()]).for_each(|part| outline(part, theme::FLOATING));
        if paste.cells.population() <= MAX_PREVIEW_CELLS {
            painter.add(preview(paste, state));
        }
    } else if let Some(cell) = state.pointer_cell.map(Rect::of_cell)
        && view.camera.pixels_per_cell() >= MIN_CELL_PIXELS_FOR_MARKERS
        && status.board_rect().contains(cell)
    {
        let line = Stroke::new(1.0, theme::colour(state.palette().border));
        painter.add(Shape::closed_line(view.outline(cell), line));
    }
}

/// Shows what a finger that has moved along `path` will draw or select when it lifts.
pub fn show_finger_path(painter: &Painter, path: &[Pixel], state: &State) {
    let State { view, editor, .. } = state;
    let cells = Vec::from_iter(path.iter().map(|&pixel| view.camera.cell_at(pixel)));
    let (Some(&first), Some(&last), None) = (cells.first(), cells.last(), &editor.paste) else {
        return;
    };
    match (editor.tool, editor.selection) {
        (Tool::Draw, _) if view.camera.shows_single_cells() => {
            let later = cells.windows(2).flat_map(|pair| editor::line(pair[0], pair[1]));
            for cell in later.chain([first]) {
                outline(painter, state, Rect::of_cell(cell), theme::FLOATING);
            }
        }
        (Tool::Select, Some(area)) if editor.would_move(first) => {
            outline(painter, state, area.moved(last.0 - first.0, last.1 - first.1), theme::FLOATING)
        }
        (Tool::Select, _) => outline(
            painter,
            state,
            Rect::of_cell(first).union(Rect::of_cell(last)),
            theme::SELECTION,
        ),
        _ => {}
    }
}

fn outline(painter: &Painter, state: &State, cells: Rect, colour: Color32) {
    let (fill, line) = (colour.gamma_multiply(0.15), Stroke::new(1.5, colour));
    painter.add(Shape::convex_polygon(state.view.outline(cells), fill, line));
}

/// The cells of a floating paste. With two states they are orange, to stand out from the board's
/// cells. With more states, each has the colour of its state.
fn preview(paste: &Paste, state: &State) -> Mesh {
    let (area, mut palette, mut mesh) = (paste.area(), state.palette(), Mesh::default());
    if let Some(own) = paste.rule.filter(|_| paste.cells.highest_state() as usize >= palette.states)
    {
        palette = palette.for_rule(own);
    }
    for (x, y, cell_state) in paste.cells.states() {
        let colour = if palette.states > 2 {
            theme::colour(palette.of_state(cell_state))
        } else {
            theme::FLOATING
        };
        let corners = state.view.outline(Rect::of_cell((area.x + x, area.y + y)));
        if !state.view.camera.shows_single_cells() {
            mesh.add_colored_rect(egui::Rect::from_min_size(corners[0], egui::Vec2::ONE), colour);
            continue;
        }
        let first = mesh.vertices.len() as u32;
        corners.iter().for_each(|&corner| mesh.colored_vertex(corner, colour));
        (2..corners.len() as u32)
            .for_each(|last| mesh.add_triangle(first, first + last - 1, first + last));
    }
    mesh
}

fn show_labels(painter: &Painter, state: &State) {
    let zoom = state.view.camera.pixels_per_cell() / f64::from(painter.pixels_per_point());
    let palette = state.palette();
    for label in &state.status.script.labels {
        let Some(size) = label.visible_height_at(zoom, state.status.generation) else { continue };
        let (font, colour) = (
            FontId::proportional(size.round() as f32),
            theme::colour(label.colour_against(&palette)),
        );
        let text = painter.layout_no_wrap(label.text.clone(), font, colour);
        let area =
            Align2::CENTER_CENTER.anchor_size(state.view.on_screen(label.point), text.size());
        painter.rect_filled(area.expand(3.0), 4, theme::colour(palette.dead).gamma_multiply(0.7));
        painter.galley(area.min, text, colour);
    }
}

/// Draws a small cross at the top-left corner of cell (0, 0), where two bold grid lines meet.
fn mark_origin(painter: &Painter, state: &State) {
    let origin = state.view.on_screen([0.0; 2]) + egui::Vec2::splat(0.5);
    let line = Stroke::new(1.0, theme::colour(state.palette().border));
    if state.view.camera.pixels_per_cell() >= MIN_CELL_PIXELS_FOR_MARKERS
        && state.appearance.has_grid
        && !state.view.camera.is_hexagonal
    {
        for arm in [egui::vec2(ORIGIN_CROSS_RADIUS, 0.0), egui::vec2(0.0, ORIGIN_CROSS_RADIUS)] {
            painter.line_segment([origin - arm, origin + arm], line);
        }
        painter.circle_stroke(origin, ORIGIN_CROSS_RADIUS / 3.0, line);
    }
}
