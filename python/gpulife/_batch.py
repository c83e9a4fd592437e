"""`Batch`, which steps many small boards at once."""

from __future__ import annotations

import multiprocessing
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arguments import Size, States, bit_rows, both_sides, checked_count, number_array, state_array
from ._board_and_pattern import NOTEBOOK_PIXELS
from ._engine import Engine, open_engine
from ._rules import Rules, rules_and_edge

Chances: TypeAlias = float | ArrayLike
# The cells as `to_bits` gives them, the width, the edge, the rules and the generation.
_Contents: TypeAlias = tuple[States, int, str, str | NDArray[np.uint32], int]


class Counts(NamedTuple):
    """The result of `Batch.record_counts`. Both are indexed ``[board, generation]``."""

    populations: NDArray[np.int64]
    """The population at the start, and after each generation."""
    changes: NDArray[np.int64]
    """How many cells changed in each generation."""


class Batch:
    """Many small boards of one size, each of which may have its own rule.

    ``batch[board, y, x]`` reads and writes cells as it would in the batch's array.

    `from_array`, `from_bits` and `soups` take these keywords:

    - ``rule``: any two-state rule for all the boards, or a B/S rule for each. A rule is a string
      or a `rule_number`.
    - ``edge``: ``torus`` (the default) or ``dead``. A rule's suffix, such as ``:P16,16``, gives the
      edge too, and must have the boards' size.
    - ``backend``: ``auto``, ``gpu``, ``cpu`` or an `Engine`.

    `step`, `record` and `record_counts` take these keywords. A chance is one number for all the
    boards, or an array with one for each.

    - ``update_probability``: each cell follows its rule with this chance, or else keeps its state.
    - ``noise``: each cell is then flipped with this chance.
    - ``seed``: with the same seed the cells are the same on every engine, however the steps are
      divided. The choices differ from board to board and from generation to generation.

    Two batches are equal if they have the same shape and the same cells. Ctrl+C leaves all the
    boards at the same generation.
    """

    _backend: str | Engine

    def __init__(self, core: _native.Batch, backend: str | Engine = "auto") -> None:
        """Not for direct use: make a batch with `from_array` or `soups`."""
        if not isinstance(core, _native.Batch):
            raise TypeError("make a batch with Batch.from_array or Batch.soups")
        self._core, self._backend = core, backend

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
        rules, edge = rules_and_edge(rule, len(array), (array.shape[2], array.shape[1]), edge)
        core = _native.Batch.from_states(open_engine(backend), state_array(array), edge, rules)
        return cls(core, backend)

    @classmethod
    def from_bits(
        cls,
        bits: ArrayLike,
        width: int | None = None,
        *,
        rule: Rules = "B3/S23",
        edge: str | None = None,
        backend: str | Engine = "auto",
    ) -> Batch:
        """Like `from_array`, from rows as `numpy.packbits` gives them.

        ``width`` is needed unless it is a multiple of 8.
        """
        array, width = bit_rows(bits, 3, width)
        rules, edge = rules_and_edge(rule, len(array), (width, array.shape[1]), edge)
        core = _native.Batch.from_bits(open_engine(backend), array, width, edge, rules, 0)
        return cls(core, backend)

    @classmethod
    def soups(
        cls,
        count: int,
        size: Size,
        density: Chances = 0.5,
        seed: int = 0,
        *,
        rule: Rules = "B3/S23",
        edge: str | None = None,
        backend: str | Engine = "auto",
    ) -> Batch:
        """Random cells, with one density or one for each board. No two seeds share a board.

        Board n has the cells of ``Board.soup(size, density, Batch.soup_seed(seed, n))``.
        """
        count, soup = (
            checked_count(count, "the count"),
            (_chance_array(density), checked_count(seed, "a seed")),
        )
        size = both_sides(size)
        rules, edge = rules_and_edge(rule, count, size, edge)
        return cls(
            _native.Batch.soups(open_engine(backend), count, size, soup, edge, rules), backend
        )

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
    def rule(self) -> str | NDArray[np.int64]:
        """The rule of all the boards, or if they differ, each board's `rule_number`."""
        rules = self._core.rules()
        return rules if isinstance(rules, str) else rules.astype(np.int64)

    @property
    def edge(self) -> str:
        """``torus`` or ``dead``."""
        return self._core.edge()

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
        update_probability: Chances = 1.0,
        noise: Chances = 0.0,
        seed: int = 0,
    ) -> None:
        """Advances every board."""
        chances = _updating(update_probability, noise, seed)
        self._core.step(checked_count(generations, "generations"), chances)

    def record(
        self,
        generations: int,
        every: int = 1,
        *,
        packed: bool = False,
        update_probability: Chances = 1.0,
        noise: Chances = 0.0,
        seed: int = 0,
    ) -> States:
        """Advances, and returns the cells now and after each ``every`` generations.

        The array is indexed ``[board, frame, y, x]``.

        With ``packed``, each row is as `numpy.packbits` gives it. If the frames would not fit in
        memory, it raises `MemoryError` before it starts.
        """
        count, height, width = self.shape
        chances = _updating(update_probability, noise, seed)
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
        update_probability: Chances = 1.0,
        noise: Chances = 0.0,
        seed: int = 0,
    ) -> Counts:
        """Advances, and counts the live and the changed cells in each generation."""
        generations = checked_count(generations, "generations")
        chances = _updating(update_probability, noise, seed)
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

    def to_image(self, *, longest_side: int = 800, theme: str = "dark") -> NDArray[np.uint8]:
        """An RGB picture of the first 64 boards, in rows. A notebook shows a batch like this."""
        return self._core.image(longest_side, theme)

    def distance(self, other: Batch) -> NDArray[np.int64]:
        """For each board, how many cells differ from those of that board of another batch."""
        if not isinstance(other, Batch):
            raise TypeError(f"a distance is between two batches, not to {type(other).__name__}")
        if other is self:
            return np.zeros(len(self), np.int64)
        return self._core.distances(other._core).astype(np.int64)

    def copy(self) -> Batch:
        """An independent copy of the boards, with their rules and generation."""
        return type(self)(self._core.copy(), self._backend)

    def __getitem__(self, key: Any) -> Any:  # noqa: ANN401
        boards, within = self._split_index(key)
        picked = self._read_boards(boards)[within]
        return picked if picked.shape else int(picked)

    def __setitem__(self, key: Any, cells: ArrayLike) -> None:  # noqa: ANN401
        boards, within = self._split_index(key)
        array = self._read_boards(boards)
        array[within] = state_array(number_array(cells))
        self._core.write_boards(boards, array)

    def __iter__(self) -> Iterator[States]:
        return (self[board] for board in range(len(self)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Batch):
            return NotImplemented
        return self.shape == other.shape and not self.distance(other).any()

    def __getstate__(self) -> tuple[_Contents, str | Engine]:
        contents = self.to_bits(), self.shape[2], self.edge, self._core.rules(), self.generation
        return contents, self._backend

    def __setstate__(self, state: tuple[_Contents, str | Engine]) -> None:
        self._contents, self._backend = state
        # As with a `Board`, a pool's worker waits for the first use, where it can report an error.
        if multiprocessing.parent_process() is None:
            _ = self._core

    @cached_property
    def _core(self) -> _native.Batch:
        core = _native.Batch.from_bits(open_engine(self._backend), *self._contents)
        del self._contents
        return core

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

    def _repr_png_(self) -> bytes:
        return self._core.png(NOTEBOOK_PIXELS)

    def _read_boards(self, boards: NDArray[np.uintp]) -> States:
        return self._core.read_boards(boards).reshape(len(boards), *self.shape[1:])

    def _split_index(self, key: Any) -> tuple[NDArray[np.uintp], tuple[Any, ...]]:  # noqa: ANN401
        """The boards that ``key`` touches, and the index that picks its cells out of those."""
        indices, count = key if isinstance(key, tuple) else (key,), len(self)
        first: Any = indices[0] if indices else ...
        rest = indices[1:]
        if isinstance(first, slice):
            return np.arange(*first.indices(count)).astype(np.uintp), (slice(None), *rest)
        if type(first) is int or isinstance(first, np.integer):
            if not -count <= first < count:
                raise IndexError(f"there is no board {first} in a batch of {count}")
            return np.array([int(first) % count], np.uintp), (0, *rest)
        if np.ndim(first) != 1:
            return np.arange(count, dtype=np.uintp), indices
        chosen = np.arange(count, dtype=np.uintp)[np.asarray(first) if len(first) else slice(0)]
        boards, places = np.unique(chosen, return_inverse=True)
        return boards, (places, *rest)


def _chance_array(chances: Chances) -> NDArray[np.float64]:
    array = np.ascontiguousarray(chances, np.float64)
    if array.ndim > 1:
        raise ValueError(f"give one chance, or one for each board, not an array of {array.shape}")
    return array


def _updating(
    update_probability: Chances, noise: Chances, seed: int
) -> tuple[NDArray[np.float64], NDArray[np.float64], int]:
    return _chance_array(update_probability), _chance_array(noise), checked_count(seed, "a seed")
