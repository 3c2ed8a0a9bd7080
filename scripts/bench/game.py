"""Runs bench/game or bench/vulkan_game a frame at a time, and reads what it measured."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .figures import Failed
from .process import Process, Word, started
from .runtime import Launch, built

Settings = Mapping[str, int]

# Shaders are compiled, and pools grow, in these first frames.
WARM_UP = 2


@dataclass(frozen=True)
class Report:
    options: dict[str, int]
    data_bytes: int
    peak_resident: int
    frames: dict[str, list[float]]  # For each phase, its seconds in each frame.
    readback: dict[str, float]


class Game:
    def __init__(self, process: Process, launch: Launch) -> None:
        self.process, self.launch = process, launch
        self.await_ready()
        # Or else an idle tool's figure would be that of no tool.
        if launch.spools and not (launch.spools / "frameproof.log").exists():
            raise Failed("the game ran, but the tool was not loaded into it")

    def await_ready(self) -> None:
        while self.process.read_line() != "ready":
            pass

    def start_frame(self) -> None:
        self.process.write(b"\n")

    def run_frames(self, count: int = 1) -> None:
        for _ in range(count):
            self.start_frame()
            self.await_ready()

    def await_spool(self, seconds: float = 600) -> Path:
        """The tool may finish it after the frame."""
        assert self.launch.spools
        deadline = time.monotonic() + seconds
        while not (spools := list(self.launch.spools.glob("*.spool"))):
            if time.monotonic() > deadline or not any(self.launch.spools.glob("*.spool*")):
                log = (self.launch.spools / "frameproof.log").read_text(errors="replace")
                raise Failed(f"no spool was finished; the log ends: {log[-300:]}")
            time.sleep(0.01)
        return spools[0]

    def finish(self) -> Report:
        self.process.write(b"\n")
        while not (line := self.process.read_line()).startswith("{"):
            pass
        if self.process.popen.wait() != 0:
            raise self.process.failure()
        found = json.loads(line)
        return Report(
            found["options"],
            found["data_bytes"],
            found["peak_resident"],
            found["frames"],
            found.get("readback", {}),
        )


def vulkan_launch(
    build: Path, folder: Path, command: Sequence[Word], variables: Mapping[str, str]
) -> Launch:
    """`command` is that of frameproof which starts the game, as `run`, or empty for none."""
    words: list[Word] = [built(build, "linux/bin/bench/vulkan_game")]
    if command:
        words = [built(build, "linux/bin/frameproof"), *command, "--", *words]
    return Launch(words, folder, dict(variables), spools=None)


@contextmanager
def loaded(launch: Launch, settings: Settings) -> Iterator[Game]:
    """The game, waiting before its first frame."""
    words = [*launch.words, "paced=1", *(f"{name}={value}" for name, value in settings.items())]
    with started(words, launch.folder, launch.variables) as process:
        yield Game(process, launch)
