"""The Python package reads what is known to be there, and its assertions fail where they must."""

import math
import shutil
import struct
import sys
from typing import Any

import frameproof
import numpy as np
import pytest
from frameproof.testing import assert_image, assert_no_findings, assert_pixel
from installed import run_manuals_test
from planted_runs import unpack
from product import FRAMEPROOF, WINDOWS, execute, query
from vulkan_runs import SCENES
from written_frame import ROOT, add_blob, add_copy, add_resource, change, insert, open_frame

from samples import CHAIN, COMPATIBILITY, copy_of

FLOATS = np.array([[[0.1, -2], [3, 4], [5, 6]], [[7, 8], [9, 1e30], [math.inf, 0]]], np.float32)


@pytest.fixture
def frame(tmp_path):
    file = tmp_path / "-a b.frame"
    with open_frame(file) as db:
        insert(db, "call_names", 1, "Dispatch", "shaders")
        insert(db, "argument_sets", 1, "{}")
        for event in (1, 2, 3):
            insert(db, "event_rows", id=event, call=1, arguments=1)

        def add(name, texel_format, data, copy=(), **shape):
            resource = add_resource(db, name, texel_format, **shape)
            extent = {key: shape[key] for key in ("width", "height", "depth") if key in shape}
            add_copy(db, resource, data, "initial", 1, format=texel_format, **extent | dict(copy))
            return resource

        add("--floats", "R32G32_FLOAT", FLOATS.tobytes(), width=3, height=2)
        add("nan", "R16_FLOAT", struct.pack("<2e", 1, math.nan), width=2)
        add("bgra", "B8G8R8A8_UNORM", bytes([0, 51, 255, 102]))
        add("large", "R32_UINT", struct.pack("<I", 2**32 - 1))
        add("signed", "R8_SINT", struct.pack("<2b", -3, 4), depth=2, dimension="texture3d")
        add("typeless", "R32_TYPELESS", struct.pack("<f", 0.5))
        part = {"subresource": 5, "mip": 1, "slice": 2, "width": 1}
        add("array", "R8_UINT", b"\x2a", part, width=2, mips=2, slices=3)
        add("records", None, struct.pack("<fIfI", 0.5, 7, math.nan, 8), width=16)
        add("half held", None, struct.pack("<I", 9), {"width": 4}, width=8)
        lost = add("lost", "R8_UINT", b"\x01")
        whole = dict.fromkeys(("first_mip", "first_slice", "first_plane"), 0)
        whole |= dict.fromkeys(("mips", "slices", "planes"), 1)
        insert(db, "call_uses", event=2, resource=lost, kind="copy", writes=1, **whole)
    return frameproof.open(file)


def fails(cause):
    return pytest.raises(AssertionError, match=cause)


def test_images_are_arrays_of_what_a_shader_would_load(frame):
    for name, where, expected in (
        ("--floats", {}, FLOATS),
        ("bgra", {}, np.float32([[[1, 0.2, 0, 0.4]]])),
        ("large", {}, np.uint32([[[2**32 - 1]]])),
        ("signed", {}, np.int32([[[[-3]]], [[[4]]]])),
        ("typeless", {"format": "R32_FLOAT"}, np.float32([[[0.5]]])),
        ("array", {"mip": 1, "slice": 2}, np.uint32([[[42]]])),
        ("lost", {"event": 2}, np.uint32([[[1]]])),
    ):
        np.testing.assert_array_equal(frame.image(name, **where), expected, strict=True)
        first = expected.reshape(-1, expected.shape[-1])[0]
        np.testing.assert_array_equal(frame.pixel(name, 0, 0, **where), first)
    with pytest.raises(frameproof.BadInput, match="no mip 2"):
        frame.image("array", mip=2)


def test_buffers_are_arrays_and_rows(frame):
    assert frame.buffer("records", [("weight", "f4"), ("id", "u4")])["id"].tolist() == [7, 8]
    first, second = frame.buffer_rows("records", "float weight; uint id")
    assert (first.weight, first.id, math.isnan(second.weight)) == (0.5, 7, True)
    assert [row.word for row in frame.buffer_rows("records", "uint word", first=1, count=1)] == [7]
    assert [row.word for row in frame.buffer_rows("half held", "uint word")] == [9, None]
    with pytest.raises(frameproof.Unknown, match="only parts"):
        frame.buffer("half held")
    with pytest.raises(frameproof.BadInput, match="no whole number"):
        frame.buffer("records", "3f4")
    with pytest.raises(frameproof.BadInput, match="is a texture"):
        frame.buffer("bgra")


