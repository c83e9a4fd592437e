//! The window's view, in a texture. Tests, benchmarks and the README's film look at boards through it.

use std::sync::{Arc, mpsc};

use super::{Camera, Painter, Picture, Scene, ScreenPass};
use crate::backend::gpu::{Gpu, adapter, render_pass};
use crate::render::Theme;
use crate::{Board, Engine, Error, Result};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// A view of a board whose cells change only by stepping.
pub struct Offscreen {
    /// Which part of the board is in view.
    pub camera: Camera,
    /// The colours to draw in.
    pub theme: Theme,
    mean_density: f64,
    gpu: Arc<Gpu>,
    target: wgpu::Texture,
    screen: ScreenPass,
    painter: Painter,
}

impl Offscreen {
    /// Draws on the GPU of `engine`, and starts with the whole board in view.
    pub fn new(engine: &Engine, board: &Board, pixels: [u32; 2]) -> Result<Self> {
        let gpu = engine.gpu_setup().ok_or_else(adapter::none_found)?.gpu.clone();
        let mut camera = Camera::new(pixels.map(f64::from));
        camera.is_hexagonal = board.rule().is_hexagonal();
        camera.fit(board.size().rect());
        let (population, bounds) = board.population_and_bounds()?;
        Ok(Self {
            camera,
            theme: Theme::Dark,
            mean_density: bounds.map_or(0.0, |bounds| bounds.density(population)),
            target: render_pass::canvas(&gpu, pixels, FORMAT)?,
            screen: ScreenPass::new(gpu.clone(), FORMAT)?,
            painter: Painter::new(gpu.clone()),
            gpu,
        })
    }

    /// Draws a frame as the window does. Returns when the GPU has finished it.
    pub fn frame(&mut self, board: &Board) -> Result<()> {
        let palette = self.theme.palette().under(board.rule());
        self.painter.wants_heat = palette.heat.is_some();
        let has_stepped =
            self.painter.picture.as_ref().is_some_and(|it| it.generation != board.generation());
        if let Some(region) = self.camera.visible_region(board.size().rect())
            && (has_stepped || !self.painter.covers(region))
        {
            let margin =
                if has_stepped { Picture::MARGIN_WHEN_RUNNING } else { Picture::MARGIN_WHEN_STILL };
            self.painter.draw(board, region, margin)?;
        }
        let scene = Scene {
            camera: self.camera,
            corner: [0.0; 2],
            board: board.size().rect(),
            edge: board.edge(),
            palette,
            has_grid: true,
            mean_density: self.mean_density,
            picture: self.painter.picture.as_ref(),
        };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        drop(self.screen.draw(&mut encoder, &self.target.create_view(&Default::default()), &scene));
        self.gpu.wait_for(self.gpu.submit(encoder))
    }

    /// The last frame, in reading order. Its width must be a multiple of 64.
    pub fn pixels(&self) -> Result<Vec<[u8; 3]>> {
        let (size, usage) =
            (self.target.size(), wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        let buffer = self.gpu.buffer("pixels", (size.width * size.height * 4).into(), usage)?;
        let bytes_per_row = Some(size.width * 4);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(self.target.as_image_copy(), destination, size);
        let (mapped, is_mapped) = mpsc::channel();
        encoder
            .map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |_| _ = mapped.send(()));
        self.gpu.wait_for(self.gpu.submit(encoder))?;
        _ = is_mapped.recv();
        let bytes =
            buffer.get_mapped_range(..).map_err(|error| Error::Invalid(error.to_string()))?;
        Ok(bytes.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect())
    }
}
