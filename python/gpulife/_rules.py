"""Rules as strings and as numbers."""

from collections.abc import Sequence
from typing import TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import checked_count

Rule: TypeAlias = str | int
Rules: TypeAlias = Rule | Sequence[Rule] | ArrayLike

_RULE_COUNT = 2**18


def rule_number(rule: str) -> int:
    """The number of a B/S rule. Bit n means birth on n neighbours, and bit 9 + n means survival.

    >>> rule_number("Life")
    6152
    """
    return _native.rule_numbers([rule])[0]


def rule_string(number: int) -> str:
    """The B/S rule that has this `rule_number`.

    >>> rule_string(6152)
    'B3/S23'
    """
    return _native.rule_string(checked_count(number, "a rule's number"))


@overload
def rule_text(rule: Rule) -> str: ...
@overload
def rule_text(rule: None) -> None: ...
def rule_text(rule: Rule | None) -> str | None:
    """A rule as the native module takes it."""
    return rule if rule is None or isinstance(rule, str) else rule_string(rule)


def rules_and_edge(
    rules: Rules, boards: int, size: tuple[int, int], edge: str | None
) -> tuple[str | int | NDArray[np.uint32], str]:
    """One rule for all the boards, or each board's rule number, and the edge that they ask for."""
    # NumPy would turn the numbers of a list into strings, if it had strings too.
    has_text = isinstance(rules, Sequence) and any(
        issubclass(it, str) for it in {*map(type, rules)}
    )
    given = np.asarray(rules, object if has_text else None)
    if given.ndim > 1 or (given.ndim == 1 and len(given) != boards):
        raise ValueError(f"there are rules of shape {given.shape} for {boards} boards")
    numbers = given.ravel()
    if numbers.dtype.kind not in "iu":
        each = numbers.tolist()
        distinct = set(each)
        texts = [one for one in distinct if isinstance(one, str)]
        for text in texts:
            edge = _native.edge_from_rule_suffix(text, size, edge) if ":" in text else edge
        if len(distinct) == len(texts) == 1:
            return texts[0], "torus" if edge is None else edge
        number_of = dict(zip(texts, _native.rule_numbers(texts), strict=True))
        number_of |= {it: checked_count(it, "a rule's number") for it in distinct.difference(texts)}
        numbers = np.array([number_of[one] for one in each], np.uint64)
    if (wrong := numbers[(numbers < 0) | (numbers >= _RULE_COUNT)]).size:
        raise ValueError(f"a rule's number is from 0 and under 2^18, and {wrong[0]} is not")
    is_shared = numbers.size and (numbers == numbers[0]).all()
    return int(numbers[0]) if is_shared else numbers.astype(
        np.uint32
    ), "torus" if edge is None else edge
