import struct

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
