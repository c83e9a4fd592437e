import numpy as np
import pytest
from numpy.testing import assert_array_equal
from oracle import LAYOUTS, brians_brain, life, soup

from gpulife import Board, Engine, Rect


@pytest.mark.parametrize(
    "backend", ["auto", "gpu", "cpu", "hashlife", "reference", Engine("cpu", shards=2)]
)
def test_a_soup_steps_as_numpy_steps_it(backend):
    cells = soup(256, 512)
    board = Board.from_array(cells, backend=backend)
    board.step(30)
    expected = life(cells, 30)
    assert_array_equal(board.to_array(), expected)
    assert (board.generation, board.population) == (30, expected.sum())


def test_a_spilled_board_does_too(tmp_path):
    cells = soup(300, 500)
    board = Board.from_array(cells, backend=Engine("cpu", shards=2, spill=tmp_path / "new"))
    board.step(10)
    assert_array_equal(board, life(cells, 10))


@pytest.mark.parametrize("backend", ["gpu", "cpu"])
def test_states_step_as_numpy_steps_them(backend):
    cells = np.random.default_rng(1).integers(3, size=(71, 301))
    board = Board.from_array(cells, rule="BriansBrain", backend=backend)
    board.step(9)
    assert board.states == 3
    assert_array_equal(board, brians_brain(cells, 9))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_gives_the_same_board(layout):
    cells = soup(33, 71)
    array = Board.from_array(LAYOUTS[layout](cells)).to_array()
    assert array.dtype == np.uint8
    assert_array_equal(array, cells)


def test_an_array_of_several_bands_comes_back():
    cells = soup(4201, 4099)
    assert np.array_equal(Board.from_array(cells).to_array(), cells)


def test_a_region_is_zero_off_the_board():
    cells = soup(9, 11)
    assert_array_equal(Board.from_array(cells).to_array((-2, -2, 15, 13)), np.pad(cells, 2))


def test_slices_read_and_write_as_an_arrays_do():
    random = np.random.default_rng(1)
    cells = random.integers(4, size=(21, 70))
    board = Board.from_array(cells, rule="345/2/4")

    def index(length):
        if random.random() < 0.3:
            return random.integers(-length, length)
        ends = [random.choice([None, *range(-length - 2, length + 2, 3)]) for _ in range(2)]
        return slice(*ends, random.choice([None, 1, -1, 2, -3]))

    for _ in range(300):
        key = (index(21), index(70)) if random.random() < 0.9 else index(21)
        assert np.shape(board[key]) == cells[key].shape
        assert_array_equal(board[key], cells[key])
        values = random.integers(4, size=cells[key].shape if random.random() < 0.6 else ())
        board[key] = cells[key] = values
        assert_array_equal(board, cells)


def test_the_open_board_is_indexed_from_its_middle():
    board = Board()
    assert board.to_array().shape == (0, 0) and board.bounding_box is None
    glider = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
    board[-5:-2, -1:2] = glider
    board.step(4)
    assert board.bounding_box == Rect(x=0, y=-4, width=3, height=3)
    assert (board[-4, 1], board[-4, 0]) == (1, 0)
    assert_array_equal(board.to_array(), glider)
    board[-(10**8) : 10**8, -(10**8) : 10**8] = 0
    assert board.population == 0


def test_a_bounding_box_is_in_the_boards_indices():
    board = Board((11, 8))
    board[2, 7:10] = True
    assert board.bounding_box == Rect(7, 2, 3, 1)
    assert board.census(0).objects[0].example.x == 7


def test_text_takes_a_size_an_edge_and_a_rule():
    board = Board.from_text("x = 3, y = 1, rule = B3/S23\n3o!", size=(9, 5), edge="dead", rule="B2")
    assert (board.width, board.height, board.edge, board.rule) == (9, 5, "dead", "B2/S")
    assert board.population == 3


def test_boards_are_equal_if_their_cells_are():
    cells = soup(8, 8)
    kinds = [("Life", "cpu"), ("Life", "hashlife"), ("AntiLife", "cpu"), ("LifeHistory", "cpu")]
    boards = [Board.from_array(cells, rule=rule, backend=backend) for rule, backend in kinds]
    assert all(one == other for one in boards for other in boards)
    for index, board in enumerate(boards):
        changed = board.copy()
        changed[3, 4] = 1 - board[3, 4]
        assert all(changed != other and other != changed for other in boards), index
    marked = Board.from_array(np.where(cells, 1, 2), rule="LifeHistory")
    assert all(marked != other for other in boards)
    assert Board(8) == Board(8) != Board(9) and Board() != Board(rule="AntiLife")
    assert (Board(8) != np.zeros((8, 8))).sum() == 0
    with pytest.raises(TypeError, match="unhashable"):
        hash(Board(8))


def test_white_is_alive_under_a_two_state_rule():
    picture = np.array([[0, 255], [255, 255]], np.uint8)
    assert_array_equal(Board.from_array(picture).to_array(), picture // 255)
    assert_array_equal(Board.from_array(picture, rule="/2/256").to_array(), picture)
    with pytest.raises(ValueError, match="255"):
        Board.from_array([[1, 255]])
