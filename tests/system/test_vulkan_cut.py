"""Cuts draws, dispatches and passes out of Vulkan scenes, and holds them to worked-out values."""

import json
from functools import partial

import pytest
from product import checkpoint_bytes, frameproof, query
from vulkan_runs import (
    LEFT,
    MIDDLE,
    TOP,
    WHOLE,
    draws_of,
    last_words,
    painted,
    scene_file,
    validated,
)


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    return partial(scene_file, tmp_path_factory.mktemp("scenes"))


@pytest.fixture
def cut(tmp_path):
    """Gives the cut, which has verified, and how many inputs and checkpoints a replay gave."""

    def run(file, *flags):
        small = tmp_path / "small.frame"
        validated("cut", file, *flags, "-o", small)
        meta = dict(query(small, "SELECT key, value FROM meta"))
        keys = ("cut_replayed_contents", "cut_replayed_checkpoints")
        return small, tuple(len(json.loads(meta[key])) for key in keys)

    return run


def test_a_draw_starts_from_what_its_pass_had_drawn(scene, cut):
    file = scene("suspended_rendering")
    small, replayed = cut(file, "--event", draws_of(file)[1])
    assert last_words(small, "colour") == painted(9, (LEFT, 1), (TOP, 2))
    assert (len(draws_of(small)), replayed) == (1, (1, 1))
    validated("replay", small)


def test_a_pass_needs_nothing_from_a_replay(scene, cut):
    small, replayed = cut(scene("suspended_rendering"), "--pass", 1)
    assert last_words(small, "colour") == painted(9, (LEFT, 1), (TOP, 2), (MIDDLE, 3))
    assert (len(draws_of(small)), replayed) == (3, (0, 0))


def test_a_later_subpass_is_not_cleared_again(scene, cut):
    small, _ = cut(scene("subpasses"), "--pass", 3)
    assert last_words(small, "third") == painted(209, (LEFT, 211), (TOP, 212))
    assert len(draws_of(small)) == 1
    validated("replay", small)


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_resolves_around_a_draw(scene, cut, count):
    file = scene("draws_over_a_resolve")
    small, _ = cut(file, "--event", draws_of(file)[count - 1])
    strokes = [(WHOLE, 1), ((0, 0, 12, 10), 2), (LEFT, 3), (TOP, 4)][:count]
    assert last_words(small, "colour") == painted(0, *strokes)
    validated("replay", small)


@pytest.mark.parametrize(("flags", "dispatches"), [([], 1), (["--with-dependencies"], 3)])
def test_dependencies_stand_for_their_results(scene, cut, flags, dispatches):
    file = scene("push_descriptors")
    small, replayed = cut(file, "--event", draws_of(file)[2], *flags)
    a = [(1 + i) * 3 + 100 + i + 1 for i in range(16)]
    b = [(50 + i) * 3 + 100 + i + 2 for i in range(16)]
    assert last_words(small, "a") == [x * 3 + y + 3 for x, y in zip(a, b, strict=True)]
    assert (len(draws_of(small)), replayed) == (dispatches, (0, 0))


def test_dependencies_leave_out_what_does_not_feed(scene, cut):
    file = scene("push_descriptors")
    small, _ = cut(file, "--event", draws_of(file)[1], "--with-dependencies")
    assert len(draws_of(small)) == 1


@pytest.mark.parametrize("command", [0, 1, 2])
def test_a_command_keeps_its_number(scene, cut, command):
    file = scene("numbered_commands")
    small, _ = cut(file, "--event", draws_of(file)[0], "--command", command)
    assert last_words(small, "colour") == [40 + command] * 256


def test_a_command_becomes_a_direct_draw(scene, cut):
    file = scene("indirect_draws")
    small, _ = cut(file, "--event", draws_of(file)[3], "--command", 0)
    assert query(small, "SELECT call FROM draws") == [("vkCmdDraw",)]
    words = last_words(small, "colour")
    assert words[:64] == [72] * 64 and 73 not in words
    flags = ["--event", draws_of(file)[3], "--command", 2, "-o", small]
    assert "has no command 2" in frameproof("cut", file, *flags, code=2).stderr


def test_a_streamed_draw_keeps_those_that_it_appends_to(scene, cut):
    file = scene("streamed_draws")
    small, _ = cut(file, "--event", draws_of(file)[1])
    assert last_words(small, "words") == [10, 11, 12, 20, 21, 22] + [0] * 10


@pytest.mark.parametrize("draw", [0, 1])
def test_a_draw_keeps_its_condition(scene, cut, draw):
    file = scene("conditional_draws")
    small, _ = cut(file, "--event", draws_of(file)[draw])
    assert last_words(small, "colour") == painted(9, (LEFT, 1))


def test_a_snapshot_gets_its_outputs_from_a_replay(scene, cut):
    ((shader,),) = query(scene("image_atomics"), "SELECT hash FROM shaders")
    file = scene("atomic_image_chain", flags=["--before", shader])
    small, replayed = cut(file, "--event", draws_of(file)[-1])
    ((given,),) = query(small, "SELECT id FROM checkpoints WHERE kind = 'input'")
    before = memoryview(checkpoint_bytes(small, given)).cast("I")
    added = [4 * (600 * 7 + at % 16) + 0 + 1 + 2 + 3 for at in range(256)]
    assert last_words(small, "counts") == [a + b for a, b in zip(before, added, strict=True)]
    assert replayed == (0, 1)


def test_with_no_verify_only_live_checkpoints_stay(scene, tmp_path):
    file, small = scene("suspended_rendering"), tmp_path / "small.frame"
    frameproof("cut", file, "--event", draws_of(file)[1], "--no-verify", "-o", small)
    assert query(small, "SELECT * FROM checkpoints") == []
    assert len(draws_of(small)) == 1


@pytest.mark.parametrize("flags", [[], ["--with-dependencies"]])
@pytest.mark.parametrize(
    "run",
    [
        "attachments_that_are_not_stored",
        "descriptor_indexing",
        "extended_dynamic_state",
        "pipeline_libraries",
        "secondary_command_buffers",
        "synchronization2",
        "random_frame 3",
    ],
)
def test_the_last_work_of_a_scene(scene, cut, run, flags):
    file = scene(*run.split())
    small, _ = cut(file, "--event", draws_of(file)[-1], *flags)
    assert query(small, "SELECT * FROM checkpoints WHERE kind IN ('target', 'output')")
    assert frameproof("check", small, "--certain").returncode == 0


def test_compare_cuts_the_dispatch_that_differs(scene, tmp_path):
    file, small = tmp_path / "spoilt.frame", tmp_path / "small.frame"
    file.write_bytes(scene("push_descriptors").read_bytes())
    query(
        file,
        "UPDATE checkpoints SET blob = (SELECT blob FROM checkpoints WHERE id = 1) WHERE id = 3",
    )
    frameproof("compare", file, "--runtime", "system", "--cut", small, code=1)
    ((events,),) = query(small, "SELECT value FROM meta WHERE key = 'cut_original_events'")
    assert json.loads(events) == [draws_of(file)[2]] * 2
    frameproof("verify", small, code=1)
