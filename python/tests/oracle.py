"""Life in plain NumPy."""

import numpy as np


def soup(height, width, seed=1):
    return np.random.default_rng(seed).random((height, width)) < 0.4


def neighbours(alive):
    shifts = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx]
    return sum(np.roll(alive.astype(np.uint8), shift, (0, 1)) for shift in shifts)


def life(cells, generations):
    for _ in range(generations):
        count = neighbours(cells)
        cells = (count == 3) | (cells & (count == 2))
    return cells


def brians_brain(cells, generations):
    for _ in range(generations):
        is_born = (cells == 0) & (neighbours(cells == 1) == 2)
        cells = np.where(cells == 1, 2, is_born)
    return cells


LAYOUTS = {
    "bool": lambda cells: cells,
    "int8": lambda cells: cells.astype(np.int8),
    "uint64": lambda cells: cells.astype(np.uint64),
    "big-endian": lambda cells: cells.astype(">i4"),
    "float64": lambda cells: cells.astype(float),
    "big-endian float32": lambda cells: cells.astype(">f4"),
    "fortran": np.asfortranarray,
    "fortran int16": lambda cells: np.asfortranarray(cells, np.int16),
    "strided": lambda cells: np.repeat(cells, 2, 1)[:, ::2],
    "reversed": lambda cells: cells[::-1, ::-1].copy()[::-1, ::-1],
    "lists": lambda cells: cells.tolist(),
}


def batch_frames(cells, rules, edge, generations):
    """[board, frame, y, x], from [board, y, x] and a rule's number for each board."""
    frames, (_, height, width) = [cells.astype(np.int64)], cells.shape
    for _ in range(generations):
        now = frames[-1]
        padded = np.pad(now, ((0, 0), (1, 1), (1, 1)), "wrap" if edge == "torus" else "constant")
        total = sum(padded[:, y : y + height, x : x + width] for y in range(3) for x in range(3))
        frames.append(rules[:, None, None] >> (total + 8 * now) & 1)
    return np.stack(frames, 1)
