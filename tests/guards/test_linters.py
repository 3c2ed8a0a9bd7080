"""The linters of includes and of local names find what is planted in a small tree."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
TREE = {
    "src/base/CMakeLists.txt": "add_layer(base)",
    "src/d3d12/api/CMakeLists.txt": "add_layer(api base)",
    "src/store/CMakeLists.txt": "add_layer(store base dep::sqlite)",
    "src/store/windows/CMakeLists.txt": "target_link_libraries(dll PRIVATE\n  store api)",
    "src/cli/CMakeLists.txt": "target_link_libraries(command PRIVATE store)",
    "src/cli/output.h": "",
    "tests/kit.h": "",
}


def lint(script, root, files, *flags):
    for name, text in (TREE | files).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    command = [sys.executable, SCRIPTS / script, *flags, *files]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert done.returncode == bool(done.stderr) and "Traceback" not in done.stderr
    return done.stderr


@pytest.mark.parametrize(
    "file, include, is_allowed",
    [
        ("src/cli/a.cpp", '"base/text.h"', True),
        ("src/cli/a.cpp", "<vector>", True),
        ("src/cli/a.cpp", '"d3d12/api/calls.h"', False),
        ("src/base/a.h", '"cli/output.h"', False),
        ("src/base/a.h", "<cli/output.h>", False),
        ("src/base/a.h", '"../cli/output.h"', False),
        ("src/base/a.h", '"base/../cli/output.h"', False),
        ("src/base/a.h", '"../../tests/kit.h"', False),
        ("src/store/a.cpp", '"store/windows/dll.h"', False),
        ("src/store/windows/a.cpp", '"d3d12/api/calls.h"', True),
        ("generator/templates/a.h.j2", '"base/text.h"', True),
        ("generator/templates/a.h.j2", '"store/file.h"', False),
        ("tests/unit/store/a_test.cpp", '"store/file.h"', True),
        ("tests/unit/store/a_test.cpp", '"d3d12/api/calls.h"', False),
        ("tests/programs/a.cpp", '"d3d12/api/calls.h"', True),
        ("samples/a.cpp", '"base/text.h"', False),
    ],
)
def test_an_include(tmp_path, file, include, is_allowed):
    files = {file: f"// A file.\n  #  include {include}\n"}
    said = lint("check_layers.py", tmp_path, files, "--root", tmp_path)
    assert said == "" if is_allowed else said.startswith(f"{file}:2: {include[1:-1]} is ")


def test_layers_that_link_one_another(tmp_path):
    files = {"src/base/CMakeLists.txt": "add_layer(base store)"}
    assert "link one another" in lint("check_layers.py", tmp_path, files, "--root", tmp_path)


def local(declaration):
    return f"namespace fp {{\nnamespace {{\n\n{declaration}\n\n}}  // namespace\n"


@pytest.mark.parametrize(
    "name, text, is_allowed",
    [
        ("b.cpp", local("const std::map<int, int>& half(long value) {\n}"), False),
        ("b_linux.cpp", "static auto* half(long value) {}\n", False),
        ("b_windows.cpp", local("long half(long value) {}"), True),
        ("other/b.cpp", local("long half(long value) {}"), True),
        ("b.cpp", local("struct A {\n  int half(long value);\n};"), True),
    ],
)
def test_two_local_functions_of_one_name(tmp_path, name, text, is_allowed):
    files = {"src/base/a_linux.cpp": local("int half(int value) {}"), f"src/base/{name}": text}
    said = lint("check_names.py", tmp_path, files)
    assert said == "" if is_allowed else "has a half() too" in said


@pytest.mark.parametrize(
    "declaration", ["int half(int value);", "struct half {", "const int half = 1;"]
)
@pytest.mark.parametrize("use, is_allowed", [("half", False), ("a.half", True), ("// half", True)])
def test_a_local_name_that_would_hide_a_headers(tmp_path, declaration, use, is_allowed):
    files = {
        "src/base/a.cpp": local(declaration),
        "src/base/b.cpp": f'#include "base/b.h"\n  {use}(1);\n',
        "src/base/b.h": '#include "store/c.h"\n',
        "src/store/c.h": "long half(long value);\n",
    }
    said = lint("check_names.py", tmp_path, files)
    assert said == "" if is_allowed else "its half would hide that of src/store/c.h" in said
