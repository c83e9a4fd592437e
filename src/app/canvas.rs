//! The part of the window that shows the board: the pointer's input, and what is drawn over the cells.

use egui::{Color32, CursorIcon, Event, PointerButton, Pos2, Sense, Stroke, StrokeKind, Ui};

use super::editor::TooFarOut;
use super::theme;
use super::workbench::Workbench;
use crate::Rect;

/// Scrolling this many points doubles the zoom.
const SCROLL_PER_DOUBLING: f64 = 100.0;
/// A paste with more runs than this floats as an outline.
const MOST_PREVIEW_RUNS: usize = 30_000;

/// Converts between egui's points and the camera's pixels.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    /// The viewport's top-left, in whole pixels of the window.
    pub corner: [f64; 2],
    pixels_per_point: f64,
}

impl Placement {
    fn pixel(self, point: Pos2) -> [f64; 2] {
        // A pointer exactly on a pixel's edge must not fall short of it by way of `f32` points.
        [0, 1].map(|axis| f64::from(point[axis]) * self.pixels_per_point - self.corner[axis] + 0.01)
    }

    fn point(self, pixel: [f64; 2]) -> Pos2 {
        [0, 1]
            .map(|axis| {
                ((pixel[axis].clamp(-1e5, 1e5) + self.corner[axis]) / self.pixels_per_point) as f32
            })
            .into()
    }
}

impl Workbench {
    pub(super) fn show_canvas(&mut self, ui: &mut Ui) {
        let (area, response) = ui.allocate_exact_size(
            ui.available_size().max(egui::Vec2::ZERO),
            Sense::CLICK | Sense::DRAG,
        );
        let pixels_per_point = f64::from(ui.pixels_per_point());
        let to_pixels =
            |points: [f32; 2]| points.map(|length| (f64::from(length) * pixels_per_point).round());
        self.placement = Placement { corner: to_pixels(area.min.into()), pixels_per_point };
        self.camera.viewport = to_pixels(area.size().into());
        if let Some(wanted) = self.pending_fit.take() {
            self.camera.fit(wanted);
            self.flight = None;
        }
        if let Some(flight) = &self.flight {
            let has_landed = flight.steer(&mut self.camera, ui.input(|input| input.time));
            self.flight.take_if(|_| has_landed);
            ui.ctx().request_repaint();
        }

        self.use_left_button(ui, area);
        let board = self.status.size.rect();
        if response.dragged_by(PointerButton::Secondary)
            || response.dragged_by(PointerButton::Middle)
        {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            self.camera.pan(
                <[f32; 2]>::from(response.drag_delta())
                    .map(|points| f64::from(points) * pixels_per_point),
                board,
            );
        }
        let pointer = response.hover_pos().map(|point| self.placement.pixel(point));
        if let Some(pointer) = pointer.filter(|_| !self.editor.is_drawing()) {
            let (scroll, pinch) =
                ui.input(|input| (input.smooth_scroll_delta().y, input.zoom_delta()));
            let factor = (f64::from(scroll) / SCROLL_PER_DOUBLING).exp2() * f64::from(pinch);
            if factor != 1.0 {
                self.camera.zoom_about(pointer, factor, board);
            }
        }
        let pointer_cell = pointer.map(|pixel| self.camera.cell_at(pixel));
        if std::mem::replace(&mut self.pointer_cell, pointer_cell) != pointer_cell {
            // The status bar was laid out before this was known.
            ui.ctx().request_repaint();
        }
        self.draw_overlays(&ui.painter_at(area));
    }

    /// Takes the events one by one, so that quick clicks and strokes within one frame all count.
    fn use_left_button(&mut self, ui: &Ui, area: egui::Rect) {
        let board = self.status.size.rect();
        let is_on_board = |point| {
            area.contains(point)
                && ui.ctx().layer_id_at(point).is_none_or(|layer| layer == ui.layer_id())
        };
        for event in ui.input(|input| input.events.clone()) {
            let cell_at = |point| self.camera.cell_at(self.placement.pixel(area.clamp(point)));
            let command = match event {
                Event::PointerButton {
                    pos,
                    button: PointerButton::Primary,
                    pressed: true,
                    modifiers,
                    ..
                } if is_on_board(pos) && self.board_has_input => self
                    .editor
                    .press(cell_at(pos), modifiers.shift, &self.camera, board)
                    .unwrap_or_else(|TooFarOut| {
                        self.inform(
                            "Zoom in to edit: from here the change would be too small to see",
                        );
                        None
                    }),
                Event::PointerMoved(point) => self.editor.drag_to(cell_at(point), board),
                Event::PointerButton { button: PointerButton::Primary, pressed: false, .. }
                | Event::WindowFocused(false) => self.editor.release(),
                _ => None,
            };
            command.into_iter().for_each(|command| self.send(command));
        }
    }

    fn draw_overlays(&self, painter: &egui::Painter) {
        let on_screen = |cells: Rect| {
            let corners = [(cells.x, cells.y), (cells.right(), cells.bottom())];
            egui::Rect::from_points(
                &corners.map(|cell| self.placement.point(self.camera.pixel_of(cell))),
            )
        };
        let outline = |cells: Rect, colour: Color32| {
            painter.rect(
                on_screen(cells),
                0,
                colour.gamma_multiply(0.15),
                Stroke::new(1.5, colour),
                StrokeKind::Outside,
            );
        };
        if let Some(selection) = self.editor.selection {
            outline(selection, theme::SELECTION);
        }
        let Some(cell) = self.pointer_cell else { return };
        if let Some((cells, area)) =
            self.editor.floating.as_ref().zip(self.editor.floating_area(cell))
        {
            outline(area, theme::FLOATING);
            if cells.runs().nth(MOST_PREVIEW_RUNS).is_none() {
                for (x, y, length) in cells.runs() {
                    let run =
                        on_screen(Rect::from_edges(x, y, x + length, y + 1).moved(area.x, area.y));
                    painter.rect_filled(
                        egui::Rect::from_min_size(run.min, run.size().max([1.0; 2].into())),
                        0,
                        theme::FLOATING,
                    );
                }
            }
        } else if self.camera.pixels_per_cell() >= 4.0
            && self.status.size.rect().contains(Rect::of_cell(cell))
        {
            let colour = theme::colour(self.palette.border);
            painter.rect_stroke(
                on_screen(Rect::of_cell(cell)),
                0,
                Stroke::new(1.0, colour),
                StrokeKind::Outside,
            );
        }
    }
}
