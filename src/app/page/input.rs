//! Turns the browser's events since the last frame into egui's input.

use std::io;
use std::path::PathBuf;

use egui::{Event, Key, Modifiers, PointerButton, TouchPhase};
use serde::Deserialize;

use crate::Result;
use crate::app::action::{Action, FileAction};
use crate::app::apply;
use crate::app::model::Model;
use crate::app::simulation::Command;
use crate::backend::gpu::Gpu;

/// What the page sends for each frame. It matches `FrameInput` in `web/src/viewer.ts`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrameInput {
    seconds: f64,
    /// The canvas's width and height, in CSS pixels.
    points: [f32; 2],
    pixels_per_point: f32,
    is_in_view: bool,
    events: Vec<PageEvent>,
}

/// One input event. It matches `PageEvent` in `web/src/input.ts`.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum PageEvent {
    Modifiers {
        alt: bool,
        shift: bool,
        command: bool,
    },
    Move {
        at: [f32; 2],
    },
    Button {
        at: [f32; 2],
        button: u8,
        pressed: bool,
    },
    Leave,
    Wheel {
        by: [f32; 2],
    },
    Touch {
        id: u64,
        #[serde(with = "Phase")]
        phase: TouchPhase,
        at: [f32; 2],
    },
    Key {
        name: String,
        pressed: bool,
        repeat: bool,
    },
    Text {
        text: String,
    },
    Paste {
        text: String,
    },
    Copy,
    Cut,
    Blur,
    Open {
        path: PathBuf,
    },
    ClipboardRead {
        text: Option<String>,
    },
    #[serde(rename_all = "camelCase")]
    ClipboardWritten {
        is_link: bool,
        has_succeeded: bool,
    },
}

/// Tells serde how to read egui's `TouchPhase`.
#[derive(Deserialize)]
#[serde(remote = "TouchPhase", rename_all = "camelCase")]
enum Phase {
    Start,
    Move,
    End,
    Cancel,
}

const CANNOT_READ_CLIPBOARD: &str =
    "The browser does not let the page read the clipboard. Press Ctrl+V instead";

#[derive(Default)]
pub struct PageInput {
    modifiers: Modifiers,
    /// Whether the board was paused only because it was scrolled out of view.
    is_paused_out_of_view: bool,
    /// What to do with the clipboard's text, which the page has been asked to read.
    pub clipboard_action: Option<fn(String) -> Action>,
}

impl PageInput {
    /// Parses a `FrameInput` from JSON. Returns egui's input, and the frame's size in pixels. Some
    /// things go straight to `model` instead: a dropped file, the clipboard's answers, and pausing
    /// while the canvas is out of view.
    pub fn read(
        &mut self,
        json: &str,
        model: &mut Model,
        gpu: &Gpu,
    ) -> Result<(egui::RawInput, [u32; 2])> {
        let FrameInput { seconds, points, pixels_per_point, is_in_view, events } =
            serde_json::from_str(json).map_err(io::Error::from)?;
        let must_pause = !is_in_view
            && !self.is_paused_out_of_view
            && model.state.status.is_running
            && model.state.status.target.is_none();
        if must_pause || is_in_view && self.is_paused_out_of_view {
            self.is_paused_out_of_view = must_pause;
            apply::action(model, Command::RunOrPause.into());
        }
        let max_side = gpu.device.limits().max_texture_dimension_2d;
        let mut input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points.into())),
            max_texture_side: Some(max_side as usize),
            time: Some(seconds),
            events: events.into_iter().filter_map(|event| self.event(event, model)).collect(),
            ..Default::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(pixels_per_point);
        let pixels = |side: f32| ((side * pixels_per_point).round() as u32).clamp(2, max_side);
        Ok((input, points.map(pixels)))
    }

    fn event(&mut self, event: PageEvent, model: &mut Model) -> Option<Event> {
        let modifiers = self.modifiers;
        Some(match event {
            PageEvent::Modifiers { alt, shift, command } => {
                self.modifiers = self::modifiers(alt, shift, command);
                Event::ModifiersChanged(self.modifiers)
            }
            PageEvent::Move { at } => Event::PointerMoved(at.into()),
            PageEvent::Button { at, button, pressed } => {
                let buttons =
                    [PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle];
                Event::PointerButton {
                    pos: at.into(),
                    button: *buttons.get(usize::from(button))?,
                    pressed,
                    modifiers,
                }
            }
            PageEvent::Leave => Event::PointerGone,
            PageEvent::Wheel { by } => Event::MouseWheel {
                unit: egui::MouseWheelUnit::Point,
                delta: by.into(),
                phase: TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers,
            },
            PageEvent::Touch { id, phase, at } => Event::Touch {
                device_id: egui::TouchDeviceId(0),
                id: id.into(),
                phase,
                pos: at.into(),
                force: None,
            },
            PageEvent::Key { name, pressed, repeat } => Event::Key {
                key: Key::from_name(&name)?,
                physical_key: None,
                pressed,
                repeat,
                modifiers,
            },
            PageEvent::Text { text } => Event::Text(text),
            PageEvent::Paste { text } => {
                // If the page has just asked for Ctrl+V, this is the text that it could not read.
                let action = self.clipboard_action.take();
                if model.state.message.take_if(|it| it.text == CANNOT_READ_CLIPBOARD).is_some()
                    && let Some(action) = action
                {
                    apply::action(model, action(text));
                    return None;
                }
                Event::Paste(text)
            }
            PageEvent::ClipboardRead { text } => {
                match text {
                    Some(text) => apply::action(model, self.clipboard_action.take()?(text)),
                    None => model.state.show_error(CANNOT_READ_CLIPBOARD),
                }
                return None;
            }
            PageEvent::ClipboardWritten { is_link, has_succeeded } => {
                match (is_link, has_succeeded) {
                    (true, true) => {
                        model.state.show_notice("The link is copied, and is in the address bar too")
                    }
                    (true, false) => model.state.show_error(
                        "The browser refused the clipboard. Copy the link from the address bar",
                    ),
                    (false, true) => {}
                    (false, false) => model
                        .state
                        .show_error("The browser refused the clipboard, so nothing was copied"),
                }
                return None;
            }
            PageEvent::Copy => Event::Copy,
            PageEvent::Cut => Event::Cut,
            PageEvent::Blur => Event::WindowFocused(false),
            PageEvent::Open { path } => {
                apply::action(model, FileAction::OpenPath(path).into());
                return None;
            }
        })
    }
}

pub fn modifiers(alt: bool, shift: bool, command: bool) -> Modifiers {
    Modifiers { alt, shift, command, ctrl: command, mac_cmd: false }
}
