"""Snapshots before a dispatch, and the reports of a hang or a lost device."""

import json
import os
import re
import struct

import pytest
from product import RUNTIME, WINDOWS, checkpoint_bytes, execute, frameproof, own_copy, query

FAULTY = ["--runtime", WINDOWS / "faulty-runtime"]
FINAL_VALUES = {"counts": 23, "image": 1008, "words": 115}
# The first word of counts, image and words before each of the four dispatches.
INPUTS = {1: [0, 0, 0], 2: [1, 1001, 101], 3: [3, 1002, 103], 4: [7, 1004, 107]}


def run(folder, flags, *scene, fault=None, code=0):
    file = folder / "out.frame"
    program = own_copy(WINDOWS / "scenes.exe", folder / "program")
    done = frameproof(
        *["capture", "-o", file, *flags, *(FAULTY if fault else []), "--", program, *scene],
        code=code,
        env=os.environ | ({"FAULT": fault} if fault else {}),
    )
    return file, done


def seen(done):
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    return dict(line["saw"] for line in lines if "saw" in line)


def inputs(file, names=("counts", "image", "words")):
    """The first word of each input, by snapshot."""
    rows = query(
        file,
        "SELECT s.id, r.name, c.id FROM snapshots s JOIN checkpoints c USING (event)"
        " JOIN resources r ON r.id = c.resource WHERE c.kind = 'input' ORDER BY c.id",
    )
    found = {}
    for snapshot, name, checkpoint in rows:
        if name in names:
            word = struct.unpack_from("<I", checkpoint_bytes(file, checkpoint))[0]
            found.setdefault(snapshot, []).append(word)
    return found


def stall(file):
    return query(
        file,
        "SELECT cause, a.call, b.call, b.arguments, detail FROM stalls"
        " JOIN events a ON a.id = last_finished JOIN events b ON b.id = first_unfinished",
    )


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return run(tmp_path_factory.mktemp("whole"), [], "accumulates", 1)[0]


@pytest.fixture(scope="module")
def shader(whole):
    return query(
        whole, "SELECT shader FROM draws JOIN pipeline_shaders USING (pipeline) ORDER BY event"
    )[0][0]


def test_snapshots_see_earlier_work_and_change_nothing(tmp_path, shader):
    file, done = run(tmp_path, ["--before", shader[:6].upper(), "--breadcrumbs"], "accumulates")
    assert seen(done) == FINAL_VALUES
    assert RUNTIME or re.search(r"state checker: [1-9]\d* lists accepted", done.stderr)
    assert inputs(file) == INPUTS
    assert inputs(file, ["arguments"]) == {3: [1]}
    rows = query(
        file,
        "SELECT s.submission, s.shader, d.call, groups_z"
        " FROM snapshots s JOIN draws d USING (event)",
    )
    first = rows[0][0]
    assert rows == [
        (first, shader, "Dispatch", 1),
        (first + 1, shader, "Dispatch", 1),
        (first + 1, shader, "ExecuteIndirect", None),
        (first + 1, shader, "Dispatch", 2),
    ]

    assert all(0 < time < 10**10 for (time,) in query(file, "SELECT nanoseconds FROM snapshots"))

    ((event,),) = query(file, "SELECT event FROM snapshots WHERE id = 4")
    small = tmp_path / "small.frame"
    frameproof("cut", file, "--event", event, "-o", small)
    outputs = query(
        small,
        "SELECT name, c.id FROM checkpoints c JOIN resources r ON r.id = resource"
        " WHERE kind = 'output'",
    )
    assert {
        name: struct.unpack_from("<I", checkpoint_bytes(small, checkpoint))[0]
        for name, checkpoint in outputs
    } == FINAL_VALUES


def test_snapshots_inside_a_query_and_a_split_barrier_have_their_inputs(tmp_path, shader):
    file, done = run(tmp_path, ["--before", shader], "accumulates_in_open_scopes")
    assert seen(done) == {"samples": 3 * 16}
    assert inputs(file) == {number: INPUTS[number] for number in (1, 2, 3)}


def test_limits_hold_and_atomic_images_come_first(tmp_path, shader):
    flags = ["--before", f"{shader},0123", "--limit", 2, "--image-limit", 64, "--run-limit", 208]
    file, done = run(tmp_path, flags, "accumulates", code=3)
    assert seen(done) == FINAL_VALUES
    assert inputs(file) == {1: INPUTS[1], 2: INPUTS[2][:1]}
    assert query(file, "SELECT DISTINCT kind FROM gaps") == [("snapshot_limit",)]
    assert "--before 0123 matched no dispatch" in done.stderr
    assert f"\n  {shader}" in done.stderr


