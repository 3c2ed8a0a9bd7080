"""What a release saved, and what was written against it, keeps working."""

import hashlib
import json
import re

import pytest
import surface
from documented_format import blob_of, pages_match_their_checksums, record_of, spool_chunks
from product import RUNTIME, RUNTIME_FLAGS, checkpoint_bytes, frameproof, query
from written_frame import ROOT, change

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


def api_of(file):
    return "vulkan" if file.name.startswith("vulkan") else "d3d12"


def test_every_saved_file_has_its_facts():
    saved = [*COMPATIBILITY.glob("*/*.frame"), *COMPATIBILITY.glob("*/*.spool")]
    assert {f"{file.parent.name}/{file.name}" for file in saved} == EXPECTED.keys() != set()


def test_an_old_file_opens_whole(old):
    file, expected = old
    before = file.read_bytes()
    for table, rows in expected["rows"].items():
        assert json_of("sql", file, f"SELECT count(*) AS n FROM {table}") == [{"n": rows}], table
    exported = [checkpoint_bytes(file, row["id"]) for row in json_of("checkpoints", file)]
    assert hashlib.sha256(b"".join(exported)).hexdigest() == expected["checkpoints_sha256"]
    assert file.read_bytes() == before


NUMBERED = {
    "events": "id, call, submission",
    "frames": "*",
    "submissions": "*",
    "passes": "id, first_event, last_event, draws",
    "resources": "id, name",
    "checkpoints": "id, event, resource, subresource, kind, pass, size, blob",
    "contents": "id, event, resource, subresource, kind, size, blob",
    "shaders": "hash, stage, blob",
    "gaps": "*",
    "meta": "*",
}


def rows_of(file, sql):
    return [tuple(row.values()) for row in json_of("sql", file, sql)]


def test_an_old_file_keeps_its_numbers(old):
    file, _ = old
    for table, columns in NUMBERED.items():
        sql = f"SELECT {columns} FROM {table} ORDER BY 1"
        assert rows_of(file, sql) == query(file, sql), table
    listings = "SELECT hash, disassembly FROM shaders WHERE disassembly NOT NULL"
    assert set(query(file, listings)) <= set(rows_of(file, listings))
    assert rows_of(file, "SELECT hash FROM shaders WHERE disassembly IS NULL") == []


def public_tables(file):
    tables = re.findall(r"^### `(\w+)`", (ROOT / "docs/tables.md").read_text(), re.M)
    return {table: sorted(map(repr, rows_of(file, f"SELECT * FROM {table}"))) for table in tables}


def make_stale(file):
    change(file, "DROP TABLE names; DELETE FROM draw_rows; UPDATE resources SET name = 'stale'")


def test_stale_tables_are_derived_as_sealing_fills_them(old):
    """Where a saved file fails this, raise the revision in schema.sql."""
    file, _ = old
    if query(file, "PRAGMA user_version") == [(1,)]:
        change(file, "CREATE TABLE names (unused)")
    as_sealed = public_tables(file)
    make_stale(file)
    assert public_tables(file) == as_sealed


def test_what_no_record_says_outlasts_stale_tables(tmp_path):
    file = copy_of(COMPATIBILITY / "format-1/chain.frame", tmp_path)
    change(
        file,
        "INSERT INTO gaps VALUES (7, 'hang', 3, NULL, 'why'); INSERT INTO meta VALUES ('a', 'b');"
        "INSERT INTO stalls VALUES (1, 'cause', 2, 3, 'detail'); CREATE TABLE notes AS SELECT 5;"
        "INSERT INTO snapshots SELECT 1, 4, min(hash), 5, 6 FROM shaders;"
        "UPDATE shaders SET blob = (SELECT min(hash) FROM shaders), disassembly_error = 'none';"
        "DELETE FROM checkpoints WHERE id = 2",
    )
    kept = ("gaps", "meta", "stalls", "notes")
    for sql in (
        *(f"SELECT * FROM {table}" for table in kept),
        "SELECT hash, blob, disassembly, disassembly_error FROM shaders ORDER BY 1",
        "SELECT id, event, shader, frame, submission FROM snapshots",
        "SELECT id, blob FROM checkpoints",
    ):
        assert rows_of(file, sql) == query(file, sql) != []
    names = "SELECT r.name FROM resources r JOIN names n ON n.object = r.id AND n.name = r.name"
    assert ("colour",) in rows_of(file, names)


def test_an_old_file_verifies(old):
    file, expected = old
    if expected["needs"] and not RUNTIME:
        pytest.skip(f"Wine's runtime lacks {expected['needs']}; set FRAMEPROOF_TEST_RUNTIME")
    uncompared = expected.get("uncompared", 0)  # Format 1 has no checkpoints of clears and copies.
    flags = RUNTIME_FLAGS if api_of(file) == "d3d12" else []
    report = json_of("verify", file, "--strict", *flags, code=3 if uncompared else 0)
    assert report["identical"] == expected["rows"]["checkpoints"] > 0
    assert len(report["uncompared"]) == uncompared


def test_the_documented_format_reads_a_file(old):
    file, expected = old
    blobs = query(file, "SELECT blob FROM checkpoints ORDER BY id")
    digest = hashlib.sha256(b"".join(blob_of(file, name) for (name,) in blobs))
    assert digest.hexdigest() == expected["checkpoints_sha256"]
    ((version,),) = query(file, "PRAGMA user_version")
    assert pages_match_their_checksums(file) == (version > 1)
    planned = [
        copy["id"]
        for kind, data, blob in query(file, "SELECT kind, data, blob FROM records ORDER BY id")
        for record in [
            record_of(kind, blob_of(file, blob) if blob else data, version, api_of(file))
        ]
        for copy in record.get("plan", {}).get("copies", [])
        if copy["kind"] < 16
    ]
    assert sorted(planned) == [
        id for (id,) in query(file, "SELECT id FROM checkpoints ORDER BY id")
    ]


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.endswith(".spool")])
def test_the_documented_format_reads_a_spool(name):
    version = int(re.match(r"format-(\d+)", name)[1])
    chunks = list(spool_chunks((COMPATIBILITY / name).read_bytes(), version))
    records = [
        record_of(kind, data, version, api_of(COMPATIBILITY / name))
        for kind, data in chunks
        if kind != 0
    ]
    checkpoints = EXPECTED[name]["rows"]["checkpoints"]
    assert sum(record.get("checkpoint", 0) for record in records) == checkpoints
    assert chunks[-1] == (18, b"")


def test_the_public_surface_is_pinned(tmp_path):
    current = surface.current(tmp_path)
    assert surface.pinned() - current == set(), "these were released, and must keep working"
    assert current - surface.pinned() == set(), "run: ./dev exec python3 tests/system/surface.py"
