"""Holds what the commands show to what the GPU saw, in the scenes of planted_values.cpp."""

import functools
import struct

import pytest
from product import RUNTIME_FLAGS, WINDOWS, capture, frameproof, own_copy, query, verify
from written_frame import add_copy, add_resource, insert, open_frame, run

from samples import COMPATIBILITY, json_of

WRITERS = {
    "resolved": ("ResolveSubresource", 51),
    "copied": ("CopyResource", 102),
    "cleared": ("ClearRenderTargetView", 153),
}


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    @functools.cache
    def captured(name, seed=0, flags=()):
        file = tmp_path_factory.mktemp(name) / "scene.frame"
        capture(file, flags, WINDOWS / "scenes.exe", name, seed)
        return file

    return captured


def draws(file):
    return [json_of("draw", file, each["event"]) for each in json_of("draws", file)]


def bound(draw, name):
    (binding,) = [each for each in draw["bindings"] if each["name"] == name]
    return binding


def event_of(file, call):
    ((event,),) = query(file, "SELECT id FROM events WHERE call = ?", call)
    return event


def pixel(file, resource, *words, code=0):
    return json_of("pixel", file, "--resource", resource, 0, 0, *words, code=code)


def first_word(file, origin):
    """Of the copy that a binding's `before` or `after` names."""
    table = "checkpoint" if origin["checkpoint"] else "contents"
    raw = file.with_suffix(".raw")
    frameproof("export", file, f"--{table}", origin[table], "-o", raw)
    return struct.unpack_from("<I", raw.read_bytes(), origin["z"] * 64)[0]


def changes(a, b):
    return json_of("diff", a, b, "--limit", 99, code=1)["changes"]


@pytest.mark.parametrize("name", WRITERS)
def test_an_input_is_what_its_transfer_wrote(scene, tmp_path, name):
    file = scene("inputs_that_transfers_wrote")
    call, level = WRITERS[name]
    reader = draws(file)[-1]
    assert first_word(file, bound(reader, name)["before"]) == level * 0x01010101
    found = pixel(file, name, "--event", reader["event"])
    assert (found["source"], found["history"][0]["bytes"]) == ("live", f"{level:02x}" * 4)
    out = tmp_path / "out.raw"
    frameproof("export", file, "--resource", name, "--event", reader["event"], "-o", out)
    assert out.read_bytes() == bytes([level]) * 64

    text = frameproof("pixel", file, "--resource", name, 0, 0).stdout
    assert text.splitlines()[-1].endswith(f"{level:02x}  {call} {event_of(file, call)}")
    assert "missing" not in text
    before = pixel(file, name, "--event", event_of(file, call))
    assert before["history"][0]["bytes"] == "09" * 4


@pytest.mark.parametrize("name", WRITERS)
def test_a_transfer_with_no_checkpoint_is_named(scene, tmp_path, name):
    file = scene("inputs_that_transfers_wrote", flags=("--kind", "target", "--kind", "output"))
    call = WRITERS[name][0]
    reason = f"no checkpoint holds what {call} {event_of(file, call)} wrote"
    reader = draws(file)[-1]
    origin = bound(reader, name)["before"]
    assert (origin["source"], origin["contents"], origin["reason"]) == ("unknown", None, reason)
    assert reason in frameproof("draw", file, reader["event"]).stdout

    redone = pixel(file, name, "--event", reader["event"])
    assert (redone["source"], redone["replay"]["agrees"]) == ("cpu", None)
    assert redone["history"][-1]["bytes"] == f"{WRITERS[name][1]:02x}" * 4

    found = pixel(file, name, "--event", reader["event"], "--runtime", "none", code=3)
    assert (found["source"], found["history"]) == ("unknown", [])
    assert [write["reason"] for write in found["missing"]] == [reason]
    assert frameproof("pixel", file, "--resource", name, 0, 0).stdout.endswith(reason + "\n")
    out = tmp_path / "out.png"
    words = ["--resource", name, "--event", reader["event"], "-o", out, "--runtime", "none"]
    assert reason in frameproof("export", file, *words, code=3).stderr and not out.exists()


def test_a_released_file_names_the_write_that_it_lacks():
    file = COMPATIBILITY / "format-1/random_frame.frame"
    last_write = (
        "SELECT max(event), call FROM uses JOIN events e ON e.id = event"
        " WHERE resource = ? AND writes AND event < ?"
    )
    named = set()
    for draw in draws(file):
        for binding in draw["bindings"]:
            if binding["name"] == "texels":
                ((event, call),) = query(file, last_write, binding["resource"], draw["event"])
                missing = binding["before"].get("missing")
                assert bool(missing) == (call in ("CopyResource", "ClearRenderTargetView"))
                if missing:
                    assert (missing["event"], missing["call"]) == (event, call)
                    named.add(call)
    assert "CopyResource" in named


