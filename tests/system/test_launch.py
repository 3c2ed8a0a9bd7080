"""Starting captures the ways people do, with the programs of tests/launch under Wine."""

import json
import os
import shutil
import signal
import sqlite3
import struct
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

BUILD = Path(__file__).resolve().parents[2] / "build"
FRAMEPROOF = BUILD / "linux/bin/frameproof"
WINDOWS = BUILD / "windows/bin"
PROGRAMS = WINDOWS / "launch-tests"
OVERRIDES = {"WINEDLLOVERRIDES": "d3d12,dxgi=n,b"}


@pytest.fixture(autouse=True)
def apart(tmp_path, monkeypatch):
    """Keeps `frameproof trigger` away from any other run on this machine."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.chdir(tmp_path)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def game(tmp_path):
    """A program's folder, which already has a DXGI.dll and must end up as it began."""
    folder = tmp_path / "my 游戏 ゲーム"
    (folder / "bin").mkdir(parents=True)
    for name in ("presenter", "reloader", "launcher", "bystander"):
        shutil.copy(PROGRAMS / f"{name}.exe", folder)
    shutil.copy(PROGRAMS / "presenter.exe", folder / "bin")
    shutil.copy(PROGRAMS / "mod.dll", folder / "DXGI.dll")
    before = contents(folder)
    yield folder
    assert contents(folder) == before


def execute(*words, code=0, env=None):
    done = subprocess.run(
        words, capture_output=True, text=True, timeout=120, env=os.environ | (env or {})
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done


def frameproof(*words, **options):
    return execute(FRAMEPROOF, *words, **options)


def capture(flags, *program, **options):
    return frameproof("capture", "-o", "out.frame", *flags.split(), "--", *program, **options)


def read_until(stream, words):
    assert any(words in line for line in stream), f"'{words}' never came"


@pytest.fixture
def presenting():
    """Starts a command that ends in the presenter, which presents until its input is closed."""
    started = []

    def start(*words, env=None):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            [*words, "until-told"], text=True, env=os.environ | (env or {}), **pipes
        )
        started.append(process)
        read_until(process.stdout, "presenting")
        return process

    yield start
    for process in started:
        finish(process)


def finish(process):
    process.stdin.close()
    return process.wait(60)


def query(file, sql):
    with closing(sqlite3.connect(f"file:{file}?mode=ro", uri=True)) as database:
        return database.execute(sql).fetchall()


def presented(file="out.frame"):
    """The bytes of each image that the capture presents."""
    images = []
    for (checkpoint,) in query(file, "SELECT id FROM checkpoints WHERE kind='present' ORDER BY id"):
        frameproof("export", file, "--checkpoint", str(checkpoint), "-o", f"{checkpoint}.raw")
        images.append(Path(f"{checkpoint}.raw").read_bytes())
        os.remove(f"{checkpoint}.raw")
    return images


def image(frame, side=8):
    return bytes([frame, 0, 0, 255]) * side * side


def test_captures_the_asked_frames_through_a_chained_dll(game):
    done = capture("--frame 2 --frames 2", game / "presenter.exe", "five-frames")
    assert done.stdout.startswith("the mod ran\n") and done.stdout.endswith("done\n")
    assert "wrote out.frame: 2 frames" in done.stderr
    assert presented() == [image(2), image(3)]
    meta = dict(query("out.frame", "SELECT key, value FROM meta"))
    assert (meta["program"], meta["arguments"]) == (str(game / "presenter.exe"), "five-frames")
    assert not list(Path().glob("frameproof-spools*"))
    log = Path("state/frameproof/frameproof.log").read_text()
    assert "dxgi.dll-before-frameproof" in log and "Made a device" in log


def test_quit_ends_the_program(game):
    done = capture("--frame 2 --quit", game / "presenter.exe", "five-frames")
    assert "done" not in done.stdout
    assert presented() == [image(2)]


def test_a_program_that_reloads_the_dlls_is_captured_whole(game):
    done = capture("--whole-run", game / "reloader.exe")
    assert done.stdout.count("same module 1") == 2
    assert presented() == [image(frame) for frame in (1, 2, 3, 4)]


def test_two_swap_chains_with_test_presents_and_resizes(game):
    def said(done):
        return [line for line in done.stdout.splitlines() if line != "the mod ran"]

    bare = said(execute("wine", game / "presenter.exe", "two-chains"))
    assert bare[:3] == ["same device 1", "in vain 0x887a0001", "resized 0"]
    assert said(capture("--frame 2 --frames 3", game / "presenter.exe", "two-chains")) == bare
    assert presented() == [image(2), image(3, side=4), image(4, side=2)]


