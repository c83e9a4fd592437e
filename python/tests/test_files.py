import base64
import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from oracle import LAYOUTS, soup

from gpulife import Board, Engine, Pattern


@pytest.mark.parametrize("layout", LAYOUTS)
def test_what_numpy_saves_opens(tmp_path, layout):
    cells = soup(133, 71)
    np.save(tmp_path / "a.npy", LAYOUTS[layout](cells))
    assert_array_equal(Board.open(tmp_path / "a.npy"), cells)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_every_version_of_npy_opens_with_states(tmp_path, version):
    cells = np.random.default_rng(1).integers(256, size=(2100, 2050), dtype=np.uint8).T
    with open(tmp_path / "a.npy", "wb") as file:
        np.lib.format.write_array(file, cells, version)
    assert np.array_equal(Board.open(tmp_path / "a.npy", rule="345/2/256"), cells)


def test_an_npz_of_one_array_opens(tmp_path):
    np.savez_compressed(tmp_path / "a.npz", soup(5, 6))
    assert_array_equal(Board.open(tmp_path / "a.npz"), soup(5, 6))


def test_numpy_loads_what_is_saved(tmp_path, caplog):
    board = Board.soup((71, 33), rule="BriansBrain")
    board.step(3)
    board.save(tmp_path / "a.npy")
    assert_array_equal(np.load(tmp_path / "a.npy"), board)
    assert "does not keep the rule" in caplog.text


@pytest.mark.parametrize("name", ["a.rle", "a.mc.gz", "a.gpulife"])
def test_a_saved_board_carries_on(tmp_path, name):
    board = Board.soup((71, 33), 0.3, 7, edge="dead", rule="HighLife")
    board.step(5)
    board.save(tmp_path / name)
    opened = Board.open(str(tmp_path / name))
    assert repr(opened) == "<Board 71x33 dead, B36/S23, generation 5>"
    assert opened.hash == board.hash


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda board: pickle.loads(pickle.dumps(board))]
)
def test_a_copy_is_whole_and_independent(duplicate):
    board = Board.soup(50, edge="klein", rule="WireWorld", backend=Engine("reference"))
    board.step(2)
    other = duplicate(board)
    assert (repr(other), other.backend, other.hash) == (repr(board), "reference", board.hash)
    other.step()
    assert board.generation == 2 and other.hash != board.hash


def test_pickles_of_the_first_release_still_load():
    text = (
        "gASVBgIAAAAAAACMB2dwdWxpZmWUjAVCb2FyZJSTlCmBlEO4iUdQVUxJRkUBAAAAcwAAAL9whCV7IndpZHRoIjoy"
        "MCwiaGVpZ2h0IjoyMCwiZWRnZSI6InRvcnVzIiwicnVsZSI6IkIzNi9TMjMiLCJnZW5lcmF0aW9uIjozLCJuYW1l"
        "IjoiZ2xpZGVyIiwiYXV0aG9yIjpudWxsLCJjb21tZW50cyI6W119ctc5Jyi1L/0ESAUBAKABAAEAAQABAAAABgAB"
        "AAIAAAADAAYQALsMPMrAA29YTcDKw5RoAIwGRW5naW5llJOUKYGUfZQojAdiYWNrZW5klIwDY3B1lIwHYWRhcHRl"
        "cpROjAptYXhfbWVtb3J5lEoAAABAjAZzaGFyZHOUTowFc3BpbGyUTnVihpRiaACMB1BhdHRlcm6Uk5QpgZRDxIlH"
        "UFVMSUZFAQAAAH4AAABiqO7XeyJ3aWR0aCI6MTA3Mzc0MTgyNCwiaGVpZ2h0IjoxMDczNzQxODI0LCJlZGdlIjoi"
        "dG9ydXMiLCJydWxlIjoiQjMvUzIzIiwiZ2VuZXJhdGlvbiI6MCwibmFtZSI6bnVsbCwiYXV0aG9yIjpudWxsLCJj"
        "b21tZW50cyI6W119j1EtESi1L/0ESA0BAKABAAAAwP///wQAAQUCBoADAAAAAAUAoAggBza7SUQBkHndPSqUYoaU"
        "Lg=="
    )
    board, pattern = pickle.loads(base64.b64decode(text))
    assert (board.hash, board.rule, board.generation, board.width) == (
        "804a7ee524e10381",
        "B36/S23",
        3,
        20,
    )
    assert board[:, :].sum() == 5 and pattern == Pattern("glider").shifted(-9, 4)
    assert Board.soup(500, seed=1).hash == "3a9a839200bdac7f"
