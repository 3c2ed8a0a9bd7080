"""The rows of the Vulkan game: what the idle layer costs, and a capture against its peers."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from .figures import Failed, Figure
from .game import WARM_UP, Game, Report, Settings, loaded, vulkan_launch
from .idle_rows import phase_ratio
from .peer_row import CAPTURED, FRAMES, PEERS, Costs, against_peers, costs_of, peer_variables
from .process import Word
from .workbench import NO_BULK, SMALL, VARIANTS, Workbench

QUICK_SECONDS = 0.05  # A software GPU takes longer for a frame that shades nothing.
# Otherwise glibc gives lavapipe's memory back after each frame, but not once the layer holds some.
STEADY_HEAP = {
    "GLIBC_TUNABLES": "glibc.malloc.trim_threshold=4000000000:glibc.malloc.top_pad=67108864"
    ":glibc.malloc.mmap_threshold=33554432"
}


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
    """A run under `frameproof run` and a bare one, a frame of each in turn."""
    settings = {**shape, "frames": frames + WARM_UP}
    folder = bench.new_file("game").parent
    variables = {"XDG_STATE_HOME": str(folder), **STEADY_HEAP}
    with (
        vulkan_game(bench, folder, settings, ["run"], variables) as ours,
        vulkan_game(bench, folder, settings, (), variables) as bare,
    ):
        for _ in range(frames + WARM_UP):
            ours.run_frames()
            bare.run_frames()
        reports = ours.finish(), bare.finish()
    if "A device was made" not in (folder / "frameproof/frameproof.log").read_text():
        raise Failed("the game ran, but the layer was not loaded into it")
    return reports


def idle(bench: Workbench) -> Iterator[Figure]:
    rounds = [take_turns(bench, {**NO_BULK, "light": 1}, 20) for _ in range(bench.rounds)]
    yield phase_ratio("recording, idle", rounds, "record", None)
    yield phase_ratio("descriptor writes, idle", rounds, "descriptors", None)
    yield phase_ratio("submissions, idle", rounds, "submit", None)
    frames = 40 if min(rounds[0][1].frames["whole"]) < QUICK_SECONDS else 6
    for name, variant in VARIANTS.items():
        rounds = [take_turns(bench, {**NO_BULK, **variant}, frames) for _ in range(bench.rounds)]
        yield phase_ratio(f"a frame, idle; {name}", rounds, "whole", 1.08)


def costs(bench: Workbench, tool: str, shape: Settings) -> Costs:
    """The game asks Frameproof and RenderDoc for the capture. GFXReconstruct counts frames."""
    file = bench.new_file("game.frame")
    command: list[Word] = ["capture", "-o", file] if tool == "Frameproof" else []
    is_peer = tool in PEERS
    variables = peer_variables(tool, file.parent) if is_peer else {}
    asked = tool in ("Frameproof", "RenderDoc")
    settings = {**shape, "frames": FRAMES, "capture": CAPTURED * asked}
    with vulkan_game(bench, file.parent, settings, command, variables) as game:
        game.run_frames(FRAMES)
        report = game.finish()
    files = [each for kind in ("frame", "rdc", "gfxr") for each in file.parent.glob(f"*.{kind}")]
    if tool != "bare" and not files:
        raise Failed(f"{tool}'s layer wrote no file")
    return costs_of(report.frames["whole"], files)


def peers(bench: Workbench) -> Iterator[Figure]:
    """GFXReconstruct counts frames by presenting, which needs a headless surface."""
    with vulkan_game(bench, bench.new_file("game").parent, {**SMALL, "frames": 1}) as game:
        game.run_frames()
        presents = game.finish().options["headless"]
    yield from against_peers(bench, costs, PEERS if presents else ("RenderDoc",))
