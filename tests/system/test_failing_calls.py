"""Whichever of the tool's own calls to the runtime fails, the program computes the same."""

import json

import pytest
from product import WINDOWS, execute, frameproof, own_copy


@pytest.mark.parametrize("held", [0, 1])
@pytest.mark.parametrize("fault", ["fail", "exhaust"])
def test_each_call_fails_in_turn(tmp_path, fault, held):
    """The scene holds its own results to the right values after each failure."""
    program = own_copy(WINDOWS / "scenes.exe", tmp_path / "program")
    own_copy(WINDOWS / "faulty-runtime/d3d12.dll", program.parent)
    frameproof("install", program.parent)  # `run` would seal each of the many captures.
    added = {"FAULT": fault, "FRAMEPROOF_BUDGET": "1MiB", "WINEDLLOVERRIDES": "d3d12,dxgi=n,b"}
    done = execute("wine", program, "each_call_fails_in_turn", held, added=added, cwd=tmp_path)
    saw, finished = map(json.loads, done.stdout.splitlines())
    assert saw["saw"][1] > 20 and finished == {"finished": True}
