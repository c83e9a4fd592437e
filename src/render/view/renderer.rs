//! The public renderer, which draws the window's view of a board into another program's texture.

use std::fmt;
use std::sync::Arc;

use super::full_screen::FullScreenShader;
use super::label_pass::{self, texture_of_labels};
use super::{Camera, DensityPainter, Scene, ScreenPass};
use crate::backend::gpu::Gpu;
use crate::render::flight::Viewpoint;
use crate::render::frame::Frame;
use crate::render::palette::Palette;
use crate::render::raster::Rasteriser;
use crate::render::{PictureStyle, Theme, style};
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
    labels: FullScreenShader,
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
        Ok(Self {
            screen,
            labels: FullScreenShader::new(label_pass::SOURCE, format),
            painter: DensityPainter::new(gpu.clone()),
            gpu,
        })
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
        let style = PictureStyle {
            theme: Some(theme),
            view: Some(area),
            has_grid: true,
            ..Default::default()
        };
        self.draw_in_style(board, &style, target)
    }

    /// Like [`draw`](Self::draw), but with the view, colours, grid and labels of a [`PictureStyle`],
    /// which can come from a pattern's LifeViewer script. The target sets the size.
    pub fn draw_in_style(
        &mut self,
        board: &Board,
        style: &PictureStyle,
        target: &wgpu::TextureView,
    ) -> Result<()> {
        if board.engine().gpu_setup().is_some_and(|setup| !Arc::ptr_eq(&setup.gpu, &self.gpu)) {
            return Err(invalid!("the board is on another GPU engine than the renderer"));
        }
        let (size, whole) = ([target.texture().width(), target.texture().height()], board.rect());
        let mut rasteriser = Rasteriser::new(style, board.rule(), false);
        let camera = match style.scripted_flight() {
            Some(flight) => {
                rasteriser.label_scale = flight.scale_for(size);
                flight.camera_at(board, 0.0, size)
            }
            None => {
                let area = match style.view_at(board.generation()) {
                    Some(view) => view,
                    None => Frame::area_to_show(whole, board.extent()?),
                };
                fitted(area, size, board.rule().is_hexagonal())
            }
        };
        let palette = rasteriser.palette;
        self.painter.wants_heat = palette.heat.is_some();
        match camera.visible_region(whole) {
            Some(region) => self.painter.draw(board, region, 0.0)?,
            None => self.painter.density_map = None,
        }
        // The mean density affects the shades only when zoomed out, so count the cells only then.
        let (population, bounds) =
            if camera.shows_single_cells() { (0, None) } else { board.population_and_bounds()? };
        let mean_density = bounds.map_or(0.0, |bounds| bounds.density(population));
        let write_labels =
            || texture_of_labels(&self.gpu, &rasteriser, &camera, board.generation());
        let labels = (!rasteriser.labels.is_empty()).then(write_labels).transpose()?;
        let submit = || {
            let mut encoder =
                self.encode(board, camera, palette, style.has_grid, mean_density, target);
            if let Some(labels) = &labels {
                let resources = [wgpu::BindingResource::TextureView(labels)];
                self.labels.draw(&self.gpu, &mut encoder, target, "copy_labels", resources);
            }
            self.gpu.submit(encoder);
        };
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
        has_grid: bool,
        mean_density: f64,
        target: &wgpu::TextureView,
    ) -> wgpu::CommandEncoder {
        let scene = Scene {
            camera,
            corner: [0.0; 2],
            board: board.rect(),
            edge: board.edge(),
            palette,
            has_grid,
            mean_density,
            density_map: self.painter.density_map.as_ref(),
        };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        drop(self.screen.draw(&mut encoder, target, &scene));
        encoder
    }
}

fn fitted(area: Rect, size: [u32; 2], is_hexagonal: bool) -> Camera {
    // Clamp to avoid overflow. A view that starts this far away is off the board in any case.
    let limit = Rect::OPEN_BOARD.width;
    let [x, y] = [area.x, area.y].map(|start| start.clamp(-(limit as i64), limit as i64));
    let area = Rect::new(x, y, area.width.clamp(1, limit), area.height.clamp(1, limit));
    let viewpoint = style::fitted(area, size, is_hexagonal);
    let zoom = if viewpoint.zoom >= 1.0 { viewpoint.zoom.floor() } else { viewpoint.zoom };
    Camera::for_picture(Viewpoint { zoom, ..viewpoint }, size, is_hexagonal)
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").field("adapter", &self.gpu.info.name).finish()
    }
}
