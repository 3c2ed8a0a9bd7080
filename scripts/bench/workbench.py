"""What the rows share: the choices of a run, and the captures that more than one of them needs."""

import json
import os
import shutil
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from .game import WARM_UP, Game, Report, Settings, loaded
from .process import Finished, Word, run
from .runtime import Runtime, built, prepare

# Changes to the game's usual size.
NO_BULK: Settings = {"data": 0}
CALLS_ONLY: Settings = {"data": 0, "resources": 500}
SMALL: Settings = {**CALLS_ONLY, "draws": 24, "passes": 6, "lists": 6, "copies": 200}

VARIANTS: dict[str, Settings] = {"tables": {}, "bindless": {"bindless": 1}}


@dataclass(frozen=True)
class Capture:
    spool: Path
    report: Report  # Its frames are the warm-up, a usual one, and the captured one.
    seconds: float  # From the captured frame's start to the spool's last write.

    @property
    def added_seconds(self) -> float:
        return self.seconds - self.report.frames["whole"][-2]


@dataclass
class Workbench:
    build: Path
    scratch: Path
    runtimes: list[Runtime]  # The rows of the idle tool run on each, and the others on the first.
    rounds: int
    overrides: Settings
    # The last spool of the usual size, which is too slow to make for each row.
    usual_spool: Path | None = None
    idle_rounds: dict[Runtime, list[tuple[Report, Report]]] = field(default_factory=dict)
    quick: dict[Runtime, bool] = field(default_factory=dict)

    @property
    def runtime(self) -> Runtime:
        return self.runtimes[0]

    def frameproof(self, *words: Word, code: int = 0) -> Finished:
        return run(built(self.build, "linux/bin/frameproof"), *words, code=code)

    def is_quick(self, runtime: Runtime) -> bool:
        """Whether its frames take no time on this machine's own cores."""
        if runtime not in self.quick:
            self.quick[runtime] = runtime.is_null or (runtime.native and self.has_gpu(runtime))
        return self.quick[runtime]

    def has_gpu(self, runtime: Runtime) -> bool:
        adapters = json.loads(self.frameproof("adapters", "--json", *runtime.flags).output)
        return not all(adapter["software"] for adapter in adapters)

    def new_file(self, name: str) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch)) / name

    @contextmanager
    def game(
        self,
        settings: Settings,
        *,
        tool: bool,
        runtime: Runtime | None = None,
        variables: Mapping[str, str] | None = None,
    ) -> Iterator[Game]:
        launch = prepare(runtime or self.runtime, tool, self.build, self.scratch)
        launch = replace(launch, variables={**launch.variables, **(variables or {})})
        try:
            with loaded(launch, {**self.overrides, **settings}) as game:
                yield game
        finally:
            shutil.rmtree(launch.folder)

    @contextmanager
    def captured_game(self, settings: Settings) -> Iterator[tuple[Game, Path, float]]:
        """The game while it is still loaded, its spool, and the capture's seconds."""
        frames = WARM_UP + 2
        with self.game({**settings, "frames": frames, "capture": frames}, tool=True) as game:
            game.run_frames(frames - 1)
            start = time.time()
            game.run_frames()
            spool = game.await_spool()
            seconds = spool.stat().st_mtime - start
            yield game, spool.rename(self.new_file("game.spool")), seconds

    def capture(self, settings: Settings) -> Capture:
        with self.captured_game(settings) as (game, spool, seconds):
            return Capture(spool, game.finish(), seconds)

    def settled_spool(self) -> Path:
        """On the disk already, so that the system does not write it out during a measurement."""
        spool = self.usual_spool = self.usual_spool or self.capture({}).spool
        with spool.open("rb") as file:
            os.fsync(file.fileno())
        return spool

    def sealed(self, spool: Path) -> Path:
        file = self.new_file("game.frame")
        self.frameproof("seal", spool, "-o", file)
        return file

    @cached_property
    def usual_file(self) -> Path:
        return self.sealed(self.settled_spool())
