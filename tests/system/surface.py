"""What scripts can rely on, as a set of lines. Run as a program, it adds today's to the pinned."""

import ast
import re
import tempfile
from pathlib import Path

from mcp_session import request, served
from product import WINDOWS, frameproof, own_copy, query
from written_frame import change_words

from samples import (
    CHAIN,
    COMPATIBILITY,
    SPOOL,
    command_names,
    copy_of,
    json_of,
    reading_commands,
    replaying_commands,
)

ROOT = COMPATIBILITY.parents[1]
PINNED = COMPATIBILITY / "surface.txt"
# Their keys come from the capture, the machine or the query.
OPEN_OBJECTS = {"arguments", "meta", "sql"}


def flags():
    for name in command_names():
        help_text = frameproof(name, "--help").stdout
        yield f"command {name}"
        for spellings, value in re.findall(r"^  (-[-\w,]+)( [A-Z])?", help_text, re.M):
            for flag in spellings.split(","):
                yield f"flag {name} {flag}{' VALUE' if value else ''}"


def keys(path, value):
    if isinstance(value, list):
        for element in value:
            yield from keys(f"{path}[]", element)
    elif isinstance(value, dict) and re.findall(r"\w+", path)[-1] not in OPEN_OBJECTS:
        for key, member in value.items():
            yield f"{path}.{key}"
            yield from keys(f"{path}.{key}", member)


def json_keys(folder):
    commands = reading_commands() | replaying_commands()
    runs = [(name, CHAIN, *words) for name, words in commands.items()]
    runs += [("diff", CHAIN, CHAIN.with_stem("random_frame")), ("adapters",), ("doctor",)]
    runs += [("check", CHAIN.with_stem("every_sample")), ("seal", SPOOL, "-o", "sealed.frame")]
    runs += [("find", CHAIN, 1), ("find", CHAIN.with_stem("ray_tracing"), 1)]
    wrong = copy_of(CHAIN.with_stem("log_by_tickets"), folder)
    change_words(wrong, [0x0DDE0000], [0x0DDE0100])
    runs += [(name, wrong, "--runtime", "cpu", "--judge") for name in ("verify", "compare")]
    for words in runs:
        yield from keys(f"json {words[0]} ", json_of(*words, cwd=folder, code=None))


def exit_codes(folder):
    half = folder / "half.spool"
    half.write_bytes(SPOOL.read_bytes()[:-40])
    program = own_copy(WINDOWS / "launch-tests/bystander.exe", folder / "program")
    for meaning, *words in (
        ("fine", "info", CHAIN),
        ("a difference", "diff", CHAIN, CHAIN.with_stem("random_frame")),
        ("a finding", "check", CHAIN.with_stem("every_sample")),
        ("bad usage", "info"),
        ("bad input", "info", SPOOL),
        ("gaps", "seal", half),
        ("no capture", "capture", "-o", "none.frame", "--frame", 1, "--", program),
        ("a runtime that fails", "verify", CHAIN, "--runtime", "libvkd3d.so.1"),
    ):
        no_driver = {"VK_DRIVER_FILES": "/dev/null"} if "--runtime" in words else {}
        done = frameproof(*words, cwd=folder, code=None, added=no_driver)
        yield f"exit {done.returncode} {meaning}"


def columns(folder):
    """Of a file that this version writes."""
    sealed = folder / "columns.frame"
    frameproof("seal", SPOOL, "-o", sealed)
    for table in re.findall(r"^### `(\w+)`", (ROOT / "docs/tables.md").read_text(), re.M):
        for (column,) in query(sealed, "SELECT name FROM pragma_table_info(?)", table):
            yield f"column {table}.{column}"


def names_in_source():
    header = (ROOT / "include/frameproof.h").read_text()
    for function in re.findall(r"^static inline (int \w+[a-z]\(.*?\))", header, re.M):
        yield f"header {function}"
    for source in (ROOT / "src/server").glob("*routes.cpp"):
        for route in re.findall(r'"(\w+ /api/\w+)"', source.read_text()):
            yield f"route {route}"


def tools(folder):
    with served(CHAIN, "--output", folder) as server:
        for tool in server.exchange(request(1, "tools/list"))["result"]["tools"]:
            for name in tool["inputSchema"]["properties"]:
                yield f"tool {tool['name']} {name}"


def python_names(nodes, prefix=""):
    for node in nodes:
        if isinstance(node, ast.ClassDef):
            yield from python_names(node.body, f"{node.name}.")
        elif isinstance(node, ast.FunctionDef) and not re.match("_[^_]|__repr", node.name):
            for parameter in (*node.args.args, *node.args.kwonlyargs):
                yield f"python {prefix}{node.name} {parameter.arg}"


def current(folder):
    lines = {*flags(), *json_keys(folder), *exit_codes(folder), *columns(folder), *tools(folder)}
    for module in ("_capture", "_capturing", "testing"):
        source = (ROOT / f"python/frameproof/{module}.py").read_text()
        lines.update(python_names(ast.parse(source).body))
    return lines | set(names_in_source())


def pinned():
    return set(PINNED.read_text().splitlines())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        PINNED.write_text(
            "".join(f"{line}\n" for line in sorted(pinned() | current(Path(scratch))))
        )
