"""Replays Vulkan scenes with rules, and holds what they leave to worked-out values."""

import json
import struct
from functools import partial

import pytest
from product import execute, frameproof, query
from vulkan_runs import LEFT, MIDDLE, TOP, draws_of, last_words, painted, scene_file, validated

# In draws_that_share_a_block, which draws one row each.
CLEARED, DRAWN = 0x33333333, 0x33996633
PUSHED = "register=b0 space=65535"


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    return partial(scene_file, tmp_path_factory.mktemp("scenes"))


@pytest.fixture
def edit(tmp_path):
    """Gives the edited capture. In a rule, {0} is the first draw or dispatch."""

    def run(file, *rules):
        edited = tmp_path / "edited.frame"
        flags = [word for rule in rules for word in ("--rule", rule.format(*draws_of(file)))]
        validated("replay", file, *flags, "-o", edited)
        return edited

    return run


def compiled(folder, stage, source):
    text, module = folder / f"shader.{stage}", folder / f"{stage}.spv"
    text.write_text("#version 450\n" + source)
    execute("glslang", "-V", text, "-o", module)
    return module


def rows(file):
    words = last_words(file, "colour")
    assert all(words[at] == words[at - at % 16] for at in range(256))
    return words[0:64:16]


@pytest.mark.parametrize(
    ("rule", "middle"),
    [
        ("skip event={1}", CLEARED),
        ("set event={1} name=green value=1", 0x3399FF33),
        ("set event={1} register=b2 offset=8 type=float value=0", 0x33006633),
        ("state event={1} write_mask=b", 0x33993333),
        ("state event={1} blend=add", 0x66CC9966),
        ("state event={1} cull=back", CLEARED),
        ("state event={1} cull=front depth_clip=off", DRAWN),
        ("solid event={1} colour=#102030", 0xFF302010),
    ],
)
def test_only_the_selected_draw_changes(scene, edit, rule, middle):
    assert rows(edit(scene("draws_that_share_a_block"), rule)) == [DRAWN, middle, DRAWN, CLEARED]


def test_a_later_rule_overrules_and_the_result_can_be_edited_again(scene, edit, tmp_path):
    rules = ["set all name=red value=0", "set event={2} name=Block.red value=1"]
    once = edit(scene("draws_that_share_a_block"), *rules).rename(tmp_path / "once.frame")
    assert rows(once)[:3] == [0x33996600, 0x33996600, 0x339966FF]
    assert "no checkpoint" not in validated("verify", once).stdout
    assert rows(edit(once, "set event={0} name=blue value=0"))[:2] == [0x33006600, 0x33996600]


def test_a_skipped_copy_shows_in_what_reads_it(scene, edit):
    file = scene("barriers_and_events")
    ((copy,),) = query(file, "SELECT id FROM events WHERE call = 'vkCmdCopyBufferToImage'")
    texels = last_words(edit(file, f"skip event={copy}"), "texels")
    assert texels == list(range(texels[16] - 16, texels[16] + 240))


def test_skipped_indirect_work_leaves_nothing(scene, edit):
    edited = edit(scene("indirect_dispatch"), "skip event={1}")
    assert last_words(edited, "words") == list(range(1, 17))


@pytest.mark.parametrize("constant", ["name=value", f"{PUSHED} type=uint"])
def test_a_push_constant_is_set_back(scene, edit, constant):
    file = scene("push_and_specialisation_constants")
    words = last_words(edit(file, f"set event={{0}} {constant} value=20"), "words")
    assert words == [3 * 50 + 9 + at for at in range(12)] + [20 + 4] * 4


def folded(words, source, value):
    return [word * 3 + each + value for word, each in zip(words, source, strict=True)]


def test_a_pushed_uniform_buffer(scene, edit):
    edited = edit(scene("pushed_uniform_buffer"), "set event={0} name=source[1] value=1,2,3,4")
    first = folded([0] * 16, [*range(100, 104), 1, 2, 3, 4, *range(108, 116)], 1)
    assert last_words(edited, "words") == folded(first, range(100, 116), 2)


def test_a_uniform_buffer_with_a_dynamic_offset(scene, edit):
    edited = edit(scene("dynamic_offsets"), "set event={1} register=b2 type=uint value=5")
    assert last_words(edited, "words") == folded(range(65, 81), [5, *range(1129, 1144)], 1)


