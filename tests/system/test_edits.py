"""Rules must change what they select, to values that are worked out here, and nothing else."""

import json
import os
import struct
from pathlib import Path

import pytest
from product import (
    RUNTIME_FLAGS,
    WINDOWS,
    capture,
    checkpoint_bytes,
    frameproof,
    query,
    verify,
)

BYTECODE = Path(__file__).parents[1] / "programs"
# The draws and dispatches of the scene `editable`, and what each dispatch adds to "words".
ADDS = {"first": 5, "second": 5, "upload": 100, "copied": 1000, "table": 10000, "again": 10000}
ADDS["indirect"] = 7
WORK = [*ADDS, "tickets", "near", "far", "shade"]
CLEARED = 0x00330000  # What "picture" holds before its draw.

PRINT_SUM = """#include "frameproof.hlsli"
cbuffer Pair : register(b1) { uint low; uint high[2]; };
[numthreads(1, 1, 1)]
void main() { fp_print(0, low + high[0] + high[1]); }
"""
PRINT_THREADS = """#include "frameproof.hlsli"
cbuffer Arguments : register(b0) { uint value; };
[numthreads(4, 1, 1)]
void probe(uint3 id : SV_DispatchThreadID) {
  fp_print(id.x, value + id.x);
  fp_print(id, float2(id.x * 0.5, asfloat(0x7f800000 + value - 5)));
  fp_print(id.xy, -(int)id.x);
}
"""
PRINT_PIXELS = """#include <frameproof.hlsli>
#include "parts/level.hlsli"
float4 main(float4 at : SV_Position) : SV_Target {
  for (uint i = 0; i < 17; ++i) fp_print(at, float3(at.xy, i));
  return LEVEL;
}
"""


class Frame:
    def __init__(self, file):
        self.file = file
        events = [event for (event,) in query(file, "SELECT event FROM draws ORDER BY event")]
        self.events = dict(zip(WORK, events, strict=True))
        shaders = "SELECT event, shader FROM draws JOIN pipeline_shaders USING (pipeline)"
        hashes = dict(query(file, shaders + " WHERE stage != 'vs'"))
        self.names = self.events | {f"{name}_hash": hashes[e] for name, e in self.events.items()}
        ((self.names["clear"],),) = query(file, "SELECT id FROM events WHERE call GLOB 'ClearR*'")

    def flags(self, rules):
        return [word for rule in rules for word in ("--rule", rule.format(**self.names))]

    def replay(self, rules, *flags, **options):
        words = [*self.flags(rules), *flags, *RUNTIME_FLAGS]
        return frameproof("replay", self.file, *words, **options)

    def edited(self, folder, *rules):
        self.replay(rules, "-o", folder / "edited.frame", cwd=folder)
        return folder / "edited.frame"


@pytest.fixture(scope="module")
def frame(tmp_path_factory):
    file = tmp_path_factory.mktemp("edits") / "editable.frame"
    capture(file, [], WINDOWS / "scenes.exe", "editable")
    return Frame(file)


def values(file, resource, form="<I"):
    """The one value that fills each of the resource's checkpoints."""
    sql = "SELECT c.id FROM checkpoints c JOIN resources r ON r.id = resource WHERE name = ?"
    found = []
    for (checkpoint,) in query(file, sql + " AND subresource = 0 ORDER BY c.id", resource):
        ((value,),) = set(struct.iter_unpack(form, checkpoint_bytes(file, checkpoint)))
        found.append(value)
    return found


def sums(**changed):
    adds = list((ADDS | changed).values())
    return [sum(adds[: count + 1]) for count in range(len(adds))]


def draw_events(file):
    return query(file, "SELECT event, call FROM draws ORDER BY event")


def test_a_replay_with_no_rules_is_the_same_capture(frame, tmp_path):
    frameproof("diff", frame.file, frame.edited(tmp_path))
    assert [path.name for path in tmp_path.iterdir()] == ["edited.frame"]


