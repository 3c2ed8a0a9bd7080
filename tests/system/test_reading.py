"""The commands that read a capture, on a file that is written here and not by the product."""

import csv
import io
import json
import os
import pty
import struct
import subprocess
import termios

import pytest
from written_frame import (
    add_checkpoint,
    add_copy,
    add_resource,
    change,
    insert,
    open_frame,
    pixels,
    run,
    run_json,
)

ODD_NAME = '=../../up\x1b[2J\n"a",\u202e影'


@pytest.fixture
def frame(tmp_path):
    path = tmp_path / "a 場面.frame"
    with open_frame(path) as db:
        insert(db, "meta", "adapter", "Test Adapter")
        insert(db, "markers", 1, None, "Frame", 1, 4)
        insert(db, "markers", 2, 1, "Scene", 2, 3)
        for call, arguments, marker in [
            ("SetPipelineState", '{"pPipelineState":9}', 1),
            ("DrawInstanced", '{"VertexCount":3,"Start":0}', 2),
            ("DrawIndexedInstanced", '{"IndexCount":6}', 2),
            ("Dispatch", '{"X":1}', 1),
            ("Present", "{}", None),
        ]:
            call_id = insert(
                db, "call_names", name=call, kind="state" if "Set" in call else "shaders"
            )
            arguments_id = insert(db, "argument_sets", json=arguments)
            insert(db, "event_rows", call=call_id, arguments=arguments_id, marker=marker)
        insert(db, "passes", id=1, first_event=2, last_event=3, draws=2, marker=2)
        hdr = struct.pack("<8e", 0.5, 9, -1, 0, 0, 1, 0, 0)
        add_checkpoint(db, "HDR", "R16G16B16A16_FLOAT", hdr)
        depth = struct.pack("<4f", 0.9, 1, 0.5, 0.25)
        add_checkpoint(db, "Depth", "D32_FLOAT", depth, format="R32_FLOAT", samples=2)
        output = {"kind": "output", "event": 4, "pass": None}
        add_checkpoint(db, ODD_NAME, "R8_UNORM", bytes([1, 2, 3, 4]), depth=2, **output)
        add_checkpoint(db, "Pool", None, b"abcdefgh", width=8, **output)
        insert(db, "gaps", kind="too_large", event=4, resource=4, reason="past the limit")
    return path


