"""The board."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arguments import Size, States, count, numbers, sides, states
from ._engine import Engine, opened
from ._indexing import Index, select
from ._results import Census, CensusEntry, Cycle, Identity, Rect, identity_of

if TYPE_CHECKING:
    from ._pattern import Pattern

# Arrays move in bands, so that conversions take little memory and Ctrl+C is answered.
_CELLS_AT_ONCE = 1 << 24
_NOTEBOOK_PIXELS = 512


class Board:
    """A grid of cells that steps under a rule. Only its live parts take memory or time.

    ``board[y, x]`` reads and writes cells, with positions or slices. A board with a size is indexed
    as its array is, from the top-left. The open board, which has none, is indexed from its middle,
    so there a negative position is above or to the left.

    Every way to make one takes these, in place of the pattern's own:

    - ``size``: a side, or ``(width, height)``. Without one, it is the open board.
    - ``edge``: ``torus`` (the default), ``dead``, ``mirror``, ``klein`` and so on.
    - ``rule``: such as ``B36/S23``, ``BriansBrain`` or a ``.rule`` file. The default is Life.
    - ``backend``: ``auto``, ``gpu``, ``cpu``, ``hashlife``, ``reference`` or an `Engine`.

    Under a rule with B0, arrays and cells are inverted, as in Golly, so that the background stays
    0. With S8 that is so at every generation, and without it at the odd ones.
    """

    _core: _native.Board
    _backend: str | Engine

    def __init__(
        self,
        size: Size | None = None,
        *,
        edge: str | None = None,
        rule: str | None = None,
        backend: str | Engine = "auto",
    ) -> None:
        """An empty board."""
        self._core = _native.Board(opened(backend), None, None, sides(size), edge, rule)
        self._backend = backend

    @classmethod
    def open(
        cls,
        pattern: str | os.PathLike[str],
        *,
        size: Size | None = None,
        edge: str | None = None,
        rule: str | None = None,
        backend: str | Engine = "auto",
    ) -> Board:
        """A file in any format, a built-in name such as ``acorn``, or an apgcode."""
        native = _native.Board(opened(backend), pattern, None, sides(size), edge, rule)
        return cls._holding(native, backend)

    @classmethod
    def from_text(
        cls,
        text: str,
        *,
        size: Size | None = None,
        edge: str | None = None,
        rule: str | None = None,
        backend: str | Engine = "auto",
    ) -> Board:
        """The text of a pattern file, such as the RLE ``bo$2bo$3o!``."""
        native = _native.Board.from_bytes(opened(backend), text.encode(), sides(size), edge, rule)
        return cls._holding(native, backend)

    @classmethod
    def soup(
        cls,
        size: Size,
        density: float = 0.5,
        seed: int = 0,
        *,
        edge: str | None = None,
        rule: str | None = None,
        backend: str | Engine = "auto",
    ) -> Board:
        """Random cells: the same as ``gpulife run --soup DENSITY --seed SEED`` makes."""
        soup = density, count(seed, "a seed")
        native = _native.Board(opened(backend), None, soup, sides(size), edge, rule)
        return cls._holding(native, backend)

    @classmethod
    def from_array(
        cls,
        cells: ArrayLike,
        *,
        unbounded: bool = False,
        edge: str | None = None,
        rule: str | None = None,
        backend: str | Engine = "auto",
    ) -> Board:
        """A board of the array's shape, indexed ``[y, x]``. The values are bools or states.

        With ``unbounded`` it is the open board instead, with the array's top-left at (0, 0).
        Under a two-state rule, an array of only 0 and 255 is a picture whose live cells are white.
        """
        array = numbers(cells)
        if array.ndim != 2:
            raise ValueError(
                f"a board is an array of two dimensions, and this one has shape {array.shape}"
            )
        height, width = array.shape
        board = cls(None if unbounded else (width, height), edge=edge, rule=rule, backend=backend)
        bands = list(_bands(Rect(0, 0, width, height)))
        is_picture = board.states == 2 and all(_is_black_and_white(array[at]) for at, _ in bands)
        for rows, band in bands:
            some = array[rows] != 0 if is_picture else array[rows]
            board._core.write(board._from_middle(band), states(some))
        return board

    @classmethod
    def from_bits(
        cls,
        bits: ArrayLike,
        width: int | None = None,
        *,
        unbounded: bool = False,
        edge: str | None = None,
        rule: str | None = None,
        backend: str | Engine = "auto",
    ) -> Board:
        """Like `from_array`, from rows as `numpy.packbits` gives them.

        ``width`` is needed unless it is a multiple of 8.
        """
        array = states(numbers(bits))
        if array.ndim != 2 or (width is not None and -(-width // 8) != array.shape[1]):
            raise ValueError(
                f"an array of shape {array.shape} is not rows of {width or 'some'} bits"
            )
        size = (8 * array.shape[1] if width is None else width), len(array)
        board = cls(None if unbounded else size, edge=edge, rule=rule, backend=backend)
        for rows, band in _bands(Rect(0, 0, *size)):
            board._core.write_bits(board._from_middle(band), array[rows])
        return board

    @property
    def width(self) -> int:
        """Cells across. The open board has 2^30."""
        return self._core.rect()[2]

    @property
    def height(self) -> int:
        """Cells down."""
        return self._core.rect()[3]

    @property
    def edge(self) -> str:
        """What lies beyond the border."""
        return self._core.edge()

    @property
    def rule(self) -> str:
        """The rule. Setting it keeps the cells."""
        return self._core.rule()

    @rule.setter
    def rule(self, rule: str) -> None:
        self._core.set_rule(rule)

    @property
    def states(self) -> int:
        """How many states the rule has."""
        return self._core.states()

    @property
    def backend(self) -> str:
        """The engine that it is on now."""
        return self._core.backend()

    @property
    def generation(self) -> int:
        """The number of the current generation."""
        return self._core.generation()

    @property
    def population(self) -> int:
        """How many cells are not in state 0, or under a History or Super rule in odd states."""
        return self._core.population()

    @property
    def hash(self) -> str:
        """16 hex digits that depend only on the cells and their positions, as the command's do."""
        return f"{self._core.hash():016x}"

    @property
    def bounding_box(self) -> Rect | None:
        """The smallest rectangle round the cells that are not in state 0, if there are any."""
        extent = self._core.extent()
        return None if extent is None else self._as_indexed(Rect(*extent))

    def step(self, generations: int = 1) -> None:
        """Advances. Ctrl+C, or running out of memory, leaves it whole at an earlier generation."""
        self._core.step(count(generations, "generations"))

    def run_until_periodic(self, limit: int) -> Cycle | None:
        """Advances until the board is seen to repeat, or else by ``limit`` generations."""
        cycle = self._core.run_until_periodic(count(limit, "the limit"))
        return None if cycle is None else Cycle(*cycle)

    def identify(self, limit: int = _native.IDENTIFY_LIMIT) -> Identity:
        """Says what the pattern is, from a copy that runs for at most ``limit`` generations."""
        return identity_of(*self._core.identify(count(limit, "the limit")))

    def census(self, limit: int = _native.CENSUS_LIMIT) -> Census:
        """Advances until it has settled, or by ``limit`` generations, and counts its objects."""
        census = json.loads(self._core.census(count(limit, "the limit")))
        for entry in census["objects"]:
            entry["example"] = self._as_indexed(Rect(**entry["example"]))
        return Census([CensusEntry(**entry) for entry in census.pop("objects")], **census)

    def to_array(self, region: tuple[int, int, int, int] | None = None) -> States:
        """A new ``uint8`` array of states, indexed ``[y, x]``.

        ``region`` is ``(x, y, width, height)``, and is 0 where it leaves the board. The default is
        the whole board, or the open board's bounding box.
        """
        rect = self._region(region)
        array = np.empty((rect.height, rect.width), np.uint8)
        for rows, band in _bands(rect):
            self._core.read(self._from_middle(band), array[rows])
        return array

    def to_bits(self, region: tuple[int, int, int, int] | None = None) -> States:
        """The live cells of `to_array`'s region, with each row as `numpy.packbits` gives it."""
        rect = self._region(region)
        array = np.empty((rect.height, -(-rect.width // 8)), np.uint8)
        for rows, band in _bands(rect):
            self._core.read_bits(self._from_middle(band), array[rows])
        return array

    def block_counts(
        self, side: int, region: tuple[int, int, int, int] | None = None
    ) -> NDArray[np.uint32]:
        """The live cells in each square of ``side``, from the top-left of `to_array`'s region."""
        rect, side = self._region(region), count(side, "a side")
        counts = self._core.block_counts(self._from_middle(rect), side)
        return counts.reshape(-(-rect.height // side), -(-rect.width // side))

    def distance(self, other: Board) -> int:
        """How many cells differ from those of another board of the same size."""
        if not isinstance(other, Board):
            raise TypeError(f"a distance is between two boards, and this is {type(other).__name__}")
        return self._core.distance(other._core)

    def record_populations(self, generations: int, every: int = 1) -> NDArray[np.uint64]:
        """Advances, and returns the population now and after each ``every`` generations."""
        return self._core.record_populations(
            count(generations, "generations"), count(every, "every")
        )

    def to_image(
        self,
        region: tuple[int, int, int, int] | None = None,
        *,
        longest_side: int = 800,
        theme: str = "dark",
    ) -> NDArray[np.uint8]:
        """An RGB picture of shape ``(height, width, 3)``, as matplotlib and Pillow take it.

        The default region is the board, or the live part of a mostly empty one. Where a pixel
        holds many cells, it is shaded by their density.
        """
        area = None if region is None else self._from_middle(Rect(*region))
        return self._core.image(area, longest_side, theme)

    def to_pattern(self) -> Pattern:
        """Its cells and rule as a `Pattern`, at the positions by which they are indexed."""
        from ._pattern import Pattern

        x, y = self._origin
        return Pattern._holding(self._core.to_pattern()).shifted(-x, -y)

    def place(self, pattern: Pattern, x: int = 0, y: int = 0) -> None:
        """Adds a pattern's cells, with its (0, 0) at ``board[y, x]``. They must all fit."""
        left, top = self._origin
        self._core.place(pattern._core, left + x, top + y)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Saves as ``.rle``, ``.cells``, ``.mc``, ``.gpulife`` or ``.npy``; ``.gz`` compresses.

        ``.png`` saves a picture. The file is replaced all at once, or not at all.
        """
        self._core.save(path)

    def copy(self) -> Board:
        """An independent board on the same engine."""
        return self._holding(self._core.copy(), self._backend)

    @overload
    def __getitem__(self, key: tuple[SupportsIndex, SupportsIndex]) -> int: ...
    @overload
    def __getitem__(self, key: Index | tuple[slice, Index] | tuple[Index, slice]) -> States: ...
    def __getitem__(self, key: Index | tuple[Index, ...]) -> int | States:
        selection = select(key, self._rect, self._is_open)
        picked = self.to_array(selection.rect)[selection.picks]
        return picked if selection.shape else int(picked)

    def __setitem__(self, key: Index | tuple[Index, ...], cells: ArrayLike) -> None:
        selection = select(key, self._rect, self._is_open)
        rect, values = selection.rect, states(numbers(cells))
        picked = np.broadcast_to(values, selection.shape)
        if not selection.fills_rect:
            array = self.to_array(rect)
        elif values.any():
            array = np.empty((rect.height, rect.width), np.uint8)
        else:
            return self._core.erase(self._from_middle(rect))
        array[selection.picks] = picked
        self._core.write(self._from_middle(rect), array)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a board's cells are packed, so its array is always a copy")
        return np.asarray(self.to_array(), dtype)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        if other is not self:
            advice = "boards are equal only to themselves; compare their to_array() or their hash"
            warnings.warn(advice, stacklevel=2)
        return other is self

    __hash__ = object.__hash__

    def __copy__(self) -> Board:
        return self.copy()

    def __getstate__(self) -> tuple[bytes, str | Engine]:
        return self._core.snapshot(), self._backend

    def __setstate__(self, state: tuple[bytes, str | Engine]) -> None:
        snapshot, self._backend = state
        self._core = _native.Board.from_bytes(opened(self._backend), snapshot)

    def __repr__(self) -> str:
        shape = "open" if self._is_open else f"{self.width}x{self.height} {self.edge}"
        return f"<Board {shape}, {self.rule}, generation {self.generation}>"

    def _repr_png_(self) -> bytes:
        return self._core.png(_NOTEBOOK_PIXELS)

    @classmethod
    def _holding(cls, native: _native.Board, backend: str | Engine) -> Board:
        board = cls.__new__(cls)
        board._core, board._backend = native, backend
        return board

    @property
    def _is_open(self) -> bool:
        return self.width == self.height == _native.OPEN_SIDE

    @property
    def _rect(self) -> Rect:
        return self._as_indexed(Rect(*self._core.rect()))

    @property
    def _origin(self) -> tuple[int, int]:
        """Where ``board[0, 0]`` is, from the middle."""
        return (0, 0) if self._is_open else self._core.rect()[:2]

    def _region(self, region: tuple[int, int, int, int] | None) -> Rect:
        if region is None:
            return (self.bounding_box or Rect(0, 0, 0, 0)) if self._is_open else self._rect
        return Rect(*region)

    def _from_middle(self, rect: Rect) -> Rect:
        x, y = self._origin
        return rect._replace(x=int(rect.x) + x, y=int(rect.y) + y)

    def _as_indexed(self, rect: Rect) -> Rect:
        x, y = self._origin
        return rect._replace(x=rect.x - x, y=rect.y - y)


def _bands(rect: Rect) -> Iterator[tuple[slice, Rect]]:
    """Some rows at a time: which they are in an array of ``rect``, and where on the board."""
    if rect.width == 0:
        return
    height = max(_CELLS_AT_ONCE // rect.width, 1)
    for top in range(0, rect.height, height):
        band = rect._replace(y=rect.y + top, height=min(height, rect.height - top))
        yield slice(top, top + height), band


def _is_black_and_white(array: NDArray[Any]) -> bool:
    # The highest value rules out most arrays quickly.
    return array.max().item() in (0, 255) and bool(((array == 0) | (array == 255)).all())