def test_the_middle_of_a_pass_is_unknown(scene):
    file = scene("numbered_draws")
    first, second, *_, last = (each["event"] for each in json_of("draws", file, "--pass", 1))

    def target(event):
        return json_of("draw", file, event)["bindings"][0]

    assert first_word(file, target(first)["before"]) == 7
    assert first_word(file, target(last)["after"]) == 1
    for moment, lost in (("before", first), ("after", second)):
        origin = target(second)[moment]
        assert (origin["checkpoint"], origin["missing"]["event"]) == (None, lost)
    assert pixel(file, "plain")["missing"] == []


def add_image_and_calls(db, call, count):
    """One texel that starts as 1, and so many events of one call."""
    image = add_resource(db, "image", "R8_UINT")
    insert(db, "call_names", 1, call, "shaders")
    insert(db, "argument_sets", 1, "{}")
    for event in range(1, count + 1):
        insert(db, "event_rows", id=event, call=1, arguments=1)
    add_copy(db, image, b"\1", "initial", 1, format="R8_UINT")
    return image


def test_a_later_checkpoint_counts_only_if_nothing_wrote_in_between(tmp_path):
    file = tmp_path / "written.frame"
    with open_frame(file) as db:
        image = add_image_and_calls(db, "CopyResource", 6)
        for event in (2, 4):
            insert(db, "call_uses", event=event, resource=image, kind="copy", writes=1)
        add_copy(db, image, b"\4", "transfer", 6, format="R8_UINT", deferred=1)

    def after(event, code=0):
        found = pixel(file, image, "--after", event, code=code)
        return [step["value"] for step in found["history"]], [w["event"] for w in found["missing"]]

    assert [after(1), after(2, 3), after(3, 3)] == [([[1]], []), ([], [2]), ([], [2])]
    assert after(4) == after(5) == after(6) == ([[4]], [])
    assert run("pixel", file, "--resource", image, 0, 0).splitlines()[-2:] == [
        "missing       copy          2  ?      ?  no checkpoint holds what CopyResource 2 wrote",
        "checkpoint 1  transfer      6  4     04  CopyResource 4, or what is missing",
    ]


def test_a_slot_of_a_large_array_is_no_write_in_another_state(tmp_path):
    file = tmp_path / "written.frame"
    with open_frame(file) as db:
        image = add_image_and_calls(db, "Dispatch", 3)
        insert(db, "binding_rows", id=1, kind="read_write", resource=image, writes=1)
        insert(db, "binding_sets", 1, 1)
        insert(db, "barriers", 2, image, "transition", None, "COPY_SOURCE", "UNORDERED_ACCESS")
        for event in (1, 3):
            insert(db, "draw_sets", event, 1, 1)
    assert pixel(file, image, "--after", 1)["history"][0]["value"] == [1]
    (write,) = pixel(file, image, "--after", 3, code=3)["missing"]
    assert (write["event"], write["possible"]) == (3, True)


def test_a_typeless_texture_is_read_as_its_view_reads_it(scene):
    file = scene("typeless_inputs")
    once = pixel(file, "once")
    assert (once["history"][0]["value"], once["format_note"]) == ([0x01010101], None)
    assert "R32_UINT, R32_FLOAT" in pixel(file, "twice")["format_note"]
    (as_float,) = pixel(file, "twice", "--format", "R32_FLOAT")["history"]
    assert as_float["value"] == list(struct.unpack("<f", b"\x42" * 4))
    (draw,) = draws(file)
    formats = [bound(draw, name)["before"]["format"] for name in ("as_uint", "as_float")]
    assert formats == ["R32_UINT", "R32_FLOAT"]


def test_a_typeless_texture_with_no_view_is_not_decoded(scene, tmp_path):
    file = scene("typeless_inputs")
    never = pixel(file, "never")
    assert (never["history"][0]["value"], never["history"][0]["bytes"]) == (None, "03030303")
    assert "no view" in never["format_note"]
    words = ["export", file, "--resource", "never", "-o", tmp_path / "out.exr"]
    assert "R32_FLOAT, R32_UINT, R32_SINT" in frameproof(*words, code=2).stderr
    assert "cannot be read as R8_UINT" in frameproof(*words, "--format", "R8_UINT", code=2).stderr
    frameproof(*words, "--format", "R32_UINT")
    assert b"\3" * 16 in words[-1].read_bytes()


def test_a_binding_leads_to_its_own_part(scene):
    file = scene("parts_of_resources")
    *_, pair, low_layer, high_layer, _, reader, writer = draws(file)
    assert [first_word(file, each["after"]) for each in pair["bindings"][:2]] == [14, 15]
    for draw, layer, value in ((low_layer, 2, 20), (high_layer, 5, 50)):
        target = draw["bindings"][0]
        assert (target["first_slice"], target["slices"]) == (layer, 1)
        assert first_word(file, target["after"]) == value
    assert first_word(file, bound(reader, "face")["before"]) == 13
    assert bound(reader, "fog")["slices"] == 6
    layers = [pixel(file, "fog", "--slice", z, "--event", reader["event"]) for z in range(6)]
    assert [each["history"][0]["value"][0] for each in layers] == [0, 0, 20, 0, 0, 50]
    assert bound(reader, "stencil")["first_plane"] == 1
    assert first_word(file, bound(reader, "stencil")["before"]) == 77 * 0x01010101
    assert [first_word(file, bound(writer, name)["after"]) for name in ("low", "high")] == [
        111,
        222,
    ]
    rows = json_of(
        "buffer", file, "--resource", "pool", "--after", writer["event"], "--offset", 512
    )
    assert [row["values"] for row in rows["rows"]] == [[222], [0], [0], [0]]


