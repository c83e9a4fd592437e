//! Reads LifeViewer scripts. These are commands between `[[` and `]]` in a pattern's comments,
//! which say how to show the pattern, such as `[[ ZOOM 8 THEME Inverse AUTOSTART ]]`. An unknown or
//! malformed command is ignored, and its name is kept for a notice.

use super::Theme;
use super::flight::{Flight, Viewpoint, Waypoint};
use super::palette::{Colour, Palette};
use crate::{Board, Notes, Rect, Result};

const MAX_LABELS: usize = 1000;
const MAX_LABEL_CHARACTERS: usize = 200;
const MAX_WAYPOINTS: usize = 1000;
const MAX_PAUSE_SECONDS: f64 = 60.0;
/// The notice of ignored commands names at most this many.
const MAX_IGNORED_COMMANDS: usize = 8;
const MAX_COMMAND_LETTERS: usize = 24;
/// LifeViewer's own speed, for which waypoints are timed unless the script gives a `GPS`.
const STEPS_PER_SECOND_WITH_WAYPOINTS: u64 = 60;
/// The side of a viewer whose script gives no WIDTH or HEIGHT, in pixels.
const DEFAULT_VIEWER_SIDE_PIXELS: f64 = 560.0;

/// LifeViewer's themes, in the order of their numbers. Each has its name, the most similar gpulife
/// theme, and a colour for live cells if that should differ from the gpulife theme's.
#[rustfmt::skip]
const THEMES: [(&str, Theme, Option<Colour>); 19] = [
    ("mono", Theme::Dark, Some(WHITE)), ("blues", Theme::Ocean, None), ("fire", Theme::Fire, None),
    ("poison", Theme::Dark, None), ("yellow", Theme::Dark, Some(YELLOW)), ("gray", Theme::Dark, Some([192; 3])),
    ("inverse", Theme::Light, None), ("day", Theme::Ink, None), ("occupied", Theme::Dark, Some(WHITE)),
    ("red", Theme::Fire, None), ("lifehistory", Theme::Dark, None), ("generations", Theme::Fire, None),
    ("golly", Theme::Dark, Some(WHITE)), ("mcell", Theme::Dark, Some(YELLOW)), ("catagolue", Theme::Light, None),
    ("caterer", Theme::Dark, Some(WHITE)), ("margolus", Theme::Dark, Some(YELLOW)), ("pca", Theme::Dark, None),
    ("book", Theme::Light, None),
];
const WHITE: Colour = [255; 3];
const YELLOW: Colour = [255, 255, 0];
#[rustfmt::skip]
const COLOURS: [(&str, Colour); 13] = [
    ("black", [0; 3]), ("white", WHITE), ("gray", [128; 3]), ("red", [255, 0, 0]), ("green", [0, 128, 0]),
    ("lime", [0, 255, 0]), ("blue", [0, 0, 255]), ("yellow", YELLOW), ("cyan", [0, 255, 255]),
    ("magenta", [255, 0, 255]), ("orange", [255, 165, 0]), ("purple", [128, 0, 128]), ("pink", [255, 192, 203]),
];
/// LifeViewer's names for the states of a History rule, from state 0 on.
const HISTORY_STATES: [&str; 7] = ["OFF", "ON", "HISTORY", "MARK1", "MARKOFF", "MARK2", "KILL"];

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
    pub fn is_in(notes: &Notes) -> bool {
        notes.comments.iter().any(|line| line.contains("[["))
    }

    /// Reads the script in a pattern's `notes`. `board` must hold that pattern, and not have run
    /// yet.
    pub fn of(notes: &Notes, board: &Board) -> Result<Self> {
        if !Self::is_in(notes) {
            return Ok(Self::default());
        }
        Ok(Self::parse(&notes.comments.join("\n"), board.pattern_box()?, board.generation()))
    }

    /// Reads the script in `comments`. `pattern_bounds` is the pattern's bounding box. A label's position is
    /// relative to the top-left of that box, and the view's position is relative to its middle.
    pub fn parse(comments: &str, pattern_bounds: Rect, first_generation: u64) -> Self {
        let blocks = comments.split("[[").skip(1).filter_map(|rest| Some(rest.split_once("]]")?.0));
        let next_label = Label {
            text: String::new(),
            point: [0.0; 2],
            colour: None,
            height_pixels: 20.0,
            zoom: 1.0,
            visible_generations: (0, u64::MAX),
        };
        let (script, words) = (
            Self { first_generation, ..Self::default() },
            Vec::from_iter(blocks.flat_map(split_into_words)),
        );
        let mut reader = ScriptReader {
            script,
            words: &words,
            pattern_bounds,
            next_label,
            is_in_point_of_interest: false,
            is_eased: true,
        };
        while let Some(command) = reader.next_word() {
            if reader.read_command(command).is_none() {
                reader.note_ignored(command);
            }
        }
        if !reader.script.flight.waypoints.is_empty() {
            reader.script.flight.viewer_size = reader.script.viewer_size();
            reader.script.steps_per_second.get_or_insert(STEPS_PER_SECOND_WITH_WAYPOINTS);
        }
        // LifeViewer's background is dark by default, so a script's colours need a dark theme
        // unless it names another.
        if !reader.script.colours.is_empty() {
            reader.script.theme.get_or_insert(Theme::Dark);
        }
        reader.script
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
    pub fn notice(&self) -> Option<String> {
        let names = self.ignored_commands.join(", ");
        (!names.is_empty())
            .then(|| format!("gpulife ignores these commands in the pattern's script: {names}"))
    }

    /// The generation at which the script has nothing more to show, if there is one.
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

/// Splits a script into words at white space. Text in quotation marks is one word, which keeps its
/// opening mark so that the reader can tell it from a command.
fn split_into_words(block: &str) -> impl Iterator<Item = &str> {
    let mut rest = block;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let (word, after) = match rest.strip_prefix('"') {
            Some(text) => {
                text.split_once('"').map_or((rest, ""), |(own, after)| (&rest[..=own.len()], after))
            }
            None => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
        };
        rest = after;
        (!word.is_empty()).then_some(word)
    })
}

