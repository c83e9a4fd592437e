//! Chooses the area that a film shows. The area covers where the pattern is active, but does not
//! grow to follow spaceships that fly away from there.

use crate::objects::{self, Separation};
use crate::platform::control::Control;
use crate::render::frame::Frame;
use crate::{Board, Rect, Result};

/// A larger population is not separated into objects, so its spaceships count as part of the
/// pattern.
const MAX_CELLS_TO_SPLIT_INTO_OBJECTS: u128 = 5000;
const MAX_SHIP_PERIOD: u64 = 32;
const MIN_MARGIN_CELLS: u64 = 8;

pub struct FilmFraming {
    max_side_pixels: u32,
    /// The bounding box of every cell that has been alive so far.
    bounds_of_all_cells: Option<Rect>,
    /// The same box, but leaving out spaceships. At times when there was nothing else, they count
    /// too.
    bounds_without_ships: Option<Rect>,
    frame_count: u64,
    /// The number of the frame at which `bounds_without_ships` is next updated.
    next_update_frame: u64,
}

impl FilmFraming {
    pub fn new(board: &Board, max_side_pixels: u32) -> Result<Self> {
        let bounds_of_all_cells = board.extent()?;
        Ok(Self {
            max_side_pixels,
            bounds_of_all_cells,
            bounds_without_ships: bounds_of_all_cells,
            frame_count: 0,
            next_update_frame: 1,
        })
    }

    /// Returns the blocks to count and store for the next frame. The film's final area is not known
    /// yet, so these blocks reach well beyond `bounds_without_ships`, and lie on a grid that lets them be summed
    /// exactly into any larger blocks that the film ends up with.
    pub fn next_frame_to_store(&mut self, board: &Board) -> Result<Frame> {
        let (population, live) = board.population_and_extent()?;
        self.bounds_of_all_cells = Rect::union_of_options(self.bounds_of_all_cells, live);
        if self.frame_count >= self.next_update_frame || !can_split_into_objects(board, population)
        {
            self.update_bounds_without_ships(board)?;
        }
        self.frame_count += 1;
        let frame = self.frame(board.rect());
        let reach = frame.area.grown(frame.area.width.max(frame.area.height) as i64);
        let kept = live.and_then(|live| live.intersection(reach));
        Ok(frame.blocks_covering(kept.unwrap_or(Rect::of_cell((frame.area.x, frame.area.y)))))
    }

    /// Widens `bounds_without_ships` to cover the board's present cells. Finding the spaceships takes time, so
    /// this is done at ever longer intervals.
    fn update_bounds_without_ships(&mut self, board: &Board) -> Result<()> {
        self.next_update_frame = self.frame_count + 1 + self.frame_count / 8;
        let (population, live) = board.population_and_extent()?;
        let at_rest = if can_split_into_objects(board, population) {
            measure_without_ships(board)?
        } else {
            None
        };
        self.bounds_without_ships =
            Rect::union_of_options(self.bounds_without_ships, at_rest.or(live));
        Ok(())
    }

    /// Returns the frame that the film shows. `board` must be at the film's last generation.
    pub fn final_frame(mut self, board: &Board) -> Result<Frame> {
        self.update_bounds_without_ships(board).map(|()| self.frame(board.rect()))
    }

    fn frame(&self, board: Rect) -> Frame {
        let with_margin = |focus: Rect| {
            let margin = MIN_MARGIN_CELLS.max(focus.width.max(focus.height) / 8);
            focus.grown(margin as i64).intersection(self.bounds_of_all_cells?)
        };
        let area = Frame::area_to_show(board, self.bounds_without_ships.and_then(with_margin));
        Frame::aligned_to_power_of_two(area, board, self.max_side_pixels)
    }
}

fn can_split_into_objects(board: &Board, population: u128) -> bool {
    population <= MAX_CELLS_TO_SPLIT_INTO_OBJECTS && board.rule().has_separable_objects()
}

fn measure_without_ships(board: &Board) -> Result<Option<Rect>> {
    let cells = board.read(board.rect())?;
    let Separation { objects, unresolved } =
        Separation::of(&cells, board.rule(), board.generation(), MAX_SHIP_PERIOD, Control::NONE)?;
    let at_rest = objects.iter().filter(|it| !it.orbit.is_ship()).map(|it| it.extent());
    Ok(at_rest.chain(unresolved.iter().map(|cells| objects::bounds(cells))).reduce(Rect::union))
}
