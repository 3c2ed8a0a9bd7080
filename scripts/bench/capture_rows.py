"""The rows about taking a capture."""

import json
import os
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from .figures import MIB, CannotRun, Failed, Figure, Target, speed_ratio, time_ratio
from .game import WARM_UP
from .workbench import CALLS_ONLY, Capture, Workbench


def longest_frame(bench: Workbench) -> Iterator[Figure]:
    counted = 3
    settings = {**CALLS_ONLY, "frames": WARM_UP + counted}
    pairs = []
    for _ in range(bench.rounds):
        with (
            bench.game({**settings, "capture": WARM_UP + 1}, tool=True) as ours,
            bench.game(settings, tool=False) as bare,
        ):
            # Not in turns: what the tool does in the background must meet its own next frames.
            ours.run_frames(WARM_UP)
            bare.run_frames(WARM_UP + counted)
            ours.run_frames(counted)
            ours.await_spool()
            ours_whole, bare_whole = (g.finish().frames["whole"][WARM_UP:] for g in (ours, bare))
        pairs.append((max(ours_whole), median(bare_whole)))
    yield time_ratio(bench.runtime.name, pairs, 2)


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


def peer_file_size(bench: Workbench, package: Path) -> int:
    file = bench.new_file("game.gfxr")
    frame = WARM_UP + 2
    variables = {
        "VK_ADD_LAYER_PATH": str(package / "share/vulkan/explicit_layer.d"),
        "VK_INSTANCE_LAYERS": "VK_LAYER_LUNARG_gfxreconstruct",
        "LD_LIBRARY_PATH": str(package / "lib/x86_64-linux-gnu"),
        "GFXRECON_CAPTURE_FILE": str(file),
        "GFXRECON_CAPTURE_FRAMES": str(frame),
        # Its usual way to find writes to mapped memory takes a signal that Wine needs.
        "GFXRECON_MEMORY_TRACKING_MODE": "unassisted",
    }
    with bench.game({**CALLS_ONLY, "frames": frame + 2}, tool=False, variables=variables) as game:
        game.run_frames(frame + 2)
        game.finish()
    sizes = [each.stat().st_size for each in file.parent.glob("*.gfxr")]
    if not sizes:
        raise Failed("GFXReconstruct's layer wrote no file")
    return max(sizes)


def file_size(bench: Workbench) -> Iterator[Figure]:
    package = Path(os.environ.get("GFXRECONSTRUCT", "/usr"))
    if not (package / "share/vulkan/explicit_layer.d/VkLayer_gfxreconstruct.json").exists():
        raise CannotRun(f"GFXReconstruct is not in {package}; `./dev bench` fetches it")
    if bench.runtime.native:
        raise CannotRun("GFXReconstruct counts frames by Present, which the Linux game lacks")
    theirs = peer_file_size(bench, package)
    ours = bench.sealed(bench.capture(CALLS_ONLY).spool).stat().st_size
    detail = f"{ours / MIB:.2f} against {theirs / MIB:.2f} MiB"
    yield Figure(bench.runtime.name, [ours / theirs], Target(0.5), detail)


def readback(bench: Workbench) -> Iterator[Figure]:
    if not bench.runtime.native:
        raise CannotRun("it needs a real GPU, and vkd3d-proton's Linux library as first runtime")
    adapters = json.loads(bench.frameproof("adapters", "--json", *bench.runtime.flags).output)
    if all(adapter["software"] for adapter in adapters):
        raise CannotRun(f"it needs a real GPU, and there is only {adapters[0]['name']}")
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
    yield speed_ratio("the copy alone", alone, 0.8)
    yield speed_ratio("the copy and making its memory", with_memory, None)
