"""Sums results up as a table and as JUnit XML, and keeps them as lines of JSON."""

import json
from collections import Counter, defaultdict
from dataclasses import asdict
from pathlib import Path
from xml.etree import ElementTree

from .trial import FAILURES, Result, Verdict


def append_result(result: Result, path: Path) -> None:
    with path.open("a") as file:
        print(json.dumps(asdict(result)), file=file)


def read_results(path: Path) -> list[Result]:
    rows = map(json.loads, path.read_text().splitlines() if path.exists() else [])
    return [Result(**row | {"verdict": Verdict(row["verdict"])}) for row in rows]


def by_suite(results: list[Result]) -> dict[str, list[Result]]:
    suites = defaultdict(list)
    for result in results:
        suites[result.suite].append(result)
    return suites


def table(results: list[Result]) -> str:
    rows = [["suite", "tests", *Verdict]]
    for name, own in by_suite(results).items():
        counts = Counter(result.verdict for result in own)
        rows.append([name, str(len(own)), *(str(counts[verdict]) for verdict in Verdict)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]
    causes = [
        f"{result.suite} {result.test}: {result.verdict}: {result.cause}"
        for result in results
        if result.verdict in FAILURES
    ]
    return "\n".join(causes + lines)


def meets_the_bar(results: list[Result], least: float) -> bool:
    """No outcome changes, and in each suite enough of the tests with a checkpoint verify."""
    for own in by_suite(results).values():
        counts = Counter(result.verdict for result in own)
        compared = counts[Verdict.VERIFIED] + counts[Verdict.UNVERIFIED]
        if counts[Verdict.CHANGED] or counts[Verdict.VERIFIED] < least * compared:
            return False
    return any(result.verdict != Verdict.FAILS_BARE for result in results)


def write_junit(results: list[Result], path: Path) -> None:
    root = ElementTree.Element("testsuites")
    for name, own in by_suite(results).items():
        counts = Counter(result.verdict for result in own)
        suite = ElementTree.SubElement(
            root,
            "testsuite",
            name=name,
            tests=str(len(own)),
            failures=str(sum(counts[verdict] for verdict in FAILURES)),
            skipped=str(counts[Verdict.FAILS_BARE]),
        )
        for result in own:
            case = ElementTree.SubElement(suite, "testcase", classname=name, name=result.test)
            message = f"{result.verdict}: {result.cause}" if result.cause else result.verdict
            if result.verdict in FAILURES:
                ElementTree.SubElement(case, "failure", message=message)
            elif result.verdict == Verdict.FAILS_BARE:
                ElementTree.SubElement(case, "skipped", message=message)
            else:
                ElementTree.SubElement(case, "system-out").text = message
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
