"""`census_each` and `collide`, which say what each of many small patterns leaves."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import checked_count, number_array, state_array
from ._batch import Batch
from ._board_and_pattern import Pattern, PatternLike
from ._engine import Engine, open_engine
from ._rules import Rule, rule_text


class Outcome(Mapping[str, int]):
    """The objects that a pattern leaves, as a mapping from apgcodes to counts.

    Outcomes are equal if they have as many of each object, wherever those lie, and they can be
    keys. A name works in place of an apgcode, as in ``"block" in outcome``.
    """

    __slots__ = ("_counts", "_hash", "_names")

    def __init__(self, counts: Mapping[str, int], names: Mapping[str, str] | None = None) -> None:
        """``names`` gives the name of each apgcode that has one."""
        self._counts, self._names = dict(counts), names or {}
        self._hash: int | None = None

    def __getitem__(self, name_or_apgcode: str) -> int:
        if name_or_apgcode in self._counts:
            return self._counts[name_or_apgcode]
        for apgcode, count in self._counts.items():
            if self._names.get(apgcode, apgcode) == name_or_apgcode:
                return count
        raise KeyError(name_or_apgcode)

    def __iter__(self) -> Iterator[str]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def __eq__(self, other: object) -> bool:
        return self._counts == (other._counts if isinstance(other, Outcome) else other)

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self._counts.items()))
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        # The hash of a string differs between processes, so a pickle must not keep it.
        return Outcome, (self._counts, self._names)

    def __str__(self) -> str:
        commonest = sorted(self._counts.items(), key=lambda item: -item[1])
        named = [(self._names.get(apgcode, apgcode), count) for apgcode, count in commonest]
        words = [name if count == 1 else f"{count} \u00d7 {name}" for name, count in named]
        return ", ".join(words) or "nothing"

    def __repr__(self) -> str:
        return f"<Outcome: {self}>"


@dataclass(frozen=True)
class CollisionOutcome:
    """``count`` collisions left these ``objects``. ``rle`` is the first of them."""

    objects: Outcome
    count: int
    rle: str


@dataclass(frozen=True)
class FoundCollision:
    """A collision that leaves the wanted object, and settles after ``generations``.

    ``target`` is the index of its target, if there are targets.
    """

    rle: str
    objects: Outcome
    generations: int | None
    target: int | None


@dataclass(frozen=True)
class Collisions:
    """What `collide` found. ``outcomes`` has the commonest first, and ``found`` the best."""

    collisions: int
    outcomes: list[CollisionOutcome]
    found: list[FoundCollision]


def census_each(
    patterns: Iterable[PatternLike | ArrayLike] | ArrayLike,
    *,
    rule: Rule | None = None,
    backend: str | Engine = "auto",
) -> list[Outcome]:
    """Runs each pattern alone in empty space until it settles, and gives their outcomes in order.

    ``patterns`` is a `Batch`, or an array indexed ``[board, y, x]``. Or it holds patterns, their
    names or their RLE, or arrays indexed ``[y, x]``. Without a ``rule``, all must have the rule of
    the first. They run at the speed of `search_own`, and have its limits.

    >>> [str(outcome) for outcome in census_each(["4o!", "diehard", "pi-heptomino"])]
    ['beehive', 'nothing', '6 × block, 5 × blinker, 2 × pond']
    """  # noqa: RUF002
    engine, rule = open_engine(backend), rule_text(rule)
    if isinstance(patterns, Batch) and rule is None:
        own = patterns.rule
        if not isinstance(own, str):
            raise ValueError(
                "the batch's boards have different rules; pass rule= to run all under one"
            )
        rule = own
    if hasattr(patterns, "__array__") and not isinstance(patterns, Pattern):
        states = state_array(number_array(np.asarray(patterns)))
        if states.ndim != 3:
            raise ValueError("an array of patterns is indexed [board, y, x]")
        used = rule or "B3/S23"
        distinct, indices = _native.census_of_boards(engine, states, used)
    elif isinstance(patterns, Pattern | str | os.PathLike) or not isinstance(patterns, Iterable):
        raise TypeError("census_each takes many patterns; put a single one in a list")
    else:
        cores = [_core_of(pattern, rule) for pattern in patterns]
        used = _rule_for(cores, rule)
        distinct, indices = _native.census_of_patterns(engine, cores, used, rule is not None)
    outcomes = _outcomes_of([dict(counts) for counts in distinct], used)
    return [outcomes[index] for index in indices]


def collide(
    gliders: int,
    count: int | None = None,
    *,
    targets: PatternLike | Iterable[PatternLike] = (),
    find: PatternLike | None = None,
    seed: int = 0,
    within: int = _native.COLLIDE_WITHIN,
    rule: Rule | None = None,
    backend: str | Engine = "auto",
) -> Collisions:
    """Runs ``count`` random collisions of some gliders, as the command ``gpulife collide`` does.

    The gliders hit each other, or each of ``targets`` in turn. A file may hold many targets.
    Without a ``count``, every distinct collision runs once. That is possible for two gliders, or
    for one glider with targets.

    >>> pairs = collide(2, find="pond")
    >>> pairs.collisions, str(pairs.found[0].objects)
    (71, 'pond')
    """
    rule = rule_text(rule)
    sources = [targets] if isinstance(targets, Pattern | str | os.PathLike) else targets
    cores = [core for source in sources for core in _targets_in(source, rule)]
    used = _rule_for(cores, rule)
    numbers = (
        min(checked_count(gliders, "gliders"), 2**32 - 1),
        None if count is None else checked_count(count, "count"),
        checked_count(seed, "seed"),
        checked_count(within, "within"),
    )
    wanted = None if find is None else _core_of(find, used)
    engine = open_engine(backend)
    results = json.loads(_native.collide(engine, numbers, cores, wanted, (used, rule is not None)))
    counted, found = results["outcomes"], results.get("found", [])
    outcomes = _outcomes_of([row["objects"] for row in counted + found], used)
    for row, outcome in zip(counted + found, outcomes, strict=True):
        row["objects"] = outcome
    return Collisions(
        results["collisions"],
        [CollisionOutcome(**row) for row in counted],
        [FoundCollision(**row) for row in found],
    )


def _targets_in(source: object, rule: str | None) -> list[_native.Pattern]:
    if isinstance(source, str | os.PathLike) and os.path.isfile(source):
        return _native.read_targets(os.fspath(source), rule)
    return [_core_of(source, rule)]


def _core_of(source: object, rule: str | None) -> _native.Pattern:
    if isinstance(source, Pattern):
        return source._core
    if isinstance(source, str | os.PathLike):
        return Pattern(source, rule=rule)._core
    return Pattern.from_array(np.asarray(source), rule=rule)._core


def _rule_for(cores: list[_native.Pattern], rule: str | None) -> str:
    return rule or (cores[0].rule() if cores else "B3/S23")


def _outcomes_of(counts: list[dict[str, int]], rule: str) -> list[Outcome]:
    apgcodes = list({apgcode for objects in counts for apgcode in objects})
    pairs = zip(apgcodes, _native.object_names(apgcodes, rule), strict=True)
    names = {apgcode: name for apgcode, name in pairs if name}
    return [Outcome(objects, names) for objects in counts]
