"""Works out the methods of the classes that pass each call on to the runtime."""

from dataclasses import dataclass

from .calls import in_parameters
from .families import Family
from .idl import Method, Variable
from .walks import Walks


@dataclass(frozen=True)
class Forwarded:
    name: str
    result: str
    parameters: list[str]
    arguments: list[str]
    taped: list[str] | None  # The members of its call, if it is taped.

    @property
    def parameter_names(self) -> list[str]:
        return [parameter.split()[-1] for parameter in self.parameters]

    @property
    def is_plain_command(self) -> bool:
        """It is taped, and its arguments go to the runtime as they are."""
        return self.taped is not None and self.arguments == self.parameter_names

    @property
    def needs_scratch(self) -> bool:
        return any(argument.endswith("scratch)") for argument in self.arguments)


def forwarded_methods(family: Family, walks: Walks) -> list[Forwarded]:
    interfaces = family.bases + family.versions
    return [_forward(family, method, walks) for each in interfaces for method in each.methods]


def _forward(family: Family, method: Method, walks: Walks) -> Forwarded:
    result = method.result.text
    parameters = [f"{p.type.text}{'*' * len(p.bounds)} {p.name}" for p in method.parameters]
    arguments = [_argument(method, parameter, walks) for parameter in method.parameters]
    if method.result.name in walks.idl.structs and not method.result.pointers:
        result += "*"
        parameters.insert(0, f"{result} RetVal")
        arguments.insert(0, "RetVal")
    is_taped = family.rule.calls == "list" and family.encodes(method)
    taped = [parameter.name for parameter in in_parameters(method)] if is_taped else None
    return Forwarded(method.name, result, parameters, arguments, taped)


def _argument(method: Method, parameter: Variable, walks: Walks) -> str:
    name, type_ = parameter.name, parameter.type
    if parameter.is_output or f"{method.name}.{name}" in walks.table.kept_wrapped:
        return name
    if type_.name in walks.idl.interfaces and type_.pointers == 1:
        return f"unwrapped({name})"
    # What a hand-walked structure holds is hidden behind void pointers.
    if walks.holds_objects(type_.name) or type_.name in walks.table.hand_walked:
        walks.reach(type_.name)
        return f"unwrapped({name}, {walks.length(method.name, parameter) or 1}, scratch)"
    return name
