//! The host's side of the kernels for batches of small boards, `shaders/batch/`.
//!
//! A batch is cut into *parts*, each of which fits one binding. A part's cells ping-pong between its
//! own buffer and a spare one that all the parts share. If the device has no room for a part, that
//! part stays on the host, and is uploaded and read back for each step.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::Level;

use super::batch_blocks::BlockLayout;
use super::shader::{BATCH_LANES, BatchMethod, BatchVariant, COUNTED_WORDS, STRIP_ROWS, Shader};
use super::stream::{STORAGE, Stream};
use super::{GpuSetup, trial};
use crate::backend::batch::{BatchShape, BatchStep, GroupCounts, GroupRules, RandomUpdateChances};
use crate::backend::cpu::batch::BatchKernel;
use crate::geometry::key::Seed;
use crate::rule::Family;
use crate::{Error, Result, Rule, Size, invalid};

/// The limit on a part's size. A single group that is larger still makes one part.
const MAX_PART_BYTES: u64 = 64 << 20;
/// Stepping this many words by one generation is one unit of work for `Pace`.
const WORDS_PER_WORK: u32 = BATCH_LANES * STRIP_ROWS;
/// Uploads go in pieces of this many words.
const WORDS_AT_ONCE: usize = 1 << 20;
/// The most generations in one dispatch of `blocks.wgsl`. Loading and storing then take little of its time.
const MAX_PASS_LENGTH: usize = 128;

/// `Stepping` in `batch/stepping.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Stepping {
    pub seed: [u32; 2],
    pub generation: [u32; 2],
    pub first_workgroup: u32,
    pub first_group: u32,
    pub groups: u32,
    pub width: u32,
    pub height: u32,
    pub beyond_edges: u32,
    pub keep_digits: u32,
    pub flip_digits: u32,
    pub generations: u32,
    pub chance_stride: u32,
}

/// `Counting` in `batch/counts.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Counting {
    pub first_workgroup: u32,
    pub groups: u32,
    pub words: u32,
    pub generations: u32,
    pub place: u32,
}

pub struct GpuBatch {
    setup: GpuSetup,
    stream: Stream,
    shape: BatchShape,
    /// How a workgroup holds the boards in its registers, if they are small enough.
    blocks: Option<BlockLayout>,
    parts: Vec<Part>,
    spare: wgpu::Buffer,
    /// The buffer into which a part that lives on the host is uploaded for a step. A batch of one
    /// part has none.
    staging: Option<wgpu::Buffer>,
}

struct Part {
    groups: Range<usize>,
    rules: wgpu::Buffer,
    cells: CellStorage,
}

enum CellStorage {
    Device(wgpu::Buffer),
    Host(Vec<u32>),
}

