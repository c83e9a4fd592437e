//! Tracks the *heat* of each block of a film: 1 when the block has just changed, fading towards 0.
//! Themes use it to show age and trails. `shaders/heat.wgsl` does the same for the window.

use rayon::prelude::*;

use super::frame::Frame;

/// A block's heat is multiplied by this in each frame that shows a new generation.
pub const HEAT_KEPT_PER_FRAME: f32 = 0.88;
/// Less heat than this cannot be seen, and counts as none.
const MIN_HEAT: f32 = 1.0 / 256.0;
/// After this many frames, the heat has fallen below `MIN_HEAT`.
pub const FRAMES_TO_FADE: i64 = 46;
/// Zoomed out, a block's heat is 1 - exp(-change / (`POPULATION_CHANGE_SCALE` × side)), where `change` is the
/// change in its number of live cells. So a change of a fifth of its side gives a heat of about
/// 2/3.
pub const POPULATION_CHANGE_SCALE: f32 = 0.2;
/// Zoomed out, a block passes this fraction of its heat to its neighbours, so that a lone hot block
/// shows.
const GLOW: f32 = 0.55;
/// Stands for the count of a block that was not in view.
const UNKNOWN: u32 = u32::MAX;
const MIN_ROWS_PER_TASK: usize = 32;

#[derive(Default)]
pub struct HeatMap {
    /// The blocks of the latest frame.
    frame: Option<Frame>,
    /// Each block's count now, and an odd number of generations ago. With both, the next frame can
    /// compare itself with an even number of generations ago, so that blinkers count as at rest.
    counts: Vec<[u32; 2]>,
    pub heats: Vec<f32>,
}

impl HeatMap {
    /// Takes in the live `counts` of the next frame, which is `generations` after the last one.
    pub fn update(&mut self, frame: Frame, counts: &[u32], generations: u64) {
        let ([columns, rows], side) = (frame.blocks_across_and_down(), frame.cells_per_pixel);
        let last = self.frame.unwrap_or(Frame { area: Default::default(), ..frame });
        let [last_columns, last_rows] = last.blocks_across_and_down();
        // For each column or row of blocks, the one that held its first cell in the last frame.
        let earlier = |count: usize, offset: i64, last_count: usize| {
            Vec::from_iter((0..count as i64).map(|block| {
                let earlier =
                    (offset + block * side as i64).div_euclid(last.cells_per_pixel as i64);
                usize::try_from(earlier).ok().filter(|&earlier| earlier < last_count)
            }))
        };
        let earlier_columns = earlier(columns, frame.area.x - last.area.x, last_columns);
        let earlier_rows = earlier(rows, frame.area.y - last.area.y, last_rows);
        let cooling = if generations > 0 { HEAT_KEPT_PER_FRAME } else { 1.0 };
        let is_odd = generations % 2 == 1;

        let activity_of =
            |change: u32| 1.0 - (-(change as f32) / (POPULATION_CHANGE_SCALE * side as f32)).exp();
        let activities: [f32; 256] = std::array::from_fn(|change| activity_of(change as u32));

        // A block's counts and heat, given its column and row in the last frame.
        let block = |count: u32, x: usize, y: usize| {
            let at = y * last_columns + x;
            let (cooled, [before, odd_before]) = (self.heats[at] * cooling, self.counts[at]);
            if side != last.cells_per_pixel {
                // The counts cannot be compared. An empty block gets none of a larger block's heat,
                // which would show as a square.
                return ([count, UNKNOWN], if count > 0 { cooled } else { 0.0 });
            } else if generations == 0 {
                return ([count, odd_before], cooled);
            } else if side == 1 {
                return ([count, UNKNOWN], if count == before { cooled } else { 1.0 });
            }
            let (compared, odd) = if is_odd { (odd_before, before) } else { (before, UNKNOWN) };
            let change = if compared == UNKNOWN { 0 } else { count.abs_diff(compared) };
            let activity =
                activities.get(change as usize).copied().unwrap_or_else(|| activity_of(change));
            let heat_if = |is_inside: bool, at: usize| if is_inside { self.heats[at] } else { 0.0 };
            let beside = heat_if(x > 0, at.wrapping_sub(1))
                .max(heat_if(x + 1 < last_columns, at + 1))
                .max(heat_if(y > 0, at.wrapping_sub(last_columns)))
                .max(heat_if(y + 1 < last_rows, at + last_columns));
            ([count, odd], cooled.max(GLOW * beside * beside).max(activity))
        };
        let (mut new_counts, mut heats) = (vec![[0; 2]; counts.len()], vec![0.0; counts.len()]);
        let new_rows = (new_counts.par_chunks_mut(columns), heats.par_chunks_mut(columns));
        (new_rows, counts.par_chunks(columns), earlier_rows)
            .into_par_iter()
            .with_min_len(MIN_ROWS_PER_TASK)
            .for_each(|((new_counts, heats), counts, y)| {
                for (column, (&count, x)) in counts.iter().zip(&earlier_columns).enumerate() {
                    let new = x.zip(y).map_or(([count, UNKNOWN], 0.0), |(x, y)| block(count, x, y));
                    new_counts[column] = new.0;
                    heats[column] = if new.1 < MIN_HEAT { 0.0 } else { new.1 };
                }
            });
        *self = Self { frame: Some(frame), counts: new_counts, heats };
    }
}
