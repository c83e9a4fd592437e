#!/usr/bin/env python3
"""Times gpulife with no flag beside each of its engines and each installed peer.

It fails if two results differ, and ends with the worst ratio of gpulife's time to another's. The
patterns are those of Debian's `golly`. Times are of whole commands. A rival is cut off once it has
taken several times as long as gpulife.

  league     soups, sparse patterns, guns, machines and searches
  mixtures   seeded random mixtures of guns, soups and machines
  golly      every pattern of more than two states that bgolly runs for 2^20 generations in time
"""

import argparse
import json
import math
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

GOLLY = Path(os.environ.get("GOLLY", "/usr/share/golly"))
ENGINES = ["cpu", "hashlife", "gpu"]
# Larger results are compared by their populations alone.
MOST_COMPARED_CELLS = 10_000_000
GUN = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o"  # noqa: E501


@dataclass
class Row:
    name: str
    # The arguments of `gpulife`. The second is the pattern's file if bgolly is to run it too.
    arguments: list[str]
    generations: int = 0
    algorithm: str | None = None


@dataclass
class Outcome:
    seconds: float
    megabytes: float
    # It is None if the command failed or was cut off.
    output: str | None
    was_cut_off: bool


def timed(command: list[str], limit: float, folder: Path) -> Outcome:
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.DEVNULL
        )
        timer = threading.Timer(limit, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        timer.cancel()
        output.seek(0)
        text = output.read() if status == 0 else None
    return Outcome(seconds, usage.ru_maxrss / 1024, text, seconds >= limit)


def pattern(path: str | Path, generations: int, algorithm: str) -> Row:
    file = GOLLY / "Patterns" / path
    return Row(file.name.split(".")[0], ["run", str(file)], generations, algorithm)


def written(file: Path, cells: set[tuple[int, int]]) -> Path:
    runs, x, y = [], 0, 0
    for row, column in sorted((row, column) for column, row in cells):
        runs.append(f"{row - y}$" if row > y else "")
        gap = column - (0 if row > y else x)
        runs.append(f"{gap}bo\n" if gap else "o\n")
        x, y = column + 1, row
    file.write_text(f"x = 0, y = 0, rule = B3/S23\n{''.join(runs)}!\n")
    return file


def cells_of(runs: str, left: int, top: int) -> set[tuple[int, int]]:
    cells: set[tuple[int, int]] = set()
    x, y = left, top
    for digits, symbol in re.findall(r"(\d*)([bo$])", runs.split("!")[0]):
        count = int(digits or 1)
        cells |= {(x + step, y) for step in range(count if symbol == "o" else 0)}
        x, y = (left, y + count) if symbol == "$" else (x + count, y)
    return cells


def league(folder: Path) -> Iterator[Row]:
    soups = [("Life", 8192, 6000), ("/2/3", 8192, 2500), ("Bosco", 4096, 1000)]
    for rule, size, generations in soups:
        soup = ["run", "--soup", "0.5", "--size", str(size), "--rule", rule]
        yield Row(f"{size}² soup, {rule}", soup, generations)
    yield Row("acorn", ["run", "acorn"], 5206)
    yield pattern("Life/Methuselahs/rabbits.lif", 17_331, "QuickLife")
    yield pattern("Life/Breeders/breeder.lif", 1 << 16, "HashLife")
    guns = {cell for index in range(600) for cell in cells_of(GUN, 64 * index, 0)}
    yield Row("600 guns", ["run", str(written(folder / "guns.rle", guns))], 1 << 14, "HashLife")
    yield pattern("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 1 << 17, "HashLife")
    yield pattern("HashLife/metapixel-galaxy.mc.gz", 1 << 20, "HashLife")
    yield pattern("HashLife/metacatacryst.mc", 1 << 30, "HashLife")
    yield pattern("WireWorld/primes.mc", 1 << 20, "RuleLoader")
    yield pattern("Self-Rep/Devore/Devore-rep.rle", 1 << 24, "RuleLoader")
    yield pattern("Self-Rep/Codd/golly-constructor.rle.gz", 1 << 20, "RuleLoader")
    yield pattern("Loops/Langtons-Loops.rle", 1 << 14, "RuleLoader")
    for rule, count in [("Life", 20_000), ("Life", 1000), ("HighLife", 1000)]:
        search = ["search", "--soups", str(count), "--root", "k_gpulife", "--rule", rule]
        yield Row(f"search of {count:,} soups, {rule}", search)


def mixtures(folder: Path) -> Iterator[Row]:
    file = GOLLY / "Patterns/Life/Signal-Circuitry/Turing-Machine-3-state.rle"
    machine = "".join(line for line in file.read_text().splitlines() if line[:1] not in "#x")
    for seed in range(8):
        draw = random.Random(seed)
        cells = cells_of(machine, 0, 0) if draw.random() < 0.4 else set()
        for index in range(draw.choice([0, 3, 60])):
            cells |= cells_of(GUN, 3000 + 64 * index, 0)
        for _ in range(draw.choice([1, 4])):
            left, top, side = draw.randrange(9000), draw.randrange(9000), draw.choice([16, 300])
            square = ((left + x, top + y) for x in range(side) for y in range(side))
            cells |= {cell for cell in square if draw.random() < 0.4}
        path = written(folder / f"{seed}.rle", cells)
        yield Row(f"mixture {seed}", ["run", str(path)], draw.choice([5000, 60_000]), "HashLife")


def golly(_: Path) -> Iterator[Row]:
    for file in sorted((GOLLY / "Patterns").rglob("*")):
        is_life = file.relative_to(GOLLY / "Patterns").parts[0] in ["Life", "HashLife"]
        if is_life or not re.search(r"\.(rle|mc|mcl)(\.gz)?$", file.name):
            continue
        for algorithm in ["HashLife", "QuickLife", "Generations", "JvN", "RuleLoader"]:
            loaded = subprocess.run(bgolly(algorithm, 1, file), capture_output=True, check=False)
            if loaded.returncode == 0 and re.search(rb"^[\d,]+: ", loaded.stdout, re.MULTILINE):
                if not algorithm.endswith("Life"):
                    yield pattern(file, 1 << 20, algorithm)
                break


def bgolly(algorithm: str, generations: int, file: str | Path) -> list[str]:
    """It gets one step, and all the memory that it wants."""
    steps = ["-m", str(generations), "-i", str(generations)]
    return ["bgolly", "-a", algorithm, "-s", f"{GOLLY}/Rules/", "-M", "8000", *steps, str(file)]


def play(row: Row, options: argparse.Namespace, folder: Path) -> dict[str, Outcome]:
    """Runs a row on everything that can, and exits if two results differ."""
    gpulife = str(options.gpulife.resolve())
    ours = [gpulife, *row.arguments]
    ours += ["-g", str(row.generations)] if row.generations else []
    outcomes: dict[str, Outcome] = {}
    if row.algorithm and shutil.which("bgolly"):
        start = timed([gpulife, *row.arguments, "--json", "-g", "0"], options.limit, folder).output
        last = row.generations + json.loads(start or '{"generation": 0}')["generation"]
        golly_command = bgolly(row.algorithm, row.generations, row.arguments[1])
        golly_command[golly_command.index("-m") + 1] = str(last)
        outcomes["bgolly"] = timed(golly_command, options.limit, folder)
        if options.suite == "golly" and (start is None or outcomes["bgolly"].output is None):
            return {}
    outcomes["auto"] = timed(ours, options.limit, folder)
    limit = min(2 * outcomes["auto"].seconds + 0.5, options.limit)
    for engine in options.engines if row.generations else []:
        outcomes[engine] = timed([*ours, "--backend", engine], limit, folder)
    if options.apgluxe and row.arguments[-1] == "Life" and not row.generations:
        # `-t 1 -v 0` keep it off the network.
        command = [str(options.apgluxe.resolve()), "-t", "1", "-v", "0", "-k", "#anon", "-i", "1"]
        command += ["-p", str(os.cpu_count()), "-n", row.arguments[2], "-s", row.arguments[4]]
        outcomes["apgluxe"] = timed(command, options.limit, folder)

    texts = (outcomes[name].output for name in ["auto", *ENGINES] if name in outcomes)
    reports = [dict(re.findall(r"^(\w+)  +(.*)", text, re.MULTILINE)) for text in texts if text]
    if len({report.get("hash") for report in reports}) > 1:
        sys.exit(f"{row.name}: the engines' hashes differ")
    theirs = outcomes["bgolly"].output if "bgolly" in outcomes else None
    # Golly counts a History rule's marks too.
    if theirs and reports and "History" not in reports[0]["board"]:
        population = theirs.split()[-1]
        if population != reports[0]["population"]:
            sys.exit(f"{row.name}: bgolly has {population} cells")
        if options.cells and int(population.replace(",", "")) <= MOST_COMPARED_CELLS:
            timed([*golly_command[:-1], "-o", "theirs.rle", row.arguments[1]], 600, folder)
            reread = [gpulife, "run", "theirs.rle", "-g", "0", "--rules", f"{GOLLY}/Rules"]
            if runs_of(ours, folder) != runs_of(reread, folder):
                sys.exit(f"{row.name}: bgolly has other cells")
    return outcomes


def runs_of(command: list[str], folder: Path) -> list[str]:
    """The body of the RLE that a run ends with."""
    text = subprocess.check_output([*command, "-o", "-"], cwd=folder, stderr=subprocess.DEVNULL)
    return text.decode().split("\nx = ")[1].split("!")[0].splitlines()[1:]


def shown(outcome: Outcome | None) -> str:
    if outcome is None or outcome.output is None and not outcome.was_cut_off:
        return ""
    return f"{'> ' if outcome.was_cut_off else ''}{outcome.seconds:.2f}"


def report(rows: Iterator[Row], options: argparse.Namespace, folder: Path) -> None:
    columns = ["auto", *options.engines, "bgolly", *(["apgluxe"] if options.apgluxe else [])]
    print(f"| Work | Generations | {' | '.join(columns)} | Ratio | MB, against bgolly's |")
    print("|---" * (len(columns) + 4) + "|")
    ratios, against_golly = [], []
    for row in rows:
        if not re.search(options.only, row.name) or not (outcomes := play(row, options, folder)):
            continue
        ours, golly = outcomes["auto"], outcomes.get("bgolly")
        others = [it.seconds for name, it in outcomes.items() if name != "auto" and it.output]
        ratio = ours.seconds / min(others) if others else None
        ratios += [(ratio, row.name)] if ratio and ours.seconds > 0.1 else []
        memory = f"{ours.megabytes:.0f}"
        if golly and golly.output:
            memory += f", {golly.megabytes:.0f}"
            against_golly += [golly.seconds / ours.seconds] if golly.seconds > 0.1 else []
        cells = [f"{row.generations:,}" if row.generations else ""]
        cells += [*(shown(outcomes.get(name)) for name in columns), f"{ratio:.2f}" if ratio else ""]
        print(f"| {row.name} | {' | '.join(cells)} | {memory} |", flush=True)
    if against_golly:
        mean = math.exp(sum(map(math.log, against_golly)) / len(against_golly))
        print(f"\nWhere bgolly takes over 0.1 s, gpulife is {mean:.2f} times as fast.", end=" ")
    if ratios:
        print("The worst ratio is {:.2f}, for {}.".format(*max(ratios)))


def main() -> None:
    suites = {"league": league, "mixtures": mixtures, "golly": golly}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("suite", nargs="?", choices=suites, default="league")
    parser.add_argument("--gpulife", type=Path, default=Path("target/release/gpulife"))
    parser.add_argument("--apgluxe", type=Path, help="one that was built for b3s23 and C1")
    parser.add_argument("--engines", nargs="*", choices=ENGINES, default=ENGINES[:2])
    parser.add_argument("--limit", type=float, default=60, help="seconds for any one command")
    parser.add_argument("--only", default="", help="a regular expression for the rows' names")
    parser.add_argument("--cells", action="store_true", help="compare each cell with bgolly's")
    parser.add_argument("--busy", action="store_true", help="keep another process on each core")
    options = parser.parse_args()
    spin = [sys.executable, "-c", "while True: pass"]
    others = [subprocess.Popen(spin) for _ in range((os.cpu_count() or 1) * options.busy)]
    try:
        with tempfile.TemporaryDirectory() as folder:
            report(suites[options.suite](Path(folder)), options, Path(folder))
    finally:
        for process in others:
            process.kill()


if __name__ == "__main__":
    main()
