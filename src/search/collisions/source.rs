//! Makes collision number n. `shaders/search/start_collision.wgsl` makes the same one on a GPU.
//!
//! A collision is a target with some gliders added, each drawn at random from those that hit the
//! target. If the user names no target, the targets are the 71 collisions of two gliders. Checkpoints
//! store only a collision's number, so the collision that a number gives must never change.

use fearless_simd::Level;
use rayon::prelude::*;

use super::CollisionSettings;
use super::aiming::{GliderRun, MAX_TARGET_PERIOD, Target};
use super::glider::{self, Glider};
use super::settings::MAX_ADDED_GLIDERS;
use crate::backend::cpu::chunk::ChunkStepper;
use crate::backend::cpu::chunk::grid::ChunkGrid;
use crate::backend::gpu::soups::DRAWS_PER_ATTEMPT;
use crate::geometry::key::Seed;
use crate::objects::Point;
use crate::pattern::{Anchor, Header, rle};
use crate::platform::control::Control;
use crate::{Cells, Result, invalid};

/// Before a search starts, this many collisions are made with each target, to see that there is
/// room for all the gliders.
const COLLISIONS_TO_TEST_ROOM: u64 = 4;
/// There is too little room if one of those collisions takes more draws than this.
const MAX_DRAWS_IN_TEST: u32 = 4 * DRAWS_PER_ATTEMPT;

/// The numbered collisions that some settings give.
pub struct CollisionSource {
    pub settings: CollisionSettings,
    targets: Vec<TargetCells>,
    /// The collisions take these in turn.
    choices: Vec<GliderChoice>,
    /// How many gliders are added to a target.
    added_gliders: usize,
    seed: Seed,
    /// The side of a square round the origin that holds every collision at its start.
    pub side: usize,
}

struct TargetCells {
    cells: Vec<Point>,
    period_at_rest: Option<u64>,
}

/// A target, and the gliders that may be added to it.
struct GliderChoice {
    target: usize,
    /// The gliders in order. With each run comes the number of gliders in the runs before it.
    runs: Vec<(u32, GliderRun)>,
    glider_count: u32,
}

/// The gliders that one collision adds to its target.
#[derive(Clone, Copy, Default)]
struct AddedGliders {
    list: [Glider; MAX_ADDED_GLIDERS as usize],
    count: usize,
}

impl GliderChoice {
    fn new(target: usize, runs: impl IntoIterator<Item = GliderRun>) -> Self {
        let mut glider_count = 0;
        let numbered = |run: GliderRun| {
            glider_count += run.length;
            (glider_count - run.length, run)
        };
        Self { target, runs: runs.into_iter().map(numbered).collect(), glider_count }
    }

    fn glider(&self, index: u32) -> Glider {
        let (before, run) = self.runs[self.runs.partition_point(|it| it.0 <= index) - 1];
        run.first.advanced((index - before).into())
    }

    fn contains(&self, glider: Glider) -> bool {
        let earlier = &self.runs[..self.runs.partition_point(|(_, run)| run.first <= glider)];
        earlier.last().is_some_and(|(_, run)| glider < run.first.advanced(run.length.into()))
    }
}

impl AddedGliders {
    fn as_slice(&self) -> &[Glider] {
        &self.list[..self.count]
    }

    /// Adds `glider`, unless it has touched one of the others. Returns whether it was added.
    fn try_add(&mut self, glider: Glider) -> bool {
        let is_clear = !self.as_slice().iter().any(|it| it.has_touched(glider));
        if is_clear {
            self.list[self.count] = glider;
            self.count += 1;
        }
        is_clear
    }
}

