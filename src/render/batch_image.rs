//! Draws the first boards of a batch side by side.

use super::image::image_of;
use super::{Image, Theme};
use crate::{Batch, Board, Edge, Engine, Result, Rule, invalid};

const MAX_BOARDS: usize = 64;
/// Fewer boards are drawn if they would have more cells than this between them.
const MAX_CELLS: u64 = 1 << 26;
const GAP_PIXELS: u32 = 2;
const GAP_COLOUR: [u8; 3] = [128; 3];

/// Implements [`Batch::image`].
pub fn image_of_batch(batch: &mut Batch, longest_side: u32, theme: Theme) -> Result<Image> {
    let size = batch.size();
    let count =
        batch.count().min(MAX_BOARDS).min((MAX_CELLS / size.rect().area()).max(1) as usize) as u32;
    let across = (count - 1).isqrt() + 1;
    let side = longest_side.saturating_add(GAP_PIXELS) / across;
    if side <= GAP_PIXELS {
        return Err(invalid!("{longest_side} pixels are too few for a picture of {count} boards"));
    }
    let mut board = Board::new(&Engine::cpu(), size, Edge::Dead, Rule::default())?;
    let mut sheet = Image { width: 0, height: 0, pixels: Vec::new() };
    for number in 0..count {
        board.write_states(size.rect(), &batch.read_boards(&[number as usize])?)?;
        let Image { width, height, pixels } =
            image_of(&board, Some(size.rect()), side - GAP_PIXELS, theme)?;
        let (step_across, step_down) = (width + GAP_PIXELS, height + GAP_PIXELS);
        sheet.width = across * step_across - GAP_PIXELS;
        sheet.height = count.div_ceil(across) * step_down - GAP_PIXELS;
        sheet.pixels.resize(sheet.width as usize * sheet.height as usize, GAP_COLOUR);
        let (left, top) = (number % across * step_across, number / across * step_down);
        let rows = sheet.pixels.chunks_mut(sheet.width as usize).skip(top as usize);
        for (to, from) in rows.zip(pixels.chunks(width as usize)) {
            to[left as usize..][..from.len()].copy_from_slice(from);
        }
    }
    Ok(sheet)
}
