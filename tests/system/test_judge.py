"""`--judge` allows what rounding does, and calls a planted fault wrong on its own side."""

import json
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest
from engine import DENO, FRAMES, deno_variables, prepare
from planted_faults import (
    IN_THE_ENGINE,
    IN_THE_SAMPLE,
    blamed_sides,
    event_in,
    judged_in_engine,
    judged_in_sample,
)
from product import WINDOWS, frameproof, on_faulty_runtime, own_copy, query
from written_frame import change_words

from samples import CHAIN, COMPATIBILITY, copy_of

ORDER_WORD = 0x0DDE0000
ON_CPU = ("--runtime", "cpu", "--judge")


def captured(folder, frame, program, *arguments, added=None):
    """On Wine's runtime, which the faults are planted in."""
    file = folder / "judged.frame"
    if isinstance(program, Path):
        program = own_copy(program, folder / "program")
    words = ["-o", file, "--frame", frame, "--quit", "--", program, *arguments]
    frameproof("capture", *words, added=added, cwd=folder)
    return file


def captured_sample(folder, *flags):
    size = ["--size", "320x180", "--step", 0.05]
    return captured(folder, 20, WINDOWS / "particles.exe", *size, *flags)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return captured_sample(tmp_path_factory.mktemp("sample"))


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("engine")
    arguments = prepare(folder / "program")
    return captured(folder, FRAMES, DENO, *arguments, added=deno_variables(folder))


def report_of(*words, code):
    return json.loads(frameproof(*words, "--json", code=code).stdout)


def assert_rounding_is_allowed(file):
    """The CPU and lavapipe round differently."""
    report = report_of("verify", file, *ON_CPU, code=None)
    judged = [each for each in report["checkpoints"] if "judge" in each]
    assert report["allowed"] == len(judged) > 0, [x for x in judged if x["verdict"] != "allowed"]
    assert report["exit_code"] == 0
    for each in judged:
        assert each["judge"]["allowed"] == each["judge"]["examined"] == each["judge"]["differing"]
    return judged


def test_the_sample_only_rounds(sample):
    kinds = {each["kind"] for each in assert_rounding_is_allowed(sample)}
    assert {"output", "target"} <= kinds


@pytest.mark.parametrize(("driver", "verdict"), [(None, "allowed"), ("31.0.15.5222", "undecided")])
def test_only_a_driver_of_vulkan_may_interpolate_before_it_snaps(sample, tmp_path, driver, verdict):
    file = copy_of(sample, tmp_path)
    query(file, "UPDATE meta SET value = ifnull(?, value) WHERE key = 'driver'", driver)
    checkpoints = report_of("verify", file, *ON_CPU, code=None)["checkpoints"]
    shadows = [each for each in checkpoints if each["resource_name"] == "Shadow map"][-1]
    assert shadows["verdict"] == verdict
    assert (shadows["judge"]["only_on_vulkan"] > 0) == (driver is None)


def test_the_engine_only_rounds(engine):
    """A few samples of slivers, whose inputs are taken far outside them, have no bounds."""
    report = report_of("verify", engine, *ON_CPU, code=None)
    judged = [each["judge"] for each in report["checkpoints"] if "judge" in each]
    assert report["wrong"] == 0 and report["allowed"] >= 0.9 * len(judged) > 0
    assert sum(each["undecided"] for each in judged) < 10


def test_dear_imgui_only_rounds(tmp_path):
    program = Path(os.environ["FRAMEPROOF_OUTSIDE"]) / "imgui/example_win32_directx12.exe"
    assert_rounding_is_allowed(captured(tmp_path, 30, program))


@pytest.mark.parametrize(
    "command",
    [
        "vkcube --c 50 --width 128 --height 128",
        "vkmark --winsys xcb --size 128x128 -b shading:shading=phong:duration=1",
    ],
)
def test_a_vulkan_program_only_rounds(tmp_path, command):
    assert_rounding_is_allowed(captured(tmp_path, 5, *command.split()))


def test_the_sample_only_rounds_beneath_its_runtime(tmp_path):
    """There its buffers are texels of integers, and its tables hold its own targets."""
    file = tmp_path / "vulkan.frame"
    program = own_copy(WINDOWS / "particles.exe", tmp_path / "program")
    flags = ["--api", "vulkan", "--frame", 20, "--quit"]
    frameproof("capture", "-o", file, *flags, "--", program, "--size", "320x180", "--step", 0.05)
    assert {"output", "target"} <= {each["kind"] for each in assert_rounding_is_allowed(file)}


