//! One frame of the window: read the simulation's status, show the panels, and apply their actions.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{CentralPanel, FocusDirection, Panel, Ui};

use super::action::{Actions, FileAction};
use super::input_order::InputOrder;
use super::model::Model;
use super::panels::canvas::Canvas;
use super::panels::gallery::Gallery;
use super::panels::library::Library;
use super::panels::{
    MIN_WIDTH_FOR_ONE_ROW, banners, graph, inspector, overlays, status, timeline, toolbar,
};
use super::settings::SettingsFile;
use super::simulation::{Command, Opening, Simulation, Status, ViewRequest};
use super::state::{Host, State};
use super::view::Tracking;
use super::{apply, gallery_entry, keys, theme};
use crate::backend::gpu::Gpu;
use crate::board::setup::Setup;
use crate::render::view::Scene;
use crate::{Engine, Result};

/// The minimum size of the window on a desktop, in points. Every control fits in it.
pub const MIN_WINDOW_SIZE: [f32; 2] = [640.0, 480.0];

/// The contents of the window, which are the same on a desktop and in a page.
pub struct Workbench {
    pub model: Model,
    settings_file: Option<SettingsFile>,
    /// The library panel, while it is open. It keeps its own search text, outside the `State`.
    library: Option<Library>,
    gallery: Option<Gallery>,
    canvas: Canvas,
    /// The view that the simulation thread was last told of.
    view_request: ViewRequest,
}

impl Workbench {
    /// Opens the board of `opening`. If that is an empty `Setup`, the window opens on the gallery.
    pub fn new(
        context: &egui::Context,
        gpu: &Arc<Gpu>,
        engine: &Engine,
        opening: Opening,
        paused: bool,
        settings_path: Option<PathBuf>,
    ) -> Result<Self> {
        theme::install(context);
        context.add_plugin(InputOrder::default());
        let repaint = context.clone();
        let recovery_folder = settings_path.as_ref().map(|path| path.with_file_name("recovery"));
        let parts_folder = settings_path.as_ref().map(|path| path.with_file_name("parts"));
        let settings_file = settings_path.map(SettingsFile::open);
        let settings = settings_file.as_ref().map(|file| file.stored.clone()).unwrap_or_default();
        let shows_gallery = matches!(opening, Opening::Setup(setup) if *setup == Setup::default());
        let (opening, paused) = match opening {
            _ if shows_gallery => {
                (Opening::Setup(&gallery_entry::ALL[0].setup(gpu, settings.theme)), paused)
            }
            Opening::Setup(setup) => {
                let rule_finder = settings.finder(&setup.rule_finder);
                (Opening::Setup(&Setup { rule_finder, ..setup.clone() }), paused)
            }
            Opening::Link(link) => (opening, paused || link.is_running == Some(false)),
            Opening::Resumption(_) => (opening, true),
        };
        let mut simulation =
            Simulation::start(gpu, engine, opening, paused, move || repaint.request_repaint())?;
        simulation.send(Command::PauseWhenPeriodic(settings.pauses_when_periodic));
        let mut state = State::new(gpu.clone(), engine.clone(), simulation.status(), settings);
        (state.shows_gallery, state.parts_folder) = (shows_gallery, parts_folder);
        state.editor.tool = state.initial_tool();
        simulation.send(Command::KeepRecoveryCopy(recovery_folder));
        let mut model = Model::new(context.clone(), state, simulation);
        apply::script::apply(&mut model, &Default::default());
        if let Opening::Link(link) = opening {
            apply::link::apply(&mut model, link);
        }
        Ok(Self {
            model,
            settings_file,
            library: None,
            gallery: None,
            canvas: Canvas::default(),
            view_request: ViewRequest::default(),
        })
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let actions = &mut Actions::default();
        apply::simulation_updates(&mut self.model);
        if let Some(Ok(answer)) = self.model.file_chooser.as_ref().map(|it| it.try_recv()) {
            self.model.file_chooser = None;
            actions.0.extend(answer.map(Into::into));
        }
        let has_modal = self.model.dialog.as_ref().is_some_and(|dialog| dialog.is_modal());
        let board_has_input = !has_modal && !egui::Popup::is_any_open(ui.ctx());
        if board_has_input && !ui.ctx().text_edit_focused() {
            use_keyboard(ui, self.model.state.host, actions);
        }
        let dropped =
            ui.input(|it| it.raw.dropped_files.first().map(|file| file.path().to_owned()));
        if let Some(path) = dropped {
            actions.push(FileAction::OpenPath(path));
        }
        self.apply(actions);
        apply::script::play_waypoints(&mut self.model);
        theme::follow(ui.ctx(), self.model.state.appearance.theme);

        self.show_panels(ui, actions);
        CentralPanel::no_frame().show(ui, |ui| {
            let size = ui.available_size().max(egui::Vec2::ZERO);
            let area = egui::Rect::from_min_size(ui.max_rect().min, size);
            let State { view, status, editor, .. } = &mut self.model.state;
            view.camera.is_hexagonal = status.rule.is_hexagonal();
            view.place(area, status.board_rect(), ui.ctx());
            status
                .density_map
                .iter()
                .for_each(|it| view.advance_tracking(it.generation, status.board_rect()));
            let live = status.bounds.filter(|_| !editor.is_drawing() && !status.is_replaying);
            if live.is_some_and(|live| view.track(live, status.board_rect())) {
                ui.ctx().request_repaint();
            }
            self.canvas.show(ui, area, board_has_input, &self.model.state, actions);
            self.apply(actions);
            apply::update_aiming(&mut self.model);
            overlays::show(&ui.painter_at(area), &self.model.state);
            banners::show(ui.ctx(), area, &self.model.state, actions);
        });
        let Model { dialog, state, .. } = &mut self.model;
        if dialog.take_if(|dialog| dialog.show(ui.ctx(), state, actions)).is_some() {
            ui.ctx().request_repaint();
        }
        self.apply(actions);
        self.send_view_request();
        self.settings_file.iter_mut().for_each(|file| file.keep(&self.model.state.settings));
    }

