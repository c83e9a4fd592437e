//! The whole window but for its pixels, driven as a user would.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, Theme};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::app::editor::Cell;
use crate::app::files::Purpose;
use crate::app::simulation::Periodicity;
use crate::app::workbench::Workbench;
use crate::render::palette;
use crate::setup::Setup;
use crate::testing::{gpu, gpu_engine, rule, size};
use crate::{Engine, Overrides, Pattern, Rect};

/// Only a hung simulation takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

struct Window(Harness<'static, Option<Workbench>>);

impl Window {
    /// Paused, on a built-in pattern or else an empty torus.
    fn open(pattern: Option<&str>) -> Self {
        Self::open_on(gpu_engine(), pattern)
    }

    fn open_on(engine: Engine, pattern: Option<&str>) -> Self {
        let overrides =
            Overrides { size: pattern.is_none().then(|| size(80, 60)), ..Default::default() };
        let setup = Setup {
            pattern: pattern.map(PathBuf::from),
            soup: None,
            overrides,
            ..Setup::default()
        };
        let show = move |ui: &mut egui::Ui, workbench: &mut Option<Workbench>| {
            let new = || Workbench::new(ui.ctx(), &gpu().gpu, &engine, &setup, true).unwrap();
            workbench.get_or_insert_with(new).show(ui);
        };
        let builder = Harness::builder().with_size([1100.0, 760.0]).with_pixels_per_point(1.5);
        let mut window = Self(builder.with_step_dt(0.02).build_ui_state(show, None));
        window.0.run_steps(3);
        window
    }

    fn workbench(&mut self) -> &mut Workbench {
        self.0.state_mut().as_mut().unwrap()
    }

    #[track_caller]
    fn wait(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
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
    fn wait_for_text(&mut self, text: &str) {
        self.wait(|window| window.0.query_all_by_label_contains(text).next().is_some());
        // A new popup takes a few frames to find its place.
        self.0.run_steps(3);
    }

    #[track_caller]
    fn wait_for(&mut self, generation: u64, population: u64) {
        let ending = format!("generation {generation} - population {population}");
        self.wait(|window| {
            window.workbench().title().ends_with(&ending) && !window.workbench().status.is_running
        });
    }

    #[track_caller]
    fn choose(&mut self, label: &str) {
        self.wait_for_text(label);
        self.0.get_by_label(label).click();
        self.0.run_steps(3);
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.0.run_steps(3);
    }

    fn answer(&mut self, text: &str) {
        self.0.event(Event::Text(text.to_owned()));
        self.key(Modifiers::NONE, Key::Enter);
    }

    /// The first pixel of a cell, which is where rounding would miss it.
    fn point_of(&mut self, cell: Cell) -> Pos2 {
        let Workbench { camera, placement, .. } = self.workbench();
        [0, 1]
            .map(|axis| ((placement.corner[axis] + camera.pixel_of(cell)[axis]) / 1.5) as f32)
            .into()
    }

    fn drag(&mut self, modifiers: Modifiers, from: Cell, to: Cell) {
        for (cell, pressed) in [(from, true), (to, false)] {
            let pos = self.point_of(cell);
            self.0.event(Event::PointerMoved(pos));
            self.0.event(Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers,
            });
        }
        self.0.step();
    }

    fn click(&mut self, cell: Cell) {
        self.drag(Modifiers::NONE, cell, cell);
    }

    /// Copies the selection, and returns the clipboard's text.
    fn copied(&mut self) -> String {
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

    fn drop_file(&mut self, path: &Path) {
        self.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path.to_owned())));
        self.0.step();
    }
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

#[test]
fn a_click_flips_only_the_cell_under_the_pointer() {
    let mut window = Window::open(None);
    for (factor, cell) in [(1.7, (-7, -5)), (0.3, (-31, 12)), (0.2, (-40, -30))] {
        let (pivot, board) = ([333.0, 217.0], size(80, 60).rect());
        window.workbench().camera.zoom_about(pivot, factor, board);
        window.click(cell);
        window.wait_for(0, 1);
        assert_eq!(window.workbench().status.bounds, Some(Rect::of_cell(cell)));
        window.click(cell);
        window.wait_for(0, 0);
    }
}