impl CollisionSource {
    pub fn new(settings: CollisionSettings, control: Control) -> Result<Self> {
        settings.check()?;
        let CollisionSettings { rule, within, .. } = settings;
        let stepper = ChunkStepper::new(Level::new(), rule, 0);
        let new_grid = || ChunkGrid::new(stepper.clone());
        let (mut patterns, mut added_gliders) =
            (settings.targets.clone(), settings.gliders as usize);
        let lists_all = settings.all || patterns.is_empty() && added_gliders == 2;
        if patterns.is_empty() {
            (patterns, added_gliders) =
                (vec![Glider::default().cells().to_vec()], added_gliders - 1);
            if !lists_all {
                let first = Target::new(&patterns[0], rule, control)?;
                let seconds =
                    first.distinct_hits(glider::PERIOD as u64, &mut new_grid(), control)?;
                let pair = |second: &Glider| [&first.cells[..], &second.cells()].concat();
                (patterns, added_gliders) = (seconds.iter().map(pair).collect(), added_gliders - 1);
            }
        }
        let aim = |grid: &mut ChunkGrid, (index, cells): (usize, &Vec<Point>)| {
            let target = Target::new(cells, rule, control)?;
            let (choices, within) = if lists_all {
                let period = target.period().ok_or_else(|| invalid!(
                    "target {index} does not repeat within {MAX_TARGET_PERIOD} generations, so its collisions cannot all be listed; ask for a count of random ones"
                ))?;
                let alone = |first| GliderChoice::new(index, [GliderRun { first, length: 1 }]);
                let hits = target.distinct_hits(period, grid, control)?;
                (hits.into_iter().map(alone).collect(), period)
            } else {
                let hits = target.hits(within, added_gliders > 1, grid, control)?;
                (vec![GliderChoice::new(index, hits)], within)
            };
            let side = 2 * (target.start_radius(within) + glider::SIDE) as usize;
            let period_at_rest = target.period_at_rest();
            Ok((TargetCells { cells: target.cells, period_at_rest }, choices, side))
        };
        let aimed: Vec<_> = patterns.par_iter().enumerate().map_init(new_grid, aim).collect();
        let (seed, targets, choices) = (Seed::new(settings.seed), Vec::new(), Vec::new());
        let mut source = Self { settings, targets, choices, added_gliders, seed, side: 0 };
        for (target, choices, side) in aimed.into_iter().collect::<Result<Vec<_>>>()? {
            source.targets.push(target);
            source.choices.extend(choices);
            source.side = source.side.max(side);
        }
        source.check_room().map(|()| source)
    }

    /// Fails if the gliders that hit some target are too few, or too close together.
    fn check_room(&self) -> Result<()> {
        if let Some(choice) = self.choices.iter().find(|it| it.glider_count == 0) {
            return Err(invalid!("target {} dies before any glider can hit it", choice.target));
        }
        let mut tests = 0..COLLISIONS_TO_TEST_ROOM * self.choices.len() as u64;
        if !tests.is_empty() && tests.all(|it| self.draw_gliders(it, MAX_DRAWS_IN_TEST).is_some()) {
            return Ok(());
        }
        let CollisionSettings { gliders, within, .. } = self.settings;
        Err(invalid!(
            "there is no room for {gliders} gliders to arrive within {within} generations"
        ))
    }

    /// How many collisions there are in all, if the settings ask for each one once.
    pub fn total(&self) -> Option<u64> {
        self.settings.all.then_some(self.choices.len() as u64)
    }

    fn choice(&self, number: u64) -> &GliderChoice {
        &self.choices[number as u32 as usize % self.choices.len()]
    }

    /// Which of the user's targets collision `number` has, if the user gave any.
    pub fn target_of(&self, number: u64) -> Option<usize> {
        (!self.settings.targets.is_empty()).then(|| self.choice(number).target)
    }

