//! The state of the window, and the layout of one frame.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{CentralPanel, FocusDirection, Panel, Ui};

use super::action::Action;
use super::canvas::Placement;
use super::dialogs::Dialog;
use super::editor::{Cell, Editor};
use super::files::Chooser;
use super::flight::Flight;
use super::panels::{CensusPanel, Library};
use super::simulation::{Command, Event, Simulation, Speed, Status, StepSize};
use super::{keys, theme};
use crate::backend::gpu::Gpu;
use crate::pattern::RuleFinder;
use crate::render::palette::{self, Palette};
use crate::render::view::{Camera, Scene, Sight};
use crate::setup::Setup;
use crate::{Engine, Rect, Result};

const NOTICE_TIME: Duration = Duration::from_secs(4);

pub struct Message {
    pub text: String,
    /// An error has none: it stays until it is dismissed.
    pub expiry: Option<Instant>,
}

pub struct Workbench {
    pub context: egui::Context,
    pub engine: Engine,
    /// From the command line.
    pub rules: RuleFinder,
    simulation: Simulation,
    pub status: Status,
    pub speed: Speed,
    pub step_size: StepSize,
    pub pauses_when_periodic: bool,

    pub camera: Camera,
    pub placement: Placement,
    pub palette: Palette,
    /// Fitting waits until the frame's layout has said how large the viewport is.
    pub pending_fit: Option<Rect>,
    pub flight: Option<Flight>,
    sight: Option<Sight>,

    pub editor: Editor,
    pub pointer_cell: Option<Cell>,
    /// Whether keys and clicks are for the board, rather than a dialog or an open menu.
    pub board_has_input: bool,
    pub dialog: Option<Dialog>,
    pub chooser: Option<Chooser>,
    pub after_saving: Option<Action>,
    pub message: Option<Message>,
    pub library: Option<Library>,
    pub census: Option<CensusPanel>,
    pub shows_graph: bool,

    /// Requests to whoever owns the native window.
    pub wants_clipboard: bool,
    pub is_closing: bool,
}

impl Workbench {
    pub fn new(
        context: &egui::Context,
        gpu: &Arc<Gpu>,
        engine: &Engine,
        setup: &Setup,
        paused: bool,
    ) -> Result<Self> {
        theme::install(context);
        let repaint = context.clone();
        let simulation =
            Simulation::start(gpu, engine, setup, paused, move || repaint.request_repaint())?;
        let status = simulation.status();
        Ok(Self {
            context: context.clone(),
            engine: engine.clone(),
            rules: setup.rules.clone(),
            pending_fit: Some(status.opening_view()),
            simulation,
            status,
            speed: Speed::default(),
            step_size: StepSize::default(),
            pauses_when_periodic: false,
            camera: Camera::new([1.0; 2]),
            placement: Placement::default(),
            palette: palette::DARK,
            flight: None,
            sight: None,
            editor: Editor::default(),
            pointer_cell: None,
            board_has_input: true,
            dialog: None,
            chooser: None,
            after_saving: None,
            message: None,
            library: None,
            census: None,
            shows_graph: true,
            wants_clipboard: false,
            is_closing: false,
        })
    }