struct ScriptReader<'a> {
    script: Script,
    words: &'a [&'a str],
    pattern_bounds: Rect,
    /// The style of the next label.
    next_label: Label,
    /// Whether the reader is in a `POI`, a view that LifeViewer shows only on request.
    is_in_point_of_interest: bool,
    /// Whether the camera eases into and out of the next waypoints.
    is_eased: bool,
}

impl<'a> ScriptReader<'a> {
    /// Reads the arguments of `command`, and updates the script. Returns `None` if it ignores
    /// the command.
    fn read_command(&mut self, command: &str) -> Option<()> {
        let Rect { x, y, width, height } = self.pattern_bounds;
        let middle = [x as f64 + width as f64 / 2.0, y as f64 + height as f64 / 2.0];
        match command {
            "T" => {
                let generation = self.read_generation()?;
                if generation > self.script.first_generation {
                    let waypoint = self.add_waypoint(middle)?;
                    waypoint.generation = waypoint.generation.max(generation);
                }
            }
            "PAUSE" => {
                let seconds = self.read_number()?.clamp(0.0, MAX_PAUSE_SECONDS);
                self.add_waypoint(middle)?.pause_seconds = seconds;
            }
            "LINEAR" | "BEZIER" => {
                self.parse_next_word(|word| {
                    ["ALL", "X", "Y", "ZOOM"].contains(&word).then_some(())
                });
                self.is_eased = command == "BEZIER";
                if let Some(waypoint) = self.script.flight.waypoints.last_mut() {
                    waypoint.is_eased = self.is_eased;
                }
            }
            "POI" => {
                self.is_in_point_of_interest = true;
                return None;
            }
            "X" | "Y" | "ZOOM" | "Z" | "THEME" | "GPS" | "STEP" | "AUTOFIT"
                if self.is_in_point_of_interest => {}
            "THEME" | "GPS" | "AUTOFIT" if !self.script.flight.waypoints.is_empty() => {
                self.parse_next_word(|_| (command == "THEME").then_some(()));
                return None;
            }
            "X" | "Y" => {
                let (axis, offset) = (usize::from(command == "Y"), self.read_number()?);
                match self.script.flight.waypoints.last_mut() {
                    Some(waypoint) => waypoint.viewpoint.offset[axis] = middle[axis] + offset,
                    None => self.script.centre.get_or_insert(middle)[axis] = middle[axis] + offset,
                }
            }
            "ZOOM" | "Z" => {
                let zoom = self.read_zoom()?;
                match self.script.flight.waypoints.last_mut() {
                    Some(waypoint) => waypoint.viewpoint.zoom = zoom,
                    None => self.script.zoom = Some(zoom),
                }
            }
            "WIDTH" => {
                self.script.viewer_size_pixels[0] = Some(self.read_number()?.clamp(64.0, 4096.0))
            }
            "HEIGHT" => {
                self.script.viewer_size_pixels[1] = Some(self.read_number()?.clamp(64.0, 4096.0))
            }
            "AUTOFIT" => self.script.auto_fits_view = self.read_on_or_off(),
            "TRACK" => self.script.view_velocity = Some([self.read_number()?, self.read_number()?]),
            "TRACKLOOP" => self.read_command("LOOP").and_then(|()| self.read_command("TRACK"))?,

            "THEME" => self.read_theme()?,
            "COLOR" | "COLOUR" => self.read_colour_command()?,
            "GRID" => self.script.has_grid = Some(self.read_on_or_off()),
            "LABELSIZE" => self.next_label.height_pixels = self.read_number()?.clamp(4.0, 128.0),
            "LABELT" => {
                self.next_label.visible_generations =
                    (self.read_generation()?, self.read_generation()?)
            }
            "LABEL" => {
                let point =
                    [x as f64 + self.read_number()? + 0.5, y as f64 + self.read_number()? + 0.5];
                let zoom = self.read_zoom()?;
                self.parse_next_word(|word| (word == "FIXED").then_some(()));
                let text =
                    self.parse_next_word(|word| word.strip_prefix('"'))?.replace("\\n", "\n");
                let text = text.chars().take(MAX_LABEL_CHARACTERS).collect();
                self.script.labels.push(Label { text, point, zoom, ..self.next_label.clone() });
                self.script.labels.truncate(MAX_LABELS);
            }

            "AUTOSTART" => self.script.starts_running = self.read_on_or_off(),
            "GPS" => self.script.steps_per_second = Some(self.read_number()?.max(1.0) as u64),
            "STEP" => {
                let step = Some(self.read_number()?.max(1.0) as u64);
                match self.script.flight.waypoints.last_mut() {
                    Some(waypoint) => waypoint.generations_per_step = step,
                    None => self.script.generations_per_step = step,
                }
            }
            "LOOP" => self.script.loop_generation = self.read_later_generation(),
            "STOP" => self.script.stop_generation = self.read_later_generation(),
            _ => return None,
        }
        if self.script.zoom.is_some() || self.script.view_velocity.is_some() {
            self.script.centre.get_or_insert(middle);
        }
        Some(())
    }

