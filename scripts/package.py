#!/usr/bin/env python3
"""Builds gpulife for a target, and packs it into target/packages.

The archive has the program, its licences, completions and manual pages, and for Linux a desktop
entry and an icon. The program itself writes the completions and the pages, so a target that this
machine cannot run needs cargo's CARGO_TARGET_..._RUNNER.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ROOT / "target" / "packages"
COMPLETIONS = {
    "bash": "bash-completion/completions/gpulife",
    "zsh": "zsh/site-functions/_gpulife",
    "fish": "fish/vendor_completions.d/gpulife.fish",
    "powershell": "powershell/gpulife.ps1",
}
DESKTOP_FILES = {"gpulife.desktop": "applications", "gpulife.svg": "icons/hicolor/scalable/apps"}
LICENCE_FILES = ["LICEN[CS]E*", "COPYING*", "NOTICE*", "fonts/*.txt", "zstd/LICENSE"]


def output_of(*command: str | Path) -> bytes:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout


def write(path: Path, contents: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents)


def notices(crates: list[dict[str, Any]]) -> bytes:
    """The licences of the crates that the program is built from. Equal texts are given once."""
    users: dict[bytes, list[str]] = {}
    for crate in filter(lambda crate: crate["source"], crates):
        folder = Path(crate["manifest_path"]).parent
        files = [file for name in LICENCE_FILES for file in folder.glob(name) if file.is_file()]
        for text in [file.read_bytes() for file in files] or [str(crate["license"]).encode()]:
            users.setdefault(text, []).append(crate["name"])
    return b"".join(b"== %s\n\n%s\n\n" % (", ".join(users[it]).encode(), it) for it in users)


def lay_out(folder: Path, program: Path, target: str, crates: list[dict[str, Any]]) -> None:
    """The layout is that of /usr/local, so the archive can be unpacked there."""
    share, documents = folder / "share", folder / "share/doc/gpulife"
    write(documents / "THIRD-PARTY-LICENSES.txt", notices(crates))
    for file in [ROOT / "README.md", *ROOT.glob("LICENSE-*")]:
        shutil.copy(file, documents)
    shutil.copytree(ROOT / "docs", documents / "docs")
    (folder / "bin").mkdir()
    shutil.copy(program, folder / "bin")

    runner = os.environ.get(f"CARGO_TARGET_{target.upper().replace('-', '_')}_RUNNER", "").split()
    for shell, path in COMPLETIONS.items():
        write(share / path, output_of(*runner, program, "completions", shell))
    (share / "man/man1").mkdir(parents=True)
    output_of(*runner, program, "manual", share / "man/man1")
    if "linux" in target:
        for name, place in DESKTOP_FILES.items():
            write(share / place / name, (ROOT / "scripts/linux" / name).read_bytes())


def make_wheel(layout: Path, scratch: Path) -> None:
    """Builds the Python package, and adds the program as its command."""
    python = [sys.executable, "-m"]
    output_of(*python, "maturin", "build", "--release", "-m", "python/Cargo.toml", "-o", scratch)
    [wheel] = scratch.glob("*.whl")
    output_of(*python, "wheel", "unpack", wheel, "-d", scratch / "wheel")
    [unpacked] = (scratch / "wheel").iterdir()
    shutil.copytree(layout / "bin", unpacked / f"{unpacked.name}.data/scripts")
    licences = unpacked / f"{unpacked.name}.dist-info/licenses"
    licences.mkdir(exist_ok=True)
    for file in layout.glob("share/doc/gpulife/*LICENSE*"):
        shutil.copy(file, licences)
    print(output_of(*python, "wheel", "pack", unpacked, "-d", PACKAGES).decode(), end="")


def main() -> None:
    host = output_of("rustc", "--print", "host-tuple").decode().strip()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", nargs="?", default=host, help="as rustup names it")
    parser.add_argument("--wheel", action="store_true", help="also a wheel, by maturin and wheel")
    arguments = parser.parse_args()
    target, is_windows = arguments.target, "windows" in arguments.target
    if arguments.wheel and target != host:
        parser.error("a wheel can be made only for this machine")

    os.environ["CARGO_PROFILE_RELEASE_STRIP"] = "symbols"
    cross = [] if target == host else ["--target", target]
    output_of("cargo", "build", "--release", "--locked", *cross)
    listing = ["cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", target]
    metadata = json.loads(output_of(*listing))
    program = Path(metadata["target_directory"], *cross[1:], "release", "gpulife")
    [version] = [crate["version"] for crate in metadata["packages"] if crate["name"] == "gpulife"]

    name = f"gpulife-{version}-{target}"
    with tempfile.TemporaryDirectory() as scratch:
        layout = Path(scratch, name)
        program = program.with_suffix(".exe" if is_windows else "")
        lay_out(layout, program, target, metadata["packages"])
        kind = "zip" if is_windows else "gztar"
        print(shutil.make_archive(str(PACKAGES / name), kind, scratch, name))
        if arguments.wheel:
            make_wheel(layout, Path(scratch))


if __name__ == "__main__":
    main()