def test_version_and_help():
    assert "(file format 2)" in run("--version")
    assert "checkpoints" in run("--help")
    assert "frameproof export game.frame --all" in run("export", "--help")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "no command"),
        (["inf"], "'inf' is not a command"),
        (["info"], "FILE is required"),
        (["info", "FILE", "--jsn"], "--jsn"),
        (["info", "absent.frame"], "absent.frame does not exist"),
        (["events", "FILE", "--from", "x"], "--from takes a whole number"),
        (["events", "FILE", "--from", "9" * 30], "too large"),
        (["events", "FILE", "--from", "6"], "run from 1 to 5"),
        (["events", "FILE", "--from", "3", "--to", "2"], "before it starts"),
        (["checkpoints", "FILE", "--kind", "targets"], "not a kind"),
        (["checkpoints", "FILE", "--pass", "2"], "run from 1 to 1"),
        (["export", "FILE", "-o", "a.png"], "give one of --checkpoint ID"),
        (["export", "FILE", "--checkpoint", "9", "-o", "a.png"], "run from 1 to 4"),
        (["export", "FILE", "--checkpoint", "2", "--sample", "2", "-o", "a.raw"], "from 0 to 1"),
        (["export", "FILE", "--checkpoint", "4", "-o", "a.png"], "it is a buffer"),
        (["export", "FILE", "--checkpoint", "1", "-o", "a.gif"], ".png or .raw"),
        (["export", "FILE", "--checkpoint", "1", "-o", "no/a.png"], "folder no does not exist"),
        (["export", "FILE", "--checkpoint", "4", "-o", "a.exr"], "it is a buffer"),
        (["export", "FILE", "--checkpoint", "4", "-o", "a.dds"], "it is a buffer"),
        (["export", "FILE", "--contents", "1", "-o", "a.raw"], "no contents at all"),
        (["export", "FILE", "--resource", "hdr", "-o", "a.raw"], "no initial contents"),
        (["export", "FILE", "--all", "--subresource", "1", "-o", "a"], "goes with --resource"),
        (["pixel", "FILE", "0", "0"], "--resource is required"),
        (["pixel", "FILE", "--resource", "5", "0", "0"], "run from 1 to 4"),
        (["pixel", "FILE", "--resource", "sky", "0", "0"], "no resource named 'sky'"),
        (["pixel", "FILE", "--resource", "d", "0", "0"], "1 'HDR', 2 'Depth'"),
        (["pixel", "FILE", "--resource", "pool", "0", "0"], "is a buffer"),
        (["pixel", "FILE", "--resource", "1", "2", "0"], "x runs from 0 to 1"),
        (["pixel", "FILE", "--resource", "1", "0", "1"], "y runs from 0 to 0"),
        (["pixel", "FILE", "--resource", "1", "0", "0", "--mip", "99"], "mip runs from 0 to 0"),
        (["pixel", "FILE", "--resource", "1", "0", "0", "--plane", "1"], "plane runs from 0 to 0"),
        (["pixel", "FILE", "--resource", "2", "0", "0", "--sample", "2"], "from 0 to 1"),
        (["pixel", "FILE", "--resource", "3", "0", "0", "--slice", "2"], "slice runs from 0 to 1"),
        (["buffer", "FILE"], "give one of"),
        (["buffer", "FILE", "--resource", "4"], "with --event N"),
        (["buffer", "FILE", "--resource", "4", "--event", "6"], "run from 1 to 5"),
        (["buffer", "FILE", "--resource", "1", "--event", "1"], "is a texture"),
        (["buffer", "FILE", "--checkpoint", "1"], "is an image"),
        (["buffer", "FILE", "--checkpoint", "4", "--first", "1"], "rows run from 0 to 0"),
        (["buffer", "FILE", "--checkpoint", "4", "--offset", "8"], "bytes run from 0 to 7"),
        (["buffer", "FILE", "--checkpoint", "4", "--count", "0"], "from 1 to 100000"),
        (["export", "FILE", "--all", "-o", "FILE"], "cannot make the folder"),
        (["sql", "FILE", " -- nothing"], "empty"),
        (["sql", "FILE", "SELECT * FROM nope"], "no such table: nope"),
        (["sql", "FILE", "SELECT 1; SELECT 2"], "more than one"),
        (["sql", "FILE", "DELETE FROM gaps"], "only read"),
        (["sql", "FILE", "CREATE TEMP TABLE t (a)"], "only read"),
        (["sql", "FILE", "ATTACH 'other.db' AS other"], "only read"),
        (["sql", "FILE", "VACUUM INTO 'copy.db'"], "only read"),
        (["sql", "FILE", "PRAGMA user_version = 2"], "only read"),
        (["sql", "FILE", "SELECT load_extension('absent')"], "not authorized"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(frame, monkeypatch, words, cause):
    monkeypatch.chdir(frame.parent)
    before = frame.read_bytes()
    message = run(*[frame if word == "FILE" else word for word in words], code=2)
    assert message.startswith("frameproof: ")
    assert cause in message
    assert list(frame.parent.iterdir()) == [frame]
    assert frame.read_bytes() == before


def test_info(frame):
    shown = run("info", frame)
    assert "Test Adapter" in shown
    assert "too_large      4  Pool      past the limit" in shown
    info = run_json("info", frame)
    assert info["meta"] == {"adapter": "Test Adapter"}
    assert (info["counts"]["events"], info["counts"]["checkpoints"]) == (5, 4)
    assert info["gaps"] == [
        {"kind": "too_large", "event": 4, "resource": 4, "reason": "past the limit"}
    ]


def test_events_are_indented_under_their_markers(frame):
    assert run("events", frame).splitlines() == [
        " EVENT  CALL",
        "        [Frame]",
        "     1    SetPipelineState(pPipelineState=9)",
        "          [Scene]",
        "     2      DrawInstanced(VertexCount=3, Start=0)",
        "     3      DrawIndexedInstanced(IndexCount=6)",
        "     4    Dispatch(X=1)",
        "     5  Present()",
    ]


def test_event_filters(frame):
    def ids(*words):
        return [event["id"] for event in run_json("events", frame, *words)]

    assert ids("--call", "DRAW", "--call", "present") == [2, 3, 5]
    assert ids("--from", "03", "--to", 99) == [3, 4, 5]
    assert ids("--call", "%") == []
    assert run_json("events", frame, "--from", 3, "--to", 3) == [
        {
            "id": 3,
            "call": "DrawIndexedInstanced",
            "arguments": {"IndexCount": 6},
            "submission": None,
            "markers": ["Frame", "Scene"],
        }
    ]


def test_endless_markers_and_deep_arguments_are_cut_off(frame):
    deep = "[" * 100_000 + "]" * 100_000
    change(frame, f"UPDATE markers SET parent = id; UPDATE argument_sets SET json = '{deep}'")
    (event,) = run_json("events", frame, "--to", 1)
    assert event["markers"] == ["Frame"] * 32
    assert event["arguments"] == deep


def test_passes(frame):
    assert run("passes", frame).splitlines() == [
        "PASS  EVENTS  DRAWS  MARKER         CHECKPOINT  RESOURCE  FORMAT              SIZE",
        "   1     2-3      2  Frame > Scene           1  HDR       R16G16B16A16_FLOAT  2x1",
        " " * 45 + "2  Depth     R32_FLOAT           2x1, 2 samples",
    ]
    (only,) = run_json("passes", frame)
    assert only["checkpoints"] == run_json("checkpoints", frame, "--pass", 1)


def test_checkpoint_filters(frame):
    def ids(*words):
        return [checkpoint["id"] for checkpoint in run_json("checkpoints", frame, *words)]

    assert ids() == [1, 2, 3, 4]
    assert ids("--kind", "Output") == ids("--event", 4) == [3, 4]
    assert ids("--resource", "pool") == [4]


def test_captured_text_stays_text(frame):
    assert r'=../../up\x1b[2J\n"a",\u202e影' in run("checkpoints", frame)
    assert run_json("checkpoints", frame)[2]["resource_name"] == ODD_NAME
    query = "SELECT name, -1 a, NULL b FROM resources WHERE id = 3"
    rows = list(csv.reader(io.StringIO(run("sql", frame, query, "--csv"))))
    assert rows == [["name", "a", "b"], ["'" + ODD_NAME, "-1", ""]]

    change(frame, "UPDATE resources SET name = CAST(x'61ffe4' AS TEXT)")
    assert r"a\xff\xe4" in run("checkpoints", frame)
    assert run_json("checkpoints", frame)[0]["resource_name"] == "a\ufffd\ufffd"


def test_tables_are_cut_only_on_a_terminal(frame):
    query = f"SELECT '{'影' * 60}' AS name, 12345 AS n"
    assert "影" * 60 in run("sql", frame, query)
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 30))
    subprocess.run(["frameproof", "sql", frame, query], stdout=terminal, check=True, timeout=60)
    os.close(terminal)
    shown = b""
    while shown.count(b"\n") < 2:
        shown += os.read(screen, 4096)
    os.close(screen)
    assert shown.decode().splitlines()[1] == "影" * 10 + "...  12345"


