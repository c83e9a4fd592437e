#!/usr/bin/env python3
"""Times gpulife with no flag beside each of its engines and each installed peer.

It fails if two results differ, and ends with the worst ratio of gpulife's time to another's. The
patterns are those of Debian's `golly`. Times are of whole commands. A rival is cut off once it has
taken several times as long as gpulife.

  league     soups, sparse patterns, guns, machines and searches
  generated  jobs that league_jobs.py makes up from fresh seeds, with no peers
  golly      every pattern of more than two states that bgolly runs for 2^20 generations in time
  large      the very large patterns of gol_engines, against that program's engines and bgolly
"""

import argparse
import dataclasses
import itertools
import json
import math
import multiprocessing
import os
import random
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import league_jobs
from league_jobs import GUN, Job, cells_of, written

GOLLY = Path(os.environ.get("GOLLY", "/usr/share/golly"))
ENGINES = ["cpu", "hashlife", "gpu"]
# Larger results are compared by their populations alone.
MOST_COMPARED_CELLS = 10_000_000
# The patterns in gol_engines' `res/very_large_patterns`, each with the log2 of its generations.
LARGE_PATTERNS = {
    "0hd-demonoid-gun": 22,
    "0hd-demonoid-p438852": 20,
    "10hd-demonoid-c12700": 19,
    "camelship-p3948264": 23,
    "caterloopillar-c17": 14,
    "caterpillar": 8,
    "centipede": 10,
    "cordership-herschel-loop": 17,
    "gemini": 20,
    "gemini-gun-p74820116": 21,
    "glider-to-weekender-to-glider": 18,
    "half-baked-knightship": 23,
    "hbk_gun": 17,
    "hex-3digit-7seg": 19,
    "hydra": 13,
    "lightspeed-telegraph": 30,
    "linear-propagator-p237228340": 26,
    "loopship2000260c40007022": 21,
    "mersenne-44497": 27,
    "mersenne-82589933": 27,
    "osqrtlogt": 24,
    "phi": 25,
    "pi": 28,
    "shieldbug": 10,
    "sierpinski-calculator": 24,
    "stable-telegraph": 21,
    "waterbear": 20,
}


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
        timer = threading.Timer(limit, os.kill, [process.pid, signal.SIGKILL])
        timer.start()
        # The process is collected only once the timer can no longer signal it.
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        seconds = time.perf_counter() - started
        timer.cancel()
        timer.join()
        _, status, usage = os.wait4(process.pid, 0)
        output.seek(0)
        text = output.read() if status == 0 else None
    return Outcome(seconds, usage.ru_maxrss / 1024, text, seconds >= limit)


def pattern(path: str | Path, generations: int, algorithm: str) -> Row:
    file = GOLLY / "Patterns" / path
    return Row(file.name.split(".")[0], ["run", str(file)], generations, algorithm)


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

    reports = check_agreement(
        row.name, [outcomes[it] for it in ["auto", *ENGINES] if it in outcomes]
    )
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


def check_agreement(name: str, outcomes: list[Outcome]) -> list[dict[str, str]]:
    """Exits if two runs' tables have different results, and otherwise returns the tables."""
    texts = (outcome.output for outcome in outcomes if outcome.output)
    tables = [dict(re.findall(r"^(\w+)  +(.*)", text, re.MULTILINE)) for text in texts]
    for key in ["population", "bounds", "hash"]:
        if len({it.get(key) for it in tables if not it.get(key, "").startswith("left out")}) > 1:
            sys.exit(f"{name}: the engines differ in the {key}")
    return tables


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


def run_gol_engines(
    engine: str, file: Path, log2: int, limit: float, checkout: Path, folder: Path
) -> Outcome:
    """It takes all its memory at the start, and the time for that is not counted."""
    command = [str(checkout / "target/release/gol_engines_cli"), "update", str(file), "-p"]
    command += ["-o", "out.mc", "-e", engine, "-m", "2", "-w", str(os.cpu_count()), "-g", str(log2)]
    outcome = timed(command, limit + 1, folder)
    start_up = re.search(r"Initialized engine in ([\d.]+)", outcome.output or "")
    outcome.seconds = max(outcome.seconds - (float(start_up[1]) if start_up else 1), 0.01)
    return outcome


