"""Makes up work for `league.py generated`. Each job follows from its seed alone.

A job varies in what its cells are, how dense and how far apart, in its board, its rule's family,
its file's format, the length of its run and its memory limit.
"""

import math
import random
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Cells = set[tuple[int, int]]

GUN = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o"  # noqa: E501
# A cell, a block, a blinker, a glider, a spaceship, a pentadecathlon and the R-pentomino.
OBJECTS = ["o", "2o$2o", "3o", "bo$2bo$3o", "bo2bo$o$o3bo$4o", "10o", "b2o$2o$bo"]
# Rules under which Life's objects mostly keep working.
LIFE_LIKE = ["B3/S23"] * 5 + ["B36/S23", "B38/S238", "LifeHistory"]
ANY_RULE = [*LIFE_LIKE, "B3678/S34678", "B2/S", "B3/S2-i34q", "B0123478/S01234678", "B2/S34H"]
ANY_RULE += ["/2/3", "345/2/4", "LifeSuper", "Bosco", "R10,C0,M1,S123..212,B123..170,NM"]
ANY_RULE += ["WireWorld", "JvN29"]


@dataclass
class Job:
    name: str
    # The arguments of `gpulife`, but for the number of generations.
    arguments: list[str]
    generations: int
    is_dense_soup: bool = False

    def command(self, gpulife: Path) -> list[str]:
        return [str(gpulife.resolve()), *self.arguments, "-g", str(self.generations)]


def cells_of(runs: str, left: int, top: int) -> Cells:
    """The live cells of the body of a two-state RLE file."""
    cells: Cells = set()
    x, y = left, top
    for digits, symbol in re.findall(r"(\d*)([bo$])", runs.split("!")[0]):
        count = int(digits or 1)
        cells |= {(x + step, y) for step in range(count if symbol == "o" else 0)}
        x, y = (left, y + count) if symbol == "$" else (x + count, y)
    return cells


def written(file: Path, cells: Cells, rule: str = "B3/S23") -> Path:
    runs, x, y = [], 0, 0
    for row, column in sorted((row, column) for column, row in cells):
        runs.append(f"{row - y}$" if row > y else "")
        gap = column - (0 if row > y else x)
        runs.append(f"{gap}bo\n" if gap else "o\n")
        x, y = column + 1, row
    file.write_text(f"x = 0, y = 0, rule = {rule}\n{''.join(runs)}!\n")
    return file


class Draw(random.Random):
    def spread(self, low: float, high: float) -> int:
        """A whole number whose logarithm is evenly spread."""
        return round(math.exp(self.uniform(math.log(low), math.log(high))))


def scattered_objects(draw: Draw) -> tuple[Cells, str]:
    kinds = draw.sample(OBJECTS, draw.randint(1, 3))
    count = draw.spread(1, 20_000)
    side = math.isqrt(count) * draw.spread(30, 3000)
    places = ((draw.randrange(side), draw.randrange(side)) for _ in range(count))
    cells = {cell for place in places for cell in cells_of(draw.choice(kinds), *place)}
    return cells, draw.choice(LIFE_LIKE)


def lattice(draw: Draw) -> tuple[Cells, str]:
    unit, side = draw.choice([GUN, *OBJECTS[1:]]), draw.spread(1, 90)
    step = draw.spread(40 if unit == GUN else 8, 700)
    corners = ((x * step, y * step) for x in range(side) for y in range(draw.choice([1, side])))
    return {cell for corner in corners for cell in cells_of(unit, *corner)}, draw.choice(LIFE_LIKE)


def patches_of_soup(draw: Draw) -> tuple[Cells, str]:
    cells: Cells = set()
    side, density, apart = draw.spread(8, 400), draw.uniform(0.15, 0.6), draw.spread(300, 100_000)
    for _ in range(min(draw.spread(1, 300), 300_000 // side**2)):
        left, top = draw.randrange(apart), draw.randrange(apart)
        square = ((left + x, top + y) for x in range(side) for y in range(side))
        cells |= {cell for cell in square if draw.random() < density}
    return cells, draw.choice(ANY_RULE)


def mixture(draw: Draw) -> tuple[Cells, str]:
    parts = [lattice, draw.choice([scattered_objects, patches_of_soup])]
    return {cell for part in parts for cell in part(draw)[0]}, "B3/S23"


def whole_soup(draw: Draw) -> Job:
    side, rule = draw.spread(64, 12_000), draw.choice(ANY_RULE)
    side = min(side, 1500) if rule == "JvN29" else side
    sizes = [side, side, 1 << side.bit_length() - 1, f"{side * 100}x{draw.randint(16, 60)}"]
    density, size = draw.choice([0.02, 0.1, 0.3, 0.5, 0.5, 0.5]), str(draw.choice(sizes))
    edge = draw.choice(["torus"] * 4 + ["dead", "mirror", "klein"])
    arguments = ["run", "--soup", str(density), "--size", size, "--rule", rule, "--edge", edge]
    generations = draw.spread(1, min(1e6, 1e11 / side**2))
    return Job(f"soup of {density} on {size} {edge}, {rule}", arguments, generations, density > 0.2)


def job(seed: int, gpulife: str, patterns: Path, folder: Path) -> Job:
    """`patterns` is Golly's folder of them. Any file that the job needs is written in `folder`."""
    draw = Draw(seed)
    makers: list[Callable[[Draw], tuple[Cells, str]]]
    makers = [scattered_objects, lattice, patches_of_soup, mixture]
    choice = draw.randrange(len(makers) + 3)
    if choice == len(makers):
        made = whole_soup(draw)
    elif choice > len(makers):
        files = [it for it in sorted(patterns.rglob("*")) if re.search(r"\.(rle|mc|lif)", it.name)]
        file, rules = draw.choice(files), str(patterns.parent / "Rules")
        made = Job(file.name, ["run", str(file), "--rules", rules], draw.spread(10, 1e7))
    else:
        cells, rule = makers[choice](draw)
        arguments = ["run", str(written(folder / "made.rle", cells, rule))]
        name = f"{makers[choice].__name__.replace('_', ' ')}, {len(cells):,} cells, {rule}"
        if draw.random() < 0.4:
            reach = max((max(cell) for cell in cells), default=0) + 1
            side = 2 * reach + draw.spread(20, 1e6)
            side = draw.choice([side, side, 1 << side.bit_length()])
            edge = draw.choice(["torus", "torus", "dead", "mirror"])
            arguments += ["--size", str(side), "--edge", edge]
            name += f", on {side} {edge}"
        made = Job(name, arguments, draw.spread(1, 1e6))
    if choice != len(makers) and draw.random() < 0.6:
        saved = folder / f"saved.{draw.choice(['rle', 'rle.gz', 'mc', 'gpulife'])}"
        saved.unlink(missing_ok=True)
        save = [gpulife, *made.arguments, "-g", "0", "-o", str(saved)]
        try:
            subprocess.run(save, capture_output=True, check=True, timeout=3)
            made.arguments[1] = str(saved)
            made.name += f", as {saved.name.removeprefix('saved')}"
        except subprocess.SubprocessError:
            pass  # The pattern is too large for that format, so the job keeps its own file.
    if draw.random() < 0.25:
        megabytes = draw.spread(4, 400)
        made.arguments += ["--max-memory", f"{megabytes}MiB"]
        made.name += f", in {megabytes} MiB"
    return made
