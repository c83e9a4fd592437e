//! Makes a board for a pattern, and puts the pattern where Golly would.

use std::io::Read;

use super::chooser::AddedCells;
use super::{Board, Engine};
use crate::pattern::{Anchor, Content, Header, Quadtree, ReadOptions, Source};
use crate::universe::tiles::TileUniverse;
use crate::{Cells, Edge, Error, Notes, Pattern, Rect, Result, Rule, Size, invalid};

/// Settings that take the place of a pattern file's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overrides {
    /// If neither this nor the file gives a size, the board is [`Size::OPEN`].
    pub size: Option<Size>,
    /// If neither this nor the file gives an edge, the board is a torus.
    pub edge: Option<Edge>,
    /// If neither this nor the file gives a rule, the rule is Life.
    pub rule: Option<Rule>,
}

impl Overrides {
    /// The same, with this size.
    ///
    /// ```
    /// use gpulife::{Board, Edge, Engine, Overrides, Size};
    ///
    /// let overrides = Overrides::default().with_size(Size::new(80, 60)?).with_edge(Edge::Dead);
    /// let board = Board::with_pattern(&Engine::cpu(), "3o!".parse()?, overrides)?;
    /// assert_eq!((board.size().width(), board.edge()), (80, Edge::Dead));
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn with_size(self, size: Size) -> Self {
        Self { size: Some(size), ..self }
    }

    /// The same, with this edge.
    ///
    /// ```
    /// let overrides = gpulife::Overrides::default().with_edge("mirror".parse()?);
    /// assert_eq!(overrides.edge, Some(gpulife::Edge::Mirror));
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn with_edge(self, edge: Edge) -> Self {
        Self { edge: Some(edge), ..self }
    }

    /// The same, with this rule.
    ///
    /// ```
    /// let overrides = gpulife::Overrides::default().with_rule("HighLife".parse()?);
    /// assert_eq!(overrides.rule, Some("B36/S23".parse()?));
    /// # Ok::<(), gpulife::Error>(())
    /// ```
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }
}

impl Board {
    /// A board that holds `pattern`, at the pattern's generation.
    pub fn with_pattern(engine: &Engine, pattern: Pattern, overrides: Overrides) -> Result<Self> {
        Self::from_source(engine, pattern.into(), overrides)
    }

    /// Reads any format that [`Pattern::read`] does. A snapshot or a macrocell file goes straight
    /// onto the board, so it may be larger than a `Pattern` can be.
    pub fn open(engine: &Engine, input: impl Read, overrides: Overrides) -> Result<(Self, Notes)> {
        let options = ReadOptions {
            rule: overrides.rule,
            max_bytes: Some(engine.max_bytes_for_cell_lists()),
            ..ReadOptions::default()
        };
        let source = Source::open(input, options)?;
        let notes = source.header.notes.clone();
        Ok((Self::from_source(engine, source, overrides)?, notes))
    }

    /// An unbounded board that holds only `cells`, and steps them as this one would from now on.
    pub(crate) fn alone_on_open_board(&self, cells: Cells) -> Result<Self> {
        Self::open_board_with(self.engine(), self.rule(), self.generation(), cells)
    }

    /// An unbounded board that holds only `cells`, and steps them as `rule` does from `generation` on.
    /// Its own generation starts at 0, or at 1 if a flashing background is then at its odd phase.
    pub(crate) fn open_board_with(
        engine: &Engine,
        rule: Rule,
        generation: u64,
        cells: Cells,
    ) -> Result<Self> {
        let generation = rule.phase_at(generation);
        let header = Header { rule: Some(rule), generation, ..Header::default() };
        Self::with_pattern(engine, Pattern::new(header, cells), Overrides::default())
    }

    pub(crate) fn from_source(
        engine: &Engine,
        source: Source,
        overrides: Overrides,
    ) -> Result<Self> {
        let mut board = Self::empty_for_source(engine, &source, overrides)?;
        board.add_cells_of(source)?;
        Ok(board)
    }

    pub(crate) fn empty_for_source(
        engine: &Engine,
        source: &Source,
        overrides: Overrides,
    ) -> Result<Self> {
        let header = &source.header;
        let size = overrides.size.or(header.size).unwrap_or(Size::OPEN);
        let edge = overrides.edge.or(header.edge).unwrap_or_default();
        let rule = overrides.rule.or(header.rule).unwrap_or_default();
        let drops_marks = rule.has_marks() && header.needs_no_marks && !header.has_boundary;
        let rule_to_run = if drops_marks { rule.without_marks() } else { rule };
        let mut board = Self::new(engine, size, edge, rule_to_run)?;
        board.rule_with_marks = drops_marks.then_some(rule);
        board.generation = header.generation;
        if header.has_true_cells && board.try_stores_inverted_cells()? {
            board.clear_states(size.rect())?;
        }
        Ok(board)
    }

