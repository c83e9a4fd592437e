"""Turns ``board[y, x]`` into a rectangle, and the cells to pick within it."""

import operator
from dataclasses import dataclass
from typing import SupportsIndex, TypeAlias

from ._results import Rect

Index: TypeAlias = SupportsIndex | slice


@dataclass(frozen=True)
class Selection:
    """The cells that an index such as ``board[2:9:3, 5]`` selects."""

    rect: Rect
    """The smallest rectangle round the selected cells."""
    array_index: tuple[int | slice, int | slice]
    """The index that picks the selected cells out of an array of ``rect``."""
    shape: tuple[int, ...]
    """The shape of the array that ``array_index`` gives."""

    @property
    def fills_rect(self) -> bool:
        """Whether every cell of ``rect`` is selected, as it is unless a slice skips some."""
        return all(isinstance(pick, int) or abs(pick.step) == 1 for pick in self.array_index)


def single_cell(key: object, axes: tuple[range, range], is_open: bool) -> tuple[int, int] | None:
    """The x and y that ``key`` selects among those of ``axes``, if it is two whole numbers."""
    if type(key) is not tuple or len(key) != 2 or slice in (type(key[0]), type(key[1])):
        return None
    return _position_on_axis(key[1], axes[0], is_open), _position_on_axis(key[0], axes[1], is_open)


def selection_of(key: Index | tuple[Index, ...], board: Rect, is_open: bool) -> Selection:
    indices = key if isinstance(key, tuple) else (key,)
    if len(indices) > 2:
        raise IndexError("a board has two dimensions, [y, x]")
    y, x = (*indices, slice(None), slice(None))[:2]
    rows = _positions_on_axis(y, range(board.y, board.y + board.height), is_open)
    columns = _positions_on_axis(x, range(board.x, board.x + board.width), is_open)
    (top, height, row_pick), (left, width, column_pick) = (
        _covering_range(rows),
        _covering_range(columns),
    )
    shape = tuple(len(axis) for axis in (rows, columns) if isinstance(axis, range))
    return Selection(Rect(left, top, width, height), (row_pick, column_pick), shape)


def _position_on_axis(index: SupportsIndex, axis: range, is_open: bool) -> int:
    position, length = operator.index(index), axis.stop - axis.start
    valid = axis if is_open else range(length)
    if position not in valid and (is_open or not -length <= position < 0):
        raise IndexError(f"{position} is off the board, which is from {valid[0]} to {valid[-1]}")
    return position if is_open else axis[position]


def _positions_on_axis(index: Index, axis: range, is_open: bool) -> int | range:
    if not isinstance(index, slice):
        return _position_on_axis(index, axis, is_open)
    if not is_open:
        return axis[index]
    if index.start is None or index.stop is None:
        raise IndexError(
            "on the unbounded board, y and x each need a position, or a start and a stop"
        )
    positions = range(index.start, index.stop, 1 if index.step is None else index.step)
    if positions and not (positions[0] in axis and positions[-1] in axis):
        raise IndexError(f"the slice leaves the board, which is from {axis[0]} to {axis[-1]}")
    return positions


def _covering_range(positions: int | range) -> tuple[int, int, int | slice]:
    """The start and length of the stretch that covers ``positions``, and their index within it."""
    if isinstance(positions, int):
        return positions, 1, 0
    if not positions:
        return 0, 0, slice(None, None, 1)
    first, last = sorted((positions[0], positions[-1]))
    return first, last - first + 1, slice(None, None, positions.step)
