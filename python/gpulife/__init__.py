"""Conway's Game of Life, and its relatives, on huge boards.

>>> import gpulife
>>> board = gpulife.Board.open("r-pentomino")
>>> board.step(1103)
>>> board.population
116

Notices, such as that a format cannot hold all of a board, go to the logger ``gpulife``.
"""

from . import _native
from ._batch import Batch, Counts
from ._board_and_pattern import Board, Pattern
from ._engine import Engine
from ._identify import identify_each
from ._outcomes import CollisionOutcome, Collisions, FoundCollision, Outcome, census_each, collide
from ._results import (
    Census,
    CensusEntry,
    Cycle,
    Emission,
    Haul,
    Identified,
    Identity,
    Rect,
    SearchEntry,
    Source,
)
from ._rules import rule_number, rule_string
from ._search import search, search_own

__version__ = _native.VERSION

__all__ = [
    "Batch",
    "Board",
    "Census",
    "CensusEntry",
    "CollisionOutcome",
    "Collisions",
    "Counts",
    "Cycle",
    "Emission",
    "Engine",
    "FoundCollision",
    "Haul",
    "Identified",
    "Identity",
    "Outcome",
    "Pattern",
    "Rect",
    "SearchEntry",
    "Source",
    "census_each",
    "collide",
    "identify_each",
    "rule_number",
    "rule_string",
    "search",
    "search_own",
]

# Pickles and tracebacks then use the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
