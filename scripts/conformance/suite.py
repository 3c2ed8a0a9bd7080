"""Lists a suite's tests, and reads what a run of one printed."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Test:
    suite: Path
    name: str

    @property
    def suite_name(self) -> str:
        return f"{self.suite.parent.name}/{self.suite.stem}"

    @property
    def selection(self) -> dict[str, str]:
        """The variables that make the suite run this test alone. The second is vkd3d-proton's."""
        return {"SUITE_TEST": self.name, "VKD3D_TEST_MATCH": self.name}


@dataclass(frozen=True)
class Outcome:
    """A run that printed no summary has no counts."""

    failures: int | None
    skipped: int | None = None

    @property
    def passed(self) -> bool:
        return self.failures == 0

    def __str__(self) -> str:
        if self.failures is None:
            return "crashed or timed out"
        return f"{self.failures} failures, {self.skipped} skipped"


def command_for(program: Path) -> list[str | Path]:
    return ["wine", program] if program.suffix.lower() == ".exe" else [program]


def list_tests(suite: Path) -> list[Test]:
    """From NAME.tests beside NAME.exe, or else from the suite's own --list-tests."""
    listing = suite.with_suffix(".tests")
    if listing.exists():
        names = listing.read_text(encoding="utf-8-sig")
    else:
        names = subprocess.run(
            [*command_for(suite), "--list-tests"], capture_output=True, text=True, check=True
        ).stdout
    return [Test(suite, name) for name in names.split()]


def read_outcome(output: str) -> Outcome:
    summaries = re.findall(r"\d+ tests executed \(.*", output)
    if not summaries:
        return Outcome(None)

    def count(words: str) -> int:
        return sum(map(int, re.findall(rf"(\d+) {words}", summaries[-1])))

    return Outcome(count("failure"), count("skipped"))
