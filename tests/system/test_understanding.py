"""Holds draws, bindings, constants and diffs to what the sample and the scenes are known to set."""

import json
import re
import shlex
import shutil
import sqlite3
import struct
from contextlib import closing

import pytest
from product import WINDOWS, capture, frameproof, query
from written_frame import ROOT, add_copy, add_resource, change, insert, open_frame

SAMPLE = ["--size", "320x180", "--step", "0.05"]
TABLES = (ROOT / "docs/tables.md").read_text()
FOUNTAIN_COLOURS = [0.1, 0.45, 1, 0, 0.06, 0.55, 2.2, 0, 0.3, 0.4, 4, 0]
SWAPPED_COLOURS = [0.1, 0.45, 1, 0, 2.2, 0.55, 0.06, 0, 0.3, 0.4, 4, 0]


def ask(*words, code=0):
    return json.loads(frameproof(*words, "--json", code=code).stdout)


def capture_sample(folder, *arguments):
    file = folder / "sample.frame"
    capture(file, ["--frame", "20", "--quit"], WINDOWS / "particles.exe", *SAMPLE, *arguments)
    return file


def capture_scene(folder, name, *flags):
    file = folder / "scene.frame"
    capture(file, flags, WINDOWS / "scenes.exe", name)
    return file


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    return capture_sample(tmp_path_factory.mktemp("good"))


@pytest.fixture(scope="module")
def bad(tmp_path_factory):
    return capture_sample(tmp_path_factory.mktemp("bad"), "--bug")


def changed(file, folder, sql):
    copy = shutil.copy(file, folder / "changed.frame")
    change(copy, sql)
    return copy


def all_draws(file):
    return [ask("draw", file, draw["event"]) for draw in ask("draws", file)]


def fountain(file):
    (draw,) = [each for each in ask("draws", file, "--marker", "FOUNTAIN") if each["pass"]]
    return ask("draw", file, draw["event"])


def bound(draw, name):
    return next(binding for binding in draw["bindings"] if binding["name"] == name)


def values(draw, name):
    return {entry["name"]: entry["value"] for entry in bound(draw, name)["values"]}


def test_a_draw_shows_what_the_sample_set(good):
    draw = fountain(good)
    assert (draw["pipeline_name"], draw["topology"]) == ("Billboards", "TRIANGLESTRIP")
    assert draw["markers"] == ["Particles", "Fountain"]
    assert [shader["stage"] for shader in draw["shaders"]] == ["vs", "ps"]
    assert draw["pipeline_state"]["BlendState"]["RenderTarget"][0]["BlendEnable"]
    (port,) = draw["state"]["viewports"]
    assert (port["width"], port["height"]) == (320, 180)
    target = draw["bindings"][0]
    assert (target["kind"], target["resource_name"]) == ("target", "HDR colour")
    assert bound(draw, "scene_depth")["resource_name"] == "Scene depth"
    assert bound(draw, "pool")["resource_name"] == "Fountain pool"
    emitter = values(draw, "Emitter")
    assert emitter["gravity"] == [0, -7, 0]
    assert emitter["colours"] == FOUNTAIN_COLOURS
    assert (emitter["time_step"], emitter["frame"]) == (0.05, 20)
    assert emitter["capacity"] == draw["instances"]


def test_each_constant_buffer_of_a_ring_has_its_own_names(good):
    draw = fountain(good)
    first, second = bound(draw, "Frame"), bound(draw, "Emitter")
    assert first["resource"] == second["resource"]
    words = ["buffer", good, "--resource", first["resource"], "--event", draw["event"], "--offset"]
    for binding in (first, second):
        page = ask(*words, binding["start"])
        (row,) = page["rows"]
        names = [column["name"] for column in page["columns"]]
        assert dict(zip(names, row["values"], strict=True)) == values(draw, binding["name"])
    assert ask(*words, second["start"] + 16)["layout"] == "words"


def test_a_mesh_has_its_buffers_and_layout(good):
    draw = ask("draw", good, ask("draws", good, "--pass", 1)[0]["event"])
    kinds = {binding["kind"]: binding for binding in draw["bindings"]}
    assert kinds["depth_target"]["resource_name"] == "Shadow map"
    assert kinds["vertex_buffer"]["resource_name"] == "Stone vertices"
    assert kinds["vertex_buffer"]["stride"] == 24
    assert kinds["index_buffer"]["format"] == "R16_UINT"
    assert kinds["index_buffer"]["size"] == 2 * draw["vertices"]
    assert [element["offset"] for element in draw["input_layout"]] == [0, 12]
    assert re.search(
        r"CullMode: +D3D12_", frameproof("draw", good, draw["event"], "--state").stdout
    )


