"""The rows about costs that could grow faster than the work does."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from .capture_rows import longest_with_a_capture
from .figures import Figure, time_ratio
from .game import WARM_UP
from .workbench import CALLS_ONLY, SMALL, Workbench


def diff(bench: Workbench) -> Iterator[Figure]:
    """In two frames of the game every draw differs. In two runs of one frame, none does."""

    def sealed(draws: int, frame: int) -> Path:
        settings = {**CALLS_ONLY, "draws": draws, "light": 1, "frames": frame, "capture": frame}
        with bench.game(settings, tool=True) as game:
            game.run_frames(frame)
            file = bench.sealed(game.await_spool())
            game.finish()
        return file

    seconds = []
    for draws in (15_000, 150_000):
        a = sealed(draws, 1)
        for what, b, code in (("all differ", sealed(draws, 2), 1), ("none", sealed(draws, 1), 0)):
            pairs = [
                (
                    bench.frameproof("diff", a, b, code=code).seconds,
                    bench.frameproof("check", a).seconds,
                )
                for _ in range(bench.rounds)
            ]
            yield time_ratio(f"{draws:,} draws, against `check`: {what}", pairs, 2)
        seconds.append([ours for ours, _ in pairs])
    yield time_ratio("ten times the draws", list(zip(seconds[1], seconds[0], strict=True)), 12)


def splits(bench: Workbench) -> Iterator[Figure]:
    def captured(count: int) -> float:
        return longest_with_a_capture(bench, {**SMALL, "splits": count})

    pairs = [(captured(2000), captured(200)) for _ in range(bench.rounds)]
    yield time_ratio("the captured frame, with 2,000 against 200", pairs, 12)


def aliases(bench: Workbench) -> Iterator[Figure]:
    def idle(count: int) -> float:
        frames = WARM_UP + 5
        with bench.game({**SMALL, "aliases": count, "frames": frames}, tool=True) as game:
            game.run_frames(frames)
            return median(game.finish().frames["whole"][WARM_UP:])

    pairs = [(idle(8000), idle(800)) for _ in range(bench.rounds)]
    yield time_ratio("an idle frame, with 8,000 against 800", pairs, 12)