def test_rows_have_the_keys_and_the_types_that_they_declare():
    frame = frameproof.open(COMPATIBILITY / "format-1/every_sample.frame")
    report = frame.check()
    rows = [*frame.events(), *frame.passes(), *frame.draws(), *frame.resources()]
    for row in [*rows, *frame.checkpoints(), report, *report.findings]:
        for key, kind in type(row).__annotations__.items():
            if kind is not Any:
                is_list = getattr(kind, "__origin__", None) is list
                values, kind = (row[key], *kind.__args__) if is_list else ([row[key]], kind)
                assert all(isinstance(value, kind) for value in values), (row, key)
    assert frame.sql("-- a comment\nSELECT 7 AS pass")[0]["pass"] == 7
    assert frame.ask("diff", CHAIN).same is False


def test_errors_name_their_cause(frame, tmp_path):
    with pytest.raises(frameproof.BadInput, match="no resource named 'absent'"):
        assert_pixel(frame, "absent", 0, 0, 0)
    with pytest.raises(frameproof.BadInput, match="absent.frame"):
        frameproof.open(tmp_path / "absent.frame")
    with pytest.raises(frameproof.RuntimeFailed, match="put it on the PATH"):
        frameproof.open(CHAIN, executable=tmp_path / "absent")


def test_a_pixel_passes_only_within_its_tolerance(frame):
    assert_pixel(frame, "floats", 0, 0, (0.1, -2))
    assert_pixel(frame, "floats", 2, 1, (math.inf, 0.25), tolerance=0.25)
    assert_pixel(frame, "large", 0, 0, 2**32 - 1)
    for name, x, y, expected, tolerance, cause in (
        ("floats", 0, 0, (0.1, -2.26), 0.25, "off by 0.26"),
        ("floats", 2, 1, (1e39, 0), 1e300, "off by inf"),
        ("floats", 0, 0, (math.nan, -2), 1, "off by nan"),
        ("floats", 0, 0, (), 1, "shape"),
        ("floats", 1, 0, 3, 1, "shape"),
        ("large", 0, 0, 2**32 - 2, 0, "off by 1,"),
        ("nan", 1, 0, 0, 1e300, "off by nan"),
        ("nan", 1, 0, math.nan, 1, "off by nan"),
        ("lost", 0, 0, 1, 255, "unknown"),
        ("typeless", 0, 0, 0.5, 1, "no view"),
        (None, 0, 0, 0, 1, "0 images of its last Present"),
    ):
        with fails(cause):
            assert_pixel(frame, name, x, y, expected, tolerance=tolerance)
    for tolerance in (-1, math.nan, math.inf):
        with pytest.raises(ValueError, match="tolerance"):
            assert_pixel(frame, "floats", 0, 0, (0.1, -2), tolerance=tolerance)


def test_an_image_passes_only_within_its_tolerance(frame, tmp_path):
    np.save(tmp_path / "good.npy", FLOATS)
    assert_image(frame, "floats", tmp_path / "good.npy")
    moved = FLOATS.copy()
    moved[0, 2] += 0.5
    assert_image(frame, "floats", moved, tolerance=0.5)
    assert_image(frame, "floats", moved, outliers=1)
    with fails("1 of the 6 texels .* at 2, 0, is"):
        assert_image(frame, "floats", moved, tolerance=0.49)
    with fails("shape"):
        assert_image(frame, "floats", FLOATS[:1], tolerance=1e9)
    with fails("at 1, 0, is .nan"):
        assert_image(frame, "nan", [[1, math.nan]], outliers=1)
    with fails("unknown"):
        assert_image(frame, "lost", [[1]])
    with pytest.raises(ValueError, match="outliers"):
        assert_image(frame, "floats", moved, outliers=6)


