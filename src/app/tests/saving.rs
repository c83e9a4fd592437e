//! Tests of saving, and of recovering unsaved work.

use std::path::Path;

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use super::driver::Window;
use crate::app::dialogs::typed_path;
use crate::app::simulation::Opening;
use crate::app::workbench::Workbench;
use crate::backend::gpu::{Gpu, GpuSetup};
use crate::testing::gpu;
use crate::{Engine, Pattern};

fn read(path: &Path) -> Pattern {
    Pattern::read(std::fs::File::open(path).unwrap()).unwrap()
}

#[test]
fn saving_on_the_way_out_after_a_step_keeps_the_drawing() {
    let mut window = Window::open(None);
    [(0, 0), (5, 0), (10, 0)].into_iter().for_each(|cell| window.click(cell));
    window.key(Modifiers::NONE, Key::Tab);
    window.wait_for(1, 0);
    window.key(Modifiers::COMMAND, Key::Q);
    for text in ["Save your drawing?", "Save the present"] {
        window.wait_for_text(text);
        window.key(Modifiers::NONE, Key::Enter);
    }
    let path = window.answer_with_path("three.rle");
    window.wait(|window| window.workbench().model.is_closing);
    assert_eq!(read(&path).cells.population(), 3);
}

#[test]
fn a_named_file_is_saved_at_once_and_undoing_to_it_clears_the_mark() {
    let mut window = Window::open(None);
    let path = window.drop_file("row.rle", "3o!");
    window.wait_for(0, 3);
    window.click((0, 3));
    window.key(Modifiers::COMMAND, Key::S);
    window.wait_for_text("Saved");
    assert_eq!(read(&path).cells.population(), 4);

    window.click((1, 3));
    window.wait_for(0, 5);
    assert!(window.workbench().title().contains("row.rle*"));
    window.key(Modifiers::COMMAND, Key::Z);
    window.wait_for(0, 4);
    assert!(!window.workbench().title().contains('*'));
}

#[test]
fn a_selection_is_saved_alone() {
    let mut window = Window::open(Some("classic"));
    window.drag(Modifiers::SHIFT, (-38, -28), (-30, -20));
    window.key(Modifiers::SHIFT, Key::S);
    let path = window.answer_with_path("glider.rle");
    window.wait_for_text("Saved");
    assert_eq!((read(&path).cells.population(), &*window.state().status.name), (5, "classic"));
}

#[test]
fn a_typed_path_that_fails_can_be_corrected_and_may_start_with_a_tilde() {
    let mut window = Window::open(Some("glider"));
    window.key(Modifiers::COMMAND, Key::S);
    window.answer_with_path("missing/a.rle");
    window.wait_for_text("cannot write");
    window.answer_with_path("a.rle");
    window.wait_for_text("Saved");

    let home = std::env::home_dir().unwrap();
    assert_eq!([" ~/a.rle", "~a.rle"].map(typed_path), [home.join("a.rle"), "~a.rle".into()]);
}

#[test]
fn the_notes_are_edited_and_saved() {
    let mut window = Window::open(Some("glider"));
    window.key(Modifiers::COMMAND, Key::I);
    window.answer("My ship");
    window.wait(|window| window.workbench().title().contains('*'));
    window.key(Modifiers::COMMAND, Key::S);
    let path = window.answer_with_path("ship.rle");
    window.wait_for_text("Saved");
    assert_eq!(read(&path).notes().name.as_deref(), Some("My ship"));
}

#[test]
fn unsaved_work_is_offered_after_an_abrupt_end_but_not_once_it_is_discarded() {
    let folder = tempfile::tempdir().unwrap();
    let launch = || Window::launch(Engine::cpu(), None, Some(folder.path().join("settings.json")));
    let mut window = launch();
    window.drag(Modifiers::NONE, (0, 0), (2, 0));
    window.key(Modifiers::NONE, Key::Tab);
    window.wait_for(1, 3);
    window.click((9, 9));
    let copies =
        || std::fs::read_dir(folder.path().join("recovery")).into_iter().flatten().flatten();
    window.wait_for(1, 4);
    let mut other = launch();
    other.wait_for_simulation();
    assert!(other.state().recoverable.is_empty(), "the first window still has it");
    drop(window);

    let mut window = launch();
    window.choose("Recover it");
    window.wait_for(1, 4);
    window.key(Modifiers::NONE, Key::B);
    window.wait_for(0, 3);
    window.key(Modifiers::COMMAND, Key::R);
    window.wait_for_cells("3o!", (0, 0));
    window.key(Modifiers::COMMAND, Key::Q);
    window.choose("Discard");
    drop(window);
    assert_eq!(copies().count(), 0);
}

#[test]
fn each_abandoned_copy_is_offered_with_the_newest_first() {
    let folder = tempfile::tempdir().unwrap();
    let launch = |name| Window::launch(Engine::cpu(), name, Some(folder.path().join("s.json")));
    for (name, population) in [("glider", 6), ("block", 5), ("acorn", 8)] {
        let mut window = launch(Some(name));
        window.click((-2, 3));
        window.wait_for(0, population);
    }
    let mut window = launch(None);
    let mut choose_first = |label, offered: &str| {
        window.wait(|it| {
            it.state()
                .recoverable
                .first()
                .is_some_and(|it| it.summary.as_ref().unwrap().name == offered)
        });
        window.wait_for_text(&format!("ago: {offered}, 1 edit"));
        window.0.get_all_by_label(label).next().unwrap().click();
    };
    choose_first("Delete it", "acorn");
    choose_first("Recover it", "block");
    window.wait_for(0, 5);
    window.wait(|window| window.state().recoverable.len() == 1);
    assert_eq!(std::fs::read_dir(folder.path().join("recovery")).unwrap().count(), 2);
}

#[test]
fn the_work_moves_to_a_new_window_when_the_gpu_is_lost() {
    let failing = GpuSetup::new(Gpu::find(None).unwrap());
    let device = failing.gpu.clone();
    let mut window = Window::launch(Engine::on_gpu(failing), Some("acorn"), None);
    window.drop_file("block.rle", "2o$2o!");
    window.wait_for(0, 4);
    window.go_to("70");
    window.wait_for(70, 4);
    window.click((3, 3));
    window.wait_for(70, 5);
    device.device.destroy();

    let resumption = window.0.state_mut().take().unwrap().model.simulation.finish();
    let mut window = Window::of(move |context| {
        let opening = Opening::Resumption(&resumption);
        Workbench::new(context, &gpu().gpu, &Engine::cpu(), opening, false, None)
    });
    window.wait_for(70, 5);
    assert!(window.workbench().title().contains("block.rle*"));
    window.key(Modifiers::COMMAND, Key::Z);
    window.wait_for(70, 4);
}
