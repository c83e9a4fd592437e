//! Counts a board's objects as they are now.
//!
//! Nearly every cluster of ash is at rest or a small ship, and is looked up by its shape. The others
//! are *loose*. They are set aside with their neighbours, as a shuttle needs its blocks, and at the
//! end go through the slower [`Separation`].

use std::mem;
use std::sync::atomic::AtomicBool;

use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::{BlockWalk, ClusterPart};
use super::{Census, CensusEntry};
use crate::backend::cpu::chunk::PASS;
use crate::objects::{
    self, Catalogue, CodeId, Object, PlacedShape, Point, Separation, names, torus,
};
use crate::platform::{cancel, threads};
use crate::{Board, Cells, Edge, Emitter, Engine, Rect, Result, Size};

const MOST_EXAMPLES: u64 = 256;
const LARGEST_QUICK_SHIP: usize = 32;
/// An object is a loose cluster's neighbour if they lie in adjacent squares of this side.
const NEIGHBOURHOOD: i64 = 32;
/// Showing that more ships than this never meet would take too long.
const MOST_SHIPS: usize = 1 << 15;

/// Pairs of a limit on the loose cells and the longest period to look for within it. Cells that
/// never repeat take long to rule out, but a steady population is unlikely to have any.
const EFFORT_IF_STEADY: [(u64, u64); 2] = [(1 << 16, 4096), (1 << 18, 64)];
const EFFORT_OTHERWISE: [(u64, u64); 2] = [(1 << 9, 512), (1 << 13, 64)];

/// Groups that do not repeat are tried as guns and puffers, if there are at most this many. Each may have
/// this many cells, and runs for this many generations.
const MOST_SOURCES: usize = 16;
const LARGEST_SOURCE: usize = 2000;
const SOURCE_LIMIT: u64 = 8192;

struct Counter<'a> {
    board: &'a Board,
    effort: [(u64, u64); 2],
    catalogue: Catalogue,
    entries: FxHashMap<CodeId, CensusEntry>,
    /// The bounding box of the cells in the boundary state of a History or Super rule.
    boundary: Option<Rect>,
    /// The bounding box of those cells, and of all the still lifes and oscillators.
    resting: Option<Rect>,
    ships: Vec<Object>,
    loose_cells: u64,
    /// The loose clusters and the objects near them. Both stay empty once there are too many to
    /// try.
    loose: Vec<Vec<Point>>,
    neighbours: Vec<PlacedShape>,
    has_source: bool,
}

pub fn count_objects(board: &Board, is_steady: bool, stop: &AtomicBool) -> Result<Census> {
    let mut walk = BlockWalk::new(board);
    let blocks = walk.blocks(stop)?;
    let mut counter = Counter {
        board,
        effort: if is_steady { EFFORT_IF_STEADY } else { EFFORT_OTHERWISE },
        catalogue: Catalogue::new(board.rule().without_marks(), board.generation()),
        entries: FxHashMap::default(),
        boundary: walk.boundary,
        resting: walk.boundary,
        ships: Vec::new(),
        loose_cells: 0,
        loose: Vec::new(),
        neighbours: Vec::new(),
        has_source: false,
    };
    for block in blocks {
        threads::share_time();
        cancel::check(stop)?;
        counter.count_block(&mut walk, block)?;
    }
    counter.separate_the_rest(stop)?;
    let is_settled = counter.is_final();
    let mut objects = Vec::from_iter(counter.entries.into_values());
    objects.sort_by(|a, b| (b.count, &a.apgcode).cmp(&(a.count, &b.apgcode)));
    let population = board.population()?;
    Ok(Census { objects, generation: board.generation(), population, is_settled })
}

