//! Finds graphics adapters.

use wgpu::DeviceType;

use super::visible_cards;
use crate::platform::gpu_wait;
use crate::{Error, Result};

/// Vendors' PCI numbers.
pub const NVIDIA: u32 = 0x10de;
pub const INTEL: u32 = 0x8086;

/// Given in place of an adapter's name, this word stands for every card.
pub const ALL: &str = "all";
/// It follows the name of a software adapter wherever speeds are reported.
pub const SOFTWARE_CAVEAT: &str = " - SOFTWARE: these are not a GPU's rates";
/// Share of a GPU's memory past which allocations fail, rather than spill into slow host memory.
const MEMORY_BUDGET_PERCENT: u8 = 95;

/// wgpu's settings, as its environment variables leave them.
pub fn instance_descriptor() -> wgpu::InstanceDescriptor {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    // A debug build would otherwise load Vulkan's validation layers wherever they are installed.
    let debugging = wgpu::InstanceFlags::DEBUG | wgpu::InstanceFlags::VALIDATION;
    descriptor.flags = descriptor.flags.difference(debugging).with_env();
    descriptor.memory_budget_thresholds.for_resource_creation = Some(MEMORY_BUDGET_PERCENT);
    descriptor
}

pub fn is_software(info: &wgpu::AdapterInfo) -> bool {
    info.device_type == DeviceType::Cpu
}

/// The adapters that this process may compute on, the likely fastest first.
pub fn all(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = installed(instance);
    visible_cards::retain(&mut adapters);
    adapters
}

/// The adapters that can run compute shaders, even those that a scheduler has given to others.
pub fn installed(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = gpu_wait::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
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

/// The adapter at index `wanted` of `adapters`, or else the first usable one whose name contains
/// `wanted`. If `wanted` is `None`, `WGPU_ADAPTER_NAME` is used instead.
pub fn choose(
    adapters: &[wgpu::Adapter],
    wanted: Option<&str>,
    is_usable: impl Fn(&wgpu::Adapter) -> bool,
) -> Result<wgpu::Adapter> {
    let wanted = wanted.map(str::to_owned).or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok());
    let wanted = wanted.unwrap_or_default();
    let usable: Vec<_> = adapters.iter().filter(|adapter| is_usable(adapter)).collect();
    if usable.is_empty() {
        return Err(none_found());
    }
    let by_index = wanted.parse().ok().and_then(|index: usize| adapters.get(index));
    let names: Vec<String> = usable.iter().map(|adapter| adapter.get_info().name).collect();
    let by_name =
        names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase()));
    match (by_index, by_name) {
        (Some(adapter), _) if is_usable(adapter) => Ok(adapter.clone()),
        (Some(_), _) => Err(Error::NoAdapter(format!("adapter {wanted} cannot be used for this"))),
        (None, Some(index)) => Ok(usable[index].clone()),
        (None, None) => Err(Error::NoAdapter(format!(
            "no adapter's name contains \"{wanted}\"; there is: {}",
            names.join("; ")
        ))),
    }
}

/// An adapter for each of `wanted`. A name that is repeated takes the next card that has it, if
/// there is one, and `all` takes every card.
pub fn choose_several(adapters: &[wgpu::Adapter], wanted: &[String]) -> Result<Vec<wgpu::Adapter>> {
    let mut chosen: Vec<wgpu::Adapter> = Vec::new();
    for wanted in wanted {
        if wanted.eq_ignore_ascii_case(ALL) {
            chosen.extend(every_card(adapters)?);
            continue;
        }
        let first = choose(adapters, Some(wanted), |_| true)?;
        let is_unused = |it: &wgpu::Adapter| is_alike(it, &first) && !chosen.contains(it);
        chosen.push(choose(adapters, Some(wanted), is_unused).unwrap_or(first));
    }
    Ok(chosen)
}

/// Each card once, though several APIs may list it. Software adapters count only if there is no card.
pub fn every_card(adapters: &[wgpu::Adapter]) -> Result<Vec<wgpu::Adapter>> {
    let best = adapters.first().ok_or_else(none_found)?;
    Ok(adapters.iter().filter(|adapter| is_alike(adapter, best)).cloned().collect())
}

fn is_alike(one: &wgpu::Adapter, other: &wgpu::Adapter) -> bool {
    let (one, other) = (one.get_info(), other.get_info());
    one.backend == other.backend && is_software(&one) == is_software(&other)
}

pub fn is_hardware(adapter: &wgpu::Adapter) -> bool {
    !is_software(&adapter.get_info())
}

pub fn none_found() -> Error {
    Error::NoAdapter(
        "no graphics adapter found; install your GPU's Vulkan driver, or for a software adapter \
         Debian's mesa-vulkan-drivers and libvulkan1"
            .to_owned(),
    )
}
