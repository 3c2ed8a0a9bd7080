"""Runs Vulkan captures on the CPU, and holds its answers to the live run and to known values."""

import json
import math
import struct

import pytest
from product import frameproof, query
from test_vulkan_scenes import FLAGS, SCENES

from samples import copy_of

SIDE = 16
MIDDLE = {(x, y) for x in range(4, 12) for y in range(2, 12)}
TOP = {(x, y) for x in range(SIDE) for y in range(4)}
LEFT = {(x, y) for x in range(8) for y in range(SIDE)}


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    """Captures each scene once."""
    folder = tmp_path_factory.mktemp("vulkan")

    def captured(name):
        file = folder / f"{name}.frame"
        if not file.exists():
            words = [*FLAGS[name], "--", SCENES, name, folder / f"{name}.json"]
            done = frameproof("capture", "-o", file, *words, cwd=folder, code=None)
            if '{"skip"' in done.stdout:
                pytest.skip(done.stdout)
            assert done.returncode == 0, done.stderr
        return file

    return captured


@pytest.fixture(scope="module")
def cube(tmp_path_factory):
    file = tmp_path_factory.mktemp("cube") / "cube.frame"
    words = ["vkcube", "--c", 50, "--width", 128, "--height", 128]
    frameproof("capture", "-o", file, "--frame", 5, "--quit", "--", *words)
    return file


def ask(*words, code=0):
    return json.loads(frameproof(*words, "--json", code=code).stdout)


def draws(file, kind="draw"):
    rows = query(file, "SELECT event FROM draws WHERE kind = ? ORDER BY event", kind)
    return [event for (event,) in rows]


def exported(file, *flags):
    raw = file.with_suffix(".raw")
    frameproof("export", file, *flags, "-o", raw)
    return raw.read_bytes()


def words_in(data):
    return struct.unpack(f"<{len(data) // 4}I", data)