impl GpuBatch {
    /// `cells` gives the starting words of a range of groups. The buffers on the device take at most
    /// `max_bytes`.
    pub fn new(
        setup: &GpuSetup,
        shape: BatchShape,
        groups: usize,
        max_bytes: u64,
        cells: &dyn Fn(Range<usize>) -> Result<Vec<u32>>,
    ) -> Result<Self> {
        let (gpu, group_bytes) = (&setup.gpu, 4 * shape.words_per_group() as u64);
        let largest = gpu.max_binding_bytes();
        if group_bytes > largest {
            return Err(invalid!(
                "a batch on this GPU has boards of at most {} cells",
                largest / 4
            ));
        } else if 3 * group_bytes > max_bytes {
            return Err(Error::OutOfMemory { needed: 3 * group_bytes, limit: Some(max_bytes) });
        }
        // A group's rules and counts take more than its cells, if the boards are tiny.
        let fitting = MAX_PART_BYTES.min(largest).min(max_bytes / 3)
            / group_bytes.max(size_of::<GroupCounts>() as u64);
        let part_groups = groups.div_ceil(groups.div_ceil(fitting.max(1) as usize));
        let part_bytes = part_groups as u64 * group_bytes;
        let buffer = || gpu.buffer("batch", part_bytes, STORAGE);
        let (spare, staging) = (buffer()?, (groups > part_groups).then(buffer).transpose()?);
        // This buffer is held only while the parts are allocated, so that they leave room for uploads
        // and read-backs.
        let _headroom = staging.as_ref().map(|_| buffer()).transpose()?;
        let stream = Stream::new(gpu.clone())?;
        let mut batch = Self {
            setup: setup.clone(),
            stream,
            blocks: BlockLayout::choose(setup, &shape, groups),
            shape,
            parts: Vec::new(),
            spare,
            staging,
        };
        for first in (0..groups).step_by(part_groups) {
            let own = first..groups.min(first + part_groups);
            let rules = match &batch.shape.rules {
                GroupRules::Each(terms) => batch.stream.upload("rules", &terms[own.clone()])?,
                &GroupRules::All { is_inverted, .. } => {
                    batch.stream.upload("inversion", &[u32::from(is_inverted).wrapping_neg()])?
                }
            };
            let (words, has_room) = (cells(own.clone())?, batch.bytes() + part_bytes <= max_bytes);
            let cells = match has_room.then(buffer) {
                Some(Ok(buffer)) => {
                    batch.write(&buffer, 0, &words).map(|()| CellStorage::Device(buffer))?
                }
                None | Some(Err(Error::OutOfMemory { .. })) if batch.staging.is_some() => {
                    CellStorage::Host(words)
                }
                _ => return Err(Error::OutOfMemory { needed: 2 * part_bytes, limit: None }),
            };
            batch.parts.push(Part { groups: own, rules, cells });
        }
        Ok(batch)
    }

    /// Compiles and tries every kernel that a step may need. Call it before the first step.
    pub fn compile_kernels(&self) -> Result<()> {
        let strips = [false, true].map(|is_random| BatchMethod::Strips { is_random });
        let mut methods = strips.into_iter().chain(self.blocks.map(BatchMethod::Blocks));
        methods.try_for_each(|method| self.try_first(method))
    }

    /// The memory that the batch's cells take on the device.
    pub fn bytes(&self) -> u64 {
        let resident =
            self.parts.iter().filter(|part| matches!(part.cells, CellStorage::Device(_))).count();
        (resident + 1 + usize::from(self.staging.is_some())) as u64 * self.spare.size()
    }

    /// Calls `visit` for each part, with the number of its first group and its words.
    pub fn read(&mut self, mut visit: impl FnMut(usize, &[u32])) -> Result<()> {
        for Part { groups, cells, .. } in &self.parts {
            let bytes = (4 * groups.len() * self.shape.words_per_group()) as u64;
            match cells {
                CellStorage::Device(buffer) => {
                    visit(groups.start, &self.stream.read(&[(buffer, 0..bytes)])?)
                }
                CellStorage::Host(words) => visit(groups.start, words),
            }
        }
        Ok(())
    }

    /// The words of one group.
    pub fn read_group(&mut self, group: usize) -> Result<Vec<u32>> {
        let (part, range) = self.part_and_words_of(group);
        match &self.parts[part].cells {
            CellStorage::Device(buffer) => {
                self.stream.read(&[(buffer, 4 * range.start as u64..4 * range.end as u64)])
            }
            CellStorage::Host(words) => Ok(words[range].to_vec()),
        }
    }

    pub fn write_group(&mut self, group: usize, words: &[u32]) -> Result<()> {
        let (part, range) = self.part_and_words_of(group);
        match &mut self.parts[part].cells {
            CellStorage::Device(buffer) => {
                let buffer = buffer.clone();
                self.write(&buffer, range.start, words)?;
            }
            CellStorage::Host(all) => all[range].copy_from_slice(words),
        }
        Ok(())
    }

    /// The index of the part that holds `group`, and the range of that group's words in the part.
    fn part_and_words_of(&self, group: usize) -> (usize, Range<usize>) {
        let (part, words) = (
            self.parts.partition_point(|part| part.groups.end <= group),
            self.shape.words_per_group(),
        );
        let start = (group - self.parts[part].groups.start) * words;
        (part, start..start + words)
    }