def test_nested_types_are_laid_out_as_the_compiler_does(tmp_path, good):
    shutil.copy(ROOT / "tests/system/nested_types.ps.dxbc", tmp_path / "billboard.ps.dxbc")
    file = capture_sample(tmp_path, "--shaders", tmp_path)
    draw = fountain(file)
    x, y, z = values(draw, "Emitter")["origin"]
    assert values(draw, "Seen") == {
        "by_columns": [x, 0, y, 7.6, z, 0],
        "outer.first": 0,
        "outer.inner[0].pair": [2.3, 0],
        "outer.inner[0].whole": 0,
        "outer.inner[1].pair": [0.1, 0.45],
        "outer.inner[1].whole": struct.unpack("<i", struct.pack("<f", 1))[0],
        "by_rows": [0.06, 0.55, 2.2, 0.3, 0.4, 4],
        "spread": [0.022, 1],
    }
    (first,) = ask("diff", good, file, code=1)["changes"]
    assert (first["kind"], first["what"]) == ("shaders", "ps")


def test_a_resource_has_its_history(good):
    (pool,) = ask("resources", good, "--name", "fountain POOL")
    assert (pool["reads"], pool["writes"]) == (1, 1)
    history = ask("resource", good, pool["id"])["history"]
    assert [(step["action"], step["state_after"]) for step in history] == [
        ("contents", None),
        ("barrier", "UNORDERED_ACCESS"),
        ("write", None),
        ("checkpoint", None),
        ("barrier", "NON_PIXEL_SHADER_RESOURCE"),
        ("read", None),
    ]
    assert "COMMON to UNORDERED_ACCESS" in frameproof("resource", good, pool["id"]).stdout
    assert len(ask("draws", good, "--resource", pool["id"])) == 2


def test_text_names_what_ids_and_addresses_stand_for(good):
    events = frameproof("events", good).stdout
    for words in (
        "BeginEvent('Ground')",
        "'Ground vertices'",
        "view of 17 'Scene depth'",
        " of heap ",
    ):
        assert words in events
    assert "0x" not in events
    assert ask("resource", good, "hdr colour")["name"] == "HDR colour"
    assert f" of {len(ask('checkpoints', good))} checkpoints" in frameproof("check", good).stdout


def test_vertices_follow_their_layout_and_state_is_whole(good):
    (ground,) = ask("draws", good, "--marker", "ground")
    rows = ask("buffer", good, "--resource", "ground vertices", "--event", ground["event"])
    assert (rows["layout"], rows["rows"][0]["values"]) == (
        "input_layout",
        [[120, 0, 120], [0, 1, 0]],
    )
    mesh = ask("mesh", good, ground["event"])
    assert (mesh["source"], mesh["position"]) == ("live", "POSITION")
    assert [each["index"] for each in mesh["vertices"]] == [0, 1, 2, 0, 2, 3]
    assert "FILTER_COMPARISON" in frameproof("draw", good, ground["event"], "--state").stdout


def test_a_shader_has_reflection_and_text(good):
    (listed,) = [shader for shader in ask("shaders", good) if shader["stage"] == "cs"]
    shader = ask("shader", good, listed["hash"][:8].upper())
    assert [pipeline["name"] for pipeline in shader["pipelines"]] == ["Simulate"]
    assert shader["draws"] == len(ask("draws", good, "--shader", listed["hash"])) > 20
    assert "dcl_thread_group 64, 1, 1" in shader["disassembly"]
    assert re.search(r"gravity +float3 +32\n", frameproof("shader", good, listed["hash"]).stdout)


def test_find_looks_everywhere(good):
    def kinds(word):
        return {match["kind"] for match in ask("find", good, word)}

    assert kinds("fOUNTAIN") == {"marker", "resource"}
    assert kinds("billboards") == {"pipeline"}
    assert kinds("gravity") == {"constant"}
    assert kinds("scene_depth") == {"binding"}
    assert kinds("dispatch") == {"call"}
    assert kinds(ask("shaders", good)[0]["hash"][:10]) == {"shader"}
    assert kinds("%") == kinds("' OR 1 --") == set()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["draw", 99999], r"events run from 1 to \d+"),
        (["draw", 1], r"ExecuteCommandLists, not a draw or a dispatch; the nearest is \d+"),
        (["draws", "--pass", 99], r"passes run from 1 to \d+"),
        (["resource", 99999], r"resources run from \d+ to \d+"),
        (["shader", "xyz"], "no shader whose hash starts with 'xyz'"),
        (["shader", ""], "give more digits"),
        (["find", ""], "nothing to find"),
    ],
)
def test_a_wrong_id_says_what_is_valid(good, words, message):
    assert re.search(message, frameproof(words[0], good, *words[1:], code=2).stderr)


