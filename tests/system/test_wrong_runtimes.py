"""A runtime that drops or spoils one kind of call must fail `verify`, whichever kind it is."""

import json
import re
from pathlib import Path

import pytest
from engine import DENO, FRAMES, deno_variables, prepare
from product import WINDOWS, frameproof, on_faulty_runtime, own_copy, query

OFFERS = re.findall(
    r"^  OFFER\((\w+),\s*(kOnlyDropped)?",
    (Path(__file__).parents[1] / "faulty/wrong_calls.cpp").read_text(),
    re.M,
)
FAULTS = [f"drop:{call}" for call, _ in OFFERS] + [
    f"spoil:{call}" for call, only_dropped in OFFERS if not only_dropped
]
SCENES = ("every_kind_of_transfer", "every_kind_of_shading", "results_of_queries")
# State changes no result in a frame that lacks the work which uses it.
STATE_OF = {"Dispatch": "SetCompute", "DrawInstanced": "SetGraphics|IASet|RSSet|OMSet"}


def capture_on_wine(file, flags, program, *arguments, added=None):
    program = own_copy(program, file.parent / "program")
    frameproof("capture", "-o", file, *flags, "--", program, *arguments, added=added)


@pytest.fixture(scope="module", params=[*SCENES, "sample", "engine"])
def captured(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wrong")
    file = folder / f"{request.param}.frame"
    if request.param == "sample":
        arguments = ["--size", "96x54", "--step", 0.05]
        capture_on_wine(file, ["--frame", 20, "--quit"], WINDOWS / "particles.exe", *arguments)
    elif request.param == "engine":
        arguments = prepare(folder / "program")
        capture_on_wine(file, ["--frame", FRAMES], DENO, *arguments, added=deno_variables(folder))
    else:
        capture_on_wine(file, [], WINDOWS / "scenes.exe", request.param)
    return file


def test_each_fault_fails(captured):
    report = json.loads(on_faulty_runtime("drop:Nothing", "verify", captured, "--json").stdout)
    assert report["identical"] == len(report["checkpoints"]) > 0
    calls = {call for (call,) in query(captured, "SELECT DISTINCT call FROM events")}
    for work, state in STATE_OF.items():
        if work not in calls:
            calls = {call for call in calls if not re.match(state, call)}
    if captured.stem == "results_of_queries":
        calls = {"ResolveQueryData"}  # The other scenes have the rest.
    # The engine's replays are slow, so only the others also get wrong arguments.
    ways = {"drop"} if captured.stem == "engine" else {"drop", "spoil"}
    codes = {
        fault: on_faulty_runtime(fault, "verify", captured, code=None).returncode
        for fault in FAULTS
        for way, call in [fault.split(":")]
        if way in ways and call in calls
    }
    assert len(codes) >= 2
    # With some state missing, the runtime crashes.
    assert {fault: code for fault, code in codes.items() if code not in (1, 4)} == {}
