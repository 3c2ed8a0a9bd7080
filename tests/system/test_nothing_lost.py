"""Kills, interrupts and full disks: what was finished can be sealed, and nothing else is harmed."""

import os
import random
import signal
import struct
import subprocess
import time
from pathlib import Path

import pytest
from product import FRAMEPROOF, WINDOWS, execute, frameproof, own_copy, query
from written_frame import xxh128

from samples import CHAIN, SPOOL, copy_of, json_of, reading_commands

OLDER = b"an older capture"
ENDLESS = ("--size", "64x36", "--emitters", "2", "--frames", "100000")
CHECKPOINTS = "SELECT id, event, blob FROM checkpoints ORDER BY id"


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    (tmp_path / "disk").mkdir()
    file = tmp_path / "disk/out.frame"
    file.write_bytes(OLDER)
    return file


@pytest.fixture
def program(tmp_path):
    """The sample, in a folder that must end up as it began."""
    copy = own_copy(WINDOWS / "particles.exe", tmp_path / "game")
    yield copy
    assert list(copy.parent.iterdir()) == [copy]


def start(*words):
    """In a process group of its own, as a shell starts a job."""
    words = [FRAMEPROOF, *map(str, words)]
    return subprocess.Popen(words, stderr=subprocess.PIPE, text=True, process_group=0)


def wait_for(process, folder, pattern, is_ready):
    while not any(map(is_ready, folder.glob(pattern))):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.001)


def size_of(file):
    try:
        return file.stat().st_size
    except FileNotFoundError:  # The trial of whether the folder can be written to.
        return 0


def checkpoints_in(data):
    """Those whose bytes are whole in this much of a spool."""
    count, at = 0, 16
    while at + 32 <= len(data):
        kind, size = struct.unpack_from("<IQ", data, at + 4)
        count += kind == 16 and at + 32 + size <= len(data) and data[at + 32]
        at += 32 + size
    return count


def start_capture(out, program, seed):
    """Returns once the spool has a number of checkpoints that the seed chooses, and that number."""
    process = start("capture", "-o", out, "--frame", 2, "--frames", 64, "--", program, *ENDLESS)
    wanted = random.Random(seed).randrange(1, 40)
    wait_for(
        process,
        out.parent,
        "*/*.spool.part",
        lambda spool: checkpoints_in(spool.read_bytes()) >= wanted,
    )
    return process, wanted


def program_of(process):
    """Wine detaches it from the starter, which makes it a child of the tool too."""
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    (found,) = (
        each for each in children if Path(f"/proc/{each}/comm").read_text() == "particles.exe\n"
    )
    return int(found)


def check_cut_short(file, finished):
    assert set(query(file, "SELECT kind FROM gaps")) == {("truncated",)}
    report = json_of("verify", file, code=3)
    assert report["identical"] >= finished > 0 == report["differs"]


@pytest.mark.parametrize("seed", [1, 2])
def test_the_program_is_killed(out, program, seed):
    process, finished = start_capture(out, program, seed)
    assert out.read_bytes() == OLDER
    os.kill(program_of(process), signal.SIGKILL)
    assert process.wait(120) == 3, process.stderr.read()
    check_cut_short(out, finished)
    assert list(out.parent.iterdir()) == [out]


def test_ctrl_c_during_a_capture(out, program):
    process, finished = start_capture(out, program, 3)
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait(120) == 3, process.stderr.read()
    beside = out.with_name("out-1.frame")
    check_cut_short(beside, finished)
    assert set(out.parent.iterdir()) == {out, beside} and out.read_bytes() == OLDER


def test_the_tool_and_the_program_are_killed(out, program):
    process, finished = start_capture(out, program, 4)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    assert out.read_bytes() == OLDER
    frameproof("uninstall", program.parent)
    (spool,) = out.parent.glob("*/*.spool.part")
    frameproof("seal", spool, "-o", out, code=3)
    check_cut_short(out, finished)


def test_a_spool_that_stops_or_is_damaged_anywhere_seals_up_to_there(tmp_path):
    data, chance = SPOOL.read_bytes(), random.Random(1)
    spool, file = tmp_path / "a.spool", tmp_path / "a.frame"
    frameproof("seal", SPOOL, "-o", file)
    whole = query(file, CHECKPOINTS)
    for number in range(16):
        at = chance.randrange(16, len(data))
        spool.write_bytes(data[:at] + (bytes([data[at] ^ 1]) + data[at + 1 :]) * (number % 2))
        frameproof("seal", spool, "-o", file, code=3, added={"WINE": "absent"})
        assert query(file, CHECKPOINTS) == whole[: checkpoints_in(data[:at])]
        assert set(query(file, "SELECT kind FROM gaps")) == {("truncated",)}


