use naga::valid::Capabilities;

use super::screen::{self, Screen};
use super::{Camera, Offscreen};
use crate::backend::gpu::GpuSetup;
use crate::backend::gpu::tests::{assert_same_layout, validated};
use crate::render::palette::{self, Colour, DARK};
use crate::testing::{GLIDER, all_cells, board, cells, gpu, gpu_engine, rule, size, soup};
use crate::{Board, Cells, Edge, Engine, Rect, Rule, Size};

const SIDE: u32 = 256;

/// What a view shows, read back from the GPU.
struct Shot {
    camera: Camera,
    pixels: Vec<Colour>,
}

impl Shot {
    fn of(board: &Board, aim: impl FnOnce(&mut Camera)) -> Self {
        let mut view = Offscreen::new(board, [SIDE; 2]).unwrap();
        aim(&mut view.camera);
        view.frame([0.0; 2]).unwrap();

        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = view.gpu.buffer("pixels", (SIDE * SIDE * 4).into(), usage).unwrap();
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIDE * 4), ..Default::default() };
        let mut encoder = view.gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(
            view.target.as_image_copy(),
            destination,
            view.target.size(),
        );
        let (mapped, is_mapped) = std::sync::mpsc::channel();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
            _ = mapped.send(result)
        });
        view.gpu.wait_for(view.gpu.submit(encoder)).unwrap();
        is_mapped.recv().unwrap().unwrap();
        let bytes = buffer.get_mapped_range(..).unwrap();
        let pixels = bytes.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]);
        Self { camera: view.camera, pixels: pixels.collect() }
    }

    fn at(&self, [x, y]: [f64; 2]) -> Colour {
        self.pixels[y as usize * SIDE as usize + x as usize]
    }

    /// Every pixel, but for grid lines and the surround, shows the cell that a click on it hits.
    fn assert_shows(&self, board: &Board) {
        let alive: Vec<_> = all_cells(board).iter().map(|(x, y)| (y, x)).collect();
        let mut live_pixels = 0;
        for pixel in (0..SIDE * SIDE).map(|index| [index % SIDE, index / SIDE].map(f64::from)) {
            let (x, y) = self.camera.cell_at(pixel);
            let corner = self.camera.pixel_of((x, y));
            let is_on_line = corner[0] == pixel[0] || corner[1] == pixel[1];
            if !board.size().rect().contains(Rect::of_cell((x, y))) {
                assert!([DARK.border, DARK.outside].contains(&self.at(pixel)));
            } else if is_on_line && self.camera.pixels_per_cell() >= 5.0 {
                assert_eq!(self.at(pixel), DARK.grid, "{pixel:?}");
            } else if alive.binary_search(&(y, x)).is_ok() {
                assert_eq!(self.at(pixel), DARK.alive, "{pixel:?}");
                live_pixels += 1;
            } else {
                assert_eq!(self.at(pixel), DARK.dead, "{pixel:?}");
            }
        }
        assert!(live_pixels > 0);
    }
}

#[test]
fn the_shaders_are_valid_and_share_their_layouts() {
    validated(screen::SOURCE, Capabilities::empty());
    assert_same_layout!(
        screen::SOURCE,
        Screen {
            alive,
            dead,
            grid,
            border,
            outside,
            board_start,
            board_end,
            texture_start,
            grid_start,
            pixels_per_texel,
            pixels_per_cell,
            faintest,
            full_density,
            states
        }
    );
}

#[test]
fn the_current_buffer_is_the_one_drawn() {
    let mut board = board(&gpu_engine(), "x = 3, y = 1, rule = Life:T9,9\n3o!");
    board.step(1).unwrap();
    assert_eq!(all_cells(&board), cells("#CXRLE Pos=0,-1\no$o$o!"));
    let shot = Shot::of(&board, |_| {});
    shot.assert_shows(&board);
    let corner = shot.camera.pixel_of((-4, -4));
    assert_eq!(shot.at([corner[0] - 1.0, corner[1] + 20.0]), DARK.border);
}

#[test]
fn every_pixel_is_right_across_tile_and_buffer_seams() {
    let board = soup(&Engine::on_gpu(GpuSetup { tiles_per_bank: 2, ..gpu() }), size(485, 300), 1);
    for side in [200, 80, 30] {
        let view = Rect { x: -15, y: 70, width: side, height: side };
        Shot::of(&board, |camera| camera.fit(view)).assert_shows(&board);
    }
}