def test_an_overlay_that_hooks_present(game):
    capture("--frame 3", game / "presenter.exe", "under-overlay")
    assert presented() == [bytes([0, 255, 0, 255]) + image(3)[4:]]


def test_a_recorder_beneath_present_gets_the_runtimes_own_objects(game):
    done = capture("--frame 3", game / "presenter.exe", "five-frames", env={"MOD_RECORDS": "1"})
    assert done.stdout.count("the recorder got its own device and buffer") == 5
    assert presented() == [image(3)]


def test_a_compatibility_string_waits_for_the_first_call(game):
    said = capture("--whole-run", game / "reloader.exe", "shimmed").stdout.splitlines()
    assert said[0] == "loaded early 0"
    assert said.count("the mod was told: a quirk") == 1
    assert said.index("the mod was told: a quirk") < said.index("the mod ran")


@pytest.mark.parametrize("launcher", [[], ["launcher.exe"]])
def test_a_program_that_loads_the_systems_dlls_by_their_paths(game, launcher):
    elsewhere = Path(shutil.copy(game / "reloader.exe", Path.cwd()))
    words = (
        [game / launcher[0], f"{elsewhere} system"]
        if launcher
        else [game / "reloader.exe", "system"]
    )
    capture("--frame 3", *words)
    assert presented() == [image(3)]
    assert query("out.frame", "SELECT value FROM meta WHERE key = 'runtime'")[0][0].startswith(
        "system"
    )
    frameproof("verify", "out.frame")


def test_a_folder_that_cannot_be_changed(game):
    """Root may write anywhere, so a folder is in the way of the first file that the tool makes."""
    (game / ".frameproof-lock").mkdir()
    done = capture("", game / "presenter.exe", "captures-itself")
    assert "the mod ran" in done.stdout and "header 1 1" in done.stdout
    assert query("out.frame", "SELECT count(*) FROM checkpoints") == [(2,)]
    assert "cannot be changed" in capture("", "env", "wine", game / "presenter.exe", code=2).stderr
    (game / ".frameproof-lock").rmdir()


def test_a_held_key_triggers_once(game):
    frameproof("run", "--key", "f9", "--", game / "presenter.exe", "presses-f9")
    assert [path.name for path in Path().glob("*.frame")] == ["presenter-1.frame"]
    assert presented("presenter-1.frame") == [image(4)]


def test_the_header_captures_without_a_present(game):
    assert "header 1 1" in capture("", game / "presenter.exe", "captures-itself").stdout
    clears = "SELECT count(*) FROM events WHERE call='ClearRenderTargetView'"
    assert query("out.frame", clears) == [(2,)]
    assert "header 0 0" in execute("wine", game / "presenter.exe", "captures-itself").stdout


def test_each_trigger_makes_a_file_and_spares_an_existing_one(game, presenting):
    Path("out-2.frame").write_text("mine")
    process = presenting(FRAMEPROOF, "capture", "-o", "out.frame", "--", game / "presenter.exe")
    for name, folder in (("out.frame", []), ("out-3.frame", [game])):
        frameproof("trigger", *folder)
        read_until(process.stderr, f"wrote {name}")
        assert len(presented(name)) == 1
    assert finish(process) == 0
    assert Path("out-2.frame").read_text() == "mine"
    assert "no program is waiting" in frameproof("trigger", code=2).stderr


def test_trigger_lists_several_programs_unless_all_are_meant(game, presenting):
    folders = game, game / "bin"
    runs = [presenting(FRAMEPROOF, "run", "--", folder / "presenter.exe") for folder in folders]
    assert all(str(each) in frameproof("trigger", code=2).stderr for each in folders)
    asked = json.loads(frameproof("trigger", "--all", "--json").stdout)["triggered"]
    assert sorted(asked) == list(map(str, folders))
    for process in runs:
        read_until(process.stderr, "wrote ")
        finish(process)


@pytest.mark.parametrize(
    ("line", "cause"),
    [("key = F9", "as in key = 'F9'"), (r'folder = "caps\new"', "a backslash starts an escape")],
)
def test_a_slip_in_the_settings_gets_its_true_cause(game, line, cause):
    settings = game / "frameproof.toml"
    settings.write_text(line + "\n")
    done = frameproof("run", "--", game / "presenter.exe", "five-frames", code=2)
    settings.unlink()
    assert cause in done.stderr


