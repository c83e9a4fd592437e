//! Results, as the fields of the classes in `gpulife/_results.py`.

use gpulife::{CensusEntry, Rect};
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
}

impl From<gpulife::Identity> for Identity {
    fn from(identity: gpulife::Identity) -> Self {
        let (dx, dy) = identity.displacement.unzip();
        Self {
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
