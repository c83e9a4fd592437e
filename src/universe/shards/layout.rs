//! Cuts a board into one rectangle for each worker, in proportion to their speeds.

use crate::Rect;
use crate::universe::tiles::{Grid, Key};

/// For each shard, the number of its worker and the area that it owns. On a board of very few tiles,
/// some workers get no shard.
pub fn split(grid: Grid, speeds: &[u32]) -> Vec<(usize, Rect)> {
    bisect(grid, [0, 0], grid.dimensions(), 0, speeds)
}

/// Divides a rectangle of tiles among the workers that have these `speeds`, by cutting it in two
/// again and again. Each cut is across the longer side, which keeps the shards near square and so
/// keeps their rims short.
fn bisect(
    grid: Grid,
    corner: [u32; 2],
    sides: [u32; 2],
    first_worker: usize,
    speeds: &[u32],
) -> Vec<(usize, Rect)> {
    let axis = usize::from(sides[1] >= sides[0]);
    if speeds.len() == 1 || sides[axis] == 1 {
        let first = Key { column: corner[0], row: corner[1] };
        let last = Key { column: first.column + sides[0] - 1, row: first.row + sides[1] - 1 };
        return vec![(first_worker, grid.rect_of(first, last))];
    }
    let (near, far) = speeds.split_at(speeds.len() / 2);
    let total = |speeds: &[u32]| speeds.iter().map(|&speed| f64::from(speed)).sum::<f64>();
    let fair = f64::from(sides[axis]) * total(near) / total(speeds);
    let cut = (fair.round() as u32).clamp(1, sides[axis] - 1);
    let (mut near_sides, mut far_sides, mut far_corner) = (sides, sides, corner);
    near_sides[axis] = cut;
    far_sides[axis] -= cut;
    far_corner[axis] += cut;
    let far_shards = bisect(grid, far_corner, far_sides, first_worker + near.len(), far);
    [bisect(grid, corner, near_sides, first_worker, near), far_shards].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Edge;
    use crate::testing::size;

    #[test]
    fn shards_tile_the_board_in_proportion_to_speed() {
        let size = size(100_001, 70_003);
        for speeds in [&[1][..], &[3, 1], &[5, 5, 5], &[9, 1, 4, 4, 2, 7, 3], &[1; 64]] {
            let shards = split(Grid::new(size, Edge::Torus), speeds);
            assert_eq!(shards.iter().map(|it| it.1.area()).sum::<u64>(), size.rect().area());
            for &(worker, area) in &shards {
                assert_eq!(shards.iter().filter_map(|it| it.1.intersection(area)).count(), 1);
                let fair = f64::from(speeds[worker]) / f64::from(speeds.iter().sum::<u32>());
                assert!(
                    (size.rect().density(area.area().into()) / fair - 1.0).abs() < 0.05,
                    "{speeds:?}"
                );
            }
        }
    }
}
