"""Runs a program, with all that it starts, under a time limit."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO


@dataclass(frozen=True)
class Finished:
    code: int | None  # None if its time ran out.
    output: str
    errors: str

    @property
    def log(self) -> str:
        return self.output + self.errors

    @property
    def ending(self) -> str:
        """How it ended, with its last words, on one line."""
        how = "timed out" if self.code is None else f"ended with code {self.code}"
        words = " ".join((self.errors or self.output).split())[-300:]
        return f"{how}: {words}" if words else how


def text_of(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")


def execute(
    words: Sequence[str | Path], folder: Path, variables: dict[str, str], seconds: float
) -> Finished:
    # Not pipes, which a process that outlives the first would hold open.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        with subprocess.Popen(
            words,
            cwd=folder,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            process_group=0,
        ) as process:
            try:
                code = process.wait(seconds)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                code = None
        return Finished(code, text_of(output), text_of(errors))
