"""Runs the built product and Windows programs, as a user would."""

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"
FRAMEPROOF = BUILD / "linux/bin/frameproof"
WINDOWS = BUILD / "windows/bin"
# A folder with another runtime's DLLs, such as vkd3d-proton's with DXVK's dxgi.dll.
RUNTIME = os.environ.get("FRAMEPROOF_TEST_RUNTIME")
RUNTIME_FLAGS = ["--runtime", RUNTIME] if RUNTIME else []


def execute(*words, code=0, added=None, **options):
    """`added` holds variables on top of this process's."""
    if added:
        options["env"] = os.environ | added
    done = subprocess.run(
        list(map(str, words)), capture_output=True, text=True, timeout=300, **options
    )
    assert code is None or done.returncode == code, done.stdout[-2000:] + done.stderr
    return done


def frameproof(*words, **options):
    return execute(FRAMEPROOF, *words, **options)


def own_copy(program, folder):
    """A copy of the program, so that no two tests share its folder."""
    folder.mkdir(exist_ok=True)
    return Path(shutil.copy(program, folder))


def run_bare(program, *arguments, folder, code=0):
    program = own_copy(program, folder)
    for library in Path(RUNTIME).glob("*.dll") if RUNTIME else []:
        (folder / library.name).symlink_to(library.resolve())
    overrides = {"WINEDLLOVERRIDES": "d3d12,d3d12core,dxgi=n,b"}
    return execute("wine", program, *arguments, added=overrides, cwd=folder, code=code)


def capture(file, flags, program, *arguments, code=0, added=None):
    program = own_copy(program, file.parent / "program")
    return frameproof(
        "capture",
        "-o",
        file,
        *flags,
        *RUNTIME_FLAGS,
        "--",
        program,
        *arguments,
        code=code,
        added=added,
        cwd=file.parent,
    )


def verify(file, *flags, code=0):
    return json.loads(
        frameproof("verify", file, "--json", *flags, *RUNTIME_FLAGS, code=code).stdout
    )


def query(file, sql, *parameters):
    with closing(sqlite3.connect(file)) as database, database:
        return database.execute(sql, parameters).fetchall()


def checkpoint_bytes(file, checkpoint):
    raw = file.with_suffix(".raw")
    frameproof("export", file, "--checkpoint", checkpoint, "-o", raw)
    return raw.read_bytes()


def on_faulty_runtime(fault, *words, **options):
    """A command that replays, on the runtime of tests/faulty."""
    runtime = ["--runtime", WINDOWS / "faulty-runtime"]
    return frameproof(*words, *runtime, added={"FAULT": fault}, **options)
