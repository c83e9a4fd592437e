//! Counts a board's objects at its present generation.
//!
//! Nearly every cluster of a settled soup is a still life, a short oscillator or a small ship, and
//! is looked up by its shape. The other clusters are *deferred*. At the end they go through the
//! slower [`Separation`], together with the objects near them, since a shuttle repeats only with
//! its blocks. Neither way finds a [`LargeObject`], so those are found beforehand.

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::{BlockClusterVisitor, ClusterInBlock};
use super::{Census, CensusEntry};
use crate::backend::cpu::chunk::PASS_GENERATIONS;
use crate::identify::identify;
use crate::identify::large_objects::LargeObject;
use crate::objects::names::UNRESOLVED;
use crate::objects::{
    self, ApgcodeId, Catalogue, Object, PlacedShape, Point, Separation, names, torus,
};
use crate::platform::control::Control;
use crate::{Board, Cells, Edge, Emitter, Engine, Rect, Result, Size};

/// Each entry keeps the positions of at most this many objects.
const MAX_EXAMPLES_PER_ENTRY: u64 = 256;
/// A cluster that changes is looked up as a possible ship only if it has at most this many cells.
const MAX_CELLS_FOR_SHIP_LOOKUP: usize = 32;
/// The board is divided into squares of this side. An object is near a deferred cluster if the two
/// lie in the same square or in adjacent ones.
const PROXIMITY_GRID_SPACING: i64 = 32;
/// Showing that more ships than this never meet would take too long.
const MAX_SHIPS_TO_CHECK: usize = 1 << 15;

/// How hard to try to resolve the deferred clusters, as pairs of (most deferred cells, longest
/// period to look for). The first pair that allows the number of cells applies. Cells that never
/// repeat take long to rule out, but a board with a steady population is unlikely to have any.
const PERIOD_LIMITS_IF_STEADY: [(u64, u64); 2] = [(1 << 16, 4096), (1 << 18, 64)];
const PERIOD_LIMITS_IF_UNSTEADY: [(u64, u64); 2] = [(1 << 9, 512), (1 << 13, 64)];

/// Groups that do not repeat are tested for being guns or puffers, if there are at most this many.
const MAX_GROUPS_TESTED_AS_EMITTERS: usize = 16;
/// A group is tested for being a gun or a puffer only if it has at most this many cells.
const MAX_EMITTER_CELLS: usize = 2000;
/// The test for a gun or a puffer runs a group for at most this many generations.
const MAX_EMITTER_TEST_GENERATIONS: u64 = 8192;

/// The state of one count of a board's objects.
struct ObjectCounter<'a> {
    board: &'a Board,
    period_limits: [(u64, u64); 2],
    catalogue: Catalogue,
    entries: FxHashMap<ApgcodeId, CensusEntry>,
    /// The bounding box of the cells of a History or Super rule that kill their neighbours.
    boundary_bounds: Option<Rect>,
    /// The bounding box of all that stays in place: still lifes, oscillators and boundary cells.
    stationary_bounds: Option<Rect>,
    ships: Vec<Object>,
    deferred_cell_count: u64,
    /// The deferred clusters. Once they have too many cells to try, they are counted as unresolved
    /// instead, and this list stays empty.
    deferred_clusters: Vec<Vec<Point>>,
    /// The objects near the deferred clusters. They are not counted until those are resolved.
    objects_near_deferred: Vec<PlacedShape>,
    /// Whether a ship has been found that is too large for its path to be worked out.
    has_oversized_ship: bool,
}

/// `is_steady` says whether the population has been repeating, which makes more effort worthwhile.
/// Each of `large_objects` is counted as it is, unless the board's edge or a boundary cell disturbs it.
pub fn count_objects(
    board: &Board,
    is_steady: bool,
    large_objects: &[LargeObject],
    control: Control,
) -> Result<Census> {
    let mut walk = BlockClusterVisitor::new(board);
    let blocks = walk.occupied_blocks(control)?;
    let mut counter = ObjectCounter {
        board,
        period_limits: if is_steady { PERIOD_LIMITS_IF_STEADY } else { PERIOD_LIMITS_IF_UNSTEADY },
        catalogue: Catalogue::new(board.rule().without_marks(), board.generation()),
        entries: FxHashMap::default(),
        boundary_bounds: walk.boundary_bounds,
        stationary_bounds: walk.boundary_bounds,
        ships: Vec::new(),
        deferred_cell_count: 0,
        deferred_clusters: Vec::new(),
        objects_near_deferred: Vec::new(),
        has_oversized_ship: false,
    };
    let [width, height] = torus::sides(board.size());
    for object in large_objects {
        if counter.count_large_object(object) {
            let on_board = |&(x, y): &Point| (torus::wrapped(x, width), torus::wrapped(y, height));
            walk.ignored_cells.extend(object.cells.iter().map(on_board));
        }
    }
    for block in blocks {
        control.yield_and_check()?;
        counter.count_block(&mut walk, block)?;
    }
    counter.separate_deferred_clusters(control)?;
    let population = super::countable_population(board)?;
    let is_settled = counter.is_settled(control)?;
    let mut objects = Vec::from_iter(counter.entries.into_values());
    objects.sort_by(|a, b| (b.count, &a.apgcode).cmp(&(a.count, &b.apgcode)));
    Ok(Census { objects, generation: board.generation(), population, is_settled })
}

