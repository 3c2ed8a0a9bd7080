"""`find` looks for a value among the constants."""

import json
import math
import struct

import pytest
from product import WINDOWS, capture, frameproof, query
from vulkan_runs import draws_of, scene_file
from written_frame import add_blob, add_copy, add_resource, insert, open_frame

from samples import COMPATIBILITY, json_of

# A name, a scalar type, its columns and rows, its elements, and its bytes. Each starts a register.
MEMBERS = [
    ("tint", "float", 3, 1, 0, struct.pack("<3f", 0.1, -0.55, math.pi)),
    ("count", "int", 1, 1, 0, struct.pack("<i", -7)),
    ("mask", "uint", 1, 1, 0, struct.pack("<I", 2**32 - 1)),
    ("small", "half", 1, 1, 0, struct.pack("<e", 0.3)),
    ("address", "uint64_t", 1, 1, 0, struct.pack("<Q", 2**60 + 1)),
    ("bad", "float", 2, 1, 0, struct.pack("<2f", math.nan, -math.inf)),
    ("turn", "float", 2, 2, 0, struct.pack("<4f", 11, 21, 12, 22)),
    ("translated", "uint", 2, 1, 2, struct.pack("<2I2f", 640, 360, 0.75, 8)),
]
BYTES = b"".join(member[-1].ljust(16, b"\xcd") for member in MEMBERS)


def reflection():
    members = [
        {"name": name, "type": scalar, "offset": 16 * index, "elements": elements, "stride": 8}
        | {"scalar": scalar, "rows": rows, "columns": columns}
        | {"row_stride": 4, "column_stride": 4 * rows}
        for index, (name, scalar, columns, rows, elements, _) in enumerate(MEMBERS)
    ]
    block = {"name": "Block", "kind": "constant_buffer", "slot": 0, "space": 0, "slots": 1}
    return json.dumps({"bindings": [block | {"size": len(BYTES), "members": members}]})


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """Events 1 and 2 have reflection, and 3 has none. Event 4 writes what 5 is given."""
    file = tmp_path_factory.mktemp("written") / "written.frame"
    with open_frame(file) as db:
        buffer = add_resource(db, "buffer", None, width=len(BYTES))
        add_copy(db, buffer, BYTES, "initial", 1)
        shader = {"hash": "ab" * 16, "stage": "cs", "size": 1, "blob": add_blob(db, b"?")}
        insert(db, "shaders", **shader, order_dependent=0, reflection=reflection())
        insert(db, "pipeline_shaders", pipeline=9, stage="cs", shader=shader["hash"])
        row = {"kind": "constant_buffer", "stage": "cs", "slot": 0, "space": 0, "slots": 1}
        row |= {"name": "Block", "resource": buffer, "writes": 0, "start": 0, "size": len(BYTES)}
        insert(db, "binding_sets", 1, insert(db, "binding_rows", **row))
        insert(db, "call_names", 1, "Dispatch", "shaders")
        insert(db, "argument_sets", 1, "{}")
        insert(db, "call_uses", event=4, resource=buffer, kind="copy", writes=1, start=0, size=16)
        for event, pipeline in ((1, 9), (2, 9), (3, None), (5, 9)):
            insert(db, "event_rows", id=event, call=1, arguments=1)
            draw = {"kind": "dispatch", "indirect": 0, "indexed_draw": 0, "pipeline": pipeline}
            insert(db, "draw_rows", event=event, **draw)
            insert(db, "draw_sets", event, 0, 1)
    return file


def found(file, text, kind="value"):
    rows = json.loads(frameproof("find", file, "--json", "--", text).stdout)
    return [row for row in rows if row["kind"] == kind]


