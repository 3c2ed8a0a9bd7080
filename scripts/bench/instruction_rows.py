"""The rows of instructions that the tool adds, as callgrind counts them."""

import re
from collections.abc import Iterator
from pathlib import Path

from .figures import Failed, Figure, Target
from .process import need, run
from .runtime import NULL_FOLDER, Runtime, built, prepare
from .workbench import CALLS_ONLY, Workbench


def total_in(dump: Path) -> int:
    if not (total := re.search(r"^totals: ([1-9]\d*)", dump.read_text(errors="replace"), re.M)):
        raise Failed(f"callgrind counted nothing in {dump.name}")
    return int(total[1])


def calls(bench: Workbench) -> Iterator[Figure]:
    need("valgrind")
    profile = bench.new_file("callgrind.out")
    done = run(
        "valgrind",
        "--tool=callgrind",
        f"--callgrind-out-file={profile}",
        "--toggle-collect=count_these",
        "--dump-after=count_these",
        built(bench.build, "linux/bin/bench/calls"),
    )
    counts: dict[str, dict[str, float]] = {}
    for number, line in enumerate(done.output.splitlines(), start=1):
        method, way, made = line.split()
        total = total_in(profile.with_name(f"{profile.name}.{number}"))
        counts.setdefault(method, {})[way] = total / int(made)
    for method, count in counts.items():
        detail = f"{count['wrapped']:.0f} against {count['bare']:.0f} instructions"
        yield Figure(method, [count["wrapped"] - count["bare"]], Target(40), detail, unit="")


def count_in_game(bench: Workbench, phase: str | None, tool: bool, **settings: int) -> int:
    """In that method of the game's renderer, or else in all of its threads."""
    launch = prepare(Runtime(bench.build / NULL_FOLDER), tool, bench.build, bench.scratch)
    profile = launch.folder / "callgrind.out"
    flags = ["--tool=callgrind", f"--callgrind-out-file={profile}", "--trace-children=yes"]
    flags += [f"--toggle-collect=fp::bench::Renderer::{phase}(*"] if phase else []
    variables = [f"{name}={value}" for name, value in launch.variables.items()]
    words = [
        f"{name}={value}" for name, value in {**bench.overrides, **CALLS_ONLY, **settings}.items()
    ]
    run("valgrind", *flags, "env", *variables, *launch.words, *words)
    return total_in(profile)


def frame(bench: Workbench) -> Iterator[Figure]:
    """Those of the third frame: what a run of three takes more than a run of two."""
    need("valgrind")

    def added(phase: str | None, capture: int = 0) -> int:
        ours = count_in_game(bench, phase, True, frames=3, capture=capture)
        ours -= count_in_game(bench, phase, True, frames=2)
        bare = [count_in_game(bench, phase, False, frames=frames) for frames in (2, 3)]
        return ours - (bare[1] - bare[0])

    for what, phase, capture in [
        ("descriptor copies, idle", "copy_descriptors", 0),
        ("recording lists, idle", "record_list", 0),
        ("submissions, idle", "submit", 0),
        ("submissions, captured; on the game's thread", "submit", 3),
        ("the frame, captured; on all threads", None, 3),
    ]:
        yield Figure(what, [added(phase, capture) / 1000], None, unit=" thousand")