def test_a_tilde_in_the_settings_is_the_home_folder(game):
    settings = game / "frameproof.toml"
    home = os.path.relpath(Path.cwd(), Path.home())
    settings.write_text(f'frame = 2\nfolder = "~/{home}/caps"\n')
    frameproof("run", "--", game / "presenter.exe", "five-frames")
    settings.unlink()
    assert len(list(Path("caps").glob("*.frame"))) == 1


def test_two_runs_share_a_folder_and_ctrl_c_restores_it(game, presenting):
    first = presenting(FRAMEPROOF, "capture", "-o", "first.frame", "--", game / "presenter.exe")
    capture("--frame 1", game / "presenter.exe", "five-frames")
    assert (game / "d3d12.dll").exists()
    first.send_signal(signal.SIGINT)
    assert first.wait(60) == 3
    assert "was interrupted" in first.stderr.read()


def test_an_early_ctrl_c_spares_the_file_that_was_there(game, presenting):
    Path("out.frame").write_text("mine")
    words = ["-o", "out.frame", "--frame", "1", "--frames", "64", "--", game / "presenter.exe"]
    process = presenting(FRAMEPROOF, "capture", *words)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 3
    assert "out.frame is left as it was" in process.stderr.read()
    assert Path("out.frame").read_text() == "mine"
    assert query("out-1.frame", "SELECT kind FROM gaps") == [("truncated",)]


def test_uninstall_clears_up_after_a_killed_run(game, presenting):
    process = presenting(FRAMEPROOF, "run", "--", game / "presenter.exe")
    process.kill()
    finish(process)
    read_until(process.stdout, "done")
    assert "Restored" in frameproof("uninstall", game).stdout


def test_an_installed_folder_writes_spools(game, presenting):
    frameproof("install", game)
    assert "WINEDLLOVERRIDES='" in frameproof("doctor", game, code=1).stdout
    settings = game / "frameproof.toml"
    settings.write_text(f"frame = 4\nfolder = '{Path.cwd() / 'spools'}'\n")
    execute("wine", game / "presenter.exe", "five-frames", env=OVERRIDES)
    (spool,) = Path("spools").glob("*.spool")
    sealed = json.loads(frameproof("seal", spool, "-o", "out.frame", "--json").stdout)
    assert sealed["captures"][0]["frames"] == 1
    assert presented() == [image(4)]

    settings.write_text("frme = 4\n")
    assert "done" in execute("wine", game / "presenter.exe", "five-frames", env=OVERRIDES).stdout
    assert "the nearest is 'frame'" in (game / "frameproof-captures/frameproof.log").read_text()
    settings.unlink()
    frameproof("uninstall", game)


def test_trigger_reaches_an_installed_program(game, presenting):
    frameproof("install", game)
    process = presenting("wine", game / "presenter.exe", env=OVERRIDES)
    assert json.loads(frameproof("trigger", "--json").stdout) == {"triggered": [str(game)]}
    finish(process)
    assert "triggered a capture" in (game / "frameproof-captures/frameproof.log").read_text()
    shutil.rmtree(game / "frameproof-captures")
    frameproof("uninstall", game)


def test_follows_a_launcher_in_a_command_shaped_like_steams(game):
    proton = Path.cwd() / "proton"
    proton.write_text('#!/bin/sh\nshift\ncd "$(dirname "$1")" && exec wine "$@"\n')
    proton.chmod(0o755)
    command = ["env", "AppId=1", proton, "waitforexitandrun", game / "launcher.exe"]
    frameproof("run", "--frame", "5", "--", *command, r"bin\presenter.exe five-frames")
    assert presented("launcher-1.frame") == [image(5)]


def test_steam_starts_a_game_by_its_address(game):
    proton = Path.cwd() / "proton"
    proton.write_text(
        '#!/bin/sh\nexec wine "$STEAM_COMPAT_INSTALL_PATH/bin/presenter.exe" five-frames\n'
    )
    proton.chmod(0o755)
    command = [proton, "waitforexitandrun", "link2ea://launchgame/1"]
    frameproof("run", "--frame", "5", "--", *command, env={"STEAM_COMPAT_INSTALL_PATH": game})
    assert presented(f"{game.name}-1.frame") == [image(5)]
    done = frameproof("run", "--", "echo", "started", env={"STEAM_COMPAT_INSTALL_PATH": "absent"})
    assert done.stdout == "started\n"


