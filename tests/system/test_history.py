"""Holds what is redone to the known values of tests/programs/fragments.cpp."""

import csv
import functools
import json
import struct

import pytest
from engine import NPM
from product import RUNTIME_FLAGS, WINDOWS, capture, frameproof, on_faulty_runtime, query, verify

from samples import json_of

REDO = []
EACH_WAY = ["each_way_to_fail", "each_way_to_fail_in_dxil"]


@pytest.fixture(autouse=True, params=["cpu", "replay"])
def source(request):
    """Each test runs with no flag, which is on the CPU, and on the driver."""
    REDO[:] = [] if request.param == "cpu" else RUNTIME_FLAGS or ["--runtime", "system"]
    return request.param


once = pytest.mark.parametrize("source", ["replay"], indirect=True)


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    @functools.cache
    def captured(name):
        file = tmp_path_factory.mktemp(name) / "scene.frame"
        done = capture(file, [], WINDOWS / "scenes.exe", name, code=None)
        said = json.loads(done.stdout.splitlines()[0])
        assert "skip" in said or done.returncode == 3 * ('"gap"' in done.stdout), done.stderr
        return file, said.get("skip")

    def file_of(name):
        file, lack = captured(name)
        return pytest.skip(lack) if lack else file

    return file_of


def events(file):
    return [event for (event,) in query(file, "SELECT event FROM draws ORDER BY event")]


def history(file, resource="colour", *words, at=(1, 1)):
    draws = json_of("pixel", file, "--resource", resource, *at, "--draws", *words, *REDO)["draws"]
    assert all(each["replay"]["agrees"] for each in draws if each["kind"] == "draw")
    return draws


def results(draw):
    return [each["result"] for each in draw["fragments"]]


def exported(file, *moment, resource="colour"):
    raw = file.with_suffix(".raw")
    frameproof("export", file, "--resource", resource, *moment, "-o", raw, *REDO)
    return raw.read_bytes()


def words_at(file, *moment, **options):
    return list(memoryview(exported(file, *moment, **options)).cast("I"))


@pytest.mark.parametrize("name", EACH_WAY)
def test_each_fragment_names_the_test_that_it_failed(scene, name):
    file = scene(name)
    clear, *draws = history(file)
    assert (clear["kind"], clear["after"], clear["source"]) == ("clear", [1], "live")
    assert [each["event"] for each in draws] == events(file)
    assert [results(each) for each in draws] == [
        *([each] for each in ("passed", "culling", "scissor", "depth", "stencil", "discard")),
        ["sample_mask"],
        ["passed", "depth", "passed"],
        ["passed", "depth"],
    ]
    assert [each["before"] + each["after"] for each in draws] == [
        [1, 10],
        *[[10, 10]] * 6,
        [10, 82],
        [82, 90],
    ]
    first, culled, _, behind, *_, layers, instances = draws
    assert (first["depth"], first["stencil"]) == (
        {"before": 1, "after": 0.5},
        {"before": 0, "after": 3},
    )
    assert [each["fragments"][0]["front_facing"] for each in (first, culled)] == [True, False]
    assert (behind["fragments"][0]["output"][0], behind["fragments"][0]["depth"]) == (40, 0.75)
    assert [
        (each["primitive"], each["depth"], each["output"][0]) for each in layers["fragments"]
    ] == [(0, 0.375, 80), (1, 0.5, 81), (2, 0.25, 82)]
    assert [layers["fragments"][at]["after"] for at in (0, 2)] == [[80], [82]]
    assert [(each["instance"], each["output"][0]) for each in instances["fragments"]] == [
        (0, 90),
        (1, 100),
    ]


def test_the_history_of_depth_and_of_stencil(scene):
    file = scene(EACH_WAY[0])
    depths = [each["after"][0] for each in history(file, "depth", at=(3, 3))]
    assert depths == [0.5, 0.5, *[0.4375] * 5, 0.25, 0.125]
    stencils = [each["after"][-1] for each in history(file, "depth", "--plane", 1)]
    assert stencils == [3] * 7 + [5, 5]


def test_out_of_depth_bounds(scene):
    assert list(map(results, history(scene("out_of_depth_bounds")))) == [
        ["passed"],
        ["depth_bounds"],
    ]


def test_each_sample_has_its_own_history(scene):
    file = scene("one_sample_of_four")
    masked, drawn = (history(file, "colour", "--sample", sample)[1:] for sample in (1, 2))
    assert [(each["after"], results(each)) for each in masked] == [([5], ["passed"])] + [
        ([5], ["sample_mask"])
    ] * 2
    assert [(each["after"], results(each)) for each in drawn] == [
        ([value], ["passed"]) for value in (5, 7, 9)
    ]


def test_uav_writes_and_copies_are_listed_with_the_draws(scene):
    def steps(name, resource):
        return [(each["kind"], each["after"][0]) for each in history(scene(name), resource)]

    assert steps("target_that_may_not_wait", "a") == [("draw", 1), ("read_write", 11)]
    assert steps("inputs_that_transfers_wrote", "copied") == [("copy", pytest.approx(0.4))]