def test_damaged_json_is_bad_input(good, tmp_path):
    event = fountain(good)["event"]
    for damage in ("'{'", "'{\"bindings\": [1]}'", "printf('%.9999c', '[')"):
        file = changed(good, tmp_path, f"UPDATE shaders SET reflection = {damage}")
        assert "damaged" in frameproof("draw", file, event, code=2).stderr


def test_root_constants_and_views(tmp_path):
    draws = all_draws(capture_scene(tmp_path, "root_uavs"))
    assert [values(draw, "Arguments")["value"] for draw in draws] == [10, 100, 1, 2]
    assert [bound(draw, "words")["start"] for draw in draws[:3]] == [0, 16, 16]
    assert "words" not in [binding["name"] for binding in draws[3]["bindings"]]
    assert [draw["pass"] for draw in draws] == [None, None, 1, 1]


def test_tables_are_read_as_each_submission_found_them(tmp_path):
    draws = all_draws(capture_scene(tmp_path, "tables_as_they_stand"))
    seen = [bound(draw, "table_words") for draw in draws]
    assert [
        (each["resource_name"], each["slot"], each["start"], each["size"]) for each in seen
    ] == [
        ("late", 3, 16, 16),
        ("early", 3, 0, 16),
    ]
    assert not bound(draws[0], "words")["writes"]


def test_an_unbounded_table_is_one_row_and_constants_are_words(tmp_path):
    file = capture_scene(tmp_path, "unbounded_table")
    (draw,) = all_draws(file)
    constants, table = draw["bindings"]
    assert (constants["values"], constants["words"][:2]) == (None, [5, 9])
    assert (table["space"], table["slots"], table["resource"]) == (1, None, None)
    assert "5i  9i" in frameproof("draw", file, draw["event"]).stdout
    (writable,) = ask("resources", file, "--name", "writable")
    assert "may_write" in [
        step["action"] for step in ask("resource", file, writable["id"])["history"]
    ]


def test_an_indirect_dispatch(tmp_path):
    file = capture_scene(tmp_path, "indirect_dispatch")
    (draw,) = all_draws(file)
    assert (draw["kind"], draw["indirect"], draw["groups_x"]) == ("dispatch", True, None)
    assert values(draw, "Arguments") == {"value": 4, "index": None, "depth": None}
    assert query(file, "SELECT kind, size FROM uses WHERE NOT writes") == [("arguments", 12)]


@pytest.mark.parametrize(
    "scene", ["random_frame", "stream_output", "uav_counter", "mips_slices_and_volumes"]
)
def test_every_checkpoint_has_a_writer(tmp_path, scene):
    file = capture_scene(tmp_path, scene)
    writers = query(
        file,
        "SELECT (SELECT count(*) FROM uses u LEFT JOIN draws d USING (event)"
        " WHERE u.resource = c.resource AND (u.event = c.event OR d.pass = c.pass)"
        " AND (writes OR u.kind = 'depth_target')"
        " AND coalesce(c.mip BETWEEN first_mip AND first_mip + mips - 1, u.start = c.start))"
        " FROM checkpoints c WHERE NOT inferred",
    )
    assert min(writers) > (0,)
    counted = query(file, "SELECT pass, count(*) FROM draws WHERE pass GROUP BY pass")
    assert counted == query(file, "SELECT id, draws FROM passes")


