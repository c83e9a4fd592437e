//! A soup in a plain winit window, on the program's own wgpu device.
//!
//! `cargo run --release --example embed`

use std::sync::Arc;

use anyhow::{Context, Result};
use gpulife::{Board, Edge, Engine, Renderer, Rule, Size, Theme, wgpu};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

struct Viewer {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    board: Board,
    renderer: Renderer,
}

impl Viewer {
    fn new(event_loop: &ActiveEventLoop) -> Result<Self> {
        let window = Arc::new(event_loop.create_window(Window::default_attributes())?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle(display));
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let mut configuration =
            surface.get_default_config(&adapter, 1, 1).context("the adapter cannot draw here")?;
        configuration.format = configuration.format.remove_srgb_suffix();

        let engine = Engine::from_device(&device, &queue)?;
        let mut board = Board::new(&engine, Size::new(400, 300)?, Edge::Torus, Rule::default())?;
        board.fill_soup(board.size().rect(), 0.35, 1)?;
        let renderer = Renderer::new(&engine, configuration.format)?;

        let mut viewer = Self { window, surface, configuration, device, queue, board, renderer };
        viewer.fit_window();
        Ok(viewer)
    }

    fn fit_window(&mut self) {
        let size = self.window.inner_size();
        (self.configuration.width, self.configuration.height) =
            (size.width.max(1), size.height.max(1));
        self.surface.configure(&self.device, &self.configuration);
    }

    fn draw(&mut self) -> Result<()> {
        use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
        self.window.request_redraw();
        let (Success(frame) | Suboptimal(frame)) = self.surface.get_current_texture() else {
            self.fit_window();
            return Ok(());
        };
        self.board.step(1)?;
        let target = frame.texture.create_view(&Default::default());
        self.renderer.draw(&self.board, self.board.size().rect(), Theme::Fire, &target)?;
        self.queue.present(frame);
        self.window.set_title(&format!("Generation {}", self.board.generation()));
        Ok(())
    }
}

struct App(Option<Viewer>);

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0.get_or_insert_with(|| Viewer::new(event_loop).expect("cannot open the window"));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(viewer) = &mut self.0 else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Resized(_) => viewer.fit_window(),
            WindowEvent::RedrawRequested => viewer.draw().expect("cannot draw the board"),
            _ => {}
        }
    }
}

fn main() -> Result<()> {
    Ok(EventLoop::new()?.run_app(&mut App(None))?)
}