impl Counter<'_> {
    fn count_block(&mut self, walk: &mut BlockWalk, block: Rect) -> Result<()> {
        let square_of = |(x, y): Point| (x.div_euclid(NEIGHBOURHOOD), y.div_euclid(NEIGHBOURHOOD));
        let (mut found, mut loose_squares) = (Vec::new(), FxHashSet::default());
        walk.visit(block, |part| {
            let (cluster, is_own) = match part {
                ClusterPart::Whole(cluster) => (cluster, true),
                ClusterPart::Foreign(cluster) => (cluster, false),
                ClusterPart::Piece(cells) => {
                    loose_squares.extend(cells.iter().copied().map(square_of));
                    return self.set_aside(cells);
                }
            };
            let may_repeat = !cluster.has_changed || cluster.cells.len() <= LARGEST_QUICK_SHIP;
            match may_repeat.then(|| self.catalogue.find(&cluster.cells, PASS as u64)).flatten() {
                Some(placed) => found.extend(is_own.then_some(placed)),
                None => {
                    loose_squares.extend(cluster.cells.iter().copied().map(square_of));
                    self.set_aside(if is_own { cluster.cells.clone() } else { Vec::new() });
                }
            }
        })?;
        for placed @ (_, origin) in found {
            let mut squares = objects::neighbourhoods_of(square_of(origin));
            if self.touches_boundary(placed)? {
                self.count_unresolved(&Vec::from_iter(self.catalogue.object(placed).cells_at(0)));
            } else if self.longest_period().is_some()
                && squares.any(|(it, _)| loose_squares.contains(&it))
            {
                self.neighbours.push(placed);
            } else {
                self.count(placed);
            }
        }
        Ok(())
    }

    /// Whether a boundary cell would kill some cell of an object within its period.
    fn touches_boundary(&self, placed: PlacedShape) -> Result<bool> {
        let Some(boundary) = self.boundary else { return Ok(false) };
        let (object, board) = (self.catalogue.object(placed), self.board.size().rect());
        let period = object.orbit.period() as i64;
        let near = object.path(0, period).grown(1);
        // An object on a seam may touch a boundary cell that is as near to any other border.
        let reach = i64::from(near.width.max(near.height));
        let has_seams = !matches!(self.board.edge(), Edge::Dead | Edge::Mirror);
        if has_seams && !board.contains(near) && !board.contains(boundary.grown(reach)) {
            return Ok(true);
        }
        let Some(area) = near.intersection(boundary) else { return Ok(false) };
        let deadly = Vec::from_iter(self.board.read_with_marks(area)?.boundary_runs());
        let mut cells = (0..period).flat_map(|time| object.cells_at(time)).map(Rect::of_cell);
        Ok(cells.any(|cell| deadly.iter().any(|run| run.grown(1).contains(cell))))
    }

    fn longest_period(&self) -> Option<u64> {
        self.effort.iter().find(|&&(cells, _)| self.loose_cells <= cells).map(|it| it.1)
    }

    fn set_aside(&mut self, cells: Vec<Point>) {
        self.loose_cells += cells.len() as u64;
        self.loose.extend((!cells.is_empty()).then_some(cells));
        if self.longest_period().is_none() {
            mem::take(&mut self.neighbours).into_iter().for_each(|placed| self.count(placed));
            mem::take(&mut self.loose).iter().for_each(|cells| self.count_unresolved(cells));
        }
    }

    fn separate_the_rest(&mut self, stop: &AtomicBool) -> Result<()> {
        let Some(longest_period) = self.longest_period() else { return Ok(()) };
        let mut cells = self.loose.concat();
        let mut neighbours = Vec::new();
        for placed in mem::take(&mut self.neighbours) {
            let start = cells.len();
            cells.extend(self.catalogue.object(placed).cells_at(0));
            neighbours.push((placed, start..cells.len()));
        }
        let (size, edge) = (self.board.size(), self.board.edge());
        let ground =
            if edge == Edge::Torus { torus::cut_open(&mut cells, size) } else { size.rect() };
        let (all, rule) = (Cells::from_points(cells.iter().copied())?, self.catalogue.rule());
        let separation = Separation::of(&all, rule, self.board.generation(), longest_period, stop)?;
        for object in separation.objects {
            // By a wall, or right round a torus, cells do not do what they would on the open board.
            let extent = object.path(0, 0);
            let is_free = match edge {
                Edge::Dead => ground.contains(extent),
                Edge::Mirror => ground.contains(extent.grown(1)),
                _ => torus::stands_free(extent, size),
            };
            if let Some(placed) = is_free.then(|| self.catalogue.file(&object))
                && !self.touches_boundary(placed)?
            {
                self.count(placed);
            } else {
                self.count_unresolved(&Vec::from_iter(object.cells_at(0)));
            }
        }
        let may_have_sources = size == Size::OPEN
            && self.boundary.is_none()
            && separation.unresolved.len() <= MOST_SOURCES;
        let mut sources = Vec::new();
        for group in &separation.unresolved {
            sources.push(if may_have_sources { self.as_source(group, stop)? } else { None });
        }
        // A neighbour that did not help its group to repeat is still the object that it was, unless it
        // stays with a gun or a puffer.
        let groups = separation.unresolved.iter().zip(&sources);
        let mut unresolved = FxHashMap::from_iter(
            groups.clone().flat_map(|(group, source)| group.iter().map(move |cell| (cell, source))),
        );
        for (placed, range) in neighbours {
            let velocity = self.catalogue.object(placed).velocity();
            let is_apart = |source: &&Option<Emitter>| {
                source.as_ref().is_none_or(|it| it.velocity() != velocity)
            };
            if cells[range.clone()].iter().all(|cell| unresolved.get(cell).is_some_and(is_apart)) {
                cells[range].iter().for_each(|cell| _ = unresolved.remove(cell));
                self.count(placed);
            }
        }
        for (group, source) in groups {
            let rest =
                Vec::from_iter(group.iter().filter(|it| unresolved.contains_key(it)).copied());
            match source {
                _ if rest.is_empty() => {}
                Some(source) => self.count_source(source, &rest),
                None => self.count_unresolved(&rest),
            }
        }
        Ok(())
    }

    /// The gun, puffer or rake that `cells` are already, if they are left alone.
    fn as_source(&self, cells: &[Point], stop: &AtomicBool) -> Result<Option<Emitter>> {
        if cells.len() > LARGEST_SOURCE {
            return Ok(None);
        }
        let (rule, cells) = (self.catalogue.rule(), Cells::from_points(cells.iter().copied())?);
        let alone = Board::open_board_with(
            &Engine::cpu(),
            rule,
            self.board.generation(),
            cells.at_origin()?,
        )?;
        let (generation, found) = (alone.generation(), alone.identify(SOURCE_LIMIT, stop)?);
        Ok(found.source.filter(|source| found.onset <= Some(generation + 2 * source.period)))
    }

    fn count_source(&mut self, source: &Emitter, cells: &[Point]) {
        let code = self.catalogue.number(&source.apgcode);
        self.add(code, cells.len() as u64, objects::bounds(cells));
        self.entries.entry(code).and_modify(|entry| _ = entry.name.get_or_insert(source.kind()));
        self.has_source = true;
    }

    fn count(&mut self, placed @ (shape, (x, y)): PlacedShape) {
        for index in 0..self.catalogue[shape].parts.len() {
            let part = &self.catalogue[shape].parts[index];
            self.add(part.code, part.population, part.bounds.moved(x, y));
        }
        let orbit = &self.catalogue[shape].orbit;
        if !orbit.is_ship() {
            let envelope = orbit.envelope().moved(x, y);
            self.resting = Some(self.resting.map_or(envelope, |resting| resting.union(envelope)));
        } else if self.ships.len() <= MOST_SHIPS {
            self.ships.push(self.catalogue.object(placed));
        }
    }

    fn count_unresolved(&mut self, cells: &[Point]) {
        let code = self.catalogue.number(names::UNRESOLVED);
        self.add(code, cells.len() as u64, objects::bounds(cells));
    }

    fn add(&mut self, code: CodeId, cells: u64, bounds: Rect) {
        let Size { width, height } = self.board.size();
        // An unrolled torus goes on past the border.
        let (x, y) = (torus::wrapped(bounds.x, width), torus::wrapped(bounds.y, height));
        let example = Rect { x, y, ..bounds };
        let entry = self.entries.entry(code).or_insert_with(|| {
            let apgcode = self.catalogue.code(code).to_owned();
            let name = names::of(&apgcode, self.catalogue.rule());
            CensusEntry { apgcode, name, count: 0, cells: 0, example, examples: Vec::new() }
        });
        entry.examples.extend((entry.count < MOST_EXAMPLES).then_some(example));
        entry.count += 1;
        entry.cells += cells;
    }

    /// Whether there is nothing but objects that will never meet.
    fn is_final(&self) -> bool {
        let has_left = |ship: &Object| {
            self.resting.is_none_or(|resting| ship.has_left(resting.grown(objects::TOUCHING), 0))
        };
        let can_escape = self.board.size() == Size::OPEN && self.ships.len() <= MOST_SHIPS;
        !self.has_source
            && self.entries.values().all(|entry| entry.apgcode != names::UNRESOLVED)
            && (self.ships.is_empty()
                || can_escape && objects::ships_escape(&Vec::from_iter(&self.ships), has_left))
    }
}
