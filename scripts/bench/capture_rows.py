"""The rows about taking a capture."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from .figures import MIB, CannotRun, Failed, Figure, speed_ratio, time_ratio
from .game import WARM_UP, Settings
from .workbench import CALLS_ONLY, VARIANTS, Capture, Workbench

COUNTED = 3


def longest_with_a_capture(bench: Workbench, settings: Settings) -> float:
    frames = WARM_UP + COUNTED
    with bench.game({**settings, "frames": frames, "capture": WARM_UP + 1}, tool=True) as game:
        game.run_frames(frames)
        game.await_spool()
        return max(game.finish().frames["whole"][WARM_UP:])


def bare_frame(bench: Workbench, settings: Settings) -> float:
    with bench.game({**settings, "frames": WARM_UP + COUNTED}, tool=False) as game:
        game.run_frames(WARM_UP + COUNTED)
        return median(game.finish().frames["whole"][WARM_UP:])


def longest_frame(bench: Workbench) -> Iterator[Figure]:
    for name, variant in VARIANTS.items():
        settings = {**CALLS_ONLY, **variant}
        pairs = [
            (longest_with_a_capture(bench, settings), bare_frame(bench, settings))
            for _ in range(bench.rounds)
        ]
        yield time_ratio(f"{name}; {bench.runtime.name}", pairs, 5)


def plain_write_seconds(source: Path, copy: Path) -> float:
    """Only the writes are timed. Like the spool's, they do not wait for the disk."""
    piece = bytearray(8 * MIB)
    seconds = 0.0
    with source.open("rb") as reader, copy.open("wb") as writer:
        while size := reader.readinto(piece):
            start = time.perf_counter()
            writer.write(memoryview(piece)[:size])
            seconds += time.perf_counter() - start
    copy.unlink()
    return seconds


def spool(bench: Workbench) -> Iterator[Figure]:
    pairs = []
    for _ in range(bench.rounds):
        if bench.usual_spool:
            bench.usual_spool.unlink()
            bench.usual_spool = None
        # Memory that an ended game has just freed is quicker to fill than what the spool got.
        with bench.captured_game({}) as (game, file, seconds):
            plain = plain_write_seconds(file, bench.new_file("plain"))
            capture = Capture(file, game.finish(), seconds)
        bench.usual_spool = file
        size = file.stat().st_size
        if size < capture.report.data_bytes * 0.9:
            raise Failed(f"the spool has {size} bytes, of {capture.report.data_bytes} in the game")
        pairs.append((size / capture.added_seconds, size / plain))
    yield speed_ratio(f"{size / MIB:,.0f} MiB; {bench.runtime.name}", pairs, 0.7)


def readback(bench: Workbench) -> Iterator[Figure]:
    if bench.runtime.is_null or not bench.is_quick(bench.runtime):
        raise CannotRun("it needs a real GPU, and vkd3d-proton's Linux library as first runtime")
    alone, with_memory = [], []
    for _ in range(bench.rounds):
        capture = bench.capture({})
        capture.spool.unlink()
        frames, size = capture.report.frames, capture.report.data_bytes
        # The tool's copies go before the game's Signal, so the game's wait includes them.
        usual, captured = (frames["submit"][at] + frames["wait"][at] for at in (-2, -1))
        with bench.game({"frames": 1, "readback": 1}, tool=False) as bare:
            bare.run_frames()
            plain = bare.finish().readback
        alone.append((size / (captured - usual), size / plain["copying"]))
        with_memory.append((size / (captured - usual), size / sum(plain.values())))
    yield speed_ratio("the copy alone", alone, None)
    yield speed_ratio("the copy and making its memory", with_memory, 0.8)
