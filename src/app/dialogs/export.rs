//! The dialog that exports the board as a picture or a film.
//!
//! While the user chooses where a flight starts or ends, or watches its preview, the dialog shrinks to
//! a banner and leaves the board free.

use std::sync::Arc;

use egui::{Button, DragValue, RadioButton, Ui};

use super::widgets::{form, row};
use crate::Rect;
use crate::app::action::{Actions, ViewAction};
use crate::app::simulation::{Export, Periodicity};
use crate::app::state::State;
use crate::platform::ffmpeg::VideoEncoder;
use crate::render::film::{DEFAULT_VIDEO_RESOLUTION, FilmFormat};
use crate::render::flight::{Flight, Viewpoint, Waypoint};
use crate::render::frame::MAX_SIDE_PIXELS;
use crate::render::script::Script;
use crate::render::{PictureStyle, Theme};

const DEFAULT_GENERATIONS: u64 = 100;
/// By default, a film skips generations so as to have at most about this many frames.
const DEFAULT_FRAMES: u64 = 200;
/// By default, a flight's GIF has the window's shape, and at most this many pixels a side.
const MAX_DEFAULT_GIF_SIDE: f64 = 800.0;
/// A preview takes as long as the film, but within these limits.
const MIN_PREVIEW_SECONDS: f64 = 1.0;
const MAX_PREVIEW_SECONDS: f64 = 10.0;

pub struct ExportForm {
    /// The fields that apply whatever the format and the subject.
    style: PictureStyle,
    format: Option<FilmFormat>,
    subject: Subject,
    stage: Stage,
    generations: u64,
    generations_per_frame: u64,
    /// The resolution of a flight's GIF, and that of a video.
    resolutions: [[u32; 2]; 2],
    /// Where a flight starts and ends. Their zooms are in points, as a script's are.
    flight_ends: [Viewpoint; 2],
    view: Option<Rect>,
    selection: Option<Rect>,
    /// Why video cannot be made, once that has been looked into.
    video_problem: Option<(FilmFormat, Option<String>)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Pattern,
    Area(Rect),
    Flight,
    /// The waypoints of the pattern's script.
    Script,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Fields,
    /// The user is moving the view to one of `flight_ends`, which has this index.
    ChoosingEnd(usize),
    /// The preview began at this time, in seconds on egui's clock.
    Previewing(f64),
}

impl ExportForm {
    pub fn new(State { status, view, editor, appearance, step_size, .. }: &State) -> Self {
        let rest_of_timeline =
            status.timeline.as_ref().map_or(0, |it| it.end().saturating_sub(status.generation));
        // Keep only the script's look and speed. The dialog's own fields choose the area and the
        // length.
        let mut script = Script::default();
        (script.theme, script.colours) = (Some(appearance.theme), appearance.colours.clone());
        script.labels = status.script.labels.clone();
        script.steps_per_second = status.script.steps_per_second;
        script.generations_per_step = status.script.generations_per_step;
        let scripted_end = status.script.end().filter(|&last| last > status.generation);
        let generations = match status.periodicity {
            _ if let Some(last) = scripted_end => last - status.generation,
            _ if rest_of_timeline > 0 => rest_of_timeline,
            Periodicity::Found(cycle) => cycle.period,
            _ => DEFAULT_GENERATIONS,
        };
        let [width, height] = view.size_in_points();
        let scale = (MAX_DEFAULT_GIF_SIDE / width.max(height)).min(1.0);
        let gif_resolution = [width, height].map(|points| (points * scale).round().max(1.0) as u32);
        let has_grid = status.script.has_grid == Some(true);
        Self {
            style: PictureStyle { has_grid, script: script.into(), ..PictureStyle::default() },
            format: None,
            subject: if status.script.flight.moves_camera() {
                Subject::Script
            } else {
                Subject::Pattern
            },
            stage: Stage::Fields,
            generations,
            generations_per_frame: generations
                .div_ceil(DEFAULT_FRAMES)
                .max(generations.min(*step_size)),
            resolutions: [gif_resolution, DEFAULT_VIDEO_RESOLUTION],
            flight_ends: [view.viewpoint(); 2],
            view: view.camera.visible_region(status.board_rect()).map(|region| region.area),
            selection: editor.selection,
            video_problem: None,
        }
    }

