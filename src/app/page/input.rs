//! Turns the browser's events since the last frame into egui's input.

use std::io;
use std::path::PathBuf;

use egui::{Event, Key, Modifiers, PointerButton};
use serde::Deserialize;

use crate::Result;
use crate::app::action::FileAction;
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
    Modifiers { alt: bool, shift: bool, command: bool },
    Move { at: [f32; 2] },
    Button { at: [f32; 2], button: u8, pressed: bool },
    Leave,
    Wheel { by: [f32; 2] },
    Pinch { factor: f32 },
    Key { name: String, pressed: bool, repeat: bool },
    Text { text: String },
    Paste { text: String },
    Copy,
    Cut,
    Blur,
    Open { path: PathBuf },
}

#[derive(Default)]
pub struct PageInput {
    modifiers: Modifiers,
    /// Whether the board was paused only because it was scrolled out of view.
    is_paused_out_of_view: bool,
}

impl PageInput {
    /// Parses a `FrameInput` from JSON. Returns egui's input, and the frame's size in pixels. Two
    /// things go straight to `model` instead: a dropped file, and pausing while the canvas is out
    /// of view.
    pub fn read(
        &mut self,
        json: &str,
        model: &mut Model,
        gpu: &Gpu,
    ) -> Result<(egui::RawInput, [u32; 2])> {
        let FrameInput { seconds, points, pixels_per_point, is_in_view, events } =
            serde_json::from_str(json).map_err(io::Error::from)?;
        let must_pause =
            !is_in_view && !self.is_paused_out_of_view && model.state.status.is_running;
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
                self.modifiers = Modifiers { alt, shift, command, ctrl: command, mac_cmd: false };
                Event::ModifiersChanged(self.modifiers)
            }
            PageEvent::Move { at } => Event::PointerMoved(at.into()),
            PageEvent::Button { at, button, pressed } => {
                let buttons =
                    [PointerButton::Primary, PointerButton::Middle, PointerButton::Secondary];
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
                phase: egui::TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers,
            },
            PageEvent::Pinch { factor } => Event::Zoom(factor),
            PageEvent::Key { name, pressed, repeat } => Event::Key {
                key: Key::from_name(&name)?,
                physical_key: None,
                pressed,
                repeat,
                modifiers,
            },
            PageEvent::Text { text } => Event::Text(text),
            PageEvent::Paste { text } => Event::Paste(text),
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
