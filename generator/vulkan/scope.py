"""Decides which extensions a program is shown, and so which types and commands there are."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from ..errors import GeneratorError
from .registry import Registry, is_vulkan, name_of
from .table import Table

# A structure that extends only these describes a device, and changes no work.
DESCRIPTIONS = re.compile(r"Vk(DeviceCreateInfo|PhysicalDevice\w+2|\w+Properties2)")
# A new value of one of these could change what a call reaches.
MEANINGFUL = re.compile(
    r"Vk(Descriptor|Format$|Image|Buffer|Object|Query|Attachment|Pipeline|Dynamic|ShaderStage"
    r"|Subpass|Resolve|Rendering|RenderPass|Index|Memory)"
)


@dataclass
class Source:
    """Where a type or a command comes from."""

    version: str = ""
    extensions: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Scope:
    extensions: list[str]  # Those of a device.
    sources: dict[str, Source]
    names: dict[str, list[str]]  # Of each command, the original first.


def holds(condition: str, is_there: Callable[[str], bool]) -> bool:
    """In a condition a comma is `or` and a plus is `and`, from left to right."""
    words = iter(re.findall(r"[\w:]+|[(),+]", condition))

    def group() -> bool:
        result, both = True, True
        for word in words:
            if word == ")":
                break
            if word in ",+":
                both = word == "+"
            else:
                value = group() if word == "(" else is_there(word)
                result = result and value if both else result or value
        return result

    return group()


def changes_no_work(registry: Registry, extension: Element) -> bool:
    types = (registry.original(name_of(each)) for each in extension.iter("type"))
    structs = [registry.structs[name] for name in types if name in registry.structs]
    return (
        extension.find("require/command") is None
        and all(DESCRIPTIONS.fullmatch(name) for each in structs for name in each.extends)
        and not any(MEANINGFUL.match(each.get("extends", "")) for each in extension.iter("enum"))
    )


def is_portable(extension: Element) -> bool:
    return not extension.get("platform") and not extension.get("provisional")


def chosen_extensions(registry: Registry, table: Table) -> set[str]:
    if unknown := (table.extensions | table.hidden) - registry.extensions.keys():
        raise GeneratorError(f"vk.xml lacks {', '.join(sorted(unknown))}; install a newer one")
    chosen = {
        name
        for name, each in registry.extensions.items()
        if name not in table.hidden
        and (
            name in table.extensions
            or each.get("type") == "instance"
            or each.get("promotedto", "").startswith("VK_VERSION")
            or changes_no_work(registry, each)
        )
    }
    while unfounded := {
        name
        for name in chosen
        if not holds(registry.extensions[name].get("depends", ""), among(registry, chosen))
    }:
        chosen -= unfounded
    return chosen


def among(registry: Registry, chosen: set[str]) -> Callable[[str], bool]:
    return lambda name: name in chosen or name not in registry.extensions


def required(source: Element, is_there: Callable[[str], bool]) -> Iterator[Element]:
    for block in filter(is_vulkan, source.findall("require")):
        if holds(block.get("depends", ""), is_there):
            yield from (each for each in block if each.tag in ("type", "command"))


def find_scope(registry: Registry, table: Table) -> Scope:
    chosen = chosen_extensions(registry, table)
    extensions = [each for name, each in registry.extensions.items() if name in chosen]
    sources: dict[str, Source] = {}
    names: dict[str, list[str]] = {}
    for each in [*registry.versions, *filter(is_portable, extensions)]:
        for element in required(each, among(registry, chosen)):
            original = registry.original(name_of(element))
            source = sources.setdefault(original, Source())
            if each.tag == "feature":
                source.version = source.version or each.get("number", "")
            elif name_of(each) not in source.extensions:
                source.extensions.append(name_of(each))
            if element.tag == "command":
                known = names.setdefault(original, [original])
                known += {name_of(element)} - set(known)
    of_device = sorted(name_of(each) for each in extensions if each.get("type") == "device")
    return Scope(of_device, sources, names)
