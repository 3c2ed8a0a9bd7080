"""The row of the Vulkan game: what the idle layer costs, and a capture against its peers."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from .figures import CannotRun, Failed, Figure
from .game import WARM_UP, Game, Report, Settings, loaded, vulkan_launch
from .idle_rows import phase_ratio
from .peer_row import CAPTURED, FRAMES, Costs, against_peers, costs_of, peer_variables
from .process import Word
from .workbench import NO_BULK, VARIANTS, Workbench


def vulkan_game(
    bench: Workbench,
    folder: Path,
    settings: Settings,
    command: Sequence[Word] = (),
    variables: Mapping[str, str] | None = None,
) -> AbstractContextManager[Game]:
    launch = vulkan_launch(bench.build, folder, command, variables or {})
    return loaded(launch, {"headless": 1, **bench.overrides, **settings})


def take_turns(bench: Workbench, shape: Settings, frames: int) -> tuple[Report, Report]:
    """A run under `frameproof run` and a bare one, a frame of each in turn.

    The first ends with a captured frame, which is not counted. It fails unless the layer is loaded.
    """
    frames += WARM_UP
    folder = bench.new_file("game").parent
    one_more = {**shape, "frames": frames + 1, "capture": frames + 1}
    with (
        vulkan_game(bench, folder, one_more, ["run"]) as ours,
        vulkan_game(bench, folder, {**shape, "frames": frames}) as bare,
    ):
        for _ in range(frames):
            ours.run_frames()
            bare.run_frames()
        ours.run_frames()
        report, baseline = ours.finish(), bare.finish()
    for file in folder.glob("*.frame"):
        file.unlink()
    idle = {phase: seconds[:frames] for phase, seconds in report.frames.items()}
    return replace(report, frames=idle), baseline


def idle_figures(bench: Workbench) -> Iterator[Figure]:
    """The targets are those of Direct3D 12."""
    rounds = [take_turns(bench, {**NO_BULK, "light": 1}, 20) for _ in range(bench.rounds)]
    yield phase_ratio("recording, idle", rounds, "record", 1.1)
    yield phase_ratio("descriptor writes, idle", rounds, "descriptors", 1.2)
    yield phase_ratio("submissions, idle", rounds, "submit", 1.5)
    for name, variant in VARIANTS.items():
        rounds = [take_turns(bench, {**NO_BULK, **variant}, 6) for _ in range(bench.rounds)]
        yield phase_ratio(f"a frame, idle; {name}", rounds, "whole", 1.08)


def costs(bench: Workbench, tool: str, shape: Settings) -> Costs:
    """The game asks Frameproof and RenderDoc for the capture. GFXReconstruct counts frames."""
    file = bench.new_file("game.frame")
    command: list[Word] = ["capture", "-o", file] if tool == "Frameproof" else []
    is_peer = tool in ("RenderDoc", "GFXReconstruct")
    variables = peer_variables(tool, file.parent) if is_peer else {}
    asked = tool in ("Frameproof", "RenderDoc")
    settings = {**shape, "frames": FRAMES, "capture": CAPTURED * asked}
    with vulkan_game(bench, file.parent, settings, command, variables) as game:
        game.run_frames(FRAMES)
        report = game.finish()
    if tool == "GFXReconstruct" and not report.options["headless"]:
        raise CannotRun("GFXReconstruct counts frames by presenting, and this driver cannot")
    files = [each for kind in ("frame", "rdc", "gfxr") for each in file.parent.glob(f"*.{kind}")]
    if tool != "bare" and not files:
        raise Failed(f"{tool}'s layer wrote no file")
    return costs_of(report.frames["whole"], files)


def vulkan(bench: Workbench) -> Iterator[Figure]:
    yield from idle_figures(bench)
    yield from against_peers(bench, costs)
