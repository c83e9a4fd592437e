"""Checks Python's values, and converts them for the native module."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

States: TypeAlias = NDArray[np.uint8]
Size: TypeAlias = int | tuple[int, int]


def checked_count(value: SupportsIndex | float, name: str) -> int:
    """Checks that ``value`` fits a ``u64``. A whole float such as ``1e6`` is accepted too."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    number = operator.index(value)
    if not 0 <= number < 2**64:
        raise ValueError(f"{name} must be from 0 to 2^64 - 1, not {number}")
    return number


def optional_sides(size: Size | None) -> tuple[int, int] | None:
    return None if size is None else both_sides(size)


def both_sides(size: Size) -> tuple[int, int]:
    """The width and the height. A single number is the side of a square."""
    width, height = size if isinstance(size, tuple | list) else (size, size)
    return checked_count(width, "a side"), checked_count(height, "a side")


def number_array(cells: ArrayLike) -> NDArray[Any]:
    """Makes an array of ``cells``, which must be bools or numbers."""
    array = np.asarray(cells)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"cells must be bools or whole numbers, not {array.dtype}")
    return array


def state_array(array: NDArray[Any]) -> States:
    """Converts to ``uint8`` in C order. An array that is already in that form is not copied."""
    if array.dtype in (np.bool_, np.uint8):
        return np.asarray(array.view(np.uint8), order="C")
    with np.errstate(invalid="ignore"):
        converted = array.astype(np.uint8, order="C")
    is_wrong = converted != array
    if is_wrong.any():
        raise ValueError(
            f"the array holds {array[is_wrong][0]}, and a state is a whole number from 0 to 255"
        )
    return converted


def cell_list(cells: Iterable[Sequence[int]], states: int) -> list[tuple[int, int, int]]:
    """Gives each cell as ``(x, y, state)``. It refuses what may be rows of states instead."""
    is_array = hasattr(cells, "__array__")
    rows = list(np.asarray(cells) if is_array else cells)
    if any(len(row) not in (2, 3) for row in rows) or _may_be_rows_of_states(rows, states):
        raise ValueError(
            "these may be rows of states, and not cells; "
            "use Pattern.from_array, or give each cell as a tuple (x, y) or (x, y, state)"
        )
    return [(x, y, state[0] if state else 1) for x, y, *state in rows]


def _may_be_rows_of_states(rows: list[Any], states: int) -> bool:
    """Rows of two or three numbers can be read either way, so their type and values decide."""
    if not rows:
        return False
    if isinstance(rows[0], np.ndarray) and rows[0].dtype in (np.bool_, np.uint8):
        return True
    if not all(0 <= value < states or value == 255 for row in rows for value in row):
        return False
    if isinstance(rows[0], tuple):
        return states == 2 and any(row[2:] == (0,) for row in rows)
    # Lists of distinct positions, such as those of a block, are how JSON gives cells.
    are_positions = len(rows[0]) == 2 and len(set(map(tuple, rows))) == len(rows)
    return isinstance(rows[0], np.ndarray) or not are_positions
