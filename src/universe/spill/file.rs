//! Stores tiles on disk. They are not compressed, because a soup hardly compresses, and the cores are
//! busy stepping.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use parking_lot::Mutex;

use crate::geometry::tile::{Row, TileRows};
use crate::platform::files::{self, File};
use crate::universe::tiles::{TileRun, TileSet};
use crate::{Error, Result, Rule};

const PLANE_BYTES: u64 = size_of::<TileRows>() as u64;

/// An append-only file of tiles. It has no name, so the system deletes it however the process ends.
pub struct TileFile {
    file: Mutex<File>,
    folder: PathBuf,
}

/// Where a run of neighbouring tiles is in a `TileFile`.
#[derive(Clone, Copy)]
pub struct StoredRun {
    pub run: TileRun,
    planes: usize,
    offset: u64,
}

impl StoredRun {
    fn tile_bytes(self) -> u64 {
        self.planes as u64 * PLANE_BYTES
    }
}

impl TileFile {
    pub fn create(folder: &Path) -> Result<Self> {
        let file = files::tempfile_in(folder).map_err(|error| spill_error(folder, &error))?;
        Ok(Self { file: Mutex::new(file), folder: folder.to_owned() })
    }

    pub fn append(&self, set: &TileSet) -> Result<Vec<StoredRun>> {
        let mut offset = self.with_file(|file| {
            let start = file.seek(SeekFrom::End(0))?;
            file.write_all(bytemuck::cast_slice(set.tiles.as_flattened())).map(|()| start)
        })?;
        let stored = |run: TileRun| {
            let stored = StoredRun { run, planes: set.planes(), offset };
            offset += u64::from(run.length) * stored.tile_bytes();
            stored
        };
        Ok(TileRun::joining(set.keys.iter().copied()).into_iter().map(stored).collect())
    }

    /// Reads the tiles of `part`, which must lie within `stored`, and adds them to `set`.
    pub fn read(&self, stored: StoredRun, part: TileRun, set: &mut TileSet) -> Result<()> {
        let (start, skipped) = (set.tiles.len(), part.first.column - stored.run.first.column);
        set.keys.extend((0..part.length).map(|index| part.key(index)));
        set.tiles.resize(set.keys.len() * stored.planes, [Row::default(); _]);
        self.with_file(|file| {
            file.seek(SeekFrom::Start(stored.offset + u64::from(skipped) * stored.tile_bytes()))?;
            file.read_exact(bytemuck::cast_slice_mut(set.tiles[start..].as_flattened_mut()))
        })
    }

    fn with_file<T>(&self, work: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T> {
        let mut file = self.file.lock();
        work(&mut file).map_err(|error| spill_error(&self.folder, &error))
    }
}

/// Fails unless `folder` has room for so many more tiles.
pub fn check_space(folder: &Path, tiles: u64, rule: Rule) -> Result<()> {
    let needed = tiles.saturating_mul(rule.planes() as u64 * PLANE_BYTES);
    let free = files::available_space(folder).map_err(|error| spill_error(folder, &error))?;
    if needed <= free {
        return Ok(());
    }
    let reason = format!("the board needs {}, and {} is free", ByteSize(needed), ByteSize(free));
    Err(spill_error(folder, &io::Error::new(io::ErrorKind::StorageFull, reason)))
}

pub fn spill_error(folder: &Path, error: &io::Error) -> Error {
    io::Error::new(error.kind(), format!("cannot spill to {}: {error}", folder.display())).into()
}