def test_a_gap_fails_every_assertion(tmp_path):
    file = copy_of(COMPATIBILITY / "format-2/chain.frame", tmp_path)
    frame = frameproof.open(file)
    target = frame.passes()[0].checkpoints[0].resource
    image = frame.image(target)
    assert_no_findings(frame)
    change(file, "INSERT INTO gaps (kind, reason) VALUES ('truncated', 'it was killed')")
    for assertion, arguments, leave in (
        (assert_pixel, (target, 0, 0, image[0, 0]), "allow_gaps"),
        (assert_image, (target, image), "allow_gaps"),
        (assert_no_findings, (), "allow_incomplete"),
    ):
        with fails("gaps"):
            assertion(frame, *arguments)
        assertion(frame, *arguments, **{leave: True})


def test_a_finding_or_an_incomplete_check_fails(planted, tmp_path):
    # Wine's runtime has no enhanced barriers, and the check goes by this name.
    enhanced = shutil.copy(planted("chain_of_causes", clean=True), tmp_path)
    change(enhanced, "INSERT INTO call_names (name, kind) VALUES ('Barrier', 'barrier')")
    indexed = tmp_path / "indexed.frame"
    unpack("directly_indexed_heap-1", indexed)
    faulty = frameproof.open(planted("faults_of_threads", "dxil"))
    with fails("certain and .* findings:\n  .* at event"):
        assert_no_findings(faulty, allow_possible=True, allow_incomplete=True)
    for file, run, cause in (
        (COMPATIBILITY / "format-1/ray_tracing.frame", True, "did not cover:\n  event"),
        (enhanced, False, "enhanced barriers"),
        (indexed, False, "can reach"),
    ):
        with fails(cause):
            assert_no_findings(frameproof.open(file), run=run, allow_possible=True)


def test_a_redone_value_counts_only_if_the_live_run_confirms_it(tmp_path):
    program = [SCENES, "streamed_draws", tmp_path / "claims.json"]
    live = frameproof.capture(program, tmp_path / "scene.frame")
    redone = frameproof.open(live.path, runtime="cpu")
    several = next(each for each in live.passes() if each.draws > 1)
    target, middle = several.checkpoints[0], several.first_event
    image = redone.image(target.resource, after=middle)
    assert_image(redone, target.resource, image, after=middle)
    with fails("unknown"):
        assert_image(live, target.resource, image, after=middle)
    with open_frame(live.path) as db:
        other = add_blob(db, b"\x55" * target.size)
        db.execute("UPDATE checkpoints SET blob = ? WHERE id = ?", [other, target.id])
    with fails("departs from checkpoint"):
        assert_image(redone, target.resource, image, after=middle)
    query(live.path, "DELETE FROM checkpoints WHERE pass = ?", several.id)
    with fails("no live checkpoint can confirm"):
        assert_image(redone, target.resource, image, after=middle)


def test_a_capture_is_this_runs_and_never_an_older_file(tmp_path):
    file = copy_of(CHAIN, tmp_path)
    with pytest.raises(frameproof.Unknown):
        frameproof.capture(["vkcube", "--c", "2"], file, frame=50)
    cube = frameproof.capture(["vkcube", "--width", "64", "--height", "48"], file, frame=2)
    assert cube.image().shape == (48, 64, 4)
    assert_pixel(cube, None, 0, 0, (0.2, 0.2, 0.2, 0.2))
    assert len(cube.constants(cube.draws()[0].event, "VS")["ubuf.MVP"]) == 16


def test_the_manuals_test_passes_and_catches_the_samples_bug(tmp_path):
    def run(*words, code=0):
        added = {"PYTHONPATH": str(ROOT / "python"), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return execute(*words, cwd=tmp_path, added=added, code=code).stdout

    run("cp", WINDOWS / "particles.exe", ".")
    test = run_manuals_test(sys.executable, tmp_path, run)
    test.write_text(test.read_text().replace('"--step"', '"--bug", "--step"'))
    assert "AssertionError: resource 'HDR colour' at 78, 80 is" in run(
        sys.executable, "-m", "pytest", "--basetemp=temporary", test, code=1
    )


def test_the_package_has_the_products_version():
    version = execute(FRAMEPROOF, "--version").stdout.split()[1]
    assert f'\nversion = "{version}"\n' in (ROOT / "python/pyproject.toml").read_text()