    /// Adds a waypoint that is like the last one, for the commands that follow to change. Before the
    /// first, it adds the view that the script starts with. `middle` is the middle of the pattern.
    fn add_waypoint(&mut self, middle: [f64; 2]) -> Option<&mut Waypoint> {
        let (script, fitted) = (&mut self.script, self.pattern_bounds.grown(8));
        let last = script.flight.waypoints.last().copied().unwrap_or_else(|| {
            let [width, height] = script.viewer_size();
            let zoom = (width / fitted.width as f64).min(height / fitted.height as f64);
            let (offset, zoom) = (script.centre.unwrap_or(middle), script.zoom.unwrap_or(zoom));
            let start =
                Waypoint::at(Viewpoint { cell: (0, 0), offset, zoom }, script.first_generation);
            script.flight.waypoints.push(start);
            Waypoint { generations_per_step: script.generations_per_step, ..start }
        });
        self.is_in_point_of_interest = false;
        if script.flight.waypoints.len() > MAX_WAYPOINTS {
            return None;
        }
        script.flight.waypoints.push(Waypoint {
            pause_seconds: 0.0,
            is_eased: self.is_eased,
            ..last
        });
        script.flight.waypoints.last_mut()
    }

    /// Keeps `word` for the notice, unless it is only an argument. Pasting has a warning of its own.
    fn note_ignored(&mut self, word: &str) {
        let names = &mut self.script.ignored_commands;
        let is_command = word.len() <= MAX_COMMAND_LETTERS
            && word.bytes().all(|letter| letter.is_ascii_uppercase())
            && !["ON", "OFF", "ALL"].contains(&word)
            && !word.starts_with("PASTE");
        if is_command
            && names.len() < MAX_IGNORED_COMMANDS
            && !names.iter().any(|name| name == word)
        {
            names.push(word.to_owned());
        }
    }

