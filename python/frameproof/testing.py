"""Assertions for pytest. Each fails where it cannot tell: an unknown value, a NaN or a gap."""

import math
import os
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from frameproof._capture import Capture
from frameproof._engine import StrPath, Unknown
from frameproof._rows import Report

__all__ = ["assert_image", "assert_no_findings", "assert_pixel"]

__tracebackhide__ = True  # pytest then shows the test's own line.

_MOST_LISTED = 10


def _listed(title: str, lines: list[str]) -> str:
    more = ["..."] if len(lines) > _MOST_LISTED else []
    return "\n  ".join([f"{title}:", *lines[:_MOST_LISTED], *more])


def _read(capture: Capture, allow_gaps: bool, read: Callable[[], NDArray[Any]]) -> NDArray[Any]:
    if not allow_gaps and (gaps := capture.gaps()):
        title = f"{capture.path} has gaps, which only allow_gaps=True accepts"
        raise AssertionError(_listed(title, [f"{gap.kind}: {gap.reason!r}" for gap in gaps]))
    try:
        return read()
    except Unknown as error:
        raise AssertionError(str(error)) from None


def _errors(actual: NDArray[Any], expected: NDArray[Any], tolerance: float) -> NDArray[np.float64]:
    """Each texel's largest error, which is NaN if either side has one."""
    if not 0 <= tolerance < math.inf:
        raise ValueError(f"the tolerance must be finite and not negative, but is {tolerance}")
    if expected.shape != actual.shape:
        raise AssertionError(f"the shape is {actual.shape}, but {expected.shape} was expected")
    wanted = expected.astype(np.float64, casting="same_kind")
    with np.errstate(all="ignore"):
        if actual.dtype == np.float32:
            # So that 0.1 is the float that a shader has for it.
            narrow = wanted.astype(np.float32)
            wanted = np.where(np.isinf(narrow), wanted, narrow)
        errors = np.where(actual == wanted, 0.0, np.abs(actual - wanted))
    return np.asarray(errors.max(axis=-1))


def _with_channels(expected: ArrayLike, actual: NDArray[Any]) -> NDArray[Any]:
    """A lone channel needs no axis of its own."""
    given = np.asarray(expected)
    return given[..., None] if (*given.shape, 1) == actual.shape else given


def _named(resource: int | str | None) -> str:
    return "the presented image" if resource is None else f"resource {resource!r}"


def assert_pixel(
    capture: Capture,
    resource: int | str | None,
    x: int,
    y: int,
    expected: ArrayLike,
    *,
    tolerance: float = 0.0,
    allow_gaps: bool = False,
    **where: Any,
) -> None:
    """Every channel of the texel is within `tolerance`. `where` is as for Capture.pixel()."""
    actual = _read(capture, allow_gaps, lambda: capture.pixel(resource, x, y, **where))
    wanted = _with_channels(expected, actual)
    error = _errors(actual, wanted, tolerance)
    if not error <= tolerance:
        raise AssertionError(
            f"{_named(resource)} at {x}, {y} is {actual}, not {wanted}: it is off by {error:g},"
            f" and the tolerance is {tolerance:g}"
        )


def assert_image(
    capture: Capture,
    resource: int | str | None,
    expected: ArrayLike | StrPath,
    *,
    tolerance: float = 0.0,
    outliers: int = 0,
    allow_gaps: bool = False,
    **where: Any,
) -> None:
    """All but `outliers` texels are within `tolerance` of an array or a .npy file.

    No outlier is a NaN or an infinity. `where` is as for Capture.image().
    """
    actual = _read(capture, allow_gaps, lambda: capture.image(resource, **where))
    given: ArrayLike = np.load(expected) if isinstance(expected, str | os.PathLike) else expected
    wanted = _with_channels(given, actual)
    errors = _errors(actual, wanted, tolerance)
    if not 0 <= outliers < errors.size:
        raise ValueError(f"outliers must be from 0 to {errors.size - 1}, but is {outliers}")
    wrong = np.count_nonzero(~(errors <= tolerance))
    if wrong <= outliers and np.isfinite(errors).all():
        return
    worst = np.unravel_index(np.argmax(errors), errors.shape)  # A NaN counts as the greatest.
    raise AssertionError(
        f"{wrong} of the {errors.size} texels of {_named(resource)} are off by more than"
        f" {tolerance:g}. The worst, at {', '.join(map(str, reversed(worst)))}, is"
        f" {actual[worst]}, not {wanted[worst]}"
    )


def _unchecked(report: Report) -> list[str]:
    parts = [f"what its {report.gaps} gaps leave out"] if report.gaps else []
    if report.run:
        parts += [f"event {each.event}: {each.reason!r}" for each in report.run.left_out]
    elif report.draws_checked_in_part:
        parts.append(f"all that {report.draws_checked_in_part} draws can reach; run=True does")
    if report.enhanced_barriers:
        parts.append("enhanced barriers")
    if report.debug_layer is False:
        parts.append("the debug layer's messages, which were asked for")
    return parts


def assert_no_findings(
    capture: Capture,
    *,
    run: bool = True,
    allow_possible: bool = False,
    allow_incomplete: bool = False,
) -> None:
    """`frameproof check` finds nothing, and leaves nothing out. `run` runs the shaders too."""
    report = capture.check(run=run)
    if report.certain or (report.possible and not allow_possible):
        lines = [f"{each.kind} at event {each.event}: {each.message!r}" for each in report.findings]
        title = f"{report.certain} certain and {report.possible} possible findings"
        raise AssertionError(_listed(f"{capture.path} has {title}", lines))
    if not report.checked.events:
        raise AssertionError(f"{capture.path} has no events to check")
    if not allow_incomplete and (parts := _unchecked(report)):
        raise AssertionError(_listed(f"the check of {capture.path} did not cover", parts))
