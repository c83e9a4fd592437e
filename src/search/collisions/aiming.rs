//! Works out which gliders can hit a target: those that first touch it within some generations after
//! time 0, and so have come from far away without touching it.

use std::sync::LazyLock;

use itertools::iproduct;
use rustc_hash::FxHashSet;

use super::glider::{self, Glider, PERIOD, PHASES};
use super::shape_hash;
use crate::backend::cpu::chunk::grid::{ChunkGrid, indices_of_set_bits};
use crate::objects::{self, Object, Point, Separation, TOUCH_DISTANCE, sorted};
use crate::platform::control::Control;
use crate::{Cells, Result, Rule};

/// A target's objects are recognised up to this period.
pub const MAX_TARGET_PERIOD: u64 = 512;
/// A glider may start this much further from a target than it needs to reach the target itself, so
/// that it can also hit a reaction that spreads.
const EXTRA_START_DISTANCE: i64 = 16;

/// The pattern that gliders are aimed at.
pub struct Target {
    /// The cells at time 0, centred on the origin.
    pub cells: Vec<Point>,
    /// The still lifes, oscillators and ships among the cells.
    objects: Vec<Object>,
    /// The other cells. Their past is unknown, so they are taken to have stood still.
    other_cells: Vec<Point>,
}

/// Gliders in one lane, each of which is one generation ahead of the one before.
#[derive(Clone, Copy)]
pub struct GliderRun {
    pub first: Glider,
    pub length: u32,
}

impl Target {
    pub fn new(cells: &[Point], rule: Rule, control: Control) -> Result<Self> {
        let (x, y) = objects::bounds(cells).middle();
        let cells = Vec::from_iter(cells.iter().map(|cell| (cell.0 - x, cell.1 - y)));
        let all = Cells::from_points(cells.iter().copied())?;
        let Separation { objects, unresolved } =
            Separation::of(&all, rule, 0, MAX_TARGET_PERIOD, control)?;
        Ok(Self { cells, objects, other_cells: unresolved.concat() })
    }

    /// The period after which the whole target has its first shape again, if it has one.
    pub fn period(&self) -> Option<u64> {
        let velocity = self.objects.first().filter(|_| self.other_cells.is_empty())?.velocity();
        let period = self.objects.iter().try_fold(1, |period, object| {
            (object.velocity() == velocity).then_some(())?;
            objects::least_common_multiple(period, object.orbit.period())
        });
        period.filter(|&period| period <= MAX_TARGET_PERIOD)
    }

    /// The period of a target that stays in its place.
    pub fn period_at_rest(&self) -> Option<u64> {
        self.period().filter(|_| !self.objects[0].orbit.is_ship())
    }

    /// The cells at `time`, if no object disturbs another.
    fn traced_cells(&self, time: i64) -> impl Iterator<Item = Point> {
        let traced = self.objects.iter().flat_map(move |object| object.cells_at(time));
        traced.chain(self.other_cells.iter().copied())
    }

    /// The gliders that arrive `within` so many generations start no further than this from the
    /// origin, along either axis.
    pub fn start_radius(&self, within: u64) -> i64 {
        let own = self.cells.iter().map(|(x, y)| x.abs().max(y.abs())).max().unwrap_or(0);
        own + within as i64 / PERIOD + EXTRA_START_DISTANCE
    }

    /// The gliders that first touch the target in generations 1 to `within`, in order. If there
    /// `are_others`, those may keep a dying target alive, so its last cells then count as staying.
    pub fn hits(
        &self,
        within: u64,
        are_others: bool,
        grid: &mut ChunkGrid,
        control: Control,
    ) -> Result<Vec<GliderRun>> {
        let radius = self.start_radius(within);
        let (mut past, mut future) = (GliderSet::new(radius), GliderSet::new(radius));
        // Going back, a glider crosses the whole square in this time.
        for time in -2 * PERIOD * (radius + glider::SIDE)..=0 {
            control.check()?;
            self.traced_cells(time).for_each(|cell| past.add_touching(cell, time));
        }
        let mut latest = Vec::new();
        for (time, cells) in (1..=within as i64).zip(generations_after(&self.cells, grid)) {
            control.check()?;
            if !(are_others && cells.is_empty()) {
                latest = cells;
            }
            latest.iter().for_each(|&cell| future.add_touching(cell, time));
        }
        let mut runs = Vec::<GliderRun>::new();
        for glider in future.without(&past) {
            match runs.last_mut() {
                Some(run) if run.first.advanced(run.length.into()) == glider => run.length += 1,
                _ => runs.push(GliderRun { first: glider, length: 1 }),
            }
        }
        Ok(runs)
    }

    /// One glider for each way in which a glider can disturb a target of this `period`. Collisions
    /// that are the same but for a turn, a reflection or the time of their start count as one.
    pub fn distinct_hits(
        &self,
        period: u64,
        grid: &mut ChunkGrid,
        control: Control,
    ) -> Result<Vec<Glider>> {
        let (mut seen, mut hits) = (FxHashSet::default(), Vec::new());
        for GliderRun { first, length } in self.hits(period, false, grid, control)? {
            for glider in (0..length).map(|ahead| first.advanced(ahead.into())) {
                control.check()?;
                let cells = self.last_undisturbed_cells(glider, period, grid);
                hits.extend(cells.is_some_and(|it| seen.insert(shape_hash(&it))).then_some(glider));
            }
        }
        Ok(hits)
    }