    pub fn show(&mut self, ui: &mut Ui) {
        self.hear_from_simulation();
        self.collect_chosen_file();
        self.board_has_input = self.dialog.is_none() && !egui::Popup::is_any_open(ui.ctx());
        self.use_keyboard(ui);
        if let Some(path) =
            ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()))
        {
            self.act(Action::OpenPath(path));
        }
        self.palette = theme::palette(ui.ctx().theme()).under(self.status.rule);

        Panel::top("toolbar").show(ui, |ui| self.show_toolbar(ui));
        Panel::bottom("status").show(ui, |ui| self.show_status(ui));
        if self.status.rule.states() > 2 {
            Panel::top("states").show(ui, |ui| self.show_states(ui));
        }
        if self.library.is_some() {
            Panel::left("library")
                .resizable(false)
                .exact_size(250.0)
                .show(ui, |ui| self.show_library(ui));
        }
        if self.census.is_some() {
            Panel::right("census")
                .resizable(false)
                .exact_size(250.0)
                .show(ui, |ui| self.show_census(ui));
        }
        if self.shows_graph {
            Panel::bottom("graph")
                .resizable(false)
                .exact_size(72.0)
                .show(ui, |ui| self.show_graph(ui));
        }
        let canvas = CentralPanel::no_frame().show(ui, |ui| self.show_canvas(ui)).response.rect;
        self.show_banners(canvas);
        self.show_dialog();

        let sight = self.camera.sight(self.status.size.rect());
        if std::mem::replace(&mut self.sight, sight) != sight {
            self.send(Command::Look(sight));
        }
    }

    pub fn scene(&self) -> Scene<'_> {
        let Status { size, edge, population, bounds, picture, .. } = &self.status;
        Scene {
            camera: self.camera,
            corner: self.placement.corner,
            board: size.rect(),
            edge: *edge,
            palette: self.palette,
            mean_density: bounds.map_or(0.0, |bounds| bounds.density(*population)),
            picture: picture.as_ref(),
        }
    }

    pub fn title(&self) -> String {
        let Status { name, generation, population, .. } = &self.status;
        let mark = if self.has_unsaved_edits() { "*" } else { "" };
        format!("gpulife - {name}{mark} - generation {generation} - population {population}")
    }

    /// It knows the board's own rule, and looks beside the board's file.
    pub fn rule_finder(&self) -> RuleFinder {
        let finder = self.rules.knowing(self.status.rule);
        self.status.file.as_ref().map_or(finder.clone(), |file| finder.beside(file))
    }

    pub fn send(&mut self, command: Command) {
        self.simulation.send(command);
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.status.has_unsaved_edits || self.simulation.has_edits_on_the_way(&self.status)
    }

    pub fn inform(&mut self, text: impl ToString) {
        self.message =
            Some(Message { text: text.to_string(), expiry: Some(Instant::now() + NOTICE_TIME) });
    }

    pub fn complain(&mut self, error: impl ToString) {
        self.message = Some(Message { text: error.to_string(), expiry: None });
    }

    fn hear_from_simulation(&mut self) {
        // In this order, the status is at least as new as every event.
        let events = self.simulation.events();
        self.status = self.simulation.status();
        self.editor.state = self.editor.state.min((self.status.rule.states() - 1) as u8);
        for event in events {
            match event {
                Event::Opened => {
                    (self.census, self.flight) = (None, None);
                    (self.editor, self.message, self.pending_fit) =
                        (Editor::default(), None, Some(self.status.opening_view()))
                }
                Event::Saved(path) => {
                    self.inform(format!("Saved {}", path.display()));
                    self.after_saving.take().into_iter().for_each(|action| self.act(action));
                }
                Event::Copied(text) => self.context.copy_text(text),
                Event::Parsed(cells) => (self.editor.floating, self.message) = (Some(cells), None),
                Event::Identified(answer) => {
                    if let Some(Dialog::Identify(waiting)) = &mut self.dialog {
                        *waiting = Some(answer);
                    }
                }
                Event::Counted(answer) => {
                    self.census = self.census.take().map(|_| CensusPanel::of(answer))
                }
                Event::Notice(text) => self.inform(text),
                Event::Warning(text) => self.complain(text),
                Event::Failed(text) => {
                    self.after_saving = None;
                    self.complain(text);
                }
            }
        }
    }

    fn use_keyboard(&mut self, ui: &Ui) {
        if !self.board_has_input || ui.ctx().text_edit_focused() {
            return;
        }
        // Tab and the arrows are ours here, and Space must not press a button as well.
        ui.memory_mut(|memory| {
            memory.move_focus(FocusDirection::None);
            memory.focused().into_iter().for_each(|widget| memory.surrender_focus(widget));
        });
        for event in ui.input(|input| input.events.clone()) {
            match (keys::action_for(&event), event) {
                (Some(action), _) => self.act(action),
                (None, egui::Event::Paste(text)) => {
                    self.send(Command::Parse(text, self.rule_finder()))
                }
                _ => {}
            }
        }
        // A key that opens a dialog must not also be typed into it.
        ui.input_mut(|input| {
            input
                .events
                .retain(|event| !matches!(event, egui::Event::Text(_) | egui::Event::Key { .. }))
        });
    }
}
