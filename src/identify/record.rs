//! The serialised form of an [`Identity`]. The command's JSON and CSV, and Python, all read it.

use serde::Serialize;

use super::{Emission, Emitter, Growth, Identity, Kind};

/// An identity as one flat list of keys, which `docs/identify.md` describes. In the default record
/// every key is null, as in the row of a pattern that could not be identified.
#[derive(Default, Serialize)]
pub struct IdentityRecord {
    kind: Option<Kind>,
    period: Option<u64>,
    onset: Option<u64>,
    population: Option<u64>,
    dx: Option<i64>,
    dy: Option<i64>,
    speed: Option<String>,
    apgcode: Option<String>,
    name: Option<&'static str>,
    evidence: Option<&'static str>,
    examined: Option<u64>,
    r#mod: Option<u64>,
    heat: Option<f64>,
    volatility: Option<f64>,
    strict_volatility: Option<f64>,
    min_population: Option<u64>,
    max_population: Option<u64>,
    width: Option<u64>,
    height: Option<u64>,
    symmetry: Option<String>,
    min_rule: Option<String>,
    max_rule: Option<String>,
    growth: Option<Growth>,
    source: Option<Emitter>,
}

impl From<Identity> for IdentityRecord {
    fn from(identity: Identity) -> Self {
        let ((dx, dy), figures) = (identity.displacement.unzip(), identity.figures.as_ref());
        let (min_rule, max_rule) = figures.and_then(|it| it.rules).unzip();
        let (width, height) = figures.and_then(|it| it.bounding_box).unzip();
        Self {
            kind: Some(identity.kind),
            period: identity.period,
            onset: identity.onset,
            population: Some(identity.population),
            dx,
            dy,
            speed: identity.speed(),
            apgcode: identity.apgcode,
            name: identity.name,
            evidence: match identity.kind {
                Kind::Unknown => None,
                Kind::Grows => Some("population"),
                _ => Some("cells"),
            },
            examined: Some(identity.examined),
            r#mod: figures.and_then(|it| it.modulus),
            heat: figures.map(|it| it.heat()),
            volatility: figures.and_then(|it| it.volatility()),
            strict_volatility: figures.and_then(|it| it.strict_volatility()),
            min_population: figures.map(|it| it.min_population),
            max_population: figures.map(|it| it.max_population),
            width,
            height,
            symmetry: figures.and_then(|it| it.symmetry).map(|it| it.to_string()),
            min_rule: min_rule.map(|it| it.to_string()),
            max_rule: max_rule.map(|it| it.to_string()),
            growth: identity.growth,
            source: identity.source,
        }
    }
}

/// The keys within an identity's `source`.
#[derive(Default, Serialize)]
pub struct EmitterRecord {
    kind: &'static str,
    period: u64,
    dx: i64,
    dy: i64,
    speed: Option<String>,
    emits: Vec<Emission>,
}

impl From<Emitter> for EmitterRecord {
    fn from(source: Emitter) -> Self {
        let (kind, speed, (dx, dy)) = (source.kind(), source.speed(), source.displacement);
        Self { kind, period: source.period, dx, dy, speed, emits: source.emits }
    }
}
