#!/usr/bin/env python3
"""Compiles HLSL files to the bytecode that is committed beside them.

NAME.hlsl lists its entry points in lines `// compile: ENTRY PROFILE`; each becomes NAME.ENTRY.dxbc.
A library (lib_6_3 and up) has no entry point, so there ENTRY only names the file. The compiler's
options, such as -Qstrip_reflect, may follow PROFILE. `./dev shaders` gets the compilers.
"""

import argparse
import codecs
import hashlib
import itertools
import os
import re
import struct
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
COMPILER = CHECKOUT / "build/windows/bin/compile_hlsl.exe"

# cmake/shaders.cmake reads the same lines.
DIRECTIVE = re.compile(r"[ \t]*//[ \t]*compile:(.*)")
ENTRY_AND_PROFILE = re.compile(r"\s*([A-Za-z_]\w*)\s+(\w+(?:\s+-\S+)*)\s*", re.ASCII)


class ShaderError(Exception):
    pass


def project_shaders() -> list[Path]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "*.hlsl"]
    names = subprocess.check_output(command, cwd=CHECKOUT, text=True).split("\0")
    return [CHECKOUT / name for name in names if (CHECKOUT / name).is_file()]


def entry_points(source: Path) -> dict[str, str]:
    """The profile of each entry point, with any options."""
    entries: dict[str, str] = {}
    lines = source.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    for number, line in enumerate(lines, start=1):
        if not (directive := DIRECTIVE.match(line)):
            continue
        if not (words := ENTRY_AND_PROFILE.fullmatch(directive[1])):
            raise ShaderError(f"{source}:{number}: write this line as `// compile: ENTRY PROFILE`")
        if words[1] in entries:
            raise ShaderError(f"{source}:{number}: {words[1]} is listed twice; keep one line")
        entries[words[1]] = words[2]
    if not entries:
        raise ShaderError(f"{source} lists no entry point; add `// compile: ENTRY PROFILE`")
    return entries


def compile_entry(source: Path, entry: str, profile: str) -> bytes:
    compilers = Path(os.environ["FRAMEPROOF_NPM"]) / "compilers"
    result = subprocess.run(
        ["wine", str(COMPILER), f"Z:{compilers}", source.name, entry, *profile.split()],
        input=source.read_bytes().removeprefix(codecs.BOM_UTF8),  # d3dcompiler refuses the mark.
        cwd=source.parent,  # Where its #include lines are looked up.
        stdout=subprocess.PIPE,
    )
    if result.returncode != 0:
        raise ShaderError(f"{source}: {entry} does not compile as {profile}; see the lines above")
    return result.stdout


def parts_of(bytecode: bytes) -> dict[bytes, bytes]:
    (count,) = struct.unpack_from("<I", bytecode, 28)
    starts = [*struct.unpack_from(f"<{count}I", bytecode, 32), len(bytecode)]
    return {bytecode[at : at + 4]: bytecode[at:end] for at, end in itertools.pairwise(starts)}


def is_same(old: bytes, new: bytes, folder: Path) -> bool:
    """A program database has a new GUID each time. It also has the MD5 of each source."""
    if not old or b"SPDB" not in parts_of(new):
        return old == new
    sums = [hashlib.md5(file.read_bytes()).digest() for file in folder.glob("*.hlsl*")]
    unlike = {b"SPDB": b""}
    return parts_of(old) | unlike == parts_of(new) | unlike and all(
        (each in old) == (each in new) for each in sums
    )


def compile_file(source: Path) -> None:
    """Writes nothing unless every entry compiles, and only what changed, to spare rebuilds."""
    compiled = {
        source.with_suffix(f".{entry}.dxbc"): compile_entry(source, entry, profile)
        for entry, profile in entry_points(source).items()
    }
    for output, bytecode in compiled.items():
        if not output.exists() or not is_same(output.read_bytes(), bytecode, source.parent):
            output.write_bytes(bytecode)
            print(f"wrote {output}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="by default, all of the project's")
    status = 0
    for source in parser.parse_args().files or project_shaders():
        try:
            compile_file(source)
        except (ShaderError, OSError) as error:
            print(f"compile_shaders: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
