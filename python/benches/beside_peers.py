"""Times single calls on the CPU, each beside the same work in NumPy, in lifelib or by stepping.

It needs `pip install python-lifelib` and a C++ compiler, and fails if the results differ.
"""

import itertools
import random
from collections.abc import Callable
from typing import Any

import lifelib
import numpy as np
from timing import cpu_seconds, in_words

from gpulife import Batch, Board, Pattern

SIDE = 4096


def compare(name: str, ours: float, peer: str, theirs: float) -> None:
    print(f"{name:38} {in_words(ours)}   {peer:22} {in_words(theirs)}   {ours / theirs:5.2f} times")


def beside_numpy(name: str, ours: Callable[[], Any], peer: str, theirs: Callable[[], Any]) -> None:
    compare(name, cpu_seconds(lambda _: ours()), peer, cpu_seconds(lambda _: theirs()))


def numpy_block_counts() -> np.ndarray:
    rows = cells[0::2] + cells[1::2]
    return (rows[:, 0::2] + rows[:, 1::2]).astype(np.int64)


def three_gliders(seed: int) -> Pattern:
    """Gliders that head for about the same place, from three sides."""
    pick, glider = random.Random(seed).randrange, Pattern("glider")
    one, two, three = (
        glider.advanced(pick(4)).shifted(pick(-14, -8), pick(-14, -8)).rotated(angle)
        for angle in (0, 90, 180)
    )
    return one | two | three


board, other = (Board.soup(SIDE, seed=seed, backend="cpu") for seed in (1, 2))
cells, other_cells, bits = board.to_array(), other.to_array(), board.to_bits()
assert board.distance(other) == np.count_nonzero(cells != other_cells)
assert np.array_equal(bits, np.packbits(cells, axis=1))
assert Board.from_bits(bits, backend="cpu") == board
assert np.array_equal(board.block_counts(2), numpy_block_counts())
beside_numpy(
    "distance, 4096²",
    lambda: board.distance(other),
    "NumPy",
    lambda: np.count_nonzero(cells != other_cells),
)
for name, call in [
    ("to_bits", board.to_bits),
    ("from_bits", lambda: Board.from_bits(bits, backend="cpu")),
    ("hash", lambda: board.hash),
]:
    beside_numpy(name, call, "packbits", lambda: np.packbits(cells, axis=1))
beside_numpy("block_counts(2)", lambda: board.block_counts(2), "NumPy", numpy_block_counts)

compare(
    "record_populations(100)",
    cpu_seconds(lambda it: it.record_populations(100), board.copy),
    "step(100)",
    cpu_seconds(lambda it: it.step(100), board.copy),
)
for side in [128, 512, 1024]:
    searching = stepping = 0.0
    for seed in range(3):
        soup = Board.soup(side, seed=seed, backend="cpu")
        end = soup.copy()
        assert end.run_until_periodic(10**6)
        searching += cpu_seconds(lambda it: it.run_until_periodic(10**6), soup.copy)
        stepping += cpu_seconds(lambda it, end=end: it.step(end.generation), soup.copy)
    compare(f"run_until_periodic, {side}²", searching / 3, "step as far", stepping / 3)

rng = np.random.default_rng(1)
boards, rules = rng.integers(0, 2, (20_000, 32, 32), np.uint8), rng.integers(0, 2**18, 20_000)
beside_numpy(
    "Batch.from_array, a rule each",
    lambda: Batch.from_array(boards, rule=rules, backend="cpu"),
    "with one rule",
    lambda: Batch.from_array(boards, backend="cpu"),
)

# lifelib remembers its results, so no collision is timed twice.
tree = lifelib.load_rules("b3s23").lifetree()
collisions = [three_gliders(seed) for seed in range(300)]


def in_lifelib(pattern: Pattern) -> Any:  # noqa: ANN401
    return tree.pattern(pattern.to_rle().split("\n", 2)[2])


def mean_time(call: Callable[[Any], object], patterns: list[Any]) -> float:
    thirds = itertools.cycle([patterns[start::3] for start in range(3)])
    return cpu_seconds(lambda some: list(map(call, some)), thirds.__next__, 3) * 3 / len(patterns)


theirs = list(map(in_lifelib, collisions))
compare(
    "Pattern.advanced(2048), three gliders",
    mean_time(lambda it: it.advanced(2048), collisions),
    "lifelib",
    mean_time(lambda it: it[2048], theirs),
)
assert [len(it.advanced(2048)) for it in collisions] == [it[2048].population for it in theirs]
glider = Pattern("glider")
assert glider.identify().apgcode == in_lifelib(glider).apgcode
for name, ours, in_peer in [
    ("to_rle, of a glider", Pattern.to_rle, lambda it: it.rle_string()),
    ("identify, of a glider", Pattern.identify, lambda it: it.apgcode),
]:
    peer_time = cpu_seconds(in_peer, lambda: in_lifelib(glider))
    compare(name, cpu_seconds(ours, lambda: glider), "lifelib", peer_time)

for name, call in [
    ("board[y, x]", lambda: board[5, 7]),
    ("board[y, x] = 1", lambda: board.__setitem__((5, 7), 1)),
    ("board.rule", lambda: board.rule),
]:
    beside_numpy(name, call, "board.generation", lambda: board.generation)
