//! The window in a browser: the functions that `web/src/viewer.ts` calls, and the frame loop.

#![allow(deprecated, reason = "wasm-bindgen marks JSPI so while it is experimental")]

mod input;
mod screen;

use std::path::PathBuf;

use js_sys::Promise;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::wasm_bindgen;

use super::editor::Tool;
use super::frame::FramePainter;
use super::link::Link;
use super::settings::SettingsFile;
use super::simulation::{Command, Opening, Status};
use super::state::Host;
use super::workbench::Workbench;
use super::{apply, keys};
use crate::board::setup::Setup;
use crate::platform::control::Control;
use crate::platform::{host, scheduler};
use crate::{Overrides, Result, Size};
use input::PageInput;
use screen::Screen;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = requestFrame)]
    fn request_frame(viewer: u32, milliseconds: f64);
    #[wasm_bindgen(js_name = nextFrame)]
    fn next_frame(viewer: u32) -> Promise;
    #[wasm_bindgen(js_name = showFrame)]
    fn show_frame(viewer: u32, output: &str);
}

/// How to start a viewer. It matches `Options` in `web/src/viewer.ts`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Options {
    /// For a `<gpulife-view>` element, the path of its pattern. `None` for the full page.
    embedded_file: Option<PathBuf>,
    /// The part of the URL after the `#`, which may be a shared link.
    fragment: String,
    engine: String,
    reduces_motion: bool,
}

/// What the page must do after a frame. It matches `Output` in `web/src/viewer.ts`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Output {
    title: String,
    /// The board's name, generation and population, for a screen reader.
    label: String,
    cursor: String,
    copied: Option<String>,
    link: Option<String>,
    message: Option<String>,
    has_unsaved_edits: bool,
    /// Whether a text field has the focus, so that a phone should show its keyboard.
    wants_text: bool,
    wants_clipboard: bool,
    has_opened: bool,
}

/// Shows a viewer until the page removes it. The error is a message for the user.
#[wasm_bindgen(jspi)]
pub fn show(viewer: u32, options: String) -> Result<(), String> {
    let options = serde_json::from_str(&options).map_err(|error| error.to_string())?;
    scheduler::as_thread(|| run(viewer, &options)).map_err(|error| error.to_string())
}

/// Whether a viewer has a use for the key that the browser calls `name`. The page leaves every
/// other key to the browser. This never waits or takes a lock, so it can run outside
/// `scheduler::as_thread`.
#[wasm_bindgen(js_name = usesKey)]
pub fn uses_key(is_embedded: bool, name: &str, alt: bool, shift: bool, command: bool) -> bool {
    let Some(key) = egui::Key::from_name(name) else { return false };
    let modifiers = input::modifiers(alt, shift, command);
    let event =
        egui::Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    keys::action_for(&event, if is_embedded { Host::Viewer } else { Host::Page }).is_some()
}

/// For the page's tests: the hash of a half-full soup on a torus after `generations`, in the form
/// that `gpulife run` prints.
#[wasm_bindgen(jspi, js_name = soupHash)]
pub fn soup_hash(
    engine: String,
    rule: String,
    side: u32,
    seed: u32,
    generations: u32,
) -> Result<String, String> {
    let hash = || -> Result<u64> {
        let overrides =
            Overrides { size: Some(Size::new(side, side)?), rule: Some(rule.parse()?), edge: None };
        let setup = Setup { overrides, ..Setup::default() }.with_soup(0.5, seed.into());
        let (mut board, _) =
            setup.build_with_control(&Screen::shared()?.engine(&engine)?, Control::NONE)?;
        board.step(generations.into())?;
        Ok(board.summary()?.hash)
    };
    scheduler::as_thread(hash).map(|hash| format!("{hash:016x}")).map_err(|error| error.to_string())
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| host::fail(&format!("gpulife has stopped: {panic}"))));
    fastrand::seed((js_sys::Math::random() * 2f64.powi(53)) as u64);
}