    /// Does on the GPU what [`BatchKernel::step`] does on the CPU. After an error, the cells are
    /// lost.
    pub fn step(&mut self, step: &BatchStep, is_counted: bool) -> Result<Vec<GroupCounts>> {
        let (mut parts, mut counts) = (std::mem::take(&mut self.parts), Vec::new());
        for Part { groups, rules, cells } in &mut parts {
            match cells {
                CellStorage::Device(buffer) => {
                    counts.extend(self.step_part(buffer, rules, groups, step, is_counted)?)
                }
                CellStorage::Host(words) => {
                    let mut staging =
                        self.staging.take().expect("a batch with parts on the host has one");
                    self.write(&staging, 0, words)?;
                    counts.extend(self.step_part(&mut staging, rules, groups, step, is_counted)?);
                    *words = self.stream.read(&[(&staging, 0..4 * words.len() as u64)])?;
                    self.staging = Some(staging);
                }
            }
        }
        // Reading nothing waits for the work, and checks that the driver did it all.
        self.stream.read::<u32>(&[])?;
        self.parts = parts;
        Ok(counts)
    }

    fn step_part(
        &mut self,
        cells: &mut wgpu::Buffer,
        rules: &wgpu::Buffer,
        groups: &Range<usize>,
        step: &BatchStep,
        is_counted: bool,
    ) -> Result<Vec<GroupCounts>> {
        let (Size { width, height }, words, count) =
            (self.shape.size, self.shape.words_per_group() as u32, groups.len() as u32);
        let RandomUpdateChances {
            seed: Seed(seed),
            ref digits,
            digit_counts: [keep_digits, flip_digits],
        } = step.chances;
        let (digits, chance_stride) = match digits.len() {
            1 => (&digits[..], 0),
            _ => (&digits[groups.clone()], digits[0].as_flattened().len() as u32),
        };
        let chances =
            step.chances.is_random().then(|| self.stream.upload("chances", digits)).transpose()?;
        // A step that is not random reads no chances, so any buffer can take their place.
        let chances = chances.as_ref().unwrap_or(rules);
        let generations = (step.generations.end - step.generations.start) as u32;
        let count_bytes = (groups.len() * size_of::<GroupCounts>()) as u64 * u64::from(generations);
        let counts = is_counted
            .then(|| self.setup.gpu.buffer("counts", count_bytes, STORAGE))
            .transpose()?;

        let method = self.method(step, is_counted);
        let shader = self.shader(method);
        let directions = [(&*cells, &self.spare), (&self.spare, &*cells)];
        let stepping =
            directions.map(|(from, to)| self.stream.bind(shader, &[rules, chances, from, to]));
        let counting = directions.map(|(from, to)| {
            Some(self.stream.bind(Shader::BatchCounts, &[from, to, counts.as_ref()?]))
        });
        let workgroups = |lanes_per_group: u32| 0..(count * lanes_per_group).div_ceil(BATCH_LANES);
        let (items, words_per_item, max_length) = match method {
            BatchMethod::Strips { .. } => {
                (workgroups(width * height.div_ceil(STRIP_ROWS)), WORDS_PER_WORK, 1)
            }
            BatchMethod::Blocks(layout) => {
                let together = layout.groups_per_workgroup();
                (0..count.div_ceil(together), together * words, MAX_PASS_LENGTH)
            }
        };
        for (place, generation) in (0..).zip(step.generations.clone().step_by(max_length)) {
            let length = (step.generations.end - generation).min(max_length as u64) as u32;
            let uniform = |first_workgroup| Stepping {
                seed,
                generation: [generation as u32, (generation >> 32) as u32],
                first_workgroup,
                first_group: groups.start as u32,
                groups: count,
                width,
                height,
                beyond_edges: u32::from(self.shape.is_torus).wrapping_neg(),
                keep_digits,
                flip_digits,
                generations: length,
                chance_stride,
            };
            let work = (length * words_per_item).div_ceil(WORDS_PER_WORK);
            self.stream.dispatch(&stepping[place as usize % 2], items.clone(), work, uniform)?;
            if let Some(bound) = &counting[place as usize % 2] {
                let uniform = |first_workgroup| Counting {
                    first_workgroup,
                    groups: count,
                    words,
                    generations,
                    place,
                };
                let pieces = workgroups(words.div_ceil(COUNTED_WORDS));
                self.stream.dispatch(bound, pieces, COUNTED_WORDS / STRIP_ROWS, uniform)?;
            }
        }
        if generations.div_ceil(max_length as u32) % 2 == 1 {
            std::mem::swap(cells, &mut self.spare);
        }
        counts.map_or(Ok(Vec::new()), |counts| self.stream.read(&[(&counts, 0..count_bytes)]))
    }

