//! How lately each block of a film has changed. `shaders/heat.wgsl` does the same for the window.

use super::frame::Frame;

/// What is left of a block's heat after each step that is shown.
pub const COOLING: f32 = 0.88;
/// After this many frames, too little heat is left to see.
pub const FRAMES_TO_FADE: i64 = 32;
/// A block's heat is about 2/3 when its count changes by this share of its side length.
pub const CHANGE_SCALE: f32 = 0.2;

#[derive(Default)]
pub struct Heat {
    /// The last two frames and their counts, the latest first.
    earlier: [Option<(Frame, Vec<u32>)>; 2],
    levels: Vec<f32>,
}

impl Heat {
    /// Takes in the next frame, and gives its blocks' heat. Only a frame of single cells may move.
    pub fn after(&mut self, frame: Frame, counts: &[u32]) -> &[f32] {
        let side = frame.cells_per_pixel;
        // When zoomed out, compare with two frames ago, so that blinkers count as at rest.
        let compared = &self.earlier[usize::from(side > 1)];
        let level = |(index, &count): (usize, &u32)| {
            let place_in = |other: &Frame| other.index_of(frame.corner_of(index));
            let old = self.earlier[0].as_ref().and_then(|(last, _)| place_in(last));
            let before = compared.as_ref().and_then(|(it, counts)| Some(counts[place_in(it)?]));
            let change = before.map_or(0, |before| before.abs_diff(count)) as f32;
            let new = if side == 1 {
                change
            } else {
                1.0 - (-change / (CHANGE_SCALE * side as f32)).exp()
            };
            new.min(1.0).max(old.map_or(0.0, |old| self.levels[old] * COOLING))
        };
        self.levels = counts.iter().enumerate().map(level).collect();
        self.earlier = [Some((frame, counts.to_vec())), self.earlier[0].take()];
        &self.levels
    }
}