def test_a_view_has_every_field(scene):
    file = scene("parts_of_resources", 2)
    reader = draws(file)[-2]
    assert bound(reader, "face")["view"] == {
        "Format": "DXGI_FORMAT_R32_UINT",
        "ViewDimension": "D3D12_SRV_DIMENSION_TEXTURE2DARRAY",
        "Shader4ComponentMapping": "RRR1",
        "MostDetailedMip": 0,
        "MipLevels": 1,
        "FirstArraySlice": 3,
        "ArraySize": 1,
        "PlaneSlice": 0,
        "ResourceMinLODClamp": 0,
    }
    shown = frameproof("draw", file, reader["event"]).stdout
    assert "TEXTURE2DARRAY, Shader4ComponentMapping=RRR1" in shown


def test_diff_blames_the_call_whose_view_changed(scene):
    plain = scene("parts_of_resources")
    first = changes(plain, scene("parts_of_resources", 1))[0]
    assert (first["what"], first["a"], first["b"]) == ("target 0.first_slice", 2, 3)
    assert first["event_a"] == draws(plain)[5]["event"]
    (only,) = changes(plain, scene("parts_of_resources", 2))
    assert (only["what"], only["b"]) == ("cs t1.Shader4ComponentMapping", "RRR1")


def test_a_stripped_shader_has_all_its_constants_and_no_more(scene):
    plain, inside, outside = (scene("long_constants_of_stripped_shaders", n) for n in range(3))
    dispatches = draws(plain)
    assert len(dispatches) >= 2
    for draw in dispatches:
        assert draw["bindings"][0]["words"] == list(range(160))
    found = [(each["what"], each["a"], each["b"]) for each in changes(plain, inside)]
    assert found == [("cs b1.word 100", 100, 7)] * len(dispatches)
    assert json_of("diff", plain, outside)["same"]


def test_null_unbound_and_invalid_are_told_apart(scene):
    file = scene("bindings_with_no_resource")
    (draw,) = draws(file)
    statuses = [bound(draw, name)["status"] for name in ("resolved", "copied", "cleared", "words")]
    assert statuses == ["null", "unbound", "invalid", "bound"]
    assert "a null view" in frameproof("draw", file, draw["event"]).stdout


def test_the_file_of_a_lost_device_says_that_bindings_were_not_captured(tmp_path):
    file = tmp_path / "lost.frame"
    program = own_copy(WINDOWS / "scenes.exe", tmp_path / "program")
    flags = ["--breadcrumbs", "--runtime", WINDOWS / "faulty-runtime"]
    words = ["capture", "-o", file, *flags, "--", program, "accumulates", 0]
    frameproof(*words, added={"FAULT": "remove"}, code=4)
    draw = draws(file)[-1]
    views = [each["status"] for each in draw["bindings"] if each["kind"] != "constants"]
    assert set(views) == {"not_captured"}
    assert "not captured" in frameproof("draw", file, draw["event"]).stdout


def test_copy_tiles_writes_only_its_destination(scene):
    sql = "SELECT name, writes FROM uses JOIN resources ON id = resource ORDER BY event, writes"
    found = query(scene("tiles_there_and_back"), sql)
    assert found == [("upload", 0), ("tiled", 1), ("tiled", 0), ("to", 1)]


def test_a_resource_has_the_name_that_it_had_then(scene):
    file = scene("buffer_with_two_names")
    both = draws(file)
    assert [bound(draw, "words")["resource_name"] for draw in both] == ["early", "late"]
    assert [each["resource_name"] for each in json_of("checkpoints", file)] == ["early", "late"]
    for name, draw in zip(("early", "late"), both, strict=True):
        page = json_of("buffer", file, "--resource", name, "--event", draw["event"])
        assert page["resource_name"] == name
    (found,) = json_of("resources", file, "--name", "early")
    assert [each["name"] for each in json_of("resource", file, found["id"])["names"]] == [
        "early",
        "late",
    ]


def test_markers_that_were_opened_before_the_capture_enclose_it(scene):
    paths = [draw["markers"] for draw in draws(scene("markers_from_before"))]
    assert paths == [["Level", "Scene", "Near"], ["Level"], []]
    filtered = scene("markers_from_before", flags=("--marker", "level"))
    assert len(json_of("checkpoints", filtered)) == 2


def test_the_adapter_is_the_vulkan_device_that_ran(scene):
    report = verify(scene("buffer_with_two_names"))
    listed = json_of("adapters", *RUNTIME_FLAGS)[0]
    for on in (report["captured_on"], report["replayed_on"]):
        assert (on["adapter"], on["driver"]) == (listed["name"], listed["driver"])
        assert on["adapter"].startswith("llvmpipe") and "Mesa" in on["driver"]
