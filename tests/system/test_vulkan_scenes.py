"""Runs each scene of tests/vulkan, bare and under capture, and holds the capture to its claims."""

import json
import re
import signal
import time
from collections import defaultdict
from pathlib import Path

import pytest
from product import checkpoint_bytes, execute, frameproof, query
from vulkan_runs import SCENES, VALIDATION, complaints, statements, validated

FLAGS = {
    name: flags.split()
    for source in sorted((Path(__file__).parents[1] / "vulkan").glob("*.cpp"))
    for name, flags in re.findall(r'^SCENE\((\w+)(?:, "(.*)")?\)', source.read_text(), re.M)
}
RUNS = sorted(FLAGS.keys() - {"random_frame"}) + [f"random_frame {seed}" for seed in range(1, 9)]


def checkpoints(file):
    """Those of each subresource in order, as kind, first byte and bytes."""
    found = defaultdict(list)
    rows = query(
        file,
        "SELECT c.id, kind, dimension, start, name, ifnull(mip, 0), ifnull(slice, 0),"
        " ifnull(plane, 0) FROM checkpoints c JOIN resources r ON r.id = resource"
        " ORDER BY event, c.id",
    )
    for id, kind, dimension, start, *part in rows:
        found[tuple(part)].append((kind, dimension, start or 0, checkpoint_bytes(file, id)))
    return found


def meets(checkpoint, wanted):
    kind, dimension, start, data = checkpoint
    offset, expected = wanted["start"] - start, bytes.fromhex(wanted["bytes"])
    if dimension == "buffer" and offset >= 0:
        offset, data = 0, data[offset : offset + len(expected)]
    return (kind, offset, data) == (wanted["kind"], 0, expected)


def first_unmet(expected, found):
    """Each subresource's expected checkpoints must come in order. Others may lie between."""
    left = defaultdict(tuple, {part: iter(each) for part, each in found.items()})
    for number, wanted in enumerate(expected):
        part = (wanted["resource"], wanted["mip"], wanted["slice"], wanted["plane"])
        if not any(meets(checkpoint, wanted) for checkpoint in left[part]):
            held = [(kind, start, data.hex()[:64]) for kind, _, start, data in found.get(part, [])]
            return f"expectation {number} is {wanted}, but the capture has {held}"
    return None


def can_keep_addresses():
    return re.search(r"bufferDeviceAddressCaptureReplay += true", execute("vulkaninfo").stdout)


def test_the_list_has_the_scenes_that_are_tested():
    listed = [line.split() for line in execute(SCENES, "--list").stdout.splitlines()]
    assert {name: note for name, *note in listed if note != ["(fault)"]} == FLAGS


def test_expectations_must_be_covered_and_in_order():
    def unmet(*ranges):
        part = {"resource": "a", "kind": "output", "mip": 0, "slice": 0, "plane": 0}
        found = [("output", "buffer", 2, data) for data in (b"\1\2", b"\3\4", b"\5\6")]
        expected = [part | {"start": start, "bytes": data} for start, data in ranges]
        return first_unmet(expected, {("a", 0, 0, 0): found})

    assert not unmet((3, "02"), (2, "0506"))
    assert unmet((2, "0506"), (3, "02"))
    assert unmet((2, "01"), (2, "01"))
    assert unmet((3, "0203"))
    assert unmet((1, "0102"))


@pytest.mark.parametrize("run", RUNS)
def test_bare(tmp_path, run):
    name, *arguments = run.split()
    claims = tmp_path / "claims.json"
    done = execute(SCENES, name, claims, *arguments, added=VALIDATION)
    assert statements(done)["finished"]
    assert not complaints(done.stdout), done.stdout
    assert json.loads(claims.read_text())["checkpoints"]


@pytest.mark.parametrize("run", RUNS)
def test_captured(tmp_path, run):
    name, *arguments = run.split()
    file, claims = tmp_path / "scene.frame", tmp_path / "claims.json"
    words = ["-o", file, *FLAGS[name], "--", SCENES, name, claims, *arguments]
    done = frameproof("capture", *words, added=VALIDATION, cwd=tmp_path, code=None)
    assert statements(done)["finished"], done.stderr
    expected = json.loads(claims.read_text())
    code = 3 if expected["gaps"] else 0
    assert done.returncode == code, done.stderr
    assert not complaints(done.stdout), done.stdout
    assert query(file, "SELECT value != '' FROM meta WHERE key = 'driver'") == [(1,)]
    gaps = query(file, "SELECT kind, reason FROM gaps")
    assert [kind for kind, _ in gaps] == expected["gaps"], gaps
    passes = query(file, "SELECT draws FROM passes ORDER BY id")
    assert [draws for (draws,) in passes] == expected["passes"]
    assert first_unmet(expected["checkpoints"], checkpoints(file)) is None
    if name == "buffer_device_addresses" and not can_keep_addresses():
        assert "bufferDeviceAddressCaptureReplay" in frameproof("verify", file, code=4).stderr
        return
    report = json.loads(validated("verify", file, "--json", code=code).stdout)
    assert report["identical"] >= len(expected["checkpoints"])


def test_the_chain_of_atomics_says_the_same_when_it_kills_itself(tmp_path):
    words = [SCENES, "atomic_image_chain", tmp_path / "claims.json"]
    whole = execute(*words, added=VALIDATION)
    said, killed = statements(whole), statements(execute(*words, "kill", code=-signal.SIGKILL))
    assert said["finished"] and not killed["finished"] and not complaints(whole.stdout)
    assert said["dispatch"] == killed["dispatch"]
    assert len({each["before"] for each in said["dispatch"]}) == 6


def test_the_stall_lasts_as_long_as_it_is_told_to(tmp_path):
    start = time.monotonic()
    assert statements(execute(SCENES, "stalls", tmp_path / "claims.json", 1))["finished"]
    assert time.monotonic() - start >= 1