    /// The cells of the target and `glider` in the last generation before they affect each other.
    /// Returns `None` if they touch and yet pass.
    fn last_undisturbed_cells(
        &self,
        glider: Glider,
        period: u64,
        grid: &mut ChunkGrid,
    ) -> Option<Vec<Point>> {
        let undisturbed =
            |time| sorted(self.traced_cells(time).chain(glider.advanced(time).cells()));
        // Even a glider that overtakes a slow ship is past it by then.
        let last = 8 * PERIOD * self.start_radius(period);
        let mut generations = (1..=last).zip(generations_after(&undisturbed(0), grid));
        generations.find_map(|(time, cells)| {
            (sorted(cells) != undisturbed(time)).then(|| undisturbed(time - 1))
        })
    }
}

/// The cells of each generation that follows `cells`.
pub fn generations_after<'a>(
    cells: &[Point],
    grid: &'a mut ChunkGrid,
) -> impl Iterator<Item = Vec<Point>> + use<'a> {
    grid.clear();
    grid.flip(cells.iter().copied());
    std::iter::repeat_with(|| grid.run_pass_listing_cells()).flatten()
}

/// A glider's lane is at most this far from that of a cell that it touches.
const MAX_LANES_TO_CELL: i64 = 2 * TOUCH_DISTANCE + glider::SIDE - 1;
/// The lowest progress of a glider that touches the origin.
const MIN_PROGRESS_AT_ORIGIN: i64 = -PERIOD * (TOUCH_DISTANCE + glider::SIDE - 1);

/// The south-east gliders that touch the origin. There is a word for each lane from
/// `-MAX_LANES_TO_CELL` on, with a bit for each progress from `MIN_PROGRESS_AT_ORIGIN` on.
static GLIDERS_AT_ORIGIN: LazyLock<[u64; 2 * MAX_LANES_TO_CELL as usize + 1]> =
    LazyLock::new(|| {
        let (mut lanes, near) = ([0; _], || -TOUCH_DISTANCE..=TOUCH_DISTANCE);
        for (phase, cells) in (0..).zip(PHASES) {
            for (cell, x, y) in iproduct!(cells, near(), near()) {
                let (column, row) = (x - cell.0, y - cell.1);
                lanes[(column - row + MAX_LANES_TO_CELL) as usize] |=
                    1 << (PERIOD * row + phase - MIN_PROGRESS_AT_ORIGIN);
            }
        }
        lanes
    });

/// A set of the gliders that start within `radius` of the origin, with a bit for each.
struct GliderSet {
    radius: i64,
    words_per_lane: usize,
    /// The words of each direction, lane by lane. Each lane has a spare word at either end, so that
    /// 64 bits can be added at any place without clipping them.
    words: Vec<u64>,
}

impl GliderSet {
    fn new(radius: i64) -> Self {
        let words_per_lane = (PERIOD * (2 * radius + 1)) as usize / 64 + 3;
        Self { radius, words_per_lane, words: vec![0; 4 * Self::lanes(radius) * words_per_lane] }
    }

    fn lanes(radius: i64) -> usize {
        4 * radius as usize + 1
    }

    /// The progress of the glider that has the first bit of a lane.
    fn min_progress(&self) -> i64 {
        -PERIOD * self.radius - 64
    }

    /// Adds every glider that touches the cell (`x`, `y`) at `time`.
    fn add_touching(&mut self, (x, y): Point, time: i64) {
        let lanes = Self::lanes(self.radius);
        for direction in 0..4 {
            let (east, south) = glider::heading(direction);
            let (x, y) = (east * x, south * y);
            let bit = PERIOD * y - time + MIN_PROGRESS_AT_ORIGIN - self.min_progress();
            if !(0..64 * (self.words_per_lane as i64 - 1)).contains(&bit) {
                continue;
            }
            let first_lane = x - y - MAX_LANES_TO_CELL + 2 * self.radius;
            for (lane, &gliders) in (first_lane..).zip(&*GLIDERS_AT_ORIGIN) {
                if (0..lanes as i64).contains(&lane) {
                    let at = (direction * lanes + lane as usize) * self.words_per_lane
                        + bit as usize / 64;
                    let shifted = u128::from(gliders) << (bit % 64);
                    self.words[at] |= shifted as u64;
                    self.words[at + 1] |= (shifted >> 64) as u64;
                }
            }
        }
    }

    /// The gliders that `other` lacks, in order.
    fn without(&self, other: &Self) -> impl Iterator<Item = Glider> {
        let (lanes, radius) = (Self::lanes(self.radius), self.radius);
        let words = self.words.iter().zip(&other.words).map(|(own, other)| own & !other);
        let gliders = words.enumerate().flat_map(move |(at, word)| {
            let (row, word_in_lane) = (at / self.words_per_lane, at % self.words_per_lane);
            indices_of_set_bits(word).map(move |bit| Glider {
                direction: row / lanes,
                lane: (row % lanes) as i64 - 2 * radius,
                progress: self.min_progress() + (64 * word_in_lane + bit) as i64,
            })
        });
        gliders.filter(move |glider| {
            let row = glider.progress.div_euclid(PERIOD);
            row.abs().max((glider.lane + row).abs()) <= radius
        })
    }
}
