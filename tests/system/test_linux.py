"""Captures a Linux program that is linked to vkd3d-proton's library."""

import json
import os
import struct

import pytest
from product import BUILD, checkpoint_bytes, execute, frameproof, query

# A folder with libvkd3d-proton-d3d12.so and libvkd3d-proton-d3d12core.so.
LIBRARIES = os.environ.get("FRAMEPROOF_TEST_LIBRARIES")
SHADER = BUILD.parent / "tests/programs/scenes.add.dxbc"
NO_WINE = os.environ | {"WINE": "no-such-wine", "DISPLAY": ""}

pytestmark = pytest.mark.skipif(
    not LIBRARIES, reason="FRAMEPROOF_TEST_LIBRARIES names no vkd3d-proton for Linux"
)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    built = tmp_path_factory.mktemp("linux") / "adder"
    compiled = BUILD / "linux/tests/linux/libadder.a"
    execute("g++", "-o", built, compiled, f"-L{LIBRARIES}", "-lvkd3d-proton-d3d12")
    return built


def tool(command, *words, env=NO_WINE, **options):
    return frameproof(command, "--runtime", LIBRARIES, *words, env=env, **options)


def outputs(file):
    rows = query(file, "SELECT id FROM checkpoints ORDER BY id")
    return [struct.unpack("<4I", checkpoint_bytes(file, id)) for (id,) in rows]


def test_a_whole_run_is_captured_and_verifies(program, tmp_path):
    file = tmp_path / "all.frame"
    done = tool("capture", "-o", file, "--whole-run", "--", program, SHADER, cwd=tmp_path)
    assert done.stdout == "321\n"
    assert outputs(file) == [(1,) * 4, (21,) * 4, (321,) * 4]
    assert query(file, "SELECT name FROM resources") == [("wörds",)]
    report = json.loads(tool("verify", file, "--json").stdout)
    assert report["identical"] == 3
    assert report["captured_on"]["adapter"] == report["replayed_on"]["adapter"] != ""


def test_the_program_may_choose_the_moment_and_the_runtime(program, tmp_path):
    (tmp_path / "adder").symlink_to(program)
    own = NO_WINE | {"LD_LIBRARY_PATH": LIBRARIES}
    done = frameproof("run", "--", "adder", SHADER, cwd=tmp_path, env=own)
    assert done.stdout == "321\n"
    assert outputs(tmp_path / "adder-1.frame") == [(21,) * 4]


def test_run_exits_as_the_program_does(program, tmp_path):
    assert tool("run", "--", program, cwd=tmp_path, code=2).stderr == ""


@pytest.mark.parametrize(
    "flags, message",
    [
        (["--frame", 3], "presents no frames"),
        (["--runtime", "."], "must name libvkd3d-proton-d3d12.so or its folder"),
    ],
)
def test_what_cannot_work_is_refused(program, tmp_path, flags, message):
    done = frameproof("capture", "-o", "x.frame", *flags, "--", program, cwd=tmp_path, code=2)
    assert message in done.stderr
