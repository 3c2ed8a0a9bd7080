"""Transfers between resources and the CPU, on a real runtime. The cases are in tests/transfers."""

import subprocess
from pathlib import Path

import pytest

PROGRAM = Path(__file__).resolve().parents[2] / "build/windows/bin/transfers_test.exe"


def family(channels, kinds):
    return [f"{layout}_{kind}" for layout in channels.split() for kind in kinds.split()]


COLOUR = [
    *family("R32G32B32A32 R32G32B32 R32G32 R32", "TYPELESS FLOAT UINT SINT"),
    *family("R16G16B16A16 R16G16 R16", "TYPELESS FLOAT UNORM UINT SNORM SINT"),
    *family("R8G8B8A8 R8G8 R8", "TYPELESS UNORM UINT SNORM SINT"),
    *family("B8G8R8A8 B8G8R8X8", "TYPELESS UNORM UNORM_SRGB"),
    *family("R10G10B10A2", "TYPELESS UNORM UINT"),
    *family("A8 B5G6R5 B5G5R5A1 B4G4R4A4", "UNORM"),
    "R8G8B8A8_UNORM_SRGB",
    "R11G11B10_FLOAT",
    "R9G9B9E5_SHAREDEXP",
]
DEPTH_STENCIL = ["D24_UNORM_S8_UINT", "D32_FLOAT_S8X24_UINT"]
DEPTH = ["D16_UNORM", "D32_FLOAT", *DEPTH_STENCIL]
TYPELESS_DEPTH = ["R24G8_TYPELESS", "R32G8X24_TYPELESS"]
COMPRESSED = [
    *family("BC1 BC2 BC3 BC7", "TYPELESS UNORM UNORM_SRGB"),
    *family("BC4 BC5", "TYPELESS UNORM SNORM"),
    *family("BC6H", "TYPELESS UF16 SF16"),
]
VIDEO = ["NV12", "P010", "YUY2", "R8G8_B8G8_UNORM"]

FORMATS_BY_CASE = {
    "array": COLOUR + DEPTH + TYPELESS_DEPTH + COMPRESSED + VIDEO,
    "samples": COLOUR + DEPTH + TYPELESS_DEPTH,
    "line": ["R8_UNORM", "R32G32B32A32_FLOAT"],
    "volume": ["R8_UNORM", "R32G32B32_FLOAT", "BC1_UNORM", "BC7_UNORM"],
    "one_plane_alone": DEPTH_STENCIL,
    "every_pattern": [
        *family("R16", "FLOAT SNORM"),
        *family("B5G6R5 B5G5R5A1 D16", "UNORM"),
        "R8G8_SNORM",
        "R32_FLOAT",
        "R11G11B10_FLOAT",
        "D24_UNORM_S8_UINT",
    ],
    "drawn_values": [
        *family("R8G8B8A8 B8G8R8A8 R10G10B10A2 B5G6R5", "UNORM"),
        *family("R16G16B16A16 R32G32 R11G11B10", "FLOAT"),
        *family("R16G16 R32G32B32A32", "UINT"),
        "B8G8R8A8_UNORM_SRGB",
        "R8G8_SNORM",
        "R8_SINT",
        *DEPTH,
    ],
}
CASES = [
    "root_signature_bytes",
    "buffer_ranges",
    "cleared_volume_slice",
    "other_queues",
    "many_small_reads",
    "budget_holds",
    "pool_reuse",
    "refusals",
    "counted_objects",
    "fence_waits",
    *(f"{case}:{name}" for case, names in FORMATS_BY_CASE.items() for name in names),
]


@pytest.fixture(scope="module")
def program_run():
    """One process runs all the cases, since they share a device and its pipelines."""
    assert PROGRAM.exists(), f"{PROGRAM} is missing; run ./dev build"
    command = ["wine", PROGRAM, *CASES]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)


@pytest.mark.parametrize("case", CASES)
def test_transfer(program_run, case):
    lines = [line for line in program_run.stdout.splitlines() if line.startswith(f"{case}\t")]
    assert lines, f"the program ended first, with {program_run.returncode}: {program_run.stderr}"
    _, verdict, reason = lines[0].split("\t")
    if verdict == "skip":
        pytest.skip(reason)
    assert verdict == "pass", reason
