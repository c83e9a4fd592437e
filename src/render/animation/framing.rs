//! Chooses the area that a film shows. The area covers where the pattern is active, but does not
//! grow to follow spaceships that fly away from there.

use crate::objects::{self, Separation};
use crate::platform::control::Control;
use crate::render::frame::Frame;
use crate::{Board, Rect, Result};

/// A larger population is not separated into objects, so its spaceships count as part of the
/// pattern.
const MAX_CELLS_TO_SEPARATE: u64 = 5000;
const MAX_SHIP_PERIOD: u64 = 32;
const MIN_MARGIN: u32 = 8;

pub struct Framing {
    board: Rect,
    max_side: u32,
    /// The film's area, if it is known from the start: the user chose it, or it is the whole board.
    fixed: Option<Frame>,
    /// The bounding box of every cell that has been alive so far.
    live: Option<Rect>,
    /// The same box, but leaving out spaceships. At times when there was nothing else, they count
    /// too.
    focus: Option<Rect>,
    frames: u64,
    /// The number of the frame at which `focus` is next updated.
    next_update: u64,
}

impl Framing {
    pub fn new(board: &Board, view: Option<Rect>, max_side: u32) -> Result<Self> {
        let (whole, live) = (board.size().rect(), board.extent()?);
        let fixed = view.or(Some(Frame::area_to_show(whole, live)).filter(|&area| area == whole));
        let fixed = fixed.map(|area| Frame::new(area, whole, max_side));
        Ok(Self { board: whole, max_side, fixed, live, focus: live, frames: 0, next_update: 1 })
    }

    /// Returns the blocks to count and store for the next frame. The film's final area is not known
    /// yet, so these blocks reach well beyond `focus`, and lie on a grid that lets them be summed
    /// exactly into any larger blocks that the film ends up with.
    pub fn blocks_to_keep(&mut self, board: &Board) -> Result<Frame> {
        if let Some(frame) = self.fixed {
            return Ok(frame);
        }
        let (population, live) = board.population_and_extent()?;
        self.live = union(self.live, live);
        if self.frames >= self.next_update || !can_be_separated(board, population) {
            self.update_focus(board)?;
        }
        self.frames += 1;
        let frame = self.frame();
        let reach = frame.area.grown(frame.area.width.max(frame.area.height).into());
        let kept = live.and_then(|live| live.intersection(reach));
        Ok(frame.part(kept.unwrap_or(Rect::of_cell((frame.area.x, frame.area.y)))))
    }

    /// Widens `focus` to cover the board's present cells. Finding the spaceships takes time, so
    /// this is done at ever longer intervals.
    fn update_focus(&mut self, board: &Board) -> Result<()> {
        self.next_update = self.frames + 1 + self.frames / 8;
        let (population, live) = board.population_and_extent()?;
        let at_rest =
            if can_be_separated(board, population) { without_ships(board)? } else { None };
        self.focus = union(self.focus, at_rest.or(live));
        Ok(())
    }

    /// Returns the frame that the film shows. `board` must be at the film's last generation.
    pub fn final_frame(mut self, board: &Board) -> Result<Frame> {
        match self.fixed {
            Some(frame) => Ok(frame),
            None => self.update_focus(board).map(|()| self.frame()),
        }
    }

    fn frame(&self) -> Frame {
        let with_margin = |focus: Rect| {
            let margin = MIN_MARGIN.max(focus.width.max(focus.height) / 8);
            focus.grown(margin.into()).intersection(self.live?)
        };
        let area = Frame::area_to_show(self.board, self.focus.and_then(with_margin));
        Frame::aligned(area, self.board, self.max_side)
    }
}

fn can_be_separated(board: &Board, population: u64) -> bool {
    population <= MAX_CELLS_TO_SEPARATE && board.rule().has_objects()
}

fn without_ships(board: &Board) -> Result<Option<Rect>> {
    let cells = board.read(board.size().rect())?;
    let Separation { objects, unresolved } =
        Separation::of(&cells, board.rule(), board.generation(), MAX_SHIP_PERIOD, Control::NONE)?;
    let at_rest = objects.iter().filter(|it| !it.orbit.is_ship()).map(|it| it.extent());
    Ok(at_rest.chain(unresolved.iter().map(|cells| objects::bounds(cells))).reduce(Rect::union))
}

fn union(one: Option<Rect>, another: Option<Rect>) -> Option<Rect> {
    one.into_iter().chain(another).reduce(Rect::union)
}