def test_sql(frame):
    assert run_json("sql", frame, "select 1 a, 0.5 a, x'0aff' b, null c; -- done\r\n") == [
        {"a": 1, "a:2": 0.5, "b": "0aff", "c": None}
    ]
    query = "SELECT key FROM events, json_each(arguments) WHERE call = 'Dispatch'"
    assert run("sql", frame, query) == "key\nX\n"
    assert {"name": "reason"} in run_json(
        "sql", frame, "SELECT name FROM pragma_table_info('gaps')"
    )
    assert run_json("sql", frame, "SELECT * FROM shaders") == []


def test_export_one(frame, tmp_path):
    def export(name, *words):
        run("export", frame, "--checkpoint", *words, "-o", tmp_path / name)
        return tmp_path / name

    assert pixels(export("hdr.PNG", 1)) == ((2, 1), [(188, 255, 0), (0, 255, 0)])
    assert pixels(export("d.png", 2)) == ((2, 1), [(0, 0, 0), (255, 255, 255)])
    assert pixels(export("d.png", 2, "--sample", 1)) == ((2, 1), [(255, 255, 255), (0, 0, 0)])
    assert export("d.Raw", 2).read_bytes() == struct.pack("<4f", 0.9, 1, 0.5, 0.25)
    assert export("d.raw", 2, "--sample", 1).read_bytes() == struct.pack("<2f", 0.5, 0.25)
    assert export("pool.raw", 4).read_bytes() == b"abcdefgh"


