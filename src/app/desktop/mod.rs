//! The window on a desktop: winit's event loop.

mod display;

use std::panic::{self, AssertUnwindSafe};

use anyhow::{Result, anyhow};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::action::FileAction;
use super::workbench::Workbench;
use super::{apply, settings};
use crate::Engine;
use crate::backend::gpu::{GpuSetup, adapter};
use crate::board::setup::Setup;
use crate::pattern::builtin;
use crate::platform::clock::Instant;
use display::Display;

pub struct Launch {
    pub setup: Setup,
    pub paused: bool,
    pub adapter: Option<String>,
    pub engine: WindowEngine,
    pub memory_limit: Option<u64>,
}

/// What steps the board. The window's adapter draws it in any case.
pub enum WindowEngine {
    Auto,
    WindowAdapter,
    Other(Engine),
}

/// An event that asks for a frame to be drawn at this time.
struct Repaint(Instant);

pub fn run(mut launch: Launch) -> Result<()> {
    let setup = &mut launch.setup;
    if *setup != Setup::default()
        && setup.pattern.is_none()
        && setup.soup.is_none()
        && setup.overrides.size.is_none()
    {
        setup.pattern = Some(builtin::CLASSIC.name.into());
    }
    let event_loop = event_loop()?;
    let (context, proxy) = (egui::Context::default(), event_loop.create_proxy());
    context.set_request_repaint_callback(move |request| {
        if let Some(time) = Instant::now().checked_add(request.delay) {
            _ = proxy.send_event(Repaint(time));
        }
    });
    let mut app = App { launch, context, open: None, next_frame: None, outcome: Ok(()) };
    event_loop.run_app(&mut app)?;
    app.outcome
}

fn event_loop() -> Result<EventLoop<Repaint>> {
    let mut builder = EventLoop::with_user_event();
    // The default menu takes Cmd+Q and ends the process, with no question about unsaved drawing.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);

    // winit panics if a keyboard library is missing. That should read like any other failure.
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
    context: egui::Context,
    open: Option<(Workbench, Display)>,
    next_frame: Option<Instant>,
    outcome: Result<()>,
}

impl App {
    fn open(&self, event_loop: &ActiveEventLoop) -> Result<(Workbench, Display)> {
        let display = Display::new(event_loop, &self.context, self.launch.adapter.as_deref())
            .map_err(no_window)?;
        let on_adapter = || Engine::on_gpu(GpuSetup::new(display.gpu.clone()));
        let mut engine = match &self.launch.engine {
            WindowEngine::Auto => {
                Engine::auto_with((!adapter::is_software(&display.gpu.info)).then(on_adapter))
            }
            WindowEngine::WindowAdapter => on_adapter(),
            WindowEngine::Other(engine) => engine.clone(),
        };
        if let Some(limit) = self.launch.memory_limit {
            engine = engine.with_memory_limit(limit);
        }
        let Launch { setup, paused, .. } = &self.launch;
        let settings_path = settings::SettingsFile::usual_path();
        let workbench =
            Workbench::new(&self.context, &display.gpu, &engine, setup, *paused, settings_path)?;
        display.window.set_visible(true);
        Ok((workbench, display))
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, error: anyhow::Error) {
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
