//! Draws a board's density maps, and keeps the latest for reuse and for the heat pass to compare
//! with.

use std::sync::Arc;

use super::full_screen::FullScreenShader;
use super::{DensityMap, VisibleRegion, heat};
use crate::backend::gpu::Gpu;
use crate::{Board, Result};

pub struct DensityPainter {
    gpu: Arc<Gpu>,
    pub density_map: Option<DensityMap>,
    pub wants_heat: bool,
    heat_shader: FullScreenShader,
}

impl DensityPainter {
    pub fn new(gpu: Arc<Gpu>) -> Self {
        let heat_shader = FullScreenShader::new(heat::SOURCE, heat::FORMAT);
        Self { gpu, density_map: None, wants_heat: false, heat_shader }
    }

    /// Whether the latest density map can be reused for `region`, provided that the cells have not
    /// changed.
    pub fn covers(&self, region: VisibleRegion) -> bool {
        let is_enough = |it: &DensityMap| it.covers(region) && (it.has_heat || !self.wants_heat);
        self.density_map.as_ref().is_some_and(is_enough)
    }

    /// Replaces the density map with a new one, and adds heat if the theme wants it.
    /// [`DensityMap::draw`] explains `margin`.
    pub fn draw(&mut self, board: &Board, region: VisibleRegion, margin: f64) -> Result<()> {
        let density_map = DensityMap::draw(&self.gpu, board, region, margin)?;
        self.density_map = Some(if self.wants_heat {
            heat::add_heat(&self.gpu, &self.heat_shader, density_map, self.density_map.as_ref())?
        } else {
            density_map
        });
        Ok(())
    }
}
