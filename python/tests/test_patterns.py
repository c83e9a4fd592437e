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
        Pattern.from_array(Board.soup(100)),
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
        with pytest.raises(ValueError, match="unbounded board"):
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


def test_a_pattern_is_a_collection_of_cells():
    states = np.random.default_rng(1).integers(0, 4, (5, 200)) * (np.arange(200) // 64 != 1)
    pattern = Pattern.from_array(states, rule="WireWorld").shifted(-64, -2)
    assert len(pattern) == np.count_nonzero(states) and list(pattern) == pattern.cells()
    for (y, x), state in np.ndenumerate(np.pad(states, 1)):
        assert ((x - 65, y - 3) in pattern) == (state > 0)
        assert ((x - 65, y - 3, 2) in pattern) == (state == 2)
    assert (2**70, 0) not in pattern and len(Pattern()) == 0
    assert np.array_equal(
        Pattern.from_array(pattern.to_array(), rule="WireWorld").to_array(), states
    )


def test_parts_are_found_where_numpy_finds_them():
    cells = np.pad(np.random.default_rng(1).choice(3, (40, 150), p=[0.7, 0.15, 0.15]), 3)
    whole = Pattern.from_array(cells, rule="/2/3").shifted(-70, 0)
    for part, apart in [([[1, 2]], False), ([[2], [2]], True), ([[1]], True)]:
        wanted = np.pad(part, int(apart))
        windows = np.lib.stride_tricks.sliding_window_view(cells, wanted.shape)
        places = np.argwhere((windows == wanted).all((2, 3))) + int(apart)
        found = whole.find(Pattern.from_array(part, rule="/2/3"), apart=apart)
        assert found and found == [(x - 70, y) for y, x in places]


@pytest.mark.parametrize("side", [4, 90])
def test_a_shape_has_one_canonical_form(side):
    pattern, other = (Pattern.from_array(Board.soup(side, seed=seed)) for seed in (1, 2))
    turned = [
        it.rotated(angle) for it in (pattern, pattern.flipped()) for angle in range(0, 360, 90)
    ]
    assert {it.shifted(7, -300).canonical() for it in turned} == {pattern.canonical()}
    assert pattern.canonical() in [it.normalised() for it in turned]
    assert pattern.canonical() != other.canonical()
    assert (
        Pattern("hex-ship").rotated(90).canonical() == Pattern("hex-ship").rotated(90).normalised()
    )


@pytest.mark.parametrize("name", ["long boat", "Long-Boat", "xs7_25ac", "bo$obo$bobo$2b2o!"])
def test_every_call_takes_a_name_a_code_or_rle(name):
    boat, board = Pattern(name), Board(20)
    scene = boat | Pattern("block").shifted(9, 9)
    assert boat.canonical() == Pattern("xs7_25ac").canonical()
    assert scene.find(name) == [(0, 0)] and name in scene and "tub" not in scene
    assert scene & name == name & scene == boat and len(scene - name) == len(name ^ scene) == 4
    assert (Pattern(rule="HighLife") | name) == Pattern(boat, rule="HighLife")
    board.place(name, 3, 4)
    assert board.to_pattern() == boat.shifted(3, 4)
    assert Board.open(name) == Board.open(boat) and Board.open(boat, size=20).population == 7
    names = [it.identity.name for it in gpulife.identify_each([name, boat])]
    assert names == [it.name for it in gpulife.search_own([name, boat]).objects] * 2


def test_rules_may_be_numbers():
    high_life = gpulife.rule_number("HighLife")
    assert (high_life, gpulife.rule_string(np.int32(high_life))) == (6216, "B36/S23")
    assert all(gpulife.rule_number(gpulife.rule_string(n)) == n for n in range(0, 2**18, 4099))
    board = Board(8, rule=high_life)
    assert board.rule == Pattern("glider", rule=high_life).rule == "B36/S23"
    board.rule = 0
    assert board.rule == Pattern(rule=0).rule == Board.soup(8, rule=0).rule == "B/S"
    for wrong in [lambda: Board(rule=2**18), lambda: gpulife.rule_number("WireWorld")]:
        with pytest.raises(ValueError, match="number"):
            wrong()
