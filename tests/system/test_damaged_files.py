"""Files from elsewhere: each is refused with its cause, and none makes a command misbehave."""

import random
import resource
import struct

import pytest
from product import frameproof, query
from written_frame import add_blob, change, open_frame

from samples import CHAIN, SPOOL, command_names, copy_of, reading_commands, replaying_commands

TAKE_NO_CAPTURE = {"adapters", "capture", "completions", "disassemble", "doctor", "install"}
TAKE_NO_CAPTURE |= {"manual", "run", "seal", "trigger", "uninstall"}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2 * 2**30, 2 * 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return copy_of(CHAIN, tmp_path)


@pytest.fixture(scope="module")
def sealed(tmp_path_factory):
    """Of today's format, so that its own tables are read."""
    file = tmp_path_factory.mktemp("sealed") / "sealed.frame"
    frameproof("seal", SPOOL, "-o", file)
    return file


@pytest.fixture
def new_file(sealed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return copy_of(sealed, tmp_path)


def overwrite(file, at, data):
    with file.open("r+b") as stream:
        stream.seek(at)
        stream.write(data)


def foreign(file):
    file.unlink()
    change(file, "CREATE TABLE events (id, call)")


SPOILS = {
    "is empty": lambda file: file.write_bytes(b""),
    "is truncated: it ends inside its header": lambda file: file.write_bytes(b"SQLite f"),
    "is truncated: it has 50000 of its": lambda file: file.write_bytes(file.read_bytes()[:50000]),
    "is not a Frameproof capture": lambda file: file.write_bytes(b"\x89PNG" * 99),
    "is another program's SQLite database": foreign,
    "is in format 99": lambda file: change(file, "PRAGMA user_version = 99"),
    "is damaged: database disk image": lambda file: overwrite(file, 100, b"\xff" * 4000),
    "its table 'gaps' is missing": lambda file: change(
        file, "DROP TABLE gaps; CREATE VIEW gaps AS SELECT 1 AS id"
    ),
    "its table 'meta' has other columns": lambda file: change(
        file, "DROP TABLE meta; CREATE TABLE meta (key, value AS (hex(zeroblob(400000000))))"
    ),
}


@pytest.mark.parametrize("cause", SPOILS)
def test_every_command_names_the_cause(file, cause):
    commands = reading_commands() | replaying_commands() | {"view": ("--no-open",), "mcp": ()}
    assert commands.keys() == set(command_names()) - TAKE_NO_CAPTURE
    SPOILS[cause](file)
    before = file.read_bytes()
    for name, words in commands.items():
        assert cause in frameproof(name, file, *words, code=2).stderr, name
    assert list(file.parent.iterdir()) == [file]
    assert file.read_bytes() == before


def test_a_blob_is_held_to_its_hash(file):
    ((checkpoint, name, size),) = query(file, "SELECT id, blob, size FROM checkpoints LIMIT 1")
    with open_frame(file) as db:
        other = add_blob(db, b"?" * size)
        db.execute(
            "UPDATE blobs SET chunks = (SELECT chunks FROM blobs WHERE hash = ?) WHERE hash = ?",
            [other, name],
        )
    for words in (("export", file, "--checkpoint", checkpoint, "-o", "a.raw"), ("verify", file)):
        assert f"blob {name} does not match its hash" in frameproof(*words, code=2).stderr


@pytest.mark.parametrize("which", ["file", "new_file"])
def test_the_files_own_views_never_run(which, request):
    file = request.getfixturevalue(which)
    events = frameproof("events", file).stdout
    change(
        file,
        "DROP VIEW events; CREATE VIEW events AS"
        " WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n) SELECT id FROM n;"
        "CREATE VIEW extra AS SELECT 1",
    )
    assert frameproof("events", file).stdout == events
    assert "prohibited" in frameproof("sql", file, "SELECT * FROM extra", code=2).stderr


def test_a_name_never_decides_where_a_file_goes(new_file):
    file = new_file
    change(
        file, "UPDATE resources SET name = '../../x\\..\\y'; UPDATE checkpoints SET kind = '/../z'"
    )
    frameproof("export", file, "--all", "-o", "a/b/c")
    written = [path for path in file.parent.rglob("*") if path.is_file() and path != file]
    assert {path.parent for path in written} == {file.parent / "a/b/c"}


def test_a_blob_past_the_limit_is_refused(file):
    change(file, f"UPDATE blobs SET size = {2**34 + 1}")
    done = frameproof(
        "export", file, "--checkpoint", 1, "-o", "a.raw", code=2, preexec_fn=cap_memory
    )
    assert f"the limit is {2**34}" in done.stderr


@pytest.mark.parametrize(
    ("at", "value", "cause"),
    [(28, struct.pack("<Q", 2**41), "the limit is"), (42, struct.pack("<H", 18), "18 mips")],
)
def test_a_resource_past_the_limits_is_refused(file, at, value, cause):
    ((record, data),) = query(file, "SELECT id, data FROM records WHERE kind = 2 LIMIT 1")
    spoiled = data[:at] + value + data[at + len(value) :]
    query(file, "UPDATE records SET data = ? WHERE id = ?", spoiled, record)
    assert cause in frameproof("check", file, code=2, preexec_fn=cap_memory).stderr
    assert cause in frameproof("verify", file, code=2).stderr


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("kind = 99", "a step of the unknown kind 99; get a newer Frameproof"),
        ("data = CAST(data || x'00' AS BLOB), checksum = NULL", "does not know; get a newer one"),
        ("data = zeroblob(length(data))", "is damaged: record"),
    ],
)
def test_a_record_that_cannot_be_read_names_the_cause(new_file, sql, cause):
    change(new_file, f"UPDATE records SET {sql} WHERE kind = 13")
    for command in ("check", "verify"):
        assert cause in frameproof(command, new_file, code=2).stderr


