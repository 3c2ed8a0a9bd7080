"""Has `check --run` find each fault of tests/programs/planted_runs.cpp, and none in its twin."""

import pytest
from findings import check
from planted_runs import MODELS, events_of

from samples import json_of

pytestmark = pytest.mark.parametrize("model", MODELS)


def found_by_running(file, code=1):
    return [each for each in check(file, "--run", code=code)["findings"] if each["thread"]]


def test_each_fault_has_its_thread_and_instruction(planted, model):
    file = planted("faults_of_threads", model)
    events = events_of(file)
    findings = sorted(found_by_running(file), key=lambda each: each["event"])
    assert [
        (events.index(each["event"]), each["kind"], each["thread"][0], each["certain"])
        for each in findings
    ] == [
        (0, "out_of_bounds", 3, True),
        (1, "out_of_bounds", 3, True),
        (2, "race", 3, True),
        (3, "race", 127, True),
        (4, "uninitialised_memory", 0, True),
        (5, "nan", 0, False),
        (7, "race", 0, True),
    ]
    spill, *_, nan, between = findings
    assert spill["resource_name"] == "spilled" and "store" in spill["text"].lower()
    assert nan["hlsl"] == "float2 along = normalize(offset);"
    assert (between["earlier_event"], between["resource_name"]) == (events[6], "twice")
    trace = json_of("debug", file, nan["event"], "--thread", 0)
    assert trace["steps"][trace["first_nan"]]["instruction"] == nan["instruction"]
    assert (
        json_of("why", file, "--resource", "direction", "--byte", 0)["first_nan"]["hlsl"]
        == nan["hlsl"]
    )


def test_without_the_faults_nothing_is_found(planted, model):
    """One thread still makes a NaN, and throws it away."""
    file = planted("faults_of_threads", model, clean=True)
    assert found_by_running(file, code=None) == []
    assert check(file, "--run", code=None)["run"] == {"draws": 8, "left_out": []}
    assert json_of("why", file, "--resource", "direction", "--byte", 0)["first_nan"] is None


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("picks_an_unwritten_slot", "unwritten_descriptor"),
        ("picks_a_dead_slot", "dead_resource"),
        ("picks_a_slot_of_constants", "wrong_descriptor_type"),
    ],
)
def test_the_descriptor_that_a_thread_really_used(planted, model, name, kind):
    file = planted(name, model)
    assert check(file, "--certain")["findings"] == []
    (finding,) = found_by_running(file)
    assert (finding["kind"], finding["certain"], finding["thread"]) == (kind, True, [2, 0, 0])
    assert "u1 of space 1" in finding["message"]


def test_a_loop_that_never_ends(planted, model):
    file = planted("chases_a_list", model)
    (finding,) = found_by_running(file)
    assert (finding["kind"], finding["certain"], finding["thread"]) == (
        "endless_loop",
        True,
        [2, 0, 0],
    )
    trace = json_of("debug", file, finding["event"], "--thread", 2, "--watchdog", 1, code=3)
    read = [each["value"] for step in trace["steps"][:40] for each in step["accesses"]]
    assert not trace["ended"] and read[:4] == [[3], [2], [3], [2]]
