//! Results, as the fields of the classes in `gpulife/_results.py`.

use gpulife::{CensusEntry, Emitter, Rect};
use pyo3::prelude::*;

/// x, y, width and height.
pub type Area = (i64, i64, u32, u32);

pub fn area(rect: Rect) -> Area {
    (rect.x, rect.y, rect.width, rect.height)
}

pub fn rect((x, y, width, height): Area) -> Rect {
    Rect::new(x, y, width, height)
}

#[derive(IntoPyObject)]
pub struct Identity {
    kind: String,
    period: Option<u64>,
    onset: Option<u64>,
    population: u64,
    dx: Option<i64>,
    dy: Option<i64>,
    speed: Option<String>,
    apgcode: Option<String>,
    name: Option<&'static str>,
    examined: u64,
    description: String,
    r#mod: Option<u64>,
    heat: Option<f64>,
    volatility: Option<f64>,
    strict_volatility: Option<f64>,
    min_population: Option<u64>,
    max_population: Option<u64>,
    width: Option<u32>,
    height: Option<u32>,
    symmetry: Option<String>,
    min_rule: Option<String>,
    max_rule: Option<String>,
    growth: Option<String>,
    source: Option<Source>,
}

#[derive(IntoPyObject)]
struct Source {
    kind: &'static str,
    period: u64,
    dx: i64,
    dy: i64,
    speed: Option<String>,
    emits: Vec<(String, Option<&'static str>, u64)>,
}

impl From<&Emitter> for Source {
    fn from(source: &Emitter) -> Self {
        let emits = source.emits.iter().map(|it| (it.apgcode.clone(), it.name, it.count)).collect();
        let (dx, dy) = source.displacement;
        Self { kind: source.kind(), period: source.period, dx, dy, speed: source.speed(), emits }
    }
}

impl From<gpulife::Identity> for Identity {
    fn from(identity: gpulife::Identity) -> Self {
        let (dx, dy) = identity.displacement.unzip();
        let figures = identity.figures.as_ref();
        let (width, height) = figures.and_then(|it| it.bounding_box).unzip();
        let (min_rule, max_rule) = figures.and_then(|it| it.rules).unzip();
        Self {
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
            growth: identity.growth.map(|it| it.to_string()),
            source: identity.source.as_ref().map(Source::from),
            kind: identity.kind.to_string(),
            period: identity.period,
            onset: identity.onset,
            population: identity.population,
            dx,
            dy,
            speed: identity.speed(),
            description: identity.to_string(),
            apgcode: identity.apgcode,
            name: identity.name,
            examined: identity.examined,
        }
    }
}

#[derive(IntoPyObject)]
pub struct Census {
    objects: Vec<(String, Option<&'static str>, u64, u64, Area)>,
    generation: u64,
    population: u64,
    settled: bool,
}

impl From<gpulife::Census> for Census {
    fn from(census: gpulife::Census) -> Self {
        let entry = |it: CensusEntry| (it.apgcode, it.name, it.count, it.cells, area(it.example));
        Self {
            objects: census.objects.into_iter().map(entry).collect(),
            generation: census.generation,
            population: census.population,
            settled: census.is_settled,
        }
    }
}
