#!/usr/bin/env python3
"""Runs seeded random rule tables in gpulife and in bgolly, and fails if any cell differs.

Each table runs twice in gpulife: as it is, and with one more line that never matches but makes its
decision tree too large. With --keep, the cases and bgolly's results are written out as test data.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from pathlib import Path

SYMMETRIES = {
    ("Moore", 8): "rotate4 rotate8 reflect_horizontal rotate4reflect rotate8reflect",
    ("vonNeumann", 4): "rotate4 reflect_horizontal rotate4reflect",
    ("hexagonal", 6): "rotate2 rotate3 rotate6 rotate6reflect",
    ("oneDimensional", 2): "reflect",
}
KINDS = [
    (name, neighbours, symmetry)
    for (name, neighbours), symmetries in SYMMETRIES.items()
    for symmetry in ["none", "permute", *symmetries.split()]
]
SIDE, GENERATIONS = 12, 3


def table(seed: int) -> tuple[int, str]:
    """Returns the number of states, and a rule file with bound variables and overlapping lines."""
    draw = random.Random(seed)
    name, neighbours, symmetry = KINDS[seed % len(KINDS)]
    states = draw.randint(3, 5)
    lines = [f"@RULE T{seed}", "@TABLE", f"n_states:{states}"]
    lines += [f"neighborhood:{name}", f"symmetries:{symmetry}"]
    few = draw.sample(["a", "B", "b", "a1", "Z", "_x", "a10", "a2"], 3)
    free = [f"w{place}" for place in range(neighbours + 1)]
    for variable in few + free:
        values = draw.sample(range(states), draw.randint(2, states) if variable in few else states)
        lines.append(f"var {variable}={{{','.join(map(str, values))}}}")
    for _ in range(draw.randint(3, 8)):
        # Some neighbour is a live state, so that empty space stays empty.
        words = [str(draw.randrange(1, states))] + draw.choices(few, k=draw.randint(1, 4))
        words = (words + free)[:neighbours]
        draw.shuffle(words)
        words.insert(0, draw.choice([free[-1], draw.choice(few), str(draw.randrange(states))]))
        results = words if draw.random() < 0.8 else [str(draw.randrange(states))]
        result = draw.choice([word for word in results if word not in free] or ["0"])
        lines.append(",".join([*words, result]))
    return states, "\n".join(lines) + "\n"


def without_a_tree(rule: str, states: int) -> str:
    unused = ",".join(map(str, range(10, 256)))
    variables = "".join(f"var {name}={{{unused}}}\n" for name in "pqr")
    inputs = rule.splitlines()[-1].count(",")
    line = ",".join([*"pqqrr0000"[:inputs], "p"])
    return rule.replace(f"n_states:{states}", "n_states:256") + variables + line + "\n"


def soup(seed: int, states: int) -> str:
    draw = random.Random(seed)
    rows = ("".join(draw.choices(".ABCD"[:states], k=SIDE)) for _ in range(SIDE))
    return f"x = {SIDE}, y = {SIDE}, rule = T{seed}:T{SIDE},{SIDE}\n{'$'.join(rows)}!\n"


def cells(rle: str) -> set[tuple[int, int, str]]:
    """Returns the cells that are not empty, counted from the top left of their bounds."""
    body = "".join(line for line in rle.splitlines() if line[:1] not in "#x").split("!")[0]
    found: set[tuple[int, int, str]] = set()
    x, y, digits = 0, 0, ""
    for symbol in body:
        if symbol.isdigit():
            digits += symbol
            continue
        count, digits = int(digits or 1), ""
        if symbol == "$":
            x, y = 0, y + count
            continue
        if symbol != ".":
            found |= {(x + step, y, symbol) for step in range(count)}
        x += count
    left = min((x for x, _, _ in found), default=0)
    top = min((y for _, y, _ in found), default=0)
    return {(x - left, y - top, state) for x, y, state in found}


def result(folder: Path, rule: str, start: str, command: list[str]) -> str:
    (folder / f"{rule.split()[1]}.rule").write_text(rule)
    (folder / "start.rle").write_text(start)
    (folder / "end.rle").unlink(missing_ok=True)
    command = [*command, "-o", "end.rle", "start.rle"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return (folder / "end.rle").read_text()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpulife", type=Path, default=Path("target/release/gpulife"))
    parser.add_argument("--backend", default="cpu")
    parser.add_argument("--tables", type=int, default=500)
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    golly = ["bgolly", "-a", "RuleLoader", "-s", "./", "-m", str(GENERATIONS), "-i", "1"]
    ours = [str(options.gpulife.resolve()), "run", "-g", str(GENERATIONS)]
    ours += ["--backend", options.backend]
    wrong, kept = 0, []
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(options.tables):
            states, rule = table(seed)
            start = soup(seed, states)
            expected = result(Path(folder), rule, start, golly)
            kept.append(f"{start}{rule}----\n{expected}")
            for text in [rule, without_a_tree(rule, states)]:
                if cells(result(Path(folder), text, start, ours)) != cells(expected):
                    wrong += 1
                    print(f"bgolly gives other cells for:\n{start}{text}")
    if options.keep:
        options.keep.write_text("====\n".join(kept))
    print(f"{options.tables} tables, {wrong} runs wrong")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
