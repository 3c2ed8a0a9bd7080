"""The scenes of tests/programs/planted_runs.cpp, as DXBC and as DXIL.

Wine's runtime lacks DXIL, so those captures are committed. As a script, this takes them again:
docs/testing.md says how.
"""

import functools
import lzma
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from product import RUNTIME, WINDOWS, capture, query
from written_frame import xxh128

CAPTURES = Path(__file__).resolve().parents[1] / "captures"
SHADERS = Path(__file__).resolve().parents[1] / "programs"
MODELS = ["dxbc", "dxil"]
# Each scene that stops before a dispatch, with that shader.
SNAPSHOTS = {
    "picks_an_unwritten_slot": "pick",
    "picks_a_dead_slot": "pick",
    "picks_a_slot_of_constants": "pick",
    "chases_a_list": "chase",
}
OTHERS = ["assorted_operations", "directly_indexed_heap"]
COMMITTED = [
    *((name, 1) for name in ("chain_of_causes", "faults_of_threads", *SNAPSHOTS, *OTHERS)),
    ("faults_of_threads", 3),
]


def shader_hash(name, seed):
    code = SHADERS / f"runs{'6' * (seed % 2)}.{name}.dxbc"
    return f"{xxh128(code.read_bytes()):032x}"


def take(name, seed, file):
    flags = ["--before", shader_hash(SNAPSHOTS[name], seed)] if name in SNAPSHOTS else []
    done = capture(file, flags, WINDOWS / "scenes.exe", name, seed, code=None)
    assert query(file, "SELECT count(*) FROM draws") != [(0,)], done.stdout + done.stderr


def unpack(name, file):
    file.write_bytes(lzma.decompress((CAPTURES / f"{name}.frame.xz").read_bytes()))


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    @functools.cache
    def file_of(name, model="dxbc", clean=False):
        seed = MODELS.index(model) + 2 * clean
        file = tmp_path_factory.mktemp(name) / "scene.frame"
        if model == "dxbc" or RUNTIME:
            take(name, seed, file)
        else:
            unpack(f"{name}-{seed}", file)
        return file

    return file_of


def events_of(file):
    return [event for (event,) in query(file, "SELECT event FROM draws ORDER BY event")]


def keep(name, seed, taken):
    """Without the paths of this machine."""
    query(taken, "UPDATE meta SET value = 'scenes.exe' WHERE key = 'program'")
    query(taken, "UPDATE meta SET value = 'vkd3d-proton' WHERE key = 'runtime'")
    with closing(sqlite3.connect(taken)) as database:
        database.execute("VACUUM")
    (CAPTURES / f"{name}-{seed}.frame.xz").write_bytes(lzma.compress(taken.read_bytes()))


if __name__ == "__main__":
    for name, seed in COMMITTED:
        with tempfile.TemporaryDirectory() as folder:
            take(name, seed, Path(folder, "scene.frame"))
            keep(name, seed, Path(folder, "scene.frame"))
