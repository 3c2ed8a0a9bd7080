#!/usr/bin/env python3
"""Holds each #include to the layers: a folder may use what its CMakeLists.txt links, and no more.

A layer's unit tests count as that layer, and a generator's templates as the layer that it writes.
The sample may use no layer. The back ends' tests may use any, as may those of SPIR-V's reader,
which run the executor. So may other tests and the benchmark.
"""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'[ \t]*#[ \t]*include[ \t]*["<]([^">]+)[">]')
LAYER = re.compile(r"^\s*add_layer\((\w+)", re.MULTILINE)
LINKS = re.compile(r"^\s*(?:add_layer|target_link_libraries)\(([^)]*)\)", re.MULTILINE)


class Layers:
    """Each is named by its folder, from the root."""

    def __init__(self, root: Path) -> None:
        self.root = root
        lists = {
            file.parent.relative_to(root): file.read_text(encoding="utf-8-sig")
            for file in root.glob("src/**/CMakeLists.txt")
        }
        self.by_target = {
            name: folder for folder, text in lists.items() for name in LAYER.findall(text)
        }
        links = {
            folder: {
                self.by_target[word]
                for word in " ".join(LINKS.findall(text)).split()
                if word in self.by_target
            }
            - {folder}
            for folder, text in lists.items()
        }
        self.may_use: dict[Path, set[Path]] = {}
        for folder in TopologicalSorter(links).static_order():
            self.may_use[folder] = {folder}.union(*(self.may_use[each] for each in links[folder]))

    def holding(self, file: Path) -> Path | None:
        return next((folder for folder in file.parents if folder in self.may_use), None)

    def open_to(self, file: Path) -> set[Path]:
        match file.parts:
            case ("src", *_):
                layer = self.holding(file)
            case ("generator", "vulkan", *_):
                layer = self.by_target["vk_api"]
            case ("generator", "spirv", *_):
                layer = self.by_target["vk_shader"]
            case ("generator", *_):
                layer = self.by_target["api"]
            case ("tests", "unit", target, _, *_) if not target.endswith(("backend", "vk_shader")):
                layer = self.by_target.get(target)
            case ("tests" | "bench", *_):
                return set(self.may_use)
            case _:
                layer = None
        return self.may_use[layer] if layer else set()

    def header(self, file: Path, name: str) -> Path:
        """Where the compiler finds it. A generated header stands for one in its layer's folder."""
        beside = Path(os.path.normpath(file.parent / name))
        return beside if (self.root / beside).is_file() else Path(os.path.normpath(f"src/{name}"))


def faults(layers: Layers, file: Path) -> Iterator[str]:
    allowed = layers.open_to(file)
    lines = (layers.root / file).read_text(encoding="utf-8-sig", errors="replace").splitlines()
    for number, line in enumerate(lines, start=1):
        if not (include := INCLUDE.match(line)):
            continue
        header = layers.header(file, include[1])
        layer = layers.holding(header)
        if layer and layer not in allowed:
            yield f"{file}:{number}: {include[1]} is in {layer}, a layer that this file may not use"
        elif file.parts[0] == "src" and header.parts[0] not in ("src", "include"):
            yield f"{file}:{number}: {include[1]} is outside the product"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="from the root")
    parser.add_argument("--root", type=Path, default=CHECKOUT)
    arguments = parser.parse_args()
    try:
        layers = Layers(arguments.root)
    except CycleError as cycle:
        print("These layers link one another:", *cycle.args[1], file=sys.stderr)
        return 1
    found = [fault for file in arguments.files for fault in faults(layers, file)]
    if found:
        print(*found, "docs/architecture.md has the layers.", sep="\n", file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
