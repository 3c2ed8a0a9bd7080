"""`cmake --install` of this build, and the man page."""

import json
import os
import re
import subprocess
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from installed import check_cmake_package, check_files, check_sample, imports
from product import BUILD, WINDOWS, execute, frameproof, on_faulty_runtime, query

from samples import CHAIN, SPOOL, command_names

LINUX_BINARIES = ("frameproof", "libframeproof-d3d12.so", "libframeproof-vulkan.so")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    execute("cmake", "--install", BUILD / "linux", "--prefix", folder)
    return folder


def test_an_installation_is_whole_and_works_through_a_link(prefix, tmp_path):
    check_files(prefix, prefix / "share/doc/frameproof")
    check_cmake_package(prefix, tmp_path)
    (tmp_path / "link").symlink_to(prefix / "bin/frameproof")
    check_sample(
        [tmp_path / "link"],
        prefix / "share/frameproof/sample/particles.exe",
        lambda *words: execute(*words, cwd=tmp_path).stdout,
    )


def test_the_self_test_passes_and_writes_its_report(prefix, tmp_path):
    done = execute(prefix / "bin/frameproof", "doctor", "--self-test", "--json", cwd=tmp_path)
    report = json.loads((tmp_path / "frameproof-self-test.json").read_text())
    assert report == json.loads(done.stdout) and report["ok"]
    outcomes = {case["name"]: case["outcome"] for case in report["self_test"]}
    assert outcomes["the sample"] == outcomes["chain"] == "passed"
    assert outcomes["layouts_beside_legacy_states"] == "skipped"


def test_the_self_test_fails_a_runtime_whose_wrong_results_replay(tmp_path):
    words = ["doctor", "--self-test", "-o", tmp_path / "report.json"]
    done = on_faulty_runtime("drop:DrawInstanced", *words, code=1)
    assert "failed  chain: " in done.stdout
    report = json.loads((tmp_path / "report.json").read_text())
    assert not report["ok"] and "wrote" in report["self_test"][1]["log"]


def test_the_programs_need_only_the_systems_libraries():
    glibc = {"libc.so.6", "libm.so.6", "ld-linux-x86-64.so.2"}
    for name in LINUX_BINARIES:
        assert {"libc.so.6"} <= imports(BUILD / "linux/bin" / name) <= glibc
    windows = "advapi32 bcrypt d3d12 d3dcompiler_47 dxgi gdi32 kernel32 msvcrt ole32 shell32 user32"
    standins = ["d3d12.dll", "dxgi.dll", "frameproof-hook.dll", "frameproof-start.exe"]
    standins.append("frameproof-vulkan.dll")
    for name in ("frameproof.exe", "particles.exe", *(f"standins/{each}" for each in standins)):
        found = imports(WINDOWS / name)
        assert {"kernel32.dll"} <= found <= {f"{dll}.dll" for dll in [*windows.split(), "ws2_32"]}


@pytest.mark.parametrize("name", LINUX_BINARIES)
def test_glibc_2_35_is_enough(name):
    """That is Ubuntu 22.04's. src/glibc stands in for what is newer."""
    headers = execute("objdump", "-p", BUILD / "linux/bin" / name).stdout
    needed = set(re.findall(r" GLIBC_(\S+)", headers))
    known = {f"2.{minor}" for minor in range(36)} | {"2.2.5", "2.3.2", "2.3.3", "2.3.4"}
    assert needed and needed - known == set()


def test_files_are_sealed_read_and_viewed_on_debian_12s_glibc(prefix, tmp_path):
    glibc = Path(os.environ["FRAMEPROOF_OLDER_GLIBC"])
    tool = [glibc / "ld-linux-x86-64.so.2", "--library-path", glibc, prefix / "bin/frameproof"]
    file = tmp_path / "sealed.frame"
    execute(*tool, "seal", SPOOL, "-o", file)
    blobs = "SELECT blob FROM checkpoints ORDER BY id"
    assert query(file, blobs) == query(CHAIN, blobs) != []
    assert "\n1.5\n" in execute(*tool, "sql", file, "SELECT mod(7.5, 2) AS n", "--csv").stdout
    with subprocess.Popen([*tool, "view", file, "--no-open"], stdout=subprocess.PIPE) as server:
        try:
            address = server.stdout.readline().decode().strip()
            assert b"viewer.js" in build_opener(ProxyHandler({})).open(address, timeout=60).read()
        finally:
            server.terminate()


def test_the_man_page_has_every_command_and_flag():
    page = frameproof("manual").stdout.replace("\\-", "-")
    assert re.findall(r"^\.SS\n\\&(\w+)", page, re.M) == command_names()
    assert "\\&-o, --output FILE\n\\&The file to write\n" in page