#[test]
fn a_stroke_paints_or_erases_and_is_one_step_to_undo() {
    let mut window = Window::open(None);
    window.drag(Modifiers::NONE, (-10, 0), (9, 0));
    window.wait_for(0, 20);
    window.drag(Modifiers::NONE, (5, 0), (15, 0));
    window.wait_for(0, 15);
    window.key(Modifiers::COMMAND, Key::Z);
    window.wait_for(0, 20);
    window.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    window.wait_for(0, 15);
}

#[test]
fn the_board_steps_goes_back_and_resets() {
    let mut window = Window::open(Some("r-pentomino"));
    window.choose("Step");
    window.wait_for(1, 6);
    window.key(Modifiers::NONE, Key::G);
    window.answer("1,103");
    window.wait_for(1103, 116);
    window.key(Modifiers::NONE, Key::G);
    window.answer("+2^4");
    window.wait_for(1119, 116);
    window.key(Modifiers::NONE, Key::G);
    window.answer("1.103e3");
    window.wait_for(1103, 116);
    window.key(Modifiers::NONE, Key::Tab);
    window.wait_for(1104, 116);
    window.choose("Back");
    window.wait_for(1103, 116);
    window.key(Modifiers::COMMAND, Key::R);
    window.wait_for(0, 5);
}

#[test]
fn a_selection_is_cut_as_rle_and_pasted_turned() {
    let mut window = Window::open(None);
    window.drag(Modifiers::NONE, (0, 0), (2, 0));
    window.drag(Modifiers::SHIFT, (0, 0), (3, 1));
    window.0.event(Event::Cut);
    let expected = OutputCommand::CopyText("x = 4, y = 2, rule = B3/S23\n3o!\n".to_owned());
    window.wait(|window| window.0.output().platform_output.commands.contains(&expected));
    window.wait_for(0, 0);

    window.0.event(Event::Paste("x=3,y=1\n3o".to_owned()));
    window.choose("Turn (R)");
    window.click((-20, -20));
    window.wait_for(0, 3);
    assert_eq!(
        window.workbench().status.bounds,
        Some(Rect { x: -20, y: -21, width: 1, height: 3 })
    );
}

#[test]
fn a_bad_paste_or_file_shows_its_error_and_leaves_the_board() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::open(Some("classic")));
    window.0.event(Event::Paste("hello".to_owned()));
    window.wait_for_text("cannot paste: line 1, column 1");

    let path = folder.path().join("bad.rle");
    std::fs::write(&path, "x = 3, y = 1\n2o?o!").unwrap();
    window.drop_file(&path);
    window.wait_for_text("bad.rle: line 2, column 3");
    window.wait_for(0, 14);

    std::fs::write(&path, "x = 3, y = 1\n3o!").unwrap();
    window.drop_file(&path);
    window.wait_for(0, 3);
}

#[test]
fn unsaved_drawing_is_not_discarded_without_asking() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::open(None));
    window.click((1, 1));
    window.key(Modifiers::COMMAND, Key::Q);
    window.choose("Cancel");
    assert!(!window.workbench().is_closing);

    let path = folder.path().join("drawing.rle");
    window.workbench().use_file(Purpose::Save { then: None }, path.clone());
    window.wait_for_text("Saved");
    assert_eq!(Pattern::read(std::fs::File::open(path).unwrap()).unwrap().cells.population(), 1);
    window.key(Modifiers::COMMAND, Key::Q);
    assert!(window.workbench().is_closing);
}

#[test]
fn a_typed_path_starts_as_the_open_file_and_replaces_no_other_unasked() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::open(Some("glider")));
    let [first, two] = ["pattern.rle", "two.rle"].map(|name| folder.path().join(name));
    let text_of = |path: &Path| std::fs::read_to_string(path).unwrap();
    let start_saving = |window: &mut Window| {
        window.workbench().ask_for_typed_path(Purpose::Save { then: None });
        window.wait_for_text("Save to a file");
    };
    start_saving(&mut window);
    window.answer(first.to_str().unwrap());
    window.wait_for_text("Saved");
    let glider = text_of(&first);

    std::fs::write(&two, "2o!").unwrap();
    window.drop_file(&two);
    window.wait_for(0, 2);
    start_saving(&mut window);
    window.key(Modifiers::NONE, Key::Enter);
    window.wait(|_| text_of(&two).starts_with("#CXRLE"));

    start_saving(&mut window);
    window.answer(first.to_str().unwrap());
    window.wait_for_text("already exists");
    window.key(Modifiers::NONE, Key::Enter);
    window.choose("Cancel");
    window.wait_for_text("Save to a file");
    assert_eq!(text_of(&first), glider);

    window.key(Modifiers::NONE, Key::Enter);
    window.wait_for_text("already exists");
    window.0.get_by_label("Replace").click();
    window.wait(|_| text_of(&first) == text_of(&two));
}

