//! The fastest shapes that have been found on one adapter and driver. They are kept in
//! `tuning.json`, in the cache folder. A missing or damaged file counts as an empty one.

use std::collections::BTreeMap;
use std::io::{self, BufReader};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::BoardKind;
use crate::Result;
use crate::backend::gpu::{Gpu, KernelShape};
use crate::platform::atomic_file::AtomicFile;
use crate::platform::files::{self, File};
use crate::rule::circuit::Instructions;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    /// The shape from `gpulife bench --tune`, which takes the place of the adapter's default.
    #[serde(flatten)]
    default: Option<StoredShape>,
    /// The fastest shape for each `BoardKind`.
    #[serde(default)]
    boards: BTreeMap<String, Fastest>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Fastest {
    #[serde(flatten)]
    shape: StoredShape,
    /// Whether no shape is left to try against it.
    is_final: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct StoredShape {
    rows: u32,
    shuffles: bool,
    /// If this is missing, the adapter's default is used.
    three_input_gates: Option<bool>,
    #[serde(default)]
    quarters: bool,
}

impl StoredShape {
    fn of(KernelShape { rows, shuffles, instructions, quarters }: KernelShape) -> Self {
        let three_input_gates = Some(instructions == Instructions::ThreeInput);
        Self { rows, shuffles, three_input_gates, quarters }
    }

    /// The shape, if `gpu` can run it.
    fn on(self, gpu: &Gpu) -> Option<KernelShape> {
        let Self { rows, shuffles, three_input_gates, quarters } = self;
        let instructions = match three_input_gates {
            Some(true) => Instructions::ThreeInput,
            Some(false) => Instructions::TwoInput,
            None => KernelShape::default_for(gpu).instructions,
        };
        Some(KernelShape { rows, shuffles, instructions, quarters })
            .filter(|shape| shape.runs_on(&gpu.device))
    }
}

impl Record {
    pub fn load(gpu: &Gpu) -> Self {
        read_all().remove(&key(gpu)).unwrap_or_default()
    }

    pub fn default_shape(&self, gpu: &Gpu) -> Option<KernelShape> {
        self.default?.on(gpu)
    }

    pub fn fastest(&self, gpu: &Gpu, kind: BoardKind) -> Option<KernelShape> {
        self.boards.get(&kind.to_string())?.shape.on(gpu)
    }

    pub fn is_final(&self, gpu: &Gpu, kind: BoardKind) -> bool {
        let fastest = self.boards.get(&kind.to_string());
        fastest.is_some_and(|it| it.is_final && it.shape.on(gpu).is_some())
    }

    #[cfg(feature = "cli")]
    pub fn set_default_shape(&mut self, shape: KernelShape) {
        self.default = Some(StoredShape::of(KernelShape { quarters: false, ..shape }));
    }

    pub fn set_fastest(&mut self, kind: BoardKind, shape: KernelShape, is_final: bool) {
        self.boards.insert(kind.to_string(), Fastest { shape: StoredShape::of(shape), is_final });
    }

    /// Makes `change` both here and in the file, and returns the file's path. The file is read
    /// afresh, since another process may have added to it.
    pub fn update(&mut self, gpu: &Gpu, change: impl Fn(&mut Self)) -> Result<PathBuf> {
        change(self);
        let folder = files::cache_folder()
            .ok_or_else(|| io::Error::other("there is no home folder; set GPULIFE_CACHE_DIR"))?;
        let mut all = read_all();
        change(all.entry(key(gpu)).or_default());
        files::create_dir_all(&folder)?;
        let path = folder.join(FILE_NAME);
        let mut file = AtomicFile::create(&path)?;
        serde_json::to_writer_pretty(&mut file, &all).map_err(io::Error::from)?;
        file.commit()?;
        Ok(path)
    }
}

const FILE_NAME: &str = "tuning.json";

fn read_all() -> BTreeMap<String, Record> {
    let file = files::cache_folder().and_then(|folder| File::open(folder.join(FILE_NAME)).ok());
    file.and_then(|file| serde_json::from_reader(BufReader::new(file)).ok()).unwrap_or_default()
}

fn key(gpu: &Gpu) -> String {
    let wgpu::AdapterInfo { name, backend, driver, driver_info, .. } = &gpu.info;
    format!("{name} | {backend} | {driver} {driver_info}")
}