    fn read_theme(&mut self) -> Option<()> {
        let (theme, alive) = self.parse_next_word(|word| {
            let named = THEMES.iter().find(|theme| theme.0.eq_ignore_ascii_case(word));
            let known = named.or_else(|| THEMES.get(word.parse::<usize>().ok()?));
            known
                .map(|&(_, theme, alive)| (theme, alive))
                .or_else(|| Some((word.parse().ok()?, None)))
        })?;
        self.script.theme = Some(theme);
        self.script.colours.splice(..0, alive.map(|colour| (ColourTarget::State(1), colour)));
        Some(())
    }

    fn read_colour_command(&mut self) -> Option<()> {
        let target = self.next_word()?;
        let colour = self.parse_next_word(|word| {
            let named = COLOURS.iter().find(|it| it.0.eq_ignore_ascii_case(word)).map(|it| it.1);
            let digits = word.strip_prefix('#').filter(|digits| digits.len() == 6);
            let [_, colour @ ..] = match digits {
                Some(digits) => u32::from_str_radix(digits, 16).ok()?.to_be_bytes(),
                None => return named,
            };
            Some(colour)
        });
        let mut byte = || self.parse_next_word(|word| word.parse().ok());
        let colour = colour.or_else(|| Some([byte()?, byte()?, byte()?]))?;
        let history_state = HISTORY_STATES.iter().position(|&name| name == target);
        let target = match target {
            "LABEL" => {
                self.next_label.colour = Some(colour);
                return Some(());
            }
            "BACKGROUND" => ColourTarget::State(0),
            "ALIVE" => ColourTarget::State(1),
            "DEAD" => ColourTarget::Trail,
            "GRID" => ColourTarget::Grid,
            _ => {
                ColourTarget::State(history_state.map(|state| state as u8).or(target.parse().ok())?)
            }
        };
        self.script.colours.push((target, colour));
        Some(())
    }

    /// Parses the next word with `meaning`, and consumes the word only if that succeeds.
    fn parse_next_word<T>(&mut self, meaning: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let (first, rest) = self.words.split_first()?;
        meaning(first).inspect(|_| self.words = rest)
    }

    fn next_word(&mut self) -> Option<&'a str> {
        self.parse_next_word(Some)
    }

    /// Reads the optional `OFF` after a command such as `GRID`, and returns false if it was there.
    fn read_on_or_off(&mut self) -> bool {
        self.parse_next_word(|word| (word == "OFF").then_some(())).is_none()
    }

    /// Reads a number, which may be a fraction such as -1/4.
    fn read_number(&mut self) -> Option<f64> {
        self.parse_next_word(|word| {
            let (numerator, denominator) = word.split_once('/').unwrap_or((word, "1"));
            let number = numerator.parse::<f64>().ok()? / denominator.parse::<f64>().ok()?;
            (number.abs() < 1e9).then_some(number)
        })
    }

    /// Reads a zoom, as pixels to a cell. LifeViewer writes -4 for four cells to a pixel.
    fn read_zoom(&mut self) -> Option<f64> {
        let zoom = self.read_number().filter(|&zoom| zoom != 0.0)?;
        Some(if zoom < 0.0 { -zoom.recip() } else { zoom }.clamp(1.0 / 1024.0, 64.0))
    }

    fn read_later_generation(&mut self) -> Option<u64> {
        self.read_generation().filter(|&at| at > self.script.first_generation)
    }

    fn read_generation(&mut self) -> Option<u64> {
        Some(self.script.first_generation.saturating_add(self.read_number()? as u64))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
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
