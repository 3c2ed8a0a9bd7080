"""The row that runs the Vulkan layers of GFXReconstruct and RenderDoc beneath the same game."""

import ctypes
import json
import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from .figures import MIB, CannotRun, Failed, Figure, Target, time_ratio
from .game import WARM_UP, Game, Settings
from .workbench import CALLS_ONLY, Workbench

IDLE_FRAMES = 5
CAPTURED = WARM_UP + IDLE_FRAMES + 2
FRAMES = CAPTURED + 2
PEERS = ("GFXReconstruct", "RenderDoc")
F12 = 0xFFC9  # The key with which RenderDoc captures the next frame, as X names it.


@dataclass(frozen=True)
class Costs:
    idle: float  # The seconds of a frame.
    longest: float
    size: int


def costs_of(seconds: list[float], files: list[Path]) -> Costs:
    """From the times of FRAMES frames, and the files that the tool wrote, which it removes."""
    size = max((file.stat().st_size for file in files), default=0)
    for file in files:
        file.unlink()
    return Costs(median(seconds[WARM_UP : CAPTURED - 2]), max(seconds[CAPTURED - 2 :]), size)


def layer_variables(package: str, folder: Path) -> dict[str, str]:
    """Its manifest names the library by the path that it would be installed at."""
    root = Path(os.environ.get(package, "/nonexistent"))
    manifests = list(root.glob("share/vulkan/*_layer.d/*.json"))
    if not manifests:
        raise CannotRun(f"${package} names no folder with that layer; `./dev bench` fetches it")
    manifest = json.loads(manifests[0].read_text())
    layer = manifest["layer"]
    library = next(root.rglob(Path(layer["library_path"]).name))
    layer["library_path"] = str(library)
    layer.pop("pre_instance_functions", None)
    (folder / "layer.json").write_text(json.dumps(manifest))
    needed = os.environ.get("PEER_LIBRARIES", "")
    return {
        "VK_ADD_LAYER_PATH": str(folder),
        "VK_INSTANCE_LAYERS": layer["name"],
        "LD_LIBRARY_PATH": f"{library.parent}:{needed}",
    }


def peer_variables(peer: str, folder: Path) -> dict[str, str]:
    if peer == "RenderDoc":
        return layer_variables("RENDERDOC", folder) | {
            "RENDERDOC_CAPFILE": str(folder / "game"),
            "ENABLE_VULKAN_RENDERDOC_CAPTURE": "1",
        }
    return layer_variables("GFXRECONSTRUCT", folder) | {
        "GFXRECON_CAPTURE_FILE": str(folder / "game.gfxr"),
        "GFXRECON_CAPTURE_FRAMES": str(CAPTURED),
    }


def run_with_key_down(game: Game, key: int) -> None:
    """One frame, on the display of `./dev`."""
    x11, xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    display = ctypes.c_void_p(x11.XOpenDisplay(None))
    code = x11.XKeysymToKeycode(display, ctypes.c_ulong(key)) & 0xFF
    for down in (True, False):
        xtest.XTestFakeKeyEvent(display, code, down, 0)
        x11.XSync(display, False)
        if down:
            game.run_frames()
            time.sleep(0.5)  # Wine presents on a thread of its own, where the key is looked at.
    x11.XCloseDisplay(display)


def costs(bench: Workbench, tool: str, shape: Settings) -> Costs:
    folder = bench.new_file("game").parent
    is_ours, is_peer = tool == "Frameproof", tool in PEERS
    settings = {**shape, "frames": FRAMES, "capture": CAPTURED * is_ours}
    variables = peer_variables(tool, folder) if is_peer else {}
    # GFXReconstruct's usual way to find writes to mapped memory takes a signal that Wine needs.
    variables["GFXRECON_MEMORY_TRACKING_MODE"] = "unassisted"
    with bench.game(settings, tool=is_ours, variables=variables) as game:
        game.run_frames(CAPTURED - 2)
        run_with_key_down(game, F12) if tool == "RenderDoc" else game.run_frames()
        game.run_frames(FRAMES - CAPTURED + 1)
        files = [bench.sealed(game.await_spool())] if is_ours else []
        seconds = game.finish().frames["whole"]
    files += [*folder.glob("*.rdc"), *folder.glob("*.gfxr")]
    if is_peer and not files:
        raise Failed(f"{tool}'s layer wrote no file")
    return costs_of(seconds, files)


def peers(bench: Workbench) -> Iterator[Figure]:
    if bench.runtime.native:
        raise CannotRun("the layers count frames by Present, which the Linux game lacks")
    yield from against_peers(bench, costs)


def against_peers(
    bench: Workbench,
    costs: Callable[[Workbench, str, Settings], Costs],
    peers: Sequence[str] = PEERS,
) -> Iterator[Figure]:
    """Times are of the light game, since a software GPU's shading would hide them."""
    tools = ("Frameproof", *peers)
    light = {**CALLS_ONLY, "light": 1}
    rounds = [
        {each: costs(bench, each, light) for each in ("bare", *tools)} for _ in range(bench.rounds)
    ]
    for tool in tools:
        idle = [(each[tool].idle, each["bare"].idle) for each in rounds]
        yield time_ratio(f"{tool}, idle, against the bare game", idle, None)
    for peer in tools[1:]:
        idle = [(each["Frameproof"].idle, each[peer].idle) for each in rounds]
        yield time_ratio(f"a frame, idle, against {peer}", idle, 1)
        longest = [(each["Frameproof"].longest, each[peer].longest) for each in rounds]
        yield time_ratio(f"the longest frame, against {peer}", longest, 1)
    for what, shape in (("the usual game", {}), ("with no data", CALLS_ONLY)):
        ours, *others = (costs(bench, tool, shape).size / MIB for tool in tools)
        for peer, theirs in zip(tools[1:], others, strict=True):
            detail = f"{ours:,.1f} against {theirs:,.1f} MiB"
            yield Figure(f"file size, {what}, against {peer}", [ours / theirs], Target(1), detail)