    pub fn is_banner(&self) -> bool {
        self.stage != Stage::Fields
    }

    /// Shows the fields, and returns the export that they describe, or why it is not possible.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        state: &State,
        actions: &mut Actions,
    ) -> Result<Export, String> {
        form(ui, "Export a picture or a film", &mut |ui| self.show_fields(ui, state, actions));
        let export = self.export(state);
        let Some(plan) = export.film_plan(state.status.generation) else { return Ok(export) };
        // Looking for ffmpeg starts a process, so it is done once for each choice of format.
        self.video_problem.take_if(|(format, _)| *format != plan.format);
        let look = || (plan.format, plan.format.check_encoder().err().map(|it| it.to_string()));
        let problem = self.video_problem.get_or_insert_with(look).1.clone();
        let problem = problem.or_else(|| Some(plan.check_length().err()?.to_string()));
        problem.map_or(Ok(export), |problem| Err(format!("Cannot export: {problem}")))
    }

    pub fn show_banner(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        match self.stage {
            Stage::ChoosingEnd(index) => {
                let (word, button) = [("start", "Start here"), ("end", "End here")][index];
                ui.label(format!("Move and zoom to where the film should {word}"));
                if ui.add(Button::new(button).selected(true)).clicked() {
                    (self.flight_ends[index], self.stage) = (state.view.viewpoint(), Stage::Fields);
                }
                if ui.button("Back").clicked() {
                    self.stage = Stage::Fields;
                }
            }
            Stage::Previewing(began) => {
                let frames = self.generations.div_ceil(self.generations_per_frame) as f64;
                let seconds =
                    frames * self.format.map_or(0.0, |it| it.seconds_per_frame(&self.style));
                let elapsed = ui.input(|input| input.time) - began;
                let share = elapsed / seconds.clamp(MIN_PREVIEW_SECONDS, MAX_PREVIEW_SECONDS);
                let [start, end] = self.flight_ends;
                actions.push(ViewAction::ShowViewpoint(start.towards(end, share)));
                ui.label("This is the flight. In the film, the board runs meanwhile");
                if ui.button("Back").clicked() || share >= 1.0 {
                    self.stage = Stage::Fields;
                }
            }
            Stage::Fields => {}
        }
    }

    fn export(&self, state: &State) -> Export {
        let Self { format, subject, generations, .. } = *self;
        let mut style = self.style.clone();
        style.resolution = self.resolution_index().map(|index| self.resolutions[index]);
        style.cell_size.take_if(|_| style.resolution.is_some());
        style.generations_per_frame =
            (subject != Subject::Script).then_some(self.generations_per_frame);
        match subject {
            Subject::Area(area) => style.view = Some(area),
            Subject::Script => {
                Arc::make_mut(&mut style.script).flight = state.status.script.flight.clone()
            }
            Subject::Pattern | Subject::Flight => {}
        }
        let flight = (subject == Subject::Flight).then(|| Flight {
            waypoints: self.flight_ends.map(|viewpoint| Waypoint::at(viewpoint, 0)).into(),
            viewer_size: state.view.size_in_points(),
        });
        Export { style, format, generations, flight }
    }

    /// Which of `resolutions` applies, if the picture's size does not follow from its cells.
    fn resolution_index(&self) -> Option<usize> {
        let is_video = self.format.is_some_and(FilmFormat::is_video);
        (is_video || self.subject == Subject::Flight).then_some(is_video.into())
    }

    fn show_fields(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        row(ui, "Format", &mut |ui| {
            ui.radio_value(&mut self.format, None, "PNG");
            for format in FilmFormat::ALL
                .into_iter()
                .filter(|it| VideoEncoder::IS_SUPPORTED || !it.is_video())
            {
                ui.radio_value(&mut self.format, Some(format), format.extension().to_uppercase());
            }
        });
        row(ui, "Show", &mut |ui| self.show_subjects(ui, state));
        if self.subject == Subject::Flight {
            row(ui, "Flight", &mut |ui| {
                for (index, label) in ["Change the start", "Change the end"].into_iter().enumerate()
                {
                    if actions.button(ui, label, ViewAction::ShowViewpoint(self.flight_ends[index]))
                    {
                        self.stage = Stage::ChoosingEnd(index);
                    }
                }
                if ui.button("Preview").clicked() {
                    self.stage = Stage::Previewing(ui.input(|input| input.time));
                }
            });
        }
        self.show_size(ui);
        row(ui, "Theme", &mut |ui| {
            let chosen = self.style.theme.or(self.style.script.theme);
            for theme in Theme::ALL {
                if ui.add(Button::selectable(Some(theme) == chosen, format!("{theme:?}"))).clicked()
                {
                    self.style.theme = Some(theme);
                }
            }
        });
        if let Some(format) = self.format {
            self.show_timing(ui, format);
        }
    }

    fn show_subjects(&mut self, ui: &mut Ui, state: &State) {
        ui.radio_value(&mut self.subject, Subject::Pattern, "the pattern");
        for (label, area) in [("the view", self.view), ("the selection", self.selection)] {
            let subject = area.map(Subject::Area);
            if ui
                .add_enabled(area.is_some(), RadioButton::new(subject == Some(self.subject), label))
                .clicked()
            {
                self.subject = subject.unwrap_or(self.subject);
            }
        }
        if state.status.script.flight.moves_camera() {
            ui.radio_value(&mut self.subject, Subject::Script, "the script's flight");
        }
        if ui.radio_value(&mut self.subject, Subject::Flight, "a flight from here").changed() {
            self.format.get_or_insert(FilmFormat::Gif);
            self.stage = Stage::ChoosingEnd(1);
        } else if self.subject == Subject::Flight && self.format.is_none() {
            self.subject = Subject::Pattern;
        }
    }

    fn show_size(&mut self, ui: &mut Ui) {
        let resolution = self.resolution_index();
        row(ui, if resolution.is_some() { "Pixels" } else { "Cell size" }, &mut |ui| {
            if let Some(index) = resolution {
                for (side, prefix) in self.resolutions[index].iter_mut().zip(["", "× "]) {
                    ui.add(DragValue::new(side).range(1..=MAX_SIDE_PIXELS).prefix(prefix));
                }
            } else {
                let mut pixels = self.style.cell_size.unwrap_or(0);
                let text = |pixels: f64, _| {
                    if pixels == 0.0 { "automatic".to_owned() } else { format!("{pixels}") }
                };
                let field = DragValue::new(&mut pixels).range(0..=PictureStyle::MAX_CELL_SIZE);
                ui.add(field.speed(0.1).custom_formatter(text));
                self.style.cell_size = Some(pixels).filter(|&pixels| pixels > 0);
            }
            ui.checkbox(&mut self.style.has_grid, "grid");
        });
    }

    fn show_timing(&mut self, ui: &mut Ui, format: FilmFormat) {
        row(ui, "Length", &mut |ui| {
            ui.add(DragValue::new(&mut self.generations).range(1..=u64::MAX));
            ui.label("generations from here");
        });
        row(ui, "Frames", &mut |ui| {
            if self.subject != Subject::Script {
                ui.add(
                    DragValue::new(&mut self.generations_per_frame)
                        .range(1..=u64::MAX)
                        .prefix("every "),
                );
            }
            let mut delay = (format.seconds_per_frame(&self.style) * 1000.0).round() as u32;
            let delays = PictureStyle::MIN_FRAME_DELAY_MS..=PictureStyle::MAX_FRAME_DELAY_MS;
            if ui
                .add(DragValue::new(&mut delay).range(delays).prefix("for ").suffix(" ms"))
                .changed()
            {
                self.style.frame_delay_ms = Some(delay);
            }
        });
    }
}
