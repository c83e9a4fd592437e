//! The camera, which maps between the board's cells and the viewport's pixels.
//!
//! An `f64` cannot tell cells apart far out on the unbounded board. So the camera counts from an *anchor*,
//! a cell that it keeps within 2^31 cells of the view's middle. At such distances, an `f64` is exact
//! to a millionth of a cell.

use crate::Rect;
use crate::geometry::{MAX_COORDINATE, Point};
use crate::render::flight::Viewpoint;
use crate::render::hexagons;

const MAX_PIXELS_PER_CELL: f64 = 64.0;
/// Fitting the view to a tiny pattern zooms in no further than this, so that there is room to see
/// the pattern move.
const MAX_FITTED_PIXELS_PER_CELL: f64 = 16.0;

/// The anchor's coordinates are multiples of this, so it is (0, 0) on every board but the unbounded one.
const ANCHOR_SPACING: i64 = 1 << 32;

/// An x and a y, in pixels from the viewport's top-left corner.
pub type Pixel = [f64; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub anchor: Point,
    /// The point that is in the middle of the viewport, in cells from the anchor's top-left corner.
    pub centre: [f64; 2],
    /// Pixels per cell, before rounding. Keeping the fraction lets small turns of the wheel add up.
    zoom: f64,
    /// The width and height of the viewport, in pixels.
    pub viewport: [f64; 2],
    /// Whether the cells are hexagons.
    pub is_hexagonal: bool,
    /// Whether a cell may take a fraction of a pixel, as it must for a flight to be smooth.
    is_smooth: bool,
}

/// The cells that a camera sees, and the detail that it needs: blocks of 2^`level` cells a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VisibleRegion {
    pub area: Rect,
    pub level: u32,
}

impl Camera {
    pub fn new(viewport: [f64; 2]) -> Self {
        Self {
            anchor: (0, 0),
            centre: [0.0; 2],
            zoom: MAX_FITTED_PIXELS_PER_CELL / 2.0,
            viewport,
            is_hexagonal: false,
            is_smooth: false,
        }
    }

    /// The camera for a picture or a film of `size` pixels.
    pub fn for_picture(viewpoint: Viewpoint, size: [u32; 2], is_hexagonal: bool) -> Self {
        let mut camera = Self { is_hexagonal, ..Self::new(size.map(f64::from)) };
        camera.go_to(viewpoint);
        camera
    }

    /// Takes exactly this viewpoint. The zoom is not rounded until the view is next moved in another way.
    pub fn go_to(&mut self, Viewpoint { cell, offset, zoom }: Viewpoint) {
        self.centre_on(cell, offset);
        (self.zoom, self.is_smooth) = (zoom, true);
    }

    /// The width and height of the viewport, in whole pixels.
    pub fn size(&self) -> [u32; 2] {
        self.viewport.map(|pixels| pixels as u32)
    }

    pub fn viewpoint(&self) -> Viewpoint {
        Viewpoint { cell: self.anchor, offset: self.centre, zoom: self.pixels_per_cell() }
    }

    /// When zoomed in this is normally a whole number, so that all cells are the same size and crisp.
    pub fn pixels_per_cell(&self) -> f64 {
        if self.zoom >= 1.0 && !self.is_smooth { self.zoom.round() } else { self.zoom }
    }

    pub fn shows_single_cells(&self) -> bool {
        self.zoom >= 1.0
    }

    /// Where the top-left corner of a cell is.
    pub fn pixel_of(&self, cell: Point) -> Pixel {
        self.pixel_near(cell, [0.0; 2])
    }

    /// Where a point of the board is. The middle of cell (0, 0) is (0.5, 0.5).
    pub fn pixel_of_point(&self, point: [f64; 2]) -> Pixel {
        self.pixel_near((0, 0), point)
    }

    /// Where the point is that lies `offset` cells from the top-left corner of `cell`.
    pub fn pixel_near(&self, cell: Point, offset: [f64; 2]) -> Pixel {
        let [x, y] = self.distance_from_anchor(cell);
        let place = self.screen_position_of([x + offset[0], y + offset[1]]);
        [0, 1].map(|axis| self.origin(axis) + place[axis] * self.pixels_per_cell())
    }

    fn distance_from_anchor(&self, (x, y): Point) -> [f64; 2] {
        [x.saturating_sub(self.anchor.0) as f64, y.saturating_sub(self.anchor.1) as f64]
    }

    /// Converts a distance along the board's axes, in cells, to a distance on the screen.
    #[cfg(feature = "workbench")]
    pub fn pixels_spanned_by(&self, cells: [f64; 2]) -> Pixel {
        self.screen_position_of(cells).map(|length| length * self.pixels_per_cell())
    }

    /// The cell that is drawn at `pixel`. Beyond the unbounded board, it is the nearest cell just outside.
    pub fn cell_at(&self, pixel: Pixel) -> (i64, i64) {
        let place =
            |axis: usize| (pixel[axis].floor() + 0.5 - self.origin(axis)) / self.pixels_per_cell();
        let point @ [x, y] = self.point_at([0, 1].map(place));
        let (x, y) = if self.shows_hexagons() {
            hexagons::cell_at(point).0
        } else {
            (x.floor() as i64, y.floor() as i64)
        };
        let on_axis = |anchor: i64, cells: i64| {
            anchor.saturating_add(cells).clamp(-MAX_COORDINATE - 1, MAX_COORDINATE)
        };
        (on_axis(self.anchor.0, x), on_axis(self.anchor.1, y))
    }

    /// Whether the cells are hexagons, and are large enough to be drawn as hexagons.
    pub fn shows_hexagons(&self) -> bool {
        self.is_hexagonal && self.pixels_per_cell() >= hexagons::MIN_PIXELS_PER_CELL
    }

