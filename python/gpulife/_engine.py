"""What boards run on."""

import functools
import os
from dataclasses import KW_ONLY, dataclass

from . import _native


@dataclass(frozen=True)
class Engine:
    """An engine with options. Where none is needed, its name will do: ``backend="cpu"``.

    Every engine gives the same cells. Boards on equal engines share a device and a memory limit.
    """

    backend: str = "auto"
    """``auto``, ``gpu``, ``cpu``, ``hashlife`` or ``reference``."""
    _: KW_ONLY
    adapter: str | int | None = None
    """A graphics adapter's index, or part of its name."""
    max_memory: int | None = None
    """The most bytes that cells may take."""
    shards: int | None = None
    """How many ways to split each board. Under ``auto`` the shards run on a GPU if there is one."""
    spill: str | os.PathLike[str] | None = None
    """A folder for boards that are too large for memory."""


@functools.lru_cache(maxsize=16)
def open_engine(backend: str | Engine) -> _native.Engine:
    """Opening a GPU takes far longer than making a board, so each engine is kept."""
    if not isinstance(backend, Engine):
        return open_engine(Engine(backend))
    adapter = None if backend.adapter is None else str(backend.adapter)
    return _native.Engine(
        backend.backend, adapter, backend.max_memory, backend.shards, backend.spill
    )
