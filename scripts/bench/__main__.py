"""./dev bench: measures what the tool costs a game-shaped program, as ratios to baselines."""

import argparse
import json
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from . import (
    capture_rows,
    cpu_rows,
    engine_row,
    file_rows,
    growth_rows,
    idle_rows,
    instruction_rows,
    peer_row,
    redo_rows,
    tenfold_row,
    vulkan_row,
)
from .figures import CannotRun, Failed, Figure
from .report import Result, result_json, table
from .runtime import LIBRARY, NULL_FOLDER, Runtime
from .workbench import Workbench

BUILD = Path(__file__).resolve().parents[2] / "build"

ROWS: dict[str, Callable[[Workbench], Iterator[Figure]]] = {
    "recording": idle_rows.recording,
    "instructions": instruction_rows.calls,
    "frame-instructions": instruction_rows.frame,
    "descriptors": idle_rows.descriptors,
    "frame": idle_rows.frame,
    "memory": idle_rows.memory,
    "longest-frame": capture_rows.longest_frame,
    "spool": capture_rows.spool,
    "sealing": file_rows.sealing,
    "three.js": engine_row.engine,
    "peers": peer_row.peers,
    "vulkan": vulkan_row.idle,
    "vulkan-peers": vulkan_row.peers,
    "verify": file_rows.verify,
    "reading": file_rows.reading,
    "any-image": redo_rows.any_image,
    "history": redo_rows.history,
    "cpu-frame": cpu_rows.whole_frame,
    "cpu-pixel": cpu_rows.one_pixel,
    "diff": growth_rows.diff,
    "splits": growth_rows.splits,
    "aliases": growth_rows.aliases,
    "tenfold": tenfold_row.tenfold,
    "readback": capture_rows.readback,
}
ONLY_BY_NAME = "tenfold"


def runtime(word: str, build: Path) -> Runtime:
    if word == "wine":
        return Runtime(None)
    if word == "null":
        return Runtime(build.resolve() / NULL_FOLDER)
    if not any(Path(word, name).exists() for name in ("d3d12.dll", LIBRARY)):
        raise argparse.ArgumentTypeError(f"{word} is no folder with d3d12.dll or {LIBRARY}")
    return Runtime(Path(word).resolve())


def setting(word: str) -> tuple[str, int]:
    if not (parts := re.fullmatch(r"([a-z]+)=([0-9]+)", word)):
        raise argparse.ArgumentTypeError(f"write {word} as NAME=NUMBER")
    return parts[1], int(parts[2])


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS)}; or all but {ONLY_BY_NAME}")
    add("--runtime", action="append", help="`wine`, `null`, or vkd3d-proton's folder")
    add("--rounds", type=int, default=3, metavar="N", help="runs of each measurement (3)")
    add("--game", type=setting, action="append", metavar="NAME=N", help="changes the usual size")
    add("--json", type=Path, default=BUILD / "bench.json", metavar="FILE", help="for the results")
    add("--build", type=Path, default=BUILD, metavar="FOLDER", help="holds linux/ and windows/")
    add("--scratch", type=Path, metavar="FOLDER", help="for spools and files; by default --build")
    options = parser.parse_args()
    if unknown := [row for row in options.rows if row not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; the rows are {', '.join(ROWS)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    try:
        options.runtime = [runtime(word, options.build) for word in options.runtime or ["wine"]]
    except argparse.ArgumentTypeError as error:
        parser.error(str(error))
    options.scratch = options.scratch or options.build
    for folder in (options.build, options.scratch, options.json.parent):
        if not folder.is_dir():
            parser.error(f"there is no folder {folder}")
    return options


def measure(row: str, bench: Workbench) -> Result:
    result, start = Result(row), time.monotonic()
    try:
        for figure in ROWS[row](bench):
            result.figures.append(figure)
    except CannotRun as reason:
        result.not_run = str(reason)
    except (Failed, OSError) as error:
        result.failure = str(error)
    result.seconds = time.monotonic() - start
    print(f"bench: {row} took {result.seconds:.0f} s", file=sys.stderr, flush=True)
    return result


def main() -> int:
    """A missed target is a result. Only a failed row makes the exit code 1."""
    options = read_options()
    results: list[Result] = []
    with tempfile.TemporaryDirectory(prefix="bench-", dir=options.scratch.resolve()) as scratch:
        runtimes = options.runtime
        overrides = dict(options.game or [])
        bench = Workbench(
            options.build.resolve(), Path(scratch), runtimes, options.rounds, overrides
        )
        for row in options.rows or ROWS:
            if row == ONLY_BY_NAME and not options.rows:
                results.append(Result(row, not_run="it is slow, so it runs only when it is named"))
            else:
                results.append(measure(row, bench))
            # After each row, so that a run that is cut short keeps what it has.
            saved = {
                "cores": len(os.sched_getaffinity(0)),
                "runtimes": [each.name for each in runtimes],
                "game": overrides,
                "rows": [result_json(result) for result in results],
            }
            options.json.write_text(json.dumps(saved, indent=2) + "\n")
    print(table(results))
    return 1 if any(result.failure for result in results) else 0


if __name__ == "__main__":
    sys.exit(main())
