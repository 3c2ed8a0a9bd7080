"""Installs each package outside the checkout, and uses it as a stranger would.

It is slow, so `./dev package --check` runs it and `./dev test` does not.
"""

import os
import shutil
from functools import partial
from pathlib import Path

import pytest
from installed import check_cmake_package, check_files, check_sample, run_manuals_test, stranger
from product import BUILD, execute


@pytest.fixture(scope="module")
def user():
    with stranger() as found:
        yield found


def package(pattern):
    (file,) = (BUILD / "packages").glob(pattern)
    return file


def check_cube(tool, cube, run):
    run("rm", "-f", "v.frame")
    run(*tool, "capture", "-o", "v.frame", "--frame", 3, "--quit", "--", cube)
    assert "vulkan" in run(*tool, "sql", "v.frame", "SELECT value FROM meta WHERE key = 'api'")
    assert "3 identical, 0 differ" in run(*tool, "verify", "v.frame")


def check_linux(prefix, run, tmp_path):
    check_files(prefix, prefix / "share/doc/frameproof")
    check_cmake_package(prefix, tmp_path)
    check_sample([prefix / "bin/frameproof"], prefix / "share/frameproof/sample/particles.exe", run)
    check_cube([prefix / "bin/frameproof"], "vkcube", run)


def unpacked_tarball(folder):
    execute("tar", "xf", package("*.tar.gz"), cwd=folder)
    return folder / package("*.tar.gz").name.removesuffix(".tar.gz")


def test_tarball(user, tmp_path):
    folder, run = user
    check_linux(unpacked_tarball(folder), run, tmp_path)


def test_deb(user, tmp_path):
    folder, run = user
    assert "Inst frameproof" in execute("apt-get", "install", "-s", package("*.deb")).stdout
    execute("dpkg-deb", "-x", package("*.deb"), folder / "deb")
    check_linux(folder / "deb/usr", run, tmp_path)


def test_zip(user):
    folder, run = user
    execute("cmake", "-E", "tar", "xf", package("*.zip"), cwd=folder)
    prefix = folder / package("*.zip").stem
    tool = ["wine", prefix / "frameproof.exe"]
    check_files(prefix, prefix)
    check_sample(tool, prefix / "sample/particles.exe", run)
    # Khronos's loader lies beside the program, and the replay has Wine's own.
    cube = shutil.copytree(
        Path(os.environ["FRAMEPROOF_OUTSIDE"], "windows-vulkan"), folder / "cube"
    )
    check_cube(tool, cube / "vkcube.exe", partial(run, "env", "WINEDLLOVERRIDES=vulkan-1=n,b"))


def test_wheel(user):
    folder, run = user
    prefix, python = unpacked_tarball(folder), folder / "home/venv/bin/python"
    run = partial(run, "env", f"PATH={prefix}/bin:/usr/bin:/bin")
    run("python3", "-m", "venv", "--system-site-packages", "venv")
    wheel = shutil.copy(package("*.whl"), folder)
    run(python, "-m", "pip", "install", "--no-index", "--disable-pip-version-check", wheel)
    run("cp", prefix / "share/frameproof/sample/particles.exe", ".")
    run_manuals_test(python, folder / "home", run)
    use = "import frameproof; reveal_type(frameproof.open('a').draws()[0].event)"
    assert '"builtins.int"' in run("mypy", "--strict", "--python-executable", python, "-c", use)
