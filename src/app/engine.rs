//! Opens the engine that a window's boards run on.

use std::sync::Arc;

use crate::backend::gpu::{Gpu, GpuSetup, adapter};
use crate::{Engine, EngineRequest, Error, Result};

impl EngineRequest {
    /// Opens the engine for a window that draws with `display`. A board that is not split uses no
    /// other GPU, so that its cells are drawn where they are.
    pub(crate) fn open_for_window(&self, display: &Arc<Gpu>) -> Result<Engine> {
        let on_display =
            display.can_compute().then(|| Engine::on_gpu(GpuSetup::new(display.clone())));
        let engine = match self.named_backend()? {
            Some(entry) if !entry.needs_gpu => return self.open(),
            _ if self.is_split() => return self.open(),
            None if self.adapters.is_empty() => {
                Engine::auto_with_gpu(on_display.filter(|_| !adapter::is_software(&display.info)))
            }
            _ => on_display.ok_or_else(|| {
                Error::NoAdapter("the GPU engine needs WebGPU, which this browser lacks".to_owned())
            })?,
        };
        Ok(self.apply_memory_limit(engine))
    }
}
