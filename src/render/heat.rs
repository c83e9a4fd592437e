//! Tracks the *heat* of each block of a film: 1 when the block has just changed, fading towards 0.
//! Themes use it to show age and trails. `shaders/heat.wgsl` does the same for the window.

use super::frame::Frame;

/// A block's heat is multiplied by this in each frame that shows a new generation.
pub const HEAT_KEPT_PER_FRAME: f32 = 0.88;
/// After this many frames, too little heat is left to see.
pub const FRAMES_TO_FADE: i64 = 32;
/// Zoomed out, a block's heat is 1 - exp(-change / (`POPULATION_CHANGE_SCALE` × side)), where `change` is the
/// change in its number of live cells. So a change of a fifth of its side gives a heat of about
/// 2/3.
pub const POPULATION_CHANGE_SCALE: f32 = 0.2;

#[derive(Default)]
pub struct HeatMap {
    /// The last two frames and their counts, the latest first.
    last_two_frames: [Option<(Frame, Vec<u32>)>; 2],
    /// The heat of each block of the latest frame.
    block_heats: Vec<f32>,
}

impl HeatMap {
    /// Takes in the next frame's counts, and returns the heat of its blocks. The frame's area may
    /// differ from the last one's only if each block is a single cell.
    pub fn update_with_frame(&mut self, frame: Frame, counts: &[u32]) -> &[f32] {
        let side = frame.cells_per_pixel;
        // When zoomed out, compare with two frames ago, so that blinkers count as at rest.
        let compared = &self.last_two_frames[usize::from(side > 1)];
        let level = |(index, &count): (usize, &u32)| {
            let place_in = |other: &Frame| other.block_index_of(frame.top_left_of_block(index));
            let old = self.last_two_frames[0].as_ref().and_then(|(last, _)| place_in(last));
            let before = compared.as_ref().and_then(|(it, counts)| Some(counts[place_in(it)?]));
            let change = before.map_or(0, |before| before.abs_diff(count)) as f32;
            let new = if side == 1 {
                change
            } else {
                1.0 - (-change / (POPULATION_CHANGE_SCALE * side as f32)).exp()
            };
            new.min(1.0).max(old.map_or(0.0, |old| self.block_heats[old] * HEAT_KEPT_PER_FRAME))
        };
        self.block_heats = counts.iter().enumerate().map(level).collect();
        self.last_two_frames = [Some((frame, counts.to_vec())), self.last_two_frames[0].take()];
        &self.block_heats
    }
}
