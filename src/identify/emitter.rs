//! Guns, puffers and rakes: what `identify` says of one.

use std::fmt;

use serde::Serialize;

use super::identity::speed_in_words;
use super::record::EmitterRecord;

/// A gun, puffer or rake. It displays as a phrase.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "EmitterRecord")]
#[non_exhaustive]
pub struct Emitter {
    /// The true period: that of its cells, which may differ from that of its population or its output.
    pub period: u64,
    /// How far it moves right and down in a period.
    pub displacement: (i64, i64),
    /// What it leaves in each period, with the commonest first.
    pub emits: Vec<Emission>,
    /// Catagolue's code for its growth.
    pub(crate) apgcode: String,
}

/// The objects of one kind that an [`Emitter`] leaves in a period.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Emission {
    /// Catagolue's code.
    pub apgcode: String,
    /// What people call it, if it is common.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
}

impl Emitter {
    /// `gun` if it stays in place, `rake` if it moves and leaves only ships, and otherwise `puffer`.
    pub fn kind(&self) -> &'static str {
        match self.displacement {
            (0, 0) => "gun",
            _ if self.emits.iter().all(|it| it.apgcode.starts_with("xq")) => "rake",
            _ => "puffer",
        }
    }

    /// As [`Identity::speed`](crate::Identity::speed) gives a ship's. A gun has none.
    pub fn speed(&self) -> Option<String> {
        (self.displacement != (0, 0)).then(|| speed_in_words(self.displacement, self.period))
    }

    /// In cells a generation.
    pub(crate) fn velocity(&self) -> [f64; 2] {
        [self.displacement.0, self.displacement.1]
            .map(|distance| distance as f64 / self.period as f64)
    }

    /// As in `4 × block, 1 × glider`.
    pub(crate) fn output_in_words(&self) -> String {
        let words = |it: &Emission| format!("{} × {}", it.count, it.name.unwrap_or(&it.apgcode));
        Vec::from_iter(self.emits.iter().map(words)).join(", ")
    }
}

impl fmt::Display for Emitter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let speed = self.speed().map_or(String::new(), |speed| format!(", {speed},"));
        write!(f, "{}{speed} with period {}", self.kind(), self.period)
    }
}
