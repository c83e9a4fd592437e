import numpy as np
import pytest
from oracle import life, soup

from gpulife import Batch, Board


@pytest.mark.parametrize("backend", ["cpu", "gpu", "hashlife"])
@pytest.mark.parametrize("rule", ["Life", "345/2/4", "LifeHistory"])
def test_distances_and_block_counts_are_numpys(backend, rule):
    states = 2 if rule == "Life" else 4
    arrays = np.random.default_rng(1).integers(0, states, (2, 256, 512))
    one, other = (Board.from_array(it, rule=rule, backend=backend) for it in arrays)
    live = arrays % 2 if rule == "LifeHistory" else arrays
    assert (one.distance(other), one.distance(one)) == ((live[0] != live[1]).sum(), 0)
    for side in [1, 7, 64, 300]:
        rows = np.add.reduceat((live[0] > 0).astype(int), range(0, 256, side), 0)
        assert np.array_equal(one.block_counts(side), np.add.reduceat(rows, range(0, 512, side), 1))
    assert one.block_counts(10, (-5, -5, 10, 10)) == (live[0, :5, :5] > 0).sum()


def test_bits_go_in_and_out_as_packbits_has_them():
    cells = soup(9, 21)
    board = Board.from_bits(np.packbits(cells, axis=1), 21)
    assert np.array_equal(board, cells)
    assert np.array_equal(board.to_bits((3, 1, 11, 5)), np.packbits(cells[1:6, 3:14], axis=1))
    with pytest.raises(ValueError, match="rows of 30 bits"):
        Board.from_bits(np.packbits(cells, axis=1), 30)


def test_populations_are_recorded():
    cells = soup(40, 50)
    board = Board.from_array(cells)
    assert list(board.record_populations(11, 5)) == [life(cells, it).sum() for it in (0, 5, 10)]
    assert board.generation == 11


def test_an_array_makes_an_open_board():
    board = Board.from_array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], unbounded=True)
    board.step(400)
    assert board.bounding_box == (100, 100, 3, 3)


def test_counts_are_signed():
    board, batch = Board.from_text("2o!", size=8), Batch.soups(2, 8)
    assert list(np.diff(board.record_populations(2))) == [-2, 0]
    for counts in [board.block_counts(4), batch.populations, *batch.record_counts(2)]:
        assert counts.dtype == np.int64
