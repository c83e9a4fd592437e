//! Tests of saving, and of recovering unsaved work.

use std::path::Path;

use egui::{Key, Modifiers};

use super::driver::Window;
use crate::app::dialogs::typed_path;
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
    window.wait(|_| copies().any(|it| it.path().join("present.gpulife").exists()));
    assert!(launch().state().recoverable.is_none(), "the first window still has it");
    drop(window);

    let mut window = launch();
    window.choose("Recover it");
    window.wait_for(1, 4);
    window.key(Modifiers::NONE, Key::B);
    window.wait_for_text("further back");
    window.key(Modifiers::COMMAND, Key::R);
    window.wait_for_cells("3o!", (0, 0));
    window.key(Modifiers::COMMAND, Key::Q);
    window.choose("Discard");
    drop(window);
    assert_eq!(copies().count(), 0);
}
