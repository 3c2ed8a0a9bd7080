"""The rows about making, replaying and reading a file of the usual size."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from .browser import open_browser
from .figures import MIB, Figure, Target, speed_ratio, time_ratio
from .process import Word, need, run
from .runtime import built
from .workbench import SMALL, Workbench


def sealing(bench: Workbench) -> Iterator[Figure]:
    need("zstd")
    spool = bench.settled_spool()
    size = spool.stat().st_size
    file, packed = bench.new_file("game.frame"), bench.new_file("game.zst")
    pairs, peaks = [], []
    for _ in range(bench.rounds):
        file.unlink(missing_ok=True)
        ours = bench.frameproof("seal", spool, "-o", file)
        theirs = run("zstd", "-1", "-T0", "--quiet", spool, "-o", packed)
        packed_size = packed.stat().st_size
        packed.unlink()
        pairs.append((size / ours.seconds, size / theirs.seconds))
        peaks.append(ours.peak_bytes / MIB)
    bench.usual_file = file
    yield speed_ratio("speed", pairs, 0.7)
    yield Figure("memory", peaks, Target(512), unit=" MiB")
    file_size = file.stat().st_size
    detail = f"{file_size / MIB:,.0f} against {packed_size / MIB:,.0f} MiB, from {size / MIB:,.0f}"
    yield Figure("size", [file_size / packed_size], None, detail)


def read_seconds(file: Path) -> float:
    piece = bytearray(MIB)
    start = time.perf_counter()
    with file.open("rb") as reader:
        while reader.readinto(piece):
            pass
    return time.perf_counter() - start


def verify(bench: Workbench) -> Iterator[Figure]:
    file, flags = bench.usual_file, bench.runtime.flags
    pairs = []
    for _ in range(bench.rounds):
        baseline = read_seconds(file) + bench.frameproof("replay", file, *flags).seconds
        pairs.append((bench.frameproof("verify", file, *flags).seconds, baseline))
    yield time_ratio(bench.runtime.name, pairs, 1.5)


def last_of(file: Path, column: str, rows: str) -> str:
    with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as database:
        return str(database.execute(f"SELECT max({column}) FROM {rows}").fetchone()[0])


def reading(bench: Workbench) -> Iterator[Figure]:
    files = bench.usual_file, bench.sealed(bench.capture(SMALL).spool)
    image = bench.new_file("target.png")

    def compare(what: str, seconds: Callable[[Path], float], repeats: int) -> Figure:
        for file in files:
            seconds(file)
        pairs = []
        for _ in range(bench.rounds):
            turns = [[seconds(file) for file in files] for _ in range(repeats)]
            pairs.append((median(turn[0] for turn in turns), median(turn[1] for turn in turns)))
        return time_ratio(what, pairs, 2)

    def command(name: str, arguments: Callable[[Path], list[Word]]) -> Figure:
        words: dict[Path, list[Word]] = {file: [name, file, *arguments(file)] for file in files}
        return compare(name, lambda file: bench.frameproof(*words[file]).seconds, 5)

    # The last of each, which a search from the start would find last.
    targets = "checkpoints WHERE kind = 'target' AND format = 'R8G8B8A8_UNORM'"
    yield command("info", lambda _: [])
    yield command("draw", lambda file: [last_of(file, "event", "draws")])
    yield command(
        "export", lambda file: ["--checkpoint", last_of(file, "id", targets), "-o", image]
    )
    need("chromium")
    with open_browser(bench.new_file("profile")) as browser:
        page = partial(browser.first_page_seconds, built(bench.build, "linux/bin/frameproof"))
        yield compare("the viewer's first page", page, 1)
