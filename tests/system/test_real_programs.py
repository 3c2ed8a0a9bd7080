"""Captures and verifies the sample, and two programs that others wrote."""

import os
from pathlib import Path

import pytest
from findings import check
from PIL import Image
from product import WINDOWS, capture, checkpoint_bytes, frameproof, query, run_bare, verify

pytestmark = pytest.mark.usefixtures("usual_heaps")

PARTICLES = WINDOWS / "particles.exe"
SMALL = ("--size", "320x180", "--step", "0.05")


@pytest.mark.parametrize("program", ["imgui/example_win32_directx12.exe", "gears/gears.exe"])
def test_frame_30_of_an_outside_program(tmp_path, program):
    file = tmp_path / "outside.frame"
    capture(file, ["--frame", "30", "--quit"], Path(os.environ["FRAMEPROOF_OUTSIDE"]) / program)
    assert query(file, "SELECT id FROM frames") == [(30,)]
    ((present,),) = query(file, "SELECT id FROM checkpoints WHERE kind = 'present'")
    assert len(set(checkpoint_bytes(file, present))) > 50, "the picture is flat"
    report = verify(file, "--strict")
    assert report["identical"] >= 2
    assert check(file)["checked"]["draws"] > 0


def test_the_presented_image_is_what_the_sample_shows_without_the_tool(tmp_path):
    run_bare(
        PARTICLES, *SMALL, "--frames", 20, "--screenshot", "bare.png", folder=tmp_path / "bare"
    )
    file = tmp_path / "particles.frame"
    capture(file, ["--frame", "20", "--quit"], PARTICLES, *SMALL)
    ((present,),) = query(file, "SELECT id FROM checkpoints WHERE kind = 'present'")
    frameproof("export", file, "--checkpoint", present, "-o", tmp_path / "captured.png")
    bare, captured = (
        Image.open(tmp_path / name).convert("RGB") for name in ("bare/bare.png", "captured.png")
    )
    assert captured.tobytes() == bare.tobytes()
    assert verify(file)["identical"] > 3
    assert check(file)["checked"]["checkpoints"] > 3


def test_several_frames_in_a_row(tmp_path):
    file = tmp_path / "particles.frame"
    capture(file, ["--frame", "5", "--frames", "4", "--quit"], PARTICLES, *SMALL)
    assert query(file, "SELECT id FROM frames") == [(5,), (6,), (7,), (8,)]
    assert query(file, "SELECT count(DISTINCT blob) FROM checkpoints WHERE kind = 'present'") == [
        (4,)
    ]
    assert verify(file)["differs"] == 0


def test_a_whole_run(tmp_path):
    file = tmp_path / "particles.frame"
    capture(file, ["--whole-run"], PARTICLES, *SMALL, "--frames", 4)
    assert query(file, "SELECT count(*) FROM events WHERE call = 'Present'") == [(4,)]
    assert verify(file)["differs"] == 0
    assert check(file)["findings"] == []