#[test]
fn close_up_each_state_has_its_colour() {
    let (rule, states) = (rule("2/13/256"), [1, 2, 3, 4, 130, 255]);
    let mut board = Board::new(&gpu_engine(), size(8, 8), Edge::Torus, rule).unwrap();
    board
        .paste(
            &Cells::from_states((-3..).zip(states).map(|(x, state)| (x, 0, state))).unwrap(),
            0,
            0,
        )
        .unwrap();
    let shot = Shot::of(&board, |_| {});
    for (x, state) in (-3..).zip(states).chain([(3, 0)]) {
        let pixel = shot.camera.pixel_of((x, 0)).map(|at| at + 3.0);
        assert_eq!(shot.at(pixel), rule.colours()[usize::from(state)], "state {state}");
    }
}

#[test]
fn cells_are_exact_half_a_billion_from_the_origin() {
    let mut board = Board::new(&gpu_engine(), Size::OPEN, Edge::Torus, Rule::default()).unwrap();
    let far = Rect { x: (1 << 29) - 30, y: -(1 << 29), width: 30, height: 30 };
    board.fill_soup(far, 0.5, 1).unwrap();
    Shot::of(&board, |camera| camera.fit(far)).assert_shows(&board);
}

#[test]
fn far_out_the_shade_follows_the_density() {
    let mut board =
        Board::new(&gpu_engine(), size(6000, 6000), Edge::Torus, Rule::default()).unwrap();
    let stripes = [(-3000, 0.03), (-1000, 0.3), (1000, 0.6)];
    for (x, density) in stripes {
        board.fill_soup(Rect { x, y: -3000, width: 2000, height: 6000 }, density, 1).unwrap();
    }
    let shot = Shot::of(&board, |_| {});
    for (x, density) in stripes {
        let green = |y: i64| f32::from(shot.at(shot.camera.pixel_of((x + 1000, y * 50)))[1]);
        let mean = (-50..50).map(green).sum::<f32>() / 100.0;
        let expected = 255.0 * palette::shade(density as f32, palette::full_density(0.31, 32));
        assert!((mean - expected).abs() < 4.0, "{mean}, not {expected}");
    }
}

#[test]
fn far_out_a_soup_has_texture() {
    let mut board = soup(&gpu_engine(), size(6000, 6000), 1);
    board.step(64).unwrap();
    let shot = Shot::of(&board, |_| {});
    let mut greens: Vec<u8> = (20..236).map(|x| shot.at([f64::from(x), 128.0])[1]).collect();
    greens.sort_unstable();
    assert!(greens[greens.len() * 9 / 10] - greens[greens.len() / 10] > 50, "{greens:?}");
}

#[test]
fn a_lone_glider_shows_on_the_whole_open_board() {
    let shot = Shot::of(&board(&gpu_engine(), GLIDER), |_| {});
    let lit = shot.pixels.iter().filter(|&&[red, green, _]| red == 0 && green > 60).count();
    assert!((1..=16).contains(&lit), "{lit}");
}

#[test]
fn zooming_keeps_the_cell_under_the_pointer() {
    let (board, pointer) = (Size::OPEN.rect(), [123.0, 456.0]);
    let mut camera = Camera::new([801.0, 600.0]);
    camera.centre_on(Rect::of_cell((-500_000_000, 499_999_999)));
    let [x, y] = camera.pixel_of(camera.cell_at(pointer));
    let pivot = [x + 4.0, y + 4.0];
    let cell = camera.cell_at(pivot);
    for factor in [1.3, 2.0, 3.0, 0.4, 0.5, 1.1] {
        camera.zoom_about(pivot, factor, board);
        assert_eq!(camera.cell_at(pivot), cell);
    }
}

#[test]
fn a_fitted_area_is_all_in_view_and_fills_it() {
    let mut camera = Camera::new([800.0, 600.0]);
    for (width, height) in [(80, 60), (1, 700), (3_000_000, 40), (1 << 30, 1 << 30)] {
        let area = size(width, height).rect();
        camera.fit(area);
        let [left, top] = camera.pixel_of((area.x, area.y));
        let [right, bottom] = camera.pixel_of((area.right(), area.bottom()));
        assert!(left >= 0.0 && top >= 0.0 && right <= 800.0 && bottom <= 600.0);
        assert!(right - left > 400.0 || bottom - top > 300.0);
    }
}

#[test]
fn the_board_cannot_be_panned_out_of_sight() {
    let (mut camera, board) = (Camera::new([800.0, 600.0]), size(80, 60).rect());
    camera.pan([1e9, -1e9], board);
    assert!(camera.sight(board).is_some());
}
