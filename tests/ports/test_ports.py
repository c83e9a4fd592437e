"""The packages and the ARM build, run as a user would. `scripts/test-ports` builds them first."""

import itertools
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

TARGET = Path(__file__).resolve().parents[2] / "target"
SOUP = ["run", "--soup", "0.5", "--size", "4096"]
FOR_EVER = ["run", "--soup", "0.5", "--size", "512", "--rule", "B2/S", "--backend", "cpu"]
# Only a hung program takes this long.
TIMEOUT_SECONDS = 900


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked elsewhere")
    for archive in [*TARGET.glob("packages/*.tar.gz"), *TARGET.glob("packages/*.zip")]:
        shutil.unpack_archive(archive, folder)
    return folder


@pytest.fixture(scope="session")
def programs(unpacked):
    qemu = os.environ["CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER"].split()
    return {
        "linux": [*unpacked.glob("*linux*/bin/gpulife")],
        "windows": ["wine", *unpacked.glob("*windows*/bin/gpulife.exe")],
        "arm": [*qemu, TARGET / "aarch64-unknown-linux-gnu/debug/gpulife"],
    }


@pytest.fixture(autouse=True)
def elsewhere_without_rust(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    monkeypatch.setenv("GPULIFE_CONFIG_DIR", str(tmp_path / "settings"))
    assert shutil.which("cargo") is None


@pytest.fixture(scope="session")
def soup_hash(programs):
    return report(programs["linux"], *SOUP, "-g", "1000", "--backend", "cpu")["hash"]


def report(program, *arguments):
    command = [*program, *arguments, "--json"]
    return json.loads(subprocess.check_output(command, timeout=TIMEOUT_SECONDS))


def wait_until(is_done):
    deadline = time.monotonic() + TIMEOUT_SECONDS / 5
    while not is_done():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def headers_of(binary):
    return subprocess.check_output(["objdump", "--private-headers", binary], text=True)


def xdotool(*commands):
    search = ["xdotool", "search", "--onlyvisible", "--name", "gpulife - "]
    return subprocess.run([*search, *commands], capture_output=True, text=True).stdout.strip()


def test_every_platform_gives_one_hash_and_resumes_the_snapshots_of_the_others(programs, soup_hash):
    runs = [("linux", "cpu"), ("windows", "cpu"), ("windows", "gpu"), ("arm", "cpu")]
    for name, backend in runs:
        whole = report(programs[name], *SOUP, "-g", "1000", "--backend", backend)
        assert (whole["hash"], whole["backend"]) == (soup_hash, backend), name
        report(programs[name], *SOUP, "-g", "900", "--backend", backend, "-o", f"{name}.gpulife")
    for writer, reader in itertools.permutations(programs, 2):
        resumed = report(programs[reader], "run", f"{writer}.gpulife", "-g", "100")
        assert resumed["hash"] == soup_hash, (writer, reader)


@pytest.mark.parametrize("backend", ["cpu", "hashlife"])
@pytest.mark.parametrize("rule", ["B37/S238", "B2n3/S23-q", "345/2/4", "LifeSuper", "WireWorld"])
def test_rules_that_are_compiled_at_run_time_agree(programs, rule, backend):
    soup = ["run", "--soup", "0.4", "--size", "512", "-g", "50", "--rule", rule]
    hashes = {report(it, *soup, "--backend", backend)["hash"] for it in programs.values()}
    assert len(hashes) == 1


def test_the_wheel_has_the_command_and_the_library(soup_hash):
    subprocess.check_call([sys.executable, "-m", "venv", "fresh"])
    subprocess.check_call(["fresh/bin/pip", "install", "-q", *TARGET.glob("packages/*.whl")])
    assert report(["fresh/bin/gpulife"], *SOUP, "-g", "1000")["hash"] == soup_hash
    subprocess.check_call(["fresh/bin/python", "-c", "import gpulife; gpulife.Board(8)"])


def test_the_linux_archive_and_the_wheel_need_only_glibc_2_28(programs):
    [wheel] = TARGET.glob("packages/*manylinux_2_28*.whl")
    shutil.unpack_archive(wheel, "wheel", "zip")
    [library] = Path("wheel").rglob("*.so")
    [command] = Path("wheel").glob("*.data/scripts/gpulife")
    for binary in [*programs["linux"], library, command]:
        headers = headers_of(binary)
        versions = re.findall(r"GLIBC_(\S+)", headers)
        assert max(tuple(map(int, version.split("."))) for version in versions) <= (2, 28), binary
        needed = re.findall(r"NEEDED\s+(\S+)\.so", headers)
        glibc = {"libc", "libm", "libdl", "libpthread", "librt", "libutil", "ld-linux-x86-64"}
        assert "libc" in needed and set(needed) <= glibc, binary


def test_the_windows_program_needs_no_compilers_runtime(programs):
    needed = re.findall(r"DLL Name: (\S+)", headers_of(programs["windows"][1]))
    assert "kernel32.dll" in map(str.lower, needed)
    runtimes = ("vcruntime", "msvcp", "libgcc", "libstdc++", "libwinpthread")
    assert [name for name in needed if name.lower().startswith(runtimes)] == []


def test_the_linux_archive_has_all_that_a_desktop_needs(unpacked):
    [share] = unpacked.glob("*linux*/share")
    subprocess.check_call(["desktop-file-validate", share / "applications/gpulife.desktop"])
    assert (share / "icons/hicolor/scalable/apps/gpulife.svg").exists()
    assert "checkpoint" in (share / "man/man1/gpulife-run.1").read_text()
    assert "identify" in (share / "bash-completion/completions/gpulife").read_text()
    assert b"wgpu" in (share / "doc/gpulife/THIRD-PARTY-LICENSES.txt").read_bytes()


def test_windows_passes_the_selftest_through_vulkan(programs):
    assert report(programs["windows"], "selftest")["passed"]


def test_wines_directx_12_which_compiles_no_compute_shader_is_refused_by_name(
    programs, monkeypatch
):
    monkeypatch.setenv("WGPU_BACKEND", "dx12")
    command = [*programs["windows"], "run", "glider", "-g", "100", "--backend", "gpu"]
    refused = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    assert refused.returncode == 1
    assert "through dx12" in refused.stderr and "cannot use" in refused.stderr


def test_windows_takes_paths_with_spaces_and_other_scripts_and_spills(programs):
    folder = Path("мои 生命 patterns")
    folder.mkdir()
    board, saved = ["--soup", "0.5", "--size", "1000"], f"{folder}\\حياة é.rle"
    split = ["--shards", "4", "--spill", folder, "--checkpoint", folder / "a b.gpulife"]
    report(programs["windows"], "run", *board, "-g", "300", "--every", "100", *split, "-o", saved)
    assert sorted(file.name for file in folder.iterdir()) == ["a b.gpulife", "حياة é.rle"]
    expected = report(programs["linux"], "run", *board, "-g", "310")["hash"]
    for file in [saved, folder / "a b.gpulife"]:
        assert report(programs["windows"], "run", file, "-g", "10")["hash"] == expected


def test_ctrl_c_on_windows_saves_a_whole_generation(programs):
    files = ["--checkpoint", "c.gpulife", "--every", "999", "-o", "out.rle", "--json"]
    command = [*programs["windows"], *FOR_EVER, "-g", "1e12", *files]
    # Wine turns the terminal's Ctrl+C into Windows' only for a program that has a terminal.
    keyboard, terminal = os.openpty()
    with subprocess.Popen(
        ["setsid", "--ctty", "--wait", *command], stdin=terminal, stdout=subprocess.PIPE
    ) as program:
        try:
            wait_until(Path("c.gpulife").exists)
            os.write(keyboard, b"\x03")
            stopped = json.loads(program.communicate(timeout=60)[0])
        finally:
            program.send_signal(signal.SIGKILL)
    assert program.returncode == 130
    unbroken = report(programs["linux"], *FOR_EVER, "-g", str(stopped["generation"]))
    for file in ["c.gpulife", "out.rle"]:
        assert report(programs["linux"], "run", file, "-g", "0")["hash"] == unbroken["hash"]


def test_a_double_click_on_windows_opens_a_window_that_takes_a_click_and_has_no_console(programs):
    # As Explorer does, `start` gives the program a console of its own.
    subprocess.check_call(["wine", "start", "/unix", programs["windows"][1], "classic", "--paused"])
    try:
        wait_until(lambda: xdotool("getwindowname").endswith("population 14"))
        consoles = ["xdotool", "search", "--onlyvisible", "--class", "conhost"]
        wait_until(lambda: subprocess.run(consoles, capture_output=True).stdout == b"")
        xdotool(
            "mousemove", "--window", "%1", "700", "200", "sleep", "1", "click", "--window", "0", "1"
        )
        wait_until(lambda: xdotool("getwindowname").endswith("population 15"))
    finally:
        subprocess.call(["wineserver", "-k"])
