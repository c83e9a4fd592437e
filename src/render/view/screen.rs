//! The render pass that colours a density map into the window, and adds the grid and the board's
//! border. Its shader is `shaders/screen.wgsl`.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use parking_lot::Mutex;
use wgpu::BufferUsages;

use super::full_screen::FullScreenShader;
use super::{Camera, DensityMap, Pixel};
use crate::backend::gpu::{Gpu, render_pass};
use crate::render::contrast::{self, MIN_SHADE_WHEN_SPARSE};
use crate::render::icon_atlas::IconAtlas;
use crate::render::palette::{
    BOLD_LINE_SPACING, Border, Colour, Palette, UNCHANGING_BLOCK_BRIGHTNESS,
};
use crate::{Edge, Rect, Result};

pub(super) const SOURCE: &str = include_str!("../../../shaders/screen.wgsl");

/// The board's edges are clamped to this distance from the viewport, so that they fit in an `f32`
/// exactly. An edge so far away is out of sight in any case.
const MAX_OFFSCREEN_PIXELS: f64 = 1e6;
/// Cells of fewer pixels than this have no lines between them.
const MIN_PIXELS_FOR_GRID: f32 = 5.0;

/// The shader's uniform. The shader describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Screen {
    pub alive: [f32; 4],
    pub dead: [f32; 4],
    pub grid: [f32; 4],
    pub border: [f32; 4],
    pub outside: [f32; 4],
    pub bold_grid: [f32; 4],
    pub young: [f32; 4],
    pub trail: [f32; 4],
    pub board_start: [f32; 2],
    pub board_end: [f32; 2],
    pub texture_start: [f32; 2],
    pub grid_start: [f32; 2],
    pub dash: [f32; 2],
    pub second_border: f32,
    pub idle_brightness: f32,
    pub pixels_per_texel: f32,
    pub pixels_per_cell: f32,
    pub min_shade: f32,
    pub full_density: f32,
    pub view_start: [f32; 2],
    pub view_size: [f32; 2],
    pub down: [f32; 2],
    pub min_pixels_for_grid: f32,
    pub padding: f32,
    pub states: [[f32; 4]; 256],
}

/// Everything that the screen pass needs in order to draw one frame.
pub struct Scene<'a> {
    pub camera: Camera,
    /// Where in the target the camera's viewport starts, in pixels.
    pub corner: Pixel,
    pub board: Rect,
    pub edge: Edge,
    pub palette: Palette,
    pub has_grid: bool,
    /// The fraction of the cells that are alive, within the bounding box of the live cells.
    pub mean_density: f64,
    /// The density map to colour. It may have been drawn for an earlier position of the camera.
    pub density_map: Option<&'a DensityMap>,
}

pub struct ScreenPass {
    gpu: Arc<Gpu>,
    shader: FullScreenShader,
    uniform: wgpu::Buffer,
    /// An empty texture, which stands in until there is a density map.
    blank: wgpu::TextureView,
    /// The icons that were drawn last, with the palette and the side that they were made for.
    icons: Mutex<Option<((Palette, usize), wgpu::TextureView)>>,
}

impl ScreenPass {
    /// `format` must store sRGB values without converting them.
    pub fn new(gpu: Arc<Gpu>, format: wgpu::TextureFormat) -> Result<Self> {
        Ok(Self {
            shader: FullScreenShader::new(SOURCE, format),
            uniform: gpu.upload("screen", &[Screen::zeroed()], BufferUsages::UNIFORM)?,
            blank: render_pass::canvas(&gpu, [1, 1], wgpu::TextureFormat::R16Float)?
                .create_view(&Default::default()),
            icons: Mutex::default(),
            gpu,
        })
    }

