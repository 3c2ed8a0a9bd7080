"""Runs one test bare, with the tool idle and under capture, and verifies the capture."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from .suite import Outcome, Test, command_for, read_outcome


class Verdict(StrEnum):
    FAILS_BARE = "fails bare"
    CHANGED = "outcome changed"
    NOTHING_COMPARED = "compared nothing"
    VERIFIED = "verified"
    UNVERIFIED = "did not verify"


@dataclass(frozen=True)
class Result:
    test: Test
    verdict: Verdict
    cause: str = ""


@dataclass(frozen=True)
class Settings:
    runtime: Path | None
    seconds: float


def execute(
    words: Sequence[str | Path], folder: Path, variables: dict[str, str], seconds: float
) -> tuple[str, str]:
    with subprocess.Popen(
        words,
        cwd=folder,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
        process_group=0,
    ) as process:
        try:
            return process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            return "", "timed out"


def run_bare(test: Test, folder: Path, settings: Settings) -> Outcome:
    folder.mkdir()
    for library in settings.runtime.glob("*.dll") if settings.runtime else []:
        (folder / library.name).symlink_to(library)
    variables = test.selection | {"WINEDLLOVERRIDES": "d3d12,d3d12core,dxgi=n,b"}
    if settings.runtime:
        variables["LD_LIBRARY_PATH"] = f"{settings.runtime}:{os.environ.get('LD_LIBRARY_PATH', '')}"
    words = command_for(Path(shutil.copy(test.suite, folder)))
    return read_outcome("".join(execute(words, folder, variables, settings.seconds)))


def first_row(capture: Path, sql: str) -> str | None:
    with closing(sqlite3.connect(capture)) as database:
        row = database.execute(sql).fetchone()
    return str(row[0]) if row else None


def judge(test: Test, capture: Path, report_text: str, errors: str) -> Result:
    if not report_text:
        return Result(test, Verdict.UNVERIFIED, f"the replay failed: {errors.strip()[-200:]}")
    report = json.loads(report_text)
    if report["exit_code"] == 0:
        return Result(test, Verdict.VERIFIED)
    causes = report["problems"][:1]
    if first := report["first_difference"]:
        causes.append(f"{first['count']} {first['unit']} differ after {first['call']}")
    if gap := first_row(capture, "SELECT kind || ': ' || reason FROM gaps"):
        causes.append(gap)
    causes += [each["reason"] for each in report["checkpoints"] if "reason" in each][:1]
    return Result(test, Verdict.UNVERIFIED, "; ".join(causes))


def run_trial(test: Test, settings: Settings) -> Result:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bare = run_bare(test, folder / "bare", settings)
        if not bare.passed:
            return Result(test, Verdict.FAILS_BARE, str(bare))

        def tool(command: str, *words: str | Path) -> tuple[str, str]:
            runtime: list[str | Path] = ["--runtime", settings.runtime] if settings.runtime else []
            variables = test.selection | {"XDG_STATE_HOME": name}
            # A capture waits for the GPU after every submission.
            seconds = settings.seconds * 4
            return execute(["frameproof", command, *runtime, *words], folder, variables, seconds)

        program = shutil.copy(test.suite, folder)
        capture = folder / "test.frame"
        ways: dict[str, list[str | Path]] = {"run": [], "capture": ["-o", capture, "--whole-run"]}
        for command, flags in ways.items():
            outcome = read_outcome("".join(tool(command, *flags, "--", program)))
            if outcome != bare:
                return Result(test, Verdict.CHANGED, f"under `{command}`: {outcome}; bare: {bare}")

        if not capture.exists() or not first_row(capture, "SELECT id FROM checkpoints"):
            return Result(test, Verdict.NOTHING_COMPARED)
        return judge(test, capture, *tool("verify", capture, "--json"))
