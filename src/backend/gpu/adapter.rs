//! Lists the graphics adapters, and chooses among them. An *adapter* is a graphics card or a
//! software renderer as one API sees it, so one card may be listed under both Vulkan and OpenGL.

use wgpu::DeviceType;

use super::visible_cards;
pub use super::visible_cards::NVIDIA;
use crate::platform::gpu_wait;
use crate::{Error, Result};

/// Intel's PCI vendor number.
pub const INTEL: u32 = 0x8086;

/// Given in place of an adapter's name, this word stands for every card.
pub const ALL: &str = "all";
/// Share of a GPU's memory past which allocations fail, rather than spill into slow host memory.
const MEMORY_BUDGET_PERCENT: u8 = 95;

/// The settings for wgpu's instance. wgpu's own environment variables can override the flags.
pub fn instance_descriptor() -> wgpu::InstanceDescriptor {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    // A debug build would otherwise load Vulkan's validation layers wherever they are installed.
    let debugging = wgpu::InstanceFlags::DEBUG | wgpu::InstanceFlags::VALIDATION;
    // gpulife makes no indirect dispatches. To validate those, wgpu compiles shaders of its own,
    // and it panics if a driver refuses them.
    let unwanted = debugging | wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
    descriptor.flags = descriptor.flags.difference(unwanted).with_env();
    descriptor.memory_budget_thresholds.for_resource_creation = Some(MEMORY_BUDGET_PERCENT);
    descriptor
}

/// Loads the graphics drivers, which can take a good part of a second.
pub fn instance() -> wgpu::Instance {
    wgpu::Instance::new(instance_descriptor())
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

/// All adapters that can run compute shaders, including those that `CUDA_VISIBLE_DEVICES` hides.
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

/// The adapter at index `wanted` of `adapters`, or else all those whose names contain `wanted`. If
/// `wanted` is `None`, `WGPU_ADAPTER_NAME` is used instead. The result is never empty.
///
/// They come in the order in which to try them: each card once, the best first, then the cards as
/// other APIs list them, and last the software adapters.
pub fn matching(adapters: &[wgpu::Adapter], wanted: Option<&str>) -> Result<Vec<wgpu::Adapter>> {
    let wanted = wanted.map(str::to_owned).or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok());
    let wanted = wanted.unwrap_or_default();
    if adapters.is_empty() {
        return Err(none_found());
    } else if let Some(adapter) = wanted.parse().ok().and_then(|index: usize| adapters.get(index)) {
        return Ok(vec![adapter.clone()]);
    }
    let name = |adapter: &wgpu::Adapter| adapter.get_info().name;
    let mut named = adapters.to_vec();
    named.retain(|adapter| name(adapter).to_lowercase().contains(&wanted.to_lowercase()));
    let Some(best_api) = named.first().map(|best| best.get_info().backend) else {
        let names = Vec::from_iter(adapters.iter().map(name)).join("; ");
        let message = format!("no adapter's name contains \"{wanted}\"; there is: {names}");
        return Err(Error::NoAdapter(message));
    };
    named.sort_by_key(|adapter| (!is_hardware(adapter), adapter.get_info().backend != best_api));
    Ok(named)
}

/// Tries `open` on each of `adapters` until it succeeds. If all fail, the last error is returned.
/// Earlier errors are logged as warnings.
pub fn first_that_opens<T>(
    adapters: &mut impl ExactSizeIterator<Item = wgpu::Adapter>,
    mut open: impl FnMut(&wgpu::Adapter) -> Result<T>,
) -> Result<T> {
    loop {
        match open(&adapters.next().ok_or_else(none_found)?) {
            Err(error) if adapters.len() > 0 => log::warn!("{error}; trying the next adapter"),
            outcome => return outcome,
        }
    }
}

/// Chooses an adapter for each name in `wanted`. If a name is given twice, the second takes another
/// card of that name, if there is one. The name `all` takes every card.
pub fn choose_several(adapters: &[wgpu::Adapter], wanted: &[String]) -> Result<Vec<wgpu::Adapter>> {
    let mut chosen: Vec<wgpu::Adapter> = Vec::new();
    for wanted in wanted {
        if wanted.eq_ignore_ascii_case(ALL) {
            chosen.extend(every_card(adapters)?);
            continue;
        }
        let cards = every_card(&matching(adapters, Some(wanted))?)?;
        chosen.push(cards.iter().find(|card| !chosen.contains(card)).unwrap_or(&cards[0]).clone());
    }
    Ok(chosen)
}

/// Each card once, though several APIs may list it. Software adapters count only if there is no card.
pub fn every_card(adapters: &[wgpu::Adapter]) -> Result<Vec<wgpu::Adapter>> {
    let kind = |adapter: &wgpu::Adapter| (adapter.get_info().backend, is_hardware(adapter));
    let best = kind(adapters.first().ok_or_else(none_found)?);
    Ok(adapters.iter().filter(|adapter| kind(adapter) == best).cloned().collect())
}

pub fn is_hardware(adapter: &wgpu::Adapter) -> bool {
    !is_software(&adapter.get_info())
}

/// The error for an adapter that is there, but cannot be used.
pub fn unusable(info: &wgpu::AdapterInfo, why: impl std::fmt::Display) -> Error {
    let wgpu::AdapterInfo { name, backend, .. } = info;
    Error::NoAdapter(format!("cannot use {name} through {backend}: {why}"))
}

pub fn none_found() -> Error {
    Error::NoAdapter(
        "no graphics adapter found; install your GPU's Vulkan driver, or for a software adapter \
         Debian's mesa-vulkan-drivers and libvulkan1"
            .to_owned(),
    )
}
