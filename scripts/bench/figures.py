"""What a row yields: figures with their spread and target, or the reason that it has none."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

MIB = 1 << 20


class CannotRun(Exception):
    """This machine lacks what the row needs."""


class Failed(Exception):
    """A program that the row started went wrong."""


@dataclass(frozen=True)
class Target:
    limit: float
    at_least: bool = False

    def met_by(self, value: float) -> bool:
        return value >= self.limit if self.at_least else value <= self.limit


@dataclass(frozen=True)
class Figure:
    what: str
    samples: Sequence[float]  # One for each round.
    target: Target | None
    detail: str = ""
    unit: str = "x"

    @property
    def value(self) -> float:
        return median(self.samples)


def seconds_text(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def time_ratio(what: str, pairs: Sequence[tuple[float, float]], limit: float | None) -> Figure:
    """From each round's seconds: ours, then the baseline's."""
    ours, baseline = (seconds_text(median(side)) for side in zip(*pairs, strict=True))
    target = None if limit is None else Target(limit)
    return Figure(what, [a / b for a, b in pairs], target, f"{ours} against {baseline}")


def speed_ratio(what: str, pairs: Sequence[tuple[float, float]], least: float | None) -> Figure:
    """From each round's bytes a second: ours, then the baseline's."""
    ours, baseline = (median(side) / MIB for side in zip(*pairs, strict=True))
    target = None if least is None else Target(least, at_least=True)
    detail = f"{ours:,.0f} against {baseline:,.0f} MiB/s"
    return Figure(what, [a / b for a, b in pairs], target, detail)
