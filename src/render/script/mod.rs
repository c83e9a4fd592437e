//! Reads LifeViewer scripts. These are commands between `[[` and `]]` in a pattern's comments,
//! which say how to show the pattern, such as `[[ ZOOM 8 THEME Inverse AUTOSTART ]]`. An unknown or
//! malformed command is ignored, and its name is kept for a notice.

mod reader;

use super::Theme;
use super::flight::Flight;
use super::palette::{Colour, Palette};
use crate::{Board, Notes, Rect, Result};

/// The side of a viewer whose script gives no WIDTH or HEIGHT, in pixels.
const DEFAULT_VIEWER_SIDE_PIXELS: f64 = 560.0;

/// The settings that a script asks for. A field is `None` or empty if the script does not mention
/// it.
#[derive(Clone, Default, PartialEq)]
pub struct Script {
    /// The point of the board for the middle of the view. It is set if the script has a position, a
    /// zoom or a velocity.
    pub centre: Option<[f64; 2]>,
    /// Pixels along a cell's side.
    pub zoom: Option<f64>,
    /// The viewer's `WIDTH` and `HEIGHT`.
    viewer_size_pixels: [Option<f64>; 2],
    /// How far the view moves in each generation, in cells.
    pub view_velocity: Option<[f64; 2]>,
    pub auto_fits_view: bool,
    /// The waypoints of `T` and `PAUSE`. It has none if the script has neither command.
    pub flight: Flight,

    pub theme: Option<Theme>,
    pub colours: Vec<(ColourTarget, Colour)>,
    pub has_grid: Option<bool>,
    pub labels: Vec<Label>,

    pub starts_running: bool,
    pub steps_per_second: Option<u64>,
    pub generations_per_step: Option<u64>,
    /// The generation at which the pattern starts. A script's times are relative to it, but it has
    /// already been added to `loop_generation`, `stop_generation` and the labels' generations.
    pub first_generation: u64,
    pub loop_generation: Option<u64>,
    pub stop_generation: Option<u64>,

    /// The names of the commands that gpulife lacks or could not read.
    ignored_commands: Vec<String>,
}

/// What a `COLOR` command sets the colour of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColourTarget {
    State(u8),
    Trail,
    Grid,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub text: String,
    /// The point of the board on which the label is centred.
    pub point: [f64; 2],
    colour: Option<Colour>,
    /// The height of the letters in pixels, when the view has the label's own `zoom`.
    height_pixels: f64,
    zoom: f64,
    /// The first and last generations at which the label is shown.
    visible_generations: (u64, u64),
}

impl Label {
    pub fn colour_against(&self, palette: &Palette) -> Colour {
        self.colour.unwrap_or(if palette.dead[1] < 128 { [255, 240, 150] } else { [170, 30, 30] })
    }

    /// The height of the letters in pixels, or `None` if the label is hidden. It is hidden outside
    /// its generations, and when `zoom` differs from its own by more than a factor of 4.
    pub fn visible_height_at(&self, zoom: f64, generation: u64) -> Option<f64> {
        let (scale, (first, last)) = (zoom / self.zoom, self.visible_generations);
        ((0.25..=4.0).contains(&scale) && (first..=last).contains(&generation))
            .then_some(self.height_pixels * scale)
    }
}

impl Script {
    pub fn occurs_in(notes: &Notes) -> bool {
        notes.comments.iter().any(|line| line.contains("[["))
    }

    /// Reads the script in a pattern's `notes`. `board` must hold that pattern, and not have run
    /// yet.
    pub fn of(notes: &Notes, board: &Board) -> Result<Self> {
        if !Self::occurs_in(notes) {
            return Ok(Self::default());
        }
        Ok(Self::parse(&notes.comments.join("\n"), board.pattern_box()?, board.generation()))
    }

    /// The cells that LifeViewer would show, or `None` if the script does not set the view.
    /// `pattern` is the pattern's bounding box, which is fitted if the script gives no zoom.
    pub fn view(&self, pattern: Rect) -> Option<Rect> {
        let (centre, fitted) = (self.centre?, pattern.grown(8));
        let cells = |axis: usize| match self.zoom {
            Some(zoom) => (self.viewer_size()[axis] / zoom).ceil(),
            None => [fitted.width, fitted.height][axis] as f64,
        };
        let [x, y] = [0, 1].map(|axis| (centre[axis] - cells(axis) / 2.0).round() as i64);
        Some(Rect::new(x, y, cells(0) as u64, cells(1) as u64))
    }

    fn viewer_size(&self) -> [f64; 2] {
        self.viewer_size_pixels.map(|side| side.unwrap_or(DEFAULT_VIEWER_SIDE_PIXELS))
    }

    /// Tells the user which commands have no effect, if there are any.
    #[cfg(any(test, feature = "front-end"))]
    pub fn notice(&self) -> Option<String> {
        let names = self.ignored_commands.join(", ");
        (!names.is_empty())
            .then(|| format!("gpulife ignores these commands in the pattern's script: {names}"))
    }

    /// The generation at which the script has nothing more to show, if there is one.
    #[cfg(feature = "front-end")]
    pub fn end(&self) -> Option<u64> {
        self.last_generation().or(self.flight.waypoints.last().map(|waypoint| waypoint.generation))
    }

