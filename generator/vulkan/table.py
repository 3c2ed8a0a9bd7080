"""What vk.xml does not say: vulkan.toml, and the numbers of the calls."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Table:
    extensions: frozenset[str]
    hidden: frozenset[str]
    infos: tuple[str, ...]
    dropped: frozenset[str]
    counts: dict[str, str]
    by_hand: frozenset[str]
    followed: frozenset[str]
    not_taped: frozenset[str]
    calls: tuple[str, ...]  # In the order of their numbers, from 1.


def read_table(path: Path, numbers: Path) -> Table:
    text = tomllib.loads(path.read_text(encoding="utf-8"))
    lines = (line.strip() for line in numbers.read_text(encoding="utf-8").splitlines())
    return Table(
        extensions=frozenset(text["extensions"].split()),
        hidden=frozenset(text["hidden"].split()),
        infos=tuple(text["infos"].split()),
        dropped=frozenset(text["dropped"].split()),
        counts=text["counts"],
        by_hand=frozenset(text["by_hand"].split()),
        followed=frozenset(text["followed"].split()),
        not_taped=frozenset(text["not_taped"].split()),
        calls=tuple(line for line in lines if line and not line.startswith("#")),
    )