#[test]
fn a_typed_path_asks_before_a_picture_replaces_another() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::open(None));
    std::fs::write(folder.path().join("two.rle"), "2o!").unwrap();
    std::fs::write(folder.path().join("two.png"), "old").unwrap();
    window.drop_file(&folder.path().join("two.rle"));
    window.wait_for(0, 2);
    window.workbench().ask_for_typed_path(Purpose::Export);
    window.wait_for_text("Save to a file");
    window.key(Modifiers::NONE, Key::Enter);
    window.wait_for_text("two.png already exists");
}

#[test]
fn the_library_is_searched_and_stamped() {
    let mut window = Window::open(None);
    window.choose("Library");
    window.0.get_by_role(egui::accesskit::Role::TextInput).focus();
    window.0.event(Event::Text("gun".to_owned()));
    window.0.run_steps(3);
    assert!(window.0.query_by_label("block").is_none());
    window.choose("gosper-gun");
    window.click((0, 0));
    window.wait_for(0, 36);
}

#[test]
fn a_new_board_is_made_in_a_dialog_and_its_rule_changed_in_place() {
    let mut window = Window::open(Some("classic"));
    window.key(Modifiers::COMMAND, Key::N);
    for label in ["Million", "soup"] {
        window.choose(label);
    }
    window.wait_for_text("out of memory");
    for label in ["256", "empty", "dead", "Create"] {
        window.choose(label);
    }
    window.wait_for_text("256 × 256 dead");

    window.click((0, 0));
    window.key(Modifiers::NONE, Key::U);
    window.answer("seeds");
    window.wait(|window| window.workbench().status.rule == rule("B2/S"));
    window.wait_for(0, 1);
}

#[test]
fn a_suffix_in_the_rule_dialog_changes_the_board_if_the_cells_fit() {
    let mut window = Window::open(Some("acorn"));
    window.key(Modifiers::NONE, Key::U);
    window.answer("B3/S23:P80,60");
    window.wait_for_text("80 × 60 dead");
    window.wait_for(0, 7);

    window.key(Modifiers::NONE, Key::U);
    window.answer("HighLifeHistory:T5");
    window.wait_for_text("needs 7x3");
    assert_eq!(window.workbench().status.rule, rule("Life"));
}

#[test]
fn a_rule_with_states_is_drawn_in_any_of_them_and_undone() {
    let mut window = Window::open(None);
    window.key(Modifiers::NONE, Key::U);
    window.answer("WireWorld");
    window.wait_for_text("Draw in state");
    window.choose("3");
    window.drag(Modifiers::NONE, (0, 0), (4, 0));
    window.wait_for(0, 5);
    window.key(Modifiers::NONE, Key::Num1);
    window.click((1, 0));
    window.click((2, 0));
    window.key(Modifiers::COMMAND, Key::Z);
    window.key(Modifiers::NONE, Key::Tab);
    window.wait_for(1, 5);
    window.key(Modifiers::COMMAND, Key::A);
    assert!(window.copied().ends_with("rule = WireWorld\nABA2C!\n"));

    window.key(Modifiers::NONE, Key::U);
    window.answer("Life");
    window.wait(|window| window.workbench().status.rule == rule("Life"));
    window.key(Modifiers::COMMAND, Key::Z);
    window.wait_for_text("Draw in state");
    assert!(window.copied().ends_with("ABA2C!\n"));
}

