"""Starts a real engine: three.js on Deno, with the scene in tests/engine.

As a script, it captures a frame of that into the file that it is given. A second argument
multiplies the width and the height. With `--times FRAMES CAPTURED` in its place, it prints the
milliseconds of so many frames, with two captured from that one on; with CAPTURED 0, of the bare
program.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from product import capture, own_copy

NPM = Path(os.environ["FRAMEPROOF_NPM"])
DENO = NPM / "node_modules/@deno/win32-x64/deno.exe"
THREE = NPM / "node_modules/three"
MAIN = Path(__file__).resolve().parents[1] / "engine/main.js"
FRAMES = 4


def deno_variables(folder):
    return {
        "DENO_WEBGPU_BACKEND": "dx12",
        "DENO_NO_UPDATE_CHECK": "1",
        "DENO_DIR": f"Z:{folder}/deno",
    }


def prepare(folder, scale=1, frames=FRAMES):
    """Fills the folder from which Deno will run. Gives Deno's arguments."""
    folder.mkdir()
    for compiler in (NPM / "compilers").iterdir():
        (folder / compiler.name).symlink_to(compiler)
    places = {
        "three/webgpu": "build/three.webgpu.js",
        "three/tsl": "build/three.tsl.js",
        "three/addons/": "examples/jsm/",
    }
    imports = {name: f"file:///Z:{THREE}/{place}" for name, place in places.items()}
    (folder / "imports.json").write_text(json.dumps({"imports": imports}))
    allowed = ["--allow-ffi", "--allow-read", "--allow-write", "--no-remote", "--no-npm"]
    flags = ["--unstable-webgpu", *allowed, f"--import-map=file:///Z:{folder}/imports.json"]
    return ["run", *flags, f"Z:{MAIN}", frames, f"Z:{folder}/picture.raw", scale]


def print_times(file, frames, captured):
    folder, variables = file.parent / "program", deno_variables(file.parent)
    arguments = [*prepare(folder, frames=frames), f"Z:{folder}/times.json"]
    if captured == "0":
        words = ["wine", own_copy(DENO, folder), *map(str, arguments)]
        subprocess.run(words, env=os.environ | variables, stdout=sys.stderr, check=True)
    else:
        capture(file, ["--frame", captured, "--frames", "2"], DENO, *arguments, added=variables)
    print((folder / "times.json").read_text())


if __name__ == "__main__":  # For the viewer's tests and the benchmark.
    file = Path(sys.argv[1])
    if sys.argv[2:3] == ["--times"]:
        print_times(file, *sys.argv[3:])
    else:
        arguments = prepare(file.parent / "program", *sys.argv[2:])
        capture(file, ["--frame", FRAMES], DENO, *arguments, added=deno_variables(file.parent))
