//! The options for a picture or a film, and the camera that they ask for.

use std::fmt;
use std::sync::Arc;

use super::Theme;
use super::flight::{Flight, Viewpoint};
use super::frame::{Frame, MAX_SIDE_PIXELS};
use super::palette::Palette;
use super::script::Script;
use super::view::Camera;
use crate::{Board, Notes, Rect, Result, Rule, Size, invalid};

/// A view is fitted to a resolution with a whole number of pixels to a cell, if that is at least
/// this many. Smaller cells would leave too much of the picture over.
const MIN_ZOOM_TO_ROUND: f64 = 4.0;

/// How a picture or a film looks. Its fields are the picture options of `gpulife run`.
///
/// A field that is `None` is chosen by the pattern's LifeViewer script, or else to suit the board.
///
/// ```
/// # use gpulife::*;
/// let pattern: Pattern = "#C [[ ZOOM 8 WIDTH 160 HEIGHT 96 ]]\nbo$2bo$3o!".parse()?;
/// let notes = pattern.notes().clone();
/// let board = Board::with_pattern(&Engine::cpu(), pattern, Overrides::default())?;
/// let mut style = PictureStyle::of(&notes, &board)?;
/// style.theme = Some(Theme::Light);
/// let picture = board.picture(&style)?;
/// assert_eq!((picture.width, picture.height), (160, 96));
/// # Ok::<(), gpulife::Error>(())
/// ```
#[derive(Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct PictureStyle {
    /// The colours.
    pub theme: Option<Theme>,
    /// The cells to show.
    pub view: Option<Rect>,
    /// The cells to show at the end of a film, whose camera then flies there from `view`.
    pub end_view: Option<Rect>,
    /// The generation at which the camera reaches `end_view`. By default it is the film's last.
    pub arrival_generation: Option<u64>,
    /// The width and height in pixels, each up to 4096. A video has 1920 × 1080 by default.
    pub resolution: Option<[u32; 2]>,
    /// The side of a cell, from 1 to 64 pixels. It sets the picture's size if `resolution` does not.
    pub cell_size: Option<u32>,
    /// Makes a still picture as large as fits in this many pixels a side, up to 4096. It overrides
    /// `resolution` and `cell_size`.
    pub longest_side: Option<u32>,
    /// Whether to draw lines between cells of 3 pixels or more.
    pub has_grid: bool,
    /// How long each frame of a film shows, from 20 to 60,000 milliseconds.
    pub frame_delay_ms: Option<u32>,
    /// How many generations the board advances from one frame of a film to the next.
    pub generations_per_frame: Option<u64>,
    /// The pattern's LifeViewer script. It gives the colours and labels, how a film's view moves,
    /// and when the film ends.
    pub(crate) script: Arc<Script>,
    /// The cells that the script's first view shows.
    pub(crate) scripted_view: Option<Rect>,
}

impl PictureStyle {
    pub(crate) const MAX_CELL_SIZE: u32 = 64;
    /// Browsers slow down a GIF that is any faster.
    pub(crate) const MIN_FRAME_DELAY_MS: u32 = 20;
    pub(crate) const MAX_FRAME_DELAY_MS: u32 = 60_000;

    /// The style that the LifeViewer script in a pattern's `notes` asks for: its view, waypoints,
    /// colours and labels. `board` must hold that pattern, and not have run yet.
    pub fn of(notes: &Notes, board: &Board) -> Result<Self> {
        let mut script = Script::of(notes, board)?;
        let pattern = if script.centre.is_some() { board.pattern_box()? } else { Rect::default() };
        let scripted_view = script.view(pattern).and_then(|view| view.intersection(board.rect()));
        // Only the unbounded board gets a moving view, which would soon leave a bounded board.
        script.view_velocity.take_if(|_| scripted_view.is_none() || board.size() != Size::OPEN);
        let has_grid = script.has_grid == Some(true);
        Ok(Self { has_grid, script: script.into(), scripted_view, ..Self::default() })
    }

    /// Fails if a field is out of its range, or if a view has no cell of the `board`.
    pub(crate) fn check(&self, board: Rect) -> Result<()> {
        let delays = Self::MIN_FRAME_DELAY_MS..=Self::MAX_FRAME_DELAY_MS;
        let mut sides = self.resolution.into_iter().flatten().chain(self.longest_side);
        if self.view.iter().chain(&self.end_view).any(|view| view.intersection(board).is_none()) {
            Err(invalid!("the view has no cell of the board in it"))
        } else if sides.any(|side| !(1..=MAX_SIDE_PIXELS).contains(&side)) {
            Err(invalid!("a picture is from 1 to {MAX_SIDE_PIXELS} pixels a side"))
        } else if self.cell_size.is_some_and(|size| !(1..=Self::MAX_CELL_SIZE).contains(&size)) {
            Err(invalid!("a cell is from 1 to {} pixels a side", Self::MAX_CELL_SIZE))
        } else if self.frame_delay_ms.is_some_and(|delay| !delays.contains(&delay)) {
            Err(invalid!("a frame shows for {} to {} milliseconds", delays.start(), delays.end()))
        } else if self.generations_per_frame == Some(0) {
            Err(invalid!("a film needs at least one generation from each frame to the next"))
        } else {
            Ok(())
        }
    }

