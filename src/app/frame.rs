//! Draws one frame of the window on the GPU: first the board, and then egui's controls over it.

use std::sync::Arc;

use super::workbench::Workbench;
use crate::Result;
use crate::backend::gpu::Gpu;
use crate::render::view::ScreenPass;

pub struct FramePainter {
    gpu: Arc<Gpu>,
    controls: egui_wgpu::Renderer,
    board: ScreenPass,
}

impl FramePainter {
    pub fn new(gpu: &Arc<Gpu>, format: wgpu::TextureFormat) -> Result<Self> {
        let controls = egui_wgpu::Renderer::new(&gpu.device, format, Default::default());
        Ok(Self { gpu: gpu.clone(), controls, board: ScreenPass::new(gpu.clone(), format)? })
    }

    /// Draws the board and egui's `output` into `target`. If the frame is skipped, `target` is
    /// `None`, and this only applies egui's changes to its textures, which later frames depend on.
    pub fn paint(
        &mut self,
        target: Option<&wgpu::Texture>,
        workbench: &Workbench,
        mut output: egui::FullOutput,
    ) {
        let (device, queue) = (&self.gpu.device, &self.gpu.queue);
        for (id, changes) in output.textures_delta.set.drain() {
            changes
                .iter()
                .for_each(|change| self.controls.update_texture(device, queue, id, change));
        }
        if let Some(target) = target {
            let pixels_per_point = output.pixels_per_point;
            let shapes = workbench.model.context.tessellate(output.shapes, pixels_per_point);
            let size_in_pixels = [target.width(), target.height()];
            let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
            let mut encoder = device.create_command_encoder(&Default::default());
            // This returns command buffers only for egui's paint callbacks, and we use none.
            self.controls.update_buffers(device, queue, &mut encoder, &shapes, &screen);
            let target = target.create_view(&Default::default());
            let mut pass =
                self.board.draw(&mut encoder, &target, &workbench.scene()).forget_lifetime();
            self.controls.render(&mut pass, &shapes, &screen);
            drop(pass);
            self.gpu.submit(encoder);
        }
        output.textures_delta.free.drain().for_each(|id| self.controls.free_texture(&id));
    }
}
