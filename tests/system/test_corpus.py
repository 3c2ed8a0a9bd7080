"""`verify` on many files: shards, limits, known differences and the reports for CI."""

import json
import os
import shutil
from xml.etree import ElementTree

import pytest
from product import WINDOWS, capture, frameproof, query

FAULTY = ["--runtime", WINDOWS / "faulty-runtime"]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """The faulty runtime can spoil a draw of the first, and stop at a dispatch of the last."""
    folder = tmp_path_factory.mktemp("corpus")
    capture(folder / "a draws.frame", [], WINDOWS / "scenes.exe", "numbered_draws")
    (folder / "b <&> damaged.frame").write_text("not a capture")
    (folder / "deeper").mkdir()
    capture(folder / "deeper/sums.FRAME", [], WINDOWS / "scenes.exe", "accumulates", 1)
    return folder


def run(fault, *words, code):
    return frameproof("verify", *words, *FAULTY, code=code, env=os.environ | {"FAULT": fault})


def test_a_bad_file_does_not_stop_the_rest(corpus, tmp_path):
    junit, page = tmp_path / "junit.xml", tmp_path / "page.html"
    flags = ["--jobs", 2, "--json", "--junit", junit, "--html", page]
    reports = json.loads(run("drop:137", corpus, *flags, code=2).stdout)
    assert [(each["outcome"], each["exit_code"]) for each in reports] == [
        ("differs", 1),
        ("bad_file", 2),
        ("passed", 0),
    ]

    suite = ElementTree.parse(junit).find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [case.get("name") for case in suite] == [each["file"] for each in reports]
    assert [case[0].tag for case in suite] == ["failure", "error", "system-out"]
    assert "1 of 400 texels" in suite[0][0].text
    html = page.read_text()
    assert "b &lt;&amp;&gt; damaged" in html and "&lt;b&gt;plain" in html and "<b>" not in html
    for side in ("captured_on", "replayed_on"):
        for name in map(reports[2][side].get, ("runtime", "adapter", "driver")):
            assert name and name in html and name in suite[2].findtext("system-out")


def test_known_differences_excuse_only_what_they_name(corpus, tmp_path):
    known, junit = tmp_path / "known.txt", tmp_path / "junit.xml"
    lines = ['"A *.frame" resource = "<b>plain</b>" # A driver bug', "*draws.frame checkpoint=3"]
    known.write_bytes("\ufeff{}\r\n\r\n{}\r\nabsent.frame".format(*lines).encode())
    shutil.copy(corpus / "a draws.frame", tmp_path / "other draws.frame")
    files = [corpus / "a draws.frame", tmp_path / "other draws.frame"]
    done = run("drop:137", *files, "-j", 2, "--known", known, "--junit", junit, code=1)
    assert done.stdout.endswith("2 files: 1 differs, 1 known, 0 passed\n")
    assert "line 3 of the known differences no longer applies" in done.stdout
    assert "line 4: no file matches absent.frame" in done.stderr
    skipped = ElementTree.parse(junit).find(".//skipped")
    assert skipped.get("message") == "known from line 1: A driver bug"


def test_a_dead_driver_is_named_and_can_be_expected(corpus, tmp_path):
    known = tmp_path / "known.txt"
    known.write_text("deeper\\sums.frame expect=failed\n")
    said = run("kill", corpus / "deeper", "--known", known, code=0).stdout
    ((adapter,),) = query(
        corpus / "deeper/sums.FRAME", "SELECT value FROM meta WHERE key = 'adapter'"
    )
    assert said.startswith("known ") and "before the replay did" in said
    assert "Captured on " in said and f"adapter {adapter}," in said
    assert "faulty-runtime, adapter " in said


def test_the_time_limit_ends_a_hang(corpus):
    done = run("hang", corpus / "deeper/sums.FRAME", "--timeout", 1, "--json", code=4)
    report = json.loads(done.stdout)
    assert report["outcome"] == "timeout" and "time limit of 1 s" in report["error"]


def test_shards_share_out_the_files_however_they_are_given(tmp_path):
    files = [f"{number}.frame" for number in range(5)]

    def shard(word, given):
        done = frameproof("verify", *given, "--shard", word, "--json", code=None, cwd=tmp_path)
        return sorted(each["file"] for each in json.loads(done.stdout))

    assert shard("1/2", files) == files[0::2]
    assert shard("2/2", reversed(files + files)) == files[1::2]
    assert shard("6/6", files) == []


def test_bad_input_is_refused_before_anything_runs(corpus, tmp_path):
    known = tmp_path / "known.txt"
    known.write_text("# Fine\nsome game.frame event=3\n")
    for words, message in [
        ([corpus, "--shard", "0/2"], "I from 1 to N"),
        ([corpus, "--jobs", 0], "--jobs takes"),
        ([corpus, "--timeout", 0], "at least 1 second"),
        ([corpus, "--known", known], "line 2: 'game.frame' is not event=N"),
        ([corpus, "--junit", corpus / "a draws.frame"], "a report would replace"),
        ([tmp_path], "holds no .frame file"),
    ]:
        done = frameproof("verify", *words, code=2)
        assert message in done.stderr and not done.stdout
