//! One frame of panning a paused soup, with the whole board in view.

use criterion::Criterion;
use gpulife::internal::Offscreen;
use gpulife::{Edge, Engine, Rule};

use crate::common::{group, soup, square};

pub fn measure(criterion: &mut Criterion, engine: &Engine) {
    let mut group = group(criterion, "pan");
    for side in [4096, 32_768] {
        let board = soup(engine, square(side), Edge::Torus, Rule::default());
        let mut view = Offscreen::new(&board, [1280, 720]).unwrap();
        let mut round_a_circle = (0..).map(|frame| f64::from(frame) / 20.0);
        group.bench_function(side.to_string(), |bencher| {
            bencher.iter(|| {
                let (down, across) = round_a_circle.next().unwrap().sin_cos();
                view.frame([8.0 * across, 8.0 * down]).unwrap();
            });
        });
    }
}
