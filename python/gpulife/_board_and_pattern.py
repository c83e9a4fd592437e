"""`Board`, which steps in place, and `Pattern`, which is a value that never changes.

Each class has methods that return the other, so they share a module.
"""

from __future__ import annotations

import json
import multiprocessing
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import (
    Size,
    States,
    bit_rows,
    both_sides,
    cell_array,
    cell_list,
    checked_count,
    is_black_and_white,
    state_array,
)
from ._engine import Engine, open_engine
from ._grid import Grid, split_into_bands
from ._results import Census, CensusEntry, Cycle, Identity, Rect, identity_of
from ._rules import Rule, rule_text

NOTEBOOK_PIXELS = 512


class Board(Grid):
    """A grid of cells that steps under a rule. Only its live parts take memory or time.

    ``board[y, x]`` reads and writes cells, with positions or slices. A board with a size is indexed
    as its array is, from the top-left. The unbounded board, which has none, is indexed from its
    middle, so there a negative position is above or to the left.

    Every constructor takes these keywords, which override the settings in a pattern's file:

    - ``size``: a side, or ``(width, height)``. Without one, it is the unbounded board.
    - ``edge``: ``torus`` (the default), ``dead``, ``mirror``, ``klein`` and so on.
    - ``rule``: such as ``B36/S23``, ``BriansBrain``, a ``.rule`` file or a `rule_number`. The
      default is Life. A suffix such as ``:T80,60`` gives the size and edge, and must agree with any
      that are given.
    - ``backend``: ``auto``, ``gpu``, ``cpu``, ``hashlife``, ``reference`` or an `Engine`.

    Two boards are equal if they have the same size and the same cells. A board cannot be a key.

    Under a rule with B0, a board with a size gives the true cells in its arrays and counts. With
    dead edges it refuses them, since what lies beyond its edge comes alive; use a `Batch`. The
    unbounded board, patterns, pictures and `hash` have the cells that differ from empty space, as
    in Golly.
    """

    _backend: str | Engine

    def __init__(
        self,
        size: Size | None = None,
        *,
        edge: str | None = None,
        rule: Rule | None = None,
        backend: str | Engine = "auto",
    ) -> None:
        """An empty board."""
        self._core = _native.Board(open_engine(backend), None, None, *_settings(size, edge, rule))
        self._backend = backend
        if self.edge != "dead" and self.population > 0:
            # Under a rule with B0 and S8, the native board starts alive.
            self._core.clear_states(self._core.rect())

    @classmethod
    def open(
        cls,
        pattern: PatternLike,
        *,
        size: Size | None = None,
        edge: str | None = None,
        rule: Rule | None = None,
        backend: str | Engine = "auto",
    ) -> Board:
        """Opens a file in any format, a name such as ``acorn``, an apgcode, RLE or a `Pattern`."""
        engine, settings = open_engine(backend), _settings(size, edge, rule)
        if isinstance(pattern, Pattern):
            native = _native.Board.from_pattern(engine, pattern._core, *settings)
        else:
            native = _native.Board(engine, pattern, None, *settings)
        return cls._from_core(native, backend)

    @classmethod
    def from_text(
        cls,
        text: str,
        *,
        size: Size | None = None,
        edge: str | None = None,
        rule: Rule | None = None,
        backend: str | Engine = "auto",
    ) -> Board:
        """Reads the text of a pattern file, such as the RLE ``bo$2bo$3o!``."""
        engine, settings = open_engine(backend), _settings(size, edge, rule)
        return cls._from_core(_native.Board.from_bytes(engine, text.encode(), *settings), backend)

    @classmethod
    def soup(
        cls,
        size: Size,
        density: float = 0.5,
        seed: int = 0,
        *,
        edge: str | None = None,
        rule: Rule | None = None,
        backend: str | Engine = "auto",
    ) -> Board:
        """Random cells: the same as ``gpulife run --soup DENSITY --seed SEED`` makes."""
        soup = density, checked_count(seed, "a seed")
        native = _native.Board(open_engine(backend), None, soup, *_settings(size, edge, rule))
        return cls._from_core(native, backend)

    @classmethod
    def from_array(
        cls,
        cells: ArrayLike,
        *,
        unbounded: bool = False,
        edge: str | None = None,
        rule: Rule | None = None,
        backend: str | Engine = "auto",
    ) -> Board:
        """A board of the array's shape, indexed ``[y, x]``. The values are bools or states.

        With ``unbounded`` it is the unbounded board instead, with the array's top-left at (0, 0).
        Under a two-state rule, an array of only 0 and 255 is a picture whose live cells are white.
        """
        array = cell_array(cells)
        height, width = array.shape
        board = cls(
            _native.OPEN_SIDE if unbounded else (width, height),
            edge=edge,
            rule=rule,
            backend=backend,
        )
        pieces = list(split_into_bands(Rect(0, 0, width, height)))
        is_picture = board.states == 2 and all(is_black_and_white(array[at]) for at, _ in pieces)
        for rows, band in pieces:
            some = array[rows] != 0 if is_picture else array[rows]
            board._core.write(board._to_native(band), state_array(some))
        return board

    @classmethod
    def from_bits(
        cls,
        bits: ArrayLike,
        width: int | None = None,
        *,
        unbounded: bool = False,
        edge: str | None = None,
        rule: Rule | None = None,
        backend: str | Engine = "auto",
    ) -> Board:
        """Like `from_array`, from rows as `numpy.packbits` gives them.

        ``width`` is needed unless it is a multiple of 8.
        """
        array, width = bit_rows(bits, 2, width)
        size = width, len(array)
        board = cls(_native.OPEN_SIDE if unbounded else size, edge=edge, rule=rule, backend=backend)
        for rows, band in split_into_bands(Rect(0, 0, *size)):
            board._core.write_bits(board._to_native(band), array[rows])
        return board

    @property
    def edge(self) -> str:
        """What lies beyond the border, such as ``torus`` or ``dead``."""
        return self._core.edge()

    @property
    def rule(self) -> str:
        """The rule. Setting it keeps the cells."""
        return self._core.rule()

    @rule.setter
    def rule(self, rule: Rule) -> None:
        self._core.set_rule(rule_text(rule))

    @property
    def states(self) -> int:
        """How many states the rule has."""
        return self._core.states()

    @property
    def backend(self) -> str:
        """The name of the engine that the board is on now."""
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

    def step(self, generations: int = 1) -> None:
        """Advances the board.

        After Ctrl+C or a `MemoryError`, the board is intact at the generation that it had reached.
        """
        self._core.step(checked_count(generations, "generations"))

    def run_until_periodic(self, limit: int) -> Cycle | None:
        """Advances until the board is seen to repeat, or else by ``limit`` generations."""
        cycle = self._core.run_until_periodic(checked_count(limit, "the limit"))
        return None if cycle is None else Cycle(*cycle)

    def identify(self, limit: int = _native.IDENTIFY_LIMIT) -> Identity:
        """Says what the pattern is, from a copy that runs for at most ``limit`` generations."""
        return identity_of(*self._core.identify(checked_count(limit, "the limit")))

    def census(self, limit: int = _native.CENSUS_LIMIT) -> Census:
        """Advances until it has settled, or by ``limit`` generations, and counts its objects."""
        census = json.loads(self._core.census(checked_count(limit, "the limit")))
        for entry in census["objects"]:
            entry["example"] = self._from_native(Rect(**entry["example"]))
        return Census([CensusEntry(**entry) for entry in census.pop("objects")], **census)

    def distance(self, other: Board) -> int:
        """How many cells differ from those of another board of the same size."""
        if not isinstance(other, Board):
            raise TypeError(f"a distance is between two boards, and this is {type(other).__name__}")
        return self._core.distance(other._core)

    def record_populations(self, generations: int, every: int = 1) -> NDArray[np.int64]:
        """Advances, and returns the population now and after each ``every`` generations.

        If one is 2**63 or more, the array holds Python's integers, and its dtype is ``object``.
        """
        generations, every = (
            checked_count(generations, "generations"),
            checked_count(every, "every"),
        )
        return self._core.record_populations(generations, every)

    def to_pattern(self) -> Pattern:
        """The cells and the rule as a `Pattern`. ``board[y, x]`` becomes its cell ``(x, y)``.

        Under a rule with B0, the pattern has the cells that differ from empty space.
        """
        x, y = self._origin
        return Pattern._from_core(self._core.to_pattern()).shifted(-x, -y)

    def place(self, pattern: PatternLike, x: int = 0, y: int = 0) -> None:
        """Adds a pattern's cells, with its (0, 0) at ``board[y, x]``. They must all fit."""
        left, top = self._origin
        self._core.place(_core_for(pattern), left + x, top + y)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Saves as ``.rle``, ``.cells``, ``.mc``, ``.gpulife`` or ``.npy``; ``.gz`` compresses.

        ``.png`` saves a picture. The file is replaced all at once, or not at all.
        """
        self._core.save(path)

    def copy(self) -> Board:
        """An independent copy of the board, on the same engine."""
        return self._from_core(self._core.copy(), self._backend)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return other is self or self._core.has_same_states(other._core)

    def __copy__(self) -> Board:
        return self.copy()

    def __getstate__(self) -> tuple[bytes, str | Engine]:
        return self._core.snapshot(), self._backend

    def __setstate__(self, state: tuple[bytes, str | Engine]) -> None:
        self._snapshot, self._backend = state
        # A pool's worker that fails while it unpickles a task dies, and the pool waits for ever.
        # So a worker opens the board at its first use, where an error reaches the parent.
        if multiprocessing.parent_process() is None:
            _ = self._core

    @cached_property
    def _core(self) -> _native.Board:  # type: ignore[override]
        core = _native.Board.from_bytes(open_engine(self._backend), self._snapshot)
        del self._snapshot
        return core

    def __repr__(self) -> str:
        shape = "unbounded" if self._is_open else f"{self.width}x{self.height} {self.edge}"
        return f"<Board {shape}, {self.rule}, generation {self.generation}>"

    def _repr_png_(self) -> bytes:
        return self._core.png(NOTEBOOK_PIXELS)

    @classmethod
    def _from_core(cls, native: _native.Board, backend: str | Engine) -> Board:
        board = cls.__new__(cls)
        board._core, board._backend = native, backend
        return board


class Pattern:
    """Cells on the unbounded board, with a rule. It never changes: each method gives a new one.

    ``|``, ``&``, ``^`` and ``-`` combine two as they do sets, and the left one's states win.
    They must have the same rule and `phase`. Patterns are equal if they also have the same cells in
    the same places, and can be keys. Positions are ``(x, y)``, with y growing downwards.

    ``len``, ``in`` and ``for`` treat a pattern as the set of its `cells`. Wherever a pattern is
    wanted, a name, an apgcode, RLE or a file will do, as in ``ash.find("block")``.
    """

    _core: _native.Pattern

    def __init__(
        self,
        source: PatternLike | Iterable[Sequence[int]] = (),
        *,
        rule: Rule | None = None,
        phase: int | None = None,
    ) -> None:
        """Reads a name, an apgcode, a file, the text of a file, or a list of cells.

        A cell is ``(x, y)`` or ``(x, y, state)``. For an array of states, use `from_array`.
        Without a `phase`, the pattern has that of its file's generation, or else 0.
        """
        if isinstance(source, str | os.PathLike):
            self._core = _native.Pattern.open(source, rule_text(rule))
        elif isinstance(source, Pattern):
            self._core = (
                source._core if rule is None else Board.open(source, rule=rule).to_pattern()._core
            )
        else:
            empty = _empty_pattern(rule)
            self._core = empty.with_cells(cell_list(source, empty.state_count()))
        if phase is not None:
            self._core = self._core.with_phase(checked_count(phase, "a phase"))

    @classmethod
    def from_array(cls, cells: ArrayLike, *, rule: Rule | None = None, phase: int = 0) -> Pattern:
        """The cells of an array of states, indexed ``[y, x]``, with its top-left at (0, 0)."""
        empty, array = _empty_pattern(rule), cell_array(cells)
        is_picture = empty.state_count() == 2 and is_black_and_white(array)
        empty = empty.with_phase(checked_count(phase, "a phase"))
        return cls._from_core(empty.with_array(state_array(array != 0 if is_picture else array)))

    @property
    def phase(self) -> int:
        """1 at odd generations of a rule with B0 and without S8, and otherwise 0.

        In phase 1 empty space is alive, and the pattern's cells are the dead ones.
        """
        return self._core.phase()

    @property
    def rule(self) -> str:
        """The rule under which the pattern advances."""
        return self._core.rule()

    @property
    def population(self) -> int:
        """How many cells are alive."""
        return self._core.population()

    @property
    def bounding_box(self) -> Rect | None:
        """The smallest rectangle round its cells, if it has any."""
        bounds = self._core.bounds()
        return None if bounds is None else Rect(*bounds)

    def cells(self) -> list[tuple[int, int]]:
        """Each cell that is not in state 0, in reading order."""
        return self._core.positions()

    def states(self) -> list[tuple[int, int, int]]:
        """Each cell that is not in state 0, as ``(x, y, state)``, in reading order."""
        return self._core.states()

    def shifted(self, dx: int, dy: int) -> Pattern:
        """A copy that is moved right by ``dx`` and down by ``dy``."""
        return self._from_core(self._core.shifted(dx, dy))

    def normalised(self) -> Pattern:
        """A copy that is moved so that the top-left of its bounding box is (0, 0)."""
        box = self.bounding_box
        return self if box is None else self.shifted(-box.x, -box.y)

    def canonical(self) -> Pattern:
        """The same shape in a standard place and orientation, to use as a key for the shape.

        Two patterns give the same result exactly if one is the other moved, turned or flipped.
        Under a rule that is not isotropic, a pattern is only moved.
        """
        return self._from_core(self._core.canonical())

    def rotated(self, degrees: int) -> Pattern:
        """A copy that is turned clockwise about the cell (0, 0), by a multiple of 90 degrees."""
        if degrees % 90:
            raise ValueError(f"a pattern turns by a multiple of 90 degrees, not by {degrees}")
        return self._from_core(self._core.rotated(int(degrees) // 90 % 4))

    def flipped(self, axis: Literal["x", "y"] = "x") -> Pattern:
        """A mirror image. The axis ``x`` swaps left and right, and ``y`` swaps top and bottom."""
        if axis not in ("x", "y"):
            raise ValueError(f"the axis is 'x' or 'y', not {axis!r}")
        return self._from_core(self._core.flipped(axis == "x"))

    def advanced(self, generations: int = 1) -> Pattern:
        """What the pattern becomes after ``generations``."""
        return self._from_core(self._core.advanced(checked_count(generations, "generations")))

    def find(self, part: PatternLike, *, apart: bool = True) -> list[tuple[int, int]]:
        """Each ``(dx, dy)`` that shifts ``part`` onto live cells of this pattern.

        With ``apart``, a match counts only if no other live cell is next to it.
        """
        return self._core.find(_core_for(part, self._core), apart)

    def identify(self, limit: int = _native.IDENTIFY_LIMIT) -> Identity:
        """Says what the pattern is, as `Board.identify` does."""
        return identity_of(*self._core.identify(checked_count(limit, "the limit")))

    def census(self, limit: int = _native.CENSUS_LIMIT) -> Census:
        """The objects that the pattern leaves, as `Board.census` counts them."""
        return self.to_board().census(limit)

    def to_rle(self) -> str:
        """The text of an RLE file, with its position and rule."""
        return self._core.rle()

    def to_array(self) -> States:
        """The states within its bounding box, indexed ``[y, x]``."""
        _, _, width, height = self._core.bounds() or (0, 0, 0, 0)
        array = np.zeros((height, width), np.uint8)
        self._core.fill_array(array)
        return array

    def to_board(self, backend: str | Engine = "auto") -> Board:
        """The unbounded board, with these cells. For a board with a size, use `Board.place`."""
        return Board.open(self, backend=backend)

    def __or__(self, other: PatternLike) -> Pattern:
        return self._combined(self, "|", other)

    def __ror__(self, other: PatternLike) -> Pattern:
        return self._combined(other, "|", self)

    def __and__(self, other: PatternLike) -> Pattern:
        return self._combined(self, "&", other)

    def __rand__(self, other: PatternLike) -> Pattern:
        return self._combined(other, "&", self)

    def __xor__(self, other: PatternLike) -> Pattern:
        return self._combined(self, "^", other)

    def __rxor__(self, other: PatternLike) -> Pattern:
        return self._combined(other, "^", self)

    def __sub__(self, other: PatternLike) -> Pattern:
        return self._combined(self, "-", other)

    def __rsub__(self, other: PatternLike) -> Pattern:
        return self._combined(other, "-", self)

    def __len__(self) -> int:
        return self._core.cell_count()

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return iter(self.cells())

    def __contains__(self, item: Sequence[int] | PatternLike) -> bool:
        """Whether it has the cell ``(x, y)`` or ``(x, y, state)``, or `find` finds the pattern."""
        if isinstance(item, _PATTERN_TYPES):
            return bool(self.find(item))
        x, y, *wanted = item
        state = self._core.state_at(x, y) if max(abs(x), abs(y)) < 2**63 else 0
        return state != 0 and wanted in ([], [state])

    def __eq__(self, other: object) -> bool:
        return self._core == other._core if isinstance(other, Pattern) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._core)

    def __bool__(self) -> bool:
        return self.bounding_box is not None

    def __getstate__(self) -> bytes:
        return self._core.to_file()

    def __setstate__(self, file: bytes) -> None:
        self._core = _native.Pattern.from_file(file)

    def __repr__(self) -> str:
        phase = ", phase 1" if self.phase else ""
        return f"<Pattern of {self.population} cells, {self.rule}{phase}>"

    def _repr_png_(self) -> bytes:
        return self.to_board()._repr_png_()

    def _combined(self, left: PatternLike, operator: str, right: PatternLike) -> Pattern:
        if not isinstance(left, _PATTERN_TYPES) or not isinstance(right, _PATTERN_TYPES):
            return NotImplemented
        one, other = _core_for(left, self._core), _core_for(right, self._core)
        return self._from_core(one.combined(operator, other))

    @classmethod
    def _from_core(cls, core: _native.Pattern) -> Pattern:
        pattern = cls.__new__(cls)
        pattern._core = core
        return pattern


PatternLike: TypeAlias = Pattern | str | os.PathLike[str]
_PATTERN_TYPES = (Pattern, str, os.PathLike)


def _settings(
    size: Size | None, edge: str | None, rule: Rule | None
) -> tuple[tuple[int, int] | None, str | None, str | None]:
    """A new board's size, edge and rule, as the native module takes them."""
    return None if size is None else both_sides(size), edge, rule_text(rule)


def _empty_pattern(rule: Rule | None) -> _native.Pattern:
    return _native.Pattern("B3/S23" if rule is None else rule_text(rule))


def _core_for(pattern: PatternLike, companion: _native.Pattern | None = None) -> _native.Pattern:
    """Opens ``pattern``. A name or a text that is for Life gets the rule of its ``companion``."""
    if isinstance(pattern, Pattern):
        return pattern._core
    core = _native.Pattern.open(pattern, None)
    return companion.with_cells(core.states()) if companion and core.rule() == "B3/S23" else core
