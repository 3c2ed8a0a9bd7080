"""Writes a .frame file without the product, and runs the commands that read it."""

import ctypes
import json
import sqlite3
import struct
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
EXTENT = {"width": 1, "height": 1, "depth": 1, "samples": 1}


class Xxh128(ctypes.Structure):
    _fields_ = (("low", ctypes.c_uint64), ("high", ctypes.c_uint64))


@contextmanager
def open_frame(path):
    """Opens the file to add to it, and makes it first if it is not there."""
    fresh = not path.exists()
    with closing(sqlite3.connect(path)) as db:
        if fresh:
            db.executescript("PRAGMA application_id = 0x46505246; PRAGMA user_version = 2")
            parts = (ROOT / "src/store" / name for name in ("schema.sql", "draw_schema.sql"))
            db.executescript("BEGIN;" + "".join(part.read_text() for part in parts))
        yield db
        db.commit()


def insert(db, table, *values, **named):
    columns = f"({', '.join(named)})" if named else ""
    values = values or tuple(named.values())
    marks = ", ".join("?" * len(values))
    return db.execute(f"INSERT INTO {table} {columns} VALUES ({marks})", values).lastrowid


def xxh128(data):
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_128bits
    xxh3.restype = Xxh128
    digest = xxh3(data, ctypes.c_size_t(len(data)))
    return digest.high << 64 | digest.low


def add_blob(db, data):
    """Of one chunk, so at most 256 KiB."""
    name = f"{xxh128(data):032x}"
    if db.execute("SELECT 1 FROM blobs WHERE hash = ?", [name]).fetchone():
        return name
    packed = ctypes.create_string_buffer(len(data) + 2000)
    size = ctypes.CDLL("libzstd.so.1").ZSTD_compress(
        packed, ctypes.c_size_t(len(packed)), data, ctypes.c_size_t(len(data)), 1
    )
    chunk = insert(db, "chunks", None, bytes.fromhex(name), len(data), packed.raw[:size])
    insert(db, "blobs", name, len(data), struct.pack("<q", chunk))
    return name


def add_resource(db, name, texel_format, **given):
    row = {"name": name, "format": texel_format or "UNKNOWN", "memory": "default"}
    row |= {"dimension": "texture2d" if texel_format else "buffer", "slices": 1, "mips": 1}
    return insert(db, "resources", **row | EXTENT | given)


def add_copy(db, resource, data, kind, event, **given):
    """A row of checkpoints or of contents, as its kind says."""
    row = dict.fromkeys(("subresource", "mip", "slice", "plane", "start"), 0) | EXTENT | given
    row |= {"resource": resource, "kind": kind, "event": event}
    row |= {"size": len(data), "blob": add_blob(db, data)}
    if kind in ("initial", "tile", "cpu_write"):
        return insert(db, "contents", **row)
    return insert(db, "checkpoints", inferred=0, order_dependent=0, **row)


def add_checkpoint(db, name, resource_format, data, **given):
    """With a resource of its own."""
    row = EXTENT | {"width": 2, "event": 3, "kind": "target", "pass": 1, "format": resource_format}
    row |= given
    resource = add_resource(db, name, resource_format, **{key: row[key] for key in EXTENT})
    return add_copy(db, resource, data, **row)


def change(frame, sql):
    with closing(sqlite3.connect(frame)) as db:
        db.executescript(sql)


def run(*words, code=0):
    done = subprocess.run(["frameproof", *map(str, words)], capture_output=True, timeout=60)
    assert done.returncode == code, done.stderr
    return (done.stdout if code == 0 else done.stderr).decode()


def run_json(*words):
    return json.loads(run(*words, "--json"))


def pixels(path):
    with Image.open(path) as image:
        assert image.mode == "RGB"
        return image.size, list(image.getdata())


def change_words(file, old, new):
    """In the one small record that has these 32-bit words."""
    old, new = (struct.pack(f"<{len(words)}I", *words) for words in (old, new))
    with closing(sqlite3.connect(file)) as db, db:
        ((record, data),) = db.execute("SELECT id, data FROM records WHERE instr(data, ?)", [old])
        assert data.count(old) == 1
        db.execute("UPDATE records SET data = ? WHERE id = ?", [data.replace(old, new), record])
        if db.execute("PRAGMA user_version").fetchone() != (1,):
            db.execute("UPDATE records SET checksum = NULL WHERE id = ?", [record])
