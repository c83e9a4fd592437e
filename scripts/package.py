#!/usr/bin/env python3
"""Builds gpulife for a target, and packs it into target/packages.

The archive has the program, its licences, completions and manual pages, and for Linux a desktop
entry and an icon. The program itself writes the completions and the pages, so a target that this
machine cannot run needs cargo's CARGO_TARGET_..._RUNNER.

The packages start on systems older and barer than the one that builds them. For Linux, Zig's linker
uses only what an old glibc has. For Windows, the C runtime is linked in. The tools for this are in
scripts/requirements-package.txt.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ROOT / "target" / "packages"
# RHEL 8 and Debian 10 have this version, and it is the one that manylinux builds for.
OLDEST_GLIBC = "2.28"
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


def uses_glibc(target: str) -> bool:
    return "linux-gnu" in target


def prepare_environment(target: str) -> None:
    """Sets the variables with which both the program and the wheel are built."""
    os.environ["CARGO_PROFILE_RELEASE_STRIP"] = "symbols"
    # The tools that pip installed must be found even if their environment is not activated.
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    if target.endswith("windows-msvc"):
        # Otherwise the program needs VCRUNTIME140.dll, which a new Windows lacks.
        flags = os.environ.get("RUSTFLAGS", "")
        os.environ["RUSTFLAGS"] = f"{flags} -C target-feature=+crt-static"
    if uses_glibc(target) and not shutil.which("cargo-zigbuild"):
        sys.exit("cargo-zigbuild is missing: run pip install -r scripts/requirements-package.txt")


def build_program(target: str) -> None:
    if uses_glibc(target):
        command = ["zigbuild", "--target", f"{target}.{OLDEST_GLIBC}"]
    else:
        command = ["build", "--target", target]
    output_of("cargo", *command, "--release", "--locked")


def make_wheel(layout: Path, target: str, scratch: Path) -> None:
    """Builds the Python package, and adds the program as its command."""
    python = [sys.executable, "-m"]
    options = ["--release", "--target", target, "-m", "python/Cargo.toml"]
    if uses_glibc(target):
        options += ["--zig", "--compatibility", f"manylinux_{OLDEST_GLIBC.replace('.', '_')}"]
    output_of(*python, "maturin", "build", *options, "-o", scratch)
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
    parser.add_argument("--wheel", action="store_true", help="also make a wheel for Python")
    arguments = parser.parse_args()
    target, is_windows = arguments.target, "windows" in arguments.target
    if arguments.wheel and target != host:
        parser.error("a wheel can be made only for this machine")

    prepare_environment(target)
    build_program(target)
    listing = ["cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", target]
    metadata = json.loads(output_of(*listing))
    program = Path(metadata["target_directory"], target, "release", "gpulife")
    [version] = [crate["version"] for crate in metadata["packages"] if crate["name"] == "gpulife"]

    name = f"gpulife-{version}-{target}"
    with tempfile.TemporaryDirectory() as scratch:
        layout = Path(scratch, name)
        program = program.with_suffix(".exe" if is_windows else "")
        lay_out(layout, program, target, metadata["packages"])
        kind = "zip" if is_windows else "gztar"
        print(shutil.make_archive(str(PACKAGES / name), kind, scratch, name))
        if arguments.wheel:
            make_wheel(layout, target, Path(scratch))


if __name__ == "__main__":
    main()