def places_of(value, texels):
    return {(at % SIDE, at // SIDE) for at, each in enumerate(texels) if each == value}


@pytest.mark.parametrize("name", sorted(FLAGS))
def test_a_scene_is_identical_and_has_no_certain_fault(scene, name):
    file = scene(name)
    ((checkpoints,),) = query(file, "SELECT count(*) FROM checkpoints")
    assert ask("verify", file, "--runtime", "cpu")["identical"] == checkpoints > 0
    found = ask("check", file, "--run")
    assert not [each for each in found["findings"] if each["certain"]]


def test_a_target_between_two_commands(scene):
    file = scene("indirect_draws")
    at = ["--resource", "colour", "--after", draws(file)[0]]
    first, second = (words_in(exported(file, *at, "--command", each)) for each in (0, 1))
    assert places_of(72, first) == TOP and not places_of(73, first)
    assert places_of(72, second) == TOP - MIDDLE and places_of(73, second) == MIDDLE


def test_overlays(scene):
    file = scene("indirect_draws")
    first, second = draws(file)[:2]
    marks = exported(
        file, "--resource", "colour", "--after", first, "--command", 1, "--overlay", "highlight"
    )
    assert places_of(1, marks) == MIDDLE
    counts = exported(file, "--resource", "colour", "--after", second, "--overlay", "overdraw")
    assert places_of(3, counts) == TOP & MIDDLE & LEFT
    assert len(places_of(0, counts)) == SIDE * SIDE - len(TOP | MIDDLE | LEFT)


def history(file, x, y, resource="colour"):
    entries = ask("pixel", file, "--resource", resource, x, y, "--draws")["draws"]
    assert all(each["replay"]["agrees"] for each in entries if each["kind"] == "draw")
    return entries


def test_the_history_of_a_pixel_has_each_command(scene):
    entries = history(scene("indirect_draws"), 5, 3)
    assert [each["after"] for each in entries] == [[72], [73], [75], [71], [73], [76]]
    assert [each["command"] for each in entries] == [0, 1, 0, 0, 1, 0]


def test_a_history_shows_culling_and_leaves_out_what_is_not_rasterised(scene):
    entries = history(scene("extended_dynamic_state"), 12, 1)
    results = [fragment["result"] for each in entries for fragment in each["fragments"]]
    assert results == ["scissor", "passed", "culling"]


def test_a_history_leaves_out_what_a_condition_does(scene):
    entries = history(scene("conditional_rendering"), 1, 1)
    assert [each["after"] for each in entries] == [[1], [3]]


def test_a_clear_behind_the_last_draw_is_no_difference(scene):
    file = scene("target_that_cannot_be_copied")
    trace = ask("debug", file, draws(file)[0], "--pixel", "5,3")
    assert trace["outputs"][-1]["value"] == [2] and trace["agrees"] is None


def test_transform_feedback_inside_its_pass(scene):
    file = scene("transform_feedback")
    flags = ["--resource", "fed", "--after", draws(file)[0], "--layout", "uint4 vertex"]
    rows = ask("buffer", file, *flags)["rows"]
    wanted = [[7, 501, 5, 2], [7, 505, 6, 2], [7, 509, 7, 2], [512, 513, 514, 515]]
    assert [row["values"][0] for row in rows[:4]] == wanted


def test_a_mesh_with_restarts_in_bytes(scene):
    file = scene("restarts_and_multiple_draws")
    words = ["mesh", file, draws(file)[1], "--command", 1, "--stage", "out"]
    mesh = ask(*words)
    assert mesh["replay"]["agrees"] and mesh["total_primitives"] == 2
    third = mesh["vertices"][2]["values"]
    assert (third["LOCATION"], third["Position"]) == ([121], [0.5, 0.5, 0, 1])
    # The first triangle has the upper right corner, where y is negative.
    assert [each["primitive"] for each in ask(*words, "--pixel", "11,2")["primitives"]] == [0]


def test_a_picked_depth_that_starts_at_minus_one(scene):
    file = scene("depth_that_is_clipped_or_clamped")
    mesh = ask("mesh", file, draws(file)[-1], "--stage", "out", "--pixel", "3,5")
    assert [each["depth"] for each in mesh["primitives"]] == [0.375]


def test_a_thread_counts_from_the_base_of_its_dispatch(scene):
    file = scene("dispatch_from_a_base")
    (event,) = draws(file, "dispatch")
    trace = ask("debug", file, event, "--thread", "9,0,0")
    assert trace["agrees"]
    assert [(each["byte"], each["value"]) for each in trace["outputs"]] == [(36, [49])]
    frameproof("debug", file, event, "--thread", "3,0,0", code=2)


def test_why_goes_through_an_input_attachment(scene):
    file = scene("subpasses")
    cause = ask("why", file, "--resource", "third", 1, 1)
    assert (cause["event"], cause["value"], cause["agrees"]) == (draws(file)[3], [212], True)
    (texel,) = [each for each in cause["inputs"] if each["kind"] == "texel"]
    assert (texel["resource_name"], texel["x"], texel["y"], texel["value"]) == ("kept", 1, 1, [12])
    assert texel["from"]["event"] == draws(file)[1]


def test_why_goes_through_addresses(scene):
    cause = ask("why", scene("buffer_device_addresses"), "--resource", "words", "--byte", 40)
    once = 11 * 3 + 200 + 1
    assert (cause["value"], cause["agrees"]) == ([once * 3 + 300 + 1], True)
    reads = {
        (each["resource_name"], each["byte"]): each["value"]
        for each in cause["inputs"]
        if each["kind"] == "word"
    }
    assert reads == {("words", 40): [once], ("source", 24): [300]}
    assert {each["space"] for each in cause["inputs"] if each["kind"] == "constant"} == {65535}


def test_the_cube_is_within_rounding_and_can_be_timed(cube):
    frameproof("compare", cube, "--rounding", "--runtime", "cpu")
    assert "pass 1" in frameproof("time", cube, "--runtime", "cpu").stdout


def test_a_pixel_of_the_cube_lies_where_its_triangle_does(cube):
    (event,) = draws(cube)
    x, y = 66, 58
    clear, draw = history(cube, x, y, "back buffer")
    assert clear["after"] == pytest.approx([0.2] * 4)
    assert sorted(each["result"] for each in draw["fragments"]) == ["culling", "passed"]
    (front,) = [each for each in draw["fragments"] if each["result"] == "passed"]

    mesh = ask("mesh", cube, event, "--stage", "out", "--primitive", front["primitive"])
    corners = [each["values"]["Position"] for each in mesh["vertices"]]
    screen = [
        ((cx / w + 1) * 64 - x - 0.5, (cy / w + 1) * 64 - y - 0.5) for cx, cy, _, w in corners
    ]
    areas = [
        screen[at - 2][0] * screen[at - 1][1] - screen[at - 2][1] * screen[at - 1][0]
        for at in range(3)
    ]
    weights = [area / sum(areas) for area in areas]
    assert min(weights) >= 0
    depth = sum(weight * z / w for weight, (_, _, z, w) in zip(weights, corners, strict=True))
    assert math.isclose(front["depth"], depth, abs_tol=2**-15)

    trace = ask("debug", cube, event, "--pixel", f"{x},{y}")
    assert trace["agrees"] and trace["primitive"] == front["primitive"]
    cause = ask("why", cube, "--resource", "back buffer", x, y)
    assert cause["agrees"] and cause["value"] == pytest.approx(draw["after"])
    assert "texel" in {each["kind"] for each in cause["inputs"]}


def test_a_write_of_the_program_to_an_addressed_buffer_is_no_fault(scene, tmp_path):
    """The first checkpoint gets what the program only wrote for the second submission."""
    file = copy_of(scene("buffer_device_addresses"), tmp_path)
    of_source = "FROM checkpoints WHERE resource = (SELECT id FROM resources WHERE name = 'source')"
    (first, _), (_, later) = query(file, f"SELECT id, blob {of_source} ORDER BY id")
    query(file, "UPDATE checkpoints SET blob = ? WHERE id = ?", later, first)
    for flags in ([], ["--judge"]):
        report = ask("verify", file, "--runtime", "cpu", *flags, code=3)
        assert (report["unexplained"], report["first_difference"]["checkpoint"]) == (1, first)