def test_a_command_has_its_own_constants_and_leaves_its_own_bytes(scene):
    file = scene("records_with_every_kind_of_root_view")
    (event,) = events(file)
    bindings = json_of("draw", file, event, "--command", 1)["bindings"]
    assert [each["values"][0]["value"] for each in bindings if each.get("values")] == [2, 200]
    first = words_at(file, "--after", event, "--command", 0, resource="words")
    assert first == [151, 161, 171, 181, 0, 0, 0, 0]


def test_a_target_at_any_draw_and_its_source(scene, source):
    file = scene(EACH_WAY[0])
    first, _, scissored, *_, last = events(file)
    assert words_at(file, "--after", scissored) == [10] * 15 + [30]
    assert words_at(file, "--event", scissored) == [10] * 16
    pixel = ["pixel", file, "--resource", "colour", 3, 3]
    redone = json_of(*pixel, "--after", scissored, *REDO)
    ((checkpoint,),) = query(file, "SELECT min(id) FROM checkpoints WHERE kind = 'target'")
    assert redone["source"] == source and redone["history"][-1]["value"] == [30]
    assert [
        redone["replay"][key] for key in ("first_event", "last_event", "checkpoint", "agrees")
    ] == [first, last, checkpoint, True]
    assert json_of(*pixel, "--after", last, *REDO)["source"] == "live"
    assert json_of(*pixel, "--after", scissored, "--runtime", "none", code=3)["source"] == "unknown"


@once
def test_a_reserved_texture_is_put_together_from_its_tiles(scene):
    file = scene("tiles_of_a_huge_texture")
    ((texture,),) = query(file, "SELECT id FROM resources WHERE memory = 'reserved'")
    for (x, y), value in {(0, 0): 1, (7 * 128, 30 * 128): 11, (128, 0): 0}.items():
        found = json_of("pixel", file, "--resource", texture, x, y, "--event", events(file)[0])
        assert found["history"][-1]["value"] == [value]


def test_a_pass_that_draws_nothing_has_no_history(scene):
    assert history(scene("query_from_an_earlier_frame"), "hidden") == []


def test_a_render_pass_that_resolves_still_has_its_mesh(scene):
    file = scene("render_pass_that_resolves_and_discards")
    assert json_of("mesh", file, events(file)[0], "--stage", "out", *REDO)["total_rows"] == 3


@once
def test_no_driver_runs_unless_a_runtime_is_named(scene, tmp_path):
    file = scene(EACH_WAY[0])
    event = events(file)[2]
    for words in [
        ["pixel", file, "--resource", "colour", 1, 1, "--draws"],
        ["export", file, "--resource", "colour", "--after", event, "-o", tmp_path / "a.png"],
        [
            "export",
            file,
            "--resource",
            "colour",
            "--after",
            event,
            "--overlay",
            "depth",
            "-o",
            tmp_path / "a.png",
        ],
        ["mesh", file, event, "--stage", "out"],
    ]:
        without_wine = {"PATH": str(tmp_path)}
        assert "redone on the CPU" in frameproof(*words, added=without_wine).stderr
        assert "--runtime system" in frameproof(*words, "--runtime", "None", code=3).stderr


@once
def test_a_redone_pass_that_departs_from_its_checkpoint_says_so(scene):
    file = scene(EACH_WAY[0])
    words = ["pixel", file, "--resource", "colour", 1, 1, "--after", events(file)[2], "--json"]
    done = on_faulty_runtime("skip:2", *words, code=1)
    assert json.loads(done.stdout)["replay"]["agrees"] is False


@pytest.mark.parametrize("name", EACH_WAY)
def test_overlays(scene, name):
    file = scene(name)
    first, culled, scissored, behind, stencilled, *_, last = events(file)

    def marks(kind, event):
        return list(exported(file, "--after", event, "--overlay", kind))

    assert marks("highlight", behind) == [1] * 16
    assert (marks("depth", first), marks("depth", behind)) == ([1] * 16, [2] * 16)
    assert (marks("stencil", behind), marks("stencil", stencilled)) == ([1] * 16, [2] * 16)
    assert marks("overdraw", scissored) == [1] * 15 + [2]


def test_each_indirect_command_is_a_draw(scene, tmp_path):
    file = scene("commands_over_one_another")
    (event,) = events(file)
    draws = history(file)
    assert [(each["command"], each["after"], len(each["fragments"])) for each in draws] == [
        (0, [10], 1),
        (1, [11], 2),
        (2, [30], 3),
    ]
    assert words_at(file, "--after", event, "--command", 1) == [11] * 16
    assert words_at(file, "--event", event, "--command", 1) == [10] * 16
    assert json_of("draw", file, event, "--command", 1)["vertices"] == 6
    mesh = json_of("mesh", file, event, "--command", 2, "--stage", "out", *REDO)
    assert [each["values"]["SHADE"] for each in mesh["vertices"]] == [[10]] * 3 + [[20]] * 3 + [
        [30]
    ] * 3
    cut = tmp_path / "cut.frame"
    frameproof("cut", file, "--event", event, "--command", 1, "-o", cut, *REDO)
    assert words_at(cut, "--after", events(cut)[-1]) == [11] * 16
    assert verify(cut)["identical"] > 0


