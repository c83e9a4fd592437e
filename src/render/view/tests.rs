//! Tests of the camera, and of the pixels that the GPU draws for a view.

use naga::valid::Capabilities;

use super::heat::{self, Comparison};
use super::screen::{self, Screen};
use super::{Camera, Offscreen};
use crate::backend::gpu::GpuSetup;
use crate::backend::gpu::source_tests::{assert_same_layout, validated};
use crate::render::Theme;
use crate::render::contrast::Contrast;
use crate::render::heat::HEAT_KEPT_PER_FRAME;
use crate::render::palette::{Colour, DARK};
use crate::testing::{GLIDER, all_cells, board, cells, gpu, gpu_engine, rule, size, soup};
use crate::{Board, Cells, Edge, Engine, PictureStyle, Rect, Rule, Size};

const SIDE: u32 = 256;

/// What a view shows, read back from the GPU.
struct Screenshot {
    camera: Camera,
    pixels: Vec<Colour>,
}

impl Screenshot {
    fn of(board: &Board, aim: impl FnOnce(&mut Camera)) -> Self {
        let mut view = Offscreen::new(board.engine(), board, [SIDE; 2]).unwrap();
        aim(&mut view.camera);
        Self::next(&mut view, board)
    }

    fn next(view: &mut Offscreen, board: &Board) -> Self {
        view.frame(board).unwrap();
        Self { camera: view.camera, pixels: view.pixels().unwrap() }
    }

    fn in_cell(&self, cell: (i64, i64)) -> Colour {
        self.at(self.camera.pixel_of(cell).map(|at| at + 2.0))
    }

    fn at(&self, [x, y]: [f64; 2]) -> Colour {
        self.pixels[y as usize * SIDE as usize + x as usize]
    }

