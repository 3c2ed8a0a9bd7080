"""The tools of `frameproof mcp` give what the commands give, also to the official SDK's client."""

import base64
import io
import json
import os
import shutil

import pytest
from mcp_session import served
from PIL import Image
from product import FRAMEPROOF, RUNTIME, WINDOWS, capture, execute, frameproof, query
from vulkan_runs import scene_file
from written_frame import ROOT

from samples import CHAIN, json_of, reading_commands


@pytest.fixture(scope="module")
def bad(tmp_path_factory):
    file = tmp_path_factory.mktemp("bad") / "bad.frame"
    sample = [WINDOWS / "particles.exe", "--size", "320x180", "--step", "0.05", "--bug"]
    capture(file, ["--frame", "20", "--quit"], *sample)
    return file


def picture(block):
    assert (block["type"], block["mimeType"]) == ("image", "image/png")
    return Image.open(io.BytesIO(base64.b64decode(block["data"], validate=True)))


@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_the_official_client_finds_the_planted_bug_from_a_pixel(bad, mode, version):
    script = ROOT / "tests/mcp/find_the_bug.js"
    found = json.loads(execute("node", script, FRAMEPROOF, bad, 78, 80, mode).stdout)
    assert (found["version"], found["errors"]) == (version, [True, -32602])
    assert picture(found["image"]).size == (320, 180)
    assert found["markers"] == ["Particles", "Fountain"]
    assert found["suspects"] == [
        {"block": "Emitter", "name": "colours[1]", "offset": 80, "value": [2.2, 0.55, 0.06]}
    ]
    manual = (ROOT / "docs/mcp.md").read_text()
    assert [tool for tool in found["tools"] if f"| `{tool}` |" not in manual] == []


@pytest.mark.parametrize("api", ["d3d12", "vulkan"])
def test_each_tool_gives_what_its_command_gives(api, tmp_path):
    file = CHAIN if api == "d3d12" else scene_file(tmp_path, "outputs_of_draws")
    words = reading_commands(file)
    (draw,), (shader,), (image,) = words["mesh"], words["shader"], words["resource"]
    texel = {"resource": image, "x": 0, "y": 0}
    with served(file) as server:
        for tool, arguments, given in (
            ("draw", {"event": draw}, [draw]),
            ("shader", {"hash": shader}, [shader]),
            ("mesh", {"event": draw, "stage": "out"}, [draw, "--stage", "out", "--count", 20]),
            ("debug", {"event": draw, "stage": "vs", "x": 0}, words["debug"]),
            ("pixel", texel, [*words["pixel"], "--draws"]),
            ("why", texel, [*words["why"], "--depth", 1]),
            ("buffer", {"checkpoint": words["buffer"][1]}, [*words["buffer"], "--count", 20]),
            ("find", {"text": "1"}, ["1"]),
            ("check", {"run": True}, ["--run"]),
        ):
            assert server.ask(tool, **arguments) == json_of(tool, file, *given), tool
        assert server.ask("overview").items() > json_of("info", file).items()


def test_an_image_is_the_exported_one_through_its_window(bad, tmp_path):
    ((draw,),) = query(bad, "SELECT min(event) FROM draws WHERE pass = 3")
    words = ["--resource", "hdr", "--after", draw, "--overlay", "wireframe"]
    frameproof("export", bad, *words, "-o", tmp_path / "all.png")
    whole = Image.open(tmp_path / "all.png")
    with served(bad) as server:
        asked = {"resource": "hdr", "after": draw, "overlay": "wireframe"}
        assert picture(server.result("image", **asked)["content"][1]).tobytes() == whole.tobytes()
        asked |= {"left": 30, "top": 20, "width": 250, "fit": 100}
        about, part = server.ask("image", **asked), server.result("image", **asked)["content"][1]
        assert "inside the image" in server.error("image", left=320)
    assert (about["source"], about["step"]) == ("cpu", 3)
    assert list(picture(part).getdata()) == [
        whole.getpixel((x, y)) for y in range(20, 180, 3) for x in range(30, 280, 3)
    ]


def test_pages_lose_nothing(bad):
    long_text = "SELECT replace(hex(zeroblob(9000)), '0', 'é😀\"') AS a, 7 FROM passes LIMIT 2"
    with served(bad) as server:
        for sql in ("SELECT * FROM events", long_text):
            assert server.page("sql", query=sql)["pages"] > 2
            assert server.ask("sql", query=sql)["rows"] == [list(row) for row in query(bad, sql)]
        assert server.page("sql", query=long_text)["untrusted_data"]["truncated"] is False
        deep = server.ask("why", resource="hdr", x=78, y=80, depth=3)
    assert deep == json_of("why", bad, "--resource", "hdr", 78, 80, "--depth", 3)


def test_a_capture_that_is_taken_again_is_read_again(bad, tmp_path):
    file = shutil.copy(CHAIN, tmp_path / "game.frame")
    with served(file) as server:
        assert server.ask("check", run=True) == json_of("check", file, "--run")
        os.replace(shutil.copy(bad, tmp_path / "new"), file)
        assert server.ask("why", resource="hdr", x=78, y=80, depth=0)["agrees"]


def test_only_runtime_lets_shaders_reach_a_driver(bad):
    ((draw,),) = query(bad, "SELECT min(event) FROM draws WHERE pass = 3")
    asked = {"resource": "hdr", "x": 78, "y": 80, "after": draw, "draws": False}
    for flags, source in (
        ([], "cpu"),
        (["--runtime", "none"], "unknown"),
        (["--runtime", RUNTIME or "system"], "replay"),
    ):
        with served("--folder", bad.parent, *flags) as server:
            assert server.ask("pixel", **asked)["source"] == source
