"""The calls that are taped, and the device's other commands."""

import re
from dataclasses import dataclass

from ..errors import GeneratorError
from .registry import Command, Field, Registry
from .scope import Scope
from .shapes import Member, Shape, Shapes
from .table import Table

OF_A_DEVICE = ("VkDevice", "VkQueue", "VkCommandBuffer")


@dataclass(frozen=True)
class Call:
    name: str  # Without the prefix.
    command: Command
    shape: Shape
    plain: list[str] | None  # Its arguments for put_short(), if that can encode them.
    layouts: list[str]  # The pipeline layouts that it names.
    is_hooked: bool
    is_followed: bool

    @property
    def parameters(self) -> tuple[Field, ...]:
        return self.command.parameters[1:]

    @property
    def only_sets(self) -> bool:
        return self.name.startswith("CmdSet") and not self.name.startswith("CmdSetEvent")

    @property
    def members(self) -> list[str]:
        return [
            each.declaration.removeprefix("const " if not each.pointers else "")
            for each in self.parameters
        ]

    @property
    def initialisers(self) -> list[str]:
        return [
            "{" + ", ".join(f"{each.name}[{n}]" for n in range(int(each.fixed[0]))) + "}"
            if each.fixed
            else each.name
            for each in self.parameters
        ]


def plain_argument(member: Member) -> str:
    if member.count:
        return f"api::many({member.name}, {re.sub(r'\bs\.', '', member.count)})"
    return member.name if member.fixed == "1" else f"api::all_of<{member.fixed}>({member.name})"


def layouts_named(registry: Registry, command: Command) -> list[str]:
    found = [each.name for each in command.parameters if each.type == "VkPipelineLayout"]
    for each in command.parameters:
        struct = registry.structs.get(each.type)
        if struct and not each.length:
            inner = [field.name for field in struct.fields if field.type == "VkPipelineLayout"]
            found += [f"{each.name}->{name}" for name in inner]
    return found


def device_commands(registry: Registry, scope: Scope) -> list[Command]:
    commands = (registry.commands[name] for name in scope.names)
    return [each for each in commands if each.parameters[0].type in OF_A_DEVICE]


def find_calls(registry: Registry, table: Table, scope: Scope, shapes: Shapes) -> list[Call]:
    of_lists = {name.removeprefix("vk") for name in scope.names if name.startswith("vkCmd")}
    if missing := sorted(of_lists - set(table.calls) - table.not_taped):
        raise GeneratorError("append these lines to call_numbers.txt:\n" + "\n".join(missing))
    calls = []
    for name in table.calls:
        command = registry.commands[registry.original(f"vk{name}")]
        members = shapes.members(command.name, command.parameters[1:])
        is_plain = all(map(shapes.is_plain, members))
        calls.append(
            Call(
                name=name,
                command=command,
                shape=Shape(command.name, f"call::{name}", members=members),
                plain=list(map(plain_argument, members)) if is_plain else None,
                layouts=layouts_named(registry, command),
                is_hooked=name.startswith("Cmd") and name not in table.by_hand,
                is_followed=name in table.followed,
            )
        )
    return calls
