"""A cut holds one call or pass, what it needs and no more, and replays to the live run's bytes."""

import json
import struct

import pytest
from product import RUNTIME_FLAGS, WINDOWS, capture, checkpoint_bytes, frameproof, query

SCENES = WINDOWS / "scenes.exe"


def captured(folder, name, *arguments, flags=()):
    file = folder / f"{name}.frame"
    capture(file, flags, SCENES, name, *arguments)
    return file


@pytest.fixture(scope="module")
def frame(tmp_path_factory):
    """Dispatches on seed, seed, unrelated and sums; a draw; a pass with a dispatch in it."""
    return captured(tmp_path_factory.mktemp("cut"), "work_that_feeds_other_work")


def column(file, sql):
    return [value for (value,) in query(file, sql)]


def events(file, call):
    return column(file, f"SELECT id FROM events WHERE call = '{call}' ORDER BY id")


def names(file):
    return set(column(file, "SELECT name FROM resources WHERE memory != 'upload'"))


def meta(file, key):
    return json.loads(dict(query(file, "SELECT key, value FROM meta"))[key])


def checkpoints(file):
    """The first word of each four."""
    found = [checkpoint_bytes(file, each) for each in column(file, "SELECT id FROM checkpoints")]
    return [[word for (word,) in struct.iter_unpack("<I12x", data)] for data in found]


def cut(file, small, *flags):
    report = json.loads(
        frameproof("cut", file, *flags, "-o", small, "--json", *RUNTIME_FLAGS).stdout
    )
    ((count,),) = query(small, "SELECT count(*) FROM checkpoints")
    assert report["verification"]["identical"] == count > 0
    return report


def test_a_dispatch_keeps_only_what_it_needs(frame, tmp_path):
    small = tmp_path / "small.frame"
    report = cut(frame, small, "--event", events(frame, "Dispatch")[3])
    assert checkpoints(small) == [[11]]
    assert names(small) == {"seed", "sums"}
    assert column(small, "SELECT stage FROM shaders") == ["cs"]
    assert column(small, "SELECT call FROM events ORDER BY id") == [
        "ExecuteCommandLists",
        "Reset",
        "ResourceBarrier",
        "SetComputeRootSignature",
        "SetComputeRootShaderResourceView",
        "SetPipelineState",
        "SetComputeRoot32BitConstants",
        "SetComputeRootUnorderedAccessView",
        "Dispatch",
        "Close",
    ]
    assert events(small, "Dispatch") == [report["first_event"]]
    assert report["replayed_contents"] == report["replayed_checkpoints"] == []
    assert [path.name for path in tmp_path.iterdir() if path.suffix == ".tmp"] == []


def test_dependencies_reach_across_queues_and_stop_at_an_overwrite(frame, tmp_path):
    small = tmp_path / "small.frame"
    cut(frame, small, "--event", events(frame, "Dispatch")[3], "--with-dependencies")
    assert checkpoints(small) == [[10], [11], [11]]
    assert names(small) == {"seed", "sums"}
    assert len(events(small, "CopyBufferRegion")) == 1
    assert column(small, "SELECT queue_type FROM submissions") == ["compute", "direct"]


def test_a_draw_inside_a_pass_says_what_a_replay_gave(frame, tmp_path):
    small = tmp_path / "small.frame"
    draw = events(frame, "DrawInstanced")[2]
    said = frameproof("cut", frame, "--event", draw, "-o", small, *RUNTIME_FLAGS).stdout
    assert "1 checkpoint came from a replay, not from the live run" in said
    assert "1 identical, 0 differ" in said
    assert checkpoints(small) == [[21, 2, 7, 7]]
    assert names(small) == {"picture"}
    assert meta(small, "cut_replayed_checkpoints") == meta(small, "cut_replayed_contents") == [1]


@pytest.mark.parametrize(
    ("flags", "before"), [([], []), (["--with-dependencies"], [[20] * 4, [7] * 4])]
)
def test_a_pass(frame, tmp_path, flags, before):
    small = tmp_path / "small.frame"
    report = cut(frame, small, "--pass", 2, *flags)
    assert checkpoints(small) == [*before, [21, 2, 3, 7]]
    assert names(small) == {"source", "picture"}
    assert events(small, "Dispatch") == []
    assert report["replayed_checkpoints"] == []


def test_a_cut_that_differs_from_the_live_run_fails(frame, tmp_path):
    changed, small = tmp_path / "changed.frame", tmp_path / "small.frame"
    changed.write_bytes(frame.read_bytes())
    query(
        changed,
        "UPDATE checkpoints SET blob = (SELECT blob FROM checkpoints WHERE id = 1) WHERE id = 3",
    )
    dispatch = events(frame, "Dispatch")[3]
    done = frameproof("cut", changed, "--event", dispatch, "-o", small, *RUNTIME_FLAGS, code=1)
    assert "the capture has 0b and the replay 09" in done.stdout


def test_a_predicate_still_skips_its_dispatch(tmp_path):
    file = captured(tmp_path, "predication_skips_no_copy")
    cut(file, tmp_path / "small.frame", "--event", events(file, "Dispatch")[1])
    assert checkpoints(tmp_path / "small.frame") == [[1]]


def test_the_last_pass_of_a_random_frame(tmp_path):
    file = captured(tmp_path, "random_frame", 1)
    ((last,),) = query(file, "SELECT max(id) FROM passes")
    for flags in ([], ["--with-dependencies"]):
        report = cut(file, tmp_path / "small.frame", "--pass", last, *flags)
        assert report["replayed_checkpoints"] == []


def test_a_snapshot_keeps_its_inputs(frame, tmp_path):
    dispatch = events(frame, "Dispatch")[3]
    ((shader,),) = query(
        frame,
        "SELECT shader FROM draws JOIN pipeline_shaders USING (pipeline) WHERE event = ?",
        dispatch,
    )
    file = captured(tmp_path, "work_that_feeds_other_work", flags=["--before", shader])
    small = tmp_path / "small.frame"
    report = cut(file, small, "--event", events(file, "Dispatch")[0])
    assert column(small, "SELECT kind FROM checkpoints") == ["input", "input", "output"]
    assert sorted(checkpoints(small)) == [[0], [11], [11]]
    assert report["replayed_checkpoints"] == [3]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "either --event N or --pass N"),
        (["--event", 9, "--pass", 1], "either --event N or --pass N"),
        (["--event", 9999], "no event 9999"),
        (["--pass", 0], "no pass 0"),
        (["--event", 1], "event 1 is ExecuteCommandLists"),
        (["--event", 2], "event 2 is Reset"),
    ],
)
def test_bad_requests(frame, tmp_path, flags, message):
    assert message in frameproof("cut", frame, *flags, "-o", tmp_path / "x.frame", code=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_the_capture_is_never_overwritten(frame):
    assert "the capture itself" in frameproof("cut", frame, "--pass", 1, "-o", frame, code=2).stderr