@pytest.mark.parametrize("name", IN_THE_SAMPLE)
def test_a_fault_in_the_sample_is_wrong(sample, tmp_path, name):
    assert blamed_sides(judged_in_sample(name, sample, tmp_path)) == {"replay"}


@pytest.mark.parametrize("fault", IN_THE_ENGINE)
def test_a_wrong_sampler_is_wrong(engine, fault):
    assert blamed_sides(judged_in_engine(fault, engine)) == {"replay"}


def test_the_live_run_can_be_the_wrong_side(sample, tmp_path):
    """It keeps what a faulty runtime left."""
    spoiled = tmp_path / "spoiled.frame"
    on_faulty_runtime("drop:Dispatch", "replay", sample, "-o", spoiled)
    assert blamed_sides(report_of("verify", spoiled, *ON_CPU, code=1)["checkpoints"]) == {"live"}


def test_a_wrong_value_leads_to_its_thread_and_its_cut(sample, tmp_path):
    cut, event = tmp_path / "cut.frame", event_in(sample, "Bonfire")
    words = ["compare", sample, "--judge", "--cut", cut]
    report = json.loads(on_faulty_runtime("drop:Dispatch", *words, "--json", code=1).stdout)
    first = report["first_difference"]
    (row,) = (each for each in report["checkpoints"] if each["checkpoint"] == first["checkpoint"])
    worst = row["comparisons"][0]["judge"]["worst"]
    assert (first["event"], worst["event"], worst["side"]) == (event, event, "A")
    assert float(worst["least"]) <= float(worst["other"]) <= float(worst["most"])
    assert not float(worst["least"]) <= float(worst["value"]) <= float(worst["most"])
    assert worst["thread"]["x"] == worst["at"]["offset"] // 32
    assert query(cut, "SELECT count(*) FROM draws") == [(1,)]
    steps = frameproof("debug", sample, *worst["debug"]).stdout
    assert steps in on_faulty_runtime("drop:Dispatch", *words, "--debug", code=1).stdout


def test_a_part_never_counts_as_all(sample):
    report = report_of("verify", sample, *ON_CPU, "--judge-limit", 3, code=3)
    judged = [each for each in report["checkpoints"] if "judge" in each]
    large = [each for each in judged if each["judge"]["differing"] > 3]
    assert {(each["verdict"], each["judge"]["examined"]) for each in large} == {("undecided", 3)}
    done = frameproof("verify", sample, *ON_CPU, "--judge-limit", 3, "--strict", code=1)
    assert "examined the worst 3: 3 allowed" in done.stdout


def test_a_corpus_takes_the_flag(sample, tmp_path):
    results = tmp_path / "results.xml"
    frameproof("verify", sample, CHAIN, "--runtime", "cpu", code=1)
    frameproof("verify", sample, "--timeout", 200, *ON_CPU, "--junit", results)
    (case,) = ElementTree.parse(results).iter("testcase")
    assert case.find("failure") is None


def test_an_order_of_threads_explains_who_got_the_budget(tmp_path):
    file = captured_sample(tmp_path, "--race")
    shader = Path(__file__).with_name("backwards.backwards.dxbc")
    rule = f'replace event={event_in(file, "Bonfire")} file="{shader}"'
    checkpoints = report_of("verify", file, "--judge", "--rule", rule, code=0)["checkpoints"]
    (pool,) = (each for each in checkpoints if each.get("edited") and "judge" in each)
    assert (pool["verdict"], pool["judge"]["reordered"]) == ("allowed", True)


@pytest.mark.parametrize(("change", "verdict"), [(2, "allowed"), (0x100, "wrong")])
def test_appended_records(tmp_path, change, verdict):
    """The first change turns their order round. The second changes their values."""
    file = copy_of(COMPATIBILITY / "format-1/log_by_tickets.frame", tmp_path)
    change_words(file, [ORDER_WORD], [ORDER_WORD | change])
    report = report_of("verify", file, *ON_CPU, code=int(verdict == "wrong"))
    (entries,) = (each for each in report["checkpoints"] if "judge" in each)
    assert (entries["resource_name"], entries["verdict"]) == ("entries", verdict)
    assert entries["judge"]["reordered"] == (verdict == "allowed")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--judge-limit", 5], "goes with --judge"),
        (["--judge", "--judge-limit", 0], "at least 1"),
        (["--debug"], "goes with --judge"),
        (["--judge", "--debug", "--json"], "not with --json"),
    ],
)
def test_bad_flags_are_refused(flags, cause):
    assert cause in frameproof("compare", CHAIN, *flags, code=2).stderr
