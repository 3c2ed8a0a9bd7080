"""What a release saved, and what was written against it, keeps working."""

import hashlib
import json

import pytest
import surface
from documented_format import blob_of, record_of, spool_chunks
from product import RUNTIME, checkpoint_bytes, frameproof, query, verify

from samples import COMPATIBILITY, copy_of, json_of

EXPECTED = {
    f"{file.parent.name}/{name}": facts
    for file in COMPATIBILITY.glob("*/expected.json")
    for name, facts in json.loads(file.read_text()).items()
}


@pytest.fixture(params=sorted(EXPECTED))
def old(request, tmp_path):
    file = copy_of(COMPATIBILITY / request.param, tmp_path)
    if file.suffix == ".spool":
        frameproof("seal", file)
    return file.with_suffix(".frame"), EXPECTED[request.param]


def test_every_saved_file_has_its_facts():
    saved = [*COMPATIBILITY.glob("*/*.frame"), *COMPATIBILITY.glob("*/*.spool")]
    assert {f"{file.parent.name}/{file.name}" for file in saved} == EXPECTED.keys() != set()


def test_an_old_file_opens_whole(old):
    file, expected = old
    for table, rows in expected["rows"].items():
        assert json_of("sql", file, f"SELECT count(*) AS n FROM {table}") == [{"n": rows}], table
    exported = [checkpoint_bytes(file, row["id"]) for row in json_of("checkpoints", file)]
    assert hashlib.sha256(b"".join(exported)).hexdigest() == expected["checkpoints_sha256"]


def test_an_old_file_verifies(old):
    file, expected = old
    if expected["needs"] and not RUNTIME:
        pytest.skip(f"Wine's runtime lacks {expected['needs']}; set FRAMEPROOF_TEST_RUNTIME")
    assert verify(file, "--strict")["identical"] == expected["rows"]["checkpoints"] > 0


def test_the_documented_format_reads_a_file(old):
    file, expected = old
    blobs = query(file, "SELECT blob FROM checkpoints ORDER BY id")
    digest = hashlib.sha256(b"".join(blob_of(file, name) for (name,) in blobs))
    assert digest.hexdigest() == expected["checkpoints_sha256"]
    planned = [
        copy["id"]
        for kind, data, blob in query(file, "SELECT kind, data, blob FROM records ORDER BY id")
        for record in [record_of(kind, blob_of(file, blob) if blob else data)]
        for copy in record.get("plan", {}).get("copies", [])
        if copy["kind"] < 16
    ]
    assert sorted(planned) == [
        id for (id,) in query(file, "SELECT id FROM checkpoints ORDER BY id")
    ]


def test_the_documented_format_reads_a_spool():
    chunks = list(spool_chunks((COMPATIBILITY / "format-1/chain.spool").read_bytes()))
    records = [record_of(kind, data) for kind, data in chunks if kind != 0]
    checkpoints = EXPECTED["format-1/chain.spool"]["rows"]["checkpoints"]
    assert sum(record.get("checkpoint", 0) for record in records) == checkpoints
    assert chunks[-1] == (18, b"")


def test_the_public_surface_is_pinned(tmp_path):
    current = surface.current(tmp_path)
    assert surface.pinned() - current == set(), "these were released, and must keep working"
    assert current - surface.pinned() == set(), "run: ./dev exec python3 tests/system/surface.py"
