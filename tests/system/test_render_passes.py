"""What the commands show of draws in render passes and bundles."""

import json
import struct

import pytest
from product import RUNTIME, RUNTIME_FLAGS, WINDOWS, capture, checkpoint_bytes, frameproof

pytestmark = pytest.mark.skipif(not RUNTIME, reason="Wine's runtime ignores these calls")


def captured(folder, scene):
    file = folder / "scene.frame"
    capture(file, [], WINDOWS / "scenes.exe", scene)
    return file


def read(*words):
    return json.loads(frameproof(*words, "--json").stdout)


def described_draws(file):
    return [read("draw", file, draw["event"]) for draw in read("draws", file)]


def results(draw):
    return [(each["resource_name"], each["deferred"]) for each in draw["checkpoints"]]


def test_an_output_in_a_render_pass_is_each_draws_and_is_marked(tmp_path):
    file = captured(tmp_path, "render_pass_over_three_lists")
    draws = described_draws(file)
    assert [results(draw) for draw in draws] == [[("colour", False), ("words", True)]] * 3
    assert ", deferred\n" in frameproof("draw", file, draws[0]["event"]).stdout

    ends = [each["id"] for each in read("events", file) if each["call"] == "EndRenderPass"]
    found = [(each["event"], each["deferred"]) for each in read("checkpoints", file)]
    assert found == [(ends[2], False), (ends[2], True)]
    assert frameproof("checkpoints", file).stdout.count("deferred") == 1


def test_a_surface_with_no_access_takes_no_slot(tmp_path):
    (draw,) = described_draws(captured(tmp_path, "render_pass_with_no_access_to_some_planes"))
    targets = [each for each in draw["bindings"] if each["kind"] == "target"]
    assert [(each["slot"], each["resource_name"]) for each in targets] == [(0, "colour")]


def test_a_cut_from_a_render_pass_that_clears_has_the_earlier_draws(tmp_path):
    file, small = captured(tmp_path, "render_pass_that_clears"), tmp_path / "small.frame"
    frameproof("cut", file, "--event", read("draws", file)[1]["event"], "-o", small, *RUNTIME_FLAGS)
    (checkpoint,) = read("checkpoints", small)
    rows = struct.iter_unpack("<f12x", checkpoint_bytes(small, checkpoint["id"]))
    assert [value for (value,) in rows] == [1, 2, 7, 7]


def test_a_bundles_draws_have_the_state_that_it_inherits_and_leaves(tmp_path):
    draws = described_draws(captured(tmp_path, "old_bundle_that_inherits_and_leaves_state"))
    assert [(draw["call"], results(draw)) for draw in draws] == [
        ("Dispatch", [("words", False)]),
        ("DrawInstanced", [("first", False)]),
        ("DrawInstanced", [("second", False)]),
    ]
    constants = [
        [each["detail"][0] for each in draw["bindings"] if each["kind"] == "constants"][-1]
        for draw in draws
    ]
    assert constants == [4, 4, 6]