    /// How far the view has moved by `generation`, in cells.
    pub fn view_offset_at(&self, generation: u64) -> [f64; 2] {
        let time = generation as f64 - self.first_generation as f64;
        self.view_velocity.unwrap_or_default().map(|speed| (speed * time).clamp(-4e9, 4e9))
    }

    /// The last generation that a film shows.
    pub fn last_generation(&self) -> Option<u64> {
        self.stop_generation.into_iter().chain(self.loop_generation.map(|at| at - 1)).min()
    }
}

impl Palette {
    /// The palette with a script's `COLOR` commands applied.
    pub fn with_colours(mut self, colours: &[(ColourTarget, Colour)]) -> Self {
        for &(target, colour) in colours {
            match (target, &mut self.heat) {
                (ColourTarget::State(1), Some(heat)) => {
                    (heat.newborn, self.alive) = (colour, colour)
                }
                (ColourTarget::State(state), _) => self.set_state_colour(state, colour),
                (ColourTarget::Trail, Some(heat)) => heat.trail = colour,
                (ColourTarget::Trail, None) => {}
                (ColourTarget::Grid, _) => self.grid = colour,
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::render::flight::Viewpoint;
    use crate::testing::seeded;

    fn parse(text: &str) -> Script {
        Script::parse(text, Rect::new(10, 20, 4, 6), 100)
    }

    #[test]
    fn commands_are_read_across_lines_and_blocks_and_others_are_passed_over() {
        let script = parse(
            "ZOOM 3 is a remark\n[[ THUMBNAIL THUMBSIZE 2 Z -4 X 3 LINEAR Y GRID OFF THEME Book\n\
             COLOR ALIVE #ff8000 COLOUR GRID 1 2 3 COLOR MARK1 Red ]] and\n\
             [[ TRACKLOOP 4 -1/4 1/4 GPS 12 STEP 30 STOP 50 AUTOSTART T 9 ZOOM 8 ]]",
        );
        assert_eq!((script.zoom, script.centre), (Some(0.25), Some([15.0, 23.0])));
        assert_eq!((script.theme, script.has_grid), (Some(Theme::Light), Some(false)));
        let colours = [
            (ColourTarget::State(1), [255, 128, 0]),
            (ColourTarget::Grid, [1, 2, 3]),
            (ColourTarget::State(3), [255, 0, 0]),
        ];
        assert_eq!(script.colours, colours);
        assert_eq!(
            (script.loop_generation, script.stop_generation, script.view_offset_at(108)),
            (Some(104), Some(150), [-2.0, 2.0])
        );
        assert_eq!((script.steps_per_second, script.generations_per_step), (Some(12), Some(30)));
        assert!(
            script.starts_running && script.notice().unwrap().ends_with(": THUMBNAIL, THUMBSIZE")
        );
    }

    #[test]
    fn a_waypoint_keeps_what_it_does_not_change() {
        let script =
            parse("[[ ZOOM 2 LINEAR ALL T 40 X 8 STEP 4 PAUSE 2 ZOOM 8 POI X 99 T 60 Y -4 ]]");
        let at = |generation, seconds| {
            let Viewpoint { offset, zoom, .. } =
                script.flight.viewpoint_at(generation, seconds, 0.0).unwrap();
            [offset[0], offset[1], zoom].map(|number| (number * 1e6).round() / 1e6)
        };
        assert_eq!([at(100, 0.0), at(120, 0.0)], [[12.0, 23.0, 2.0], [16.0, 23.0, 2.0]]);
        assert_eq!([at(140, 1.0), at(999, 0.0)], [[20.0, 23.0, 4.0], [20.0, 19.0, 8.0]]);
        assert_eq!((script.flight.step_from(150), script.flight.pause_at(140)), (Some(4), 2.0));
        assert_eq!((script.zoom, script.end()), (Some(2.0), Some(160)));
    }

    #[test]
    fn a_label_keeps_its_text_and_shows_near_its_own_zoom_and_time() {
        let script = parse(r#"[[ LABELSIZE 10 LABELT 0 5 0 LABEL 1 -2 8 "ZOOM 2 é\nx" ]]"#);
        let [label] = &script.labels[..] else { panic!("there is not one label") };
        assert_eq!((&*label.text, label.point, script.zoom), ("ZOOM 2 é\nx", [11.5, 18.5], None));
        let sizes = [(16.0, 105), (1.0, 105), (8.0, 106)]
            .map(|(zoom, at)| label.visible_height_at(zoom, at));
        assert_eq!(sizes, [Some(20.0), None, None]);
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn any_script_gives_a_view_with_cells_in_it(
            text in "((ZOOM|X|T|PAUSE|LABEL|COLOR|LOOP|WIDTH|TRACK|THEME|-?[0-9]{1,12}|1/0|nan|\"é|\"|#é0000) ){0,30}",
        ) {
            let script = parse(&format!("[[ {text} ]]"));
            prop_assert!(script.view(Rect::default()).is_none_or(|view| view.area() > 0));
            let viewpoint = script.flight.viewpoint_at(105, 0.5, 0.0);
            prop_assert!(viewpoint.is_none_or(|it| it.zoom > 0.0 && it.offset[0].is_finite()));
            prop_assert!(script.last_generation().is_none_or(|last| last >= 100));
        }
    }
}