def test_export_never_replaces_the_capture(frame):
    frame = frame.rename(frame.with_suffix(".raw"))
    assert "the capture itself" in run("export", frame, "--checkpoint", 1, "-o", frame, code=2)


def test_export_all(frame, tmp_path):
    folder = tmp_path / "new" / "pictures"
    result = run_json("export", frame, "--all", "-o", folder)
    names = ["0001-target-HDR.png", "0002-target-Depth.png", "0003-output-up_2J_a.png"]
    assert [file["path"] for file in result["files"]] == [str(folder / name) for name in names]
    assert sorted(os.listdir(folder)) == names
    assert pixels(folder / names[2]) == ((2, 2), [(level,) * 3 for level in (1, 2, 3, 4)])

    change(frame, "UPDATE checkpoints SET format = 'AYUV' WHERE id = 1")
    assert "checkpoint 1 was left out" in run("export", frame, "--all", "-o", folder, code=3)


def test_pixel_takes_no_value_from_a_tile_that_it_cannot_place(frame):
    with open_frame(frame) as db:
        sky = add_resource(db, "Sky", "R32_UINT")
        add_copy(db, sky, b"a tile", "tile", 1, width=6)
        add_copy(db, sky, b"abcd", "output", 4, format="R32_UINT")
    found = run_json("pixel", frame, "--resource", sky, 0, 0)
    assert [step["kind"] for step in found["history"]] == ["output"]
    assert [write["kind"] for write in found["missing"]] == ["tile"]


def test_pixel_names_what_changed_it(frame):
    with open_frame(frame) as db:
        sky = add_resource(db, "Sky", "R16G16_TYPELESS", width=2, height=2)
        shape = {"width": 2, "height": 2, "format": "R16G16_SINT"}

        def image(*last, first=0):
            return struct.pack("<8h", first, 0, 0, 0, 0, 0, *last)

        add_copy(db, sky, image(1, 2), "initial", 1, **shape | {"format": "R16G16_TYPELESS"})
        add_copy(db, sky, image(-3, 2), "target", 3, **shape | {"pass": 1})
        add_copy(db, sky, image(-3, 2, first=9), "output", 4, **shape)
        add_copy(db, sky, image(-3, 7), "output", 4, **shape)
        add_copy(db, sky, image(0, 0), "present", 5, **shape)
    assert run("pixel", frame, "--resource", "sky", 1, 1).splitlines() == [
        "Sky at 1, 1: R16G16_SINT",
        "FROM          KIND     EVENT   R  G     BYTES  CHANGED BY",
        "contents 1    initial      1   1  2  01000200",
        "checkpoint 5  target       3  -3  2  fdff0200  pass 1: Frame > Scene",
        "checkpoint 6  output       4  -3  2  fdff0200",
        "checkpoint 7  output       4  -3  7  fdff0700  Dispatch 4: Frame",
        "checkpoint 8  present      5   0  0  00000000  work before event 5",
    ]
    history = run_json("pixel", frame, "--resource", sky, 1, 1)["history"]
    assert [step["changed"] for step in history] == [None, True, False, True, True]
    assert history[1] == {
        "checkpoint": 5,
        "contents": None,
        "kind": "target",
        "event": 3,
        "call": "DrawIndexedInstanced",
        "pass": 1,
        "markers": ["Frame", "Scene"],
        "format": "R16G16_SINT",
        "channels": "RG",
        "value": [-3, 2],
        "bytes": "fdff0200",
        "changed": True,
    }


