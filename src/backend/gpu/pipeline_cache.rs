//! Saves the machine code that the driver compiled, so that the next run starts sooner. wgpu can do
//! that only on Vulkan.

use crate::platform::cache::CacheEntry;

/// The driver's cache for one shader. Each shader has its own file, so that loading stays quick.
pub struct PipelineCache {
    pub cache: wgpu::PipelineCache,
    entry: CacheEntry,
    loaded: Option<Vec<u8>>,
}

impl PipelineCache {
    pub fn open(device: &wgpu::Device, source: &str, checked: bool) -> Option<Self> {
        if !device.features().contains(wgpu::Features::PIPELINE_CACHE) {
            return None;
        }
        let info = device.adapter_info();
        let adapter = wgpu::util::pipeline_cache_key(&info)?;
        let entry = CacheEntry::new("pipelines", (adapter, info.driver_info, source, checked))?;
        let loaded = entry.load();
        let descriptor =
            wgpu::PipelineCacheDescriptor { label: None, data: loaded.as_deref(), fallback: true };
        // SAFETY: the data is what `get_data` gave for this adapter and driver, and it has passed
        // its checksum. wgpu starts afresh if it came from another version of wgpu.
        let cache = unsafe { device.create_pipeline_cache(&descriptor) };
        Some(Self { cache, entry, loaded })
    }

    pub fn save(self) {
        if let Some(data) = self.cache.get_data().filter(|data| Some(data) != self.loaded.as_ref())
        {
            self.entry.store(&data);
        }
    }
}
