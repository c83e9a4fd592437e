//! The buffers that hold the cells.
//!
//! A binding is limited in size, so slots are split between banks. Each bank has two buffers that
//! ping-pong. Inside a bank, slot 0 is always empty, the tiles follow, and last come the ghosts:
//! room for copies of neighbours that live in other banks.

use std::ops::Range;

use super::Gpu;
use super::stream::{STORAGE, Stream};
use crate::Result;
use crate::backend::Slot;
use crate::backend::raw::{RawCells, RawSides};

pub const CELL_BYTES: u64 = size_of::<RawCells>() as u64;
const SIDE_BYTES: u64 = size_of::<RawSides>() as u64;

/// Buffers are kept to this size, because growing a bank needs room for the old and new at once.
const MAX_BUFFER_BYTES: u64 = 1 << 30;

/// The free memory that a large board must leave for uploads and read-backs. It is several of the
/// blocks in which wgpu allocates memory for uploads.
const TRANSFER_HEADROOM_BYTES: u64 = 128 << 20;

/// One generation of a bank's tiles.
#[derive(Clone)]
pub struct Buffers {
    pub cells: wgpu::Buffer,
    /// The first eight and the last eight cells of each row, from which the tiles to the west and
    /// east fill their halos.
    pub sides: wgpu::Buffer,
}

impl Buffers {
    pub fn new(gpu: &Gpu, slots: u64) -> Result<Self> {
        let cells = gpu.buffer("cells", slots * CELL_BYTES, STORAGE)?;
        Ok(Self { cells, sides: gpu.buffer("sides", slots * SIDE_BYTES, STORAGE)? })
    }
}

#[derive(Clone)]
pub struct Bank {
    pub current: Buffers,
    pub other: Buffers,
    layout: Layout,
}

#[derive(Clone, Copy, PartialEq)]
struct Layout {
    tiles: u32,
    ghosts: u32,
}

impl Layout {
    fn slots(self) -> u64 {
        u64::from(1 + self.tiles + self.ghosts)
    }
}

impl Bank {
    fn new(gpu: &Gpu, layout: Layout) -> Result<Self> {
        let buffers = || Buffers::new(gpu, layout.slots());
        Ok(Self { current: buffers()?, other: buffers()?, layout })
    }

    pub fn ghost_slots(&self) -> Range<Slot> {
        1 + self.layout.tiles..1 + self.layout.tiles + self.layout.ghosts
    }

    /// A new bank with `layout`, which holds as many of this bank's tiles as fit.
    fn copied(&self, layout: Layout, gpu: &Gpu, stream: &mut Stream) -> Result<Self> {
        let new = Self::new(gpu, layout)?;
        let slots = u64::from(1 + layout.tiles.min(self.layout.tiles));
        stream.submit(&|encoder| {
            for (from, to) in [(&self.current, &new.current), (&self.other, &new.other)] {
                encoder.copy_buffer_to_buffer(&from.cells, 0, &to.cells, 0, slots * CELL_BYTES);
                encoder.copy_buffer_to_buffer(&from.sides, 0, &to.sides, 0, slots * SIDE_BYTES);
            }
        })?;
        Ok(new)
    }
}

pub struct Banks {
    /// The slots in a full bank. Each plane of a tile takes a slot, and all the planes of a tile are
    /// in one bank.
    tiles_per_bank: u32,
    pub planes: u32,
    pub banks: Vec<Bank>,
}

impl Banks {
    pub fn new(tiles_per_bank: u32, planes: usize) -> Self {
        let planes = planes as u32;
        let tiles_per_bank = (tiles_per_bank / planes).max(1) * planes;
        Self { tiles_per_bank, planes, banks: Vec::new() }
    }

    /// The most tiles that fit one of this GPU's bindings, along with their ghosts.
    pub fn largest(gpu: &Gpu, planes: usize) -> u32 {
        let slots = (gpu.max_binding_bytes().min(MAX_BUFFER_BYTES) / CELL_BYTES) as u32;
        slots.saturating_sub(1 + ghosts_for(slots, planes as u32))
    }

