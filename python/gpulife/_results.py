"""The classes that results come in. Their fields have the names of the command's JSON keys."""

import json
from dataclasses import dataclass, field
from typing import NamedTuple


class Rect(NamedTuple):
    """The cells ``board[y : y + height, x : x + width]``."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Cycle:
    """A board repeats every ``period`` generations, from generation ``onset`` on.

    ``confirmed`` says that this was checked cell for cell. It is False if copies of the board did
    not fit in memory, so that only hashes were compared.
    """

    period: int
    onset: int
    confirmed: bool


@dataclass(frozen=True)
class Emission:
    """The objects of one kind that a `Source` leaves in each period."""

    apgcode: str
    name: str | None
    count: int


@dataclass(frozen=True)
class Source:
    """A ``gun``, ``puffer`` or ``rake``, with its true period, as its cells prove."""

    kind: str
    period: int
    dx: int
    dy: int
    speed: str | None
    emits: tuple[Emission, ...]


@dataclass(frozen=True)
class Identity:
    """What a pattern is. ``str`` gives it as a sentence.

    ``kind`` is ``dies``, ``still_life``, ``oscillator``, ``spaceship``, ``settles``, ``grows`` or
    ``unknown``. The pattern behaves that way from generation ``onset``, where it has ``population``
    cells. The fields from ``mod`` to ``max_rule`` are as LifeWiki defines them, and are None where
    they do not apply.
    """

    kind: str
    period: int | None
    onset: int | None
    population: int
    dx: int | None
    dy: int | None
    speed: str | None
    apgcode: str | None
    name: str | None
    examined: int
    description: str = field(repr=False)
    mod: int | None = None
    heat: float | None = None
    volatility: float | None = None
    strict_volatility: float | None = None
    min_population: int | None = None
    max_population: int | None = None
    width: int | None = None
    height: int | None = None
    symmetry: str | None = None
    min_rule: str | None = None
    max_rule: str | None = None
    growth: str | None = None
    """``linear`` or ``quadratic``."""
    source: Source | None = None
    evidence: str | None = None
    """``cells`` if the kind is proved, and ``population`` if it is only judged from that."""

    def __str__(self) -> str:
        return self.description


def identity_of(text: str, description: str) -> Identity:
    """Reads the JSON and the sentence that the native module gives for an identity."""
    fields = json.loads(text)
    if source := fields["source"]:
        emits = tuple(Emission(**entry) for entry in source.pop("emits"))
        fields["source"] = Source(**source, emits=emits)
    # The constructor of a frozen class with so many fields would be a large part of a small call.
    identity = object.__new__(Identity)
    vars(identity).update(fields, description=description)
    return identity


@dataclass(frozen=True)
class Identified:
    """The result of `identify_each` for one pattern. It has an ``identity`` or an ``error``.

    ``notices`` are warnings to read the answer with, such as that the file seems cut short.
    """

    file: str
    title: str | None
    identity: Identity | None
    error: str | None
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class CensusEntry:
    """All the objects of one kind.

    ``cells`` is their total population, and ``example`` is the bounding box of one of them.
    """

    apgcode: str
    name: str | None
    count: int
    cells: int
    example: Rect


@dataclass(frozen=True)
class Census:
    """A board's objects, commonest first. ``settled`` says whether the counts are final."""

    objects: list[CensusEntry]
    generation: int
    population: int
    settled: bool


@dataclass(frozen=True)
class SearchEntry:
    """All the objects of one kind, with the numbers of the first ten soups that left one."""

    apgcode: str
    name: str | None
    count: int
    samples: list[int]


@dataclass(frozen=True)
class Haul:
    """The result of `search` or `search_own`."""

    objects: list[SearchEntry]
    """Each kind of object that the soups left, with the commonest first."""
    longest_lived: list[tuple[int, int]]
    """The number and lifespan of the ten soups that took longest to settle."""
    growing: list[tuple[int, str]]
    """The number of each soup that grows for ever, and the code of what grows."""
