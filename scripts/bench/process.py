"""Starts programs, times them, and ends those that hang."""

import os
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from .figures import CannotRun, Failed

LONGEST_SECONDS = 3600

Word = str | Path


def need(program: str) -> None:
    if not shutil.which(program):
        raise CannotRun(f"{program} is not on the PATH")


class Process:
    """A running program with pipes to its input and from its output."""

    def __init__(self, popen: subprocess.Popen[bytes], errors: IO[bytes], name: str) -> None:
        assert popen.stdin and popen.stdout
        self.popen, self.errors, self.name = popen, errors, name
        self.input, self.output = popen.stdin, popen.stdout

    def failure(self) -> Failed:
        code = self.popen.wait()
        self.errors.seek(0)
        words = " ".join(self.errors.read().decode(errors="replace").split())[-400:]
        return Failed(f"{self.name} ended with code {code}: {words}")

    def read_line(self) -> str:
        if not (line := self.output.readline()):
            raise self.failure()
        return line.decode(errors="replace").strip()

    def read_some(self) -> bytes:
        if not (data := os.read(self.output.fileno(), 1 << 16)):
            raise self.failure()
        return data

    def write(self, data: bytes) -> None:
        try:
            os.write(self.input.fileno(), data)
        except BrokenPipeError:
            raise self.failure() from None


@contextmanager
def started(
    words: Sequence[Word], folder: Path | None = None, variables: Mapping[str, str] | None = None
) -> Iterator[Process]:
    """The program, and all that it started, ends with the block."""
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            words,
            cwd=folder,
            env={**os.environ, **(variables or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            process_group=0,
        ) as popen,
    ):

        def end() -> None:
            if popen.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(popen.pid, signal.SIGKILL)

        watchdog = threading.Timer(LONGEST_SECONDS, end)
        watchdog.start()
        try:
            name = " ".join(Path(word).name for word in words[:2])
            yield Process(popen, errors, f"`{name}`")
        finally:
            watchdog.cancel()
            end()


@dataclass(frozen=True)
class Finished:
    seconds: float
    peak_bytes: int  # Resident, in the largest process that it waited for, or itself.
    output: str


def run(*words: Word, code: int = 0, variables: Mapping[str, str] | None = None) -> Finished:
    """Any other exit code is a failure: a capture with gaps has not done the whole work."""
    start = time.perf_counter()
    with started(words, variables=variables) as process:
        output = process.output.read().decode(errors="replace")
        _, status, usage = os.wait4(process.popen.pid, 0)
        seconds = time.perf_counter() - start
        process.popen.returncode = os.waitstatus_to_exitcode(status)
        if process.popen.returncode != code:
            raise Failed(f"{process.failure()} {' '.join(output.split())[-300:]}")
    return Finished(seconds, usage.ru_maxrss * 1024, output)
