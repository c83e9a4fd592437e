//! Notices that a film is of an oscillator or a ship, so that its end can join its start.

use super::spool::Shot;
use crate::Rect;

/// Room round a ship, in cells.
const MARGIN: i64 = 4;

#[derive(Clone, Copy)]
pub struct FilmLoop {
    /// The period, in frames.
    pub period: i64,
    /// How far the pattern moves in each period, in cells.
    pub displacement: (i64, i64),
    /// How many frames to write: whole periods, without the frame that repeats the first.
    pub frames: i64,
}

impl FilmLoop {
    /// Finds the loop in `shots`. It returns `None` for a period of one frame too: such a film
    /// already loops smoothly, and a ship that the view followed would look frozen.
    pub fn of(shots: &[Shot]) -> Option<Self> {
        let interval = |pair: &[Shot]| pair[1].generation - pair[0].generation;
        // The last frame is taken wherever the run ends, so leave it out if it came early.
        let is_last_early = interval(shots.last_chunk::<2>()?) < interval(shots);
        let shots = &shots[..shots.len() - usize::from(is_last_early)];
        let repeat = (1..shots.len()).find_map(|period| {
            let movement = |(before, after): (&Shot, &Shot)| {
                let (from, to) = (before.frame.area, after.frame.area);
                (before.hash == after.hash).then_some((to.x - from.x, to.y - from.y))
            };
            let mut movements = shots.iter().zip(&shots[period..]).map(movement);
            let displacement = movements.next()??;
            let frames = ((shots.len() - 1) / period * period) as i64;
            let repeat = Self { period: period as i64, displacement, frames };
            movements.all(|it| it == Some(displacement)).then_some(repeat)
        })?;
        let can_be_followed = || shots.iter().all(|shot| shot.frame.cells_per_pixel == 1);
        (repeat.period > 1 && (!repeat.moves() || can_be_followed())).then_some(repeat)
    }

    pub fn moves(self) -> bool {
        self.displacement != (0, 0)
    }

    /// Frame `index`, which may be before the first, as a moved frame of the first period.
    pub fn shot(self, shots: &[Shot], index: i64) -> Shot {
        let (mut shot, laps) =
            (shots[index.rem_euclid(self.period) as usize], index.div_euclid(self.period));
        shot.frame = shot.frame.moved(laps * self.displacement.0, laps * self.displacement.1);
        shot
    }

    /// How far a view that follows the ship has moved by frame `index`, at `scale` units to a cell.
    pub fn travel(self, index: i64, scale: i64) -> [i64; 2] {
        <[i64; 2]>::from(self.displacement)
            .map(|cells| (cells * scale * index).div_euclid(self.period))
    }

    /// The area that a view which follows the ship must start on, to hold every phase of it.
    pub fn view(self, shots: &[Shot]) -> Rect {
        let phase = |(index, shot): (i64, &Shot)| {
            let [dx, dy] = self.travel(index, 1);
            shot.frame.area.moved(-dx, -dy)
        };
        (0..self.period).zip(shots).map(phase).reduce(Rect::union).unwrap_or_default().grown(MARGIN)
    }
}
