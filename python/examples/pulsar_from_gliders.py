"""Finds three gliders that collide to make a pulsar, by trying many collisions at once."""

import numpy as np

from gpulife import Batch, Pattern

SIDE, TRIES, GENERATIONS = 64, 20_000, 240
# The gliders are moved back along their paths by this many cells, so that they start apart.
RUN_UP = 8

# A glider in each phase and from each direction, heading for the origin.
GLIDERS = [
    Pattern("glider").advanced(phase).shifted(-RUN_UP, -RUN_UP).rotated(turn)
    for turn in (0, 90, 180, 270)
    for phase in range(4)
]
GLIDERS += [glider.flipped() for glider in GLIDERS]
CELLS = np.array([glider.cells() for glider in GLIDERS])


def search(random: np.random.Generator) -> Pattern | None:
    which = random.integers(len(GLIDERS), size=(TRIES, 3))
    shifts = random.integers(-6, 7, size=(TRIES, 3, 1, 2))
    points = (CELLS[which] + shifts).reshape(TRIES, 15, 2)
    boards = np.zeros((TRIES, SIDE, SIDE), bool)
    x, y = points.T + SIDE // 2
    boards[np.arange(TRIES), y, x] = True

    batch = Batch.from_array(boards, edge="dead")
    batch.step(GENERATIONS)
    # A pulsar's three phases have these populations.
    populations = np.sort(batch.record_counts(2).populations, axis=1)
    for board in np.flatnonzero((populations == (48, 56, 72)).all(axis=1)):
        collision = Pattern(points[board].tolist())
        are_gliders = [(it.name, it.count) for it in collision.census(0).objects] == [("glider", 3)]
        if are_gliders and collision.identify().name == "pulsar":
            return collision
    return None


random = np.random.default_rng(1)
while not (found := search(random)):
    pass
print(found.normalised().to_rle(), found.identify(), sep="")
