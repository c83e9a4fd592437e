//! Proves from its cells that a growing pattern is a gun, a puffer or a rake, and finds its period.
//!
//! Compare the pattern with itself one period later, after undoing its movement. The emitter is the
//! same, and so are the streams of objects behind it. Call all those unchanged cells the *core*.
//! The cells differ only at the far ends of the streams, where there is the debris of the start,
//! and one more period's output. So it is enough to show two things: that the differing cells are
//! all separate objects, and that those objects get clear of the core while the core goes on
//! repeating.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::RunSoFar;
use super::emitter::{Emission, Emitter};
use crate::objects::populations::{PopulationTrend, trend_of};
use crate::objects::{self, Catalogue, Object, Point, Separation, names};
use crate::platform::control::Control;
use crate::run::Runner;
use crate::{Board, Cells, Error, Rect, Result};

/// The cells' period may be longer than the population's, so this many multiples of that are tried.
const MAX_PERIOD_MULTIPLES_TRIED: u64 = 12;
/// If the population's period is short, its multiples are tried up to this many generations.
const MAX_MULTIPLE_OF_SHORT_PERIOD: u64 = 96;
/// The proof fails while the debris of the pattern's start is still active. So it is tried up to
/// this many times, at twice the age each time.
const MAX_PROOF_ATTEMPTS: u32 = 3;
/// The longest period that an emitted object may have. It allows for Corderships, with period 96.
const MAX_EMITTED_PERIOD: u64 = 128;
/// The proof gives up if more cells than this differ after a period.
const MAX_DIFFERING_CELLS: u64 = 50_000;
/// The proof gives up if a cluster with more cells than this differs. Such a cluster is a wick or a
/// wave, and showing that it is no object would take long.
const MAX_DIFFERING_CLUSTER_CELLS: usize = 400;
/// The proof gives up if the objects need more generations than this to get clear of the core.
const MAX_ESCAPE_GENERATIONS: u64 = 1 << 20;
/// To guess how far the emitter has moved, this many of its largest clusters are looked for again.
const MAX_CLUSTERS_TO_GUESS_MOVE: usize = 8;

/// The gun, puffer or rake that makes the board grow, if it can be proved to be one. The run has
/// shown linear growth with `population_period`.
pub(super) fn prove_emitter(run: RunSoFar, population_period: usize) -> Result<Option<Emitter>> {
    let RunSoFar { board, history, .. } = run;
    if !board.rule().has_separable_objects() {
        return Ok(None);
    }
    let latest = &history.populations[history.age() - 3 * population_period - 2..];
    let Some(PopulationTrend::Linear { apgcode }) = trend_of(latest) else { return Ok(None) };
    match attempt_proofs(run, &apgcode, population_period as u64) {
        // The caller can still report the growth, without the copies that the proof needs.
        Err(Error::OutOfMemory { .. }) => Ok(None),
        found => found,
    }
}

fn attempt_proofs(run: RunSoFar, apgcode: &str, population_period: u64) -> Result<Option<Emitter>> {
    let (mut board, age, control) = (run.board.try_clone()?, run.history.age() as u64, run.control);
    for attempt in 0..MAX_PROOF_ATTEMPTS {
        if attempt > 0 {
            Runner::new(&mut board, control).run_for((age << (attempt - 1)) + 1)?;
        }
        if !super::has_memory_for_analysis(&board)? {
            break;
        }
        let catalogue = Catalogue::new(board.rule(), board.generation());
        let mut proof =
            ProofAttempt { board: &board, cells: all_cells(&board)?, apgcode, catalogue, control };
        if let Some(emitter) = proof.try_period_multiples(population_period)? {
            return proof.reduce_to_least_period(emitter).map(Some);
        }
    }
    Ok(None)
}

/// The board at the start of one attempt at the proof. Later generations are compared with it.
struct ProofAttempt<'a> {
    board: &'a Board,
    cells: Cells,
    /// Catagolue's code for the growth, which comes from the populations.
    apgcode: &'a str,
    catalogue: Catalogue,
    control: Control<'a>,
}

