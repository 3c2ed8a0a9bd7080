"""Choosing a runtime and an adapter, what a runtime lacks, and a driver that fails."""

import json
import os
import shutil
from pathlib import Path

import pytest
from product import RUNTIME, WINDOWS, execute, frameproof, own_copy, query

LIBVKD3D = ["--runtime", "libvkd3d.so.1"]
NO_WINE = {"WINE": "no-such-wine", "DISPLAY": ""}


def capture_under_wine(folder, flags, program, *arguments):
    file = folder / "wine.frame"
    program = own_copy(WINDOWS / program, folder / "program")
    frameproof("capture", "-o", file, *flags, "--", program, *arguments)
    return file


def report(*words, **options):
    return json.loads(frameproof(*words, "--json", **options).stdout)


@pytest.fixture(scope="module")
def particles(tmp_path_factory):
    folder = tmp_path_factory.mktemp("particles")
    flags = ["--frame", 3, "--quit"]
    return capture_under_wine(folder, flags, "particles.exe", "--size", "160x90", "--step", 0.05)


@pytest.fixture(scope="module")
def dispatches(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dispatches")
    return capture_under_wine(folder, [], "scenes.exe", "accumulates", 1)


@pytest.fixture(scope="module")
def failing_runtime(tmp_path_factory):
    library = tmp_path_factory.mktemp("failing") / "libfailing.so"
    execute("gcc", "-shared", "-fPIC", "-o", library, Path(__file__).with_name("failing_runtime.c"))
    return library


def test_a_capture_from_wine_verifies_on_libvkd3d_without_wine(tmp_path_factory, tmp_path):
    gears = Path(os.environ["FRAMEPROOF_OUTSIDE"]) / "gears/gears.exe"
    file = capture_under_wine(tmp_path_factory.mktemp("gears"), ["--frame", 3, "--quit"], gears)
    result = report("verify", file, "--strict", *LIBVKD3D, env=os.environ | NO_WINE, cwd=tmp_path)
    assert result["identical"] > 0 == result["differs"] == result["missing"]
    assert list(tmp_path.iterdir()) == []


def test_the_sample_differs_on_libvkd3d_only_by_rounding(particles):
    """Direct3D lets each runtime reorder float arithmetic, and the sample has much of it."""
    limits = ["--max-ulps", 1, "--max-steps", 1, "--max-outliers", 32, "--strict"]
    (pair,) = report("compare", particles, *LIBVKD3D, *limits)["pairs"]
    assert pair["identical"] >= 74 and pair["identical"] + pair["within_tolerance"] == 81


def test_reports_and_captures_name_what_they_ran_on(particles, tmp_path):
    def meta(file):
        rows = "SELECT key, value FROM meta WHERE key IN ('runtime', 'adapter', 'driver')"
        return dict(query(file, rows), sdk="")

    adapters = report("adapters", *LIBVKD3D)
    adapter = next(each for each in adapters if "llvmpipe" in each["name"])
    assert adapter["software"] and "Mesa" in adapter["driver"]
    here = {"runtime": "libvkd3d.so.1", "adapter": adapter["name"], "driver": adapter["driver"]}
    here["sdk"] = ""
    again, small = tmp_path / "again.frame", tmp_path / "small.frame"
    for words in (
        ["replay", particles, "-o", again, "--adapter", "LLVMpipe"],
        ["cut", particles, "--pass", 1, "-o", small, "--adapter", adapter["number"]],
    ):
        result = report(*words, *LIBVKD3D)
        assert (result["captured_on"], result["replayed_on"]) == (meta(particles), here)
    assert meta(again) == here
    assert meta(particles)["runtime"].startswith("system (Wine ")


def test_the_systems_adapter_is_the_captures(dispatches):
    first = report("adapters")[0]
    result = report("replay", dispatches, "--runtime", "system", "--adapter", first["name"])
    assert result["replayed_on"] == result["captured_on"]
    assert result["replayed_on"]["driver"] == first["driver"] != ""


@pytest.mark.parametrize("renderer", ["gl", "vulkan"])
def test_each_renderer_behind_wines_dxgi(tmp_path, monkeypatch, renderer):
    """On OpenGL it invents the adapter's name. On Vulkan it unloads that with its last factory."""
    monkeypatch.setenv("WINE_D3D_CONFIG", f"renderer={renderer}")
    result = report("verify", capture_under_wine(tmp_path, [], "scenes.exe", "chain"))
    assert result["replayed_on"] == result["captured_on"]
    assert result["captured_on"]["adapter"].startswith("llvmpipe")


def test_a_folder_may_hold_the_library(tmp_path):
    (library,) = Path("/usr/lib").glob("*/libvkd3d.so.1")
    (tmp_path / library.name).symlink_to(library)
    assert report("adapters", "--runtime", tmp_path, env=os.environ | NO_WINE)


@pytest.mark.skipif(not RUNTIME, reason="FRAMEPROOF_TEST_RUNTIME names no vkd3d-proton")
def test_a_lone_core(dispatches, tmp_path):
    shutil.copy(Path(RUNTIME) / "d3d12core.dll", tmp_path / "D3D12Core.dll")
    assert report("verify", dispatches, "--runtime", tmp_path, cwd=tmp_path)["identical"] > 0
    assert [file.name for file in tmp_path.iterdir()] == ["D3D12Core.dll"]


@pytest.mark.parametrize(
    "flags, code, message",
    [
        (["--runtime", "absent"], 2, "absent, which does not exist"),
        (["--runtime", "."], 2, "holds no d3d12.dll"),
        (["--runtime", __file__], 2, "neither a 64-bit DLL nor a Linux library"),
        (["--runtime", WINDOWS / "standins"], 2, "Frameproof's own stand-in"),
        (["--runtime", "libm.so.6"], 2, "is not a Direct3D 12 runtime"),
        (["--runtime", "libabsent.so"], 4, "cannot load the runtime"),
        (["--runtime", "WARP"], 4, "has no WARP"),
        ([*LIBVKD3D, "--adapter", "voodoo"], 2, "llvmpipe"),
    ],
)
def test_a_wrong_choice_is_explained(dispatches, tmp_path, flags, code, message):
    assert message in frameproof("replay", dispatches, *flags, code=code, cwd=tmp_path).stderr


@pytest.mark.parametrize(
    "scene, lack",
    [
        ("editable", "ID3D12Device2, for CreatePipelineState"),
        ("every_target_format", "2D textures of B5G6R5_UNORM"),
    ],
)
def test_all_lacks_are_listed_before_anything_runs(tmp_path, scene, lack):
    file = capture_under_wine(tmp_path, [], "scenes.exe", scene)
    done = frameproof("replay", file, *LIBVKD3D, code=4)
    assert "nothing was run" in done.stderr
    assert f"\n  {lack}\n" in done.stderr
    assert "\n  root signatures with unbounded descriptor ranges\n" in done.stderr


@pytest.mark.parametrize(
    "fault, message",
    [
        ("crash", "crashed with SIGSEGV, while the runtime was in CheckFeatureSupport"),
        ("hang", "the runtime hung: CheckFeatureSupport has not returned"),
        ("exit", "ended with code 0, before the replay did"),
        ("kill", "ended with code 137, before the replay did"),
    ],
)
def test_a_failing_library_gives_a_report(dispatches, failing_runtime, fault, message):
    flags = ["--runtime", failing_runtime, "--watchdog", 1]
    done = frameproof("replay", dispatches, *flags, code=4, env=os.environ | {"FAULT": fault})
    assert message in done.stderr


def test_wines_own_dll_is_not_taken_for_the_one_named(dispatches):
    words = ["replay", dispatches, "--runtime", WINDOWS / "faulty-runtime"]
    done = execute("wine", WINDOWS / "frameproof.exe", *words, code=4)
    assert "its own DLL in place of" in done.stderr and "WINEDLLOVERRIDES" in done.stderr


def test_a_dll_that_ends_the_process_is_not_taken_for_a_difference(dispatches):
    flags = ["--runtime", WINDOWS / "faulty-runtime"]
    done = frameproof("verify", dispatches, *flags, code=4, env=os.environ | {"FAULT": "kill"})
    assert "ended with code 1, before the replay did" in done.stderr
    assert "\nCaptured on system (Wine " in done.stderr
    assert "faulty-runtime, adapter " in done.stderr