def report_large(options: argparse.Namespace, folder: Path) -> None:
    """Each peer is cut off at the best peer's time so far, or at three times gpulife's."""
    checkout, speed_ups = options.gol_engines.resolve(), []
    peers = ["hashlife", "streamlife", "streamlife-st", "bgolly"]
    print(f"| Pattern | Generations | Population | auto | MB | {' | '.join(peers)} | Speed-up |")
    print("|---" * (len(peers) + 6) + "|")
    for name, log2 in LARGE_PATTERNS.items():
        if not re.search(options.only, name):
            continue
        file = checkout / f"res/very_large_patterns/{name}.mc.gz"
        command = [str(options.gpulife.resolve()), "run", str(file), "-g", f"2^{log2}"]
        ours = timed(command, options.limit, folder)
        if not ours.output:
            sys.exit(f"{name}: gpulife failed")
        table = check_agreement(name, [ours])[0]
        population, golly_command = table["population"], bgolly("HashLife", 1 << log2, file)
        # bgolly wants the last generation's number, and some of the files do not start at 0.
        golly_command[golly_command.index("-m") + 1] = table["generation"].replace(",", "")
        best, times = 3 * ours.seconds + 0.2, []
        for peer in peers:
            if peer == "bgolly":
                theirs = timed(golly_command, best, folder)
            else:
                theirs = run_gol_engines(peer, file, log2, best, checkout, folder)
            if theirs.output:
                best = min(best, theirs.seconds)
                if theirs.output.split()[-1].replace("_", ",") != population:
                    sys.exit(f"{name}: {peer} has {theirs.output.split()[-1]} cells")
            times.append(shown(theirs))
        speed_ups.append(best / ours.seconds)
        cells = [f"2^{log2}", population, shown(ours), f"{ours.megabytes:.0f}", *times]
        print(f"| {name} | {' | '.join(cells)} | {speed_ups[-1]:.2f} |", flush=True)
    mean = statistics.geometric_mean(speed_ups)
    print(f"\ngpulife is at least {mean:.2f} times as fast as the best peer, as a geometric mean.")


@dataclass
class Comparison:
    """How a generated job went with no flag, beside the engine that was best at it."""

    job: Job
    seed: int
    auto: Outcome
    engine: str
    best: Outcome

    def ratio(self, grace: float) -> float:
        """It is infinite if `auto` failed."""
        failed = self.auto.output is None and not self.auto.was_cut_off
        return math.inf if failed else (self.auto.seconds - grace) / self.best.seconds

    def memory_ratio(self) -> float:
        return (self.auto.megabytes - 100) / self.best.megabytes

    def __str__(self) -> str:
        return (
            f"seed {self.seed}: {shown(self.auto) or 'failed'} s and {self.auto.megabytes:.0f} MB, "
            f"{self.engine} {self.best.seconds:.2f} s and {self.best.megabytes:.0f} MB: "
            f"{self.job.name}, {self.job.generations:,} generations"
        )


def best_engine(job: Job, options: argparse.Namespace, folder: Path) -> tuple[str, Outcome] | None:
    """The engine that does the job soonest, if any does it within the limit."""
    limit, best = options.limit, None
    # The likelier winner goes first, so that the other can be cut off sooner.
    for engine in sorted(options.engines, reverse=not job.is_dense_soup):
        outcome = timed([*job.command(options.gpulife), "--backend", engine], limit, folder)
        if outcome.output:
            limit, best = outcome.seconds, (engine, outcome)
    return best


