"""Makes a call type of each encoded method."""

from dataclasses import dataclass, replace

from .errors import GeneratorError
from .families import Family
from .idl import Interface, Method, Type, Variable
from .walks import Walk, Walks


@dataclass(frozen=True)
class Call:
    group: str  # Its namespace: list, queue or device.
    interface: Interface
    method: Method
    members: list[Variable]
    followed: str
    walk: Walk
    fixed: bool  # Its encoding always has one size.

    @property
    def id(self) -> str:
        return self.group.capitalize() + self.method.name

    @property
    def type(self) -> str:
        return self.walk.type


def in_parameters(method: Method) -> list[Variable]:
    """All but the object that comes out, and the IID before it."""
    parameters = list(method.parameters)
    if parameters and parameters[-1].is_output and parameters[-2].type.name == "REFIID":
        del parameters[-2:]
    if any(parameter.is_output for parameter in parameters):
        raise GeneratorError(f"{method.name} has out-parameters, so it cannot be an encoded call")
    return parameters


def find_calls(families: list[Family], walks: Walks) -> list[Call]:
    reasons = {name: why for why, names in walks.table.followed.items() for name in names.split()}
    calls = []
    for family in families:
        for interface in family.versions:
            for method in filter(family.encodes, interface.methods):
                group = family.rule.calls
                members = [_member(parameter) for parameter in in_parameters(method)]
                walk = walks.walk(f"{group}::{method.name}", method.name, members)
                followed = reasons.get(method.name, "No")
                fixed = all(map(walks.is_fixed, members))
                calls.append(Call(group, interface, method, members, followed, walk, fixed))
    if unknown := sorted(reasons.keys() - {call.method.name for call in calls}):
        raise GeneratorError(f"[followed] lists {', '.join(unknown)}, which is no call")
    return calls


def _member(parameter: Variable) -> Variable:
    """An array decays to a pointer, and a reference to a GUID becomes a copy."""
    type_ = parameter.type
    if parameter.bounds:
        return replace(parameter, type=Type(type_.name, type_.pointers + 1, type_.text + "*"))
    if type_.name in ("REFGUID", "REFIID"):
        return replace(parameter, type=Type("GUID", 0, "GUID"))
    return parameter
