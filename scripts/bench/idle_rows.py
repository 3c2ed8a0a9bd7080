"""The rows about a tool that is loaded and waiting."""

from collections.abc import Iterator, Sequence
from statistics import median

from .figures import MIB, Figure, Target, time_ratio
from .game import WARM_UP, Report, Settings
from .runtime import Runtime
from .workbench import NO_BULK, SMALL, Workbench

Rounds = Sequence[tuple[Report, Report]]


def take_turns(
    bench: Workbench, runtime: Runtime, settings: Settings, frames: int
) -> tuple[Report, Report]:
    """A run with the tool and a bare one, a frame of each in turn."""
    settings = {**settings, "frames": WARM_UP + frames}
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
            take_turns(bench, runtime, {**NO_BULK, "light": 1}, 15) for _ in range(bench.rounds)
        ]
    return bench.idle_rounds[runtime]


def phase_ratio(what: str, rounds: Rounds, phase: str, limit: float) -> Figure:
    """A round's ratio is the median of its pairs of frames."""
    pairs = []
    for ours, bare in rounds:
        frames = list(zip(ours.frames[phase], bare.frames[phase], strict=True))[WARM_UP:]
        baseline = median(b for _, b in frames)
        pairs.append((baseline * median(a / b for a, b in frames), baseline))
    return time_ratio(what, pairs, limit)


def recording(bench: Workbench) -> Iterator[Figure]:
    for runtime in bench.runtimes:
        limit = 1.15 if runtime.folder else 1.10
        yield phase_ratio(runtime.name, light_rounds(bench, runtime), "record", limit)


def descriptors(bench: Workbench) -> Iterator[Figure]:
    for runtime in bench.runtimes:
        rounds = light_rounds(bench, runtime)
        yield phase_ratio(f"copies; {runtime.name}", rounds, "descriptors", 1.3)
        yield phase_ratio(f"submissions; {runtime.name}", rounds, "submit", 1.3)


def frame(bench: Workbench) -> Iterator[Figure]:
    for runtime in bench.runtimes:
        rounds = [take_turns(bench, runtime, NO_BULK, 7) for _ in range(bench.rounds)]
        yield phase_ratio(runtime.name, rounds, "whole", 1.02)


def growth(bench: Workbench, tool: bool) -> Figure:
    frames = 10_000
    with bench.game({**SMALL, "light": 1, "frames": frames}, tool=tool) as game:
        game.run_frames(frames)
        resident = game.finish().frames["resident"]
    tenths = [median(resident[at : at + frames // 10]) for at in range(0, frames, frames // 10)]
    early, late = tenths[1], tenths[-1]
    return Figure(
        "with the tool" if tool else "the bare program",
        [tenth / early for tenth in tenths[-3:]],
        Target(1.01) if tool else None,
        f"{early / MIB:.1f} to {late / MIB:.1f} MiB, {(late - early) / (frames * 0.8):+.0f} bytes"
        " a frame",
    )


def memory(bench: Workbench) -> Iterator[Figure]:
    ours = growth(bench, tool=True)
    yield ours
    # The runtime may be what grows.
    if ours.target and not ours.target.met_by(ours.value):
        yield growth(bench, tool=False)
