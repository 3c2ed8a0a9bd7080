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
    capture(file, ["--sift-limit", "1"], SCENES, "root_views_into_an_arena")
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


@pytest.mark.parametrize(("at", "source", "value"), [(10, "live", 10), (20, "cpu", 0)])
def test_inside_a_shared_run_only_what_later_calls_cannot_reach_is_live(arena, at, source, value):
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


def test_an_image_past_the_default_limit_is_known_after_each_call(tmp_path):
    file = tmp_path / "out.frame"
    capture(file, [], SCENES, "image_past_the_default_limit")
    ((clear,),) = query(file, "SELECT event FROM uses WHERE kind = 'clear'")
    for event, value in zip([clear, *dispatches(file)], [5, 6, 6, 8], strict=True):
        place = ["--resource", "image", 0, 0, "--after", event]
        shown = json.loads(frameproof("pixel", file, *place, "--json").stdout)
        assert (shown["source"], shown["history"][0]["value"]) == ("live", [value])
    assert verify(file)["gaps"] == 0


def word_after(file, event, name, index):
    place = [
        "--resource",
        name,
        "--after",
        event,
        "--offset",
        4 * index,
        "--count",
        1,
        "--runtime",
        "none",
    ]
    shown = json.loads(frameproof("buffer", file, *place, "--layout", "uint word", "--json").stdout)
    return shown["rows"][0]["values"][0]


def test_each_write_to_a_named_slot_is_kept_with_its_dispatch(tmp_path):
    file = tmp_path / "out.frame"
    capture(file, [], SCENES, "words_in_buffers_that_constants_name")
    events = dispatches(file)
    rows = query(
        file,
        "SELECT event, name, start, size, c.id FROM checkpoints c"
        " JOIN resources r ON r.id = resource WHERE NOT deferred ORDER BY event",
    )
    assert [row[:2] for row in rows] == [(e, f"buffer {n % 80}") for n, e in enumerate(events)]
    assert all(start <= 2000 * n < start + size for n, (_, _, start, size, _) in enumerate(rows))
    assert query(file, "SELECT sum(size) FROM checkpoints")[0][0] < 2 * 80 * MIB
    for after, stored, value in [
        (250, 250, 1250),
        (249, 250, 7),
        (260, 250, 1250),
        (260, 90, 1090),
    ]:
        assert word_after(file, events[after], f"buffer {stored % 80}", 500 * stored) == value
    assert verify(file)["differs"] == 0


# The resource, the word and the value of each dispatch. One stores what is there already, and
# predication skips another.
STORES = [
    ("buffer 0", 0, 11),
    ("buffer 1", 6_000_000, 12),
    ("image 4", 37 + 36, 13),
    None,
    ("buffer 0", 0, 15),
    ("image 3", 37, 16),
    None,
    ("buffer 2", 3_000_000, 18),
]


@pytest.fixture(scope="module", params=["stores_anywhere", "stores_anywhere_on_a_compute_queue"])
def anywhere(request, tmp_path_factory):
    file = tmp_path_factory.mktemp("anywhere") / "anywhere.frame"
    capture(file, [], SCENES, request.param)
    return file


def test_the_gpu_finds_what_each_call_changed(anywhere):
    rows = query(
        anywhere,
        "SELECT event, name, start, size, c.id FROM checkpoints c"
        " JOIN resources r ON r.id = resource WHERE NOT deferred ORDER BY event",
    )
    made = [
        (event, *each) for event, each in zip(dispatches(anywhere), STORES, strict=True) if each
    ]
    assert [row[:2] for row in rows] == [each[:2] for each in made]
    for (_, name, start, size, checkpoint), (_, _, word, value) in zip(rows, made, strict=True):
        assert size <= 4096
        expected = [7 if name.startswith("buffer") else 0x07070707] * (size // 4)
        expected[word - start // 4] = value
        assert checkpoint_bytes(anywhere, checkpoint) == struct.pack(f"<{size // 4}I", *expected)
    assert verify(anywhere)["identical"] == len(made) + 5


def test_what_a_call_was_seen_to_leave_alone_is_known_after_it(anywhere):
    events = dispatches(anywhere)
    assert [word_after(anywhere, event, "buffer 0", 0) for event in events] == [11] * 4 + [15] * 4
    assert [word_after(anywhere, events[n], "buffer 2", 3_000_000) for n in (6, 7)] == [7, 18]
    for after, value in [(1, 0x07070707), (3, 13)]:
        place = ["--resource", "image 4", "--after", events[after], 36, 1]
        shown = json.loads(frameproof("pixel", anywhere, *place, "--json").stdout)
        assert (shown["source"], shown["history"][0]["value"]) == ("live", [value])


def test_a_capture_of_a_replay_claims_nothing_that_only_the_live_run_showed(anywhere, tmp_path):
    again = tmp_path / "again.frame"
    frameproof("replay", anywhere, "-o", again, *RUNTIME_FLAGS)
    assert word_after(again, dispatches(again)[1], "buffer 0", 0) is None


def test_past_the_limit_on_sifting_a_run_shares_its_checkpoint(tmp_path):
    file = tmp_path / "out.frame"
    capture(file, ["--sift-limit", "800MiB"], SCENES, "root_views_into_an_arena")
    events = dispatches(file)
    kept = query(file, "SELECT event, start, size FROM checkpoints WHERE NOT deferred")
    assert kept == [(events[n], (n + 1) * MIB, 4096) for n in range(10)]
    assert [word_after(file, events[n], "arena", 20 * MIB // 4) for n in (9, 10)] == [0, None]
    assert verify(file)["identical"] == 12


def test_a_root_view_ends_where_its_bytecode_shows(tmp_path):
    file = tmp_path / "out.frame"
    capture(file, [], SCENES, "root_views_at_places_that_constants_name")
    rows = query(file, "SELECT event, start, size, deferred FROM checkpoints")
    assert rows == [(event, n * MIB, 192 * 1024, 0) for n, event in enumerate(dispatches(file))]
    found = [struct.unpack_from("<I", checkpoint_bytes(file, n + 1), 128 * 1024) for n in range(4)]
    assert found == [(100,), (101,), (102,), (103,)]
    written = query(file, "SELECT start, size FROM contents WHERE kind = 'cpu_write' ORDER BY id")
    # The GPU fetched the first run, so no page of it has a hash yet.
    assert written == [(0, 8 * MIB), *((n * MIB, 128 * 1024) for n in (1, 2, 3))]
    assert verify(file)["identical"] == 4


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
