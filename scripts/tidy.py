#!/usr/bin/env python3
"""Runs clang-tidy on C++ files, skipping those that passed and have not changed since.

Each is checked as the first of PRESETS to build it compiles it. The files that a target compiles in
batches are checked as one, which reads their headers once. Each of them must then also compile
alone, after the target's precompiled header, or it would depend on its neighbours' includes.
`./dev lint` prepares those builds and their generated headers.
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
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
PRESETS = ("sanitize", "windows", "linux")
CLANG = "clang++-19"
PRECOMPILING = threading.Lock()
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', re.MULTILINE)


@dataclass(frozen=True)
class Unit:
    """What clang-tidy reads in one run."""

    build: Path
    name: Path  # Under `build`: a target's folder of batches, or a lone file's object.
    flags: tuple[str, ...]
    precompiled: Path | None


@dataclass(frozen=True)
class Job:
    unit: Unit
    source: Path
    command: tuple[str, ...]
    precompiled: Path | None = None


@functools.cache
def cross_flags(compiler: str) -> list[str]:
    """What clang needs to see a file as mingw-w64's GCC does; it cannot find Debian's by itself."""
    target = subprocess.check_output([compiler, "-dumpmachine"], text=True).strip()
    report = subprocess.check_output(
        [compiler, "-fsyntax-only", "-v", "-xc++", os.devnull], stderr=subprocess.STDOUT, text=True
    )
    folders = re.findall(r"^ (/\S*/include/c\+\+\S*)$", report, re.MULTILINE)
    return [f"--target={target}", "-nostdinc++", *(f"-isystem{folder}" for folder in folders)]


def unit_of(build: Path, name: Path, command: str) -> Unit:
    compiler, *flags = shlex.split(command)
    flags = flags[: flags.index("-o")]
    precompiled = None
    if "-Winvalid-pch" in flags:  # Clang cannot read what GCC made of it.
        start = flags.index("-Winvalid-pch")
        header = flags.index("-include", start) + 1
        precompiled = Path(flags[header])
        del flags[start : header + 1]
    if build.name == "windows":
        flags += cross_flags(compiler)
    # GCC's warnings are the build's business; clang's own differ.
    return Unit(build, name, (*flags, "-w"), precompiled)


@functools.cache
def compiled_units() -> dict[Path, Unit]:
    units: dict[Path, Unit] = {}
    for preset in PRESETS:
        build = CHECKOUT / "build" / preset
        for entry in json.loads((build / "compile_commands.json").read_bytes()):
            file, name = Path(entry["file"]), Path(entry["output"])
            is_batch = file.parent.name == "Unity"
            unit = unit_of(build, name.parent if is_batch else name, entry["command"])
            for source in map(Path, included_names(file)) if is_batch else [file]:
                units.setdefault(source.resolve(), unit)
    return units


@functools.cache
def precompile(header: Path) -> str:
    """Has Clang compile a header that CMake precompiles. Gives the result's path."""
    source = header.with_suffix(".hxx.cxx")
    unit, result = compiled_units()[source], str(header.with_suffix(".clang"))
    options = ["-fpch-instantiate-templates", "-xc++-header", str(header), "-o", result]
    subprocess.run([CLANG, *unit.flags, *options], cwd=unit.build)  # Its users report a failure.
    return result


def jobs_of(unit: Unit, sources: list[Path]) -> Iterator[Job]:
    whole = sources[0]
    if len(sources) > 1:
        whole = unit.build / unit.name / "tidy.cpp"
        whole.write_text("".join(f'#include "{source}"\n' for source in sources))
    # Generated headers lie under build/, and are not checked.
    headers = f"--header-filter=^{re.escape(str(CHECKOUT))}/(src|tests|samples|bench|scripts)/"
    yield Job(unit, whole, ("clang-tidy", "--quiet", headers, str(whole), "--", *unit.flags))
    for source in sources if len(sources) > 1 else []:
        yield Job(
            unit, source, (CLANG, "-fsyntax-only", str(source), *unit.flags), unit.precompiled
        )


@functools.cache
def included_names(file: Path) -> list[str]:
    return INCLUDE.findall(file.read_text(encoding="utf-8-sig", errors="replace"))


def project_files(job: Job) -> set[Path]:
    """The source and every file of ours that it may include, whatever #if says."""
    folders = [Path(flag.removeprefix("-I")) for flag in job.command if flag.startswith("-I")]
    pending = [job.source, job.precompiled] if job.precompiled else [job.source]
    found = set(pending)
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


def fingerprint(job: Job) -> str:
    """A hash of what decides the outcome. It is the same wherever the checkout lies."""
    files = [CHECKOUT / ".clang-tidy", *sorted(project_files(job))]
    whole = b"\0".join(
        [*map(str.encode, [tidy_version(), *job.command]), *map(Path.read_bytes, files)]
    )
    for spelling in (re.escape(str(CHECKOUT)), str(CHECKOUT)):
        whole = whole.replace(spelling.encode(), b"")
    return hashlib.sha256(whole).hexdigest()


def check(job: Job, passes: Path) -> bool:
    mark = passes / fingerprint(job)
    if mark.exists():
        return True
    command = job.command
    if job.precompiled:
        with PRECOMPILING:
            command += ("-include-pch", precompile(job.precompiled))
    result = subprocess.run(command, cwd=job.unit.build, capture_output=True, errors="replace")
    if result.returncode == 0:
        mark.touch()
    else:
        print(result.stdout + result.stderr, end="", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="each brings the rest of its target")
    sources = [file.resolve() for file in parser.parse_args().files]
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
    # Generated code is not checked.
    ours = sorted(source for source in units if not source.is_relative_to(CHECKOUT / "build"))
    jobs = [
        job
        for unit in dict.fromkeys(units[source] for source in sources if source in units)
        for job in jobs_of(unit, [source for source in ours if units[source] == unit])
    ]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failed = list(pool.map(lambda job: check(job, passes), jobs)).count(False)
    if failed:
        print(f"tidy: {failed} of {len(jobs)} checks failed", file=sys.stderr)
    return 1 if failed or strays else 0


if __name__ == "__main__":
    sys.exit(main())
