import pickle
import random

import numpy as np
import pytest

import gpulife
from gpulife import Board, Pattern

GLIDER = Pattern("glider")


def test_patterns_move_and_combine_as_sets_of_cells_do():
    pick = random.Random(1).randrange
    one, other = ({(pick(-80, 80), pick(-4, 4)) for _ in range(300)} for _ in range(2))
    a, b = Pattern(one), Pattern(other)
    for pattern, cells in [
        (a | b, one | other),
        (a & b, one & other),
        (a ^ b, one ^ other),
        (a - b, one - other),
        (a.shifted(70, -3), {(x + 70, y - 3) for x, y in one}),
        (a.rotated(90), {(-y, x) for x, y in one}),
        (a.rotated(-90), {(y, -x) for x, y in one}),
        (a.rotated(180), {(-x, -y) for x, y in one}),
        (a.flipped("x"), {(-x, y) for x, y in one}),
        (a.flipped("y"), {(x, -y) for x, y in one}),
    ]:
        assert set(pattern.cells()) == cells


def test_a_pattern_is_a_value():
    assert GLIDER.advanced(4) == GLIDER.shifted(1, 1) != GLIDER
    assert len({GLIDER.advanced(n).normalised() for n in range(20)}) == 4
    assert Pattern("glider", rule="HighLife") != GLIDER and not GLIDER - GLIDER
    flashing = Pattern("2o$o!", rule="B02a8/S012ae4")
    assert flashing.advanced(1).advanced(2) == flashing.advanced(3)
    for pattern in [
        GLIDER.shifted(-9, 4),
        Pattern([(0, 0, 3)], rule="WireWorld"),
        flashing.advanced(),
        Pattern(),
    ]:
        assert Pattern(pattern.to_rle()) == pickle.loads(pickle.dumps(pattern)) == pattern


def test_one_pattern_is_found_in_another():
    ash, block = Pattern("r-pentomino").advanced(1103), Pattern("2o$2o!")
    found = ash.find(block)
    assert len(found) == 8 and all(not block.shifted(*it) - ash for it in found)
    assert (Pattern("3o$3o!").find(block), Pattern("3o$3o!").find(block, apart=False)) == (
        [],
        [(0, 0), (1, 0)],
    )


def test_a_pattern_is_asked_about_and_placed():
    pair = GLIDER.rotated(180).shifted(-10, -3) | GLIDER
    assert (pair.census().objects[0].count, GLIDER.identify().name) == (2, "glider")
    board = Board(20)
    board.place(GLIDER, 5, 7)
    assert (board[7:10, 5:8] == GLIDER.to_array()).all() and board.to_pattern() == GLIDER.shifted(
        5, 7
    )
    for wrong in [
        lambda: board.place(GLIDER, 19, 0),
        lambda: GLIDER.rotated(45),
        lambda: GLIDER | Pattern(rule="Seeds"),
    ]:
        with pytest.raises(ValueError):
            wrong()


def test_a_pattern_refuses_a_bounded_surface(tmp_path):
    for make in [
        lambda: Pattern("glider", rule="B3/S23:T8,8"),
        lambda: Pattern([(0, 0)], rule="B3/S23:T8,8"),
        lambda: Pattern("x = 3, y = 1, rule = B3/S23:P8,8\n3o!"),
        lambda: gpulife.search(1, "k_test", rule="B3/S23:T8,8"),
    ]:
        with pytest.raises(ValueError, match="open board"):
            make()
    np.save(tmp_path / "a.npy", GLIDER.to_array())
    assert Pattern(tmp_path / "a.npy").normalised() == GLIDER == Pattern("glider", rule="Life:T0,0")


def test_an_array_is_not_taken_for_a_list_of_cells():
    array = GLIDER.to_array()
    rows = [array.tolist(), list(array), list(map(tuple, array.tolist())), [[1, 1], [1, 1]]]
    for cells in [array, array.astype(int), array > 0, np.eye(2), np.eye(5), Board(3), *rows]:
        with pytest.raises(ValueError, match="from_array"):
            Pattern(cells)
    with pytest.raises(ValueError, match="from_array"):
        Pattern([[0, 3, 1], [2, 3, 3]], rule="WireWorld")
    assert Pattern.from_array(array) == Pattern(np.array(GLIDER.cells())) == GLIDER
    assert Pattern([[0, 0], [1, 0], [0, 1], [1, 1]]) == Pattern("2o$2o!")


def test_phases_do_not_mix():
    odd = Pattern("glider", rule="B03/S23").advanced(1)
    even = Pattern(odd.cells(), rule=odd.rule)
    assert (odd.phase, even.phase) == (1, 0)
    assert Pattern(odd.cells(), rule=odd.rule, phase=1) == odd == odd | odd != even
    for mix in [
        lambda: odd | even,
        lambda: even - odd,
        lambda: odd.find(even),
        lambda: even.to_board().place(odd),
        lambda: Pattern("glider", phase=1),
    ]:
        with pytest.raises(ValueError, match="phase"):
            mix()
