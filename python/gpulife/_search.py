"""`search` and `search_own`, which count the objects that many soups leave."""

import json
import os
from collections.abc import Iterable

from numpy.typing import ArrayLike

from . import _native
from ._arguments import checked_count, number_array, state_array
from ._board_and_pattern import Pattern, PatternLike
from ._engine import Engine, open_engine
from ._results import Haul, SearchEntry
from ._rules import Rule, rule_text


def search(
    soups: int,
    root: str,
    *,
    first: int = 0,
    symmetry: str = "C1",
    rule: Rule = "B3/S23",
    backend: str | Engine = "cpu",
) -> Haul:
    """Counts what many 16 x 16 soups leave behind, as apgsearch does.

    ``root`` seeds the soups, which are numbered from ``first``. Soup 7 of the root ``k_test``
    opens as ``Board.open("soup:k_test7")``. ``backend="gpu"`` runs them on a GPU.
    """
    found = _native.search(
        open_engine(backend),
        checked_count(soups, "soups"),
        root,
        checked_count(first, "first"),
        symmetry,
        rule_text(rule),
    )
    return _haul_of(found)


def search_own(
    soups: Iterable[ArrayLike | PatternLike],
    *,
    rule: Rule = "B3/S23",
    backend: str | Engine = "cpu",
) -> Haul:
    """Like `search`, on your own soups.

    Each is a pattern, or an array indexed ``[y, x]``. One array of ``[soup, y, x]`` will do too.
    """
    arrays = [
        Pattern(soup).to_array()
        if isinstance(soup, Pattern | str | os.PathLike)
        else state_array(number_array(soup))
        for soup in soups
    ]
    if any(array.ndim != 2 for array in arrays):
        raise ValueError("each soup is an array of two dimensions")
    cells = [(array.shape[1], array.tobytes()) for array in arrays]
    return _haul_of(_native.search_own(open_engine(backend), cells, rule_text(rule)))


def _haul_of(text: str) -> Haul:
    found = json.loads(text)
    return Haul(
        [SearchEntry(**entry) for entry in found["objects"]],
        [(entry["soup"], entry["lifespan"]) for entry in found["longest_lived"]],
        [(entry["soup"], entry["apgcode"]) for entry in found["growing"]],
    )
