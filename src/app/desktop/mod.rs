//! Runs the window on a desktop. It has winit's event loop, which asks `display` to draw a frame
//! whenever there is input or egui wants one.

mod display;

use std::panic::{self, AssertUnwindSafe};

use anyhow::{Result, anyhow};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use super::action::FileAction;
use super::simulation::{Opening, Resumption};
use super::workbench::Workbench;
use super::{apply, settings};
use crate::EngineRequest;
use crate::board::setup::Setup;
use crate::pattern::builtin;
use crate::platform::clock::Instant;
use display::{Adapters, Display};

/// What the command line asks the window to start with.
pub struct Launch {
    pub setup: Setup,
    pub paused: bool,
    pub request: EngineRequest,
}

/// An event that asks for a frame to be drawn at this time.
struct Repaint(Instant);

pub fn run(mut launch: Launch) -> Result<()> {
    let setup = &mut launch.setup;
    // Options such as `--rule`, with no pattern, soup or size, apply to the classic pattern.
    if *setup != Setup::default()
        && setup.pattern.is_none()
        && setup.soup.is_none()
        && setup.overrides.size.is_none()
    {
        setup.pattern = Some(builtin::CLASSIC.name.into());
    }
    let event_loop = event_loop()?;
    let (proxy, outcome) = (event_loop.create_proxy(), Ok(()));
    let adapter = launch.request.adapters.first().filter(|_| !launch.request.is_split());
    let adapters = Adapters::named(adapter.cloned());
    let mut app =
        App { launch, proxy, adapters, open: None, resumption: None, next_frame: None, outcome };
    event_loop.run_app(&mut app)?;
    app.outcome
}

fn event_loop() -> Result<EventLoop<Repaint>> {
    let mut builder = EventLoop::with_user_event();
    // The default menu handles Cmd+Q by ending the process, without asking about unsaved changes.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);

    // winit panics if a keyboard library is missing. Catch that, and report it as an ordinary
    // error.
    let report = panic::take_hook();
    panic::set_hook(Box::new(|panic| log::info!("{panic}")));
    let built = panic::catch_unwind(AssertUnwindSafe(|| builder.build()));
    panic::set_hook(report);
    match built {
        Ok(Ok(event_loop)) => Ok(event_loop),
        Ok(Err(error)) => {
            log::info!("{error}");
            Err(no_window("there is no display to use, or libxcursor1 or libxi6 is missing"))
        }
        Err(_) => Err(no_window("libxkbcommon-x11-0 seems to be missing")),
    }
}

fn no_window(reason: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("cannot open a window: {reason}. `gpulife run` works without one")
}

struct App {
    launch: Launch,
    proxy: EventLoopProxy<Repaint>,
    adapters: Adapters,
    open: Option<(Workbench, Display)>,
    /// The document of a window whose GPU failed, until another window has opened it.
    resumption: Option<Resumption>,
    next_frame: Option<Instant>,
    outcome: Result<()>,
}

impl App {
    /// Opens the window on the next adapter that can draw it.
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(Workbench, Display)> {
        let (context, proxy) = (egui::Context::default(), self.proxy.clone());
        context.set_request_repaint_callback(move |request| {
            if let Some(time) = Instant::now().checked_add(request.delay) {
                _ = proxy.send_event(Repaint(time));
            }
        });
        let display = Display::new(event_loop, &context, &mut self.adapters).map_err(no_window)?;
        let Launch { setup, paused, request } = &self.launch;
        let engine = request.open_for_window(&display.gpu)?;
        let settings_path = settings::SettingsFile::usual_path();
        let opening = self.resumption.as_ref().map_or(Opening::Setup(setup), Opening::Resumption);
        let mut workbench =
            Workbench::new(&context, &display.gpu, &engine, opening, *paused, settings_path)?;
        let state = &mut workbench.model.state;
        state.rules = setup.rule_finder.clone();
        if self.resumption.take().is_some() {
            state.show_notice("The GPU failed, so the window has moved to another adapter");
        }
        display.window.set_visible(true);
        Ok((workbench, display))
    }

    /// Ends the program with `error`. But if the GPU failed and there is another adapter, it opens
    /// the window again on that one, with the same document.
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: anyhow::Error) {
        if matches!(error.downcast_ref(), Some(crate::Error::Gpu(_))) && self.adapters.has_more() {
            log::warn!("{error}; opening the window again on the next adapter");
            if let Some((workbench, _display)) = self.open.take() {
                self.resumption = Some(workbench.model.simulation.finish());
            }
            return self.resumed(event_loop);
        }
        self.outcome = Err(error);
        event_loop.exit();
    }
}

impl ApplicationHandler<Repaint> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            match self.open(event_loop) {
                Ok(open) => self.open = Some(open),
                Err(error) => self.fail(event_loop, error),
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((workbench, display)) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested => {
                apply::action(&mut workbench.model, FileAction::Quit.into());
            }
            WindowEvent::RedrawRequested => {
                if let Err(error) = display.draw(workbench) {
                    return self.fail(event_loop, error);
                }
            }
            other => display.handle(&other),
        }
        if workbench.model.is_closing {
            event_loop.exit();
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, Repaint(time): Repaint) {
        self.next_frame = Some(self.next_frame.map_or(time, |planned| planned.min(time)));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some((_, display)) = &self.open
            && self.next_frame.take_if(|time| *time <= Instant::now()).is_some()
        {
            display.window.request_redraw();
        }
        event_loop
            .set_control_flow(self.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// The surface and the clipboard must be dropped while the display connection is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}
