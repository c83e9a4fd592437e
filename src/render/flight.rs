//! A camera's path through a run, from `--end-view`, the Export dialog or a LifeViewer script.

use itertools::Itertools;

use super::view::Camera;
use crate::{Board, Rect};

/// Where a camera looks, and from how close.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The middle of the view is `offset` cells from this cell's top-left corner. An `f64` alone
    /// could not tell cells apart far out on the unbounded board.
    pub cell: (i64, i64),
    pub offset: [f64; 2],
    /// Pixels along a cell's side.
    pub zoom: f64,
}

impl Viewpoint {
    pub fn on_middle_of(area: Rect, zoom: f64) -> Self {
        let offset = [area.width, area.height].map(|cells| (cells % 2) as f64 / 2.0);
        Self { cell: area.middle(), offset, zoom }
    }

    pub fn moved(self, cells: [f64; 2]) -> Self {
        Self { offset: [0, 1].map(|axis| self.offset[axis] + cells[axis]), ..self }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { zoom: self.zoom * factor, ..self }
    }

    /// The viewpoint that is `share` of the way to `end`. The zoom changes by the same factor in
    /// each equal part of the way. The middle moves in step with the view's width, so that one point
    /// of the board stays still on the screen, and the closer view is never out of sight.
    pub fn towards(self, end: Self, share: f64) -> Self {
        if share >= 1.0 {
            return end;
        } else if share <= 0.0 {
            return self;
        } else if end.zoom > self.zoom {
            // Measure from the closer end, where an error of a cell would show.
            return end.towards(self, 1.0 - share);
        }
        let widening = (self.zoom / end.zoom).ln();
        let moved =
            if widening > 0.0 { (widening * share).exp_m1() / widening.exp_m1() } else { share };
        let cells =
            [end.cell.0.saturating_sub(self.cell.0), end.cell.1.saturating_sub(self.cell.1)];
        let distance = |axis: usize| cells[axis] as f64 + end.offset[axis] - self.offset[axis];
        self.moved([0, 1].map(|axis| distance(axis) * moved)).scaled((-widening * share).exp())
    }
}

/// A viewpoint, and how the camera gets there from the waypoint before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    pub viewpoint: Viewpoint,
    /// The generation at which the camera arrives.
    pub generation: u64,
    /// If the waypoint before has the same generation, how long the board waits while the camera
    /// moves.
    pub pause_seconds: f64,
    /// The generations in each step or frame on the way, if a script sets them.
    pub generations_per_step: Option<u64>,
    /// Whether the camera starts and stops gently.
    pub is_eased: bool,
}

impl Waypoint {
    pub fn at(viewpoint: Viewpoint, generation: u64) -> Self {
        Self {
            viewpoint,
            generation,
            pause_seconds: 0.0,
            generations_per_step: None,
            is_eased: false,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flight {
    /// In order of generation. The first is where the camera starts.
    pub waypoints: Vec<Waypoint>,
    /// The width and height, in pixels, of the picture that the zooms were chosen for.
    pub viewer_size: [f64; 2],
}

impl Flight {
    pub fn moves_camera(&self) -> bool {
        !self.waypoints.iter().map(|waypoint| waypoint.viewpoint).all_equal()
    }

    /// The factor for the zooms that makes a picture of `size` show all that the viewer does.
    pub fn scale_for(&self, [width, height]: [u32; 2]) -> f64 {
        (f64::from(width) / self.viewer_size[0]).min(f64::from(height) / self.viewer_size[1])
    }

    /// The camera for a picture of `size`, once `board` has waited at its generation for `seconds`.
    pub fn camera_at(&self, board: &Board, seconds: f64, size: [u32; 2]) -> Camera {
        let viewpoint = self.viewpoint_at(board.generation(), seconds, 0.0);
        let viewpoint =
            viewpoint.expect("a picture's flight has a waypoint").scaled(self.scale_for(size));
        Camera::for_picture(viewpoint, size, board.rule().is_hexagonal())
    }

    /// How long the board waits at `generation`, in seconds.
    pub fn pause_at(&self, generation: u64) -> f64 {
        let waypoints = self.waypoints.iter().filter(|it| it.generation == generation);
        waypoints.map(|waypoint| waypoint.pause_seconds).sum()
    }

    /// The waypoint that a board at `generation` runs to next.
    pub fn next_after(&self, generation: u64) -> Option<&Waypoint> {
        self.waypoints.iter().find(|waypoint| waypoint.generation > generation)
    }

    /// The generations in the step from `generation`, if a script sets them.
    pub fn step_from(&self, generation: u64) -> Option<u64> {
        self.next_after(generation).or(self.waypoints.last())?.generations_per_step
    }

    /// Where the camera is when the board has waited at `generation` for `seconds`, or `None` if
    /// there are no waypoints. After any pause, the camera goes `generations_ahead` further, which
    /// lets it glide between the steps of a slow run.
    pub fn viewpoint_at(
        &self,
        generation: u64,
        mut seconds: f64,
        generations_ahead: f64,
    ) -> Option<Viewpoint> {
        for (from, to) in self.waypoints.iter().tuple_windows() {
            let share = if to.generation > generation {
                let done = generation.saturating_sub(from.generation) as f64 + generations_ahead;
                (done / (to.generation - from.generation).max(1) as f64).min(1.0)
            } else if to.generation < generation {
                continue;
            } else if seconds < to.pause_seconds {
                seconds / to.pause_seconds
            } else {
                seconds -= to.pause_seconds;
                continue;
            };
            let share = if to.is_eased { share * share * (3.0 - 2.0 * share) } else { share };
            return Some(from.viewpoint.towards(to.viewpoint, share));
        }
        self.waypoints.last().map(|waypoint| waypoint.viewpoint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zoom_is_even_and_keeps_its_target_in_view_however_far_it_goes() {
        let (side, target) = (1u64 << 60, Rect::new(1 << 58, -(1 << 57), 64, 64));
        let ends = [Rect::new(-(1 << 59), -(1 << 59), side, side), target]
            .map(|area| Viewpoint::on_middle_of(area, 512.0 / area.width as f64));
        let waypoints = vec![Waypoint::at(ends[0], 10), Waypoint::at(ends[1], 64)];
        let flight = Flight { waypoints, viewer_size: [512.0; 2] };
        let at = |generation| flight.viewpoint_at(generation, 0.0, 0.0).unwrap();
        assert_eq!([at(0), at(10), at(64), at(99)], [ends[0], ends[0], ends[1], ends[1]]);
        for generation in 11..64 {
            let Viewpoint { cell, offset, zoom } = at(generation);
            assert!((zoom / at(generation - 1).zoom - 2.0).abs() < 1e-9);
            assert!(
                cell == target.middle() && offset.iter().all(|cells| cells.abs() * zoom < 256.0)
            );
        }
    }
}
