"""The sample program, on its own: its emitters, its picture, hot reload and its command line."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

CHECKOUT = Path(__file__).resolve().parents[2]
SHADERS = CHECKOUT / "samples/particles/shaders"
PROGRAM = ["wine", str(CHECKOUT / "build/windows/bin/particles.exe")]
SMALL = ["--size", "160x90"]
# Long steps, so that fireworks burst, die and are replaced within a few frames.
STEP = 0.25
FRAMES = 24


def run(*arguments, cwd=None):
    command = [*PROGRAM, *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", timeout=120, cwd=cwd, check=False
    )


def frames_of(result):
    """For each frame, the emitters by name."""
    assert result.returncode == 0, result.stderr
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [line["frame"] for line in lines] == list(range(1, len(lines) + 1))
    return [{emitter["name"]: emitter for emitter in line["emitters"]} for line in lines]


def play(picture, *arguments):
    options = [*SMALL, "--frames", FRAMES, "--step", STEP, "--stats", "--screenshot", picture]
    return frames_of(run(*options, *arguments)), Image.open(picture).tobytes()


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    return play(tmp_path_factory.mktemp("show") / "last frame 絵.png")


@pytest.fixture
def frames(show):
    return show[0]


@pytest.fixture
def picture(show):
    return show[1]


def test_a_run_repeats_exactly(show, tmp_path):
    assert play(tmp_path / "again.png") == show


def test_the_seed_changes_the_picture(picture, tmp_path):
    assert play(tmp_path / "other.png", "--seed", 2)[1] != picture


def test_the_picture_has_a_fire_under_a_night_sky(picture):
    image = Image.frombytes("RGBA", (160, 90), picture)
    red, _, blue, _ = image.getpixel((80, 59))
    assert red > 220 and red > blue
    red, _, blue, _ = image.getpixel((2, 2))
    assert red < blue < 120


def test_budgets_carry_their_fraction_over(frames):
    # 22 particles a second are 5.5 a step.
    assert frames[0]["Smoke"]["rate"] == 22
    assert [frame["Smoke"]["budget"] for frame in frames] == [5, 6] * (FRAMES // 2)


def test_an_empty_pool_spawns_exactly_its_budget(frames):
    assert any(emitter["budget"] > 0 for emitter in frames[0].values())
    for emitter in frames[0].values():
        assert (emitter["alive"], emitter["counter"]) == (emitter["budget"], 0)


def test_particles_die_and_their_places_are_used_again(frames):
    fires = [frame["Bonfire"] for frame in frames]
    spawned = sum(fire["budget"] - fire["counter"] for fire in fires)
    assert spawned > 3 * fires[-1]["capacity"]
    assert 0 < fires[-1]["alive"] < fires[-1]["capacity"]


def test_the_counter_limits_threads_that_race_for_it():
    [frame] = frames_of(run(*SMALL, "--frames", 1, "--emitters", 1, "--stats", "--race"))
    fire = frame["Bonfire"]
    assert fire["alive"] == fire["budget"] > 0
    assert fire["counter"] == fire["budget"] - fire["capacity"]


def test_new_emitters_take_the_freed_slots_and_start_empty(frames):
    replaced = 0
    for before, after in zip(frames, frames[1:], strict=False):
        added = [emitter for name, emitter in after.items() if name not in before]
        freed = [emitter["slot"] for name, emitter in before.items() if name not in after]
        assert sorted(emitter["slot"] for emitter in added) == sorted(freed)
        assert all(emitter["alive"] == emitter["budget"] for emitter in added)
        replaced += len(added)
    assert replaced >= 8


def test_culled_emitters_are_simulated_but_not_drawn(frames, picture, tmp_path):
    culled = [emitter for emitter in frames[-1].values() if not emitter["drawn"]]
    assert any(emitter["alive"] > 0 for emitter in culled)

    unculled_frames, unculled_picture = play(tmp_path / "all.png", "--no-cull")
    assert unculled_frames == [
        {name: emitter | {"drawn": True} for name, emitter in frame.items()} for frame in frames
    ]
    assert unculled_picture == picture


@pytest.mark.parametrize("count", [0, 256])
def test_each_emitter_has_a_slot_of_its_own(count):
    [frame] = frames_of(run(*SMALL, "--frames", 1, "--emitters", count, "--stats"))
    assert sorted(emitter["slot"] for emitter in frame.values()) == list(range(count))


def test_emitter_257_is_refused():
    result = run("--frames", 1, "--emitters", 257)
    assert result.returncode == 1
    assert "cannot add the emitter 'Firework 257': all 256 slots are in use" in result.stderr


def play_and_edit(folder, edit):
    """Calls `edit` on a copy of the shaders after frame 1. Returns stderr and the last picture."""
    shaders = shutil.copytree(SHADERS, folder / "shaders")
    picture = folder / "edited.png"
    options = ["--frames", FRAMES, "--step", STEP, "--shaders", shaders, "--screenshot", picture]
    command = [*PROGRAM, *SMALL, "--stats", *map(str, options)]
    # The pipe holds only a few frames' statistics, so the program waits for the edit.
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, pipesize=4096
    ) as process:
        assert json.loads(process.stdout.readline())["frame"] == 1
        edit(shaders)
        _, messages = process.communicate(timeout=120)
    assert process.returncode == 0, messages
    return messages, Image.open(picture).tobytes()


def test_a_changed_shader_is_reloaded(picture, tmp_path):
    def swap_tone_map(shaders):
        shutil.copyfile(shaders / "screen.shrink_ps.dxbc", shaders / "new")
        (shaders / "new").replace(shaders / "screen.tone_map_ps.dxbc")

    messages, edited = play_and_edit(tmp_path, swap_tone_map)
    # Once for the folder as it was at the start, and once for the edit.
    assert messages.count("reloaded the pipeline 'Tone map'") == 2
    assert messages.count("reloaded the pipeline 'Sky'") == 1
    assert edited != picture


def test_a_broken_shader_leaves_the_old_pipeline(picture, tmp_path):
    def break_shaders(shaders):
        compute = (shaders / "simulate.cs.dxbc").read_bytes()
        (shaders / "simulate.cs.dxbc").write_bytes(compute[:200])
        (shaders / "scene.sky_ps.dxbc").write_bytes(compute)
        (shaders / "scene.stone_ps.dxbc").write_bytes(b"")
        (shaders / "billboard.vs.dxbc").write_bytes(bytes(2 << 20))

    messages, edited = play_and_edit(tmp_path, break_shaders)
    for complaint in [
        "'Simulate': simulate.cs.dxbc is not whole DXBC",
        "'Sky': scene.sky_ps.dxbc is for another stage",
        "'Stone': scene.stone_ps.dxbc is not whole DXBC",
        "'Billboards': billboard.vs.dxbc is larger than the limit",
    ]:
        assert f"kept the old pipeline {complaint}" in messages
    assert edited == picture


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--frames 0", "--frames: '0' is not a whole number"),
        ("--seed 4294967296", "--seed: '4294967296' is not a whole number"),
        ("--emitters -1", "--emitters: '-1' is not a whole number"),
        ("--size 960", "--size: '960' is not a size such as 960x540"),
        ("--size 0x540", "--size: '0x540' is not a size"),
        ("--step nan", "--step: 'nan' is not a number of seconds"),
        ("--screenshot a.png", "--screenshot requires --frames"),
        ("--frames 1 --screenshot absent/a.png", "is not a .png file in a folder that exists"),
        ("--shaders absent", "--shaders: 'absent' is not a folder"),
        ("--colour red", "not expected"),
    ],
)
def test_bad_usage_is_explained(arguments, complaint, tmp_path):
    result = run(*arguments.split(), cwd=tmp_path)
    assert result.returncode == 2
    assert complaint in result.stderr
