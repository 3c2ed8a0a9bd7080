"""The row of instructions that a wrapper adds to a call, as callgrind counts them."""

import re
from collections.abc import Iterator

from .figures import Failed, Figure, Target
from .process import need, run
from .runtime import built
from .workbench import Workbench


def instructions(bench: Workbench) -> Iterator[Figure]:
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
        method, way, calls = line.split()
        dump = profile.with_name(f"{profile.name}.{number}").read_text(errors="replace")
        if not (total := re.search(r"^totals: ([1-9]\d*)", dump, re.MULTILINE)):
            raise Failed(f"callgrind counted nothing for {line}")
        counts.setdefault(method, {})[way] = int(total[1]) / int(calls)
    for method, count in counts.items():
        detail = f"{count['wrapped']:.0f} against {count['bare']:.0f} instructions"
        yield Figure(method, [count["wrapped"] - count["bare"]], Target(40), detail, unit="")
