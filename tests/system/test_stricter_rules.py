"""What Microsoft's runtime and real GPUs ask beyond Wine's, on stand-ins that ask it too."""

import json
import re
import struct

from findings import check
from product import (
    WINDOWS,
    capture,
    checkpoint_bytes,
    frameproof,
    on_faulty_runtime,
    own_copy,
    query,
    verify,
)

SCENES = WINDOWS / "scenes.exe"


def capture_with(fault, file, scene, *flags):
    program = own_copy(SCENES, file.parent / "program")
    return frameproof(
        *["capture", "-o", file, "--runtime", WINDOWS / "faulty-runtime", *flags],
        *["--", program, scene],
        added={"FAULT": fault},
    )


def words(value, count):
    return struct.pack("<I", value) * count


def test_a_replay_reads_what_another_texture_left_in_the_same_memory(tmp_path):
    file = tmp_path / "out.frame"
    capture(file, [], SCENES, "read_of_a_target_that_lost_its_memory")
    assert [checkpoint_bytes(file, n) for n in (1, 2, 3)] == [words(n, 16) for n in (5, 9, 9)]
    assert verify(file)["identical"] == 3

    ((late,), (copy,)) = query(file, "SELECT event FROM checkpoints WHERE id > 1")
    place = ["pixel", file, "--resource", "early", 0, 0, "--json", "--event"]
    assert json.loads(frameproof(*place, late).stdout)["history"][0]["value"] == [5]
    shown = json.loads(frameproof(*place, copy, code=None).stdout)
    assert shown["source"] == "unknown"
    assert [(each["event"], each["kind"]) for each in shown["missing"]] == [(late, "overlap")]


def test_a_mixed_heap_replays_where_heaps_hold_one_sort_of_resource(tmp_path):
    file = tmp_path / "out.frame"
    capture(file, [], SCENES, "one_heap_for_all_sorts")
    assert "1 identical" in on_faulty_runtime("tier-1", "verify", file).stdout


def test_the_debug_layers_messages_are_findings_and_do_not_reach_the_program(tmp_path):
    file = tmp_path / "out.frame"
    done = capture_with("debug-layer", file, "calls_that_the_debug_layer_dislikes", "--debug-layer")
    before, during, after = re.split("the capture (?:begins|has ended)", done.stderr)
    assert "break: a draw of" in before and "break:" not in during and "break: a dispatch" in after

    report = check(file, "--kind", "debug_layer", code=1)
    found = [(f["certain"], f["call"], f["count"], f["message"]) for f in report["findings"]]
    assert found == [
        (True, "Dispatch", 2, "error 2: a dispatch of no group"),
        (False, "ExecuteCommandLists", 1, "error 5: a submission"),
        (False, "DrawInstanced", 1, "warning 1: a draw of <no> instance"),
    ]
    empty = query(file, "SELECT event FROM draws WHERE groups_x = 0")
    assert query(file, "SELECT event FROM messages WHERE number = 2") == empty
    assert report["debug_layer"] is True
    assert verify(file)["differs"] == 0


def test_check_says_when_a_debug_layer_was_asked_for_in_vain(tmp_path):
    file = tmp_path / "out.frame"
    capture_with("print", file, "chain", "--debug-layer")
    assert check(file, "--kind", "debug_layer")["debug_layer"] is False
    assert "Not checked: the debug layer" in frameproof("check", file, "--kind", "sync").stdout


def test_reports_name_the_version_of_the_sdk_that_ran(tmp_path):
    file = tmp_path / "out.frame"
    capture_with("print", file, "chain")
    assert query(file, "SELECT value FROM meta WHERE key = 'sdk'") == [("618",)]
    report = json.loads(frameproof("verify", file, "--json").stdout)
    assert (report["captured_on"]["sdk"], report["replayed_on"]["sdk"]) == ("618", "")
    assert re.search("Replayed on .*, SDK 618\n", on_faulty_runtime("print", "verify", file).stdout)


def test_a_replay_switches_on_the_experimental_shaders_that_the_program_did(tmp_path):
    file = tmp_path / "out.frame"
    capture_with("experimental", file, "experimental_shaders")
    assert "1 identical" in on_faulty_runtime("experimental", "verify", file).stdout
    query(file, "DELETE FROM meta WHERE key = 'experimental_shaders'")
    on_faulty_runtime("experimental", "verify", file, code=4)


def test_depth_is_copied_with_the_sample_positions_of_its_last_barrier(tmp_path):
    done = capture_with("positions", tmp_path / "out.frame", "depth_with_sample_positions")
    # The program's two barriers, and then the two around each copy.
    assert re.findall(r"barrier on depth with position (\d+)", done.stderr) == [*"505500"]


def test_a_gpu_upload_heap_is_copied_by_the_gpu(tmp_path):
    file = tmp_path / "out.frame"
    capture_with("gpu-upload", file, "source_in_a_gpu_upload_heap")
    assert checkpoint_bytes(file, 1) == words(21, 4)
    assert "1 identical" in on_faulty_runtime("gpu-upload", "verify", file).stdout
