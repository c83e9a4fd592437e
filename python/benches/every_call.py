"""Times every public call on the CPU, on a small and a large input, so that slow ones stand out.

Usage: python python/benches/every_call.py [PART OF A CALL'S NAME]
"""

import operator
import pickle
import sys
import tempfile
from collections.abc import Callable
from typing import Any

import numpy as np
from timing import cpu_seconds, in_words

import gpulife
from gpulife import Batch, Board, Pattern

# Each takes a fresh input, and gives the call to time.
Calls = dict[str, Callable[[Any], Callable[[], object]]]

folder = tempfile.TemporaryDirectory()


def on(
    function: Callable[..., object], *arguments: object, **keywords: object
) -> Callable[[], object]:
    return lambda: function(*arguments, **keywords)


def saved(board: Board, extension: str) -> str:
    board.save(path := f"{folder.name}/board.{extension}")
    return path


def methods(**arguments: tuple[object, ...]) -> Calls:
    """The methods with these names, each with its arguments."""
    return {
        name
        + (str(given).replace(",)", ")") if given else ""): lambda it, name=name, given=given: on(
            getattr(it, name), *given
        )
        for name, given in arguments.items()
    }


def properties(*names: str) -> Calls:
    return {name: lambda it, name=name: on(getattr, it, name) for name in names}


OF_ANY_VALUE: Calls = {
    "==": lambda it: on(operator.eq, it, pickle.loads(pickle.dumps(it))),
    "pickle.dumps": lambda it: on(pickle.dumps, it),
    "pickle.loads": lambda it: on(pickle.loads, pickle.dumps(it)),
    **methods(to_array=(), _repr_png_=(), __repr__=()),
}
BOARD: Calls = {
    **OF_ANY_VALUE,
    "Board": lambda it: on(Board, it.width),
    "soup": lambda it: on(Board.soup, it.width, backend="cpu"),
    "from_array": lambda it: on(Board.from_array, it.to_array()),
    "from_bits": lambda it: on(Board.from_bits, it.to_bits()),
    "from_text": lambda it: on(Board.from_text, it.to_pattern().to_rle()),
    **{
        f"save .{kind}": lambda it, kind=kind: on(saved, it, kind)
        for kind in ["rle", "mc", "gpulife", "npy", "png"]
    },
    **{
        f"open .{kind}": lambda it, kind=kind: on(Board.open, saved(it, kind))
        for kind in ["rle", "mc", "gpulife", "npy"]
    },
    **properties("population", "hash", "bounding_box", "rule", "edge", "width"),
    **methods(copy=(), to_bits=(), to_image=(), to_pattern=(), block_counts=(16,), step=(1,)),
    **methods(step=(100,), record_populations=(100,), run_until_periodic=(100,)),
    **methods(identify=(100,), census=(0,), place=("glider",)),
    "distance": lambda it: on(it.distance, it.copy()),
    "rule =": lambda it: on(setattr, it, "rule", "HighLife"),
    "[:, 3]": lambda it: on(operator.getitem, it, np.s_[:, 3]),
    "[::2] = 1": lambda it: on(operator.setitem, it, np.s_[::2], 1),
}
PATTERN: Calls = {
    **OF_ANY_VALUE,
    "Pattern(rle)": lambda it: on(Pattern, it.to_rle()),
    "Pattern(cells)": lambda it: on(Pattern, it.cells()),
    "from_array": lambda it: on(Pattern.from_array, it.to_array()),
    **properties("population", "bounding_box", "rule"),
    **methods(cells=(), states=(), to_rle=(), to_board=(), __hash__=(), __len__=()),
    **methods(shifted=(3, 4), rotated=(90,), flipped=(), normalised=(), canonical=()),
    **methods(advanced=(100,), find=("block",), identify=(100,), census=(100,)),
    "in": lambda it: on(operator.contains, it, it.cells()[-1]),
    "|": lambda it: on(operator.or_, it, it.shifted(1, 1)),
    "search_own": lambda it: on(gpulife.search_own, [it.to_array()[:16, :16]]),
    "identify_each": lambda it: on(gpulife.identify_each, [it], limit=100),
}
BATCH: Calls = {
    **OF_ANY_VALUE,
    "soups": lambda it: on(Batch.soups, len(it), 32, backend="cpu"),
    "from_array": lambda it: on(Batch.from_array, it.to_array(), backend="cpu"),
    "from_array, rules as text": lambda it: on(
        Batch.from_array,
        it.to_array(),
        rule=list(map(gpulife.rule_string, range(len(it)))),
        backend="cpu",
    ),
    **properties("populations", "rule"),
    **methods(copy=(), to_bits=(), step=(1,), record=(4,), record_counts=(100,)),
    **methods(step=(100,)),
    "step(10), noise": lambda it: on(it.step, 10, noise=0.01),
    "step(10), a noise each": lambda it: on(it.step, 10, noise=np.linspace(0, 0.1, len(it))),
    "distance": lambda it: on(it.distance, it.copy()),
    "[3]": lambda it: on(operator.getitem, it, 3),
    "[:, 3, 3] = 1": lambda it: on(operator.setitem, it, np.s_[:, 3, 3], 1),
}

aged = Board.soup(2048, backend="cpu")
aged.step(200)
patterns = Pattern("glider"), Pattern.from_array(aged[:1024, :1024])
for title, calls, makers in [
    ("Board: 32², and 2048²", BOARD, (Board.soup(32, backend="cpu").copy, aged.copy)),
    ("Pattern: a glider, and 1024²", PATTERN, [lambda it=it: it for it in patterns]),
    (
        "Batch: 4, and 20,000 of 32²",
        BATCH,
        [Batch.soups(n, 32, backend="cpu").copy for n in (4, 20_000)],
    ),
]:
    print(title)
    for name, call in calls.items():
        if "".join(sys.argv[1:]) in name:
            times = [
                cpu_seconds(lambda work: work(), lambda c=call, m=make: c(m())) for make in makers
            ]
            print(f"  {name:28}", *map(in_words, times))
