"""The committed captures, and a way to run each command on one."""

import json
import re
import shutil
from pathlib import Path

from product import frameproof, query

COMPATIBILITY = Path(__file__).resolve().parents[1] / "compatibility"
CHAIN = COMPATIBILITY / "format-1/chain.frame"
SPOOL = COMPATIBILITY / "format-1/chain.spool"


def copy_of(file, folder):
    return Path(shutil.copyfile(file, folder / file.name))


def command_names():
    return re.findall(r"^  (\w+) ", frameproof("--help").stdout, re.M)


def reading_commands(like=CHAIN):
    """The words after FILE for each command that needs no runtime. The ids are those of `like`."""
    ((draw, mesh, image, buffer, resource, shader),) = query(
        like,
        "SELECT (SELECT max(event) FROM draws),"
        " (SELECT max(event) FROM draws WHERE kind = 'draw'),"
        " (SELECT max(id) FROM checkpoints WHERE format NOT NULL),"
        " (SELECT max(id) FROM checkpoints WHERE format IS NULL),"
        " (SELECT max(resource) FROM checkpoints WHERE format NOT NULL),"
        " (SELECT min(hash) FROM shaders)",
    )
    plain = (
        "info",
        "events",
        "passes",
        "checkpoints",
        "draws",
        "resources",
        "shaders",
        "check",
        "descriptors",
    )
    return dict.fromkeys(plain, ()) | {
        "draw": (draw,),
        "mesh": (mesh,),
        "debug": (mesh, "--vertex", 0),
        "why": ("--resource", resource, 0, 0),
        "resource": (resource,),
        "shader": (shader,),
        "find": ("e",),
        "sql": ("SELECT * FROM events",),
        "pixel": ("--resource", resource, 0, 0),
        "buffer": ("--checkpoint", buffer),
        "export": ("--checkpoint", image, "-o", "out.png"),
        "diff": (like,),
    }


def replaying_commands(like=CHAIN):
    ((draw,),) = query(like, "SELECT max(event) FROM draws")
    return {
        "verify": ("--all",),
        "replay": ("-o", "out.frame"),
        "cut": ("--event", draw, "-o", "out.frame"),
        "compare": (),
        "time": ("--runs", 1, "--warmup", 0),
    }


def json_of(*words, **options):
    return json.loads(frameproof(*words, "--json", **options).stdout)