    /// Counts are taken from memory after each generation, and the time of a random step goes to its
    /// random numbers. So only plain steps gain from keeping their cells in registers.
    fn method(&self, step: &BatchStep, is_counted: bool) -> BatchMethod {
        let is_random = step.chances.is_random();
        let is_long = step.generations.end - step.generations.start > 1;
        let blocks = self.blocks.filter(|_| is_long && !is_random && !is_counted);
        blocks.map_or(BatchMethod::Strips { is_random }, BatchMethod::Blocks)
    }

    fn shader(&self, method: BatchMethod) -> Shader {
        let table =
            if let GroupRules::All { table, .. } = self.shape.rules { Some(table) } else { None };
        Shader::Batch(BatchVariant { table, instructions: self.setup.shape.instructions, method })
    }

    /// Uploads `words`, from the word `start` of the buffer on. wgpu does a write before every dispatch of the same submission, so the
    /// waiting dispatches are submitted first.
    fn write(&mut self, buffer: &wgpu::Buffer, start: usize, words: &[u32]) -> Result<()> {
        self.stream.flush()?;
        for (offset, piece) in
            (4 * start as u64..).step_by(4 * WORDS_AT_ONCE).zip(words.chunks(WORDS_AT_ONCE))
        {
            self.setup.gpu.queue.write_buffer(buffer, offset, bytemuck::cast_slice(piece));
            self.stream.submit(&|_| {})?;
        }
        Ok(())
    }

    /// Returns an error unless the kernel for `method` agrees with the CPU's on one group of random cells.
    /// The kernel for counting is tried along with those for strips.
    fn try_first(&self, method: BatchMethod) -> Result<()> {
        let (rules, rule) = match self.shape.rules {
            GroupRules::Each(ref terms) => (GroupRules::Each(terms[..1].into()), Rule::default()),
            GroupRules::All { table, .. } => {
                (self.shape.rules.clone(), Rule(Family::LifeLike(table)))
            }
        };
        trial::require(&self.setup, self.shader(method), rule, || {
            let (size, is_torus, is_counted) = match method {
                BatchMethod::Strips { .. } => (Size::new(19, STRIP_ROWS + 3)?, true, true),
                BatchMethod::Blocks(layout) => (layout.size, layout.is_torus, false),
            };
            let shape = BatchShape { size, is_torus, rules };
            let mut words = Vec::from_iter(
                (0..shape.words_per_group() as i64).map(|at| Seed::new(0).key((at, 0)) as u32),
            );
            let is_random = method == BatchMethod::Strips { is_random: true };
            let chances = Vec::from_iter(
                (0..32).map(|board| if is_random { 0x0234_5678 * board } else { 0 }),
            );
            let step = BatchStep {
                generations: 0..3,
                chances: RandomUpdateChances::new(Seed::new(0), [&chances; 2]),
            };
            let mut on_gpu = Self {
                blocks: self.blocks,
                ..Self::new(&self.setup, shape.clone(), 1, u64::MAX, &|_| Ok(words.clone()))?
            };
            let mut agrees = on_gpu.step(&step, is_counted)?
                == BatchKernel::new(Level::new(), shape, 1)?.step(&mut words, &step, is_counted);
            on_gpu.read(|_, found| agrees &= found == words)?;
            Ok(agrees)
        })
    }
}
