//! Steps a pattern one generation at a time, until its shape or its population repeats.

use std::sync::atomic::AtomicBool;

use super::cycle::first_generation_where;
use super::identity::{Identity, Kind};
use super::series::{Series, Trend};
use crate::board::Saved;
use crate::pattern::apgcode;
use crate::{Board, Cells, Edge, Rect, Result, Size};

const MOST_LANDMARK_BYTES: u64 = 256 << 20;
/// An apgcode is worked out only if all phases together have at most this many cells.
const MOST_CODED_CELLS: u64 = 1 << 20;
const WIDEST_CODED: u32 = 10_000;

/// An earlier generation that later ones are compared with.
struct Landmark {
    generation: u64,
    population: u64,
    bounds: Rect,
    shape: Cells,
}

impl Board {
    /// Runs the board for at most `limit` generations to find out what its pattern is. Setting
    /// `stop` ends it with [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn identify(mut self, limit: u64, stop: &AtomicBool) -> Result<Identity> {
        let start = Saved::of(&self)?;
        let (first, mut series) = (start.generation(), Series::default());
        let (mut landmarks, mut next_landmark) = (Vec::<Landmark>::new(), 0);
        let mut has_met_border = false;
        loop {
            let (now, (population, bounds)) = (self.generation(), self.census()?);
            let unknown = Identity {
                kind: Kind::Unknown,
                period: None,
                onset: None,
                population,
                displacement: None,
                apgcode: None,
                examined: now,
            };
            let Some(bounds) = bounds else {
                return Ok(Identity {
                    kind: Kind::Dies,
                    period: Some(1),
                    onset: Some(now),
                    displacement: Some((0, 0)),
                    ..unknown
                });
            };
            series.push(population, bounds);
            has_met_border |= !self.size().rect().contains(bounds.grown(1));

            if let Some(earlier) = self.same_shape_among(&landmarks, population, bounds)? {
                let (period, displacement) = (
                    now - earlier.generation,
                    (bounds.x - earlier.bounds.x, bounds.y - earlier.bounds.y),
                );
                let apgcode = self.apgcode(period, displacement, stop)?;
                let onset = first_generation_where(
                    &mut self,
                    &start,
                    earlier.generation,
                    stop,
                    |board, _| board.repeats(period, displacement, stop),
                )?;
                let kind = match (period, displacement) {
                    (1, (0, 0)) => Kind::StillLife,
                    (_, (0, 0)) => Kind::Oscillator,
                    _ => Kind::Spaceship,
                };
                let population = series.populations[(onset - first) as usize];
                return Ok(Identity {
                    kind,
                    period: Some(period),
                    onset: Some(onset),
                    population,
                    displacement: Some(displacement),
                    apgcode,
                    examined: now,
                });
            }

            let (is_last, is_landmark) = (now - first == limit, now - first == next_landmark);
            if (is_last || is_landmark)
                && !has_met_border
                && let Some(Trend { onset, period, growth }) = series.trend(is_last)
            {
                let kind = if growth == 0 { Kind::Settles } else { Kind::Grows };
                let population = series.populations[onset];
                return Ok(Identity {
                    kind,
                    period: Some(period as u64),
                    onset: Some(first + onset as u64),
                    population,
                    ..unknown
                });
            }
            if is_last {
                return Ok(unknown);
            }
            if is_landmark {
                next_landmark += 1 + next_landmark / 4;
                if landmarks.iter().map(|landmark| landmark.shape.bytes()).sum::<u64>()
                    > MOST_LANDMARK_BYTES
                {
                    landmarks.clear();
                }
                landmarks.push(Landmark {
                    generation: now,
                    population,
                    bounds,
                    shape: self.read(bounds)?.at_origin()?,
                });
            }
            self.advance_to(self.generation_after(1)?, stop)?;
        }
    }

    fn same_shape_among<'a>(
        &self,
        landmarks: &'a [Landmark],
        population: u64,
        bounds: Rect,
    ) -> Result<Option<&'a Landmark>> {
        // Between walls, a pattern that has moved will not go on doing the same.
        let may_move = self.edge() == Edge::Torus || self.size() == Size::OPEN;
        let could_match = |earlier: &&Landmark| {
            (earlier.population, earlier.bounds.width, earlier.bounds.height)
                == (population, bounds.width, bounds.height)
                && (may_move || earlier.bounds == bounds)
                && (!self.rule().alternates() || earlier.generation % 2 == self.generation() % 2)
        };
        let mut candidates = landmarks.iter().filter(could_match).peekable();
        if candidates.peek().is_none() {
            return Ok(None);
        }
        let shape = self.read(bounds)?.at_origin()?;
        Ok(candidates.find(|earlier| earlier.shape == shape))
    }

    /// Advances one period, and says whether that only moved the cells.
    fn repeats(&mut self, period: u64, (dx, dy): (i64, i64), stop: &AtomicBool) -> Result<bool> {
        let board = self.size().rect();
        let wrapped =
            |at: i64, start: i64, length: u32| start + (at - start).rem_euclid(length.into());
        let moved = |(x, y)| {
            (wrapped(x + dx, board.x, board.width), wrapped(y + dy, board.y, board.height))
        };
        let expected = Cells::from_points(self.read(board)?.iter().map(moved))?;
        self.advance_to(self.generation_after(period)?, stop)?;
        Ok(self.read(board)? == expected)
    }

    /// Advances one period, to see every phase.
    fn apgcode(
        &mut self,
        period: u64,
        displacement: (i64, i64),
        stop: &AtomicBool,
    ) -> Result<Option<String>> {
        // The canonical code may be of the pattern turned, which such a rule runs differently.
        if !self.rule().is_isotropic() {
            return Ok(None);
        }
        let mut phases: Vec<Cells> = Vec::new();
        for _ in 0..period {
            let cells = self.read(self.size().rect())?;
            let bounds = cells.bounds().unwrap_or_default();
            // What leans on the border would be something else on the open plane.
            let stands_free = self.size().rect().contains(bounds.grown(1));
            if !stands_free
                || cells.population() * period > MOST_CODED_CELLS
                || bounds.width.max(bounds.height) > WIDEST_CODED
            {
                return Ok(None);
            }
            // A flashing background shows the pattern inverted at odd generations.
            if !self.rule().alternates() || self.generation().is_multiple_of(2) {
                phases.push(cells);
            }
            self.advance_to(self.generation_after(1)?, stop)?;
        }
        let prefix = match (period, displacement) {
            (1, (0, 0)) => format!("xs{}", phases[0].population()),
            (_, (0, 0)) => format!("xp{period}"),
            _ => format!("xq{period}"),
        };
        Ok(Some(format!("{prefix}_{}", apgcode::canonical(&phases))))
    }
}
