"""Times batches on the CPU, with the copies in and out, beside NumPy and JAX.

It needs `pip install jax`, and fails if the results differ.
"""

import time
from collections.abc import Callable
from typing import Any, TypeVar

import jax
import jax.numpy as jnp
import numpy as np

from gpulife import Batch, Board

T = TypeVar("T")
# JAX runs only so many of the boards.
JAX_BOARDS = 1024


def timed(name: str, updates: float, work: Callable[[], T]) -> tuple[T, float]:
    """The best of three runs."""
    seconds = []
    for _ in range(3):
        started = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - started)
    print(f"{name:46} {min(seconds):7.3f} s {updates / min(seconds) / 1e9:8.2f} G")
    return result, updates / min(seconds)


def total(library: Any, cells: Any) -> Any:  # noqa: ANN401
    rows = cells + library.roll(cells, 1, -1) + library.roll(cells, -1, -1)
    return rows + library.roll(rows, 1, -2) + library.roll(rows, -1, -2)


@jax.jit
@jax.vmap
def with_jax(cells: jax.Array, rule: jax.Array) -> jax.Array:
    def step(cells: jax.Array, _: None) -> tuple[jax.Array, None]:
        return (rule >> (total(jnp, cells) + 8 * cells) & 1).astype(jnp.uint8), None

    return jax.lax.scan(step, cells, length=512)[0]


def with_gpulife(cells: np.ndarray, rules: np.ndarray) -> np.ndarray:
    batch = Batch.from_array(cells, rule=rules, backend="cpu")
    batch.step(512)
    return batch.to_array()


def frames_with_numpy(cells: np.ndarray) -> np.ndarray:
    frames = np.empty((len(cells), 10, *cells.shape[1:]), np.uint8)
    frames[:, 0] = cells
    for frame in range(1, 10):
        count = total(np, cells)
        frames[:, frame] = cells = (count == 3) | (cells & (count == 4))
    return frames


random = np.random.default_rng(1)
cells = random.integers(0, 2, (32_768, 64, 64), np.uint8)
rules = random.integers(0, 2**18, len(cells), np.int32)
ours, rate = timed(
    "32,768 boards of 64², a rule each", cells.size * 512, lambda: with_gpulife(cells, rules)
)
some = cells[:JAX_BOARDS], rules[:JAX_BOARDS]
theirs, jax_rate = timed("JAX", some[0].size * 512, lambda: np.asarray(with_jax(*some)))
assert np.array_equal(ours[:JAX_BOARDS], theirs)
board = Board.soup(8192, backend="cpu")
_, life_rate = timed("Life on one soup of 8192²", 8192**2 * 512, lambda: board.step(512))
print(
    f"That is {rate / jax_rate:.0f} times JAX's rate, and {rate / life_rate:.2f} of dense Life's.\n"
)

cells = random.integers(0, 2, (100_000, 32, 32), np.uint8)
ours, rate = timed(
    "10 frames of 100,000 boards of 32²",
    cells.size * 9,
    lambda: Batch.from_array(cells, backend="cpu").record(9),
)
theirs, numpy_rate = timed("NumPy", cells.size * 9, lambda: frames_with_numpy(cells))
assert np.array_equal(ours, theirs)
print(f"That is {rate / numpy_rate:.1f} times NumPy's speed.")
