"""./dev conformance: runs outside suites bare, idle and captured, and verifies each capture."""

import argparse
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from .report import meets_the_bar, table, write_junit
from .suite import list_tests
from .trial import Settings, run_trial


def existing(name: str) -> Path:
    if not Path(name).exists():
        raise argparse.ArgumentTypeError(f"{name} does not exist")
    return Path(name).resolve()


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev conformance", description=__doc__)
    add = parser.add_argument
    add("--suite", type=existing, action="append", metavar="EXE", help="instead of Debian's suites")
    add("--runtime", type=existing, metavar="FOLDER", help="the DLLs or Linux libraries to run on")
    add("--only", type=re.compile, default="", metavar="REGEX", help="the tests to run")
    add("--junit", type=Path, default="conformance.xml", metavar="FILE")
    add("--jobs", type=int, default=os.cpu_count())
    add("--timeout", type=float, default=60, metavar="SECONDS", help="for one bare run")
    options = parser.parse_args()

    suites = options.suite or sorted(Path(os.environ["FRAMEPROOF_OUTSIDE"]).glob("suites/*/*.exe"))
    tests = [
        test for suite in suites for test in list_tests(suite) if options.only.search(test.name)
    ]
    if not tests:
        parser.error("no test matches")
    results = []
    with ThreadPoolExecutor(options.jobs) as pool:
        trial = partial(run_trial, settings=Settings(options.runtime, options.timeout))
        for result in pool.map(trial, tests):
            results.append(result)
            progress = f"[{len(results)}/{len(tests)}] {result.test.name}: {result.verdict}"
            print(progress, result.cause, file=sys.stderr, flush=True)
    print(table(results))
    write_junit(results, options.junit)
    return 0 if meets_the_bar(results) else 1


sys.exit(main())
