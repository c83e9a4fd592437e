"""Under a rule with B0, a board with a size gives the true cells."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from oracle import batch_frames, soup

from gpulife import Batch, Board, Pattern

RULES = {"B03/S23": 0b000001100_000001001, "B0123478/S34678": 0b111011000_110011111}


@pytest.mark.parametrize("rule", RULES)
def test_arrays_and_counts_are_numpys(rule, tmp_path):
    cells = soup(9, 70)
    frames = batch_frames(cells[None], np.array([RULES[rule]]), "torus", 3)[0]
    board = Board.from_array(cells, rule=rule)
    assert_array_equal(board.copy().record_populations(3), frames.sum((1, 2)))
    other = np.random.default_rng(1).integers(3, size=cells.shape)
    for frame in frames:
        assert_array_equal(board.to_array((-1, -1, 72, 11)), np.pad(frame, 1))
        assert_array_equal(board.to_bits(), np.packbits(frame, axis=1))
        blocks = np.pad(frame, ((1, 2), (1, 1))).reshape(3, 4, 18, 4).sum((1, 3))
        assert_array_equal(board.block_counts(4, (-1, -1, 72, 12)), blocks)
        assert board.distance(Board.from_array(other, rule="/2/3")) == (frame != other).sum()
        board.save(tmp_path / "a.npy")
        assert_array_equal(np.load(tmp_path / "a.npy"), frame)
        assert Board.open(tmp_path / "a.npy", rule=rule) == board
        board.step()


@pytest.mark.parametrize("generation", [0, 1])
@pytest.mark.parametrize("rule", RULES)
def test_edits_set_the_true_cells(rule, generation):
    board, cells = Board((30, 20), rule=rule), np.zeros((20, 30))
    assert (board.population, board.bounding_box) == (0, None)
    board.step(generation)
    board[:] = 0
    board[3, 5:12:2] = cells[3, 5:12:2] = 1
    board[3, 7] = cells[3, 7] = 0
    board.place(Pattern("3o!"), 8, 14)
    cells[14, 8:11] = 1
    assert_array_equal(board, cells)
    assert board.bounding_box == (5, 3, 7, 12)
    board.rule = "Life"
    assert_array_equal(board, cells)


def test_a_pattern_of_live_space_needs_a_live_board():
    board, glider = Board(16, rule="AntiLife"), Pattern("glider", rule="AntiLife")
    with pytest.raises(ValueError, match="fill it first"):
        board.place(glider)
    board[:] = 1
    board.place(glider, 2, 2)
    board.step(4)
    assert (board.population, board.to_pattern()) == (251, glider.shifted(3, 3))


def test_only_a_batch_has_dead_edges_that_stay_dead():
    batch = Batch.from_array(np.zeros((1, 6, 6)), rule="B03/S23", edge="dead")
    batch.step(2)
    assert batch.populations == [4]
    with pytest.raises(ValueError, match="B0.*Batch"):
        Board.from_array(np.zeros((6, 6)), rule="B03/S23", edge="dead")
