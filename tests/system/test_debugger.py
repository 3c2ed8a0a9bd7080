"""Holds `debug` and `why` to the known values of the scene chain_of_causes."""

import itertools

import pytest
from planted_runs import MODELS, OTHERS, events_of, unpack
from product import frameproof, query
from written_frame import open_frame

from samples import copy_of, json_of


@pytest.fixture(params=MODELS)
def chain(request, planted):
    return planted("chain_of_causes", request.param)


def debug(file, draw, *words, **options):
    return json_of("debug", file, events_of(file)[draw], *words, **options)


def why(file, resource, *words, **options):
    return json_of("why", file, "--resource", resource, *words, **options)


def values_of(trace, name):
    """Each value that the variable takes."""
    named = (each for step in trace["steps"] for each in step["values"] if each["name"] == name)
    return [value for value, _ in itertools.groupby(each["value"] for each in named)]


def lines_of(trace):
    texts = [each["text"].splitlines() for each in trace["files"]]
    located = (step for step in trace["steps"] if step["line"])
    return [texts[step["file"]][step["line"] - 1].strip() for step in located]


def reads(answer):
    return {(each["resource_name"], each["byte"]) for each in answer["inputs"] if each["resource"]}


def source_of(answer, resource):
    (found,) = [
        each["from"]
        for each in answer["inputs"]
        if each["from"] and each["resource_name"] == resource
    ]
    return found


def test_a_thread_goes_round_its_loop_in_the_source(chain):
    trace = debug(chain, 0, "--thread", "3,0,0")
    assert (trace["thread"], trace["source"], trace["agrees"]) == ([3, 0, 0], "cpu", True)
    assert values_of(trace, "total") == [40, 140, 241, 345]
    assert values_of(trace, "round") == [0, 1, 2, 3]
    lines = [line for line, _ in itertools.groupby(lines_of(trace))]
    assert lines.count("total += round * round + value;") == 3
    (output,) = trace["outputs"]
    assert (output["name"], output["resource_name"], output["byte"]) == ("words[3]", "first", 12)
    assert output["value"] == output["live"] == [345]
    shown = frameproof("debug", chain, trace["event"], "--thread", 3).stdout
    assert "total = 241" in shown and "agrees with the live run, bit for bit" in shown
    assert "total += round" in frameproof("shader", chain, trace["shader"], "--source").stdout


def test_other_lanes_and_the_groups_memory(chain):
    trace = debug(chain, 1, "--thread", 1, "--lanes")
    assert [each["thread"][0] for each in trace["lanes"]] == [0, 1, 2, 3] and trace["lane"] == 1
    lanes = [each["lanes"] for step in trace["steps"] for each in step["values"]]
    assert [10, 120, 231, 345] in lanes and [130, 351, 576, 355] in lanes
    accesses = [each for step in trace["steps"] for each in step["accesses"]]
    shared = {
        (each["access"], each["offset"], *each["value"])
        for each in accesses
        if each["kind"] == "array"
    }
    assert shared - {("read", 4, 120)} == {("write", 4, 120), ("read", 8, 231)}


def test_a_pixel_is_held_to_the_live_run_only_if_nothing_covers_it(chain):
    last = debug(chain, 3, "--pixel", "2,1")
    output, target = last["outputs"]
    assert (output["name"], output["value"]) == ("SV_Target", [16.25, 27.625, 2, 0.5])
    assert target["value"] == target["live"] == [32.5, 55.25, 10.25, 1]
    assert (last["agrees"], last["result"], values_of(last, "level")) == (True, "passed", [16.25])
    first = debug(chain, 2, "--pixel", "2,1")
    assert (first["agrees"], first["note"]) == (None, f"event {last['event']} writes there later")
    dropped = debug(chain, 3, "--pixel", "0,3")
    assert (dropped["agrees"], dropped["result"]) == (None, "discard")
    assert "discard" in lines_of(dropped)[-1]


def test_a_vertex_has_no_live_value(chain):
    trace = debug(chain, 2, "--vertex", 1)
    assert trace["outputs"][0]["value"] == [3, 1, 0, 1] and trace["agrees"] is None


def test_a_run_that_departs_from_the_live_one_says_so(chain, tmp_path):
    file = copy_of(chain, tmp_path)
    with open_frame(file) as db:
        db.execute(
            "UPDATE checkpoints SET blob ="
            " (SELECT blob FROM checkpoints WHERE kind = 'output' ORDER BY id LIMIT 1)"
            " WHERE event = ?",
            [events_of(file)[1]],
        )
    trace = debug(file, 1, "--thread", 2, code=1)
    assert (trace["agrees"], trace["outputs"][0]["value"], trace["outputs"][0]["live"]) == (
        False,
        [576],
        [231],
    )
    assert why(file, "second", "--byte", 8, code=1)["agrees"] is False


