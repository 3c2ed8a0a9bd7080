"""What vk.xml says of formats, and of what a shader's capabilities need."""

import json
from dataclasses import dataclass
from pathlib import Path

from .registry import Registry, name_of
from .scope import Scope


@dataclass(frozen=True)
class Format:
    number: int
    name: str
    block_bytes: str
    block: list[str]  # Its width and height.
    depth_bits: str
    has_stencil: bool
    planes: list[tuple[int, str, str]]  # Each one's format, and what divides its width and height.


@dataclass(frozen=True)
class Enabler:
    """One thing that gives a device a capability."""

    capability: int
    name: str
    version: str = ""
    extension: str = ""
    struct: str = ""
    feature: str = ""


def find_formats(registry: Registry) -> list[Format]:
    numbers = {name: value for value, name in registry.constants["VkFormat"].items()}
    formats = []
    for each in registry.root.findall("formats/format"):
        bits = {name_of(part): part.get("bits", "0") for part in each.findall("component")}
        planes = [
            (
                numbers[plane.attrib["compatible"]],
                plane.attrib["widthDivisor"],
                plane.attrib["heightDivisor"],
            )
            for plane in each.findall("plane")
        ]
        formats.append(
            Format(
                number=numbers[name_of(each)],
                name=name_of(each).removeprefix("VK_FORMAT_"),
                block_bytes=each.attrib["blockSize"],
                block=each.get("blockExtent", "1,1").split(",")[:2],
                depth_bits=bits.get("D", "0"),
                has_stencil="S" in bits,
                planes=planes,
            )
        )
    return sorted(formats, key=lambda each: each.number)


def find_enablers(registry: Registry, scope: Scope, grammar: Path) -> list[Enabler]:
    kinds = json.loads(grammar.read_text(encoding="utf-8"))["operand_kinds"]
    numbers = {
        name: each["value"]
        for kind in kinds
        if kind["kind"] == "Capability"
        for each in kind["enumerants"]
        for name in [each["enumerant"], *each.get("aliases", [])]
    }
    found = []
    for capability in registry.root.findall("spirvcapabilities/*"):
        name = name_of(capability)
        # Properties are not enabled, so a capability that rests on one is not held to anything.
        if name not in numbers or capability.find("enable[@property]") is not None:
            continue
        for way in capability.findall("enable"):
            struct = registry.original(way.get("struct", ""))
            if not struct or struct in scope.sources:
                version = ".".join(way.get("version", "").split("_")[-2:])
                extension, feature = way.get("extension", ""), way.get("feature", "")
                found.append(Enabler(numbers[name], name, version, extension, struct, feature))
    return sorted(found, key=lambda each: each.capability)
