"""A test skips only as tests/skips says."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

TESTS = """
import pytest
def test_listed(): pytest.skip("no rays")
def test_new(): pytest.skip("no rays")
def test_for_another_reason(): pytest.skip("a wrong result")
def test_listed_and_runs(): pass
def test_optional(): pytest.skip("no shell")
def test_optional_and_runs(): pass
@pytest.mark.skip("later")
def test_marked(): pass
@pytest.mark.xfail
def test_expected_to_fail(): assert False
"""
RUNTIME_LIST = """# A comment.
no rays
  test_a.py::test_listed

  test_a.py::test_for_another_reason
  test_a.py::test_listed_and_runs
"""


def test_each_departure_from_the_lists_fails(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "conftest.py", tmp_path)
    (tmp_path / "test_a.py").write_text(TESTS)
    (tmp_path / "test_b.py").write_text("import pytest\npytest.importorskip('absent')\n")
    (tmp_path / "typed.txt").write_text(RUNTIME_LIST, encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "skips").mkdir()
    (tmp_path / "skips/machine.txt").write_text(
        "no shell\n  test_a.py::test_optional\n  test_a.py::test_optional_and_runs\n"
    )
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-rfE", "--continue-on-collection-errors"],
        cwd=tmp_path,
        env=os.environ | {"FRAMEPROOF_TEST_SKIPS": "typed.txt"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert sorted(re.findall(r"^(?:FAILED|ERROR) (?:test_a.py::)?(\S+)", done.stdout, re.M)) == [
        "test_b.py",
        "test_expected_to_fail",
        "test_for_another_reason",
        "test_listed_and_runs",
        "test_marked",
        "test_new",
    ]
    assert "1 passed, 2 skipped" in done.stdout
