"""Life's phase transition, when each cell is updated only with some probability.

Blok and Bergersen (Physical Review E 59, 3876, 1999) found that soups freeze above a probability of
about 0.91, and stay active for ever below it.
"""

from gpulife import Batch

BOARDS, SIDE, GENERATIONS = 32, 96, 10_000

print("probability  density  activity")
for percent in range(84, 99):
    batch = Batch.soups(BOARDS, SIDE)
    batch.step(GENERATIONS, update_probability=percent / 100)
    populations, changes = batch.record_counts(100, update_probability=percent / 100)
    density, activity = populations.mean() / SIDE**2, changes.mean() / SIDE**2
    print(f"{percent / 100:11.2f}  {density:7.4f}  {activity:8.4f}  {'#' * round(500 * activity)}")