fn run(viewer: u32, options: &Options) -> Result<()> {
    let (screen, context) = (Screen::shared()?, egui::Context::default());
    context.set_request_repaint_callback(move |it| {
        request_frame(viewer, it.delay.as_secs_f64() * 1e3)
    });
    let mut painter = FramePainter::new(&screen.gpu, screen.format())?;
    let mut workbench = open(&context, &screen, options)?;
    let mut input = PageInput::default();
    while let Some(frame_input) = scheduler::give_way_until_frame(&next_frame(viewer)).as_string() {
        screen.gpu.check()?;
        let (raw_input, pixels) = input.read(&frame_input, &mut workbench.model, &screen.gpu)?;
        let mut output = context.run_ui(raw_input, |ui| workbench.show(ui));
        let for_page = output_of(std::mem::take(&mut output.platform_output), &mut workbench);
        input.clipboard_action = workbench.model.wants_clipboard.take().or(input.clipboard_action);
        // The shared canvas keeps its picture only until this thread next yields to the browser, so
        // draw and show the frame with no wait between them.
        screen.draw(pixels, |target| painter.paint(target, &workbench, output));
        show_frame(viewer, &serde_json::to_string(&for_page).unwrap_or_default());
    }
    Ok(())
}

fn open(context: &egui::Context, screen: &Screen, options: &Options) -> Result<Workbench> {
    let engine = screen.engine(&options.engine)?;
    let open = |opening: Opening, paused, settings| {
        Workbench::new(context, &screen.gpu, &engine, opening, paused, settings)
    };
    if options.embedded_file.is_some() {
        let mut workbench = open(
            Opening::Setup(&Setup { pattern: options.embedded_file.clone(), ..Setup::default() }),
            true,
            None,
        )?;
        let state = &mut workbench.model.state;
        (state.host, state.editor.tool) = (Host::Viewer, Tool::Pan);
        if state.status.script.starts_running && !options.reduces_motion {
            apply::action(&mut workbench.model, Command::RunOrPause.into());
        }
        return Ok(workbench);
    }
    let open = |opening: Opening| open(opening, options.reduces_motion, SettingsFile::usual_path());
    let linked = (!options.fragment.is_empty())
        .then(|| open(Opening::Link(&Link::of_fragment(&options.fragment)?)));
    let mut workbench = match linked {
        Some(Ok(workbench)) => workbench,
        failure => {
            let mut workbench = open(Opening::Setup(&Setup::default()))?;
            match failure {
                Some(Err(error)) => workbench.model.state.show_error(error),
                _ if !screen.gpu.can_compute() => workbench
                    .model
                    .state
                    .show_notice("This browser has no WebGPU, so boards run on the CPU"),
                _ => {}
            }
            workbench
        }
    };
    workbench.model.state.host = Host::Page;
    if options.reduces_motion {
        workbench.model.send(Command::OpenBoardsPaused);
    }
    Ok(workbench)
}

fn output_of(output: egui::PlatformOutput, workbench: &mut Workbench) -> Output {
    let copied = output.commands.into_iter().find_map(|command| match command {
        egui::OutputCommand::CopyText(text) => Some(text),
        _ => None,
    });
    let (title, model) = (workbench.title(), &mut workbench.model);
    let Status { name, notes, generation, population, .. } = &model.state.status;
    let name = notes.name.as_ref().unwrap_or(name);
    Output {
        title,
        label: format!("{name}, generation {generation}, population {population}"),
        wants_clipboard: model.wants_clipboard.is_some(),
        has_opened: std::mem::take(&mut model.has_opened),
        cursor: format!("{:?}", output.cursor_icon),
        copied,
        link: model.link.take(),
        message: model.state.message.as_ref().map(|message| message.text.clone()),
        has_unsaved_edits: model.has_unsaved_edits(),
        wants_text: output.ime.is_some(),
    }
}