def test_constants_follow_copies_and_overlaps_and_are_never_guessed(tmp_path):
    file = tmp_path / "written.frame"
    with open_frame(file) as db:
        ring, alias, constants = (add_resource(db, name, None, width=32) for name in "abc")
        insert(db, "placements", ring, 99, 0, 32)
        insert(db, "placements", alias, 99, 8, 32)

        def write(event, start, size):
            row = {"event": event, "resource": constants, "kind": "copy", "writes": 1}
            insert(db, "call_uses", **row, start=start, size=size)

        add_copy(db, constants, struct.pack("<3I", 1, 2, 3), "initial", 1)
        add_copy(db, ring, struct.pack("<4I", 10, 11, 12, 13), "cpu_write", 1)
        write(2, 4, 8)
        insert(db, "buffer_copies", 2, alias, 0, constants, 4, 8)
        add_copy(db, ring, struct.pack("<4I", 20, 21, 22, 23), "cpu_write", 3)
        write(4, 0, 8)
        add_copy(db, constants, struct.pack("<I", 7), "output", 5, start=4)
        row = {"kind": "constant_buffer", "stage": "cs", "slot": 0, "space": 0, "slots": 1}
        binding = insert(db, "binding_rows", **row, resource=constants, writes=0, start=0, size=16)
        insert(db, "binding_sets", 1, binding)
        insert(db, "call_names", 1, "Dispatch", "shaders")
        insert(db, "argument_sets", 1, "{}")
        for event in (1, 3, 5, 6):
            insert(db, "event_rows", id=event, call=1, arguments=1)
            insert(db, "draw_rows", event=event, kind="dispatch", indirect=0, indexed_draw=0)
            insert(db, "draw_sets", event, 0, 1)
    assert [draw["bindings"][0]["words"] for draw in all_draws(file)] == [
        [1, 2, 3, None],
        [1, 12, 13, None],
        [None, None, 13, None],
        [None, 7, 13, None],
    ]


def test_disassemble_tells_good_shaders_from_bad(tmp_path):
    shutil.copy(ROOT / "samples/particles/shaders/screen.vs.dxbc", tmp_path / "good.DXBC")
    (tmp_path / "bad.dxbc").write_text("not a shader")
    frameproof("disassemble", tmp_path, code=3)
    assert "vs_5_0" in (tmp_path / "good.DXBC.txt").read_text()
    assert "does not begin with DXBC" in (tmp_path / "bad.dxbc.error").read_text()


def test_two_runs_do_not_differ(good, tmp_path):
    diff = ask("diff", good, capture_sample(tmp_path))
    assert diff["same"]
    assert [(diff["compared"]["checkpoints"],)] == query(good, "SELECT count(*) FROM checkpoints")


def test_diff_ignores_numbers_in_markers(good, tmp_path):
    file = changed(good, tmp_path, "UPDATE markers SET name = name || '7' WHERE parent IS NULL")
    assert ask("diff", good, file)["same"]


@pytest.mark.parametrize(
    ("sql", "kind", "what"),
    [
        ("DELETE FROM event_rows WHERE id = {event}", "calls", "only in A"),
        (
            "UPDATE argument_sets SET json = json_set(json, '$.InstanceCount', 1)"
            " WHERE id = (SELECT arguments FROM event_rows WHERE id = {event})",
            "calls",
            "InstanceCount",
        ),
        (
            "UPDATE pipelines SET state = json_set(state, '$.RasterizerState.DepthBias', 9)"
            " WHERE name = 'Billboards'",
            "state",
            "RasterizerState.DepthBias",
        ),
        (
            "UPDATE binding_rows SET resource = NULL WHERE name = 'scene_depth'",
            "state",
            "ps t1.resource",
        ),
        (
            "UPDATE checkpoints SET blob = (SELECT min(hash) FROM blobs) WHERE pass = 1",
            "results",
            "Shadow map",
        ),
    ],
)
def test_diff_names_the_first_change(good, tmp_path, sql, kind, what):
    file = changed(good, tmp_path, sql.format(event=fountain(good)["event"]))
    (first,) = ask("diff", good, file, code=1)["changes"]
    assert (first["kind"], first["what"]) == (kind, what)


def test_diff_counts_past_its_limit_what_it_would_list(good, bad, tmp_path):
    other = tmp_path / "other.frame"
    capture(other, ["--frame", "9", "--quit"], WINDOWS / "particles.exe", "--size", "160x90")
    change(other, "UPDATE binding_rows SET slot = slot + 9 WHERE kind = 'sampler'")
    change(other, "UPDATE draw_states SET topology = 'POINTLIST'")
    for file in (bad, other):
        listed = ask("diff", good, file, "--limit", 100_000, code=1)
        assert len(listed["changes"]) == listed["total"]
        assert ask("diff", good, file, code=1) == listed | {"changes": listed["changes"][:1]}


