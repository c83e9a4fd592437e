//! Finds graphics adapters.

use wgpu::DeviceType;

use crate::{Error, Result};

/// Share of a GPU's memory past which allocations fail, rather than spill into slow host memory.
const MEMORY_BUDGET_PERCENT: u8 = 95;

/// wgpu's settings, as its environment variables leave them.
pub fn instance_descriptor() -> wgpu::InstanceDescriptor {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    descriptor.memory_budget_thresholds.for_resource_creation = Some(MEMORY_BUDGET_PERCENT);
    descriptor
}

pub fn is_software(info: &wgpu::AdapterInfo) -> bool {
    info.device_type == DeviceType::Cpu
}

/// The adapters that can run compute shaders, the likely fastest first.
pub fn all(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| {
        adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
    });
    let prefers_low_power =
        wgpu::PowerPreference::from_env() == Some(wgpu::PowerPreference::LowPower);
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        let rank = match info.device_type {
            DeviceType::IntegratedGpu if prefers_low_power => 0,
            DeviceType::DiscreteGpu => 1,
            DeviceType::IntegratedGpu => 2,
            DeviceType::VirtualGpu | DeviceType::Other => 3,
            DeviceType::Cpu => 4,
        };
        (rank, info.backend == wgpu::Backend::Gl)
    });
    adapters
}

/// The first of `adapters` whose name contains `name`, or else `WGPU_ADAPTER_NAME`.
pub fn choose(adapters: Vec<wgpu::Adapter>, name: Option<&str>) -> Result<wgpu::Adapter> {
    if adapters.is_empty() {
        return Err(none_found());
    }
    let name = name
        .map(str::to_owned)
        .or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok())
        .unwrap_or_default();
    let names: Vec<String> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    match names.iter().position(|candidate| candidate.to_lowercase().contains(&name.to_lowercase()))
    {
        Some(index) => Ok(adapters[index].clone()),
        None => Err(Error::NoAdapter(format!(
            "no adapter's name contains \"{name}\"; there is: {}",
            names.join("; ")
        ))),
    }
}

pub fn none_found() -> Error {
    Error::NoAdapter(
        "no graphics adapter found; install your GPU's Vulkan driver, or for a software adapter \
         Debian's mesa-vulkan-drivers and libvulkan1"
            .to_owned(),
    )
}
