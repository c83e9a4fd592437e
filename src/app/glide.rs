//! A short animation of the camera to a new area, so that the user can see where that area is.

use crate::Rect;
use crate::render::view::Camera;

const DURATION_SECONDS: f64 = 0.4;

pub struct Glide {
    from: Rect,
    to: Rect,
    /// When the glide began, in seconds on egui's clock.
    start: f64,
}

impl Glide {
    pub fn new(camera: Camera, to: Rect, start: f64) -> Self {
        let [(left, top), (right, bottom)] =
            [[0.0; 2], camera.viewport].map(|pixel| camera.cell_at(pixel));
        Self { from: Rect::from_edges(left, top, right + 1, bottom + 1), to, start }
    }

    /// Puts the camera where it should be at `time`, and returns whether the animation has
    /// finished.
    pub fn move_camera(&self, camera: &mut Camera, time: f64) -> bool {
        let share_left = (1.0 - (time - self.start) / DURATION_SECONDS).max(0.0).powi(4);
        let edge = |of: fn(Rect) -> i64| {
            of(self.to) + ((of(self.from) - of(self.to)) as f64 * share_left) as i64
        };
        let (left, top) = (edge(|it| it.x), edge(|it| it.y));
        camera.fit(Rect::from_edges(left, top, edge(Rect::right), edge(Rect::bottom)));
        share_left == 0.0
    }
}
