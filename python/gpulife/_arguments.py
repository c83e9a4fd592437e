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
    if type(value) is int and 0 <= value < 2**64:
        return value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    number = operator.index(value)
    if not 0 <= number < 2**64:
        raise ValueError(f"{name} must be from 0 to 2^64 - 1, not {number}")
    return number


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
    if not {*map(len, rows)} <= {2, 3} or _may_be_rows_of_states(rows, states):
        raise ValueError(
            "these may be rows of states, and not cells; "
            "use Pattern.from_array, or give each cell as a tuple (x, y) or (x, y, state)"
        )
    rows = np.asarray(cells).tolist() if is_array else rows
    return [(row[0], row[1], row[2] if len(row) == 3 else 1) for row in rows]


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


def bit_rows(bits: ArrayLike, dimensions: int, width: int | None) -> tuple[States, int]:
    """Checks an array whose rows are as `numpy.packbits` gives them. Returns it, and its width."""
    if number_array(bits).dtype == np.bool_:
        raise TypeError("bits are packed eight to a byte; for an array of bools, use from_array")
    array = state_array(number_array(bits))
    if array.ndim != dimensions or (width is not None and -(-width // 8) != array.shape[-1]):
        raise ValueError(f"an array of shape {array.shape} is not rows of {width or 'some'} bits")
    return array, 8 * array.shape[-1] if width is None else width


def cell_array(cells: ArrayLike) -> NDArray[Any]:
    """Makes an array of ``cells``, which must be indexed ``[y, x]``."""
    array = number_array(cells)
    if array.ndim != 2:
        raise ValueError(f"cells are an array of two dimensions, not of shape {array.shape}")
    return array


def is_black_and_white(array: NDArray[Any]) -> bool:
    """Whether all the values are 0 or 255, as in a picture whose live cells are white."""
    # The first row, or the highest value, rules out most arrays quickly.
    return (
        array.dtype != np.bool_
        and all(some.max(initial=0).item() in (0, 255) for some in (array[:1], array))
        and bool(((array == 0) | (array == 255)).all())
    )