impl ProofAttempt<'_> {
    /// Tries the proof with each multiple of `population_period` as the period, until one works.
    fn try_period_multiples(&mut self, population_period: u64) -> Result<Option<Emitter>> {
        let mut active = objects::clusters(self.cells.iter());
        active.retain(|cluster| self.catalogue.find_or_add(cluster, 8).is_none());
        active.sort_by_key(|cluster| Reverse(cluster.len()));
        let mut later = self.board.try_clone()?;
        for multiple in
            1..=MAX_PERIOD_MULTIPLES_TRIED.max(MAX_MULTIPLE_OF_SHORT_PERIOD / population_period)
        {
            let period = multiple * population_period;
            Runner::new(&mut later, self.control).run_for(population_period)?;
            for displacement in likely_displacements(&active, &later, period)? {
                if let Some(emitter) = self.try_proof(&later, displacement)? {
                    return Ok(Some(emitter));
                }
            }
        }
        Ok(None)
    }

    /// Tries the proof again with the divisors of the `proved` period, from the shortest up.
    fn reduce_to_least_period(&mut self, proved: Emitter) -> Result<Emitter> {
        let (mut later, (dx, dy)) = (self.board.try_clone()?, proved.displacement);
        let counts = proved.emits.iter().map(|it| it.count as i64);
        let totals = Vec::from_iter(counts.chain([proved.period as i64, dx, dy]));
        for parts in
            (2..=proved.period as i64).rev().filter(|parts| totals.iter().all(|it| it % parts == 0))
        {
            Runner::new(&mut later, self.control)
                .run_to(self.board.generation() + proved.period / parts as u64)?;
            if let Some(emitter) = self.try_proof(&later, (dx / parts, dy / parts))? {
                return Ok(emitter);
            }
        }
        Ok(proved)
    }

    /// Tries the proof for one `displacement`, with the time from `self.board` to `later` as the
    /// period.
    fn try_proof(
        &mut self,
        later: &Board,
        displacement @ (dx, dy): Point,
    ) -> Result<Option<Emitter>> {
        self.control.check()?;
        let (rule, period) = (later.rule(), later.generation() - self.board.generation());
        let (before, after) = (self.cells.moved(dx, dy)?, all_cells(later)?);
        let differing = before.positions_differing_from(&after)?;
        if rule.phase_at(period) != 0 || differing.population() > MAX_DIFFERING_CELLS {
            return Ok(None);
        }
        let differing = FxHashSet::from_iter(differing.iter());
        let clusters = objects::clusters(before.or(&after)?.iter()).into_iter();
        let (changed, unchanged): (Vec<_>, Vec<_>) =
            clusters.partition(|cluster| cluster.iter().any(|cell| differing.contains(cell)));
        if changed.iter().any(|cluster| cluster.len() > MAX_DIFFERING_CLUSTER_CELLS) {
            return Ok(None);
        }
        let core = Cells::from_points(unchanged.concat())?;
        let separate = |cells: &Cells| {
            Separation::of(
                &cells.without(&core)?,
                rule,
                later.generation(),
                MAX_EMITTED_PERIOD,
                self.control,
            )
        };
        let outside = separate(&after)?;
        if !outside.is_settled() {
            return Ok(None);
        }
        let earlier = separate(&before)?;
        let Some(emits) = self.objects_gained(&earlier, &outside) else { return Ok(None) };
        let emitter = Emitter { period, displacement, emits, apgcode: self.apgcode.to_owned() };
        Ok(self.objects_escape(&outside.objects, &core, later, &emitter)?.then_some(emitter))
    }

    /// The objects that `later` has and `earlier` lacks. Returns `None` if there are none, or if
    /// some kind of object has become fewer.
    fn objects_gained(
        &mut self,
        earlier: &Separation,
        later: &Separation,
    ) -> Option<Vec<Emission>> {
        let mut gains = BTreeMap::<String, i64>::new();
        for (separation, sign) in [(earlier, -1), (later, 1)] {
            for object in &separation.objects {
                let (shape, _) = self.catalogue.add_object(object);
                for id in self.catalogue.apgcodes_of(shape) {
                    *gains.entry(self.catalogue.apgcode(id).to_owned()).or_default() += sign;
                }
            }
        }
        let emission = |(apgcode, count): (String, i64)| {
            let name = names::common_name(&apgcode, self.catalogue.rule);
            Some(Emission { apgcode, name, count: count.try_into().ok()? })
        };
        let mut emits: Vec<_> =
            gains.into_iter().filter(|it| it.1 != 0).map(emission).collect::<Option<_>>()?;
        emits.sort_by_key(|it| Reverse(it.count));
        (earlier.unresolved.is_empty() && !emits.is_empty()).then_some(emits)
    }

    /// Runs a copy of `board` until `objects` are out of the core's reach, and says whether both
    /// the objects and the core are still intact.
    fn objects_escape(
        &self,
        objects: &[Object],
        core: &Cells,
        board: &Board,
        emitter: &Emitter,
    ) -> Result<bool> {
        let &Emitter { period, displacement: (dx, dy), .. } = emitter;
        let Some(bounds) = core.bounds() else { return Ok(false) };
        // Nothing spreads by more than a cell in a generation.
        let reach = bounds.grown(period as i64 + objects::TOUCH_DISTANCE);
        let periods = objects
            .iter()
            .map(|object| periods_to_leave(object, reach, emitter))
            .fold(0.0, f64::max);
        if periods * period as f64 > MAX_ESCAPE_GENERATIONS as f64 {
            return Ok(false);
        }
        let periods = periods.ceil() as i64 + 1;
        let (time, mut board) = (periods * period as i64, board.try_clone()?);
        Runner::new(&mut board, self.control).run_for(time as u64)?;
        let moved = core.iter().map(|(x, y)| (x + periods * dx, y + periods * dy));
        let expected =
            Cells::from_points(moved.chain(objects.iter().flat_map(|it| it.cells_at(time))))?;
        Ok(expected.without(&all_cells(&board)?)?.is_empty())
    }
}