def test_pixel_blames_no_single_draw_of_a_pass(frame):
    change(frame, "INSERT INTO markers VALUES (3, 2, 'First', 2, 2); UPDATE passes SET marker = 3")
    (step,) = run_json("pixel", frame, "--resource", 1, 0, 0)["history"]
    assert step["markers"] == ["Frame", "Scene"]


def test_pixel_finds_its_part_of_the_resource(frame):
    def values(resource, *words):
        history = run_json("pixel", frame, "--resource", resource, *words)["history"]
        return [step["value"] for step in history]

    with open_frame(frame) as db:
        array = add_resource(db, "Array", "D24_UNORM_S8_UINT", width=4, mips=2, slices=2)
        part = {"width": 2, "mip": 1, "slice": 1}
        add_copy(db, array, bytes([5, 6]), "target", 2, format="R8_UINT", plane=1, **part)
        depth = struct.pack("<2I", 0, 0x12FFFFFF)
        add_copy(db, array, depth, "target", 2, format="R24_UNORM_X8_TYPELESS", **part)
        volume = add_resource(db, "Volume", "R32_FLOAT", depth=4)
        odd = struct.pack("<2f", float("nan"), float("-inf"))
        add_copy(db, volume, odd, "output", 4, format="R32_FLOAT", start=1, depth=2)
    assert values(array, 1, 0, "--mip", 1, "--slice", 1, "--plane", 1) == [[6]]
    assert values(array, 1, 0, "--mip", 1, "--slice", 1) == [[1]]
    assert values(array, 1, 0, "--mip", 1) == values(array, 1, 0, "--slice", 1) == []
    slices = [values(volume, 0, 0, "--slice", z) for z in range(4)]
    assert slices == [[], [["NaN"]], [["-Infinity"]], []]
    assert values("Depth", 1, 0, "--sample", 1) == [[0.25]]
    assert struct.pack("<f", *values("Depth", 0, 0)[0]) == struct.pack("<f", 0.9)


def add_buffer(frame, data, **more):
    with open_frame(frame) as db:
        buffer = add_resource(db, "Rows", None, width=len(data) + more.get("start", 0))
        return add_copy(db, buffer, data, "initial", 1, width=len(data), **more)


def test_buffer_shows_words_without_a_layout(frame):
    assert run("buffer", frame, "--checkpoint", 4).splitlines() == [
        "Pool: rows 0 to 0 of 1, 16 bytes each, as words",
        "ROW  BYTE        +0        +4  +8  +12",
        "  0     0  64636261  68676665   ?    ?",
    ]


def test_buffer_pages_through_a_given_layout(frame):
    data = b"".join(struct.pack("<3fI4e", i, 0.1, -2, 70 + i, 1, 2, 3, 0.5) for i in range(5))
    contents = add_buffer(frame, data, start=1000)
    words = ["buffer", frame, "--contents", contents, "--layout"]
    words += ["float3 position; uint id; half2 uv[2]"]
    assert run(*words, "--first", 3, "--count", 9).splitlines() == [
        "Rows: rows 3 to 4 of 5, 24 bytes each, as given",
        "ROW  BYTE  position      id  uv",
        "  3  1072  (3, 0.1, -2)  73  (1, 2, 3, 0.5)",
        "  4  1096  (4, 0.1, -2)  74  (1, 2, 3, 0.5)",
    ]
    page = run_json(*words, "--offset", 1048, "--count", 1)
    assert (page["layout"], page["stride"], page["total_rows"]) == ("given", 24, 3)
    assert page["columns"][2] == {"name": "uv", "type": "half2[2]", "offset": 16}
    assert [(row["offset"], row["values"][1]) for row in page["rows"]] == [(1048, 72)]