    /// Converts a distance on the screen to a distance along the board's axes. They differ only for
    /// hexagons, whose columns are slanted.
    pub fn point_at(&self, place: [f64; 2]) -> [f64; 2] {
        if self.is_hexagonal { hexagons::point_at(place) } else { place }
    }

    /// The part of the `board` that is in view, or `None` if no part is.
    pub fn visible_region(&self, board: Rect) -> Option<VisibleRegion> {
        // A hexagon reaches beyond its row and column.
        let margin = 1.0 + f64::from(self.is_hexagonal) * self.pixels_per_cell();
        let (left, top) = self.cell_at([-margin; 2]);
        let (right, bottom) = self.cell_at(self.viewport.map(|length| length + margin - 1.0));
        let area = Rect::from_edges(left.max(board.x), top.max(board.y), right + 1, bottom + 1)
            .intersection(board)?;
        let level = (-self.pixels_per_cell().log2()).ceil().clamp(0.0, 62.0) as u32;
        Some(VisibleRegion { area, level })
    }

    /// Moves the board by `pixels` on the screen, as a drag does. The middle of the view stays on
    /// the board.
    pub fn pan(&mut self, pixels: Pixel, board: Rect) {
        self.is_smooth = false;
        self.move_by(self.point_at(pixels.map(|pixels| -pixels / self.pixels_per_cell())), board);
    }

    /// Moves the view by some cells, but no further than the board's border.
    pub fn move_by(&mut self, cells: [f64; 2], board: Rect) {
        let [first, last] = [(board.x, board.y), (board.right(), board.bottom())]
            .map(|corner| self.distance_from_anchor(corner));
        let along = |axis: usize| (self.centre[axis] + cells[axis]).clamp(first[axis], last[axis]);
        self.centre_on(self.anchor, [0, 1].map(along));
    }

    /// Puts in the middle of the view the point that lies `offset` cells from the top-left corner of
    /// `cell`, and takes the nearest anchor.
    pub fn centre_on(&mut self, cell: Point, offset: [f64; 2]) {
        let along = |cell: i64, offset: f64| {
            let limit = 2 * MAX_COORDINATE;
            let whole = cell.saturating_add(offset as i64).clamp(-limit, limit);
            let anchor = (whole + ANCHOR_SPACING / 2).div_euclid(ANCHOR_SPACING) * ANCHOR_SPACING;
            (anchor, (whole - anchor) as f64 + offset.fract())
        };
        let ((left, x), (top, y)) = (along(cell.0, offset[0]), along(cell.1, offset[1]));
        (self.anchor, self.centre) = ((left, top), [x, y]);
    }

    /// Multiplies the zoom by `factor`, keeping the cell at the pixel `pivot` where it is.
    pub fn zoom_about(&mut self, pivot: Pixel, factor: f64, board: Rect) {
        let before = self.pixels_per_cell();
        self.is_smooth = false;
        self.zoom = (self.zoom * factor)
            .clamp((self.zoom_to_fit(board) / 4.0).min(1.0), MAX_PIXELS_PER_CELL);
        let growth = self.pixels_per_cell() / before;
        let shift = [0, 1].map(|axis| (pivot[axis] - self.viewport[axis] / 2.0) * (1.0 - growth));
        self.pan(shift, board);
    }

    /// Puts the point `centre` of the board in the middle of the view, at `zoom` pixels to a cell.
    pub fn look_at(&mut self, centre: [f64; 2], zoom: f64) {
        self.centre_on((0, 0), centre);
        (self.zoom, self.is_smooth) = (zoom, false);
    }

    /// Like `centre_on`, but for values from a script or a link: the centre is kept on the board, and
    /// the zoom is limited. Without a `zoom`, the present zoom stays.
    pub fn aim(&mut self, cell: Point, offset: [f64; 2], zoom: Option<f64>, board: Rect) {
        self.zoom = zoom.map_or(self.zoom, |zoom| zoom.min(MAX_PIXELS_PER_CELL));
        self.is_smooth = false;
        self.centre_on(cell, offset);
        self.move_by([0.0; 2], board);
    }

    pub fn fit(&mut self, area: Rect) {
        self.centre_on((area.x, area.y), [area.width, area.height].map(|cells| cells as f64 / 2.0));
        let zoom = self.zoom_to_fit(area);
        self.is_smooth = false;
        self.zoom = if zoom >= 1.0 { zoom.floor().min(MAX_FITTED_PIXELS_PER_CELL) } else { zoom };
    }

    fn zoom_to_fit(&self, area: Rect) -> f64 {
        0.96 * self.zoom_to_fill(area)
    }

    /// The zoom at which `area` just fits in the viewport, with no margin.
    pub fn zoom_to_fill(&self, area: Rect) -> f64 {
        let [width, height] = self.viewport.map(|pixels| pixels.max(1.0));
        let [across, up] = self.screen_position_of([area.width as f64, -(area.height as f64)]);
        (width / across).min(height / up.abs())
    }

    /// The inverse of `point_at`.
    pub fn screen_position_of(&self, point: [f64; 2]) -> [f64; 2] {
        if self.is_hexagonal { hexagons::screen_position_of(point) } else { point }
    }

    /// The pixel at which the anchor starts on this axis. It is rounded, so that cells line up with
    /// pixels, unless the zoom is one of a flight's fractions.
    fn origin(&self, axis: usize) -> f64 {
        let origin = self.viewport[axis] / 2.0
            - self.screen_position_of(self.centre)[axis] * self.pixels_per_cell();
        // The small bias makes a half round the same way in every frame, whatever its sign and error.
        if self.is_smooth && self.zoom.fract() != 0.0 { origin } else { (origin + 1e-4).round() }
    }
}
