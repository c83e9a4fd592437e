//! A program with a wgpu device of its own, at wgpu's default limits.

use gpulife::wgpu::{self, TextureFormat, TextureUsages};
use gpulife::{Board, Edge, Engine, Overrides, Pattern, PictureStyle, Rect, Renderer, Size, Theme};

const SIDE: u32 = 64;
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

struct Program {
    device: wgpu::Device,
    queue: wgpu::Queue,
    engine: Engine,
}

impl Program {
    fn new() -> Self {
        let instance = wgpu::Instance::default();
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        let (device, queue) =
            pollster::block_on(adapter.request_device(&Default::default())).unwrap();
        Self { engine: Engine::from_device(&device, &queue).unwrap(), device, queue }
    }

    fn target(&self, format: TextureFormat) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    fn pixels(&self, target: &wgpu::TextureView) -> Vec<[u8; 3]> {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (SIDE * SIDE * 4).into(),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIDE * 4), ..Default::default() };
        let (texture, destination) =
            (target.texture(), wgpu::TexelCopyBufferInfo { buffer: &buffer, layout });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let bytes = buffer.get_mapped_range(..).unwrap();
        bytes.chunks(4).map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect()
    }
}

fn soup(engine: &Engine, rule: &str) -> Board {
    let size = Size::new(500, 300).unwrap();
    let mut board = Board::new(engine, size, Edge::Torus, rule.parse().unwrap()).unwrap();
    board.fill_soup(size.rect(), 0.4, 1).unwrap();
    board.step(20).unwrap();
    board
}

#[test]
fn its_texture_shows_what_the_cpu_engine_computes() {
    let program = Program::new();
    let (mut renderer, target) =
        (Renderer::new(&program.engine, FORMAT).unwrap(), program.target(FORMAT));
    for rule in ["Life", "BriansBrain"] {
        let boards = [&program.engine, &Engine::cpu()].map(|engine| soup(engine, rule));
        for board in &boards {
            let side = u64::from(SIDE);
            for area in [Rect::new(-41, 7, side, side), Rect::new(100, -90, side / 2, side / 2)] {
                renderer.draw(board, area, Theme::Light, &target).unwrap();
                let expected = boards[1].image(Some(area), SIDE, Theme::Light).unwrap();
                assert!(program.pixels(&target) == expected.pixels, "{board:?}, {area:?}");
            }
        }
    }
}

#[test]
fn its_texture_has_a_scripts_view_colours_and_labels_and_a_rules_hexagons() {
    let program = Program::new();
    let (mut renderer, target) =
        (Renderer::new(&program.engine, FORMAT).unwrap(), program.target(FORMAT));
    for (rule, camera) in [("Life", "X 3"), ("Life", "T 2 Y 5 ZOOM 2"), ("B2/S34H", "T 2 X 1")] {
        let script =
            format!(r#"WIDTH 64 HEIGHT 64 ZOOM 4 COLOR ALIVE Red LABEL 2 -3 4 "A" {camera}"#);
        let pattern: Pattern =
            format!("#C [[ {script} ]]\nx = 4, y = 3, rule = {rule}\nb3o$2o$bobo!")
                .parse()
                .unwrap();
        let notes = pattern.notes().clone();
        let mut board =
            Board::with_pattern(&program.engine, pattern, Overrides::default()).unwrap();
        let style = PictureStyle::of(&notes, &board).unwrap();
        board.step(2).unwrap();
        renderer.draw_in_style(&board, &style, &target).unwrap();
        let expected = board.picture(&style).unwrap().pixels;
        assert!(expected.contains(&[255, 0, 0]) && expected.contains(&[255, 240, 150]));
        assert!(program.pixels(&target) == expected, "{rule}, {camera}");
    }
}

#[test]
fn any_area_can_be_drawn_in_a_theme_with_heat() {
    let program = Program::new();
    let (mut renderer, target) =
        (Renderer::new(&program.engine, FORMAT).unwrap(), program.target(FORMAT));
    let board = soup(&program.engine, "Life");
    let mut has_detail = |area| {
        renderer.draw(&board, area, Theme::Fire, &target).unwrap();
        program.pixels(&target).windows(2).any(|pair| pair[0] != pair[1])
    };
    assert!(has_detail(board.size().rect()) && has_detail(Rect::default()));
    assert!(has_detail(Size::OPEN.rect()));
    assert!(!has_detail(Rect::new(i64::MAX, i64::MIN, u64::MAX, 1)));
}

#[test]
fn a_mismatch_is_an_error_and_does_no_harm() {
    let program = Program::new();
    assert!(Renderer::new(&Engine::cpu(), FORMAT).is_err());
    assert!(Renderer::new(&program.engine, TextureFormat::Rgba8UnormSrgb).is_err());
    let mut renderer = Renderer::new(&program.engine, FORMAT).unwrap();
    let mut draw = |board: &Board, format| {
        renderer.draw(board, board.size().rect(), Theme::Dark, &program.target(format))
    };
    let (board, foreign) = (soup(&program.engine, "Life"), soup(&Program::new().engine, "Life"));
    assert!(draw(&foreign, FORMAT).unwrap_err().to_string().contains("another GPU engine"));
    assert!(draw(&board, TextureFormat::Bgra8Unorm).unwrap_err().to_string().contains("format"));
    draw(&board, FORMAT).unwrap();
}
