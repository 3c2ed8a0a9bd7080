"""Groups interfaces into families, and checks that the table classifies each of their methods."""

import uuid
from dataclasses import dataclass

from .errors import GeneratorError
from .idl import Idl, Interface, Method
from .table import FamilyRule, Table

PREFIX = "ID3D12"


@dataclass(frozen=True)
class Family:
    name: str
    rule: FamilyRule
    versions: list[Interface]  # Oldest first.
    bases: list[Interface]  # From IUnknown on.

    def encodes(self, method: Method) -> bool:
        return method.name in self.rule.encoded.split()


def family_name(interface: str) -> str:
    return interface.removeprefix(PREFIX).rstrip("0123456789")


def iid_literal(interface: Interface) -> str:
    value = uuid.UUID(interface.uuid)
    tail = ", ".join(map(hex, value.bytes[8:]))
    return f"{{{', '.join(map(hex, value.fields[:3]))}, {{{tail}}}}}"


def find_families(idl: Idl, table: Table) -> list[Family]:
    lineages: dict[str, list[Interface]] = {}
    for name in idl.interfaces:
        if name.startswith(PREFIX):
            known = lineages.get(family_name(name), [])
            lineages[family_name(name)] = max(known, _lineage(idl, name), key=len)

    families = []
    for name, lineage in lineages.items():
        versions = [each for each in lineage if family_name(each.name) == name]
        rule = table.families.get(name, FamilyRule())
        families.append(Family(name, rule, versions, lineage[: -len(versions)]))
        _check_classified(families[-1])
    return families


def _lineage(idl: Idl, name: str) -> list[Interface]:
    interface = idl.interfaces.get(name)
    return [*_lineage(idl, interface.base), interface] if interface else []


def _check_classified(family: Family) -> None:
    rule = family.rule
    listed = f"{rule.encoded} {rule.hand_written} {rule.passed}".split()
    where = f"[families.{family.name}] in the table"
    declared = set()
    for interface in family.versions:
        for method in interface.methods:
            declared.add(method.name)
            if listed.count(method.name) != 1:
                fault = "is classified twice" if method.name in listed else "is not classified"
                raise GeneratorError(
                    f"{interface.name}::{method.name} {fault}: "
                    f"list it once under {where}, as encoded, hand_written or passed"
                )
    if unknown := [name for name in listed if name not in declared]:
        raise GeneratorError(
            f"{where} lists {', '.join(unknown)}, which the IDL lacks: "
            "check the spelling, and that DirectX-Headers is not too old"
        )
