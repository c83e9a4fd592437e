"""Unless the GIL is released, the thread that presses Ctrl+C here never runs."""

import multiprocessing
import signal
import threading

import pytest

import gpulife
from gpulife import Board, Pattern

FOR_EVER = 2**63


def interrupt(call, meanwhile=lambda: None):
    def press():
        meanwhile()
        signal.raise_signal(signal.SIGINT)

    timer = threading.Timer(0.2, press)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        call()
    timer.join()


@pytest.mark.parametrize("backend", ["auto", "gpu", "cpu", "hashlife"])
@pytest.mark.parametrize("method", [Board.step, Board.run_until_periodic, Board.census])
def test_ctrl_c_leaves_a_whole_board(backend, method):
    board, expected = (Board.soup(512, rule="B2/S", backend=it) for it in (backend, "cpu"))
    interrupt(lambda: method(board, FOR_EVER))
    expected.step(board.generation)
    assert board.hash == expected.hash


def test_ctrl_c_ends_identify_and_search():
    interrupt(lambda: Board.soup(512, rule="B2/S").identify(FOR_EVER))
    interrupt(lambda: Pattern.from_array(Board.soup(32), rule="B2/S").advanced(2**28))
    interrupt(lambda: Board.soup(2048, rule="B2/S", backend="cpu").record_populations(2**27))
    interrupt(lambda: gpulife.search(FOR_EVER, "k_test"))


def test_a_busy_board_says_so():
    board, errors = Board.soup(512, rule="B2/S"), []

    def use_it():
        while not errors:
            try:
                repr(board)
            except RuntimeError as error:
                errors.append(str(error))

    interrupt(lambda: board.step(FOR_EVER), use_it)
    assert errors == ["the board is busy in another call"]


def stepped(board):
    board.step(10)
    return board


def test_boards_travel_between_processes():
    board = Board.soup(100)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(stepped, [board]).hash == stepped(board).hash


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_fails_rather_than_hangs():
    Board.soup(1000).step(10)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        result = pool.apply_async(Board.soup, [1000])
        with pytest.raises(RuntimeError, match="spawn"):
            result.get(60)
        for function, argument in [(stepped, Board(8)), (Pattern.advanced, Pattern("glider"))]:
            with pytest.raises(RuntimeError, match="spawn"):
                pool.map_async(function, [argument] * 2).get(60)
        assert pool.apply_async(len, [{Pattern("glider"), Pattern("3o!")}]).get(60) == 2
