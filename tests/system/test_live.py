"""Rules and profiles in a running program, held to values that are worked out here."""

import csv
import json

import pytest
from product import RUNTIME_FLAGS, WINDOWS, frameproof, own_copy, query, verify
from stepped import Direct3d, Ran, Stepped, Vulkan, hashes_of, until
from vulkan_runs import VALIDATION, complaints, last_words, validated

from samples import CHAIN

KEPT = "The rules stay as they were."
PRINT_THREADS = """#include "frameproof.hlsli"
cbuffer Arguments : register(b0) { uint value; };
[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) { fp_print(id.x, value * 10 + id.x); }
"""


@pytest.fixture(params=[Direct3d, Vulkan], ids=["d3d12", "vulkan"])
def api(request):
    return request.param


@pytest.fixture(scope="module")
def hashes(tmp_path_factory):
    known = {}

    def of(api):
        if api not in known:
            known[api] = hashes_of(api, tmp_path_factory.mktemp("plain"))
        return known[api]

    return of


def test_each_edit_changes_old_lists_and_new_pipelines(api, hashes, tmp_path):
    plain, ps = api.PLAIN, hashes(api)["ps"]
    without_five = plain.word - (5 if api is Direct3d else 15)
    with Stepped(api, tmp_path, rules="") as program:
        assert program.step() == plain
        for rules, changed in (
            ("skip marker='add FIVE'", {"word": without_five}),
            ("solid marker=left colour=40,0,0", {"left": 40}),
            (f"solid ps={ps[:6]} colour=41,0,0\nskip marker=left", {"left": 1, "right": 41}),
            ("state marker=left write_mask=none", {"left": 1}),
            (f"skip ps={ps}", {"left": 1, "right": 1, "samples": 0, "invocations": 0}),
            (
                "\ufeff\r\nSOLID All Colour=42,0,0\r\n".encode("utf-16-le"),
                {"left": 42, "right": 42},
            ),
            ("# Nothing.", {}),
        ):
            program.edit(rules)
            assert [program.step(letter) for letter in "snn"] == [plain._replace(**changed)] * 3
    assert "game.rules:2: 'skip marker=left' applies" in program.notes
    assert "matched nothing" not in program.notes