    /// Fills all of `target`, and returns the pass so that more can be drawn on top.
    pub fn draw<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        scene: &Scene,
    ) -> wgpu::RenderPass<'a> {
        self.gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&scene.uniform()));
        let densities = scene.density_map.map_or(&self.blank, |density_map| &density_map.texture);
        let icons = self.icon_atlas(scene);
        let textures =
            [densities].into_iter().chain(&icons).map(wgpu::BindingResource::TextureView);
        let resources = [self.uniform.as_entire_binding()].into_iter().chain(textures);
        self.shader.draw(&self.gpu, encoder, target, scene.entry_point(icons.is_some()), resources)
    }

    /// The texture of the icons to draw `scene` with. If it has none, or there is no memory for them,
    /// its cells are drawn plain.
    fn icon_atlas(&self, scene: &Scene) -> Option<wgpu::TextureView> {
        let side = IconAtlas::side_for(&scene.palette, scene.camera.pixels_per_cell());
        let side = side.filter(|_| !scene.has_blocks() && !scene.camera.is_hexagonal)?;
        let mut latest = self.icons.lock();
        if latest.as_ref().is_none_or(|it| it.0 != (scene.palette, side)) {
            let atlas = IconAtlas::new(&scene.palette, side);
            let texels = Vec::from_iter(atlas.pixels.iter().copied().flat_map(colour));
            let texture =
                render_pass::image(&self.gpu, atlas.size().map(|it| it as u32), &texels).ok()?;
            *latest = Some(((scene.palette, side), texture.create_view(&Default::default())));
        }
        latest.as_ref().map(|it| it.1.clone())
    }
}

impl Scene<'_> {
    /// Whether each texel of the density map is of more than one cell.
    fn has_blocks(&self) -> bool {
        self.density_map.is_some_and(|density_map| density_map.region.level > 0)
    }

    /// The name of the fragment shader for this zoom and palette.
    fn entry_point(&self, has_icons: bool) -> &'static str {
        let (has_states, has_heat) = (self.palette.states > 2, self.palette.heat.is_some());
        match self.has_blocks() {
            true if has_states => "far_out_with_states",
            true if has_heat => "far_out_with_heat",
            true => "far_out",
            false if has_icons => "icons",
            false if self.camera.shows_hexagons() => "hexagons",
            false if has_states => "states",
            false if has_heat => "close_up_with_heat",
            false => "close_up",
        }
    }

    fn uniform(&self) -> Screen {
        let Self { camera, board, palette, .. } = self;
        let pixel = |cell| {
            camera.point_at([0, 1].map(|axis| self.corner[axis] + camera.pixel_of(cell)[axis]))
        };
        let nearby = |cell| {
            pixel(cell).map(|at| at.clamp(-MAX_OFFSCREEN_PIXELS, MAX_OFFSCREEN_PIXELS) as f32)
        };
        let (area, level) = self
            .density_map
            .map_or((*board, 0), |density_map| (density_map.region.area, density_map.region.level));
        let view = camera.visible_region(area).map_or(area, |region| region.area);
        let texels = |cells: i64| (cells >> level) as f32;
        let scale = camera.pixels_per_cell();
        let bold_spacing = scale * BOLD_LINE_SPACING as f64;
        let on_bold_line = |at: i64| at - at % BOLD_LINE_SPACING;
        let bold_crossing = (on_bold_line(camera.anchor.0), on_bold_line(camera.anchor.1));
        Screen {
            states: std::array::from_fn(|state| colour(palette.of_state(state as u8))),
            alive: colour(palette.alive),
            dead: colour(palette.dead),
            grid: colour(palette.grid),
            border: colour(palette.border),
            outside: colour(palette.outside),
            board_start: nearby((board.x, board.y)),
            board_end: nearby((board.right(), board.bottom())),
            texture_start: pixel((area.x, area.y)).map(|at| at as f32),
            grid_start: pixel(bold_crossing)
                .map(|at| (at.rem_euclid(bold_spacing) - bold_spacing) as f32),
            bold_grid: colour(palette.bold_grid()),
            young: colour(palette.heat.map_or(palette.alive, |heat| heat.newborn)),
            trail: colour(palette.heat.map_or(palette.dead, |heat| heat.trail)),
            dash: Border::from(self.edge).dashes,
            second_border: f32::from(Border::from(self.edge).is_double),
            down: camera.point_at([0.0, 1.0]).map(|part| part as f32),
            min_pixels_for_grid: if self.has_grid && level == 0 {
                MIN_PIXELS_FOR_GRID
            } else {
                f32::MAX
            },
            padding: 0.0,
            idle_brightness: UNCHANGING_BLOCK_BRIGHTNESS,
            pixels_per_texel: (scale * f64::from(level).exp2()) as f32,
            pixels_per_cell: scale as f32,
            min_shade: MIN_SHADE_WHEN_SPARSE,
            full_density: contrast::density_for_full_colour(self.mean_density, 1 << level),
            view_start: [view.x - area.x, view.y - area.y].map(texels),
            view_size: [view.width, view.height].map(u64::cast_signed).map(texels),
        }
    }
}

fn colour([red, green, blue]: Colour) -> [f32; 4] {
    [red, green, blue, 255].map(|part| f32::from(part) / 255.0)
}
