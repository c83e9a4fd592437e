//! The result of `identify`, and the sentence that describes it.

use std::fmt;

use serde::Serialize;

use super::record::IdentityRecord;
use super::{Emitter, Figures};
use crate::objects::greatest_common_divisor;

/// What a pattern turns out to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// No cell is left.
    Dies,
    /// The pattern stops changing.
    StillLife,
    /// The pattern repeats in place.
    Oscillator,
    /// The pattern repeats, but in another place each time.
    Spaceship,
    /// The pattern ends as separate objects that never meet again, and some of them are ships.
    Settles,
    /// The population rises steadily. That is only evidence that it will do so for ever, unless
    /// [`Identity::source`] proves it.
    Grows,
    /// The pattern did none of these within the limit on generations.
    #[default]
    Unknown,
}

/// The name that the JSON output uses, such as `still_life`.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How fast a population rises. It displays as `linear` or `quadratic`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Growth {
    /// The population rises by the same amount in each period.
    Linear,
    /// The population rises with the square of the time, as a breeder's or a spacefiller's does.
    Quadratic,
}

impl fmt::Display for Growth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The result of [`Board::identify`](crate::Board::identify). It displays as a sentence, and
/// serialises with the keys of `gpulife identify --json`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(into = "IdentityRecord")]
#[non_exhaustive]
pub struct Identity {
    /// What the pattern turned out to be.
    pub kind: Kind,
    /// The period of the cells, or for [`Kind::Settles`] and [`Kind::Grows`] of the population.
    pub period: Option<u64>,
    /// The first generation at which the pattern behaves as `kind` says.
    pub onset: Option<u64>,
    /// The population at the onset, or else at the last generation examined.
    pub population: u64,
    /// How far the cells move right and down in a period, if they repeat.
    pub displacement: Option<(i64, i64)>,
    /// Catagolue's code for a still life, oscillator or spaceship, unless it is huge.
    pub apgcode: Option<String>,
    /// The object's name, if it is a common one.
    pub name: Option<&'static str>,
    /// The last generation examined.
    pub examined: u64,
    /// Measurements of a still life, oscillator or spaceship, unless it has millions of cells.
    pub figures: Option<Figures>,
    /// For [`Kind::Grows`], how fast the population rises.
    pub growth: Option<Growth>,
    /// The gun, puffer or rake that causes the growth, if the cells prove that there is one.
    pub source: Option<Emitter>,
}

impl Identity {
    /// A limit for [`Board::identify`](crate::Board::identify) that is enough for the classic methuselahs.
    pub const DEFAULT_LIMIT: u64 = 40_000;

    /// A spaceship's speed as Life users write it: `c/4 diagonal`, `(2,1)c/6`.
    pub fn speed(&self) -> Option<String> {
        let (displacement, period) = (self.displacement?, self.period?);
        (self.kind == Kind::Spaceship).then(|| speed_in_words(displacement, period))
    }
}

/// The speed of a move by (`dx`, `dy`) in each `period`, such as `2c/5 orthogonal`. The move must
/// not be (0, 0).
pub(super) fn speed_in_words((dx, dy): (i64, i64), period: u64) -> String {
    let (long, short) = (dx.abs().max(dy.abs()) as u64, dx.abs().min(dy.abs()) as u64);
    if short != 0 && short != long {
        return format!("({long},{short})c/{period}");
    }
    let common = greatest_common_divisor(long, period);
    let unless_one =
        |prefix, number| if number == 1 { String::new() } else { format!("{prefix}{number}") };
    let direction = if short == 0 { "orthogonal" } else { "diagonal" };
    let (cells, time) = (unless_one("", long / common), unless_one("/", period / common));
    format!("{cells}c{time} {direction}")
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { population, examined, .. } = self;
        let (period, onset) = (self.period.unwrap_or(0), self.onset.unwrap_or(0));
        let from = if onset > 0 { format!(", from generation {onset}") } else { String::new() };
        let evidence = format!("judged from the population up to generation {examined}");
        let speed = self.speed().unwrap_or_default();
        match self.kind {
            Kind::Dies if self.onset.is_none() => write!(f, "has died"),
            Kind::Dies => write!(f, "dies at generation {onset}"),
            Kind::StillLife => write!(f, "still life of {population} cells{from}"),
            Kind::Oscillator => write!(f, "oscillator with period {period}{from}"),
            Kind::Spaceship => write!(f, "spaceship, {speed}, with period {period}{from}"),
            Kind::Settles if self.onset.is_none() => {
                write!(f, "has settled, with {population} cells")
            }
            Kind::Settles => write!(f, "settles at generation {onset} with {population} cells"),
            Kind::Grows if let Some(source) = &self.source => {
                write!(f, "{source} (proved from the cells)")
            }
            Kind::Grows if self.growth == Some(Growth::Quadratic) => {
                write!(f, "grows quadratically ({evidence})")
            }
            Kind::Grows => write!(f, "grows with period {period}{from} ({evidence})"),
            Kind::Unknown => write!(f, "unknown: nothing repeated up to generation {examined}"),
        }
    }
}
