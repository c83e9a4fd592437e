use super::*;
use crate::backend::cpu::chunk::ChunkStepper;
use crate::backend::cpu::chunk::grid::ChunkGrid;
use crate::backend::cpu::simd::SimdLevel;
use crate::objects::sorted;

#[test]
fn an_arena_has_the_cells_of_a_grid_of_chunks_after_every_pass_with_every_kind_of_vector() {
    let mut random = fastrand::Rng::with_seed(1);
    for SimdLevel { name, level } in SimdLevel::all() {
        let mut arena = Arena::new(level, Rule::default()).unwrap();
        let mut grid = ChunkGrid::new(ChunkStepper::new(Level::new(), Rule::default(), 0));
        // A straight line spreads as fast as anything can.
        for (width, height, density) in
            [(16, 16, 0.5), (1, 70, 1.0), (70, 1, 1.0), (90, 110, 0.3), (5, 5, 0.5)]
        {
            let (left, top) = (random.i64(-40..0), random.i64(-40..0));
            let square = itertools::iproduct!(left..left + width, top..top + height);
            let soup = Vec::from_iter(square.filter(|_| random.f64() < density));
            arena.clear();
            grid.clear();
            arena.flip(soup.iter().copied());
            grid.flip(soup);
            for pass in 0..12 {
                assert!(arena.has_room());
                arena.run_pass();
                grid.run_pass();
                let mut cells = Vec::new();
                arena.append_cells_in(Rect::new(-999, -999, 2000, 2000), &mut cells);
                assert_eq!(
                    sorted(cells),
                    sorted(grid.cells()),
                    "{name}, {width} by {height}, pass {pass}"
                );
            }
        }
    }
}

#[test]
fn a_cluster_is_whatever_touches_in_some_phase_and_one_that_is_too_large_is_refused() {
    let block = |x, y| [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)];
    let mut arena = Arena::new(Level::new(), Rule::default()).unwrap();
    let mut populations = |cells: &[Point], corners_touch| {
        let mut found = Vec::new();
        arena.clear();
        arena.flip(cells.iter().copied());
        let add = |rows: &[u64]| {
            found.push(rows.iter().map(|it| it.count_ones()).sum::<u32>());
            Some(())
        };
        arena.visit_clusters(corners_touch, add).map(|()| found)
    };
    assert_eq!(populations(&Vec::from_iter((0..20).flat_map(|it| block(3 * it, 0))), false), None);
    assert_eq!(populations(&Vec::from_iter((0..20).flat_map(|it| block(0, 3 * it))), false), None);
    let diagonal = [block(0, 0), block(3, 3)].concat();
    assert_eq!(populations(&diagonal, false), Some(vec![4, 4]));
    assert_eq!(populations(&diagonal, true), Some(vec![8]));
    let blinker_above_block =
        [&[(0, 0), (1, 0), (2, 0)][..], &block(1, 3), &block(90, 70)].concat();
    assert_eq!(populations(&blinker_above_block, false), Some(vec![7, 4]));
}
