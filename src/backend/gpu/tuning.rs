//! Remembers the shape that `gpulife bench --tune` found fastest, per adapter and driver.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fs, io};

use super::{Gpu, Shape};
use crate::Result;
use crate::atomic_file::AtomicFile;

type Record = BTreeMap<String, Shape>;

/// The remembered shape, unless the record is missing or damaged.
pub fn recall(gpu: &Gpu) -> Option<Shape> {
    read().remove(&key(gpu)).filter(|shape| Shape::candidates(gpu).contains(shape))
}

/// Returns the record's path.
pub fn remember(gpu: &Gpu, shape: Shape) -> Result<PathBuf> {
    let path =
        path().ok_or_else(|| io::Error::other("there is no home folder; set GPULIFE_CACHE_DIR"))?;
    let mut record = read();
    record.insert(key(gpu), shape);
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
    let usual = || Some(directories::ProjectDirs::from("", "", "gpulife")?.cache_dir().to_owned());
    Some(env::var_os("GPULIFE_CACHE_DIR").map(PathBuf::from).or_else(usual)?.join("tuning.json"))
}
