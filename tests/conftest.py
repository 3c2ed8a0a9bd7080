"""Holds the tests that skip to the lists in tests/skips, so that none stops running unnoticed."""

import os
from pathlib import Path

import pytest

LISTS = Path(__file__).parent / "skips"


def read_list(file):
    """Each test's reason. A reason stands above its tests, which are indented."""
    reasons, reason = {}, None
    for line in file.read_text(encoding="utf-8-sig").splitlines():
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if line[0].isspace():
            reasons[line.strip()] = reason
        else:
            reason = line.strip()
    return reasons


RUNTIME = "vkd3d-proton" if os.environ.get("FRAMEPROOF_TEST_RUNTIME") else "wine"
RUNTIME_LIST = Path(os.environ.get("FRAMEPROOF_TEST_SKIPS") or LISTS / f"{RUNTIME}.txt")
MUST_SKIP = read_list(RUNTIME_LIST)
MAY_SKIP = read_list(LISTS / "machine.txt")


def held_to_lists(report):
    name = report.nodeid.removeprefix("tests/system/")
    if report.skipped:
        is_xfail = hasattr(report, "wasxfail")
        reason = vars(report).pop("wasxfail") if is_xfail else report.longrepr[2]
        reason = reason.removeprefix("Skipped: ")
        if reason in (MUST_SKIP.get(name), MAY_SKIP.get(name)):
            return report
        problem = f"This skip is not in {RUNTIME_LIST}:\n{reason}\n  {name}"
    elif report.passed and report.when == "call" and name in MUST_SKIP:
        problem = f"{name} now runs; take it out of {RUNTIME_LIST}"
    else:
        return report
    report.outcome, report.longrepr = "failed", problem
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return held_to_lists((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return held_to_lists((yield))
