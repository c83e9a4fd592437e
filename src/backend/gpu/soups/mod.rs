//! The host's side of the kernel that runs the soups of a search, `shaders/search/`.

mod reports;

use bytemuck::{Pod, Zeroable};

pub use super::arena::{
    Arena, COMMON_OBJECTS, DICTIONARY_SLOTS, DRAWS_PER_ATTEMPT, SHIP, SHIP_SIDE, SoupStatus,
    SoupVariant,
};
use super::shader::Shader;
use super::stream::{STORAGE, Stream};
use super::{GpuSetup, adapter};
use crate::backend::cpu::chunk::PASS_GENERATIONS;
use crate::pattern::soup_start::{SIDE, SoupStart};
use crate::platform::clock::{Duration, Instant};
use crate::{Rect, Result, Rule};
pub use reports::{Report, Reports};

/// A slot of the dictionary, the hash table of the shapes that the kernel recognises.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Entry {
    pub(super) shape: [u16; 16],
    /// The left, top, right and bottom of the area round a ship that must stay empty.
    pub(super) airspace: [i32; 4],
    pub(super) displacement: [i32; 2],
    pub(super) period: i32,
    /// 0 in an empty slot, `SHIP` for a ship, or else 1 plus the index of the object's counter.
    pub(super) role: u32,
}

impl Entry {
    /// The entry of a common object, which the kernel counts in its counter number `counter`.
    pub fn common(shape: [u16; 16], counter: usize) -> Self {
        Self { shape, role: counter as u32 + 1, ..Self::default() }
    }

    /// A ship's entry. `airspace` moves with the ship, and must be empty at the start of each pass.
    pub fn ship(shape: [u16; 16], (dx, dy): (i64, i64), period: u64, airspace: Rect) -> Self {
        let airspace =
            [airspace.x, airspace.y, airspace.right(), airspace.bottom()].map(|it| it as i32);
        let displacement = [dx as i32, dy as i32];
        Self { shape, airspace, displacement, period: period as i32, role: SHIP }
    }

    pub fn shape_and_period(&self) -> (&[u16; 16], u64) {
        (&self.shape, self.period as u64)
    }

    pub fn is_empty(&self) -> bool {
        self.role == 0
    }

    /// The twin of `first_slot` in `search/dictionary.wgsl`.
    pub fn first_slot(&self) -> usize {
        let words: [u32; 8] = bytemuck::cast(self.shape);
        let mix = |hash: u32, word: u32| (hash.rotate_left(5) ^ word).wrapping_mul(0x9e37_79b9);
        let hash = words.into_iter().fold(0, mix);
        (hash >> 16) as usize % DICTIONARY_SLOTS
    }
}

/// Soups to run together in one arena.
pub struct SoupBatch<'a> {
    pub arena: Arena,
    pub numbers: &'a [u64],
    /// The cells of each soup. A kernel that makes collisions does not need them.
    pub soups: &'a [SoupStart],
    pub dictionary: &'a [Entry],
    pub max_generations: u32,
    /// Whether a soup that outgrows the arena returns its cells, as a soup that is given up does.
    pub keeps_outgrown: bool,
    /// The most soups that can return their cells for the host to finish.
    pub max_leftovers: usize,
}

/// `SoupSettings` in `search/soup.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct SoupSettings {
    pub first_soup: u32,
    pub pass_length: u32,
    pub max_generations: u32,
    pub keeps_outgrown: u32,
    pub max_leftovers: u32,
    pub soup_side: u32,
}

/// Waits for a batch's reports, and returns them with the time that the device took.
pub type PendingReports = Box<dyn FnOnce() -> Result<(Reports, Duration)>>;

/// A device that runs batches of soups. Tests have a simulated one.
pub trait SoupDevice: Send {
    /// The arenas that fit the device, from the smallest up.
    fn arenas(&self) -> Vec<Arena>;

    /// The smallest batch that is worth running. A smaller batch would take as long, because its
    /// longest-lived soup sets the time.
    fn min_batch_size(&self) -> u32;

    /// Queues `batch`, and waits until the previous batch has finished, which is when this one
    /// begins.
    fn start(&mut self, batch: SoupBatch) -> Result<PendingReports>;
}

pub struct SoupKernel {
    setup: GpuSetup,
    stream: Stream,
    rule: Rule,
    /// The table of `search/start_collision.wgsl`, if the soups are collisions.
    collision_table: Option<wgpu::Buffer>,
}

impl SoupKernel {
    pub fn new(setup: &GpuSetup, rule: Rule, collision_table: Option<&[[i32; 4]]>) -> Result<Self> {
        let mut stream = Stream::new(setup.gpu.clone())?;
        let collision_table =
            collision_table.map(|it| stream.upload("collisions", it)).transpose()?;
        Ok(Self { setup: setup.clone(), stream, rule, collision_table })
    }

    pub fn shader(&self, arena: Arena) -> Shader {
        let instructions = self.setup.shape.instructions;
        let makes_collisions = self.collision_table.is_some();
        Shader::Soups(SoupVariant { rule: self.rule, arena, instructions, makes_collisions })
    }
}

impl SoupDevice for SoupKernel {
    fn arenas(&self) -> Vec<Arena> {
        let most = self.setup.gpu.device.limits().max_compute_workgroup_storage_size;
        Arena::ALL.into_iter().filter(|arena| arena.workgroup_bytes() <= most).collect()
    }

    fn min_batch_size(&self) -> u32 {
        if adapter::is_software(&self.setup.gpu.info) { 8 } else { 64 }
    }

    fn start(&mut self, batch: SoupBatch) -> Result<PendingReports> {
        let (arena, soups) = (batch.arena, batch.numbers.len());
        let buffer = |label, words: usize| {
            self.setup.gpu.buffer(label, (words * size_of::<u32>()) as u64, STORAGE)
        };
        let reports = buffer("reports", soups * arena.report_words())?;
        let leftovers = buffer("leftovers", 1 + batch.max_leftovers.max(1) * arena.words())?;
        let dictionary = self.stream.upload("dictionary", batch.dictionary)?;
        let side = batch.soups.iter().map(SoupStart::side).max().unwrap_or(SIDE);
        let starts = if self.collision_table.is_some() {
            self.stream.upload("numbers", batch.numbers)?
        } else {
            let mut words = vec![0u32; soups * side * side / 32];
            let squares = words.chunks_mut(side * side / 32);
            squares.zip(batch.soups).for_each(|(words, soup)| soup.draw(side, words));
            self.stream.upload("soups", &words)?
        };
        let mut storage = vec![&starts, &dictionary];
        storage.extend(self.collision_table.iter().chain([&reports, &leftovers]));
        let bound = self.stream.bind(self.shader(arena), &storage);
        let uniform = |first_soup| SoupSettings {
            first_soup,
            pass_length: PASS_GENERATIONS as u32,
            max_generations: batch.max_generations,
            keeps_outgrown: batch.keeps_outgrown.into(),
            max_leftovers: batch.max_leftovers as u32,
            soup_side: side as u32,
        };
        // The caller has already chosen the batch's size, so the stream must not split it. Each piece
        // would have to wait for its own longest-lived soup.
        self.stream.pace.work_per_submission = u32::MAX / 2;
        self.stream.dispatch(&bound, 0..soups as u32, 1, uniform)?;
        let reading =
            self.stream.start_reading(&[&reports, &leftovers].map(|it| (it, 0..it.size())))?;
        let started = Instant::now();
        Ok(Box::new(move || {
            Ok((Reports { arena, soups, words: reading.finish()? }, started.elapsed()))
        }))
    }
}
