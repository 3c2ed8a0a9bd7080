"""Runs the `frameproof` command, and turns its exit codes into exceptions."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

StrPath = str | os.PathLike[str]

FINE, DIFFERENCE, BAD_INPUT, INCOMPLETE = range(4)


class Error(Exception):
    """The base of this package's exceptions."""


class BadInput(Error):
    """A wrong name or id, or a file that is no whole capture."""


class Unknown(Error):
    """The capture does not tell, or no live checkpoint confirms the answer."""


class RuntimeFailed(Error):
    """The command could not be run, or it, the runtime or the device failed."""


@dataclass(frozen=True)
class Outcome:
    code: int
    output: str
    notes: str

    def error(self) -> Error:
        kind = {BAD_INPUT: BadInput, INCOMPLETE: Unknown}.get(self.code, RuntimeFailed)
        return kind(self.notes.strip() or f"frameproof ended with code {self.code}")

    def answer(self) -> Any:
        """Its JSON, which a difference or an incomplete answer has too."""
        if self.code not in (FINE, DIFFERENCE, INCOMPLETE) or not self.output:
            raise self.error()
        return json.loads(self.output)


def flags(**given: object) -> list[str]:
    """Each value stays one word, whatever it starts with. None and False are left out."""
    words = []
    for name, value in given.items():
        if isinstance(value, str) and not value:
            raise BadInput(f"{name} is empty; give a value, or None")
        if value is not None and value is not False:
            words.append(f"--{name}" if value is True else f"--{name}={value}")
    return words


def run(executable: StrPath, words: Sequence[StrPath]) -> Outcome:
    # Files, since Wine's background programs would inherit a pipe and hold it open.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as notes:
        try:
            code = subprocess.call(
                [executable, *words], stdin=subprocess.DEVNULL, stdout=output, stderr=notes
            )
        except OSError as error:
            raise RuntimeFailed(
                f"cannot run {os.fspath(executable)}: {error.strerror}; install Frameproof and"
                " put it on the PATH, or name it with executable="
            ) from error
        output.seek(0)
        notes.seek(0)
        return Outcome(
            code, output.read().decode(errors="replace"), notes.read().decode(errors="replace")
        )
