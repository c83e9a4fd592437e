//! Lists an identity's values with labels, as the command and the window show them to people.

use itertools::Itertools;

use super::{Emission, Emitter, Identity, Kind};
use crate::platform::numbers;

/// People are shown a whole apgcode only if it has at most this many characters.
const MAX_SHOWN_APGCODE_LENGTH: usize = 200;
/// This many characters of a longer code are shown.
const SHORTENED_CODE_LENGTH: usize = 40;

/// An apgcode as it is shown to people. A long one is cut short, and its length is given.
pub fn shortened_apgcode(code: &str) -> String {
    if code.len() <= MAX_SHOWN_APGCODE_LENGTH {
        return code.to_owned();
    }
    let length = numbers::count(code.len() as u64);
    format!("{}… ({length} characters)", &code[..SHORTENED_CODE_LENGTH])
}

impl Identity {
    /// The kind as text, but with `gun`, `puffer` or `rake` in place of `grows` where that is
    /// proved.
    pub(crate) fn kind_or_emitter_kind(&self) -> String {
        self.source.as_ref().map_or(self.kind.to_string(), |source| source.kind().to_owned())
    }

    /// The period. For a gun, a puffer or a rake, it is that of the cells and not of the
    /// population.
    pub(crate) fn period_of_cells(&self) -> Option<u64> {
        self.source.as_ref().map(|source| source.period).or(self.period)
    }

    /// Pairs of a label and a value, such as `("period", "3")`. The answer comes first, and
    /// values that do not apply are left out.
    pub(crate) fn labelled_values(&self) -> Vec<(&'static str, String)> {
        let (figures, source) = (self.figures.as_ref(), self.source.as_ref());
        let changing = figures.filter(|_| self.kind != Kind::StillLife);
        let movement =
            source.map(|it| it.displacement).or(self.displacement).filter(|&it| it != (0, 0));
        let population =
            match figures.map(|it| [it.min_population, it.max_population].map(numbers::count)) {
                Some([least, most]) if least != most => format!("{least} to {most}"),
                _ => numbers::count(self.population),
            };
        let share = |share: f64| format!("{share:.2}");
        let (least_rule, greatest_rule) = figures.and_then(|it| it.rules).unzip();
        let facts = [
            ("kind", Some(self.kind_or_emitter_kind())),
            ("period", self.period_of_cells().map(numbers::count)),
            ("speed", self.speed().or_else(|| source?.speed())),
            ("name", self.name.map(str::to_owned)),
            ("mod", changing.and_then(|it| it.modulus).map(numbers::count)),
            ("onset", self.onset.map(numbers::count)),
            ("population", Some(population)),
            ("dx, dy", movement.map(|(dx, dy)| format!("{dx}, {dy}"))),
            ("emits", source.map(|it| it.emissions_in_words(shortened_apgcode))),
            (
                "bounding box",
                figures.and_then(|it| it.bounding_box).map(|(x, y)| format!("{x} × {y}")),
            ),
            ("heat", changing.map(|it| format!("{:.1}", it.heat()))),
            ("volatility", changing.and_then(|it| it.volatility()).map(share)),
            ("strict volatility", changing.and_then(|it| it.strict_volatility()).map(share)),
            ("symmetry", figures.and_then(|it| it.symmetry).map(|it| it.to_string())),
            ("least rule", least_rule.map(|it| it.to_string())),
            ("greatest rule", greatest_rule.map(|it| it.to_string())),
            ("apgcode", self.apgcode.as_deref().map(shortened_apgcode)),
        ];
        facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
    }
}

impl Emitter {
    /// The emitted objects as text, such as `4 × block, 1 × glider`. `label` may shorten each name.
    pub(crate) fn emissions_in_words(&self, label: impl Fn(&str) -> String) -> String {
        let words =
            |it: &Emission| format!("{} × {}", it.count, label(it.name.unwrap_or(&it.apgcode)));
        self.emits.iter().map(words).join(", ")
    }
}
