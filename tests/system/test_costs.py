"""What a capture costs follows what changed, and has limits."""

import json
import resource
import struct

import pytest
from documented_format import spool_chunks
from product import (
    RUNTIME_FLAGS,
    WINDOWS,
    capture,
    checkpoint_bytes,
    execute,
    frameproof,
    own_copy,
    query,
    verify,
)

SCENES = WINDOWS / "scenes.exe"
MIB = 2**20


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    file = tmp_path_factory.mktemp("arena") / "arena.frame"
    capture(file, [], SCENES, "root_views_into_an_arena")
    return file


def dispatches(file):
    return [event for (event,) in query(file, "SELECT event FROM draws ORDER BY event")]


def test_root_views_into_a_huge_buffer_share_their_checkpoints(arena):
    last = dispatches(arena)[-1]
    rows = query(arena, "SELECT event, start, size, deferred FROM checkpoints")
    assert rows == [(last, MIB, 64 * MIB, 1), (last, 65 * MIB, 15 * MIB, 1)]
    held = checkpoint_bytes(arena, 1)
    assert [struct.unpack_from("<I", held, at * MIB)[0] for at in range(40)] == [*range(1, 41)]
    assert verify(arena)["identical"] == 2


@pytest.mark.parametrize(("at", "source", "value"), [(10, "live", 10), (20, "unknown", None)])
def test_inside_a_shared_run_only_what_later_calls_cannot_reach_is_known(arena, at, source, value):
    place = ["--resource", "arena", "--after", dispatches(arena)[9], "--offset", at * MIB]
    done = frameproof("buffer", arena, *place, "--count", 1, "--layout", "uint word", "--json")
    shown = json.loads(done.stdout)
    assert (shown["source"], shown["rows"][0]["values"]) == (source, [value])


@pytest.mark.parametrize("number", [20, 40])
def test_a_cut_from_a_shared_run_starts_from_the_right_bytes(arena, tmp_path, number):
    small = tmp_path / "small.frame"
    event = dispatches(arena)[number - 1]
    frameproof("cut", arena, "--event", event, "-o", small, *RUNTIME_FLAGS)
    assert verify(small)["identical"] > 0
    ((checkpoint, start),) = query(small, "SELECT max(id), start FROM checkpoints")
    assert struct.unpack_from("<I", checkpoint_bytes(small, checkpoint), number * MIB - start) == (
        number,
    )


def test_the_spool_holds_only_the_pieces_that_changed(tmp_path):
    program = own_copy(SCENES, tmp_path / "program")
    frameproof("install", program.parent)
    overrides = {"WINEDLLOVERRIDES": "d3d12,dxgi=n,b"}
    execute("wine", program, "small_changes_to_a_large_target", added=overrides)
    (spool,) = program.parent.glob("frameproof-captures/*.spool")
    assert spool.stat().st_size < 10 * MIB
    assert [kind for kind, _ in spool_chunks(spool.read_bytes(), 2)].count(0x10001) == 20
    file = tmp_path / "out.frame"
    frameproof("seal", spool, "-o", file)
    assert query(file, "SELECT sum(size) FROM checkpoints") == [(80 * MIB,)]
    assert checkpoint_bytes(file, 20) == (struct.pack("<I", 20) * 4 + bytes(4080)) * 4 + bytes(
        4096 * 1020
    )


def test_a_capture_ends_at_its_limit(tmp_path):
    file = tmp_path / "out.frame"
    flags = ["--capture-limit", "18MiB"]
    done = capture(file, flags, SCENES, "small_changes_to_a_large_target", code=3)
    assert json.loads(done.stdout.splitlines()[-1]) == {"finished": True}
    assert set(query(file, "SELECT kind FROM gaps")) == {("capture_limit",)}
    assert query(file, "SELECT count(*) FROM submissions") == [(4,)]
    assert verify(file, code=3)["identical"] == 3


@pytest.mark.parametrize(
    ("flags", "budget"), [([], 1024 * MIB), (["--budget", "2GiB"], 2048 * MIB)]
)
def test_the_default_budget_fits_the_memory_that_is_free(tmp_path, flags, budget):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (4096 * MIB, resource.RLIM_INFINITY))

    file = tmp_path / "out.frame"
    program = own_copy(SCENES, tmp_path / "program")
    frameproof("capture", "-o", file, *flags, "--", program, "chain", preexec_fn=cap)
    ((found,),) = query(file, "SELECT value FROM meta WHERE key = 'budget'")
    assert int(found) == budget if flags else 0 < int(found) <= budget
