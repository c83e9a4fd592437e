use super::*;
use crate::backend::gpu::{GpuSetup, ShapeChoice};
use crate::testing::{all_cells, rule, size, wait_until};
use crate::{Board, Edge, Engine};

#[test]
fn boards_are_sorted_into_kinds_by_powers_of_four() {
    let tiles = [0, 1, 2, 4, 5, 144, 1025, u64::MAX];
    let kinds = tiles.map(|tiles| BoardKind::new(Rule::default(), tiles).tiles);
    assert_eq!(kinds, [1, 1, 4, 4, 16, 256, 4096, 4096]);
}

#[test]
fn similar_shapes_can_all_run_and_lead_from_whole_tiles_to_quarters_and_back() {
    let device = &crate::testing::gpu().gpu.device;
    for shape in KernelShape::candidates(device) {
        let similar = shape.similar(device);
        assert!(similar.len() >= 2 && !similar.contains(&shape), "{shape}");
        assert!(similar.iter().all(|it| it.runs_on(device)), "{shape}");
        assert_eq!(similar.iter().any(|it| it.quarters), shape.rows <= 4, "{shape}");
        assert!(shape.by_quarters().similar(device).iter().any(|it| !it.quarters), "{shape}");
    }
}

#[test]
fn a_running_board_takes_each_shape_that_is_found_fastest_and_keeps_its_cells() {
    let gpu = Gpu::find(None).unwrap();
    let shape_choice = ShapeChoice::Tuned { after: Duration::ZERO };
    let setup = GpuSetup { shape_choice, ..GpuSetup::new(gpu.clone()) };
    // Nothing dies out under this rule, so any error would remain.
    let (rule, size) = (rule("Replicator"), size(300, 250));
    let kind = BoardKind::new(rule, 4);
    let find_fastest = |shape| record(&gpu).set_fastest(kind, shape, true);
    let first = setup.shape.with_max_rows(4);
    find_fastest(first);
    let [mut board, mut expected] = [Engine::on_gpu(setup), Engine::cpu()].map(|engine| {
        let mut board = Board::new(&engine, size, Edge::Torus, rule).unwrap();
        board.fill_soup(size.rect(), 0.4, 1).unwrap();
        board
    });
    board.step(1).unwrap();
    // Other tests slow the compiler down, so allow the board any pause.
    gpu.tuner.state.lock().kinds.get_mut(&kind).unwrap().stepped = Duration::from_secs(1 << 20);
    for shape in [first.by_quarters(), first.with_max_rows(1)] {
        find_fastest(shape);
        let has_shape = |shader: &Shader| matches!(shader, Shader::Step(it) if it.shape == shape);
        wait_until(|| {
            board.step(27).unwrap();
            gpu.kernels.shaders().iter().any(has_shape)
        });
        board.step(99).unwrap();
    }
    expected.step(board.generation()).unwrap();
    assert_eq!(all_cells(&board), all_cells(&expected));
}
