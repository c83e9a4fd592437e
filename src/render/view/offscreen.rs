//! Draws the window's view of a board into a texture that can be read back, for tests and benchmarks.

use std::sync::mpsc;

use super::{Camera, DensityMap, Renderer};
use crate::backend::gpu::render_pass;
use crate::render::Theme;
use crate::{Board, Engine, Error, Result};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// A view of a board with no window. It counts the cells again only when the generation or the
/// camera changes, so it does not notice edits.
pub struct Offscreen {
    /// Which part of the board is in view.
    pub camera: Camera,
    /// The colours to draw in.
    pub theme: Theme,
    mean_density: f64,
    target: wgpu::Texture,
    renderer: Renderer,
}

impl Offscreen {
    /// Draws on the GPU of `engine`, and starts with the whole board in view.
    pub fn new(engine: &Engine, board: &Board, pixels: [u32; 2]) -> Result<Self> {
        let renderer = Renderer::new(engine, FORMAT)?;
        let mut camera = Camera::new(pixels.map(f64::from));
        camera.is_hexagonal = board.rule().is_hexagonal();
        camera.fit(board.rect());
        let (population, bounds) = board.population_and_bounds()?;
        Ok(Self {
            camera,
            theme: Theme::Dark,
            mean_density: bounds.map_or(0.0, |bounds| bounds.density(population)),
            target: render_pass::canvas(&renderer.gpu, pixels, FORMAT)?,
            renderer,
        })
    }

    /// Draws a frame as the window does. Returns when the GPU has finished it.
    pub fn frame(&mut self, board: &Board) -> Result<()> {
        let (palette, painter) =
            (self.theme.palette().for_rule(board.rule()), &mut self.renderer.painter);
        painter.wants_heat = palette.heat.is_some();
        let has_stepped =
            painter.density_map.as_ref().is_some_and(|it| it.generation != board.generation());
        if let Some(region) = self.camera.visible_region(board.rect())
            && (has_stepped || !painter.covers(region))
        {
            let margin = if has_stepped {
                DensityMap::MARGIN_WHEN_RUNNING
            } else {
                DensityMap::MARGIN_WHEN_PAUSED
            };
            painter.draw(board, region, margin)?;
        }
        self.frame_from_last_map(board)
    }

    /// Draws a frame as the window does while it waits for a new density map.
    pub(super) fn frame_from_last_map(&self, board: &Board) -> Result<()> {
        let palette = self.theme.palette().for_rule(board.rule());
        let target = self.target.create_view(&Default::default());
        let encoder =
            self.renderer.encode(board, self.camera, palette, true, self.mean_density, &target);
        self.renderer.gpu.wait_for(self.renderer.gpu.submit(encoder))
    }

    /// Reads back the last frame's pixels, row by row. The view's width must be a multiple of 64.
    pub fn pixels(&self) -> Result<Vec<[u8; 3]>> {
        let (size, usage) =
            (self.target.size(), wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        let buffer =
            self.renderer.gpu.buffer("pixels", (size.width * size.height * 4).into(), usage)?;
        let bytes_per_row = Some(size.width * 4);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        let mut encoder = self.renderer.gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(self.target.as_image_copy(), destination, size);
        let (mapped, is_mapped) = mpsc::channel();
        encoder
            .map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |_| _ = mapped.send(()));
        self.renderer.gpu.wait_for(self.renderer.gpu.submit(encoder))?;
        _ = is_mapped.recv();
        let bytes =
            buffer.get_mapped_range(..).map_err(|error| Error::Invalid(error.to_string()))?;
        Ok(bytes.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect())
    }
}