fn all_cells(board: &Board) -> Result<Cells> {
    board.read(board.rect())
}

/// How many of the emitter's periods `object` takes to leave `area`, which moves with the emitter.
/// The result is infinite if the object and the emitter have the same velocity.
fn periods_to_leave(object: &Object, area: Rect, emitter: &Emitter) -> f64 {
    let (own, (dx, dy), period) = (object.extent(), emitter.displacement, emitter.period as f64);
    let axes = [
        (dx, area.right() - own.x, own.right() - area.x),
        (dy, area.bottom() - own.y, own.bottom() - area.y),
    ];
    let on_axis = |(velocity, (step, ahead, behind)): (f64, (i64, i64, i64))| {
        let gain = (velocity - step as f64 / period) * period;
        let distance = if gain > 0.0 { ahead } else { behind };
        if gain == 0.0 { f64::INFINITY } else { distance as f64 / gain.abs() }
    };
    object.velocity().into_iter().zip(axes).map(on_axis).fold(f64::INFINITY, f64::min)
}

/// Guesses how far the emitter has moved. `active` has the clusters that do not repeat alone,
/// largest first. Returns the best two moves that put at least half of their cells onto live cells
/// of `later`.
fn likely_displacements(active: &[Vec<Point>], later: &Board, period: u64) -> Result<Vec<Point>> {
    let cells = FxHashSet::from_iter(all_cells(later)?.iter());
    let fits = |cluster: &[Point], (dx, dy): Point| {
        cluster.iter().all(|(x, y)| cells.contains(&(x + dx, y + dy)))
    };
    let mut moves = vec![(0, 0)];
    for cluster in active.iter().take(MAX_CLUSTERS_TO_GUESS_MOVE) {
        let all = cells.iter().map(|(x, y)| (x - cluster[0].0, y - cluster[0].1));
        moves.extend(all.filter(|&(dx, dy)| {
            dx.abs().max(dy.abs()) as u64 <= period && fits(cluster, (dx, dy))
        }));
    }
    moves.sort_unstable();
    moves.dedup();
    let cells_moved =
        |to: Point| active.iter().filter(|it| fits(it, to)).map(Vec::len).sum::<usize>();
    let in_all: usize = active.iter().map(Vec::len).sum();
    moves.retain(|&to| 2 * cells_moved(to) >= in_all);
    moves.sort_by_cached_key(|&to| Reverse(cells_moved(to)));
    moves.truncate(2);
    Ok(moves)
}
