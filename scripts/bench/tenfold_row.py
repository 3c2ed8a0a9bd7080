"""The row that holds ten times the work to the usual size."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .figures import MIB, CannotRun, Figure, Target, time_ratio
from .workbench import Workbench

USUAL_DATA_MIB = 2048
BUDGET_MIB = 3072  # The tool's default.
# What 200,000 resources, the driver and the tool need beside the data.
OTHER_MEMORY_MIB = 12 * 1024
# Under Wine's runtime, lavapipe maps memory for each of the 150,000 draws.
MAPPINGS = 200_000


@dataclass(frozen=True)
class Costs:
    seconds: dict[str, float]
    capturing_mib: float
    sealing_mib: float


def data_that_fits(bench: Workbench) -> int:
    """The MiB of the smaller game. A software GPU keeps them in this machine's memory."""
    found = re.search(r"MemAvailable: *(\d+)", Path("/proc/meminfo").read_text())
    memory = int(found[1]) // 1024 if found else 0
    # The spool and the file are both there for a while.
    room = min(memory - OTHER_MEMORY_MIB, shutil.disk_usage(bench.scratch).free // MIB // 2)
    data = USUAL_DATA_MIB
    while data * 10 > room:
        if (data := data // 2) < 64:
            raise CannotRun(f"{memory:,} MiB of free memory, or the free disk, is too little")
    return data


def costs(bench: Workbench, data: int, scale: int) -> Costs:
    capture = bench.capture({"data": data, "scale": scale})
    file = bench.new_file("game.frame")
    seal = bench.frameproof("seal", capture.spool, "-o", file)
    capture.spool.unlink()
    verify = bench.frameproof("verify", file, *bench.runtime.flags)
    file.unlink()
    return Costs(
        {"capture": capture.seconds, "seal": seal.seconds, "verify": verify.seconds},
        (capture.report.peak_resident - capture.report.frames["resident"][-2]) / MIB,
        seal.peak_bytes / MIB,
    )


def tenfold(bench: Workbench) -> Iterator[Figure]:
    mappings = int(Path("/proc/sys/vm/max_map_count").read_text())
    if not bench.runtime.folder and mappings < MAPPINGS:
        raise CannotRun(f"vm.max_map_count is {mappings:,}, and the game needs {MAPPINGS:,}")
    data = bench.overrides["data"] if "data" in bench.overrides else data_that_fits(bench)
    rounds = [(costs(bench, data, 10), costs(bench, data, 1)) for _ in range(bench.rounds)]
    for step in rounds[0][0].seconds:
        pairs = [(large.seconds[step], usual.seconds[step]) for large, usual in rounds]
        yield time_ratio(f"{step}; {data * 10:,} MiB against {data:,}", pairs, 12)
    capturing = [large.capturing_mib for large, _ in rounds]
    sealing = [large.sealing_mib for large, _ in rounds]
    yield Figure("memory that capturing adds", capturing, Target(BUDGET_MIB), unit=" MiB")
    yield Figure("memory to seal", sealing, Target(512), unit=" MiB")
