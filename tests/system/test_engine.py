"""Captures and verifies a real engine."""

import shutil

import pytest
from engine import DENO, FRAMES, deno_variables, prepare
from findings import check
from product import RUNTIME_FLAGS, capture, checkpoint_bytes, frameproof, query, run_bare, verify

from samples import json_of

pytestmark = pytest.mark.usefixtures("usual_heaps")

READ = "SELECT 1 FROM uses JOIN resources ON id = resource WHERE NOT writes AND "
FEATURES = {
    "shadows": READ + "name GLOB 'Shadow*'",
    "MSAA": "SELECT 1 FROM checkpoints WHERE samples = 4",
    "mipmapped texture": READ + "name = 'chequers' AND resources.mips = 9",
    "transparency": """SELECT 1 FROM pipelines WHERE state GLOB '*"BlendEnable":1*INV_SRC_A*'""",
    "compute": "SELECT 1 FROM checkpoints WHERE kind = 'output'",
    "bloom": READ + "name GLOB '*Bloom*'",
}


@pytest.fixture(autouse=True)
def deno_settings(tmp_path, monkeypatch):
    for name, value in deno_variables(tmp_path).items():
        monkeypatch.setenv(name, value)


def test_the_picture_is_the_same_bare_idle_and_captured_and_verifies(tmp_path):
    bare, idle, captured = (tmp_path / name for name in ("bare", "idle", "program"))
    run_bare(DENO, *prepare(bare), folder=bare)
    picture = (bare / "picture.raw").read_bytes()
    assert len(set(memoryview(picture).cast("I"))) > 1000, "the picture is flat"

    arguments = prepare(idle)
    frameproof("run", *RUNTIME_FLAGS, "--", shutil.copy(DENO, idle), *arguments, cwd=idle)
    assert (idle / "picture.raw").read_bytes() == picture

    file = tmp_path / "engine.frame"
    capture(file, ["--frame", FRAMES], DENO, *prepare(captured))
    assert (captured / "picture.raw").read_bytes() == picture
    ((present,),) = query(file, "SELECT id FROM checkpoints WHERE kind = 'present'")
    assert checkpoint_bytes(file, present) == picture
    assert query(file, "SELECT * FROM gaps") == []
    ((checkpoints,),) = query(file, "SELECT count(*) FROM checkpoints")
    for feature, sql in FEATURES.items():
        assert query(file, sql), f"the frame has no {feature}"
    assert verify(file, "--strict")["identical"] == checkpoints
    assert check(file, "--certain")["findings"] == []

    # wgpu calls every input LOC. The knot's normals come first, and its positions second.
    ((knot,),) = query(file, "SELECT max(event) FROM draws WHERE vertices = 2304")
    assert json_of("mesh", file, knot)["position"] == "LOC1"
    pixel = ["--resource", "output-msaa", 120, 70, "--sample", 3, "--draws"]
    draws = json_of("pixel", file, *pixel, *(RUNTIME_FLAGS or ["--runtime", "system"]))["draws"]
    (changer,) = [each for each in draws if each["kind"] == "draw" and each["changed"]]
    assert (changer["event"], changer["replay"]["agrees"]) == (knot, True)

    assert check(file, "--certain", "--run")["run"]["left_out"] == []
    on_cpu = json_of("pixel", file, *pixel)["draws"]
    assert [each["event"] for each in on_cpu if each["changed"]] == [
        each["event"] for each in draws if each["changed"]
    ]
    assert json_of("debug", file, knot, "--pixel", "120,70", "--sample", 3)["agrees"] is True
    inputs = json_of("why", file, "--resource", "back buffer", 120, 70)["inputs"]
    (resolve,) = [each["from"] for each in inputs if each.get("resource_name") == "output"]
    assert resolve["inputs"][0]["from"]["event"] == knot
