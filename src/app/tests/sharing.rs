//! Tests of making and opening links.

use egui::{Key, Modifiers};

use super::driver::Window;
use crate::Engine;
use crate::app::action::ViewAction;
use crate::app::link::Link;
use crate::app::simulation::{Command, Opening};
use crate::app::workbench::Workbench;
use crate::testing::gpu;

fn open_link(link: Link) -> Window {
    Window::of(move |context| {
        Workbench::new(
            context,
            &gpu().gpu,
            &Engine::auto_with_gpu(None),
            Opening::Link(&link),
            false,
            None,
        )
    })
}

fn share(window: &mut Window) -> Window {
    window.act(Command::Share);
    window.wait(|window| window.workbench().model.link.is_some());
    open_link(Link::of_fragment(&window.workbench().model.link.take().unwrap()).unwrap())
}

#[test]
fn a_link_opens_with_the_senders_view_paused_or_running() {
    let mut window = Window::open(None);
    window.drop_file("ship.rle", "#C [[ AUTOFIT AUTOSTART STOP 8 ]]\nbo$2bo$3o!");
    window.wait_for(8, 5);
    (0..3).for_each(|_| window.act(ViewAction::ZoomOut));
    let mut other = share(&mut window);
    other.wait_for(8, 5);
    other.0.run_steps(5);
    let view =
        |it: &mut Window| (it.state().view.camera.centre, it.state().view.camera.pixels_per_cell());
    assert_eq!(view(&mut other), view(&mut window));
    assert_eq!(other.state().status.name, "ship.rle");

    window.key(Modifiers::NONE, Key::Space);
    share(&mut window).wait(|other| other.state().status.generation > 12);
}

#[test]
fn a_glider_far_out_on_the_open_board_is_found_edited_and_shared_with_its_view() {
    let mut window = Window::launch(Engine::auto_with_gpu(None), Some("glider"), None);
    let far = 1 << 58;
    window.go_to("2^60");
    window.wait_for(1 << 60, 5);
    window.key(Modifiers::NONE, Key::F);
    window.0.run_steps(2);
    window.click((far + 3, far + 1));
    window.wait_for_cells("bo$2b2o$3o!", (far, far));
    window.act(ViewAction::CentreOn((far + 7, far - 1)));
    window.0.run_steps(2);

    let mut other = share(&mut window);
    other.wait_for(1 << 60, 6);
    other.0.run_steps(5);
    let camera = other.state().view.camera;
    assert_eq!(camera.cell_at(camera.viewport.map(|pixels| pixels / 2.0)), (far + 7, far - 1));
    window.key(Modifiers::COMMAND, Key::Z);
    window.wait_for_cells("bo$2bo$3o!", (far, far));
}

#[test]
fn a_link_that_takes_long_shows_its_progress_and_can_be_stopped() {
    let (rle, soup) = ("x = 0, y = 0, rule = B2/S:T999,999\n!".to_owned(), Some((0.5, 1)));
    let link = Link { rle, soup, generation: Some(1 << 40), zoom: 1.0, ..Link::default() };
    let mut window = open_link(link);
    window.wait_for_text("of 1,099,511,627,776");
    window.choose("Stop");
    window.wait(|window| !window.state().status.is_running);
    assert!(window.state().status.can_redo);
}

#[test]
fn links_that_the_last_release_made_open() {
    let links = include_str!("../../../tests/data/links-version-1.json");
    for link in serde_json::from_str::<[serde_json::Value; 2]>(links).unwrap() {
        let old = Link::of_fragment(link["fragment"].as_str().unwrap()).unwrap();
        let mut window = open_link(Link { is_running: Some(false), ..old });
        window.wait_for(0, link["population"].as_u64().unwrap());
        assert_eq!(window.state().view.tracking, None);
    }
}
