"""A Direct3D 12 runtime, and how the game is started on it, with the tool and without."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .figures import CannotRun
from .process import Word, need, run

LIBRARY = "libvkd3d-proton-d3d12.so"
NULL_FOLDER = "linux/bin/bench/null"


@dataclass(frozen=True)
class Runtime:
    folder: Path | None  # None for Wine's own.

    @property
    def native(self) -> bool:
        return self.folder is not None and (self.folder / LIBRARY).exists()

    @property
    def is_null(self) -> bool:
        return self.folder is not None and self.folder.match(NULL_FOLDER)

    @property
    def name(self) -> str:
        if self.is_null:
            return "no runtime"
        if not self.folder:
            return "Wine"
        return "vkd3d-proton, Linux" if self.native else "vkd3d-proton, DLLs"

    @property
    def flags(self) -> list[Word]:
        return ["--runtime", self.folder] if self.folder else []


@dataclass(frozen=True)
class Launch:
    words: list[Word]
    folder: Path
    variables: dict[str, str]
    spools: Path | None  # None without the tool.


def built(build: Path, name: str) -> Path:
    if not (build / name).exists():
        raise CannotRun(f"{build / name} is missing; `./dev bench` builds it")
    return build / name


def prepare(runtime: Runtime, tool: bool, build: Path, scratch: Path) -> Launch:
    """Not through `frameproof run`, which would seal each spool at once, and then remove it."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    spools = folder / "frameproof-captures"
    variables = {"VKD3D_SHADER_CACHE_PATH": "0"}
    if runtime.native:
        words: list[Word] = [built(build, "linux/bin/bench/game")]
        variables["LD_LIBRARY_PATH"] = str(runtime.folder)
        if tool:
            spools.mkdir()
            variables["LD_PRELOAD"] = str(built(build, "linux/bin/libframeproof-d3d12.so"))
            variables["FRAMEPROOF_SPOOLS"] = str(spools)
    else:
        need("wine")
        words = ["wine", shutil.copy(built(build, "windows/bin/bench/game.exe"), folder)]
        variables["WINEDLLOVERRIDES"] = "d3d12,d3d12core,dxgi=n,b"
        for library in runtime.folder.glob("*.dll") if runtime.folder else []:
            shutil.copy(library, folder)
        if tool:
            run(built(build, "linux/bin/frameproof"), "install", folder)
    return Launch(words, folder, variables, spools if tool else None)