def test_an_inline_block(scene, edit):
    edited = edit(scene("inline_uniform_blocks"), "set event={0} register=b2 type=uint value=5")
    block = list(range(100, 116))
    words = folded(range(1, 17), block, 1)
    block[5:8] = [200, 201, 202]
    words = folded(words, [5, *block[1:]], 1)
    assert last_words(edited, "words") == folded(words, [*block[:14], 300, 301], 1)


def test_dynamic_state_is_set_back(scene, edit):
    """The last draw is culled, and the one before it discarded."""
    file = scene("extended_dynamic_state")
    assert last_words(edit(file, "state event={3} cull=none"), "colour") == [4] * 256
    words = last_words(edit(file, "state event={0} depth_func=never"), "colour")
    assert words[:64] == [2] * 64 and 1 not in words


def test_static_depth_and_stencil(scene, edit):
    file = scene("depth_and_stencil")
    assert last_words(edit(file, "state event={1} stencil_test=off"), "colour") == [2] * 256
    (half,) = struct.unpack("I", struct.pack("f", 0.5))
    assert last_words(edit(file, "state event={0} depth_test=off"), "depth") == [half] * 256


def test_a_wireframe_leaves_the_inside(scene, edit):
    file = scene("suspended_rendering")
    words = last_words(edit(file, "state event={2} fill=wireframe"), "colour")
    assert words == painted(9, (LEFT, 1), (TOP, 2))


def test_a_pipeline_from_libraries(scene, edit):
    file = scene("pipeline_libraries")
    edited = edit(file, "solid event={0} colour=77", "state event={1} write_mask=none")
    words = last_words(edited, "colour")
    assert [word == 77 for word in words] == painted(False, (LEFT, True)) and 2 not in words


def test_solid_fills_every_target(scene, edit):
    edited = edit(scene("subpasses"), "solid event={1} colour=5")
    assert last_words(edited, "kept") == painted(9, (LEFT, 11), (TOP, 5))
    assert last_words(edited, "second")[:64] == [105] * 64


def test_a_replaced_fragment_shader_names_constants_in_its_own_way(scene, edit, tmp_path):
    source = """layout(push_constant) uniform All { uint mine; };
        layout(location = 0) out uint colour;
        void main() { colour = mine * 10; }"""
    rule = f"replace event={{1}},{{2}} file={compiled(tmp_path, 'frag', source)}"
    edited = edit(scene("suspended_rendering"), rule, "set event={2} name=mine value=7")
    assert last_words(edited, "colour") == painted(9, (LEFT, 1), (TOP, 20), (MIDDLE, 70))


def test_a_replaced_compute_shader(scene, edit, tmp_path):
    source = """layout(local_size_x = 16) in;
        layout(binding = 0) buffer Words { uint words[]; };
        void main() { words[gl_LocalInvocationIndex] += 2; }"""
    rule = f"replace all file={compiled(tmp_path, 'comp', source)}"
    assert last_words(edit(scene("pushed_uniform_buffer"), rule), "words") == [4] * 16


def test_verify_says_which_checkpoints_an_edit_can_write(scene):
    file = scene("push_descriptors")
    flags = ["--rule", f"skip event={draws_of(file)[1]}", "--json"]
    report = json.loads(frameproof("verify", file, *flags, code=1).stdout)
    assert [each["events"] for each in report["rules"]] == [1]
    edited = [each["event"] for each in report["checkpoints"] if each.get("edited")]
    assert (edited, report["identical"]) == ([draws_of(file)[1]], 2)


def test_rules_that_cannot_be_applied_are_refused(scene, tmp_path):
    def stderr_of(rule):
        flags = ["--rule", rule, "--adapter", "none of them"]
        return frameproof("replay", scene("pushed_uniform_buffer"), *flags, code=2).stderr

    def shader_with(declaration):
        return compiled(tmp_path, "comp", f"{declaration} void main() {{ word = 1; }}")

    assert "no event that it selects uses a constant" in stderr_of("set all name=absent value=1")
    assert "past the 64 bytes" in stderr_of("set all register=b2 offset=64 type=uint value=1")
    assert "no push constant at offset 32" in stderr_of(
        f"set all {PUSHED} offset=32 type=int value=1"
    )
    module = shader_with("layout(binding = 1) buffer Unused { uint word; };")
    assert "which the capture lacks" in stderr_of(f"replace all file={module}")
    assert "is compiled as cs" in stderr_of(f"replace all stage=ps file={module}")
    assert "compile it first" in stderr_of(f"replace all file={tmp_path / 'shader.comp'}")
    module = shader_with("layout(binding = 2) buffer Other { uint word; };")
    assert "as another type" in stderr_of(f"replace all file={module}")
