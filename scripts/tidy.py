#!/usr/bin/env python3
"""Runs clang-tidy on C++ files, skipping those that passed and have not changed since.

Each is checked as the first of PRESETS to build it compiles it. `./dev lint` prepares those builds
and their generated headers.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
PRESETS = ("sanitize", "windows", "linux")
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', re.MULTILINE)


@dataclass(frozen=True)
class Unit:
    source: Path
    build: Path
    command: tuple[str, ...]


def compiled_units() -> dict[Path, Unit]:
    units: dict[Path, Unit] = {}
    for preset in PRESETS:
        build = CHECKOUT / "build" / preset
        for entry in json.loads((build / "compile_commands.json").read_bytes()):
            source = Path(entry["file"]).resolve()
            units.setdefault(source, Unit(source, build, tuple(shlex.split(entry["command"]))))
    return units


def tracked_sources() -> list[Path]:
    names = subprocess.check_output(["git", "ls-files", "-z", "*.cpp"], cwd=CHECKOUT, text=True)
    return [CHECKOUT / name for name in names.split("\0") if (CHECKOUT / name).is_file()]


@functools.cache
def cross_flags(compiler: str) -> list[str]:
    """What clang needs to see a file as mingw-w64's GCC does; it cannot find Debian's by itself."""
    target = subprocess.check_output([compiler, "-dumpmachine"], text=True).strip()
    report = subprocess.check_output(
        [compiler, "-fsyntax-only", "-v", "-xc++", os.devnull], stderr=subprocess.STDOUT, text=True
    )
    folders = re.findall(r"^ (/\S*/include/c\+\+\S*)$", report, re.MULTILINE)
    return [f"--target={target}", "-nostdinc++", *(f"-isystem{folder}" for folder in folders)]


def tidy_command(unit: Unit) -> list[str]:
    compiler, *flags = unit.command
    # Clang cannot read GCC's precompiled header, and each file must do without it too.
    if "-Winvalid-pch" in flags:
        start = flags.index("-Winvalid-pch")
        del flags[start : flags.index("-include", start) + 2]
    if unit.build.name == "windows":
        flags += cross_flags(compiler)
    # Generated headers lie under build/, and are not checked.
    headers = f"--header-filter=^{re.escape(str(CHECKOUT))}/(src|tests|samples|bench)/"
    # GCC's warnings are the build's business; clang's own differ.
    return ["clang-tidy", "--quiet", headers, str(unit.source), "--", *flags, "-w"]


@functools.cache
def included_names(file: Path) -> list[str]:
    return INCLUDE.findall(file.read_text(encoding="utf-8-sig", errors="replace"))


def project_files(unit: Unit) -> set[Path]:
    """The source and every header of ours that it may include, whatever #if says."""
    folders = [Path(flag.removeprefix("-I")) for flag in unit.command if flag.startswith("-I")]
    found = {unit.source}
    pending = [unit.source]
    while pending:
        file = pending.pop()
        for name in included_names(file):
            for folder in (file.parent, *folders):
                if (folder / name).is_file() and (header := (folder / name).resolve()) not in found:
                    found.add(header)
                    pending.append(header)
    return found


@functools.cache
def tidy_version() -> str:
    return subprocess.check_output(["clang-tidy", "--version"], text=True).strip().splitlines()[0]


def fingerprint(unit: Unit, command: list[str]) -> str:
    """A hash of what decides the outcome. It is the same wherever the checkout lies."""
    settings = "\0".join([tidy_version(), *command])
    for spelling in (re.escape(str(CHECKOUT)), str(CHECKOUT)):
        settings = settings.replace(spelling, "")
    digest = hashlib.sha256(settings.encode())
    for file in [CHECKOUT / ".clang-tidy", *sorted(project_files(unit))]:
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


def check(unit: Unit, passes: Path) -> bool:
    command = tidy_command(unit)
    mark = passes / fingerprint(unit, command)
    if mark.exists():
        return True
    result = subprocess.run(command, cwd=unit.build, capture_output=True, errors="replace")
    if result.returncode == 0:
        mark.touch()
    else:
        print(result.stdout + result.stderr, end="", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="by default, every tracked .cpp file")
    sources = [file.resolve() for file in parser.parse_args().files or tracked_sources()]
    try:
        passes = Path(os.environ["FRAMEPROOF_CACHE"]) / "tidy"
        units = compiled_units()
    except (KeyError, FileNotFoundError) as missing:
        print(f"tidy: not set up ({missing}); run it through ./dev lint", file=sys.stderr)
        return 2

    strays = [source for source in sources if source not in units]
    for source in strays:
        print(f"tidy: no build compiles {source}; add it to a CMake target", file=sys.stderr)
    passes.mkdir(parents=True, exist_ok=True)
    chosen = [units[source] for source in sources if source in units]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failed = list(pool.map(lambda unit: check(unit, passes), chosen)).count(False) + len(strays)
    if failed:
        print(f"tidy: {failed} of {len(sources)} files failed", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
