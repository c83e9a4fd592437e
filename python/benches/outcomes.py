"""Times three-glider collisions with an outcome for each: made by `collide`, and in `census_each`.

The target for all three is 50,000 a second for each core.
"""

import time
from collections.abc import Callable

import numpy as np

from gpulife import Pattern, census_each, collide

COUNT, SIDE = 100_000, 64


def random_boards() -> np.ndarray:
    """Three gliders on each board, from three directions, that head for its middle."""
    random = np.random.default_rng(1)
    glider = Pattern("glider").shifted(-12, -12)
    gliders = np.array(
        [[glider.advanced(age).rotated(turn).cells() for age in range(4)] for turn in (0, 90, 180)]
    )
    cells = gliders[np.arange(3), random.integers(4, size=(COUNT, 3))]
    x, y = (cells + random.integers(-4, 5, size=(COUNT, 3, 1, 2))).reshape(COUNT, 15, 2).T
    boards = np.zeros((COUNT, SIDE, SIDE), bool)
    boards[np.arange(COUNT), y + SIDE // 2, x + SIDE // 2] = True
    return boards


def report(name: str, work: Callable[[], object]) -> None:
    started = time.process_time()
    work()
    print(f"{name:24}{COUNT / (time.process_time() - started):10,.0f} a second of processor time")


boards = random_boards()
patterns = [Pattern.from_array(board) for board in boards]
report("collide", lambda: collide(3, COUNT, backend="cpu"))
report("census_each of an array", lambda: census_each(boards, backend="cpu"))
report("census_each of patterns", lambda: census_each(patterns, backend="cpu"))
