//! The public renderer, which draws the window's view of a board into another program's texture.

use std::fmt;
use std::sync::Arc;

use super::{Camera, DensityPainter, Scene, ScreenPass};
use crate::backend::gpu::Gpu;
use crate::render::Theme;
use crate::render::palette::Palette;
use crate::{Board, Engine, Rect, Result, invalid};

/// Draws boards into your own wgpu textures. If a board is on the renderer's GPU engine, its cells
/// never leave the GPU.
///
/// ```
/// # let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
/// # let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
/// use gpulife::{Board, Engine, Overrides, Rect, Renderer, Theme, wgpu};
///
/// let format = wgpu::TextureFormat::Rgba8Unorm;
/// # let texture = device.create_texture(&wgpu::TextureDescriptor {
/// #     label: None,
/// #     size: wgpu::Extent3d { width: 64, height: 64, depth_or_array_layers: 1 },
/// #     mip_level_count: 1,
/// #     sample_count: 1,
/// #     dimension: wgpu::TextureDimension::D2,
/// #     format,
/// #     usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
/// #     view_formats: &[],
/// # });
/// let engine = Engine::from_device(&device, &queue)?;
/// let board = Board::with_pattern(&engine, "3o!".parse()?, Overrides::default())?;
/// let mut renderer = Renderer::new(&engine, format)?;
/// let target = texture.create_view(&Default::default());
/// renderer.draw(&board, Rect::new(-8, -8, 16, 16), Theme::Dark, &target)?;
/// # Ok::<(), gpulife::Error>(())
/// ```
pub struct Renderer {
    pub(super) gpu: Arc<Gpu>,
    screen: ScreenPass,
    pub(super) painter: DensityPainter,
}

impl Renderer {
    /// Makes a renderer for texture views of `format`, on the device of an [`Engine::from_device`].
    ///
    /// The colours are sRGB already, so the format must not convert them. Draw on an sRGB texture
    /// through a view of [`remove_srgb_suffix`](wgpu::TextureFormat::remove_srgb_suffix).
    pub fn new(engine: &Engine, format: wgpu::TextureFormat) -> Result<Self> {
        let setup = engine.gpu_setup().ok_or_else(|| invalid!("a renderer needs a GPU engine"))?;
        if format.is_srgb() {
            return Err(invalid!("a renderer needs a format without the Srgb suffix"));
        }
        let gpu = setup.gpu.clone();
        let screen = ScreenPass::new(gpu.clone(), format)?;
        Ok(Self { screen, painter: DensityPainter::new(gpu.clone()), gpu })
    }

    /// Fills all of `target`, with `area` in its middle and as large as fits. If cells are a pixel
    /// or larger, they all have the same whole number of pixels. The work has been submitted to the
    /// queue when this returns.
    ///
    /// The board may be on this renderer's engine, or on any engine that has no GPU. A theme that
    /// shows age and trails finds them by comparing the board with the earlier calls.
    pub fn draw(
        &mut self,
        board: &Board,
        area: Rect,
        theme: Theme,
        target: &wgpu::TextureView,
    ) -> Result<()> {
        if board.engine().gpu_setup().is_some_and(|setup| !Arc::ptr_eq(&setup.gpu, &self.gpu)) {
            return Err(invalid!("the board is on another GPU engine than the renderer"));
        }
        let (camera, whole) = (fitted(area, target.texture()), board.rect());
        let palette = theme.palette().for_rule(board.rule());
        self.painter.wants_heat = palette.heat.is_some();
        match camera.visible_region(whole) {
            Some(region) => self.painter.draw(board, region, 0.0)?,
            None => self.painter.density_map = None,
        }
        // The mean density affects the shades only when zoomed out, so count the cells only then.
        let (population, bounds) =
            if camera.shows_single_cells() { (0, None) } else { board.population_and_bounds()? };
        let mean_density = bounds.map_or(0.0, |bounds| bounds.density(population));
        let submit =
            || _ = self.gpu.submit(self.encode(board, camera, palette, mean_density, target));
        self.gpu.recoverably(submit).ok_or_else(|| {
            invalid!(
                "the target must be a render attachment of the renderer's format, with one sample"
            )
        })
    }

    /// Records the render pass that colours the latest density map into all of `target`.
    pub(super) fn encode(
        &self,
        board: &Board,
        camera: Camera,
        palette: Palette,
        mean_density: f64,
        target: &wgpu::TextureView,
    ) -> wgpu::CommandEncoder {
        let scene = Scene {
            camera,
            corner: [0.0; 2],
            board: board.rect(),
            edge: board.edge(),
            palette,
            has_grid: true,
            mean_density,
            density_map: self.painter.density_map.as_ref(),
        };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        drop(self.screen.draw(&mut encoder, target, &scene));
        encoder
    }
}

fn fitted(area: Rect, texture: &wgpu::Texture) -> Camera {
    let pixels = [texture.width(), texture.height()].map(f64::from);
    let cells = [area.width, area.height].map(|cells| cells.max(1) as f64);
    let zoom = (pixels[0] / cells[0]).min(pixels[1] / cells[1]);
    let mut camera = Camera::new(pixels);
    camera.look_at([0.0; 2], if zoom >= 1.0 { zoom.floor() } else { zoom });
    camera.centre_on((area.x, area.y), cells.map(|cells| cells / 2.0));
    camera
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").field("adapter", &self.gpu.info.name).finish()
    }
}
