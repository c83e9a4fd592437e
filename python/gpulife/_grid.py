"""A board's cells as NumPy sees them: positions, indexing, and copying to arrays."""

import os
from collections.abc import Iterator
from functools import cached_property
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arguments import States, checked_count, number_array, state_array
from ._indexing import Index, selection_of, single_cell
from ._results import Rect

# Arrays are copied in bands of rows with about this many cells. Converting a band takes little
# memory, and Ctrl+C is handled between bands.
_CELLS_PER_BAND = 1 << 24
# Blocks are counted in bands of about this many, so that their counts stay in the cache.
_BLOCKS_PER_BAND = 1 << 19
_MAX_BLOCK_SIDE = 65_535


class Grid:
    """The base class of `Board`, with the methods that read and write rectangles of cells.

    Python indexes a board that has a size from its top-left, as it does an array. The native module
    counts from the board's middle, so `_to_native` and `_from_native` convert between the two.
    """

    _core: _native.Board

    @property
    def width(self) -> int:
        """The width in cells. The unbounded board gives 2^30, though its cells can go further."""
        return self._core.size()[0]

    @property
    def height(self) -> int:
        """The height in cells."""
        return self._core.size()[1]

    @property
    def bounding_box(self) -> Rect | None:
        """The smallest rectangle round the cells that are not in state 0, if there are any."""
        box = self._core.bounding_box()
        return None if box is None else self._from_native(Rect(*box))

    def to_array(self, region: tuple[int, int, int, int] | None = None) -> States:
        """A new ``uint8`` array of states, indexed ``[y, x]``.

        ``region`` is ``(x, y, width, height)``. Any part of it that is off the board is 0. The
        default is the whole board, or the unbounded board's bounding box.
        """
        rect = self._region(region)
        array = np.empty((rect.height, rect.width), np.uint8)
        for rows, band in split_into_bands(rect):
            self._core.read(self._to_native(band), array[rows])
        return array

    def to_bits(self, region: tuple[int, int, int, int] | None = None) -> States:
        """The live cells of `to_array`'s region, with each row as `numpy.packbits` gives it."""
        rect = self._region(region)
        array = np.empty((rect.height, -(-rect.width // 8)), np.uint8)
        for rows, band in split_into_bands(rect):
            self._core.read_bits(self._to_native(band), array[rows])
        return array

    def block_counts(
        self, side: int, region: tuple[int, int, int, int] | None = None
    ) -> NDArray[np.int64]:
        """The live cells in each square of ``side``, from the top-left of `to_array`'s region."""
        rect, side = self._region(region), checked_count(side, "a side")
        if not 1 <= side <= _MAX_BLOCK_SIDE:
            raise ValueError(f"a block's side is from 1 to {_MAX_BLOCK_SIDE}")
        counts = np.empty((-(-rect.height // side), -(-rect.width // side)), np.int64)
        rows_per_band = max(_BLOCKS_PER_BAND // max(counts.shape[1], 1), 1)
        for rows, band in split_into_bands(rect, rows_per_band * side):
            some = counts[rows.start // side : rows.stop // side]
            self._core.block_counts(self._to_native(band), side, some)
        return counts

    def to_image(
        self,
        region: tuple[int, int, int, int] | None = None,
        *,
        longest_side: int = 800,
        theme: str | None = None,
    ) -> NDArray[np.uint8]:
        """An RGB picture of shape ``(height, width, 3)``, as matplotlib and Pillow take it.

        The default region is the board, or the live part of a mostly empty one. Where a pixel
        holds many cells, it is shaded by their density. The LifeViewer script of a board's file
        sets the default region and theme, and adds its labels.
        """
        area = None if region is None else self._to_native(Rect(*region))
        return self._core.image(area, longest_side, theme)

    def save_film(
        self,
        path: str | os.PathLike[str],
        generations: int,
        *,
        every: int | None = None,
        view: tuple[int, int, int, int] | None = None,
        end_view: tuple[int, int, int, int] | None = None,
        resolution: tuple[int, int] | None = None,
        theme: str | None = None,
        grid: bool | None = None,
        frame_delay: int | None = None,
    ) -> None:
        """Advances the board, and films that as ``.gif``, or with ffmpeg as ``.mp4`` or ``.webm``.

        The keywords are the options of ``gpulife run``. With ``end_view``, the camera flies there
        from ``view``. Each is an ``(x, y, width, height)``. ``frame_delay`` is in milliseconds.
        """
        views = [None if it is None else self._to_native(Rect(*it)) for it in (view, end_view)]
        every = None if every is None else checked_count(every, "every")
        timing = (checked_count(generations, "generations"), every, frame_delay)
        self._core.save_film(path, timing, views, (theme, resolution, grid))

    @overload
    def __getitem__(self, key: tuple[SupportsIndex, SupportsIndex]) -> int: ...
    @overload
    def __getitem__(self, key: Index | tuple[slice, Index] | tuple[Index, slice]) -> States: ...
    def __getitem__(self, key: Index | tuple[Index, ...]) -> int | States:
        if cell := single_cell(key, self._native_axes, self._is_open):
            return self._core.cell(*cell)
        selection = selection_of(key, self._rect, self._is_open)
        picked = self.to_array(selection.rect)[selection.array_index]
        return picked if selection.shape else int(picked)

    def __setitem__(self, key: Index | tuple[Index, ...], cells: ArrayLike) -> None:
        if cell := single_cell(key, self._native_axes, self._is_open):
            is_state = isinstance(cells, int) and 0 <= cells <= 255
            state = cells if is_state else state_array(number_array(cells)).reshape(()).item()
            return self._core.set_cell(*cell, state)  # type: ignore[arg-type]
        selection = selection_of(key, self._rect, self._is_open)
        rect, values = selection.rect, state_array(number_array(cells))
        picked = np.broadcast_to(values, selection.shape)
        if not selection.fills_rect:
            array = self.to_array(rect)
        elif values.any():
            array = np.empty((rect.height, rect.width), np.uint8)
        else:
            return self._core.clear_states(self._to_native(rect))
        array[selection.array_index] = picked
        self._core.write(self._to_native(rect), array)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a board's cells are packed, so its array is always a copy")
        return np.asarray(self.to_array(), dtype)

    @cached_property
    def _native_axes(self) -> tuple[range, range]:
        """Each x and each y of the board, in the native module's coordinates."""
        x, y, width, height = self._core.rect()
        return range(x, x + width), range(y, y + height)

    @cached_property
    def _is_open(self) -> bool:
        return self.width == self.height == _native.OPEN_SIDE

    @cached_property
    def _rect(self) -> Rect:
        return self._from_native(Rect(*self._core.rect()))

    @cached_property
    def _origin(self) -> tuple[int, int]:
        """The position of ``board[0, 0]`` in the native module's coordinates."""
        return (0, 0) if self._is_open else self._core.rect()[:2]

    def _region(self, region: tuple[int, int, int, int] | None) -> Rect:
        if region is None:
            return (self.bounding_box or Rect(0, 0, 0, 0)) if self._is_open else self._rect
        return Rect(*region)

    def _to_native(self, rect: Rect) -> Rect:
        x, y = self._origin
        return Rect(int(rect.x) + x, int(rect.y) + y, rect.width, rect.height)

    def _from_native(self, rect: Rect) -> Rect:
        x, y = self._origin
        return Rect(rect.x - x, rect.y - y, rect.width, rect.height)


def split_into_bands(rect: Rect, height: int | None = None) -> Iterator[tuple[slice, Rect]]:
    """Cuts ``rect`` into bands of rows. Yields each band's rows in an array, and its rectangle."""
    if rect.width == 0:
        return
    height = height or max(_CELLS_PER_BAND // rect.width, 1)
    for top in range(0, rect.height, height):
        band = Rect(rect.x, rect.y + top, rect.width, min(height, rect.height - top))
        yield slice(top, top + height), band