    /// Draws gliders until enough are clear of each other. The first ones may leave no room for the
    /// last, so it starts afresh now and then.
    fn draw_gliders(&self, number: u64, max_draws: u32) -> Option<AddedGliders> {
        let (choice, mut gliders) = (self.choice(number), AddedGliders::default());
        let key = self.seed.key((number as i64, (number >> 32) as i64));
        let keys = Seed([key as u32, (key >> 32) as u32]).keys_of_row(0);
        for draw in 0..max_draws {
            if draw % DRAWS_PER_ATTEMPT == 0 {
                gliders.count = 0;
            }
            gliders.try_add(choice.glider(keys.key_at_column(draw)[1] % choice.glider_count));
            if gliders.count == self.added_gliders {
                return Some(gliders);
            }
        }
        None
    }

    fn gliders(&self, number: u64) -> AddedGliders {
        self.draw_gliders(number, u32::MAX).expect("there is room for the gliders")
    }

    fn cells_with(&self, number: u64, gliders: &AddedGliders) -> Vec<Point> {
        let target = &self.targets[self.choice(number).target].cells;
        let mut cells = Vec::with_capacity(target.len() + 5 * gliders.count);
        cells.extend(target);
        gliders.as_slice().iter().for_each(|glider| cells.extend(glider.cells()));
        cells
    }

    /// The cells of collision `number` at its start.
    pub fn cells(&self, number: u64) -> Vec<Point> {
        self.cells_with(number, &self.gliders(number))
    }

    /// Like `cells`, but if the target stays in its place, this skips as many of its periods as pass
    /// before anything touches. Collisions that differ only in when they start then have the same
    /// cells.
    pub fn cells_before_contact(&self, number: u64) -> Vec<Point> {
        let (choice, mut gliders) = (self.choice(number), self.gliders(number));
        let Some(period) = self.targets[choice.target].period_at_rest else {
            return self.cells_with(number, &gliders);
        };
        let mut periods = (self.settings.within / period).next_power_of_two();
        while periods > 0 {
            let mut later = AddedGliders::default();
            let mut advanced =
                gliders.as_slice().iter().map(|it| it.advanced((periods * period) as i64));
            if advanced.all(|glider| choice.contains(glider) && later.try_add(glider)) {
                gliders = later;
            }
            periods /= 2;
        }
        self.cells_with(number, &gliders)
    }

    /// The RLE of `cells_before_contact`.
    pub fn rle(&self, number: u64) -> String {
        let cells = Cells::from_points(self.cells_before_contact(number))
            .expect("a collision lies near the origin");
        let header =
            Header { rule: Some(self.settings.rule), anchor: Anchor::Loose, ..Header::default() };
        let (bounds, mut text) = (cells.bounds().unwrap_or_default(), Vec::new());
        rle::write(&mut text, &header, bounds, [Ok(cells)].into_iter())
            .expect("a vector takes any bytes");
        String::from_utf8_lossy(text.trim_ascii_end()).into_owned()
    }

    /// The table from which a GPU makes the collisions. `start_collision.wgsl` describes its records.
    pub fn table_for_gpu(&self) -> Vec<[i32; 4]> {
        let [low, high] = self.seed.0.map(u32::cast_signed);
        let mut table = vec![[low, high, self.choices.len() as i32, self.added_gliders as i32]];
        let cell = |&(x, y): &Point| [x as i32, y as i32, 0, 0];
        table.extend(glider::PHASES.as_flattened().iter().map(cell));
        let first_choice = table.len();
        table.resize(first_choice + self.choices.len(), [0; 4]);
        let mut target_records = Vec::new();
        for TargetCells { cells, .. } in &self.targets {
            target_records.push(table.len() as i32);
            table.push([cells.len() as i32, 0, 0, 0]);
            table.extend(cells.iter().map(cell));
        }
        for (at, GliderChoice { target, runs, glider_count }) in (first_choice..).zip(&self.choices)
        {
            table[at] = [
                target_records[*target],
                table.len() as i32,
                runs.len() as i32,
                *glider_count as i32,
            ];
            table.extend(runs.iter().map(|&(before, GliderRun { first, .. })| {
                [first.direction as i32, first.lane as i32, first.progress as i32, before as i32]
            }));
        }
        table
    }
}
