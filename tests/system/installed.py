"""Holds an installation to what docs/installing.md says of it."""

import os
import re
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from product import execute

ROOT = Path(__file__).resolve().parents[2]
SHARED_FILES = (
    "include/frameproof.h",
    "include/frameproof.hlsli",
    "share/cmake/Frameproof/FrameproofConfig.cmake",
    "share/man/man1/frameproof.1",
    "share/bash-completion/completions/frameproof",
    "share/zsh/vendor-completions/_frameproof",
    "share/fish/vendor_completions.d/frameproof.fish",
    "share/powershell/frameproof.ps1",
)


def check_files(prefix, docs):
    wanted = [prefix / name for name in SHARED_FILES]
    wanted += [docs / name for name in ("LICENSE", "docs/format.md", "licences/zstd.txt")]
    assert [file for file in wanted if not file.is_file() or not file.stat().st_size] == []


def check_cmake_package(prefix, folder):
    (folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.20)\nproject(user C)\n"
        "find_package(Frameproof 0.1 REQUIRED)\nadd_executable(user user.c)\n"
        "target_link_libraries(user Frameproof::header)\n"
    )
    (folder / "user.c").write_text(
        "#include <frameproof.h>\nint main(void) { return 7 + frameproof_begin_capture(); }\n"
    )
    execute("cmake", "-S", folder, "-B", folder / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    execute("cmake", "--build", folder / "build")
    execute(folder / "build/user", code=7)


def imports(binary):
    headers = execute("objdump", "-p", binary).stdout
    return {name.lower() for name in re.findall(r"(?:NEEDED|DLL Name:) +(\S+)", headers)}


def check_sample(tool, sample, run):
    """`run` runs a command in a folder that it can write to."""
    assert re.fullmatch(r"frameproof \d+\.\d+\.\d+ \(file format \d+\)\n", run(*tool, "--version"))
    run("cp", sample, ".")
    run("rm", "-f", "a.frame")
    flags = ("--frame", 3, "--quit", "--", "particles.exe", "--size", "160x90")
    run(*tool, "capture", "-o", "a.frame", *flags)
    assert re.search(r"[1-9]\d* identical, 0 differ, 0 order", run(*tool, "verify", "a.frame"))


def run_manuals_test(python, folder, run):
    """Takes the rendering test out of the manual. `run` runs a command beside particles.exe."""
    source = re.search(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)[1]
    assert len(source.splitlines()) == 10
    test = folder / "test_rendering.py"
    test.write_text(source)
    sample = ("particles.exe", "--size", "320x180", "--step", "0.05")
    run("frameproof", "capture", "-o", "good.frame", "--frame", 20, "--quit", "--", *sample)
    keep = "numpy.save('good.npy', frameproof.open('good.frame').image('HDR colour'))"
    run(python, "-c", f"import frameproof, numpy; {keep}")
    assert "1 passed" in run(python, "-m", "pytest", "--basetemp=temporary", test)
    return test


@contextmanager
def stranger():
    """Gives a folder, and a function that runs commands as a new user who is not root."""
    folder = Path(tempfile.mkdtemp(dir="/tmp"))
    folder.chmod(0o755)
    home = folder / "home"
    home.mkdir()
    become = []
    # Root in a user namespace is already someone else.
    if os.geteuid() == 0 and Path("/proc/self/uid_map").read_text().split()[1] == "0":
        os.chown(home, 65534, 65534)
        become = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    variables = {"HOME": str(home), "PATH": "/usr/bin:/bin", "DISPLAY": os.environ["DISPLAY"]}
    variables |= {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=d;d3d12,dxgi=n,b"}

    def run(*words):
        return execute(*become, *words, env=variables, cwd=home).stdout

    try:
        run("sh", "-c", "wineboot --init >/dev/null 2>&1")
        yield folder, run
    finally:
        execute(*become, "wineserver", "-k", env=variables, code=None)
        shutil.rmtree(folder, onexc=lambda *why: print(why, file=sys.stderr))
