"""`Batch`, which steps many small boards at once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arguments import Size, States, both_sides, checked_count, number_array, state_array
from ._engine import Engine, open_engine

Rules: TypeAlias = str | int | Sequence[str | int] | ArrayLike


class Counts(NamedTuple):
    """The result of `Batch.record_counts`. Both are indexed ``[board, generation]``."""

    populations: NDArray[np.int64]
    """The population at the start, and after each generation."""
    changes: NDArray[np.int64]
    """How many cells changed in each generation."""


class Batch:
    """Many small boards of one size, each of which may have its own rule.

    `from_array` and `soups` both take these keywords:

    - ``rule``: any two-state rule for all the boards, or a B/S rule for each. A rule is a string,
      or a whole number in which bit n is birth on n neighbours and bit 9 + n is survival.
    - ``edge``: ``torus`` (the default) or ``dead``. A rule's suffix, such as ``:P16,16``, gives the
      edge too, and must have the boards' size.
    - ``backend``: ``auto``, ``gpu``, ``cpu`` or an `Engine`.

    `step`, `record` and `record_counts` take these keywords:

    - ``update_probability``: each cell follows its rule with this chance, or else keeps its state.
    - ``noise``: each cell is then flipped with this chance.
    - ``seed``: with the same seed the cells are the same on every engine, however the steps are
      divided. The choices differ from board to board and from generation to generation.

    Two batches are equal if they have the same shape and the same cells. Ctrl+C leaves all the
    boards at the same generation.
    """

    def __init__(self, core: _native.Batch) -> None:
        """Not for direct use: make a batch with `from_array` or `soups`."""
        if not isinstance(core, _native.Batch):
            raise TypeError("make a batch with Batch.from_array or Batch.soups")
        self._core = core

    @classmethod
    def from_array(
        cls,
        cells: ArrayLike,
        *,
        rule: Rules = "B3/S23",
        edge: str | None = None,
        backend: str | Engine = "auto",
    ) -> Batch:
        """Makes a batch from an array or nested lists of 0 and 1, indexed ``[board, y, x]``."""
        array = number_array(cells)
        if array.ndim != 3:
            raise ValueError(f"a batch is an array of [board, y, x], not of shape {array.shape}")
        rules, edge = _rules_and_edge(rule, len(array), (array.shape[2], array.shape[1]), edge)
        return cls(_native.Batch.from_states(open_engine(backend), state_array(array), edge, rules))

    @classmethod
    def soups(
        cls,
        count: int,
        size: Size,
        density: float = 0.5,
        seed: int = 0,
        *,
        rule: Rules = "B3/S23",
        edge: str | None = None,
        backend: str | Engine = "auto",
    ) -> Batch:
        """Random cells. Batches with different seeds share no board.

        Board n has the cells of ``Board.soup(size, density, Batch.soup_seed(seed, n))``.
        """
        count, soup = checked_count(count, "the count"), (density, checked_count(seed, "a seed"))
        size = both_sides(size)
        rules, edge = _rules_and_edge(rule, count, size, edge)
        return cls(_native.Batch.soups(open_engine(backend), count, size, soup, edge, rules))

    @staticmethod
    def soup_seed(seed: int, board: int) -> int:
        """The seed of one board in the `soups` of ``seed``. Under the seed 0, it is ``board``."""
        return _native.soup_seed(
            checked_count(seed, "a seed"), checked_count(board, "a board's number")
        )

    @property
    def shape(self) -> tuple[int, int, int]:
        """How many boards there are, and their height and width."""
        return self._core.shape()

    @property
    def generation(self) -> int:
        """How many generations the boards have run."""
        return self._core.generation()

    @property
    def backend(self) -> str:
        """``gpu`` or ``cpu``."""
        return self._core.backend()

    @property
    def populations(self) -> NDArray[np.int64]:
        """How many cells of each board are alive."""
        return self._core.populations().astype(np.int64)

    def step(
        self,
        generations: int = 1,
        *,
        update_probability: float = 1.0,
        noise: float = 0.0,
        seed: int = 0,
    ) -> None:
        """Advances every board."""
        chances = update_probability, noise, checked_count(seed, "a seed")
        self._core.step(checked_count(generations, "generations"), chances)

    def record(
        self,
        generations: int,
        every: int = 1,
        *,
        packed: bool = False,
        update_probability: float = 1.0,
        noise: float = 0.0,
        seed: int = 0,
    ) -> States:
        """Advances, and returns the cells now and after each ``every`` generations.

        The array is indexed ``[board, frame, y, x]``.

        With ``packed``, each row is as `numpy.packbits` gives it. If the frames would not fit in
        memory, it raises `MemoryError` before it starts.
        """
        count, height, width = self.shape
        chances = update_probability, noise, checked_count(seed, "a seed")
        frames = self._core.record(
            checked_count(generations, "generations"),
            checked_count(every, "every"),
            packed,
            chances,
        )
        return frames.reshape(count, -1, height, -(-width // 8) if packed else width)

    def record_counts(
        self,
        generations: int,
        *,
        update_probability: float = 1.0,
        noise: float = 0.0,
        seed: int = 0,
    ) -> Counts:
        """Advances, and counts the live and the changed cells in each generation."""
        generations = checked_count(generations, "generations")
        chances = update_probability, noise, checked_count(seed, "a seed")
        populations, changes = self._core.record_counts(generations, chances)
        return Counts(
            populations.astype(np.int64).reshape(len(self), -1),
            changes.astype(np.int64).reshape(len(self), generations),
        )

    def to_array(self) -> States:
        """A new ``uint8`` array, indexed ``[board, y, x]``."""
        return self.record(0)[:, 0]

    def to_bits(self) -> States:
        """Like `to_array`, with each row as `numpy.packbits` gives it."""
        return self.record(0, packed=True)[:, 0]

    def copy(self) -> Batch:
        """An independent copy of the boards, with their rules and generation."""
        return type(self)(self._core.copy())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Batch):
            return NotImplemented
        return self.shape == other.shape and np.array_equal(self.to_bits(), other.to_bits())

    def __copy__(self) -> Batch:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Batch:
        return self.copy()

    def __len__(self) -> int:
        return self.shape[0]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a batch's cells are packed, so its array is always a copy")
        return np.asarray(self.to_array(), dtype)

    def __repr__(self) -> str:
        count, height, width = self.shape
        return f"<Batch of {count} boards of {width}x{height}, generation {self.generation}>"


def _rules_and_edge(
    rule: Rules, boards: int, size: tuple[int, int], edge: str | None
) -> tuple[str | int | list[int], str]:
    """One rule for all the boards, or each board's rule number, and the edge that they ask for."""
    given = np.asarray(rule if isinstance(rule, str | int | Sequence) else np.asarray(rule), object)
    if given.ndim > 1 or (given.ndim == 1 and len(given) != boards):
        raise ValueError(f"there are rules of shape {given.shape} for {boards} boards")
    each = given.ravel().tolist()
    distinct = set(each)
    for one in distinct:
        if isinstance(one, str) and ":" in one:
            edge = _native.edge_from_rule_suffix(one, size, edge)
    edge = "torus" if edge is None else edge
    if len(distinct) == 1 and isinstance(each[0], str):
        return each[0], edge
    number_of = {one: _rule_number(one) for one in distinct}
    return number_of[each[0]] if len(distinct) == 1 else [number_of[one] for one in each], edge


def _rule_number(rule: str | int) -> int:
    number = (
        _native.rule_number(rule)
        if isinstance(rule, str)
        else checked_count(rule, "a rule's number")
    )
    if number is None:
        raise ValueError(f"where boards have rules of their own, each is a B/S rule, unlike {rule}")
    if number >= 2**18:
        raise ValueError(f"a rule's number is under 2^18, and {number} is not")
    return number
