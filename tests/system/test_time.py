"""`time` covers all of a frame's work, and its reports agree. No test depends on a speed."""

import csv
import json

import pytest
from product import RUNTIME_FLAGS, WINDOWS, capture, frameproof, query

QUICK = ["--runs", 3, "--warmup", 1]
SPREAD = ["min_us", "q1_us", "median_us", "q3_us", "max_us"]


@pytest.fixture(scope="module")
def frame(tmp_path_factory):
    file = tmp_path_factory.mktemp("time") / "particles.frame"
    arguments = ["--size", "160x90", "--step", 0.05, "--emitters", 4]
    capture(file, ["--frame", 3, "--quit"], WINDOWS / "particles.exe", *arguments)
    return file


@pytest.fixture(scope="module")
def saved(frame):
    file = frame.with_name("a.json")
    outputs = ["-o", file, "--trace", frame.with_name("trace.json")]
    done = frameproof("time", frame, *QUICK, *RUNTIME_FLAGS, *outputs, "--json")
    assert json.loads(done.stdout) == json.loads(file.read_text())
    return file


@pytest.fixture
def result(saved):
    return json.loads(saved.read_text())


def names(on):
    assert on["runtime"] and on["adapter"] and on["driver"]
    sdk = f", SDK {on['sdk']}" if on.get("sdk") else ""
    return "{runtime}, adapter {adapter}, driver {driver}".format(**on) + sdk


def write(file, result):
    file.write_text(json.dumps(result))
    return file


def test_every_pass_draw_and_dispatch_is_timed(frame, result):
    passes = [row for row in result["parts"] if row["kind"] == "pass"]
    assert [(row["pass"], row["first_event"], row["last_event"]) for row in passes] == query(
        frame, "SELECT id, first_event, last_event FROM passes"
    )
    assert [(row["first_event"], row["kind"]) for row in result["events"]] == query(
        frame, "SELECT event, kind FROM draws ORDER BY event"
    )
    assert passes[0]["marker"] == "Shadows" and passes[0]["median_us"] > 0
    for row in [result["frame"], *result["parts"], *result["events"]]:
        assert [row[key] for key in SPREAD] == sorted(row[key] for key in SPREAD)
    total = sum(row["median_us"] for row in result["parts"])
    assert result["sum_of_parts"]["total_us"] == pytest.approx(total)


def test_the_trace_has_each_row_and_none_overlap(frame, result):
    events = json.loads(frame.with_name("trace.json").read_text())["traceEvents"]
    slices = [each for each in events if each["ph"] == "X"]
    rows = result["submissions"] + result["parts"] + result["events"]
    assert [each["dur"] for each in slices] == [row["median_us"] for row in rows]
    ends = {}
    for each in slices:
        assert round(each["ts"] * 1000) >= ends.get(each["tid"], 0)
        ends[each["tid"]] = round((each["ts"] + each["dur"]) * 1000)
    assert len(ends) == 3


def test_a_saved_result_gives_text_and_csv(result, tmp_path):
    for number, row in enumerate(result["events"]):
        row["median_us"] = number
    result["events"][-1]["marker"] = '=1+1,"x"'
    file = write(tmp_path / "result.json", result)
    said = frameproof("time", file, "--count", 2).stdout
    assert f"The longest 2 of {len(result['events'])} " in said
    assert f"Captured on {names(result['captured_on'])}\n" in said
    assert f"Replayed on {names(result['replayed_on'])}\n" in said
    threshold = f"{len(result['events']) - 3}us"
    assert "The longest 3 of" in frameproof("time", file, "--threshold", threshold).stdout

    rows = list(csv.DictReader(frameproof("time", file, "--csv").stdout.splitlines()))
    assert (rows[0]["kind"], float(rows[0]["median_us"])) == ("frame", result["frame"]["median_us"])
    assert rows[-1]["marker"] == '\'=1+1,"x"'
    assert {row["replayed_on"] for row in rows} == {names(result["replayed_on"])}


def test_slowdowns_are_grouped_by_shader(result, tmp_path):
    def side(name, time_of):
        for row in result["events"]:
            row.update(dict.fromkeys(SPREAD, time_of(row)))
        return write(tmp_path / name, result)

    dispatches = [row for row in result["events"] if row["kind"] == "dispatch"]
    last = result["events"][-1]
    a = side("a.json", lambda row: 10)
    b = side("b.json", lambda row: 20 if row in dispatches else 25 if row is last else 9)

    def listed(*flags):
        found = json.loads(frameproof("time", a, b, "--json", *flags).stdout)["slowdowns"]
        return [(each["shader"], each["events"], each["slower_us"]) for each in found]

    simulation = (dispatches[0]["shaders"]["cs"], len(dispatches), 10 * len(dispatches))
    tone_map = (last["shaders"]["ps"], 1, 15)
    assert listed() == [simulation, tone_map]
    assert listed("--count", 1) == [simulation]
    assert listed("--threshold", "0.021ms") == [tone_map]
    rows = list(csv.DictReader(frameproof("time", a, b, "--csv").stdout.splitlines()))
    assert [(row["stage"], row["beyond_spread"]) for row in rows] == [
        ("cs", "true"),
        ("ps", "true"),
    ]
    assert "No shader's events take longer" in frameproof("time", a, a).stdout


def test_two_runtimes(frame, result):
    runtimes = ["--runtime", "libvkd3d.so.1", "--runtime", "system"]
    said = frameproof("time", frame, "--runs", 1, "--warmup", 0, *runtimes).stdout
    assert f"Captured on {names(result['captured_on'])}\n" in said
    assert "A replayed on libvkd3d.so.1, adapter llvmpipe" in said
    assert "B replayed on system (Wine " in said


def test_bad_input_is_refused_before_anything_runs(frame, saved, result, tmp_path):
    other = write(tmp_path / "other.json", result | {"capture": "0"})
    for words, message in [
        ([frame, "--runs", 0], "--runs takes"),
        ([frame, "--threshold", "5 parsecs"], "--threshold takes a time"),
        ([frame, "-o", frame], "would be lost"),
        ([frame, saved], "one capture on one or two runtimes"),
        ([saved, "--runtime", "system"], "not run again"),
        ([saved, other], "different captures"),
        ([write(tmp_path / "list.json", [])], "is not a result of `frameproof time`"),
        ([write(tmp_path / "odd.json", result | {"parts": [1]})], "is not a result"),
    ]:
        assert message in frameproof("time", *words, code=2).stderr
    assert "another capture" in frameproof("view", frame, "--times", other, code=2).stderr