def test_the_windows_build_follows_a_launcher(game):
    twin = ["wine", WINDOWS / "frameproof.exe", "capture", "-o", "out.frame", "--frame", "3"]
    child = "child.exe five-frames"
    shutil.copy(PROGRAMS / "presenter.exe", game / "child.exe")
    execute(*twin, "--", game / "launcher.exe", child, env=OVERRIDES)
    (game / "child.exe").unlink()
    assert presented() == [image(3)]


def test_a_chosen_runtime_is_used(game):
    runtime = Path.cwd() / "a runtime"
    runtime.mkdir()
    shutil.copy(Path(os.environ["WINEPREFIX"]) / "drive_c/windows/system32/d3d12.dll", runtime)
    capture("--frame 1", game / "presenter.exe", "five-frames", env={"FRAMEPROOF_RUNTIME": runtime})
    assert "a runtime\\d3d12.dll" in Path("state/frameproof/frameproof.log").read_text()


@pytest.mark.parametrize("tool", [[FRAMEPROOF], ["wine", WINDOWS / "frameproof.exe"]])
def test_run_passes_on_arguments_output_and_exit_code(game, tool):
    words = ["a b", "", '"q\\"', "--frame", "游戏"]
    done = execute(*tool, "run", "--", game / "bystander.exe", *words, code=7)
    assert done.stdout.splitlines() == [f"[{word}]" for word in words]


def test_adds_to_existing_overrides(game):
    env = {"WINEDLLOVERRIDES": "mshtml=d"}
    done = frameproof("run", "--", game / "bystander.exe", code=7, env=env)
    assert done.stderr == "overrides mshtml=d;d3d12,d3d12core,dxgi=n,b\nheader 0 0\n"


@pytest.mark.parametrize(
    ("flags", "program", "cause"),
    [
        ("--frame 1", ["bystander.exe"], "exited with code 7, and never used Direct3D 12"),
        ("--frame 9", ["presenter.exe", "five-frames"], "after 5 frames, before frame 9"),
        ("", ["presenter.exe", "five-frames"], "nothing triggered"),
    ],
)
def test_says_why_no_capture_was_made(game, flags, program, cause):
    Path("out.frame").write_text("mine")
    assert cause in capture(flags, game / program[0], *program[1:], code=3).stderr
    assert Path("out.frame").read_text() == "mine"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("-o absent/out.frame", "absent"),
        ("-o out.frame --budget lots", "--budget must be a size"),
        ("-o out.frame --frame 1 --whole-run", "contradict"),
        ("-o out.frame --runtime .", "64-bit d3d12.dll"),
    ],
)
def test_refuses_before_the_program_starts(game, flags, cause):
    done = frameproof("capture", *flags.split(), "--", game / "bystander.exe", "ran", code=2)
    assert cause in done.stderr
    assert done.stdout == ""


def test_refuses_a_32_bit_program():
    program = bytearray((PROGRAMS / "bystander.exe").read_bytes())
    (header,) = struct.unpack_from("<I", program, 0x3C)
    struct.pack_into("<H", program, header + 4, 0x14C)
    Path("old.exe").write_bytes(program)
    assert "32-bit" in capture("", "old.exe", code=2).stderr


def test_doctor_passes_here_and_notices_a_missing_wine():
    checks = json.loads(frameproof("doctor", "--json").stdout)["checks"]
    assert {"wine", "overrides", "runtime", "adapter"} <= {check["check"] for check in checks}
    assert "install Wine 10" in frameproof("doctor", code=1, env={"WINE": "absent"}).stdout


@pytest.mark.parametrize("way", ["bare", "installed", "hooked"])
def test_vendors_libraries_refuse_a_wrapper_and_serve_all_else(tmp_path, way):
    program = shutil.copy(PROGRAMS / "vendor_user.exe", tmp_path)
    for name in ("nvapi64.dll", "amdxc64.dll"):
        shutil.copy(PROGRAMS / "vendor.dll", tmp_path / name)
    if way == "installed":
        frameproof("install", tmp_path)
    if way == "hooked":
        done = capture("--frame 1", program, "C:\\windows\\system32\\d3d12.dll")
    else:
        done = execute("wine", program, env=OVERRIDES)
    nvapi, ags = (0, "0") if way == "bare" else (-104, "0x80004002")
    assert f"NVAPI {nvapi}, sum 54321, unknown 0, AGS {ags}" in done.stdout
