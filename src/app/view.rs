//! The part of the window that shows the board: where it is, and how its camera moves when it fits
//! or follows the pattern.

use egui::Pos2;
use serde::{Deserialize, Serialize};

use super::glide::Glide;
use crate::Rect;
use crate::render::flight::Viewpoint;
use crate::render::view::{Camera, Pixel};

/// A followed pattern strays from the middle of the view by at most this fraction of the view's
/// size.
const MAX_FOLLOW_LAG: f64 = 0.05;
/// In each frame, the view moves this fraction of the way to a followed pattern. That smooths out
/// the wobble of a spaceship's bounding box.
const EASING: f64 = 0.1;

/// The x and y of a cell of the board.
pub type Cell = (i64, i64);

/// How the view keeps up with the pattern.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tracking {
    /// Zoom and pan to keep all the live cells in view.
    AutoFit,
    /// Pan to keep the live cells in the middle, without zooming.
    Follow,
    /// Move by `velocity` cells in each generation, as a script's `TRACK` command asks.
    /// `generation` is the generation that the camera was last moved for.
    Steady { velocity: [f64; 2], generation: u64 },
    /// Fly along the waypoints of the pattern's script.
    Waypoints,
}

/// How far the window has got in playing a script's waypoints.
#[derive(Default)]
pub struct WaypointProgress {
    /// The generation on the screen, and the time on egui's clock since which it has been running there.
    pub running_since: Option<(u64, f64)>,
    /// The step size that the waypoints last set.
    pub generations_per_step: Option<u64>,
}

/// Where the camera is to look.
#[derive(Clone, Copy)]
pub struct Position {
    /// The middle of the view is `offset` cells from this cell's top-left corner.
    pub cell: Cell,
    pub offset: [f64; 2],
    /// A cell's side in egui's points, or `None` to keep the present zoom.
    pub zoom: Option<f64>,
}

pub struct View {
    pub camera: Camera,
    /// The viewport's top-left, in whole pixels of the window.
    pub corner: Pixel,
    pixels_per_point: f64,
    /// An area to fit into the view. It stays fitted as the window and its panels find their sizes, until
    /// the user moves the view or clicks.
    pub fitted: Option<Rect>,
    /// Where to put the camera in the next frame, for a script or a link. It overrides `fitted`.
    pub pending_position: Option<Position>,
    pub glide: Option<Glide>,
    pub tracking: Option<Tracking>,
    pub waypoint_progress: WaypointProgress,
}

impl View {
    pub fn of(area: Rect) -> Self {
        let camera = Camera::new([1.0; 2]);
        Self {
            camera,
            corner: [0.0; 2],
            pixels_per_point: 1.0,
            fitted: Some(area),
            pending_position: None,
            glide: None,
            tracking: None,
            waypoint_progress: WaypointProgress::default(),
        }
    }

    /// Where the camera is. The zoom is in points, so that it does not depend on the display.
    pub fn viewpoint(&self) -> Viewpoint {
        self.camera.viewpoint().scaled(self.pixels_per_point.recip())
    }

    /// The inverse of `viewpoint`.
    pub fn show(&mut self, viewpoint: Viewpoint) {
        (self.fitted, self.pending_position, self.glide) = (None, None, None);
        self.camera.go_to(viewpoint.scaled(self.pixels_per_point));
    }

    pub fn size_in_points(&self) -> [f64; 2] {
        self.camera.viewport.map(|pixels| pixels.max(1.0) / self.pixels_per_point)
    }

    /// Puts the viewport in `area` of the window, and carries out any fit or glide.
    pub fn place(&mut self, area: egui::Rect, board: Rect, context: &egui::Context) {
        self.pixels_per_point = context.pixels_per_point().into();
        self.corner = self.pixels(area.min.to_vec2()).map(f64::round);
        self.camera.viewport = self.pixels(area.size()).map(f64::round);
        if let Some(wanted) = self.fitted {
            self.camera.fit(wanted);
            self.glide = None;
        }
        if let Some(Position { cell, offset, zoom }) = self.pending_position.take() {
            self.camera.aim(cell, offset, zoom.map(|zoom| zoom * self.pixels_per_point), board);
            self.fitted = None;
        }
        if let Some(glide) = &self.glide {
            let has_landed = glide.move_camera(&mut self.camera, context.input(|input| input.time));
            self.glide.take_if(|_| has_landed);
            context.request_repaint();
        }
    }

