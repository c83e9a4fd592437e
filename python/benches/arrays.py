"""Times a 16,384² array in and out, and stepping beside the command.

Usage: python python/benches/arrays.py [PATH OF gpulife [BACKEND]]
"""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np

from gpulife import Board

SIDE = 16_384
GENERATIONS = 1000
ROUNDS = 7

command = sys.argv[1] if len(sys.argv) > 1 else "gpulife"
backend = sys.argv[2] if len(sys.argv) > 2 else "cpu"


def seconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def step_in_python() -> float:
    board = Board.soup(SIDE, 0.5, backend=backend)
    assert board.population > 0  # Waits until a GPU has made the soup.
    return seconds(lambda: board.step(GENERATIONS))


def step_in_command() -> float:
    options = f"run --soup 0.5 --size {SIDE} -g {GENERATIONS} --backend {backend} --json"
    return float(json.loads(subprocess.check_output([command, *options.split()]))["seconds"])


def report(name: str, cells: int, times: list[float]) -> None:
    rates = [cells / it / 1e9 for it in times]
    spread = f"{min(rates):.2f} to {max(rates):.2f}"
    print(f"{name:16} {statistics.median(rates):8.2f} G cells a second ({spread})")


cells = np.random.default_rng(1).integers(2, size=(SIDE, SIDE), dtype=np.bool_)
board = Board.from_array(cells, backend=backend)
assert np.array_equal(board.to_array(), cells)
for name, call in [
    ("from_array", lambda: Board.from_array(cells, backend=backend).population),
    ("to_array", board.to_array),
]:
    report(name, SIDE**2, [seconds(call) for _ in range(ROUNDS)])

# By turns, so that a change in the machine's load falls on both.
pairs = [(step_in_python(), step_in_command()) for _ in range(ROUNDS)]
report("step", SIDE**2 * GENERATIONS, [pair[0] for pair in pairs])
report("the command", SIDE**2 * GENERATIONS, [pair[1] for pair in pairs])