def test_a_killed_program_leaves_its_last_snapshots(tmp_path, shader):
    flags = ["--before", shader, "--keep-last", "--limit", 1]
    file, done = run(tmp_path, flags, "accumulates", fault="kill")
    assert seen(done) == {}
    assert inputs(file) == {4: INPUTS[4]}


def test_a_lost_device_reaches_the_program_with_every_snapshot_kept(tmp_path, shader):
    file, done = run(tmp_path, ["--before", shader], "accumulates", fault="remove")
    assert seen(done) == {"removed": 1}
    assert inputs(file) == INPUTS
    assert query(file, "SELECT id FROM snapshots WHERE nanoseconds IS NULL") == [(4,)]


def test_a_file_error_ends_only_the_snapshots(tmp_path, shader):
    """Every name that the spool could take is that of a folder."""
    program = own_copy(WINDOWS / "scenes.exe", tmp_path / "program")
    spools = tmp_path / "spools"
    for process in range(0, 0x8000, 4):
        (spools / f"before-{process}.spool.part").mkdir(parents=True)
    frameproof("install", program.parent)
    settings = {"FRAMEPROOF_BEFORE": shader, "FRAMEPROOF_FOLDER": str(spools)}
    overrides = {"WINEDLLOVERRIDES": "d3d12,dxgi=n,b"}
    done = execute("wine", program, "accumulates", env=os.environ | settings | overrides)
    assert seen(done) == FINAL_VALUES
    assert "the snapshots end: cannot write" in (spools / "frameproof.log").read_text()


@pytest.mark.parametrize(
    "flags, cause",
    [
        (["--before", "xyz"], "hexadecimal"),
        (["--before", ""], "needs a value"),
        (["--before", "ab", "--limit", 0], "--limit"),
        (["--before", "ab", "--limit", 65], "64"),
        (["--before", "ab", "--kind", "output"], "does not apply"),
        (["--keep-last"], "--before"),
        (["--watchdog", 5], "--breadcrumbs"),
    ],
)
def test_bad_settings_are_refused_before_the_program_starts(tmp_path, flags, cause):
    _, done = run(tmp_path, flags, "accumulates", code=2)
    assert cause in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize("capturing", [0, 1])
def test_a_wait_that_is_never_signalled(tmp_path, capturing):
    flags = ["--breadcrumbs", "--watchdog", 1, "--quit"]
    file, done = run(tmp_path, flags, "waits_for_ever", capturing, code=4)
    ((cause, last, first, _, _),) = stall(file)
    assert (cause, last, first) == ("the GPU finished nothing for 1 s", "ResourceBarrier", "Wait")
    assert re.search(r"first event that did not: \d+ Wait", done.stderr)


@pytest.mark.parametrize("capturing", [0, 1])
def test_a_lost_device(tmp_path, shader, capturing):
    file, done = run(tmp_path, ["--breadcrumbs"], "accumulates", capturing, fault="remove", code=4)
    assert seen(done) == {"removed": 1}
    ((cause, last, first, arguments, detail),) = stall(file)
    assert "DXGI_ERROR_DEVICE_HUNG" in cause
    assert (last, first) == ("ResourceBarrier", "Dispatch")
    assert json.loads(arguments)["ThreadGroupCountZ"] == 2
    assert "3 of its 7 operations" in detail and "0xdead0000" in detail
    assert query(
        file,
        "SELECT shader FROM stalls JOIN draws ON event = first_unfinished"
        " JOIN pipeline_shaders USING (pipeline)",
    ) == [(shader,)]


@pytest.mark.parametrize(
    "command, fault, cause", [("replay", "hang", "nothing for 1 s"), ("verify", "remove", "DRED")]
)
def test_replay_gives_the_same_report(whole, command, fault, cause):
    flags = [*FAULTY, "--breadcrumbs", "--watchdog", 1]
    done = frameproof(command, whole, *flags, code=4, env=os.environ | {"FAULT": fault})
    ((event,),) = query(whole, "SELECT event FROM draws WHERE groups_z = 2")
    assert cause in done.stderr
    assert f"last event that finished: {event - 2} ResourceBarrier" in done.stderr
    assert f"first event that did not: {event} Dispatch" in done.stderr
