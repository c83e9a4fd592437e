//! Decides which cells a film shows: those where things happen, and not the ships that leave them.

use crate::objects::{self, Separation};
use crate::platform::cancel::NEVER;
use crate::render::frame::Frame;
use crate::{Board, Rect, Result};

/// Ships are not looked for among more cells than this.
const MAX_CELLS_TO_SEPARATE: u64 = 5000;
const MAX_SHIP_PERIOD: u64 = 32;
const MIN_MARGIN: u32 = 8;

pub struct Framing {
    board: Rect,
    max_side: u32,
    /// The film's frame, if it is known from the start.
    fixed: Option<Frame>,
    /// The bounds of all that has been alive so far.
    live: Option<Rect>,
    /// The same bounds without ships, except at times when there was nothing but ships.
    focus: Option<Rect>,
    frames: u64,
    next_update: u64,
}

impl Framing {
    pub fn new(board: &Board, view: Option<Rect>, max_side: u32) -> Result<Self> {
        let (whole, live) = (board.size().rect(), board.extent()?);
        let fixed = view.or(Some(Frame::area_to_show(whole, live)).filter(|&area| area == whole));
        let fixed = fixed.map(|area| Frame::new(area, whole, max_side));
        Ok(Self { board: whole, max_side, fixed, live, focus: live, frames: 0, next_update: 1 })
    }

    /// Returns which blocks to keep of the next frame. They add up exactly to the final frame's
    /// blocks, and reach well beyond `focus`, which may yet grow.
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

    /// Widens `focus`. Telling ships from the rest takes time, so it is done at growing intervals.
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
        Separation::of(&cells, board.rule(), board.generation(), MAX_SHIP_PERIOD, &NEVER)?;
    let at_rest = objects.iter().filter(|it| !it.orbit.is_ship()).map(|it| it.extent());
    Ok(at_rest.chain(unresolved.iter().map(|cells| objects::bounds(cells))).reduce(Rect::union))
}

fn union(one: Option<Rect>, another: Option<Rect>) -> Option<Rect> {
    one.into_iter().chain(another).reduce(Rect::union)
}
