"""The results of a run, as a table in Markdown and as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .figures import Figure


@dataclass
class Result:
    row: str
    seconds: float = 0
    figures: list[Figure] = field(default_factory=list)
    not_run: str = ""  # Why the row, or the rest of it, could not run here.
    failure: str = ""


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def cells(figure: Figure) -> list[str]:
    low, high = min(figure.samples), max(figure.samples)
    spread = f"{number(low)} to {number(high)}" if len(figure.samples) > 1 else ""
    goal = ""
    if target := figure.target:
        goal = f"{'at least' if target.at_least else 'at most'} {number(target.limit)}{figure.unit}"
        goal += "" if target.met_by(figure.value) else ": missed"
    return [figure.what, number(figure.value) + figure.unit, spread, goal, figure.detail]


def table(results: Sequence[Result]) -> str:
    rows = [["Row", "What", "Median", "Spread", "Target", "Measured"]]
    rows += [[result.row, *cells(figure)] for result in results for figure in result.figures]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    lines = [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows]
    lines.append("")
    lines += [f"{each.row} was not run: {each.not_run}" for each in results if each.not_run]
    lines += [f"{each.row} failed: {each.failure}" for each in results if each.failure]
    return "\n".join(lines)


def figure_json(figure: Figure) -> dict[str, object]:
    target = figure.target
    return {
        "what": figure.what,
        "median": figure.value,
        "samples": list(figure.samples),
        "unit": figure.unit.strip(),
        "at_least": target.limit if target and target.at_least else None,
        "at_most": target.limit if target and not target.at_least else None,
        "met": target.met_by(figure.value) if target else None,
        "detail": figure.detail,
    }


def result_json(result: Result) -> dict[str, object]:
    return vars(result) | {"figures": [figure_json(figure) for figure in result.figures]}