    /// Converts a slot number of the whole board to the index of its bank, and its slot number within
    /// that bank.
    pub fn locate(&self, slot: Slot) -> (usize, Slot) {
        ((slot / self.tiles_per_bank) as usize, 1 + slot % self.tiles_per_bank)
    }

    /// Cuts `items`, which must be sorted by slot, into ranges of indices, each with its bank's index.
    pub fn split<T>(&self, items: &[T], slot: impl Fn(&T) -> Slot) -> Vec<(usize, Range<u32>)> {
        let bank = |item: &T| self.locate(slot(item)).0;
        let mut end = 0;
        let parts = items.chunk_by(|a, b| bank(a) == bank(b)).map(|part| {
            end += part.len() as u32;
            (bank(&part[0]), end - part.len() as u32..end)
        });
        parts.collect()
    }

    pub fn bytes_for(&self, tiles: u64) -> u64 {
        let full_banks = tiles / u64::from(self.tiles_per_bank);
        let rest = (tiles % u64::from(self.tiles_per_bank)) as u32;
        let slots = |in_bank| if in_bank == 0 { 0 } else { self.layout(in_bank, tiles).slots() };
        (full_banks * slots(self.tiles_per_bank) + slots(rest)) * 2 * (CELL_BYTES + SIDE_BYTES)
    }

    pub fn resize(&mut self, gpu: &Gpu, stream: &mut Stream, tiles: u32) -> Result<()> {
        let bank = |(index, first): (usize, u32)| {
            let layout = self.layout((tiles - first).min(self.tiles_per_bank), tiles.into());
            match self.banks.get(index) {
                Some(old) if old.layout == layout => Ok(old.clone()),
                Some(old) => old.copied(layout, gpu, stream),
                None => Bank::new(gpu, layout),
            }
        };
        let first_slots = (0..tiles).step_by(self.tiles_per_bank as usize);
        let banks: Vec<Bank> = first_slots.enumerate().map(bank).collect::<Result<_>>()?;
        if bytes_of(&banks) > bytes_of(&self.banks) {
            check_headroom(gpu, &banks)?;
        }
        self.banks = banks;
        Ok(())
    }

    pub fn duplicate(&self, gpu: &Gpu, stream: &mut Stream) -> Result<Self> {
        let copy = |old: &Bank| old.copied(old.layout, gpu, stream);
        let banks: Vec<Bank> = self.banks.iter().map(copy).collect::<Result<_>>()?;
        check_headroom(gpu, &banks)?;
        Ok(Self { banks, ..*self })
    }

    pub fn swap(&mut self) {
        for bank in &mut self.banks {
            std::mem::swap(&mut bank.current, &mut bank.other);
        }
    }

    fn layout(&self, in_bank: u32, in_all: u64) -> Layout {
        let has_other_banks = in_all > u64::from(self.tiles_per_bank);
        let ghosts = if has_other_banks { ghosts_for(in_bank, self.planes) } else { 0 };
        Layout { tiles: in_bank, ghosts }
    }
}

fn bytes_of(banks: &[Bank]) -> u64 {
    banks.iter().map(|bank| bank.layout.slots()).sum::<u64>() * 2 * (CELL_BYTES + SIDE_BYTES)
}

/// Fails unless the card has room to work on `banks`: for lists of their tiles, for uploads and for
/// reading cells back. If an upload finds no room, wgpu loses the device, and the board with it.
fn check_headroom(gpu: &Gpu, banks: &[Bank]) -> Result<()> {
    let bytes = bytes_of(banks);
    let headroom = bytes.min(TRANSFER_HEADROOM_BYTES) + bytes / 64;
    let piece = gpu.device.limits().max_buffer_size.min(MAX_BUFFER_BYTES);
    let pieces = (0..headroom).step_by(piece as usize).map(|start| piece.min(headroom - start));
    // These buffers only test for room. They are never used, so no time is spent clearing them.
    let held: Result<Vec<_>> = pieces.map(|size| gpu.buffer("headroom", size, STORAGE)).collect();
    held.map(drop)
}

/// How many ghost slots a bank has. There are always enough for the neighbours of one tile.
fn ghosts_for(tiles: u32, planes: u32) -> u32 {
    (tiles / 64).max(8 * planes)
}