@pytest.fixture(scope="module")
def large_spool(tmp_path_factory):
    """The committed spool, behind 128 MiB of blobs that do not compress."""
    path, data = tmp_path_factory.mktemp("large") / "large.spool", SPOOL.read_bytes()
    with path.open("wb") as stream:
        stream.write(data[:16])
        for seed in range(128):
            blob = random.Random(seed).randbytes(2**20)
            header = struct.pack("<IQQQ", 0, len(blob), *divmod(xxh128(blob), 2**64))
            stream.write(struct.pack("<I", xxh128(header) % 2**32) + header + blob)
        stream.write(data[16:])
    yield path
    path.unlink()


@pytest.mark.parametrize(("seed", "sign"), [(1, "SIGKILL"), (2, "SIGKILL"), (3, "SIGINT")])
def test_the_sealer_is_stopped(out, large_spool, seed, sign):
    process = start("seal", large_spool, "-o", out)
    size = random.Random(seed).randrange(2**20, 24 * 2**20)
    wait_for(process, out.parent, ".*.tmp", lambda file: size_of(file) >= size)
    process.send_signal(signal.Signals[sign])
    assert process.wait(60) == (3 if sign == "SIGINT" else -signal.SIGKILL)
    assert out.read_bytes() == OLDER
    abandoned = list(out.parent.glob(".*.tmp"))
    assert bool(abandoned) == (sign == "SIGKILL")
    for file in abandoned:
        os.utime(file, (0, 0))
    frameproof("seal", large_spool, "-o", out)
    assert len(query(out, CHECKPOINTS)) == len(query(CHAIN, CHECKPOINTS))
    assert list(out.parent.iterdir()) == [out]


def with_mounts(script, *words, code):
    """Runs a shell script in a mount namespace of its own, with the words as $1 and so on."""
    unshare = ["unshare", "--mount", *(["--map-root-user"] if os.geteuid() else [])]
    if execute(*unshare, "true", code=None).returncode != 0:
        pytest.skip("this machine allows no mount namespace")
    return execute(*unshare, "sh", "-c", script, "sh", *words, code=code)


def on_small_disk(folder, size, *words, code):
    """Runs frameproof with the folder's files on a disk of that size, and keeps what it leaves."""
    script = """
        size=$1 folder=$2; shift 2; cd "$folder" && mount -t tmpfs -o size=$size small "$folder" &&
        cp -a . "$folder" && rm -r ./* || exit 99
        # Wine's server opens the program's files, so it needs one that sees this disk.
        mkdir ../wine && cp -a "$WINEPREFIX"/*.reg "$WINEPREFIX"/d* "$WINEPREFIX"/.update* ../wine
        export WINEPREFIX="$folder/../wine"
        "$@" 2>../errors >/dev/null; code=$?
        wineserver -k; cat ../errors >&2; cp -a "$folder/." . && exit $code
    """
    return with_mounts(script, size, folder, FRAMEPROOF, *words, code=code)


def test_the_disk_fills_during_a_capture(out, program):
    words = ("capture", "-o", out, "--frame", 2, "--frames", 64, "--quit", "--", program, *ENDLESS)
    done = on_small_disk(out.parent, "12m", *words, code=3)
    assert "the disk is full" in done.stderr and "Its spool is kept" in done.stderr
    assert out.read_bytes() == OLDER
    (spool,) = out.parent.glob("*/*.spool*")
    finished = checkpoints_in(spool.read_bytes())
    frameproof("seal", spool, "-o", out, code=3)
    check_cut_short(out, finished)


def test_a_disk_that_is_full_from_the_start_does_not_hold_up_quit(out, program):
    words = ("capture", "-o", out, "--frame", 2, "--quit", "--", program, *ENDLESS)
    assert (
        "nothing of a capture reached it" in on_small_disk(out.parent, "4k", *words, code=3).stderr
    )
    assert out.read_bytes() == OLDER


def test_the_disk_fills_during_sealing(out, large_spool):
    done = on_small_disk(out.parent, "8m", "seal", large_spool, "-o", out, code=2)
    assert "the disk is full" in done.stderr
    assert list(out.parent.iterdir()) == [out]
    assert out.read_bytes() == OLDER


def test_two_captures_of_one_program_at_once(out, program):
    files = [out.with_stem(name) for name in ("a", "b")]
    flags = ("--frame", 3, "--quit", "--", program, *ENDLESS)
    processes = [start("capture", "-o", file, *flags) for file in files]
    assert [process.wait(120) for process in processes] == [0, 0]
    assert query(files[0], CHECKPOINTS) == query(files[1], CHECKPOINTS) != []
    assert sorted(out.parent.iterdir()) == [*files, out]


def test_reading_and_replaying_from_a_read_only_folder(out):
    file = copy_of(CHAIN, out.parent)
    script = 'mount --bind -o ro "$1" "$1" && cd "$1" && shift && exec "$@"'
    commands = reading_commands() | {"verify": ()}
    commands["export"] = ("--all", "-o", out.parents[1] / "images")
    for name, words in commands.items():
        with_mounts(script, out.parent, FRAMEPROOF, name, file.name, *words, code=0)
