"""`cmake --install` of this build, and the man page."""

import re

import pytest
from installed import check_cmake_package, check_files, check_sample, imports
from product import BUILD, WINDOWS, execute, frameproof

from samples import command_names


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


def test_the_programs_need_only_the_systems_libraries():
    glibc = {"libc.so.6", "libm.so.6", "ld-linux-x86-64.so.2"}
    for name in ("frameproof", "libframeproof-d3d12.so"):
        assert {"libc.so.6"} <= imports(BUILD / "linux/bin" / name) <= glibc
    windows = "advapi32 bcrypt d3d12 d3dcompiler_47 dxgi gdi32 kernel32 msvcrt ole32 shell32 user32"
    for name in ("frameproof.exe", "particles.exe", "standins/d3d12.dll", "standins/dxgi.dll"):
        found = imports(WINDOWS / name)
        assert {"kernel32.dll"} <= found <= {f"{dll}.dll" for dll in [*windows.split(), "ws2_32"]}


def test_the_man_page_has_every_command_and_flag():
    page = frameproof("manual").stdout.replace("\\-", "-")
    assert re.findall(r"^\.SS\n\\&(\w+)", page, re.M) == command_names()
    assert "\\&-o, --output FILE\n\\&The file to write\n" in page
