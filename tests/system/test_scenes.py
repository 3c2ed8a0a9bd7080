"""Runs each scene of tests/programs under capture, and holds the capture to its claims."""

import json
import re
import struct
from collections import defaultdict
from pathlib import Path

import pytest
from findings import check
from pinned_tables import hold_to_pins
from product import RUNTIME, WINDOWS, capture, checkpoint_bytes, query, run_bare, verify

from samples import json_of

pytestmark = pytest.mark.usefixtures("usual_heaps")

SCENES = WINDOWS / "scenes.exe"
SOURCES = sorted((Path(__file__).parents[1] / "programs").glob("*.cpp"))
FLAGS = {
    name: flags.split()
    for source in SOURCES
    if not source.name.startswith("planted_")
    for name, flags in re.findall(r'^SCENE\((\w+)(?:, "(.*)")?\)', source.read_text(), re.M)
}
FILTERS = {"--kind", "--marker", "--resource"}
TESTED_BELOW = {
    "probe_of_sharing",
    "random_frame",
    "ten_times_the_budget",
    "texture_from_a_shared_handle",
}


def statements(done):
    said = defaultdict(list)
    for line in done.stdout.splitlines():
        ((key, value),) = json.loads(line).items()
        said[key].append(value)
    return said


def checkpoints(file):
    rows = query(
        file,
        "SELECT c.id, kind, name, subresource, start, inferred, order_dependent"
        " FROM checkpoints c JOIN resources r ON r.id = resource ORDER BY c.id",
    )
    return [[*row[1:], checkpoint_bytes(file, row[0]).hex()] for row in rows]


def check_scene(folder, name, *arguments):
    file = folder / "scene.frame"
    done = capture(file, FLAGS[name], SCENES, name, *arguments, code=None)
    said = statements(done)
    code = 3 if said["gap"] else 0
    if said["skip"] or said["saw"]:
        bare = statements(run_bare(SCENES, name, *arguments, folder=folder / "bare"))
        assert (said["skip"], said["saw"]) == (bare["skip"], bare["saw"])
    if said["skip"]:
        pytest.skip(said["skip"][0])

    assert said["finished"] and done.returncode == code, done.stderr
    assert RUNTIME or re.search(r"state checker: [1-9]\d* lists accepted", done.stderr)
    gaps = query(
        file, "SELECT kind, ifnull(name, '') FROM gaps LEFT JOIN resources r ON r.id = resource"
    )
    assert [list(gap) for gap in gaps] == said["gap"], query(file, "SELECT * FROM gaps")
    assert [draws for (draws,) in query(file, "SELECT draws FROM passes")] == said["pass"]
    assert checkpoints(file) == said["checkpoint"]
    filtered = not FILTERS.isdisjoint(FLAGS[name])
    report = verify(file, code=3 if filtered else code)
    assert bool(report["uncompared"]) == filtered
    assert report["identical"] == len(said["checkpoint"]) > 0
    on_cpu = json_of("compare", file, "--runtime", "cpu", "--rounding", "--no-narrow", code=None)
    assert on_cpu["pairs"][0]["differs"] == 0
    kinds = {each["kind"] for each in check(file, "--certain", "--run", code=None)["findings"]}
    assert kinds == ({"nan"} if name == "every_sample" else set())  # It draws NaNs on purpose.
    # Their threads race the capture, or each other for the ids of objects.
    if name not in ("threads_while_a_capture_starts_and_ends", "the_same_object_twice"):
        hold_to_pins(file, "-".join([name, *map(str, arguments)]))
    return file


@pytest.mark.parametrize("name", sorted(FLAGS.keys() - TESTED_BELOW))
def test_scene(tmp_path, name):
    check_scene(tmp_path, name)


def test_texture_from_a_shared_handle(tmp_path):
    if run_bare(SCENES, "probe_of_sharing", folder=tmp_path / "probe", code=None).returncode:
        pytest.skip("this runtime crashes on shared memory, which the driver lacks")
    check_scene(tmp_path, "texture_from_a_shared_handle")


def test_a_scene_cannot_skip_once_its_work_has_begun(tmp_path):
    done = run_bare(SCENES, "skip_after_work", folder=tmp_path, code=1)
    assert "probe for that before" in done.stderr and not statements(done)


@pytest.mark.parametrize("seed", range(1, 9))
def test_random_frame(tmp_path, seed):
    check_scene(tmp_path, "random_frame", seed)


def test_ten_times_the_budget(tmp_path):
    file = check_scene(tmp_path, "ten_times_the_budget")
    ((total,),) = query(file, "SELECT sum(size) FROM checkpoints")
    ((peak,),) = query(file, "SELECT value FROM meta WHERE key = 'peak_readback'")
    assert total >= 10 * 2**20
    assert 0 < int(peak) <= 2**20


def test_filter_by_shader(tmp_path):
    file = tmp_path / "scene.frame"
    capture(file, [], SCENES, "chain")
    ((pixel_shader,),) = query(file, "SELECT hash FROM shaders WHERE stage = 'ps'")
    capture(file, ["--shader", pixel_shader[:8].upper()], SCENES, "chain")
    assert query(file, "SELECT kind FROM checkpoints") == [("target",)]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--marker", "nowhere"], "--marker 'nowhere' matches no marker"),
        (["--shader", "00000000"], "--shader '00000000' matches no shader"),
        (["--resource", "colour", "--resource", "color"], "'color' matches no resource"),
        (["--kind", "output", "--resource", "colour"], "no checkpoint passes all of the filters"),
    ],
)
def test_a_filter_that_matches_nothing_fails(tmp_path, flags, cause):
    assert cause in capture(tmp_path / "scene.frame", flags, SCENES, "chain", code=3).stderr


def test_a_capture_with_no_checkpoint_replaces_no_file(tmp_path):
    file = tmp_path / "scene.frame"
    capture(file, [], SCENES, "chain")
    good = file.read_bytes()
    done = capture(file, ["--kind", "present"], SCENES, "chain", code=3)
    assert file.read_bytes() == good and "wrote " + str(tmp_path / "scene-1.frame") in done.stderr


def test_depth_and_stencil_that_are_written_again_after_each_copy(tmp_path):
    file = tmp_path / "scene.frame"
    capture(file, [], SCENES, "depth_stencil_rewritten")
    cleared = (struct.pack("<f", 1), bytes(1))
    texels = [
        (*cleared, struct.pack("<f", n / 8), bytes([n]), bytes([100 + n])) for n in range(1, 5)
    ]
    expected = [texel * 1024**2 for each_round in texels for texel in each_round]
    found = [checkpoint_bytes(file, id) for (id,) in query(file, "SELECT id FROM checkpoints")]
    assert [image == wanted for image, wanted in zip(found, expected, strict=True)] == [True] * 20
    assert verify(file)["identical"] == 20