def compare(job: Job, seed: int, options: argparse.Namespace, folder: Path) -> Comparison | None:
    """Fits the job's length to the limit, and runs it. It is None if no engine can do the job."""
    while not (best := best_engine(job, options, folder)) and job.generations:
        job.generations //= 40
    if not best:
        return None
    # Short runs are easy to get right, so three in four are lengthened until they take a while.
    while seed % 4 and best[1].seconds < options.limit / 6 and 0 < job.generations < 10**7:
        longer = dataclasses.replace(job, generations=job.generations * 6)
        if not (longer_best := best_engine(longer, options, folder)):
            break
        job, best = longer, longer_best
    auto = timed(job.command(options.gpulife), 4 * best[1].seconds + 1, folder)
    check_agreement(job.name, [auto, best[1]])
    return Comparison(job, seed, auto, *best)


def report_generated(options: argparse.Namespace, folder: Path) -> None:
    first = random.randrange(10**9) if options.seed is None else options.seed
    print(f"The seeds start at {first}.", flush=True)
    results: list[Comparison] = []
    # A command's peak memory counts its parent's, so large patterns are made in another process.
    with multiprocessing.Pool(1) as pool:
        for seed in itertools.count(first):
            arguments = (seed, str(options.gpulife.resolve()), GOLLY / "Patterns", folder)
            if result := compare(pool.apply(league_jobs.job, arguments), seed, options, folder):
                results.append(result)
                print(result, file=sys.stderr, flush=True)
            if len(results) == options.jobs:
                break
    bounds: list[tuple[str, Callable[[Comparison], float], float]] = [
        ("twice the best engine's time plus 0.1 s", lambda it: it.ratio(0.1), 2),
        ("three times its time plus 0.2 s", lambda it: it.ratio(0.2), 3),
        ("three times its memory plus 100 MB", Comparison.memory_ratio, 3),
    ]
    for words, ratio, bound in bounds:
        within = sum(ratio(result) <= bound for result in results)
        print(f"\n{within} of {len(results)} jobs are within {words}. The worst ratios:")
        for result in sorted(results, key=ratio, reverse=True)[:5]:
            print(f"  {ratio(result):.2f}  {result}")
    # Shorter runs are mostly the start of the process.
    if soups := [it for it in results if it.job.is_dense_soup and it.best.seconds > 0.1]:
        median = statistics.median(it.ratio(0) for it in soups)
        print(f"\nOn {len(soups)} dense soups, the median ratio of the times is {median:.2f}.")


def main() -> None:
    suites = {"league": league, "golly": golly}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "suite", nargs="?", choices=[*suites, "generated", "large"], default="league"
    )
    parser.add_argument("--gpulife", type=Path, default=Path("target/release/gpulife"))
    parser.add_argument("--apgluxe", type=Path, help="one that was built for b3s23 and C1")
    parser.add_argument("--gol-engines", type=Path, help="a checkout with its program built")
    parser.add_argument("--engines", nargs="*", choices=ENGINES, default=ENGINES[:2])
    parser.add_argument("--limit", type=float, help="seconds for a command [60, or 1 if generated]")
    parser.add_argument("--jobs", type=int, default=300, help="how many to generate")
    parser.add_argument("--seed", type=int, help="the first job's [a random one]")
    parser.add_argument("--only", default="", help="a regular expression for the rows' names")
    parser.add_argument("--cells", action="store_true", help="compare each cell with bgolly's")
    parser.add_argument("--busy", action="store_true", help="keep another process on each core")
    options = parser.parse_args()
    if options.suite == "large" and not options.gol_engines:
        parser.error("the large patterns need --gol-engines")
    options.limit = options.limit or (1 if options.suite == "generated" else 60)
    spin = [sys.executable, "-c", "while True: pass"]
    others = [subprocess.Popen(spin) for _ in range((os.cpu_count() or 1) * options.busy)]
    try:
        with tempfile.TemporaryDirectory() as folder:
            if options.suite == "generated":
                report_generated(options, Path(folder))
            elif options.suite == "large":
                report_large(options, Path(folder))
            else:
                report(suites[options.suite](Path(folder)), options, Path(folder))
    finally:
        for process in others:
            process.kill()


if __name__ == "__main__":
    main()
