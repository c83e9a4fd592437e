//! The host's side of the kernels that step a wide rule by running sums. `shaders/sums/region.wgsl`
//! describes their four steps.

pub mod counting;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Gpu;
use super::banks::{Bank, Banks};
use super::pace::TILE_ACCESS;
use super::shader::{GROUP_ROWS, Shader};
use super::stream::{STORAGE, Stream};
use crate::backend::{Placed, Region};
use crate::rule::wide::WideRule;
use crate::{Result, Rule};
use counting::{Counting, MAX_MARGIN, Strips};

/// Regions are stepped in groups of about this many words, which are enough to keep a GPU busy.
const WORDS_AT_ONCE: u32 = 1 << 21;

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
}

pub struct Sums {
    rule: Rule,
    counting: Counting,
    region_groups: Vec<RegionGroup>,
    /// `bits` holds the live cells of one group of regions, and is zeroed before the next group.
    /// `prefixes` holds each of those words together with the number of live cells before it in its
    /// row. `lives` holds the cells that are born or survive, in the same places as `bits`.
    bits: wgpu::Buffer,
    prefixes: wgpu::Buffer,
    lives: wgpu::Buffer,
}

/// A group of regions that are in the buffers of `Sums` at the same time.
struct RegionGroup {
    sources: TileList,
    row_groups: wgpu::Buffer,
    strips: wgpu::Buffer,
    /// The estimated cost of the dearest item of `strips`.
    work_per_workgroup: u32,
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
        Ok(Self {
            rule,
            counting: Counting::new(gpu, wide)?,
            region_groups: Vec::new(),
            bits: gpu.buffer("region rows", 4, STORAGE)?,
            prefixes: gpu.buffer("prefixes", 8, STORAGE)?,
            lives: gpu.buffer("lives", 4, STORAGE)?,
        })
    }

    pub fn work_per_tile(&self) -> u32 {
        3 * TILE_ACCESS * self.rule.planes() as u32 + self.counting.work_per_tile()
    }

    pub fn set_regions(
        &mut self,
        regions: &[Region],
        gpu: &Gpu,
        banks: &Banks,
        stream: &mut Stream,
    ) -> Result<()> {
        self.region_groups.clear();
        let range = self.rule.range();
        // The rows start this many cells west of a region, so that its first target starts a word.
        let indent = range.next_multiple_of(32) - range;
        let mut regions = regions.iter().peekable();
        while regions.peek().is_some() {
            let (mut sources, mut row_groups) = (Vec::new(), Vec::new());
            let (mut strips, mut targets, mut words) = (Vec::new(), Vec::new(), 0);
            while let Some(region) = regions.next_if(|_| words < WORDS_AT_ONCE) {
                // The prefix just past the last cell is needed too, and so is the word after it.
                let (row_words, rows) = ((indent + region.width) / 32 + 2, region.height);
                // The kernels read a little before and after a region, but do not use what is there.
                let first_word = words + row_words + MAX_MARGIN;
                words = first_word + rows * row_words + MAX_MARGIN;

                let placed = |tile: &Placed| {
                    let tile = Placed { x: tile.x + indent as i32, ..*tile };
                    RegionTile { tile, first_word, row_words, rows }
                };
                sources.extend(region.sources.iter().map(placed));
                targets.extend(region.targets.iter().map(placed));
                row_groups.extend((0..rows).step_by(GROUP_ROWS as usize).map(|top| RowGroup {
                    first_word: first_word + top * row_words,
                    row_words,
                    rows: rows - top,
                }));
                let first_target = first_word + range * row_words + (indent + range) / 32;
                let columns = (region.width - 2 * range).div_ceil(32);
                strips.extend(self.counting.cut(
                    first_target,
                    row_words,
                    columns,
                    rows - 2 * range,
                ));
            }
            if 4 * u64::from(words) > self.bits.size() {
                let words = u64::from(words + words / 4);
                (self.bits, self.prefixes, self.lives) = (
                    gpu.buffer("region rows", 4 * words, STORAGE)?,
                    gpu.buffer("prefixes", 8 * words, STORAGE)?,
                    gpu.buffer("lives", 4 * words, STORAGE)?,
                );
            }
            self.region_groups.push(RegionGroup {
                sources: TileList::upload(sources, banks, stream)?,
                row_groups: stream.upload("row groups", &row_groups)?,
                strips: stream.upload("strips", &strips)?,
                work_per_workgroup: strips
                    .iter()
                    .map(|it| self.counting.work(it))
                    .fold(1, u32::max),
                targets: TileList::upload(targets, banks, stream)?,
            });
        }
        Ok(())
    }

    /// One generation, from the banks' current buffers into their others.
    pub fn step(&self, banks: &Banks, stream: &mut Stream) -> Result<()> {
        let Self { counting, bits, prefixes, lives, .. } = self;
        let planes = self.rule.planes() as u32;
        let summing = |first_item| Summing { first_item, planes };
        for group in &self.region_groups {
            let RegionGroup { sources, row_groups, strips, targets, .. } = group;
            for (bank, tiles) in &sources.banks {
                let cells = &banks.banks[*bank].current.cells;
                let draw = stream.bind(Shader::DrawRegions, &[&sources.tiles, cells, bits]);
                stream.dispatch(&draw, tiles.clone(), TILE_ACCESS * planes, summing)?;
            }
            let sum = stream.bind(Shader::Prefixes, &[row_groups, bits, prefixes]);
            stream.dispatch(&sum, indices::<RowGroup>(row_groups), TILE_ACCESS, summing)?;

            let buffers = [strips, &counting.stretches, &counting.table, prefixes, lives];
            let count = stream.bind(Shader::CountWide(counting.variant), &buffers);
            let settings = |first_item| counting.settings(first_item);
            stream.dispatch(
                &count,
                indices::<Strips>(strips),
                group.work_per_workgroup,
                settings,
            )?;

            for (bank, tiles) in &targets.banks {
                let Bank { current, other, .. } = &banks.banks[*bank];
                let buffers = [&targets.tiles, lives, &current.cells, &other.cells];
                let finish = stream.bind(Shader::StepWide(self.rule), &buffers);
                stream.dispatch(&finish, tiles.clone(), TILE_ACCESS * planes, summing)?;
            }
        }
        Ok(())
    }
}

/// The indices of the items in a buffer of `T`.
fn indices<T>(list: &wgpu::Buffer) -> Range<u32> {
    0..(list.size() / size_of::<T>() as u64) as u32
}

impl TileList {
    fn upload(mut tiles: Vec<RegionTile>, banks: &Banks, stream: &mut Stream) -> Result<Self> {
        tiles.sort_unstable_by_key(|it| it.tile.slot);
        let parts = banks.split(&tiles, |it| it.tile.slot);
        tiles.iter_mut().for_each(|it| it.tile.slot = banks.locate(it.tile.slot).1);
        Ok(Self { tiles: stream.upload("region tiles", &tiles)?, banks: parts })
    }
}
