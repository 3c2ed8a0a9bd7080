"""Runs `check` on a frame with planted faults, and on the sample's race."""

import pytest
from findings import check
from product import WINDOWS, capture, frameproof, query

# The kind, the resource or else the marker, whether it is certain, and the calls of both events.
DRAW, TABLE, BARRIER = "DrawInstanced", "SetGraphicsRootDescriptorTable", "ResourceBarrier"
CLEAR, DISPATCH = "ClearRenderTargetView", "Dispatch"
PLANTED = {
    ("dead_resource", "dead", True, DRAW, TABLE),
    ("unwritten_descriptor", "unwritten", True, DRAW, TABLE),
    ("wrong_descriptor_type", "image", True, DRAW, TABLE),
    ("out_of_heap", "unbound", True, DRAW, TABLE),
    (
        "dead_resource",
        "dead in an unbounded array",
        False,
        DISPATCH,
        "SetComputeRootDescriptorTable",
    ),
    ("missing_uav_barrier", "written then read", True, DISPATCH, DISPATCH),
    ("missing_uav_barrier", "written twice", False, DISPATCH, DISPATCH),
    ("wrong_state_before", "wrong before", True, BARRIER, BARRIER),
    ("wrong_state_before", "decayed", True, BARRIER, DISPATCH),
    ("wrong_state_at_use", "read as a target", True, DRAW, BARRIER),
    ("wrong_state_at_use", "drawn in a split barrier", True, DRAW, BARRIER),
    ("wrong_state_at_use", "copied then written", True, DISPATCH, "CopyResource"),
    ("missing_aliasing_barrier", "never activated", True, CLEAR, CLEAR),
    ("missing_fence", "no fence", True, DISPATCH, DISPATCH),
    ("missing_fence", "waited for by the CPU", False, DISPATCH, DISPATCH),
    ("nan", "half NaN", True, DRAW, DRAW),
    ("nan", "packed NaN", True, DRAW, DRAW),
    ("infinity", "infinite", False, DRAW, DRAW),
}


def subject(finding):
    return finding["resource_name"] or finding["markers"][-1]


def summary(report):
    return {
        (each["kind"], subject(each), each["certain"], each["call"], each["earlier_call"])
        for each in report["findings"]
    }


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    file = tmp_path_factory.mktemp("planted") / "planted.frame"
    with pytest.MonkeyPatch.context() as patch:
        # The scenes' own state checker would end the program at the first fault.
        patch.setenv("FRAMEPROOF_TEST_RUNTIME", "any")
        done = capture(file, [], WINDOWS / "scenes.exe", "planted_faults", code=None)
    assert '"finished"' in done.stdout, done.stderr
    return file


def test_every_planted_fault_is_found_and_nothing_else(planted):
    report = check(planted, code=1)
    assert summary(report) == PLANTED
    certain = [each["certain"] for each in report["findings"]]
    assert certain == [True] * report["certain"] + [False] * report["possible"]
    assert all(each["earlier_event"] < each["event"] for each in report["findings"])
    assert report["draws_checked_in_part"] == 1


def test_a_repeat_is_counted(planted):
    (finding,) = check(planted, "--kind", "Unwritten-Descriptor", code=1)["findings"]
    assert finding["count"] == 2
    assert finding["last_event"] > finding["event"]
    assert "Register t1 of space 0 (root parameter 5, heap slot 2)" in finding["message"]


def test_a_nan_is_placed_in_its_first_checkpoint(planted):
    finding = check(planted, "--kind", "nan", code=1)["findings"][0]
    sql = "SELECT id FROM checkpoints WHERE kind = 'target' AND resource = ?"
    ids = query(planted, sql, finding["resource"])
    assert finding["checkpoint"] == sorted(ids)[1][0]
    assert "4 of the values are NaN, the first at (1, 2), red" in finding["message"]


def test_filters(planted):
    def found(*flags):
        return summary(check(planted, *flags, code=None))

    assert found("--certain") == {each for each in PLANTED if each[2]}
    assert found("--compute") == {each for each in PLANTED if DISPATCH in each[3:]}
    assert found("--kind", "descriptors, sync", "--kind", "values") == PLANTED
    of_shaders = {each for each in PLANTED if {DRAW, DISPATCH} & set(each[3:])}
    assert found("--shader", "0-7") | found("--shader", "8-F") == of_shaders
    shader = check(planted, "--kind", "missing_fence", code=1)["findings"][0]["shader"]
    assert {each[0] for each in found("--shader", shader[:8])} == {"missing_fence"}
    assert check(planted, "--shader", "0" * 32, code=3)["findings"] == []


def test_text_and_the_limit(planted):
    out = frameproof("check", planted, "--limit", 1, code=1).stdout
    assert out.count("Why:") == 1
    assert "14 certain and 4 possible findings" in out
    assert "--limit shows more" in out


@pytest.mark.parametrize(
    ("flag", "value", "cause"),
    [
        ("--kind", "speed", "there is no check 'speed'"),
        ("--shader", "xyz", "the start of a hash"),
        ("--shader", "12-", "the start of a hash"),
        ("--shader", "80-7f", "empty range"),
    ],
)
def test_a_bad_filter_is_refused(planted, flag, value, cause):
    assert cause in frameproof("check", planted, flag, value, code=2).stderr


def test_the_race_of_the_sample(tmp_path):
    file = tmp_path / "race.frame"
    small = ("--size", "320x180", "--step", "0.05", "--emitters", 1)
    capture(file, ["--frame", "2", "--quit"], WINDOWS / "particles.exe", *small, "--race")
    assert summary(check(file, code=1)) == {
        ("counter_underflow", "Bonfire spawn counter", False, DISPATCH, None)
    }
