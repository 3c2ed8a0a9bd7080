"""Decides how each structure and call is walked: its members' order, and their shapes.

The shapes are those of src/d3d12/api/walk.h.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .errors import GeneratorError
from .idl import Idl, InnerStruct, Member, Union, Variable
from .table import Table

NUMBERS = {"BOOL", "BYTE", "DWORD", "FLOAT", "INT", "INT8", "LONG", "SIZE_T"} | {
    f"UINT{bits}" for bits in ("", 8, 16, 32, 64)
}
TEXTS = {"LPCSTR", "LPCWSTR"}
SAL_LENGTH = re.compile(r"(?:_In_reads_|_Field_size_|_In_opt_count_)\w*\((.*)\)")
IDENTIFIER = re.compile(r"\b[A-Za-z_]\w*")


@dataclass(frozen=True)
class Branch:
    condition: str  # Empty for a member that is always there.
    statement: str


@dataclass(frozen=True)
class Walk:
    type: str
    steps: list[list[Branch]]  # At most one branch of a step is taken.


def variables(members: Sequence[Member | InnerStruct]) -> Iterator[Variable]:
    for member in members:
        if isinstance(member, Variable):
            yield member
        else:
            yield from variables(member.arms if isinstance(member, Union) else member.members)


def enumerator(idl: Idl, enum: str, suffix: str) -> str:
    """The shortest constant of `enum` that ends in `suffix`, whatever its case and underscores."""
    ending = suffix.replace("_", "").upper()
    found = [name for name in idl.enums[enum] if name.replace("_", "").endswith(ending)]
    if not found:
        raise GeneratorError(f"{enum} has no constant for {suffix}: name one in the table")
    return min(found, key=len)


class Walks:
    """Collects the walks of the calls that it is given, and of every structure that they reach."""

    def __init__(self, idl: Idl, table: Table) -> None:
        self.idl = idl
        self.table = table
        self.structs: dict[str, Walk] = {}

    def reach(self, name: str) -> None:
        name = self.idl.resolve(name)
        if name not in self.idl.structs or name in self.structs:
            return
        if name not in self.table.built_in and name not in self.table.hand_walked:
            self.structs[name] = self.walk(name, name, self.idl.structs[name])

    def walk(self, type_: str, owner: str, members: Sequence[Member]) -> Walk:
        """`owner` is the structure's or method's name in the table."""
        scope = [member.name for member in members if isinstance(member, Variable)]
        steps = [
            self._union(owner, member, scope, members)
            if isinstance(member, Union)
            else [Branch("", self._statement(owner, member, scope))]
            for member in members
            if isinstance(member, Union) or f"{owner}.{member.name}" not in self.table.dropped
        ]
        # A decoder needs lengths and selectors before what depends on them.
        steps.sort(key=lambda step: any("number(" in b.condition + b.statement for b in step))
        return Walk(type_, steps)

    def holds_objects(self, name: str, seen: frozenset[str] = frozenset()) -> bool:
        name = self.idl.resolve(name)
        if name in self.idl.interfaces:
            return True
        if name in seen or name not in self.idl.structs:
            return False
        members = variables(self.idl.structs[name])
        return any(self.holds_objects(member.type.name, seen | {name}) for member in members)

    def length(self, owner: str, variable: Variable) -> str | None:
        """How many elements a pointer leads to, in terms of its siblings. None for just one."""
        if given := self.table.lengths.get(f"{owner}.{variable.name}"):
            return given
        if match := SAL_LENGTH.search(variable.annotation):
            return match[1].strip()
        return variable.bounds[0] if variable.bounds else None

    def is_fixed(self, variable: Variable) -> bool:
        """Whether its encoding always takes as many bytes as its C++ type."""
        name = self.idl.resolve(variable.type.name)
        if name in self.idl.interfaces:
            return variable.type.pointers == 1
        plain = name in NUMBERS or name in self.idl.enums or name.endswith("_DESCRIPTOR_HANDLE")
        return plain and variable.type.pointers == 0

    def _union(
        self, owner: str, union: Union, scope: list[str], members: Sequence[Member]
    ) -> list[Branch]:
        rule = self.table.unions.get(owner)
        if rule is None:
            raise GeneratorError(f"{owner} has a union: add it to [unions] in the table")
        types = {member.name: member.type.name for member in variables(members)}
        branches = []
        for arm in union.arms:
            condition = rule.when.get(arm.name)
            if condition is None:
                if rule.selector not in types:
                    raise GeneratorError(f"the table does not say when {owner}.{arm.name} is used")
                suffixes = rule.arms.get(arm.name, arm.name).split()
                constants = (enumerator(self.idl, types[rule.selector], s) for s in suffixes)
                condition = " || ".join(f"{rule.selector} == {name}" for name in constants)
            branches.append(Branch(_expression(condition, scope), self._arm(owner, arm, scope)))
        return sorted(branches, key=lambda branch: not branch.condition)

    def _arm(self, owner: str, arm: Variable | InnerStruct, scope: list[str]) -> str:
        if isinstance(arm, Variable):
            return self._statement(owner, arm, scope)
        inner = (self._statement(owner, member, [], f"s.{arm.name}") for member in arm.members)
        return f'v.open_struct("{arm.name}"); {" ".join(inner)} v.close_struct();'

    def _statement(self, owner: str, variable: Variable, scope: list[str], of: str = "s") -> str:
        key = f"{owner}.{variable.name}"
        name = self.idl.resolve(self.table.elements.get(key, variable.type.name))
        pointers = variable.type.pointers - (name in self.idl.interfaces)
        length = self.length(owner, variable)
        required = bool(variable.annotation) and "opt" not in variable.annotation
        presence = "kRequired" if required or key in self.table.lengths else "kOptional"
        start = f'(v, "{variable.name}", {of}.{variable.name}'

        if name == "void" and pointers == 1 and length:
            return f"walk{start}, Blob{{{_expression(length, scope)}, {presence}}});"
        known = (NUMBERS, TEXTS, self.idl.enums, self.idl.structs, self.idl.interfaces)
        if not any(name in names for names in known):
            raise GeneratorError(
                f"{key} is a {variable.type.text}, which has no encoding: "
                "give it a length in the table, or list it as dropped"
            )
        self.reach(name)

        shape = "Address{}" if variable.type.name in self.table.addresses else "Plain{}"
        if pointers == 2:
            shape = f"one(kRequired, {shape})"
        if pointers and length:
            shape = f"many({_expression(length, scope)}, {presence}, {shape})"
        elif pointers:
            shape = f"one({presence}, {shape})"
        function = f"walk_as<{name}>" if key in self.table.elements else "walk"
        return f"{function}{start}, {shape});".replace(", Plain{}", "")


def _expression(text: str, scope: list[str]) -> str:
    return IDENTIFIER.sub(
        lambda word: f"number(s.{word[0]})" if word[0] in scope else word[0], text
    )
