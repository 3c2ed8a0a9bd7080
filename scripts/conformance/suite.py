"""Lists a suite's tests, and reads what a run of one printed."""

import os
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from .process import Finished

DXVK = Path("/usr/lib/dxvk/wine64")


@dataclass(frozen=True)
class Test:
    suite: Path
    name: str
    on_vulkan: bool = False  # What is captured is the Vulkan beneath its Direct3D.

    @property
    def suite_name(self) -> str:
        return f"{self.suite.parent.name}/{self.suite.stem}" + " on Vulkan" * self.on_vulkan

    @property
    def libraries(self) -> dict[str, Path]:
        """What must lie beside the program, by name. Direct3D 11 reaches Vulkan through DXVK."""
        names = ("d3d11.dll", "dxgi.dll") if self.suite.stem.startswith("d3d11") else ()
        return {name: DXVK / f"{name}.so" for name in names}

    @property
    def selection(self) -> dict[str, str]:
        """The variables that make the suite run this test alone. The second is vkd3d-proton's."""
        chosen = {"SUITE_TEST": self.name, "VKD3D_TEST_MATCH": self.name}
        on_dxvk = {"WINEDLLOVERRIDES": "d3d11,dxgi=n", "DXVK_LOG_LEVEL": "none"}
        return chosen | on_dxvk if self.libraries else chosen


@dataclass(frozen=True)
class Outcome:
    """A run that printed no summary has no counts."""

    failures: int | None
    skipped: int | None = None
    detail: str = field(default="", compare=False)

    @property
    def passed(self) -> bool:
        return self.failures == 0

    def __str__(self) -> str:
        if self.failures is None:
            return self.detail
        counts = f"{self.failures} failures, {self.skipped} skipped"
        return f"{counts} ({self.detail})" if self.detail else counts


def is_native(program: Path) -> bool:
    return program.suffix.lower() != ".exe"


def command_for(program: Path) -> list[str | Path]:
    return [program] if is_native(program) else ["wine", program]


def runtime_variables(runtime: Path | None) -> dict[str, str]:
    """What makes a program use the runtime without the tool. DLLs must also lie beside it."""
    variables = {"WINEDLLOVERRIDES": "d3d12,d3d12core,dxgi=n,b"}
    if runtime:
        folders = [str(runtime), os.environ.get("LD_LIBRARY_PATH")]
        variables["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))
    return variables


def list_tests(suite: Path, runtime: Path | None, on_vulkan: bool = False) -> list[Test]:
    """From NAME.tests beside NAME.exe, or else from the suite's own --list-tests."""
    listing = suite.with_suffix(".tests")
    if listing.exists():
        names = listing.read_text(encoding="utf-8-sig")
    else:
        names = subprocess.check_output(
            [*command_for(suite), "--list-tests"],
            text=True,
            env=os.environ | runtime_variables(runtime),
        )
    return [Test(suite, name, on_vulkan) for name in names.split()]


def read_outcome(run: Finished) -> Outcome:
    summaries = re.findall(r"\d+ tests executed \(.*", run.log)
    if not summaries:
        return Outcome(None, detail=run.ending)

    def count(words: str) -> int:
        return sum(map(int, re.findall(rf"(\d+) {words}", summaries[-1])))

    first = re.search(r".*Test failed.*", run.log) or re.search(r".*Tests? skipped.*", run.log)
    return Outcome(count("failure"), count("skipped"), first[0].strip() if first else "")
