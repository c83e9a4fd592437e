//! The result that `identify` gives for a gun, a puffer or a rake.

use std::fmt;

use serde::Serialize;

use super::identity::speed_in_words;
use super::record::EmitterRecord;

/// A gun, puffer or rake. It displays as a phrase such as `gun with period 30`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "EmitterRecord")]
#[non_exhaustive]
pub struct Emitter {
    /// The period of its cells. That may differ from the period of its population, or of its
    /// output.
    pub period: u64,
    /// How far the emitter moves right and down in a period.
    pub displacement: (i64, i64),
    /// The objects that the emitter leaves in each period, with the commonest first.
    pub emits: Vec<Emission>,
    /// Catagolue's code for the emitter's growth, which starts with `yl`.
    pub(crate) apgcode: String,
}

/// The objects of one kind that an [`Emitter`] leaves in a period.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Emission {
    /// Catagolue's code for the object.
    pub apgcode: String,
    /// The object's name, if it is a common one.
    pub name: Option<&'static str>,
    /// How many of these objects are left in each period.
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

    /// The speed of a puffer or a rake, such as `c/2 orthogonal`. A gun has none.
    pub fn speed(&self) -> Option<String> {
        (self.displacement != (0, 0)).then(|| speed_in_words(self.displacement, self.period))
    }
}

impl fmt::Display for Emitter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let speed = self.speed().map_or(String::new(), |speed| format!(", {speed},"));
        write!(f, "{}{speed} with period {}", self.kind(), self.period)
    }
}
