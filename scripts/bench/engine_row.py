"""The row about a real engine: three.js on Deno."""

import json
import sys
from collections.abc import Iterator
from statistics import median

from .cpu_rows import ENGINE, need_wine
from .figures import Figure, time_ratio
from .process import run
from .workbench import Workbench

# Its pipelines are made, and its scripts compiled, in the first frames.
SETTLED, CAPTURED, FRAMES = 20, 60, 63


def engine(bench: Workbench) -> Iterator[Figure]:
    need_wine(bench)

    def seconds(capture: int) -> list[float]:
        file = bench.new_file("engine.frame")
        printed = run(sys.executable, ENGINE, file, "--times", str(FRAMES), str(capture)).output
        return [float(each) / 1000 for each in json.loads(printed)]

    idle, first, second = [], [], []
    for _ in range(bench.rounds):
        ours, bare = seconds(CAPTURED), median(seconds(0)[SETTLED:])
        idle.append((median(ours[SETTLED : CAPTURED - 1]), bare))
        first.append((ours[CAPTURED - 1], bare))
        second.append((max(ours[CAPTURED:]), bare))
    yield time_ratio("a whole frame, idle", idle, 1.08)
    yield time_ratio("the first frame of a capture of two", first, 5)
    yield time_ratio("the longest after it", second, 5)
