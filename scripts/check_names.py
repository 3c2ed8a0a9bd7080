#!/usr/bin/env python3
"""Keeps each .cpp file's local names from changing what its neighbours mean.

A folder's files are compiled in batches, which share one unnamed namespace. There a local name
would hide a header's from the files that follow, and two local functions would be overloads, both
with no error. The compiler itself reports any other clash.
"""

import argparse
import functools
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# clang-format starts each declaration of a namespace in the first column.
FUNCTION = re.compile(r"^(?:\[\[\w+\]\] )?[\w:][^=({\n]*?[ &*](\w+)\(", re.MULTILINE)
TYPE_OR_VALUE = re.compile(
    r"^(?:struct|class|enum class|enum) (\w+)|^[\w:][^=({\n]*?[ &*](\w+)(?:\[\w*\])?(?: =|\{)",
    re.MULTILINE,
)
UNNAMED_NAMESPACE = re.compile(r"^namespace \{$.*?^\}  // namespace$", re.MULTILINE | re.DOTALL)
STATIC = re.compile(r"^static .*", re.MULTILINE)
INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)
SYSTEM = re.compile(r"_(linux|windows)(?=(_test)?$)")


@functools.cache
def text_of(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace")


def local_text(file: Path) -> str:
    return "\n".join(UNNAMED_NAMESPACE.findall(text_of(file)) + STATIC.findall(text_of(file)))


@functools.cache
def functions_in(text: str) -> set[str]:
    return set(FUNCTION.findall(text)) - {"alignas"}


@functools.cache
def names_in(text: str) -> set[str]:
    return functions_in(text) | {"".join(groups) for groups in TYPE_OR_VALUE.findall(text)}


@functools.cache
def headers_of(file: Path) -> set[Path]:
    found: set[Path] = set()
    pending = [file]
    while pending:
        each = pending.pop()
        for name in INCLUDE.findall(text_of(each)):
            for header in (folder / name for folder in (Path("src"), *each.parents)):
                if header.is_file() and header not in found:
                    found.add(header)
                    pending.append(header)
    return found


@functools.cache
def unqualified_words(file: Path) -> set[str]:
    code = re.sub(r'//.*|"(?:[^"\\\n]|\\.)*"', "", text_of(file))
    return set(re.findall(r"(?<![\w.])(?<!->)(?<!::)\w+", code))


def are_built_together(a: Path, b: Path) -> bool:
    first, second = SYSTEM.search(a.stem), SYSTEM.search(b.stem)
    return a != b and (not first or not second or first[1] == second[1])


def clashes(file: Path, other: Path) -> Iterator[str]:
    if file < other:
        for name in functions_in(local_text(file)) & functions_in(local_text(other)):
            yield f"{file}: {other} has a {name}() too; rename one"
    used = (names_in(local_text(file)) & unqualified_words(other)) - names_in(local_text(other))
    for header in headers_of(other) if used else []:
        for name in used & names_in(text_of(header)):
            yield f"{file}: its {name} would hide that of {header} from {other}; rename it"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="from the root; each brings its folder")
    folders = {file.parent for file in parser.parse_args().files}
    found = sorted(
        clash
        for files in (list(folder.glob("*.cpp")) for folder in folders)
        for file in files
        for other in files
        if are_built_together(file, other)
        for clash in clashes(file, other)
    )
    for clash in found:
        print(clash, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