@pytest.mark.parametrize(
    ("name", "offset", "spellings"),
    [
        ("tint", 0, ["0.1", ".1", "+0.1F", "1e-1", "0x3DCCCCCD", "\ufeff0.1\r\n"]),
        ("tint", 0, ["0.1,-0.55", "0.1 -.55 3.14", "float3(0.1f, -0.55f, 3.1416)", "[0.1; -0.55]"]),
        ("tint", 8, ["3.14", "3.14159265358979", "3.1415927", "314.2e-2"]),
        ("count", 16, ["-7", "-7.0", "-7i", "0xfffffff9"]),
        ("mask", 32, ["4294967295", "4294967295u", "0xFFFFFFFFu"]),
        ("small", 48, ["0.3", "0.3h"]),
        ("address", 64, [str(2**60 + 1), hex(2**60 + 1)]),
        ("bad", 80, ["NaN", "nan, -inf"]),
        ("bad", 84, ["-Infinity"]),
        ("turn", 96, ["11, 12, 21, 22", "mat2(11, 21, 12, 22)"]),
        ("translated[0]", 112, ["uint2(640, 360)", "640 360 0.75"]),
        ("translated[1]", 120, ["0.75, 8"]),
    ],
)
def test_a_named_constant_is_found_however_it_is_typed(written, name, offset, spellings):
    for text in spellings:
        named = [row for row in found(written, text) if row["type"] != "word"]
        assert [(row["name"], row["offset"]) for row in named] == [(f"Block.{name}", offset)], text


def test_what_is_only_near_is_not_found(written):
    near = ["3", "3.1", "3.15", "3.1417", "0.55", "-0.5", "7", "inf", str(2**60), "0.1, 3.14"]
    assert [text for text in [*near, "0.1 tint", "(,)", "1e999"] if found(written, text)] == []


def test_a_word_with_no_name_is_tried_as_each_type(written):
    for text, offset, value in (
        ("-0.55", 4, -0.55),
        ("-7", 16, -7),
        ("360, 0.75", 116, [360, 0.75]),
    ):
        (row,) = (row for row in found(written, text) if row["first_event"] == 3)
        assert (row["binding"], row["offset"], row["value"]) == ("cs b0", offset, value)


def test_bytes_that_the_capture_lacks_are_reported_and_never_matched(written):
    def events(text):
        return [(row["last_event"], row["events"]) for row in found(written, text)]

    assert events("0.1") == [(2, 2), (3, 1)]
    assert events("-7") == [(5, 3), (3, 1)]
    assert events("0") == []
    assert [row["first_event"] for row in found(written, "0", "unsearched")] == [5]
    done = frameproof("find", written, "0.1")
    assert "Block.tint" in done.stdout and "not searched at 1 draw or dispatch" in done.stderr
    assert "at most 64 numbers" in frameproof("find", written, "1 " * 65, code=2).stderr


def test_root_constants(tmp_path):
    file = tmp_path / "scene.frame"
    capture(file, [], WINDOWS / "scenes.exe", "root_uavs")
    (row,) = found(file, "100")
    assert (row["name"], row["first_event"]) == ("Arguments.value", draws_of(file)[1])


def test_root_constants_that_an_indirect_command_sets(tmp_path):
    file = tmp_path / "scene.frame"
    capture(file, [], WINDOWS / "scenes.exe", "root_uavs")
    event = draws_of(file)[0]
    ((parameter,),) = query(
        file, "SELECT parameter FROM bindings WHERE event = ? AND kind = 'constants'", event
    )
    with open_frame(file) as db:
        for number, word in enumerate((501, 502)):
            sets = [{"kind": "constants", "parameter": parameter, "first": 0, "words": [word]}]
            command = {"event": event, "number": number, "call": "Dispatch"}
            insert(db, "indirect_commands", **command, sets=json.dumps(sets))
    assert [(row["first_event"], row["command"]) for row in found(file, "502")] == [(event, 1)]
    assert found(file, "10") == []


def test_the_records_of_rays_are_said_to_be_left_out():
    (row,) = found(COMPATIBILITY / "format-1/ray_tracing.frame", "7", "unsearched")
    assert "shader records" in row["reason"]


def test_push_constants_and_uniform_buffers(tmp_path):
    file = scene_file(tmp_path, "push_and_specialisation_constants")
    (row,) = found(file, "3, 9")
    assert (row["binding"], row["first_event"]) == ("cs push constants", draws_of(file)[1])
    cube = tmp_path / "cube.frame"
    frameproof("capture", "-o", cube, "--frame", 2, "--quit", "--", "vkcube", "--width", 64)
    (block,) = (b for b in json_of("draw", cube, *draws_of(cube))["bindings"] if b.get("values"))
    (row,) = found(cube, ", ".join(f"{each:#.4g}" for each in block["values"][0]["value"]))
    assert (row["binding"], row["name"], row["offset"]) == ("vs set 0 binding 0", "ubuf.MVP", 0)