def test_skipped_events_keep_their_ids(frame, tmp_path):
    rules = ["skip marker='from BUFFERS'", "skip event={indirect},{near},{clear}", "skip pass=2"]
    edited = frame.edited(tmp_path, *rules)
    assert values(edited, "words") == sums(upload=0, copied=0, indirect=0)
    assert (values(edited, "colour"), values(edited, "picture")) == ([9], [0, 0])
    assert draw_events(edited) == draw_events(frame.file)
    ((stored,),) = query(edited, "SELECT value FROM meta WHERE key = 'rules'")
    assert stored.splitlines() == frame.flags(rules)[1::2]


def test_constants_change_at_their_own_events_only(frame, tmp_path):
    edited = frame.edited(
        tmp_path,
        "set event={first},{indirect} name=value value=1",
        "set event={upload} name=Constants.CONSTANT value=0x20",
        "set event={copied}-{table} register=b1 type=uint value=2",
        "set event={far} register=b0 offset=8 type=float value=0.125",
    )
    assert values(edited, "words") == sums(first=1, indirect=1, upload=32, copied=2, table=2)
    assert (values(edited, "colour"), values(edited, "depth", "<f")) == ([9], [0.125])
    assert verify(edited)["identical"] == 15
    frameproof("diff", frame.file, edited, code=1)


def test_a_set_leaves_the_rest_of_the_buffer(frame, tmp_path):
    (tmp_path / "sum.hlsl").write_text(PRINT_SUM)
    rules = [
        "set event={upload}-{table} name=high[0] value=1",
        "replace cs={upload_hash:.6} file=sum.hlsl",
    ]
    report = json.loads(frame.replay(rules, "--json", cwd=tmp_path).stdout)
    assert [each["values"] for each in report["prints"]] == [[121], [1301], [14001], [18000]]


def test_fixed_state(frame, tmp_path):
    edited = frame.edited(
        tmp_path,
        "state event={far} depth_test=off depth_write=off",
        "state pass=2 blend=add write_mask=gb cull=none",
    )
    assert (values(edited, "colour"), values(edited, "depth", "<f")) == ([9], [0.25])
    assert values(edited, "picture") == [CLEARED, 0x00996600]
    assert draw_events(edited) == draw_events(frame.file)


def test_solid_colours_and_bytecode(frame, tmp_path):
    edited = frame.edited(
        tmp_path,
        "solid all colour=#102030",
        "solid event={near} colour=77",
        f"replace event={{first}} file='{BYTECODE}/scenes.take_tickets.dxbc'",
        "skip event={first}",
        f"replace event={{tickets}} file='{BYTECODE}/scenes.add.dxbc'",
    )
    assert (values(edited, "colour"), values(edited, "picture")) == ([77], [CLEARED, 0xFF302010])
    assert (values(edited, "words"), values(edited, "tickets")) == (sums(first=0), [100])


def test_prints_are_tagged_by_thread(frame, tmp_path):
    (tmp_path / "threads.hlsl").write_text(PRINT_THREADS, encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "pixels.hlsl").write_text(PRINT_PIXELS)
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/level.hlsli").write_text("#define LEVEL 1.0\n")
    rules = [
        "replace event={first} file=threads.hlsl entry=probe threads=1-3",
        "replace ps={shade_hash} file=pixels.hlsl threads=2,1",
    ]
    report = json.loads(frame.replay(rules, "--json", "--loop", 2, cwd=tmp_path).stdout)
    first, shade = frame.events["first"], frame.events["shade"]
    assert [tuple(each.values()) for each in report["prints"]] == [
        (first, [x, 0, 0], line, kind, numbers)
        for x in (1, 2, 3)
        for line, kind, numbers in [(5, "uint", [5 + x]), (6, "float", [x / 2, "inf"])]
        + [(7, "int", [-x])]
    ] + [(shade, [2, 1, 0], 4, "float", [2.5, 1.5, i]) for i in range(16)]
    outside, too_many = report["prints_left_out"]
    assert "and 1 more" in outside and "threads=0,0,0" in outside
    assert "thread 2,1,0 printed more than the 16" in too_many
    assert report["runs"] == 2

    edited = frame.edited(tmp_path, *rules)
    assert values(edited, "words") == sums(first=0)
    assert values(edited, "picture") == [CLEARED, 2**32 - 1]


