"""What the commands show of indirect commands, shader tables and acceleration structures."""

import json

import pytest
from product import RUNTIME, RUNTIME_FLAGS, WINDOWS, capture, checkpoint_bytes, frameproof, query


def read(*words):
    return json.loads(frameproof(*words, "--json").stdout)


def captured(folder, scene):
    file = folder / "scene.frame"
    done = capture(file, [], WINDOWS / "scenes.exe", scene, code=None)
    for line in map(json.loads, done.stdout.splitlines()):
        if "skip" in line:
            pytest.skip(line["skip"])
    assert done.returncode == 0, done.stderr
    return file


def last_draw(file):
    return read("draw", file, read("draws", file)[-1]["event"])


def sets(row):
    """Each argument as its kind, and its words or where it points."""
    return [
        (
            each["kind"],
            each.get("words") or each.get("descriptor") or (each["resource_name"], each["start"]),
        )
        for each in row["sets"]
    ]


def uses(file, event):
    sql = "SELECT kind, name, writes, start, size FROM uses JOIN resources ON id = resource"
    return set(query(file, sql + " WHERE event = ?", event))


def certain_findings(file):
    findings = json.loads(frameproof("check", file, "--json", code=None).stdout)["findings"]
    return [each for each in findings if each["certain"]]


def replayed(file, rule, code=0):
    edited = file.with_name("edited.frame")
    done = frameproof("replay", file, "--rule", rule, "-o", edited, *RUNTIME_FLAGS, code=code)
    return done.stderr if code else edited


def last_output(file, name):
    sql = "SELECT max(c.id) FROM checkpoints c JOIN resources r ON r.id = resource"
    ((checkpoint,),) = query(file, sql + " WHERE kind = 'output' AND name = ?", name)
    return list(memoryview(checkpoint_bytes(file, checkpoint)).cast("I"))


needs_another_runtime = pytest.mark.skipif(not RUNTIME, reason="Wine's runtime lacks the feature")


def test_a_cut_starts_from_what_records_with_addresses_drew(tmp_path):
    file = captured(tmp_path, "records_with_addresses_before_a_plain_draw")
    flags = ["--event", last_draw(file)["event"], "-o", tmp_path / "small.frame", *RUNTIME_FLAGS]
    report = read("cut", file, *flags)
    assert (report["verification"]["identical"], report["replayed_checkpoints"]) == (1, [])
    assert len(report["replayed_contents"]) == 1


def test_commands_are_those_within_the_count_and_the_maximum(tmp_path):
    file = captured(tmp_path, "shader_writes_count_and_draws")
    indirect = [draw for draw in read("draws", file) if draw["indirect"]]
    assert [draw["commands"] for draw in indirect] == [0, 1, 2]
    _, second, third = (draw["event"] for draw in indirect)
    assert query(
        file, "SELECT event, number, call, vertices, instances FROM indirect_commands"
    ) == [
        (second, 0, "DrawInstanced", 3, 2),
        (third, 0, "DrawInstanced", 3, 4),
        (third, 1, "DrawInstanced", 3, 8),
    ]
    assert "3 vertices x 8" in frameproof("draws", file).stdout
    assert "3 vertices x 8" in frameproof("draw", file, third).stdout
    assert certain_findings(file) == []


@needs_another_runtime
def test_views_that_commands_set_are_uses(tmp_path):
    file = captured(tmp_path, "records_with_vertex_and_index_buffers")
    draw = last_draw(file)
    assert [sets(command) for command in draw["indirect_commands"]] == [
        [("vertex_buffer", ("left", 0)), ("index_buffer", ("long indices", 0)), ("constants", [1])],
        [("vertex_buffer", ("upload", 48)), ("index_buffer", ("upload", 4)), ("constants", [2])],
    ]
    assert uses(file, draw["event"]) == {
        ("arguments", "records", 0, 0, 112),
        ("target", "colour", 1, None, None),
        ("vertex_buffer", "left", 0, 0, 48),
        ("vertex_buffer", "upload", 0, 48, 48),
        ("index_buffer", "long indices", 0, 0, 24),
        ("index_buffer", "upload", 0, 4, 12),
    }
    assert frameproof("draw", file, draw["event"]).stdout.count("set by each command") == 2
    assert certain_findings(file) == []


@needs_another_runtime
def test_rules_on_commands_with_root_views(tmp_path):
    file = captured(tmp_path, "records_with_every_kind_of_root_view")
    event = last_draw(file)["event"]
    assert {("read_write", "words", 1, 0, 32), ("read_only", "source", 0, 0, 32)} < uses(
        file, event
    )
    assert "its own arguments" in replayed(file, "set all name=constant value=1", code=2)
    skipped = replayed(file, f"skip event={event}")
    assert last_output(skipped, "words") == [0] * 4
    assert query(skipped, "SELECT commands FROM draws") == [(0,)]


