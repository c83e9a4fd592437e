//! The host's side of the kernels that step a wide rule by running sums. `shaders/sums/region.wgsl`
//! describes their three steps.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Gpu;
use super::banks::{Bank, Banks};
use super::pace::TILE_ACCESS;
use super::shader::{GROUP_ROWS, Shader};
use super::stream::{STORAGE, Stream};
use crate::backend::{Placed, Region};
use crate::geometry::tile::TILE;
use crate::rule::wide::WideRule;
use crate::rule::wide::stretches::Stretches;
use crate::{Result, Rule};

/// Regions are stepped in groups of about this many words, which are enough to keep a GPU busy.
const WORDS_AT_ONCE: u32 = 1 << 20;
/// A lane adds up about this many stretches at most. That keeps a dispatch short, and under the
/// 65,535 iterations in all after which lavapipe silently ends a shader's loops.
const MAX_STRETCHES_PER_LANE: u32 = 12_000;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct RegionTile {
    pub tile: Placed,
    pub first_word: u32,
    pub row_words: u32,
    pub rows: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct RowGroup {
    pub first_word: u32,
    pub row_words: u32,
    pub rows: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Summing {
    pub first_item: u32,
    pub planes: u32,
    pub strip_rows: u32,
    pub whole_stretches: u32,
    pub change_stretches: u32,
}

pub struct Sums {
    rule: Rule,
    summing: Summing,
    work_per_strip: u32,
    stretches: wgpu::Buffer,
    region_groups: Vec<RegionGroup>,
    /// `bits` holds the live cells of one group of regions, and is zeroed before the next group.
    /// `prefixes` holds each of those words together with the number of live cells before it in its
    /// row.
    bits: wgpu::Buffer,
    prefixes: wgpu::Buffer,
}

/// A group of regions that are in the `bits` and `prefixes` buffers at the same time.
struct RegionGroup {
    sources: TileList,
    row_groups: wgpu::Buffer,
    targets: TileList,
}

struct TileList {
    tiles: wgpu::Buffer,
    /// The bank that each range of tiles is in.
    banks: Vec<(usize, Range<u32>)>,
}

impl Sums {
    /// There are no regions to step until `set_regions` is called.
    pub fn new(gpu: &Gpu, rule: Rule, wide: &WideRule) -> Result<Self> {
        let stretches = Stretches::of(wide);
        let strip_rows = (MAX_STRETCHES_PER_LANE / stretches.per_cell()).clamp(1, TILE);
        let (whole_stretches, change_stretches) =
            (stretches.whole.len() as u32, stretches.change.len() as u32);
        let all = stretches.whole.iter().chain(&stretches.change);
        let all = all.map(|stretch| [stretch.y, stretch.start, stretch.end]);
        let planes = rule.planes() as u32;
        Ok(Self {
            rule,
            summing: Summing {
                first_item: 0,
                planes,
                strip_rows,
                whole_stretches,
                change_stretches,
            },
            work_per_strip: TILE_ACCESS + (whole_stretches + strip_rows * stretches.per_cell()) / 4,
            stretches: gpu.upload("stretches", &Vec::from_iter(all), STORAGE)?,
            region_groups: Vec::new(),
            bits: gpu.buffer("region rows", 4, STORAGE)?,
            prefixes: gpu.buffer("prefixes", 8, STORAGE)?,
        })
    }

    pub fn work_per_tile(&self) -> u32 {
        self.work_per_strip * self.strips()
    }

    fn strips(&self) -> u32 {
        TILE.div_ceil(self.summing.strip_rows)
    }

    pub fn set_regions(
        &mut self,
        regions: &[Region],
        gpu: &Gpu,
        banks: &Banks,
        stream: &mut Stream,
    ) -> Result<()> {
        self.region_groups.clear();
        let mut regions = regions.iter().peekable();
        while regions.peek().is_some() {
            let (mut words, mut sources, mut row_groups, mut targets) =
                (0, Vec::new(), Vec::new(), Vec::new());
            while let Some(region) = regions.next_if(|_| words < WORDS_AT_ONCE) {
                // The prefix just past the last cell is needed too.
                let (row_words, rows) = (region.width / 32 + 1, region.height);
                let placed =
                    |&tile: &Placed| RegionTile { tile, first_word: words, row_words, rows };
                sources.extend(region.sources.iter().map(placed));
                targets.extend(region.targets.iter().map(placed));
                row_groups.extend((0..rows).step_by(GROUP_ROWS as usize).map(|top| RowGroup {
                    first_word: words + top * row_words,
                    row_words,
                    rows: rows - top,
                }));
                words += rows * row_words;
            }
            let bytes = 4 * u64::from(words);
            if bytes > self.bits.size() {
                let bytes = bytes + bytes / 4;
                (self.bits, self.prefixes) = (
                    gpu.buffer("region rows", bytes / 4 * 4, STORAGE)?,
                    gpu.buffer("prefixes", bytes / 4 * 8, STORAGE)?,
                );
            }
            self.region_groups.push(RegionGroup {
                sources: TileList::upload(sources, banks, stream)?,
                row_groups: stream.upload("row groups", &row_groups)?,
                targets: TileList::upload(targets, banks, stream)?,
            });
        }
        Ok(())
    }

    /// One generation, from the banks' current buffers into their others.
    pub fn step(&self, banks: &Banks, stream: &mut Stream) -> Result<()> {
        let summing = |first_item| Summing { first_item, ..self.summing };
        for RegionGroup { sources, row_groups, targets } in &self.region_groups {
            for (bank, tiles) in &sources.banks {
                let cells = &banks.banks[*bank].current.cells;
                let draw = stream.bind(Shader::DrawRegions, &[&sources.tiles, cells, &self.bits]);
                stream.dispatch(&draw, tiles.clone(), 2 * TILE_ACCESS, summing)?;
            }
            let count = stream.bind(Shader::Prefixes, &[row_groups, &self.bits, &self.prefixes]);
            let groups = row_groups.size() as u32 / size_of::<RowGroup>() as u32;
            stream.dispatch(&count, 0..groups, TILE_ACCESS, summing)?;
            for (bank, tiles) in &targets.banks {
                let Bank { current, other, .. } = &banks.banks[*bank];
                let (from, to) = (&current.cells, &other.cells);
                let buffers = [&targets.tiles, &self.stretches, &self.prefixes, from, to];
                let step = stream.bind(Shader::StepWide(self.rule), &buffers);
                let strips = tiles.start * self.strips()..tiles.end * self.strips();
                stream.dispatch(&step, strips, self.work_per_strip, summing)?;
            }
        }
        Ok(())
    }
}

impl TileList {
    fn upload(mut tiles: Vec<RegionTile>, banks: &Banks, stream: &mut Stream) -> Result<Self> {
        tiles.sort_unstable_by_key(|it| it.tile.slot);
        let bank_of =
            |range: Range<u32>| (banks.locate(tiles[range.start as usize].tile.slot).0, range);
        let parts = banks.split(&tiles, |it| it.tile.slot);
        let parts = parts.into_iter().map(|(_, range)| bank_of(range)).collect();
        tiles.iter_mut().for_each(|it| it.tile.slot = banks.locate(it.tile.slot).1);
        Ok(Self { tiles: stream.upload("region tiles", &tiles)?, banks: parts })
    }
}