#[test]
fn a_library_pattern_for_another_rule_opens_on_its_own_board() {
    let mut window = Window::open(None);
    window.key(Modifiers::NONE, Key::L);
    window.0.get_by_role(egui::Role::TextInput).focus();
    window.0.run_steps(2);
    window.0.event(Event::Text("brian".to_owned()));
    window.choose("brain-wheel");
    window.wait_for(0, 8);
    assert_eq!(window.workbench().status.rule, rule("Brian's Brain"));
    window.choose("brain-ship");
    assert_eq!(window.workbench().editor.floating.as_ref().unwrap().highest_state(), 2);
}

#[test]
fn the_census_settles_the_board_and_a_click_flies_to_an_object() {
    let mut window = Window::open(Some("r-pentomino"));
    window.key(Modifiers::NONE, Key::C);
    window.wait_for_text("1 × unresolved");
    window.choose("Settle and count");
    window.wait_for_text("8 × block");
    window.wait(|window| {
        window.workbench().status.population == 116 && window.workbench().status.target.is_none()
    });
    window.choose("6 × glider");
    window.wait(|window| window.workbench().flight.is_none());
    let glider = window.copied().parse::<Pattern>().unwrap().cells;
    assert_eq!(glider.population(), 5);
    let Workbench { camera, editor, .. } = window.workbench();
    let middle = camera.cell_at(camera.viewport.map(|length| length / 2.0));
    assert!(editor.selection.unwrap().contains(Rect::of_cell(middle)));
}

#[test]
fn a_period_is_announced_pauses_the_run_and_is_forgotten_on_a_clear() {
    let mut window = Window::open(Some("pulsar"));
    window.choose(" Control ");
    window.choose("Pause when periodic");
    window.key(Modifiers::NONE, Key::Escape);
    window.key(Modifiers::NONE, Key::Space);
    window.wait_for_text("Period 3 since generation 0");
    assert!(!window.workbench().status.is_running);

    window.key(Modifiers::COMMAND, Key::Delete);
    window.wait_for(0, 0);
    assert_eq!(window.workbench().status.periodicity, Periodicity::Unknown);
}

#[test]
fn a_selection_is_identified_on_its_own() {
    let mut window = Window::open(Some("classic"));
    window.drag(Modifiers::SHIFT, (-38, -28), (-30, -20));
    window.choose("Identify");
    window.wait_for_text("Spaceship, c/4 diagonal");
    window.wait_for_text("xq4_153");
}

#[test]
fn a_selection_keeps_its_parity_under_a_flashing_background() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::open(None));
    let path = folder.path().join("flashing.rle");
    std::fs::write(&path, "x = 2, y = 2, rule = B02a8/S012ae4:T80,60\n2o$o!").unwrap();
    window.drop_file(&path);
    window.wait_for(0, 3);
    window.choose("Step");
    window.wait_for(1, 8);
    window.drag(Modifiers::SHIFT, (-9, -9), (9, 9));
    window.choose("Identify");
    window.wait_for_text("Grows with period 2");
}

#[test]
fn the_theme_changes_and_the_keys_are_listed() {
    let mut window = Window::open(None);
    window.0.ctx.set_theme(Theme::Dark);
    window.key(Modifiers::NONE, Key::T);
    assert!(window.workbench().palette == palette::LIGHT);
    window.key(Modifiers::SHIFT, Key::Questionmark);
    window.wait_for_text("Run or pause");
}

#[test]
fn hashlife_takes_long_steps_both_ways_and_its_cells_can_be_edited() {
    let mut window = Window::open_on(Engine::hashlife(), Some("glider"));
    window.wait_for_text("HashLife");
    (0..25).for_each(|_| window.key(Modifiers::NONE, Key::D));
    window.key(Modifiers::NONE, Key::H);
    (0..2).for_each(|_| window.key(Modifiers::NONE, Key::N));
    window.wait_for(1 << 25, 5);
    window.key(Modifiers::NONE, Key::B);
    window.wait_for(1 << 24, 5);
    window.click((1, 1));
    window.wait_for(1 << 24, 6);
    window.key(Modifiers::COMMAND, Key::Z);
    window.wait_for(1 << 24, 5);

    window.key(Modifiers::NONE, Key::G);
    window.answer("2^32");
    window.wait_for_text("border of the open board");
}