@pytest.fixture(scope="module")
def rays(tmp_path_factory):
    return captured(tmp_path_factory.mktemp("rays"), "local_arguments_by_association")


@needs_another_runtime
def test_shader_tables_with_local_arguments(rays):
    draw = last_draw(rays)
    assert [draw[f"groups_{axis}"] for axis in "xyz"] == [3, 1, 1]
    assert [shader["stage"] for shader in draw["shaders"]] == ["lib"]
    assert {"name": "triangles", "kind": "hit_group", "imports": ["on_triangle"]} in draw["exports"]
    assert [(each["kind"], each["name"], each["resource_name"]) for each in draw["bindings"]] == [
        ("acceleration_structure", "scene", "top"),
        ("read_write", "words", "words"),
    ]

    def hit(constant, start, descriptor):
        return [("constants", [constant]), ("read_only", ("source", start)), ("table", descriptor)]

    first, *others = draw["shader_records"]
    assert (first["kind"], first["export"]) == ("ray_generation", "cast")
    assert [(row["kind"], row["number"], row["export"], sets(row)) for row in others] == [
        ("miss", 0, "missed", [("constants", [7])]),
        ("hit_group", 0, "triangles", hit(1, 0, 5)),
        ("hit_group", 1, "triangles", hit(2, 16, 40)),
        ("callable", 0, "scale", [("constants", [3])]),
    ]
    written = {name for _, name, writes, *_ in uses(rays, draw["event"]) if writes}
    assert written == {"words", "first mark", "second mark"}
    shown = frameproof("draw", rays, draw["event"]).stdout
    assert "3x1x1 rays" in shown and "descriptor 40" in shown
    assert certain_findings(rays) == []


@needs_another_runtime
def test_geometry_is_not_the_contents_of_its_structure(rays):
    (top,) = read("resources", rays, "--name", "top")
    history = read("resource", rays, top["id"])["history"]
    assert [step["action"] for step in history] == ["built_from", "read"]
    rows = read("buffer", rays, "--resource", top["id"], "--event", history[1]["event"])["rows"]
    assert rows[0]["values"] == [None] * 4


@needs_another_runtime
def test_rays_can_only_be_skipped(rays):
    assert "only skip works" in replayed(rays, "set all name=local_constant value=1", code=2)
    skipped = replayed(rays, f"skip event={last_draw(rays)['event']}")
    assert last_output(skipped, "words") == [0] * 3


@needs_another_runtime
def test_a_build_uses_its_geometry_and_its_instances(tmp_path):
    file = captured(tmp_path, "top_level_from_instances_that_a_shader_wrote")
    bottom, top = (
        uses(file, event)
        for (event,) in query(file, "SELECT id FROM events WHERE call GLOB 'Build*' ORDER BY id")
    )
    assert ("build", "upload", 0, 0, 36) in bottom
    assert {("build", "instances", 0, 0, 128), ("acceleration_structure", "top", 1, 0, None)} < top
    sql = "SELECT count(*) FROM call_uses WHERE kind = 'acceleration_structure' AND NOT writes"
    assert query(file, sql) == [(2,)]
    assert certain_findings(file) == []


@needs_another_runtime
def test_indirect_rays_have_their_tables(tmp_path):
    draw = last_draw(captured(tmp_path, "indirect_rays"))
    assert [(each["call"], each["groups_x"]) for each in draw["indirect_commands"]] == [
        ("DispatchRays", 3)
    ]
    assert [(row["command"], row["export"]) for row in draw["shader_records"]] == [
        (0, name) for name in ["cast", "missed", "triangles", "boxes"]
    ]


@needs_another_runtime
def test_a_work_graph(tmp_path, monkeypatch):
    monkeypatch.setenv("VKD3D_CONFIG", "enable_experimental_features")
    file = captured(tmp_path, "graph_with_gpu_input_and_local_arguments")
    draw = last_draw(file)
    assert draw["program"] == "graph"
    assert [sets(row) for row in draw["shader_records"]] == [
        [("constants", [3]), ("read_only", ("source", 16)), ("table", 9)]
    ]
    assert {use[:3] for use in uses(file, draw["event"])} == {
        ("arguments", "input", 0),
        ("arguments", "items", 0),
        ("shader_table", "table", 0),
        ("scratch", "backing", 1),
        ("read_only", "source", 0),
        ("read_write", "marks", 1),
        ("read_write", "words", 1),
    }
    assert certain_findings(file) == []
