"""Patterns as values."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import Literal

from . import _native
from ._arguments import States, count
from ._board import Board
from ._engine import Engine, opened
from ._results import Census, Identity, Rect


class Pattern:
    """Cells on the open board, with a rule. It never changes: each method gives a new one.

    ``|``, ``&``, ``^`` and ``-`` combine two as they do sets, and the left one's states win.
    Patterns are equal if they have the same cells in the same places and the same rule, and can be
    keys. Positions are ``(x, y)``, with y growing downwards.
    """

    _core: _native.Pattern

    def __init__(
        self,
        source: str | os.PathLike[str] | Iterable[Sequence[int]] = (),
        *,
        rule: str | None = None,
    ) -> None:
        """A built-in name, an apgcode, a file, the text of one, or a list of cells.

        A cell is ``(x, y)`` or ``(x, y, state)``.
        """
        if not isinstance(source, str | os.PathLike):
            cells = [(x, y, state[0] if state else 1) for x, y, *state in source]
            self._core = _native.Pattern(cells, rule or "B3/S23")
        elif isinstance(source, str) and set(source) & set("!$\n") and not os.path.isfile(source):
            self._core = Board.from_text(source, rule=rule, backend="cpu")._core.to_pattern()
        else:
            self._core = Board.open(source, rule=rule, backend="cpu")._core.to_pattern()

    @property
    def rule(self) -> str:
        """The rule that it advances under."""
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
        return [(x, y) for x, y, _ in self.states()]

    def states(self) -> list[tuple[int, int, int]]:
        """The same cells, each with its state."""
        return self._core.states()

    def shifted(self, dx: int, dy: int) -> Pattern:
        """Moved right and down."""
        return self._holding(self._core.shifted(dx, dy))

    def normalised(self) -> Pattern:
        """Moved so that the top-left of its bounding box is (0, 0)."""
        box = self.bounding_box
        return self if box is None else self.shifted(-box.x, -box.y)

    def rotated(self, degrees: int) -> Pattern:
        """Turned clockwise about the cell (0, 0), by a multiple of 90 degrees."""
        if degrees % 90:
            raise ValueError(f"a pattern turns by a multiple of 90 degrees, not by {degrees}")
        return self._holding(self._core.rotated(int(degrees) // 90 % 4))

    def flipped(self, axis: Literal["x", "y"] = "x") -> Pattern:
        """With each cell's x negated, which swaps left and right, or else its y."""
        if axis not in ("x", "y"):
            raise ValueError(f"the axis is 'x' or 'y', not {axis!r}")
        return self._holding(self._core.flipped(axis == "x"))

    def advanced(self, generations: int = 1) -> Pattern:
        """What it becomes."""
        return self._holding(self._core.advanced(count(generations, "generations")))

    def find(self, part: Pattern, *, apart: bool = True) -> list[tuple[int, int]]:
        """Each ``(dx, dy)`` that shifts ``part`` onto its live cells.

        If ``apart``, no other live cell may be next to those.
        """
        return self._core.find(part._core, apart)

    def identify(self, limit: int = _native.IDENTIFY_LIMIT) -> Identity:
        """As `Board.identify`."""
        return self.to_board().identify(limit)

    def census(self, limit: int = _native.CENSUS_LIMIT) -> Census:
        """The objects that it leaves, as `Board.census` counts them."""
        return self.to_board().census(limit)

    def to_rle(self) -> str:
        """The text of an RLE file, with its position and rule."""
        return self._core.rle()

    def to_array(self) -> States:
        """The states within its bounding box, indexed ``[y, x]``."""
        return self.to_board("cpu").to_array()

    def to_board(self, backend: str | Engine = "auto") -> Board:
        """The open board, with these cells. `Board.place` puts them on any other."""
        return Board._holding(_native.Board.from_pattern(opened(backend), self._core), backend)

    def __or__(self, other: Pattern) -> Pattern:
        return self._combined("|", other) if isinstance(other, Pattern) else NotImplemented

    def __and__(self, other: Pattern) -> Pattern:
        return self._combined("&", other) if isinstance(other, Pattern) else NotImplemented

    def __xor__(self, other: Pattern) -> Pattern:
        return self._combined("^", other) if isinstance(other, Pattern) else NotImplemented

    def __sub__(self, other: Pattern) -> Pattern:
        return self._combined("-", other) if isinstance(other, Pattern) else NotImplemented

    def __eq__(self, other: object) -> bool:
        return self._core == other._core if isinstance(other, Pattern) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._core)

    def __bool__(self) -> bool:
        return self.bounding_box is not None

    def __getstate__(self) -> bytes:
        return self.to_board("cpu")._core.snapshot()

    def __setstate__(self, snapshot: bytes) -> None:
        self._core = _native.Board.from_bytes(opened("cpu"), snapshot).to_pattern()

    def __repr__(self) -> str:
        return f"<Pattern of {self.population} cells, {self.rule}>"

    def _repr_png_(self) -> bytes:
        return self.to_board("cpu")._repr_png_()

    def _combined(self, operator: str, other: Pattern) -> Pattern:
        return self._holding(self._core.combined(operator, other._core))

    @classmethod
    def _holding(cls, core: _native.Pattern) -> Pattern:
        pattern = cls.__new__(cls)
        pattern._core = core
        return pattern
