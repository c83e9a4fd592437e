//! `gpulife adapters`: lists the graphics adapters, with the numbers that `--adapter` takes.

use anyhow::Result;
use serde_json::json;
use wgpu::DeviceType;

use super::console::JsonFlag;
use crate::backend::gpu::adapter;

pub fn run(style: JsonFlag) -> Result<()> {
    let adapters = adapter::all(&adapter::instance());
    let (mut objects, mut lines) = (Vec::new(), Vec::new());
    for (index, info) in adapters.iter().map(wgpu::Adapter::get_info).enumerate() {
        let kind = match info.device_type {
            DeviceType::DiscreteGpu => "discrete",
            DeviceType::IntegratedGpu => "integrated",
            DeviceType::VirtualGpu => "virtual",
            DeviceType::Cpu => "software",
            DeviceType::Other => "other",
        };
        let (api, driver) =
            (info.backend.to_string(), format!("{} {}", info.driver, info.driver_info));
        lines.push(format!("{index}  {}: {kind}, {api}, {}", info.name, driver.trim()));
        objects.push(json!({"index": index, "name": info.name, "kind": kind, "api": api, "driver": driver.trim()}));
    }
    if adapters.is_empty() {
        log::warn!("{}", adapter::none_found());
        lines.push("none".to_owned());
    }
    style.print(&json!({"adapters": objects}), lines.join("\n"))
}
