//! The render pass that adds heat, for age and trails, to a density map. Its shader is
//! `shaders/heat.wgsl`.

use bytemuck::{Pod, Zeroable};
use wgpu::{BindingResource, BufferUsages};

use super::DensityMap;
use super::full_screen::FullScreenShader;
use crate::Result;
use crate::backend::gpu::{Gpu, render_pass, shader};
use crate::render::heat::{HEAT_KEPT_PER_FRAME, POPULATION_CHANGE_SCALE};

pub(super) const SOURCE: &str = shader::wgsl!("common/density", "heat");
pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

/// The shader's uniform, which says how the new density map lies relative to the last one. The
/// shader describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Comparison {
    pub start: [f32; 2],
    pub scale: f32,
    pub side: f32,
    pub cooling: f32,
    pub change_scale: f32,
    pub has_advanced: u32,
    pub is_odd_distance: u32,
}

/// Returns `density_map` with heat added. Blocks that differ from the `last` map become hot,
/// and the others cool from the heat that they had there.
pub fn add_heat(
    gpu: &Gpu,
    shader: &FullScreenShader,
    density_map: DensityMap,
    last: Option<&DensityMap>,
) -> Result<DensityMap> {
    let is_close_up = density_map.region.level == 0;
    // Ignore `last` if it is of a later generation, or if only one of the two maps has a texel
    // for each cell.
    let last = last
        .filter(|last| {
            last.generation <= density_map.generation && (last.region.level == 0) == is_close_up
        })
        .unwrap_or(&density_map);
    let uniform =
        gpu.upload("change", &[Comparison::between(last, &density_map)], BufferUsages::UNIFORM)?;
    let size = density_map.texture.texture().size();
    let target = render_pass::canvas(gpu, [size.width, size.height], FORMAT)?;
    let texture = target.create_view(&Default::default());

    let entry_point = if is_close_up { "close_up" } else { "far_out" };
    let [new, old] = [&density_map, last].map(|it| BindingResource::TextureView(&it.texture));
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    shader.draw(gpu, &mut encoder, &texture, entry_point, [uniform.as_entire_binding(), new, old]);
    gpu.wait_for(gpu.submit(encoder))?;
    Ok(DensityMap { texture, has_heat: true, ..density_map })
}

impl Comparison {
    fn between(last: &DensityMap, next: &DensityMap) -> Self {
        let [last_side, side] = [last, next].map(|it| f64::from(it.region.level).exp2());
        let (from, to, generations) =
            (last.region.area, next.region.area, next.generation - last.generation);
        // If `last` has no heat, start far outside it, so that the shader finds nothing there.
        let start =
            |cells: i64| if last.has_heat { (cells as f64 / last_side) as f32 } else { -1e6 };
        Self {
            start: [to.x - from.x, to.y - from.y].map(start),
            scale: (side / last_side) as f32,
            side: side as f32,
            cooling: if generations > 0 { HEAT_KEPT_PER_FRAME } else { 1.0 },
            change_scale: POPULATION_CHANGE_SCALE,
            has_advanced: (generations > 0).into(),
            is_odd_distance: (generations % 2) as u32,
        }
    }
}