@pytest.mark.parametrize(
    ("every", "limit", "total"), [(5999, 1, 1), (7, 1, 857), (2, 1, None), (2, 3000, 3000)]
)
def test_diff_counts_a_thousand_changes_among_many_draws(good, tmp_path, every, limit, total):
    """The fountain's draw is repeated 6,000 times, and some of those get another topology."""
    draw, ((last,),) = fountain(good)["event"], query(good, "SELECT max(id) FROM events")
    many = shutil.copy(good, tmp_path / "many.frame")
    numbers = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 6000)"
    for table, key in (("event_rows", "id"), ("draw_rows", "event"), ("draw_sets", "event")):
        names = query(good, f"SELECT name FROM pragma_table_info('{table}')")
        others = ", ".join(name for (name,) in names[1:])
        rows = f"SELECT {last} + i, {others} FROM n, {table} WHERE {key} = {draw}"
        change(many, f"{numbers} INSERT INTO {table} {rows}")
    state = f"SELECT json FROM draw_states s JOIN draw_rows ON state = s.id WHERE event = {draw}"
    other = changed(many, tmp_path, f"INSERT INTO draw_states VALUES (9999, 'OTHER', ({state}))")
    chosen = f"event > {last} AND (event - {last}) % {every} = 0"
    change(other, f"UPDATE draw_rows SET state = 9999 WHERE {chosen}")
    found = ask("diff", many, other, "--limit", limit, code=1)
    assert (found["total"], len(found["changes"])) == (total, limit)
    assert (found["changes"][0]["event_a"], found["changes"][0]["what"]) == (
        last + every,
        "topology",
    )
    assert found["passes"] == ask("diff", many, many)["passes"]
    said = frameproof("diff", many, other, "--limit", limit, code=1).stdout
    assert ("More than 1000 changes" in said) == (total is None)


def test_diff_finds_the_planted_bug(good, bad):
    changes = ask("diff", good, bad, "--limit", 1000, code=1)["changes"]
    assert changes[0]["what"] == "cs b1 Emitter.colours"
    assert (changes[0]["a"], changes[0]["b"]) == (FOUNTAIN_COLOURS, SWAPPED_COLOURS)
    assert {each["markers"][-1] for each in changes if each["kind"] != "results"} == {"Fountain"}
    assert next(each["what"] for each in changes if each["kind"] == "results") == "HDR colour"


def walk_through(page, files):
    """Runs each command of the page, and wants the lines that it shows, in order."""
    text = (ROOT / "docs" / page).read_text()
    steps = re.findall(r"^```console\n\$ frameproof (.*?)\n(.*?)^```", text, re.M | re.S)
    assert len(steps) >= 3
    for command, shown in steps:
        words = [files.get(word, word) for word in shlex.split(command)]
        printed = frameproof(*words, code=int(words[0] in ("diff", "check"))).stdout
        # The last digits of what was drawn depend on the runtime.
        blur = (
            without_values if words[0] in ("pixel", "mesh", "why", "debug") else (lambda line: line)
        )
        lines = iter(blur(" ".join(line.split())) for line in printed.splitlines())
        for line in shown.splitlines():
            assert line == "..." or blur(" ".join(line.split())) in lines, f"{line}\n{printed}"


def test_the_manual_walks_to_the_planted_bug(good, bad):
    walk_through("finding-a-bug.md", {"good.frame": good, "bad.frame": bad})


def test_the_manual_follows_a_nan(tmp_path):
    walk_through("following-a-nan.md", {"nan.frame": capture_sample(tmp_path, "--nan")})


def without_values(line):
    return re.sub(r"-?\d+\.\d+(e-?\d+)?|\b[0-9a-f]{8,}\b|bit for bit|within rounding", "#", line)


def test_the_manuals_queries_have_answers(good):
    queries = re.findall(r"```sql\n(.*?)```", TABLES, re.S)
    assert len(queries) == 10
    for sql in queries:
        assert ask("sql", good, sql), sql


def test_the_manual_has_every_column(good):
    sections = re.split(
        r"^(?=### `|\| `\w+` \| `(?:id|event|hash|heap|value)`)", TABLES, flags=re.M
    )
    with closing(sqlite3.connect(good)) as db:
        for (table,) in db.execute("SELECT name FROM sqlite_schema WHERE type != 'index'"):
            (section,) = [part for part in sections if re.match(rf"(###|\|) `{table}`", part)]
            for (column,) in db.execute("SELECT name FROM pragma_table_info(?)", [table]):
                assert f"`{column}`" in section, (table, column)
