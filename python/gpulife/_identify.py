"""`identify_each`, which identifies many patterns in parallel."""

import os
from collections.abc import Iterable

from . import _native
from ._arguments import checked_count
from ._board_and_pattern import Pattern, PatternLike
from ._engine import Engine, open_engine
from ._results import Identified, identity_of
from ._rules import Rule, rule_text


def identify_each(
    patterns: PatternLike | Iterable[PatternLike],
    *,
    limit: int = _native.IDENTIFY_LIMIT,
    time_limit: float | None = None,
    rule: Rule | None = None,
    backend: str | Engine = "auto",
) -> list[Identified]:
    """Identifies files, names, apgcodes, RLE or patterns, one on each core.

    A folder stands for the pattern files in it and below it. Each runs for at most ``limit``
    generations and ``time_limit`` seconds. A pattern that is unreadable or too slow gets an
    ``error``, and the others are still identified.
    """
    each = [patterns] if isinstance(patterns, Pattern | str | os.PathLike) else patterns
    paths = [it.to_rle() if isinstance(it, Pattern) else it for it in each]
    rows = _native.identify_each(
        open_engine(backend), paths, checked_count(limit, "the limit"), time_limit, rule_text(rule)
    )
    return [
        Identified(file, title, None if found is None else identity_of(*found), error, (*notices,))
        for file, title, found, error, notices in rows
    ]