def test_verify_blames_the_edit_and_not_the_order_of_threads(frame, tmp_path):
    rules = (
        "\n# Two edits\n\n  SET Event = {tickets} Name=value Value=101  # why\nSkip EVENT={near}"
    )
    file = tmp_path / "some.rules"
    file.write_text(rules.format(**frame.names), encoding="utf-8-sig", newline="\r\n")
    report = verify(frame.file, "--rules", file, code=1)
    differing = [each for each in report["checkpoints"] if each["verdict"] != "identical"]
    assert [(each["resource_name"], each["verdict"], each["edited"]) for each in differing] == [
        (name, "differs", True) for name in ("tickets", "colour", "depth")
    ]
    assert [each["events"] for each in report["rules"]] == [1, 1]


def test_the_compiler_s_message_is_shown(frame, tmp_path):
    (tmp_path / "bad.hlsl").write_text("\nfloat4 main() : SV_Target { return missing; }")
    done = frame.replay(["replace pass=1 stage=ps file=bad.hlsl"], cwd=tmp_path, code=2)
    assert "bad.hlsl:2" in done.stderr
    assert "missing" in done.stderr


def refusal(frame, *words, rules=()):
    """It must come before Wine is started."""
    return frame.replay(rules, *words, code=2, env=os.environ | {"WINE": "false"}).stderr


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("", "needs a rule"),
        ("drop event=1", "must be one of skip"),
        ("skip", "needs one of the selectors"),
        ("skip event", "needs a value"),
        ("skip event=9-3", "rising ranges"),
        ("skip event=1 event=2", "given twice"),
        ("skip marker='open", "not closed"),
        ("skip all colour=1", "'colour' is unknown"),
        ("skip ps=xyz", "hexadecimal"),
        ("skip event=99999", "there is no event 99999"),
        ("skip event=1", "event 1 is ExecuteCommandLists"),
        ("skip ps={first_hash}", "no ps has a hash"),
        ("skip marker=bloom", "no marker has 'bloom'"),
        ("skip pass=1 marker=add", "matches nothing"),
        ("solid event={first}", "no draw meets"),
        ("state all cull=sideways", "none, front, back"),
        ("set all value=1", "either name="),
        ("set all name=absent value=1", "uses a constant named absent"),
        ("set all register=b7 type=int value=1", "uses b7 of space 0"),
        ("set all name=value value=1,2", "takes 1 values, not 2"),
        ("set all name=value value=-1", "does not fit the type uint"),
        ("set all register=b0 offset=16 type=int value=1", "past the 16 bytes"),
        ("replace all file=absent.hlsl", "absent.hlsl does not exist"),
        ("replace all file=x threads=0-999,0-999", "at most 65536 threads"),
        (f"replace pass=1 file='{BYTECODE}/scenes.hlsl'", "needs stage="),
        (f"replace pass=1 file='{BYTECODE}/scenes.add.dxbc'", "has a cs"),
        (f"replace all file='{BYTECODE}/scenes.add_source.dxbc'", "t0 of space 0, which the capt"),
    ],
)
def test_a_bad_rule_is_refused(frame, rule, cause):
    assert cause in refusal(frame, rules=[rule])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_an_error_names_its_line(frame, tmp_path, encoding, newline):
    file = tmp_path / "some.rules"
    file.write_text("skip pass=1\n\n# é\nskip pass=7 # no", encoding=encoding, newline=newline)
    assert "some.rules:4: 'skip pass=7': it matches nothing" in refusal(frame, "--rules", file)


def test_bad_flags_are_refused(frame, tmp_path):
    assert "would be lost" in refusal(frame, "-o", frame.file)
    assert "cannot be used with --loop" in refusal(frame, "-o", tmp_path / "a", "--loop", 2)
    assert "larger than 1 MiB" in refusal(frame, "--rules", "/dev/zero")
