"""The commands' JSON as objects. The classes declare the main keys, and have the others too."""

from types import SimpleNamespace
from typing import Any, TypeVar


class Row(SimpleNamespace):
    """A key is an attribute, and an item too, as `row["pass"]`. `vars(row)` gives them all."""

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]


SomeRow = TypeVar("SomeRow", bound=Row)


def as_row(kind: type[SomeRow], members: dict[str, Any]) -> SomeRow:
    row = kind()
    vars(row).update({key: as_objects(value) for key, value in members.items()})
    return row


def as_objects(value: Any) -> Any:
    if isinstance(value, dict):
        return as_row(Row, value)
    if isinstance(value, list):
        return [as_objects(each) for each in value]
    return value


def as_numbers(value: Any) -> Any:
    """JSON has strings for 64-bit integers, and for what is not finite."""
    if isinstance(value, list):
        return [as_numbers(each) for each in value]
    if isinstance(value, str):
        return int(value) if value[-1].isdigit() else float(value)
    return value


class Event(Row):
    id: int
    call: str
    arguments: Any
    markers: list[str]


class Resource(Row):
    id: int
    name: str
    dimension: str
    format: str
    width: int
    height: int
    depth: int
    slices: int
    mips: int
    samples: int


class Checkpoint(Row):
    id: int
    event: int
    kind: str
    resource: int
    resource_name: str
    format: str | None
    width: int
    height: int
    size: int


class Pass(Row):
    id: int
    first_event: int
    last_event: int
    draws: int
    markers: list[str]
    checkpoints: list[Checkpoint]


class Draw(Row):
    event: int
    call: str
    kind: str
    pipeline: int | None
    vertices: int | None
    instances: int | None
    markers: list[str]


class Gap(Row):
    kind: str
    reason: str
    event: int | None
    resource: int | None


class Finding(Row):
    kind: str
    certain: bool
    event: int
    resource_name: str | None
    message: str


class Report(Row):
    certain: int
    possible: int
    gaps: int
    findings: list[Finding]
