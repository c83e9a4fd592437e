//! Remembers the shape that `gpulife bench --tune` found fastest, per adapter and driver.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::{Gpu, KernelShape};
use crate::Result;
use crate::platform::atomic_file::AtomicFile;
use crate::platform::files;
use crate::rule::circuit::Instructions;

type Record = BTreeMap<String, TunedShape>;

#[derive(Serialize, Deserialize)]
struct TunedShape {
    rows: u32,
    shuffles: bool,
    /// If this is missing, the adapter's default is used.
    three_input_gates: Option<bool>,
}

/// The shape that was remembered for `gpu`. Gives `None` if there is none, if the file is damaged, or
/// if the GPU cannot run that shape.
pub fn recall(gpu: &Gpu) -> Option<KernelShape> {
    let TunedShape { rows, shuffles, three_input_gates } = read().remove(&key(gpu))?;
    let instructions = match three_input_gates {
        Some(true) => Instructions::ThreeInput,
        Some(false) => Instructions::TwoInput,
        None => KernelShape::default_for(gpu).instructions,
    };
    Some(KernelShape { rows, shuffles, instructions })
        .filter(|shape| KernelShape::candidates(&gpu.device).contains(shape))
}

/// Saves `shape` as the best for `gpu`, and returns the path of the file.
pub fn remember(gpu: &Gpu, shape: KernelShape) -> Result<PathBuf> {
    let path =
        path().ok_or_else(|| io::Error::other("there is no home folder; set GPULIFE_CACHE_DIR"))?;
    let mut record = read();
    let three_input_gates = Some(shape.instructions == Instructions::ThreeInput);
    let tuned = TunedShape { rows: shape.rows, shuffles: shape.shuffles, three_input_gates };
    record.insert(key(gpu), tuned);
    path.parent().map(fs::create_dir_all).transpose()?;
    let mut file = AtomicFile::create(&path)?;
    serde_json::to_writer_pretty(&mut file, &record).map_err(io::Error::from)?;
    file.commit()?;
    Ok(path)
}

fn read() -> Record {
    let bytes = path().and_then(|path| fs::read(path).ok());
    bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

fn key(gpu: &Gpu) -> String {
    let wgpu::AdapterInfo { name, backend, driver, driver_info, .. } = &gpu.info;
    format!("{name} | {backend} | {driver} {driver_info}")
}

fn path() -> Option<PathBuf> {
    Some(files::cache_folder()?.join("tuning.json"))
}