@pytest.mark.parametrize(("bound_at", "rows"), [(8, [[8, 1], [16, 3]]), (4, [[12, 2]])])
def test_buffer_follows_reflection_from_the_first_whole_row(frame, bound_at, rows):
    member = {"name": "age", "type": "int", "offset": 4, "elements": 0, "stride": 4}
    member |= {"scalar": "int", "rows": 1, "columns": 1, "row_stride": 4, "column_stride": 4}
    place = {"kind": "read_write", "slot": 0, "space": 0, "slots": 1}
    reflection = json.dumps({"bindings": [place | {"size": 8, "members": [member]}]})
    with open_frame(frame) as db:
        checkpoint = add_copy(db, 4, struct.pack("<4i", 0, 1, 2, 3), "output", 4, start=8, width=16)
        shader = {"hash": "ab", "stage": "cs", "size": 0, "order_dependent": 0, "blob": ""}
        insert(db, "shaders", reflection=reflection, **shader)
        insert(db, "pipeline_shaders", 9, "cs", "ab")
        insert(db, "draw_rows", event=4, kind="dispatch", indirect=0, pipeline=9, indexed_draw=0)
        insert(db, "binding_rows", id=1, stage="cs", resource=4, writes=1, start=bound_at, **place)
        insert(db, "binding_sets", 1, 1)
        insert(db, "draw_sets", 4, 0, 1)
    page = run_json("buffer", frame, "--checkpoint", checkpoint)
    assert (page["layout"], page["shader"], page["stride"]) == ("reflection", "ab", 8)
    shown = [[row["offset"], *row["values"]] for row in page["rows"]]
    assert [row for row in shown if None not in row] == rows


def test_buffer_at_an_event(frame):
    with open_frame(frame) as db:
        add_copy(db, 4, struct.pack("<2i", -1, 2), "initial", 1, width=8)

    def values(event):
        page = run_json(
            "buffer", frame, "--resource", "Pool", "--event", event, "--layout", "int a"
        )
        return [row["values"][0] for row in page["rows"]]

    assert values(4) == [-1, 2]
    assert values(5) == list(struct.unpack("<2i", b"abcdefgh"))


@pytest.mark.parametrize(
    ("layout", "stride", "columns", "last"),
    [
        ("uint16_t a; uint b; uint16_t c;", 12, {"a": 0, "b": 4, "c": 8}, 2),
        ("int a; uint64_t b", 16, {"a": 0, "b": 8}, str(3 << 32 | 2)),
        ("int2x3 m", 24, {"m": 0}, [0, 2, 4, 1, 3, 5]),
        ("row_major int2x3 m", 24, {"m": 0}, [0, 1, 2, 3, 4, 5]),
        ("bool a, b[2][2]", 20, {"a": 0, "b": 4}, [True] * 4),
        ("\ufeff// One\r\n\r\nFloat2 a : UV; /* two */ DWORD b;\r\n", 12, {"a": 0, "b": 8}, 2),
        (
            "struct In { int a; half b; }; struct Row { half c; In in[2]; int d };",
            24,
            {"c": 0, "in[0].a": 4, "in[0].b": 8, "in[1].a": 12, "in[1].b": 16, "d": 20},
            5,
        ),
    ],
)
def test_layouts_are_packed_as_structured_buffers(frame, layout, stride, columns, last):
    contents = add_buffer(frame, struct.pack("<16i", *range(16)))
    page = run_json("buffer", frame, "--contents", contents, "--layout", layout)
    assert page["stride"] == stride
    assert {column["name"]: column["offset"] for column in page["columns"]} == columns
    assert page["rows"][0]["values"][-1] == last


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        (" ; ", "empty"),
        ("vec3 a", "unknown type 'vec3'"),
        ("float5 a", "unknown type 'float5'"),
        ("float3", "needs a name after 'float3', but it ends there"),
        ("float a uint b", "needs ';' after 'a', but it has 'uint'"),
        ("float a[0]", "a number from 1 to 65536"),
        ("float a[99999999999999999999]", "a number from 1 to 65536"),
        ("float a[2", "needs ']'"),
        ("float a; int a", "two members named 'a'"),
        ("float a }", "needs a type"),
        ("struct A { }", "needs a type"),
        ("struct A { A a; }", "unknown type 'A'"),
        ("float a /*", "without its */"),
        ("float4 a[65536][65536][65536][65536]", "65536 numbers"),
        ("struct A { int a; }; A many[2000]", "1024 fields"),
        ("int " + "a" * 300, "more than 256 bytes"),
        pytest.param(";" * 20000, "longer than 16384 bytes", id="long"),
    ],
)
def test_bad_layouts_are_explained(frame, layout, cause):
    assert cause in run("buffer", frame, "--checkpoint", 4, "--layout", layout, code=2)