    /// Asserts that every pixel shows the cell that a click on that pixel would hit, apart from the
    /// grid lines and the area outside the board.
    fn assert_shows(&self, board: &Board) {
        let alive: Vec<_> = all_cells(board).iter().map(|(x, y)| (y, x)).collect();
        let mut live_pixels = 0;
        for pixel in (0..SIDE * SIDE).map(|index| [index % SIDE, index / SIDE].map(f64::from)) {
            let (x, y) = self.camera.cell_at(pixel);
            let corner = self.camera.pixel_of((x, y));
            let is_on_line = corner[0] == pixel[0] || corner[1] == pixel[1];
            if !board.rect().contains(Rect::of_cell((x, y))) {
                assert!([DARK.border, DARK.outside].contains(&self.at(pixel)));
            } else if is_on_line && self.camera.pixels_per_cell() >= 5.0 {
                let is_bold =
                    |cell: i64, axis: usize| cell % 10 == 0 && corner[axis] == pixel[axis];
                let line =
                    if is_bold(x, 0) || is_bold(y, 1) { DARK.bold_grid() } else { DARK.grid };
                assert_eq!(self.at(pixel), line, "{pixel:?}");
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
            bold_grid,
            young,
            trail,
            board_start,
            board_end,
            texture_start,
            grid_start,
            dash,
            second_border,
            idle_brightness,
            pixels_per_texel,
            pixels_per_cell,
            min_shade,
            full_density,
            view_start,
            view_size,
            down,
            min_pixels_for_grid,
            states
        }
    );
    validated(heat::SOURCE, Capabilities::empty());
    assert_same_layout!(
        heat::SOURCE,
        Comparison { start, scale, side, cooling, change_scale, has_advanced, is_odd_distance }
    );
}

#[test]
fn the_current_buffer_is_the_one_drawn() {
    let mut board = board(&gpu_engine(), "x = 3, y = 1, rule = Life:T9,9\n3o!");
    board.step(1).unwrap();
    assert_eq!(all_cells(&board), cells("#CXRLE Pos=0,-1\no$o$o!"));
    let shot = Screenshot::of(&board, |_| {});
    shot.assert_shows(&board);
    let corner = shot.camera.pixel_of((-4, -4));
    assert_eq!(shot.at([corner[0] - 1.0, corner[1] + 20.0]), DARK.border);
}

#[test]
fn every_pixel_is_right_across_tile_and_buffer_seams() {
    let board = soup(&Engine::on_gpu(GpuSetup { tiles_per_bank: 2, ..gpu() }), size(485, 300), 1);
    for side in [200, 80, 30] {
        let view = Rect { x: -15, y: 70, width: side, height: side };
        Screenshot::of(&board, |camera| camera.fit(view)).assert_shows(&board);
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
    let shot = Screenshot::of(&board, |_| {});
    for (x, state) in (-3..).zip(states).chain([(3, 0)]) {
        let pixel = shot.camera.pixel_of((x, 0)).map(|at| at + 3.0);
        assert_eq!(shot.at(pixel), rule.colours()[usize::from(state)], "state {state}");
    }
}

#[test]
fn close_up_von_neumanns_wires_are_arrows_that_point_their_way() {
    let mut board = Board::new(&gpu_engine(), Size::OPEN, Edge::Torus, rule("JvN29")).unwrap();
    board.set_states(&[(0, 0, 9), (1, 0, 10), (2, 0, 11), (3, 0, 12)]).unwrap();
    let shot = Screenshot::of(&board, |camera| camera.look_at([0.0; 2], 24.0));
    for (x, (dx, dy)) in (0..).zip([(1.0, 0.0), (0.0, -1.0), (-1.0, 0.0), (0.0, 1.0)]) {
        let [left, top] = shot.camera.pixel_of((x, 0));
        // Just ahead of its middle an arrow has its wide head, and just behind it only its shaft.
        let beside = |ahead: f64| {
            shot.at([left + 12.0 + ahead * dx + 6.0 * dy, top + 12.0 + ahead * dy + 6.0 * dx])
        };
        assert_eq!([beside(2.0), beside(-2.0)], [board.rule().colours()[9 + x as usize], [0; 3]]);
    }
}

#[test]
fn far_out_a_block_has_the_colour_of_its_commonest_state() {
    let rule = rule("WireWorld");
    let stripes = (0..600 * 600).map(|index| (index % 600 - 300, index / 600 - 300));
    let state = |x: i64, y: i64| if (x + y) % 5 == 0 { 1 } else { 1 + ((x + 300) / 200) as u8 };
    let cells = Cells::from_states(stripes.map(|(x, y)| (x, y, state(x, y)))).unwrap();
    for engine in [gpu_engine(), Engine::cpu(), Engine::hashlife()] {
        let mut board = Board::new(&engine, size(1024, 1024), Edge::Torus, rule).unwrap();
        board.paste(&cells, 0, 0).unwrap();
        let shot = Screenshot::next(
            &mut Offscreen::new(&gpu_engine(), &board, [SIDE; 2]).unwrap(),
            &board,
        );
        let image = board.image(Some(board.size().rect()), 128, Theme::Dark).unwrap();
        for (x, expected) in [-200, 0, 200].into_iter().zip(&rule.colours()[1..]) {
            for seen in [shot.in_cell((x, 0)), image.pixels[64 * 128 + (x + 512) as usize / 8]] {
                assert!(
                    (0..3).all(|i| seen[i].abs_diff(expected[i]) < 30),
                    "{seen:?} on {engine:?}"
                );
            }
        }
    }
}

#[test]
fn a_hexagon_touches_its_six_neighbours_and_is_drawn_where_a_click_finds_it() {
    let mut board = Board::new(&gpu_engine(), Size::OPEN, Edge::Torus, rule("B2/S34H")).unwrap();
    let area = Rect::new(1 << 28, -(1 << 28), 10, 10);
    board.fill_soup(area, 0.5, 1).unwrap();
    let (shot, alive) = (
        Screenshot::of(&board, |camera| camera.fit(area)),
        Vec::from_iter(all_cells(&board).iter()),
    );
    let pixels = (0..SIDE * SIDE).map(|index| [index % SIDE, index / SIDE].map(f64::from));
    let inner = pixels.filter(|&pixel| [DARK.alive, DARK.dead].contains(&shot.at(pixel)));
    let checked = inner.inspect(|&pixel| {
        assert_eq!(
            shot.at(pixel) == DARK.alive,
            alive.contains(&shot.camera.cell_at(pixel)),
            "{pixel:?}"
        );
    });
    assert!(checked.count() as u32 > SIDE * SIDE * 2 / 3);

    let [x, y] = shot.camera.pixel_of_point([area.x as f64 + 0.5, area.y as f64 + 0.5]);
    let around = [0.0, 60.0, 120.0, 180.0, 240.0, 300.0f64].map(|degrees| {
        let (down, across) = degrees.to_radians().sin_cos();
        let cell = shot.camera.cell_at([x + 16.0 * across, y + 16.0 * down]);
        (cell.0 - area.x, cell.1 - area.y)
    });
    assert_eq!(around, [(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)]);
}

#[test]
fn a_picture_has_the_windows_cells_grid_border_and_hexagons() {
    for (name, edge, theme) in [
        ("Life", Edge::Torus, Theme::Ocean),
        ("WireWorld", Edge::Mirror, Theme::Dark),
        ("Nobili32", Edge::Dead, Theme::Dark),
        ("B2/S34H", Edge::Dead, Theme::Light),
    ] {
        let mut board = Board::new(&gpu_engine(), size(24, 20), edge, rule(name)).unwrap();
        board.fill_soup(board.rect(), 0.5, 1).unwrap();
        board.step(1).unwrap();
        let mut view = Offscreen::new(board.engine(), &board, [SIDE; 2]).unwrap();
        view.theme = theme;
        view.camera.look_at([0.0; 2], 8.0);
        let window = Screenshot::next(&mut view, &board);
        let (theme, view) = (Some(theme), Some(Rect::new(-15, -1, 30, 2)));
        let style = PictureStyle {
            theme,
            view,
            resolution: Some([SIDE; 2]),
            has_grid: true,
            ..Default::default()
        };
        let picture = board.picture(&style).unwrap();
        let differs = |(a, b): &(&Colour, &Colour)| (0..3).any(|i| a[i].abs_diff(b[i]) > 2);
        // A pixel that is just between two hexagons may go to either.
        let allowed = if board.rule().is_hexagonal() { 20 } else { 0 };
        let wrong = picture.pixels.iter().zip(&window.pixels).filter(differs).count();
        assert!(wrong <= allowed, "{wrong} pixels differ under {name}");
    }
}

#[test]
fn cells_are_exact_half_a_billion_from_the_origin() {
    let mut board = Board::new(&gpu_engine(), Size::OPEN, Edge::Torus, Rule::default()).unwrap();
    let far = Rect { x: (1 << 29) - 30, y: -(1 << 29), width: 30, height: 30 };
    board.fill_soup(far, 0.5, 1).unwrap();
    Screenshot::of(&board, |camera| camera.fit(far)).assert_shows(&board);
}

#[test]
fn cells_and_grid_lines_are_exact_beyond_the_53_bits_of_a_float() {
    for (x, y) in [((1 << 61) - 30, -1 << 61), ((1 << 31) - 15, -(1 << 55) + 7)] {
        let mut board =
            Board::new(&Engine::hashlife(), Size::OPEN, Edge::Torus, Rule::default()).unwrap();
        let far = Rect::new(x, y, 30, 30);
        board.fill_soup(far, 0.5, 1).unwrap();
        let mut view = Offscreen::new(&gpu_engine(), &board, [SIDE; 2]).unwrap();
        view.camera.fit(far);
        Screenshot::next(&mut view, &board).assert_shows(&board);
    }
}

#[test]
fn panning_far_out_moves_by_single_cells_and_zooming_out_shows_the_whole_open_board() {
    let (board, mut camera) = (Rect::OPEN_BOARD, Camera::new([800.0, 600.0]));
    // The view crosses from one anchor to the next.
    let start = (1 << 60) + (1 << 31) - 5;
    camera.aim((start, -start), [0.5; 2], Some(8.0), board);
    for cells in 0..10 {
        assert_eq!(camera.cell_at([400.0, 300.0]), (start + cells, -start - cells));
        camera.pan([-8.0, 8.0], board);
    }
    (0..99).for_each(|_| camera.zoom_about([0.0; 2], 0.5, board));
    assert_eq!(camera.visible_region(board).unwrap().area, board);
}

#[test]
fn far_out_the_shade_follows_the_density() {
    let mut board =
        Board::new(&gpu_engine(), size(6000, 6000), Edge::Torus, Rule::default()).unwrap();
    let stripes = [(-3000, 0.03), (-1000, 0.3), (1000, 0.6)];
    for (x, density) in stripes {
        board.fill_soup(Rect { x, y: -3000, width: 2000, height: 6000 }, density, 1).unwrap();
    }
    let shot = Screenshot::of(&board, |_| {});
    for (x, density) in stripes {
        let green = |y: i64| f32::from(shot.at(shot.camera.pixel_of((x + 1000, y * 50)))[1]);
        let mean = (-50..50).map(green).sum::<f32>() / 100.0;
        let contrast = Contrast::of(stripes.iter().map(|stripe| (stripe.1 as f32, 0.0)), 1.0);
        let expected = 255.0 * contrast.shade_of_density(density as f32);
        assert!((mean - expected).abs() < 4.0, "{mean}, not {expected}");
    }
}

#[test]
fn far_out_a_soup_has_texture_at_every_age_and_in_every_theme() {
    let mut board = soup(&Engine::cpu(), size(6000, 6000), 1);
    let mut view = Offscreen::new(&gpu_engine(), &board, [SIDE; 2]).unwrap();
    for (generations, theme) in
        [(0, Theme::Dark), (2, Theme::Fire), (2, Theme::Fire), (60, Theme::Fire), (2, Theme::Dark)]
    {
        board.step(generations).unwrap();
        view.theme = theme;
        let shot = Screenshot::next(&mut view, &board);
        let brightness = |x: u32| shot.at([f64::from(x), 128.0]).map(u32::from).iter().sum::<u32>();
        let mut row = Vec::from_iter((20..236).map(brightness));
        row.sort_unstable();
        let (dark, bright) = (row[row.len() / 10], row[row.len() * 9 / 10]);
        assert!(bright > 2 * dark, "{dark} to {bright} in {theme:?} at {}", board.generation());
    }
}

#[test]
fn a_lone_glider_shows_on_the_whole_open_board() {
    let shot = Screenshot::of(&board(&gpu_engine(), GLIDER), |_| {});
    let lit = shot.pixels.iter().filter(|&&[red, green, _]| red == 0 && green > 60).count();
    assert!((1..=16).contains(&lit), "{lit}");
}

#[test]
fn each_kind_of_edge_has_its_own_border() {
    let border = |edge: &str| {
        let board = Board::new(&gpu_engine(), size(10, 10), edge.parse().unwrap(), Rule::default());
        let shot = Screenshot::of(&board.unwrap(), |_| {});
        let [left, top] = shot.camera.pixel_of((-5, -5));
        let is_line = |out: i32, down: i32| {
            shot.at([left - f64::from(out), top + f64::from(down)]) == DARK.border
        };
        [1, 5].map(|out| (0..48).filter(|&down| is_line(out, down)).count())
    };
    assert_eq!(
        ["dead", "mirror", "torus", "klein"].map(border),
        [[48, 0], [48, 48], [27, 0], [16, 0]]
    );
}

#[test]
fn close_up_cells_cool_with_age_and_leave_trails_that_survive_a_pan() {
    for engine in [gpu_engine(), Engine::cpu()] {
        // Three cells that become a block, and a lone one that dies.
        let mut board = board(&engine, "#CXRLE Pos=0,0\n2o4bo$o!");
        let mut view = Offscreen::new(&gpu_engine(), &board, [SIDE; 2]).unwrap();
        view.theme = Theme::Fire;
        view.camera.look_at([0.0; 2], 8.0);
        view.frame(&board).unwrap();
        for age in 0..4 {
            board.step(1).unwrap();
            view.camera.pan([-16.0, 8.0], board.size().rect());
            let (shot, heat) = (Screenshot::next(&mut view, &board), HEAT_KEPT_PER_FRAME.powi(age));
            for (cell, shade, heat) in
                [((0, 0), 1.0, 0.0), ((1, 1), 1.0, heat), ((6, 0), 0.0, heat), ((4, 4), 0.0, 0.0)]
            {
                let (seen, expected) =
                    (shot.in_cell(cell), Theme::Fire.palette().colour(shade, heat, true));
                assert!((0..3).all(|i| seen[i].abs_diff(expected[i]) <= 1), "{cell:?}: {seen:?}");
            }
        }
    }
}

#[test]
fn far_out_an_active_patch_stands_out_from_blinkers_at_any_step_size() {
    for (engine, pace) in [(gpu_engine(), [1, 1]), (Engine::cpu(), [8, 3])] {
        let mut board =
            Board::new(&engine, size(3000, 3000), Edge::Torus, Rule::default()).unwrap();
        let blinkers =
            (0..100 * 100 * 3).map(|i| (i / 3 % 100 * 13 + i % 3 - 1400, i / 300 * 13 - 700));
        board.paste(&Cells::from_points(blinkers).unwrap(), 0, 0).unwrap();
        board.fill_soup(Rect { x: 700, y: -30, width: 60, height: 60 }, 0.4, 1).unwrap();
        let mut view = Offscreen::new(&gpu_engine(), &board, [SIDE; 2]).unwrap();
        view.theme = Theme::Fire;
        for generations in pace.repeat(4) {
            board.step(generations).unwrap();
            view.frame(&board).unwrap();
        }
        let shot = Screenshot::next(&mut view, &board);
        let greenest = |columns: std::ops::Range<i64>| {
            let cells = columns.flat_map(|x| (-100..100).map(move |y| (x * 10, y * 10)));
            cells.map(|cell| shot.at(shot.camera.pixel_of(cell))[1]).max().unwrap()
        };
        let (ash, active) = (greenest(-140..0), greenest(65..80));
        assert!((1..=42).contains(&ash) && active > 150, "{ash}, {active}");
    }
}

#[test]
fn zooming_keeps_the_cell_under_the_pointer() {
    let (board, pointer) = (Size::OPEN.rect(), [123.0, 456.0]);
    let mut camera = Camera::new([801.0, 600.0]);
    camera.centre = [-499_999_999.5, 499_999_999.5];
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
    assert!(camera.visible_region(board).is_some());
}

#[test]
fn a_map_that_was_drawn_from_far_out_does_not_look_alive_close_up() {
    for theme in [Theme::Dark, Theme::Fire] {
        let mut board = soup(&gpu_engine(), size(2048, 2048), 1);
        let mut view = Offscreen::new(board.engine(), &board, [SIDE; 2]).unwrap();
        view.theme = theme;
        for _ in 0..3 {
            board.step(20).unwrap();
            view.frame(&board).unwrap();
        }
        view.camera.look_at([0.0; 2], 16.0);
        view.frame_from_last_map(&board).unwrap();
        let brightness = |colour: &Colour| colour.iter().map(|&part| u32::from(part)).sum::<u32>();
        let brightest = view.pixels().unwrap().iter().map(brightness).max().unwrap();
        let (dead, alive) = (brightness(&theme.palette().dead), brightness(&theme.palette().alive));
        assert!(dead < brightest && brightest < (dead + alive) / 2, "{theme:?}: {brightest}");
    }
}
