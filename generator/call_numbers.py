"""Reads the committed numbers that stand for calls in capture files."""

from pathlib import Path

from .errors import GeneratorError


def read_call_numbers(path: Path, calls: list[str]) -> dict[str, int]:
    """The number of each of `calls`, which must be exactly those that the file lists."""
    numbers: dict[str, int] = {}
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        words = line.partition("#")[0].split()
        if not words:
            continue
        if len(words) != 2 or words[0] != str(len(numbers)) or words[1] in numbers:
            raise GeneratorError(
                f"{path}: expected {len(numbers)} and a new name, not '{line}'. "
                "Captures hold these numbers, so only add lines at the end."
            )
        numbers[words[1]] = len(numbers)

    if gone := [name for name in numbers if name not in calls]:
        raise GeneratorError(
            f"{path}: {', '.join(gone)} can be in captures, so it must stay encoded. "
            "Check the table, and that DirectX-Headers is not too old."
        )
    if new := [name for name in calls if name not in numbers]:
        lines = "\n".join(f"{number} {name}" for number, name in enumerate(new, len(numbers)))
        raise GeneratorError(f"{path}: some calls have no number. Append:\n{lines}")
    return numbers