impl ObjectCounter<'_> {
    /// Counts `object` if it behaves on the board as it does in open space, and says whether it
    /// does.
    fn count_large_object(&mut self, object: &LargeObject) -> bool {
        let LargeObject { cells, period, envelope, .. } = object;
        let is_near_boundary =
            self.boundary_bounds.is_some_and(|it| it.intersection(envelope.grown(1)).is_some());
        if is_near_boundary || !self.is_clear_of_edge(*envelope) {
            return false;
        }
        let find = || self.catalogue.find_or_add(cells, *period);
        if let Some(placed) = (!object.is_too_large_for_apgcode()).then(find).flatten() {
            self.count_shape(placed);
            return true;
        }
        let code = names::oversized_code(*period, object.is_ship(), cells.len() as u64);
        self.count_group(&code, cells);
        if object.is_ship() {
            self.has_oversized_ship = true;
        } else {
            self.extend_stationary_bounds(*envelope);
        }
        true
    }

    /// Whether an object that stays within `extent` behaves as it would on the unbounded board. It does
    /// not beside a wall, or if it reaches right round a torus.
    fn is_clear_of_edge(&self, extent: Rect) -> bool {
        let size = self.board.size();
        match self.board.edge() {
            Edge::Dead => size.rect().contains(extent),
            Edge::Mirror => size.rect().contains(extent.grown(1)),
            _ => torus::fits_without_touching_itself(extent, size),
        }
    }

    fn count_block(&mut self, walk: &mut BlockClusterVisitor, block: Rect) -> Result<()> {
        let square_of = |(x, y): Point| {
            (x.div_euclid(PROXIMITY_GRID_SPACING), y.div_euclid(PROXIMITY_GRID_SPACING))
        };
        let (mut found, mut deferred_squares) = (Vec::new(), FxHashSet::default());
        walk.visit(block, |part| {
            let (cluster, is_own) = match part {
                ClusterInBlock::Whole { cluster, is_own } => (cluster, is_own),
                ClusterInBlock::PartOfLargeCluster(cells) => {
                    deferred_squares.extend(cells.iter().copied().map(square_of));
                    return self.defer_cluster(cells);
                }
            };
            let may_repeat =
                !cluster.has_changed || cluster.cells.len() <= MAX_CELLS_FOR_SHIP_LOOKUP;
            match may_repeat
                .then(|| self.catalogue.find_or_add(&cluster.cells, PASS_GENERATIONS as u64))
                .flatten()
            {
                Some(placed) => found.extend(is_own.then_some(placed)),
                None => {
                    deferred_squares.extend(cluster.cells.iter().copied().map(square_of));
                    self.defer_cluster(if is_own { cluster.cells.clone() } else { Vec::new() });
                }
            }
        })?;
        for placed @ (_, origin) in found {
            let mut squares = objects::neighbourhoods_of(square_of(origin));
            if self.touches_boundary_state(placed)? {
                let cells = Vec::from_iter(self.catalogue.object(placed).cells_at(0));
                self.count_group(UNRESOLVED, &cells);
            } else if self.max_period().is_some()
                && squares.any(|(it, _)| deferred_squares.contains(&it))
            {
                self.objects_near_deferred.push(placed);
            } else {
                self.count_shape(placed);
            }
        }
        Ok(())
    }

    /// Whether a boundary cell would kill some cell of an object within its period.
    fn touches_boundary_state(&self, placed: PlacedShape) -> Result<bool> {
        let Some(boundary) = self.boundary_bounds else { return Ok(false) };
        let (object, board) = (self.catalogue.object(placed), self.board.rect());
        let period = object.orbit.period() as i64;
        let near = object.bounds_between_times(0, period).grown(1);
        // An object that crosses a seam may touch a boundary cell near another border of the board.
        // That is not worked out exactly, but assumed.
        let reach = near.width.max(near.height) as i64;
        let has_seams = !matches!(self.board.edge(), Edge::Dead | Edge::Mirror);
        if has_seams && !board.contains(near) && !board.contains(boundary.grown(reach)) {
            return Ok(true);
        }
        let Some(area) = near.intersection(boundary) else { return Ok(false) };
        let deadly = Vec::from_iter(self.board.read_with_marks(area)?.boundary_state_runs());
        let mut cells = (0..period).flat_map(|time| object.cells_at(time)).map(Rect::of_cell);
        Ok(cells.any(|cell| deadly.iter().any(|run| run.grown(1).contains(cell))))
    }

    /// The longest period to look for in the deferred cells, or `None` if there are too many to
    /// try.
    fn max_period(&self) -> Option<u64> {
        let mut limits = self.period_limits.into_iter();
        limits.find_map(|(cells, period)| (self.deferred_cell_count <= cells).then_some(period))
    }

    fn defer_cluster(&mut self, cells: Vec<Point>) {
        self.deferred_cell_count += cells.len() as u64;
        self.deferred_clusters.extend((!cells.is_empty()).then_some(cells));
        if self.max_period().is_none() {
            mem::take(&mut self.objects_near_deferred)
                .into_iter()
                .for_each(|placed| self.count_shape(placed));
            for cells in mem::take(&mut self.deferred_clusters) {
                self.count_group(UNRESOLVED, &cells);
            }
        }
    }

    /// Separates the deferred clusters and their neighbours into objects, and counts the results.
    fn separate_deferred_clusters(&mut self, control: Control) -> Result<()> {
        let Some(max_period) = self.max_period() else { return Ok(()) };
        let mut cells = self.deferred_clusters.concat();
        let mut neighbours = Vec::new();
        for placed in mem::take(&mut self.objects_near_deferred) {
            let start = cells.len();
            cells.extend(self.catalogue.object(placed).cells_at(0));
            neighbours.push((placed, start..cells.len()));
        }
        let size = self.board.size();
        if self.board.edge() == Edge::Torus {
            torus::unwrap_at_widest_gaps(&mut cells, size);
        }
        let (all, rule) = (Cells::from_points(cells.iter().copied())?, self.catalogue.rule);
        let separation = Separation::of(&all, rule, self.board.generation(), max_period, control)?;
        for object in separation.objects {
            let is_free = self.is_clear_of_edge(object.bounds_between_times(0, 0));
            if let Some(placed) = is_free.then(|| self.catalogue.add_object(&object))
                && !self.touches_boundary_state(placed)?
            {
                self.count_shape(placed);
            } else {
                self.count_group(UNRESOLVED, &Vec::from_iter(object.cells_at(0)));
            }
        }
        let may_have_emitters = size == Size::OPEN
            && self.boundary_bounds.is_none()
            && separation.unresolved.len() <= MAX_GROUPS_TESTED_AS_EMITTERS;
        let mut sources = Vec::new();
        for group in &separation.unresolved {
            sources.push(if may_have_emitters { self.as_emitter(group, control)? } else { None });
        }
        // An object that stood near a deferred cluster may have ended up in an unresolved group. It is
        // taken out again and counted as itself, unless it moves with that group's gun or puffer.
        let groups = separation.unresolved.iter().zip(&sources);
        let mut unresolved = FxHashMap::from_iter(
            groups.clone().flat_map(|(group, source)| group.iter().map(move |cell| (cell, source))),
        );
        for (placed, range) in neighbours {
            let velocity = self.catalogue.object(placed).velocity();
            let is_apart = |source: &&Option<Emitter>| {
                source
                    .as_ref()
                    .is_none_or(|it| objects::velocity(it.displacement, it.period) != velocity)
            };
            if cells[range.clone()].iter().all(|cell| unresolved.get(cell).is_some_and(is_apart)) {
                cells[range].iter().for_each(|cell| _ = unresolved.remove(cell));
                self.count_shape(placed);
            }
        }
        for (group, source) in groups {
            let rest =
                Vec::from_iter(group.iter().filter(|it| unresolved.contains_key(it)).copied());
            match source {
                _ if rest.is_empty() => {}
                Some(source) => {
                    self.count_group(&source.apgcode, &rest).name.get_or_insert(source.kind());
                }
                None => _ = self.count_group(UNRESOLVED, &rest),
            }
        }
        Ok(())
    }

    /// Runs `cells` alone, and returns the gun, puffer or rake that they are. It does not count if
    /// they only turn into one later.
    fn as_emitter(&self, cells: &[Point], control: Control) -> Result<Option<Emitter>> {
        if cells.len() > MAX_EMITTER_CELLS {
            return Ok(None);
        }
        let cells = Cells::from_points(cells.iter().copied())?.at_origin()?;
        let (rule, generation) = (self.catalogue.rule, self.board.generation());
        let alone = Board::open_board_with(&Engine::cpu(), rule, generation, cells)?;
        let (generation, found) =
            (alone.generation(), identify(alone, MAX_EMITTER_TEST_GENERATIONS, control)?);
        Ok(found.source.filter(|source| found.onset <= Some(generation + 2 * source.period)))
    }

    fn count_shape(&mut self, placed @ (shape, (x, y)): PlacedShape) {
        for index in 0..self.catalogue.shapes[shape].parts.len() {
            let part = &self.catalogue.shapes[shape].parts[index];
            self.add_to_entry(part.apgcode_id, part.population, part.bounds.moved(x, y));
        }
        let orbit = &self.catalogue.shapes[shape].orbit;
        if !orbit.is_ship() {
            self.extend_stationary_bounds(orbit.envelope.moved(x, y));
        } else if self.ships.len() <= MAX_SHIPS_TO_CHECK {
            self.ships.push(self.catalogue.object(placed));
        }
    }

    fn extend_stationary_bounds(&mut self, envelope: Rect) {
        self.stationary_bounds = Rect::union_of_options(self.stationary_bounds, Some(envelope));
    }

    /// Counts `cells` as one object with this `apgcode`, without looking them up in the catalogue.
    fn count_group(&mut self, apgcode: &str, cells: &[Point]) -> &mut CensusEntry {
        let code = self.catalogue.apgcode_id(apgcode);
        self.add_to_entry(code, cells.len() as u64, objects::bounds(cells))
    }

    /// Counts one object of the kind `code`, which has a population of `cells`.
    fn add_to_entry(&mut self, code: ApgcodeId, cells: u64, bounds: Rect) -> &mut CensusEntry {
        let [width, height] = torus::sides(self.board.size());
        // On a torus, `bounds` may be in coordinates that continue past the border.
        let (x, y) = (torus::wrapped(bounds.x, width), torus::wrapped(bounds.y, height));
        let example = Rect { x, y, ..bounds };
        let entry = self.entries.entry(code).or_insert_with(|| {
            let apgcode = self.catalogue.apgcode(code).to_owned();
            let name = names::common_name(&apgcode, self.catalogue.rule);
            CensusEntry { apgcode, name, count: 0, cells: 0, example, example_bounds: Vec::new() }
        });
        entry.example_bounds.extend((entry.count < MAX_EXAMPLES_PER_ENTRY).then_some(example));
        entry.count += 1;
        entry.cells += cells;
        entry
    }

    /// Whether the board holds nothing but objects that will never meet.
    fn is_settled(&self, control: Control) -> Result<bool> {
        if self.entries.values().any(CensusEntry::is_unexplained) {
            return Ok(false);
        }
        let is_open = self.board.size() == Size::OPEN;
        if self.has_oversized_ship {
            let count: u64 = self.entries.values().map(|entry| entry.count).sum();
            return Ok(is_open && count == 1 && self.boundary_bounds.is_none());
        } else if self.ships.is_empty() {
            return Ok(true);
        }
        let has_left = |ship: &Object| {
            self.stationary_bounds
                .is_none_or(|it| ship.has_left_for_good(it.grown(objects::TOUCH_DISTANCE), 0))
        };
        if !is_open || self.ships.len() > MAX_SHIPS_TO_CHECK || !self.ships.iter().all(has_left) {
            return Ok(false);
        }
        // Ships that fly side by side may touch and yet not affect each other. A separation runs
        // those together, as one object.
        let cells = self.ships.iter().flat_map(|ship| ship.cells_at(0));
        let (cells, rule) = (Cells::from_points(cells)?, self.catalogue.rule);
        let (generation, max_period) = (self.board.generation(), PERIOD_LIMITS_IF_STEADY[0].1);
        Ok(objects::ships_never_meet(&Vec::from_iter(&self.ships))
            || Separation::of(&cells, rule, generation, max_period, control)?.is_settled())
    }
}
