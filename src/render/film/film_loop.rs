//! Detects that a film shows an oscillator or a spaceship, so that it can loop without a jump.

use super::spool::SpooledFrame;
use crate::Rect;

/// The empty cells to show on each side of a spaceship.
const SHIP_MARGIN_CELLS: i64 = 4;

#[derive(Clone, Copy)]
pub struct FilmLoop {
    /// The period, in frames.
    pub period_in_frames: i64,
    /// How far the pattern moves in each period, in cells.
    pub displacement: (i64, i64),
    /// How many frames to write: a whole number of periods, without the final frame that repeats
    /// the first.
    pub frames_to_write: i64,
}

impl FilmLoop {
    /// Finds the shortest period with which the frames repeat. It returns `None` for a period of
    /// one frame: such a film already loops smoothly, and a spaceship that the view followed would
    /// look frozen.
    pub fn detect(frames: &[SpooledFrame]) -> Option<Self> {
        let interval = |pair: &[SpooledFrame]| pair[1].generation - pair[0].generation;
        // The last frame is taken wherever the run ends, so leave it out if it came early.
        let is_last_early = interval(frames.last_chunk::<2>()?) < interval(frames);
        let frames = &frames[..frames.len() - usize::from(is_last_early)];
        let film_loop = (1..frames.len()).find_map(|period| {
            let movement = |(before, after): (&SpooledFrame, &SpooledFrame)| {
                let (from, to) = (before.frame.area, after.frame.area);
                (before.hash == after.hash).then_some((to.x - from.x, to.y - from.y))
            };
            let mut movements = frames.iter().zip(&frames[period..]).map(movement);
            let displacement = movements.next()??;
            let frames_to_write = ((frames.len() - 1) / period * period) as i64;
            let film_loop = Self { period_in_frames: period as i64, displacement, frames_to_write };
            movements.all(|it| it == Some(displacement)).then_some(film_loop)
        })?;
        let can_be_followed = || frames.iter().all(|spooled| spooled.frame.cells_per_pixel == 1);
        (film_loop.period_in_frames > 1 && (!film_loop.is_spaceship() || can_be_followed()))
            .then_some(film_loop)
    }

    pub fn is_spaceship(self) -> bool {
        self.displacement != (0, 0)
    }

    /// The frame at any `index`, even a negative one. It is the matching frame of the first period,
    /// moved by the displacement of the periods between.
    pub fn frame_at(self, frames: &[SpooledFrame], index: i64) -> SpooledFrame {
        let (mut spooled, periods) = (
            frames[index.rem_euclid(self.period_in_frames) as usize],
            index.div_euclid(self.period_in_frames),
        );
        spooled.frame =
            spooled.frame.moved(periods * self.displacement.0, periods * self.displacement.1);
        spooled
    }

    /// How far a view that follows the ship has moved by frame `index`, at `scale` units to a cell.
    pub fn view_offset_at(self, index: i64, scale: i64) -> [i64; 2] {
        <[i64; 2]>::from(self.displacement)
            .map(|cells| (cells * scale * index).div_euclid(self.period_in_frames))
    }

    /// The first area of a view that follows the spaceship. It is large enough to hold every phase.
    pub fn view_around_ship(self, frames: &[SpooledFrame]) -> Rect {
        let phase = |(index, spooled): (i64, &SpooledFrame)| {
            let [dx, dy] = self.view_offset_at(index, 1);
            spooled.frame.area.moved(-dx, -dy)
        };
        (0..self.period_in_frames)
            .zip(frames)
            .map(phase)
            .reduce(Rect::union)
            .unwrap_or_default()
            .grown(SHIP_MARGIN_CELLS)
    }
}
