"""Describes structures and calls member by member, for the one walker of src/vulkan/api."""

import re
from dataclasses import dataclass, field

from ..errors import GeneratorError
from .registry import Field, Registry, Struct
from .scope import Scope
from .table import Table

NUMBERS = {
    "uint8_t": ("Unsigned", 1),
    "uint16_t": ("Unsigned", 2),
    "uint32_t": ("Unsigned", 4),
    "uint64_t": ("Unsigned", 8),
    "size_t": ("Unsigned", 8),
    "int32_t": ("Signed", 4),
    "int64_t": ("Signed", 8),
    "float": ("Float", 4),
    "VkBool32": ("Unsigned", 4),
    "VkSampleMask": ("Unsigned", 4),
    "VkDeviceSize": ("Unsigned", 8),
    "VkDeviceAddress": ("Unsigned", 8),
}


@dataclass
class Member:
    name: str
    form: str
    size: int = 0  # Of one element, unless that is a structure.
    type: str = ""  # A structure, an enumeration, or a VkObjectType.
    fixed: str = "1"
    count: str = ""  # For a pointer: C++ in which `s` is the owner.
    required: bool = False
    stride: str = ""


@dataclass
class Shape:
    name: str
    cpp: str
    tag: str = ""
    is_union: bool = False
    members: list[Member] = field(default_factory=list)


class Shapes:
    def __init__(self, registry: Registry, table: Table, scope: Scope) -> None:
        self.registry, self.table, self.scope = registry, table, scope
        self.structs: dict[str, Shape] = {}
        self.enums: dict[str, None] = {}

    def add_struct(self, name: str) -> None:
        if name in self.structs:
            return
        struct = self.registry.structs[name]
        shape = self.structs[name] = Shape(name, name, struct.tag, struct.is_union)
        shape.members = self.members(name, struct.fields[1 if struct.tag else 0 :])
        for other in self.registry.structs.values():
            if name in map(self.registry.original, other.extends) and self.is_kept(other):
                self.add_struct(other.name)

    def is_kept(self, struct: Struct) -> bool:
        return struct.name in self.scope.sources and struct.name not in self.table.dropped

    def members(self, owner: str, fields: tuple[Field, ...]) -> list[Member]:
        return [self.member(owner, each, fields) for each in fields]

    def member(self, owner: str, given: Field, others: tuple[Field, ...]) -> Member:
        if given.name == "pNext":
            return Member(given.name, "Chain", size=8)
        member = self.element(owner, given)
        if given.fixed:
            member.fixed = " * ".join(given.fixed)
        if given.pointers > (member.form == "Text"):
            names = "|".join(each.name for each in others)
            length = re.sub(rf"\b({names})\b", r"s.\1", given.length or "1")
            member.count = self.table.counts.get(f"{owner}.{given.name}", length)
            member.required = not given.optional
            member.stride = given.stride
        return member

    def element(self, owner: str, given: Field) -> Member:
        name, type_ = given.name, self.registry.original(given.type)
        category = self.registry.category(type_)
        if name == "pCode":
            return Member(name, "Code", size=4)
        if type_ in NUMBERS:
            return Member(name, *NUMBERS[type_])
        if type_ == "char" and given.pointers:
            return Member(name, "Text", size=8)
        if type_ == "void" and given.length:
            return Member(name, "Data", size=1)
        if category == "handle":
            return Member(name, "Handle", 8, self.registry.types[type_].get("objtypeenum", ""))
        if category in ("struct", "union"):
            self.add_struct(type_)
            return Member(name, "Struct", type=type_)
        if category == "enum":
            self.enums[type_] = None
            return Member(name, "Layout" if type_ == "VkImageLayout" else "Enum", 4, type_)
        if category == "bitmask":
            element = self.registry.types[type_]
            bits = self.registry.original(element.get("requires") or element.get("bitvalues") or "")
            self.enums[bits] = None
            return Member(name, "Flags", 8 if element.findtext("type") == "VkFlags64" else 4, bits)
        raise GeneratorError(f"{owner}.{name} cannot be stored; list {owner} under `dropped`")

    def is_plain(self, member: Member) -> bool:
        """Whether an element's bytes in memory are its encoding on a tape."""
        if member.form != "Struct":
            return member.form not in ("Chain", "Text", "Code") and not member.stride
        return self.word_of(member) is not None

    def word_of(self, member: Member) -> int | None:
        """The one size of all the numbers in it, which then has no padding."""
        if member.form != "Struct":
            return member.size if self.is_plain(member) and member.form != "Handle" else None
        members = self.structs[member.type].members
        sizes = {None if each.count else self.word_of(each) for each in members}
        return sizes.pop() if len(sizes) == 1 else None