def test_a_replaced_shader_follows_its_file_and_outlasts_a_bad_one(api, hashes, tmp_path):
    api.write_painter(tmp_path, "value + 100")
    shader, rule = tmp_path / api.SHADER, f"replace ps={hashes(api)['ps'][:8]} file={api.SHADER}"
    with Stepped(api, tmp_path, rules=rule) as program:
        assert program.step() == api.PLAIN._replace(left=107, right=109)
        program.after(lambda: api.write_painter(tmp_path, "value * 2"))
        doubled = api.PLAIN._replace(left=14, right=18)
        assert program.step() == doubled

        whole = shader.read_bytes()
        for tries, half in enumerate((whole[: len(whole) // 8 * 4 + 12], b"nonsense")):
            (tmp_path / "half").write_bytes(half)
            program.after(lambda: (tmp_path / "half").replace(shader))
            assert [program.step(), program.step("n")] == [doubled] * 2
            program.hears("The program goes on with the rules from before.", tries + 1)
        program.after(shader.unlink, answer=KEPT)
        assert program.step() == doubled
        program.after(lambda: api.write_painter(tmp_path, "3"))
        assert program.step() == api.PLAIN._replace(left=3, right=3)
    assert f"{api.SHADER} does not exist" in program.notes


def test_a_bad_edit_is_reported_and_the_last_good_rules_stay(api, tmp_path):
    with Stepped(api, tmp_path, rules="solid marker=left colour=40,0,0") as program:
        solid = api.PLAIN._replace(left=40)
        assert program.step() == solid
        for rules, cause in (
            ("skip all\nsolid marker='le", "game.rules:2: 'solid marker='le': the quote"),
            ("skip event=12", "event= takes the numbers of a capture"),
            ("set all name=value value=1", "set works only in a replay"),
        ):
            program.edit(rules, answer=KEPT)
            assert cause in program.notes
            assert program.step() == solid
        program.after(program.rules.unlink, answer=KEPT)
        assert program.step() == solid
        program.edit("skip marker=nowhere")
        assert program.step() == api.PLAIN
    assert "'skip marker=nowhere' matched nothing" in program.notes


def test_a_capture_holds_what_the_rules_made_of_the_work(api, hashes, tmp_path):
    api.write_painter(tmp_path, "value + 100")
    rules = [f"replace marker=left stage=ps file={api.SHADER}", f"skip cs={hashes(api)['cs']}"]
    file = tmp_path / "edited.frame"
    with Stepped(api, tmp_path, "-o", file, "--profile", "t.json", rules="\n".join(rules)) as run:
        edited = Ran(200 if api is Direct3d else 0, left=107)
        assert [run.step(letter) for letter in "scs"] == [edited] * 3
    assert last_words(file, "left" if api is Direct3d else "colour")[0] == 107
    shaders = {shader for (shader,) in query(file, "SELECT shader FROM pipeline_shaders")}
    assert hashes(api)["ps"] in shaders
    assert query(file, "SELECT value FROM meta WHERE key = 'rules'") == [("\n".join(rules),)]
    verify(file) if api is Direct3d else validated("verify", file)
    frameproof("verify", file, "--runtime", "cpu")
    # The captured step is not timed, and the new shader has a row of its own.
    profile = json.loads((tmp_path / "t.json").read_text())
    draws = {
        row["shaders"]["ps"]: row["calls"] for row in profile["events"] if row["kind"] == "draw"
    }
    assert list(draws.values()) == [2, 2]
    assert set(draws) < shaders
    assert sorted(profile["rules"]) == rules


def test_an_included_file_is_followed_too(hashes, tmp_path):
    part = tmp_path / "part.hlsli"
    part.write_text("#define LEVEL 20\n")
    (tmp_path / "a.hlsl").write_text(
        '#include "part.hlsli"\nuint4 main() : SV_Target { return LEVEL; }\n'
    )
    with Stepped(Direct3d, tmp_path, rules="replace marker=left stage=ps file=a.hlsl") as program:
        assert program.step().left == 20
        program.after(lambda: part.write_text("#define LEVEL 21\n"))
        assert program.step().left == 21
        program.after(lambda: part.write_text("#define LEVEL (\n"))
        assert program.step("n").left == 21
        program.hears("does not compile")
        source = CHAIN.parents[2] / "programs/scenes.add_source.dxbc"
        program.edit(f"replace cs={hashes(Direct3d)['cs']} file={source}")
        assert program.step() == Direct3d.PLAIN._replace(left=21)
        program.hears("t0 of space 0, which the program may not have bound")


def test_a_shader_prints_but_not_in_a_capture(hashes, tmp_path):
    (tmp_path / "print.hlsl").write_text(PRINT_THREADS)
    rule = f"replace cs={hashes(Direct3d)['cs']} file=print.hlsl threads=1-2"
    with Stepped(Direct3d, tmp_path, "-o", "a.frame", rules=rule) as program:
        assert [program.step(), program.step()] == [Ran(200)] * 2
        for call, value in ((1, 5), (2, 7)):
            lines = "".join(f"  thread {x},0,0, line 4: {value * 10 + x}\n" for x in (1, 2))
            program.hears(f"game.rules:1: in frame 1, call {call} printed\n{lines}  other threads")
        assert program.step("c") == Direct3d.PLAIN
        program.hears("is left out of what is captured, since its shader prints")
    verify(tmp_path / "a.frame")


def test_a_shader_of_vulkan_cannot_print(tmp_path):
    (tmp_path / "print.hlsl").write_text(PRINT_THREADS)
    with Stepped(Vulkan, tmp_path, rules="replace all file=print.hlsl") as program:
        assert program.step() == Vulkan.PLAIN
        program.hears("a shader of Vulkan cannot print\nThe program goes on with no rules.")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--rules", "absent.rules"], "absent.rules does not exist"),
        (["--rules", "pass.rules"], "pass= takes the numbers of a capture"),
        (["--rules", "all.rules", "--profile", "all.rules"], "give --profile another name"),
        (["--profile", "no/such/folder.json"], "folder.json"),
        (["--profile", "t.json", "--whole-run"], "cannot be used with --whole-run"),
    ],
)
def test_what_is_wrong_at_the_start_is_refused_then(flags, cause, tmp_path):
    (tmp_path / "pass.rules").write_text("skip pass=1")
    (tmp_path / "all.rules").write_text("skip all")
    done = frameproof("run", *flags, *Vulkan.command(tmp_path), cwd=tmp_path, input="", code=2)
    assert cause in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["all.rules", "pass.rules"]
    assert (tmp_path / "all.rules").read_text() == "skip all"


def counts(profile, kind):
    keys = ("runs", "calls", "counted_calls", "invocations")
    return [tuple(row[key] for key in keys) for row in profile["events"] if row["kind"] == kind]


def test_a_profile_counts_each_shader_and_leaves_the_programs_queries_alone(api, hashes, tmp_path):
    with Stepped(api, tmp_path, "--profile", "t.json") as program:
        assert [program.step(letter) for letter in "ssn"] == [api.PLAIN] * 3
    profile = json.loads(frameproof("time", tmp_path / "t.json", "--json").stdout)
    assert profile == json.loads((tmp_path / "t.json").read_text())
    assert (profile["unit"], profile["runs"], profile["problems"]) == ("submission", 3, [])
    # The program counts the invocations of one of the two draws itself.
    assert counts(profile, "draw") == [(3, 6, 3, 3 * 16)]
    on_lavapipe = "llvmpipe" in profile["replayed_on"]["adapter"]
    each_step = api.DISPATCHES if on_lavapipe else api.DISPATCHES[-1:] * len(api.DISPATCHES)
    assert sorted(counts(profile, "dispatch")) == [(3, *(3 * n for n in row)) for row in each_step]
    for stage in ("ps", "cs"):
        assert {stage: hashes(api)[stage]} in [row["shaders"] for row in profile["events"]]
    for row in profile["events"]:
        assert row["total_us"] == pytest.approx(row["min_us"] + row["median_us"] + row["max_us"])
    assert profile["frame"]["min_us"] > 0


def test_a_profile_outlasts_a_kill_of_everything(api, tmp_path):
    file = tmp_path / "t.json"
    with Stepped(api, tmp_path, "--profile", file) as program:
        program.step(), program.step()
        until(lambda: file.exists() and json.loads(file.read_text())["runs"] == 2, lambda: file)
        program.kill()
    assert "the median of 2 submissions" in frameproof("time", file).stdout


def test_a_profile_of_nothing_replaces_no_file(tmp_path):
    (tmp_path / "t.json").write_text("old")
    done = frameproof(
        "run", "--profile", "t.json", *Vulkan.command(tmp_path), cwd=tmp_path, input=""
    )
    assert "was not written, since no draw or dispatch was timed" in done.stderr
    assert (tmp_path / "t.json").read_text() == "old"


@pytest.fixture(scope="module")
def cube(tmp_path_factory):
    file = tmp_path_factory.mktemp("cube") / "cube.json"
    command = ["vkcube", "--c", 7, "--width", 64, "--height", 64]
    done = frameproof("run", "--profile", file, "--", *command, cwd=file.parent, added=VALIDATION)
    bare = frameproof("run", "--", *command, cwd=file.parent, added=VALIDATION)
    assert complaints(done.stdout) <= complaints(bare.stdout)
    return file


def test_a_program_that_presents_is_profiled_by_frame(cube):
    (row,) = csv.DictReader(frameproof("time", cube, "--csv").stdout.splitlines())
    assert [row[key] for key in ("stage", "unit", "runs", "calls")] == ["ps", "frame", "7", "7"]
    assert 0 < int(row["invocations"]) < 7 * 64 * 64


def test_the_samples_profile_has_the_calls_of_its_captured_frame(tmp_path):
    """Its frames all have the same bloom and tone mapping."""
    sample = own_copy(WINDOWS / "particles.exe", tmp_path / "bin")
    flags = ["-o", "a.frame", "--frame", 2, "--profile", "t.json", *RUNTIME_FLAGS]
    frameproof("capture", *flags, "--", sample, "--frames", 4, "--size", "64x64", cwd=tmp_path)
    captured = query(
        tmp_path / "a.frame",
        "SELECT shader, count(*) FROM draws JOIN pipeline_shaders USING (pipeline) WHERE"
        " stage = 'ps' AND pass > (SELECT max(pass) - 8 FROM draws) GROUP BY shader",
    )
    profile = json.loads((tmp_path / "t.json").read_text())
    calls = {row["shaders"].get("ps"): row["calls"] for row in profile["events"]}
    assert sum(count for _, count in captured) == 8
    assert [(shader, calls[shader] / 3) for shader, _ in captured] == captured


def changed_copy(file, to, **changes):
    profile = json.loads(file.read_text())
    profile["events"][0] |= changes
    to.write_text(json.dumps(profile))
    return to


def test_two_profiles_are_compared_by_shader(cube, tmp_path):
    def spread(median):
        return {f"{key}_us": median for key in ("min", "q1", "median", "q3", "max")}

    a = changed_copy(cube, tmp_path / "a.json", **spread(10))
    b = changed_copy(cube, tmp_path / "b.json", **spread(25), calls=14, counted_calls=0)
    (row,) = json.loads(frameproof("time", a, b, "--json").stdout)["slowdowns"]
    assert (row["slower_us"], row["beyond_spread"]) == (15, True)
    assert (row["a_calls_per_run"], row["b_calls_per_run"]) == (1, 2)
    assert row["b_invocations_per_call"] is None
    assert "2.50x" in frameproof("time", a, b).stdout
    assert "No shader that ran in both takes longer" in frameproof("time", b, a).stdout

    other = changed_copy(cube, tmp_path / "c.json", shaders={"ps": "0" * 32})
    assert "no shader in common" in frameproof("time", a, other, code=2).stderr
    assert "has no trace" in frameproof("time", a, "--trace", tmp_path / "t", code=2).stderr
    damaged = changed_copy(cube, tmp_path / "d.json", calls=-1)
    assert "calls is not a count" in frameproof("time", damaged, code=2).stderr
