//! Where the board is in the window, and where the view is going.

use egui::Pos2;

use super::flight::Flight;
use crate::Rect;
use crate::render::view::{Camera, Pixel};

pub struct View {
    pub camera: Camera,
    /// The viewport's top-left, in whole pixels of the window.
    pub corner: Pixel,
    pixels_per_point: f64,
    /// Fitting waits until the frame's layout has said how large the viewport is.
    pub pending_fit: Option<Rect>,
    pub flight: Option<Flight>,
}

impl View {
    pub fn of(area: Rect) -> Self {
        let camera = Camera::new([1.0; 2]);
        Self {
            camera,
            corner: [0.0; 2],
            pixels_per_point: 1.0,
            pending_fit: Some(area),
            flight: None,
        }
    }

    /// Takes the place that this frame's layout has left for it.
    pub fn place(&mut self, area: egui::Rect, context: &egui::Context) {
        self.pixels_per_point = context.pixels_per_point().into();
        self.corner = self.pixels(area.min.to_vec2()).map(f64::round);
        self.camera.viewport = self.pixels(area.size()).map(f64::round);
        if let Some(wanted) = self.pending_fit.take() {
            self.camera.fit(wanted);
            self.flight = None;
        }
        if let Some(flight) = &self.flight {
            let has_landed = flight.steer(&mut self.camera, context.input(|input| input.time));
            self.flight.take_if(|_| has_landed);
            context.request_repaint();
        }
    }

    pub fn pixels(&self, points: egui::Vec2) -> Pixel {
        [points.x, points.y].map(|length| f64::from(length) * self.pixels_per_point)
    }

    pub fn pixel_at(&self, point: Pos2) -> Pixel {
        // A pointer exactly on a pixel's edge must not fall short of it by way of `f32` points.
        [0, 1].map(|axis| self.pixels(point.to_vec2())[axis] - self.corner[axis] + 0.01)
    }

    pub fn on_screen(&self, cells: Rect) -> egui::Rect {
        let point = |cell| {
            let pixel = self.camera.pixel_of(cell);
            let along = |axis: usize| {
                (pixel[axis].clamp(-1e5, 1e5) + self.corner[axis]) / self.pixels_per_point
            };
            Pos2::new(along(0) as f32, along(1) as f32)
        };
        egui::Rect::from_two_pos(point((cells.x, cells.y)), point((cells.right(), cells.bottom())))
    }
}
