"""Runs one test bare, with the tool idle and under capture, and verifies the capture."""

import json
import re
import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from .process import Finished, execute
from .suite import Test, command_for, is_native, read_outcome, runtime_variables

CPU = "cpu"


class Verdict(StrEnum):
    FAILS_BARE = "fails bare"
    CHANGED = "outcome changed"
    NOTHING_COMPARED = "compared nothing"
    VERIFIED = "verified"
    UNVERIFIED = "did not verify"


FAILURES = (Verdict.CHANGED, Verdict.UNVERIFIED)


@dataclass(frozen=True)
class Result:
    suite: str
    test: str
    verdict: Verdict
    cause: str = ""


@dataclass(frozen=True)
class Settings:
    runtime: Path | None
    seconds: float
    keep: Path | None  # For the captures and logs of failures.
    on_cpu: bool = False  # The capture is compared on the CPU, not verified on its own runtime.


class Trial:
    def __init__(self, test: Test, settings: Settings, folder: Path) -> None:
        self.test = test
        self.settings = settings
        self.folder = folder
        self.capture = folder / "test.frame"

    def own_program(self, name: str) -> tuple[Path, Path]:
        """A folder for one run, and the program to start. The tool's DLLs go beside an .exe."""
        folder = Path(tempfile.mkdtemp(prefix=name, dir=self.folder))
        suite = self.test.suite
        for called, library in self.test.libraries.items():
            shutil.copy(library, folder / called)
        return folder, suite if is_native(suite) else Path(shutil.copy(suite, folder))

    def logged(self, name: str, run: Finished) -> Finished:
        (self.folder / f"{name}.log").write_text(run.log)
        return run

    def bare(self) -> Finished:
        folder, program = self.own_program("bare")
        runtime = self.settings.runtime
        for library in runtime.glob("*.dll") if runtime else []:
            (folder / library.name).symlink_to(library)
        variables = runtime_variables(runtime) | self.test.selection
        run = execute(command_for(program), folder, variables, self.settings.seconds)
        return self.logged("bare", run)

    def tool(self, folder: Path, command: str, *words: str | Path) -> Finished:
        named = CPU if command == "compare" else self.settings.runtime
        runtime = ["--runtime", str(named)] if named else []
        if self.test.on_vulkan and command in ("run", "capture"):
            runtime += ["--api", "vulkan"]
        variables = self.test.selection | {"XDG_STATE_HOME": str(self.folder)}
        # A capture waits for the GPU after every submission.
        seconds = self.settings.seconds * 4
        run = execute(["frameproof", command, *runtime, *words], folder, variables, seconds)
        return self.logged(command, run)

    def first_row(self, sql: str) -> str:
        with closing(sqlite3.connect(self.capture)) as database:
            row = database.execute(sql).fetchone()
        return str(row[0]) if row else ""

    def run(self) -> tuple[Verdict, str]:
        bare = self.bare()
        expected = read_outcome(bare)
        # Many tests hold DXVK to what Wine's own runtime does. Their failures must stay as many.
        if not expected.passed and not (self.test.libraries and expected.failures):
            return Verdict.FAILS_BARE, str(expected)

        idle: dict[str, list[str]] = {} if self.settings.on_cpu else {"run": []}
        for command, flags in (idle | {"capture": [f"-o{self.capture}", "--whole-run"]}).items():
            folder, program = self.own_program(command)
            run = self.tool(folder, command, *flags, "--", program)
            outcome = read_outcome(run)
            # Only `run` passes the code on, and a crash may follow the summary.
            if outcome == expected and (command != "run" or run.code == bare.code):
                continue
            if (again := read_outcome(self.bare())) != expected:
                return Verdict.FAILS_BARE, f"only now and then: {again}"
            found = run.ending if outcome == expected else outcome
            return Verdict.CHANGED, f"under `{command}`: {found}; bare: {expected}"
        return self.judge(run)

    def judge(self, captured: Finished) -> tuple[Verdict, str]:
        if not self.capture.exists():
            if re.search("never used (Direct3D 12|Vulkan)|gave the GPU no work", captured.errors):
                return Verdict.NOTHING_COMPARED, ""
            return Verdict.UNVERIFIED, f"`capture` {captured.ending}"
        gap = self.first_row(
            "SELECT 'gap ' || kind || ': ' || reason FROM gaps ORDER BY kind != 'fault', id"
        )
        if not self.first_row("SELECT id FROM checkpoints"):
            failed = gap.startswith("gap fault")
            return Verdict.UNVERIFIED if failed else Verdict.NOTHING_COMPARED, gap

        if self.settings.on_cpu:
            return self.judge_on_cpu(captured)
        verified = self.tool(self.folder, "verify", self.capture, "--json")
        if verified.code == 0:
            return Verdict.VERIFIED, ""
        if verified.code not in (1, 3):
            return Verdict.UNVERIFIED, f"`verify` {verified.ending}"
        report = json.loads(verified.output)
        causes = [f"{report['identical']} of {len(report['checkpoints'])} identical"]
        if first := report["first_difference"]:
            causes.append(
                f"{first['count']} of {first['total']} {first['unit']} differ after"
                f" {first['call']}, first {first['captured']} and {first['replayed']}"
            )
        causes += report["problems"][:1]
        causes += [f"{each['call']}: {each['reason']}" for each in report["uncompared"][:1]]
        causes += [each["reason"] for each in report["checkpoints"] if "reason" in each][:1]
        return Verdict.UNVERIFIED, "; ".join(filter(None, [*causes, gap]))

    def judge_on_cpu(self, captured: Finished) -> tuple[Verdict, str]:
        """A gap is the capture's failure, so only the checkpoints count."""
        flags = ["--rounding", "--no-narrow", "--json"]
        compared = self.tool(self.folder, "compare", self.capture, *flags)
        if compared.code not in (0, 1, 3):
            return Verdict.UNVERIFIED, f"`compare` {compared.ending}"
        report = json.loads(compared.output)
        causes = [
            f"{each['verdict']} after {row['call']} {row['event']}: "
            + (each.get("reason") or f"{each['outliers']} of {each['total']} {each['unit']}")
            for row in report["checkpoints"]
            for each in row["comparisons"]
            if each["verdict"] not in ("identical", "within_tolerance", "order_dependent")
        ]
        causes += report["replayed_on"][0]["problems"]
        if not causes:
            return Verdict.VERIFIED, ""
        known = "; the test marks a result of the live runtime as wrong" * (
            "Todo: " in captured.log
        )
        return Verdict.UNVERIFIED, causes[0] + known

    def keep_files(self, into: Path) -> None:
        into.mkdir(parents=True, exist_ok=True)
        for pattern in ("*.frame", "*.log", "frameproof/*.log"):
            for file in self.folder.glob(pattern):
                shutil.copy(file, into)


def run_trial(test: Test, settings: Settings) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(test, settings, Path(folder))
        verdict, cause = trial.run()
        if settings.keep and verdict in FAILURES:
            trial.keep_files(settings.keep / test.suite_name / test.name)
    return Result(test.suite_name, test.name, verdict, cause)