    /// Under `Tracking::Steady`, moves the camera to where it belongs at the generation that is
    /// `shown`.
    pub fn advance_tracking(&mut self, shown: u64, board: Rect) {
        if let Some(Tracking::Steady { velocity, generation }) = &mut self.tracking {
            let time = shown as f64 - std::mem::replace(generation, shown) as f64;
            self.camera.move_by(velocity.map(|speed| speed * time), board);
        }
    }

    /// Under `AutoFit` or `Follow`, moves the camera towards the `live` cells. Returns whether the
    /// camera has further to go, and so needs another frame.
    pub fn track(&mut self, live: Rect, board: Rect) -> bool {
        let Camera { viewport, .. } = self.camera;
        let [start, end] =
            [(live.x, live.y), (live.right(), live.bottom())].map(|it| self.camera.pixel_of(it));
        match self.tracking {
            Some(Tracking::AutoFit) => {
                let is_in_view =
                    (0..2).all(|axis| start[axis] >= 0.0 && end[axis] <= viewport[axis]);
                let with_margin = live.grown((live.width.max(live.height) / 8 + 2) as i64);
                let mut fitted = self.camera;
                fitted.fit(with_margin.intersection(board).unwrap_or(board));
                if !is_in_view || fitted.pixels_per_cell() >= 2.0 * self.camera.pixels_per_cell() {
                    self.camera = fitted;
                }
                false
            }
            Some(Tracking::Follow) => {
                // A ship that wraps round an edge spans the whole board, so it has no middle.
                let spans_board = [live.width == board.width, live.height == board.height];
                let off_centre = |axis: usize| {
                    let distance = (viewport[axis] - start[axis] - end[axis]) / 2.0;
                    if spans_board[axis] { 0.0 } else { distance }
                };
                let step = |axis: usize| {
                    let (distance, max_lag) = (off_centre(axis), MAX_FOLLOW_LAG * viewport[axis]);
                    distance - (distance * (1.0 - EASING)).clamp(-max_lag, max_lag)
                };
                let is_on_its_way = (0..2).any(|axis| off_centre(axis).abs() > 1.0);
                if is_on_its_way {
                    self.camera.pan([0, 1].map(step), board);
                }
                is_on_its_way
            }
            Some(Tracking::Steady { .. } | Tracking::Waypoints) | None => false,
        }
    }

    /// Converts a distance in egui's points to pixels.
    pub fn pixels(&self, points: egui::Vec2) -> Pixel {
        [points.x, points.y].map(|length| f64::from(length) * self.pixels_per_point)
    }

    /// Converts a position in the window to a pixel of the viewport.
    pub fn pixel_at(&self, point: Pos2) -> Pixel {
        // The 0.01 stops `f32` rounding from putting a point on a pixel's edge in the pixel before.
        [0, 1].map(|axis| self.pixels(point.to_vec2())[axis] - self.corner[axis] + 0.01)
    }

    /// Where a point of the board is in the window. The middle of cell (0, 0) is (0.5, 0.5).
    pub fn on_screen(&self, point: [f64; 2]) -> Pos2 {
        self.point_of_pixel(self.camera.pixel_of_point(point))
    }

    /// Converts a pixel of the viewport to a position in the window.
    pub fn point_of_pixel(&self, pixel: Pixel) -> Pos2 {
        let along = |axis: usize| {
            (pixel[axis].clamp(-1e6, 1e6) + self.corner[axis]) / self.pixels_per_point
        };
        Pos2::new(along(0) as f32, along(1) as f32)
    }

    /// The corners of a rectangle of cells in the window, clockwise. A single hexagonal cell has
    /// six.
    pub fn outline(&self, cells: Rect) -> Vec<Pos2> {
        let (left, top, right, bottom) = (cells.x, cells.y, cells.right(), cells.bottom());
        let near = |cell, offset| self.point_of_pixel(self.camera.pixel_near(cell, offset));
        if self.camera.shows_hexagons() && cells.area() == 1 {
            let thirds =
                [(2.0, 1.0), (1.0, 2.0), (-1.0, 1.0), (-2.0, -1.0), (-1.0, -2.0), (1.0, -1.0)];
            return thirds.map(|(x, y)| near((left, top), [0.5 + x / 3.0, 0.5 + y / 3.0])).to_vec();
        }
        let corners = [(left, top), (right, top), (right, bottom), (left, bottom)];
        corners.map(|corner| near(corner, [0.0; 2])).to_vec()
    }
}