def test_an_index_leads_to_its_texture_and_its_sampler(scene):
    file = scene("texture_chosen_by_a_constant")
    event = events(file)[1]

    def slot(array, index):
        (found,) = json_of("draw", file, event, "--slots", array, "--first", index, "--count", 1)[
            "slots"
        ]
        return found

    texture = slot("materials", 5)
    assert [texture[key] for key in ("index", "slot", "resource_name")] == [5, 8, "material 5"]
    assert "MIRROR" in slot("samplers", 1)["detail"]["AddressU"]
    views, samplers = (heap for heap in json_of("descriptors", file) if heap["captured"])
    assert (views["captured"], samplers["captured"]) == (8, 2)
    parameters = json_of("draw", file, event)["root_layout"]["parameters"]
    assert [each["type"] for each in parameters] == ["constants", "table", "table"]
    assert words_at(file, "--after", event) == [105] * 16


def corners(mesh):
    return sorted(
        (*each["values"]["SV_Position"], *each["values"]["SHADE"]) for each in mesh["vertices"]
    )


def test_the_mesh_after_each_stage(scene):
    file = scene("tessellated_and_mirrored")
    (event,) = events(file)

    def after(stage):
        return corners(json_of("mesh", file, event, "--stage", stage, *REDO))

    def triangle(side, depth, shade):
        return [(side * x, y, depth, 1, shade) for x, y in [(-1, -3), (-1, 1), (3, 1)]]

    assert after("vs") == triangle(1, 0.5, 7)
    assert after("ds") == triangle(1, 0.25, 107)
    assert after("out") == sorted(triangle(1, 0.25, 1107) + triangle(-1, 0.25, 2107))
    (draw,) = history(file)
    assert [each["output"][0] for each in draw["fragments"]] == [1107, 2107]


def test_the_mesh_of_a_mesh_shader(scene):
    file = scene("mesh_and_amplification")
    mesh = json_of("mesh", file, events(file)[0], "--stage", "out", *REDO)
    halves = [
        (x + half, y, 0, 1, shade)
        for half, shade in enumerate([105, 205])
        for x in (-1, 0)
        for y in (-1, 1)
    ]
    assert (mesh["stage"], mesh["total_primitives"], corners(mesh)) == ("ms", 4, sorted(halves))


@pytest.mark.parametrize("name", EACH_WAY)
def test_a_mesh_is_picked_from_a_pixel_and_exported(scene, name, tmp_path):
    file = scene(name)
    words = ["mesh", file, events(file)[-2], "--stage", "out", *REDO]
    picked = json_of(*words, "--pixel", "1,1")["primitives"]
    assert [(each["primitive"], each["depth"]) for each in picked] == [
        (2, 0.25),
        (0, 0.375),
        (1, 0.5),
    ]
    frameproof(*words, "-o", tmp_path / "mesh.csv")
    rows = list(csv.DictReader((tmp_path / "mesh.csv").read_text().splitlines()))
    assert [row["SHADE.x"] for row in rows] == ["80"] * 3 + ["81"] * 3 + ["82"] * 3
    frameproof(*words, "-o", tmp_path / "mesh.glb")
    binary = (tmp_path / "mesh.glb").read_bytes()
    magic, version, size, text_size = struct.unpack_from("<4sIII", binary)
    assert (magic, version, size) == (b"glTF", 2, len(binary))
    gltf = json.loads(binary[20 : 20 + text_size])
    (primitive,) = gltf["meshes"][0]["primitives"]
    assert gltf["accessors"][primitive["indices"]]["count"] == 9
    assert gltf["accessors"][primitive["attributes"]["POSITION"]]["count"] == 9


@pytest.mark.parametrize(
    ("rule", "value"),
    [("solid colour=7,0,0", 7), ("replace stage=ps file=double.hlsl", 180)],
    ids=["solid", "replace"],
)
@once
def test_edits_of_a_dxil_pipeline_go_through_dxc(scene, tmp_path, rule, value):
    file = scene(EACH_WAY[1])
    (tmp_path / "double.hlsl").write_text(
        "uint4 main(float4 at : SV_Position, uint shade : SHADE) : SV_Target {"
        " return (uint64_t)shade * 2; }"
    )
    words = [
        "replay",
        file,
        "--rule",
        f"{rule} event={events(file)[-1]}",
        "-o",
        "edited.frame",
        *REDO,
    ]
    assert "dxcompiler.dll" in frameproof(*words, cwd=tmp_path, code=2).stderr
    frameproof(*words, cwd=tmp_path, added={"WINEPATH": f"Z:{NPM}/compilers"})
    assert words_at(tmp_path / "edited.frame", "--after", events(file)[-1]) == [value] * 16
