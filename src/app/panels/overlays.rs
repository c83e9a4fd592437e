//! What is drawn over the cells: the selection, a floating paste and the pointer's cell.

use egui::{Color32, Painter, Stroke, StrokeKind};

use crate::Rect;
use crate::app::simulation::landing_places;
use crate::app::state::State;
use crate::app::theme;

/// A paste with more runs than this floats as an outline.
const MOST_PREVIEW_RUNS: usize = 30_000;
const SMALLEST_CELL_WITH_MARKS: f64 = 4.0;
const ORIGIN_ARM: f32 = 10.0;

pub fn show(painter: &Painter, state: &State) {
    let State { view, editor, .. } = state;
    let outline = |cells: Rect, colour: Color32| {
        let (fill, line) = (colour.gamma_multiply(0.15), Stroke::new(1.5, colour));
        painter.rect(view.on_screen(cells), 0, fill, line, StrokeKind::Outside);
    };
    mark_origin(painter, state);
    if let Some(selection) = editor.selection {
        let is_floating = state.status.is_selection_floating;
        outline(selection, if is_floating { theme::FLOATING } else { theme::SELECTION });
    }
    editor.destination().into_iter().for_each(|area| outline(area, theme::FLOATING));
    if let Some((cells, area)) = editor.paste.as_ref().map(|it| (&it.cells, it.area())) {
        let places = landing_places(area, state.status.size, state.status.edge);
        let wrapped = places.into_iter().flatten().skip(1);
        wrapped.chain([area]).for_each(|part| outline(part, theme::FLOATING));
        if cells.runs().nth(MOST_PREVIEW_RUNS).is_none() {
            for (x, y, length) in cells.runs() {
                let run =
                    view.on_screen(Rect::from_edges(x, y, x + length, y + 1).moved(area.x, area.y));
                let visible = egui::Rect::from_min_size(run.min, run.size().max([1.0; 2].into()));
                painter.rect_filled(visible, 0, theme::FLOATING);
            }
        }
    } else if let Some(cell) = state.pointer_cell
        && view.camera.pixels_per_cell() >= SMALLEST_CELL_WITH_MARKS
        && state.status.size.rect().contains(Rect::of_cell(cell))
    {
        let line = Stroke::new(1.0, theme::colour(state.palette().border));
        painter.rect_stroke(view.on_screen(Rect::of_cell(cell)), 0, line, StrokeKind::Outside);
    }
}

/// A small cross at the top-left corner of cell (0, 0), where two bold lines meet.
fn mark_origin(painter: &Painter, state: &State) {
    let origin = state.view.on_screen(Rect::of_cell((0, 0))).min + egui::Vec2::splat(0.5);
    let line = Stroke::new(1.0, theme::colour(state.palette().border));
    if state.view.camera.pixels_per_cell() >= SMALLEST_CELL_WITH_MARKS {
        for arm in [egui::vec2(ORIGIN_ARM, 0.0), egui::vec2(0.0, ORIGIN_ARM)] {
            painter.line_segment([origin - arm, origin + arm], line);
        }
        painter.circle_stroke(origin, ORIGIN_ARM / 3.0, line);
    }
}
