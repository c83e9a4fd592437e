//! Makes the README's film: one zoom from a soup of a billion cells down to a glider.
//!
//! `cargo run --release --example film`

use std::fs::File;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};
use gpulife::internal::Offscreen;
use gpulife::{Board, Edge, Engine, Rect, Rule, Size, Theme};

const SIDE: u32 = 32_768;
/// By this generation most of the soup has settled, so the parts that are still active stand out,
/// and the glider at the end of the zoom has a clear path.
const FIRST_GENERATION: u64 = 6032;
/// The theme shows activity by comparing frames, so this many are drawn before the film starts.
const WARM_UP_FRAMES: u32 = 8;
const PIXELS: [u16; 2] = [640, 320];
const ZOOM_FRAMES: u32 = 44;
const CLOSE_FRAMES: u32 = 28;
const MAX_ZOOM: f64 = 14.0;

fn main() -> Result<()> {
    let size = Size::new(SIDE, SIDE)?;
    let mut board = Board::new(&Engine::auto(), size, Edge::Torus, Rule::default())?;
    board.fill_soup(size.rect(), 0.5, 1)?;
    board.step(FIRST_GENERATION)?;
    let target = glider_after(&board, WARM_UP_FRAMES + ZOOM_FRAMES + CLOSE_FRAMES / 2)?;

    let mut view = Offscreen::new(&Engine::gpu(None)?, &board, PIXELS.map(u32::from))?;
    view.theme = Theme::Fire;
    let min_zoom = view.camera.pixels_per_cell();
    for _ in 0..WARM_UP_FRAMES {
        view.frame(&board)?;
        board.step(1)?;
    }

    let mut film = gif::Encoder::new(File::create("docs/zoom.gif")?, PIXELS[0], PIXELS[1], &[])?;
    film.set_repeat(gif::Repeat::Infinite)?;
    for index in 0..ZOOM_FRAMES + CLOSE_FRAMES {
        let progress = f64::from(index.min(ZOOM_FRAMES)) / f64::from(ZOOM_FRAMES);
        view.camera.look_at(target, min_zoom * (MAX_ZOOM / min_zoom).powf(progress));
        view.frame(&board)?;
        // Fewer shades make the file far smaller.
        let shades = view.pixels()?.into_flattened().into_iter().map(|shade| shade / 16 * 17);
        let mut frame = gif::Frame::from_rgb(PIXELS[0], PIXELS[1], &Vec::from_iter(shades));
        frame.delay = if index == 0 { 120 } else { 10 };
        film.write_frame(&frame)?;
        board.step(1)?;
    }
    Ok(())
}

/// The position of a glider near the middle of the board, `generations` from now.
fn glider_after(board: &Board, generations: u32) -> Result<[f64; 2]> {
    let middle = Size::new(1024, 1024)?;
    let mut copy = Board::new(&Engine::cpu(), middle, Edge::Dead, board.rule())?;
    copy.paste(&board.read(middle.rect())?, 0, 0)?;
    copy.step(generations.into())?;
    let census = copy.census(0, &AtomicBool::new(false))?;
    let gliders = census.objects.iter().find(|entry| entry.name == Some("glider"));
    let Rect { x, y, .. } = gliders.context("this soup has no glider there")?.example;
    Ok([x as f64, y as f64])
}
