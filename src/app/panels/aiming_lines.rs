//! Draws the faint lines that show where ships will fly, while cells float.

use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2, emath::Rot2};

use crate::Rect;
use crate::app::aiming::ShipPath;
use crate::app::state::State;
use crate::app::theme;
use crate::app::view::View;

/// These are lengths on the screen, in points.
const DASH_LENGTH: f32 = 5.0;
const ARROWHEAD_LENGTH: f32 = 7.0;
const ARROWHEAD_SPACING: f32 = 110.0;

pub fn show(painter: &Painter, state: &State) {
    let State { aiming, view, .. } = state;
    let (solid, dashed) =
        (theme::SELECTION.gamma_multiply(0.7), theme::FLOATING.gamma_multiply(0.6));
    for ends in aiming.board_paths().iter().filter_map(|path| visible_part(path, view)) {
        painter.line_segment(ends, Stroke::new(1.5, solid));
        draw_arrowheads(painter, ends, solid);
    }
    for ends in aiming.own_paths().filter_map(|path| visible_part(&path, view)) {
        painter.extend(Shape::dashed_line(
            &ends,
            Stroke::new(1.0, dashed),
            DASH_LENGTH,
            DASH_LENGTH,
        ));
        draw_arrowheads(painter, ends, dashed);
    }
    for cell in aiming.input_cells() {
        let corners = view.outline(Rect::of_cell(cell));
        painter.add(Shape::convex_polygon(
            corners,
            theme::FLOATING.gamma_multiply(0.3),
            Stroke::NONE,
        ));
    }
}

fn draw_arrowheads(painter: &Painter, [start, end]: [Pos2; 2], colour: Color32) {
    let (length, forward) = (start.distance(end), (end - start).normalized());
    let count = (length / ARROWHEAD_SPACING).ceil();
    for index in 0..count as u32 {
        let tip = start
            + forward
                * (index as f32 * ARROWHEAD_SPACING + length.min(ARROWHEAD_SPACING) / 2.0)
                    .min(length);
        let barb = |angle| -> Vec2 { Rot2::from_angle(angle) * forward * ARROWHEAD_LENGTH };
        painter.add(Shape::line(
            vec![tip - barb(0.5), tip, tip - barb(-0.5)],
            Stroke::new(1.5, colour),
        ));
    }
}

/// The ends, in the window, of the part of `path` that is in view.
fn visible_part(path: &ShipPath, view: &View) -> Option<[Pos2; 2]> {
    let camera = &view.camera;
    let start = camera.pixel_near(path.cell, path.offset);
    let step = camera.pixels_spanned_by([path.direction.0 as f64, path.direction.1 as f64]);
    let (mut first, mut last) = (0f64, path.length);
    for axis in 0..2 {
        // If the path keeps to one place on this axis, both of these are infinite.
        let [one, other] =
            [0.0, camera.viewport[axis]].map(|edge| (edge - start[axis]) / step[axis]);
        (first, last) = (first.max(one.min(other)), last.min(one.max(other)));
    }
    let point =
        |steps: f64| view.point_of_pixel([0, 1].map(|axis| start[axis] + steps * step[axis]));
    (first < last).then(|| [first, last].map(point))
}
