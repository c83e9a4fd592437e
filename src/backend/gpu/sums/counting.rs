//! Prepares the inputs of `shaders/sums/count.wgsl`, and divides its work into *strips*. A strip is
//! one word wide, and one lane steps it from top to bottom.

use bytemuck::{Pod, Zeroable};

use crate::Result;
use crate::backend::gpu::stream::STORAGE;
use crate::backend::gpu::{Gpu, adapter};
use crate::geometry::tile::TILE;
use crate::rule::wide::stretches::{Stretch, Stretches};
use crate::rule::wide::{Neighbourhood, WideRule};

/// The size of a workgroup.
pub const LANES: u32 = 128;
/// A rule with more intervals of counts than this is looked up in a table, which is then quicker.
pub const MAX_INTERVALS: usize = 12;
const MAX_STRIP_ROWS: u32 = 2 * TILE;
/// The widest margin that `Strips` can have, in words.
pub const MAX_MARGIN: u32 = MAX_STRIP_ROWS.div_ceil(32);
/// A lane adds up about this many stretches at most. That keeps a dispatch short, and under the
/// 65,535 iterations in all after which lavapipe silently ends a shader's loops.
const MAX_STRETCHES_PER_LANE: u32 = 12_000;
/// Testing and storing a row of counts costs about as much as adding this many stretches.
const ROW_COST: u32 = 5;

/// What is fixed when the kernel is compiled. The range is not, nor are the counts at which cells
/// live.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CountVariant {
    pub method: CountMethod,
    /// The width of a count in a register: 16 bits if that leaves the top one spare, or else 32.
    pub field_bits: u32,
    pub uses_table: bool,
}

/// How the kernel finds the change in a count from one row to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CountMethod {
    /// By the two stretches of a square.
    Square,
    /// By sums that run along the diagonals of a diamond.
    Diamond,
    /// By a list of stretches.
    Listed,
}

impl CountVariant {
    pub fn of(rule: &WideRule) -> Self {
        let method = match rule.shape {
            Neighbourhood::Moore => CountMethod::Square,
            Neighbourhood::VonNeumann => CountMethod::Diamond,
            _ => CountMethod::Listed,
        };
        let field_bits = if rule.neighbourhood().count() < 1 << 15 { 16 } else { 32 };
        let uses_table = rule.births.len() + rule.survivals.len() > MAX_INTERVALS;
        Self { method, field_bits, uses_table }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Strips {
    pub first_word: u32,
    pub row_words: u32,
    pub columns: u32,
    pub margin: u32,
    pub strip_rows: u32,
    pub rows: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct CountSettings {
    pub intervals: [[u32; 4]; MAX_INTERVALS],
    pub interval_count: u32,
    pub first_item: u32,
    pub range: u32,
    pub whole_stretches: u32,
    pub change_stretches: u32,
    padding: [u32; 3],
}

pub struct Counting {
    pub variant: CountVariant,
    pub stretches: wgpu::Buffer,
    pub table: wgpu::Buffer,
    settings: CountSettings,
    max_strip_rows: u32,
    /// The cost of each row after a strip's first, in stretches.
    row_cost: u32,
}

impl Counting {
    pub fn new(gpu: &Gpu, rule: &WideRule) -> Result<Self> {
        let (variant, stretches) = (CountVariant::of(rule), Stretches::of(rule));
        let mut settings = CountSettings {
            range: rule.range,
            whole_stretches: stretches.whole.len() as u32,
            change_stretches: stretches.change.len() as u32,
            ..Zeroable::zeroed()
        };
        let table_counts = if variant.uses_table { (2 * rule.range + 1).pow(2) } else { 0 };
        let mut table = vec![0u32; table_counts as usize + 1];
        for (is_alive, intervals) in [(false, &rule.births), (true, &rule.survivals)] {
            for counts in intervals {
                if variant.uses_table {
                    counts
                        .clone()
                        .for_each(|count| table[count as usize] |= 1 << u32::from(is_alive));
                } else {
                    let interval = [*counts.start(), *counts.end(), (!is_alive).into(), 0];
                    settings.intervals[settings.interval_count as usize] = interval;
                    settings.interval_count += 1;
                }
            }
        }

        let is_diamond = variant.method == CountMethod::Diamond;
        let row_cost = ROW_COST + if is_diamond { 4 } else { stretches.per_cell() };
        // A strip's first row costs in proportion to the range, so its length grows with the range
        // too. Beyond that, a GPU prefers many short strips, and a software adapter few long ones.
        let wanted_rows =
            (2 * rule.range).max(if adapter::is_software(&gpu.info) { 120 } else { 32 });
        // A test of an interval takes up to nine iterations of a loop, and a stretch takes three.
        let iterations = row_cost + 3 * settings.interval_count;
        let allowed_rows = (MAX_STRETCHES_PER_LANE / iterations).clamp(1, MAX_STRIP_ROWS);
        let packed = Vec::from_iter(stretches.whole.iter().chain(&stretches.change).map(packed));
        Ok(Self {
            variant,
            stretches: gpu.upload("stretches", &packed, STORAGE)?,
            table: gpu.upload("counts", &table, STORAGE)?,
            settings,
            max_strip_rows: wanted_rows.min(allowed_rows),
            row_cost,
        })
    }

    pub fn settings(&self, first_item: u32) -> CountSettings {
        CountSettings { first_item, ..self.settings }
    }

    /// Shares a rectangle of `columns` words by `rows` among workgroups. It starts at `first_word`,
    /// and its rows are `row_words` apart.
    pub fn cut(&self, first_word: u32, row_words: u32, columns: u32, rows: u32) -> Vec<Strips> {
        let strip_rows = rows.div_ceil(rows.div_ceil(self.max_strip_rows));
        let is_diamond = self.variant.method == CountMethod::Diamond;
        let margin = if is_diamond { strip_rows.div_ceil(32) } else { 0 };
        let (max_columns, mut all) = (LANES - 2 * margin, Vec::new());
        for left in (0..columns).step_by(max_columns as usize) {
            let columns = max_columns.min(columns - left) + 2 * margin;
            let max_rows = LANES / columns * strip_rows;
            all.extend((0..rows).step_by(max_rows as usize).map(|top| Strips {
                first_word: first_word + top * row_words + left - margin,
                row_words,
                columns,
                margin,
                strip_rows,
                rows: max_rows.min(rows - top),
            }));
        }
        all
    }

    /// The estimated cost of a workgroup, in the units of `Pace`. A unit is about 400 stretches, each
    /// for the 32 cells of a word.
    pub fn work(&self, strips: &Strips) -> u32 {
        let first_rows = strips.rows.div_ceil(strips.strip_rows) * self.settings.whole_stretches;
        (strips.columns * (first_rows + strips.rows * self.row_cost)).div_ceil(400)
    }

    pub fn work_per_tile(&self) -> u32 {
        let (columns, strip_rows) = (TILE.div_ceil(32), self.max_strip_rows);
        self.work(&Strips { columns, strip_rows, rows: TILE, ..Zeroable::zeroed() })
    }
}

/// A stretch as three signed numbers of ten bits, which is enough for the longest range.
fn packed(&Stretch { y, start, end }: &Stretch) -> u32 {
    let [y, start, end] = [y, start, end].map(|offset| offset as u32 & 0x3ff);
    y | start << 10 | end << 20
}
