"""The commands that are the same for both APIs, on Vulkan captures."""

import pytest
from product import frameproof, query
from vulkan_runs import draws_of, scene_file, validated

from samples import json_of, reading_commands, replaying_commands


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenes")
    return lambda name, *arguments: scene_file(folder, name, *arguments)


def test_every_command_takes_one(scene, tmp_path):
    file = scene("outputs_of_draws")
    for name, words in (reading_commands(file) | replaying_commands(file)).items():
        frameproof(name, file, *words, cwd=tmp_path)
        (tmp_path / "out.frame").unlink(missing_ok=True)


def test_a_binding_is_named_by_its_set(scene):
    file = scene("descriptor_indexing")
    event = draws_of(file)[0]
    bindings = json_of("draw", file, event)["bindings"]
    pushed = [each for each in bindings if each["kind"] == "constants"]
    assert [each["set"] for each in pushed] == [None]
    assert all(each["set"] == each["space"] for each in bindings if each not in pushed)
    listing = frameproof("draw", file, event).stdout
    assert "cs set 0 binding 1" in listing and "cs push constants" in listing


def test_a_dynamic_vertex_input_is_the_draws(scene):
    file = scene("dynamic_vertex_input")
    draw = json_of("draw", file, draws_of(file)[0])
    assert [each["semantic"] for each in draw["input_layout"]][:1] == ["LOCATION"]
    assert "input_layout" not in draw["state"]


def capture_cube(folder, frame):
    file = folder / f"{frame}.frame"
    frameproof("capture", "-o", file, "--frame", frame, "--quit", "--", "vkcube", "--width", 64)
    return file


def test_diff_passes_over_handles_and_finds_the_constant(tmp_path):
    """The two frames draw to other images, with other sets and buffers."""
    first, second = capture_cube(tmp_path, 4), capture_cube(tmp_path, 5)
    changes = json_of("diff", first, second, "--limit", 100, code=1)["changes"]
    assert {each["kind"] for each in changes} == {"constants", "results"}
    assert "MVP" in changes[0]["what"]


def test_diff_finds_nothing_between_two_runs_and_something_between_two_seeds(scene, tmp_path):
    first = scene("random_frame", "4")
    assert json_of("diff", first, scene_file(tmp_path, "random_frame", "4"))["same"]
    assert not json_of("diff", first, scene("random_frame", "5"), code=1)["same"]


@pytest.mark.parametrize("name", ["subpasses", "suspended_rendering", "indirect_dispatch"])
def test_time_has_each_draw(scene, name):
    file = scene(name)
    validated("time", file, "--runs", 2, "--warmup", 0)
    report = json_of("time", file, "--runs", 2, "--warmup", 0)
    assert sorted(each["first_event"] for each in report["events"]) == draws_of(file)


def test_a_changed_checkpoint_differs_on_the_driver_and_the_cpu(scene, tmp_path):
    file = tmp_path / "changed.frame"
    file.write_bytes(scene("image_atomics").read_bytes())
    ((first, last),) = query(file, "SELECT min(id), max(id) FROM checkpoints WHERE format NOT NULL")
    blob = f"(SELECT blob FROM checkpoints WHERE id = {first})"
    query(file, f"UPDATE checkpoints SET blob = {blob} WHERE id = {last}")
    for runtime in ("system", "cpu"):
        report = json_of("verify", file, "--runtime", runtime, "--strict", code=1)
        assert report["identical"] == query(file, "SELECT count(*) - 1 FROM checkpoints")[0][0]