def places_of(file, sql):
    """The offsets in the file of each byte of these values, none of which spans pages."""
    whole = file.read_bytes()
    values = {value for (value,) in query(file, f"SELECT CAST(v AS BLOB) FROM ({sql})")}
    return [whole.index(value) + at for value in sorted(values) for at in range(len(value))]


def outcome_of_flip(file, at, bit, commands, expected):
    """Runs the commands until one refuses the file."""
    before = file.read_bytes()
    overwrite(file, at, bytes([before[at] ^ 1 << bit]))
    try:
        for words, output in zip(commands, expected, strict=True):
            done = frameproof(words[0], file, *words[1:], code=None)
            if done.returncode == 2 and "is damaged: a page does not match" in done.stderr:
                return "damaged"
            assert (done.returncode, done.stdout) == (0, output), (at, bit, words, done.stderr)
        return "same"
    finally:
        file.write_bytes(before)


def test_a_flipped_bit_changes_no_output_unnoticed(new_file):
    rows = "SELECT * FROM events, (SELECT group_concat(detail) FROM bindings)"
    commands = [("info",), ("check",), ("sql", rows), ("draws",), ("shaders",), ("resources",)]
    expected = [frameproof(name, new_file, *words).stdout for name, *words in commands]
    chance = random.Random(1)

    def flip_at(places):
        return {
            outcome_of_flip(new_file, at, chance.randrange(8), commands, expected) for at in places
        }

    in_rows = places_of(new_file, "SELECT json AS v FROM argument_sets WHERE length(json) > 20")
    in_records = places_of(new_file, "SELECT data AS v FROM records WHERE length(data) > 20")
    assert flip_at(range(100)) == {"damaged"}, "SQLite's header"
    assert flip_at(chance.sample(in_rows, 20) + chance.sample(in_records, 20)) == {"damaged"}
    assert flip_at(chance.sample(range(new_file.stat().st_size), 60)) == {"damaged", "same"}


def test_a_damaged_record_is_not_blamed_on_the_runtime(new_file):
    at = places_of(new_file, "SELECT data AS v FROM records WHERE kind = 13")[50]
    assert outcome_of_flip(new_file, at, 0, [("verify",)], [None]) == "damaged"


@pytest.mark.parametrize(
    "sql",
    [
        "CREATE TABLE notes (text); INSERT INTO notes VALUES (zeroblob(50000))",
        "CREATE INDEX mine ON event_rows (marker); ANALYZE",
        "ALTER TABLE resources ADD COLUMN note",
        "PRAGMA journal_mode = WAL; INSERT INTO meta VALUES ('note', 'mine')",
        "VACUUM",
    ],
)
def test_an_edit_with_sqlite_is_no_damage(new_file, sql):
    assert query(new_file, "PRAGMA integrity_check") == [("ok",)]
    assert "not checked" not in frameproof("info", new_file).stdout
    before = [frameproof(name, new_file).stdout for name in ("events", "resources", "check")]
    change(new_file, sql)
    assert [
        frameproof(name, new_file).stdout for name in ("events", "resources", "check")
    ] == before
    assert "not checked" in frameproof("info", new_file).stdout


EXTREMES = ("-1", "0", str(2**31), str(2**32 + 1), str(2**63 - 1), "'text'", "'[[]]'", "'{}'")


def filled_columns(file):
    return [
        (table, column)
        for table, column in query(
            file,
            "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c"
            " WHERE t.type = 'table' AND c.pk = 0",
        )
        if query(file, f"SELECT 1 FROM {table} LIMIT 1")
    ]


def check_extreme(original, folder, table, column, value):
    file = copy_of(original, folder)
    change(file, f'UPDATE {table} SET "{column}" = {value}')
    for name, words in reading_commands().items():
        done = frameproof(name, file, *words, code=None, cwd=folder, preexec_fn=cap_memory)
        assert done.returncode in (0, 1, 2, 3), (table, column, value, name, done.stderr)


def test_extreme_values_in_the_tables_crash_no_command(sealed, tmp_path):
    chance = random.Random(1)
    for table, column in chance.sample(filled_columns(sealed), 25):
        check_extreme(sealed, tmp_path, table, column, chance.choice(EXTREMES))
    inputs = [pair for pair in filled_columns(CHAIN) if pair[0] in ("records", "shaders", "blobs")]
    for table, column in chance.sample(inputs, 5):
        check_extreme(CHAIN, tmp_path, table, column, chance.choice(EXTREMES))


@pytest.mark.parametrize(
    ("table", "column", "value"),
    [
        ("resources", "width", "'text'"),
        ("draw_rows", "vertices", "'text'"),
        ("binding_rows", "resource", "'[[]]'"),
        ("shaders", "reflection", "'{}'"),
    ],
)
def test_a_value_of_another_type_is_no_internal_error(sealed, tmp_path, table, column, value):
    check_extreme(sealed, tmp_path, table, column, value)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"FRAMES", "is truncated"),
        (b"SQLite format 3\0...", "is not a Frameproof spool"),
        (b"FRAMESPOOL\r\n\x63\0\0\0", "is a spool of version 99"),
    ],
)
def test_seal_names_the_cause(tmp_path, data, cause):
    spool = copy_of(SPOOL, tmp_path)
    spool.write_bytes(data)
    assert cause in frameproof("seal", spool, code=2).stderr
    assert list(tmp_path.iterdir()) == [spool]
