"""The unbounded board, far beyond the middle that the tile engines hold."""

import pickle
from pathlib import Path

import pytest

from gpulife import Board, Pattern, Rect


def test_cells_far_from_the_middle_are_read_edited_and_pickled() -> None:
    board, far = Board.open("glider"), 2**58
    start = board.to_array()
    board.step(4 * far)
    assert (board.bounding_box, board.width) == (Rect(far, far, 3, 3), 2**30)
    assert (board[far : far + 3, far : far + 3] == start).all()
    board[-far, far + 1] = 1
    assert board.bounding_box == Rect(far, -far, 3, 2 * far + 3)
    assert pickle.loads(pickle.dumps(board)) == board
    pattern = board.to_pattern()
    assert pickle.loads(pickle.dumps(pattern)) == pattern
    assert Pattern("glider").shifted(far, far) & pattern == Pattern("glider").advanced(4 * far)
    with pytest.raises(ValueError, match="only on HashLife"):
        Board(backend="cpu")[far, 0] = 1


def test_a_population_of_over_64_bits_is_exact(tmp_path: Path) -> None:
    levels = "".join(f"{n + 3} {n} {n} {n} {n}\n" for n in range(1, 48))
    (tmp_path / "field.mc").write_text(f"[M2]\n$.**$.**$\n{levels}")
    board = Board.open(tmp_path / "field.mc")
    assert board.population == 2**96
    assert board.record_populations(2).tolist() == [2**96] * 3
    with pytest.raises(ValueError, match="limit for a pattern"):
        board.to_pattern()