    pub(crate) fn palette(&self, rule: Rule) -> Palette {
        let colours = if self.theme.is_some() { &[][..] } else { &self.script.colours };
        let theme = self.theme.or(self.script.theme).unwrap_or_default();
        theme.palette().for_rule(rule).with_colours(colours)
    }

    /// How long each frame shows, if the user or the script says.
    pub(crate) fn chosen_frame_delay_ms(&self) -> Option<u32> {
        let delay = |rate: u64| (1000 / rate as u32).max(Self::MIN_FRAME_DELAY_MS);
        self.frame_delay_ms.or(self.script.steps_per_second.map(delay))
    }

    /// The script, unless the user has chosen the view in its place.
    fn script_for_camera(&self) -> Option<&Script> {
        self.view.or(self.end_view).is_none().then_some(&self.script)
    }

    /// The script's waypoints, if they move the camera.
    pub(super) fn scripted_flight(&self) -> Option<&Flight> {
        Some(&self.script_for_camera()?.flight).filter(|flight| flight.moves_camera())
    }

    /// The side of a cell in pixels, if the user or the script says.
    pub(super) fn chosen_cell_size(&self) -> Option<u32> {
        let zoom = self.script_for_camera().and_then(|script| script.zoom);
        self.cell_size.or(zoom.filter(|&zoom| zoom >= 1.0).map(|zoom| zoom.round() as u32))
    }

    /// The cells to show first, if the user or the script says. Unless the picture has a resolution
    /// to fill, they are only those on the `board`.
    pub(super) fn chosen_view(&self, board: Rect) -> Option<Rect> {
        let view = self.view.or(self.scripted_view)?;
        if self.resolution.is_some() { Some(view) } else { view.intersection(board) }
    }

    /// The cells that a still picture of `generation` shows, if the user or the script says.
    pub(super) fn view_at(&self, generation: u64) -> Option<Rect> {
        let (dx, dy) = self.view_offset_at(generation);
        Some(self.end_view.or(self.view).or(self.scripted_view)?.moved(dx, dy))
    }

    /// How many whole cells a view that tracks the pattern has moved by `generation`.
    pub(super) fn view_offset_at(&self, generation: u64) -> (i64, i64) {
        let offset = self.script_for_camera().map(|script| script.view_offset_at(generation));
        offset.unwrap_or_default().map(|cells| cells.round() as i64).into()
    }

    /// The size of a picture whose camera is on `flight`.
    pub(super) fn size_for_flight(&self, flight: &Flight) -> [u32; 2] {
        self.resolution.unwrap_or(flight.viewer_size.map(|pixels| pixels.round() as u32))
    }

    /// The blocks to count and the camera, for a still view of `area`. With no resolution, the picture
    /// is at most `max_side` blocks a side.
    pub(super) fn shot_of(&self, area: Rect, board: &Board, max_side: u32) -> (Frame, Camera) {
        let is_hexagonal = board.rule().is_hexagonal();
        if let Some(size) = self.resolution {
            let camera = Camera::for_picture(fitted(area, size, is_hexagonal), size, is_hexagonal);
            return (Frame::seen_by(&camera, board.rect(), 1), camera);
        }
        let frame =
            Frame::new(area, board.rect(), max_side).with_cell_size(self.chosen_cell_size());
        (frame, frame.camera(is_hexagonal))
    }
}

/// The viewpoint from which `area` is as large as fits in a picture of `size`.
pub(super) fn fitted(area: Rect, size: [u32; 2], is_hexagonal: bool) -> Viewpoint {
    let camera = Camera::for_picture(Viewpoint::on_middle_of(area, 1.0), size, is_hexagonal);
    let zoom = camera.zoom_to_fill(area);
    Viewpoint::on_middle_of(area, if zoom >= MIN_ZOOM_TO_ROUND { zoom.floor() } else { zoom })
}

impl fmt::Debug for PictureStyle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("PictureStyle");
        fields.field("theme", &self.theme).field("view", &self.view).finish_non_exhaustive()
    }
}
