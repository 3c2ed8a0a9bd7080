"""Holds the tables of each scene's capture to tests/pinned, so that none changes unnoticed."""

import fcntl
import hashlib
import os
import sqlite3
from contextlib import closing
from pathlib import Path

from product import RUNTIME

PINS = Path(__file__).parents[1] / "pinned" / ("vkd3d-proton.txt" if RUNTIME else "wine.txt")
TABLES = [
    "submissions",
    "markers",
    "passes",
    "draws",
    "bindings",
    "uses",
    "possible_uses",
    "buffer_copies",
    "barriers",
    "indirect_commands",
    "shader_records",
    "checkpoints",
    "contents",
    "gaps",
]


def pinned(row):
    row.pop("blob", None)  # Each scene holds the bytes to values of its own.
    if row.get("kind") == "scratch":
        del row["size"]  # The driver chooses it.
    if row.get("kind") in ("records", "geometry"):
        del row["id"]  # Their order follows the addresses that the driver chose.
    return list(row.values())


def rows_of(file, table):
    with closing(sqlite3.connect(file)) as database:
        database.row_factory = sqlite3.Row
        return sorted(repr(pinned(dict(row))) for row in database.execute(f"SELECT * FROM {table}"))


def hold_to_pins(file, scene):
    tables = {table: rows for table in TABLES if (rows := rows_of(file, table))}
    dump = file.with_name("tables.txt")
    dump.write_text("".join(f"{table} {row}\n" for table in tables for row in tables[table]))
    found = [
        f"{table}:{len(rows)}:{hashlib.sha256(repr(rows).encode()).hexdigest()[:6]}"
        for table, rows in tables.items()
    ]
    with PINS.open("r+") as stored:
        fcntl.flock(stored, fcntl.LOCK_EX)
        pins = {name: rest for name, *rest in map(str.split, stored)}
        if os.environ.get("FRAMEPROOF_TEST_REPIN"):
            pins[scene] = found
            stored.seek(0)
            stored.truncate()
            stored.writelines(" ".join([name, *pins[name]]) + "\n" for name in sorted(pins))
    assert found == pins.get(scene), f"if {dump} is right, run again with FRAMEPROOF_TEST_REPIN=1"
