"""Checks Vulkan scenes that have one planted fault each, and their correct twins."""

import json
from functools import partial

import pytest
from product import frameproof, query
from vulkan_runs import scene_file

BARRIER, DISPATCH, FILL = "vkCmdPipelineBarrier", "vkCmdDispatch", "vkCmdFillBuffer"
BIND, RACE = "vkCmdBindDescriptorSets", "missing_uav_barrier"
# The kind, whether it is certain, the resource, the call and the earlier call.
PLANTED = {
    "bad_descriptor unwritten": ("unwritten_descriptor", True, None, DISPATCH, BIND),
    "bad_descriptor dead": ("dead_resource", True, "source", DISPATCH, BIND),
    "bad_descriptor type": ("wrong_descriptor_type", True, None, DISPATCH, BIND),
    "element_past_the_set": ("out_of_heap", False, None, "vkCmdDispatchIndirect", BIND),
    "wrong_layout barrier": ("wrong_state_before", True, "image", BARRIER, BARRIER),
    "wrong_layout pass": ("wrong_state_before", True, "image", "vkCmdBeginRenderPass", BARRIER),
    "wrong_layout clear": ("wrong_state_at_use", True, "image", "vkCmdClearColorImage", BARRIER),
    "wrong_layout descriptor": ("wrong_state_at_use", True, "image", DISPATCH, BARRIER),
    **{
        f"fill_and_read {between}": (RACE, True, "source", DISPATCH, FILL)
        for between in ("nothing", "stage", "access", "other", "early")
    },
    "two_dispatches": (RACE, False, "second", DISPATCH, DISPATCH),
    "drawn_and_sampled": (RACE, True, "drawn", "vkCmdDraw", "vkCmdDraw"),
}
CORRECT = [f"{name} right" for name in sorted({run.split()[0] for run in PLANTED})] + [
    "fill_and_read chain",
    "fill_and_read event",
    "two_submissions right",
    "barriers_and_events",
    "binary_semaphores",
    "descriptor_indexing",
    "immutable_samplers",
    "resolves",
    "subpasses",
    "synchronization2",
]


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    return partial(scene_file, tmp_path_factory.mktemp("scenes"))


def findings_in(file, *flags):
    done = frameproof("check", file, "--json", *flags, code=None)
    keys = ("kind", "certain", "resource_name", "call", "earlier_call")
    found = [tuple(each[key] for key in keys) for each in json.loads(done.stdout)["findings"]]
    assert done.returncode == (1 if found else 0), done.stderr
    return found


@pytest.mark.parametrize("run", PLANTED)
def test_a_planted_fault_is_the_only_finding(scene, run):
    assert findings_in(scene(*run.split())) == [PLANTED[run]]


@pytest.mark.parametrize("run", CORRECT)
def test_a_correct_scene_has_none(scene, run):
    assert findings_in(scene(*run.split())) == []


def on_two_queues(file, copy):
    """Lavapipe has one queue, so the first submission is given the id of another."""
    copy.write_bytes(file.read_bytes())
    ((row, stored),) = query(copy, "SELECT min(id), data FROM records WHERE kind = 13")
    query(
        copy, "UPDATE records SET data = ?, checksum = NULL WHERE id = ?", b"\xff" + stored[1:], row
    )
    return copy


def test_submissions_need_a_semaphore(scene, tmp_path):
    wrong, right = scene("two_submissions"), scene("two_submissions", "right")
    if len(query(wrong, "SELECT DISTINCT queue FROM submissions")) == 1:
        assert findings_in(wrong) == [(RACE, False, "source", DISPATCH, DISPATCH)]
        wrong = on_two_queues(wrong, tmp_path / "wrong.frame")
        right = on_two_queues(right, tmp_path / "right.frame")
    assert findings_in(wrong) == [("missing_fence", False, "source", DISPATCH, DISPATCH)]
    assert findings_in(right) == []


def test_a_filter_keeps_the_findings_of_its_shaders(scene):
    file = scene("drawn_and_sampled")
    hashes = [hash for (hash,) in query(file, "SELECT hash FROM shaders")]
    assert all(findings_in(file, "--shader", hash) for hash in hashes)
    assert (
        json.loads(frameproof("check", file, "--compute", "--json", code=3).stdout)["findings"]
        == []
    )
