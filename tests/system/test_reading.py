"""The commands that read a capture, on a file that is written here and not by the product."""

import csv
import ctypes
import io
import json
import os
import pty
import sqlite3
import struct
import subprocess
import termios
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
ODD_NAME = '=../../up\x1b[2J\n"a",\u202e影'


class Xxh128(ctypes.Structure):
    _fields_ = (("low", ctypes.c_uint64), ("high", ctypes.c_uint64))


def add_blob(db, data):
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_128bits
    xxh3.restype = Xxh128
    digest = xxh3(data, ctypes.c_size_t(len(data)))
    name = f"{digest.high:016x}{digest.low:016x}"
    packed = ctypes.create_string_buffer(len(data) + 100)
    size = ctypes.CDLL("libzstd.so.1").ZSTD_compress(
        packed, ctypes.c_size_t(len(packed)), data, ctypes.c_size_t(len(data)), 1
    )
    chunk = insert(db, "chunks", None, bytes.fromhex(name), len(data), packed.raw[:size])
    insert(db, "blobs", name, len(data), struct.pack("<q", chunk))
    return name


def insert(db, table, *values, **named):
    columns = f"({', '.join(named)})" if named else ""
    values = values or tuple(named.values())
    marks = ", ".join("?" * len(values))
    return db.execute(f"INSERT INTO {table} {columns} VALUES ({marks})", values).lastrowid


def add_checkpoint(db, name, resource_format, data, **given):
    row = dict.fromkeys(("subresource", "inferred", "order_dependent", "mip", "slice"), 0)
    row |= {"plane": 0, "start": 0, "width": 2, "height": 1, "depth": 1, "samples": 1}
    row |= {"event": 3, "kind": "target", "pass": 1, "format": resource_format} | given
    extent = {key: row[key] for key in ("width", "height", "depth", "samples")}
    resource = insert(
        db,
        "resources",
        name=name,
        dimension="texture2d" if resource_format else "buffer",
        format=resource_format or "UNKNOWN",
        slices=1,
        mips=1,
        memory="default",
        **extent,
    )
    insert(db, "checkpoints", resource=resource, size=len(data), blob=add_blob(db, data), **row)


@pytest.fixture
def frame(tmp_path):
    path = tmp_path / "a 場面.frame"
    with closing(sqlite3.connect(path)) as db:
        db.executescript("PRAGMA application_id = 0x46505246; PRAGMA user_version = 1")
        db.executescript("BEGIN;" + (ROOT / "src/store/schema.sql").read_text())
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
            call_id = insert(db, "call_names", name=call)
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
        db.commit()
    return path


def change(frame, sql):
    with closing(sqlite3.connect(frame)) as db:
        db.executescript(sql)


def run(*words, code=0):
    done = subprocess.run(["frameproof", *map(str, words)], capture_output=True, timeout=60)
    assert done.returncode == code, done.stderr
    return (done.stdout if code == 0 else done.stderr).decode()


def run_json(*words):
    return json.loads(run(*words, "--json"))


def pixels(path):
    with Image.open(path) as image:
        assert image.mode == "RGB"
        return image.size, list(image.getdata())


def test_version_and_help():
    assert "(file format 1)" in run("--version")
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
        (["export", "FILE", "-o", "a.png"], "either --checkpoint ID or --all"),
        (["export", "FILE", "--checkpoint", "9", "-o", "a.png"], "run from 1 to 4"),
        (["export", "FILE", "--checkpoint", "2", "--sample", "2", "-o", "a.raw"], "from 0 to 1"),
        (["export", "FILE", "--checkpoint", "4", "-o", "a.png"], "it is a buffer"),
        (["export", "FILE", "--checkpoint", "1", "-o", "a.gif"], ".png or .raw"),
        (["export", "FILE", "--checkpoint", "1", "-o", "no/a.png"], "folder no does not exist"),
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

    change(frame, "UPDATE checkpoints SET format = 'BC7_UNORM' WHERE id = 1")
    assert "checkpoint 1 was left out" in run("export", frame, "--all", "-o", folder, code=3)
