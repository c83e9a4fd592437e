//! Opens the native window and its surface, and draws each frame into it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use wgpu::CurrentSurfaceTexture;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::app::apply;
use crate::app::frame::FramePainter;
use crate::app::workbench::{MIN_WINDOW_SIZE, Workbench};
use crate::backend::gpu::{Gpu, adapter};

/// How long to wait before trying again to draw a frame that had to be skipped.
const RETRY_DELAY: Duration = Duration::from_millis(50);

/// Which adapters the window may be drawn with, and how many of them have been tried.
pub struct Adapters {
    name: Option<String>,
    tried: usize,
    left: usize,
}

impl Adapters {
    pub fn named(name: Option<String>) -> Self {
        Self { name, tried: 0, left: 0 }
    }

    pub fn has_more(&self) -> bool {
        self.left > 0
    }

    /// Calls `open` with each untried adapter that can draw on `surface`, until it succeeds.
    fn open_next<T>(
        &mut self,
        instance: &wgpu::Instance,
        surface: &wgpu::Surface,
        open: impl FnMut(&wgpu::Adapter) -> crate::Result<T>,
    ) -> crate::Result<T> {
        let able_to_draw = |adapters: Vec<_>| {
            let mut named = adapter::matching(&adapters, self.name.as_deref())?;
            let first = named[0].get_info();
            named.retain(|adapter| adapter.is_surface_supported(surface));
            let unable = || adapter::unusable(&first, "it cannot draw on this display");
            (!named.is_empty()).then_some(named).ok_or_else(unable)
        };
        // The window must be drawn even if `CUDA_VISIBLE_DEVICES` hides the card that has the screen.
        let all = able_to_draw(adapter::all(instance))
            .or_else(|_| able_to_draw(adapter::installed(instance)))?;
        let (count, mut untried) = (all.len(), all.into_iter().skip(self.tried));
        let opened = adapter::first_that_opens(&mut untried, open);
        (self.tried, self.left) = (count - untried.len(), untried.len());
        opened
    }
}

pub struct Display {
    pub gpu: Arc<Gpu>,
    pub window: Arc<Window>,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    input: egui_winit::State,
    painter: FramePainter,
    title: String,
}

impl Display {
    pub fn new(
        event_loop: &ActiveEventLoop,
        context: &egui::Context,
        adapters: &mut Adapters,
    ) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("gpulife")
            .with_inner_size(LogicalSize::new(1100, 760))
            .with_min_inner_size(LogicalSize::<f32>::from(MIN_WINDOW_SIZE))
            .with_visible(false);
        let window = Arc::new(event_loop.create_window(attributes)?);
        let handle = Box::new(event_loop.owned_display_handle());
        let instance =
            wgpu::Instance::new(adapter::instance_descriptor().with_display_handle(handle));
        let surface = instance.create_surface(window.clone()).map_err(|_| adapter::none_found())?;
        let (gpu, painter, mut configuration) =
            adapters.open_next(&instance, &surface, |adapter| {
                let unusable = |why: &str| adapter::unusable(&adapter.get_info(), why);
                let (gpu, formats) =
                    (Gpu::open(adapter)?, surface.get_capabilities(adapter).formats);
                let format = egui_wgpu::preferred_framebuffer_format(&formats).ok();
                let (format, usual) = format
                    .zip(surface.get_default_config(adapter, 1, 1))
                    .ok_or_else(|| unusable("it cannot draw on the window"))?;
                let painter = FramePainter::new(&gpu, format).ok().filter(|_| gpu.check().is_ok());
                let painter =
                    painter.ok_or_else(|| unusable("its driver refuses the window's shaders"))?;
                Ok((gpu, painter, wgpu::SurfaceConfiguration { format, ..usual }))
            })?;
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        let max_texture_side = gpu.device.limits().max_texture_dimension_2d as usize;
        let scale = window.scale_factor() as f32;
        Ok(Self {
            input: egui_winit::State::new(
                context.clone(),
                egui::ViewportId::ROOT,
                &window,
                Some(scale),
                None,
                Some(max_texture_side),
            ),
            painter,
            gpu,
            window,
            instance,
            surface,
            configuration,
            is_configured: false,
            title: String::new(),
        })
    }

    pub fn handle(&mut self, event: &WindowEvent) {
        if self.input.on_window_event(&self.window, event).repaint {
            self.window.request_redraw();
        }
    }

    pub fn draw(&mut self, workbench: &mut Workbench) -> Result<()> {
        self.gpu.check()?;
        let context = self.input.egui_ctx().clone();
        // OpenGL serves one thread at a time, and wgpu panics if a thread waits seconds for it. So
        // skip this frame while a kernel is being compiled and tried.
        let gpu = self.gpu.clone();
        let turn = (gpu.info.backend == wgpu::Backend::Gl).then(|| gpu.trials.try_block_trials());
        if matches!(turn, Some(None)) {
            context.request_repaint_after(RETRY_DELAY);
            return Ok(());
        }
        if let Some(action) = workbench.model.wants_clipboard.take() {
            let text = self.input.clipboard_text().unwrap_or_default();
            apply::action(&mut workbench.model, action(text));
        }
        let mut output =
            context.run_ui(self.input.take_egui_input(&self.window), |ui| workbench.show(ui));
        self.input
            .handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        if self.title != workbench.title() {
            self.title = workbench.title();
            self.window.set_title(&self.title);
        }

        let frame = self.next_frame()?;
        self.painter.paint(frame.as_ref().map(|frame| &frame.texture), workbench, output);
        if let Some(frame) = frame {
            self.window.pre_present_notify();
            gpu.recoverably(|| gpu.screen_waits.during(|| gpu.queue.present(frame)));
        }
        Ok(())
    }

    /// Returns the surface's next texture, or `None` if this frame has to be skipped.
    fn next_frame(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let max_side = self.gpu.device.limits().max_texture_dimension_2d;
        let size = self.window.inner_size();
        let (width, height) = (size.width.min(max_side), size.height.min(max_side));
        if width == 0 || height == 0 {
            return Ok(None);
        }
        if !self.is_configured
            || (width, height) != (self.configuration.width, self.configuration.height)
        {
            (self.configuration.width, self.configuration.height) = (width, height);
            let _others_wait = self.gpu.hold_submissions();
            let configure = || self.surface.configure(&self.gpu.device, &self.configuration);
            self.is_configured = self.gpu.recoverably(configure).is_some();
        }
        let acquire = || self.gpu.recoverably(|| self.surface.get_current_texture());
        let acquired = self.is_configured.then(acquire).flatten();
        match acquired.unwrap_or(CurrentSurfaceTexture::Validation) {
            CurrentSurfaceTexture::Success(frame) => return Ok(Some(frame)),
            CurrentSurfaceTexture::Suboptimal(frame) => {
                self.is_configured = false;
                return Ok(Some(frame));
            }
            // The window is hidden. winit sends an event when it is visible again.
            CurrentSurfaceTexture::Occluded => return Ok(None),
            CurrentSurfaceTexture::Timeout => {}
            CurrentSurfaceTexture::Outdated => self.is_configured = false,
            CurrentSurfaceTexture::Validation => {
                self.is_configured = false;
                self.input.egui_ctx().request_repaint_after(RETRY_DELAY);
                return Ok(None);
            }
            CurrentSurfaceTexture::Lost => {
                self.surface = self.instance.create_surface(self.window.clone())?;
                self.is_configured = false;
            }
        }
        self.window.request_redraw();
        Ok(None)
    }
}
