//! Reads the words of a LifeViewer script, one command at a time.

use super::{ColourTarget, Label, Script};
use crate::Rect;
use crate::render::Theme;
use crate::render::flight::{Viewpoint, Waypoint};
use crate::render::palette::Colour;

const MAX_LABELS: usize = 1000;
const MAX_LABEL_CHARACTERS: usize = 200;
const MAX_WAYPOINTS: usize = 1000;
const MAX_PAUSE_SECONDS: f64 = 60.0;
/// The notice of ignored commands names at most this many.
const MAX_IGNORED_COMMANDS: usize = 8;
const MAX_COMMAND_LETTERS: usize = 24;
/// LifeViewer's own speed, for which waypoints are timed unless the script gives a `GPS`.
const STEPS_PER_SECOND_WITH_WAYPOINTS: u64 = 60;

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

impl Script {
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
            "WIDTH" | "HEIGHT" => {
                let (axis, pixels) = (usize::from(command == "HEIGHT"), self.read_number()?);
                self.script.viewer_size_pixels[axis] = Some(pixels.clamp(64.0, 4096.0));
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
