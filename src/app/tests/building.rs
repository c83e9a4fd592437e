//! Tools, selections and pastes.

use egui::{Event, Key, Modifiers, PointerButton};

use super::driver::Window;
use crate::Rect;

#[test]
fn the_tools_draw_select_and_pan() {
    let mut window = Window::open(None);
    window.choose("Select");
    window.drag(Modifiers::NONE, (0, 0), (3, 1));
    assert_eq!(window.state().editor.selection, Some(Rect { x: 0, y: 0, width: 4, height: 2 }));

    window.choose("Pan");
    let (from, to) = (window.point_of((0, 0)), window.point_of((10, 5)));
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    for event in
        [Event::PointerMoved(from), button(from, true), Event::PointerMoved(to), button(to, false)]
    {
        window.0.event(event);
        window.0.step();
    }
    assert!(window.point_of((0, 0)).distance(to) < 1.0);

    window.key(Modifiers::NONE, Key::F2);
    window.click((1, 1));
    window.wait_for(0, 1);
}
