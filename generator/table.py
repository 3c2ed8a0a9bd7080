"""Reads d3d12.toml, the table of what the IDL leaves unsaid. The file explains its own keys."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from .errors import GeneratorError


@dataclass(frozen=True)
class UnionRule:
    selector: str = ""
    arms: dict[str, str] = field(default_factory=dict)
    when: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class FamilyRule:
    calls: str = ""
    encoded: str = ""
    hand_written: str = ""
    passed: str = ""


@dataclass(frozen=True)
class Table:
    addresses: list[str]
    built_in: list[str]
    hand_walked: list[str]
    packed: list[str]
    dropped: list[str]
    kept_wrapped: list[str]
    left_to_caller: list[str]
    lengths: dict[str, str]
    elements: dict[str, str]
    unions: dict[str, UnionRule]
    payloads: dict[str, dict[str, str]]
    followed: dict[str, str]
    families: dict[str, FamilyRule]


def read_table(path: Path) -> Table:
    try:
        data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        data["unions"] = {name: UnionRule(**rule) for name, rule in data["unions"].items()}
        data["families"] = {name: FamilyRule(**rule) for name, rule in data["families"].items()}
        return Table(**data)
    except (OSError, tomllib.TOMLDecodeError, KeyError, TypeError) as error:
        raise GeneratorError(f"cannot read {path}: {error}") from error
