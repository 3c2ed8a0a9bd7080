"""Exported files, as readers that others wrote see them: Pillow, OpenEXR, TinyEXR and Mesa."""

import ctypes
import os
import pty
import random
import re
import signal
import struct
import subprocess
import time
from contextlib import suppress
from ctypes import POINTER, byref, c_int, c_void_p

import pytest
from PIL import Image
from written_frame import add_checkpoint, add_copy, add_resource, open_frame, pixels, run, run_json

# Neither is a whole number of blocks.
WIDTH, HEIGHT = 254, 126
BLOCKS = 64 * 32


@pytest.fixture
def frame(tmp_path):
    return tmp_path / "test.frame"


def export(frame, suffix, *words):
    run("export", frame, *words or ("--checkpoint", 1), "-o", frame.with_suffix(suffix))
    return frame.with_suffix(suffix)


class ExrImage(ctypes.Structure):
    _fields_ = (
        ("tiles_and_levels", c_void_p * 3),
        ("channels", POINTER(c_void_p)),
        ("width", c_int),
        ("height", c_int),
        ("rest", c_int * 2),
    )


def read_exr(path):
    """Each channel's values by its name. OpenEXR reads the header, and TinyEXR the values."""
    described = subprocess.run(["exrheader", path], capture_output=True, text=True, check=True)
    assert "incomplete" not in described.stdout
    channels = re.findall(r"^ +(\w), 32-bit (unsigned|floating)", described.stdout, re.MULTILINE)
    library = ctypes.CDLL("libtinyexr.so.1d")
    version, header = ctypes.create_string_buffer(64), ctypes.create_string_buffer(4096)
    image, name = ExrImage(), bytes(path)
    assert library.ParseEXRVersionFromFile(version, name) == 0
    assert library.ParseEXRHeaderFromFile(header, version, name, None) == 0
    assert library.LoadEXRImageFromFile(byref(image), header, name, None) == 0
    count = image.width * image.height
    return (image.width, image.height), {
        letter: memoryview(ctypes.string_at(image.channels[i], count * 4))
        .cast("I" if kind == "unsigned" else "f")
        .tolist()
        for i, (letter, kind) in enumerate(channels)
    }


@pytest.fixture(scope="module")
def mesa():
    """Decodes blocks to floats, by channel, with Mesa's OpenGL."""
    texture_2d, rgba, floats, unsigned_bytes = 0xDE1, 0x1908, 0x1406, 0x1401
    gl = ctypes.CDLL("libOSMesa.so.8")
    gl.OSMesaCreateContext.restype = c_void_p
    context = c_void_p(gl.OSMesaCreateContext(rgba, None))
    window = ctypes.create_string_buffer(4)
    assert gl.OSMesaMakeCurrent(context, window, unsigned_bytes, 1, 1)

    def decode(gl_format, data):
        gl.glCompressedTexImage2D(texture_2d, 0, gl_format, WIDTH, HEIGHT, 0, len(data), data)
        texels = (ctypes.c_float * (WIDTH * HEIGHT * 4))()
        gl.glGetTexImage(texture_2d, 0, rgba, floats, texels)
        assert gl.glGetError() == 0
        return {letter: texels[i::4] for i, letter in enumerate("RGBA")}

    yield decode
    gl.OSMesaDestroyContext(context)


