"""The rows about a tool that is loaded and waiting."""

from collections.abc import Iterator, Sequence
from statistics import median

from .figures import MIB, Figure, Target, time_ratio
from .game import WARM_UP, Report, Settings
from .runtime import Runtime
from .workbench import NO_BULK, SMALL, VARIANTS, Workbench

Rounds = Sequence[tuple[Report, Report]]


def take_turns(bench: Workbench, runtime: Runtime, settings: Settings) -> tuple[Report, Report]:
    """A run with the tool and a bare one, a frame of each in turn."""
    settings = {**settings, "frames": WARM_UP + (40 if bench.is_quick(runtime) else 6)}
    with (
        bench.game(settings, tool=True, runtime=runtime) as ours,
        bench.game(settings, tool=False, runtime=runtime) as bare,
    ):
        for _ in range(settings["frames"]):
            ours.run_frames()
            bare.run_frames()
        return ours.finish(), bare.finish()


def light_rounds(bench: Workbench, runtime: Runtime) -> Rounds:
    if runtime not in bench.idle_rounds:
        bench.idle_rounds[runtime] = [
            take_turns(bench, runtime, {**NO_BULK, "light": 1}) for _ in range(bench.rounds)
        ]
    return bench.idle_rounds[runtime]


def phase_ratio(what: str, rounds: Rounds, phase: str, limit: float | None) -> Figure:
    """A round's ratio is the median of its pairs of frames."""
    pairs = []
    for ours, bare in rounds:
        frames = list(zip(ours.frames[phase], bare.frames[phase], strict=True))[WARM_UP:]
        baseline = median(b for _, b in frames)
        pairs.append((baseline * median(a / b for a, b in frames), baseline))
    return time_ratio(what, pairs, limit)


def recording(bench: Workbench) -> Iterator[Figure]:
    for runtime in bench.runtimes:
        yield phase_ratio(runtime.name, light_rounds(bench, runtime), "record", 1.1)


def descriptors(bench: Workbench) -> Iterator[Figure]:
    for runtime in bench.runtimes:
        rounds = light_rounds(bench, runtime)
        yield phase_ratio(f"copies; {runtime.name}", rounds, "descriptors", 1.2)
        yield phase_ratio(f"submissions; {runtime.name}", rounds, "submit", 1.5)


def frame(bench: Workbench) -> Iterator[Figure]:
    for runtime in bench.runtimes:
        for name, variant in VARIANTS.items():
            settings = {**NO_BULK, **variant}
            rounds = [take_turns(bench, runtime, settings) for _ in range(bench.rounds)]
            yield phase_ratio(f"{name}; {runtime.name}", rounds, "whole", 1.08)


def memory(bench: Workbench) -> Iterator[Figure]:
    """A runtime may grow by itself, and be large enough to hide a leak in a ratio."""
    frames, tenth = 10_000, 1000
    settings = {**SMALL, "light": 1, "frames": frames}
    with bench.game(settings, tool=True) as ours, bench.game(settings, tool=False) as bare:
        for _ in range(frames):
            ours.start_frame()
            bare.run_frames()
            ours.await_ready()
        residents = [game.finish().frames["resident"] for game in (ours, bare)]
    growths = []
    for what, resident in zip(("with the tool", "the bare program"), residents, strict=True):
        mib = [median(resident[at : at + tenth]) / MIB for at in range(0, frames, tenth)]
        early, late = mib[1], mib[-3:]
        growths.append([each - early for each in late])
        detail = f"{early:,.1f} to {late[-1]:,.1f} MiB"
        yield Figure(what, [each / early for each in late], None, detail)
    added = [a - b for a, b in zip(*growths, strict=True)]
    yield Figure("growth that the tool adds", added, Target(1), unit=" MiB")
