"""Parses d3d12.idl, and what it imports, into plain data."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import lark

from .errors import GeneratorError

HERE = Path(__file__).parent
SYSTEM_IMPORTS = {"oaidl.idl", "ocidl.idl"}


@dataclass(frozen=True)
class Type:
    name: str
    pointers: int
    text: str  # As C++ spells it.


@dataclass(frozen=True)
class Variable:
    """A parameter, or a member of a structure."""

    name: str
    type: Type
    bounds: tuple[str, ...] = ()
    annotation: str = ""  # SAL.

    @property
    def is_output(self) -> bool:
        return "_Out" in self.annotation or "_Inout" in self.annotation


@dataclass(frozen=True)
class InnerStruct:
    """A member whose type has no name."""

    name: str
    members: tuple[Variable, ...]


@dataclass(frozen=True)
class Union:
    arms: tuple[Variable | InnerStruct, ...]


Member = Variable | Union


@dataclass(frozen=True)
class Method:
    name: str
    result: Type
    parameters: tuple[Variable, ...]


@dataclass(frozen=True)
class Interface:
    name: str
    base: str
    uuid: str
    methods: tuple[Method, ...]


@dataclass
class Idl:
    enums: dict[str, tuple[str, ...]] = field(default_factory=dict)
    flags: set[str] = field(default_factory=set)
    structs: dict[str, tuple[Member, ...]] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    interfaces: dict[str, Interface] = field(default_factory=dict)

    def resolve(self, name: str) -> str:
        while name in self.aliases:
            name = self.aliases[name]
        return name


class _Collector(lark.Transformer[lark.Token, Any]):
    """Has a method for each rule of idl.lark, which lark calls with the rule's children."""

    def __init__(self) -> None:
        super().__init__()
        self.idl = Idl()
        self.imports: list[str] = []

    def import_(self, children: list[str]) -> None:
        self.imports.append(children[0].strip('"'))

    def quote(self, children: list[str]) -> None:
        self.idl.flags.update(re.findall(r"DEFINE_ENUM_FLAG_OPERATORS\(\s*(\w+)", children[0]))

    def enumerator(self, children: list[str]) -> str:
        return str(children[0])

    def enum(self, children: list[str]) -> None:
        self.idl.enums[str(children[-1])] = tuple(children[1:-1])

    def alias(self, children: list[str]) -> None:
        self.idl.aliases[str(children[1])] = str(children[0])

    def typedef_struct(self, children: list[Any]) -> None:
        self.idl.structs[str(children[2])] = children[1]

    def struct(self, children: list[Any]) -> None:
        self.idl.structs[str(children[0])] = children[1]

    def body(self, children: list[Any]) -> tuple[Any, ...]:
        return tuple(child for child in children if not isinstance(child, lark.Token))

    def union(self, children: list[Any]) -> Union:
        return Union(children[0])

    def inner_struct(self, children: list[Any]) -> InnerStruct:
        return InnerStruct(str(children[1]), children[0])

    def attribute(self, children: list[str]) -> tuple[str, str]:
        return str(children[0]), children[1].strip('"') if len(children) > 1 else ""

    def attributes(self, children: list[tuple[str, str]]) -> dict[str, str]:
        return dict(children)

    def type(self, children: list[str]) -> Type:
        name = next(word for word in children if word != "const")
        return Type(str(name), children.count("*"), " ".join(children).replace(" *", "*"))

    def variable(self, children: list[Any]) -> Variable:
        attributes, type_, name, *bounds = children
        attributes = attributes or {}
        implied = "_Out_" if "out" in attributes else "_In_" if "in" in attributes else ""
        annotation = attributes.get("annotation", implied)
        return Variable(str(name), type_, tuple(map(str, bounds)), annotation)

    def parameters(self, children: list[Variable]) -> tuple[Variable, ...]:
        return tuple(children)

    def method(self, children: list[Any]) -> Method:
        return Method(str(children[1]), children[0], children[2])

    def interface(self, children: list[Any]) -> None:
        attributes, name, base, *methods = children
        parsed = Interface(str(name), str(base), attributes["uuid"], tuple(methods))
        self.idl.interfaces[parsed.name] = parsed


def parse(path: Path) -> Idl:
    """Reads `path`, and the files beside it that it imports."""
    collector = _Collector()
    grammar = (HERE / "idl.lark").read_text(encoding="utf-8")
    parser = lark.Lark(grammar, parser="lalr", transformer=collector)
    files = [HERE / "system.idl", path]
    for file in files:
        try:
            parser.parse(file.read_text(encoding="utf-8-sig"))
        except (OSError, lark.UnexpectedInput) as error:
            raise GeneratorError(f"cannot read {file}: {error}") from error
        imported = [path.parent / name for name in collector.imports if name not in SYSTEM_IMPORTS]
        files.extend(name for name in dict.fromkeys(imported) if name not in files)
    return collector.idl