def test_another_threads_write_is_no_disagreement(planted):
    file = planted("faults_of_threads")
    verdicts = [debug(file, 2, "--thread", thread)["agrees"] for thread in (1, 2, 3)]
    assert verdicts in ([True, None, True], [True, True, None])


def test_a_texel_is_followed_back_to_the_cpu(chain):
    squares, sum_up, first_draw, last_draw = events_of(chain)
    answer = why(chain, "image", 2, 1)
    assert (answer["event"], answer["thread"], answer["agrees"]) == (last_draw, [2, 1, 0], True)
    assert answer["hlsl"] == "return float4(level, slope, blue, 0.5);"
    # The derivative takes the next pixel's word too.
    words = {each["byte"] for each in answer["inputs"] if each["kind"] == "word"}
    assert words == {8, 12}
    assert [each["value"] for each in answer["inputs"] if each["name"] == "blue"] == [[2]]

    below = source_of(answer, "image")
    assert (below["event"], source_of(below, "image")["kind"]) == (first_draw, "clear")
    copy = source_of(answer, "copy")
    (copied,) = copy["inputs"]
    assert (copy["call"], copied["resource_name"], copied["byte"]) == (
        "CopyBufferRegion",
        "second",
        copy["byte"] - 8,
    )
    summed = copied["from"]
    assert (summed["event"], summed["thread"][0]) == (sum_up, copied["byte"] // 4)
    squared = source_of(summed, "first")
    assert (squared["event"], source_of(squared, "given")["kind"]) == (squares, "cpu_write")


def test_only_what_a_word_rests_on_is_an_input(chain):
    """The thread also loads word 3, which its choice throws away."""
    answer = why(chain, "second", "--byte", 6)
    assert (answer["byte"], answer["thread"], answer["value"]) == (4, [1, 0, 0], [351])
    assert reads(answer) == {("first", 4), ("first", 8)}


def test_the_moment_decides_the_writer(chain):
    first_draw, last_draw = events_of(chain)[2:]
    assert why(chain, "image", 2, 1, "--event", last_draw)["event"] == first_draw
    assert why(chain, "image", 2, 1, "--event", first_draw)["kind"] == "clear"
    assert why(chain, "image", 2, 3)["kind"] == "clear", "the draws discard that row"
    assert why(chain, "first", "--byte", 0, "--event", 1)["kind"] == "before_frame"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["debug", 0, "--thread", 4], "no thread 4,0,0: it has 4 by 1 by 1"),
        (["debug", 0, "--pixel", "0,0"], "has no pixel shader"),
        (["debug", 2, "--pixel", "9,9"], "no such fragment at 9, 9"),
        (["debug", 2, "--vertex", 3], "no such thread of its vertex shader"),
        (["debug", 2, "--pixel", 1], "--pixel takes X,Y"),
        (["debug", 2], "give one of"),
        (["debug", 2, "--vertex", 0, "--runtime", "system"], "only the CPU"),
        (["why", None, "--resource", "first", 0, 0], "is a buffer"),
        (["why", None, "--resource", "first", "--byte", 16], "has no byte 16"),
        (["why", None, "--resource", "image", 4, 0], "x runs from 0 to 3"),
    ],
)
def test_bad_input_names_its_cause(planted, words, cause):
    file = planted("chain_of_causes")
    command, draw, *rest = words
    event = [] if draw is None else [events_of(file)[draw]]
    assert cause in frameproof(command, file, *event, *rest, code=2).stderr


@pytest.mark.parametrize("name", ["chain_of_causes", *OTHERS, "mesh_and_amplification"])
def test_dxil_runs_as_it_did_live(tmp_path, name):
    file = tmp_path / "scene.frame"
    unpack(f"{name}-1", file)
    assert query(file, "SELECT hash FROM shaders WHERE disassembly IS NULL") == []
    (pair,) = json_of("compare", file, "--runtime", "cpu", "--rounding")["pairs"]
    assert [(pair["identical"] + pair["within_tolerance"],)] == query(
        file, "SELECT count(*) FROM checkpoints"
    )


def test_mesh_and_amplification_threads(tmp_path):
    file = tmp_path / "scene.frame"
    unpack("mesh_and_amplification-1", file)
    answer = why(file, "words", "--byte", 0)
    trace = debug(
        file, 0, "--thread", ",".join(map(str, answer["thread"])), "--stage", answer["stage"]
    )
    assert [5] in [each.get("live") for each in trace["outputs"]] and trace["agrees"] is True
    assert "SV_Position[0]" in [each["name"] for each in debug(file, 0, "--thread", 0)["outputs"]]
