"""`verify` must fail, at the right event, when a capture no longer matches its live run."""

import json
import shutil
import struct

import pytest
from product import WINDOWS, capture, frameproof, query, verify
from written_frame import change_words

SCENES = WINDOWS / "scenes.exe"


@pytest.fixture(scope="module")
def captures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("captures")
    capture(folder / "chain.frame", [], SCENES, "chain")
    return folder


@pytest.fixture
def chain(captures, tmp_path):
    """Dispatch with a root constant, Dispatch with a constant buffer, DrawInstanced, Dispatch."""
    return shutil.copy(captures / "chain.frame", tmp_path / "chain.frame")


def work_events(file):
    calls = "SELECT id FROM events WHERE call IN ('Dispatch', 'DrawInstanced') ORDER BY id"
    return [event for (event,) in query(file, calls)]


def change_root_constant(file, old, new):
    change_words(file, [old, 0], [new, 0])


def differing(report):
    return [each["event"] for each in report["checkpoints"] if each["verdict"] == "differs"]


def test_an_untouched_capture_is_identical(chain):
    before = chain.read_bytes()
    report = verify(chain, "--strict")
    assert [report[key] for key in ("identical", "differs", "order_dependent", "missing")] == [
        4,
        0,
        0,
        0,
    ]
    assert chain.read_bytes() == before


def test_a_changed_root_constant_is_reported_once(chain):
    change_root_constant(chain, 0x1BADCAFE, 0x1BADCBFE)
    report = verify(chain, code=1)
    assert differing(report) == work_events(chain)[:1]
    first = report["first_difference"]
    assert (first["count"], first["total"], first["unit"]) == (4, 16, "bytes")
    assert (first["first"], first["last"]) == ({"offset": 1}, {"offset": 13})
    assert (first["captured"], first["replayed"]) == ("ca", "cb")


def test_a_changed_constant_buffer(chain):
    zeroes = "SELECT blob FROM contents WHERE kind = 'initial' AND size = 16"
    query(chain, f"UPDATE contents SET blob = ({zeroes}) WHERE kind = 'cpu_write'")
    assert differing(verify(chain, code=1)) == work_events(chain)[1:2]


def test_a_changed_shader(chain):
    (add,), (add_constant,) = query(
        chain, "SELECT hash FROM shaders WHERE stage = 'cs' ORDER BY rowid"
    )
    query(chain, "UPDATE shaders SET blob = ? WHERE hash = ?", add, add_constant)
    assert differing(verify(chain, code=1)) == work_events(chain)[1:2]


def test_a_changed_checkpoint(chain):
    untouched = "SELECT blob FROM contents WHERE kind = 'initial' AND format IS NOT NULL"
    query(chain, f"UPDATE checkpoints SET blob = ({untouched}) WHERE kind = 'target'")
    draw = work_events(chain)[2]
    report = verify(chain, code=1)
    assert differing(report) == [draw]
    first = report["first_difference"]
    assert (first["count"], first["unit"], first["box"]) == (16, "texels", [0, 0, 3, 3])
    words = frameproof("verify", chain, code=1).stdout
    assert f"First difference: event {draw} (DrawInstanced) in colour" in words
    assert "16 of 16 texels, within (0, 0) to (3, 3)" in words


def test_two_faults_are_both_reported(chain):
    change_root_constant(chain, 0x1BADCAFE, 2)
    query(
        chain,
        "UPDATE checkpoints SET blob = (SELECT blob FROM checkpoints WHERE id = 1) WHERE id = 4",
    )
    events = work_events(chain)
    assert differing(verify(chain, code=1)) == [events[0], events[3]]


def test_checkpoints_that_equal_what_was_there_are_counted(tmp_path):
    file = tmp_path / "scene.frame"
    capture(file, [], SCENES, "every_kind_of_shading")
    report = verify(file)
    # The last dispatch is predicated away.
    unchanged = [each["event"] for each in report["checkpoints"] if each["unchanged"]]
    assert (report["unchanged"], unchanged) == (1, work_events(file)[-1:])
    assert "In 1 checkpoint the live run left what" in frameproof("verify", file).stdout


def test_a_write_that_a_filter_left_out_is_no_pass(tmp_path):
    file = tmp_path / "scene.frame"
    capture(file, ["--resource", "whole"], SCENES, "every_kind_of_transfer")
    report = verify(file, code=3)
    names = ["samples", "resolved", "depth", "part", "image", "twin"]
    assert [write["resource_name"] for write in report["uncompared"]] == names
    for command in ("verify", "compare"):
        assert "6 writes of the frame were not" in frameproof(command, file, code=3).stdout
    assert "to twin: no checkpoint holds it" in frameproof("verify", tmp_path, code=3).stdout


def test_what_cannot_be_compared_is_named(tmp_path):
    file = tmp_path / "scene.frame"
    capture(file, [], SCENES, "results_of_queries")
    reasons = [write["reason"] for write in verify(file)["incomparable"]]
    assert reasons == ["the results of queries from before the capture", "timestamps"]
    assert "timestamps (1 write)" in frameproof("verify", file).stdout


def test_the_viewer_refuses_a_report_on_another_capture(chain, tmp_path):
    report = tmp_path / "report.json"
    report.write_text(json.dumps(verify(chain)))
    change_root_constant(chain, 0x1BADCAFE, 2)
    done = frameproof("view", chain, "--report", report, "--no-open", code=2)
    assert "is not a report on" in done.stderr


def test_comparing_nothing_is_no_pass(chain):
    query(chain, "DELETE FROM checkpoints")
    assert "nothing was compared" in frameproof("verify", chain, code=3).stdout


def test_a_checkpoint_that_the_replay_never_reaches_is_missing(chain):
    query(chain, "DELETE FROM records WHERE instr(data, ?)", struct.pack("<I", 0x1BADCAFE))
    assert verify(chain, code=3)["missing"] == 4


def test_one_bad_file_does_not_stop_the_rest(chain, tmp_path):
    (tmp_path / "empty.frame").touch()
    done = frameproof("verify", tmp_path / "empty.frame", chain, "--json", code=2)
    assert [report["exit_code"] for report in json.loads(done.stdout)] == [2, 0]
