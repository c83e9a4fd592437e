import numpy as np
import pytest

import gpulife
from gpulife import Board, Engine


@pytest.mark.parametrize(
    ("call", "exception", "message"),
    [
        (lambda: Board.open("missing.rle"), FileNotFoundError, "missing.rle: no such file"),
        (lambda: Board.open("gosper-gun", size=5), ValueError, "does not fit"),
        (lambda: Board.from_text("what?"), ValueError, "line 1"),
        (lambda: Board(0), ValueError, "each side from 1"),
        (lambda: Board(2**40), ValueError, "each side from 1"),
        (lambda: Board(rule="B9/Q"), ValueError, "B9/Q"),
        (lambda: Board(edge="round"), ValueError, "an edge is"),
        (lambda: Board(backend="tpu"), ValueError, "a backend is"),
        (lambda: Board.soup(100, backend="hashlife").step(9), ValueError, "powers of two"),
        (lambda: Board(backend=Engine("gpu", adapter="none such")), RuntimeError, "none such"),
        (lambda: Board(backend=Engine("cpu", shards=0)), ValueError, "shards"),
        (lambda: Board.soup(10, float("nan")), ValueError, "density"),
        (lambda: Board.soup(2**30), MemoryError, "out of memory"),
        (lambda: Board.soup(9000, backend=Engine(max_memory=10**6)), MemoryError, "the limit"),
        (lambda: Board.from_array([1, 0]), ValueError, "two dimensions"),
        (lambda: Board.from_array(np.zeros((0, 3))), ValueError, "each side from 1"),
        (lambda: Board.from_array([[2]]), ValueError, "state 2"),
        (lambda: Board.from_array([[256]]), ValueError, "holds 256"),
        (lambda: Board.from_array([[-1]]), ValueError, "holds -1"),
        (lambda: Board.from_array([[np.nan]]), ValueError, "holds nan"),
        (lambda: Board.from_array([["o"]]), TypeError, "whole numbers"),
        (lambda: Board.from_bits([[True]]), TypeError, "from_array"),
        (lambda: Board(2**29).to_array(), MemoryError, "allocate"),
        (lambda: Board(5).step(-1), ValueError, "from 0"),
        (lambda: Board(5).step(1.5), TypeError, "whole number"),
        (lambda: Board(5)[5, 0], IndexError, "off the board"),
        (lambda: Board(5)[0, 0, 0], IndexError, "two dimensions"),
        (lambda: Board()[:, 0], IndexError, "a start and a stop"),
        (lambda: Board()[0, 0 : 2**70], IndexError, "leaves the board"),
        (lambda: Board(5).save("a.jpg"), ValueError, "name ends in"),
        (lambda: Board(5).save("no/such/a.rle"), FileNotFoundError, "o such file"),
        (lambda: Board(5, rule="WireWorld").census(), ValueError, "two-state"),
        (lambda: gpulife.search(1, "k", symmetry="Q7"), ValueError, "symmetry"),
    ],
)
def test_a_mistake_is_an_ordinary_exception(call, exception, message):
    with pytest.raises(exception, match=message):
        call()


@pytest.mark.parametrize("cells", [2, -1, np.ones((2, 2)), np.zeros((2, 2))])
def test_a_failed_assignment_changes_nothing(cells):
    board = Board.soup(20)
    before = board.hash
    with pytest.raises(ValueError):
        board[5:15, 5:15] = cells
    assert board.hash == before
