//! Keeps keys and clicks in the order in which the user made them.
//!
//! A frame deals with its keys before its clicks. When frames are slow, one frame can get a stroke
//! and then a key, such as Ctrl+S, which would save the board without that stroke. So a key that
//! follows a click waits for the next frame, along with all that comes after it.

use egui::{Context, Event, RawInput, Ui};

#[derive(Default)]
pub struct InputOrder {
    postponed: Vec<Event>,
}

impl egui::Plugin for InputOrder {
    fn debug_name(&self) -> &'static str {
        "InputOrder"
    }

    fn input_hook(&mut self, _: &Context, RawInput { events, .. }: &mut RawInput) {
        events.splice(..0, self.postponed.drain(..));
        let is_click = |event: &Event| matches!(event, Event::PointerButton { .. });
        let is_key = |event: &Event| {
            matches!(
                event,
                Event::Key { pressed: true, .. } | Event::Copy | Event::Cut | Event::Paste(_)
            )
        };
        if let Some(click) = events.iter().position(is_click)
            && let Some(distance) = events[click..].iter().position(is_key)
        {
            self.postponed = events.split_off(click + distance);
        }
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        if !self.postponed.is_empty() {
            ui.ctx().request_repaint();
        }
    }
}
