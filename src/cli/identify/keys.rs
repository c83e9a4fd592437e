//! An identity as JSON.

use serde_json::{Value, json};

use crate::{Emitter, Identity, Kind};

pub fn of(identity: &Identity) -> Value {
    let evidence = match identity.kind {
        Kind::Dies | Kind::StillLife | Kind::Oscillator | Kind::Spaceship | Kind::Settles => {
            Some("cells")
        }
        Kind::Grows => Some("population"),
        Kind::Unknown => None,
    };
    let ((dx, dy), figures) = (identity.displacement.unzip(), identity.figures.as_ref());
    let (min_rule, max_rule) = figures.and_then(|it| it.rules).unzip();
    let (width, height) = figures.and_then(|it| it.bounding_box).unzip();
    json!({
        "kind": identity.kind.to_string(),
        "period": identity.period,
        "onset": identity.onset,
        "population": identity.population,
        "dx": dx,
        "dy": dy,
        "speed": identity.speed(),
        "apgcode": identity.apgcode,
        "name": identity.name,
        "evidence": evidence,
        "examined": identity.examined,
        "mod": figures.and_then(|it| it.modulus),
        "heat": figures.map(|it| it.heat()),
        "volatility": figures.and_then(|it| it.volatility()),
        "strict_volatility": figures.and_then(|it| it.strict_volatility()),
        "min_population": figures.map(|it| it.min_population),
        "max_population": figures.map(|it| it.max_population),
        "width": width,
        "height": height,
        "symmetry": figures.and_then(|it| it.symmetry).map(|it| it.to_string()),
        "min_rule": min_rule.map(|it| it.to_string()),
        "max_rule": max_rule.map(|it| it.to_string()),
        "growth": identity.growth.map(|it| it.to_string()),
        "source": identity.source.as_ref().map(of_source),
    })
}

fn of_source(source: &Emitter) -> Value {
    let emits = source
        .emits
        .iter()
        .map(|it| json!({"apgcode": it.apgcode, "name": it.name, "count": it.count}));
    json!({
        "kind": source.kind(),
        "period": source.period,
        "dx": source.displacement.0,
        "dy": source.displacement.1,
        "speed": source.speed(),
        "emits": Vec::from_iter(emits),
    })
}
