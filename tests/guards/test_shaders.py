"""The committed bytecode is what `./dev shaders` makes of the HLSL beside it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("bench", "samples", "src", "tests")
SOURCES = sorted(file for folder in FOLDERS for file in (ROOT / folder).rglob("*.hlsl"))
HEADERS = [file for folder in FOLDERS for file in (ROOT / folder).rglob("*.hlsli")]


def compile_file(file):
    command = [sys.executable, ROOT / "scripts/compile_shaders.py", file]
    return subprocess.run(command, capture_output=True, errors="replace", timeout=300)


def bytecode_of(source):
    return {file.name: file.read_bytes() for file in source.parent.glob(f"{source.stem}.*.dxbc")}


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.name)
def test_the_bytecode_is_up_to_date(tmp_path, source):
    for file in SOURCES + HEADERS:
        (tmp_path / file.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, tmp_path / file.relative_to(ROOT))
    copy = tmp_path / source.relative_to(ROOT)
    # One with a program database never comes out the same, and is kept unless it is stale.
    for name, bytecode in bytecode_of(source).items():
        if b"SPDB" in bytecode:
            copy.with_name(name).write_bytes(bytecode)
    done = compile_file(copy)
    assert done.returncode == 0, done.stderr
    assert bytecode_of(copy) == bytecode_of(source) != {}, "run ./dev shaders"


@pytest.mark.parametrize("profile", ["ps_5_1", "ps_6_0"])
def test_a_file_from_windows_compiles_and_a_faulty_one_loses_nothing(tmp_path, profile):
    source = tmp_path / "é b.hlsl"
    text = f"// compile: ps {profile}\nfloat4 ps() : SV_Target {{ return 1; }}\n"
    source.write_text(text)
    assert compile_file(source).returncode == 0
    clean = bytecode_of(source)
    source.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert compile_file(source).returncode == 0
    source.write_text(text.replace("return 1", "return absent"))
    done = compile_file(source)
    assert done.returncode == 1 and "undeclared identifier 'absent'" in done.stderr
    assert bytecode_of(source) == clean != {}
