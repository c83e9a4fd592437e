//! The window's view, in a texture. Tests and benchmarks look at boards through it.

use std::sync::Arc;

use super::{Camera, Picture, Scene, ScreenPass};
use crate::backend::gpu::{Gpu, adapter, render_pass};
use crate::render::palette::DARK;
use crate::{Board, Result};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// A view of one board whose cells do not change.
pub struct Offscreen<'a> {
    board: &'a Board,
    mean_density: f64,
    pub(super) camera: Camera,
    pub(super) gpu: Arc<Gpu>,
    pub(super) target: wgpu::Texture,
    screen: ScreenPass,
    picture: Option<Picture>,
}

impl<'a> Offscreen<'a> {
    /// Starts with the whole board in view.
    pub fn new(board: &'a Board, pixels: [u32; 2]) -> Result<Self> {
        let gpu = board.engine().gpu_setup().ok_or_else(adapter::none_found)?.gpu.clone();
        let mut camera = Camera::new(pixels.map(f64::from));
        camera.fit(board.size().rect());
        let screen = ScreenPass::new(gpu.clone(), FORMAT)?;
        let (population, bounds) = board.population_and_bounds()?;
        Ok(Self {
            board,
            mean_density: bounds.map_or(0.0, |bounds| bounds.density(population)),
            camera,
            target: render_pass::canvas(&gpu, pixels, FORMAT)?,
            gpu,
            screen,
            picture: None,
        })
    }

    /// Pans, and draws a frame as the paused window does. Returns when the GPU has finished it.
    pub fn frame(&mut self, pan: [f64; 2]) -> Result<()> {
        let board = self.board.size().rect();
        self.camera.pan(pan, board);
        if let Some(sight) = self.camera.sight(board)
            && !self.picture.as_ref().is_some_and(|picture| picture.covers(sight))
        {
            self.picture =
                Some(Picture::draw(&self.gpu, self.board, sight, Picture::MARGIN_WHEN_STILL)?);
        }
        let scene = Scene {
            camera: self.camera,
            corner: [0.0; 2],
            board,
            palette: DARK.under(self.board.rule()),
            mean_density: self.mean_density,
            picture: self.picture.as_ref(),
        };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        drop(self.screen.draw(&mut encoder, &self.target.create_view(&Default::default()), &scene));
        self.gpu.wait_for(self.gpu.submit(encoder))
    }
}