    /// Adds the source's cells to those that are here.
    pub(crate) fn add_cells_of(&mut self, source: Source) -> Result<()> {
        let file_rule = source.header.rule.filter(|rule| rule.has_marks()).or(self.rule_with_marks);
        let loses_marks = file_rule.is_some_and(|rule| rule.loses_marks_under(self.rule));
        source.header.log_warnings(file_rule, self.rule);
        let parts = match source.content {
            Content::Parts(parts) => parts,
            Content::Tree(tree) if loses_marks => return self.add_tree(tree.odd_states()),
            Content::Tree(tree) => return self.add_tree(tree),
        };
        for part in parts {
            let cells = if loses_marks { part?.odd_states() } else { part }?;
            let (dx, dy) = placement_offset(
                source.header.anchor,
                cells.bounds().unwrap_or_default(),
                self.size,
                self.edge,
            )?;
            self.rle_box_top_left =
                matches!(source.header.anchor, Anchor::Boxed { .. }).then_some((dx, dy));
            if source.header.has_true_cells && self.stores_inverted_cells() {
                self.remove_cells(&cells.moved(dx, dy)?)?;
            } else {
                self.paste(&cells, dx, dy)?;
            }
        }
        Ok(())
    }

    /// Adds the cells of `pattern`, moved by `dx` and `dy`. They must all fit.
    ///
    /// It differs from [`paste`](Self::paste) only [under B0](Board). The cells of a pattern whose
    /// empty space is dead become true live cells. It fails if the pattern and the board both flash,
    /// but are in different phases.
    pub fn place(&mut self, pattern: &Pattern, dx: i64, dy: i64) -> Result<()> {
        pattern.check_phase(self.rule, self.generation)?;
        let cells = pattern.cells_with_marks().shifted(dx, dy)?;
        if !self.stores_inverted_cells() {
            self.paste(&cells, 0, 0)
        } else if !pattern.rule().is_background_alive(pattern.phase()) {
            self.try_stores_inverted_cells().and_then(|_| self.remove_cells(&cells))
        } else if self.stored_population()? == self.rect().area().into() && !cells.is_empty() {
            Err(invalid!(
                "empty space is alive under {}, so this pattern is dead cells among live ones, and the board has no live cells; fill it first",
                pattern.rule()
            ))
        } else {
            self.paste(&cells, 0, 0)
        }
    }

    /// The bounds of a pattern that has just been opened, with any blank rows and columns that its file
    /// starts with.
    pub(crate) fn pattern_box(&self) -> Result<Rect> {
        let corner = self.rle_box_top_left.map(Rect::of_cell);
        Ok(self.extent()?.into_iter().chain(corner).reduce(Rect::union).unwrap_or_default())
    }

    fn add_tree(&mut self, tree: Quadtree) -> Result<()> {
        let Some(bounds) = tree.bounds()? else { return Ok(()) };
        self.check_fits(bounds)?;
        self.rule.check_state(tree.highest_state()).map_err(Error::Invalid)?;
        // An engine of one device checks this itself, but no single shard can.
        if self.engine.worker_count() > 1 {
            let tiles = TileUniverse::min_tiles_for(&tree);
            self.engine.check_cell_list_bytes(self.engine.bytes_for_tiles(tiles, self.rule))?;
        }
        self.add_cells(AddedCells::Tree(&tree), bounds, &|universe| universe.add_tree(&tree))
    }
}

/// How far to move cells with these `bounds`.
fn placement_offset(anchor: Anchor, bounds: Rect, size: Size, edge: Edge) -> Result<(i64, i64)> {
    let board = size.rect();
    let corner = |start, length| if length == u64::from(Size::MAX_SIDE) { 0 } else { start };
    let (dx, dy) = match anchor {
        Anchor::Fixed => return Ok((0, 0)),
        Anchor::Loose => (0, 0),
        Anchor::Boxed { .. } if size == Size::OPEN => (0, 0),
        Anchor::Boxed { width, height }
            if (1..=board.width).contains(&width) && (1..=board.height).contains(&height) =>
        {
            (-(width as i64 / 2), -(height as i64 / 2))
        }
        Anchor::Boxed { .. } => (corner(board.x, board.width), corner(board.y, board.height)),
    };
    if board.contains(bounds.moved(dx, dy)) {
        Ok((dx, dy))
    } else if bounds.width <= board.width && bounds.height <= board.height {
        // Golly would crop here. The file names no position, so centring loses nothing.
        let (x, y) = bounds.middle();
        Ok((-x, -y))
    } else if size.is_open_with(edge) {
        Ok((dx, dy))
    } else {
        let (needed_width, needed_height) = (bounds.width, bounds.height);
        Err(Error::DoesNotFit { board: size, needed_width, needed_height })
    }
}
