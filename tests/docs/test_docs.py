"""Runs the examples in the README and the manual, and checks their output and their links.

- In a `console` block, each line that starts with `$` is run, and must print the lines under it.
- A `pycon` block is a doctest, and a `python` block must run without an error.
- In an `sh` block, gpulife must accept the options of each of its commands. The README's and the
  guide's commands are also run, unless they open a window.

The examples of one page run in order, in one empty folder, so that they can use each other's files.
"""

import doctest
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import gpulife

ROOT = Path(__file__).parents[2]
PROGRAM = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug" / "gpulife"
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
TUTORIALS = [ROOT / "README.md", ROOT / "docs" / "guide.md"]
WAYS_TO_START = ["gpulife", "cargo run --release --locked --"]
# `selftest` is left out because it takes minutes on a software adapter. tests/cli runs it.
HEADLESS_COMMANDS = ["run", "identify", "census", "convert", "search", "survey"]

# These parts of the output describe the machine, so the output may differ from the docs there.
MACHINE_DETAILS = [
    r"(?<=^engine  ) +(cpu|gpu|hashlife)\b.*",
    r"(?<=^time    ).*",
    r"(?<=, in )[\d.]+ \w*B$",
    # These are from `bench`: the hardware, the table's spacing, and a row of rates.
    r"^(processor|graphics|shader)  .*",
    r"(?<=^engine) +generations a second.*",
    r"(?<=\w)  +[\d.,]+ .*illion$",
]


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def code_blocks(page):
    return [(token.info, token.content) for token in tokens(page) if token.type == "fence"]


def gpulife_arguments(line):
    """Returns the arguments that a shell line gives to gpulife, or None for another program."""
    for start in WAYS_TO_START:
        if f"{line} ".startswith(f"{start} "):
            return shlex.split(line.removeprefix(start), comments=True)
    return None


def output_of(arguments):
    done = subprocess.run([PROGRAM, *arguments], capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == 0, f"gpulife {shlex.join(arguments)}: {done.stderr}"
    return done.stdout


def without_machine_details(output):
    return re.sub("|".join(MACHINE_DETAILS), "...", output.strip(), flags=re.MULTILINE)


def check_console_block(code):
    for example in re.split(r"^\$ ", code, flags=re.MULTILINE)[1:]:
        line, _, expected = example.partition("\n")
        actual = output_of(gpulife_arguments(line))
        assert without_machine_details(actual) == without_machine_details(expected), line


def check_shell_block(code, runs_commands):
    for line in code.splitlines():
        if (arguments := gpulife_arguments(line)) is None:
            continue
        is_headless = bool(arguments) and arguments[0] in HEADLESS_COMMANDS
        # The program reads all the options before `--help`, and fails on a bad one.
        output_of(arguments if runs_commands and is_headless else [*arguments, "--help"])


@pytest.mark.parametrize("page", list(filter(code_blocks, PAGES)), ids=lambda page: page.name)
def test_the_examples_run_and_print_what_the_page_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    variables = {"gpulife": gpulife}
    for language, code in code_blocks(page):
        if language == "console":
            check_console_block(code)
        elif language == "sh":
            check_shell_block(code, page in TUTORIALS and "GPULIFE_FULL_TESTS" in os.environ)
        elif language == "python":
            exec(code, variables)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(code, variables, page.name, str(page), 0)
            assert doctest.DocTestRunner().run(test).failed == 0


def anchors(page):
    """Returns the names that GitHub gives to the page's headings."""
    parts = tokens(page)
    headings = [parts[at + 1].content for at, it in enumerate(parts) if it.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    links = [
        (page, target)
        for page in PAGES
        for token in tokens(page)
        for child in token.children or []
        if (target := child.attrGet("href") or child.attrGet("src")) and "://" not in target
    ]
    broken = []
    for page, target in links:
        path, _, anchor = target.partition("#")
        file = page.parent / path if path else page
        if not file.exists() or (anchor and anchor not in anchors(file)):
            broken.append(f"{page.name}: {target}")
    assert links
    assert not broken
