"""Installs each package outside the checkout, and uses it as a stranger would.

It is slow, so `./dev package --check` runs it and `./dev test` does not.
"""

import pytest
from installed import check_cmake_package, check_files, check_sample, stranger
from product import BUILD, execute


@pytest.fixture(scope="module")
def user():
    with stranger() as found:
        yield found


def package(pattern):
    (file,) = (BUILD / "packages").glob(pattern)
    return file


def check_linux(prefix, run, tmp_path):
    check_files(prefix, prefix / "share/doc/frameproof")
    check_cmake_package(prefix, tmp_path)
    check_sample([prefix / "bin/frameproof"], prefix / "share/frameproof/sample/particles.exe", run)
    run(
        prefix / "bin/frameproof",
        "capture",
        "-o",
        "v.frame",
        "--frame",
        3,
        "--quit",
        "--",
        "vkcube",
    )
    assert "3 identical, 0 differ" in run(prefix / "bin/frameproof", "verify", "v.frame")


def test_tarball(user, tmp_path):
    folder, run = user
    execute("tar", "xf", package("*.tar.gz"), cwd=folder)
    check_linux(folder / package("*.tar.gz").name.removesuffix(".tar.gz"), run, tmp_path)


def test_deb(user, tmp_path):
    folder, run = user
    assert "Inst frameproof" in execute("apt-get", "install", "-s", package("*.deb")).stdout
    execute("dpkg-deb", "-x", package("*.deb"), folder / "deb")
    check_linux(folder / "deb/usr", run, tmp_path)


def test_zip(user):
    folder, run = user
    execute("cmake", "-E", "tar", "xf", package("*.zip"), cwd=folder)
    prefix = folder / package("*.zip").stem
    check_files(prefix, prefix)
    check_sample(["wine", prefix / "frameproof.exe"], prefix / "sample/particles.exe", run)
