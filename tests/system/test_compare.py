"""`compare` finds the draw that a runtime spoils, and says no more than it knows."""

import base64
import json
import os
import re
import struct
import zlib

import pytest
from product import RUNTIME, WINDOWS, capture, checkpoint_bytes, frameproof, query

FAULTY = ["--runtime", WINDOWS / "faulty-runtime"]
SOUND = ["--runtime", RUNTIME or "system"]


@pytest.fixture(scope="module")
def frame(tmp_path_factory):
    """Draw N writes N to one texel: 1 to 300 over a clear to 7, 301 to 303 in a render pass."""
    file = tmp_path_factory.mktemp("compare") / "numbered.frame"
    capture(file, [], WINDOWS / "scenes.exe", "numbered_draws")
    return file


def run(file, fault, *flags, code):
    variables = {"FAULT": fault, "FAULT_FILE": str(file.with_suffix(".flicker"))}
    return frameproof("compare", file, *flags, code=code, env=os.environ | variables)


def compare(file, fault, *flags, code=1):
    report = json.loads(run(file, fault, *flags, "--json", code=code).stdout)
    assert report["exit_code"] == code
    return report


def draw(file, number):
    ((event,),) = query(file, "SELECT event FROM draws WHERE instances = ?", number)
    return event


def verdicts(report):
    return [[each["verdict"] for each in row["comparisons"]] for row in report["checkpoints"]]


@pytest.fixture(scope="module")
def spoiled(frame):
    outputs = ["--cut", frame.with_name("cut.frame"), "--html", frame.with_name("report.html")]
    return compare(frame, "drop:137", *FAULTY, *SOUND, *outputs)


def test_a_spoiled_draw_is_caught_at_exactly_that_draw(frame, spoiled):
    first = spoiled["first_difference"]
    assert (first["event"], first["call"], first["pass"]) == (draw(frame, 137), "DrawInstanced", 1)
    assert (first["actual"], first["reference"]) == ("A", "B")
    assert first["evidence"]["count"] == 1
    same = ["identical"] * 3
    assert verdicts(spoiled) == [same, ["differs", "identical", "differs"], same]
    assert [each["name"] for each in spoiled["replayed_on"]] == ["A", "B"]
    assert spoiled["replayed_on"][0]["runtime"].endswith("faulty-runtime")


def test_the_difference_is_measured(spoiled):
    found = spoiled["checkpoints"][1]["comparisons"][0]
    assert (found["count"], found["total"], found["max_error"]) == (1, 400, 137 - 7)
    assert found["first"] == {"x": 16, "y": 6, "z": 0, "sample": 0}
    assert found["psnr"] == pytest.approx(176.40, abs=0.01)  # 20 log10(20 (2^32 - 1) / 130)


def test_the_cut_holds_that_draw_with_the_sound_result(frame, spoiled):
    cut = frame.with_name("cut.frame")
    assert spoiled["first_difference"]["cut"] == str(cut)
    assert query(cut, "SELECT instances FROM draws") == [(137,)]
    assert checkpoint_bytes(cut, 1) == struct.pack("<400I", *range(1, 138), *[7] * 263)
    assert "the pass's only draw" in run(cut, "drop:137", *FAULTY, code=1).stdout


def test_the_page_is_self_contained_and_keeps_names_as_text(frame, spoiled):
    page = frame.with_name("report.html").read_text()
    assert "&lt;b&gt;plain" in page and "<b>plain" not in page
    assert f"event {spoiled['first_difference']['event']}" in page
    sources = re.findall(r'(?:src|href)="(.*?)"', page)
    assert all(each.startswith("data:image/png;base64,") for each in sources)
    images = [base64.b64decode(each.split(",")[1], validate=True) for each in sources]
    assert len(images) == 6 and len(set(images[:3])) == 3
    for image in images:
        assert struct.unpack(">II", image[16:24]) == (20, 20)
        assert len(zlib.decompress(image[image.index(b"IDAT") + 4 :])) == 20 * (1 + 20 * 3)


def test_a_draw_in_a_render_pass_is_found(frame):
    report = compare(frame, "drop:302", *SOUND, *FAULTY)
    assert report["first_difference"]["event"] == draw(frame, 302)


def test_a_wrong_clear_is_named(frame):
    first = compare(frame, "unclear", *SOUND, *FAULTY)["first_difference"]
    assert first["call"] == "ClearRenderTargetView"


def test_a_wrong_clear_with_no_checkpoint_is_not_put_down_to_a_draw(tmp_path):
    file = tmp_path / "targets.frame"
    capture(file, ["--kind", "target"], WINDOWS / "scenes.exe", "numbered_draws")
    first = compare(file, "unclear", *SOUND, *FAULTY)["first_difference"]
    assert first["event"] is None and "before the pass's first draw" in first["explanation"]


def test_a_steady_difference_with_no_reference_stops_at_the_pass(frame):
    said = run(frame, "drop:137", *FAULTY, "--max-steps", "129", "--repeat", "2", code=1).stdout
    assert "in pass 1" in said and "There is no reference" in said and "arises at" not in said
    assert "2 identical, 0 within tolerance, 1 differ, 0 vary" in said


def test_within_tolerance_is_not_identical(frame):
    report = compare(frame, "drop:137", *FAULTY, "--max-steps", "130", code=0)
    assert verdicts(report) == [["identical"], ["within_tolerance"], ["identical"]]
    assert report["first_difference"] is None


def test_repeat_catches_a_runtime_that_is_right_the_first_time(frame):
    report = compare(frame, "flicker:9", *FAULTY, "--repeat", "2")
    assert verdicts(report) == [["identical"], ["varies"], ["identical"]]
    assert report["checkpoints"][1]["distinct_results"] == {"A": 2}
    assert report["checkpoints"][1]["comparisons"][0]["max_error"] == 2


def test_a_crash_loses_neither_earlier_results_nor_the_other_runtime(frame):
    report = compare(frame, "crash:302", *FAULTY, *SOUND, code=4)
    assert [bool(each["error"]) for each in report["replayed_on"]] == [True, False]
    assert verdicts(report) == [["identical"] * 3] * 2 + [["missing", "identical", "missing"]]


def test_bad_input_is_refused_before_anything_runs(frame):
    before = frame.read_bytes()
    same = frame.with_name("same")
    for flags, words in [
        (["--repeat", "0"], "--repeat"),
        (["--min-psnr", "nan"], "--min-psnr"),
        (["--html", frame], "the capture itself"),
        (["--cut", frame], "the capture itself"),
        (["--cut", same, "--html", same], "its own file"),
        (["--html", same / "absent/report.html"], "absent"),
        (["--runtime", same], "does not exist"),
    ]:
        assert words in frameproof("compare", frame, *flags, code=2).stderr
    assert frame.read_bytes() == before


def test_what_a_runtime_prints_stays_out_of_every_report(frame, tmp_path):
    def report(*words):
        done = frameproof(*words, *FAULTY, "--json", env=os.environ | {"FAULT": "print"})
        assert "the runtime says hello" in done.stderr
        return json.loads(done.stdout)

    assert report("verify", frame)["identical"] == 3
    assert report("time", frame, "--runs", 1, *SOUND)["b"]["runs"] == 1
    small = tmp_path / "small.frame"
    assert report("cut", frame, "--pass", 1, "-o", small)["verification"]["differs"] == 0
