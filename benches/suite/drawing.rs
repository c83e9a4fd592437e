//! One frame of the window, in every theme. Its time should follow the pixels, and not the board.

use criterion::Criterion;
use gpulife::Theme;
use gpulife::internal::Offscreen;
use gpulife::{Edge, Engine, Rule};

use crate::common::{group, soup, square};

const WINDOWS: [[u32; 2]; 2] = [[640, 360], [1280, 720]];

pub fn measure(criterion: &mut Criterion, engine: &Engine) {
    for side in [4096, 32_768] {
        let board = soup(engine, square(side), Edge::Torus, Rule::default());
        // The view alternates between the board and this copy of its next generation. That redraws as
        // a running window does, with no time spent on stepping.
        let mut next = board.try_clone().unwrap();
        next.step(1).unwrap();
        for (theme, pixels) in
            Theme::ALL.into_iter().flat_map(|theme| WINDOWS.map(|it| (theme, it)))
        {
            let name = format!("{theme:?}/{}x{}/{side}", pixels[0], pixels[1]).to_lowercase();
            let mut view = Offscreen::new(engine, &board, pixels).unwrap();
            view.theme = theme;
            let mut round_a_circle = (0..).map(|frame| f64::from(frame) / 20.0);
            group(criterion, "pan").bench_function(&name, |bencher| {
                bencher.iter(|| {
                    let (down, across) = round_a_circle.next().unwrap().sin_cos();
                    view.camera.pan([8.0 * across, 8.0 * down], board.size().rect());
                    view.frame(&board).unwrap();
                });
            });

            view.camera.look_at([0.0; 2], 2.0);
            let mut boards = [&next, &board].into_iter().cycle();
            group(criterion, "redraw").bench_function(&name, |bencher| {
                bencher.iter(|| view.frame(boards.next().unwrap()).unwrap());
            });
        }
    }
}
