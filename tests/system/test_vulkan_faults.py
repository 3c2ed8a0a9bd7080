"""Snapshots before a Vulkan dispatch, and the report of a stall."""

import json

import pytest
from product import checkpoint_bytes, frameproof, query
from vulkan_runs import SCENES, VALIDATION, complaints, statements


def run(folder, flags, scene, *arguments, **options):
    file = folder / "out.frame"
    words = ["-o", file, *flags, "--", SCENES, scene, folder / "claims.json", *arguments]
    return file, frameproof("capture", *words, **options)


def images(file):
    """What each snapshot holds of the image that is changed atomically, in hexadecimal."""
    rows = query(
        file,
        "SELECT s.id, c.id FROM snapshots s JOIN checkpoints c USING (event)"
        " JOIN resources r ON r.id = c.resource WHERE c.kind = 'input' AND name = 'counts'",
    )
    return {snapshot: checkpoint_bytes(file, checkpoint).hex() for snapshot, checkpoint in rows}


def said_before(done, numbers):
    said = statements(done)["dispatch"]
    return {each["number"]: each["before"] for each in said if each["number"] in numbers}


@pytest.fixture(scope="module")
def shader(tmp_path_factory):
    file, _ = run(tmp_path_factory.mktemp("whole"), ["--whole-run"], "atomic_image_chain")
    ((only,),) = query(
        file, "SELECT DISTINCT shader FROM draws JOIN pipeline_shaders USING (pipeline)"
    )
    return only


@pytest.mark.parametrize("more", [[], ["--breadcrumbs"]])
def test_snapshots_see_earlier_work_and_change_nothing(tmp_path, shader, more):
    flags = ["--before", shader[:6].upper(), *more]
    file, done = run(tmp_path, flags, "atomic_image_chain", added=VALIDATION)
    assert statements(done)["finished"] and not complaints(done.stdout), done.stdout
    assert images(file) == said_before(done, range(1, 7))
    rows = query(file, "SELECT event, submission, shader, nanoseconds FROM snapshots ORDER BY id")
    assert [submission - rows[0][1] for _, submission, _, _ in rows] == [0, 0, 1, 1, 2, 2]
    assert all(hash == shader and 0 < time < 10**10 for _, _, hash, time in rows)

    event, wanted = rows[4][0], statements(done)["dispatch"][4]
    draw = json.loads(frameproof("draw", file, event, "--json").stdout)
    (pushed,) = [each for each in draw["bindings"] if each["kind"] == "constants"]
    assert wanted["value"] in [each["value"] for each in pushed["values"]]
    assert draw["pipeline_state"]["specialisation"] == {"cs": {"0": wanted["factor"]}}

    # What the fifth leaves is what the sixth was given.
    small = tmp_path / "small.frame"
    frameproof("cut", file, "--event", event, "-o", small)
    ((output,),) = query(small, "SELECT id FROM checkpoints WHERE kind = 'output'")
    assert checkpoint_bytes(small, output).hex() == images(file)[6]


def test_limits_hold(tmp_path, shader):
    flags = ["--before", f"{shader},0123", "--limit", 3, "--run-limit", 2048]
    file, done = run(tmp_path, flags, "atomic_image_chain", code=3)
    assert statements(done)["finished"]
    assert images(file) == said_before(done, [1, 2])
    assert query(file, "SELECT count(*) FROM snapshots") == [(3,)]
    assert query(file, "SELECT DISTINCT kind FROM gaps") == [("snapshot_limit",)]
    assert "--before 0123 matched no dispatch" in done.stderr


def test_a_killed_program_leaves_its_last_snapshots(tmp_path, shader):
    flags = ["--before", shader, "--keep-last", "--limit", 2]
    file, done = run(tmp_path, flags, "atomic_image_chain", "kill")
    assert not statements(done)["finished"]
    assert images(file) == said_before(done, [5, 6])
    assert query(file, "SELECT nanoseconds > 0 FROM snapshots WHERE id = 5") == [(1,)]


@pytest.mark.parametrize("more", [[], ["--whole-run"]], ids=["alone", "in a capture"])
def test_a_stall_is_reported_with_its_dispatch(tmp_path, more):
    flags = ["--breadcrumbs", "--watchdog", 1, "--quit", *more]
    file, done = run(tmp_path, flags, "stalls", 60, code=4)
    assert query(
        file,
        "SELECT cause, a.name, e.call, b.name FROM stalls JOIN events d ON d.id = last_finished"
        " JOIN events e ON e.id = first_unfinished"
        " JOIN markers a ON a.id = d.marker JOIN markers b ON b.id = e.marker",
    ) == [("the GPU finished nothing for 1 s", "before", "vkCmdWaitEvents", "stalled")]
    assert "first event that did not" in done.stderr


def test_breadcrumbs_change_nothing(tmp_path):
    _, done = run(tmp_path, ["--breadcrumbs"], "subpasses", added=VALIDATION)
    assert statements(done)["finished"]
    # Markers of one stage are written in order, which the validation layer does not know.
    known = (
        {"SYNC-HAZARD-WRITE-AFTER-WRITE"}
        if "another vkCmdWriteBufferMarker" in done.stdout
        else set()
    )
    assert complaints(done.stdout) == known, done.stdout
