"""./dev conformance: runs outside suites bare, idle and captured, and verifies each capture."""

import argparse
import math
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from .report import append_result, meets_the_bar, read_results, table, write_junit
from .suite import Test, is_native, list_tests
from .trial import CPU, Result, Settings, run_trial

APIS = ("d3d12", "vulkan")
# Within the folder of outside programs.
SUITES = {"d3d12": ["suites/*/*.exe"], "vulkan": ["suites/vkd3d/*.exe", "wine-d3d11/*.exe"]}


def existing(name: str) -> Path:
    if not Path(name).exists():
        raise argparse.ArgumentTypeError(f"{name} does not exist")
    return Path(name).resolve()


def runtime_named(name: str) -> Path | str:
    return CPU if name.lower() == CPU else existing(name)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="./dev conformance", description=__doc__)
    add = parser.add_argument
    add("--suite", type=existing, action="append", metavar="EXE", help="instead of Debian's suites")
    add(
        "--runtime",
        type=runtime_named,
        action="append",
        default=[],
        metavar="FOLDER",
        dest="runtimes",
        help="the DLLs or Linux libraries to run on; and cpu, to replay on that",
    )
    add("--api", choices=APIS, help="capture only this one; with --suite, d3d12 unless given")
    add("--only", type=re.compile, default="", metavar="REGEX", help="the tests to run")
    add("--skip", type=re.compile, default="^$", metavar="REGEX", help="the tests to leave out")
    add("--junit", type=Path, default="conformance.xml", metavar="FILE")
    add("--results", type=Path, metavar="FILE", help="JSON lines; tests in it do not run again")
    add("--keep", type=Path, metavar="FOLDER", help="for the captures and logs of failures")
    add("--jobs", type=int, default=os.cpu_count())
    add("--timeout", type=float, default=60, metavar="SECONDS", help="for one bare run")
    add("--stop-after", type=float, default=math.inf, metavar="SECONDS", help="start no more tests")
    add("--least", type=float, default=95, metavar="PERCENT", help="the share that must verify")
    return parser


def suites_of(api: str) -> list[Path]:
    outside = Path(os.environ["FRAMEPROOF_OUTSIDE"])
    return [suite for pattern in SUITES[api] for suite in sorted(outside.glob(pattern))]


def choose_tests(parser: argparse.ArgumentParser, options: argparse.Namespace) -> list[Test]:
    if not shutil.which("frameproof"):
        parser.error("frameproof is not on the PATH")
    if not options.suite and "FRAMEPROOF_OUTSIDE" not in os.environ:
        parser.error("outside ./dev, name a suite with --suite")
    if options.api == "vulkan" and options.runtime:
        parser.error("--api vulkan takes no folder of DLLs or libraries")
    apis = [options.api] if options.api else APIS[: 1 if options.suite or options.runtime else 2]
    suites = [(suite, api == "vulkan") for api in apis for suite in options.suite or suites_of(api)]
    if any(is_native(suite) for suite, _ in suites) and not (
        options.runtime and options.runtime.is_dir()
    ):
        parser.error("for a Linux suite, --runtime must name the folder of its libraries")
    try:
        tests = [test for each in suites for test in list_tests(each[0], options.runtime, each[1])]
    except (OSError, subprocess.CalledProcessError) as error:
        parser.error(f"a suite's tests could not be listed: {error}")
    tests = [t for t in tests if options.only.search(t.name) and not options.skip.search(t.name)]
    if not tests:
        parser.error("no test matches")
    return tests


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    folders = [each for each in options.runtimes if each != CPU]
    if len(folders) > 1:
        parser.error("--runtime takes one folder, and cpu beside it")
    options.runtime = next(iter(folders), None)
    tests = {(test.suite_name, test.name): test for test in choose_tests(parser, options)}
    earlier = read_results(options.results) if options.results else []
    done = {key: each for each in earlier if (key := (each.suite, each.test)) in tests}
    settings = Settings(options.runtime, options.timeout, options.keep, CPU in options.runtimes)
    deadline = time.monotonic() + options.stop_after

    def trial(test: Test) -> Result | None:
        return run_trial(test, settings) if time.monotonic() < deadline else None

    pool = ThreadPoolExecutor(options.jobs)
    try:
        trials = [pool.submit(trial, test) for key, test in tests.items() if key not in done]
        for result in filter(None, (each.result() for each in as_completed(trials))):
            done[result.suite, result.test] = result
            if options.results:
                append_result(result, options.results)
            progress = f"[{len(done)}/{len(tests)}] {result.test}: {result.verdict}"
            print(progress, result.cause, file=sys.stderr, flush=True)
    finally:
        pool.shutdown(cancel_futures=True)

    results = [done[key] for key in tests if key in done]
    print(table(results))
    write_junit(results, options.junit)
    if left := len(tests) - len(results):
        print(f"{left} of {len(tests)} tests were not run")
    return 0 if not left and meets_the_bar(results, options.least / 100) else 1


sys.exit(main())
