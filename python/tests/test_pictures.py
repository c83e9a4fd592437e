import struct
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from oracle import soup

from gpulife import Board


def png_size(file):
    assert file.startswith(b"\x89PNG")
    return struct.unpack(">II", file[16:24])


def test_an_image_shows_its_region():
    cells = soup(40, 70)
    image = Board.from_array(cells).to_image((5, 10, 50, 20), longest_side=50, theme="light")
    assert_array_equal(image == 0, cells[10:30, 5:55, None].repeat(3, 2))
    with pytest.raises(ValueError, match="a theme is one of dark"):
        Board().to_image(theme="plaid")


def test_a_notebook_gets_a_small_picture_of_any_board():
    assert png_size(Board.soup((4096, 2048))._repr_png_()) == (512, 256)
    for board in (Board(), Board.open("gosper-gun"), Board.soup(9, rule="WireWorld")):
        assert max(png_size(board._repr_png_())) <= 512


def test_a_picture_is_saved(tmp_path):
    Board.soup((1000, 900)).save(tmp_path / "a.png")
    assert png_size((tmp_path / "a.png").read_bytes()) == (1000, 900)


def test_pictures_follow_the_script_of_a_boards_file(tmp_path):
    board = Board.from_text("#C [[ ZOOM 8 WIDTH 160 HEIGHT 96 COLOR ALIVE Red ]]\n3o!").copy()
    board.save(tmp_path / "a.png")
    assert png_size((tmp_path / "a.png").read_bytes()) == (160, 96)
    assert np.all(board.to_image(longest_side=20) == [255, 0, 0], axis=2).sum() == 3


def test_a_flight_is_filmed_as_video(tmp_path):
    board, path = Board.from_array(np.ones((64, 64), bool), rule="B/S012345678"), tmp_path / "a.mp4"
    views = {"view": (-96, -96, 256, 256), "end_view": (0, 0, 64, 64)}
    board.save_film(path, 4, every=2, resolution=(64, 64), **views)
    decode = ["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    frames = np.frombuffer(subprocess.check_output(decode), np.uint8).reshape(-1, 64, 64, 3)
    assert board.generation == 4
    assert (frames[:, 32, :, 1] > 200).sum(axis=1).tolist() == [16, 32, 64]
    with pytest.raises(ValueError, match="must end in"):
        board.save_film(tmp_path / "a.avi", 1)
