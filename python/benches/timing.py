"""Times one call, for the other benchmarks."""

import statistics
import time
from collections.abc import Callable
from typing import Any

# A call is repeated until about this long has passed, but at least `MIN_ROUNDS` times.
SECONDS_PER_CALL = 0.05
MIN_ROUNDS = 3


def cpu_seconds(
    call: Callable[[Any], object], prepare: Callable[[], object] = tuple, max_rounds: int = 200
) -> float:
    """The median CPU time, on all threads, of ``call``. Each round gives it a new ``prepare()``."""
    times: list[float] = []
    end = time.perf_counter() + SECONDS_PER_CALL
    while len(times) < MIN_ROUNDS or (len(times) < max_rounds and time.perf_counter() < end):
        argument = prepare()
        started = time.process_time()
        call(argument)
        times.append(time.process_time() - started)
    return statistics.median(times)


def in_words(seconds: float) -> str:
    return f"{seconds * 1e6:8.1f} µs" if seconds < 1e-3 else f"{seconds * 1e3:8.2f} ms"
