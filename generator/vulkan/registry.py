"""Reads the parts of vk.xml that describe Vulkan itself, and not Vulkan SC."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

FIRST_EXTENSION_VALUE = 1_000_000_000
VALUES_OF_AN_EXTENSION = 1000


@dataclass(frozen=True)
class Field:
    """A member of a structure, or a parameter."""

    name: str
    type: str
    declaration: str
    pointers: int
    fixed: tuple[str, ...]
    length: str
    optional: bool
    stride: str
    value: str


@dataclass(frozen=True)
class Struct:
    name: str
    fields: tuple[Field, ...]
    extends: tuple[str, ...]
    is_union: bool

    @property
    def tag(self) -> str:
        return self.fields[0].value


@dataclass(frozen=True)
class Command:
    name: str
    result: str
    parameters: tuple[Field, ...]


@dataclass
class Registry:
    root: Element
    types: dict[str, Element] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    structs: dict[str, Struct] = field(default_factory=dict)
    commands: dict[str, Command] = field(default_factory=dict)
    constants: dict[str, dict[int, str]] = field(default_factory=dict)  # By their type.
    versions: list[Element] = field(default_factory=list)
    extensions: dict[str, Element] = field(default_factory=dict)

    def original(self, name: str) -> str:
        while name in self.aliases:
            name = self.aliases[name]
        return name

    def category(self, name: str) -> str:
        return self.types[self.original(name)].get("category", "")


def is_vulkan(element: Element, attribute: str = "api") -> bool:
    return "vulkan" in element.get(attribute, "vulkan").split(",")


def name_of(element: Element) -> str:
    return element.get("name") or element.findtext("name") or element.findtext("proto/name") or ""


def read_field(element: Element) -> Field:
    for comment in element.findall("comment"):
        element.remove(comment)
    declaration = " ".join("".join(element.itertext()).split())
    return Field(
        name=name_of(element),
        type=element.findtext("type", ""),
        declaration=declaration,
        pointers=declaration.count("*"),
        fixed=tuple(re.findall(r"\[(\w+)\]", declaration)),
        length=element.get("altlen") or element.get("len", "").split(",")[0],
        optional=element.get("optional", "").startswith("true")
        or element.get("noautovalidity") == "true",
        stride=element.get("stride", ""),
        value=element.get("values", ""),
    )


def read_fields(parent: Element, tag: str) -> tuple[Field, ...]:
    return tuple(read_field(each) for each in parent.findall(tag) if is_vulkan(each))


def add_constant(registry: Registry, type_: str, element: Element, extension: str) -> None:
    if bit := element.get("bitpos"):
        value = 1 << int(bit)
    elif offset := element.get("offset"):
        number = int(element.get("extnumber", extension))
        value = FIRST_EXTENSION_VALUE + (number - 1) * VALUES_OF_AN_EXTENSION + int(offset)
        value *= -1 if element.get("dir") else 1
    elif given := element.get("value"):
        value = int(given, 0)
    else:
        return
    registry.constants.setdefault(type_, {}).setdefault(value, name_of(element))


def read_constants(registry: Registry) -> None:
    for group in registry.root.findall("enums"):
        if group.get("type") in ("enum", "bitmask"):
            for element in filter(is_vulkan, group.findall("enum")):
                add_constant(registry, name_of(group), element, "")
    for source in [*registry.versions, *registry.extensions.values()]:
        for element in filter(is_vulkan, source.iter("enum")):
            if type_ := element.get("extends"):
                add_constant(registry, type_, element, source.get("number", ""))


def read_registry(path: Path) -> Registry:
    registry = Registry(ElementTree.parse(path).getroot())
    root = registry.root
    for element in filter(is_vulkan, [*root.findall("types/type"), *root.findall("commands/*")]):
        name = name_of(element)
        if alias := element.get("alias"):
            registry.aliases[name] = alias
        elif element.tag == "command":
            result = element.findtext("proto/type", "")
            registry.commands[name] = Command(name, result, read_fields(element, "param"))
        else:
            registry.types[name] = element
            if (category := element.get("category")) in ("struct", "union"):
                extends = tuple(filter(None, element.get("structextends", "").split(",")))
                fields = read_fields(element, "member")
                registry.structs[name] = Struct(name, fields, extends, category == "union")
    registry.versions = list(filter(is_vulkan, root.findall("feature")))
    registry.extensions = {
        name_of(each): each for each in root.findall("extensions/*") if is_vulkan(each, "supported")
    }
    read_constants(registry)
    return registry
