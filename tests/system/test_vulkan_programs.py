"""Captures one frame each of Vulkan programs that others wrote, and verifies it."""

import json
import os
import shutil
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from product import checkpoint_bytes, frameproof, own_copy, query
from vulkan_runs import GREETING, VALIDATION, complaints

DXVK = Path("/usr/lib/dxvk/wine64")


@dataclass(frozen=True)
class Program:
    command: str
    frame: int = 5
    variables: dict = field(default_factory=dict)
    # For one that never ends by itself: what it prints shortly before its first frame.
    sign: str | None = None

    @property
    def is_for_windows(self):
        return self.command.endswith(".exe")


PROGRAMS = {
    "vkcube": Program("vkcube --c 50 --width 128 --height 128"),
    "vkmark": Program("vkmark --winsys xcb --size 128x128 -b texture:duration=1"),
    "gtk": Program(
        "gtk4-demo --run spinner",
        frame=3,
        variables={"GSK_RENDERER": "vulkan", "GTK_A11Y": "none"},
        sign=GREETING,
    ),
    "zink": Program(
        "glmark2 --size 128x128 -b texture:nframes=50",
        variables={
            "MESA_LOADER_DRIVER_OVERRIDE": "zink",
            "GALLIUM_DRIVER": "zink",
            "LIBGL_ALWAYS_SOFTWARE": "1",
        },
    ),
    "dxvk": Program(
        "imgui-d3d11/example_win32_directx11.exe",
        variables={"WINEDLLOVERRIDES": "d3d11,dxgi=n", "DXVK_LOG_LEVEL": "info"},
        sign="Presenter:",
    ),
}


def words_of(program, folder):
    if not program.is_for_windows:
        return program.command.split()
    for library in ("d3d11.dll", "dxgi.dll"):
        shutil.copy(DXVK / f"{library}.so", folder / library)
    return [own_copy(Path(os.environ["FRAMEPROOF_OUTSIDE"]) / program.command, folder)]


def run_without_the_tool(program, folder):
    """Returns what it printed. It draws more frames than the capture waits for."""
    words, log = words_of(program, folder), folder / "bare.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            ["wine", *words] if program.is_for_windows else words,
            cwd=folder,
            env=os.environ | VALIDATION | program.variables,
            stdout=output,
            stderr=output,
        )
    try:
        if program.sign:
            deadline = time.monotonic() + 60
            while program.sign not in log.read_text():
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            time.sleep(2)
            assert process.poll() is None, log.read_text()
        else:
            assert process.wait(timeout=60) == 0, log.read_text()
    finally:
        process.kill()
        process.wait()
    return log.read_text()


@pytest.mark.parametrize("name", PROGRAMS)
def test_an_early_frame(tmp_path, name):
    program, file = PROGRAMS[name], tmp_path / "outside.frame"
    bare = complaints(run_without_the_tool(program, tmp_path))
    flags = ["--frame", program.frame, "--quit"] + ["--api", "vulkan"] * program.is_for_windows
    words = ["capture", "-o", file, *flags, "--", *words_of(program, tmp_path)]
    done = frameproof(*words, added=VALIDATION | program.variables, cwd=tmp_path)
    assert not complaints(done.stdout + done.stderr) - bare, done.stdout[-4000:]
    assert query(file, "SELECT value FROM meta WHERE key = 'api'") == [("vulkan",)]
    assert query(file, "SELECT * FROM gaps") == []
    assert query(file, "SELECT * FROM passes")
    ((present, texels),) = query(
        file, "SELECT id, width * height FROM checkpoints WHERE kind = 'present'"
    )
    picture = checkpoint_bytes(file, present)
    assert picture != picture[: len(picture) // texels] * texels, "the picture is flat"
    assert json.loads(frameproof("verify", file, "--json").stdout)["identical"] >= 2
    # DXVK keeps its vertices in a buffer that spans the memory of its images.
    ((draw,),) = query(file, "SELECT max(event) FROM draws WHERE kind = 'draw'")
    frameproof("mesh", file, draw)
    judged = frameproof("verify", file, "--runtime", "cpu", "--judge", code=None)
    # Some of GTK's frames have slivers, which stay undecided.
    assert judged.returncode in ((0, 3) if name == "gtk" else (0,)), judged.stdout
