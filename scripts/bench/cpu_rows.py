"""The rows about running shaders on the CPU, in the sample and in three.js."""

import json
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from .figures import CannotRun, Failed, Figure, time_ratio
from .process import Word, run
from .redo_rows import rows_of
from .runtime import built
from .workbench import Workbench

ENGINE = Path(__file__).resolve().parents[2] / "tests/system/engine.py"
SAMPLE_SIZES = ("320x180", "1280x720")


def need_wine(bench: Workbench) -> None:
    if bench.runtime.flags or "FRAMEPROOF_NPM" not in os.environ:
        raise CannotRun("it needs Wine's own runtime, and `./dev bench`")


def whole_frame(bench: Workbench) -> Iterator[Figure]:
    need_wine(bench)

    def seconds(file: Path, runtime: str) -> float:
        timed = bench.frameproof("time", file, "--runs", "5", "--json", "--runtime", runtime)
        return float(json.loads(timed.output)["frame"]["median_us"]) / 1e6

    for size in SAMPLE_SIZES:
        file = bench.new_file("sample.frame")
        program = shutil.copy(built(bench.build, "windows/bin/particles.exe"), file.parent)
        sample = [program, "--size", size, "--step", "0.05"]
        bench.frameproof("capture", "-o", file, "--frame", "20", "--quit", "--", *sample)
        pairs = [(seconds(file, "cpu"), seconds(file, "system")) for _ in range(bench.rounds)]
        yield time_ratio(f"the sample at {size}", pairs, 10)


def knot_pixel(bench: Workbench, scale: int) -> tuple[Path, list[Word]]:
    """A capture of three.js, and the words that step the same spot of its knot."""
    file = bench.new_file("engine.frame")
    run(sys.executable, ENGINE, file, str(scale))
    ((knot,),) = rows_of(file, "SELECT max(event) FROM draws WHERE vertices = 2304")
    return file, ["debug", file, str(knot), "--pixel", f"{120 * scale},{70 * scale}", "--json"]


def one_pixel(bench: Workbench) -> Iterator[Figure]:
    need_wine(bench)

    def seconds(words: list[Word]) -> float:
        stepped = bench.frameproof(*words)
        if not json.loads(stepped.output)["agrees"]:
            raise Failed("the pixel's run was not confirmed")
        return stepped.seconds

    (file, small), (_, large) = knot_pixel(bench, 1), knot_pixel(bench, 4)
    rounds = [
        (seconds(small), bench.frameproof("verify", file).seconds, seconds(large))
        for _ in range(bench.rounds)
    ]
    yield time_ratio("against `verify`", [(each[0], each[1]) for each in rounds], 1)
    yield time_ratio("16 times the pixels", [(each[2], each[0]) for each in rounds], 1.25)
