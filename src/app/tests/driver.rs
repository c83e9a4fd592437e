//! Runs the whole window without drawing its pixels, and drives it with keys and clicks as a user
//! would.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use crate::app::action::{Action, EditAction};
use crate::app::apply;
use crate::app::simulation::Opening;
use crate::app::state::State;
use crate::app::view::{Cell, View};
use crate::app::workbench::Workbench;
use crate::board::setup::Setup;
use crate::testing::{cells, gpu, gpu_engine, size};
use crate::{Engine, Overrides};

/// Only a hung simulation takes this long.
const TIMEOUT: Duration = Duration::from_secs(120);

/// egui's test harness around the window, and a temporary folder for the test's files.
pub struct Window(pub Harness<'static, Option<Workbench>>, TempDir);

impl Window {
    /// Opens a paused window on a built-in pattern, or on an empty 80 × 60 torus.
    pub fn open(pattern: Option<&str>) -> Self {
        Self::launch(gpu_engine(), pattern, None)
    }

    pub fn launch(engine: Engine, pattern: Option<&str>, settings: Option<PathBuf>) -> Self {
        let overrides =
            Overrides { size: pattern.is_none().then(|| size(80, 60)), ..Default::default() };
        let setup = Setup { pattern: pattern.map(PathBuf::from), overrides, ..Setup::default() };
        Self::of(move |context| {
            let opening = Opening::Setup(&setup);
            Workbench::new(context, &gpu().gpu, &engine, opening, true, settings.clone())
        })
    }

    /// Opens a window on the workbench that `new` makes.
    pub fn of(new: impl Fn(&egui::Context) -> crate::Result<Workbench> + 'static) -> Self {
        let show = move |ui: &mut egui::Ui, workbench: &mut Option<Workbench>| {
            workbench.get_or_insert_with(|| new(ui.ctx()).unwrap()).show(ui);
        };
        let builder = Harness::builder().with_size([1100.0, 760.0]).with_pixels_per_point(1.5);
        let mut window = Self(
            builder.with_step_dt(0.02).build_ui_state(show, None),
            tempfile::tempdir().unwrap(),
        );
        window.0.run_steps(3);
        window.workbench().model.has_file_dialog = false;
        window
    }

    pub fn workbench(&mut self) -> &mut Workbench {
        self.0.state_mut().as_mut().unwrap()
    }

    pub fn state(&mut self) -> &mut State {
        &mut self.workbench().model.state
    }

    pub fn act(&mut self, action: impl Into<Action>) {
        apply::action(&mut self.workbench().model, action.into());
    }

    #[track_caller]
    pub fn wait(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        let deadline = Instant::now() + TIMEOUT;
        loop {
            self.0.step();
            if is_done(self) {
                return;
            }
            assert!(Instant::now() < deadline, "stuck at {}", self.workbench().title());
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    #[track_caller]
    pub fn wait_for_text(&mut self, text: &str) {
        self.wait(|window| window.0.query_all_by_label_contains(text).next().is_some());
        // A new popup takes a few frames to find its place.
        self.0.run_steps(3);
    }

    #[track_caller]
    pub fn wait_for(&mut self, generation: u64, population: u64) {
        let ending = format!("generation {generation} - population {population}");
        self.wait(|window| {
            window.workbench().title().ends_with(&ending) && !window.state().status.is_running
        });
    }

    /// Waits for the control with this label, and clicks it.
    #[track_caller]
    pub fn choose(&mut self, label: &str) {
        self.wait_for_text(label);
        self.0.get_by_label(label).click();
        self.0.run_steps(3);
    }

    #[track_caller]
    pub fn choose_each(&mut self, labels: &[&str]) {
        labels.iter().for_each(|label| self.choose(label));
    }

    /// Opens a menu, and then one of its submenus.
    pub fn open_submenu(&mut self, menu: &str, submenu: &str) {
        self.choose(menu);
        self.0.get_by_label_contains(submenu).click();
        self.0.run_steps(3);
    }

    pub fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.0.run_steps(3);
    }

    /// Types `text` into the open dialog, and presses Enter.
    pub fn answer(&mut self, text: &str) {
        self.0.event(Event::Text(text.to_owned()));
        self.key(Modifiers::NONE, Key::Enter);
    }

    /// Types the path of `name` in the test's folder into a dialog, and returns that path.
    pub fn answer_with_path(&mut self, name: &str) -> PathBuf {
        self.answer(self.path(name).to_str().unwrap());
        self.path(name)
    }

    /// The path of `name` in the test's folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.1.path().join(name)
    }

    pub fn change_rule(&mut self, rule: &str) {
        self.key(Modifiers::NONE, Key::U);
        self.answer(rule);
    }

    pub fn go_to(&mut self, generation: &str) {
        self.key(Modifiers::NONE, Key::G);
        self.answer(generation);
    }

    pub fn search_library(&mut self, text: &str) {
        self.0.get_by_role(egui::Role::TextInput).focus();
        self.0.event(Event::Text(text.to_owned()));
        self.0.run_steps(3);
    }

    pub fn start_paste(&mut self, text: &str) {
        self.0.event(Event::Paste(text.to_owned()));
    }

    /// The position of a cell's top-left pixel. Tests click there because a rounding error would
    /// make that click miss the cell.
    pub fn point_of(&mut self, cell: Cell) -> Pos2 {
        let View { camera, corner, .. } = self.state().view;
        [0, 1].map(|axis| ((corner[axis] + camera.pixel_of(cell)[axis]) / 1.5) as f32).into()
    }

    pub fn drag(&mut self, modifiers: Modifiers, from: Cell, to: Cell) {
        for (cell, pressed) in [(from, true), (to, false)] {
            let pos = self.point_of(cell);
            self.0.event(Event::PointerMoved(pos));
            self.0.event(left_button(pos, pressed, modifiers));
        }
        self.0.step();
    }

    pub fn click(&mut self, cell: Cell) {
        self.drag(Modifiers::NONE, cell, cell);
    }

    /// Clicks this fraction of the way along the timeline slider.
    pub fn scrub(&mut self, share: f32) {
        self.0.run_steps(2);
        let slider = self.0.get_by_role_and_label(egui::Role::Slider, "Timeline").rect();
        let pos = slider.shrink(1.0).lerp_inside(egui::vec2(share, 0.5));
        self.0.event(Event::PointerMoved(pos));
        for pressed in [true, false] {
            self.0.event(left_button(pos, pressed, Modifiers::NONE));
            self.0.step();
        }
    }

    /// Copies the selection, and returns the clipboard's text.
    pub fn copied(&mut self) -> String {
        let text = |window: &mut Self| {
            window.0.output().platform_output.commands.iter().find_map(|command| match command {
                OutputCommand::CopyText(text) => Some(text.clone()),
                _ => None,
            })
        };
        self.0.event(Event::Copy);
        self.wait(|window| text(window).is_some());
        text(self).unwrap()
    }

    /// Pastes text, and clicks with its middle on `cell`.
    pub fn paste(&mut self, text: &str, cell: Cell) {
        self.start_paste(text);
        self.wait_for_text("Click to place");
        self.click(cell);
    }

    /// Waits until the board has exactly the cells of `rle`, with their top-left corner at (x, y).
    #[track_caller]
    pub fn wait_for_cells(&mut self, rle: &str, (x, y): Cell) {
        let expected = cells(rle);
        let area = expected.bounds().unwrap().moved(x, y);
        self.wait_for_simulation();
        self.wait(|window| window.state().status.bounds == Some(area));
        let selection = self.state().editor.selection;
        self.act(EditAction::Select(Some(area)));
        assert_eq!(cells(&self.copied()), expected);
        self.act(EditAction::Select(selection));
    }

    /// Waits until the simulation has carried out every command so far.
    pub fn wait_for_simulation(&mut self) {
        self.wait(|window| {
            let model = &window.workbench().model;
            model.simulation.is_up_to_date(&model.state.status)
        });
    }

    /// Writes a file in the test's folder, drops the file on the window, and returns its path.
    pub fn drop_file(&mut self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::write(&path, contents).unwrap();
        self.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path.clone())));
        self.0.step();
        path
    }
}

pub fn left_button(pos: Pos2, pressed: bool, modifiers: Modifiers) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers }
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}
