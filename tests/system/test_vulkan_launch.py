"""How a capture of a Vulkan program starts and ends, and what its settings leave out."""

import json
import os
import re
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from product import FRAMEPROOF, checkpoint_bytes, execute, frameproof, query
from vulkan_runs import SCENES, VALIDATION, complaints, scene_file

CUBE = ["vkcube", "--width", "64", "--height", "64"]


@pytest.fixture(autouse=True)
def apart(tmp_path, monkeypatch):
    """Keeps `frameproof trigger` away from any other run on this machine."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.chdir(tmp_path)


@contextmanager
def spinning(*words):
    """The tool with vkcube, which is ended as by Ctrl+C."""
    with Path("log").open("w") as log:
        tool = subprocess.Popen(
            [FRAMEPROOF, *words, "--", *CUBE], stdout=log, stderr=log, start_new_session=True
        )
    try:
        yield tool
    finally:
        if tool.poll() is None:
            os.killpg(tool.pid, signal.SIGINT)
        tool.wait(60)


def repeat_until(is_done, step=lambda: None):
    deadline = time.monotonic() + 60
    while not is_done():
        assert time.monotonic() < deadline, Path("log").read_text()
        step()
        time.sleep(0.2)


def identical(file, code=0):
    return json.loads(frameproof("verify", file, "--json", code=code).stdout)["identical"]


def test_the_asked_frames_are_captured_and_the_program_goes_on():
    words = ["-o", "out.frame", "--frame", 3, "--frames", 2, "--", *CUBE, "--c", 8]
    frameproof("capture", *words)
    assert query("out.frame", "SELECT value FROM meta WHERE key = 'first_frame'") == [("3",)]
    assert query("out.frame", "SELECT count(*) FROM checkpoints WHERE kind = 'present'") == [(2,)]
    assert identical("out.frame") == 6
    assert sorted(os.listdir()) in (["out.frame"], ["out.frame", "state"])


def test_a_trigger_makes_a_capture():
    with spinning("run"):
        repeat_until(lambda: frameproof("trigger", code=None).returncode == 0)
        repeat_until(lambda: list(Path().glob("*.frame")))
    assert identical(next(Path().glob("*.frame"))) == 3


def test_a_key_makes_a_capture():
    def press():
        execute("xdotool", "keydown", "F9", "sleep", "0.2", "keyup", "F9")

    with spinning("capture", "-o", "out.frame", "--key", "F9", "--quit") as tool:
        repeat_until(lambda: tool.poll() is not None, press)
    assert tool.returncode == 0 and identical("out.frame") == 3


def test_a_killed_program_leaves_all_that_had_run():
    words = ["--whole-run", "--", SCENES, "atomic_image_chain", "claims.json", "kill"]
    frameproof("capture", "-o", "out.frame", *words)
    assert query("out.frame", "SELECT count(*) FROM checkpoints WHERE kind = 'output'") == [(6,)]
    assert identical("out.frame") >= 6


def test_what_is_not_handled_is_hidden_from_the_program():
    def extensions(done):
        return set(re.findall(r"^\s+(VK_\w+) +: extension revision", done.stdout, re.M))

    bare, seen = (
        extensions(execute("vulkaninfo")),
        extensions(frameproof("run", "--", "vulkaninfo")),
    )
    assert "VK_KHR_dynamic_rendering" in seen
    assert not seen & {"VK_EXT_descriptor_buffer", "VK_EXT_shader_object", "VK_KHR_ray_query"}
    assert seen <= bare | {"VK_EXT_debug_utils", "VK_EXT_tooling_info"}


def all_bytes(file):
    rows = query(file, "SELECT id, event, kind FROM checkpoints ORDER BY id")
    return [(event, kind, checkpoint_bytes(file, id)) for id, event, kind in rows]


def test_a_small_budget_changes_no_checkpoint(tmp_path):
    usual = scene_file(tmp_path, "random_frame", "3")
    words = ["--budget", "1MiB", "--", SCENES, "random_frame", "claims.json", 3]
    done = frameproof("capture", "-o", "small.frame", *words, added=VALIDATION)
    assert not complaints(done.stdout), done.stdout
    assert all_bytes(tmp_path / "small.frame") == all_bytes(usual)


@pytest.mark.parametrize("kind", ["output", "transfer"])
def test_a_filter_leaves_only_its_kind_and_that_verifies(kind):
    words = ["--kind", kind, "--", SCENES, "random_frame", "claims.json", 2]
    frameproof("capture", "-o", "out.frame", *words)
    assert query("out.frame", "SELECT DISTINCT kind FROM checkpoints") == [(kind,)]
    assert [(identical("out.frame", code=3),)] == query(
        "out.frame", "SELECT count(*) FROM checkpoints"
    )


@pytest.mark.parametrize(
    "words, code, cause",
    [
        (["--frame", 9, "--", *CUBE, "--c", 3], 3, "before frame 9"),
        (["--api", "vulkan", "--", "true"], 3, "never used Vulkan"),
        (["--api", "metal", "--", *CUBE], 2, "d3d12 or vulkan"),
        (["--runtime", "/etc/passwd", "--", *CUBE], 2, "a driver's manifest"),
    ],
)
def test_says_why_no_capture_was_made(words, code, cause):
    assert cause in frameproof("capture", "-o", "out.frame", *words, code=code).stderr
    assert not Path("out.frame").exists()


def test_doctor_notices_a_missing_driver():
    assert json.loads(frameproof("doctor", "--api", "vulkan", "--json").stdout)["ok"]
    none = {"VK_DRIVER_FILES": "none.json"}
    assert "install Vulkan" in frameproof("doctor", "--api", "vulkan", added=none, code=1).stdout
