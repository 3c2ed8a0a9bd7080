"""Captures and verifies a real engine: three.js on Deno, with the scene in tests/engine."""

import json
import os
import shutil
from pathlib import Path

import pytest
from findings import check
from product import RUNTIME_FLAGS, capture, checkpoint_bytes, frameproof, query, run_bare, verify

NPM = Path(os.environ["FRAMEPROOF_NPM"])
DENO = NPM / "node_modules/@deno/win32-x64/deno.exe"
THREE = NPM / "node_modules/three"
MAIN = Path(__file__).resolve().parents[1] / "engine/main.js"
FRAMES = 4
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
    monkeypatch.setenv("DENO_WEBGPU_BACKEND", "dx12")
    monkeypatch.setenv("DENO_NO_UPDATE_CHECK", "1")
    monkeypatch.setenv("DENO_DIR", f"Z:{tmp_path}/deno")


def prepare(folder):
    """Fills the folder from which Deno will run. Gives Deno's arguments."""
    folder.mkdir()
    for compiler in (NPM / "compilers").iterdir():
        (folder / compiler.name).symlink_to(compiler)
    places = {
        "three/webgpu": "build/three.webgpu.js",
        "three/tsl": "build/three.tsl.js",
        "three/addons/": "examples/jsm/",
    }
    imports = {name: f"file:///Z:{THREE}/{place}" for name, place in places.items()}
    (folder / "imports.json").write_text(json.dumps({"imports": imports}))
    allowed = ["--allow-ffi", "--allow-read", "--allow-write", "--no-remote", "--no-npm"]
    flags = ["--unstable-webgpu", *allowed, f"--import-map=file:///Z:{folder}/imports.json"]
    return ["run", *flags, f"Z:{MAIN}", FRAMES, f"Z:{folder}/picture.raw"]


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