def random_blocks(name):
    """Every mode of BC6H and BC7, the reserved ones too, with every partition."""
    chance = random.Random(name)
    size = 8 if name[:3] in ("BC1", "BC4") else 16
    blocks = []
    for i in range(BLOCKS):
        bits = chance.getrandbits(size * 8)
        if name.startswith("BC6H"):
            bits = bits & ~(31 | 31 << 77) | i % 32 | i // 32 % 32 << 77
        elif name.startswith("BC7"):
            bits = (((bits << 6 | i // 9 % 64) << 1 | 1) << i % 9) % 2**128
        blocks.append(bits.to_bytes(size, "little"))
    return b"".join(blocks)


def write_blocks(frame, name):
    data = random_blocks(name)
    with open_frame(frame) as db:
        add_checkpoint(db, name, name, data, width=WIDTH, height=HEIGHT)
    return data


def greatest_difference(ours, theirs):
    return max(abs(a - b) if a != b else 0 for a, b in zip(ours, theirs, strict=True))


# BC6H and BC7 are defined to the bit. Decoders of the others may round as they like.
@pytest.mark.parametrize(
    ("name", "gl_format", "channels", "tolerance"),
    [
        ("BC1_UNORM", 0x83F1, "ABGR", 2 / 255),
        ("BC2_UNORM", 0x83F2, "ABGR", 2 / 255),
        ("BC3_UNORM", 0x83F3, "ABGR", 2 / 255),
        ("BC4_UNORM", 0x8DBB, "R", 2 / 255),
        ("BC4_SNORM", 0x8DBC, "R", 2 / 127),
        ("BC5_UNORM", 0x8DBD, "GR", 2 / 255),
        ("BC5_SNORM", 0x8DBE, "GR", 2 / 127),
        ("BC6H_UF16", 0x8E8F, "BGR", 0),
        ("BC6H_SF16", 0x8E8E, "BGR", 0),
        ("BC7_UNORM", 0x8E8C, "ABGR", 1e-7),
    ],
)
def test_blocks_decode_as_in_mesa(frame, mesa, name, gl_format, channels, tolerance):
    theirs = mesa(gl_format, write_blocks(frame, name))
    size, ours = read_exr(export(frame, ".exr"))
    assert (size, "".join(ours)) == ((WIDTH, HEIGHT), channels)
    for letter in channels:
        assert greatest_difference(ours[letter], theirs[letter]) <= tolerance, letter

    (step,) = run_json("pixel", frame, "--resource", name, 201, 102)["history"]
    assert step["value"] == [ours[letter][102 * WIDTH + 201] for letter in step["channels"]]


# Pillow does not know BC2 and BC3 by their numbers in a DX10 header.
@pytest.mark.parametrize(
    ("name", "tolerance"),
    [
        ("BC1_UNORM", 2),
        ("BC4_UNORM", 1),
        ("BC5_UNORM", 1),
        ("BC7_UNORM", 0),
        ("BC7_UNORM_SRGB", 0),
    ],
)
def test_pillow_sees_the_same_in_dds_and_png(frame, name, tolerance):
    data = write_blocks(frame, name)
    dds = export(frame, ".dds")
    assert dds.read_bytes()[148:] == data
    with Image.open(dds) as theirs, Image.open(export(frame, ".png")) as ours:
        assert theirs.size == ours.size == (WIDTH, HEIGHT)
        assert greatest_difference(ours.tobytes(), theirs.convert("RGB").tobytes()) <= tolerance


def test_dds_of_plain_texels_and_of_a_volume(frame):
    data = bytes(range(24))
    with open_frame(frame) as db:
        add_checkpoint(db, "Flat", "R8G8B8A8_UNORM", data, width=3, height=2)
        add_checkpoint(db, "Volume", "R16_FLOAT", data, width=2, height=2, depth=3)
    with Image.open(export(frame, ".DDS")) as image:
        assert (image.size, image.tobytes()) == ((3, 2), data)
    volume = export(frame, ".dds", "--checkpoint", 2).read_bytes()
    assert struct.unpack_from("<4I", volume, 12) == (2, 2, 4, 3)  # Height, width, pitch, depth.
    assert struct.unpack_from("<2I", volume, 128) == (54, 4)  # R16_FLOAT, in three dimensions.
    assert volume[148:] == data


@pytest.mark.parametrize(
    ("name", "data", "channels"),
    [
        (
            "R32G32_FLOAT",
            struct.pack("<4f", 2.0**100, -0.5, float("inf"), 2.0**-140),
            {"R": [2.0**100, float("inf")], "G": [-0.5, 2.0**-140]},
        ),
        ("R32_UINT", struct.pack("<2I", 2**32 - 1, 2**24 + 1), {"R": [2**32 - 1, 2**24 + 1]}),
        ("R8_SINT", struct.pack("<2b", -1, 5), {"R": [2**32 - 1, 5]}),
        ("A8_UNORM", bytes([0, 255]), {"A": [0, 1]}),
        (
            "B8G8R8X8_UNORM",
            bytes([255, 0, 0, 9, 0, 0, 255, 9]),
            {"R": [0, 1], "G": [0, 0], "B": [1, 0]},
        ),
    ],
)
def test_exr_holds_exact_values(frame, name, data, channels):
    with open_frame(frame) as db:
        add_checkpoint(db, name, name, data, width=1, depth=2)
    exr = export(frame, ".exr")
    assert read_exr(exr) == ((1, 2), channels)
    # OpenEXR reads every line to do this.
    subprocess.run(["exrmaketiled", exr, tiled := exr.with_stem("tiled")], check=True)
    assert tiled.stat().st_size > 0


def test_initial_contents_of_a_texture(frame):
    with open_frame(frame) as db:
        wall = add_resource(db, "Wall", "R8_UNORM", width=2, mips=2)
        add_copy(db, wall, bytes([1, 2]), "initial", 1, format="R8_UNORM", width=2)
        mip = add_copy(db, wall, bytes([3]), "initial", 1, format="R8_UNORM", mip=1, subresource=1)
        tile = add_copy(db, wall, b"tile", "tile", 1, width=4)
    assert export(frame, ".raw", "--resource", wall).read_bytes() == bytes([1, 2])
    for words in (("--resource", "wall", "--subresource", 1), ("--contents", mip)):
        assert pixels(export(frame, ".png", *words)) == ((1, 1), [(3, 3, 3)])
    assert export(frame, ".raw", "--contents", tile).read_bytes() == b"tile"

    out = frame.with_suffix(".dds")
    (written,) = run_json("export", frame, "--contents", mip, "-o", out)["files"]
    assert written == {"contents": mip, "path": str(out), "size": 149}
    assert "a tile" in run("export", frame, "--contents", tile, "-o", out, code=2)
    absent = ("--resource", wall, "--subresource", 2)
    assert "from 0 to 1" in run("export", frame, *absent, "-o", out, code=2)


def test_the_pieces_of_a_buffer_are_joined_only_if_all_are_there(frame):
    with open_frame(frame) as db:
        pool = add_resource(db, "Pool", None, width=6)
        add_copy(db, pool, b"def", "initial", 1, start=3, width=3)
    out = frame.with_suffix(".raw")
    assert "3 to 5 in --contents 1" in run("export", frame, "--resource", pool, "-o", out, code=2)
    with open_frame(frame) as db:
        add_copy(db, pool, b"abc", "initial", 2, width=3)
    assert export(frame, ".raw", "--resource", pool).read_bytes() == b"abcdef"


@pytest.mark.parametrize("suffix", [".png", ".exr", ".dds"])
def test_too_few_bytes_are_refused(frame, suffix):
    with open_frame(frame) as db:
        add_checkpoint(db, "Short", "BC7_UNORM", bytes(16), width=5)
    out = frame.with_suffix(suffix)
    assert "do not fit" in run("export", frame, "--checkpoint", 1, "-o", out, code=2)
    assert "do not fit" in run("pixel", frame, "--resource", 1, 4, 0, code=2)


def errors_of_export(frame, images, connect):
    """What `export --all` writes to standard error, if it is held up after its first image."""
    with open_frame(frame) as db:
        for _ in range(images):
            add_checkpoint(db, "Big", "R8_UNORM", bytes(256 * 256), width=256, height=256)
    folder = frame.with_suffix("")
    reader, writer = connect()
    words = ["frameproof", "export", frame, "--all", "-o", folder]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=writer) as process:
        os.close(writer)
        while process.poll() is None and not any(folder.glob("*.png")):
            time.sleep(0.001)
        process.send_signal(signal.SIGSTOP)
        time.sleep(0.6)
        process.send_signal(signal.SIGCONT)
        shown = b""
        with suppress(OSError):  # How a terminal ends.
            while more := os.read(reader, 4096):
                shown += more
    os.close(reader)
    assert process.returncode == 0
    return shown.decode()


def test_long_work_shows_a_bar_and_erases_it(frame):
    _, *bars, blank, rest = errors_of_export(frame, 100, pty.openpty).split("\r")
    assert bars
    assert all(re.fullmatch(r" +\d+% \[#*-*\] Exporting", bar) for bar in bars)
    assert (blank, rest) == (" " * len(bars[0]), "")


def test_there_is_no_bar_in_a_pipe(frame):
    assert errors_of_export(frame, 100, os.pipe) == ""


def test_there_is_no_bar_at_the_start(frame):
    assert errors_of_export(frame, 1, pty.openpty) == ""