    /// What the GPU needs in order to draw the board in this frame.
    pub fn scene(&self) -> Scene<'_> {
        let State { status, view, .. } = &self.model.state;
        Scene {
            camera: view.camera,
            corner: view.corner,
            board: status.board_rect(),
            edge: status.edge,
            palette: self.model.state.palette(),
            has_grid: self.model.state.appearance.has_grid,
            mean_density: status.bounds.map_or(0.0, |bounds| bounds.density(status.population)),
            density_map: status.density_map.as_ref(),
        }
    }

    pub fn title(&self) -> String {
        let Status { name, generation, population, .. } = &self.model.state.status;
        let mark = if self.model.has_unsaved_edits() { "*" } else { "" };
        format!("gpulife - {name}{mark} - generation {generation} - population {population}")
    }

    fn show_panels(&mut self, ui: &mut Ui, actions: &mut Actions) {
        let state = &self.model.state;
        if state.host == Host::Viewer {
            Panel::bottom("viewer").show(ui, |ui| toolbar::show_in_viewer(ui, state, actions));
            return;
        }
        Panel::top("toolbar").show(ui, |ui| toolbar::show(ui, state, actions));
        Panel::bottom("status").show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            timeline::show(ui, &state.status, actions);
            status::show(ui, state, actions);
        });
        // On a phone, an open panel takes the gallery's room.
        let is_narrow = ui.available_width() < MIN_WIDTH_FOR_ONE_ROW;
        let is_small = is_narrow || ui.ctx().content_rect().height() < MIN_WINDOW_SIZE[1];
        let has_side_panel = state.shows_library || state.inspection.tab.is_some();
        self.gallery.take_if(|it| !state.shows_gallery || it.theme != state.settings.theme);
        if state.shows_gallery && !(is_small && (has_side_panel || state.settings.shows_graph)) {
            let gallery = self
                .gallery
                .get_or_insert_with(|| Gallery::new(ui.ctx().clone(), state.settings.theme));
            Panel::bottom("gallery")
                .resizable(false)
                .show(ui, |ui| gallery.show(ui, state, actions));
        }
        let fixed = |panel: Panel, size: f32| panel.resizable(false).exact_size(size.floor());
        let room = ui.available_size();
        let beside_or_below = |beside: Panel, name: &str| match is_narrow {
            true => fixed(Panel::bottom((name, "below")), room.y * 0.55),
            false => fixed(beside, (room.x / 3.0).clamp(213.0, 250.0)),
        };
        self.library = state.shows_library.then(|| self.library.take().unwrap_or_default());
        let has_room_for_library = !is_narrow || state.inspection.tab.is_none();
        if let Some(library) = self.library.as_mut().filter(|_| has_room_for_library) {
            beside_or_below(Panel::left("library"), "library")
                .show(ui, |ui| library.show(ui, state, actions));
        }
        if let Some(tab) = state.inspection.tab {
            beside_or_below(Panel::right("inspector"), "inspector")
                .show(ui, |ui| inspector::show(ui, tab, state, actions));
        }
        if state.settings.shows_graph {
            fixed(Panel::bottom("graph"), 104.0).show(ui, |ui| graph::show(ui, state, actions));
        }
    }

    fn apply(&mut self, actions: &mut Actions) {
        actions.0.drain(..).for_each(|action| apply::action(&mut self.model, action));
    }

    fn send_view_request(&mut self) {
        let State { view, status, editor, .. } = &self.model.state;
        let view_request = ViewRequest {
            region: view.camera.visible_region(status.board_rect()),
            wants_heat: self.model.state.palette().heat.is_some(),
            wants_graph: self.model.state.settings.shows_graph,
            wants_cells: editor.paste.is_some() || status.is_selection_floating,
            pointer: self.model.state.pointer_cell.filter(|_| status.rule.states() > 2),
            follows: matches!(view.tracking, Some(Tracking::Follow | Tracking::AutoFit)),
        };
        if std::mem::replace(&mut self.view_request, view_request) != view_request {
            self.model.send(Command::SetView(view_request));
        }
    }
}

fn use_keyboard(ui: &Ui, host: Host, actions: &mut Actions) {
    // Take the focus from egui, or Tab and the arrows would move it and Space would press a button.
    ui.memory_mut(|memory| {
        memory.move_focus(FocusDirection::None);
        memory.focused().into_iter().for_each(|widget| memory.surrender_focus(widget));
    });
    ui.input(|input| {
        actions.0.extend(input.events.iter().filter_map(|it| keys::action_for(it, host)))
    });
    // A key that opens a dialog must not be typed into it as well.
    ui.input_mut(|input| {
        input.events.retain(|it| !matches!(it, egui::Event::Text(_) | egui::Event::Key { .. }))
    });
}
