"""The soup search."""

from . import _native
from ._arguments import count
from ._engine import Engine, opened
from ._results import Haul, SearchEntry


def search(
    soups: int,
    root: str,
    *,
    first: int = 0,
    symmetry: str = "C1",
    rule: str = "B3/S23",
    backend: str | Engine = "cpu",
) -> Haul:
    """Counts what many 16 x 16 soups leave behind, as apgsearch does.

    ``root`` seeds the soups, which are numbered from ``first``. Soup 7 of the root ``k_test``
    opens as ``Board.open("soup:k_test7")``. ``backend="gpu"`` runs them on a GPU.
    """
    found = _native.search(
        opened(backend), count(soups, "soups"), root, count(first, "first"), symmetry, rule
    )
    objects = [SearchEntry(*entry) for entry in found.pop("objects")]
    return Haul(objects, **found)
